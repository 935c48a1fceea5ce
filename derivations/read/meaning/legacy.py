"""The entry points that `documents/argument` calls, until it has moved to `elaborate`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from derivations import terms as t

from ..formula import Syntax
from . import facts as f
from .elaborate import elaborate
from .reading import Claim, Convention, Guessed

ANY_SIZE = "any size"
ROW_GRADIENTS = Convention.ROW_GRADIENTS.words


@dataclass(frozen=True)
class Fact:
    role: str
    subjects: tuple[Syntax, ...]
    label: str = ""
    word: str = ""
    mean: Syntax | None = None
    covariance: Syntax | None = None


@dataclass(frozen=True)
class Reading:
    step: t.Step
    note: str = ""
    inferred: dict[str, str] = field(default_factory=dict)
    opaque: tuple[str, ...] = ()
    dropped: tuple[tuple[Fact, str], ...] = ()
    stray: tuple[str, ...] = ()
    sketcher: Callable[[], Callable[[Syntax], t.Statement | None]] | None = None
    demoted: tuple[str, ...] = ()


def readings(claim: Syntax, facts: tuple[Fact, ...]) -> list[Reading]:
    return list(each_reading(claim, facts))


def each_reading(claim: Syntax, facts: tuple[Fact, ...]) -> Iterator[Reading]:
    old = {new: fact for fact in facts for new in _new(fact)}
    opening = next((fact.subjects[0] for fact in facts if fact.role == "opening"), None)
    sign = "other" if claim.text == "approx" else claim.text
    for found in elaborate(Claim(sign, claim.parts[0], claim.parts[1], opening), tuple(old)):
        labels = {given: old[fact].label for given, fact in found.sources.items()}
        givens = tuple(
            t.Given(each.statement, labels.get(each, f"`{t.latex(each.statement)}`")) for each in found.step.givens
        )
        inferred = {each.name: t.describe_shape(each.shape) for each in found.guessed(Guessed.SHAPE) if each.shape}
        yield Reading(
            t.Step(found.step.claim, givens),
            ", and ".join((*found.choices, *(each.words for each in found.conventions))),
            inferred | {each.name: ANY_SIZE for each in found.guessed(Guessed.SIZE)},
            tuple(
                each.name for each in found.guessed(Guessed.FUNCTION, Guessed.OPAQUE, Guessed.MEANING, Guessed.RANDOM)
            ),
            tuple((old[each.fact], each.cause) for each in found.unused),
            found.stray,
            found.sketcher,
            tuple(each.name for each in found.guessed(Guessed.SCALAR)),
        )


def _new(fact: Fact) -> list[f.Fact]:
    word: Any = fact.word
    members: Any = word if word in ("iid", "independent") else "unrelated"
    first = fact.subjects[0]
    made: dict[str, list[f.Fact]] = {
        "hypothesis": [f.Holds(first, members)],
        "definition": [f.Defines(first)],
        "evidence": [f.Shows(first)],
        "property": [f.HasProperty(each, word) for each in fact.subjects],
        "random": [f.IsRandom(each, members, fact.mean, fact.covariance) for each in fact.subjects],
        "independent": [f.AreIndependent(fact.subjects)],
        "set": [f.IsA(each, "set") for each in fact.subjects],
        "mass": [f.IsMass(*fact.subjects[:2])],
        "kind": [f.IsA(each, word) for each in fact.subjects],
    }
    return made.get(fact.role, [])
