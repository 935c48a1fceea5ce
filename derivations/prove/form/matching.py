"""Finding one sum of a product inside another."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from . import signs, symbols
from .poly import Atom, Head, Index, Monomial, Poly, Rational, arguments, ratio


@dataclass(frozen=True)
class Pattern:
    """A product that is summed over `bound`. Its `variables` match any index within their sorts."""

    factors: Monomial
    coefficient: Rational
    bound: frozenset[Index]
    variables: frozenset[Index]
    heads: frozenset[Head]

    @staticmethod
    def of(term: Poly, bound: Collection[Index], variables: Collection[Index]) -> Pattern:
        ((factors, coefficient),) = term.terms.items()
        # Each factor should share an index with an earlier one, so that a wrong start fails at once.
        waiting, ordered, seen = list(factors), [], set[Index]()
        while waiting:
            following = next((each for each in waiting if not seen.isdisjoint(each[0][1])), waiting[0])
            waiting.remove(following)
            ordered.append(following)
            seen.update(following[0][1])
        heads = frozenset(head for (head, _), _ in factors)
        return Pattern(tuple(ordered), coefficient, frozenset(bound), frozenset(variables), heads)


@dataclass(frozen=True)
class Match:
    """The whole sum is the pattern's, at `values`, times `rest`, summed over `bound`."""

    values: dict[Index, Index]
    rest: Poly
    bound: list[Index]


def matches(pattern: Pattern, factors: Monomial, bound: Sequence[Index]) -> Iterator[Match]:
    if not pattern.factors or not pattern.heads <= {head for (head, _), _ in factors}:
        return
    ring = pattern.factors[0][0][0].ring
    for values, left, sign in _assignments(pattern, 0, {}, dict(factors), bound):
        taken = {values[index] for index in pattern.bound if index in values}
        free = {values.get(i, i) for (_, indices), _ in pattern.factors for i in indices if i not in pattern.bound}
        rest = [(atom, exponent) for atom, exponent in left.items() if exponent]
        if len(taken) < len(pattern.bound) or taken & free or any(taken.intersection(atom[1]) for atom, _ in rest):
            continue
        variables = {index: value for index, value in values.items() if index in pattern.variables}
        if all(signs.is_within(value, index.sort) for index, value in variables.items()):
            scale = ratio(sign, pattern.coefficient)
            yield Match(variables, ring.monomial(rest) * scale, [index for index in bound if index not in taken])


def _assignments(
    pattern: Pattern, done: int, values: dict[Index, Index], left: dict[Atom, Rational], bound: Sequence[Index]
) -> Iterator[tuple[dict[Index, Index], dict[Atom, Rational], int]]:
    if done == len(pattern.factors):
        yield values, left, 1
        return
    (head, wanted), exponent = pattern.factors[done]
    head.ring.spend(1)
    for atom, available in left.items():
        if atom[0] is not head or not (0 < exponent <= available or available <= exponent < 0):
            continue
        for indices, flip in _orders(atom):
            extended = dict(values)
            for index, target in zip(wanted, indices, strict=True):
                if index in pattern.bound and not (target in bound and target.sort is index.sort):
                    break
                is_open = index in pattern.bound or index in pattern.variables
                if (extended.setdefault(index, target) if is_open else index) != target:
                    break
            else:
                remaining = left | {atom: available - exponent}
                for found, rest, sign in _assignments(pattern, done + 1, extended, remaining, bound):
                    yield found, rest, sign * flip if exponent % 2 else sign


def _orders(atom: Atom) -> list[tuple[tuple[Index, ...], int]]:
    head, indices = atom
    return [(indices, 1), *((tuple([indices[place] for place in order]), sign) for order, sign in head.group)]


def family(head: Head) -> object:
    """Shared by all the heads that `unified` can match with this one."""
    return head.data if head.kind is symbols.ENTRY else head


def unified(pattern: Atom, atom: Atom) -> Iterator[tuple[dict[Index, Index | Poly], int]]:
    """Values within their sorts for the generic indices of `pattern`, at which it is `atom` times the sign."""
    candidates: Sequence[tuple[Sequence[Index | Poly], int]] = ()
    if pattern[0] is atom[0]:
        candidates = _orders(atom)
    elif atom[0].bodies and not pattern[0].bodies:
        candidates = [(arguments(atom), 1)]
    for targets, sign in candidates:
        values: dict[Index, Index | Poly] = {}
        if all(
            (values.setdefault(index, target) if index.value is None else index) == target
            for index, target in zip(pattern[1], targets, strict=True)
        ) and all(signs.is_within(value, index.sort) for index, value in values.items()):
            yield values, sign
