"""The factors that are moments, densities or probabilities."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, joined
from ..drafting import runs
from ..drafting.reader import Reader, unread
from ..names import head, scripts
from .densities import marginal
from .laws import LAWS, law_of
from .moments import moment, moment_named


def unit(reader: Reader, factors: Sequence[Syntax]) -> tuple[t.Term, Sequence[Syntax]] | None:
    """The first factor with what it takes in, and the factors that are left. None if it is nothing of probability."""
    first, rest = factors[0], factors[1:]
    base, below, above = scripts(first)
    bracket, power = runs.bracket_after(rest)
    if kind := moment_named(reader, base, rest, bracket):
        if bracket is None:
            if not rest:
                raise unread("an expectation stands without its argument", first)
            return moment(reader, kind, below, joined("run", tuple(rest))), ()
        return runs.with_powers(reader, moment(reader, kind, below, bracket.parts[0]), above, power), rest[1:]
    call = bracket and head(
        tree := Syntax("run", "", (first, Syntax("bracket", "(", bracket.parts)), first.start, bracket.end)
    )
    if not call or call.whole in reader.bound or reader.scope.function(call):
        return None
    if call.bar is not None and call.name in LAWS:
        if call.bar != 1:
            raise unread("a density takes one point before the bar", tree)
        term: t.Term | None = t.Density(law_of(reader, call, call.arguments[1:], tree), reader.term(call.arguments[0]))
    else:
        term = marginal(reader, call)
    return term and (runs.with_powers(reader, term, power), rest[1:])
