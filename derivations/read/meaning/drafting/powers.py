"""Superscripts that are powers, transposes or inverses."""

from derivations import terms as t

from ...formula import Syntax
from .. import customs
from ..shapes.drafts import OPEN
from ..usage import Use
from .reader import Reader, unread

_USES_OF_A_LETTER = (Use.VALUE, Use.SUBSCRIPT, Use.SUMMED, Use.VARIED, Use.SIZE)
_MARKS = ("+", "-", "'", "perp", r"\dagger", *customs.STARS)


def raised(reader: Reader, base: t.Term, above: Syntax) -> t.Term:
    """The base with a superscript that is a power, a transpose or an inverse."""
    above = above.bare
    negated = above.parts[0].bare if above.kind == "neg" else None
    if _transposes(reader, base, negated or above):
        return t.Transpose(t.Inverse(base) if negated else base)
    if negated is not None and negated.is_a("number", "1"):
        return t.Inverse(base)
    is_mark = above.is_a("name", *_MARKS) or (above.kind == "name" and above.text.startswith(r"\mathrm"))
    if is_mark or above.kind in ("words", "list", "relation", "macro", "unread"):
        raise unread("this superscript is not read", above)
    return t.Pow(base, t.ZERO if above.is_a("number", "0") else reader.term(above))


def _transposes(reader: Reader, base: t.Term, above: Syntax) -> bool:
    if above.is_a("name", customs.TRANSPOSE_OR_POWER):
        return _may_be_transposed(reader, base) and not reader.otherwise(f"with `{above.text}` as a power")
    if above.is_a("name", customs.TRANSPOSE_OR_SIZE):
        return not _is_power_of_t(reader, base)
    return above.is_a("name", *customs.TRANSPOSES)


def _may_be_transposed(reader: Reader, base: t.Term) -> bool:
    """Whether a small t, which is used for nothing else, stands on what looks like a vector or a matrix."""
    letter, usage = customs.TRANSPOSE_OR_POWER, reader.scope.usage
    if not reader.is_free(letter) or any(usage.has(use, letter) for use in _USES_OF_A_LETTER):
        return False
    return any(map(_looks_like_array, t.free_symbols(base)))


def _looks_like_array(symbol: t.Symbol) -> bool:
    if symbol.domain == OPEN:
        return customs.is_bold(symbol.name) or customs.is_capital(symbol.name)
    return isinstance(symbol.domain, t.Shape) and not symbol.domain.is_scalar


def _is_power_of_t(reader: Reader, base: t.Term) -> bool:
    letter, scope = customs.TRANSPOSE_OR_SIZE, reader.scope
    if reader.is_free(letter) and not scope.is_size(letter) and not scope.usage.has(Use.SUBSCRIPT, letter):
        return False
    symbols = t.free_symbols(base)
    if any(map(_looks_like_array, symbols)) or any(isinstance(part, t.Ones | t.Block) for part in t.walk(base)):
        return False
    is_scalar = all(each.domain != OPEN for each in symbols)
    return is_scalar or reader.otherwise(f"with `{letter}` as a power")
