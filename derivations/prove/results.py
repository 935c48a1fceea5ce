"""The two answers of the prover."""

from dataclasses import dataclass

from derivations.terms import Given, Statement


@dataclass(frozen=True)
class Proof:
    uses: tuple[Given, ...] = ()
    conditions: tuple[Statement, ...] = ()  # what "wherever both sides are defined" took for granted


@dataclass(frozen=True)
class NoProof:
    """Says nothing about truth: only a counterexample refutes."""

    reason: str
    limit: bool = False
