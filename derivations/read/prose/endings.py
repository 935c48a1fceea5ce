"""Sentences that take back what was assumed."""

import re
from typing import Literal

from .sentences import Sentence, Slot, masked
from .vocabulary import PROPERTIES, SIGNS

_OTHER_CASE = re.compile(
    r"^otherwise|^in general|^case (?:[2-9]|ii|iii|iv|b|c)\b"
    r"|\b(?:conversely|instead ,|the alternative|no longer|inducti\w+ step|(?<!for )(?<!by )a contradiction"
    r"|contradicts|(?:drop|relax|remove|without)\w* (?:\w+ ){1,2}assumption"
    r"|(?:other|opposite|second|remaining|general) case|(?:now|next) .*the \w+ case)\b"
)
_GENERAL = re.compile(
    r"\b(?:a general|an arbitrary|more generally|not necessarily|for (?:arbitrary|\w+ real|negative) §"
    rf"|(?:is|are|be) (?:not (?:{'|'.join((*PROPERTIES, *SIGNS, 'independent', 'iid'))})|correlated|dependent)\b)"
)
_TAKEN_BACK = re.compile(r"\b(?:no longer (?:assum|requir|suppos)|(?:drop|relax|remove)\w* (?:\w+ ){1,2}assumption)")
_EVERY_VALUE = re.compile(r"for (?:all|every|any) §")
_AFRESH = re.compile(r"(?:now|next|this time) (?:, )?(?:let|take) § (?:be|to be|denote) (\S+)")


def ends_hypotheses(sentence: Sentence) -> Literal["earlier", "all", "named", "values"] | None:
    """What it leaves behind: what earlier sections assumed too, all of a case, that of its symbols, or their values."""
    text = masked(sentence)
    if _TAKEN_BACK.search(text):
        return "earlier"
    if _OTHER_CASE.search(text):
        return "all"
    return "named" if _GENERAL.search(text) else "values" if _EVERY_VALUE.search(text) else None


def renewed(sentence: Sentence) -> Slot | None:
    """The formula of "Now let $A$ be a ...", which starts a new life."""
    match = _AFRESH.match(masked(sentence))
    if match is None or match[1] in (*PROPERTIES, *SIGNS, "also", "iid", "independent", "random", "such"):
        return None  # "Now let $A$ be symmetric" adds to what was said
    return next(token for token in sentence if isinstance(token, Slot))
