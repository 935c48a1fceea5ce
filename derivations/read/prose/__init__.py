"""The words around the formulas: what they declare, what they say a formula is for, and what was not understood."""

from .cues import Cue, cue_at
from .descriptions import Described, Description, describe, is_harmless, is_telling
from .endings import ends_hypotheses, renewed
from .sentences import Sentence, Slot, masked, sentences

__all__ = [
    "Cue",
    "Described",
    "Description",
    "Sentence",
    "Slot",
    "cue_at",
    "describe",
    "ends_hypotheses",
    "is_harmless",
    "is_telling",
    "masked",
    "renewed",
    "sentences",
]
