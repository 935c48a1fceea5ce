"""Optima under the givens that can be found exactly: convex quadratics on polyhedra, and quadratic forms on spheres.

They depend on symbols that only the constraints mention, so they stand as sides of a claim and are never remembered.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

from derivations import terms as t

from .arithmetic import matrices as m
from .arithmetic.forms import Atom, atom_form, new_atom
from .arithmetic.integrals import coefficients_in
from .arithmetic.numbers import HALF, ZERO, Scalar, Undefined, is_zero
from .arithmetic.scalars import divide, reciprocal, sign, sqrt
from .arithmetic.spectra import eigenvalues
from .evaluate import optima
from .evaluate.calculus import require_fixed_laws
from .evaluate.givens import cases, is_unbounded
from .evaluate.scope import Scope
from .instances.problem import Problem

_MOST_FACES = 64


@dataclass(frozen=True)
class Best:
    value: Scalar
    point: m.Value | None = None  # the only one at which it is attained


@dataclass(frozen=True)
class _Quadratic:
    """constant + slope' x + x' hessian x / 2."""

    constant: Scalar
    slope: list[Scalar]
    hessian: m.Value

    @property
    def is_affine(self) -> bool:
        return all(map(is_zero, m.entries_of(self.hessian)))

    @property
    def roundness(self) -> Scalar | None:
        """c, if it is constant + c |x|² with c positive."""
        first = m.entries_of(self.hessian)[0]
        gaps = m.subtract(self.hessian, m.multiply(first, m.identity(len(self.slope))))
        return first * HALF if all(map(is_zero, (*self.slope, *m.entries_of(gaps)))) and sign(first) > 0 else None


_Constraint = tuple[t.Sign, _Quadratic]  # its relation to zero: "=", "!=", "<" or "<="


def best(problem: Problem, scope: Scope, optimum: optima.Optimum) -> Best | None:
    if not all(isinstance(each.domain, t.Shape) and not each.parameters for each in optimum.variables):
        return None
    try:
        require_fixed_laws(scope, optimum.variables, optimum.body)
        return _Program(problem, scope, optimum).solved()
    except t.LimitReached:
        raise
    except t.Unsupported:
        return None


def _squared(term: t.Term) -> t.Term:
    return t.Pow(term, t.TWO) if isinstance(term, t.Norm) else t.Mul((term, t.Call("abs", term)))


class _Program:
    def __init__(self, problem: Problem, scope: Scope, optimum: optima.Optimum) -> None:
        self._optimum, self._outer = optimum, scope
        sizes = (scope.size(t.shape_of(each)) for each in optimum.variables)
        self._atoms: list[Atom] = [new_atom() for rows, columns in sizes for _ in range(rows * columns)]
        self._scope = optima.placed(scope, optimum, m.column(list(map(atom_form, self._atoms))))
        bearing = (each for each in problem.conditions if not problem.needs(each).isdisjoint(optimum.variables))
        self._constraints = [found for each in bearing for found in self._constraints_in(each.statement)]

    def _quadratic(self, x: Scalar) -> _Quadratic:
        atoms = self._atoms
        if (found := coefficients_in(x, atoms)) is None or any(len(monomial) > 2 for monomial in found):
            raise optima.beyond(self._optimum)
        slope = [found.get((atom,), ZERO) for atom in atoms]
        return _Quadratic(found.get((), ZERO), slope, optima.hessian_of(found, atoms))

    def _constraints_in(self, given: t.Statement) -> Iterator[_Constraint]:
        for inner, core in cases(self._scope, given):
            if not isinstance(core, t.Relation) or is_unbounded(given):
                raise optima.beyond(self._optimum)
            relation, sides = core.sign, [core.lhs, core.rhs]
            if any(isinstance(each, t.Norm) for each in sides):
                sides = list(map(_squared, sides))
            if relation[0] == ">":
                relation, sides = ("<" if relation == ">" else "<="), sides[::-1]
            for gap in m.entries_of(m.subtract(*map(inner.value, sides))):
                yield relation, self._quadratic(gap)

    def solved(self) -> Best | None:
        match self._optimum.body, self._constraints:
            case t.Div(above, below), _ if not set(self._optimum.variables).isdisjoint(t.free_symbols(below)):
                return self._of_ratio(above, below)
            case body, [("=" | "<=" as relation, ball)] if (roundness := ball.roundness) is not None:
                return self._on_sphere(body, divide(-ball.constant, roundness), relation == "<=")
        if self._constraints and all(each.is_affine and relation != "!=" for relation, each in self._constraints):
            return self._on_polyhedron()
        return None

    def _of_ratio(self, above: t.Term, below: t.Term) -> Best | None:
        """A Rayleigh quotient, or its root. It has no value at zero, so a constraint may leave that out."""
        if isinstance(above, t.Norm) != isinstance(below, t.Norm):
            return None
        length = self._quadratic(self._scope.value(_squared(below) if isinstance(below, t.Norm) else below))
        if (roundness := length.roundness) is None or not is_zero(length.constant):
            return None
        if any(relation != "!=" or not is_zero(each.constant) for relation, each in self._constraints):
            return None
        if not isinstance(above, t.Norm) and not self._is_form(self._quadratic(self._scope.value(above))):
            return None
        is_whole_space = len(self._constraints) in (0, len(self._atoms))
        return self._on_sphere(above, reciprocal(roundness), False, True) if is_whole_space else None

    @staticmethod
    def _is_form(body: _Quadratic) -> bool:
        return all(map(is_zero, (body.constant, *body.slope)))

    def _on_sphere(self, body: t.Term, square: Scalar, is_solid: bool, is_form: bool = False) -> Best | None:
        """Of those x whose squared length is `square`, or if solid at most that."""
        side, is_root = optima.direction(self._optimum), isinstance(body, t.Norm)
        found = self._quadratic(self._scope.value(_squared(body) if is_root else body))
        if sign(square) <= 0 or (is_form and not self._is_form(found)):
            return None
        if all(map(is_zero, found.slope)):
            gain = eigenvalues(found.hessian)[0 if side > 0 else -1] * square * HALF
            value = found.constant + (ZERO if is_solid and sign(gain) != side else gain)
            return Best(sqrt(value) if is_root else value)
        if not found.is_affine:
            return None
        point = m.multiply(sqrt(divide(square, m.dot(found.slope, found.slope))) * side, m.column(found.slope))
        return Best(found.constant + m.dot(found.slope, m.entries_of(point)), point)

    def _on_polyhedron(self) -> Best | None:
        body = self._optimum.body
        height = self._scope.value(_squared(body) if isinstance(body, t.Norm) else body)
        loss = self._quadratic(height * -optima.direction(self._optimum))
        if not m.is_definite(loss.hessian, strictly=False):
            return None
        equations = [each for each in self._constraints if each[0] == "="]
        bounds = [each for each in self._constraints if each[0] != "="]
        faces = (face for count in range(len(bounds) + 1) for face in combinations(bounds, count))
        for face in islice(faces, _MOST_FACES):
            if (point := self._stationary(loss, [*equations, *face])) is None:
                continue
            signs = [(relation, sign(each.constant + m.dot(each.slope, point))) for relation, each in bounds]
            if all(found <= 0 for _, found in signs):
                if ("<", 0) in signs:
                    raise Undefined(f"a {self._optimum.kind}imum that is not attained")
                return Best(optima.placed(self._outer, self._optimum, m.column(point)).value(body), m.column(point))
        return None

    def _stationary(self, loss: _Quadratic, active: list[_Constraint]) -> list[Scalar] | None:
        """The one point that meets the conditions of Karush, Kuhn and Tucker with these constraints active.

        Each bound among them has a positive multiplier, so if the point is allowed it is the only minimiser.
        """
        size, normals = len(self._atoms), [each.slope for _, each in active]
        rows = [
            [*row, *(each[at] for each in normals), -loss.slope[at]] for at, row in enumerate(m.rows_of(loss.hessian))
        ]
        rows += [[*each.slope, *[ZERO] * len(active), -each.constant] for _, each in active]
        if len(m.eliminate(rows, len(rows))[0]) < len(rows):
            return None
        solution = [row[-1] for row in rows]
        multipliers = zip(active, solution[size:], strict=True)
        return solution[:size] if all(own[0] == "=" or sign(each) > 0 for own, each in multipliers) else None
