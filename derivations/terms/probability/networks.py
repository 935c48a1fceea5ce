"""What a `Probability` stands for. A joint is a product of conditionals, and each call a ratio of its marginals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, permutations, product

from ..algebra import Div
from ..budget import budget
from ..build import add, multiply, subtract
from ..conditions import Relation
from ..node import Node, Statement, Term
from ..shapes import shape_of
from ..statements import Given, MassFunction, Step
from ..substitution import fresh, substitute
from ..symbols import ONE, SCALAR, ZERO, Apply, Domain, Number, Range, Shape, Symbol
from ..traversal import free_symbols
from . import structure
from .nodes import Density, Probability, Separated, Setting
from .opening import calls_in, domain_of, for_all, normalised, refuse, rewritten, total_over, unquantified


@dataclass(frozen=True)
class Formula:
    """A given that states one conditional at all values."""

    call: Probability
    body: Term
    given: Given
    is_normalised: bool  # evidently

    @property
    def conditions(self) -> structure.Names:
        return frozenset(each.variable for each in self.call.given)


@dataclass
class Network:
    joint: str
    domains: dict[str, Domain]
    parents: structure.Parents
    formulas: dict[str, Formula]
    stated: list[Given]  # the independences that it is built on
    coins: set[str]  # the variables that are 0 or 1, and are written at those values
    masses: dict[Statement, None] = field(default_factory=dict)  # what the conditionals that were used are

    def value(self, call: Probability) -> Term:
        top, bottom = (self._marginal(each, call) for each in (call.settings, call.given))
        above, below = ([each for each in own if each not in other] for own, other in ((top, bottom), (bottom, top)))
        return Div(multiply(*above), multiply(*below)) if below else multiply(*above)

    def _marginal(self, settings: Sequence[Setting], call: Probability) -> list[Term]:
        """Its factors. Only ancestors count, since each conditional sums to one; the last of them is summed first."""
        values = {each.variable: each.value for each in settings}
        if len(values) < len(settings):
            raise refuse("one variable is named twice")
        needed = structure.with_ancestors(self.parents, values)
        hidden = {
            each: fresh(Symbol(f"{{{each}}}", self.domains[each]), [call]) for each in needed if each not in values
        }
        factors = [self._conditional(each, values | hidden, call.parameters) for each in needed]
        for variable in reversed(hidden.values()):
            inside = [each for each in factors if variable in free_symbols(each)]
            factors = [*(each for each in factors if each not in inside), total_over([variable], multiply(*inside))]
        return factors

    def _conditional(self, variable: str, values: dict[str, Term], parameters: tuple[Term, ...]) -> Term:
        if (formula := self.formulas.get(variable)) is not None:
            names = [each.value for each in formula.call.settings] + list(formula.call.parameters)
            points = [values[each.variable] for each in formula.call.settings] + list(parameters)
            symbols = [each for each in names if isinstance(each, Symbol)]
            if not formula.is_normalised:
                self.masses |= dict.fromkeys(normalised(formula.body, symbols, [0]))
            return substitute(formula.body, dict(zip(symbols, points, strict=True)))
        names_in_order = [variable, *(each for each in self.parents if each in self.parents[variable])]
        domains = [self.domains[each] for each in names_in_order] + [domain_or_shape(each) for each in parameters]
        symbol = Symbol(table_name(self.joint, names_in_order[:1], names_in_order[1:]), parameters=tuple(domains))
        symbol = replace(symbol, subscripts=0, bar=1 if domains[1:] else None)
        own, *conditions = (*(values[each] for each in names_in_order), *parameters)
        if variable in self.coins:
            return self._of_two(replace(symbol, parameters=symbol.parameters[1:], bar=None), own, tuple(conditions))
        self.masses[MassFunction(symbol, (0,))] = None
        return Apply(symbol, (own, *conditions))

    def _of_two(self, chance: Symbol, value: Term, conditions: tuple[Term, ...]) -> Term:
        """By the chance of 1, so that the two masses add up to one as they stand."""
        anywhere = _placeholders(chance)
        general, own = (Apply(chance, each) if each else chance for each in (anywhere, conditions))
        self.masses |= {for_all(anywhere, Relation("<", *pair)): None for pair in ((ZERO, general), (general, ONE))}
        return add(multiply(value, own), multiply(subtract(ONE, value), subtract(ONE, own)))


def table_name(joint: str, of: Sequence[str], given: Sequence[str]) -> str:
    letter = f"{{{joint}}}" if "_" in joint else joint
    return letter + "_{" + ", ".join(of) + (r" \mid " + ", ".join(given) if given else "") + "}"


def domain_or_shape(value: Term, stated: Domain | None = None) -> Domain:
    return domain_of(value) or stated or shape_of(value)


def _is_normalised(body: Term, point: Term, step: Step) -> bool:
    """Whether it is a law's density, a mass function, or another joint's conditional, of the same value."""
    others: tuple[Node, ...]
    match body:
        case Density(law, at):
            others = (law,)
        case Probability(_, (only,), given, parameters):
            at, others = only.value, (*given, *parameters)
        case Apply(symbol, (at, *rest)) if any(each.statement == MassFunction(symbol, (0,)) for each in step.givens):
            others = tuple(rest)
        case _:
            return False
    return at == point and not any(point in free_symbols(each) for each in others)


def networks(step: Step, exact: bool, hidden: Mapping[str, Domain]) -> Iterator[tuple[Step, list[Given]]]:
    """The step in mass functions, with the givens that are built into those.

    If `exact`, each instance of that is one of the step. Otherwise the reverse holds, which is what a proof needs.
    `hidden` has the domains of variables that no call may name.
    """
    joints = list(dict.fromkeys(call.joint for call in calls_in(step)))
    equations = [each for given in step.givens if isinstance(each := unquantified(given.statement)[1], Relation)]
    joints = structure.preferred_order(
        joints,
        (
            (each.lhs.joint, call.joint)
            for each in equations
            if isinstance(each.lhs, Probability)
            for call in calls_in(each.rhs)
        ),
    )
    choices = [list(_networks_of(joint, step, exact, joints[:at], hidden)) for at, joint in enumerate(joints)]
    for chosen in islice(product(*choices), budget().factorisations):
        built = [
            each for network in chosen for each in (*network.stated, *(f.given for f in network.formulas.values()))
        ]
        kept = [each for each in step.givens if each not in built and not isinstance(each.statement, Separated)]
        lowered = Step(step.claim, tuple(kept))
        # A formula mentions only later joints, so that one pass in this order opens them all.
        for network in chosen:
            lowered = _in_network(lowered, replace(network, masses={}))
        yield lowered, built


def _in_network(step: Step, network: Network) -> Step:
    def opened(part: Node) -> Term | None:
        return network.value(part) if isinstance(part, Probability) and part.joint == network.joint else None

    step = rewritten(step, opened)
    return Step(step.claim, (*map(Given, network.masses), *step.givens))


def _networks_of(
    joint: str, step: Step, exact: bool, earlier: list[str], hidden: Mapping[str, Domain]
) -> Iterator[Network]:
    stated = {each: found for each in step.givens if (found := _independences(each.statement, joint))}
    facts = [fact for found in stated.values() for fact in found]
    formulas = [f for each in step.givens if each not in stated and (f := _formula(each, step, joint, earlier))]
    calls = [call for call in calls_in(step) if call.joint == joint]
    if len({len(call.parameters) for call in calls}) > 1:
        raise refuse(f"{joint} has parameters in some places only")
    domains = domains_in(calls)
    while more := {name for fact in facts if _among(fact, domains) for name in fact.given} - domains.keys():
        domains |= {name: hidden.get(name, SCALAR) for name in sorted(more)}
    facts = [each for fact in facts if (each := _among(fact, domains))]
    numbered = (each.variable for call in calls for each in call.settings if isinstance(each.value, Number))
    coins = {name for name in numbered if domains[name] == Range(ZERO, ONE)}
    first = structure.preferred_order(list(domains), _wishes(calls, formulas, facts))
    # A bound may be plain in one order only, where the conditional that it is about is a factor.
    is_bound = not exact and getattr(step.claim, "sign", "=") != "=" and len(first) == 2
    is_small = (facts or is_bound) and len(first) < budget().joint_arguments
    graphs = [structure.needed_parents(order, facts) for order in (permutations(first) if is_small else [first])]
    made = [_with_formulas(parents, formulas, facts, exact) for parents in graphs]
    made.sort(key=lambda each: (-len(each[1]), sum(map(len, each[0].values())) * (-1 if exact else 1)))
    # Networks with the same edges, whichever way they point, mostly say the same.
    distinct = {frozenset(frozenset((a, b)) for a in each[0] for b in each[0][a]): each for each in reversed(made)}
    chosen = sorted(distinct.values(), key=made.index)[: budget().factorisations if facts else 1]
    for parents, used in made if is_bound else chosen:
        yield Network(joint, domains, parents, used, list(stated), set() if exact else coins)


def _independences(statement: Statement, joint: str) -> list[Separated]:
    found = [statement] if isinstance(statement, Separated) else structure.stated_independences(statement)
    return [each for each in found if each.joint == joint]


def _among(fact: Separated, variables: dict[str, Domain]) -> Separated | None:
    """A variable that no call names can be left out of either side."""
    left, right = (tuple(each for each in side if each in variables) for side in (fact.left, fact.right))
    return replace(fact, left=left, right=right) if left and right else None


def _formula(given: Given, step: Step, joint: str, earlier: list[str]) -> Formula | None:
    variables, equation = unquantified(given.statement)
    sides = (equation.lhs, equation.rhs) if isinstance(equation, Relation) and equation.sign == "=" else ()
    for call, body in permutations(sides, 2):
        if isinstance(call, Probability) and call.joint == joint and len(call.of) == 1:
            points = [*(each.value for each in call.settings), *call.parameters]
            is_general = len(set(points)) == len(points) and set(points) == set(variables)
            if is_general and not any(each.joint in (joint, *earlier) for each in calls_in(body)):
                return Formula(call, body, given, _is_normalised(body, points[0], step))
    return None


def domains_in(calls: Sequence[Probability]) -> dict[str, Domain]:
    found: dict[str, dict[Domain, None]] = {}
    for setting in (each for call in calls for each in call.settings):
        own = found.setdefault(setting.variable, {})
        own |= dict.fromkeys(filter(None, [domain_of(setting.value)]))
    for setting in (each for call in calls for each in call.settings):
        found[setting.variable] = found[setting.variable] or {setting.domain or shape_of(setting.value): None}
    for name, own in found.items():
        if len(own) > 1:
            is_real = all(isinstance(each, Shape) for each in own)
            raise refuse(f"{name} has values of different {'shapes' if is_real else 'sets'}")
    return {name: next(iter(own)) for name, own in found.items()}


def _wishes(
    calls: Sequence[Probability], formulas: Sequence[Formula], facts: Sequence[Separated]
) -> Iterator[tuple[str, str]]:
    """What is only ever conditioned on comes first. Then the author's own conditionals are those of the network."""
    names = dict.fromkeys(each.variable for call in calls for each in call.settings)
    always = [name for name in names if all(name in [each.variable for each in call.given] for call in calls)]
    yield from product(always, names)
    for formula in formulas:
        yield from product(formula.conditions, [formula.call.of[0].variable])
    for fact in facts:
        yield from product(fact.given + fact.right, fact.left)
    for call in calls:
        yield from product([each.variable for each in call.given], [each.variable for each in call.of])
    for call in sorted(calls, key=lambda call: len(call.settings)):
        yield from product(
            [each.variable for each in call.settings], [name for name in names if name not in _names(call)]
        )


def _names(call: Probability) -> list[str]:
    return [each.variable for each in call.settings]


def _with_formulas(
    parents: structure.Parents, formulas: Sequence[Formula], facts: Sequence[Separated], exact: bool
) -> tuple[structure.Parents, dict[str, Formula]]:
    """A formula is a conditional of the network if it conditions on earlier variables, and on all that matter."""
    order, used = list(parents), dict[str, Formula]()
    parents = structure.allowed_parents(parents, facts) if exact else dict(parents)
    for formula in formulas:
        variable, conditions = formula.call.of[0].variable, formula.conditions
        if variable not in used and conditions <= set(order[: order.index(variable)]):
            changed = parents | {variable: conditions}
            if structure.allowed_parents(changed, facts) == changed if exact else parents[variable] <= conditions:
                parents, used[variable] = changed, formula
    return parents, used


def apart(call: Probability, masses: dict[Statement, None]) -> Term:
    """The call as a mass function that has nothing to do with those of other variables. That is enough for a proof."""
    of, given = (sorted(side, key=lambda each: each.variable) for side in (call.of, call.given))
    singles = [each for each in of + given if each.last is None]
    places = [end for each in of + given for end in (each.index, each.last) if end is not None]
    names = (
        [f"{each.variable}:{each.value!r}" if each.last else each.variable for each in side] for side in (of, given)
    )
    domains = [domain_or_shape(each.value, each.domain) for each in singles] + list(
        map(domain_or_shape, call.parameters)
    )
    symbol = Symbol(table_name(call.joint, *names), parameters=(*domains, *[shape_of(each) for each in places]))
    if all(each.last is None for each in of):
        masses[MassFunction(symbol, tuple(range(len(of))))] = None
    else:
        masses[normalised(Apply(symbol, values := _placeholders(symbol)), values, [])[0]] = None
    return Apply(symbol, (*(each.value for each in singles), *call.parameters, *places))


def _placeholders(symbol: Symbol) -> tuple[Symbol, ...]:
    return tuple(Symbol(f"s_{{{at + 1}}}", domain) for at, domain in enumerate(symbol.parameters))
