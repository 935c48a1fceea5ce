"""Whether a statement is true in a scope. Only exact numbers or disjoint balls can make it false."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from flint import arb

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.forms import Form, atom_form, new_atom, parts_of
from ..arithmetic.numbers import ONE, ZERO, Imprecise, Undefined
from ..arithmetic.scalars import sign
from ..probability import claims
from .conditions import decide
from .scope import Scope, is_endless
from .tables import PastHorizon

_AGREEMENT = arb(2) ** -64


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


def _first_difference(probes: Iterator[claims.Probe]) -> Finding:
    for lhs, rhs, note in probes:
        if not equal(lhs, rhs):
            return Finding(Truth.FALSE, lhs, rhs, note)
    return Finding(Truth.LIKELY)
