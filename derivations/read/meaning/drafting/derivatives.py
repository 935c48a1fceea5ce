"""Derivatives: how far each reaches, and where it is taken."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs
from ..names import head, plain_name, scripts
from ..reading import Convention
from ..shapes.drafts import ByRow, Gradient, Listed, Subscripted
from ..usage import Use
from . import calls, runs, symbols
from .differentials import differential
from .operators import Operator, is_turned, operator_in, slashed
from .reader import Reader, unread
from .varying import held_fixed, implied_positions, implied_variable, positions, with_arguments

Factors = Sequence[Syntax]
Taken = tuple[t.Term, Factors]


def unit(reader: Reader, factors: Factors) -> Taken | None:
    first, rest = factors[0].bare, factors[1:]
    if fraction := slashed(reader, factors):
        first, rest = fraction, factors[5:]
    if (found := operator_in(first) or _by_eulers_letter(reader, first, rest)) is None:
        return differential(reader, first, rest)
    if first.kind != "frac" and len(found.variables) == 1 and _is_coordinate(reader, found.variables[0]) and rest:
        return _by_coordinate(reader, found, rest)
    if found.body is not None:
        return _of_numerator(reader, found, found.body, rest)
    if not rest:
        raise unread("a derivative stands without its argument", first)
    return _by_operator(reader, found, rest)


def _by_eulers_letter(reader: Reader, first: Syntax, rest: Factors) -> Operator | None:
    """D f and D_x f, which are more often products."""
    base, below, above = scripts(first)
    if not base.is_a("name", customs.DERIVATIVE) or above is not None or not rest or not reader.is_free(base.text):
        return None
    name = plain_name(rest[0]) or ""
    is_function = reader.scope.is_function(name) or (reader.is_free(name) and name in customs.FUNCTIONS)
    if not is_function or not reader.otherwise(f"with `{base.text}` as a derivative"):
        return None
    return Operator(() if below is None else (below,), 1, None)


def _is_coordinate(reader: Reader, tree: Syntax) -> bool:
    """The j of \\partial_j f."""
    lone = head(tree)
    return (
        lone is not None
        and reader.scope.is_free(lone.name)
        and (lone.name in customs.INDICES or reader.scope.is_index(lone.name))
    )


def _by_coordinate(reader: Reader, found: Operator, factors: Factors) -> Taken:
    bracket, power = runs.bracket_after(factors[1:])
    factors = (factors[0], bracket, *factors[2:]) if bracket and power else factors
    gradient, rest = _by_operator(reader, found._replace(variables=()), factors)
    return runs.with_powers(reader, t.Entry(gradient, (reader.term(found.variables[0]),)), power), rest


def _by_operator(reader: Reader, found: Operator, rest: Factors) -> Taken:
    if taken := _of_function(reader, found, rest):
        return taken
    count = _extent(reader, rest)
    if count < len(rest) and found.variables:
        is_idle = count == 1 and rest[0].bare == found.variables[0].bare  # nobody leaves dx/dx standing in a product
        if is_idle or not reader.otherwise("with the derivative of the first factor only"):
            count = len(rest)
    if count == 1 and rest[0].kind == "sup" and is_turned(rest[0]) and not found.variables:
        return t.Transpose(_derivative(reader, found, rest[0].parts[0])), rest[1:]
    return _derivative(reader, found, joined("run", tuple(rest[:count]))), rest[count:]


def _extent(reader: Reader, factors: Factors) -> int:
    """How many factors the first one takes in."""
    mark = len(reader.ambiguities)
    count = len(factors) - len(runs.unit(reader, factors)[1]) if len(factors) > 1 else 1
    del reader.ambiguities[mark:]
    return count


def _of_numerator(reader: Reader, found: Operator, body: Syntax, rest: Factors) -> Taken:
    """In df/dx (a), the bracket says where the derivative is taken."""
    bracket, power = runs.bracket_after(rest)
    lone = head(body)
    if bracket is not None and bracket.text == "(" and lone and not lone.arguments and not lone.squared:
        tree = Syntax("run", "", (body, bracket), body.start, bracket.end)
        call = head(tree)
        is_function = reader.scope.is_function(lone.whole)
        is_called = call and lone.name in customs.FUNCTIONS and (call.arguments[1:] or head(call.arguments[0]))
        if call and (is_function or is_called) and reader.is_free(lone.whole):
            only = (0,) * found.order if len(call.arguments) == 1 else None
            by = positions(reader, found, call) or only
            term = calls.slope(reader, body, call.arguments, by, call.bar) if by else _derivative(reader, found, tree)
            return runs.with_powers(reader, term, power), rest[1:]
    return _derivative(reader, found, body), rest


def _of_function(reader: Reader, found: Operator, factors: Factors) -> Taken | None:
    """In \\nabla f(x)^T v, the gradient is of f alone, and it is the gradient that is transposed.

    So too it is the Hessian that is inverted.
    """
    bracket, power = runs.bracket_after(factors[1:])
    call = head(Syntax("run", "", (factors[0], bracket))) if bracket else None
    if bracket is None or call is None or not calls.is_function(reader, call):
        return None
    is_hessian = found.is_gradient and found.order == 2
    is_outer = power is not None and (power.is_a("name", *customs.TRANSPOSES) or (is_hessian and power.kind == "neg"))
    if not is_outer and (power is not None or (found.variables and not positions(reader, found, call))):
        return None
    term = _derivative(reader, found, Syntax("run", "", (factors[0], bracket), factors[0].start, bracket.end))
    return runs.with_powers(reader, term, power), factors[2:]


def _derivative(reader: Reader, found: Operator, body: Syntax) -> t.Term:
    body = with_arguments(reader, found, body.bare)
    call = head(body)
    if call and call.arguments and calls.is_function(reader, call):
        by = positions(reader, found, call) if found.variables else implied_positions(reader, found, call)
        by = by or held_fixed(reader, found, call)
        if by and (found.variables or call.name not in customs.PROBABILITIES or not plain_name(call.arguments[0])):
            return calls.slope(reader, body.parts[0], call.arguments, by, call.bar)
    term = reader.term(body)
    variables = found.variables or (implied_variable(reader, body),) * found.order
    for position, variable in enumerate(variables):
        term = _by(reader, term, variable, may_turn=position == 0 and len(variables) == 1)
    is_mixed = found.is_gradient and len(variables) == 1 and any(reader.scope.usage.named(Use.DEPENDENT))
    return Gradient(term) if is_mixed and reader.convention(Convention.TRANSPOSED_GRADIENTS) else term


def _by(reader: Reader, term: t.Term, tree: Syntax, may_turn: bool) -> t.Term:
    tree = tree.bare
    if tree.is_a("bracket", "("):
        tree = tree.parts[0].bare
    if is_turned(tree):
        turned = _by(reader, term, tree.parts[0], may_turn)
        return ByRow(turned) if may_turn else turned
    variable, lone = symbols.variable(reader, tree), head(tree)
    items = reader.scope.tuples.get(plain_name(tree) or "", ())
    if items and variable not in t.free_symbols(term) and set(map(reader.term, items)) <= set(t.walk(term)):
        return Listed(tuple(_by(reader, term, each, may_turn=False) for each in items))
    if isinstance(variable, t.Call) and variable.function == "sqrt":  # by sigma, where sigma^2 is the symbol
        return t.Mul((t.TWO, variable, t.Derivative(term, variable.argument)))
    if not isinstance(variable, t.Symbol | t.Apply | t.Entry | Subscripted):
        raise unread("only a symbol, a member or an entry can be varied", tree)
    if lone and lone.squared and lone.whole not in reader.scope.squares:
        return t.Div(t.Derivative(term, variable), t.Mul((t.TWO, variable)))
    return t.Derivative(term, variable)
