"""Means of forms under the laws for which plain integration has no kernel."""

from derivations.terms import Unsupported

from ..arithmetic import integrals
from ..arithmetic import matrices as m
from ..arithmetic.duals import Dual, epsilon, new_tag, partial
from ..arithmetic.forms import Atom, Monomial
from ..arithmetic.numbers import ONE, ZERO, Scalar, spend
from ..arithmetic.scalars import divide, exp, no_closed_form, power, sign


def uniform(atom: Atom) -> integrals.Kernel:
    """On the unit interval."""

    def kernel(exponent: integrals.Exponent) -> integrals.Moments:
        return (integrals.interval(atom, ZERO, ONE) if (atom,) in exponent else integrals.unit_interval(atom))(exponent)

    return kernel


def negative_binomial(k: Atom, r: Scalar, p: Scalar) -> integrals.Kernel:
    """Each power of the count is one more derivative of E[exp(s k)]."""

    def transform(s: Scalar, order: int) -> Scalar:
        spend(4)
        if order:
            tag = new_tag()
            return partial(transform(s + epsilon(tag, 0), order - 1), tag, 0)
        if sign(rest := ONE - (ONE - p) * exp(s)) <= 0:
            raise Unsupported("an infinite sum diverges")
        return power(divide(p, rest), r)

    def kernel(exponent: integrals.Exponent) -> integrals.Moments:
        def moment(monomial: Monomial) -> Scalar:
            if exponent.keys() - {(k,)} or set(monomial) - {k}:
                raise no_closed_form()
            return transform(exponent.get((k,), ZERO), len(monomial))

        return moment

    return kernel


def require_symmetric(spread: m.Value) -> None:
    if not all(map(_vanishes, m.entries_of(m.subtract(spread, m.transpose(spread))))):
        raise Unsupported("a moment is differentiated by a single entry of a covariance")


def _vanishes(x: Scalar) -> bool:
    """With all its derivatives, as far as balls can tell."""
    return not m.is_pivot(x) and (type(x) is not Dual or all(map(_vanishes, (x.value, *x.partials.values()))))
