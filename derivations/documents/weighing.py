"""Gathers the evidence on a link: its judgement, and every reason not to take that at its face."""

from dataclasses import replace

from derivations.read.forms import blunder, layout, naming
from derivations.read.meaning.facts import DependsOn
from derivations.read.prose import Cue, Says
from derivations.report.codes import Code

from .environment import ANY_NAME, Kind, Known
from .obligation import Gap, Judgement, Status, Way
from .plan import Link, Role
from .plan.cautions import excuse, is_updated_since, notations
from .plan.links import is_about_events
from .policy import Evidence, Finding
from .standing import Answered, Standing

_OTHER_OPERATIONS = frozenset((Says.OTHER_PRODUCT, Says.ENTRYWISE))
_OTHER_CASES = frozenset((Says.ANEW, Says.CASE, Says.OTHER_CASE))
_GOING_ON = frozenset((Says.REARRANGES, Says.POSES))


def unchecked(link: Link) -> Evidence:
    statement = link.statement
    is_shown = (
        (statement.displayed or link.role is Role.DEFINITION)
        and statement.cue is not Cue.DENY
        and not link.formula.problem
    )
    found = is_shown and blunder(statement.chain, link.position, link.formula.text, link.role is Role.DEFINITION)
    return Evidence(link, blunder=found or None)


def may_lean(link: Link, judgement: Judgement) -> bool:
    if judgement.status in (Status.PROVED, Status.UNREAD, Status.ILL_FORMED):
        return False
    if link.role is Role.RESTATEMENT and excuse(link):
        return False  # it is likely a new definition
    return link.statement.displayed or judgement.has_failed


def weighed(link: Link, standing: Standing, leaning: Answered | None, earlier: Answered | None) -> Evidence:
    """`leaning` is what came of relations nearby, and `earlier` what came of a round that used a void line."""
    answer = standing.answers[link]
    case = replace(unchecked(link), judgement=answer.judgement, taint=_taint(link, answer, earlier, standing))
    if not answer.judgement.has_failed:
        return case
    gap = _gap(link, answer, leaning, standing)
    is_far = gap and _opens_on_far_ground(link, answer)
    out_of_reach = gap._replace(spares_marks=link.role is not Role.RESTATEMENT) if gap and is_far else None
    excused = excuse(link) or _other_notation(link, answer) or _other_case(link, answer, standing)
    return replace(case, excuse=excused or out_of_reach, gap=gap)


def _other_case(link: Link, answer: Answered, standing: Standing) -> Gap | None:
    """A further formula for one thing, which no word says to follow from the last. That one held in some case only."""
    follows = link.setting.concludes or link.statement.cue is Cue.QUOTE
    if link.position or layout.is_empty(link.left) or (follows and not link.setting.says & _OTHER_CASES):
        return None
    if answer.judgement.status is Status.ILL_FORMED:  # no case mends a shape
        return None
    solving = link.setting.solving
    solved = (each for each in solving.rows if each.links[0].role is Role.SOLUTION) if solving else ()
    earlier = filter(None, (link.anchor, link.setting.definition))
    unproved = (each for each in earlier if not all(map(standing.is_settled, each.links)))
    is_solved = link.role is Role.SOLUTION and not link.setting.says & _GOING_ON
    rivals = (*unproved, *(solved if is_solved else ()))
    if known := next((each for each in rivals if layout.sides(each.trees[0])[0] == layout.ungrouped(link.left)), None):
        return Gap(Code.MAY_BE_SUPPOSED, f"it may be of another case than line {known.origin.line}")
    return None


def _opens_on_far_ground(link: Link, answer: Answered) -> bool:
    """A first link often brings in a fact, or a name in a new sense. So what it leans on must be near, and read."""
    if link.position or layout.is_empty(link.left) or link.role in (Role.ROW, Role.SOLUTION):
        return False
    if answer.judgement.unused or answer.backed.attempt.way in (Way.ALONE, Way.RECENT):
        return True
    section, names = link.setting.stamp.section, naming.variables(link.left)
    old = (each for each in answer.used if each.stamp.section < section and not each.everywhere)
    return any(each.kind is Kind.DEFINITION and not set(each.subjects).isdisjoint(names) for each in old)


def _taint(link: Link, answer: Answered, earlier: Answered | None, standing: Standing) -> Gap | None:
    if answer.judgement.is_proved and answer is not earlier:
        supposed = (each for each in answer.used if each.kind is Kind.HYPOTHESIS)
        if any(is_updated_since(each, name, link) for each in supposed for name in each.mentions):
            return Gap(Code.CONTEXT_NOT_READ, "it may speak of the value after the update")
        if not standing.rests_on(link):
            return None
        restated = (each for each in answer.used if each.kind is Kind.RESULT and each.trees[0] == link.tree)
        if link.setting.is_promised or any(map(standing.is_open, restated)):
            return Gap(Code.OPEN_PREMISE, f"follows from line {standing.rests_on(link)[0].line}, which is not proved")
        return None
    if earlier is None or not earlier.judgement.is_proved:
        return None
    # A step that went on from a flagged row is not wrong on its own account. One that merely could follow from it is.
    is_next = link.role in (Role.ROW, Role.SOLUTION) or answer is earlier
    void = (each for each in earlier.used if standing.is_void(each) and not each.provided)
    followed = next(
        (each for each in void if is_next or each.kind is not Kind.RESULT or each is earlier.backed.anchor), None
    )
    if followed is None:
        return None
    return Gap(Code.FLAGGED_PREMISE, f"follows from the row on line {followed.origin.line}, which is flagged")


def _other_notation(link: Link, answer: Answered) -> Gap | None:
    said = notations(link, sorted(name for known in answer.used for name in known.mentions))
    has_other_product = layout.has_cross(link.tree) or layout.has_tensor_sign(link.tree)
    if answer.judgement.status is Status.ILL_FORMED and (has_other_product or said & _OTHER_OPERATIONS):
        return Gap(Code.OTHER_SENSE, "another operation may be meant")
    if answer.judgement.status is Status.ILL_FORMED and (answer.judgement.unused or answer.backed.is_stale):
        return Gap(Code.CONTEXT_NOT_READ, "a letter may have changed its meaning")
    unread = (answer.backed.knowns[at] for at in answer.judgement.unused)
    if not link.statement.displayed and any(
        each and each.origin.formula in link.setting.said.formulas for each in unread
    ):
        return Gap(Code.CONTEXT_NOT_READ, "what its own sentence supposes was not read")
    is_squared_once = layout.has_square(link.left) != layout.has_square(link.right)
    if Says.BINARY in said and is_squared_once and not is_about_events(link):
        return Gap(Code.CONTEXT_NOT_READ, "a sentence speaks of values that are their own squares", spares_marks=True)
    return None


def _gap(link: Link, answer: Answered, leaning: Answered | None, standing: Standing) -> Gap | None:
    judgement, backed = answer.judgement, answer.backed
    if dropped := next(filter(None, (backed.knowns[at] for at in judgement.unused)), None):
        return Gap(Code.CONTEXT_NOT_READ, f"{dropped.origin} was not read")
    if judgement.gap:
        return Gap(Code.UNDECLARED, judgement.gap)
    if judgement.status is Status.ILL_FORMED:  # no hypothesis mends a shape
        is_renamed = link.role is Role.RESTATEMENT and not link.statement.is_plain
        return Gap(Code.CONTEXT_NOT_READ, "a letter may have changed its meaning") if is_renamed else None
    if backed.gap:
        return backed.gap
    if heading := link.setting.heading:
        defined = (each for each in answer.used if each.kind is Kind.DEFINITION and not each.everywhere)
        if any(each.stamp.section < link.setting.stamp.section for each in defined):
            return Gap(Code.CONTEXT_NOT_READ, f"its heading, “{heading}”, may change what was said before")
    if link.setting.is_after_unread:
        return Gap(Code.CONTEXT_NOT_READ, "the sentence before it was not understood")
    if layout.is_value(link.tree) and (known := _unproved_about(link, standing)):
        return Gap(Code.OPEN_PREMISE, f"it may lean on {known.origin}")
    if hint := next((each for each in backed.knowns if each and isinstance(each.fact, DependsOn)), None):
        return Gap(Code.CONTEXT_NOT_READ, f"{hint.origin}, in a way that was not read")
    if place := next((place for known in answer.used for place in standing.behind(known)), None):
        return Gap(Code.OPEN_PREMISE, f"line {place.line} was not proved")
    if leaning and not any(each.attempt.way is Way.FROM_ROWS for each in leaning.failing):
        nearby = (
            each for each in leaning.backed.knowns if each and each.kind is Kind.RESULT and standing.is_open(each)
        )
        if known := next(nearby, None):
            return Gap(Code.OPEN_PREMISE, f"it may lean on {known.origin}")
    return None


def _unproved_about(link: Link, standing: Standing) -> Known | None:
    about = (each for name in naming.variables(link.left) for each in link.setting.environment.about(name, Kind.RESULT))
    return next(filter(standing.is_open, about), None)


def is_self_contained(link: Link, answer: Answered) -> bool:
    """Whether no sentence but its own may have said more of its names than was read. A book is seldom so."""
    said, section = link.setting.said, link.setting.stamp.section
    if not link.statement.displayed or link.statement.has_remark or answer.judgement.unused:
        return False
    if link.role is Role.RESTATEMENT and link.statement.cue is not Cue.CONCLUDE and not link.statement.is_plain:
        return False
    if any(each.stamp.section < section and not each.everywhere for each in answer.used):
        return False
    hinted = (each.fact.subject for each in answer.backed.knowns if each and isinstance(each.fact, DependsOn))
    if layout.has_derivative(link.tree) and any(hinted):
        return False
    names = (ANY_NAME, *naming.variables(link.tree), *(name for known in answer.used for name in known.mentions))
    doubts = (each for name in names for each in link.setting.environment.about(name, Kind.DOUBT))
    return all(each.is_faint or each.origin.formula in said.formulas for each in doubts)


def is_false(case: Evidence, found: Finding) -> bool:
    is_definition = case.link.role.is_given  # a slip in it does not stop it from being what the author defined
    return (found.verdict.is_flagged and not is_definition) or found.code is Code.FLAGGED_PREMISE
