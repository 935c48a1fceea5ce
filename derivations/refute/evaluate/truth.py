"""Whether a statement is true in a scope. Only exact numbers or disjoint balls can make it false."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from flint import arb

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.forms import Form, Support, as_polynomial, parts_of, support_of, variable_of
from ..arithmetic.numbers import ONE, ZERO, Imprecise, Scalar
from ..arithmetic.scalars import sign
from ..probability import claims
from .conditions import decide
from .scope import Scope

_AGREEMENT = arb(2) ** -32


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
    if type(gap) is Form and (gram := _gram_matrix(gap)) is not None:
        if not m.is_definite(gram, strictly=False):
            return Truth.FALSE
        if len(relation) == 2:
            return Truth.TRUE
    if len(relation) == 2 and type(gap) is arb and gap.contains(0):
        return equal(x, y)
    return Truth.TRUE if sign(gap) >= (0 if len(relation) == 2 else 1) else Truth.FALSE


def _gram_matrix(x: Form) -> m.Value | None:
    """G, where x is (1, u) G (1, u)' in variables u that take all real values."""
    terms = as_polynomial(x)
    if terms is None or any(len(monomial) > 2 for monomial in terms):
        return None
    atoms = sorted({atom for monomial in terms for atom in monomial})
    if any(atom != variable_of(atom) or support_of(atom) != Support.REAL for atom in atoms):
        return None
    basis = [(), *((atom,) for atom in atoms)]
    known: dict[tuple[int, ...], Scalar] = defaultdict(lambda: ZERO, terms)
    size = len(basis)
    return m.tabulate(size, size, lambda i, j: known[tuple(sorted(basis[i] + basis[j]))] * (1 + (i == j)))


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
            return _first_difference(claims.against_law(scope, statement))
        case t.Independent():
            return _first_difference(claims.mixed_moments(scope, statement))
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


def _first_difference(probes: Iterator[claims.Probe]) -> Finding:
    for lhs, rhs, note in probes:
        if not equal(lhs, rhs):
            return Finding(Truth.FALSE, lhs, rhs, note)
    return Finding(Truth.LIKELY)
