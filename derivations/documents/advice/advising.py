"""Looks for the one edit, or the one unstated property, that explains a failed link."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Any, cast

from derivations import terms as t
from derivations.check import INTERNAL_ERROR, Cause, Options, Outcome, Verdict, check_step, remainder
from derivations.fixes import Broken, Reach, Repair, Slip, Written, repairs
from derivations.read.forms import Syntax, Unread, layout
from derivations.read.meaning.assembling import is_well_formed
from derivations.read.meaning.reading import Guessed, Reading
from derivations.terms.budget import within

from ..discharge import discharge, local
from ..discharge.effort import effort
from ..discharge.readings import readings, restated
from ..obligation import Attempt, Judgement, Way
from .requests import Advice, Failure, Mend
from .rescue import Rescue, missing_independence, rescue

_MOST_FIXES = 4  # proved edits of one row that are tried against its other link
_MOST_ATTEMPTS = 2
_MOST_READINGS = 3  # of one edit
# To read an edit afresh is the dearest part of a search, and grows with the claim and its facts.
_SYMBOLS_READ, _FEWEST_READS = 1500, 6
_SHORTEST_ROW, _LONGEST_ROW = 20, 80  # symbols in a row for which every edit is tried


def advise(failures: Sequence[Failure], options: Options) -> list[Advice]:
    found: list[Advice] = []
    options = effort(options)
    try:
        with within(options.budget):
            while len(found) < len(failures):
                own, *following = (_Adviser(each, options) for each in failures[len(found) : len(found) + 2])
                found += (following and own.with_next(following[0])) or [own.alone()]
    except MemoryError:
        raise
    except (RecursionError, Unread, t.IllFormed, t.Unsupported):
        pass
    except Exception as fault:  # a fault of ours costs the advice on one chain, and says so
        found.append(Advice(reason=f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}"))
    return found + [Advice()] * (len(failures) - len(found))


class _Adviser:
    def __init__(self, failure: Failure, options: Options) -> None:
        self.failure, self.options = failure, options
        self.attempt = failure.obligation.attempts[0]

    def with_next(self, following: "_Adviser") -> list[Advice]:
        """Both links around a row, if one edit of the row repairs both."""
        before, after = self.attempt.claim, following.attempt.claim
        if before.sign in layout.ORDERINGS and after.sign in layout.ORDERINGS:
            return []
        sign = after.sign if before.sign == "=" else before.sign
        if "=" in (before.sign, after.sign) and sign in ("=", *layout.ORDERINGS) and before.left != after.right:
            facts = tuple(dict.fromkeys((*self.attempt.facts, *following.attempt.facts)))
            across = replace(self.attempt, claim=replace(before, sign=sign, right=after.right), facts=facts)
            if not self.judged(across).is_proved:
                return []  # no edit of the row between can relate its neighbours
        reach = Reach.ANY if self.failure.is_certain and following.failure.is_certain else Reach.ROW
        for repair in islice(self.repairs(0, reach, ("right",)), _MOST_FIXES):
            if following.judged(replace(following.attempt, claim=replace(after, left=repair.right))).is_proved:
                return [self.confirmed(0, repair, shares=1), following.confirmed(0, None, shares=-1)]
        return []

    def alone(self) -> Advice:
        failure = self.failure
        if failure.is_certain:
            advice = self.confirmed(0, next(self.repairs(0, Reach.ANY, failure.editable), None))
            needed = missing_independence(next(self.readings(self.attempt)).step, self.options)
            if needed and needed.proved and advice.is_confirmed:
                return replace(advice, reason=f"{advice.reason}. It holds if {needed.condition.replace('$', '`')}")
            return advice
        found = self.slip(Reach.MARK if failure.is_excused else Reach.PEN)
        if not found and not failure.is_excused and (failure.is_row or not self.is_explained()):
            found = self.slip(Reach.REARRANGING)
        # Few properties explain a row, but an author who knows a matrix to be symmetric drops its transpose.
        wants_rescue = (not failure.is_row or found[1].slip is Slip.TRANSPOSE) if found else failure.wants_hint
        rescued = self.rescued if wants_rescue else None
        if found and rescued and rescued.proved and not rescued.only_cancels:
            # If a coefficient repairs it too, the property only makes a term vanish. Nobody writes such a term.
            if found[1].slip is not Slip.SIGN:
                found = self.slip(Reach.COEFFICIENT) if self.attempt.claim.sign != "~" else None
        if found:
            return self.confirmed(*found)
        if rescued:
            condition = f"{'holds' if rescued.proved else 'seems to hold'} if {rescued.condition.replace('$', '`')}"
            return Advice(holds_if=condition, hint=rescued.sentence)
        rest = remainder(next(self.readings(self.attempt)).step, self.options) if failure.wants_hint else None
        return Advice(remainder=t.latex(rest) if rest else None)

    def is_explained(self) -> bool:
        """By a property, so that only a sign would count. That has been looked for, unless the link is very short."""
        is_searched = _size(self.attempt) > _SHORTEST_ROW
        rescued = self.rescued if self.failure.wants_hint and is_searched else None
        return bool(rescued and rescued.proved and not rescued.only_cancels)

    def slip(self, reach: Reach) -> tuple[int, Repair] | None:
        editable = self.failure.editable
        for number, attempt in self.searched:
            reading, sides = next(self.readings(attempt)), (attempt.claim.left, attempt.claim.right)
            if not reading.can_refute and sum(map(layout.has_dots, sides)) == 1:
                continue  # nobody knows what the dots stand for
            likeliest = islice(self.readings(attempt), _MOST_ATTEMPTS)
            if all(_speaks_of_different_things(each.step, self.failure.strangers) for each in likeliest):
                continue
            if reach is Reach.REARRANGING and not ((attempt.premises or not number) and self.may_be_rewritten(attempt)):
                continue
            if repair := next(self.repairs(number, reach, editable), None):
                return number, repair
        return None

    @cached_property
    def searched(self) -> list[tuple[int, Attempt]]:
        """An attempt with fewer facts than an earlier one, and the same claim, could prove no other edit."""
        found: list[tuple[int, Attempt]] = []
        for number, attempt in enumerate(self.failure.obligation.attempts):
            if len(found) < _MOST_ATTEMPTS and not any(self.adds_nothing(attempt, each) for _, each in found):
                found.append((number, attempt))
        return found

    def adds_nothing(self, attempt: Attempt, earlier: Attempt) -> bool:
        step, other = (next(self.readings(each)).step for each in (attempt, earlier))
        return step.claim == other.claim and set(step.givens) <= set(other.givens)

    def may_be_rewritten(self, attempt: Attempt) -> bool:
        """Whether even a rare edit would show a slip."""
        reading = next(self.readings(attempt))
        is_short = _size(attempt) <= _LONGEST_ROW
        is_next_row = self.failure.is_row and bool(attempt.premises)
        is_likely = self.failure.is_likely and reading.can_refute and _keeps_to_its_names(reading.step)
        return is_short and (is_next_row or is_likely)

    @cached_property
    def rescued(self) -> Rescue | None:
        reading = next(self.readings(self.attempt))
        if not is_well_formed(reading.step.claim):
            return None
        is_vague = reading.guessed(Guessed.OPAQUE, Guessed.FUNCTION) and not _shares_its_functions(reading.step.claim)
        return None if is_vague else rescue(reading.step, self.options)

    def judged(self, attempt: Attempt) -> Judgement:
        return discharge(replace(self.failure.obligation, attempts=(attempt,), search=False), self.options)

    def readings(self, attempt: Attempt) -> Iterator[Reading]:
        """One that gives a meaning to O(h) says more than the one before it, which only carries that along."""
        found = readings(attempt, self.failure.obligation, self.options)
        first = [next(found)]
        if not first[0].can_refute:
            first += islice(found, 1)
            first = [each for each in first if each.can_refute and each.choices] or first
        yield from chain(first, found)

    def repairs(self, number: int, reach: Reach, editable: Sequence[str]) -> Iterator[Repair]:
        failure, attempt = self.failure, self.failure.obligation.attempts[number]
        claim, reads = attempt.claim, count()
        trees = (claim.left, claim.right, *(tree for fact in attempt.facts for tree in fact.trees()))
        most_reads = max(_FEWEST_READS, _SYMBOLS_READ // sum(map(layout.size_of, trees)))

        def read(left: Syntax, sign: str, right: Syntax) -> Iterator[Reading]:
            if next(reads) > most_reads:
                return
            edited = replace(attempt, claim=replace(claim, left=left, sign=sign, right=right))
            try:
                for reading in islice(self.readings(edited), _MOST_READINGS):
                    yield _narrowed(reading) if failure.is_local else reading
            except (t.IllFormed, t.Unsupported):
                return

        is_own = failure.left_texts[number] is failure.text and attempt.way not in (Way.CONTINUED, Way.PUT_BACK)
        broken = Broken(
            Written(claim.left, failure.left_texts[number]),
            claim.sign,
            Written(claim.right, failure.text),
            read,
            cast(Any, tuple(each for each in editable if each != "left" or is_own)),
            tuple(Written(*each) for each in failure.nearby),
            frozenset(failure.strangers),
            failure.is_first,
            failure.is_concluded,
            failure.is_row,
        )
        return (each for each in repairs(broken, self.options, reach) if not self._leaves_the_argument(attempt, each))

    def _leaves_the_argument(self, attempt: Attempt, repair: Repair) -> bool:
        """Whether the edit makes a row true by itself, so that it is no longer the next row."""
        if not attempt.premises or not self.failure.is_row:
            return False
        facts = tuple(each for each in attempt.facts if each not in attempt.premises)
        mended = replace(attempt.claim, left=repair.left, sign=repair.sign, right=repair.right)
        return self.judged(Attempt(Way.AS_WRITTEN, mended, facts)).is_proved

    def confirmed(self, number: int, repair: Repair | None, shares: int = 0) -> Advice:
        """So far the counterexample was neither shrunk nor held against the prover."""
        outcomes = (
            check_step(each.step, self.options) for each in self.readings(self.failure.obligation.attempts[number])
        )
        first = next(outcomes)
        outcome = (
            first
            if first.verdict is not Verdict.ILL_FORMED
            else next((each for each in outcomes if each.counterexample), first)
        )
        mend = Mend(repair.part, repair.start, repair.end, repair.new, repair.slip.value) if repair else None
        is_confirmed = outcome.verdict not in (Verdict.PROVED, Verdict.TESTED) and not _is_internal(outcome)
        return Advice(
            mend,
            shares,
            is_confirmed,
            outcome.reason,
            asdict(outcome.counterexample) if outcome.counterexample else None,
        )


def _size(attempt: Attempt) -> int:
    return layout.size_of(attempt.claim.left) + layout.size_of(attempt.claim.right)


def _is_internal(outcome: Outcome) -> bool:
    return outcome.cause is Cause.INTERNAL


def _narrowed(reading: Reading) -> Reading:
    def narrow(claim: t.Statement) -> t.Statement | None:
        try:
            t.require_well_formed(claim)
            return (local.narrowed(t.Step(claim, reading.step.givens)) or t.Step(claim)).claim
        except (t.IllFormed, t.Unsupported):
            return None

    t.require_well_formed(reading.step.claim)
    return restated(reading, local.narrowed(reading.step) or reading.step, narrow)


def _values(side: t.Term) -> list[t.Symbol]:
    return [each for each in t.free_symbols(side) if isinstance(each.domain, t.Shape)]


def _own_values(step: t.Step, among: Callable[[t.Term], Iterable[t.Symbol]] = _values) -> list[set[t.Symbol]]:
    """For each side, those that neither the other side nor a fact speaks of."""
    claim = t.unfold(step.claim, step.givens)
    if not isinstance(claim, t.Relation):
        return [set(), set()]
    facts = (each.statement for each in step.givens if not isinstance(each.statement, t.Definition))
    tied = {each for fact in facts for each in t.free_symbols(t.unfold(fact, step.givens))}
    return [
        {each for each in among(one) if each not in tied and each not in t.free_symbols(other)}
        for one, other in ((claim.lhs, claim.rhs), (claim.rhs, claim.lhs))
    ]


def _keeps_to_its_names(step: t.Step) -> bool:
    """A name may cancel, and one may be added and taken away. With more strangers, the dear search finds nothing."""
    left, right = _own_values(step)
    return len(right) + bool(right and left) <= 1


def _speaks_of_different_things(step: t.Step, strangers: Sequence[str]) -> bool:
    """Whether one side has more values of its own than an edit can explain. Then a fact was used in silence."""
    if getattr(step.claim, "sign", None) != "=":
        return False
    left, right = _own_values(step, local.plain_values)
    surplus = max(left, right, key=len)
    return len(surplus) > 1 or (len(left) != len(right) and not strangers and any(each.parameters for each in surplus))


def _shares_its_functions(claim: t.Statement) -> bool:
    if not isinstance(claim, t.Relation):
        return False
    left, right = ({each for each in t.free_symbols(side) if each.parameters} for side in (claim.lhs, claim.rhs))
    return left == right
