"""Tries the readings of a step, cheapest first, until one proves it."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress

from derivations import terms as t
from derivations.terms.budget import budget

from . import determinants, extensions, form, hypotheses, induction, zero
from .conditions import in_own_words
from .context import Context
from .instances import instantiated
from .results import NoProof, Obstacle, Proof
from .translate import Scope


def prove(step: t.Step) -> Proof | NoProof:
    failure = NoProof("the difference of the two sides did not reduce to zero")
    try:
        origins = instantiated(step)
        step = t.Step(step.claim, tuple(origins))
        for equations, explicit in _readings(step):
            try:
                context = Context(step.givens, equations, explicit)
                claim = context.unfold(step.claim)
                if any(holds(context, each) for each in dict.fromkeys((claim, determinants.split(claim)))):
                    return _proof(origins, context.ring.used, in_own_words(context.conditions, step.givens))
            except t.LimitReached:
                raise
            except form.Undefined as error:
                failure = NoProof(f"the prover met {error}")
            except t.Unsupported as error:
                failure = NoProof(f"the prover has no rule for {error}", Obstacle.NO_RULE)
        with suppress(t.Unsupported):
            if (used := induction.used_in_proof(step, _equations(step), holds)) is not None:
                return _proof(origins, used)
    except t.LimitReached as error:
        return NoProof(str(error), Obstacle.LIMIT)
    except t.Unsupported as error:
        return NoProof(f"the prover has no rule for {error}", Obstacle.NO_RULE)
    except RecursionError:
        return NoProof("the terms are nested too deeply", Obstacle.LIMIT)
    return failure


def _proof(
    origins: Mapping[t.Given, t.Given], used: Container[t.Given], conditions: tuple[t.Statement, ...] = ()
) -> Proof:
    return Proof(tuple(dict.fromkeys(origin for given, origin in origins.items() if given in used)), conditions)


def _equations(step: t.Step) -> list[t.Given]:
    return [given for given in step.givens if hypotheses.is_equation(given)][-budget().equations :]


def _readings(step: t.Step) -> Iterator[tuple[Sequence[t.Given], bool]]:
    """The equations to take in, and whether to write numeral sizes out."""
    yield (), False
    equations = _equations(step)
    if equations:
        yield equations, False
    if has_numeral_size(step):
        yield equations, True
    if len(equations) > 2:
        yield equations[-2:], False
    if len(equations) > 1:
        # Together, one equation's rule may hide what another would match.
        yield from (([given], False) for given in equations[: -budget().single_equations - 1 : -1])


def has_numeral_size(step: t.Step) -> bool:
    for part in t.walk(step):
        domains = (part.domain, *part.parameters) if isinstance(part, t.Symbol) else ()
        sizes = [size for domain in domains if not isinstance(domain, t.FiniteSet) for size in domain.fields()]
        if isinstance(part, t.Identity | t.Ones):
            sizes.append(part.size)
        if isinstance(part, t.Block):
            sizes += t.shape_of(part).fields()
        if any(isinstance(size, t.Number) and size.value > 1 for size in sizes):
            return True
    return False


def holds(context: Context, claim: t.Statement) -> bool:
    outer, context.doubts = context.doubts, []
    try:
        is_proved = _holds_if_defined(context, claim)
        for value, sign, obstacle in context.doubts:
            if not form.has_sign(value, sign):
                raise t.Unsupported(obstacle)
        return is_proved
    finally:
        context.doubts = outer


def _holds_if_defined(context: Context, claim: t.Statement) -> bool:
    """Facts that follow from the sides being defined come too late for what was translated before them."""
    known = context.ring.signs.count
    for is_last in (False, True):
        scope = context.scope()
        decided = extensions.decide(scope, claim)
        if decided is None:
            residues = differences(scope, claim)
            is_last = is_last or context.ring.signs.count == known
            if not is_last and any(map(zero.plain, residues)):
                context.ring.memory.clear()
                continue
            return all(zero.vanishes(each) or extensions.vanishes(scope, each) for each in residues)
        if decided or context.ring.signs.count == known:
            return decided
    return False


def differences(scope: Scope, claim: t.Statement) -> list[form.Poly]:
    """Normal forms that are all zero only if the claim holds."""
    match claim:
        case t.Relation("=", lhs, rhs):
            return [scope.entry(lhs, *at) - scope.entry(rhs, *at) for at in scope.positions(lhs, rhs)]
        case t.ForAll(variables, inner):
            for variable in variables:
                scope = scope.twinned(variable)[0] if isinstance(variable.domain, t.Shape) else scope.over(variable)[0]
            return differences(scope, inner)
        case t.HasProperty(term, "symmetric" | "skew-symmetric" | "orthogonal" | "idempotent" | "diagonal" as name):
            sides = hypotheses.property_equations(term, name)[0]
            return differences(scope, t.Relation("=", *sides))
    raise t.Unsupported(f"the claim `{t.latex(claim)}`")
