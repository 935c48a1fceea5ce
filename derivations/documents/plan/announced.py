"""After "its derivative is", the words define the new name, and its formula must agree with them."""

from derivations.read.forms import Syntax, announcing, layout, naming
from derivations.read.meaning.facts import Holds

from ..environment import Kind, Known
from .links import Setting
from .relevance import connected
from .solving import Objective


def definition_in_words(setting: Setting, objective: Objective | None) -> Syntax | None:
    said, defined, left = setting.statement.announced, setting.defined, setting.statement.chain.sides[0]
    if said is None or defined is None or defined.primitive or setting.definition:
        return None
    if said.notion in (announcing.DERIVATIVE, announcing.LOGARITHM):
        if objective is None or (objective.name and layout.has_derivative(objective.name)):
            return None
        is_new = set(defined.subjects).isdisjoint(naming.variables(objective.body))
        if said.notion == announcing.LOGARITHM:
            return announcing.as_logarithm(left, objective.name, objective.body) if is_new else None
        return announcing.as_derivative(left, said, objective.name, objective.body) if is_new else None
    subject = _said_of(setting, said.of)
    if subject is None or (not isinstance(subject.fact, Holds) and said.notion == announcing.DENSITY):
        return None
    variable, law = layout.sides(subject.trees[0])
    if said.notion == announcing.DENSITY:
        return announcing.as_density(left, law)
    behind = connected(setting, naming.variables(variable))
    is_determined = any(each.kind is Kind.LAW and isinstance(each.fact, Holds) for each in behind)
    is_parameter = any(each.mentions.intersection(defined.subjects[-1:]) for each in behind)
    return announcing.as_moment(left, said, variable) if is_determined and not is_parameter else None


def _said_of(setting: Setting, variable: Syntax | None) -> Known | None:
    """The law or definition of this variable. "Its" means the one that was spoken of last."""
    environment = setting.environment
    if variable is None:
        knowns = [each for each in environment if each.stamp.part == setting.stamp.part]
    else:
        knowns = [each for name in naming.variables(variable)[:1] for each in environment.about(name)]
    stated = (each for each in knowns if each.kind in (Kind.LAW, Kind.DEFINITION) and layout.sides(each.trees[0])[1:])
    meant = (each for each in stated if variable in (None, layout.sides(each.trees[0])[0]))
    last = max(meant, key=lambda each: each.stamp, default=None)
    return last if last and layout.is_name(layout.sides(last.trees[0])[0]) else None
