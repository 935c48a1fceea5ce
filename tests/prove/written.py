"""Steps that are written as an author would write them."""

from typing import NamedTuple
from unittest import mock

from derivations.check import Options, verdict
from derivations.documents.checking import check_document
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


class _Asked(BaseException):
    """Carries a step out of the checker, past its handler for faults."""


def step_of(claim):
    """The first reading of the claim, as the prover gets it."""

    def intercept(step, *_):
        raise _Asked(step)

    document = scan_text(f"{claim.sentences} Then\n\n$$\n{claim.formula}\n$$\n")
    try:
        with mock.patch.object(verdict, "_decide", intercept):
            results = check_document(document, Options())
    except _Asked as asked:
        return asked.args[0]
    raise AssertionError(f"{claim.formula} never reached the prover: {results}")
