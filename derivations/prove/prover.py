"""Tries a step as it stands, in its readings from the cheapest up, and then the tactics that reduce it to others."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from derivations import terms as t
from derivations.terms.budget import budget

from . import determinants, form, hypotheses
from .conditions import in_own_words
from .engine import ENGINE
from .probability.tables import is_identity_of_tables
from .results import NoProof, Obstacle, Proof, unless_unsupported
from .tactics import descent, induction, instances, opening, optimisers, recurrences, splitting, variables
from .tactics.reduction import Reduction, Situation, Tactic
from .translate import Context
from .translate.cases import singles_out_a_border
from .translate.outcomes import averaged_in

Tactics = tuple[Tactic, ...]
_AFTER_INDUCTION: Tactics = (recurrences.at_indices,)
_DESCENTS: Tactics = (descent.within_a_length, descent.through_a_function, descent.term_by_term)
_AFTER_DESCENT: Tactics = (*_AFTER_INDUCTION, splitting.by_cases, *_DESCENTS)
_ALL: Tactics = (*_AFTER_DESCENT, induction.by_induction, variables.by_substitution, variables.in_the_other_order)
# What may be tried on the steps that each tactic leaves.
_NEXT: dict[Tactic, Tactics] = {
    recurrences.at_indices: (),
    splitting.by_cases: (*_AFTER_INDUCTION, splitting.by_cases),
    **dict.fromkeys(_DESCENTS, _AFTER_DESCENT),
    induction.by_induction: _AFTER_INDUCTION,
    variables.by_substitution: (),
    variables.in_the_other_order: (),
}


def _failure(error: t.Unsupported) -> NoProof:
    if isinstance(error, form.Undefined):
        return NoProof(f"the prover met {error}")
    return NoProof(f"the prover has no rule for {error}", Obstacle.NO_RULE)


class Prover:
    """For one step, and any that are asked in its place. All its attempts draw on one allowance of work."""

    def __init__(self) -> None:
        self._failure: NoProof | None = None
        self._left, self._left_for_tactics = budget().work, budget().tactic_work
        self._known: dict[tuple[t.Step, Tactics], Proof | None] = {}

    def prove(self, step: t.Step) -> Proof | NoProof:
        try:
            for each in (*opening.shallow_steps(step), step):
                self._failure = None
                if (proof := self._proof(each, _ALL if each is step else _AFTER_INDUCTION)) is not None:
                    return replace(proof, conditions=in_own_words(proof.conditions, each.givens))
        except t.LimitReached as error:
            return NoProof(str(error), Obstacle.LIMIT)
        except t.Unsupported as error:
            return _failure(error)
        except RecursionError:
            return NoProof("the terms are nested too deeply", Obstacle.LIMIT)
        return self._failure or NoProof("the difference of the two sides did not reduce to zero")

    def _proof(self, step: t.Step, tactics: Tactics) -> Proof | None:
        if (step, tactics) not in self._known:
            self._known[step, tactics] = None  # so that it cannot rest on itself
            self._known[step, tactics] = self._attempted(step, tactics)
        return self._known[step, tactics]

    def _attempted(self, step: t.Step, tactics: Tactics) -> Proof | None:
        if singles_out_a_border(t.unfold(step.claim, step.givens)):
            raise t.Unsupported("a derivative at a point where a case ends")
        if (plainer := instances.plainer_claims(step)) is not None:
            return self._joined(step, plainer, tactics)
        if not tactics:
            return self._as_it_stands(step)
        if not _suits_tactics(step):
            return self._as_it_stands(step) or self._at_optimisers(step)
        if not recurrences.bear_on(step):
            return self._as_it_stands(step) or self._by_tactics(step, tactics)
        # The long search is better spent once the recurrences have been taken at the right indices.
        glance = self._as_it_stands(step, is_hurried=True) if tactics is _ALL else None
        return glance or self._by_tactics(step, tactics) or self._as_it_stands(step)

    def _as_it_stands(self, step: t.Step, is_hurried: bool = False) -> Proof | None:
        origins = instances.instantiated(step)
        proof = self._directly(t.Step(step.claim, tuple(origins)), is_hurried)
        return proof and _traced(proof, step, origins)

    def _at_optimisers(self, step: t.Step) -> Proof | None:
        reduction = optimisers.at_optimisers(step) if isinstance(step.claim, t.Relation) else None
        return self._joined(step, reduction, ()) if reduction else None

    @contextmanager
    def _context(self, step: t.Step, equations: Sequence[t.Given], explicit: bool = False) -> Iterator[Context]:
        context = hypotheses.informed(ENGINE, step.givens, equations, explicit)
        context.averaged = averaged_in(t.unfold(step.claim, step.givens)) if context.has_laws else set()
        try:
            with context.ring.allowance(self._left - context.ring.work):
                context.ring.spend(budget().context_work + sum(1 for _ in t.walk(step)))
                yield context
        finally:
            self._left -= context.ring.work

    def _directly(self, step: t.Step, is_hurried: bool) -> Proof | None:
        count = len(_equations(step))
        for equations, explicit in _readings(step):
            try:
                with self._context(step, equations, explicit) as context:
                    context.is_hurried = is_hurried or len(equations) < count  # the long search is for all of them
                    claim = context.unfold(step.claim)
                    if any(ENGINE.holds(context, each) for each in dict.fromkeys((claim, determinants.split(claim)))):
                        return _proof_in(context)
            except t.LimitReached:
                raise
            except t.Unsupported as error:
                self._failure = self._failure or _failure(error)
        return None

    def _by_tactics(self, step: t.Step, tactics: Tactics) -> Proof | None:
        """They get a smaller allowance, and a step on which they use it up has merely no proof."""
        if self._left_for_tactics <= 0:
            return None
        failure, spare = self._failure, max(self._left - self._left_for_tactics, 0)
        self._left -= spare
        try:
            with suppress(t.Unsupported), self._context(step, _equations(step)) as context:
                situation = _situation(step, context)
                for tactic in tactics:
                    for reduction in tactic(situation):
                        if (proof := self._joined(step, reduction, _NEXT[tactic])) is not None:
                            return _traced(_both(_proof_in(context), proof), step, {})
            return None
        finally:
            self._failure, self._left_for_tactics, self._left = failure, self._left, self._left + spare

    def _joined(self, step: t.Step, reduction: Reduction, tactics: Tactics) -> Proof | None:
        whole = Proof(tuple(reduction.uses), tuple(reduction.conditions))
        for each in reduction.steps:
            if (proof := self._proof(each, tactics)) is None or not reduction.accepts(proof):
                return None
            conditions = tuple(_for_all(reduction.bound, each) for each in proof.conditions)
            whole = _both(whole, replace(proof, conditions=conditions))
        return _traced(whole, step, reduction.origins)


def _suits_tactics(step: t.Step) -> bool:
    """A fact that a tactic adds about the variable of a maximum would narrow its range."""
    if not isinstance(step.claim, t.Relation) or is_identity_of_tables(step):
        return False
    optima = (
        part for part in t.walk(t.unfold(step.claim, step.givens)) if isinstance(part, t.Extremum | t.ArgExtremum)
    )
    return not any(isinstance(variable.domain, t.Shape) for part in optima for variable in part.variables)


def _situation(step: t.Step, context: Context) -> Situation:
    claim = context.unfold(step.claim)
    assert isinstance(claim, t.Relation)
    for side in (claim.lhs, claim.rhs):
        with unless_unsupported():  # a tactic may get round the part that has no normal form
            context.scope().matrix(side)
    return Situation(claim, step.givens, context)


def _proof_in(context: Context) -> Proof:
    return Proof(tuple(context.ring.used), tuple(context.conditions), context.is_narrowed)


def _both(first: Proof, second: Proof) -> Proof:
    conditions = tuple(dict.fromkeys(first.conditions + second.conditions))
    return Proof(first.uses + second.uses, conditions, first.is_narrowed or second.is_narrowed)


def _traced(proof: Proof, step: t.Step, origins: Mapping[t.Given, Sequence[t.Given]]) -> Proof:
    """With the step's own givens, in their order, in place of those that were made from them."""
    used = {origin for given in proof.uses for origin in origins.get(given, (given,))}
    return replace(proof, uses=tuple(given for given in dict.fromkeys(step.givens) if given in used))


def _for_all(bound: Sequence[t.Symbol], condition: t.Statement) -> t.Statement:
    """What a real variable needs is already said by the condition that its integral exists, or by the claim."""
    own = tuple(each for each in bound if each in t.free_symbols(condition))
    return t.ForAll(own, condition) if own and not any(isinstance(each.domain, t.Shape) for each in own) else condition


def _equations(step: t.Step) -> list[t.Given]:
    """A recurrence is left to the tactics, which take it at the indices that matter."""
    equations = [given for given in step.givens if hypotheses.is_equation(given)]
    if any(map(recurrences.is_recurrence, equations)) and _suits_tactics(step):
        equations = [given for given in equations if not recurrences.is_recurrence(given)]
    return equations[-budget().equations :]


def _readings(step: t.Step) -> Iterator[tuple[Sequence[t.Given], bool]]:
    """The equations to take in, and whether to write numeral sizes out."""
    yield (), False
    equations = _equations(step)
    if equations:
        yield equations, False
    if hypotheses.may_write_out(step):
        yield equations, True
    if getattr(step.claim, "sign", "=") != "=":
        return  # each reading of an inequality is a search, and fewer equations seldom help one
    if len(equations) > 2:
        yield equations[-2:], False
    if len(equations) > 1:
        # Together, one equation's rule may hide what another would match.
        yield from (([given], False) for given in equations[: -budget().single_equations - 1 : -1])
