"""Equations that the normal form applies by itself: each replaces one atom, wherever that would be built."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from derivations.terms import Given

from . import matching, substitution, sums
from .poly import Atom, Index, Monomial, Poly

if TYPE_CHECKING:
    from .ring import Ring


@dataclass(frozen=True)
class Rule:
    atom: Atom
    value: Poly
    because: tuple[Given, ...]
    age: int  # how many rules came from givens before it


@dataclass
class Rules:
    atoms: dict[object, list[Rule]] = field(default_factory=dict)
    sums: list[tuple[matching.Pattern, Rule]] = field(default_factory=list)
    cancelling: set[object] = field(default_factory=set)  # the inverses that have their rules
    from_givens: int = 0


@contextmanager
def without_sum_rules(ring: Ring) -> Iterator[None]:
    """For stating an equation, which its own rule would turn into 0 = 0."""
    kept, ring.rules.sums = ring.rules.sums, []
    try:
        yield
    finally:
        ring.rules.sums = kept + ring.rules.sums


@contextmanager
def only_rule(atom: Atom, value: Poly) -> Iterator[None]:
    """Applies this rule, for a while, and no other."""
    ring = value.ring
    kept, ring.rules, memory, ring.memory = ring.rules, Rules(), ring.memory, {}
    add_rule(atom, value)
    try:
        yield
    finally:
        ring.rules, ring.memory = kept, memory


def add_rule(atom: Atom, value: Poly, because: tuple[Given, ...] = ()) -> None:
    """From now on `atom` is `value`, at all values of its generic indices, which must include those of `value`."""
    rules = value.ring.rules
    rules.from_givens += bool(because)
    rule = Rule(atom, value, because, rules.from_givens)
    if atom[0].kind is sums.SUM and atom[0].bodies[0].constant is None:
        bound, body = sums.opened(atom)
        rules.sums.append((matching.Pattern.of(body, bound, [i for i in atom[1] if i.value is None]), rule))
    else:
        rules.atoms.setdefault(matching.family(atom[0]), []).append(rule)


def rewritten_atom(atom: Atom) -> Poly | None:
    for rule in atom[0].ring.rules.atoms.get(matching.family(atom[0]), ()):
        for values, sign in matching.unified(rule.atom, atom):
            return _applied(rule, substitution.substitute(rule.value, values)) * sign
    return None


def rewritten_sum(term: Poly, factors: Monomial, bound: Sequence[Index]) -> tuple[Poly, list[Index]] | None:
    for pattern, rule in term.ring.rules.sums:
        for match in matching.matches(pattern, factors, bound):
            return match.rest * _applied(rule, substitution.substitute(rule.value, match.values)), match.bound
    return None


def _applied(rule: Rule, value: Poly) -> Poly:
    value.ring.spend(4)
    value.ring.use(rule.because)
    return substitution.refreshed(value) if rule.age < value.ring.rules.from_givens else value
