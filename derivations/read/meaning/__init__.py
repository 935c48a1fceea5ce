"""From syntax to terms: what a formula means among the facts that a document states."""

from ..formula import Unread
from .assembling import is_well_formed
from .legacy import ANY_SIZE, ROW_GRADIENTS, Fact, Reading, each_reading, readings
from .names import Head, head, names

__all__ = [
    "ANY_SIZE",
    "ROW_GRADIENTS",
    "Fact",
    "Head",
    "Reading",
    "Unread",
    "each_reading",
    "head",
    "is_well_formed",
    "names",
    "readings",
]
