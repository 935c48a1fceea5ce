"""The two answers of the prover."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import Enum, auto

from derivations.terms import Given, LimitReached, Statement, Unsupported


@dataclass(frozen=True)
class Proof:
    uses: tuple[Given, ...] = ()
    conditions: tuple[Statement, ...] = ()  # what "wherever both sides are defined" took for granted
    is_narrowed: bool = False  # whether it also took an index to be in its range, as a member is mentioned


class Obstacle(Enum):
    NOT_SHOWN = auto()
    NO_RULE = auto()
    LIMIT = auto()


@dataclass(frozen=True)
class NoProof:
    """Says nothing about truth: only a counterexample refutes."""

    reason: str
    obstacle: Obstacle = Obstacle.NOT_SHOWN


class unless_unsupported(AbstractContextManager[None]):
    """For a part of a proof that can be done without. A limit that is reached still ends the whole."""

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        return kind is not None and issubclass(kind, Unsupported) and not issubclass(kind, LimitReached)
