"""Superscripts that are powers, transposes or inverses."""

from derivations import terms as t

from ..formula import Syntax
from .drafts import OPEN
from .names import TRANSPOSES, is_bold, is_capital, plain_name
from .reader import Reader, unread

_USES_OF_A_LETTER = ("value", "subscript", "summed", "varied", "size")


def raised(reader: Reader, base: t.Term, above: Syntax) -> t.Term:
    """The base with a superscript that is a power, a transpose or an inverse."""
    above = above.bare
    negated = above.parts[0].bare if above.kind == "neg" else None
    if (negated or above).is_a("name", *TRANSPOSES) and not _is_power_of_t(reader, base, negated or above):
        return t.Transpose(t.Inverse(base) if negated else base)
    if (negated or above).is_a("name", "t") and _may_be_transposed(reader, base):
        if not reader.otherwise("with `t` as a power"):
            return t.Transpose(t.Inverse(base) if negated else base)
    if negated is not None and negated.is_a("number", "1"):
        return t.Inverse(base)
    if above.kind == "name" and (above.text in ("+", "-", "*", r"\ast", "'") or above.text.startswith(r"\mathrm")):
        raise unread(f"the superscript `{above.text}` is not read", above)
    if (name := plain_name(above)) and reader.scope.is_index(name) and not _is_declared(base):
        if not isinstance(base, t.Number | t.Add | t.Neg | t.Div | t.Symbol):
            raise unread("a superscript may be an index or a power", above)
    return t.Pow(base, reader.term(above))


def _may_be_transposed(reader: Reader, base: t.Term) -> bool:
    """Whether a small t, which is used for nothing else, stands on what looks like a vector or a matrix."""
    scope = reader.scope
    if "t" in reader.bound or "t" in scope.values or any(scope.usage.has(how, "t") for how in _USES_OF_A_LETTER):
        return False
    return any(
        is_bold(each.name) or is_capital(each.name)
        if each.domain == OPEN
        else not getattr(each.domain, "is_scalar", True)
        for each in t.free_symbols(base)
    )


def _is_declared(base: t.Term) -> bool:
    return all(symbol.domain != OPEN for symbol in t.free_symbols(base))


def _is_power_of_t(reader: Reader, base: t.Term, above: Syntax) -> bool:
    scope = reader.scope
    counts = "T" in reader.bound or scope.is_size("T") or getattr(scope.values.get("T"), "domain", OPEN) == t.NATURALS
    scalars = all(not isinstance(s.domain, t.Shape) or s.domain.is_scalar for s in t.free_symbols(base))
    return above.text == "T" and counts and scalars and not any(isinstance(p, t.Ones | t.Block) for p in t.walk(base))
