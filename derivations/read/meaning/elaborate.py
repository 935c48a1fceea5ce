"""A claim and the facts around it, as steps: one for each plausible reading."""

from collections.abc import Iterator

from derivations import terms as t

from ..formula import joined, parse
from . import facts as f
from . import legacy
from .names import spelled
from .reading import Claim, Conventions, Guess, Guessed, Reading, Unused
from .readings import each_reading

_UNSET = Conventions()


def elaborate(claim: Claim, facts: tuple[f.Fact, ...], conventions: Conventions = _UNSET) -> Iterator[Reading]:
    """The likeliest reading first, and each only when it is asked for. Raises `Unread` if there is none."""
    old = [each for at, fact in enumerate(facts) if (each := _old(fact, str(at)))]
    old += [legacy.Fact("opening", (claim.opening,))] if claim.opening else []
    for found in each_reading(joined("relation", (claim.left, claim.right), claim.sign), tuple(old)):
        givens = {t.Given(each.statement): each.label for each in found.step.givens}
        guesses = [
            Guess(Guessed.SIZE if shape == legacy.ANY_SIZE else Guessed.SHAPE, name)
            for name, shape in found.inferred.items()
        ]
        guesses += [Guess(Guessed.FUNCTION, name) for name in found.opaque]
        guesses += [Guess(Guessed.SCALAR, name) for name in found.demoted]
        yield Reading(
            t.Step(found.step.claim, tuple(givens)),
            {given: facts[int(label)] for given, label in givens.items() if label.isdigit()},
            tuple(guesses),
            tuple(Unused(facts[int(fact.label)], why) for fact, why in found.dropped if fact.label.isdigit()),
            choices=(found.note,) if found.note else (),
            stray=found.stray,
            sketcher=found.sketcher,
        )


def _old(fact: f.Fact, label: str) -> legacy.Fact | None:
    word = getattr(fact, "members", "").replace("unrelated", "")
    match fact:
        case f.Holds(relation):
            return legacy.Fact("hypothesis", (relation,), label, word)
        case f.Defines(relation):
            return legacy.Fact("definition", (relation,), label)
        case f.IsA(subject, _, sizes) if sizes:
            space = parse(r"\mathbb{R}^{" + r" \times ".join(f"({spelled(size)})" for size in sizes) + "}")
            return legacy.Fact("hypothesis", (joined("relation", (subject, space), "in"),), label)
        case f.IsA(subject, noun) if noun not in ("integer", "function"):
            return legacy.Fact("set" if noun == "set" else "kind", (subject,), label, noun)
        case f.HasProperty(subject, name):
            return legacy.Fact("property", (subject,), label, name)
        case f.HasSign(subject, sign):
            return legacy.Fact("hypothesis", (joined("relation", (subject, parse("0")), sign),), label)
        case f.IsRandom(subject, _, mean, covariance):
            return legacy.Fact("random", (subject,), label, word, mean, covariance)
        case f.AreIndependent(parts, ()):
            return legacy.Fact("independent", parts, label)
        case f.IsMass(subject, on):
            return legacy.Fact("mass", (subject, on) if on else (subject,), label)
        case f.Shows(formula):
            return legacy.Fact("evidence", (formula,))
    return None
