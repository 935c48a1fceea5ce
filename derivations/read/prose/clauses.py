"""Matches a sentence against the table of phrases."""

import re
from collections.abc import Iterator

from derivations.records import record

from .phrases import ANNOUNCED, Says, Tells
from .sentences import Sentence, Slot, masked

_SYNONYMS = {"logistic": "sigmoid", "relu": "ReLU", "deviation": "standard deviation"}
_ANNOUNCED = {"gradient": "derivative", "slope": "derivative", "expectation": "mean", "pdf": "density"}
_LONGEST_ANNOUNCEMENT = 16  # tokens


@record
class Clause:
    """One match of a row of `Tells`."""

    tells: Tells
    subjects: tuple[Slot, ...]
    other: Slot | None = None  # the L of "L-smooth"
    word: str = ""  # which of the row's alternatives it has: "convex", "min"


def says(text: str) -> frozenset[Says]:
    return frozenset(row for row in Says if row.pattern.search(text))


def clauses(sentence: Sentence) -> Iterator[Clause]:
    text = masked(sentence)
    matches = ((row, found) for row in Tells for pattern in row.patterns for found in pattern.finditer(text))
    for row, match in matches if "§" in text else ():
        word, others = match.groupdict("").get("word", ""), slots_within(sentence, match, "other")
        yield Clause(row, slots_within(sentence, match, "names"), next(iter(others), None), _SYNONYMS.get(word, word))


def announcement(lead: Sentence) -> tuple[str, Slot | None, Slot | None] | None:
    """What these words say that the next formula is, of what, and with respect to what."""
    lead = lead[-_LONGEST_ANNOUNCEMENT:]
    if (match := ANNOUNCED.search(masked(lead))) is None:
        return None
    of, by = (next(iter(slots_within(lead, match, group)), None) for group in ("of", "by"))
    if match["word"] and not of and match["whose"] == "the" and match["word"] not in ("derivative", "gradient"):
        return None
    return _ANNOUNCED.get(match["word"] or "gradient", match["word"]), of, by


def slots_within(sentence: Sentence, match: re.Match[str], group: str) -> tuple[Slot, ...]:
    """The formulas in a group of a match against the masked sentence."""
    if not match.groupdict().get(group):
        return ()
    start, end = (match.string.count("§", 0, at) + match.string.count("¶", 0, at) for at in match.span(group))
    return tuple(token for token in sentence if isinstance(token, Slot))[start:end]
