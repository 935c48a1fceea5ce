"""Building a joint law that has the stated laws and independences, and is otherwise as dependent as it is drawn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, islice
from math import prod

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import ZERO
from ..evaluate.joint import Joint, Link, Recipe, Source, random_symbols
from ..evaluate.scope import Scope
from . import rewriting
from .choices import Choices
from .problem import Condition, Declaration, Problem
from .values import Drawer

_LABEL = "joint law"
_MOST_GROUPS = 200


@dataclass(frozen=True)
class _Separation:
    """Sets of sources that must be mutually independent, once those that are `observed` are held fixed."""

    parts: list[set[Source]]
    observed: frozenset[Source] = frozenset()

    def forbids(self, group: tuple[Source, ...]) -> bool:
        """Sources that are dependent only all together may straddle parts, if one of them lies outside every part."""
        places = self._places(group)
        return None not in places and len(places) > 1

    def allows_star(self, centre: Source, arms: list[Source]) -> bool:
        """Sources that each depend on one centre depend on each other, unless that is observed."""
        return centre in self.observed or len(self._places((centre, *arms)) - {None}) < 2

    def _places(self, group: Iterable[Source]) -> set[int | None]:
        free = (source for source in group if source not in self.observed)
        return {next((at for at, part in enumerate(self.parts) if source in part), None) for source in free}


def build_joint(scope: Scope, problem: Problem, choices: Choices) -> list[Condition]:
    """Fills in `scope.joint`. Gives back the independences that its structure does not ensure, to be checked."""
    joint = scope.joint
    laws = list(dict.fromkeys(problem.laws.values()))
    has_normal = any(law.law is not None and law.law.name == "normal" for law in laws)
    separations = []
    for law in laws:
        members = _members(scope, problem, law, choices, has_normal)
        joint.members |= {symbol: {each.key: each for each in members} for symbol in random_symbols(law)}
        joint.sources += members
    for source in joint.sources:
        source.parents = joint.sources_in(scope.bind(source.indices), rewriting.law_terms(source.statement))
    _sort(joint)
    unsure: list[Condition] = []
    for law in laws:
        if law.members != "unrelated":
            members = list(joint.members[random_symbols(law)[0]].values())
            # With random parameters, "independent" can only mean given those.
            shared = [parent for each in members for parent in each.parents if parent not in members]
            parts = [set(joint.with_ancestors([each], stop=shared)) for each in members]
            if not _are_disjoint(parts):
                raise t.Unsupported(
                    f"the members of `{t.latex(law.variable)}` are independent, yet depend on each other"
                )
            separations.append(_Separation(parts))
    for statement, label in problem.independences:
        found = list(_separations(scope, statement))
        separations += found
        if not all(_are_disjoint(each.parts) for each in found):
            unsure.append(Condition(statement, label, statement))
    if choices.style != "generic" or not any(map(_says_uncorrelated, problem.conditions)):
        _couple(scope, separations, choices)
    return unsure


def _says_uncorrelated(condition: Condition) -> bool:
    """Hardly any joint meets that but the independent one, so the first instances take it."""
    match rewriting.unquantified(condition.statement)[1]:
        case t.Relation("=", t.Covariance() | t.Expectation(t.Mul()), t.ZERO | t.Zeros()):
            return True
    return False


def _sort(joint: Joint) -> None:
    try:
        joint.sources = list(TopologicalSorter({each: each.parents for each in joint.sources}).static_order())
    except CycleError:
        raise t.Unsupported("the laws of the random variables depend on each other in a circle") from None


def _are_disjoint(parts: list[set[Source]]) -> bool:
    return sum(map(len, parts)) == len(set().union(*parts))


def _members(scope: Scope, problem: Problem, law: t.Random, choices: Choices, has_normal: bool) -> list[Source]:
    indices = rewriting.indices_of(law)
    members: list[Source] = []
    for inner in scope.each(indices, truncate=True):
        shared = members and law.members == "iid"
        recipe = None if law.law else members[0].recipe if shared else _recipe(inner, problem, law, choices, has_normal)
        members.append(Source(law, {index: inner.value(index) for index in indices}, recipe))
    return members


def _recipe(scope: Scope, problem: Problem, law: t.Random, choices: Choices, has_normal: bool) -> Recipe:
    symbols = random_symbols(law)
    label = symbols[0].name
    declarations = [problem.declarations.get(symbol, Declaration()) for symbol in symbols]
    drawers = [Drawer(scope, symbol, own, choices) for symbol, own in zip(symbols, declarations, strict=True)]
    # Two points tie the fourth moment to the third, so three must occur; one point is a constant.
    count = (2, 3, 3, 3, 2, 1 if choices.style in ("simple", "binary") else 3)[choices.below(label, 6)]
    points = [m.block([[drawer.value()] for drawer in drawers]) for _ in range(count if law.covariance is None else 1)]
    size = len(m.entries_of(points[0]))
    weights = [choices.positive(label) for _ in range(len(points) if law.covariance is None else size)]
    steps = [choices.positive(label) for _ in range(0 if law.covariance is None else size)]
    rest = choices.positive(label) if count == 3 else ZERO
    unbounded = all(each == Declaration() for each in declarations)
    real = all(isinstance(each.domain, t.Shape) and each.domain.is_column for each in symbols)
    return Recipe(points, weights, steps, rest, has_normal and unbounded and real and choices.below(label, 3) == 2)


def _separations(scope: Scope, statement: t.Statement) -> Iterator[_Separation]:
    variables, claim = rewriting.unquantified(statement)
    assert isinstance(claim, t.Independent)
    joint = scope.joint
    for inner in scope.each(variables, truncate=True):
        own = [joint.sources_in(inner, [part]) for part in claim.parts]
        observed = joint.sources_in(inner, claim.given)
        whole = all(isinstance(each, t.Symbol | t.Apply) for each in claim.given) and all(
            len(random_symbols(each.statement)) == 1 for each in observed
        )
        parts = [set(joint.with_ancestors(each, stop=observed if whole else ())) for each in own]
        # What is observed must not be a common effect of the parts, so it and its causes stand apart from them all.
        yield _Separation([*parts, set(joint.with_ancestors(observed))], frozenset(observed if whole else ()))


def _couple(scope: Scope, separations: list[_Separation], choices: Choices) -> None:
    joint = scope.joint
    roots = [each for each in joint.sources if not each.parents and not each.statement.given and each.bump]
    if len(roots) < 2 or not (mode := choices.below(_LABEL, 6)):
        return
    groups = [
        group
        for size in ((3, 2) if mode == 5 else (2,))
        for group in islice(combinations(roots, size), _MOST_GROUPS)
        if not any(each.forbids(group) for each in separations)
    ]
    while groups:
        largest = [each for each in groups if len(each) == len(groups[0])]
        group = largest[choices.below(_LABEL, len(largest))]
        groups = [each for each in groups if not set(each) & set(group)]
        if len(group) == 2 and mode < 4 and all(each.name == "normal" for each in group):
            own, other = (
                m.column([choices.real(_LABEL) or fmpq(1) for _ in range(_length(scope, each))]) for each in group
            )
            group[0].link, group[0].parents = Link(group[1], own, other), [group[1]]
        else:
            joint.tilts.append(group)
    if mode % 2:
        _add_second_arms(joint, roots, separations)
    _sort(joint)


def _add_second_arms(joint: Joint, roots: list[Source], separations: list[_Separation]) -> None:
    """Two sources that are independent only given a third both depend on it."""
    centres = {source for each in separations for source in each.observed}
    tied = {source for group in joint.tilts for source in group}
    idle = [each for each in roots if each.is_finite and each not in tied]
    for pair in [each for each in joint.tilts if len(each) == 2 and all(source.is_finite for source in each)]:
        for centre, arm in (pair, pair[::-1]):
            if idle and centre in centres and all(each.allows_star(centre, [arm, idle[0]]) for each in separations):
                joint.tilts.append((centre, idle.pop(0)))
                break


def _length(scope: Scope, source: Source) -> int:
    return prod(scope.size(t.shape_of(source.statement.variable)))


def at_an_outcome(scope: Scope, choices: Choices) -> Scope:
    """With a value that can occur for every random symbol."""
    for source in scope.joint.sources:
        label = f"outcome of {random_symbols(source.statement)[0].name}"
        if source.is_finite:
            outcomes = source.outcomes(scope)
            value = outcomes[choices.below(label, len(outcomes))][0]
        else:
            noise = [choices.real(label) for _ in range(_length(scope, source))]
            value = source.infinite_law(scope).point(noise)
        scope = source.assign(scope, value)
    return scope
