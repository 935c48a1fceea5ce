"""Proves a step by bringing it to a normal form. It answers "proved, using these givens" or "no proof, because"."""

from .computing import compute, solve
from .prover import prove
from .results import NoProof, Proof

__all__ = ["NoProof", "Proof", "compute", "prove", "solve"]
