"""From syntax to terms: what a formula means among the facts that a document states."""

from ..formula import Unread
from .legacy import ANY_SIZE, Fact, Reading
from .names import Head, head, names
from .readings import ROW_GRADIENTS, each_reading, is_well_formed, readings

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
