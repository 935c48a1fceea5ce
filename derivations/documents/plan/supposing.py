"""How long a hypothesis lasts, and which earlier ones it ends."""

from derivations.read.forms import Heard, Statement, layout, naming, ranges
from derivations.read.meaning.facts import Defines, Holds
from derivations.read.prose import Cue, Says

from ..environment import Kind, Known, Scope
from .links import Link
from .recording import Recorder

_REMARKING = (Cue.NONE, Cue.QUOTE, Cue.CONCLUDE)


def suppose(link: Link, recorder: Recorder) -> Known:
    statement, says = link.statement, link.setting.said.heard.says
    fact = Holds(link.tree, for_all=statement.for_all)
    known = recorder.known(Kind.HYPOTHESIS, fact, link.origin("{} (line {line})"))
    if _belongs_to_a_definition(link) or _starts_a_recurrence(link):
        return recorder.add(known, outlasts_case=True)
    older = (each for name in known.filed_under for each in recorder.environment.about(name))
    if others := {each for each in older if _is_another_case(each, link)}:
        recorder.withdraw(others.__contains__)
    innermost = recorder.environment.innermost
    if Says.SUPPOSES not in says and layout.makes_a_rate_positive(link.tree):
        if innermost is Scope.CASE and recorder.environment.frames[-2].scope is Scope.SECTION:
            return recorder.add(known, Scope.SECTION)  # it introduces a constant, and singles out no case
    if statement.cue is Cue.CASE and (link.sign.text == "=" or innermost is Scope.SECTION):
        return recorder.add(known, innermost)
    return recorder.add(known, outlasts_case=says.isdisjoint((Says.CASE, Says.GOES_ON)))


def _is_another_case(known: Known, link: Link) -> bool:
    """Whether it gives the same name another value, or a range that leaves out this one."""
    if known.kind not in (Kind.HYPOTHESIS, Kind.DEFINITION) or not isinstance(known.fact, Holds | Defines):
        return False
    if layout.is_value(link.tree) and layout.is_value(known.fact.relation):
        name, value = layout.sides(known.fact.relation)
        return name == link.left and value != link.right and not link.setting.survey.is_member(name)
    return ranges.exclude_each_other(known.fact.relation, link.tree)


def _belongs_to_a_definition(link: Link) -> bool:
    """The d > 0 of "for a threshold d > 0, the loss is h(r) = ...". It is no case, and lasts as that does."""
    setting, heard = link.setting, link.setting.said.heard
    if link.statement.displayed or Says.SUPPOSES in heard.says or not layout.is_simple_bound(link.tree):
        return False
    shown = next((each for each in heard.statements if each.displayed and each.slot > link.statement.slot), None)
    if shown is None or [sign.text in layout.EQUALS for sign in shown.chain.signs] != [True]:
        return False
    left, body = shown.chain.sides
    defined, names = naming.definiendum(left, setting.survey), set(naming.variables(link.tree))
    if defined is None or setting.definition_of(defined.identity):
        return False
    return names <= set(naming.variables(body)) and names.isdisjoint(naming.parameters(left))


def _starts_a_recurrence(link: Link) -> bool:
    """The v_0 = 0 of "it starts at v_0 = 0 and goes on by v_t = ...". That is no case either."""
    if link.sign.text != "=" or not layout.is_first_member(link.left):
        return False
    chains = (each.chain for each in link.setting.said.heard.statements if each is not link.statement)
    letter = naming.letter(naming.variables(link.left)[0])
    return any(
        naming.is_recurrence(each.link(0)) and letter in map(naming.letter, naming.variables(each.sides[0])[:1])
        for each in chains
    )


def in_passing(heard: Heard) -> list[Statement]:
    """The bounds that end with their sentence: "|u| = -u for u < 0", "0 for t < 0 and 1 for t > 1"."""
    provisos = [each for each in heard.statements if each.is_proviso and layout.is_bound(each.chain)]
    remarks = {each.slot + 1 for each in heard.statements if not each.displayed and each.cue in _REMARKING}
    return [
        each
        for each in provisos
        if each.slot in remarks
        or any(ranges.exclude_each_other(each.chain.link(0), other.chain.link(0)) for other in provisos)
    ]
