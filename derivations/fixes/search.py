"""Tries the author's own nearby text, then the usual slips, then a missing factor."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.check import Options
from derivations.read.edits import Edited, Link, Part, Proposer, Reach, Slip, printed_link
from derivations.read.meaning.reading import Reading
from derivations.terms.budget import within

from .dividing import missing_factors, missing_terms, shows_a_slip, value_of_left
from .evidence import rarest_slip
from .judge import Judge

if TYPE_CHECKING:
    from derivations.read.formula import Syntax

_RAREST = 5.5
_SHARE_FOR_EVIDENCE = 1 / 3
_COST_OF_READING = 10  # an edit that is read afresh, in edits that are sketched


@dataclass(frozen=True)
class Repair:
    """`new` in the place of `text[start:end]` of a side, or of the sign. It leaves a link that is proved."""

    part: Part
    start: int
    end: int
    new: str
    left: "Syntax"
    sign: str
    right: "Syntax"
    slip: Slip
    step: t.Step = field(repr=False)


def repairs(broken: Link, options: Options, reach: Reach = Reach.ANY) -> Iterator[Repair]:
    """Likeliest first, and each only when it is asked for."""
    found = _search(broken, options, reach)
    if reach in (Reach.PEN, Reach.MARK, Reach.REARRANGING) and (evidence := next(found, None)):
        # Once the link is shown to be a slip, its likeliest fix may be one that would have been no evidence.
        best = next(_search(broken, options, Reach.ANY), evidence)
        yield from dict.fromkeys((best, evidence))
    yield from found


def _search(broken: Link, options: Options, reach: Reach) -> Iterator[Repair]:
    if len(broken.left.source) + len(broken.right.source) > options.budget.edited_characters:
        return
    # Most links that are searched for evidence have no slip, so all the work that is allowed is spent on them.
    proposer = Proposer(broken, reach)
    if not proposer.is_hopeful:
        return
    judge = Judge(options, 1 if reach.is_wide else _SHARE_FOR_EVIDENCE, proposer.readings[0].step)
    sketches = proposer.sketches()
    rarest = _RAREST if reach.is_wide else max(rarest_slip(each, broken.strangers) for each in proposer.readings)
    usual = islice(proposer.usual(rarest), options.budget.edits // (1 if sketches else _COST_OF_READING))
    affordable = takewhile(lambda _: not judge.is_exhausted, usual)
    for edited in chain(affordable, _divided(proposer, options, reach) if reach.is_wide else ()):
        if not reach.is_wide and broken.sign != "=" and not _may_show_in_a_bound(edited, broken):
            continue
        steps = [step for sketch in sketches if (step := sketch.of(edited))]
        # A slip can change what a name seems to be, and a sketch keeps that. So what is likely is read afresh.
        if any(map(judge.screens, steps)) or not sketches or (not steps and edited.is_echoed):
            edited, readings = proposer.afresh(edited)
            reading = next((each for each in readings if judge.accepts(each.step)), None)
            if reading and not _says_nothing(edited, reading.step) and _is_needed(reading, proposer, judge):
                if reach in (Reach.ANY, Reach.ROW) or edited.part == "sign" or not _is_an_equation(reading.step, judge):
                    part, (_, slip, start, end, new), left, sign, right, _ = edited
                    yield Repair(part, start, end, new, left, sign, right, slip, reading.step)


def _says_nothing(edited: Edited, step: t.Step) -> bool:
    """With other names, the two sides are now one thing in two spellings. Nobody meant to write that."""
    is_renamed = edited.edit.slip in (Slip.INDEX, Slip.NAME, Slip.DENSITY, Slip.COPYING)
    return is_renamed and isinstance(step.claim, t.Relation) and step.claim.lhs == step.claim.rhs


def _is_needed(reading: Reading, proposer: Proposer, judge: Judge) -> bool:
    """An edit may do no more than lead to another reading, in which the link held all along."""
    step = proposer.unedited(reading)
    return step is None or not judge.accepts(step)


def _may_show_in_a_bound(edited: Edited, broken: Link) -> bool:
    """Many an edit makes an inequality true. It shows a slip only in a part that was copied, or in the direction."""
    return broken.sign not in ("<", "<=", ">", ">=", "!=") or edited.is_echoed or edited.part == "sign"


def _is_an_equation(step: t.Step, judge: Judge) -> bool:
    """An edit that makes the sides of an inequality equal has undone the very bound that the author used."""
    claim = step.claim
    if not isinstance(claim, t.Relation) or claim.sign == "=":
        return False
    return judge.screens(replace(step, claim=t.Relation("=", claim.lhs, claim.rhs)))


def _divided(proposer: Proposer, options: Options, reach: Reach) -> Iterator[Edited]:
    step = proposer.readings[0].step
    with within(options.budget):
        try:
            t.require_well_formed(step.claim)
            if value := value_of_left(step):
                edits = [proposer.with_value(value)]
            else:
                factors, terms = list(missing_factors(step, proposer.terms_on_the_right)), list(missing_terms(step))
                if reach is Reach.REARRANGING:
                    factors = [each for each in factors if shows_a_slip(each[0], step)]
                    terms = [each for each in terms if shows_a_slip(each[0], step)]
                # A sum as a factor may be no more than a missing term in disguise.
                edits = [proposer.with_factor(*each) for each in factors if not (terms and isinstance(each[0], t.Add))]
                edits += [proposer.with_term(*each) for each in terms]
        except (t.IllFormed, t.Unsupported):
            return
    yield from filter(None, edits)


def suggest_fix(step: t.Step, options: Options = Options()) -> t.Relation | None:  # noqa: B008
    """A proved relation one small edit from a wrong one that has no source text, as in a script."""
    link = printed_link(step)
    claim = next((each.step.claim for each in repairs(link, options)), None) if link else None
    return claim if isinstance(claim, t.Relation) else None
