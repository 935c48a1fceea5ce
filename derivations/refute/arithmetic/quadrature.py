"""Integrals of functions of one real variable, enclosed numerically."""

from collections.abc import Callable

from flint import acb, arb, ctx, fmpq

from derivations.terms import LimitReached, Unsupported

from .duals import Dual, epsilon, partial
from .forms import Form
from .germs import Germ
from .numbers import HALF, ONE, Scalar, Undefined, is_zero, spend
from .scalars import no_closed_form
from .tails import Tail, Unbounded, tending

Integrand = Callable[[Scalar], Scalar]

_POINTS_PER_BIT = 50
_ROUGH_BITS, _MOST_BITS = 12, 72  # the first is enough to refute most slips
_STARTS = [fmpq(2) ** bits for bits in (3, 4, 5, 6, 7, 9, 12, 20, 40, 90, 180, 400)]  # of a tail, tried in turn


def _wanted_bits() -> int:
    """Each bit is dear, so far fewer are asked for than balls carry."""
    return min(int(ctx.prec) * 5 // 16, _MOST_BITS)


def over_unit_interval(at: Integrand, bits: int | None = None) -> Scalar:
    """Every function is evaluated on its principal branch, and refuses a ball that meets its cut."""
    sample, bits = at(acb(HALF)), bits or _wanted_bits()
    if type(sample) is Dual:
        tag = sample.tag
        slopes = (
            epsilon(tag, key) * over_unit_interval(lambda x, key=key: partial(at(x), tag, key))  # type: ignore[misc]
            for key in sample.partials
        )
        return sum(slopes, over_unit_interval(lambda x: at(x).value))
    if type(sample) in (Form, Germ, Tail):
        raise no_closed_form()
    failures: list[Exception] = []

    def integrand(x: acb, _: bool) -> acb:
        # An exception must not cross the C code that calls this.
        if not failures:
            try:
                spend(20)
                return acb(at(x))
            except (Undefined, Unsupported) as failure:
                failures.append(failure)
        return acb(arb.nan())

    tolerance = arb(2) ** -bits
    total = acb.integral(integrand, 0, 1, rel_tol=tolerance, abs_tol=tolerance, eval_limit=_POINTS_PER_BIT * bits)
    if failures:
        raise failures[0]
    if not total.is_finite() or not total.imag.contains(0):
        raise no_closed_form()
    return total.real


def from_zero_up(at: Integrand) -> Scalar:
    """Both ends are bounded as tails, which also shows that it converges. Between them, x runs as exp(s)."""
    with tending():
        if type(at(ONE)) not in (fmpq, arb):
            raise no_closed_form()
        rough = _with_ends(at, _ROUGH_BITS)  # most integrands that fail at all fail here, and cheaply
        try:
            return _with_ends(at, _wanted_bits())
        except LimitReached:
            raise
        except Unsupported:
            return rough


def _with_ends(at: Integrand, bits: int) -> Scalar:
    top, far = _end(at, bits)
    bottom, near = _end(lambda y: at(y.power(-ONE)) * y.power(fmpq(-2)), bits)
    first, length = -arb(bottom).log(), arb(bottom * top).log()

    def middle(share: Scalar) -> Scalar:
        x = (first + length * share).exp()
        return at(x) * x * length

    return near + over_unit_interval(middle, bits) + far


def _end(at: Integrand, bits: int) -> tuple[Scalar, Scalar]:
    """A start beyond which the integral is negligible, or else the last one, and a ball that holds that integral."""
    found = None
    for start in _STARTS:
        try:
            value = at(Tail(start))
            if type(value) is not Tail and not is_zero(value):
                raise Unbounded
            found = start, value.integral() if type(value) is Tail else value
        except Unbounded:
            continue
        if abs(arb(found[1])) < arb(2) ** -bits:
            break
    if found is None or not arb(found[1]).is_finite():
        raise no_closed_form()
    return found
