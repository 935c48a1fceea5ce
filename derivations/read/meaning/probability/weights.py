"""A distribution where it is named without a point: under a mean, or in an entropy or a divergence."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from derivations import terms as t

from ...formula import Syntax
from .. import customs
from ..drafting import sums
from ..drafting.reader import Reader, unread
from ..names import head, plain_name
from ..shapes.drafts import OPEN
from ..spelling import spelled
from ..usage import Use
from . import laws
from .densities import as_stretch, end_of, family_of
from .known import known, variable_name
from .notation import Argument, Call, arguments, as_call, calls_within, member_tree

_DOT = "*"  # as the parser spells \cdot and \bullet
POINT = Syntax("name", r"\xi")  # the variable of a distribution that is never written with one


class Weight(NamedTuple):
    variables: tuple[Syntax, ...]
    mass: Syntax  # a call at those, or a law, or a member of a vector of probabilities


def own_variables(reader: Reader, tree: Syntax) -> tuple[Syntax, ...]:
    """Those that a distribution is written with here, or else wherever its letter is called, if that agrees."""
    if found := laws.written_law(tree):
        return () if laws.is_law(tree) else found[1].of
    if call := as_call(tree):
        return () if call.of[0].is_a("name", _DOT) else call.of
    lists = dict.fromkeys(each.of for each in _calls_of(reader, tree) if all(map(head, each.of)))
    stems = {tuple(known(reader.scope).variable(spelled(each)) for each in own) for own in lists}
    return next(iter(lists)) if len(stems) == 1 else ()


def _calls_of(reader: Reader, callee: Syntax) -> list[Call]:
    """With this very subscript, or else with any. Those in the formula at hand come before all others."""
    usage, lone = reader.scope.usage, head(callee)
    if lone is None:
        return []
    if near := [each for each in calls_within(reader.formula or callee) if each.callee == callee.bare]:
        return near
    own = [call for tree in usage.details(Use.CALLED, lone.whole) if (call := as_call(tree))]
    return own or [each._replace(callee=callee) for each in known(reader.scope).calls if each.letter == lone.name]


def is_vector(reader: Reader, tree: Syntax) -> bool:
    """p for p_1, ..., p_K."""
    name = plain_name(tree)
    return name is not None and reader.scope.is_indexed(name) and not _calls_of(reader, tree)


def weight(reader: Reader, tree: Syntax, variables: Sequence[Syntax]) -> Weight:
    tree, it = tree.bare, known(reader.scope)
    tree = it.laws.get(getattr(head(tree), "whole", ""), tree) if not as_call(tree) else tree
    if laws.written_law(tree) or laws.written_law(tree, is_expected=bool(as_call(tree))):
        return Weight(tuple(variables), tree)
    if call := as_call(tree):
        is_open = call.of[0].is_a("name", _DOT) or len(call.of) == len(variables)
        return Weight(tuple(variables), (call._replace(of=tuple(variables)) if is_open else call).tree)
    if head(tree) is None:
        raise unread("this distribution is not read", tree)
    if is_vector(reader, tree):
        return Weight(tuple(variables), member_tree(tree.text, variables[0]))
    wanted = [it.variable(spelled(each)) for each in variables]
    alike = [each for each in _calls_of(reader, tree) if [it.variable(spelled(own)) for own in each.of] == wanted]
    defined = [each.heading for each in reader.scope.entities(customs.probability_name(spelled(tree))) if each.heading]
    fitting = [
        Call(tree, each.arguments[: each.bar], each.arguments[each.bar :] if each.bar else ()) for each in defined
    ]
    usual = min(
        alike or [each for each in fitting if len(each.of) == len(variables)],
        key=lambda each: len(each.given),
        default=Call(tree, ()),
    )
    return Weight(tuple(variables), usual._replace(of=tuple(variables)).tree)


def mass_of(reader: Reader, own: Weight) -> t.Term:
    if laws.written_law(own.mass, is_expected=bool(as_call(own.mass))) and not _is_defined(reader, own.mass):
        if len(own.variables) != 1:
            raise unread("a named law of several variables is not read here", own.mass)
        return t.Density(laws.law(reader, own.mass), reader.term(own.variables[0]))
    if call := as_call(own.mass):
        known(reader.scope).masses.add(call.letter)
    return reader.term(own.mass)


def _is_defined(reader: Reader, call: Syntax) -> bool:
    lone = head(call)
    return lone is not None and reader.scope.function(lone) is not None


def under(reader: Reader, own: Weight, body: Callable[[t.Term], t.Term]) -> t.Term:
    """The mean under the weight of what `body` reads, with the variables bound. It is handed the mass."""
    found = arguments(own.variables)
    if found is None or any(each.variable is not each.value for each in found):
        raise unread("the variables of this distribution are not read", own.mass)
    binders: list[t.Symbol | tuple[t.Symbol, t.Term, t.Term]] = []
    with ExitStack() as stack:
        for each in found:
            binders.append(binder := _binder(reader, each, own))
            stack.enter_context(
                reader.binding({spelled(each.variable): binder} if isinstance(binder, t.Symbol) else {})
            )
        mass = mass_of(reader, own)
        term = body(mass)
    for binder in reversed(binders):
        if isinstance(binder, t.Symbol):
            term = t.Under(binder, mass, t.Expectation(term))
        else:
            term = t.OverPaths("sum", *binder, t.multiply(mass, term))
        mass = t.ONE
    return term


def _binder(reader: Reader, argument: Argument, own: Weight) -> t.Symbol | tuple[t.Symbol, t.Term, t.Term]:
    scope, it, name = reader.scope, known(reader.scope), spelled(argument.variable)
    variable = it.variable(variable_name(it, argument))
    if stretch := as_stretch(reader, argument):
        assert stretch.index is not None
        family = family_of(reader, stretch.holder)
        return family, end_of(reader, family, stretch.index), end_of(reader, family, stretch.last or stretch.index)
    if argument.last:
        raise unread("a mean over a stretch of a sequence is not read here", argument.variable)
    declared = scope.domain(name)
    is_real = scope.usage.has(Use.VARIED, name) or (isinstance(declared, t.Shape) and scope.is_declared(name))
    is_table = own.mass.kind == "sub" or (
        _is_defined(reader, own.mass) and not is_real and _takes_any(reader, own.mass)
    )
    if not laws.written_law(own.mass) and (
        variable in it.domains or scope.is_index(name) or is_table or not isinstance(declared, t.Shape)
    ):
        return sums.index_without_limits(reader, name)
    return t.Symbol(name, declared if isinstance(declared, t.Shape) else OPEN)


def _takes_any(reader: Reader, call: Syntax) -> bool:
    """Whether the defined density neither computes with its variable nor hands it on, so that any set will do."""
    lone = head(call)
    entity = lone and reader.scope.function(lone)
    relation = getattr(entity and entity.origin, "relation", None)
    if not entity or not entity.heading or relation is None:
        return True
    body, calls = relation.bare.parts[1], known(reader.scope).calls
    is_of_densities = any(each in calls for each in calls_within(body))
    return not is_of_densities and not sums.is_computed_with(spelled(entity.heading.arguments[0]), body)
