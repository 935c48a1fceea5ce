"""The three ways in which work on a term stops short of an answer."""

from .node import Node


class IllFormed(ValueError):
    """The term has no meaning: its shapes do not fit, or the like. `place` is the offending part."""

    def __init__(self, message: str, place: Node | None = None) -> None:
        super().__init__(message)
        self.place = place


class Unsupported(Exception):
    """The term has a meaning, but this code has no rule for it."""


class LimitReached(Unsupported):
    """A counted limit stopped the work. The message names the limit."""
