"""The checks on what searches propose. A search may be wrong in any way if its answer comes through here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from derivations.terms import Given

from . import form
from .form import NONNEGATIVE, POSITIVE, Equation, Index, Poly
from .form.matrices import identified


@dataclass(frozen=True, eq=False)
class Multiple:
    """An equation at some values of its indices, times a factor, and summed over others."""

    equation: Equation
    values: dict[Index, Index]
    factor: Poly
    bound: Sequence[Index]

    def value(self) -> Poly:
        return identified(form.total(self.factor * form.substitute(self.equation.poly, self.values), self.bound))


def is_linear_combination(target: Poly, parts: Iterable[tuple[Multiple, form.Rational]]) -> bool:
    ring = target.ring
    for multiple, coefficient in parts:
        if not all(form.signs.is_within(value, index.sort) for index, value in multiple.values.items()):
            return False
        ring.use(multiple.equation.because)
        target -= multiple.value() * coefficient
    return not target


@dataclass(frozen=True)
class Fact:
    """`poly` is POSITIVE or NONNEGATIVE, at all values of its generic indices."""

    poly: Poly
    sign: int = NONNEGATIVE
    because: tuple[Given, ...] = ()


@dataclass(frozen=True, eq=False)
class Weighted:
    """scale * over(weight * fact), where `over` is a sum or a mean, or None for neither."""

    fact: Fact
    weight: Poly
    over: Callable[[Poly], Poly] | None = None
    scale: Poly | None = None

    def value(self) -> Poly:
        inner = self.weight * self.fact.poly
        inner = inner if self.over is None else self.over(inner)
        return inner if self.scale is None else inner * self.scale


def remainder(target: Poly, parts: Iterable[Weighted]) -> tuple[Poly, bool] | None:
    """A form that is at most the target, and whether it is less. None if a multiplier may be negative or undefined."""
    is_less = False
    for part in parts:
        multipliers = [part.weight] if part.scale is None else [part.weight, part.scale]
        if not all(is_defined(each) and form.has_sign(each, NONNEGATIVE) for each in multipliers):
            return None
        if part.fact.sign == POSITIVE and part.over is None:
            is_less = is_less or all(form.has_sign(each, POSITIVE) for each in multipliers)
        target.ring.use(part.fact.because)
        target -= part.value()
    return target, is_less


def is_defined(poly: Poly) -> bool:
    denominators = dict.fromkeys(atom for monomial in poly.terms for atom, exponent in monomial if exponent < 0)
    return all(form.has_sign(poly.ring.of(atom), form.NONZERO) for atom in denominators)
