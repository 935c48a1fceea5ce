"""A maximum over a whole space is the value of its body at some point, which no other point betters."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from derivations import terms as t
from derivations.terms.budget import budget

from .reduction import Reduction

_DEFINED_EVERYWHERE = (
    *(t.Symbol, t.Apply, t.Add, t.Neg, t.Mul, t.Sum, t.Transpose, t.Trace, t.Norm, t.Entry, t.Hadamard),
    *(t.Derivative, t.At),
)
_ENTIRE = ("exp", "abs", "sin", "cos", "tanh", "arctan", "erf")


def at_optimisers(step: t.Step) -> Reduction | None:
    """The claim about such points. That there are any is a condition."""
    claim = (unfolder := t.Unfolder(step.givens))(step.claim)
    if not isinstance(claim, t.Relation) or claim.sign == "!=" or not (optima := list(_outermost(claim))):
        return None
    stated = [unfolder(each.statement) for each in step.givens if not isinstance(each.statement, t.Definition)]
    bounded = {symbol for each in stated for symbol in t.free_symbols(each)}
    if not all(_is_plain(part, bounded) for part in t.walk(claim)):
        return None
    points = _Points(step)
    opened = points.opened(claim)
    givens = (*step.givens, *map(t.Given, points.comparisons(opened)))
    signs: tuple[t.Sign, ...] = ("<=", ">=") if claim.sign == "=" else (claim.sign,)
    exist = [t.Relation("=", each, each) for each in dict.fromkeys(optima)]
    steps = [t.Step(replace(opened, sign=sign), givens) for sign in signs]
    return Reduction(steps, list(unfolder.used), exist, accepts=lambda proof: not points.bear_on(proof.conditions))


def _is_real(part: t.Node) -> bool:
    return isinstance(part, t.Extremum) and all(isinstance(each.domain, t.Shape) for each in part.variables)


def _is_plain(part: t.Node, bounded: set[t.Symbol]) -> bool:
    """No given narrows the range of a maximum, and no law moves with its variable."""
    if isinstance(part, t.Extremum) and _is_real(part):
        return bounded.isdisjoint(part.variables) and not any(each.parameters for each in part.variables)
    return not isinstance(part, t.Moment | t.ArgExtremum)


def _is_closed(tree: t.Node) -> bool:
    """Within it, the best point would be a function of something that varies."""
    return bool(t.bound_symbols(tree)) or isinstance(tree, t.Derivative | t.Cases)


def _outermost(tree: t.Node) -> Iterator[t.Term]:
    if isinstance(tree, t.Extremum) and _is_real(tree):
        yield tree
    elif not _is_closed(tree):
        yield from (each for child in t.children(tree) for each in _outermost(child))


def _arguments(tree: t.Node) -> Iterator[t.Term]:
    """Of the calls that have a value wherever the tree has."""
    if isinstance(tree, t.Apply):
        yield from tree.arguments
    if not _is_closed(tree):
        yield from (each for child in t.children(tree) for each in _arguments(child))


def _is_total(tree: t.Node, variables: tuple[t.Symbol, ...]) -> bool:
    """Whether it has a value at every point, if it has one at some."""
    if set(variables).isdisjoint(t.free_symbols(tree)):
        return True
    match tree:
        case t.Div(top, bottom):
            return _is_total(top, variables) and set(variables).isdisjoint(t.free_symbols(bottom))
        case t.Pow(base, t.Number(exponent)):
            return exponent.denominator == 1 and _is_total(base, variables)
        case t.Call(name, argument):
            return name in _ENTIRE and _is_total(argument, variables)
        case t.Derivative(body) if not isinstance(body, t.Apply):
            return False
        case t.Apply(symbol) if not all(isinstance(each, t.Shape) for each in symbol.parameters):
            return False
        case t.Entry(_, indices) if any(each in t.free_symbols(index) for index in indices for each in variables):
            return False
    return isinstance(tree, _DEFINED_EVERYWHERE) and all(_is_total(each, variables) for each in t.children(tree))


@dataclass
class _Points:
    step: t.Step
    found: dict[t.Extremum, dict[t.Symbol, t.Symbol]] = field(default_factory=dict)

    @property
    def _symbols(self) -> list[t.Symbol]:
        return [each for point in self.found.values() for each in point.values()]

    def opened(self, tree: Any) -> Any:
        if not _is_real(tree):
            return tree if _is_closed(tree) else t.map_children(tree, self.opened)
        if tree not in self.found:
            taken = (self.step, *self._symbols)
            self.found[tree] = {each: t.fresh(replace(each, name=f"{each.name}#"), taken) for each in tree.variables}
        return self.opened(t.substitute(tree.body, self.found[tree]))

    def comparisons(self, claim: t.Relation) -> Iterator[t.Relation]:
        """With the other best points, and with the values of which the claim speaks."""
        values = [*_arguments(claim), *t.free_symbols(claim)]
        for optimum, point in self.found.items():
            if _is_total(optimum.body, optimum.variables):
                best = t.substitute(optimum.body, point)
                sign: t.Sign = ">=" if optimum.kind == "max" else "<="
                for rival in islice(self._rivals(optimum, values), budget().lemma_points):
                    if (value := t.substitute(optimum.body, {**point, **rival})) != best:
                        yield t.Relation(sign, best, value)

    def _rivals(self, optimum: t.Extremum, values: list[t.Term]) -> Iterator[dict[t.Symbol, t.Term]]:
        domains = [each.domain for each in optimum.variables]
        for other, point in self.found.items():
            if other is not optimum and len(domains) > 1 and [each.domain for each in point] == domains:
                yield dict(zip(optimum.variables, point.values(), strict=True))
        for value in dict.fromkeys((*self._symbols, *values)):
            if not getattr(value, "parameters", None) and not isinstance(getattr(value, "domain", None), t.FiniteSet):
                yield from ({each: value} for each in optimum.variables if each.domain == t.shape_of(value))

    def bear_on(self, conditions: tuple[t.Statement, ...]) -> bool:
        return any(each in t.free_symbols(condition) for condition in conditions for each in self._symbols)
