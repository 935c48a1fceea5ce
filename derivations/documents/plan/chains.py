"""What a chain leaves behind for later steps."""

from dataclasses import replace

from derivations.read.forms import Syntax, defining, dependence_shown, layout, models, naming, solutions
from derivations.read.meaning import facts as f
from derivations.read.prose import Cue, Says
from derivations.report.codes import Code

from ..environment import ANY_NAME, Kind, Known, Origin, Scope
from .links import Link, Role
from .recording import Recorder
from .solving import is_stationary
from .supposing import suppose

_QUOTED = "{} (line {line})"
_DEFINED = "the definition of {} (line {line})"
_NORMALISES = "{} normalises the mass function (line {line})"
_MEMBERS = {"iid": ", i.i.d.", "independent": ", independent", "unrelated": ""}


def record_braces(link: Link, recorder: Recorder) -> None:
    """A name under a brace names what is above it. A value is a claim that later steps may lean on."""
    for claim in (each for side in link.statement.chain.sides for each in defining.values_under_braces(side)):
        origin = link.origin("the value under the brace on line {line}", claim)
        recorder.add(recorder.known(Kind.RESULT, f.Holds(claim), origin, is_foreign=True))
    for name, body in (each for side in link.statement.chain.sides for each in defining.braces(side)):
        names, defined = naming.variables(name), naming.definiendum(name, recorder.survey)
        if defined and names[0] not in naming.variables(body) and not link.setting.definition_of(defined.identity):
            recorder.define(layout.relation("=", name, body), link.origin(_DEFINED, name))
            if layout.has_matrix(body) and len(link.statement.chain.signs) == 1:
                fits = f.Holds(defining.named_for_braces(link.tree))
                recorder.add(recorder.known(Kind.HINT, fits, link.origin(_DEFINED, name), names[:1]))


def record_link(link: Link, recorder: Recorder) -> Known | None:
    """What is given holds for the later links of its own chain too."""
    statement, heard = link.statement, link.setting.said.heard
    first = statement.chain.sides[0]
    match link.role:
        case Role.DECLARATION if link.sign.text == "=":
            length = defining.length_shown(link.left, link.right, recorder.survey)
            fact = f.IsA(link.left, "vector", (length,) if length else ())
            recorder.add(recorder.known(Kind.SHAPE, fact, link.origin(_QUOTED), recorder.survey.subjects(link.left)))
        case Role.DECLARATION:
            afresh = Says.INTRODUCES in heard.says and not statement.is_aside
            recorder.membership(layout.relation(link.sign.text, first, link.right), link.origin(_QUOTED), afresh=afresh)
        case Role.RANGE:
            for index in [each for each in layout.listed(link.left) if layout.is_name(each)] or [link.left]:
                counted = f.Holds(layout.relation("=", index, link.right))
                about = recorder.survey.subjects(index)
                recorder.add(recorder.known(Kind.SHAPE, counted, link.origin(_QUOTED), about, key=index), Scope.SECTION)
        case Role.MODEL:
            members = heard.members(link.sign.note)
            origin = link.origin(f"{{}}{_MEMBERS[members]} (line {{line}})")
            recorder.law(f.Holds(layout.relation("~", first, link.right), members), first, origin)
        case Role.HYPOTHESIS if statement.has_rival:
            recorder.doubt(naming.variables(link.tree), link.origin("{} (line {line}) holds in one case of several"))
        case Role.HYPOTHESIS:
            return suppose(link, recorder)
        case Role.DEFINITION if link.position:
            return recorder.define(link.tree, link.origin(_DEFINED, link.left))
        case Role.DEFINITION:
            return _define(link, recorder)
        case Role.NAMING:
            return recorder.define(layout.relation("=", link.right, link.left), link.origin(_DEFINED, link.right))
        case Role.MENTION if link.sign.text == "=" and statement.cue is not Cue.GOAL:
            origin = link.origin("{} (line {line}) may be meant to hold")
            recorder.doubt(naming.variables(link.tree), origin, Scope.SECTION, is_faint=True)
        case Role.UPDATE:
            origin, about = link.origin("it is updated on line {line}"), recorder.survey.subjects(link.left)
            recorder.add(recorder.known(Kind.DOUBT, None, origin, about, key=Role.UPDATE, is_update=True), Scope.FILE)
        case Role.SKIPPED if link.obstacle and link.obstacle.code is not Code.NOT_ASSERTED:
            if not statement.displayed or statement.cue in (Cue.ASSUME, Cue.DEFINE) or link.sign.text != "=":
                recorder.doubt(naming.variables(link.tree) or (ANY_NAME,), link.origin("line {line} was not read"))
    return None


def _define(link: Link, recorder: Recorder) -> Known | None:
    setting, environment = link.setting, recorder.environment
    assert setting.defined is not None
    # In a proof, giving a declared name a formula picks a case, and so does a definition under "if".
    is_declared = any(environment.introduces(name, Kind.SHAPE) for name in setting.defined.subjects)
    is_case = environment.innermost is Scope.PROOF and is_declared and link.statement.cue in (Cue.ASSUME, Cue.DEFINE)
    if is_case:
        recorder.supposes()
    is_in_passing = not link.statement.displayed and link.statement.cue not in (Cue.ASSUME, Cue.DEFINE)
    origin, scope = link.origin(_DEFINED, link.left), Scope.PROOF if is_case else None
    known = recorder.define(link.tree, origin, scope=scope, is_in_passing=is_in_passing)
    if total := models.normaliser(link.left, link.right):
        divisor = layout.sides(total)[0]
        found = naming.definiendum(divisor, setting.survey)
        old = found and setting.definition_of(found.identity)
        # A Z that was defined for an earlier p is not this one.
        if not old or (setting.definition and old.stamp < setting.definition.stamp) or old.is_implied:
            recorder.define(total, link.origin(_NORMALISES, divisor), is_implied=True)
    return known


def record_chain(links: list[Link], recorder: Recorder) -> Known | None:
    """Its claims become results, and its last side what its first one equals. Gives the chain as one relation."""
    first, last, statement = links[0], links[-1], links[0].statement
    if statement.cue is Cue.DENY or statement.is_declaration or (statement.has_rival and first.role.is_given):
        return None
    solving = first.setting.solving
    is_row = first.role in (Role.ROW, Role.SOLUTION) and solving and solving.at_a_point
    at_a_point = bool(is_row) or any(each.role is Role.EQUATION or is_stationary(each) for each in links)
    for fact in (
        dependence_shown(first.tree) if first.role not in (Role.MODEL, Role.DEFINITION) and not at_a_point else ()
    ):
        recorder.hint(fact, first.origin(_QUOTED))
    if len(links) > 1:
        for link in (each for each in links if _is_result(each) and not at_a_point):
            is_working = link.sign.text == "=" and not layout.is_number(link.right) and not _is_named(link)
            recorder.add(replace(_result([link], link.tree, recorder), is_working=is_working))
    worked = [each for each in links if each.role is not Role.EQUATION and not is_stationary(each)] or links
    start = layout.sides(anchor.trees[0])[0] if (anchor := first.anchor) and layout.is_empty(first.left) else first.left
    sign = layout.overall([each.sign.text for each in worked])
    if sign is None or layout.obstacle(start) or layout.obstacle(worked[-1].right):
        return _ending(last, recorder)
    whole = layout.relation(sign, layout.ungrouped(start), worked[-1].right)
    is_point = first.role is Role.VALUE or (at_a_point and (worked is links or bool(is_row)))
    is_form = statement.displayed and not is_point and not layout.is_number(start) and not layout.is_conditioned(start)
    key = layout.ungrouped(start) if is_form and sign in ("=", "propto") else None
    result = _result(worked, whole, recorder, key, is_point)
    if sign == "=":
        _redefine(worked, whole, recorder)
    is_kept = first.role is Role.VALUE or not is_point or (first.role is Role.SOLUTION and not layout.is_value(whole))
    if is_kept and (key is not None or not first.role.is_given or len(links) > 1 or first.role is Role.VALUE):
        recorder.add(result, recorder.environment.innermost if first.role is Role.VALUE else None)
    return result


def _is_named(link: Link) -> bool:
    return any(naming.definiendum(side, link.setting.survey) for side in (link.left, link.right))


def _is_result(link: Link) -> bool:
    return link.role.is_claim or link.role is Role.MENTION


def _ending(link: Link, recorder: Recorder) -> Known | None:
    """Only the last side is of use: a display that opens with a sign goes on from it."""
    if layout.obstacle(link.right):
        return None
    return replace(_result([link], layout.relation("=", link.right, link.right), recorder), links=())


def _result(
    links: list[Link], relation: Syntax, recorder: Recorder, key: object = None, at_a_point: bool = False
) -> Known:
    last = links[-1]
    origin = Origin(last.formula, last.sign.start, last.sign.end, "the relation on line {line}")
    above = links[0].anchor if layout.is_empty(links[0].left) else None
    fact = f.Holds(relation, for_all=last.statement.for_all)
    behind = (*(above.links if above else ()), *links)
    return recorder.known(Kind.RESULT, fact, origin, key=key, links=behind, at_a_point=at_a_point)


def _redefine(links: list[Link], whole: Syntax, recorder: Recorder) -> None:
    """The last side of the chain stands for its first one from here on."""
    first, setting = links[0], links[0].setting
    origin = first.origin("the equation for {} (line {line})", first.left)
    if setting.defined is None or naming.repeats(first.left, links[-1].right):
        return
    old = recorder.environment.current(setting.defined.identity, naming.name_in(setting.defined.identity))
    if first.role is Role.DEFINITION and links[1:] and old:
        latest = replace(old, fact=f.Defines(whole), origin=origin, links=tuple(links))
        recorder.add(replace(old, other=latest, stamp=recorder.stamp))
    elif first.role is Role.RESTATEMENT and old:
        # What the author first wrote is worth more than the form in between.
        former = replace(old.other if old.links and old.other else old, provided=first, other=None)
        recorder.define(whole, origin, links=tuple(links), other=former)
    elif first.role is Role.DERIVED or (first.role is Role.SOLUTION and _has_own_name(first)):
        recorder.define(whole, origin, links=tuple(links))


def _has_own_name(link: Link) -> bool:
    """A solved `w` is still the variable of later derivatives, but its estimate is a new name."""
    solving = link.setting.solving
    is_estimate = bool(solutions.estimates_in(link.left))
    return is_estimate or not (solving and (solving.at_a_point or _is_used_above(link)))


def _is_used_above(link: Link) -> bool:
    assert link.setting.defined is not None
    names = set(link.setting.defined.subjects)
    above = (each for each in link.setting.environment if each.stamp.section == link.setting.stamp.section)
    return bool(link.setting.definition) or any(
        each.kind is Kind.DEFINITION and names & each.mentions for each in above
    )
