"""The spellings of the operator that takes a derivative."""

from collections.abc import Sequence
from typing import NamedTuple

from ...formula import Syntax, joined
from .. import customs
from ..names import scripts
from ..spelling import spelled
from .reader import Reader, unread


class Operator(NamedTuple):
    variables: tuple[Syntax, ...]  # one for each time that it differentiates, or none after a bare nabla
    order: int
    body: Syntax | None  # if it stands in the numerator
    is_total: bool = False
    is_gradient: bool = False


def operator_in(tree: Syntax) -> Operator | None:
    base, below, above = scripts(tree)
    if base.is_a("operator", "nabla") or (base.is_a("operator", "partial") and below is not None):
        return Operator(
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
    return Operator(
        tuple(variables), order, joined("run", top[1:]) if top[1:] else None, scripts(top[0]).base.kind == "name"
    )


def slashed(reader: Reader, factors: Sequence[Syntax]) -> Syntax | None:
    """dy/dx, as a fraction."""
    if len(factors) < 5 or not (_is_d(factors[0]) and factors[2].is_a("times", "/") and _is_d(factors[3])):
        return None
    if not reader.is_free(scripts(factors[0]).base.text):
        return None
    return joined("frac", (joined("run", factors[:2]), joined("run", factors[3:5])))


def _is_d(tree: Syntax) -> bool:
    base, below, _ = scripts(tree)
    return below is None and (base.is_a("operator", "partial") or base.is_a("name", *customs.DIFFERENTIALS))


def _order(above: Syntax | None) -> int:
    if above is not None and not above.is_a("number", "2", "3", "4"):
        raise unread("the order of this derivative is not read", above)
    return int(above.text) if above else 1


def is_turned(tree: Syntax) -> bool:
    return tree.kind == "sup" and tree.parts[1].bare.is_a("name", *customs.TRANSPOSES)
