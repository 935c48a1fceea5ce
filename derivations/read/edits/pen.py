"""Which edits are evidence of a slip. Others may only undo the use of a fact that was not read."""

import re
from collections import Counter
from functools import lru_cache
from itertools import dropwhile, pairwise

from derivations import terms as t

from ..formula import Syntax
from ..meaning.customs import EXPECTATIONS, MEANS
from ..meaning.facts import Holds
from ..meaning.names import head, names, scripts
from ..meaning.reading import Reading
from .candidates import Candidate, Link, Reach, Slip
from .factors import is_transposed
from .question import ORDERINGS

_SUBSTANCE = 6  # names and numbers in a relation
_LONGEST_EDIT = 40  # characters
_FONT = re.compile(r"\\(?:math[a-z]+|boldsymbol)\{([^{}]*)\}")
_LEFT_OUT = (Slip.INVERSE, Slip.LOGARITHM)  # no property is used by merely leaving one of these out
_IN_A_BOUND = (Slip.NUMBER, Slip.FACTOR, Slip.POWER, Slip.COMPLEMENT)  # many another edit makes it true and useless
_SLIPS = {
    Reach.ANY: frozenset(Slip),
    Reach.ROW: frozenset(Slip),
    Reach.REARRANGING: frozenset(Slip) - {Slip.COPYING},
    # A symmetry or a stationary sequence would explain an exchange or a shift, and any fact a part that changed.
    Reach.PEN: frozenset(Slip) - {Slip.COPYING, Slip.EXCHANGE, Slip.SHIFT},
    Reach.MARK: frozenset((Slip.SIGN, Slip.NUMBER, Slip.POWER, *_LEFT_OUT)),
    Reach.COEFFICIENT: frozenset((Slip.SIGN, Slip.NUMBER, Slip.FACTOR, *_LEFT_OUT)),
}


def slips_within(reach: Reach) -> frozenset[Slip]:
    return _SLIPS[reach]


def can_show_a_slip(link: Link, reading: Reading, reach: Reach) -> bool:
    """Whether it would mean anything that one edit makes this link provable."""
    parts = [*link.left.tree.walk(), *link.right.tree.walk()]
    if head(link.left.tree) and head(link.right.tree) and not any(each.kind == "bracket" for each in parts):
        return reach in (Reach.ANY, Reach.ROW)  # `a = b` is one edit from anything
    if reach is Reach.REARRANGING:
        is_condition = link.is_first and not link.is_row and _is_a_number(link.right.tree)
        return not is_condition and not is_confined(link, reading) and not _may_be_imaginary(parts)
    if reach.is_wide:
        return True
    if any(part.kind == "number" and len(part.text.partition(".")[2]) > 1 for part in parts):
        return False  # a worked example rounds as it goes
    if link.is_first and sum(not part.parts for part in parts) < _SUBSTANCE:
        return False  # any two short formulas are one edit apart
    if link.is_first and head(link.left.tree) and not names(link.right.tree):
        return False  # `b = 1`, out of the blue, is a choice or a condition
    return not _may_be_imaginary(parts)


def _is_under_a_mean(side: Syntax, edit: Candidate) -> bool:
    below = (part.parts[1] for part in side.walk() if part.kind == "sub" and part.parts[0].is_a("name", *MEANS))
    return any(each.start <= edit.start and edit.end <= each.end and each.bare.parts for each in below)


def _is_one_thing(side: Syntax, edit: Candidate) -> bool:
    """Whether the side has but one value, or the edit renames a function."""
    calls = (pair for part in side.walk() if part.kind == "run" for pair in pairwise(part.parts))
    is_callee = any((one.start, one.end) == (edit.start, edit.end) and other.kind == "bracket" for one, other in calls)
    return is_callee or _occurrences(side, frozenset()).total() < 2


def _is_a_number(tree: Syntax) -> bool:
    return not any(part.kind in ("name", "matrix") for part in tree.walk())


def _may_be_imaginary(parts: list[Syntax]) -> bool:
    """Whether an i or a j stands here that is nowhere an index."""
    scripted = ((part.kind, _letters(part.parts[1])) for part in parts if part.kind in ("sub", "sup"))
    indices = {name for kind, letters in scripted if kind == "sub" or len(letters) == 1 for name in letters}
    return any(part.is_a("name", "i", "j") and part.text not in indices for part in parts)


def _letters(tree: Syntax) -> set[str]:
    return {part.text for part in tree.walk() if part.kind == "name"}


def is_confined(link: Link, reading: Reading) -> bool:
    """Whether the values of one of its names are confined in a way that was not read, as by y in {-1, 1}."""
    unread = (each.fact.relation for each in reading.unused if isinstance(each.fact, Holds))
    subjects = (head(item) for each in unread if each.is_a("relation", "in") for item in each.parts[0].items())
    return any(each and each.name in (*names(link.left.tree), *names(link.right.tree)) for each in subjects)


class Pen:
    def __init__(self, link: Link, reach: Reach, counters: frozenset[str], reading: Reading | None) -> None:
        """`counters` are the link's indices and sizes."""
        self._link, self._reach, self._counters = link, reach, counters
        self._is_guessed = bool(reading and reading.guesses)
        givens = (each.statement for each in reading.step.givens) if reading else ()
        self._defined = frozenset(
            each.symbol.name.partition("_")[0] for each in givens if isinstance(each, t.Definition)
        )

    def may_slip(self, old: Syntax, new: Syntax, edit: Candidate) -> bool:
        """Whether a hand that meant the side `new` may have written `old`."""
        link = self._link
        if _is_under_a_mean(old, edit):
            return False  # what is averaged over is read too loosely
        if self._reach is Reach.REARRANGING and edit.slip is Slip.NAME and _is_one_thing(old, edit):
            return False  # it is another statement altogether
        if self._reach is Reach.REARRANGING and not link.is_row:
            if link.sign in ORDERINGS and edit.slip not in _IN_A_BOUND:
                return False
            if edit.slip is Slip.TERM and link.is_first and self._is_guessed:
                return False  # a term may vanish, or come in, by what is not known of a name
        if self._reach.is_wide:
            return self._keeps_names(old, new, edit)
        if link.is_first and not link.is_concluded and head(link.left.tree) and self._shape(old) == self._shape(new):
            return False  # a loss may be defined again with a 1/2, or a likelihood with a minus
        if edit.slip in (Slip.INDEX, Slip.NAME) and _FONT.sub(r"\1", repr(old)) == _FONT.sub(r"\1", repr(new)):
            return False  # a lost font misleads no reader
        if _members_averaged(new) > _members_averaged(old):
            return False  # the X of Var(X) stands for any X_i
        if self._reach is Reach.MARK:
            return self._shape(old) != self._shape(new) and self._is_a_mark(old, new, edit)
        if self._reach is Reach.COEFFICIENT:
            is_left_out = edit.slip in _LEFT_OUT and edit.start == edit.end
            return is_left_out or _without_coefficients(old) == _without_coefficients(new)
        if edit.slip is Slip.DENSITY:
            return True
        before, after = self._values(old), self._values(new)
        lost, gained = before - after, after - before
        if not lost and not gained:
            return True
        if gained.total() != 1 or lost.total() > 1:
            return False
        # Had a = b or a = 1 been used, the side would not go on to write a.
        if lost.keys() <= after.keys() and gained.keys() <= before.keys():
            return True
        present = self._values(link.left.tree) + self._values(link.right.tree)
        return bool(lost) and lost.keys() <= link.strangers and gained.keys() <= present.keys()

    def _is_a_mark(self, old: Syntax, new: Syntax, edit: Candidate) -> bool:
        if edit.slip is Slip.POWER and _squared_names(old) != _squared_names(new):
            return False  # a name may be 0 or 1
        is_left_out = edit.start == edit.end or edit.slip in (Slip.SIGN, Slip.NUMBER)
        return is_left_out and self._values(old) == self._values(new)

    def _keeps_names(self, old: Syntax, new: Syntax, edit: Candidate) -> bool:
        """With other names, the author may have used another equation, such as a constraint."""
        link = self._link
        other = link.right.tree if old is link.left.tree else link.left.tree
        before, after = ({*self._values(other), *self._values(each)} for each in (old, new))
        if len(edit.new) > _LONGEST_EDIT and edit.slip is Slip.FACTOR and edit.start == edit.end:
            return False  # it has only divided one side by the other
        if edit.slip is Slip.SQUARE and not self._values(new).keys() <= self._values(old).keys() and self._is_guessed:
            return False  # its name may be zero
        if (
            edit.slip in (Slip.TERM, Slip.SQUARE)
            and (own := self._values(other))
            and self._values(new) - self._values(old) >= own
        ):
            return False  # or added all of the other side
        if self._reach is Reach.ROW:
            after.update(name for each in link.nearby if edit.slip is Slip.COPYING for name in self._values(each.tree))
            return not head(old) or after >= before if edit.slip is Slip.NAME else after >= before - link.strangers
        # A name that is lost may have come from an equation in silence. One that is gained must be known to the step.
        return before <= after or (edit.slip is Slip.NAME and self._defined.issuperset(before ^ after))

    def _values(self, side: Syntax) -> Counter[str]:
        return _occurrences(side, self._counters)

    def _shape(self, side: Syntax) -> tuple[Syntax, ...]:
        """Without its overall sign, and without the numbers and sizes in front."""
        side = side.bare.parts[0] if side.bare.kind == "neg" else side
        rest = tuple(dropwhile(self._is_count, side.items("run")))
        return rest[0].parts[0].items("run") if len(rest) == 1 and rest[0].is_a("bracket", "(") else rest

    def _is_count(self, factor: Syntax) -> bool:
        return factor.kind not in ("sub", "sup", "operator") and self._counters.issuperset(names(factor))


@lru_cache(maxsize=2048)
def _occurrences(tree: Syntax, counters: frozenset[str]) -> Counter[str]:
    """How often each value stands. The members of a family are one, but x_0 and x_min are others than x."""
    if tree.kind == "name":
        return Counter(name for name in names(tree) if name not in counters)
    if tree.kind == "sub" and (lone := head(tree)):
        below = tree.parts[1].bare
        is_member = counters.issuperset(names(below)) and not below.is_a("number", "0")
        return Counter([lone.name if is_member else lone.whole])
    found: Counter[str] = Counter()
    for part in tree.parts[:1] if is_transposed(tree) else tree.parts:
        found.update(_occurrences(part, counters))
    return found


@lru_cache(maxsize=2048)
def _members_averaged(tree: Syntax) -> int:
    count = sum(map(_members_averaged, tree.parts))
    for operator, argument in zip(tree.parts, tree.parts[1:], strict=False) if tree.kind == "run" else ():
        base = scripts(operator).base
        if argument.kind == "bracket" and (base.is_a("name", *EXPECTATIONS) or base.is_a("operator", "var")):
            count += bool((found := head(argument.parts[0])) and found.indices)
    return count


def _squared_names(tree: Syntax) -> int:
    return sum(part.kind == "sup" and part.parts[0].kind in ("name", "sub") for part in tree.walk())


def _without_coefficients(tree: Syntax) -> list[object]:
    if all(part.kind not in ("name", "operator") for part in tree.walk()):
        return []
    if tree.kind in ("sub", "sup"):
        return [tree.kind, *_without_coefficients(tree.parts[0]), tree.parts[1].bare]
    inner = [each for part in tree.parts for each in _without_coefficients(part)]
    if tree.kind == "add":
        return [len(tree.parts), *inner]
    return inner if tree.kind in ("neg", "run") else [tree.kind, tree.text, *inner]
