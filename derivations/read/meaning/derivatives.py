"""The spellings of a derivative."""

from typing import NamedTuple

from derivations import terms as t

from ..formula import Syntax, joined
from . import symbols
from .drafts import Subscripted
from .names import DIFFERENTIALS, TRANSPOSES, head, scripts, spelled
from .reader import Reader, unread


class Operator(NamedTuple):
    variables: tuple[Syntax, ...]  # none after a bare nabla
    order: int
    body: Syntax | None  # if it stands in the numerator


def _is_d(tree: Syntax) -> bool:
    base, below, _ = scripts(tree)
    return below is None and (base.is_a("operator", "partial") or base.is_a("name", *DIFFERENTIALS))


def _order(above: Syntax | None) -> int:
    if above is not None and not above.is_a("number", "2", "3", "4"):
        raise unread("the order of this derivative is not read", above)
    return int(above.text) if above else 1


def operator(tree: Syntax) -> Operator | None:
    base, below, above = scripts(tree)
    if base.is_a("operator", "nabla") or (base.is_a("operator", "partial") and below is not None):
        return Operator(() if below is None else (below,), _order(above), None)
    if tree.kind != "frac":
        return None
    top, bottom = (part.items("run") for part in tree.parts)
    if len(bottom) < 2 or not _is_d(top[0]) or not _is_d(bottom[0]):
        return None
    groups: list[list[Syntax]] = []
    for factor in bottom:
        if _is_d(factor):
            groups.append([])
        else:
            groups[-1].append(factor)
    if not all(groups):
        return None
    order = _order(scripts(top[0]).above)
    variables = [joined("run", group) for group in groups]
    if (
        order > 1
        and len(variables) == 1
        and variables[0].kind == "sup"
        and spelled(variables[0].parts[1]) == str(order)
    ):
        variables = [variables[0].parts[0]]
    if len(variables) not in (1, order):
        raise unread("the order of this derivative is not read", tree)
    return Operator(tuple(variables), order // len(variables), joined("run", top[1:]) if top[1:] else None)


def derivative(reader: Reader, found: Operator, body: Syntax) -> t.Term:
    call = head(body)
    function = call and (reader.scope.function(call) if call.arguments else reader.scope.only_function(call.whole))
    defined = function.head if function else None
    variables = found.variables or (defined.arguments if defined else call.arguments if call else ())
    if not variables or (not found.variables and len(variables) > 1):
        raise unread("the variable of this gradient is not named", body)
    by = [_by(reader, variable) for variable in variables] * found.order
    term = reader.term(body)
    point = None
    # In d f(\hat{x}) / dx, the function is differentiated first, and taken at \hat{x} afterwards.
    if defined and isinstance(term, t.Apply) and len(set(by)) == 1 and isinstance(variable := by[0][0], t.Symbol):
        parameters = [spelled(argument) for argument in defined.arguments]
        if variable.name in parameters and variable not in t.free_symbols(term):
            position = len(term.arguments) - len(parameters) + parameters.index(variable.name)
            point = variable, term.arguments[position]
            term = t.Apply(term.symbol, (*term.arguments[:position], variable, *term.arguments[position + 1 :]))
    for each, slope in by:
        term = t.Derivative(term, each) if slope is None else t.Div(t.Derivative(term, each), slope)
    return t.At(point[0], term, point[1]) if point else term


def _by(reader: Reader, tree: Syntax) -> tuple[t.Term, t.Term | None]:
    """The variable; and where another stands in for it, as sigma does for sigma^2, the slope between the two."""
    tree = tree.bare
    if tree.is_a("bracket", "("):
        tree = tree.parts[0].bare
    if tree.kind == "sup" and tree.parts[1].bare.is_a("name", *TRANSPOSES):
        raise unread("a derivative by a transposed variable is not read", tree)
    variable, lone = symbols.variable(reader, tree), head(tree)
    if isinstance(variable, t.Call) and variable.function == "sqrt":
        return variable.argument, t.Div(t.ONE, t.Mul((t.TWO, variable)))
    if not isinstance(variable, t.Symbol | t.Apply | t.Entry | Subscripted):
        raise unread("only a symbol, a member or an entry can be varied", tree)
    if lone and lone.squared and lone.whole not in reader.scope.squares:
        return variable, t.Mul((t.TWO, variable))
    return variable, None
