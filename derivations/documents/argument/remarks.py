"""Words and marks inside a display, which may qualify what it claims."""

import re

from derivations.read.prose import is_harmless

from .outline import Stated

_TEXT = re.compile(r"(?:\\quad|\\qquad|&|,|\s)\s*\(?\\(?:text|textrm|mbox)\s*\{([^{}]*)\}\s*(?![(\[_^])")
_OTHER_SENSE = re.compile(r"(?:\\[a-z]+)?[{ +]*(?:[dDcCL?+]|law|const|a\.s)[.} ]*")
_REFERENCE = re.compile(r"|.*ref\b.*|[^a-zA-Z]*|\(\w+\)|.*(?:def|Delta|triangle).*")


def unread_remark(stated: Stated) -> str | None:
    """Why the display may mean less than it shows."""
    notes = [sign.note for sign in stated.chain.signs if not _REFERENCE.fullmatch(sign.note.strip())]
    remarks = [each for each in _TEXT.findall(stated.formula.text) if not is_harmless(each)]
    return "a remark in the formula was not understood" if notes or remarks else None


def has_other_sense(note: str) -> bool:
    """Of the mark over a sign: equal in law, up to a constant, or as a question."""
    return bool(_OTHER_SENSE.fullmatch(note.strip()))
