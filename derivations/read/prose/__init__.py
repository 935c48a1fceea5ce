"""The words around the formulas: what they declare, what they say a formula is for, and what was not understood."""

from .chances import Chance, ChanceClause, chance_clauses
from .clauses import Clause, announcement, clauses, says
from .cues import cue_at
from .descriptions import Described, Description, describe, is_harmless, is_telling
from .phrases import Cue, Says, Tells
from .plain import is_mathematical
from .relations import Related, Relates, relations
from .sentences import Mention, Sentence, Slot, masked, sentences, with_explanations

__all__ = [
    "Chance",
    "ChanceClause",
    "Clause",
    "Cue",
    "Described",
    "Description",
    "Mention",
    "Related",
    "Relates",
    "Says",
    "Sentence",
    "Slot",
    "Tells",
    "announcement",
    "chance_clauses",
    "clauses",
    "cue_at",
    "describe",
    "is_harmless",
    "is_mathematical",
    "is_telling",
    "masked",
    "relations",
    "says",
    "sentences",
    "with_explanations",
]
