"""From an obligation to a judgement. It is pure: it sees no document, and no other verdict."""

from .judging import discharge

__all__ = ["discharge"]
