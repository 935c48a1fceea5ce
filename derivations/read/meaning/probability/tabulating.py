"""Where a step has both moments and densities of the same variables, the moments as sums against those densities.

Likewise a step about a few events alone becomes algebra in the chances of their cells, a table to check by eye.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations, product

from derivations import terms as t
from derivations.terms.probability.opening import domain_of

from .. import customs
from ..drafting.reader import Reader
from ..premises import Premise, behind, definitions
from ..usage import Use
from .densities import DEFAULT
from .events import disjoint, event_named
from .linking import Step, all_calls, changed, name_of, own_calls, variable_groups

_MOST_EVENTS = 4


class _Untabulated(Exception):
    """A moment is conditional on something that is no variable."""


def plain_moments(tree: t.Node) -> list[t.Moment]:
    """All but the moments that name their own distribution."""
    named = {part.moment for part in t.walk(tree) if isinstance(part, t.Under)}
    return [part for part in t.walk(tree) if isinstance(part, t.Moment) and part not in named]


def _moments(step: Step) -> list[t.Moment]:
    defined = definitions(step[1])
    trees = (step[0], *(defined[each] for each in behind(step[0], defined) if each in defined))
    return [part for tree in trees for part in plain_moments(tree)]


def tabulated(reader: Reader, step: Step) -> Step:
    step = _independence_as_equation(reader, step)
    moments, calls = _moments(step), own_calls(step)
    laws = {
        symbol: each for each, _ in step[1] if isinstance(each, t.Random) for symbol in t.free_symbols(each.variable)
    }
    defined = definitions(step[1])
    random = {each: laws[each] for tree in (*moments, *calls) for each in behind(tree, defined) if each in laws}
    is_observed = any(isinstance(each, t.Observation) for moment in moments for each in moment.given)
    names = {each.variable for call in calls for each in call.settings}
    is_mixed = {call.joint for call in calls} == {DEFAULT} and not any(reader.scope.usage.named(Use.UNDER))
    is_mixed = is_mixed and bool(moments) and any(name_of(reader, each) in names for each in random)
    if not (is_mixed or is_observed or any(isinstance(each, t.Entropy) for each in moments)):
        return step
    if all(said.law is None and said.variable == symbol for symbol, said in random.items()):
        try:
            return _as_sums(
                reader,
                step,
                {each: laws[each] for each, said in laws.items() if not said.law and said.variable == each},
            )
        except _Untabulated:
            pass
    return _without_observations(step, laws)


def _independence_as_equation(reader: Reader, step: Step) -> Step:
    claim, premises = step
    has_joint = any(isinstance(each, t.Separated) for each, _ in premises) or any(
        call.joint == DEFAULT for call in all_calls(step)
    )
    if not isinstance(claim, t.Independent) or not has_joint or not (groups := variable_groups(reader, claim)):
        return step
    values = {name_of(reader, each): each for each in t.free_symbols(claim)}
    if any(isinstance(each, t.Random) and each.law for each, _ in premises) or not values.keys() >= {
        name for group in groups for name in group
    }:
        return step
    *parts, given = (tuple(t.Setting(name, values[name]) for name in group) for group in groups)
    apart = t.Mul(tuple(t.Probability(DEFAULT, part, given) for part in parts))
    return t.Relation("=", t.Probability(DEFAULT, sum(parts, ()), given), apart), premises


def _as_sums(reader: Reader, step: Step, laws: Mapping[t.Symbol, t.Random]) -> Step:
    premises = [Premise(each, fact) for statement, fact in step[1] for each in _as_equations(statement, laws)]
    discrete = {each: t.Symbol(each.name, domain) for each in laws if (domain := _finite_domain(reader, step, each))}
    claim, premises = changed(
        (step[0], premises), lambda part: discrete.get(part) if isinstance(part, t.Symbol) else None
    )
    variables = {discrete.get(each, each): name_of(reader, each) or "" for each in laws}
    macros = [t.Given(each) for each in definitions(premises).values()]

    def convert(tree: t.Node) -> t.Node:
        if isinstance(tree, t.Under):
            return t.Under(tree.index, tree.mass, t.map_children(tree.moment, convert))
        inner = t.map_children(tree, convert)
        return (
            _summed(
                inner,
                variables,
                [t.Given(t.map_children(each.statement, convert)) for each in macros if _is_plain(each)],
            )
            if isinstance(inner, t.Moment)
            else inner
        )

    def _is_plain(given: t.Given) -> bool:
        return not any(isinstance(part, t.Moment) for part in t.walk(given))

    return convert(claim), [Premise(convert(each), fact) for each, fact in premises]  # type: ignore[return-value, arg-type]


def _as_equations(statement: t.Statement, laws: Mapping[t.Symbol, t.Random]) -> list[t.Statement]:
    if not isinstance(statement, t.Random) or statement.variable not in laws:
        return [statement]
    stated = ((t.Expectation, statement.mean), (t.Variance, statement.covariance))
    return [t.Relation("=", moment(statement.variable, statement.given), value) for moment, value in stated if value]


def _finite_domain(reader: Reader, step: Step, symbol: t.Symbol) -> t.Domain | None:
    """That of its values elsewhere. A variable that has an entropy H is on some finite set."""
    name, scope = name_of(reader, symbol), reader.scope
    if not isinstance(symbol.domain, t.Shape):
        return symbol.domain
    own = [
        domain_of(each.value) or each.domain
        for call in all_calls(step)
        for each in call.settings
        if each.variable == name
    ]
    own += [
        domain_of(each.value)
        for moment in _moments(step)
        for each in moment.given
        if isinstance(each, t.Observation) and each.term == symbol
    ]
    if finite := [each for each in own if each and not isinstance(each, t.Shape)]:
        return finite[0]
    has_entropy = any(scope.usage.has(Use.CALLED, each) for each in customs.ENTROPIES)
    is_real = (
        symbol.domain != t.SCALAR
        or any(own)
        or any(scope.usage.has(Use.CALLED, each) for each in customs.DIFFERENTIAL_ENTROPIES)
    )
    return t.FiniteSet(rf"\mathcal{{{name}}}") if has_entropy and not is_real else None


def _summed(moment: t.Moment, variables: Mapping[t.Symbol, str], macros: list[t.Given]) -> t.Term:
    seen = {
        each.term if isinstance(each, t.Observation) else each: getattr(each, "value", each) for each in moment.given
    }
    if not seen.keys() <= variables.keys():
        raise _Untabulated
    values = {symbol: seen[symbol] for symbol in variables if symbol in seen}
    given = tuple(t.Setting(variables[symbol], value) for symbol, value in values.items())

    def mean(body: t.Term) -> t.Term:
        body = t.unfold(body, macros)
        own = [each for each in t.free_symbols(body) if each in variables and each not in values]
        mass: t.Term = t.Probability(DEFAULT, tuple(t.Setting(variables[each], each) for each in own), given)
        body = t.substitute(body, values)
        for each in reversed(own):
            body, mass = t.Under(each, mass, t.Expectation(body)), t.ONE
        return body

    if isinstance(moment, t.Entropy):
        if moment.body not in variables or not isinstance(moment.body, t.Symbol):
            raise _Untabulated
        own = t.Probability(DEFAULT, (t.Setting(variables[moment.body], moment.body),), given)
        return t.ZERO if moment.body in values else _summed(t.Expectation(t.Neg(t.Call("log", own))), variables, macros)
    if isinstance(moment, t.Expectation):
        return mean(moment.body)
    left, right = (moment.left, moment.right) if isinstance(moment, t.Covariance) else (moment.body, moment.body)
    return t.subtract(mean(t.Mul((left, t.Transpose(right)))), t.Mul((mean(left), t.Transpose(mean(right)))))


def _without_observations(step: Step, laws: Mapping[t.Symbol, t.Random]) -> Step:
    """What holds at every value x of X holds at X. At one value of a discrete variable, a mean is a ratio of two."""
    claim, premises = step
    for seen in [part for part in t.walk(claim) if isinstance(part, t.Observation)]:
        is_any = seen.value in t.free_symbols(claim) and not any(
            seen.value in t.free_symbols(each) for each, _ in premises
        )
        if is_any and isinstance(seen.value, t.Symbol) and t.shape_of(seen.value) == t.shape_of(seen.term):
            claim = t.substitute(claim, {seen.value: seen.term})

    def unobserved(part: t.Node) -> t.Node | None:
        if isinstance(part, t.Observation) and part.term == part.value:
            return part.term
        observed = (
            [each for each in part.given if isinstance(each, t.Observation)] if isinstance(part, t.Expectation) else []
        )
        stated = (laws.get(t.base_symbol(each.term)) for each in observed)  # type: ignore[arg-type]
        if not observed or not all(each and each.law and each.law.spec.is_discrete for each in stated):
            return None
        assert isinstance(part, t.Expectation)
        happened = t.indicator(t.And(tuple(t.Relation("=", each.term, each.value) for each in observed)))
        rest = tuple(each for each in part.given if each not in observed)
        return t.Div(t.Expectation(t.Mul((happened, part.body)), rest), t.Expectation(happened, rest))

    return changed((claim, premises), unobserved)


def in_cells(step: Step) -> Step:
    claim, premises = step
    moments = [part for tree in (claim, *(each for each, _ in premises)) for part in plain_moments(tree)]
    marks = list(dict.fromkeys(each for moment in moments for each in t.free_symbols(moment) if event_named(each)))
    random = {symbol for each, _ in premises if isinstance(each, t.Random) for symbol in t.free_symbols(each.variable)}
    others = [
        each
        for moment in moments
        for each in behind(moment, definitions(premises))
        if each in random and each not in marks
    ]
    is_plain = all(isinstance(each, t.Expectation) and not each.given for each in moments) and not any(
        each.parameters for each in marks
    )
    if not 0 < len(marks) <= _MOST_EVENTS or others or not is_plain:
        return step
    cells = {outcome: t.Symbol(_cell_name(marks, outcome)) for outcome in _outcomes(marks, premises)}

    def mean(part: t.Node) -> t.Node | None:
        if part not in moments or not isinstance(part, t.Expectation):
            return None
        terms = (
            t.Mul((weight, t.substitute(part.body, dict(zip(marks, outcome, strict=True)))))
            for outcome, weight in cells.items()
        )
        return t.Div(t.add(*terms), t.add(*cells.values()))

    stated = [Premise(each, fact) for statement, fact in premises for each in _about_events(statement, marks)]
    moments += [part for each, _ in stated for part in t.walk(each) if isinstance(part, t.Expectation)]
    tabled = changed((claim, stated), mean)
    if any(
        event_named(each) for tree in (tabled[0], *(each for each, _ in tabled[1])) for each in t.free_symbols(tree)
    ):
        return step
    bounds = [t.Relation(">=", each, t.ZERO) for each in cells.values()] + [
        t.Relation(">", t.add(*cells.values()), t.ZERO)
    ]
    return tabled[0], [*tabled[1], *map(Premise, bounds)]


def _outcomes(marks: list[t.Symbol], premises: list[Premise]) -> Iterator[tuple[t.Term, ...]]:
    """Those in which no two disjoint events both happen."""
    stated = {each for each, _ in premises}
    for outcome in product((t.ONE, t.ZERO), repeat=len(marks)):
        happened = (mark for mark, value in zip(marks, outcome, strict=True) if value == t.ONE)
        if stated.isdisjoint(disjoint(*pair) for pair in permutations(happened, 2)):
            yield outcome


def _about_events(statement: t.Statement, marks: list[t.Symbol]) -> list[t.Statement]:
    """Events are independent if every group of them has the product of their probabilities."""
    if isinstance(statement, t.Random) and statement.variable in marks:
        return []
    if not isinstance(statement, t.Independent) or statement.given or not set(statement.parts) <= set(marks):
        return [statement]
    groups = (
        [each for each, is_in in zip(statement.parts, chosen, strict=True) if is_in]
        for chosen in product((0, 1), repeat=len(statement.parts))
    )
    return [
        t.Relation("=", t.Expectation(t.Mul(tuple(each))), t.Mul(tuple(map(t.Expectation, each))))
        for each in groups
        if each[1:]
    ]


def _cell_name(marks: list[t.Symbol], outcome: tuple[t.Term, ...]) -> str:
    sides = ((event_named(mark) or "") + "^c" * (value == t.ZERO) for mark, value in zip(marks, outcome, strict=True))
    return r"\operatorname{weight}(" + r" \cap ".join(sides) + ")"
