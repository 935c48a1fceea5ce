"""Claims of a law and of independence, as pairs of moments that must agree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import ZERO, Scalar, Undefined
from ..arithmetic.scalars import log, power
from ..evaluate.moments import expect
from .laws import law_at

if TYPE_CHECKING:
    from ..evaluate.scope import Scope

Probe = tuple[m.Value, m.Value, str]  # two values, and what it means if they differ
Quantities = Callable[[m.Value], list[Scalar]]
_HIGHEST_MOMENT = 4


def against_law(scope: Scope, claim: t.Distributed) -> Iterator[Probe]:
    """A law with heavy tails lacks some moments. Then those before them count, and those of the logarithm."""
    law = law_at(scope, claim.law)

    def both(quantities: Quantities) -> tuple[m.Value, m.Value]:
        wanted = law.means(quantities)
        own = expect(scope, lambda inner: quantities(inner.value(claim.term)), (claim.term,), claim.given)
        return m.column(own), m.column(wanted)

    is_positive = not claim.law.spec.is_discrete and claim.law.spec.support(*claim.law.parameters) == (
        t.ZERO,
        t.INFINITY,
    )
    obstacles, count = [], 0
    for probes in (_moments(both), *[_log_moments(both)] * is_positive):
        try:
            for count, probe in enumerate(probes, count + 1):  # noqa: B007, B020
                yield probe
            return
        except t.LimitReached:
            raise
        except (t.Unsupported, Undefined) as obstacle:
            obstacles.append(obstacle)
    if count < 2:
        raise obstacles[0]


def _moments(both: Callable[[Quantities], tuple[m.Value, m.Value]]) -> Iterator[Probe]:
    mean, wanted = both(m.entries_of)
    yield mean, wanted, "the means differ"
    size = m.size_of(mean)[0]

    def centred(x: m.Value) -> list[Scalar]:
        return m.entries_of(m.subtract(m.column(m.entries_of(x)), mean))

    own, wanted = (m.matrix(size, size, m.entries_of(each)) for each in both(lambda x: _products(centred(x))))
    yield own, wanted, f"the {'variances' if size == 1 else 'covariances'} differ"
    whose = "" if size == 1 else " of the sum of the entries"
    for order in range(3, _HIGHEST_MOMENT + 1):
        pair = both(lambda x: [power(sum(centred(x), ZERO), fmpq(order))])  # noqa: B023
        yield *pair, f"the central moments of order {order}{whose} differ"


def _products(entries: list[Scalar]) -> list[Scalar]:
    return [a * b for a in entries for b in entries]


def _log_moments(both: Callable[[Quantities], tuple[m.Value, m.Value]]) -> Iterator[Probe]:
    yield *both(lambda x: [log(x)]), "the means of the logarithms differ"
    yield *both(lambda x: _products([log(x)])), "the means of the squared logarithms differ"


def mixed_moments(scope: Scope, claim: t.Independent) -> Iterator[Probe]:
    """E[a^j b^k ...] against E[a^j] E[b^k] ..., where a, b, ... are mixtures of the entries of the parts."""
    orders = sorted(product(range(3), repeat=len(claim.parts)), key=sum)
    for powers in [each for each in orders if sum(map(bool, each)) > 1][:12]:

        def quantities(inner: Scope, powers: Sequence[int] = powers) -> list[Scalar]:
            factors = [power(_mixture(inner, part), fmpq(k)) for part, k in zip(claim.parts, powers, strict=True)]
            return [m.product(*factors), *factors]

        together, *apart = expect(scope, quantities, claim.parts, claim.given)
        names = [_mixture_name(part, k) for part, k in zip(claim.parts, powers, strict=True) if k]
        note = f"the mean of the product of {' and '.join(names)} is not the product of their means"
        yield together, m.product(*apart), note


def _is_family(part: t.Term) -> bool:
    return isinstance(part, t.Symbol) and bool(part.parameters)


def _mixture(scope: Scope, part: t.Term) -> Scalar:
    members = scope.value(part).cells.values() if _is_family(part) else [scope.value(part)]
    entries = [entry for member in members for entry in m.entries_of(member)]
    return m.dot(entries, map(fmpq, range(1, len(entries) + 1)))


def _mixture_name(part: t.Term, order: int) -> str:
    name = f"`{t.latex(part)}`"
    if _is_family(part) or not t.shape_of(part).is_scalar:
        name = f"(1, 2, ...) · {name}"
    return name if order == 1 else f"the square of {name}"
