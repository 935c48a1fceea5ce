"""Solving for unknowns: exactly where the equations are affine in them, else by Newton's method with a certificate."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq

from derivations import terms as t
from derivations.terms.budget import budget

from ..arithmetic import matrices as m
from ..arithmetic.duals import Dual, new_tag, partial, primal
from ..arithmetic.forms import Monomial, as_polynomial, atom_form, new_atom
from ..arithmetic.numbers import ONE, ZERO, Scalar, Undefined, is_zero, midpoint
from ..evaluate.tables import Table
from .declarations import Declaration
from .structures import SYMMETRIC

Values = dict[t.Symbol, Any]
Residuals = Callable[[Values], list[Scalar]]  # all zero at a solution


@dataclass(frozen=True)
class Unknowns:
    """Some symbols as a function of free numbers, and the numbers that give their present values."""

    start: list[Scalar]
    values: Callable[[list[Scalar]], Values]


def map_cells(value: Any, change: Callable[[m.Value], m.Value]) -> Any:
    if isinstance(value, Table):
        return replace(value, cells={key: change(cell) for key, cell in value.cells.items()})
    return change(value)


def numbers_in(value: Any) -> list[Scalar]:
    return [
        entry
        for cell in (value.cells.values() if isinstance(value, Table) else [value])
        for entry in m.entries_of(cell)
    ]


def entries_as_unknowns(present: Values, declarations: Sequence[Declaration]) -> Unknowns:
    """Every entry that the linear properties of its symbol leave free."""

    def rebuilt(take: Callable[[Scalar], Scalar]) -> Values:
        return {
            symbol: map_cells(value, lambda cell, own=own: _with_structure(cell, own.properties, take))  # type: ignore[misc]
            for (symbol, value), own in zip(present.items(), declarations, strict=True)
        }

    start: list[Scalar] = []

    def record(entry: Scalar) -> Scalar:
        start.append(entry)
        return entry

    def values(numbers: list[Scalar]) -> Values:
        remaining = iter(numbers)
        return rebuilt(lambda _: next(remaining))

    rebuilt(record)
    return Unknowns(start, values)


def _with_structure(cell: m.Value, properties: set[t.Property], take: Callable[[Scalar], Scalar]) -> m.Value:
    rows = m.rows_of(cell)
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            if ("diagonal" in properties and i != j) or ("skew-symmetric" in properties and i == j):
                continue
            mirrored = j < i and (properties & SYMMETRIC or "skew-symmetric" in properties)
            row[j] = take(entry) if not mirrored else rows[j][i] if properties & SYMMETRIC else -rows[j][i]
    return m.like(cell, [entry for row in rows for entry in row])


def scale_as_unknown(present: Values) -> Unknowns:
    """One common factor, which keeps signs and definiteness if it comes out positive."""

    def values(factor: list[Scalar]) -> Values:
        return {each: map_cells(value, lambda cell: m.multiply(factor[0], cell)) for each, value in present.items()}

    return Unknowns([ONE], values)


def may_be_affine(statement: t.Statement, unknowns: frozenset[t.Symbol]) -> bool:
    """By its layout. Finding out by multiplying the polynomials out is dear."""
    return _degree(statement, unknowns) <= 1


def affine_groups(statement: t.Statement, symbols: Sequence[t.Symbol]) -> list[list[t.Symbol]]:
    """Sets of several of the symbols in which it may be affine all at once, such as the blocks of one factor."""
    groups: list[list[t.Symbol]] = []
    for first in symbols:
        if all(first not in each for each in groups) and may_be_affine(statement, frozenset([first])):
            groups.append(group := [first])
            for other in symbols:
                if other != first and may_be_affine(statement, frozenset([*group, other])):
                    group.append(other)
    return [each for each in groups if len(each) > 1]


@lru_cache(maxsize=4096)
def _degree(tree: t.Node, unknowns: frozenset[t.Symbol]) -> int:
    """0, 1, or more for anything else. What may lower a degree counts as 1."""
    if unknowns.isdisjoint(t.free_symbols(tree)):
        return 0
    if isinstance(tree, t.Symbol | t.Derivative | t.Integral | t.Moment):
        return 1
    inner = [_degree(child, unknowns) for child in t.children(tree)]
    if isinstance(tree, t.Mul | t.Kronecker | t.Hadamard):
        return sum(inner)
    if isinstance(tree, t.Div):
        return inner[0] + 2 * inner[1]
    return 2 if isinstance(tree, t.Pow | t.Inverse | t.Call | t.Norm | t.Density) else max(inner)


def solve_affine(unknowns: Unknowns, residuals: Residuals) -> tuple[Values, bool] | None:
    """A solution near the present values, and whether it is certain: balls cannot show that spare equations hold."""
    atoms = {new_atom(): at for at in range(len(unknowns.start))}
    moved = [start + atom_form(atom) for start, atom in zip(unknowns.start, atoms, strict=True)]
    rows: list[list[Scalar]] = []
    for residual in residuals(unknowns.values(moved)):
        if (polynomial := as_polynomial(residual)) is None:
            return None
        # Other atoms are variables for whose every value the equation must hold.
        groups: dict[Monomial, list[Scalar]] = {}
        for monomial, coefficient in polynomial.items():
            if len(own := [atoms[atom] for atom in monomial if atom in atoms]) > 1:
                return None
            rest = tuple(atom for atom in monomial if atom not in atoms)
            groups.setdefault(rest, [ZERO] * (len(atoms) + 1))[own[0] if own else -1] = coefficient
        rows += groups.values()
    pivots, _ = m.eliminate(rows, len(atoms))
    spare = [entry for row in rows[len(pivots) :] for entry in row]
    if any(map(m.is_pivot, spare)):
        return None
    return unknowns.values(_stepped(unknowns.start, pivots, [row[-1] for row in rows])), all(map(is_zero, spare))


def _stepped(point: list[Scalar], positions: list[int], steps: list[Scalar], length: Scalar = ONE) -> list[Scalar]:
    moves = dict(zip(positions, steps, strict=False))
    return [entry - length * moves[at] if at in moves else entry for at, entry in enumerate(point)]


def _linearised(unknowns: Unknowns, residuals: Residuals, point: list[Scalar]) -> list[list[Scalar]]:
    """The Jacobian, with the residuals as one more column."""
    tag = new_tag()
    found = residuals(unknowns.values([Dual(tag, entry, {at: ONE}) for at, entry in enumerate(point)]))
    return [[*(partial(each, tag, at) for at in range(len(point))), primal(each)] for each in found]


def _rounded(x: Scalar) -> Scalar:
    return midpoint(+arb(x))


def solve_by_newton(unknowns: Unknowns, residuals: Residuals, allowed: Callable[[Values], bool]) -> Iterator[Values]:
    """The nearest simple rationals, which the caller must check; then balls that certainly enclose a solution."""

    def error(numbers: list[Scalar]) -> Scalar:
        return max((abs(midpoint(each)) for each in numbers), default=ZERO)

    def improves(trial: list[Scalar], before: Scalar) -> bool:
        try:
            return allowed(values := unknowns.values(trial)) and error(residuals(values)) < before
        except Undefined:
            return False

    point = [midpoint(each) for each in unknowns.start]
    for _ in range(budget().newton_steps):
        rows = [[arb(midpoint(entry)) for entry in row] for row in _linearised(unknowns, residuals, point)]
        before = error([row[-1] for row in rows])
        pivots, _ = m.eliminate(rows, len(point))
        steps = [midpoint(row[-1]) for row in rows[: len(pivots)]]
        if error(steps) < fmpq(1, 2 ** (3 * ctx.prec // 4)):
            break
        trials = (
            [_rounded(x) if at in pivots else x for at, x in enumerate(_stepped(point, pivots, steps, fmpq(1, 2**k)))]
            for k in range(6)
        )
        better = next((trial for trial in trials if improves(trial, before)), None)
        if better is None or error(better) > 1000 * (1 + error(unknowns.start)):
            return
        point = better
    else:
        return
    nearest = (Fraction(int(x.p), int(x.q)).limit_denominator(10**12) for x in point)
    yield unknowns.values([fmpq(x.numerator, x.denominator) for x in nearest])
    if len(pivots) == len(rows) and (box := _enclosure(unknowns, residuals, point, pivots)) is not None:
        yield unknowns.values(box)


def _enclosure(unknowns: Unknowns, residuals: Residuals, point: list[Scalar], free: list[int]) -> list[Scalar] | None:
    """Krawczyk's test: if a step of Newton's method maps a box into its interior, the image holds a solution."""
    size, radius = len(free), arb(0, arb(2) ** (-ctx.prec // 2))
    box = [radius + x if at in free else x for at, x in enumerate(point)]
    slopes = m.matrix(size, size, [row[at] for row in _linearised(unknowns, residuals, box) for at in free])
    guess = m.inverse(m.like(slopes, [midpoint(each) for each in m.entries_of(slopes)]))
    contraction = m.subtract(m.identity(size), m.multiply(guess, slopes))
    at_centre = m.multiply(guess, m.column(residuals(unknowns.values(point))))
    steps = [
        arb(each) for each in m.entries_of(m.subtract(at_centre, m.multiply(contraction, m.column([radius] * size))))
    ]
    return _stepped(point, free, steps) if all(radius.contains_interior(each) for each in steps) else None
