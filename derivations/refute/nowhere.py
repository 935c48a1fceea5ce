"""Showing from bounds alone that a term is defined nowhere. It makes a step ill-formed, so samples are not enough."""

from fractions import Fraction
from math import inf

from derivations import terms as t

from .instances.declarations import Bound, Declaration
from .instances.problem import Problem
from .spans import Span, span_of


def why_undefined(problem: Problem, claim: t.Statement) -> str | None:
    waiting: list[t.Node] = [claim]
    seen: set[t.Node] = set()
    while waiting:
        if (part := waiting.pop()) in seen:
            continue
        seen.add(part)
        if reason := _fault(problem, part):
            return f"`{t.latex(part)}` is defined nowhere: {reason}"
        if isinstance(part, t.Cases | t.Or | t.And):
            continue  # a branch that is never taken need not be defined
        # What is under a binder may never be evaluated, or at values that the declarations do not bound.
        if all(map(_is_never_empty, t.bound_symbols(part))):
            waiting += t.children(part) if not (isinstance(part, t.Sum | t.Product) and part.skip) else ()
    return None


def _is_never_empty(index: t.Symbol) -> bool:
    domain = index.domain
    counts = isinstance(domain, t.Range) and domain.first == t.ONE and isinstance(domain.last, t.Symbol)
    return isinstance(domain, t.FiniteSet) or (counts and domain.last.domain == t.NATURALS)  # type: ignore[union-attr]


def _fault(problem: Problem, part: t.Node) -> str | None:
    match part:
        case t.Call("log", argument) if _span(problem, argument).upper <= 0:
            return f"`{t.latex(argument)}` is never positive"
        case t.Call("sqrt", argument) if _span(problem, argument).negative:
            return f"`{t.latex(argument)}` is always negative"
        case t.Div(_, zero) | t.Inverse(zero) if (span := _span(problem, zero)).lower == span.upper == 0:
            return f"`{t.latex(zero)}` is always zero"
    return None


def _declared(problem: Problem, symbol: t.Symbol) -> Span:
    def tightest(bounds: list[Bound], upper: bool) -> list[tuple[Fraction | float, bool]]:
        spans = [(_span(problem, each.limit), each.strict) for each in bounds if not t.free_symbols(each.limit)]
        return [(span.upper if upper else span.lower, strict) for span, strict in spans]

    own = problem.declarations.get(symbol, Declaration())
    lower, upper = tightest(own.lower, False), tightest(own.upper, True)
    if own.mass is not None:
        lower.append((0, True))
        upper += [] if any(isinstance(each, t.Shape) for each in symbol.parameters) else [(1, False)]
    if symbol.domain == t.NATURALS:
        lower.append((1, False))
    low, high = max((end for end, _ in lower), default=-inf), min((end for end, _ in upper), default=inf)
    return Span(low, high, low > 0 or high < 0 or (0, True) in lower + upper)


def _span(problem: Problem, term: t.Term) -> Span:
    return span_of(lambda part: _declared(problem, part) if isinstance(part, t.Symbol) else None, term)
