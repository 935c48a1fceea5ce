"""A sum over the (x, y) in a data set, as one over its items, each with an x and a y of its own."""

from collections.abc import Sequence

from ..formula import Syntax, joined
from . import customs
from .names import head, rewritten, scripts

_ITEM = Syntax("name", customs.ITEM)


def itemised(tree: Syntax) -> Syntax | None:
    """The later terms of a sum may be within its reach, so their letters are those of the item too."""
    terms = tree.parts if tree.kind == "add" else (tree,) if tree.kind == "run" else ()
    for at, term in enumerate(terms):
        factors = (term.parts[0] if term.kind == "neg" else term).items("run")
        for binder in factors[:-1]:
            if (letters := _letters(binder)) and _are_values(letters, terms[at:]):
                changes = {each: _member(each) for each in letters} | {binder: _over_items(binder)}
                later = [rewritten(each, changes.get) for each in terms[at:] if _is_own(each, binder, letters)]
                if len(later) == len(terms[at:]):
                    return joined("add", (*terms[:at], *later)) if terms[1:] else later[0]
    return None


def _letters(binder: Syntax) -> Sequence[Syntax]:
    sign, below, _ = scripts(binder)
    if not sign.is_a("operator", "sum", "prod") or not below or not below.is_a("relation", "in"):
        return ()
    listed, data = (each.bare for each in below.parts)
    letters = listed.parts[0].items() if listed.is_a("bracket", "(") and head(data) else ()
    return letters if letters[1:] and all(each.kind == "name" for each in letters) else ()


def _are_values(letters: Sequence[Syntax], terms: Sequence[Syntax]) -> bool:
    """Not the ends of an edge, which are indices, nor the variables of a density, which are known by name."""
    parts = [part for each in terms for part in each.walk()]
    members = (each for each in parts if each.kind == "sub" and not _letters(each))
    scripted = (part for each in members for part in (each.parts[0], *each.parts[1].walk()))
    return set(letters).isdisjoint(scripted) and not any(part.is_a("name", *customs.PROBABILITIES) for part in parts)


def _is_own(term: Syntax, binder: Syntax, letters: Sequence[Syntax]) -> bool:
    """Whether no sum over another set binds the same letters in it."""
    return all(part == binder or set(letters).isdisjoint(_letters(part)) for part in term.walk())


def _member(letter: Syntax) -> Syntax:
    """Of a family of its own, since x_i may be an entry of the vector x."""
    family = Syntax("name", f"{{{letter.text}}}", (), letter.start, letter.end)
    return Syntax("sub", "", (family, _ITEM), letter.start, letter.end)


def _over_items(binder: Syntax) -> Syntax:
    sign, below, _ = scripts(binder)
    assert below is not None
    return Syntax("sub", "", (sign, joined("relation", (_ITEM, below.parts[1]), "in")), binder.start, binder.end)
