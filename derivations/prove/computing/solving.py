"""Solving the equations that stationary points give."""

from collections.abc import Iterator, Sequence

from derivations import terms as t

from .. import form, zero
from ..form import NONNEGATIVE, Matrix, Poly, exponentials, factors, structure, symbols
from ..form.poly import ratio
from ..translate import Engine, Scope
from .tidying import shortest


def solved(engine: Engine, equation: t.Relation, unknown: t.Symbol, givens: Sequence[t.Given]) -> t.Term:

    def solution(scope: Scope, difference: t.Term) -> Matrix:
        residue, variable = scope.matrix(difference).map(zero.simplified), scope.matrix(unknown)
        if len(residue.rows) == len(residue.columns) == len(variable.rows) == len(variable.columns) == 1:
            if t.shape_of(unknown).is_scalar and t.shape_of(difference).is_scalar:
                return structure.with_entry(residue, _scalar_root(residue.cells[0][0], unknown))
            for candidate in _multiples(residue, variable):
                if (found := _linear_root(candidate, variable, unknown)) is not None:
                    return found
        raise t.Unsupported(f"solving for `{unknown.name}`, in which the equation is not linear")

    return shortest(engine, t.subtract(equation.lhs, equation.rhs), [unknown], givens, solution)


def _scalar_root(poly: Poly, unknown: t.Symbol) -> Poly:
    """Of an equation that holds two powers of the unknown, or of one exponential or logarithm of it."""
    ring = poly.ring
    parts = [ring.of(atom) for atom, exponent in form.factorised(poly)[1] if exponent > 0]
    parts = [part for part in parts if unknown in part.symbols() and not form.has_sign(part, form.NONZERO)]
    atoms = [atom for part in parts for atom in part.atoms() if unknown in atom[0].symbols]
    if len(parts) == len(atoms) == 1:
        (atom,) = atoms
        by_power: dict[form.Rational, Poly] = {}
        for term in parts[0].summands():
            exponent = dict(next(iter(term.terms))).get(atom, 0)
            by_power[exponent] = by_power.get(exponent, ring.zero) + term * ring.monomial([(atom, -exponent)])
        low, high = min(by_power), max(by_power)
        if len(by_power) == 1 or (
            len(by_power) == 2 and (high - low == 1 or form.has_sign(ring.of(atom), NONNEGATIVE))
        ):
            value = ring.zero if low == high else -by_power[low] * form.reciprocal(by_power[high])
            if atom[0].kind is exponentials.EXP:
                return _scalar_root(form.argument(atom) * (high - low) - form.log(value), unknown)
            value = value and form.power(form.cancelled(value), ratio(1, high - low))
            if atom[0].kind is exponentials.LOG:
                return _scalar_root(form.argument(atom) - form.exp(value), unknown)
            if atom[0].kind is symbols.ENTRY:
                return value
    raise t.Unsupported(f"solving for `{unknown.name}`, which must occur once, or in one power whose root is unique")


def _multiples(residue: Matrix, variable: Matrix) -> Iterator[Matrix]:
    """An equation in the inverse of the unknown may be linear once it is multiplied by the unknown."""
    yield residue
    if structure.ends(variable) and residue.axis == residue.T.axis == variable.axis == variable.T.axis:
        for product in (variable @ residue, residue @ variable, variable @ residue @ variable):
            yield product.map(zero.simplified)


def _linear_root(residue: Matrix, variable: Matrix, unknown: t.Symbol) -> Matrix | None:
    """Of L X R + C, where L or R may be a scalar."""
    ring = residue.ring
    entry = factors.together(residue.cells[0][0])[0]
    (row,), (column,), (inner_row,), (inner_column,) = residue.rows, residue.columns, variable.rows, variable.columns
    constant = Poly(ring, {m: c for m, c in entry.terms.items() if not any(form.depends(a, [unknown]) for a, _ in m)})
    if residue.axis == variable.axis and residue.T.axis == variable.T.axis:
        scale = factors.quotient(entry - constant, variable.at(0, 0, row, column))
        if scale is not None and unknown not in scale.symbols() and set(row + column).isdisjoint(scale.indices()):
            return structure.with_entry(residue, -constant * form.reciprocal(scale))
    slope = form.derivative(entry, unknown, [ring.value(index) for index in inner_row + inner_column])
    if not slope or unknown in slope.symbols() or (residue.axis, residue.T.axis) != (variable.axis, variable.T.axis):
        return None
    coefficient, parts = form.factorised(slope)
    right = [factor for factor in parts if not set(column + inner_column).isdisjoint(factor[0][1])]
    if any(not set(row + inner_row).isdisjoint(atom[1]) for atom, _ in right):
        return None
    before = Matrix([row], [inner_row], [[ring.monomial([each for each in parts if each not in right], coefficient)]])
    after = Matrix([inner_column], [column], [[ring.monomial(right)]])
    return form.inverse(before) @ structure.with_entry(residue, -constant) @ form.inverse(after)
