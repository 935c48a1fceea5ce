"""Matches a sentence against the table of phrases."""

from collections.abc import Iterator
from dataclasses import dataclass

from derivations import terms as t

from . import vocabulary
from .phrases import PARAMETER, Says, Tells
from .sentences import Sentence, Slot, masked

_LAWS = {word: law.name for law in t.LAWS.values() for word in law.words}
_SYNONYMS = {"logistic": "sigmoid", "relu": "ReLU", "deviation": "standard deviation"}
_FIXED = {"zero-mean": ("mean", "0"), "unit variance": ("variance", "1")}


@dataclass(frozen=True)
class Clause:
    """One match of a row of `Tells`."""

    tells: Tells
    subjects: tuple[Slot, ...]
    other: Slot | None = None  # the L of "L-smooth", or the law
    word: str = ""  # which of the row's alternatives it has: "convex", "min", the name of a law
    lead: frozenset[str] = frozenset()  # the words before a law
    parameters: tuple[tuple[str, str], ...] = ()  # of a law: the word for each, and its LaTeX
    others: tuple[Slot, ...] = ()  # `other`, and the formulas that are listed with it
    given: tuple[Slot, ...] = ()


def says(text: str) -> frozenset[Says]:
    return frozenset(row for row in Says if row.pattern.search(text))


def clauses(sentence: Sentence) -> Iterator[Clause]:
    text, slots = masked(sentence), [token for token in sentence if isinstance(token, Slot)]

    def within(start: int, end: int) -> tuple[Slot, ...]:
        return tuple(slots[_count(text, start) : _count(text, end)]) if start >= 0 else ()

    is_conditional = not vocabulary.CONDITIONING.isdisjoint(sentence)
    matches = ((row, found) for row in Tells for pattern in row.patterns for found in pattern.finditer(text))
    for row, match in matches if "§" in text else ():
        groups = match.groupdict("")
        if is_conditional and row in (Tells.LAW, Tells.LAW_IN_WORDS):
            continue
        parameters = []
        for each in PARAMETER.finditer(text, *match.span("parameters")) if groups.get("parameters") else ():
            value = "value" if each["role"] else "count"
            written = next((slot.text for slot in within(*each.span(value))), each[value])
            role = each["role"] or each["counted"]
            parameters.append(_FIXED.get(each[0], (_SYNONYMS.get(role, role), written)))
        word = _LAWS[groups["law"]] if "law" in groups else groups.get("word", "")
        others, given = (within(*match.span(name)) if name in groups else () for name in ("other", "given"))
        lead = frozenset(groups.get("lead", "").split())
        subjects, other = within(*match.span("names")), next(iter(others), None)
        yield Clause(row, subjects, other, _SYNONYMS.get(word, word), lead, tuple(parameters), others, given)


def _count(text: str, end: int) -> int:
    return text.count("§", 0, end) + text.count("¶", 0, end)
