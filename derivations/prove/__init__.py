"""Proves a step by bringing it to a normal form. It answers "proved, using these givens" or "no proof, because"."""

from collections.abc import Sequence

from derivations import terms as t

from . import prover
from .engine import ENGINE
from .probability import joints
from .results import NoProof, Obstacle, Proof

__all__ = ["NoProof", "Obstacle", "Proof", "compute", "prove", "remainder", "solve"]


def prove(step: t.Step) -> Proof | NoProof:
    return joints.prove(step, prover.Prover().prove)


def compute(term: t.Term, givens: Sequence[t.Given] = ()) -> t.Term:
    """The term with its derivatives, moments and sums carried out. Raises `Unsupported` where it cannot."""
    from .computing import tidying  # which checking a document never needs

    return tidying.computed(ENGINE, term, givens)


def solve(equation: t.Relation, unknown: t.Symbol, givens: Sequence[t.Given] = ()) -> t.Term:
    """A value of the unknown at which the equation holds, where that value is defined. There may be others."""
    from .computing import solving

    return solving.solved(ENGINE, equation, unknown, givens)


def remainder(step: t.Step) -> t.Relation | None:
    """The claim without the terms that its sides share, if that is shorter."""
    from .computing import cancelling

    return cancelling.remainder(ENGINE, step)
