"""Showing that recurrences go on for ever, defined and within their bounds. Without that they refute nothing.

The first members are computed. For the rest, the sign that those have is shown to carry over, by induction.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import inf

from flint import arb, fmpq

from derivations import terms as t

from ..arithmetic.numbers import Scalar, Undefined
from ..evaluate.indices import OVERHANG, is_endless, is_near, starts_early
from ..evaluate.scope import Scope
from ..evaluate.sequences import Recurrence, Settled, Unrolled, member
from ..spans import Span, span_of
from .declarations import Declaration
from .problem import Problem

_ALWAYS_DEFINED = (
    *(t.Number, t.Constant, t.Symbol, t.Add, t.Neg, t.Mul, t.Delta, t.Transpose, t.Trace, t.Det, t.Norm, t.Diag, t.Vec),
    *(t.Kronecker, t.Hadamard, t.Block, t.Identity, t.Zeros, t.Ones, t.Columns, t.Sum, t.Product, t.At, t.Relation),
)
_SMOOTH = ("exp", "sin", "cos", "tanh", "arctan", "erf")
_SIGNS = (Span(0, inf, True), Span(-inf, 0, True), Span(0, inf), Span(-inf, 0), Span())


def go_on(problem: Problem, scope: Scope) -> bool:
    try:
        firsts = {rule.family: _first_members(scope, rule) for rule in problem.recurrences}
        signs = {family: _common_sign(members) for family, members in firsts.items()}
        endless = [rule for rule in problem.recurrences if any(is_endless(each.domain) for each in rule.variables)]
        return all(_Later(problem, scope, rule, signs).is_sound() for rule in endless)
    except (Undefined, t.Unsupported):
        return False


def _first_members(scope: Scope, rule: Recurrence) -> list[Scalar]:
    ranges = [scope.points(variable.domain, True, OVERHANG) for variable in rule.variables]
    keys = (tuple(at + shift for at, (_, shift) in zip(each, rule.places, strict=True)) for each in product(*ranges))
    if type(table := scope.value(rule.family)) is not Unrolled:
        raise t.Unsupported("a sequence of functions is given by a recurrence")
    return [*table.cells.values(), *(member(scope, table, key) for key in keys)]


def _enclosure(x: Scalar) -> Span:
    if type(x) not in (fmpq, arb) or not arb(x).is_finite():
        return Span()
    if type(x) is arb:
        return Span(0, inf, True) if x > 0 else Span(-inf, 0, True) if x < 0 else Span()
    return Span(value := Fraction(int(x.p), int(x.q)), value, bool(x))


def _common_sign(members: list[Scalar]) -> Span:
    return next(each for each in _SIGNS if all(_enclosure(x) in each for x in members))


@dataclass
class _Later:
    """One recurrence, at all the times after those that were computed."""

    problem: Problem
    scope: Scope
    rule: Recurrence
    signs: dict[t.Symbol, Span]  # that the members of each family have had so far

    def __post_init__(self) -> None:
        self._times = {each for each in self.rule.variables if is_endless(each.domain)}
        bound = {each for part in t.walk(self.rule.body) for each in t.bound_symbols(part)}
        self._varying = {*self.rule.variables, *bound, *self.signs, *self.problem.random}
        self._used: set[t.Symbol] = set()

    def is_sound(self) -> bool:
        rule, own = self.rule, self.problem.declarations.get(self.rule.family, Declaration())
        if own.properties or not all(starts_early(each.domain) for each in self._times):
            return False
        is_sound = all(map(self._is_defined, t.walk(rule.body)))
        if rule.sign in ("<", ">"):
            is_sound = is_sound and self._span(rule.body).nonzero
        for side, bounds in ((1, own.lower), (-1, own.upper)):
            for bound in bounds:
                wanted = Span(0, inf, bound.strict) if side > 0 else Span(-inf, 0, bound.strict)
                spans = self.signs[rule.family], self._span(rule.body)
                is_sound = is_sound and bound.limit == t.ZERO and all(each in wanted for each in spans)
        return is_sound and self._signs_carry_over()

    def _signs_carry_over(self) -> bool:
        """Those that were relied on. A slack is less than its bound, so it keeps the sign."""
        shown: set[t.Symbol] = set()
        while waiting := [each for each in self.problem.recurrences if each.family in self._used - shown]:
            for rule in waiting:
                later = _Later(self.problem, self.scope, rule, self.signs)
                if later._span(rule.body) not in self.signs[rule.family]:
                    return False
                shown.add(rule.family)
                self._used |= later._used
        return True

    def _span(self, term: t.Term) -> Span:
        return span_of(self._known, term)

    def _known(self, term: t.Term) -> Span | None:
        if self._varying.isdisjoint(t.free_symbols(term)):
            return _enclosure(self.scope.value(term))
        if term in self._times:
            return Span(self.scope.horizon + OVERHANG, inf, True)
        if not isinstance(term, t.Apply):
            return None
        if term.symbol in self.signs:
            self._used.add(term.symbol)
            return self.signs[term.symbol]
        if type(table := self.scope.value(term.symbol)) is not Settled:
            return None
        is_late = len(term.arguments) == 1 and is_near(term.arguments[0], self._times) and not table.halving
        if is_late and starts_early(term.symbol.parameters[0]):
            return _enclosure(table.cells[table.lasts])  # type: ignore[index]
        return _common_sign(list(table.cells.values()))

    def _is_defined(self, part: t.Node) -> bool:
        """If its own parts are."""
        if isinstance(part, _ALWAYS_DEFINED) or self._varying.isdisjoint(t.free_symbols(part)):
            return True
        match part:
            case t.Apply(family, arguments):
                pairs = zip(arguments, family.parameters, strict=True)
                return all(isinstance(on, t.Shape) or self._stays_in(index, on) for index, on in pairs)
            case t.Entry(_, indices):
                return all(map(self._is_timeless, indices))
            case t.Column(_, index):
                return self._is_timeless(index)
            case t.Extremum(_, variables, _):
                return all(not isinstance(v.domain, t.Shape) and self._is_timeless(v.domain) for v in variables)
            case t.Div(_, below) | t.Inverse(below):
                return (span := self._span(below)).positive or span.negative
            case t.Pow(base, exponent):
                is_whole = isinstance(exponent, t.Number) and exponent.value.denominator == 1 and exponent.value >= 0
                return is_whole or self._span(base).positive
            case t.Call("log", argument):
                return self._span(argument).positive
            case t.Call("sqrt", argument):
                return self._span(argument).lower >= 0
            case t.Call(name, _):
                return name in (*_SMOOTH, "abs", "floor")
            case t.Cases(_, otherwise):
                return otherwise is not None
            case t.Derivative(body, _):
                return all(map(_is_smooth, t.walk(body)))
        return False

    def _is_timeless(self, tree: t.Node) -> bool:
        return self._times.isdisjoint(t.symbols_in(tree)) and self.signs.keys().isdisjoint(t.free_symbols(tree))

    def _stays_in(self, index: t.Term, domain: t.Domain) -> bool:
        if self._is_timeless(index):
            return True
        counts_up = isinstance(index, t.Symbol) and starts_early(index.domain)
        return is_endless(domain) and (counts_up or is_near(index, self._times))


def _is_smooth(part: t.Node) -> bool:
    if isinstance(part, t.Call):
        return part.function in (*_SMOOTH, "log")
    return not isinstance(part, t.Norm | t.Cases | t.Extremum)
