"""Tries the readings of a step, cheapest first, until one proves it."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress

from derivations import terms as t
from derivations.terms.budget import budget

from . import determinants, form, hypotheses, induction
from .conditions import in_own_words
from .engine import ENGINE
from .instances import instantiated
from .results import NoProof, Obstacle, Proof


def prove(step: t.Step) -> Proof | NoProof:
    failure = NoProof("the difference of the two sides did not reduce to zero")
    try:
        origins = instantiated(step)
        step = t.Step(step.claim, tuple(origins))
        for equations, explicit in _readings(step):
            try:
                context = hypotheses.informed(ENGINE, step.givens, equations, explicit)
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
    if hypotheses.has_numeral_size(step):
        yield equations, True
    if len(equations) > 2:
        yield equations[-2:], False
    if len(equations) > 1:
        # Together, one equation's rule may hide what another would match.
        yield from (([given], False) for given in equations[: -budget().single_equations - 1 : -1])


holds = ENGINE.holds
