"""The proved edits of a failing link, as edits of the author's file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile
from math import inf
from typing import Literal

from derivations.check import Fix, Options, Verdict
from derivations.documents.fixes import Wrong, repairs
from derivations.read.formula import Syntax, Unread
from derivations.read.meaning import Reading, head, is_well_formed, names
from derivations.read.meaning.names import TRANSPOSES
from derivations.read.prose import Cue
from derivations.terms import Relation, Unsupported, free_symbols

from .forms import COUNTERS, is_number, is_zero
from .links import SPELLINGS, Link
from .mismatch import sides_differ
from .randomness import averaged
from .trials import Attempt, Trial, run

# A "near" edit mends a slip of the pen. Others may only undo the use of a fact that was not read.
Reach = Literal["any", "near", "coefficient"]
_RAREST_UNSURE = 3.0  # where a fact was likely used in silence, only the commonest slips are looked for


@dataclass(frozen=True)
class Repair:
    fix: Fix | None  # None where the edit lies in the definition of a macro
    right: Syntax


def repairs_of(link: Link, trial: Trial, options: Options, reach: Reach, *, left: bool = True) -> Iterator[Repair]:
    """Likeliest first. Without `left`, only the right side is edited."""
    attempt = trial.attempt
    left_text = attempt.anchor.text if attempt.anchor else link.text(link.left)
    opening = f"{left_text} {SPELLINGS.get(attempt.sign, attempt.sign)} "
    broken = _broken_sides(trial)
    wrong = Wrong(
        opening + link.text(link.right),
        attempt.sign,
        partial(_readings, attempt),
        tuple(at for at in ((1, 0) if left and not attempt.anchor else (1,)) if broken <= {at}),
        partial(_allows, link, trial, reach),
        _RAREST_UNSURE
        if reach == "coefficient" or (reach == "near" and (link.unsettled or sides_differ(trial)))
        else inf,
    )
    for (start, end, new), *sides in repairs(wrong, options):
        shift = link.right.start - len(opening) if start >= len(opening) else link.left.start
        edit = link.stated.formula.edit(start + shift, end + shift, new)
        if attempt.premise:
            alone = tuple(fact for fact in attempt.facts if fact.label != attempt.premise)
            if run(replace(attempt, left=sides[0], right=sides[1], facts=alone), options, search=False).proved:
                continue  # true, but no longer the next row
        yield Repair(Fix(*edit) if edit else None, sides[1])


def _broken_sides(trial: Trial) -> set[int]:
    """Those that are ill-formed by themselves, which no edit of the other side can mend."""
    claims = [reading.step.claim for reading in trial.others]
    if trial.outcome.verdict is not Verdict.ILL_FORMED or trial.shape_gap or not claims:
        return set()
    sides = [(claim.lhs, claim.rhs) for claim in claims if isinstance(claim, Relation)]
    try:
        fitting = {at for pair in sides for at, side in enumerate(pair) if is_well_formed(Relation("=", side, side))}
    except Unsupported:
        return set()
    return {0, 1} - fitting if len(sides) == len(claims) else set()


def _readings(attempt: Attempt, left: Syntax, right: Syntax) -> list[Reading]:
    try:
        found = [reading for reading in attempt.read(left, right) if not reading.demoted]
    except Unread:
        return []
    # A reading that lets an index out of its sum is not what a fix should be judged by.
    counts = [len(free_symbols(reading.step.claim)) for reading in found]
    return [reading for reading, count in zip(found, counts, strict=True) if count <= counts[0]]


def _allows(link: Link, trial: Trial, reach: Reach, old: Syntax, new: Syntax) -> bool:
    attempt = trial.attempt
    if not attempt.anchor and new.bare in (attempt.left.bare, attempt.right.bare):
        return False  # true, but no longer a step
    if reach != "any" and _may_redefine(link) and _scaled(old) == _scaled(new):
        return False  # a loss may gain a 1/2, or a likelihood a minus
    if reach != "any" and _members_averaged(new) > _members_averaged(old):
        return False  # the X of Var(X) stands for any X_i
    if reach == "coefficient":
        return _without_coefficients(old) == _without_coefficients(new)
    if any(reading.demoted for reading in trial.others) and _transposes_in(new) < _transposes_in(old):
        return False  # transposing a scalar is no slip
    if reach == "any" or _values_in(old) == _values_in(new):
        return True
    lost, gained = _values_in(old) - _values_in(new), _values_in(new) - _values_in(old)
    if gained.total() != 1 or lost.total() > 1 or "_0" in gained:
        return False
    # Had a = b or a = 1 been used, the side would not go on to write a.
    if lost.keys() <= _values_in(new).keys() and gained.keys() <= _values_in(old).keys():
        return True
    present = _values_in(attempt.left) + _values_in(attempt.right)
    return bool(lost) and lost.keys() <= link.strangers and gained.keys() <= present.keys()


def _members_averaged(side: Syntax) -> int:
    return sum(bool((found := head(body)) and found.indices) for body in averaged(side))


def _may_redefine(link: Link) -> bool:
    stated = link.stated
    return not link.position and head(link.left) is not None and not stated.bare and stated.cue is not Cue.CONCLUDE


def _scaled(side: Syntax) -> tuple[Syntax, ...]:
    """Without its overall sign, and without the numbers and sizes in front."""
    side = side.bare.parts[0] if side.bare.kind == "neg" else side
    rest = tuple(
        dropwhile(lambda each: set(names(each)) <= set(COUNTERS) and each.kind not in ("sub", "sup"), side.items("run"))
    )
    return rest[0].parts[0].items("run") if len(rest) == 1 and rest[0].is_a("bracket", "(") else rest


def _without_coefficients(tree: Syntax) -> list[object]:
    if is_number(tree):
        return []
    if tree.kind in ("sub", "sup"):
        return [tree.kind, *_without_coefficients(tree.parts[0]), tree.parts[1].bare]
    inner = [each for part in tree.parts for each in _without_coefficients(part)]
    if tree.kind == "add":
        return [len(tree.parts), *inner]
    return inner if tree.kind in ("neg", "run") else [tree.kind, tree.text, *inner]


def _values_in(side: Syntax) -> Counter[str]:
    """How often each name stands, but for indices and sizes. A subscript 0 makes another name."""
    parts = list(side.walk())
    names = [part.text for part in parts if part.kind == "name" and part.text not in COUNTERS]
    return Counter(names + ["_0" for part in parts if part.kind == "sub" and is_zero(part.parts[1])])


def _transposes_in(side: Syntax) -> int:
    return sum(part.is_a("name", *TRANSPOSES) for part in side.walk())
