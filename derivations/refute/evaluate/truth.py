"""Whether a statement is true in a scope. Only exact numbers or disjoint balls can make it false."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import product

from flint import arb, fmpq

from derivations import terms as t

from ..arithmetic import integrals
from ..arithmetic import matrices as m
from ..arithmetic.forms import Form, atom_form, new_atom, parts_of
from ..arithmetic.numbers import ONE, ZERO, Imprecise, Scalar, Undefined
from ..arithmetic.scalars import power, sign
from . import laws
from .conditions import decide
from .moments import expect
from .scope import Scope, is_endless
from .tables import PastHorizon

_AGREEMENT = arb(2) ** -64
_HIGHEST_MOMENT = 4


class Truth(IntEnum):
    FALSE = 0
    LIKELY = 1  # balls agree to many digits, or every probe of a wider statement passed: evidence, not certainty
    TRUE = 2


@dataclass(frozen=True)
class Finding:
    truth: Truth
    lhs: m.Value = None
    rhs: m.Value = None
    note: str = ""  # what the two values are, if not the sides of a relation
    witnesses: dict[str, m.Value] = field(default_factory=dict)
    scope: Scope | None = None  # with the outcome at which it was found


def equal(x: m.Value, y: m.Value) -> Truth:
    gaps = m.entries_of(m.subtract(x, y))
    numbers = [
        (coefficient, side)
        for gap, side in zip(gaps, m.entries_of(x), strict=True)
        for factor, _ in parts_of(gap)
        for coefficient in factor.values()
    ]
    if any(m.is_pivot(gap) for gap, _ in numbers):
        if any(type(gap) is Form and len(gap.parts) > 1 for gap in gaps):
            raise t.Unsupported("two forms that differ in writing may still be equal")
        return Truth.FALSE
    for gap, side in numbers:
        if not abs(gap) < _AGREEMENT * (1 if type(side) is Form else abs(side) + 1):
            raise Imprecise
    return Truth.LIKELY if numbers else Truth.TRUE


def compare(relation: t.Sign, x: m.Value, y: m.Value) -> Truth:
    if relation == "=":
        return equal(x, y)
    if relation == "!=":
        if type(x) is Form or type(y) is Form:
            return Truth.TRUE if sign(x - y) else Truth.FALSE
        if (same := equal(x, y)) is Truth.LIKELY:
            raise Imprecise
        return Truth.FALSE if same else Truth.TRUE
    gap = x - y if relation[0] == ">" else y - x
    if len(relation) == 2 and type(gap) is arb and gap.contains(0):
        return equal(x, y)
    return Truth.TRUE if sign(gap) >= (0 if len(relation) == 2 else 1) else Truth.FALSE


def judge(scope: Scope, statement: t.Statement) -> Finding:
    """At the present outcome of the random symbols."""
    match statement:
        case t.Relation(relation, lhs, rhs):
            left, right = scope.value(lhs), scope.value(rhs)
            is_itself = relation == "=" and lhs == rhs  # it says that the term has a value, however wide its ball
            return Finding(Truth.TRUE if is_itself else compare(relation, left, right), left, right)
        case t.And() | t.Or() | t.Not():
            return Finding(Truth.TRUE if decide(scope, statement) else Truth.FALSE, "false", "true", "it does not hold")
        case t.HasProperty(term, name):
            x = scope.value(term)
            return Finding(has_property(x, name), x, f"a matrix that is {name}", f"it is not {name}")
        case t.Distributed():
            return _first_difference(_moments_against_law(scope, statement))
        case t.Independent():
            return _first_difference(_mixed_moments(scope, statement))
    raise t.Unsupported(f"`{t.latex(statement)}` cannot be decided on an instance")


def has_property(x: m.Value, name: t.Property) -> Truth:
    match name:
        case "invertible":
            return compare("!=", m.determinant(x), ZERO)
        case "symmetric":
            return equal(x, m.transpose(x))
        case "skew-symmetric":
            return equal(x, m.multiply(-ONE, m.transpose(x)))
        case "orthogonal":
            return equal(m.multiply(m.transpose(x), x), m.identity(m.size_of(x)[0]))
        case "diagonal":
            return equal(x, m.diagonal(m.diagonal_of(x)))
        case "idempotent":
            return equal(m.multiply(x, x), x)
    symmetric = equal(x, m.transpose(x))
    return symmetric if symmetric and m.is_definite(x, name == "positive definite") else Truth.FALSE


def cases(scope: Scope, statement: t.Statement) -> Iterator[tuple[Scope, t.Statement]]:
    """A given at every value of its quantified indices and at every outcome. Real variables stay forms."""
    if isinstance(statement, t.ForAll):
        reals = [each for each in statement.variables if isinstance(each.domain, t.Shape)]
        for inner in scope.each([each for each in statement.variables if each not in reals], truncate=True):
            sizes = {each: inner.size(t.shape_of(each)) for each in reals}
            anywhere = {each: m.tabulate(*size, lambda *_: atom_form(new_atom())) for each, size in sizes.items()}
            yield from cases(inner.bind(anywhere), statement.statement)
    elif scope.joint.symbols and not scope.joint.symbols.isdisjoint(scope.needs(statement)):
        outside = statement.given if isinstance(statement, t.Distributed | t.Independent) else (statement,)
        for inner in scope.joint.everywhere(scope, outside):
            yield inner, statement
    else:
        yield scope, statement


def is_unbounded(statement: t.Statement) -> bool:
    """Whether it speaks of more members of a family than can be tried."""
    if not isinstance(statement, t.ForAll):
        return False
    return any(is_endless(each.domain) for each in statement.variables) or is_unbounded(statement.statement)


def holds(scope: Scope, given: t.Statement) -> Truth:
    """As a given: it must be defined, and true for every outcome."""
    truth = Truth.TRUE
    try:
        for inner, statement in cases(scope, given):
            try:
                truth = min(truth, judge(inner, statement).truth)
            except PastHorizon:
                if not is_unbounded(given):
                    raise
            if not truth:
                break
    except Undefined:
        return Truth.FALSE
    return truth


def _first_difference(probes: Iterator[Finding]) -> Finding:
    for probe in probes:
        if not equal(probe.lhs, probe.rhs):
            return replace(probe, truth=Truth.FALSE)
    return Finding(Truth.LIKELY)


def _moments_against_law(scope: Scope, claim: t.Distributed) -> Iterator[Finding]:
    name, values = claim.law.name, laws.parameters(scope, claim.law)

    def of_term(quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]:
        return expect(scope, lambda inner: quantities(inner.value(claim.term)), (claim.term,), claim.given)

    def of_law(quantities: Callable[[m.Value], list[Scalar]]) -> list[Scalar]:
        if name in laws.FINITE:
            outcomes = laws.outcomes(name, values)
            rows = [quantities(value) for value, _ in outcomes]
            return [m.dot((mass for _, mass in outcomes), each) for each in zip(*rows, strict=True)]
        variable, atoms, kernel = laws.variable(name, values)
        return [integrals.integrate(each, atoms, kernel) for each in quantities(variable)]

    mean = m.column(of_term(m.entries_of))
    yield Finding(Truth.LIKELY, mean, m.column(of_law(m.entries_of)), "the means differ")

    def spread(x: m.Value) -> list[Scalar]:
        gap = m.subtract(x, mean)
        return m.entries_of(m.multiply(gap, m.transpose(gap)))

    size = m.size_of(mean)[0]
    what = "variances" if size == 1 else "covariances"
    yield Finding(Truth.LIKELY, *(m.matrix(size, size, of(spread)) for of in (of_term, of_law)), f"the {what} differ")  # type: ignore[call-arg]

    def higher(x: m.Value) -> list[Scalar]:
        total = sum(m.entries_of(m.subtract(x, mean)), ZERO)
        return [power(total, fmpq(order)) for order in range(3, _HIGHEST_MOMENT + 1)]

    whose = "" if size == 1 else " of the sum of the entries"
    for order, (own, wanted) in enumerate(zip(of_term(higher), of_law(higher), strict=True), 3):
        yield Finding(Truth.LIKELY, own, wanted, f"the central moments of order {order}{whose} differ")


def _mixed_moments(scope: Scope, claim: t.Independent) -> Iterator[Finding]:
    """E[a^j b^k ...] against E[a^j] E[b^k] ..., where a, b, ... are mixtures of the entries of the parts."""
    orders = sorted(product(range(3), repeat=len(claim.parts)), key=sum)
    for powers in [each for each in orders if sum(map(bool, each)) > 1][:12]:

        def quantities(inner: Scope, powers: Sequence[int] = powers) -> list[Scalar]:
            factors = [power(_mixture(inner, part), fmpq(k)) for part, k in zip(claim.parts, powers, strict=True)]
            return [m.product(*factors), *factors]

        together, *apart = expect(scope, quantities, claim.parts, claim.given)
        names = [_mixture_name(part, k) for part, k in zip(claim.parts, powers, strict=True) if k]
        note = f"the mean of the product of {' and '.join(names)} is not the product of their means"
        yield Finding(Truth.LIKELY, together, m.product(*apart), note)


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
