"""Whether a step that fails as read is a slip of the author's, or only leans on something that was not read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise
from math import inf

from derivations.check import Fix, Options, Verdict
from derivations.documents.fixes import Wrong, repairs
from derivations.read.formula import Syntax, Unread
from derivations.read.meaning import Reading, head
from derivations.read.meaning.names import TRANSPOSES, as_written
from derivations.read.prose import Cue
from derivations.terms import Node, children, NATURALS, ArgExtremum, Block, Definition, Derivative, Entry, IllFormed, Integral, Moment, Random, Relation, Shape, Symbol, Unsupported, free_symbols, unfold, walk

from .forms import is_number, is_zero, letter
from .limits import MOST_FIXES
from .links import Link
from .rescue import rescue
from .trials import Attempt, Trial, run

_COUNTERS = (*"ijklmnNdDT", r"\top", r"\mathrm{T}")
_ORDERINGS = frozenset(("<", "<=", ">", ">=", "!="))
_RAREST_UNSURE = 3.0  # where a fact was likely used in silence, only the commonest slips are looked for
_SPELLINGS = {"~": r"\sim", "<=": r"\le", ">=": r"\ge", "!=": r"\ne", "perp": r"\perp", "propto": r"\propto"}


@dataclass(frozen=True)
class Repair:
    fix: Fix | None  # None where the edit lies in the definition of a macro
    left: Syntax
    right: Syntax
    old: str
    new: str


def judge_failures(links: list[Link], options: Options) -> None:
    """Decide each failed link of a chain."""
    for first, second in pairwise(links):
        if first.failed and second.failed and not {first.sign.text, second.sign.text} <= _ORDERINGS:
            _one_slip(first, second, options)
    for link in links:
        if link.failed:
            _alone(link, options)


def _trial(link: Link) -> Trial:
    assert link.trial is not None
    return link.trial


def _repairs(link: Link, options: Options, *, left: bool = True, near: bool = False) -> Iterator[Repair]:
    """With `near`, only edits that mend a slip of the pen, rather than undo the use of a fact that was not read."""
    attempt = _trial(link).attempt
    left_text = attempt.anchor.text if attempt.anchor else link.text(link.left)
    opening = f"{left_text} {_SPELLINGS.get(attempt.sign, attempt.sign)} "
    text = opening + link.text(link.right)

    def read(left: Syntax, right: Syntax) -> list[Reading]:
        try:
            found = [reading for reading in attempt.read(left, right) if not reading.demoted]
        except Unread:
            return []
        # A reading that lets an index out of its sum is not what a fix should be judged by.
        counts = [len(free_symbols(reading.step.claim)) for reading in found]
        return [reading for reading, count in zip(found, counts, strict=True) if count <= counts[0]]

    def allows(old: Syntax, new: Syntax) -> bool:
        if not attempt.anchor and new.bare in (attempt.left.bare, attempt.right.bare):
            return False  # true, but no longer a step
        if is_demoted and _transposes_in(new) < _transposes_in(old):
            return False  # transposing a scalar is no slip
        lost, gained = _values_in(old) - _values_in(new), _values_in(new) - _values_in(old)
        is_typo = lost.total() == gained.total() == 1 and lost.keys() <= link.strangers and gained.keys() <= present
        return not near or not (lost or gained) or is_typo

    present = (_values_in(attempt.left) + _values_in(attempt.right)).keys()
    is_demoted = any(reading.demoted for reading in _trial(link).others)

    wrong = Wrong(
        text,
        attempt.sign,
        read,
        (1, 0) if left and not attempt.anchor else (1,),
        allows,
        _RAREST_UNSURE if near and _differ(link) else inf,
    )
    for (start, end, new), *sides in repairs(wrong, options):
        shift = link.right.start - len(opening) if start >= len(opening) else link.left.start
        edit = link.stated.formula.edit(start + shift, end + shift, new)
        if attempt.premise:
            alone = tuple(fact for fact in attempt.facts if fact.label != attempt.premise)
            if run(replace(attempt, left=sides[0], right=sides[1], facts=alone), options, search=False).proved:
                continue  # true, but no longer the next row
        yield Repair(Fix(*edit) if edit else None, sides[0], sides[1], text[start:end], new)


def _one_slip(first: Link, second: Link, options: Options) -> None:
    """Flag both links around a row, if one edit of the row repairs both."""
    after = _trial(second).attempt
    if first.sign.text == second.sign.text == "=" and not _may_skip_row(_trial(first).attempt, after, options):
        return
    for repair in islice(_repairs(first, options, left=False), MOST_FIXES):
        if run(replace(after, left=repair.right), options, search=False).proved:
            flag(first, repair, options)
            flag(second, None, options, same_slip=True)
            return


def _may_skip_row(before: Attempt, after: Attempt, options: Options) -> bool:
    """Whether the rows above and below may be equal. If not, no edit of the row between can make them so."""
    across = replace(before, right=after.right, facts=tuple(dict.fromkeys((*before.facts, *after.facts))))
    return before.left == after.right or not run(across, options, search=False).failed


def _alone(link: Link, options: Options) -> None:
    trial = _trial(link)
    stated, attempt = link.stated, trial.attempt
    if trial.outcome.verdict is Verdict.ILL_FORMED and not trial.shape_gap:
        flag(link, next(_repairs(link, options), None), options)
        return
    gap = trial.gap or link.unsettled
    hopeless = _has_lone_unknown(trial)
    if gap and not hopeless and trial.reading and trial.outcome.verdict is Verdict.REFUTED:
        if rescued := rescue(trial.others[-1].step, options):
            link.reason = f"{'holds' if rescued.proved else 'seems to hold'} if {rescued.condition.replace('$', '`')}"
            opening, closing = ("%", "") if stated.formula.source.file.endswith(".tex") else ("<!--", " -->")
            link.report = replace(link.result(), hint=f"{opening} given: {rescued.sentence}{closing}")
            return
    # Many an edit makes an inequality true, so finding one shows nothing.
    hopeless |= bool(gap) and attempt.sign in _ORDERINGS
    hopeless |= bool(gap) and not link.strangers and _has_unmatched_name(trial)
    # And `b = 1`, out of the blue, is a choice or a condition.
    is_continued = link.position or attempt.anchor or attempt.premise
    hopeless |= bool(gap) and not is_continued and is_number(link.right) and head(link.left) is not None
    repair = None if hopeless else next(_repairs(link, options, near=bool(gap)), None)
    # The first link of a chain is more often a hypothesis than an identity, unless the words say that it follows.
    is_claim = is_continued or stated.bare or stated.cue is Cue.CONCLUDE
    if (not gap and is_claim and stated.displayed) or repair:
        flag(link, repair, options)
    elif trial.outcome.verdict is Verdict.ILL_FORMED:
        link.reason = f"the shapes do not fit as read, but {gap}"
    else:
        link.reason = f"does not hold in general, but {gap}" if gap else "does not hold in general: a hypothesis?"


def _differ(link: Link) -> bool:
    """Whether the sides speak of different things, or an earlier equation may be at work."""
    reading = _trial(link).reading
    if link.unsettled or reading is None or not isinstance(claim := reading.step.claim, Relation):
        return bool(link.unsettled)
    laws = {
        each for given in reading.step.givens if isinstance(given.statement, Random) for each in free_symbols(given)
    }
    try:
        left, right = (set(free_symbols(unfold(side, reading.step.givens))) for side in (claim.lhs, claim.rhs))
    except (IllFormed, Unsupported):
        return True
    return any(each.domain != NATURALS for each in (left ^ right) - laws)


def _values_in(side: Syntax) -> Counter[str]:
    """How often each name stands, but for indices and sizes. A subscript 0 makes another name."""
    names = Counter(part.text for part in side.walk() if part.kind == "name" and part.text not in _COUNTERS)
    return names + Counter("_0" for part in side.walk() if part.kind == "sub" and is_zero(part.parts[1]))


def _transposes_in(side: Syntax) -> int:
    return sum(part.is_a("name", *TRANSPOSES) for part in side.walk())


def _has_unmatched_name(trial: Trial) -> bool:
    """Whether a name stands just once in the opened step, where nothing can cancel it or tie it to another."""
    reading = trial.reading
    if reading is None or not isinstance(reading.step.claim, Relation):
        return False
    try:
        opened = unfold(reading.step.claim, reading.step.givens)
    except (IllFormed, Unsupported):
        return False
    if any(isinstance(part, Derivative | Moment | ArgExtremum | Integral | Block | Entry) for part in walk(opened)):
        return False
    ties = (each for each in reading.step.givens if not isinstance(each.statement, Definition))
    tied = {symbol.name for each in ties for symbol in free_symbols(each)}
    values = {each.name for each in free_symbols(opened) if isinstance(each.domain, Shape)} - tied - set(_COUNTERS)
    written = _occurrences(opened)
    return any(written[letter(name)] == 1 and "_" not in name for name in values)


@lru_cache(maxsize=1024)
def _occurrences(tree: Node) -> Counter[str]:
    return Counter([letter(tree.name)]) if isinstance(tree, Symbol) else sum(map(_occurrences, children(tree)), Counter())


def _has_lone_unknown(trial: Trial) -> bool:
    """Whether a function of which nothing is known stands on one side only, where no slip of the pen put it."""
    reading = trial.reading
    if reading is None or not isinstance(claim := reading.step.claim, Relation):
        return False
    left, right = ({as_written(each.name) for each in free_symbols(side)} for side in (claim.lhs, claim.rhs))
    told = {as_written(each.name) for given in reading.step.givens for each in free_symbols(given)}
    return any(name in (left ^ right) - told for name in reading.opaque)


def flag(
    link: Link, repair: Repair | None, options: Options, *, same_slip: bool = False, certain: bool = False
) -> None:
    trial = link.trial = run(_trial(link).attempt, options, hasty=False)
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
