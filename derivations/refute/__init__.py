"""Draws exact instances of the givens, evaluates a claim on them, and shrinks what refutes it.

It shares no mathematics with `prove`, so that each can check the other.
"""

from .results import Counterexample, Held, NoInstance, NotEvaluated, NowhereDefined, Result
from .sampling import Sample, Sampler
from .screen import Screen
from .searching import search, witness

__all__ = [
    "Counterexample",
    "Held",
    "NoInstance",
    "NotEvaluated",
    "NowhereDefined",
    "Result",
    "Sample",
    "Sampler",
    "Screen",
    "search",
    "witness",
]
