"""Claims that a point is a maximiser. No local argument will do: the point must be as good as every other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form, zero
from ..analysis.goals import margin
from ..analysis.parts import affine, at, degrees, new_scalar, new_symbol
from ..analysis.smoothness import is_smooth
from ..analysis.subproofs import under
from ..form import NONZERO, POSITIVE, Poly
from ..hypotheses import bare
from ..translate import Context, Scope, indices_of
from .inequalities import is_nonnegative
from .properties import is_positive_definite
from .proportion import direction
from .squares import hessian
from .variation import Variation, set_to

Point = dict[t.Symbol, t.Term]


def is_attained_at(scope: Scope, extremum: t.Extremum | t.ArgExtremum, value: t.Term) -> bool:
    variables = extremum.variables
    if not set(variables).isdisjoint(t.free_symbols(value)) or any(each.parameters for each in variables):
        return False
    point = dict(zip(variables, _parts(value, variables), strict=True))
    for place in scope.positions(value):
        scope.entry(value, *place)  # what it takes for this side to be defined is a condition of the claim
    body = extremum.body if direction(extremum) > 0 else t.Neg(extremum.body)
    if any(len(set(variables) & set(t.free_symbols(each))) > 1 for each in Variation.of(scope, variables).constraints):
        return False
    for order in islice(permutations(variables), budget().orders):
        if (is_unique := _in_turn(scope, body, order, point)) is not None:
            if not is_unique and isinstance(extremum, t.ArgExtremum):
                scope.require_existence(extremum)
            return True
    return False


def _parts(value: t.Term, variables: tuple[t.Symbol, ...]) -> list[t.Term]:
    if len(variables) == 1:
        return [value]
    if isinstance(value, t.Block) and [[*map(t.shape_of, row)] for row in value.rows] == [
        [t.shape_of(v)] for v in variables
    ]:
        return [row[0] for row in value.rows]
    raise t.Unsupported("a maximiser that is not written as one block for each variable")


def _in_turn(scope: Scope, body: t.Term, order: tuple[t.Symbol, ...], point: Point) -> bool | None:
    """Each coordinate is best whatever the later ones are, once the earlier ones are at their best.

    None if that is not shown, and otherwise whether each is shown to be the only best.
    """
    unique: list[bool] = []

    def proves(inner: Scope) -> bool:
        current = body
        for variable in order:
            if not _is_maximiser(inner, current, variable, point[variable]):
                return False
            unique.append(_has_no_rival(inner, current, variable, point[variable]))
            current = set_to(current, {variable: point[variable]})
        return True

    facts = [*scope.context.givens, *map(t.Given, scope.context.conditions)]
    is_proved = proves(scope) if len(order) == 1 else under(scope, facts, lambda inner: proves(inner.scope()), order)
    return all(unique) if is_proved else None


def _has_no_rival(scope: Scope, body: t.Term, variable: t.Symbol, value: t.Term) -> bool:
    """Of a point that is known to be a maximiser."""
    variation = Variation.of(scope, [variable])
    twin = variation.twins[variable]
    other = set_to(body, {variable: twin})

    def proves(inner: Scope) -> bool:
        if not isinstance(twin.domain, t.Shape):
            return False
        function = _increasing_in(inner.scalar(other))
        return (
            _is_top_of_quadratic(inner, function, twin, value, strictly=True)
            or (twin.domain.is_scalar and _rises_then_falls(inner, function, twin, inner.scalar(value), strictly=True))
            or _is_only_stationary(inner, variation, other, value)
        )

    return variation.attempt(proves, list(scope.context.conditions))


def _is_maximiser(scope: Scope, body: t.Term, variable: t.Symbol, value: t.Term) -> bool:
    """Wherever there is a maximiser at all."""
    variation = Variation.of(scope, [variable])
    twin, known = variation.twins[variable], list(scope.context.conditions)
    needs = [t.substitute(each, {variable: value}) for each in variation.constraints]
    needs += [t.Relation("<=", *pair) for pair in _range_of(variable, value, scope)]
    best, other = set_to(body, {variable: value}), set_to(body, {variable: twin})
    doubts: list[t.Statement] = []

    def finds_doubts(inner: Scope) -> bool:
        inner.scalar(other)
        before = set(inner.context.conditions)
        inner.partial().scalar(best)
        defined = [each for each in inner.context.conditions if each not in before]
        for each in dict.fromkeys(needs + defined):
            if not _follows(inner, each, doubts):
                doubts.append(each)
        for each in defined:
            inner.context.conditions.pop(each, None)
        return True

    if not variation.attempt(finds_doubts, known):
        return False
    # A point that may lie outside the range is the maximiser wherever there is one, if no other point can be.
    if doubts and not variation.attempt(lambda inner: _is_only_stationary(inner, variation, other, value), known):
        return False
    if not variation.attempt(lambda inner: _is_no_worse(inner, best, other, twin, value), [*known, *doubts]):
        return False
    scope.ring.use(variation.constraints.values())
    scope.context.conditions.update(dict.fromkeys(doubts))
    return True


def _range_of(variable: t.Symbol, value: t.Term, scope: Scope) -> Iterator[tuple[t.Term, t.Term]]:
    domain = variable.domain
    if isinstance(domain, t.Shape):
        return
    if not isinstance(domain, t.Range) or not form.symbols.is_integer(scope.scalar(value)):
        raise t.Unsupported(f"whether `{t.latex(value)}` is a value of {variable.name}")
    yield domain.first, value
    if domain.last != t.INFINITY:
        yield value, domain.last


def _follows(scope: Scope, statement: t.Statement, also: list[t.Statement]) -> bool:
    """From the givens and `also`, with no new condition."""

    def proves(context: Context) -> bool:
        context.is_hurried = True
        return context.proves(statement) and not context.conditions

    return under(scope, [*scope.context.givens, *map(t.Given, also)], proves)


def _is_open(statement: t.Statement) -> bool:
    """Whether the points that meet it have others around them that do; for a matrix, other symmetric ones."""
    statement = bare(statement)
    if isinstance(statement, t.HasProperty):
        return statement.property in ("positive definite", "invertible") and isinstance(statement.term, t.Symbol)
    is_plain = not any(isinstance(part, t.Apply | t.Delta | t.Pow | t.Call) for part in t.walk(statement))
    return isinstance(statement, t.Relation) and statement.sign in ("<", ">", "!=") and is_plain


def _is_only_stationary(scope: Scope, variation: Variation, body: t.Term, value: t.Term) -> bool:
    (twin,) = variation.twins.values()
    if not isinstance(twin.domain, t.Shape) or not all(map(_is_open, variation.constraints)):
        return False
    function = _increasing_in(scope.scalar(body))
    defined = [each for each in scope.context.conditions if twin in t.free_symbols(each)]
    if not is_smooth(function, twin) or any(
        isinstance(each := bare(c), t.Relation) and each.sign == ">=" for c in defined
    ):
        return False
    if not twin.domain.is_scalar:
        return twin in scope.ring.symmetries and _is_only_stationary_matrix(scope, body, twin, value)
    x, c = scope.scalar(twin), scope.scalar(value)
    distances = [x - c, *([x * x - c * c] if form.has_sign(x, POSITIVE) and form.has_sign(c, form.NONNEGATIVE) else [])]
    return any(_is_multiple_of(form.derivative(function, twin), distance, NONZERO) for distance in distances)


def _is_multiple_of(slope: Poly, distance: Poly, wanted: int) -> bool:
    """By a factor that is defined, and has that sign, everywhere."""
    coefficient, factors = form.factorised(slope * form.reciprocal(distance))
    ring = slope.ring
    is_defined = all(form.has_sign(ring.of(atom), NONZERO) for atom, _ in factors)
    return bool(coefficient) and is_defined and not form.signs.of_factors(factors, coefficient) & ~wanted


def _is_only_stationary_matrix(scope: Scope, body: t.Term, twin: t.Symbol, value: t.Term) -> bool:
    """If X times the gradient times X is a multiple of X - value."""
    gradient = t.Derivative(body, twin)
    gradient_of_symmetric = t.Add((gradient, t.Transpose(gradient)))
    if not form.has_sign(scope.scalar(t.Det(twin)), NONZERO):
        return False
    ((row, column),) = scope.positions(twin)
    x = scope.entry(twin, row, column)
    slope = zero.simplified(scope.entry(t.Mul((twin, gradient_of_symmetric, twin)), row, column))
    scale = Poly(scope.ring, {m: c for m, c in slope.terms.items() if x.atom in dict(m)}) * form.reciprocal(x)
    is_constant = twin not in scale.symbols() and not scale.generic_indices() and form.has_sign(scale, NONZERO)
    return is_constant and zero.vanishes(slope - scale * (x - scope.entry(value, row, column)))


def _increasing_in(poly: Poly) -> Poly:
    """The logarithm, where that turns a product into a sum."""
    for side in (1, -1):
        is_product = any(head.kind is form.exponentials.EXP for head, _ in poly.atoms())
        if is_product and form.has_sign(poly * side, POSITIVE):
            return form.log(poly * side) * side
    return poly


def _is_no_worse(scope: Scope, best: t.Term, other: t.Term, twin: t.Symbol, value: t.Term) -> bool:
    top, function = scope.scalar(best), scope.scalar(other)
    if (rescaled := _increasing_in(function)) != function and form.sign(top) == form.sign(function):
        top, function = form.log(top) * _side(top), rescaled
    if isinstance(twin.domain, t.Shape):
        if twin.domain.is_scalar and _rises_then_falls(scope, function, twin, scope.scalar(value)):
            return True
        if _is_top_of_quadratic(scope, function, twin, value):
            return True
    return is_nonnegative(scope, top - function)


def _side(poly: Poly) -> int:
    return 1 if form.has_sign(poly, POSITIVE) else -1


def _rises_then_falls(scope: Scope, function: Poly, twin: t.Symbol, c: Poly, strictly: bool = False) -> bool:
    """On the interval that the linear bounds allow, which holds both the point and every rival."""
    y, point = new_scalar(scope.ring)
    facts = [*(given.statement for given in scope.context.givens), *scope.context.conditions]
    for fact in facts:
        if isinstance(fact, t.Relation) and fact.sign not in ("=", "!=") and twin in t.free_symbols(fact):
            distance, wanted = margin(scope, fact)
            if affine(distance, twin) and form.has_sign(at(distance, twin, c), wanted):
                form.assume(at(distance, twin, point), wanted)
    moved = at(function, twin, point)
    if not is_smooth(moved, y):
        return False
    slope = form.derivative(moved, y)
    bend = form.NEGATIVE if strictly else form.NONPOSITIVE
    if form.has_sign(form.derivative(slope, y), bend) and zero.vanishes(at(slope, y, c)):
        return True
    distances = [c - point]
    if form.has_sign(point, POSITIVE) and form.has_sign(c, form.NONNEGATIVE):
        distances.append(c * c - point * point)
    return any(_is_multiple_of(slope, distance, POSITIVE) for distance in distances)


def _is_top_of_quadratic(scope: Scope, function: Poly, twin: t.Symbol, value: t.Term, strictly: bool = False) -> bool:
    """It does not rise from there towards any point that the constraints allow, and it never bends up."""
    ring, parts = scope.ring, degrees(function, twin)
    if not parts or max(parts) != 2 or twin in ring.symmetries:
        return False
    free = new_symbol(ring, twin.domain)
    square = form.replace_symbol(parts[2], twin, lambda places: form.symbols.ENTRY.build(ring, free, places))
    rise, is_flat = ring.zero, True
    for row, column in scope.positions(twin):
        atom = scope.entry(twin, row, column).atom
        if atom is None:
            return False
        slope = form.derivative(function, twin, form.arguments(atom))
        slope = form.replace_symbol(slope, twin, lambda places: _entry(scope, value, places))
        is_flat = is_flat and zero.vanishes(slope)
        rise += form.total(slope * (ring.of(atom) - scope.entry(value, row, column)), indices_of(row, column))
    if not is_flat and not zero.vanishes(rise) and not form.has_sign(rise, form.NONPOSITIVE):
        return False
    if not strictly:
        return is_nonnegative(scope, -square)
    curvature = hessian(
        -square, free, tuple(scope.sort(t.Range(t.ONE, n)) for n in t.shape_of(twin).fields() if n != t.ONE)
    )
    return is_positive_definite(scope, curvature)


def _entry(scope: Scope, value: t.Term, places: list[Poly]) -> Poly:
    size, rest = t.shape_of(value), iter(places)
    row, column = (scope.first if length == t.ONE else next(rest) for length in (size.rows, size.columns))
    return scope.entry(value, row, column)
