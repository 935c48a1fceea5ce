"""Claims about the value of a maximum: no point does better, and some point does as well."""

from collections.abc import Iterator, Sequence

from derivations import terms as t

from ..analysis.subproofs import are_equal, under
from ..computing import solving
from ..results import unless_unsupported
from ..translate import Context, Scope
from .extrema import is_attained_at
from .variation import Variation, set_to

Witness = tuple[t.Term, Sequence[t.Statement]]  # a point, and what can be had of the new symbols in it


def has_value(scope: Scope, extremum: t.Extremum, value: t.Term) -> bool:
    if len(extremum.variables) != 1 or extremum.variables[0] in t.free_symbols(value):
        return False
    with unless_unsupported():
        if _is_stationary_value(scope, extremum, value):
            return True
    (variable,) = extremum.variables
    variation = Variation.of(scope, extremum.variables)
    if not any(_attains(variation, extremum, value, each) for each in _witnesses(variation, variable, value)):
        return False
    bound = t.Relation("<=" if extremum.kind == "max" else ">=", set_to(extremum.body, variation.twins), value)
    return variation.attempt(lambda inner: inner.context.proves(bound))


def _is_stationary_value(scope: Scope, extremum: t.Extremum, value: t.Term) -> bool:
    """The maximiser is guessed by solving for a stationary point, and then proved like any other."""
    (variable,) = extremum.variables
    size = t.shape_of(variable)
    stationary = t.Relation("=", t.Derivative(extremum.body, variable), t.Zeros(size.rows, size.columns))
    point = solving.solved(scope.context.engine, stationary, variable, scope.context.givens)

    def proves(context: Context) -> bool:
        inner = context.scope()
        inner.scalar(value)
        before = set(context.conditions)
        for place in inner.positions(point):
            inner.entry(point, *place)
        if set(context.conditions) != before:
            return False  # the guess may be undefined where the claim is not
        best = set_to(extremum.body, {variable: point})
        return is_attained_at(inner, extremum, point) and are_equal(inner, best, value)

    return under(scope, scope.context.givens, proves)


def _witnesses(variation: Variation, variable: t.Symbol, value: t.Term) -> Iterator[Witness]:
    """The ends of a scalar's range. For a vector, the direction of a vector or an eigenvector that the value names."""
    relations = [each for each in variation.constraints if isinstance(each, t.Relation)]
    ends = [side for each in relations for side in (each.lhs, each.rhs) if variable not in t.free_symbols(side)]
    ends = [each for each in ends if t.shape_of(each).is_scalar]
    if (size := t.shape_of(variable)).is_scalar:
        yield from ((each, ()) for each in ends)
        return
    v = t.fresh(t.Symbol("v#", size), (value, *variation.scope.context.givens))
    unit = t.Relation("=", t.Pow(t.Norm(v), t.TWO), t.ONE)
    radii = dict.fromkeys((t.ONE, *ends))
    for part in t.walk(value):
        if isinstance(part, t.Eigenvalue) and size.is_column and t.shape_of(part.of).rows == size.rows:
            own = t.Relation("=", t.Mul((part.of, v)), t.Mul((part, v)))
        elif isinstance(part, t.Norm) and t.shape_of(part.argument) == size and size.is_column:
            own = t.Relation("=", t.Mul((t.Transpose(part.argument), v)), part)
        else:
            continue
        yield from ((t.Mul((side, radius, v)), (unit, own)) for radius in radii for side in (t.ONE, t.Neg(t.ONE)))


def _attains(variation: Variation, extremum: t.Extremum, value: t.Term, witness: Witness) -> bool:
    point, facts = witness
    scope, at = variation.scope, {extremum.variables[0]: point}
    scope.scalar(value)
    claims = [t.substitute(each, at) for each in variation.constraints]
    claims.append(t.Relation("=", set_to(extremum.body, at), value))

    def proves(context: Context) -> bool:
        context.is_hurried = True
        return all(map(context.proves, claims)) and not context.conditions

    known = (*scope.context.conditions, *facts)
    if holds := under(scope, [*scope.context.givens, *map(t.Given, known)], proves):
        scope.ring.use(variation.constraints.values())
    return holds
