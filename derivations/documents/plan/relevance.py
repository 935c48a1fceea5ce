"""Which of all that is known bears on a claim. Each claim gets a bounded amount."""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count

from derivations.read.forms import Syntax, layout, naming

from ..environment import Kind, Known
from .links import Link, Setting

_MOST_FACTS = 80
_MOST_OLD_FACTS = 16  # from earlier sections, shapes aside. A letter is used for many things in a book
_FARTHEST = 2
_SECTIONS_OF_A_POINT = 1
_MOST_RESULTS = 4


def connected(setting: Setting, start: Iterable[str]) -> list[Known]:
    """The facts that these names lead to, oldest first.

    What introduces a name is followed to any depth within its section. A hypothesis leads one step away from the claim,
    and so does whatever an earlier section said.
    """
    environment = setting.environment
    found: dict[Known, None] = {}
    seen: set[str] = set()
    waiting: list[tuple[int, int, int, Known]] = []  # the nearest first, and of those the latest
    turns = count()

    def reach(names: Iterable[str], distance: int) -> None:
        for name in names:
            seen.add(name)
            for known in (each for each in environment.about(name) if each not in found):
                farther = distance + _remoteness(known, name, setting)
                heappush(waiting, (farther, -known.stamp.serial, next(turns), known))

    reach(dict.fromkeys(start), 0)
    old_facts_left = _MOST_OLD_FACTS
    while waiting and len(found) < _MOST_FACTS:
        distance, _, _, known = heappop(waiting)
        is_old = _is_old(known, setting)
        is_counted = is_old and known.kind is not Kind.SHAPE
        if known in found or (is_counted and (distance > _FARTHEST or not old_facts_left)):
            continue
        if _has_faded(known, setting):
            continue
        beside = known.subjects if known.kind is Kind.SHAPE else ()  # to be declared together ties nothing
        fresh = [name for name in environment.names(*known.trees) if name not in seen and name not in beside]
        if (fresh and distance > _FARTHEST) or (is_old and not _still_bears(known, seen)):
            continue
        found[known] = None
        old_facts_left -= is_counted
        reach(fresh, distance)
    return sorted(found, key=lambda known: known.stamp)


def _is_old(known: Known, setting: Setting) -> bool:
    return known.stamp.section < setting.stamp.section and not known.everywhere


def _has_faded(known: Known, setting: Setting) -> bool:
    """An "x in K" speaks of the x at hand. A few sections on, the letter is another point."""
    is_far = known.stamp.section + _SECTIONS_OF_A_POINT < setting.stamp.section and not known.everywhere
    return is_far and known.kind is Kind.SHAPE and layout.is_in_a_named_set(known.trees[0])


def _remoteness(known: Known, name: str, setting: Setting) -> int:
    is_old = _is_old(known, setting)
    if known.kind is Kind.SHAPE:
        return 0
    if naming.letter(name) in map(naming.letter, known.subjects) or _is_partition(known):
        return is_old
    return 1 + is_old * (1 + setting.survey.is_index(name))


def _is_partition(known: Known) -> bool:
    return known.kind is Kind.DEFINITION and layout.is_partition(layout.sides(known.trees[0])[-1])


def _still_bears(known: Known, names: Iterable[str]) -> bool:
    """From an earlier section comes only what introduces one of the names, or speaks of few others."""
    letters = set(map(naming.letter, names))
    if known.subjects and not _is_partition(known):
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
