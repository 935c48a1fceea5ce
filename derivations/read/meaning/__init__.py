"""From syntax to terms: what a formula means among the facts that a document states."""

from ..formula import Unread
from .facts import Fact, Reading
from .names import Head, head, names
from .readings import each_reading, is_well_formed, readings

__all__ = ["Fact", "Head", "Reading", "Unread", "each_reading", "head", "is_well_formed", "names", "readings"]
