"""The two answers of the prover."""

from dataclasses import dataclass
from enum import Enum, auto

from derivations.terms import Given, Statement


@dataclass(frozen=True)
class Proof:
    uses: tuple[Given, ...] = ()
    conditions: tuple[Statement, ...] = ()  # what "wherever both sides are defined" took for granted


class Obstacle(Enum):
    NOT_SHOWN = auto()
    NO_RULE = auto()
    LIMIT = auto()


@dataclass(frozen=True)
class NoProof:
    """Says nothing about truth: only a counterexample refutes."""

    reason: str
    obstacle: Obstacle = Obstacle.NOT_SHOWN
