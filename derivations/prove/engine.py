"""Hands each term, given and claim to its rules. Probability and analysis are imported when a step first needs them."""

from derivations import terms as t

from . import form, hypotheses, zero
from .form import Poly
from .translate import Context, Position, Scope


class _Engine:
    def entry(self, scope: Scope, term: t.Term, row: Position, column: Position) -> Poly:
        if isinstance(term, t.Expectation | t.Variance | t.Covariance):
            from .analysis import existence
            from .probability import moments

            return existence.of_moment(scope, term, lambda: moments.entry(scope, term, row, column))
        if isinstance(term, t.Entropy):
            from .probability import entropies

            return entropies.entry(scope, term)
        if isinstance(term, t.Density):
            from .probability import densities

            return densities.entry(scope, term)
        from .analysis import dispatch

        return dispatch.entry(scope, term, row, column)

    def assume(self, scope: Scope, given: t.Given) -> None:
        if isinstance(given.statement, t.Random):
            from .probability import densities

            densities.assume(scope, given, given.statement)

    def holds(self, context: Context, claim: t.Statement) -> bool:
        outer, context.doubts = context.doubts, []
        try:
            is_proved = _holds_if_defined(context, claim)
            for check, obstacle in context.doubts:
                if not check():
                    raise t.Unsupported(obstacle)
            return is_proved
        finally:
            context.doubts = outer


ENGINE = _Engine()


def _holds_if_defined(context: Context, claim: t.Statement) -> bool:
    """Facts that follow from the sides being defined come too late for what was translated before them."""
    known = context.ring.signs.count
    for is_last in (False, True):
        scope = context.scope()
        decided = _decide(scope, claim)
        if decided is None:
            residues = _differences(scope, claim)
            if context.borders and any(head.kind is form.steps.SIGNUM for each in residues for head in each.heads()):
                context.keep_off_borders()  # the slope of a corner is compared with a step
            is_last = is_last or context.ring.signs.count == known
            if not is_last and any(map(zero.plain, residues)):
                context.ring.memory.clear()
                continue
            return all(map(_vanishes, residues))
        if decided or context.ring.signs.count == known:
            return decided
    return False


def _decide(scope: Scope, claim: t.Statement) -> bool | None:
    """Whether the claim is proved, or None if it is an equation for the algebra."""
    if isinstance(claim, t.Distributed | t.Independent):
        from .probability import claims

        return (
            claims.has_law(scope, claim) if isinstance(claim, t.Distributed) else claims.are_independent(scope, claim)
        )
    if any(isinstance(given.statement, t.MassFunction) for given in scope.context.givens):
        from .probability import mass

        if mass.holds_when_factorised(scope, claim):
            return True
    if isinstance(claim, t.Relation) and claim.sign == "=":
        if not any(isinstance(side, t.ArgExtremum | t.Extremum) for side in (claim.lhs, claim.rhs)):
            return None
    from .order import dispatch

    return dispatch.decide(scope, claim)


def _differences(scope: Scope, claim: t.Statement) -> list[Poly]:
    """Normal forms that are all zero only if the claim holds."""
    match claim:
        case t.Relation("=", lhs, rhs):
            return scope.differences(lhs, rhs)
        case t.ForAll(variables, inner) if not any(isinstance(each.domain, t.Shape) for each in variables):
            for variable in variables:
                scope, _ = scope.over(variable)
            return _differences(scope, inner)
        case t.HasProperty(term, "symmetric" | "skew-symmetric" | "orthogonal" | "idempotent" | "diagonal" as name):
            return scope.differences(*hypotheses.property_equations(term, name)[0])
    raise t.Unsupported(f"the claim `{t.latex(claim)}`")


def _vanishes(residue: Poly) -> bool:
    if zero.vanishes(residue):
        return True
    from .analysis import dispatch

    return dispatch.vanishes(residue)
