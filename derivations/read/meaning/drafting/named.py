"""The functions that everyone knows by name: those of the engines, of the prelude, and of matrices."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from derivations import terms as t

from ...formula import LOGARITHMS, Syntax
from .. import customs
from ..dots import INFINITY, has_dots, pattern
from ..names import scripts
from ..reading import Convention
from ..spelling import spelled
from . import matrices, runs
from .matrices import running
from .reader import Reader, unread

Build = Callable[..., t.Term]


def _notion(name: str, *arguments: t.Term) -> t.Term:
    return t.Notion(name, arguments)


def _beta(a: t.Term, b: t.Term) -> t.Term:
    return t.Div(t.Mul((t.Call("gamma", a), t.Call("gamma", b))), t.Call("gamma", t.Add((a, b))))


_BY_NAME: dict[str, tuple[Build, int]] = {
    **{name: (partial(t.Call, name), 1) for name in t.FUNCTIONS},
    **{name: (partial(_notion, name), spec.arity) for name, spec in t.PRELUDE.items()},
    **{"tr": (t.Trace, 1), "det": (t.Det, 1), "diag": (t.Diag, 1), "vec": (t.Vec, 1), "beta": (_beta, 2)},
}
_BY_WORD = {
    **{word: word for word in ("tr", "det", "diag", "vec")},
    **{word: name for name, spec in t.FUNCTIONS.items() for word in spec.spellings},
    **{word: name for name, spec in t.PRELUDE.items() for word in spec.spellings},
}


def known(reader: Reader, callee: Syntax, count: int) -> Build | None:
    """The function of `count` arguments that this name stands for, unless the text gives it another meaning."""
    scope, name = reader.scope, spelled(callee)
    if callee.kind == "operator":
        key = _BY_WORD.get(callee.text)
    elif any(entity.is_declared for entity in scope.entities(name)) or name in reader.bound:
        return None
    else:
        key = scope.notions.get(name) or customs.NAMED.get((name, count)) or _BY_WORD.get(customs.word_of(name) or "")
    build, arity = _BY_NAME.get(key or "", (None, 0))
    return build if arity == count else None


def unit(reader: Reader, factors: Sequence[Syntax]) -> tuple[t.Term, Sequence[Syntax]] | None:
    """A known function that is written as an operator or a word, with its argument."""
    first, rest = factors[0], factors[1:]
    base, below, above = scripts(first)
    bracket, power = runs.bracket_after(rest)
    if base.is_a("operator", "max", "min") and bracket and (items := bracket.parts[0].items())[1:]:
        if (found := pattern(items, tuple(reader.bound))) and found.last != INFINITY:
            index, member = running(reader, found)
            extreme = t.Extremum("max" if base.text == "max" else "min", (index,), member)
            return runs.with_powers(reader, extreme, above, power), rest[1:]
        if has_dots(items):
            raise unread("the dots follow no pattern that is read", bracket)
        pair = partial(_notion, "larger" if base.text == "max" else "smaller")
        return runs.with_powers(reader, reduce(pair, map(reader.term, items)), above, power), rest[1:]
    if base.kind != "operator" and (bracket is not None or first.kind != "name" or not customs.word_of(base.text)):
        return None
    if (build := known(reader, base, 1)) is None or (base.kind != "operator" and not rest):
        return None
    if not rest:
        raise unread(f"`{base.text}` stands without its argument", first)
    if (below is not None and base.text not in LOGARITHMS) or (above is not None and above.kind != "number"):
        raise unread(f"this script on `{base.text}` is not read", first)
    argument, power, rest = _argument(reader, base.text, rest)
    term = build(argument)
    if base.text == "log" or below is not None:
        term = _to_base(reader, term, below)
    return runs.with_powers(reader, term, above, power), rest


def _argument(reader: Reader, name: str, factors: Sequence[Syntax]) -> tuple[t.Term, Syntax | None, Sequence[Syntax]]:
    """The argument, the power of the result, and the factors that are left."""
    bracket, power = runs.bracket_after(factors)
    if factors[0].bare.kind == "matrix":
        return reader.term(factors[0]), None, factors[1:]
    if bracket is None:
        argument, rest = runs.juxtaposed(reader, factors, f"with `{name}` of the first factor only")
        return argument, None, rest
    if power is not None and name in LOGARITHMS and not reader.otherwise("with a power of the logarithm"):
        return reader.term(factors[0]), None, factors[1:]
    if name == "diag" and (items := bracket.parts[0].items())[1:]:
        return matrices.row(reader, items), power, factors[1:]
    return reader.term(bracket), power, factors[1:]


def _to_base(reader: Reader, logarithm: t.Term, base: Syntax | None) -> t.Term:
    if base is None:
        # Between numbers alone the base shows. Elsewhere an identity mostly holds in any.
        may_show = not t.free_symbols(logarithm) or Convention.BITS in reader.settings.fixed
        return t.Div(logarithm, t.Call("log", t.TWO)) if may_show and reader.convention(Convention.BITS) else logarithm
    if base.is_a("name", *customs.EULER) and reader.is_free(base.text):
        return logarithm
    return t.Div(logarithm, t.Call("log", reader.term(base)))
