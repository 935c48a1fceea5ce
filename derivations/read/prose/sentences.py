"""Prose as sentences of words, in which each formula, inline or displayed, stands as one token."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from derivations.records import record

from .chinese import GOING_ON, TRANSLATIONS
from .phrases import EXPLAINS, Says
from .vocabulary import AFTERTHOUGHTS, PHRASES


@record
class Slot:
    """The place of a formula in a sentence. `key` is the caller's name for it."""

    key: int
    text: str
    displayed: bool = False


class Mention(str):
    """A reference to a labelled formula, which reads as the word "it"."""

    label: str

    @staticmethod
    def of(label: str) -> "Mention":
        mention = Mention("it")
        mention.label = label
        return mention


Token = str | Slot
Sentence = tuple[Token, ...]

_ALTERNATIVES = "|".join(rf"(?P<p{number}>(?:{pattern})(?![a-z]))" for number, pattern in enumerate(PHRASES))
_PHRASE_WORDS = tuple(PHRASES.values())
_LONGEST_CHINESE = max(map(len, TRANSLATIONS))
_TOKEN = re.compile(
    rf"(?i:{_ALTERNATIVES})|(?P<chinese>[\u3001\u3002\uff0c\uff1a\uff1b\uff1f\u4e00-\u9fff]+(?:0(?![.\d]))?)"
    r"|[^\W\d_\u4e00-\u9fff]+(?:[-'’][a-zA-Z]+)*|\d+(?:\.\d+)*|[.,;:?!]"
)
_BEFORE_A_VALUE = ("to", "equal", "equals", "is", "be")
_ZEROS = ("0", r"\mathbf{0}", r"\boldsymbol{0}", r"\bm{0}", r"\vec{0}")
_FULL_STOPS = (".", "?", "!")
# "be i.i.d. Then": the abbreviation's dot also ends the sentence.
_NEW_SENTENCE = re.compile(r"\s*$|\s+[A-Z]")
_SMALL_WORD = re.compile(r"\s*(?:we|where|with|and|then|which)\s")
_LAW_NAME = re.compile(r"\s+(?:Gaussian|Bernoulli|Poisson|Normal|Gamma|Beta)")
_ENDS_WITH_STOP = re.compile(r"(?<!\\right)\.(?:\s|\\[,;!\\ ]|\\end\{[a-zA-Z*]+\}|\\nonumber|\\quad|&)*$")


def masked(sentence: Sentence) -> str:
    """Its words with a § for each inline formula and a ¶ for each display, for patterns to match."""
    return " ".join("§¶"[token.displayed] if isinstance(token, Slot) else token for token in sentence)


def sentences(pieces: Iterable[str | Slot]) -> Iterator[Sentence]:
    """The sentences of one run of prose. A sentence goes on through a display, unless that ends it."""
    current: list[Token] = []
    abbreviated = False
    for piece, following in pairwise([*pieces, ""]):
        if isinstance(piece, Mention):
            current.append(piece)
            continue
        if isinstance(piece, Slot):
            if abbreviated and piece.displayed and current:
                yield tuple(current)
                current = []
            abbreviated = False
            if current and current[-1] in _BEFORE_A_VALUE and piece.text.strip(" .,") in _ZEROS:
                current.append("zero")  # "setting it to $0$"
            current.append(piece)
            if _ENDS_WITH_STOP.search(piece.text[-80:]) and not (piece.displayed and _goes_on(following)):
                yield tuple(current)
                current = []
            continue
        if current and isinstance(last := current[-1], Slot) and last.displayed and _starts_afresh(piece):
            yield tuple(current)
            current = []
        abbreviated = piece.rstrip().endswith("i.i.d.")
        for word in _words_in(piece):
            if word not in _FULL_STOPS:
                current.append(word)
            elif current:
                yield (*current, "whether") if word == "?" else tuple(current)
                current = []
    if current:
        yield tuple(current)


def with_explanations(run: Iterable[Sentence]) -> list[Sentence]:
    """ "$$...$$. The last step uses $a = b$" is read as "$$...$$ because the last step uses $a = b$"."""
    joined: list[Sentence] = []
    for sentence in run:
        if joined and masked(joined[-1][-1:]) == "¶" and _explains(masked(sentence)):
            joined[-1] += sentence if sentence[0] in AFTERTHOUGHTS else ("because", *sentence)
        else:
            joined.append(sentence)
    return joined


def _explains(text: str) -> bool:
    is_plain = not any(each.pattern.search(text) for each in (Says.DENIAL, Says.QUESTION, Says.SUPPOSES))
    return "§" in text and "¶" not in text and bool(EXPLAINS.match(text)) and is_plain


def _goes_on(piece: str | Slot) -> bool:
    """After a display, a small letter outweighs a full stop."""
    return isinstance(piece, str) and not isinstance(piece, Mention) and bool(_SMALL_WORD.match(piece))


def _starts_afresh(text: str) -> bool:
    first = text.lstrip(" \t\r\n*_")
    is_capital = first[:1].isupper() or "\u4e00" <= first[:1] <= "\u9fff"
    return is_capital and not first.startswith(("Where", "Here", *GOING_ON))


@lru_cache(maxsize=8192)
def _words_in(piece: str) -> tuple[str, ...]:
    return tuple(_words(" ".join(piece.split()) + " " * piece[-1:].isspace()))


def _words(text: str) -> Iterator[str]:
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "chinese":
            yield from _translated(match[0])
        elif match.lastgroup:
            word = _PHRASE_WORDS[int(match.lastgroup[1:])]
            yield word
            may_end = word == "iid" and match[0].endswith(".") and not _LAW_NAME.match(text, match.end())
            if may_end and _NEW_SENTENCE.match(text, match.end()) and text[match.end() :] != " ":
                yield "."
        else:
            yield match[0].lower()


def _translated(text: str) -> Iterator[str]:
    """A character that begins no known word stands for itself."""
    at = 0
    while at < len(text):
        starts = (text[at : at + length] for length in range(_LONGEST_CHINESE, 0, -1))
        word = next((each for each in starts if each in TRANSLATIONS), text[at])
        yield from TRANSLATIONS.get(word, (word,))
        at += len(word)
