"""Whether a given holds on an instance: for every outcome, and at every value of its quantified variables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.forms import atom_form, new_atom
from ..arithmetic.numbers import Undefined
from .indices import OVERHANG, endless_variables, steady_families
from .scope import Scope
from .sequences import Settled
from .shaped import Shaped
from .tables import PastHorizon
from .truth import Truth, judge


@dataclass(frozen=True)
class Floor:
    """A function stays above a limit everywhere, or below it if `side` is -1."""

    function: t.Symbol
    limit: t.Term
    side: int
    strict: bool


@lru_cache(maxsize=1024)
def as_floor(given: t.Statement) -> Floor | None:
    match given:
        case t.ForAll(variables, t.Relation("<" | "<=" | ">" | ">=" as sign, lhs, rhs)):
            for value, limit, above in ((lhs, rhs, sign[0] == ">"), (rhs, lhs, sign[0] == "<")):
                is_general = isinstance(value, t.Apply) and set(value.arguments) == set(variables)
                if isinstance(value, t.Apply) and is_general and set(variables).isdisjoint(t.free_symbols(limit)):
                    return Floor(value.symbol, limit, 1 if above else -1, len(sign) == 1)
    return None


def cases(scope: Scope, statement: t.Statement) -> Iterator[tuple[Scope, t.Statement]]:
    """A given at every value of its quantified indices and at every outcome. Real variables stay forms."""
    return _cases(scope, statement, OVERHANG if is_unbounded(statement) and is_decidable(scope, statement) else 0)


def _cases(scope: Scope, statement: t.Statement, overhang: int) -> Iterator[tuple[Scope, t.Statement]]:
    if isinstance(statement, t.ForAll):
        if shadowed := scope.joint.symbols.intersection(statement.variables):  # bound, so not the random ones
            twins = {each: t.fresh(each, [statement, *scope.joint.symbols]) for each in shadowed}
            variables = tuple(twins.get(each, each) for each in statement.variables)
            statement = t.ForAll(variables, t.substitute(statement.statement, twins))
        reals = [each for each in statement.variables if isinstance(each.domain, t.Shape)]
        for inner in scope.each([each for each in statement.variables if each not in reals], True, overhang):
            sizes = {each: inner.size(t.shape_of(each)) for each in reals}
            anywhere = {each: m.tabulate(*size, lambda *_: atom_form(new_atom())) for each, size in sizes.items()}
            yield from _cases(inner.bind(anywhere), statement.statement, overhang)
    elif scope.joint.symbols and not scope.joint.symbols.isdisjoint(scope.needs(statement)):
        outside = statement.given if isinstance(statement, t.Distributed | t.Independent) else (statement,)
        for inner in scope.joint.everywhere(scope, outside):
            yield inner, statement
    else:
        yield scope, statement


def is_unbounded(statement: t.Statement) -> bool:
    """Whether it speaks of more members of a family than can be tried."""
    return bool(endless_variables(statement))


def is_decidable(scope: Scope, given: t.Statement) -> bool:
    """Whether its `cases` stand for all. Those of an unbounded one do once its families have settled."""
    if not is_unbounded(given):
        return True
    families = steady_families(given)
    return families is not None and all(
        type(table := scope.value(each)) is Settled and not table.halving for each in families
    )


def holds(scope: Scope, given: t.Statement) -> Truth:
    """It must be defined. It is only likely where some of its cases could not be tried."""
    try:
        if (is_built_in := _by_construction(scope, given)) is not None:
            return Truth.TRUE if is_built_in else Truth.FALSE
        truth = Truth.TRUE if is_decidable(scope, given) else Truth.LIKELY
        for inner, statement in cases(scope, given):
            try:
                truth = min(truth, judge(inner, statement).truth)
            except PastHorizon:
                if not is_unbounded(given):
                    raise
            if not truth:
                break
    except Undefined:
        return Truth.FALSE
    return truth


def _by_construction(scope: Scope, given: t.Statement) -> bool | None:
    if isinstance(given, t.FunctionHas) and type(function := scope.value(given.function)) is Shaped:
        constant = given.constant and scope.value(given.constant)
        return all(each.has(given.property, constant) for each in function.surfaces.values())
    if (floor := as_floor(given)) and type(function := scope.value(floor.function)) is Shaped:
        return function.stays_beyond(scope.value(floor.limit), floor.side, floor.strict)
    return None
