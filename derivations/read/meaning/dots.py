"""Lists, sums and products written with dots, as a pattern in a running index."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..formula import Syntax, Unread, joined
from . import customs
from .names import head, names

INFINITY = Syntax("name", r"\infty")
_ONE = Syntax("number", "1")
Affine = Counter[Syntax]  # how often each letter is added. The constant is the count of 1


class Pattern(NamedTuple):
    body: Syntax
    letter: str
    first: Syntax
    last: Syntax
    descending: bool = False  # it is written from `last` down to `first`

    @property
    def is_from_one(self) -> bool:
        return self.first == _ONE and not self.descending


def has_dots(items: Sequence[Syntax]) -> bool:
    return any(item.bare.kind == "dots" for item in items)


def pattern(items: Sequence[Syntax], taken: Sequence[str] = ()) -> Pattern | None:
    """What a_1, a_2, ..., a_n runs through, or with nothing after the dots a_1, a_2, ... Every item must fit."""
    items = [item.bare for item in items]
    gaps = [position for position, item in enumerate(items) if item.kind == "dots"]
    if len(gaps) != 1 or gaps[0] == 0:
        return None
    shown, after = items[: gaps[0]], items[gaps[0] + 1 :]
    used = {*taken, *(name for item in items for name in names(item))}
    letter = next((name for name in customs.FRESH_INDICES if name not in used), None)
    if letter is None or (not after and len(shown) < 2):
        return None
    return _between(shown, after, letter) if after else _endless(shown, letter)


def _between(shown: list[Syntax], after: list[Syntax], letter: str) -> Pattern | None:
    if (found := _Likeness.of(shown[0], after[-1], letter)) is None:
        return None
    first, last = found.first, found.last
    step = -1 if _descends(found, shown) else 1
    fitting = all(found.is_at(item, _plus(first, step * at)) for at, item in enumerate(shown))
    fitting &= all(found.is_at(item, _plus(last, -step * at)) for at, item in enumerate(reversed(after)))
    low, high = (last, first) if step < 0 else (first, last)
    return Pattern(found.body, letter, _written(low), _written(high), descending=step < 0) if fitting else None


def _descends(found: "_Likeness", shown: list[Syntax]) -> bool:
    if shown[1:]:
        return found.is_at(shown[1], _plus(found.first, -1))
    return all(count <= 0 for count in _minus(found.last, found.first).values()) or (
        _is_constant(found.last) and not _is_constant(found.first)
    )


def _endless(shown: list[Syntax], letter: str) -> Pattern | None:
    """Two terms that differ in one place show too little: 1 + x + ... need not be a geometric series."""
    found = _Likeness.of(shown[0], shown[-1], letter)
    if found is None or (len(shown) < 3 and found.places < 2 and not head(shown[0])):
        return None
    fitting = all(found.is_at(item, _plus(found.first, at)) for at, item in enumerate(shown))
    return Pattern(found.body, letter, _written(found.first), INFINITY) if fitting else None


def are_alike(one: Syntax, other: Syntax) -> bool:
    """Whether they differ only in their numbers, so that they were meant to follow one rule."""
    one, other = one.bare, other.bare
    if one.kind == other.kind == "number":
        return True
    same_top = (one.kind, one.text, len(one.parts)) == (other.kind, other.text, len(other.parts))
    return same_top and all(map(are_alike, one.parts, other.parts))


class _Likeness:
    """What two items have in common, with an index wherever they differ. All such places must move in step."""

    def __init__(self, letter: str) -> None:
        self.index = Syntax("name", letter)
        self.body = self.index
        self.first, self.last = Affine(), Affine()  # the values of the index in the two items
        self.places = 0

    @classmethod
    def of(cls, one: Syntax, other: Syntax, letter: str) -> "_Likeness | None":
        found = cls(letter)
        body = found._common(one, other)
        if body is None or not found.places:
            return None
        found.body = body
        return found

    def is_at(self, item: Syntax, value: Affine) -> bool:
        return _plain(self.body, self.index, value) == _plain(item, self.index, value)

    def _common(self, one: Syntax, other: Syntax, in_script: bool = False) -> Syntax | None:
        one, other = one.bare, other.bare
        if one == other:
            return other
        if one.kind == "number" and len(one.text) == 2 and (other.kind == "run" or len(other.text) == 2):
            if _affine(other) is None or (other.kind == "number" and one.text[0] == other.text[0] != "0"):
                one, other = _digits(one), _digits(other)
        start, end = _affine(one), _affine(other)
        if start is not None and end is not None and _are_counts(start, end, in_script):
            place = self._place(start, end)
            return Syntax("bracket", "(", (place,)) if place and other.kind == "bracket" else place
        one = _padded(one, other)
        other = _padded(other, one) if one.kind == "sup" else other
        if (one.kind, one.text, len(one.parts)) != (other.kind, other.text, len(other.parts)):
            return None
        pairs = enumerate(zip(one.parts, other.parts, strict=True))
        parts = [self._common(*pair, in_script or (one.kind in ("sub", "sup") and at == 1)) for at, pair in pairs]
        kept = tuple(part for part in parts if part is not None)
        return Syntax(other.kind, other.text, kept, other.start, other.end) if len(kept) == len(parts) else None

    def _place(self, start: Affine, end: Affine) -> Syntax | None:
        self.places += 1
        if self.places == 1:
            self.first, self.last = start, end
            return self.index
        span = _minus(self.last, self.first)
        if _minus(end, start) == span:
            return _written(_minus(_minus(start, self.first), Affine({self.index: -1})))
        if _minus(start, end) == span:
            return _written(_minus(_minus(start, _minus(Affine(), self.first)), Affine([self.index])))
        return None


def _are_counts(start: Affine, end: Affine, in_script: bool) -> bool:
    """Outside a script, x and y are just two names, and x_1 and x_n two members."""
    first, last = ({letter for letter in form if letter != _ONE} for form in (start, end))
    are_members = len(first) == len(last) == 1 and all(each.kind == "sub" for each in first | last)
    return first <= last or not last or (in_script and not are_members)


def _padded(tree: Syntax, model: Syntax) -> Syntax:
    """With the powers 1 and 0 written out that the model has: `r` against `g r` is `g^0 r`."""
    if model.kind == "run" and len(factors := tree.items("run")) == len(model.parts) - 1:
        lacking = model.parts[0].parts[0] if model.parts[0].kind == "sup" else model.parts[0]
        return joined("run", (joined("sup", (lacking, Syntax("number", "0"))), *factors))
    if model.kind == "sup" and tree == _ONE:
        return joined("sup", (model.parts[0], Syntax("number", "0")))
    if model.kind == "sup" and tree == model.parts[0].bare:
        return joined("sup", (tree, _ONE))
    if model.is_a("bracket", "(") and tree.kind in ("name", "number"):
        return Syntax("bracket", "(", (tree,))
    return tree


def _plain(tree: Syntax, index: Syntax, value: Affine) -> Syntax:
    """At this value of the index, and without the powers, factors and brackets that an author would leave out."""
    tree = tree.bare
    if tree.kind != "sub" and (form := _affine(tree)) is not None:
        count = form.pop(index, 0)
        form = Affine(
            {_plain(letter, index, value) if letter.kind == "sub" else letter: each for letter, each in form.items()}
        )
        return _written(_minus(form, Affine({letter: -count * each for letter, each in value.items()})))
    parts = tuple(_plain(part, index, value) for part in tree.parts)
    if tree.kind == "sup" and parts[1].is_a("number", "0", "1"):
        return parts[0] if parts[1] == _ONE else _ONE
    if (tree.kind == "frac" and parts[1] == _ONE) or (tree.kind == "factorial" and parts[0] == _ONE):
        return parts[0]
    if tree.kind == "run" and all(part.kind == "number" for part in parts):
        return Syntax("number", "".join(part.text for part in parts))
    if tree.kind == "run":
        return joined("run", [part for part in parts if part != _ONE] or [_ONE])
    return Syntax(tree.kind, tree.text, parts)


def _affine(tree: Syntax) -> Affine | None:
    """A whole number, a letter, or a sum of those."""
    tree = tree.bare
    if tree.kind == "number":
        return Affine({_ONE: int(tree.text)}) if tree.text.isdigit() else None
    if tree.is_a("bracket", "("):
        return _affine(tree.parts[0])
    if tree.kind not in ("add", "neg"):
        return Affine([tree]) if (lone := head(tree)) and not lone.arguments and tree.kind != "sup" else None
    total = Affine()
    for part in map(_affine, tree.parts):
        if part is None:
            return None
        (total.update if tree.kind == "add" else total.subtract)(part)
    return total


def _is_constant(form: Affine) -> bool:
    return all(letter == _ONE or not count for letter, count in form.items())


def _minus(one: Affine, other: Affine) -> Affine:
    return Affine({letter: one[letter] - other[letter] for letter in (*one, *other) if one[letter] != other[letter]})


def _plus(form: Affine, count: int) -> Affine:
    return _minus(form, Affine({_ONE: -count}))


def _written(form: Affine) -> Syntax:
    terms = []
    for letter, count in sorted(form.items(), key=lambda each: (each[0] == _ONE, each[1] < 0, repr(each[0]))):
        parts = [Syntax("number", str(abs(count)))] if letter == _ONE else [letter] * abs(count)
        terms += [part if count > 0 else joined("neg", (part,)) for part in parts if count]
    return joined("add", terms) if terms else Syntax("number", "0")


def _digits(subscript: Syntax) -> Syntax:
    """The 11 of a_{11} is two indices."""
    if subscript.kind != "number":
        return subscript
    return Syntax("run", "", tuple(Syntax("number", digit) for digit in subscript.text))


def between_semicolons(tree: Syntax) -> tuple[Syntax, ...]:
    """The rows of (a; b; c), or none if the tree is not so."""
    tree = tree.bare
    return (tree.parts[0], *(between_semicolons(tree.parts[1]) or tree.parts[1:])) if tree.is_a("given", ";") else ()


def listed_members(tree: Syntax, skip: int = 0) -> tuple[Pattern, bool] | None:
    """The pattern of (x_1, ..., x_n), of its transpose, or of a row or column; and whether it runs downwards."""
    tree, downwards = tree.bare, False
    if tree.kind == "sub" and tree.parts[0].bare.kind in ("matrix", "bracket"):
        tree = tree.parts[0].bare
    if tree.kind == "prime" or (tree.kind == "sup" and tree.parts[1].bare.is_a("name", *customs.TRANSPOSES)):
        tree, downwards = tree.parts[0].bare, True
    if tree.is_a("bracket", "(", "[", r"\{"):
        tree = tree.parts[0].bare
    items = tree.items()
    if stacked := between_semicolons(tree):
        items, downwards = stacked, not downwards
    elif tree.kind == "matrix" and len(tree.parts) == 1:
        items = tuple(item for cell in tree.parts[0].parts for item in cell.items())
    elif tree.kind == "matrix" and all(len(row.parts) == 1 for row in tree.parts):
        items, downwards = tuple(row.parts[0] for row in tree.parts), not downwards
    found = pattern(items[skip:])
    return None if found is None else (found, downwards)


def subjects_in(tree: Syntax) -> list[Syntax | Pattern]:
    """The things in a list, of which x_1, ..., x_n is one."""
    items = list(tree.items())
    found: list[Syntax | Pattern] = []
    while has_dots(items):
        gap = next(at for at, item in enumerate(items) if item.bare.kind == "dots")
        spans = ((start, end) for start in range(gap) for end in (gap + 3, gap + 2, gap + 1))
        if (fitting := next((span for span in spans if pattern(items[slice(*span)])), None)) is None:
            raise Unread("the dots follow no pattern that is read", tree.start, tree.end)
        found += [*items[: fitting[0]], *filter(None, [pattern(items[slice(*fitting)])])]
        del items[: fitting[1]]
    return found + items
