"""Rules that bound a convex or concave function by a tangent. Jensen's and Gibbs' inequalities are instances."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from derivations.terms import SCALAR
from derivations.terms.budget import budget

from .. import form, zero
from ..analysis.goals import Goal, Reductions
from ..analysis.integrals import INTEGRAL
from ..analysis.kernels import exponent_of
from ..analysis.parts import at, collected, new_scalar, product
from ..analysis.smoothness import is_smooth
from ..form import NONNEGATIVE, NONPOSITIVE, POSITIVE, Atom, Index, Kind, Matrix, Poly
from ..form.definiteness import least_eigenvalue_sign
from ..form.exponentials import EXP, LOG
from ..form.inverses import DETERMINANT
from ..form.matrix_functions import operand
from ..form.poly import ratio
from ..form.sums import SUM
from ..probability.dependence import is_mean
from ..translate import Scope
from . import measures
from .polynomials import by_powers_of
from .squares import is_definite, quadratic_form


def _is_average(atom: Atom) -> bool:
    return atom[0].kind in (SUM, INTEGRAL) or is_mean(atom)


def _bearing(kind: Kind, atom: Atom) -> bool:
    """Whether the atom is of that kind, or averages a product with such a factor."""
    if atom[0].kind is kind:
        return True
    return _is_average(atom) and any(_bearing(kind, inner) for inner in atom[0].bodies[0].atoms())


def _side(poly: Poly) -> int:
    return 1 if form.has_sign(poly, NONNEGATIVE) else -1 if form.has_sign(poly, NONPOSITIVE) else 0


def _logs(poly: Poly) -> dict[form.Monomial, Poly]:
    return {factors: c for factors, c in collected(poly, lambda atom: _bearing(LOG, atom)).items() if factors}


def _taken_out(poly: Poly, part: Poly, exactly: bool) -> form.Rational:
    """The multiple of `part` that `poly` holds; if `exactly`, only one that leaves none of its logarithms."""
    if not part or any(monomial not in poly.terms for monomial in part.terms):
        return 0
    scales = {ratio(poly.terms[monomial], coefficient) for monomial, coefficient in part.terms.items()}
    scale = scales.pop()
    return 0 if scales or (exactly and _logs(part).keys() & _logs(poly - part * scale).keys()) else scale


def _placements(atom: Atom, bound: list[Index], targets: list[Index]) -> Iterator[Poly]:
    own = [index for index in dict.fromkeys(atom[1]) if index in bound]
    for places in permutations(targets, len(own)):
        if all(a.sort is b.sort for a, b in zip(own, places, strict=True)):
            yield form.substitute(atom[0].ring.of(atom), dict(zip(own, places, strict=True)))


def by_logarithm(scope: Scope, goal: Goal) -> Reductions:
    """log t >= 1 - 1/t, where log t gathers all the logarithms that stand under the same weight."""
    ring = scope.ring
    terms = [(measures.opened(scope, factors), c) for factors, c in _logs(goal.poly).items()]
    logs = [(atom, each.bound) for each, _ in terms for atom in each.body.atoms() if atom[0].kind is LOG]
    for average, coefficient in terms:
        own = [atom for atom in average.body.atoms() if atom[0].kind is LOG]
        weight = average.body * coefficient * ring.monomial([(own[0], -1)]) if len(own) == 1 else ring.zero
        if not weight or _logs(weight) or not (side := _side(weight)):
            continue
        candidates = [ring.of(own[0]), *(each for log in logs for each in _placements(*log, average.bound))]
        parts = {each: average.over(weight * each * side) for each in candidates}
        for exactly in (True, False):
            rest, gathered = goal.poly, ring.zero
            for each, part in parts.items():
                if scale := _taken_out(rest, part, exactly):
                    rest, gathered = rest - part * scale, gathered + each * scale
            for power in (1, 2) if gathered else ():
                yield goal.by(rest + average.over(weight * side * (1 - form.exp(-gathered * power))) * ratio(1, power))


def by_log_of_sum(scope: Scope, goal: Goal) -> Reductions:
    """log sum t >= sum w log(t / w), for weights w that sum to one, taken from another sum of the goal."""
    ring = scope.ring
    for log, coefficient in _plain_logs(goal.poly).items():
        inner = form.argument(log).atom
        if inner is None or inner[0].kind is not SUM or len(inner[0].bound) != 1 or _side(coefficient) <= 0:
            continue
        (index,), summand = form.opened(inner)
        for weight in _weights_in(goal.poly, index) if form.has_sign(summand, POSITIVE) else ():
            if form.has_sign(mass := form.total(weight, [index]), POSITIVE):
                share = weight * form.reciprocal(mass)
                bound = form.total(share * (form.log(summand) - form.log(share)), [index])
                yield goal.by(goal.poly + coefficient * (bound - ring.of(log)))


def _weights_in(poly: Poly, index: Index) -> list[Poly]:
    """The positive factors of each summand that depend on an index like this one, and on no other."""
    found: dict[Poly, None] = {}
    for bound, body in map(form.flattened, poly.summands()):
        for own, monomial in ((i, each) for i in bound if i.sort is index.sort for each in body.terms):
            factors = [(a, e) for a, e in monomial if set(a[1]) == {own} and form.signs.of_atom(a) == POSITIVE]
            found[form.substitute(poly.ring.monomial(factors), {own: index})] = None
    return list(found)[: budget().pivots]


def by_conjugate(scope: Scope, goal: Goal) -> Reductions:
    """u log u >= c u - exp(c - 1), where c u is what else is linear in u."""
    ring = scope.ring
    for log, weight in _plain_logs(goal.poly).items():
        u, rest = form.argument(log), goal.poly - weight * ring.of(log)
        if u.atom is None or not form.has_sign(scale := weight * form.reciprocal(u), POSITIVE):
            continue
        parts = by_powers_of(rest, u.atom)
        if parts.keys() <= {0, 1} and u.atom not in scale.atoms():
            slope = -parts.get(1, ring.zero) * form.reciprocal(scale)
            yield goal.by(parts.get(0, ring.zero) - scale * form.exp(slope - 1))


def by_common_tangent(scope: Scope, goal: Goal) -> Reductions:
    """The same bound under several weights at once, which share out one logarithm between them."""
    ring, plain = scope.ring, _plain_logs(goal.poly)
    for shared, total in plain.items() if len(plain) > 2 else ():
        others = {log: weight for log, weight in plain.items() if log != shared}
        sides, weight = {_side(each) for each in others.values()}, ring.add(others.values())
        if sides in ({1}, {-1}) and (share := form.cancelled(total * form.reciprocal(weight)).constant):
            side = sides.pop()
            gathered = [(c * side, (ring.of(log) + ring.of(shared) * share) * side) for log, c in others.items()]
            yield goal.by(goal.poly + ring.add(c * (1 - form.exp(-each) - each) for c, each in gathered))


def _plain_logs(poly: Poly) -> dict[Atom, Poly]:
    return {f[0][0]: c for f, c in _logs(poly).items() if len(f) == 1 and f[0][0][0].kind is LOG and f[0][1] == 1}


def by_log_determinant(scope: Scope, goal: Goal) -> Reductions:
    """log det M >= tr(I - M^-1), for M = s A B^-1 with positive definite A and B: its eigenvalues are positive."""
    ring, plain = scope.ring, _plain_logs(goal.poly)
    inner = {log: form.argument(log).atom for log in plain}
    matrices = {log: operand(atom) for log, atom in inner.items() if atom and atom[0].kind is DETERMINANT}
    for log, matrix in matrices.items():
        if not (side := _side(plain[log])) or len(matrix.rows) != 1:
            continue
        weight, identity = plain[log] * side, Matrix.identity(ring, matrix.axis)
        rest, other, size, scale = goal.poly - plain[log] * ring.of(log), identity, identity.trace(), ring.zero
        for each in plain:
            if (
                each in matrices
                and other is identity
                and plain[each] == -plain[log]
                and matrices[each].axis == matrix.axis
            ):
                rest, other = rest - plain[each] * ring.of(each), matrices[each]
            elif each not in matrices and (count := _taken_out(rest, weight * size * ring.of(each), False)):
                rest, scale = rest - weight * size * ring.of(each) * count, scale + ring.of(each) * count
        above, below = (matrix, other) if side > 0 else (other, matrix)
        if (above - above.T).is_zero() and (below - below.T).is_zero():
            # Both are invertible, since their determinants have logarithms.
            bound = size - (form.inverse(above) @ below).trace() * form.exp(-scale)
            left = [] if not goal.strict and zero.vanishes(rest + weight * bound) else goal.by(rest + weight * bound)
            yield [*left, *(Goal(quadratic_form(each)) for each in (above, below) if not is_definite(each))]


def by_smaller_determinant(scope: Scope, goal: Goal) -> Reductions:
    """det(A + B) >= det(A), for positive semidefinite A and B; and so with their logarithms."""
    for atom in goal.poly.atoms():
        inner = form.argument(atom).atom if atom[0].kind is LOG else atom
        parts = by_powers_of(goal.poly, atom)
        if inner is None or inner[0].kind is not DETERMINANT or not parts.keys() <= {0, 1} or _side(parts[1]) <= 0:
            continue
        matrix = operand(inner)
        for term in matrix.cells[0][0].summands() if len(matrix.rows) == 1 else ():
            added = Matrix(matrix.rows, matrix.columns, [[term]])
            rest = matrix - added
            signs = least_eigenvalue_sign(added), least_eigenvalue_sign(rest)
            if rest.cells[0][0] and form.ANY_SIGN not in signs and (inner == atom or signs[1] == POSITIVE):
                smaller = form.determinant(rest) if inner == atom else form.log(form.determinant(rest))
                yield goal.by(goal.poly + parts[1] * (smaller - scope.ring.of(atom)))


def by_exponential(scope: Scope, goal: Goal) -> Reductions:
    """exp(u) >= exp(s) (1 + u - s) wherever the weight is not negative, with s from a term on the other side."""
    ring = scope.ring
    convex, anchors = [], dict[Poly, None]()
    for factors, coefficient in collected(goal.poly, lambda atom: _bearing(EXP, atom)).items():
        average = measures.opened(scope, factors)
        if not factors or len(average.body.terms) != 1:
            continue
        exponent, _ = exponent_of(ring, next(iter(average.body.terms)))
        weight = average.body * coefficient * form.exp(-exponent)
        is_fixed = not any(map(average.varies, coefficient.atoms()))
        if exponent and exponent.constant is None and is_fixed and _side(weight) > 0:
            convex.append((average, weight, exponent, coefficient * product(ring, factors)))
        elif not any(map(average.varies, exponent.atoms())):
            anchors[exponent] = None
    rest = goal.poly - ring.add(term for *_, term in convex)
    for anchor in {**anchors, ring.zero: None} if convex else ():
        tangents = (average.over(weight * form.exp(anchor) * (1 + u - anchor)) for average, weight, u, _ in convex)
        yield goal.by(rest + ring.add(tangents))


def by_power_mean(scope: Scope, goal: Goal) -> Reductions:
    """The average of a convex power is at least that power of the average."""
    ring = scope.ring
    for factors, coefficient in collected(goal.poly, _is_average).items():
        average, side = measures.opened(scope, factors), _side(coefficient)
        for base, exponent in _as_powers(average) if side and len(average.body.terms) == 1 else ():
            is_allowed = (exponent > 0 and exponent % 2 == 0) or form.has_sign(base, NONNEGATIVE)
            if not is_allowed or (0 < exponent < 1) != (side < 0):
                continue
            weight = average.body * form.power(base, -exponent)
            if form.has_sign(weight, NONNEGATIVE) and form.has_sign(mass := average.over(weight), POSITIVE):
                mean = average.over(weight * base) * form.reciprocal(mass)
                yield goal.by(goal.poly + coefficient * (mass * form.power(mean, exponent) - product(ring, factors)))


def _as_powers(average: measures.Average) -> Iterator[tuple[Poly, form.Rational]]:
    """Bases and exponents that the body holds as a factor: p^a q^(1 - a) is q times a power of p / q."""
    ring = average.body.ring
    factors = [(ring.of(atom), e) for atom, e in next(iter(average.body.terms)) if average.varies(atom) and e != 1]
    for base, exponent in factors:
        yield base, exponent
        for other, rest in factors:
            if other != base and exponent + rest == 1 and form.has_sign(other, POSITIVE):
                yield base * form.reciprocal(other), exponent


def by_monotone_map(scope: Scope, goal: Goal) -> Reductions:
    """Takes the exponential, or the logarithm, of both sides."""
    ring, poly = scope.ring, goal.poly
    plain = list(_plain_logs(poly).values())
    if plain and form.sign(plain[0]) in (POSITIVE, form.NEGATIVE):
        scaled = form.cancelled(poly * form.reciprocal(plain[0] * _side(plain[0])))
        above = ring.add(term for term in scaled.summands() if next(iter(term.terms.values())) > 0 and _logs(term))
        yield goal.by(form.exp(above) - form.exp(above - scaled))
    below = -ring.add(term for term in poly.summands() if form.has_sign(-term, POSITIVE))
    if any(atom[0].kind is EXP for atom in below.atoms()) and form.has_sign(poly + below, POSITIVE):
        yield goal.by(form.log(poly + below) - form.log(below))


def by_slope(scope: Scope, goal: Goal) -> Reductions:
    """A function that is not negative at 0 or at 1, and does not fall on the way from there to the variable."""
    ring, poly = scope.ring, goal.poly
    curved = [atom for atom in poly.atoms() if atom[0].bodies and not _is_average(atom)]
    symbols = sorted({symbol for atom in curved for symbol in atom[0].symbols}, key=lambda symbol: symbol.name)
    for symbol in symbols if len(symbols) == 1 else ():
        is_averaged = any(is_mean((head, ())) and symbol in head.symbols for head in poly.heads())
        if symbol.domain != SCALAR or symbol.parameters or is_averaged:
            continue
        x = form.entry(ring, symbol)
        for start in (0, 1):
            goals = [
                Goal(at(poly, symbol, ring.number(start)), goal.strict and not form.has_sign(x - start, form.NONZERO))
            ]
            for side in (side for side in (1, -1) if not form.has_sign((x - start) * side, NONPOSITIVE)):
                u, step = new_scalar(ring, NONNEGATIVE)
                is_bounded = side < 0 and start and form.has_sign(x, POSITIVE)
                moved = at(poly, symbol, form.reciprocal(1 + step) if is_bounded else start + step * side)
                if not is_smooth(moved, u):
                    break
                goals.append(Goal(at(form.derivative(moved, u), u, new_scalar(ring, POSITIVE)[1]), goal.strict))
            else:
                yield goals
