"""What planning asks about sentences and formulas. `documents` holds syntax trees, but never looks inside."""

from ..formula import Chain, Sign, Syntax, Unread
from . import announcing, defining, headings, layout, models, naming, ranges, solutions, varying
from .blunders import Blunder, Fault, blunder
from .dependence import dependence_shown
from .hearing import ARROWS, OBLONG, Heard, Statement, chains_of, is_general_rule
from .outline import Boundary, Edge, Event, Said, outline
from .peeling import Peeled, peeled
from .telling import Told, reparametrised

__all__ = [
    "ARROWS",
    "OBLONG",
    "Blunder",
    "Boundary",
    "Chain",
    "Edge",
    "Event",
    "Fault",
    "Heard",
    "Peeled",
    "Said",
    "Sign",
    "Statement",
    "Syntax",
    "Told",
    "Unread",
    "announcing",
    "blunder",
    "chains_of",
    "defining",
    "dependence_shown",
    "headings",
    "is_general_rule",
    "layout",
    "models",
    "naming",
    "outline",
    "peeled",
    "ranges",
    "reparametrised",
    "solutions",
    "varying",
]
