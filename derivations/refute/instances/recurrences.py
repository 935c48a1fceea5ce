"""Finding the givens that can be met by unrolling: those that give each member of a family from others."""

from collections.abc import Collection, Iterable, Iterator
from math import inf

from derivations import terms as t

from ..evaluate.indices import highest, is_endless, linear, shifted
from ..evaluate.scope import Follows
from ..evaluate.sequences import Recurrence
from .rewriting import unquantified

_MIRRORED: dict[t.Sign, t.Sign] = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def recurrences_among(
    statements: Iterable[t.Statement], barred: Collection[t.Symbol], varied: frozenset[t.Symbol]
) -> dict[t.Statement, Recurrence]:
    """The `barred` families get none, and none depends on a `varied` symbol: that is held fixed in an equation."""
    found: dict[t.Statement, Recurrence] = {}
    for statement in statements:
        for rule in _readings(statement):
            taken = [*found.values(), rule]
            is_free = rule.family not in barred and all(rule.family != each.family for each in found.values())
            if is_free and varied.isdisjoint(_mentioned(rule)) and _is_well_founded(taken):
                found[statement] = rule
                break
    # Finitely many members that need none of their own are better left to the solver, which can move either side.
    follows = followed(found.values())
    looping = {family for family, behind in follows.items() if family in behind}
    return {
        statement: rule
        for statement, rule in found.items()
        if is_endless(rule.variables[rule.time].domain) or not looping.isdisjoint(follows[rule.family])
    }


def followed(rules: Iterable[Recurrence]) -> Follows:
    follows = {rule.family: _mentioned(rule) for rule in rules}
    for through in follows:
        for family, behind in follows.items():
            follows[family] = behind | follows[through] if through in behind else behind
    return follows


def _mentioned(rule: Recurrence) -> frozenset[t.Symbol]:
    return frozenset(t.free_symbols(t.ForAll(tuple(rule.variables), t.Relation("=", rule.body, rule.body))))


def _readings(statement: t.Statement) -> Iterator[Recurrence]:
    variables, core = unquantified(statement)
    if not variables or not isinstance(core, t.Relation) or core.sign == "!=":
        return
    if any(isinstance(v.domain, t.Shape) or set(variables) & set(t.free_symbols(v.domain)) for v in variables):
        return
    for head, sign, body in _isolations(core):
        places = [place for index in head.arguments if (place := shifted(linear(index)))]
        if len(head.arguments) != len(variables) or {each for each, _ in places} != set(variables):
            continue
        # A side that stands alone may be given by other families. A bound or a summand must be on its own past.
        if head.symbol not in t.free_symbols(body) and not (sign == "=" and head in (core.lhs, core.rhs)):
            continue
        endless = [at for at, (each, _) in enumerate(places) if is_endless(each.domain)]
        moving = [at for at in range(len(places)) if _own_lags(head, body, at) - {0}]
        if isinstance(head.symbol.domain, t.Shape) and len(endless) <= 1:
            time = (*endless, *moving, 0)[0]
            yield Recurrence(head.symbol, tuple(places), sign, body, time, min(_own_lags(head, body, time) | {1}) > 0)


def _isolations(relation: t.Relation) -> Iterator[tuple[t.Apply, t.Sign, t.Term]]:
    """Each member that is a side, and then each that is a summand, with what it is equal to or bounded by."""
    sides = [(relation.lhs, relation.sign, relation.rhs), (relation.rhs, _MIRRORED[relation.sign], relation.lhs)]
    yield from ((side, sign, other) for side, sign, other in sides if isinstance(side, t.Apply))
    for side, sign, other in sides:
        for at, part in enumerate(side.terms if isinstance(side, t.Add) else ()):
            assert isinstance(side, t.Add)
            rest = t.add(*side.terms[:at], *side.terms[at + 1 :])
            if isinstance(part, t.Apply):
                yield part, sign, t.subtract(other, rest)
            elif isinstance(part, t.Neg) and isinstance(part.argument, t.Apply):
                yield part.argument, _MIRRORED[sign], t.subtract(rest, other)


def _own_lags(head: t.Apply, body: t.Term, position: int) -> set[float]:
    place = shifted(linear(head.arguments[position]))
    assert place is not None
    return set(_lags(body, head.symbol, position, *place))


def _lags(body: t.Term, family: t.Symbol, position: int, time: t.Symbol, shift: int) -> Iterator[float]:
    """How long before time + shift each member of the family stands in the body, at the least."""
    for part in t.walk(body):
        if isinstance(part, t.Apply) and part.symbol == family:
            form = highest(part.arguments[position], [time])
            if form is None or time in form:
                found = shifted(form)
                yield shift - found[1] if found else -inf


def _is_well_founded(rules: list[Recurrence]) -> bool:
    """Every way from a family back to itself leads to earlier members, or on finite ranges all lead to later ones."""
    lags = {
        (rule, other): found
        for rule in rules
        for other in rules
        if (found := list(_lags(rule.body, other.family, other.time, *rule.places[rule.time])))
    }

    def all_loops_lead(direction: int) -> bool:
        least = {pair: min(-inf if lag == -inf else lag * direction for lag in own) for pair, own in lags.items()}
        for via in rules:
            for start in rules:
                for end in rules:
                    if (start, via) in least and (via, end) in least:
                        least[start, end] = min(least.get((start, end), inf), least[start, via] + least[via, end])
        return all(least.get((rule, rule), 1) > 0 for rule in rules)

    is_finite = not any(is_endless(each.domain) for rule in rules for each in rule.variables)
    return all_loops_lead(1) or (is_finite and all_loops_lead(-1))
