"""Steps that are written as an author would write them."""

from typing import NamedTuple

from derivations.check import Options
from derivations.documents.discharge.readings import readings
from derivations.documents.plan import plan
from derivations.documents.plan.posing import pose
from derivations.read.scan import scan_text


class Claim(NamedTuple):
    sentences: str
    formula: str
    is_true: bool = True
    line: int = 0


def claims_in(path):
    sentences = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith(("+ ", "- ")):
            yield Claim(sentences, line[2:], line[0] == "+", number)
        elif line:
            sentences = line


def step_of(claim):
    """The first reading of the claim among all its givens."""
    link = plan(scan_text(f"{claim.sentences} Then\n\n$$\n{claim.formula}\n$$\n"))[-1]
    obligation = pose(link, lambda known: False).obligation
    return next(readings(obligation.attempts[0], obligation, Options())).step
