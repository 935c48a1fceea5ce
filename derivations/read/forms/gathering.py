"""The facts that the words of one sentence give, less those that it only half states."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..meaning import facts as f
from ..prose import Clause, Cue, Says, Sentence, Slot, chance_clauses, cue_at, describe, masked, relations
from .layout import is_law as is_law_of
from .relating import keeps_its_custom
from .telling import Teller, Told

RESERVATIONS = (Says.QUALIFIES, Says.CONDITIONS)


class Gathered(NamedTuple):
    told: list[Told]
    says: frozenset[Says]  # less what has become facts
    understood: bool
    telling: bool
    conditions: frozenset[int]  # the formulas after "given", which suppose no value


def gathered(sentence: Sentence, said: frozenset[Says], teller: Teller, matched: Sequence[Clause]) -> Gathered:
    of_chance = list(chance_clauses(sentence))
    read = [
        *((each.places, list(teller.clause(each))) for each in matched),
        *((each.places, list(teller.chance(each))) for each in of_chance),
        *((each.places, list(teller.related(each))) for each in relations(sentence)),
    ]
    if Says.DISCLAIMER in said:
        read, of_chance = [], []
    settled = {at for places, own in read if _is_settled(own) for at in places}
    described = describe(sentence, settled)
    unsettled = tuple(token for at, token in enumerate(sentence) if at not in settled)
    if Says.STRUCTURE in said and not Says.STRUCTURE.pattern.search(masked(unsettled)):
        said -= {Says.STRUCTURE}
    told = [each for description in described.descriptions for each in teller.described(description)]
    told = [each for each in told if not keeps_its_custom(each.subject, said)]
    told = _in_their_sentence([*told, *(each for _, own in read for each in own)], sentence, said)
    doubtful = [each for each in told if _is_in_doubt(each, said)]
    told = [each for each in told if each not in doubtful]
    told += [replace(each, fact=f.IsRandom(each.subject), is_hint=True) for each in doubtful if _is_about_laws(each)]
    conditions = frozenset(slot.key for clause in of_chance for slot in clause.given)
    return Gathered(told, said, described.understood and not doubtful, described.telling, conditions)


def _in_their_sentence(told: list[Told], sentence: Sentence, said: frozenset[Says]) -> list[Told]:
    if Says.HEDGES in said:
        told = [_unrelated(each) for each in told if not isinstance(each.fact, f.AreIndependent) or each.fact.given]
    places = [at for at, token in enumerate(sentence) if isinstance(token, Slot)]
    return [
        replace(each, cue=cue_at(sentence, places[each.slot])) if each.slot is not None and _is_claimed(each) else each
        for each in told
    ]


def _is_settled(told: Sequence[Told]) -> bool:
    """Whether the words of a clause have all become facts about formulas."""
    return bool(told) and all(each.slot is not None and not each.is_hint for each in told)


def _is_claimed(told: Told) -> bool:
    return isinstance(told.fact, f.HasProperty | f.HasSign | f.Holds)


def _is_about_laws(told: Told) -> bool:
    is_law = isinstance(told.fact, f.Holds) and is_law_of(told.fact.relation)
    return is_law or isinstance(told.fact, f.IsRandom | f.HasLaw | f.AreIndependent)


def _is_in_doubt(told: Told, said: frozenset[Says]) -> bool:
    """Shapes survive any reservation. Properties, signs and laws do not."""
    if told.is_hint and not isinstance(told.fact, f.AreIndependent):
        return False
    if _is_conditional(told.fact):
        return Says.QUALIFIES in said
    if _is_claimed(told) and (Says.QUALIFIES in said or told.cue is Cue.DENY):
        return True
    return _is_about_laws(told) and not said.isdisjoint(RESERVATIONS)


def _is_conditional(fact: f.Fact) -> bool:
    is_law = isinstance(fact, f.Holds) and is_law_of(fact.relation)
    return bool(getattr(fact, "given", ())) or (is_law and next(fact.trees()).parts[0].kind == "given")


def _unrelated(told: Told) -> Told:
    fact = told.fact
    return (
        replace(told, fact=replace(fact, members="unrelated"))
        if isinstance(fact, f.IsRandom | f.Holds | f.HasLaw) and not _is_conditional(fact)
        else told
    )
