"""The search for a fix: small edits of the author's own text, screened on instances and then proved."""

from .search import Wrong, repairs

__all__ = ["Wrong", "repairs"]
