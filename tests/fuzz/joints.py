"""The notions of probability, each with its LaTeX, its value on a table in NumPy, and its slips.

Every variable is one axis of the table, so a value is an array over all the points at once. A continuous variable has
a density that is constant on cells of unequal widths.
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from .expressions import Notion, value

_MEMBERS = re.compile(r"(\w)_\{(.*)\}")


class Undrawn(Exception):
    """A claim names a variable that the table lacks, such as the member before the first."""


def _index(text, values):
    base, sign, offset = re.fullmatch(r"(\w+)(?:([+-])(\d))?", text).groups()
    return round(float(values.get(base, base))) + (int(sign + offset) if sign else 0)


def axes(variables, values):
    found = set()
    for each in variables:
        if members := _MEMBERS.fullmatch(each):
            ends = [_index(end, values) for end in members[2].split(":")]
            found |= {f"{members[1]}{at}" for at in range(ends[0], ends[-1] + 1)}
        else:
            found.add(each.lower())
    if not found <= values["axes"].keys():
        raise Undrawn
    return {values["axes"][each] for each in found}


def marginal(values, letter, kept):
    table = values[f"joint {letter}"]
    table = table(values[r"\theta"]) if callable(table) else table
    return table.sum(axis=tuple(set(range(table.ndim)) - kept), keepdims=True)


def _widths(values, over):
    return np.prod(np.broadcast_arrays(1.0, *(values["widths"][at] for at in over)), axis=0)


def _total(values, over, summand):
    whole = np.broadcast_shapes(np.shape(summand), *(values["widths"][at].shape for at in over))
    return np.broadcast_to(summand * _widths(values, over), whole).sum(axis=tuple(over), keepdims=True)


def mean(values, body, given=()):
    held = axes(given, values)
    weights = values["joint p"] / marginal(values, "p", held)
    return np.sum(weights * body, axis=tuple(set(range(weights.ndim)) - held), keepdims=True)


def _barred(of, given, bar=r" \mid "):
    return bar.join(", ".join(side) for side in (of, given) if side)


def _shifted(variable, random):
    def shift(index):
        offset = int(index[2] or 0) + random.choice((-1, 1))
        return f"t{offset:+}" if offset else "t"

    return re.sub(r"(t)([+-]\d)?(?=\})", shift, variable)


def _slipped(of, given, pool, random):
    """The variables on either side of a bar, with one slip. No variable stands twice."""
    others = [each for each in pool if each not in of + given]
    options = [(given, of), (of, given[1:]), (of, given[:-1]), (of + given[:1], given[1:])] * bool(given)
    options += [(of[:1], of[1:] + given), (of[1:], given)] * bool(of[1:])
    options += [each for new in others for each in ((of, (*given, new)), ((new, *of[1:]), given))]
    moved = tuple(tuple(_shifted(each, random) for each in side) for side in (of, given))
    return random.choice([*options, *[moved] * (moved != (of, given))] or [(of, given)])


@dataclass(frozen=True)
class Density(Notion):
    letter: str
    of: tuple
    given: tuple = ()
    style: str = "plain"
    pool: tuple = ()  # the variables that a slip may bring in

    def latex(self):
        sides = (self.of, self.given)
        if self.style == "valued":
            return f"P({_barred(*([f'{each.upper()} = {each}' for each in side] for side in sides))})"
        if self.style == "subscript":
            return f"p_{{{_barred(*sides, '|').upper()}}}({_barred(*sides, '|')})"
        text = _barred(*sides)
        if self.style == "dotted":
            text = re.sub(r"(\w)_\{([^{}]*):([^{}]*)\}", r"\1_{\2}, \\dots, \1_{\3}", text)
        return f"{self.letter}({text})"

    def value(self, values):
        of, given = axes(self.of, values), axes(self.given, values)
        if of & given:
            return np.nan
        ratio = marginal(values, self.letter, of | given) / marginal(values, self.letter, given)
        return ratio / _widths(values, of)

    def mutant(self, random):
        if self.letter == "q" and random.random() < 0.3:
            return replace(self, letter="p")
        of, given = _slipped(self.of, self.given, self.pool, random)
        return replace(self, of=of, given=given)


@dataclass(frozen=True)
class Over(Notion):
    """The sum or the integral over all the values of a variable."""

    variable: str
    is_continuous: bool = False

    def latex(self, body):
        if self.is_continuous:
            return rf"\left( \int {body:sum} \, d{self.variable} \right)"
        return rf"\left( \sum_{{{self.variable}}} {body:sum} \right)"

    def value(self, values, body):
        return _total(values, axes([self.variable], values), value(body, values))


@dataclass(frozen=True)
class Under(Notion):
    """A mean whose subscript names its distribution."""

    weight: Density
    is_drawn: bool = False

    def latex(self, body):
        drawn = rf"{self.weight.of[0]} \sim " * self.is_drawn
        return rf"\mathbb{{E}}_{{{drawn}{self.weight.latex()}}}\left[ {body} \right]"

    def value(self, values, body):
        return _total(values, axes(self.weight.of, values), self.weight.value(values) * value(body, values))

    def mutant(self, random):
        return replace(self, weight=replace(self.weight, given=self.weight.given[1:]))


@dataclass(frozen=True)
class Divergence(Notion):
    first: Density
    second: Density

    def latex(self):
        return rf"D_{{\mathrm{{KL}}}}\left( {self.first.latex()} \,\|\, {self.second.latex()} \right)"

    def value(self, values):
        first, second = self.first.value(values), self.second.value(values)
        return _total(values, axes(self.first.of, values), first * np.log(first / second))

    def mutant(self, random):
        return Divergence(self.second, self.first)


@dataclass(frozen=True)
class Moment(Notion):
    """A mean, a variance or a covariance, given random variables or their values."""

    kind: str
    given: tuple = ()
    is_observed: bool = False

    def latex(self, *bodies):
        name = r"\mathbb{E}" if self.kind == "E" else rf"\operatorname{{{self.kind}}}"
        given = [f"{each} = {each.lower()}" if self.is_observed else each for each in self.given]
        return rf"{name}\left[ {_barred(list(map(format, bodies)), given)} \right]"

    def value(self, values, *bodies):
        left, right = value(bodies[0], values), value(bodies[-1], values)
        if self.kind == "E":
            return mean(values, left, self.given)
        centred = [each - mean(values, each, self.given) for each in (left, right)]
        return mean(values, centred[0] * centred[1], self.given)

    def mutant(self, random):
        if self.given:
            return replace(self, given=self.given[1:])
        return replace(self, kind={"E": "Var", "Var": "E"}.get(self.kind, self.kind))


@dataclass(frozen=True)
class Entropy(Notion):
    """With variables `beside` its own, the information that those share with them."""

    of: tuple
    given: tuple = ()
    beside: tuple = ()

    def latex(self):
        if self.beside:
            return f"I({', '.join(self.of)}; {_barred(self.beside, self.given)})"
        return f"H({_barred(self.of, self.given)})"

    def value(self, values):
        def joint(*groups):
            table = marginal(values, "p", axes(sum(groups, self.given), values))
            return -np.sum(table * np.log(table))

        own = joint(self.of) - joint()
        return own - joint(self.of, self.beside) + joint(self.beside) if self.beside else own

    def mutant(self, random):
        of, given = _slipped(self.of, self.given, [each for each in "XYZ" if each not in self.beside], random)
        return replace(self, of=of, given=given)


@dataclass(frozen=True)
class Event:
    operation: str  # a capital, or "cap", "cup" or "not"
    parts: tuple = ()

    def __and__(self, other):
        return Event("cap", (self, other))

    def __or__(self, other):
        return Event("cup", (self, other))

    def __invert__(self):
        return Event("not", (self,))

    def latex(self):
        parts = [f"({each.latex()})" if each.parts[1:] else each.latex() for each in self.parts]
        if self.operation == "not":
            return f"({parts[0]})^c" if self.parts[0].operation == "not" else f"{parts[0]}^c"
        return f" \\{self.operation} ".join(parts) or self.operation

    def happens(self, values):
        combine = {"cap": np.logical_and, "cup": np.logical_or, "not": np.logical_not}.get(self.operation)
        return combine(*(each.happens(values) for each in self.parts)) if combine else values[self.operation]

    def mutant(self, random):
        if not self.parts:
            return random.choice([~self, *(Event(each) for each in "ABC" if each != self.operation)])
        if random.random() < 0.5:
            return Event(self.operation, (self.parts[0].mutant(random), *self.parts[1:]))
        return replace(self, operation="cap" if self.operation == "cup" else "cup") if self.parts[1:] else self.parts[0]


@dataclass(frozen=True)
class Chance(Notion):
    event: Event
    given: Event | None = None
    is_a_mean: bool = False

    def latex(self):
        if self.is_a_mean:
            return rf"\mathbb{{E}}[\mathbf{{1}}_{{{self.event.latex()}}}]"
        return f"P({_barred([self.event.latex()], [self.given.latex()] if self.given else [])})"

    def value(self, values):
        given = self.given.happens(values) if self.given else True
        return mean(values, self.event.happens(values) & given) / mean(values, given)

    def mutant(self, random):
        if self.given and random.random() < 0.5:
            return random.choice((Chance(self.given, self.event), Chance(self.event)))
        return replace(self, event=self.event.mutant(random))


@dataclass(frozen=True)
class Tail(Notion):
    """The chance that one term exceeds another, or does not. A table would miss the jump of a continuous law."""

    sign: str

    def latex(self, term, bound):
        return rf"P\left( {term} {self.sign} {bound} \right)"

    def value(self, values, term, bound):
        if law := values.get("law"):
            at_most = law.cdf(value(bound, values))
        else:
            at_most = mean(values, value(term, values) <= value(bound, values))
        return 1 - at_most if self.sign == ">" else at_most

    def mutant(self, random):
        return Tail(r"\le" if self.sign == ">" else ">")

    def editable(self, count):
        return (1,)
