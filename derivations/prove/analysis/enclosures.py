"""Inequalities between numbers, by an interval that holds their difference."""

from collections.abc import Callable
from functools import reduce
from operator import add, mul

from flint import arb, fmpq

from derivations import terms as t

from ..translate import Context

_FUNCTIONS: dict[t.FunctionName, Callable[[arb], arb]] = {
    **{name: getattr(arb, name) for name in t.FUNCTIONS if hasattr(arb, name)},
    **{"abs": abs, "arctan": arb.atan, "factorial": lambda x: (x + 1).gamma()},
}


class _NoInterval(Exception):
    pass


def holds(context: Context, claim: t.Relation) -> bool:
    """A letter counts as a number if a given says which."""
    values, used = {}, []
    for given in context.givens:
        match given.statement:
            case t.Relation("=", t.Symbol() as letter, value) if not t.free_symbols(value):
                values[letter] = context.unfold(value)
                used += [given] * (letter in t.free_symbols(claim))
    if not values.keys() >= set(t.free_symbols(claim)):
        return False
    try:
        gap = _enclosed(t.substitute(t.subtract(claim.lhs, claim.rhs), values))
    except _NoInterval:
        return False
    is_shown = (gap > 0 and claim.sign in (">", ">=", "!=")) or (gap < 0 and claim.sign in ("<", "<=", "!="))
    context.ring.use(used if is_shown else ())
    return bool(is_shown)


def _enclosed(term: t.Term) -> arb:
    """It is finite only where the term is defined."""
    if not (found := _by_its_parts(term)).is_finite():
        raise _NoInterval
    return found


def _by_its_parts(term: t.Term) -> arb:
    match term:
        case t.Number(value):
            return arb(fmpq(value.numerator, value.denominator))
        case t.PI:
            return arb.pi()
        case t.Neg(inner):
            return -_enclosed(inner)
        case t.Add(parts) | t.Mul(parts):
            return reduce(add if isinstance(term, t.Add) else mul, map(_enclosed, parts))
        case t.Div(top, bottom):
            return _enclosed(top) / _enclosed(bottom)
        case t.Inverse(inner):
            return 1 / _enclosed(inner)
        case t.Pow(base, exponent):
            return _enclosed(base) ** _enclosed(exponent)
        case t.Norm(inner):
            return abs(_enclosed(inner))
        case t.Call(name, inner):
            return _FUNCTIONS[name](_enclosed(inner))
    raise _NoInterval
