"""Dual numbers: a value with its exact first derivatives. Nested, they give higher ones."""

from collections.abc import Callable
from itertools import count

from flint import fmpq

from .numbers import ONE, ZERO, Scalar, Subtracting, spend, weight

# Each derivative has its own tag, so that an inner one never takes an outer one's perturbation for its own.
new_tag = count().__next__

Slope = Callable[[Scalar, Scalar], Scalar]  # of a function, from a point and the value there


class Dual(Subtracting):
    """`value` and the `partials` may be any scalars but duals of this tag or a later one."""

    __slots__ = ("partials", "tag", "value")

    def __init__(self, tag: int, value: Scalar, partials: dict[int, Scalar]) -> None:
        self.tag, self.value, self.partials = tag, value, partials

    def chain(self, value: Scalar, slope: Scalar) -> "Dual":
        """A function of this number, from the function's value and slope here."""
        spend(len(self.partials) * (weight(4 * slope.height_bits()) if type(slope) is fmpq else 1))
        return Dual(self.tag, value, {key: slope * partial for key, partial in self.partials.items()})

    def through(self, function: Callable[[Scalar], Scalar], slope: "Slope") -> "Dual":
        value = function(self.value)
        return self.chain(value, slope(self.value, value))

    def __add__(self, other: Scalar) -> "Dual":
        if type(other) is not Dual or other.tag < self.tag:
            return Dual(self.tag, self.value + other, self.partials)
        if other.tag > self.tag:
            return other + self
        spend(len(other.partials))
        partials = dict(self.partials)
        for key, partial in other.partials.items():
            partials[key] = partials[key] + partial if key in partials else partial
        return Dual(self.tag, self.value + other.value, partials)

    def __mul__(self, other: Scalar) -> "Dual":
        if type(other) is not Dual or other.tag < self.tag:
            return self.chain(self.value * other, other)
        if other.tag > self.tag:
            return other * self
        product = self.chain(self.value * other.value, other.value)
        partials, value = product.partials, self.value
        for key, partial in other.partials.items():
            partials[key] = partials[key] + value * partial if key in partials else value * partial
        return product

    __radd__ = __add__
    __rmul__ = __mul__


def epsilon(tag: int, key: int) -> Dual:
    return Dual(tag, ZERO, {key: ONE})


def partial(x: Scalar, tag: int, key: int) -> Scalar:
    """The derivative by one variable of the latest tag in use."""
    return x.partials.get(key, ZERO) if type(x) is Dual and x.tag == tag else ZERO


def primal(x: Scalar) -> Scalar:
    while type(x) is Dual:
        x = x.value
    return x
