"""From independences among named variables to a network: an order of the variables, and the parents of each."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, permutations

from ..algebra import Div, Mul, Product
from ..conditions import Relation
from ..node import Statement, Term
from ..symbols import Range, Symbol
from .lines import place_of
from .nodes import Depends, Probability, Separated
from .opening import calls_in, unquantified

Names = frozenset[str]
Parents = dict[str, Names]  # in an order that puts parents first


def stated_independences(statement: Statement) -> list[Separated]:
    """Those that an equation between products of conditionals states, for all values, if it states nothing else."""
    variables, equation = unquantified(statement)
    if not isinstance(equation, Relation) or equation.sign != "=":
        return []
    factors = [*_factors(equation.lhs, 1), *_factors(equation.rhs, -1)]
    calls = [(call, power) for call, power in factors if isinstance(call, Probability)]
    if len(calls) < len(factors) or len({(call.joint, call.parameters) for call, _ in calls}) > 1:
        return []
    values = {(each.variable, each.value, each.index) for call, _ in calls for each in call.settings}
    names, points, indices = (set(column) for column in zip(*values, strict=True))
    is_general = {*points, *calls[0][0].parameters} == set(variables) and indices == {None}
    if not is_general or not len(values) == len(names) == len(points):
        return []
    exponents: Counter[Names] = Counter()
    for call, power in calls:
        exponents[frozenset(each.variable for each in call.settings)] += power
        exponents[frozenset(each.variable for each in call.given)] -= power
    return _peeled({names: count for names, count in exponents.items() if count and names}, calls[0][0].joint)


def _factors(term: Term, power: int) -> Iterator[tuple[Term, int]]:
    match term:
        case Mul(factors):
            yield from (each for factor in factors for each in _factors(factor, power))
        case Div(top, bottom):
            yield from (*_factors(top, power), *_factors(bottom, -power))
        case _:
            yield term, power


def _peeled(exponents: dict[Names, int], joint: str) -> list[Separated]:
    """Reads one marginal as a product of conditionals, by summing out, in turn, what only one factor has."""
    whole = frozenset[str]().union(*exponents)
    if abs(side := exponents.pop(whole, 0)) != 1:
        return []
    factors = Counter({names: -side * count for names, count in exponents.items()})
    found = []
    while factors != {whole: 1}:
        owns = ((names, names.difference(*(each for each in factors if each != names))) for names in factors)
        names, own = next(((names, own) for names, own in owns if factors[names] == 1 and own), (whole, frozenset()))
        if not own:
            return []
        # Summing the equation over `own` leaves the same equation for the smaller marginal.
        found.append(Separated(joint, *(tuple(sorted(each)) for each in (own, whole - names, names - own))))
        whole -= own
        factors.update({names: -1, names - own: 1})
        factors = Counter({names: count for names, count in factors.items() if count and names})
    return found


def preferred_order(variables: Sequence[str], wishes: Iterable[tuple[str, str]]) -> list[str]:
    """Each wish that one variable precede another is granted, unless earlier wishes rule it out."""
    before: dict[str, set[str]] = {each: set() for each in variables}
    for first, second in wishes:
        if first != second and second not in before[first]:
            for each in variables:
                if each == second or second in before[each]:
                    before[each] |= {first, *before[first]}
    return sorted(variables, key=lambda each: len(before[each]))


def needed_parents(order: Sequence[str], facts: Sequence[Separated]) -> Parents:
    """The chain rule, less the conditions that the facts let it drop. Whatever meets the facts factorises so."""
    parents = {}
    for at, variable in enumerate(order):
        kept = frozenset(order[:at])
        while idle := next(filter(None, (_idle(variable, kept, fact) for fact in facts)), None):
            kept -= idle
        parents[variable] = kept
    return parents


def _idle(variable: str, conditions: Names, fact: Separated) -> Names:
    """The conditions that make no difference beside the rest, by weak union."""
    own, other = (fact.left, fact.right) if variable in fact.left else (fact.right, fact.left)
    applies = variable in own and set(fact.given) <= conditions <= {*fact.given, *own, *other}
    return conditions.intersection(other) if applies else frozenset()


def allowed_parents(parents: Parents, facts: Sequence[Separated]) -> Parents:
    """As many of these edges as leave every fact true. Whatever factorises so meets the facts."""
    if all(_separates(parents, fact) for fact in facts):
        return parents
    kept: Parents = dict.fromkeys(parents, frozenset())
    for variable, own in parents.items():
        for parent in [each for each in reversed(parents) if each in own]:
            if all(_separates(more := kept | {variable: kept[variable] | {parent}}, fact) for fact in facts):
                kept = more
    return kept


def with_ancestors(parents: Parents, variables: Collection[str]) -> list[str]:
    found = set(variables)
    for each in reversed(parents):
        if each in found:
            found |= parents[each]
    return [each for each in parents if each in found]


def _separates(parents: Parents, fact: Separated) -> bool:
    """In the moral graph of the ancestors, every path from one side to the other meets what is given."""
    families = [{each, *parents[each]} for each in with_ancestors(parents, fact.left + fact.right + fact.given)]
    edges = [set(pair) for family in families for pair in combinations(family.difference(fact.given), 2)]
    reached = set(fact.left)
    while more := {each for edge in edges if edge & reached for each in edge} - reached:
        reached |= more
    return reached.isdisjoint(fact.right)


def stated_dependences(statement: Statement) -> Sequence[Statement]:
    """The structure that an equation gives sequences: a factorisation of their joint, or a Markov property."""
    variables, equation = unquantified(statement)
    if not isinstance(equation, Relation) or equation.sign != "=":
        return []
    for whole, other in permutations((equation.lhs, equation.rhs)):
        if isinstance(whole, Probability) and (
            found := _factorised(whole, other) or _forgetting(whole, other, variables)
        ):
            return found
    return []


def _factorised(whole: Probability, product: Term) -> list[Depends]:
    """p(x_{1:T}) = p(x_1) prod_t p(x_t | x_{t-1}), and the like."""
    plain = {each.variable for each in whole.given if each.index is None}
    if any(each.last is None for each in whole.of) or len(plain) < len(whole.given):
        return []
    found = []
    for factor, power in _factors(product, 1):
        index, body = (factor.index, factor.body) if isinstance(factor, Product) else (None, factor)
        for call, inner in _factors(body, power):
            if not isinstance(call, Probability) or inner != 1 or call.joint != whole.joint or len(call.of) != 1:
                return []
            if index is not None:
                reaches_the_end = isinstance(index.domain, Range) and index.domain.last == whole.of[0].last
                found.append(_rule(call, index) if reaches_the_end else None)
    rules = [each for each in found if each]
    return (
        rules
        if len(rules) == len(found) and sorted(e.variable for e in rules) == sorted(e.variable for e in whole.of)
        else []
    )


def _forgetting(whole: Probability, recent: Term, variables: tuple[Symbol, ...]) -> list[Depends]:
    """p(x_t | x_{1:t-1}) = p(x_t | x_{t-1}), for every t."""
    if not isinstance(recent, Probability) or (recent.joint, recent.of) != (whole.joint, whole.of) or len(whole.of) > 1:
        return []
    own = whole.of[0]
    if not (at := own.index and place_of(own.index)) or at.base not in variables or at.base is None:
        return []
    past = [each for each in whole.given if each.index is not None]
    is_past = all(each.variable == own.variable for each in past) and any(
        each.last and each.index and (first := place_of(each.index)) and first.base is None for each in past
    )
    ends = [place_of(each.last or each.index) for each in past if each.index]
    rule = _rule(recent, at.base) if is_past and at.moved(-1) in ends else None
    return [rule] if rule and all(name == own.variable for name, _ in rule.parents) else []


def _rule(call: Probability, index: Symbol) -> Depends | None:
    members = [each for each in call.settings if each.index is not None]
    places = [
        at for each in members if each.index and not each.last and (at := place_of(each.index)) and at.base == index
    ]
    if len(places) < len(members) or members[:1] != [call.of[0]] or any(at.offset > places[0].offset for at in places):
        return None
    lags = tuple((each.variable, places[0].offset - at.offset) for each, at in zip(members, places, strict=True))
    return Depends(call.joint, members[0].variable, lags[1:])


def independences_that_may_help(claim: Statement) -> Iterator[Separated]:
    """Between two of its variables, given all the others and then given none."""
    calls = list(calls_in(claim))
    for joint in dict.fromkeys(call.joint for call in calls):
        settings = [each for call in calls if call.joint == joint for each in call.settings]
        names = list(dict.fromkeys(each.variable for each in settings))
        if any(each.index for each in settings):
            continue
        for first, second in combinations(names, 2):
            rest = tuple(each for each in names if each not in (first, second))
            yield from (Separated(joint, (first,), (second,), given) for given in dict.fromkeys((rest, ())))
