"""A side that is one decimal, or a worked example, claims only the digits that it shows."""

from fractions import Fraction

from derivations import terms as t
from derivations.check import Options, Verdict, check_step
from derivations.read.formula import Syntax

from .trials import Trial

_ROUNDED = range(3, 7)  # digits of a decimal among other terms. A shorter one, such as 0.25, is meant exactly


def is_rounded(trial: Trial, options: Options) -> bool:
    """Whether the sides differ by less than a unit in the last place, as after rounding or cutting off."""
    if trial.reading is None or not isinstance(claim := trial.reading.step.claim, t.Relation) or claim.sign != "=":
        return False
    sides = [side.bare for side in (trial.attempt.left, trial.attempt.right)]
    lone = (side.parts[0].bare if side.kind == "neg" else side for side in sides)
    places = [len(each.text.partition(".")[2]) for each in lone if _is_decimal(each)]
    decimals = (part.text for side in sides for part in side.walk() if _is_decimal(part))
    digits = [count for each in decimals if (count := len(each.replace(".", "").lstrip("0"))) in _ROUNDED]
    gap = t.subtract(claim.lhs, claim.rhs)
    if places:
        near = t.Relation("<", t.Call("abs", gap), t.Number(Fraction(1, 10 ** min(places))))
    elif digits and trial.outcome.verdict is Verdict.REFUTED and (trial.gap or not t.free_symbols(claim)):
        near = t.Relation("<=", t.Norm(gap), t.Mul((t.Number(Fraction(10, 10 ** min(digits))), t.Norm(claim.lhs))))
    else:
        return False
    outcome = check_step(t.Step(near, trial.reading.step.givens), options, hasty=True)
    return outcome.verdict in (Verdict.PROVED, Verdict.TESTED)


def _is_decimal(tree: Syntax) -> bool:
    return tree.kind == "number" and "." in tree.text
