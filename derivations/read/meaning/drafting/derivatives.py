"""The spellings of a derivative."""

from collections.abc import Sequence
from typing import NamedTuple

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs
from ..facts import Defines
from ..names import Head, called, head, names, plain_name, rewritten, scripts
from ..reading import Convention
from ..shapes.drafts import ByRow, Gradient, Subscripted
from ..spelling import spelled
from ..usage import Use
from . import calls, runs, symbols
from .reader import Reader, unread

Factors = Sequence[Syntax]
Taken = tuple[t.Term, Factors]
INCREMENT = t.Symbol(r"\mathrm{d}")  # what a differential is the derivative by


class _Operator(NamedTuple):
    variables: tuple[Syntax, ...]  # one for each time that it differentiates, or none after a bare nabla
    order: int
    body: Syntax | None  # if it stands in the numerator
    is_total: bool = False
    is_gradient: bool = False


def unit(reader: Reader, factors: Factors) -> Taken | None:
    first, rest = factors[0].bare, factors[1:]
    if fraction := _slashed(reader, factors):
        first, rest = fraction, factors[5:]
    if (found := _operator(first)) is None:
        return _differential(reader, first, rest)
    if first.kind != "frac" and len(found.variables) == 1 and _is_coordinate(reader, found.variables[0]) and rest:
        gradient, rest = _by_operator(reader, found._replace(variables=()), rest)
        return t.Entry(gradient, (reader.term(found.variables[0]),)), rest
    if found.body is not None:
        return _of_numerator(reader, found, found.body, rest)
    if not rest:
        raise unread("a derivative stands without its argument", first)
    return _by_operator(reader, found, rest)


def _slashed(reader: Reader, factors: Factors) -> Syntax | None:
    """dy/dx, as a fraction."""
    if len(factors) < 5 or not (_is_d(factors[0]) and factors[2].is_a("times", "/") and _is_d(factors[3])):
        return None
    if not reader.is_free(scripts(factors[0]).base.text):
        return None
    return joined("frac", (joined("run", factors[:2]), joined("run", factors[3:5])))


def _is_coordinate(reader: Reader, tree: Syntax) -> bool:
    """The j of \\partial_j f."""
    lone = head(tree)
    return (
        lone is not None
        and reader.scope.is_free(lone.name)
        and (lone.name in customs.INDICES or reader.scope.is_index(lone.name))
    )


def _by_operator(reader: Reader, found: _Operator, rest: Factors) -> Taken:
    if taken := _of_function(reader, found, rest):
        return taken
    count = _extent(reader, rest)
    if count < len(rest) and found.variables and not reader.otherwise("with the derivative of the first factor only"):
        count = len(rest)
    if count == 1 and rest[0].kind == "sup" and _is_turned(rest[0]) and not found.variables:
        return t.Transpose(_derivative(reader, found, rest[0].parts[0])), rest[1:]
    return _derivative(reader, found, joined("run", tuple(rest[:count]))), rest[count:]


def _extent(reader: Reader, factors: Factors) -> int:
    """How many factors the first one takes in."""
    mark = len(reader.ambiguities)
    count = len(factors) - len(runs.unit(reader, factors)[1]) if len(factors) > 1 else 1
    del reader.ambiguities[mark:]
    return count


def _is_turned(tree: Syntax) -> bool:
    return tree.kind == "sup" and tree.parts[1].bare.is_a("name", *customs.TRANSPOSES)


def _is_d(tree: Syntax) -> bool:
    base, below, _ = scripts(tree)
    return below is None and (base.is_a("operator", "partial") or base.is_a("name", *customs.DIFFERENTIALS))


def _order(above: Syntax | None) -> int:
    if above is not None and not above.is_a("number", "2", "3", "4"):
        raise unread("the order of this derivative is not read", above)
    return int(above.text) if above else 1


def _operator(tree: Syntax) -> _Operator | None:
    base, below, above = scripts(tree)
    if base.is_a("operator", "nabla") or (base.is_a("operator", "partial") and below is not None):
        return _Operator(
            () if below is None else (below,) * _order(above), _order(above), None, is_gradient=base.text == "nabla"
        )
    if tree.kind != "frac":
        return None
    top, bottom = (part.items("run") for part in tree.parts)
    if len(bottom) < 2 or not _is_d(top[0]) or not _is_d(bottom[0]):
        return None
    groups: list[list[Syntax]] = []
    for factor in bottom:
        groups += [[]] if _is_d(factor) else []
        groups[-1] += [] if _is_d(factor) else [factor]
    if not all(groups):
        return None
    order = _order(scripts(top[0]).above)
    variables = [joined("run", group) for group in groups]
    if order > 1 and len(variables) == 1:
        is_power = variables[0].kind == "sup" and spelled(variables[0].parts[1]) == str(order)
        variables = [variables[0].parts[0] if is_power else variables[0]] * order
    if len(variables) != order:
        raise unread("the order of this derivative is not read", tree)
    return _Operator(
        tuple(variables), order, joined("run", top[1:]) if top[1:] else None, scripts(top[0]).base.kind == "name"
    )


def _of_numerator(reader: Reader, found: _Operator, body: Syntax, rest: Factors) -> Taken:
    """In df/dx (a), the bracket says where the derivative is taken."""
    bracket, power = runs.bracket_after(rest)
    lone = head(body)
    if bracket is not None and bracket.text == "(" and lone and not lone.arguments and not lone.squared:
        tree = Syntax("run", "", (body, bracket), body.start, bracket.end)
        call = head(tree)
        is_known = reader.scope.is_function(lone.whole) or lone.name in customs.FUNCTIONS
        if (
            call
            and is_known
            and reader.is_free(lone.whole)
            and (len(call.arguments) > 1 or head(call.arguments[0]) or reader.scope.is_function(lone.whole))
        ):
            only = (0,) * found.order if len(call.arguments) == 1 else None
            by = _positions(reader, found, call) or only
            term = calls.slope(reader, body, call.arguments, by, call.bar) if by else _derivative(reader, found, tree)
            return runs.with_powers(reader, term, power), rest[1:]
    return _derivative(reader, found, body), rest


def _of_function(reader: Reader, found: _Operator, factors: Factors) -> Taken | None:
    """In \\nabla f(x)^T v, the gradient is of f alone, and it is the gradient that is transposed."""
    bracket, power = runs.bracket_after(factors[1:])
    call = head(Syntax("run", "", (factors[0], bracket))) if bracket else None
    if bracket is None or call is None or not calls.is_function(reader, call):
        return None
    is_turned = power is not None and power.is_a("name", *customs.TRANSPOSES)
    if not is_turned and (power is not None or (found.variables and not _positions(reader, found, call))):
        return None
    term = _derivative(reader, found, Syntax("run", "", (factors[0], bracket), factors[0].start, bracket.end))
    return runs.with_powers(reader, term, power), factors[2:]


def _positions(reader: Reader, found: _Operator, call: Head) -> tuple[int, ...] | None:
    """The arguments that the variables name, where the function is taken at another point: d f(x_0) / dx."""
    entity = reader.scope.function(call)
    models = [entity.heading] if entity and entity.heading else reader.scope.usage.heads(Use.CALLED, call.whole)
    positions = []
    for variable in found.variables:
        name = spelled(variable.parts[0] if _is_turned(variable) else variable)
        if name in {each for argument in call.arguments for each in _wholes(argument)}:
            return None
        places = [
            at
            for each in models
            for at, part in enumerate(each.arguments)
            if spelled(part) == name and len(each.arguments) == len(call.arguments)
        ]
        places += [at for at, each in enumerate(call.arguments) if _is_value_of(each, name)]
        if not places:
            return None
        positions.append(places[0])
    return tuple(positions) or None


def _wholes(tree: Syntax) -> list[str]:
    """The names in it, of which x_t is one and x is not."""
    lone = head(tree) if tree.bare.kind != "run" else None
    return [lone.whole] if lone else [name for part in tree.parts for name in _wholes(part)]


def _is_value_of(argument: Syntax, variable: str) -> bool:
    """x_t, x^* and \\hat{x} are values of x."""
    lone = head(argument)
    return (
        lone is not None
        and not lone.arguments
        and customs.stem(lone.name) == variable
        and not any(name in customs.INDICES for index in lone.indices[lone.is_raised :] for name in names(index))
    )


def _derivative(reader: Reader, found: _Operator, body: Syntax) -> t.Term:
    body = _with_arguments(reader, found, body.bare)
    call = head(body)
    if call and call.arguments and calls.is_function(reader, call):
        by = _positions(reader, found, call) if found.variables else _implied_positions(reader, found, call)
        by = by or _held_fixed(reader, found, call)
        if by and not (
            len(call.arguments) == 1
            and plain_name(call.arguments[0])
            and not found.variables
            and call.name in customs.PROBABILITIES
        ):
            return calls.slope(reader, body.parts[0], call.arguments, by, call.bar)
    term = reader.term(body)
    variables = found.variables or (_implied_variable(reader, body),) * found.order
    for position, variable in enumerate(variables):
        term = _by(reader, term, variable, may_turn=position == 0 and len(variables) == 1)
    is_mixed = found.is_gradient and len(variables) == 1 and any(reader.scope.usage.named(Use.DEPENDENT))
    return Gradient(term) if is_mixed and reader.convention(Convention.TRANSPOSED_GRADIENTS) else term


def _held_fixed(reader: Reader, found: _Operator, call: Head) -> tuple[int, ...] | None:
    """A partial derivative of f(x, y) by x holds y fixed, even where y is a function of x."""
    arguments = [plain_name(each) for each in call.arguments]
    variables = [plain_name(each) for each in found.variables]
    scope = reader.scope
    others = [name for name in arguments if name and name not in variables]
    is_tied = any(
        isinstance(getattr(scope.values.get(name), "origin", None), Defines) or scope.usage.has(Use.DEPENDENT, name)
        for name in others
    )
    if found.is_total or not is_tied or not variables or not all(name and name in arguments for name in variables):
        return None
    return None if reader.otherwise("with the total derivative") else tuple(map(arguments.index, variables))


def _with_arguments(reader: Reader, found: _Operator, body: Syntax) -> Syntax:
    """The call that the bare name of a function stands for under this derivative."""
    lone = head(body)
    if lone is None or lone.arguments or lone.squared or not reader.is_free(lone.whole):
        return body
    scope = reader.scope
    if call := scope.usual_call(lone.whole):
        return called(body, *call.arguments, bar=call.bar)
    is_unary = (lone.whole, 1) in scope.functions or any(
        len(each.arguments) == 1 for each in scope.usage.heads(Use.CALLED, lone.whole)
    )
    return called(body, found.variables[0]) if is_unary and found.variables and plain_name(found.variables[0]) else body


def _implied_positions(reader: Reader, found: _Operator, call: Head) -> tuple[int, ...] | None:
    """A bare nabla is by the only argument, or by the one that other gradients name; or else by the first."""
    if len(call.arguments) == 1:
        return (0,) * found.order
    varied = list(reader.scope.usage.named(Use.VARIED))
    named = [
        at
        for at, each in enumerate(call.arguments)
        if any(spelled(each) == name or _is_value_of(each, name) for name in varied)
    ]
    if len(named) == 1:
        return (named[0],) * found.order
    last = reader.otherwise("with the gradient by the last argument")
    return (len(call.arguments) - 1 if last else 0,) * found.order


def _implied_variable(reader: Reader, body: Syntax) -> Syntax:
    scope = reader.scope
    letters = [
        name for name in dict.fromkeys(_wholes(body)) if not scope.is_function(name) and not scope.is_index(name)
    ]
    calls_in = (call for name in names(body) for call in scope.usage.heads(Use.CALLED, name))
    firsts = [name for name in dict.fromkeys(spelled(call.arguments[0]) for call in calls_in) if name in letters]
    varied = [name for name in letters if scope.usage.has(Use.VARIED, name)]
    every = (call for name in scope.usage.named(Use.CALLED) for call in scope.usage.heads(Use.CALLED, name))
    usual = list(dict.fromkeys(name for call in every if (name := spelled(call.arguments[0])) in letters))
    only = letters if not head(body) else []
    found = next((each for each in (varied, firsts, usual, only) if len(each) == 1), None)
    if found is None:
        raise unread("the variable of this gradient is not named", body)
    return next(
        part
        for part in body.walk()
        if part.kind != "run" and (lone := head(part)) and lone.whole == found[0] and not lone.squared
    )


def _by(reader: Reader, term: t.Term, tree: Syntax, may_turn: bool) -> t.Term:
    tree = tree.bare
    if tree.is_a("bracket", "("):
        tree = tree.parts[0].bare
    if _is_turned(tree):
        turned = _by(reader, term, tree.parts[0], may_turn)
        return ByRow(turned) if may_turn else turned
    variable, lone = symbols.variable(reader, tree), head(tree)
    if isinstance(variable, t.Call) and variable.function == "sqrt":  # by sigma, where sigma^2 is the symbol
        return t.Mul((t.TWO, variable, t.Derivative(term, variable.argument)))
    if not isinstance(variable, t.Symbol | t.Apply | t.Entry | Subscripted):
        raise unread("only a symbol, a member or an entry can be varied", tree)
    if lone and lone.squared and lone.whole not in reader.scope.squares:
        return t.Div(t.Derivative(term, variable), t.Mul((t.TWO, variable)))
    return t.Derivative(term, variable)


def dotted(reader: Reader, tree: Syntax) -> t.Term | None:
    """A dot over a letter is a derivative by time, if the letter also stands without it."""
    lone, scope = head(tree), reader.scope
    accent = lone and customs.accent_of(lone.name)
    if not lone or not accent or accent[0] not in ("dot", "ddot") or not reader.is_free(lone.whole):
        return None
    is_used = any(scope.usage.has(use, accent[1]) for use in (Use.VALUE, Use.INDEXED, Use.CALLED))
    if not is_used or lone.name in scope.families:
        return None
    times = [each for each in (*lone.indices, *lone.arguments) if plain_name(each) in customs.TIMES]
    time = reader.term(times[0] if times else Syntax("name", customs.TIME))
    term = reader.term(
        rewritten(tree, lambda part: Syntax("name", accent[1]) if part.is_a("name", lone.name) else None)
    )
    for _ in range(1 + (accent[0] == "ddot")):
        term = t.Derivative(term, time)
    return term


def _differential(reader: Reader, first: Syntax, rest: Factors) -> Taken | None:
    """dX, d(uv), and \\dot{x}(t)."""
    bracket, power = runs.bracket_after(rest)
    if bracket is not None and (term := dotted(reader, Syntax("run", "", (first, bracket)))):
        return runs.with_powers(reader, term, power), rest[1:]
    if not first.is_a("name", *customs.DIFFERENTIALS) or not rest or not _is_differential(reader, first.text, rest):
        return None
    if _is_turned(rest[0]) and head(rest[0].parts[0]):
        return t.Transpose(t.Derivative(reader.term(rest[0].parts[0]), INCREMENT)), rest[1:]
    term, rest = runs.unit(reader, rest)
    return t.Derivative(term, INCREMENT), rest


def _is_differential(reader: Reader, letter: str, rest: Factors) -> bool:
    """As a factor, the d of d(uv) would obey rules that it does not."""
    scope, following = reader.scope, scripts(rest[0]).base
    if not reader.is_free(letter) or scope.is_size(letter) or scope.is_index(letter) or scope.entities(letter):
        return False
    if following.kind not in ("name", "operator") and not following.is_a("bracket", "(", "["):
        return False
    if following.kind == "bracket" and following.parts[0].bare.kind == "list":
        return False
    is_factor = any(scope.usage.has(Use.VALUE, each) for each in (letter, customs.BESIDE_D))
    if letter == customs.DIFFERENTIALS[0] and (is_factor or following.is_a("operator", "log", "sum")):
        return reader.otherwise(f"with `{letter}` as a differential")
    return True
