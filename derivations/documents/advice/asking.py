"""What the search for a fix is told of a failed link."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.read.forms import layout, naming
from derivations.read.prose import Cue, Says

from ..environment import Kind
from ..plan import Link, Role
from ..plan.posing import Backed, Posed
from .requests import Failure, Side

_MOST_DEFINITIONS = 2


def failure(
    link: Link,
    posed: Posed,
    failing: Sequence[Backed],
    is_vouched_for: Callable[[int], bool],
) -> Failure:
    """`is_vouched_for` tells whether the link at a position in the same chain is proved."""
    text, sides, at = link.formula.text, link.statement.chain.sides, link.position
    anchors = (each.anchor.origin.formula if each.anchor else None for each in failing)
    editable = ["sign"]
    # A row that a proved link vouches for has no slip, unless the slip was copied down.
    above, below = is_vouched_for(at - 1), is_vouched_for(at + 1)
    editable += ["left"] * (below or not above) + ["right"] * (above or not below or not at)
    rows = [Side(sides[each], text) for each in (at + 2, at - 1) if 0 <= each < len(sides)]
    definitions = [each for each in failing[0].knowns if each and each.kind is Kind.DEFINITION and each.origin.formula]
    used = [each for each in definitions if not set(each.subjects).isdisjoint(naming.variables(link.tree))]
    bodies = [Side(layout.sides(each.trees[0])[1], each.origin.formula.text) for each in used if each.origin.formula]
    return Failure(
        replace(posed.obligation, attempts=tuple(each.attempt for each in failing)),
        text,
        tuple(formula.text if formula else text for formula in anchors),
        tuple(editable),
        tuple(each for each in (*rows, *bodies[-_MOST_DEFINITIONS:]) if naming.is_written(*each)),
        tuple(sorted({name for name in naming.variables(link.tree) if link.setting.written[naming.letter(name)] == 1})),
        is_first=not at,
        is_concluded=link.setting.concludes or link.statement.cue is Cue.QUOTE,
        is_row=link.role in (Role.ROW, Role.SOLUTION) or (not at and Says.REARRANGES in link.setting.says),
        wants_hint=link.statement.displayed,
    )
