"""How indices depend on one another, as far as their layout shows."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from derivations import terms as t

Linear = dict[t.Symbol | None, int]  # coefficients, with the constant under None

_WIDEST_SHIFT = _LATEST_FIRST = 2
OVERHANG = _WIDEST_SHIFT + _LATEST_FIRST  # past the horizon, after which a steady statement only repeats itself


def is_endless(domain: t.Domain) -> bool:
    return isinstance(domain, t.Range) and (domain.last == t.INFINITY or domain.first == t.Neg(t.INFINITY))


def _combined(*parts: tuple[int, Linear | None]) -> Linear | None:
    total: Counter[t.Symbol | None] = Counter()
    for factor, part in parts:
        if part is None:
            return None
        total.update({name: factor * each for name, each in part.items()})
    return {name: each for name, each in total.items() if each}


def linear(index: t.Term) -> Linear | None:
    match index:
        case t.Symbol():
            return {index: 1}
        case t.Number(value) if value.denominator == 1:
            return _combined((1, {None: int(value)}))
        case t.Neg(argument):
            return _combined((-1, linear(argument)))
        case t.Add(terms):
            return _combined(*((1, linear(each)) for each in terms))
        case t.Mul((t.Number(factor), other)) if factor.denominator == 1:
            return _combined((int(factor), linear(other)))
    return None


def highest(index: t.Term, kept: Collection[t.Symbol] = ()) -> Linear | None:
    """With each index that has a finite range, but for those `kept`, at the end of it that gives the most."""
    form = linear(index)
    while form and (inner := next((each for each in form if each not in kept and _is_finite(each)), None)):
        assert isinstance(inner.domain, t.Range)
        factor = form.pop(inner)
        form = _combined((1, form), (factor, linear(inner.domain.last if factor > 0 else inner.domain.first)))
    return form


def _is_finite(name: t.Symbol | None) -> bool:
    return name is not None and isinstance(name.domain, t.Range) and not is_endless(name.domain)


def shifted(form: Linear | None) -> tuple[t.Symbol, int] | None:
    """t and c, if it is t + c."""
    match [(name, factor) for name, factor in (form or {}).items() if name is not None]:
        case [(name, 1)] if form:
            return name, form.get(None, 0)
    return None


def starts_early(domain: t.Domain) -> bool:
    first = linear(domain.first) if isinstance(domain, t.Range) else None
    return first is not None and first.keys() <= {None} and first.get(None, 0) <= _LATEST_FIRST


def is_near(index: t.Term, times: Collection[t.Symbol]) -> bool:
    """Whether it is one of the `times`, shifted a little at most."""
    found = shifted(linear(index))
    return found is not None and found[0] in times and abs(found[1]) <= _WIDEST_SHIFT


@lru_cache(maxsize=1024)
def endless_variables(statement: t.Statement) -> frozenset[t.Symbol]:
    if not isinstance(statement, t.ForAll):
        return frozenset()
    return endless_variables(statement.statement).union(each for each in statement.variables if is_endless(each.domain))


@lru_cache(maxsize=1024)
def steady_families(statement: t.Statement) -> frozenset[t.Symbol] | None:
    """The families that its endless variables index, if they do nothing else: it then says the same at every time."""
    times = endless_variables(statement)
    if any(isinstance(each.domain, t.Range) and each.domain.first == t.Neg(t.INFINITY) for each in times):
        return None
    families: set[t.Symbol] = set()
    waiting: list[t.Node] = [statement]
    seen: set[t.Node] = set()
    while waiting:
        if (part := waiting.pop()) in seen:
            continue
        seen.add(part)
        if isinstance(part, t.Symbol) and not times.isdisjoint((part, *t.free_symbols(part.domain))):
            return None
        below = list(t.children(part))
        if isinstance(part, t.ForAll):
            below = [each for each in below if each not in times]
        elif isinstance(part, t.Apply):
            for index, domain in zip(part.arguments, part.symbol.parameters, strict=True):
                if is_near(index, times) and is_endless(domain) and starts_early(domain):
                    families.add(part.symbol)
                    below.remove(index)
        waiting += below
    return frozenset(families)
