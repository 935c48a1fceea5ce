"""Whether a normal form is smooth in a variable, at every value that the known facts allow it."""

from collections.abc import Callable, Collection, Iterator

from derivations.terms import Symbol

from ..form import NONZERO, POSITIVE, Atom, Kind, Poly, Rational, argument, depends, has_sign
from ..form.derivatives import FUNCTION
from ..form.exponentials import EXP, FORMAL_LOG, LOG, POWER
from ..form.factors import PAREN, RADICAND
from ..form.inverses import DETERMINANT, INVERSE, is_invertible
from ..form.marks import MARK
from ..form.matrix_functions import operand
from ..form.powers import ABSOLUTE
from ..form.steps import SIGNUM
from ..form.sums import SUM
from ..form.symbols import ENTRY
from .parts import inner_forms, is_natural
from .special import GAMMA, POLYGAMMA
from .trigonometry import COSINE, SINE

_SMOOTH = (ENTRY, SUM, EXP, PAREN, FUNCTION, SINE, COSINE, MARK, DETERMINANT)


def is_entire(kind: Kind) -> bool:
    return kind in _SMOOTH or kind.is_smooth


def is_smooth(poly: Poly, symbol: Symbol) -> bool:
    """It must also be defined: no denominator of the form may vanish, whether or not that depends on the variable."""
    factors = dict.fromkeys(factor for monomial in poly.terms for factor in monomial)
    return all(_is_smooth_power(atom, exponent, symbol) for atom, exponent in factors)


def may_jump(poly: Poly, d: Callable[[Poly], Poly]) -> bool:
    """Whether it may hold a step, such as |u| / u, that moves under `d`. An average of it moves though it is flat."""
    kinds = {head.kind for head in poly.heads()}
    if SIGNUM in kinds and any(
        atom[0].kind is SIGNUM and _moves(argument(atom), d) for atom, _ in factors_within(poly)
    ):
        return True
    if kinds.isdisjoint((ABSOLUTE, RADICAND)):
        return False
    moving = [(atom, e) for atom, e in factors_within(poly) if d(poly.ring.of(atom))]
    corners = (atom for atom, _ in moving if atom[0].kind in (ABSOLUTE, RADICAND))
    return any(e < 0 for _, e in moving) and not all(has_sign(argument(atom), NONZERO) for atom in corners)


def _moves(poly: Poly, d: Callable[[Poly], Poly]) -> bool:
    return bool(d(poly)) or may_jump(poly, d)


def singularities(poly: Poly, moving: Collection[Symbol]) -> Iterator[tuple[Poly, bool]]:
    """What depends on these symbols, and makes the form singular where it is zero; and whether it then has a pole."""
    for atom, exponent in factors_within(poly):
        if depends(atom, moving):
            kind = atom[0].kind
            if kind in (LOG, FORMAL_LOG, POWER) or (kind in (ABSOLUTE, RADICAND) and exponent < 1):
                yield argument(atom), False
            if not is_natural(exponent) and kind not in (ABSOLUTE, RADICAND, EXP):
                yield poly.ring.of(atom), exponent <= -1


def factors_within(poly: Poly) -> Iterator[tuple[Atom, Rational]]:
    for atom, exponent in dict.fromkeys(factor for monomial in poly.terms for factor in monomial):
        yield atom, exponent
        for inner in inner_forms(atom) if atom[0].bodies else ():
            yield from factors_within(inner)


def _is_smooth_power(atom: Atom, exponent: Rational, symbol: Symbol) -> bool:
    ring, kind = atom[0].ring, atom[0].kind
    varies = depends(atom, (symbol,))
    if (exponent < 0 or (varies and not is_natural(exponent))) and not has_sign(ring.of(atom), NONZERO):
        return False
    if not varies:
        return True
    if kind is LOG:
        is_regular = has_sign(argument(atom), NONZERO)
    elif kind in (RADICAND, GAMMA, POLYGAMMA):
        is_regular = has_sign(argument(atom), POSITIVE)
    elif kind is INVERSE:
        is_regular = is_invertible(operand(atom))
    else:
        is_regular = is_entire(kind)
    return is_regular and all(is_smooth(inner, symbol) for inner in inner_forms(atom))
