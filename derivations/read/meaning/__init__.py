"""From syntax to terms: what a formula means among the facts that a document states."""

from ..formula import Unread
from .facts import Fact, Reading
from .names import Head, head, names
from .readings import each_reading, readings

__all__ = ["Fact", "Head", "Reading", "Unread", "each_reading", "head", "names", "readings"]
