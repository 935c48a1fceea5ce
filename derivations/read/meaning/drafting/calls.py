"""A name before a bracket: a function, or just a factor."""

from derivations import terms as t

from ...formula import Syntax, bold, joined
from .. import customs
from ..dots import has_dots
from ..names import Head, arguments_in, called, head, keyed_name, names, plain_name
from ..resolve.entities import Entity, is_label
from ..shapes.drafts import OPEN, Slope, Subscripted
from ..usage import Use
from . import chaining, named, symbols
from .powers import raised
from .reader import Reader, unread


def call(reader: Reader, callee: Syntax, bracket: Syntax) -> t.Term | None:
    """The call, or None if the two are a product."""
    callee = callee.bare
    tree = Syntax("run", "", (callee, Syntax("bracket", "(", bracket.parts)), callee.start, bracket.end)
    if (found := head(tree)) is None:
        if callee.kind == "prime" and not arguments_in(bracket.parts[0])[0][1:]:  # after a subscript, as in f_i'(x)
            return _of_order(reader, 0, callee, (bracket.parts[0].bare,))
        return _powered(reader, callee, bracket) if callee.kind == "sup" else None
    if found.whole in reader.bound:
        return None
    if entity := reader.scope.function(found):
        return _apply(reader, entity, found, tree)
    if (spread := with_tuples_opened(reader, found)) and (entity := reader.scope.function(spread)):
        return _apply(reader, entity, spread, tree)
    if slope := _derived(reader, callee, found):
        return slope
    if customs.word_of(found.name) in customs.CHAINS:
        gradient, *links = map(reader.term, found.arguments)
        if links and len(derivatives := [each for each in links if isinstance(each, t.Derivative)]) == len(links):
            return chaining.through(gradient, *derivatives)
    if found.bar is None and (build := named.known(reader, callee, len(found.arguments))):
        return build(*map(reader.term, found.arguments))
    is_grouping = bracket.text != "(" and len(found.arguments) == 1 and not customs.is_operator_like(found.name)
    if not is_function(reader, found) or (is_grouping and customs.stem(found.name) not in customs.FUNCTIONS):
        return None
    return undefined(reader, found, tree)


def _powered(reader: Reader, callee: Syntax, bracket: Syntax) -> t.Term | None:
    """f^2(x), f^T(x), and the inverse f^{-1}(x)."""
    name, above = callee.parts[0], callee.parts[1].bare
    found = head(Syntax("run", "", (name, Syntax("bracket", "(", bracket.parts))))
    if found is None or found.whole in reader.bound:
        return None
    scope = reader.scope
    is_known = scope.function(found) or scope.is_function(found.whole) or found.arguments[1:]
    is_lone = head(found.arguments[0]) is not None and bracket.text == "(" and scope.is_free(found.whole)
    if not is_known and not is_lone and not (found.name in customs.FUNCTIONS[:3] and scope.is_free(found.whole)):
        return None
    if above.is_a("number", "2") or above.is_a("name", *customs.TRANSPOSES):
        return (value := call(reader, name, bracket)) and raised(reader, value, above)
    return reader.opaque(called(callee, *found.arguments), "this script on a function is not read", found.arguments)


def is_function(reader: Reader, call: Head) -> bool:
    """Whether a name that no fact makes a function is called here."""
    scope = reader.scope
    argument = call.arguments[0].bare
    if len(call.arguments) > 1 or argument.kind in ("relation", "infix", "words") or scope.function(call):
        return True
    member = scope.member(call, reader.bound) if call.indices else None
    if not reader.is_free(call.whole) or (member and member.name in scope.families) or scope.is_size(call.whole):
        return False
    lone = head(argument)
    is_lone = lone is not None and not lone.squared
    if call.name in customs.PROBABILITIES:
        return is_lone or argument.kind == "number" or not scope.usage.has(Use.VALUE, call.whole)
    if call.whole in customs.DISPERSIONS and not set(names(argument)).isdisjoint(customs.OUTCOMES):
        return True
    if customs.is_operator_like(call.name) or call.name in (*customs.ORDERS, *customs.LITTLE_ORDERS):
        return True
    is_usual = customs.stem(call.name) in customs.FUNCTIONS and not (call.indices and call.name in customs.SPREADS)
    is_called = is_lone or scope.usage.has(Use.CALLED, call.whole)
    is_value = scope.usage.has(Use.VALUE, call.whole) or scope.is_index(call.whole)
    return (is_called and (is_usual or is_lone or not is_value)) or (is_usual and not is_value)


def with_tuples_opened(reader: Reader, found: Head) -> Head | None:
    """p(x | mu, sigma) for p(x | theta), where theta = (mu, sigma)."""
    opened = [reader.scope.tuples.get(plain_name(each) or "", (each,)) for each in found.arguments]
    bar = None if found.bar is None else sum(map(len, opened[: found.bar]))
    arguments = tuple(each for items in opened for each in items)
    return found._replace(arguments=arguments, bar=bar) if arguments != found.arguments else None


def _derived(reader: Reader, callee: Syntax, found: Head) -> t.Term | None:
    """f'(x), f''(x), f_i'(x) and f^{(3)}(x)."""
    if len(found.arguments) > 1 or not reader.is_free(found.whole):
        return None
    if found.is_raised and (count := found.indices[0]).is_a("number", "3", "4", "5"):
        return _of_order(reader, int(count.text), callee.parts[0], found.arguments)
    return _of_order(reader, 0, callee, found.arguments)


def _of_order(reader: Reader, order: int, function: Syntax, arguments: tuple[Syntax, ...]) -> t.Term | None:
    """Each prime on the function adds one to the order."""
    while function.bare.kind == "prime":
        order, function = order + 1, function.bare.parts[0]
    plain = head(called(function, *arguments))
    if not order or plain is None:
        return None
    is_known = reader.scope.function(plain) or reader.scope.is_function(plain.whole) or named.known(reader, function, 1)
    if not is_known and not (plain.name in customs.FUNCTIONS and reader.is_free(plain.whole)):
        return None
    return slope(reader, function, arguments, (0,) * order)


def slope(
    reader: Reader, function: Syntax, arguments: tuple[Syntax, ...], by: tuple[int, ...], bar: int | None = None
) -> t.Term:
    """The derivative of a function by the arguments at these positions, taken at the arguments."""
    tree = called(function, *arguments, bar=bar)
    if (found := head(tree)) is None:
        raise unread("this derivative is not read", function)
    value = call(reader, function, tree.parts[1]) or undefined(reader, found, tree)
    if isinstance(value, t.Apply):
        return Slope(value, tuple(position - len(arguments) for position in by))
    if isinstance(value, t.Notion | t.Call) and len(arguments) == 1:
        return Slope(value, (-1,) * len(by))
    raise unread("this derivative is not read", function)


def _apply(reader: Reader, entity: Entity, found: Head, tree: Syntax) -> t.Term:
    symbol = entity.symbol
    member = symbols.member(reader, found) if found.whole != symbol.name and found.indices else None
    indices = [symbols.index_value(reader, index) for index in (member or found).indices]
    arguments = indices[: symbol.subscripts or 0]
    for position, argument in enumerate(found.arguments):
        inner = head(argument) if position in entity.members else None
        arguments.append(reader.term(inner.indices[0] if inner and inner.indices else _value_of(argument)))
    names_all = found.whole == symbol.name or (entity.heading is not None and found.whole == entity.heading.whole)
    if len(arguments) != len(symbol.parameters) or (found.indices and not names_all and not member):
        return undefined(reader, found, tree)
    value = t.Apply(symbol, tuple(arguments))
    if names_all or symbol.subscripts or not found.indices:
        return value
    other = undefined(reader, found, tree)
    return Subscripted(value, tuple(indices), other) if isinstance(other, t.Apply) else other


def _value_of(argument: Syntax) -> Syntax:
    """The 0 of f(x = 0)."""
    argument = argument.bare
    return argument.parts[1] if argument.is_a("relation", "=") and head(argument.parts[0]) else argument


def undefined(reader: Reader, found: Head, tree: Syntax) -> t.Term:
    """A function of which nothing is known. Equal calls are equal, and that is all."""
    values = tuple(map(_value_of, found.arguments))
    labelled = [name for index in found.indices if is_label(index) for name in names(index)]
    if any(index.is_a("relation", "to") for index in found.indices):  # a message names the node that it is about
        labelled = [name for name in labelled if name in reader.bound and name not in names(joined("list", values))]
    if any(name in reader.bound or reader.scope.is_index(name) for name in labelled):
        return reader.opaque(tree, "this subscript is not read", [each for each in values if not has_dots([each])])
    if any(each.kind in ("relation", "dots", "times", "infix", "unread") or each.is_a("name", "*") for each in values):
        return reader.opaque(tree, "a function of events or of a dotted list is not read")
    if found.name in (*customs.ORDERS, *customs.LITTLE_ORDERS):
        return reader.opaque(tree, "orders of magnitude are carried along", found.arguments)
    member = symbols.member(reader, found) if found.indices else None
    name, indices = (member.name, member.indices) if member else (found.whole, ())
    if found.name in customs.PROBABILITIES:
        # p(X = x, y) is chosen by the names X and y, and varies with the index of a member among them.
        variables = tuple(
            each.bare.parts[0] if each.bare is not value else each
            for each, value in zip(found.arguments, values, strict=True)
        )
        name = keyed_name(customs.probability_name(name), found._replace(arguments=variables))
        events = (head(each) for each, value in zip(variables, values, strict=True) if each.bare is not value)
        indices += tuple(
            index for each in events if each and (inner := symbols.member(reader, each)) for index in inner.indices
        )
    arguments = tuple(symbols.index_value(reader, each) for each in (*indices, *values))
    bar = None if found.bar is None else len(indices) + found.bar
    value = t.Apply(t.Symbol(name, OPEN, (OPEN,) * len(arguments), len(indices), bar), arguments)
    twins = reader.scope.usage.heads(Use.CALLED, bold(found.name)) if member and not customs.is_bold(name) else ()
    if member and any(len(each.arguments) == len(values) for each in twins):  # an entry of a function in bold
        whole = reader.term(called(Syntax("name", bold(found.name)), *found.arguments, bar=found.bar))
        return symbols.entries(reader, member, whole, arguments[: len(indices)], value)
    return value
