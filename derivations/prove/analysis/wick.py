"""Moments of products from cumulants: of Gaussian entries, and of the members of an independent family."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import product
from math import comb, prod
from typing import TypeVar

from derivations.terms import LimitReached
from derivations.terms.budget import budget

from ..form import Poly, Ring

F = TypeVar("F", bound=Hashable)
Powers = tuple[tuple[F, int], ...]


def gaussian_moment(
    ring: Ring, factors: Powers[F], mean: Callable[[F], Poly], covariance: Callable[[F, F], Poly]
) -> Poly:
    """By Stein's identity: E[x g] = E[x] E[g] + the sum over y of Cov(x, y) E[dg/dy]."""
    _require_low_order(factors, budget().gaussian_order)
    mean, covariance = cache(mean), cache(covariance)

    @cache
    def moment(powers: Powers[F]) -> Poly:
        if not powers:
            return ring.one
        first, rest = powers[0][0], _lowered(powers, 0)
        parts = [mean(first) * moment(rest)] if mean(first) else []
        for place, (other, count) in enumerate(rest):
            if link := covariance(first, other):
                parts.append(link * moment(_lowered(rest, place)) * count)
        return ring.add(parts)

    return moment(factors)


def family_moment(
    ring: Ring, factors: Powers[F], same: Callable[[F, F], Poly], together: Callable[[F, Powers[F]], Poly]
) -> Poly:
    """Of factors that each depend on one member of an independent family.

    A cumulant vanishes unless its factors share their member, which `same` tests. `together(f, powers)` is the moment
    of the powers with all of them moved to the member of f.
    """
    _require_low_order(factors, budget().family_order)
    together = cache(together)

    @cache
    def cumulant(home: F, powers: Powers[F]) -> Poly:
        lower = (cumulant(home, block) * together(home, rest) * ways for block, rest, ways in _blocks(powers) if rest)
        return together(home, powers) - ring.add(lower)

    @cache
    def moment(powers: Powers[F]) -> Poly:
        if not powers:
            return ring.one
        home, parts = powers[0][0], []
        for block, rest, ways in _blocks(powers):
            if shared := ring.multiply(same(home, other) for other, _ in block):
                parts.append(shared * cumulant(home, block) * moment(rest) * ways)
        return ring.add(parts)

    return moment(factors)


def _blocks(powers: Powers[F]) -> Iterator[tuple[Powers[F], Powers[F], int]]:
    """Each part that holds the very first factor, with the rest, and the number of ways to choose it."""
    spare = [count - (place == 0) for place, (_, count) in enumerate(powers)]
    for taken in product(*(range(count + 1) for count in spare)):
        block = tuple((f, n + (place == 0)) for place, ((f, _), n) in enumerate(zip(powers, taken, strict=True)))
        rest = tuple((f, count - n) for (f, _), count, n in zip(powers, spare, taken, strict=True))
        yield _present(block), _present(rest), prod(map(comb, spare, taken))


def _present(powers: Powers[F]) -> Powers[F]:
    return tuple(each for each in powers if each[1])


def _lowered(powers: Powers[F], place: int) -> Powers[F]:
    return _present((*powers[:place], (powers[place][0], powers[place][1] - 1), *powers[place + 1 :]))


def _require_low_order(factors: Powers[F], limit: int) -> None:
    if sum(count for _, count in factors) > limit:
        raise LimitReached(f"a moment of order above {limit}")
