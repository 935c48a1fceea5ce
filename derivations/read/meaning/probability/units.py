"""The factors that are moments, densities or probabilities."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs
from ..drafting import calls, runs
from ..drafting.reader import Reader, unread
from ..names import head, scripts
from . import events, laws, paths
from .densities import density
from .information import information, of_a_law
from .known import is_density, subscript_variables
from .moments import bare_moment, moment, moment_named
from .notation import Call, call_of


def unit(reader: Reader, factors: Sequence[Syntax]) -> tuple[t.Term, Sequence[Syntax]] | None:
    """The first factor with what it takes in, and the factors that are left. None if it is nothing of probability."""
    first, rest = factors[0], factors[1:]
    base, below, above = scripts(first)
    bracket, power = runs.bracket_after(rest)
    if kind := moment_named(reader, base, rest, bracket):
        if bracket is not None:
            return runs.with_powers(reader, moment(reader, kind, below, bracket.parts[0]), above, power), rest[1:]
        if not rest:
            raise unread("an expectation stands without its argument", first)
        return bare_moment(reader, kind, below, rest)
    if base.kind == "operator":
        return paths.total(reader, factors)
    if mark := events.marked(reader, first):
        return runs.with_powers(reader, mark, above), rest
    if bracket is None or (lone := head(first)) is None or lone.whole in reader.bound:
        return None
    term = _call(reader, call_of(first, bracket.parts[0]), joined("run", (first, bracket)))
    return term and (runs.with_powers(reader, term, power), rest[1:])


def _call(reader: Reader, call: Call, tree: Syntax) -> t.Term | None:
    scope, lone = reader.scope, head(call.tree)
    if term := information(reader, call):
        return term
    if lone is None or scope.function(lone) or scope.function(calls.with_tuples_opened(reader, lone) or lone):
        return None
    if term := laws.density(reader, tree) or of_a_law(reader, call):
        return term
    if (
        call.letter in customs.INDICATORS
        and not call.given
        and all(events.is_named_event(reader, each) for each in call.of)
    ):
        return events.indicator(reader, joined("list", call.of))
    if not is_density(scope, call) or _is_a_factor(reader, call):
        return None
    if any(events.is_event(reader, each) for each in call.of + call.given):
        return events.probability(reader, call)
    return density(reader, call)


def _is_a_factor(reader: Reader, call: Call) -> bool:
    """The p of p (1 - p), and of p (x) where p is a number."""
    if call.given or call.parameters or call.of[1:] or call.of[0].kind in ("relation", "infix"):
        return False
    lone = head(call.tree)
    if subscript_variables(reader.scope, call):
        return False
    return lone is None or not (calls.is_function(reader, lone) or events.is_event(reader, call.of[0]))
