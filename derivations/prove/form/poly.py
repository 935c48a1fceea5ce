"""The normal form: a Laurent polynomial over the rationals, in atoms that carry indices.

Bound indices exist only inside heads, so multiplying renames nothing and cannot capture. An exponent may be any
rational, but a fractional one stands only on an atom that is not negative.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from derivations.terms import Given, LimitReached, Symbol, Term, Unsupported
from derivations.terms.budget import Budget, budget

if TYPE_CHECKING:
    from .ring import Ring

Rational = int | Fraction
HALF = Fraction(1, 2)
_FEW, _WORDS_IN_A_STEP = 16, 4  # in a product of more terms than a few, long numbers count for more

# A sign is the set of what a value may be.
NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY_SIGN = NULL | POSITIVE, NULL | NEGATIVE, NEGATIVE | POSITIVE, 7


class Undefined(Unsupported):
    """A denominator, or the argument of a logarithm, turned out to be zero."""


@dataclass(frozen=True, eq=False)
class Sort:
    """What an index runs over: the integers from `first` to `last`, or the finite set `origin`."""

    number: int
    first: Poly | None
    last: Poly | None  # also None if the integers have no end
    size: Poly | None  # None unless it is known not to be negative
    origin: Hashable = None


class Index(int):
    """Either generic, standing for every member of its sort, or pinned to one `value`, such as 1, N or a free i."""

    sort: Sort
    value: Poly | None = None


SLOTS = tuple(Index(number) for number in range(Budget().indices))


class Kind:
    """One sort of function, with its rules. `data` tells apart the functions of a kind."""

    parity = 0  # 1 if f(-x) = f(x), and -1 if f(-x) = -f(x)
    has_places = False  # whether its last arguments are indices that no rule of the kind looks at
    averages = False  # whether a symbol in its arguments takes many values at once, as in an integral
    is_smooth = False  # whether it is so at every value of its arguments
    settles = False  # whether some powers of its atoms are not in normal form

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        """The normal form of the function at these arguments."""
        return ring.compound(self, data, arguments)

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        """The chain rule, where `d` differentiates an argument."""
        raise Unsupported(f"the derivative of {self!r}")

    def sign(self, atom: Atom) -> int:
        return ANY_SIGN

    def bounds(self, atom: Atom) -> Iterable[tuple[Poly, int]]:
        """Normal forms in the atom, each with the sign POSITIVE or NONNEGATIVE that it always has."""
        return ()

    def is_integer(self, atom: Atom) -> bool:
        return False

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        """The normal form of a power of the atom, or None if that is the power itself."""
        return None

    def term(self, atom: Atom, show: Callable[[Poly], Term]) -> Term:
        """The atom as a term, where `show` prints a scalar argument."""
        raise Unsupported(f"printing {self!r}")

    def relations(self, atom: Atom) -> list[Equation]:
        """Equations that define the atom."""
        return []

    def __repr__(self) -> str:
        return type(self).__name__.strip("_").lower()


class Head(int):
    """A function of numbered slots, interned in its ring. It is an integer so that atoms hash and sort quickly."""

    ring: Ring
    kind: Kind
    data: Any
    bodies: tuple[Poly, ...]  # the arguments, over the slots
    slots: int  # how many of an atom's indices the bodies use; each of the rest is one more argument
    bound: tuple[Sort, ...]  # of a sum: the sorts of the slots that follow the free ones
    group: tuple[tuple[tuple[int, ...], int], ...]  # other orders of the slots, with the sign that each gives
    orbits: tuple[int, ...]
    inside: frozenset[Head]  # itself and every head in its bodies
    symbols: frozenset[Symbol]
    settles: bool
    is_unit = False  # its square is 1


Atom = tuple[Head, tuple[Index, ...]]
Monomial = tuple[tuple[Atom, Rational], ...]


def rational(value: Rational) -> Rational:
    """Whole numbers stay `int`, which is many times faster."""
    return value.numerator if value.denominator == 1 else value


def size_of(value: Rational) -> Rational:
    return -value if value < 0 else value


def ratio(top: Rational, bottom: Rational) -> Rational:
    return rational(Fraction(top, bottom))


class Poly:
    """Immutable by convention. `**` takes a natural number; `power` and `reciprocal` do the rest."""

    __slots__ = ("ring", "terms")

    def __init__(self, ring: Ring, terms: dict[Monomial, Rational]) -> None:
        self.ring = ring
        self.terms = terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def key(self) -> tuple[tuple[Monomial, Rational], ...]:
        return tuple(sorted(self.terms.items()))

    def __add__(self, other: Poly | Rational) -> Poly:
        return self.ring.add((self, other if isinstance(other, Poly) else self.ring.number(other)))

    __radd__ = __add__

    def __neg__(self) -> Poly:
        return Poly(self.ring, {monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __rsub__(self, other: Rational) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Rational) -> Poly:
        ring = self.ring
        if not isinstance(other, Poly):
            if other == 1:
                return self
            return Poly(ring, {each: rational(c * other) for each, c in self.terms.items()} if other else {})
        count = len(self.terms) * len(other.terms)
        ring.spend(count if count < _FEW else count * (1 + self.words * other.words // _WORDS_IN_A_STEP))
        terms: dict[Monomial, Rational] = {}
        for left, left_coefficient in self.terms.items():
            for right, right_coefficient in other.terms.items():
                coefficient = left_coefficient * right_coefficient
                product = _times(ring, left, right) if left and right else left or right
                if isinstance(product, Poly):
                    accumulate(terms, product.terms, coefficient)
                elif total := terms.get(product, 0) + coefficient:
                    terms[product] = total
                else:
                    del terms[product]
        if len(terms) > budget().terms:
            raise LimitReached(f"more than {budget().terms:,} terms in a normal form")
        return Poly(ring, terms)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Poly:
        if exponent > budget().exponent:
            raise LimitReached(f"a power above {budget().exponent:,} to multiply out")
        return self.ring.multiply([self] * exponent)

    @property
    def words(self) -> int:
        """The length of its longest coefficient, in words of 64 bits."""
        return (
            1
            + max((c.numerator.bit_length() + c.denominator.bit_length() for c in self.terms.values()), default=0) // 64
        )

    @property
    def constant(self) -> Rational | None:
        """The value, if this is a number."""
        return self.terms.get(()) if len(self.terms) == 1 else None if self.terms else 0

    @property
    def atom(self) -> Atom | None:
        """The atom, if this is just one."""
        if len(self.terms) == 1:
            ((monomial, coefficient),) = self.terms.items()
            if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1:
                return monomial[0][0]
        return None

    def atoms(self) -> list[Atom]:
        """Those at the top level, each once."""
        return list(dict.fromkeys(atom for monomial in self.terms for atom, _ in monomial))

    def indices(self) -> list[Index]:
        """The free ones, generic or pinned, each once."""
        return list(dict.fromkeys(i for monomial in self.terms for (_, indices), _ in monomial for i in indices))

    def generic_indices(self) -> list[Index]:
        return [index for index in self.indices() if index.value is None]

    def heads(self) -> frozenset[Head]:
        """At every depth."""
        return frozenset[Head]().union(*(head.inside for head, _ in self.atoms()))

    def symbols(self) -> frozenset[Symbol]:
        """Those on which the value depends."""
        return frozenset[Symbol]().union(*map(symbols_of, self.atoms()))

    def summands(self) -> Iterator[Poly]:
        return (Poly(self.ring, {monomial: coefficient}) for monomial, coefficient in self.terms.items())

    def __repr__(self) -> str:
        def factor(atom: Atom, exponent: Rational) -> str:
            head, indices = atom
            name = head.data.name if isinstance(head.data, Symbol) else f"{head.kind!r}{list(head.bodies) or head.data}"
            places = ",".join(str(int(i)) if i.value is None else f"={i.value!r}" for i in indices)
            return name + (f"({places})" if places else "") + (f"^{exponent}" if exponent != 1 else "")

        terms = (" ".join([str(c), *(factor(*each) for each in monomial)]) for monomial, c in self.terms.items())
        return " + ".join(terms) or "0"


@dataclass(frozen=True)
class Equation:
    """`poly` is zero at all values of its generic indices. Of a vector or a matrix, `ends` are those of the entry."""

    poly: Poly
    ends: tuple[Index, ...] = ()
    because: tuple[Given, ...] = ()


def symbols_of(atom: Atom) -> frozenset[Symbol]:
    head, indices = atom
    pinned = [index.value.symbols() for index in indices if index.value is not None]
    return head.symbols.union(*pinned) if pinned else head.symbols


def accumulate(into: dict[Monomial, Rational], terms: Mapping[Monomial, Rational], scale: Rational = 1) -> None:
    for monomial, coefficient in terms.items():
        if total := into.get(monomial, 0) + (coefficient if scale == 1 else coefficient * scale):
            into[monomial] = total
        else:
            into.pop(monomial, None)


def _times(ring: Ring, left: Monomial, right: Monomial) -> Monomial | Poly:
    factors = dict(left)
    unsettled = False
    for atom, exponent in right:
        if atom not in factors:
            factors[atom] = exponent
        elif total := factors[atom] + exponent:
            factors[atom] = rational(total)
            unsettled = unsettled or atom[0].settles
        else:
            del factors[atom]
    return ring.monomial(factors.items()) if unsettled else tuple(sorted(factors.items()))


def oriented(head: Head, indices: tuple[Index, ...]) -> tuple[Atom, int]:
    """The least of the equivalent orders of the indices, and its sign: 0 on the diagonal of a skew head."""
    best, best_sign = indices, 1
    for order, sign in head.group:
        other = tuple([indices[position] for position in order])
        if other < best:
            best, best_sign = other, sign
        elif other == best and sign != best_sign:
            return (head, best), 0
    return (head, best), best_sign


def renamed_monomial(monomial: Iterable[tuple[Atom, Rational]], names: Mapping[Index, Index]) -> tuple[Monomial, int]:
    """With its sign. The renaming must keep distinct indices distinct."""
    factors = []
    sign = 1
    for (head, indices), exponent in monomial:
        atom = head, tuple([names.get(index, index) for index in indices])
        if head.group:
            atom, flip = oriented(*atom)
            if flip < 0 and exponent % 2:
                sign = -sign
        factors.append((atom, exponent))
    factors.sort()
    return tuple(factors), sign


def renamed(poly: Poly, names: Mapping[Index, Index]) -> Poly:
    """Only changes names: `substitute` is for anything that may merge indices or change their sorts."""
    terms = {}
    for monomial, coefficient in poly.terms.items():
        new, sign = renamed_monomial(monomial, names)
        terms[new] = coefficient if sign > 0 else -coefficient
    return Poly(poly.ring, terms)


def arguments(atom: Atom) -> list[Poly]:
    """The arguments of any atom but a sum, in the atom's own indices."""
    head, indices = atom
    names = dict(zip(SLOTS, indices[: head.slots], strict=False))
    bodies = [renamed(body, names) if names else body for body in head.bodies]
    return bodies + [head.ring.value(index) for index in indices[head.slots :]]


def argument(atom: Atom) -> Poly:
    return arguments(atom)[0]
