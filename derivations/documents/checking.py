"""Checking a scanned document: plan, discharge, advice, policy. Each round of work is one batch of independent jobs."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from derivations.check.results import Options, StepResult
from derivations.read.scan import Document, Formula

from . import weighing
from .advice import Advice, Failure, Inquiry
from .advice.asking import failure
from .environment import Known
from .jobs import DischargeAll, in_turn
from .obligation import Judgement, Way
from .plan import Link, plan
from .plan.posing import Backed, Posed, left_of, pose, pose_leaning
from .plan.relevance import nearby
from .policy import Evidence, finding
from .reporting import is_silenced, result
from .standing import Answered, Standing

_MOST_ROUNDS = 4  # each further one is for the steps that leaned on a line which the last one showed false


def check_document(
    document: Document,
    options: Options,
    discharge_all: DischargeAll | None = None,
    *,
    only: Container[Formula] | None = None,
    pause: Callable[[], None] = lambda: None,
) -> list[StepResult]:
    """A result for every relation sign of a display, and for each inline relation that is flagged.

    `pause` is called often between the jobs, and may raise a `BaseException` to end the work.
    """
    planned = plan(document, pause)
    links = planned if only is None else [link for link in planned if link.formula in only]
    needed = planned if only is None else list(filter(_with_their_grounds(links).__contains__, planned))
    check = _Check(needed, discharge_all or partial(in_turn, options=options), pause)
    check.run()
    results = {link: result(check.evidence[link], check.standing) for link in check.each(links)}
    order = {formula: number for number, formula in enumerate(document.formulas())}
    reported = [link for link in links if link.statement.displayed or results[link].verdict.is_flagged]
    return [results[link] for link in sorted(reported, key=lambda link: (order[link.formula], link.sign.start))]


def _with_their_grounds(links: Iterable[Link]) -> set[Link]:
    """These, and the links on whose verdicts their own depend."""
    found, waiting = set(links), list(links)
    while waiting:
        if (link := waiting.pop()).role.is_claim:
            knowns = [each for backed in pose(link, _never).backing for each in (*backed.knowns, backed.anchor) if each]
            knowns += nearby(link, left_of(link, _never), lambda known: True, _never)
            fresh = {each for known in knowns for each in (*known.links, known.provided) if each} - found
            found |= fresh
            waiting += fresh
    return found


def _never(known: Known) -> bool:
    return False


def _supposed(backed: Backed) -> int:
    return len(backed.attempt.premises) if backed.attempt.way is Way.FROM_ROWS else 0


class _Check:
    def __init__(self, links: list[Link], discharge_all: DischargeAll, pause: Callable[[], None]) -> None:
        self.links, self.discharge_all, self.pause = links, discharge_all, pause
        self.standing = Standing()
        self.evidence = {link: weighing.unchecked(link) for link in links}
        self.leaning: dict[Link, Answered] = {}

    def run(self) -> None:
        waiting = [link for link in self.links if link.role.is_claim]
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            earlier = {link: self.standing.answers[link] for link in waiting if link in self.standing.answers}
            posed = {link: pose(link, self.standing.is_void) for link in self.each(waiting)}
            self.standing.answers |= self.answers(posed)
            self.lean(waiting)
            self.weigh(waiting, earlier)
            self.advise(waiting)
            self.note_what_is_false()
            waiting = [link for link in self.standing.answers if self.leans_on_void(link)]
            if not waiting:
                return
            if not rounds_left:
                self.weigh(waiting, {link: self.standing.answers[link] for link in waiting})

    def each(self, links: Iterable[Link]) -> Iterator[Link]:
        for link in links:
            self.pause()
            yield link

    def answers(self, posed: dict[Link, Posed]) -> dict[Link, Answered]:
        found = self.discharge_all([each.obligation for each in posed.values()]) if posed else []
        return {link: Answered(posed[link], Judgement.of(data)) for link, data in zip(posed, found, strict=True)}

    def lean(self, links: Sequence[Link]) -> None:
        """What its own givens do not prove may follow from relations nearby."""
        standing, posed = self.standing, {}
        for link in links:
            self.leaning.pop(link, None)
            if weighing.may_lean(link, standing.answers[link].judgement):
                if results := nearby(link, left_of(link, standing.is_void), standing.is_open, standing.is_unfit):
                    posed[link] = pose_leaning(link, results, standing.is_open, standing.is_void)
        for link, answer in self.answers(posed).items():
            (standing.answers if answer.judgement.is_proved else self.leaning)[link] = answer
        standing.changed()

    def weigh(self, links: Iterable[Link], earlier: dict[Link, Answered]) -> None:
        for link in links:
            self.evidence[link] = weighing.weighed(link, self.standing, self.leaning.get(link), earlier.get(link))

    def advise(self, links: Sequence[Link]) -> None:
        failed = [link for link in links if self.evidence[link].may_be_flagged]
        neighbours = groupby(
            enumerate(failed), lambda each: (each[1].formula, each[1].statement, each[1].position - each[0])
        )
        runs = [[link for _, link in run] for _, run in neighbours]
        proved = {(each.formula, each.statement, each.position) for each in self.links if self.standing.is_proved(each)}
        inquiries = [Inquiry(tuple(self.failure(link, proved) for link in run)) for run in runs]
        for run, found in zip(runs, self.discharge_all(inquiries) if runs else [], strict=True):
            for link, data in zip(run, found, strict=True):
                self.evidence[link] = replace(self.evidence[link], advice=Advice.of(data))

    def failure(self, link: Link, proved: Container[object]) -> Failure:
        answer, leaning = self.standing.answers[link], self.leaning.get(link)
        own = answer.failing
        if link.setting.defined:  # an edit is judged against the name, which the author may be defining anew
            own.sort(key=lambda each: each.attempt.way is Way.CONTINUED)
            own = own[:1] + [each for each in own[1:] if each.attempt.way is not Way.CONTINUED]
        others = [*own[1:], *(leaning.failing[:1] if leaning else ())]
        failing = [*own[:1], *sorted(others, key=lambda each: (not each.attempt.premises, -_supposed(each)))]
        asked = failure(link, answer.posed, failing, lambda at: (link.formula, link.statement, at) in proved)
        if excuse := self.evidence[link].excuse:
            editable = asked.editable if excuse.spares_marks and link.statement.displayed else ()
            return replace(asked, editable=editable, wants_hint=False, is_excused=excuse.spares_marks)
        return replace(
            asked,
            is_certain=self.evidence[link].gap is None,
            is_likely=weighing.is_self_contained(link, self.standing.answers[link]),
            is_local=answer.judgement.is_local,
        )

    def note_what_is_false(self) -> None:
        cases: list[Evidence] = list(self.evidence.values())
        false = (each for each in cases if weighing.is_false(each, finding(each)) or is_silenced(each, finding(each)))
        self.standing.false = {each.link for each in false}
        self.standing.mended = {each.link for each in cases if each.advice.shares}
        self.standing.changed()

    def leans_on_void(self, link: Link) -> bool:
        answers = filter(None, (self.standing.answers[link], self.leaning.get(link)))
        return any(self.standing.is_void(known) for answer in answers for known in answer.used)
