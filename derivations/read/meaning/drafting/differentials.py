"""Derivatives that name no variable: the dot of a rate of change, and the d of a differential."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import LOGARITHMS, Syntax
from .. import customs
from ..names import head, plain_name, rewritten, scripts
from ..usage import Use
from . import runs
from .operators import is_turned
from .reader import Reader

INCREMENT = t.Symbol(r"\mathrm{d}")  # what a differential is the derivative by


def dotted(reader: Reader, tree: Syntax) -> t.Term | None:
    """A dot over a letter is a derivative by time, if the letter also stands without it."""
    lone, scope = head(tree), reader.scope
    accent = lone and customs.accent_of(lone.name)
    if not lone or not accent or accent[0] not in ("dot", "ddot") or not reader.is_free(lone.whole):
        return None
    is_used = any(scope.usage.has(use, accent[1]) for use in (Use.VALUE, Use.INDEXED, Use.CALLED))
    if not is_used or lone.name in scope.families:
        return None
    times = [each for each in (*lone.indices, *lone.arguments) if plain_name(each) in customs.TIMES]
    time = reader.term(times[0] if times else Syntax("name", customs.TIME))
    term = reader.term(
        rewritten(tree, lambda part: Syntax("name", accent[1]) if part.is_a("name", lone.name) else None)
    )
    for _ in range(1 + (accent[0] == "ddot")):
        term = t.Derivative(term, time)
    return term


def differential(reader: Reader, first: Syntax, rest: Sequence[Syntax]) -> tuple[t.Term, Sequence[Syntax]] | None:
    """dX, d(uv), and \\dot{x}(t)."""
    bracket, power = runs.bracket_after(rest)
    if bracket is not None and (term := dotted(reader, Syntax("run", "", (first, bracket)))):
        return runs.with_powers(reader, term, power), rest[1:]
    if not first.is_a("name", *customs.DIFFERENTIALS) or not rest or not _is_differential(reader, first.text, rest):
        return None
    if is_turned(rest[0]) and head(rest[0].parts[0]):
        return t.Transpose(t.Derivative(reader.term(rest[0].parts[0]), INCREMENT)), rest[1:]
    term, rest = runs.unit(reader, rest)
    return t.Derivative(term, INCREMENT), rest


def _is_differential(reader: Reader, letter: str, rest: Sequence[Syntax]) -> bool:
    """As a factor, the d of d(uv) would obey rules that it does not."""
    scope, following = reader.scope, scripts(rest[0]).base
    if not reader.is_free(letter) or scope.is_size(letter) or scope.is_index(letter) or scope.entities(letter):
        return False
    if following.kind not in ("name", "operator") and not following.is_a("bracket", "(", "["):
        return False
    if following.kind == "name" and scope.is_index(following.text):
        return False
    if following.kind == "bracket" and following.parts[0].bare.kind == "list":
        return False
    if following.kind == "bracket" and scope.usage.has(Use.SUMMED, following.parts[0].bare.text):
        return False  # a weight d(s), for each s of a sum
    is_factor = any(scope.usage.has(Use.VALUE, each) for each in (letter, customs.BESIDE_D))
    if letter == customs.DIFFERENTIALS[0] and (is_factor or following.is_a("operator", *LOGARITHMS, "sum")):
        return reader.otherwise(f"with `{letter}` as a differential")
    return True
