"""A side that is one decimal claims only the digits that it shows."""

from fractions import Fraction

from derivations import terms as t
from derivations.check import Options, Verdict, check_step

from .trials import Trial


def is_rounded(trial: Trial, options: Options) -> bool:
    """Whether the sides differ by less than a unit in the last place, as after rounding or cutting off."""
    if trial.reading is None or not isinstance(claim := trial.reading.step.claim, t.Relation) or claim.sign != "=":
        return False
    sides = (side.bare for side in (trial.attempt.left, trial.attempt.right))
    lone = (side.parts[0].bare if side.kind == "neg" else side for side in sides)
    places = [len(each.text.partition(".")[2]) for each in lone if each.kind == "number" and "." in each.text]
    if not places:
        return False
    near = t.Relation("<", t.Call("abs", t.subtract(claim.lhs, claim.rhs)), t.Number(Fraction(1, 10 ** min(places))))
    outcome = check_step(t.Step(near, trial.reading.step.givens), options, hasty=True)
    return outcome.verdict in (Verdict.PROVED, Verdict.TESTED)
