"""Runs each `.claims` file as tests of the prover alone.

A paragraph holds a line of sentences, then claims in the same notation. One marked "+" must be proved. One marked "-"
is false or undefined, and must not be: a document would hide such a proof behind the refuter's cross-check.
"""

import pytest

from derivations import prove
from tests.prove.written import claims_in, step_of


def pytest_collect_file(parent, file_path):
    return ClaimsFile.from_parent(parent, path=file_path) if file_path.suffix == ".claims" else None


class ClaimsFile(pytest.File):
    def collect(self):
        for claim in claims_in(self.path):
            yield ClaimTest.from_parent(self, name=f"line {claim.line}", claim=claim)


class ClaimTest(pytest.Item):
    def __init__(self, *, claim, **others):
        super().__init__(**others)
        self.claim = claim
        self.fixturenames, self.funcargs = (), {}  # pytest-lsp looks for these on every test

    def runtest(self):
        answer = prove.prove(step_of(self.claim))
        assert isinstance(answer, prove.Proof) == self.claim.is_true, f"{self.claim.formula}: {answer}"

    def reportinfo(self):
        return self.path, self.claim.line - 1, self.claim.formula
