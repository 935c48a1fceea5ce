"""Matches a sentence against the table of phrases."""

import re
from collections.abc import Iterator

from derivations.records import record

from .phrases import ANNOUNCED, TAKES_LOGARITHMS, Says, Tells
from .sentences import Sentence, Slot, masked
from .vocabulary import SAY_MORE

_SYNONYMS = {"logistic": "sigmoid", "relu": "ReLU", "deviation": "standard deviation"}
_ANNOUNCED = {"gradient": "derivative", "slope": "derivative", "expectation": "mean", "pdf": "density"}
_READ_WHOLE = (Tells.CURVATURE, Tells.STRONGLY_CONVEX, Tells.SMOOTH, Tells.LIPSCHITZ, Tells.NOTION, Tells.FULL_RANK)
_LONGEST_ANNOUNCEMENT = 16  # tokens


@record
class Clause:
    """One match of a row of `Tells`."""

    tells: Tells
    subjects: tuple[Slot, ...]
    other: Slot | None = None  # the L of "L-smooth"
    word: str = ""  # which of the row's alternatives it has: "convex", "min"
    places: frozenset[int] = frozenset()  # of the words that its fact accounts for


def says(text: str) -> frozenset[Says]:
    return frozenset(row for row in Says if row.pattern.search(text))


def clauses(sentence: Sentence) -> Iterator[Clause]:
    text = masked(sentence)
    rows = Tells if "§" in text else (Tells.PARAMETRISED,)
    matches = ((row, found) for row in rows for pattern in row.patterns for found in pattern.finditer(text))
    for row, match in matches:
        word, others = match.groupdict("").get("word", ""), slots_within(sentence, match, "other")
        subjects = slots_within(sentence, match, "names")
        places = accounted_for(match) if row in _READ_WHOLE else frozenset()
        yield Clause(row, subjects, next(iter(others), None), _SYNONYMS.get(word, word), places)


def announcement(lead: Sentence) -> tuple[str, Slot | None, Slot | None] | None:
    """What these words say that the next formula is, of what, and with respect to what."""
    lead = lead[-_LONGEST_ANNOUNCEMENT:]
    if TAKES_LOGARITHMS.search(masked(lead)) and "negative" not in lead:
        return "logarithm", None, None
    if (match := ANNOUNCED.search(masked(lead))) is None:
        return None
    of, by = (next(iter(slots_within(lead, match, group)), None) for group in ("of", "by"))
    if match["word"] and not of and match["whose"] == "the" and match["word"] not in ("derivative", "gradient"):
        return None
    return _ANNOUNCED.get(match["word"] or "gradient", match["word"]), of, by


def places_within(text: str, start: int, end: int) -> set[int]:
    """Of the tokens in a stretch of a masked sentence."""
    start += text[start] == " "
    return set(range(text.count(" ", 0, start), text.count(" ", 0, end) + 1))


def accounted_for(match: re.Match[str]) -> frozenset[int]:
    words = match.string.split(" ")
    return frozenset(at for at in places_within(match.string, *match.span()) if words[at] not in SAY_MORE)


def slots_within(sentence: Sentence, match: re.Match[str], group: str) -> tuple[Slot, ...]:
    """The formulas in a group of a match against the masked sentence."""
    if not match.groupdict().get(group):
        return ()
    start, end = (match.string.count("§", 0, at) + match.string.count("¶", 0, at) for at in match.span(group))
    return tuple(token for token in sentence if isinstance(token, Slot))[start:end]
