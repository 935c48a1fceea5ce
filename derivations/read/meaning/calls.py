"""A name before a bracket: a function, a density, or just a factor."""

from derivations import terms as t

from ..formula import Syntax
from . import probability, symbols
from .dots import has_dots
from .drafts import OPEN
from .names import FUNCTION_LETTERS, PROBABILITIES, Head, head, is_word, plain_name, spelled, stem
from .reader import Reader, unread
from .scope import Function, Joint, function_name


def call(reader: Reader, callee: Syntax, bracket: Syntax) -> t.Term | None:
    """The call, or None if the two are a product."""
    scope = reader.scope
    tree = Syntax("run", "", (callee, Syntax("bracket", "(", bracket.parts)), callee.start, bracket.end)
    found = head(tree)
    if found is None or found.whole in reader.bound:
        return None
    if spelled(tree) in scope.values:
        return scope.values[spelled(tree)]
    if function := scope.function(found):
        return _apply(reader, function, found, tree)
    if (spread := _with_tuples_opened(reader, found)) and (function := scope.function(spread)):
        return _apply(reader, function, spread, tree)
    if joint := scope.joints.get(function_name(found.whole)):
        if marginal := _marginal(reader, joint, found):
            return marginal
    if found.name.endswith("'") and len(found.arguments) == 1 and found.whole not in scope.values:
        if isinstance(slope := _primed(reader, callee, found), t.Term):
            return slope
    if found.whole == r"\Gamma" and found.whole not in scope.values and len(found.arguments) == 1:
        return t.Call("gamma", reader.term(found.arguments[0]))
    if found.bar is not None and found.name in probability.LAWS:
        return t.Density(
            probability.law_of(reader, found, found.arguments[found.bar :], tree), _point(reader, found, tree)
        )
    is_grouping = bracket.text != "(" and len(found.arguments) == 1 and not is_word(found.name)
    if not scope.looks_like_function(found) or (is_grouping and stem(found.name) not in FUNCTION_LETTERS):
        return None
    return _opaque(reader, found, tree)


def _with_tuples_opened(reader: Reader, found: Head) -> Head | None:
    """p(x | mu, sigma) for p(x | theta), where theta = (mu, sigma)."""
    opened = [reader.scope.tuples.get(plain_name(each) or "", (each,)) for each in found.arguments]
    bar = None if found.bar is None else sum(map(len, opened[: found.bar]))
    arguments = tuple(each for items in opened for each in items)
    return found._replace(arguments=arguments, bar=bar) if arguments != found.arguments else None


def _point(reader: Reader, found: Head, tree: Syntax) -> t.Term:
    if found.bar != 1:
        raise unread("a density takes one point before the bar", tree)
    return reader.term(found.arguments[0])


def _primed(reader: Reader, callee: Syntax, found: Head) -> t.Term | None:
    """f'(x)."""
    inner = callee.bare.parts[0] if callee.bare.kind == "prime" else None
    variable = t.Symbol(r"\xi" + "'" * found.name.count("'"))
    lone = Syntax("name", variable.name)
    if inner is None or not (plain := head(Syntax("run", "", (inner, Syntax("bracket", "(", (lone,)))))):
        return None
    if not reader.scope.function(plain) and stem(found.name) not in ("f", "g", "h"):
        return None
    point = reader.term(found.arguments[0])
    with reader.binding({variable.name: variable}):
        body = call(reader, inner, Syntax("bracket", "(", (lone,)))
    return body and t.At(variable, t.Derivative(body, variable), point)


def _apply(reader: Reader, function: Function, found: Head, tree: Syntax) -> t.Term:
    symbol = function.symbol
    entries = found.indices if function.head is None and found.whole != symbol.name and not symbol.subscripts else ()
    indices = found.indices if symbol.subscripts else ()
    arguments = [reader.term(index) for index in indices]
    for position, argument in enumerate(found.arguments):
        member = head(argument) if position in function.members else None
        arguments.append(reader.term(member.indices[0] if member and member.indices else argument))
    if len(arguments) != len(symbol.parameters):
        raise unread(f"`{found.name}` has another number of arguments here than where it is introduced", tree)
    value = t.Apply(symbol, tuple(arguments))
    return t.Entry(value, tuple(map(reader.term, entries))) if entries else value


def _marginal(reader: Reader, joint: Joint, found: Head) -> t.Term | None:
    slots = []
    for argument in found.arguments:
        lone = head(argument)
        spellings = (lone.whole, stem(lone.whole), stem(lone.name)) if lone and not lone.arguments else ()
        name = next((each for each in spellings if each in joint.variables), None)
        if name is None or (joint.symbol.name not in reader.scope.declared and name != plain_name(argument)):
            return None
        slots.append((joint.variables.index(name), reader.term(argument)))
    bar = len(slots) if found.bar is None else found.bar
    if [position for position, _ in slots[:bar]] == list(range(len(joint.variables))):
        return t.Apply(joint.symbol, tuple(value for _, value in slots))
    return t.Marginal(joint.symbol, tuple(slots[:bar]), tuple(slots[bar:]))


def _is_event(argument: Syntax) -> bool:
    return argument.bare.is_a("relation", "=") and head(argument.bare.parts[0]) is not None


def _opaque(reader: Reader, found: Head, tree: Syntax) -> t.Term:
    """A function of which nothing is known. Equal calls are equal, and that is all."""
    if any(map(_is_event, found.arguments)):
        # P(X = x, Y = y) is a function of x and y, chosen by the names X and Y.
        names = tuple(each.bare.parts[0] if _is_event(each) else each for each in found.arguments)
        values = tuple(each.bare.parts[1] if _is_event(each) else each for each in found.arguments)
        indices = tuple(
            index
            for each in names
            if (lone := head(each)) and symbols.is_member(reader, lone)
            for index in lone.indices
        )
        name = f"{{{function_name(found.whole)}}}^{{{found._replace(arguments=names).key}=}}"
        arguments = tuple(map(reader.term, (*indices, *values)))
        return t.Apply(t.Symbol(name, OPEN, (OPEN,) * len(arguments), len(indices)), arguments)
    if any(each.bare.kind in ("relation", "dots", "times") or each.is_a("name", "*") for each in found.arguments):
        if has_dots(found.arguments) or set(reader.bound).intersection(each.text for each in tree.walk()):
            raise unread("a function of events or of a dotted list is not read", tree)
        return t.Apply(t.Symbol(spelled(tree), OPEN, (t.SCALAR,), 0), (t.ONE,))
    if found.name in ("O", "o", r"\mathcal{O}"):
        raise unread("orders of magnitude are not read", tree)
    indices = found.indices if symbols.is_member(reader, found) else ()
    name = found.name if indices else found.whole
    if found.name in PROBABILITIES:
        name = f"{{{function_name(name)}}}^{{{found.key}}}"
    arguments = tuple(map(reader.term, (*indices, *found.arguments)))
    bar = None if found.bar is None else len(indices) + found.bar
    return t.Apply(t.Symbol(name, OPEN, (OPEN,) * len(arguments), len(indices), bar), arguments)
