"""Where a definition holds, and whether a formula uses it anywhere else."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise, permutations
from math import inf
from typing import NamedTuple

from ..formula import Chain, Syntax
from ..meaning.names import head, scripts
from .naming import variables

_INFINITY = r"\infty"
_SOME_BOUND = 1e300  # a letter: any number may lie within it, and infinity does not


class Range(NamedTuple):
    function: str
    low: Fraction | float
    high: Fraction | float
    excluded: frozenset[Fraction | float]


def range_of(left: Syntax, conditions: Iterable[Chain]) -> Range | None:
    """Of the f(x) that is defined under these conditions."""
    call = head(left)
    if call is None or not call.arguments:
        return None
    found = whole = Range(call.whole, -inf, inf, frozenset())
    for is_lower, bound, is_strict in (each for chain in conditions for each in _bounds(chain, call.arguments[0].bare)):
        value = _value(bound)
        end = (-_SOME_BOUND if is_lower else _SOME_BOUND) if value is None else value
        found = found._replace(low=max(found.low, end)) if is_lower else found._replace(high=min(found.high, end))
        found = found._replace(excluded=found.excluded | {end}) if is_strict else found
    return None if found == whole else found


def on_interval(left: Syntax, interval: Syntax) -> Range | None:
    """Of an f(x) that is defined "on [0, 1]"."""
    call, ends = head(left), interval.bare.parts[0].items() if interval.bare.kind == "bracket" else ()
    low, high = map(_value, ends) if len(ends) == 2 else (None, None)
    return Range(call.whole, low, high, frozenset()) if call and low is not None and high is not None else None


def _bounds(chain: Chain, variable: Syntax) -> Iterator[tuple[bool, Syntax, bool]]:
    """Each with whether it lies below, and whether it is strict."""
    for sign, (left, right) in zip(chain.signs, pairwise(each.bare for each in chain.sides), strict=True):
        if sign.text in ("<", "<=", ">", ">=") and variable in (left, right):
            yield (right == variable) == ("<" in sign.text), left if right == variable else right, "=" not in sign.text
        elif sign.text == "in" and left == variable and right.is_a("bracket", "(", "[", "[)", "(]"):
            if len(ends := right.parts[0].items()) == 2:
                yield from ((True, ends[0], False), (False, ends[1], False))


def exclude_each_other(one: Syntax, other: Syntax) -> bool:
    """Whether two bounds on one name, such as a < 0 and a >= 1, cannot both hold."""
    ends = [end for tree in (one, other) for end in _ends(tree)]
    for (name, is_lower, low, is_open), (same, also_lower, high, is_strict) in permutations(ends, 2):
        if name == same and is_lower and not also_lower:
            a, b = (0, 0) if low == high else (_value(low), _value(high))
            if a is not None and b is not None and (a > b or (a == b and (is_open or is_strict))):
                return True
    return False


def _ends(tree: Syntax) -> Iterator[tuple[Syntax, bool, Syntax, bool]]:
    """Each side that it bounds, whether from below, by what, and whether strictly."""
    if tree.is_a("relation", "<", "<=", ">", ">="):
        small, large = (each.bare for each in tree.parts[:: 1 if "<" in tree.text else -1])
        for side, is_lower, bound in ((large, True, small), (small, False, large)):
            if variables(side):
                yield side, is_lower, bound, "=" not in tree.text


def _value(tree: Syntax) -> Fraction | float | None:
    tree = tree.bare
    if tree.kind == "neg":
        return None if (value := _value(tree.parts[0])) is None else -value
    if tree.kind == "frac":
        above, below = map(_value, tree.parts)
        return above / below if above is not None and below else None
    if tree.kind == "number" and tree.text.replace(".", "", 1).isdecimal():
        return Fraction(tree.text)
    return inf if tree.is_a("name", _INFINITY) else None


def is_left(within: Range, tree: Syntax) -> bool:
    """Whether the function is taken at a number outside its range, or integrated beyond it."""
    for run in (part for part in tree.walk() if part.kind == "run"):
        for at, factor in enumerate(run.parts):
            base, *limits = scripts(factor)
            if base.is_a("operator", "int") and any(_is_beyond(within, each) for each in limits if each):
                if any(variables(each) for later in _calls(within, run.parts[at + 1 :]) for each in later[:1]):
                    return True
    points = (arguments[0] for arguments in _calls(within, (tree,)))
    return any(_is_beyond(within, each) or _value(each) in within.excluded for each in points)


def _is_beyond(within: Range, point: Syntax) -> bool:
    return (value := _value(point)) is not None and not within.low <= value <= within.high


def _calls(within: Range, factors: tuple[Syntax, ...]) -> Iterator[tuple[Syntax, ...]]:
    runs = (part.parts for part in Syntax("run", "", factors).walk() if part.kind == "run")
    calls = (head(Syntax("run", "", pair)) for run in runs for pair in pairwise(run))
    return (each.arguments for each in calls if each and each.whole == within.function and each.arguments)
