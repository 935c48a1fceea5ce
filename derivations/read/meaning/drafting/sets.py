"""The sets that a name is declared in, or that a binder runs over."""

from collections.abc import Sequence
from fractions import Fraction

from derivations import terms as t

from ...formula import Syntax, Unread, joined
from .. import customs
from ..dots import INFINITY, has_dots
from ..names import head, names, scripts
from ..shapes.drafts import FROM_ZERO, OPEN
from ..spelling import spelled
from ..usage import Use
from . import symbols
from .reader import Reader, unread

_ZERO = Syntax("number", "0")


def domain(reader: Reader, tree: Syntax) -> t.Domain:
    """What stands after \\in."""
    tree = tree.bare
    base, below, above = scripts(tree)
    if is_reals(tree):
        return t.SCALAR if above is None or above.is_a("name", "+") else t.shape(*symbols.dimensions(reader, above))
    if base.is_a("name", *customs.NATURALS) and (above is None or above.is_a("name", "+")):
        return FROM_ZERO if below is not None and spelled(below) == "0" else t.NATURALS
    if tree.is_a("bracket", r"\{") or tree.kind == "list":
        return integers(reader, tree.parts[0].items() if tree.kind == "bracket" else tree.parts)
    if tree.is_a("bracket", "[") and head(tree.parts[0]):
        return t.Range(t.ONE, reader.term(tree.parts[0]))
    lone = head(tree)
    if lone is None or lone.arguments or lone.name.startswith(r"\mathbb") or set(names(tree)) & set(reader.bound):
        raise unread("this set is not read", tree)
    return reader.scope.finite_set(lone.whole)


def declared_domain(reader: Reader, tree: Syntax) -> t.Domain:
    """As `domain`, but open for a set that is not read, or that nothing shows to be finite."""
    if interval(tree) or is_signs(tree):
        return t.SCALAR
    try:
        found = domain(reader, tree)
    except Unread:
        return OPEN
    if isinstance(found, t.FiniteSet) and found.name not in reader.scope.sets:
        return found if reader.scope.usage.has(Use.RANGED, found.name) else OPEN
    return found


def is_reals(tree: Syntax) -> bool:
    base, _, above = scripts(tree)
    return base.is_a("name", *customs.REALS) or (base.is_a("name", customs.PLAIN_REALS) and above is not None)


def is_signs(tree: Syntax) -> bool:
    """{-1, 1}."""
    items = tree.bare.parts[0].items() if tree.bare.is_a("bracket", r"\{") else ()
    return sorted(map(spelled, items)) in (["-1", "1"], [r"\pm 1"])


def interval(tree: Syntax) -> tuple[Syntax, Syntax] | None:
    tree = tree.bare
    ends = tree.parts[0].items() if tree.kind == "bracket" and tree.text[0] in "([" else ()
    return (ends[0], ends[1]) if len(ends) == 2 else None


def bounds(tree: Syntax) -> list[tuple[t.Sign, Syntax]]:
    """How every element of an interval, or of the positive reals, compares with its ends."""
    tree = tree.bare
    if ends := interval(tree):
        signs: tuple[t.Sign, ...] = (">" if tree.text[0] == "(" else ">=", "<" if tree.text in ("(", "[)") else "<=")
        return [(sign, end) for sign, end in zip(signs, ends, strict=True) if INFINITY not in end.walk()]
    _, below, above = scripts(tree)
    if not is_reals(tree) or (below is None and not (above and above.is_a("name", "+"))):
        return []
    if above is not None and not above.is_a("name", "+"):
        raise unread("this set is not read", tree)
    return [(">=" if below is not None and r"\ge" in spelled(below) else ">", _ZERO)]


def factors_of(tree: Syntax) -> list[Syntax]:
    """The A and B of A \\times B."""
    groups: list[list[Syntax]] = [[]]
    for factor in tree.items("run"):
        if factor.is_a("times", "times"):
            groups.append([])
        else:
            groups[-1].append(factor)
    return [joined("run", group) for group in groups if group]


def integers(reader: Reader, items: Sequence[Syntax]) -> t.Range:
    """1, 2, ..., n, or 1, 2, ..., or 0, 1."""
    is_endless = has_dots(items[-1:])
    shown = [item.bare for item in (items[:-1] if is_endless else items[:-2] if has_dots(items[-2:-1]) else items)]
    if shown and all(item.kind == "number" and item.text.isdigit() for item in shown):
        first = int(shown[0].text)
        if [int(item.text) for item in shown] == list(range(first, first + len(shown))):
            return t.Range(t.number(first), t.INFINITY if is_endless else limit(reader, items[-1]))
    raise unread("only a set of consecutive integers is read", joined("list", tuple(items)))


def limit(reader: Reader, tree: Syntax) -> t.Term:
    return t.Number(Fraction(0)) if tree.bare == _ZERO else reader.term(tree)
