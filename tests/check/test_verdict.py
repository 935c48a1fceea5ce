"""The prover and the refuter are held against each other."""

from unittest import mock

import pytest

from derivations import prove, refute
from derivations import terms as t
from derivations.check import INTERNAL_ERROR, Verdict, check_step

a, b = t.Symbol("a"), t.Symbol("b")
SQUARE = t.Pow(t.Add((a, b)), t.TWO)


def expansion(factor):
    return t.Relation("=", SQUARE, t.Add((t.Pow(a, t.TWO), t.Mul((t.number(factor), a, b)), t.Pow(b, t.TWO))))


TRUE, FALSE = t.Step(expansion(2), ()), t.Step(expansion(3), ())


def test_a_true_step_is_proved_and_a_false_one_refuted():
    assert check_step(TRUE).verdict is Verdict.PROVED
    outcome = check_step(FALSE)
    assert outcome.verdict is Verdict.REFUTED
    assert outcome.counterexample.lhs != outcome.counterexample.rhs


def test_a_false_proof_is_caught_by_the_refuter():
    with mock.patch.object(prove, "prove", return_value=prove.Proof((), ())):
        outcome = check_step(FALSE)
    assert outcome.verdict is Verdict.UNKNOWN
    assert outcome.reason.startswith(INTERNAL_ERROR)


def test_a_false_counterexample_is_caught_by_the_prover():
    with mock.patch.object(refute, "search", return_value=refute.Counterexample({"a": "1"}, "0", "1", "")):
        outcome = check_step(TRUE)
    assert outcome.verdict is Verdict.UNKNOWN
    assert outcome.reason.startswith(INTERNAL_ERROR)


def test_without_a_proof_a_true_step_is_only_tested():
    with mock.patch.object(prove, "prove", return_value=prove.NoProof("no rule")):
        assert check_step(TRUE).verdict is Verdict.TESTED


def test_a_fault_costs_one_verdict():
    with mock.patch.object(prove, "prove", side_effect=KeyError("lost")):
        assert check_step(TRUE).reason.startswith(INTERNAL_ERROR)


@pytest.mark.parametrize("sign", ["=", "<"])
def test_nothing_follows_from_givens_that_contradict_each_other(sign):
    givens = (t.Given(t.Relation(">", a, t.TWO)), t.Given(t.Relation(sign, a, t.ONE)))
    assert check_step(t.Step(t.Relation(">", a, t.ONE), givens)).verdict is Verdict.UNKNOWN
