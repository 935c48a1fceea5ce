"""Showing from bounds alone that a term is defined nowhere. It makes a step ill-formed, so samples are not enough."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf

from derivations import terms as t

from .instances.problem import Bound, Declaration, Problem


@dataclass(frozen=True)
class _Span:
    """Holds every value of a term. Whether an end is attained is not known."""

    lower: Fraction | float = -inf
    upper: Fraction | float = inf
    nonzero: bool = False

    @property
    def negative(self) -> bool:
        return self.upper < 0 or (self.upper == 0 and self.nonzero)

    @property
    def positive(self) -> bool:
        return self.lower > 0 or (self.lower == 0 and self.nonzero)

    def __mul__(self, other: "_Span") -> "_Span":
        ends = [a * b if a and b else 0 for a in (self.lower, self.upper) for b in (other.lower, other.upper)]
        return _Span(min(ends), max(ends), self.nonzero and other.nonzero)

    def __add__(self, other: "_Span") -> "_Span":
        rises = min(self.lower, other.lower) >= 0 and (self.positive or other.positive)
        falls = max(self.upper, other.upper) <= 0 and (self.negative or other.negative)
        return _Span(self.lower + other.lower, self.upper + other.upper, rises or falls)


def _exactly(value: int | Fraction) -> _Span:
    return _Span(Fraction(value), Fraction(value), value != 0)


def why_undefined(problem: Problem, claim: t.Statement) -> str | None:
    waiting: list[t.Node] = [claim]
    seen: set[t.Node] = set()
    while waiting:
        if (part := waiting.pop()) in seen:
            continue
        seen.add(part)
        if reason := _fault(problem, part):
            return f"`{t.latex(part)}` is defined nowhere: {reason}"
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


def _declared(problem: Problem, symbol: t.Symbol) -> _Span:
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
    return _Span(low, high, low > 0 or high < 0 or (0, True) in lower + upper)


def _span(problem: Problem, term: t.Term) -> _Span:
    if not t.shape_of(term).is_scalar:
        return _Span()
    match term:
        case t.Number(value):
            return _exactly(value)
        case t.Constant("pi"):
            return _Span(3, 4, True)
        case t.Symbol():
            return _declared(problem, term)
        case t.Neg(argument):
            return _exactly(-1) * _span(problem, argument)
        case t.Add((left, t.Neg(right))) if left == right:
            return _exactly(0)
        case t.Add(terms):
            return sum((_span(problem, each) for each in terms), _exactly(0))
        case t.Mul(factors):
            product = _exactly(1)
            for factor in factors:
                product *= _span(problem, factor)
            return product
        case t.Div(numerator, denominator) if (below := _span(problem, denominator)).positive:
            return _span(problem, numerator) * _Span(0, inf if not below.lower else 1 / Fraction(below.lower), True)
        case t.Pow(base, t.TWO):
            square = (span := _span(problem, base)) * span
            return _Span(max(square.lower, 0), square.upper, square.nonzero)
        case t.Call("exp", argument):
            return _Span(0, 1 if _span(problem, argument).upper <= 0 else inf, True)
        case t.Call("sqrt" | "abs", _) | t.Norm():
            return _Span(0)
        case t.Call("sin" | "cos" | "tanh", _):
            return _Span(-1, 1)
        case t.Call("log", argument):
            span = _span(problem, argument)
            return _Span(
                0 if span.lower >= 1 else -inf, 0 if span.upper <= 1 else inf, span.upper < 1 or span.lower > 1
            )
    return _Span()
