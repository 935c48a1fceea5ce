"""Which of all that is known bears on a claim. Each claim gets a bounded amount."""

from collections import deque
from collections.abc import Callable, Iterable

from derivations.read.forms import Syntax, layout, naming

from ..environment import Kind, Known
from .links import Link, Setting

_MOST_FACTS = 120
_MOST_RESULTS = 4


def connected(setting: Setting, start: Iterable[str]) -> list[Known]:
    """The facts that these names lead to, oldest first."""
    environment = setting.environment
    found: dict[Known, None] = {}
    waiting = deque(start)
    seen = set(waiting)
    while waiting and len(found) < _MOST_FACTS:
        for known in environment.about(waiting.popleft()):
            if known not in found and _bears(known, setting, seen):
                found[known] = None
                fresh = [name for name in environment.names(*known.trees) if name not in seen]
                seen.update(fresh)
                waiting += fresh
    return sorted(found, key=lambda known: known.stamp)


def _bears(known: Known, setting: Setting, names: set[str]) -> bool:
    """From an earlier section comes only what introduces one of the names, or speaks of few others."""
    if known.stamp.section == setting.stamp.section or known.everywhere:
        return True
    letters = set(map(naming.letter, names))
    is_partition = known.kind is Kind.DEFINITION and layout.is_partition(layout.sides(known.trees[0])[-1])
    if known.subjects and not is_partition:
        return not letters.isdisjoint(map(naming.letter, known.subjects))
    principals = naming.principals(*known.trees)
    return len(principals) <= 2 * len(letters.intersection(map(naming.letter, principals))) + bool(known.subjects)


def nearby(link: Link, left: Syntax, is_open: Callable[[Known], bool], is_void: Callable[[Known], bool]) -> list[Known]:
    """Earlier relations that may bridge the two sides, likeliest first. A proved one helps only if it is put in."""
    setting, right = link.setting, link.right
    names = naming.variables(left, right)
    filed = (each for name in names for each in setting.environment.about(name, Kind.RESULT))
    is_identity = layout.has_derivative(link.tree) or bool(setting.definition and not link.position)
    ranked = []
    for known in dict.fromkeys(filed):
        if (
            is_void(known)
            or known is link.anchor
            or (known.at_a_point and (is_identity or _is_kept(known, left, right)))
        ):
            continue
        sides = [side for side in layout.sides(known.trees[0]) if not layout.is_number(side)]
        changed = sum(layout.occurs(side, left) != layout.occurs(side, right) for side in sides)
        foreign = len(known.mentions.difference(names))
        if changed or (is_open(known) and (not foreign or known is setting.previous)):
            if is_open(known) or len(known.links) > 1 or known.key is not None:
                ranked.append(((-changed, foreign, -known.stamp.serial), known))
    return [known for _, known in sorted(ranked, key=lambda each: each[0])[:_MOST_RESULTS]]


def _is_kept(known: Known, left: Syntax, right: Syntax) -> bool:
    """Whether it gives a value to a name that still stands on both sides. Put in, a 0 would hide every slip near it."""
    name = layout.sides(known.trees[0])[0]
    return layout.is_value(known.trees[0]) and layout.occurs(name, left) and layout.occurs(name, right)
