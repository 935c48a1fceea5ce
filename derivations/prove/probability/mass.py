"""Joint mass functions under hypotheses of conditional independence.

By the chain rule a joint is a product of conditionals, in any order of its arguments, and the hypotheses let each
conditional drop some of what it is conditioned on. In that form the hypotheses hold by themselves.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from derivations.terms import (
    Apply,
    Definition,
    Div,
    ForAll,
    Given,
    Marginal,
    MassFunction,
    Mul,
    Relation,
    Statement,
    Symbol,
    Term,
    multiply,
)
from derivations.terms.budget import budget

from ..analysis.subproofs import under
from ..translate import Scope
from .independence import Because, Fact, Independence

Places = frozenset[int]
Conditionals = tuple[tuple[int, tuple[int, ...]], ...]  # each position, with those that it is conditioned on


def holds_when_factorised(scope: Scope, claim: Statement) -> bool:
    if not scope.context.equations or scope.ring.explicit:
        return False  # another reading takes in the hypotheses
    for givens, because in _factorisations(scope.context.givens):
        if under(scope, givens, lambda inner: inner.proves(claim)):
            scope.ring.use(because)
            return True
    return False


def _factorisations(givens: Sequence[Given]) -> Iterator[tuple[list[Given], Because]]:
    """Other givens, in which a joint is defined by its conditionals, and the hypotheses from which they follow."""
    for declaration in givens:
        if (
            not isinstance(mass := declaration.statement, MassFunction)
            or len(mass.positions) > budget().joint_arguments
        ):
            continue
        joint = mass.symbol
        if len(mass.positions) < len(joint.parameters) or any(_defines(given, joint) for given in givens):
            continue
        stated = {given: facts for given in givens if (facts := _facts(given, joint))}
        if not stated:
            continue
        others = [given for given in givens if given != declaration and given not in stated]
        independence = Independence(fact for facts in stated.values() for fact in facts)
        for conditionals, because in _simplest_chains(len(joint.parameters), independence):
            yield [*_as_givens(joint, conditionals), *others], (declaration, *because)


def _defines(given: Given, symbol: Symbol) -> bool:
    return isinstance(given.statement, Definition) and given.statement.symbol == symbol


def _facts(given: Given, joint: Symbol) -> list[Fact[int]]:
    """The independencies that an equation between products of marginals states, if that is all that it states."""
    statement = given.statement
    if not isinstance(statement, ForAll) or not isinstance(equation := statement.statement, Relation):
        return []
    exponents: Counter[Places] = Counter()
    names: dict[int, Term] = {}
    sides = ((equation.lhs, 1), (equation.rhs, -1))
    if equation.sign != "=" or not all(_count(side, power, joint, exponents, names) for side, power in sides):
        return []
    is_general = all(
        name in statement.variables and isinstance(name, Symbol) and name.domain == joint.parameters[place]
        for place, name in names.items()
    )
    if not is_general or len(set(names.values())) < len(statement.variables) or len(set(names.values())) < len(names):
        return []
    return _peeled({places: count for places, count in exponents.items() if count and places}, given)


def _count(term: Term, power: int, joint: Symbol, exponents: Counter[Places], names: dict[int, Term]) -> bool:
    match term:
        case Mul(factors):
            return all(_count(factor, power, joint, exponents, names) for factor in factors)
        case Div(top, bottom):
            return _count(top, power, joint, exponents, names) and _count(bottom, -power, joint, exponents, names)
        case Apply(symbol, arguments) if symbol == joint:
            return _count(Marginal(joint, tuple(enumerate(arguments))), power, joint, exponents, names)
        case Marginal(symbol, of, given) if symbol == joint:
            exponents[frozenset(dict(of + given))] += power
            exponents[frozenset(dict(given))] -= power
            return all(names.setdefault(place, name) == name for place, name in of + given)
    return False


def _peeled(exponents: dict[Places, int], given: Given) -> list[Fact[int]]:
    """Reads one marginal as a product of conditionals, by summing out, in turn, what only one factor has."""
    whole = frozenset[int]().union(*exponents)
    if abs(side := exponents.pop(whole, 0)) != 1:
        return []
    factors = Counter({places: -side * count for places, count in exponents.items()})
    facts = []
    while factors != {whole: 1}:
        for places, count in factors.items():
            own = places.difference(*(other for other in factors if other != places))
            if count == 1 and own:
                break
        else:
            return []
        # Summing the equation over `own` leaves the same equation for the smaller marginal.
        facts.append(Fact((own, whole - places), places - own, (given,)))
        whole -= own
        factors.update({places: -1, places - own: 1})
        factors = Counter({places: count for places, count in factors.items() if count and places})
    return facts


def _simplest_chains(count: int, independence: Independence[int]) -> list[tuple[Conditionals, Because]]:
    def parents(place: int, earlier: Sequence[int]) -> tuple[tuple[int, ...], Because]:
        candidates = (kept for size in range(len(earlier) + 1) for kept in combinations(sorted(earlier), size))
        return next(
            (kept, why) for kept in candidates if (why := independence.holds([place], earlier, kept)) is not None
        )

    chains: dict[frozenset[Places], tuple[Conditionals, Because]] = {}
    for order in permutations(range(count)):
        found = [(place, *parents(place, order[:step])) for step, place in enumerate(order)]
        # Chains with the same maximal families say the same.
        families = {frozenset((place, *kept)) for place, kept, _ in found}
        key = frozenset(family for family in families if not any(family < other for other in families))
        chain = tuple((place, kept) for place, kept, _ in found), tuple(g for *_, why in found for g in why)
        if chain[1] and (key not in chains or _weight(chain[0]) < _weight(chains[key][0])):
            chains[key] = chain
    return sorted(chains.values(), key=lambda chain: _weight(chain[0]))[: budget().factorisations]


def _weight(conditionals: Conditionals) -> int:
    return sum(1 << len(kept) for _, kept in conditionals)


def _as_givens(joint: Symbol, conditionals: Conditionals) -> list[Given]:
    names = tuple(Symbol(f"s_{{#{place}}}", domain) for place, domain in enumerate(joint.parameters))
    factors: list[Term] = []
    statements: list[Statement] = []
    for place, kept in conditionals:
        arguments = tuple(names[each] for each in (place, *kept))
        symbol = Symbol(f"{joint.name}_{{#{place}}}", parameters=tuple(name.domain for name in arguments))
        factors.append(Apply(symbol, arguments))
        statements.append(MassFunction(symbol, (0,)))
    return [Given(statement) for statement in (*statements, Definition(joint, multiply(*factors), names))]
