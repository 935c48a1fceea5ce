"""A result holds where the conditions of all its links do, so they must be able to hold at once."""

import pytest

from derivations import Derivation, Eq, UnprovedStep, check_claim, exp, log, proportional, scalar

a, t = scalar("a t")


def test_links_whose_conditions_clash_give_no_result():
    D = Derivation("Signs")
    chain = D.chain(a / abs(a)).eq(exp(log(a)) / a).eq(1)
    assert chain.result("positive").verdict == "proved"
    with pytest.warns(UnprovedStep, match="what the steps above need"):
        chain.eq(exp(log(-a)) / -a)
    assert chain.eq(-a / abs(a)).result("negative").verdict == "unknown"


def test_links_whose_conditions_agree_keep_them_all():
    result = Derivation("Signs").chain(exp(log(a)) / a).eq(1).eq(exp(log(1 - a)) / (1 - a)).result("both")
    assert result.verdict == "proved"
    assert len(result.conditions) == 2


def test_two_results_whose_conditions_clash_prove_nothing_together():
    D = Derivation("Signs")
    above, below = D.chain(abs(a)).eq(exp(log(a))), D.chain(abs(a)).eq(exp(log(-a)))
    with pytest.warns(UnprovedStep):
        assert D.claim(Eq(a, -a), using=[above, below]).result("absurd").verdict == "unknown"


def test_a_step_says_its_code_and_whether_its_proof_was_tried():
    wrong, right = check_claim(Eq(a + a, 3 * a)), check_claim(Eq(a + a, 2 * a))
    assert (wrong.code, wrong.confirmed, right.code, right.confirmed) == ("sides-differ", None, None, True)


def test_a_constant_of_proportion_is_not_zero():
    assert check_claim(proportional(exp(t), a * exp(t), t)).conditions
