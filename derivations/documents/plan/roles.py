"""What each link is for. A role is settled by words and layout before anything is checked, and never changes."""

from collections.abc import Collection, Sequence

from derivations.read.forms import ARROWS, Syntax, defining, layout, models, naming
from derivations.read.meaning.facts import Holds, IsMass, IsNamed, IsRandom
from derivations.read.meaning.probability import is_law, is_measure_of_information
from derivations.read.prose import Cue, Says, phrases
from derivations.report.codes import Code

from ..environment import Kind, Known, Scope
from ..obligation import Gap
from .cautions import other_sense
from .links import Link, Role, Setting, has_structure
from .relevance import connected
from .solving import is_stationary, role_in_solving

_CHECKED_SIGNS = frozenset((*layout.EQUALS, *layout.ORDERINGS, "~", "perp", "propto", "approx", "gets"))
_SUBSTANCE = 8  # names and numbers in an inline relation that is worth checking, though they are not declared


def planned(setting: Setting, position: int, seen: Collection[str]) -> Link:
    """`seen` are the names that earlier relations have used."""
    link = Link(setting, position)
    if obstacle := _obstacle(link):
        return Link(setting, position, Role.SKIPPED, obstacle)
    role = (
        _declared(link)
        or _modelled(link)
        or _posed(link)
        or _supposed(link)
        or role_in_solving(link)
        or _defining(link)
    )
    role = role or _claimed(link, seen)
    if role.is_claim and (sense := other_sense(link)):
        return Link(setting, position, Role.SKIPPED, sense)
    return Link(setting, position, role)


def _obstacle(link: Link) -> Gap | None:
    sign, formula = link.sign, link.formula
    unread = (None if link.anchor else layout.obstacle(link.left)) or layout.obstacle(link.right)
    if link.is_last and link.statement.is_unfinished:
        return Gap(Code.NOT_READ, "its right side goes on in the next display")
    if layout.is_empty(link.right) and link.is_last and not formula.problem:
        return Gap(Code.NOT_READ, "its right side is not in this display")
    if formula.problem or unread:
        return Gap(Code.LIMIT if formula.problem else Code.NOT_READ, formula.problem or unread or "")
    if link.statement.cue is Cue.DENY:
        return Gap(Code.NOT_ASSERTED, "the words around it do not assert it")
    if sign.text == "=" and layout.has_loose_bar(link.statement.chain, link.position, formula.text):
        return Gap(Code.NOT_READ, "a bar that may mean conditioning stands outside every bracket")
    if sign.text == "=" and (phrases.OTHER_SENSE.fullmatch(sign.note.strip()) or layout.is_congruence(formula.text)):
        return Gap(Code.OTHER_SENSE, "the sign is marked as having another sense")
    if sign.text not in _CHECKED_SIGNS and sign.text not in ("in", ":"):
        return Gap(Code.OTHER_SENSE, f"`{formula.text[sign.start : sign.end]}` states no identity")
    return None


def _cue(link: Link) -> Cue:
    """Words govern the link that opens a chain."""
    statement = link.statement
    is_bound = layout.is_bound(statement.chain) or (statement.is_aside and link.sign.text in layout.ORDERINGS)
    return statement.cue if (not link.position or is_bound) and statement.chain.connective not in ARROWS else Cue.NONE


def _declared(link: Link) -> Role | None:
    if link.sign.text in ("in", ":"):
        return Role.DECLARATION
    if link.sign.text == "gets":
        return Role.UPDATE
    if link.position or link.sign.text != "=":
        return None
    if layout.is_range(link.statement.chain):
        return Role.RANGE
    return Role.DECLARATION if defining.length_shown(link.left, link.right, link.setting.survey) else None


def _modelled(link: Link) -> Role | None:
    if link.sign.text != "~":
        return None
    if link.position:
        is_stack = link.position == 1 and link.setting.defined and layout.is_partition(link.left)
        return Role.MODEL if is_stack else None
    return Role.MODEL if _is_new_law(link) else None


def _is_new_law(link: Link) -> bool:
    setting, is_plain = link.setting, link.statement.is_plain
    environment, about = setting.environment, setting.survey.subjects(link.left)
    if _cue(link) in (Cue.ASSUME, Cue.DEFINE, Cue.CASE):
        return bool(about) or _cue(link) is Cue.ASSUME
    is_considered = Says.INTRODUCES in setting.says and _cue(link) is Cue.NONE and link.statement.displayed
    if about and is_considered and not layout.is_conditioned(link.left):
        if all(each.stamp.part < setting.stamp.part for each in environment.about(about[0])):
            return True
    if not about or any(_is_determined(name, setting) for name in about):
        return False
    if layout.is_conditioned(link.left) and any(environment.introduces(name, Kind.LAW) for name in about):
        return False
    old = environment.current(models.law_key(link.left, setting.survey), about[0])
    if old is None:
        return not (is_plain and any(isinstance(each.fact, IsRandom) for each in environment.about(about[0])))
    if old.origin.formula is link.formula and link.statement.chain.connective in (",", "and"):
        return True  # one of two models, side by side
    return old.stamp.part < setting.stamp.part or (old.trees[0] == link.tree and not is_plain)


def _is_determined(name: str, setting: Setting) -> bool:
    """Whether the law of this name follows from what was said of others."""
    for known in setting.environment.about(name):
        if known.kind is Kind.DEFINITION and name in known.mentions:
            if name in known.subjects or layout.is_partition(layout.sides(known.trees[0])[-1]):
                others = sorted(known.mentions - {name})
                return any(each.kind is Kind.LAW for each in connected(setting, others))
    return any(
        name in known.subjects and (known.subjects[1:] or layout.is_conditioned(layout.sides(known.trees[0])[0]))
        for known in setting.environment.about(name)
        if known.kind is Kind.LAW and not isinstance(known.fact, IsRandom)
    )


def _posed(link: Link) -> Role | None:
    """ "Set the gradient = 0" singles out a point, and supposes nothing of the others."""
    return Role.EQUATION if link.statement.cue is Cue.DEFINE and is_stationary(link) else None


def _supposed(link: Link) -> Role | None:
    """What the words suppose, unless it has the form of a definition."""
    statement, setting, cue = link.statement, link.setting, _cue(link)
    if layout.is_bound(statement.chain):
        is_beside = not statement.displayed or statement.chain.connective == ","
        return Role.HYPOTHESIS if is_beside or cue in (Cue.ASSUME, Cue.DEFINE, Cue.CASE) else None
    if cue is Cue.ASSUME and setting.defined and not link.position and _defines_by_supposing(link):
        return Role.DEFINITION
    if cue is Cue.CASE and setting.definition and not link.position and layout.is_partition(link.right):
        return Role.DEFINITION  # it names the entries of another vector, and sets no condition on the last one
    if cue in (Cue.ASSUME, Cue.CASE):
        is_in_passing = cue is Cue.CASE and statement.is_aside and link.sign.text == "=" and not statement.displayed
        return Role.VALUE if is_in_passing and layout.is_value(link.tree) else Role.HYPOTHESIS
    if cue is not Cue.DEFINE and link.sign.text != ":=":
        return None
    if setting.defined and not link.position:
        return Role.HYPOTHESIS if layout.is_value(link.tree) and link.sign.text == "=" else None
    is_let = Says.INTRODUCES in setting.said.heard.says and not statement.is_aside
    if link.position or (statement.displayed and statement.chain.signs[1:] and link.sign.text != ":=" and not is_let):
        return None  # a chain that is worked out
    if not defining.has_own_meaning(link.left):
        return Role.HYPOTHESIS
    return Role.HYPOTHESIS if cue is Cue.DEFINE and (is_let or not statement.displayed) and not link.anchor else None


def _defines_by_supposing(link: Link) -> bool:
    """ "Assume f(x) = ..." is meant for every x, unless f is declared and x may be a fixed point."""
    setting, defined = link.setting, link.setting.defined
    assert defined is not None
    if layout.is_number(link.right) or _is_circular(link):
        return False
    if not _is_known(setting) or layout.is_partition(link.right) or layout.is_data(link.right):
        return True
    if setting.definition and (setting.definition.stamp.section < setting.stamp.section or Says.ANEW in setting.says):
        return True
    return defined.is_call and not setting.definition and not _is_declared(setting, defined.subjects)


def _is_known(setting: Setting) -> bool:
    return bool(setting.defined and any(setting.environment.about(name) for name in setting.defined.subjects))


def _is_declared(setting: Setting, names: Collection[str]) -> bool:
    return any(setting.environment.introduces(name, Kind.SHAPE) for name in names)


def _defining(link: Link) -> Role | None:
    """A line defines only a name that is new, or that the words define anew."""
    setting, defined, cue = link.setting, link.setting.defined, _cue(link)
    if link.position or defined is None or defining.is_squared_matrix(link.left, link.right):
        return None
    is_explicit = link.sign.text == ":=" or phrases.DEFINING_NOTE.search(link.sign.note) or cue is Cue.DEFINE
    if not defined.is_call and naming.repeats(link.left, link.right):
        if Says.RESTS in setting.says and link.statement.displayed and link.is_last and not setting.definition:
            return Role.EQUATION
        is_step = defining.adds_to_itself(link.left, link.right) and not setting.concludes
        is_update = Says.UPDATES in setting.says or is_step
        return Role.UPDATE if is_explicit or (is_update and not link.statement.is_plain) else None
    if _is_circular(link):
        return Role.HYPOTHESIS if is_explicit else None
    if is_explicit or (setting.definition and setting.definition.is_implied):
        return Role.DEFINITION
    if setting.environment.innermost is Scope.RULE and not setting.definition:
        return Role.DEFINITION
    if old := setting.definition:
        if layout.is_data(link.right) and layout.is_data(layout.sides(old.trees[0])[1]):
            return Role.DEFINITION  # the numbers of another example
        if layout.sides(old.trees[0])[0] == layout.ungrouped(link.left):
            if old.stamp.part < setting.stamp.part and _is_an_item_alone(link):
                return Role.DEFINITION  # the next of a list of alternatives
            return Role.RESTATEMENT
        # S^2 after S, f(b) after f(a) or a later member speaks of the same thing again.
        return Role.RESTATEMENT if old.stamp.part < setting.stamp.part and not defined.is_square else None
    return _first_formula(link, defined)


def _is_an_item_alone(link: Link) -> bool:
    return not link.statement.displayed and link.statement.is_plain and _cue(link) is Cue.NONE


def _first_formula(link: Link, defined: naming.Definiendum) -> Role | None:
    setting, statement = link.setting, link.statement
    if defined.primitive and setting.environment.introduces(defined.primitive, Kind.DEFINITION):
        return None
    is_derived = statement.displayed and (_cue(link) is Cue.CONCLUDE or Says.REARRANGES in setting.says)
    is_result = defined.primitive or defining.is_worked_out(link.left) or layout.is_number(link.right)
    if is_derived and (is_result or (_is_tied_up(link) and not layout.is_partition(link.right))):
        return Role.DERIVED
    if setting.is_promised or (defined.is_probability and statement.displayed and _cue(link) is Cue.CONCLUDE):
        return Role.DERIVED
    if (family := defining.family_of(link.left)) and _is_determined_sequence(family, setting):
        if setting.concludes or defining.has_named_index(link.left):
            return None  # a later member of a sequence that is defined
    if layout.is_number(link.right):
        is_known = _is_known(setting) or defined.primitive
        return None if statement.displayed and statement.is_plain and is_known else Role.VALUE
    if defined.is_square and not layout.is_number(link.right) and naming.is_capital(defined.subjects[0]):
        if _is_declared(setting, defined.subjects):
            return None
    about = [each for name in defined.subjects for each in setting.environment.about(name)]
    masses = [each.fact for each in about if isinstance(each.fact, IsMass)]
    is_restated = not set(defined.subjects).isdisjoint(naming.variables(link.right)) or naming.has_probability(
        link.right
    )
    if models.is_rule_of_probability(link.left, link.right) or any(each.on or is_restated for each in masses):
        return Role.DERIVED
    if statement.displayed and is_measure_of_information(link.left) and _is_evaluated(link):
        return Role.DERIVED
    if statement.displayed and (_is_change_of_variable(link) or _follows_from_its_law(link, about)):
        return Role.DERIVED
    is_argued = has_structure(link) or Says.PRODUCT_RULE in setting.says
    if defined.is_probability and statement.displayed and is_argued and naming.has_probability(link.right):
        return Role.DERIVED
    if not statement.displayed:
        return Role.DEFINITION
    if setting.concludes and not defined.is_call and not defined.is_square and _is_entry_of_defined(defined, setting):
        return Role.DERIVED
    is_tied = any(each.kind is Kind.HYPOTHESIS and set(defined.subjects) & each.mentions for each in about)
    if statement.is_plain and not defined.is_probability and (is_tied or _is_declared(setting, defined.subjects)):
        return Role.DERIVED if _are_known(setting, link.right) else Role.DEFINITION
    return Role.DERIVED if link.anchor or (setting.cited and setting.concludes and about) else Role.DEFINITION


def _is_tied_up(link: Link) -> bool:
    """Whether an equation nearby already speaks of this name, so that a formula for it can only be a result."""
    setting, defined = link.setting, link.setting.defined
    assert defined is not None
    environment, own = setting.environment, {naming.letter(name) for name in defined.subjects}
    for known in (each for name in own for each in environment.about(name) if each.stamp.part == setting.stamp.part):
        if known.kind in (Kind.HYPOTHESIS, Kind.RESULT) and isinstance(known.fact, Holds):
            is_member = layout.is_first_member(layout.sides(known.trees[0])[0])
            if known.trees[0].text == "=" and not is_member and not layout.is_value(known.trees[0]):
                return True
    if any(setting.definition_of((naming.velocity(name), 0)) for name in defined.subjects):
        return True
    below = (setting.definition_of((name, 0)) for name in naming.subscript_of(link.left))
    return any(each and not each.mentions.isdisjoint(naming.variables(link.right)) for each in below)


def _follows_from_its_law(link: Link, about: Sequence[Known]) -> bool:
    """A distribution function or the like, of a variable whose law or whose other such functions are named."""
    environment = link.setting.environment
    variables = {each.fact.of for each in about if isinstance(each.fact, IsNamed) and each.fact.of}
    if not variables or not link.setting.concludes:
        return False
    used = (each.fact for name in naming.variables(link.right) for each in environment.about(name))
    laws = (each for own in variables for name in naming.variables(*own) for each in environment.about(name))
    has_law = any(each.kind is Kind.LAW and not isinstance(each.fact, IsRandom) for each in laws)
    return has_law or any(isinstance(each, IsNamed) and each.of in variables for each in used)


def _is_change_of_variable(link: Link) -> bool:
    """The density of Y from that of X, where Y is defined from X."""
    others = naming.density_subjects(link.right)
    about = (
        (name, each) for name in naming.density_subjects(link.left) for each in link.setting.environment.about(name)
    )
    return any(
        each.kind is Kind.DEFINITION and name in each.subjects and not each.mentions.isdisjoint(others)
        for name, each in about
    )


def _is_entry_of_defined(defined: naming.Definiendum, setting: Setting) -> bool:
    """C_{ij}, once C itself has a definition."""
    whole = naming.name_in(defined.identity)
    definitions = (each for each in setting.environment.about(whole) if each.kind is Kind.DEFINITION)
    return any(naming.stands_alone(whole, layout.sides(each.trees[0])[0]) for each in definitions)


def _is_evaluated(link: Link) -> bool:
    """Whether an entropy or a divergence is set against others, or something is known of what it is taken of."""
    if models.has_information(link.right) or any(map(is_law, link.left.walk())):
        return True
    if _concludes_in_densities(link, link.right):
        return True
    about = (each for name in naming.variables(link.left) for each in link.setting.environment.about(name))
    return any(each.kind in (Kind.LAW, Kind.DEFINITION) and not naming.has_probability(each.trees[0]) for each in about)


def _concludes_in_densities(link: Link, formula: Syntax) -> bool:
    """A formula for a measure of information that is said to follow. One with a base of its own still defines it."""
    return (
        link.statement.is_plain
        and link.setting.concludes
        and naming.has_probability(formula)
        and not layout.has_base(formula)
    )


def _is_determined_sequence(family: naming.Identity, setting: Setting) -> bool:
    about = setting.environment.about(naming.name_in(family))
    lefts = (layout.sides(each.trees[0])[0] for each in about if each.kind is Kind.DEFINITION)
    if setting.definition_of(family) or any(defining.has_named_index(each) for each in lefts):
        return True
    return any(naming.is_recurrence(each.trees[0]) for each in about if each.kind is Kind.HYPOTHESIS)


def _is_circular(link: Link) -> bool:
    """Whether the right side is made from the left one, through the definitions in force."""
    setting, defined = link.setting, link.setting.defined
    assert defined is not None
    if layout.has_moment(link.right) and any(
        setting.environment.introduces(name, Kind.LAW) for name in defined.subjects
    ):
        return not defined.is_call
    is_recurrence = naming.is_family(defined.identity) and not naming.repeats(link.left, link.right)
    waiting = [
        each for each in naming.things_in(link.right, setting.survey) if not is_recurrence or each != defined.identity
    ]
    seen = set(waiting)
    while waiting:
        if (used := waiting.pop()) == defined.identity:
            return not is_recurrence
        if known := setting.definition_of(used):
            fresh = set(naming.things_in(layout.sides(known.trees[0])[1], setting.survey)) - seen
            seen |= fresh
            waiting += fresh
    return False


def _claimed(link: Link, seen: Collection[str]) -> Role:
    setting = link.setting
    if _spells_out_a_function(link, seen):
        return Role.DEFINITION
    if link.sign.text in layout.EQUALS and (named := naming.definiendum(link.right, setting.survey)):
        is_new = not any(name in seen or setting.environment.about(name) for name in named.subjects)
        is_new &= link.is_last and set(named.subjects).isdisjoint(naming.variables(*link.statement.chain.sides[:-1]))
        is_new &= not (named.primitive and layout.has_derivative(link.left) and setting.concludes)
        is_new &= not _is_declared(setting, naming.array_of(link.right))
        is_new &= not (is_measure_of_information(link.right) and _concludes_in_densities(link, link.left))
        if link.sign.text != "=" or (is_new and not named.is_probability and not defining.is_spoken_for(link.right)):
            return Role.NAMING
    return Role.CLAIM if link.statement.displayed or _is_asserted(link) else Role.MENTION


def _spells_out_a_function(link: Link, seen: Collection[str]) -> bool:
    """y = g(x) = 2 x is the first that is heard of g."""
    setting = link.setting
    if link.position != 1 or link.sign.text != "=" or not setting.defined or setting.defined.is_call:
        return False
    called = naming.definiendum(link.left, setting.survey)
    if (
        not called
        or layout.is_number(link.right)  # one value of it
        or not called.is_call
        or called.is_probability
        or called.primitive
        or defining.is_spoken_for(link.left)
    ):
        return False
    used = {*seen, *naming.variables(link.right)}
    return used.isdisjoint(called.subjects) and not setting.definition_of(called.identity)


def _is_asserted(link: Link) -> bool:
    if link.sign.text != "=" or _cue(link) in (Cue.DEFINE, Cue.SOLVE, Cue.GOAL):
        return False
    is_substantial = _cue(link) is Cue.CONCLUDE and min(map(layout.size_of, (link.left, link.right))) * 3 >= _SUBSTANCE
    return is_substantial or _are_known(link.setting, link.tree)


def _are_known(setting: Setting, tree: Syntax) -> bool:
    names = (name for name in naming.variables(tree) if "_" not in name and not setting.survey.is_index(name))
    return all(setting.environment.about(name) or name in _mentioned(setting, tree) for name in names)


def _mentioned(setting: Setting, tree: Syntax) -> set[str]:
    return {name for known in connected(setting, naming.variables(tree)) for name in known.mentions}
