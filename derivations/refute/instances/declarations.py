"""What a symbol is drawn to meet, so that no solving is needed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from derivations import terms as t

from ..evaluate.indices import is_endless


class Role(Enum):
    """Where a symbol stands, if most values would leave that place undefined or undecidable."""

    SUMMED = auto()  # in a series
    INTEGRATED = auto()  # to infinity, with nothing else that fades
    EXPONENT = auto()  # of such an integrand
    BOUNDED = auto()  # in an inequality that is given for all real arguments


@dataclass(frozen=True)
class Bound:
    limit: t.Term
    strict: bool


@dataclass
class Declaration:
    """What is said of one symbol alone, of each of its members, or of each of its entries."""

    properties: set[t.Property] = field(default_factory=set)
    lower: list[Bound] = field(default_factory=list)
    upper: list[Bound] = field(default_factory=list)
    mass: tuple[int, ...] | None = None
    traits: list[t.FunctionHas] = field(default_factory=list)
    floor: tuple[t.Term, int] | None = None  # a value below all of a function's own, or above them with -1
    optimum: tuple[t.Term, int] | None = None  # likewise, the point at which it is least

    @property
    def terms(self) -> list[t.Term]:
        """Those that must have values before the symbol is drawn."""
        constants = [each.constant for each in self.traits if each.constant is not None]
        extremes = [each[0] for each in (self.floor, self.optimum) if each]
        return [*(bound.limit for bound in self.lower + self.upper), *constants, *extremes]


def is_function(symbol: t.Symbol) -> bool:
    return any(isinstance(each, t.Shape) for each in symbol.parameters)


def has_surface(symbol: t.Symbol) -> bool:
    """Whether it is a scalar function of one real argument, and of finitely many others."""
    reals = [each for each in symbol.parameters if isinstance(each, t.Shape)]
    return symbol.domain == t.SCALAR and len(reals) == 1 and not any(map(is_endless, symbol.parameters))


def roles_in(parts: Iterable[t.Node], masses: set[t.Symbol]) -> Iterator[tuple[t.Symbol, Role]]:
    for part in parts:
        if isinstance(part, t.Sum) and is_endless(part.index.domain):
            yield from ((each, Role.SUMMED) for each in applied_to([part.index], part.body))
        elif isinstance(part, t.Integral) and (part.upper == t.INFINITY or part.lower == t.Neg(t.INFINITY)):
            yield from _in_integrand(part, masses)


def applied_to(variables: Iterable[t.Symbol], tree: t.Node) -> list[t.Symbol]:
    """The families and functions whose arguments move with the variables."""
    moving = set(variables)
    for part in t.walk(tree):
        if isinstance(part, t.At) and not moving.isdisjoint(t.free_symbols(part.value)):
            moving.add(part.variable)
    applied = (part for part in t.walk(tree) if isinstance(part, t.Apply))
    return [each.symbol for each in applied if not moving.isdisjoint(t.free_symbols(each))]


def _in_integrand(integral: t.Integral, masses: set[t.Symbol]) -> Iterator[tuple[t.Symbol, Role]]:
    parts = [each for each in t.walk(integral.body) if integral.variable in t.free_symbols(each)]
    powers = [each for each in parts if isinstance(each, t.Call) and each.function == "exp"]
    functions = applied_to([integral.variable], integral.body)
    yield from ((each, Role.EXPONENT) for power in powers for each in applied_to([integral.variable], power))
    if not powers and masses.isdisjoint(functions) and not any(isinstance(each, t.Density) for each in parts):
        yield from ((each, Role.INTEGRATED) for each in functions)
