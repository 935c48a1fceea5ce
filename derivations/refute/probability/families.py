"""What the evaluator must know of a law. An instance is the law at given values of its parameters."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from flint import fmpq

from derivations import terms as t

from ..arithmetic import integrals
from ..arithmetic import matrices as m
from ..arithmetic.duals import primal
from ..arithmetic.forms import Atom, Form, Support, as_atom, atom_form, new_atom, support_of
from ..arithmetic.numbers import ONE, Scalar, Undefined, is_zero, spend
from ..arithmetic.scalars import exp, sign, whole
from ..arithmetic.signs import Corner, no_closed_form
from ..evaluate.calculus import between

if TYPE_CHECKING:
    from ..evaluate.scope import Scope

Outcomes = list[tuple[m.Value, Scalar]]  # values with their probabilities
Group = tuple[Sequence[Atom], integrals.Kernel]
CLASSES: dict[t.LawName, type[Law]] = {}
_ALLOWED = {">": (1,), ">=": (0, 1)}


@dataclass(frozen=True)
class Variable:
    """A value that is a form in new atoms, with the law of each independent group of those."""

    value: m.Value
    groups: Sequence[Group]

    def mean(self, x: Scalar) -> Scalar:
        for atoms, kernel in self.groups:
            x = integrals.integrate(x, atoms, kernel)
        return x


class Law(ABC):
    name: ClassVar[t.LawName]
    BUMP: ClassVar[str | None] = None  # `Infinite.bump` in words. Without one, it is never drawn dependent on another

    def __init_subclass__(cls, name: t.LawName | None = None) -> None:
        if name is not None:
            cls.name, CLASSES[name] = name, cls

    @staticmethod
    @abstractmethod
    def bounds(*parameters: t.Term) -> list[t.Statement]:
        """For the law to exist: relations with the signs =, > and >=, and definiteness."""

    @abstractmethod
    def contains(self, x: m.Value) -> bool:
        """Whether the point lies in the support."""

    @abstractmethod
    def formula(self, x: m.Value) -> Scalar:
        """The density, or the mass, at a point of the support."""

    def density(self, x: m.Value) -> Scalar:
        """Undefined outside the support: authors write the formula that holds inside it, and mean no more."""
        if not self.contains(m.values_of(x)):
            raise Undefined(f"a point outside the support of the {self.name} law")
        return self.formula(x)

    @abstractmethod
    def means(self, quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]: ...


class Finite(Law):
    @abstractmethod
    def points(self) -> Iterable[m.Value]: ...

    def contains(self, x: m.Value) -> bool:
        wanted = list(map(whole, m.entries_of(x)))
        return any(m.entries_of(each) == wanted for each in self.points())

    def outcomes(self) -> Outcomes:
        return [(each, mass) for each in self.points() if not is_zero(mass := self.formula(each))]

    def means(self, quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]:
        return weighted_means(self.outcomes(), quantities)


class Infinite(Law):
    @abstractmethod
    def variable(self) -> Variable: ...

    @abstractmethod
    def point(self, noise: list[Scalar]) -> m.Value:
        """A point of the support, steered by one rational for each entry."""

    def bump(self, x: m.Value) -> Scalar:
        """A function of the variable that lies between 0 and 1, is not constant, and has moments in closed form."""
        raise t.Unsupported(f"a variable with the {self.name} law that depends on another")

    def means(self, quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]:
        variable = self.variable()
        return list(map(variable.mean, quantities(variable.value)))


class OnInterval(Infinite):
    """Has a density in one real variable, so that a mean with no closed form can still be enclosed."""

    @abstractmethod
    def ends(self) -> tuple[Scalar | None, Scalar | None]:
        """None is infinite."""

    def contains(self, x: m.Value) -> bool:
        lower, upper = self.ends()
        return (lower is None or sign(x - lower) > 0) and (upper is None or sign(upper - x) > 0)

    def point(self, noise: list[Scalar]) -> m.Value:
        (lower, upper), size = self.ends(), abs(noise[0]) or ONE
        if lower is None:
            return noise[0]
        return lower + (size if upper is None else (upper - lower) / (1 + size))

    def has_density(self) -> bool:
        return True

    def means(self, quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]:
        try:
            return super().means(quantities)
        except t.LimitReached:
            raise
        except t.Unsupported:
            if not self.has_density():
                raise
        return m.entries_of(between(lambda x: m.multiply(self.formula(x), m.column(quantities(x))), *self.ends()))


class Counting(Infinite):
    """Takes the whole numbers from `least` up."""

    BUMP = "exp(-t) of its value t"

    @abstractmethod
    def least(self) -> Scalar: ...

    def contains(self, x: m.Value) -> bool:
        excess = primal(x - self.least())
        if type(excess) is Form and (atom := as_atom(excess)) is not None:
            return support_of(atom) == Support.COUNT
        return whole(excess) >= 0

    def point(self, noise: list[Scalar]) -> m.Value:
        return self.least() + fmpq(abs(noise[0]).ceil())

    def bump(self, x: m.Value) -> Scalar:
        return exp(-x)

    def means(self, quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]:
        """What turns at some counts is taken one count at a time, if it is constant beyond them."""
        try:
            return super().means(quantities)
        except Corner:
            start = self.least()
        while True:
            try:
                beyond = quantities(start + atom_form(atom := new_atom(Support.COUNT)))
                break
            except Corner as corner:
                if corner.atom != atom:
                    raise
                start += corner.root.floor() + 1
        if any(type(primal(each)) is Form for each in beyond):
            raise no_closed_form()
        spend(whole(start))
        early = [(count, self.formula(count)) for count in map(fmpq, range(whole(self.least()), whole(start)))]
        rest = ONE - sum(mass for _, mass in early)
        return [own + rest * late for own, late in zip(weighted_means(early, quantities), beyond, strict=True)]


def weighted_means(outcomes: Outcomes, quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]:
    rows = [quantities(value) for value, _ in outcomes]
    spend(len(rows) * (len(rows[0]) + 8))
    return [m.dot((mass for _, mass in outcomes), each) for each in zip(*rows, strict=True)]


def meets(scope: Scope, bound: t.Statement) -> bool:
    match bound:
        case t.ForAll(indices, inner):
            return all(meets(each, inner) for each in scope.each(indices))
        case t.Relation("=", lhs, rhs):
            return not m.is_pivot(scope.value(lhs) - scope.value(rhs))
        case t.Relation(relation, lhs, rhs):
            return sign(scope.value(lhs) - scope.value(rhs)) in _ALLOWED[relation]
        case t.HasProperty(term, name):
            return m.is_definite(scope.value(term), strictly=name == "positive definite")
    raise t.Unsupported(f"the bound `{t.latex(bound)}`")
