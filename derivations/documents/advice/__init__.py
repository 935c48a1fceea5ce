"""Fixes, counterexamples and hints. They are looked for only where a claim has failed and could be flagged."""

from .requests import Advice, Failure, Inquiry, Mend

__all__ = ["Advice", "Failure", "Inquiry", "Mend"]
