"""Whether a step that fails as read is a slip of the author's, or only leans on something that was not read."""

from dataclasses import replace
from itertools import islice, pairwise

from derivations.check import Options, Verdict
from derivations.read.meaning import head
from derivations.read.prose import Cue

from .forms import ORDERINGS, is_number
from .limits import MOST_FIXES
from .links import Link
from .mismatch import has_lone_unknown, has_unmatched_name, has_unread_condition, may_be_imaginary
from .repairing import Reach, Repair, repairs_of
from .rescue import rescue
from .rounding import is_rounded
from .trials import Attempt, Trial, run

_SUBSTANCE = 6  # names and numbers in a relation


def judge_failures(links: list[Link], options: Options) -> None:
    """Decide each failed link of a chain."""
    for first, second in pairwise(links):
        if first.failed and second.failed and not {first.sign.text, second.sign.text} <= ORDERINGS:
            _one_slip(first, second, options)
    for above, link in zip([None, *links], links, strict=False):
        if link.failed:
            # A row that was proved from the one above it is not where the slip lies.
            _alone(link, options, left=above is None or above.verdict is not Verdict.PROVED)
    for first, second in pairwise(links):
        # An ill-formed row spoils the links on both sides of it.
        if first.verdict is Verdict.ILL_FORMED and second.trial and second.trial.outcome.reason == first.reason:
            flag(second, None, options, same_slip=True)


def _trial(link: Link) -> Trial:
    assert link.trial is not None
    return link.trial


def _one_slip(first: Link, second: Link, options: Options) -> None:
    """Flag both links around a row, if one edit of the row repairs both."""
    after = _trial(second).attempt
    if first.sign.text == second.sign.text == "=" and not _may_skip_row(_trial(first).attempt, after, options):
        return
    for repair in islice(repairs_of(first, _trial(first), options, "any", left=False), MOST_FIXES):
        if run(replace(after, left=repair.right), options, search=False).proved:
            flag(first, repair, options)
            flag(second, None, options, same_slip=True)
            return


def _may_skip_row(before: Attempt, after: Attempt, options: Options) -> bool:
    """Whether the rows above and below may be equal. If not, no edit of the row between can make them so."""
    across = replace(before, right=after.right, facts=tuple(dict.fromkeys((*before.facts, *after.facts))))
    return before.left == after.right or not run(across, options, search=False).failed


def _alone(link: Link, options: Options, *, left: bool) -> None:
    trial, stated = _trial(link), link.stated
    verdict, gap = trial.outcome.verdict, trial.gap or link.unsettled
    if is_rounded(trial, options):
        link.reason = "it holds to the digits shown"
        return
    if not gap or (verdict is Verdict.ILL_FORMED and not trial.shape_gap):
        repair = next(repairs_of(link, trial, options, "any", left=left), None)
        # The first link of a chain is more often a hypothesis than an identity, unless the words say that it follows.
        is_claim = stated.displayed and (_is_continued(link, trial) or stated.bare or stated.cue is Cue.CONCLUDE)
        if repair or (not gap and (is_claim or verdict is Verdict.ILL_FORMED)):
            flag(link, repair, options)
        elif gap:
            link.reason = f"the shapes do not fit as read, but {gap}"
        else:
            link.reason = "does not hold in general: a hypothesis?"
        return
    fault = "the shapes do not fit as read" if verdict is Verdict.ILL_FORMED else "does not follow as read"
    link.reason = f"{fault}, but {gap}"
    is_hopeful = verdict is Verdict.REFUTED and not has_lone_unknown(trial)
    rescued = rescue(trial.reading.step, options) if trial.reading and is_hopeful else None
    # If a sign or a coefficient repairs the step too, the property only makes a term vanish. Nobody writes such a term.
    reach: Reach = "coefficient" if rescued and rescued.proved else "near"
    for each in filter(None, (trial, link.direct) if reach == "near" or link.sign.text != "~" else ()):
        if _may_be_near(link, each) and (repair := next(repairs_of(link, each, options, reach, left=left), None)):
            link.trial = each
            flag(link, repair, options)
            return
    if rescued:
        link.reason = f"{'holds' if rescued.proved else 'seems to hold'} if {rescued.condition.replace('$', '`')}"
        opening, closing = ("%", "") if stated.formula.source.file.endswith(".tex") else ("<!--", " -->")
        link.report = replace(link.result(), hint=f"{opening} given: {rescued.sentence}{closing}")


def _is_continued(link: Link, trial: Trial) -> bool:
    return bool(link.position or trial.attempt.anchor or trial.attempt.premise)


def _may_be_near(link: Link, trial: Trial) -> bool:
    """Whether an edit that made it provable would be evidence of a slip, and may exist."""
    if link.sign.text in ORDERINGS:
        return False  # many an edit makes an inequality true
    if any(part.kind == "number" and len(part.text.partition(".")[2]) > 1 for part in link.tree.walk()):
        return False  # a worked example rounds as it goes
    if not (link.position and link.stated.displayed) and sum(not part.parts for part in link.tree.walk()) < _SUBSTANCE:
        return False  # any two short formulas are one edit apart
    if trial.outcome.verdict is Verdict.ILL_FORMED and (
        trial.attempt.shape_doubt or any(each.dropped for each in trial.others)
    ):
        return False  # a letter has likely changed its meaning
    if not _is_continued(link, trial) and is_number(link.right) and head(link.left):
        return False  # `b = 1`, out of the blue, is a choice or a condition
    if may_be_imaginary(link.tree) or has_unread_condition(trial, link.tree):
        return False
    return not has_lone_unknown(trial) and (bool(link.strangers) or not has_unmatched_name(trial))


def flag(
    link: Link, repair: Repair | None, options: Options, *, same_slip: bool = False, certain: bool = False
) -> None:
    trial = _trial(link)
    if trial.outcome.verdict is Verdict.REFUTED:  # in haste, so far
        trial = link.trial = run(trial.attempt, options, hasty=False)
    outcome = trial.outcome
    if not trial.failed:
        link.reason = outcome.reason
        return
    gap = trial.shape_gap if outcome.verdict is Verdict.ILL_FORMED else trial.gap or link.unsettled
    if gap and not certain:
        link.settle(Verdict.SUSPECT, f"false as read, and one small edit makes it provable; not refuted, as {gap}")
    else:
        link.settle(outcome.verdict, outcome.reason)
    link.report = replace(link.result(), fix=repair.fix if repair else None, same_slip=same_slip)
