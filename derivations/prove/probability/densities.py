"""Densities at a point, and what a declared law says of its parameters and its variable."""

from collections.abc import Iterator

from derivations import terms as t

from .. import form
from ..analysis.goals import margin
from ..form import POSITIVE, Poly
from ..form.definiteness import assume_definite, least_eigenvalue_sign
from ..translate import Scope
from . import laws


def entry(scope: Scope, term: t.Density) -> Poly:
    law, point = term.law, term.point
    facts = laws.facts(law)
    require_bounds(scope, law)
    # The ends of a continuous law's support count only where its formula is defined and plain there.
    for inside in laws.within_support(law, point, closed=isinstance(facts, laws.Continuous) and facts.IS_CLOSED):
        _require_inside(scope, term, inside)
    if law.spec.is_discrete and t.shape_of(point).is_scalar and not _is_whole(scope, point):
        if not _is_any_point(scope, point):
            raise t.Unsupported(f"`{t.latex(term)}` at a point that may not be a whole number")
        scope.require_that(t.Relation("=", t.Call("floor", point), point))
    if law.name == "normal" and t.shape_of(law.parameters[1]).is_scalar:
        scope.require(law.parameters[1], POSITIVE)
    elif law.name == "normal" and least_eigenvalue_sign(scope.square(law.parameters[1]).matrix) == POSITIVE:
        scope.learn(scope.scalar(t.Det(law.parameters[1])), POSITIVE)
    elif law.name == "normal":
        scope.require(t.Det(law.parameters[1]), POSITIVE)
    return scope.scalar(facts.density(point))


def require_bounds(scope: Scope, law: t.Law) -> None:
    for bound in laws.facts(law).bounds():
        if isinstance(bound, t.Relation) and bound.sign != "=":
            scope.require_value(*margin(scope, bound), bound)


def _require_inside(scope: Scope, term: t.Density, inside: t.Relation) -> None:
    """A derivative looks to both sides of its point, which must therefore lie strictly within the support."""
    value, sign = margin(scope, inside)
    if form.has_sign(value, sign):
        return
    if _is_any_point(scope, term.point):
        scope.require_value(value, sign, inside)
        return
    if (at_point := scope.at_the_point(value)) != value:
        value, sign = at_point, POSITIVE
    if not form.has_sign(value, sign):
        scope.context.doubt(value, sign, f"`{t.latex(term)}`, unless it is given that `{t.latex(inside)}`")


def _is_any_point(scope: Scope, point: t.Term) -> bool:
    """A free letter of which nothing is given. The formula of a density is meant for its values in the support."""
    is_said = any(point in t.free_symbols(each) for each in scope.context.givens)
    return isinstance(point, t.Symbol) and scope.parent is None and not is_said


def _is_whole(scope: Scope, point: t.Term) -> bool:
    if form.symbols.is_integer(value := scope.scalar(point)):
        return True
    symbol = value.atom[0].data if value.atom and value.atom[0].kind is form.symbols.ENTRY else None
    for given in scope.context.givens:
        match given.statement:
            case t.Random(variable, t.Law() as law) if law.spec.is_discrete and t.base_symbol(variable) == symbol:
                if variable == symbol or _members(variable):
                    scope.ring.use([given])
                    return True
    return False


def _members(variable: t.Term) -> tuple[t.Symbol, ...]:
    """The indices by which a declaration speaks of every member of a family."""
    if not isinstance(variable, t.Apply):
        return ()
    indices = tuple(each for each in variable.arguments if isinstance(each, t.Symbol))
    is_general = tuple(each.domain for each in dict.fromkeys(indices)) == variable.symbol.parameters
    return indices if is_general else ()


def implied(declaration: t.Random) -> Iterator[t.Statement]:
    """That the law exists, and that the variable lies in its support."""
    if declaration.law is not None:
        yield from laws.facts(declaration.law).bounds()
        yield from laws.within_support(declaration.law, declaration.variable)
    elif declaration.covariance is not None:
        yield from laws.Normal(declaration.variable, declaration.covariance).bounds()


def assume(scope: Scope, given: t.Given, declaration: t.Random) -> None:
    ring = scope.ring
    with ring.aside():
        ring.use([given])
        try:
            for index in _members(declaration.variable):
                scope, _ = scope.over(index)
            for statement in implied(declaration):
                _assume(scope, scope.context.unfold(statement))
        except t.LimitReached:
            raise
        except t.Unsupported:
            return  # to leave a fact out can only lose proofs


def _assume(scope: Scope, statement: t.Statement) -> None:
    match statement:
        case t.ForAll((index,), inner):
            _assume(scope.over(index)[0], inner)
        case t.Relation() if statement.sign != "=":
            if not form.has_sign(*(wanted := margin(scope, statement))):
                form.assume(*wanted, tuple(scope.ring.used), scope.needs)
        case t.HasProperty(term, name):
            _assume_covariance(scope, term, POSITIVE if name == "positive definite" else form.NONNEGATIVE)


def _assume_covariance(scope: Scope, term: t.Term, sign: int) -> None:
    ring = scope.ring
    if isinstance(term, t.Symbol) and term not in ring.symmetries and not t.shape_of(term).is_scalar:
        ring.symmetries[term] = 1, tuple(ring.used)
        scope = scope.context.scope(scope.because)
    if least_eigenvalue_sign(matrix := scope.square(term).matrix) not in (POSITIVE, sign):
        assume_definite(matrix, sign, tuple(ring.used), scope.needs)
