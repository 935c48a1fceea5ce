"""What a proof takes for granted is shown, has a witness, and does not leak from under a binder."""

from unittest import mock

import pytest

from derivations import prove, refute
from derivations.check import Cause, Options, Verdict, check_step, condition_latex, remainder, vacuity
from derivations.terms import latex
from derivations.terms.budget import Budget
from tests.prove.shorthand import lines, step


def conditions(text):
    return [condition_latex(each) for each in prove.prove(step(text)).conditions]


@pytest.mark.parametrize(
    "text",
    lines("""
    argmax(a, -(a**2 - 4)**2) == 2
    argmax(a, a**4*exp(-a**2 - a)) == argmax(a, 4*log(a) - a**2 - a)
    d(d(integral(a, log((a - b)**2), 0, 2), b), b) <= 0 | b > 0 | b < 2
    d(d(integral(a, sqrt(abs(a - b)), 0, 2), b), b) <= 0 | b > 0 | b < 2
    d(d(mean(log(abs(a - b))), b), b) <= 0 | random(a, 'normal', 0, 1)
    integral(a, exp(a**2), 0, oo) - integral(a, exp(a**2), 0, oo) == 0
    Sum(1/T, T) - Sum(1/T, T) == 0
    Sum(E(h) - E(h+1), h) == E(0) | every(h, E(h) >= 1)
    mean(a/b) == 0 | random(a, 'normal', 0, 1) | random(b, 'normal', 0, 1) | independent(a, b)
    mean(a) == 1 | random(a, 'normal', 1, 1) | mean(a) == 3
    (X.T*X).I*X.T*(X*X.T) == X.T*(X*X.T).I*(X*X.T)
    proportional(exp(a), 0*exp(a), a)
    """),
)
def test_a_step_that_holds_only_formally_is_not_proved(text):
    assert check_step(step(text)).verdict is not Verdict.PROVED


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("argmax(x, -norm(V*x)**2) == zeros(n, 1)", "is unique}"),
        ("integral(a, sqrt(b*a)**2, 0, 2) == 2*b", "exists}"),
        ("integral(a, f(a) - f(a)/2, 0, oo) == integral(a, f(a), 0, oo)/2", "exists}"),
        ("Sum(a**h*J(h), h) == J(0) + Sum(a**T*J(T), T)", "exists}"),
        ("cases((a > 0, a)) == a", "exists}"),
        ("proportional(exp(a), b*exp(a), a)", r"b \exp(a) \ne 0"),
        ("proportional(b*exp(a), exp(a), a)", r"b \exp(a) \ne 0"),
        ("d(cases((a > 0, a), rest=0), a) == one(a > 0)", r"a \ne 0"),
    ],
)
def test_what_is_not_shown_is_a_condition(text, ending):
    assert any(each.endswith(ending) for each in conditions(text))


@pytest.mark.parametrize(
    "text",
    lines("""
    argmax(a, b*a - a**2) == b/2
    argmax(x, -norm(x - y)**2) == y
    argmax(a, b*log(a) - a) == b | b > 0 | a > 0
    integral(a, 2*f(a), 0, 1) == 2*integral(a, f(a), 0, 1)
    d(integral(a, exp(-b*a**2), 0, 1), b) == -integral(a, a**2*exp(-b*a**2), 0, 1)
    proportional(exp(a), b*exp(a), a) | b > 0
    limit(a, sin(a)/a, 0) == 1
    """),
)
def test_what_is_shown_is_no_condition(text):
    assert conditions(text) == []


def test_the_conditions_of_two_links_need_one_witness():
    first, second = (check_step(step(text)) for text in ("abs(a) == exp(log(a))", "abs(a) == exp(log(-a))"))
    assert vacuity((), first.conditions) is None
    assert vacuity((), first.conditions + second.conditions).cause is Cause.UNDEFINED


def test_a_proof_says_whether_it_was_tried_on_instances():
    true = step("(a + b)**2 - (a - b)**2 == 4*a*b")
    assert check_step(true).confirmed
    with mock.patch.object(refute, "search", return_value=refute.NotEvaluated("beyond it")):
        outcome = check_step(true)
    assert (outcome.verdict, outcome.confirmed) == (Verdict.PROVED, False)


def test_a_false_proof_of_an_inequality_that_nearly_always_holds_is_not_passed():
    with mock.patch.object(prove, "prove", return_value=prove.Proof()):
        assert check_step(step("a**2 > 0")).verdict is Verdict.REFUTED


def test_an_undecided_step_has_a_cause():
    assert check_step(step("a > 0 | a > 1 | a < 0")).cause is Cause.NO_INSTANCE
    assert check_step(step("(a + b + c)**30 == (c + b + a)**30"), Options(budget=Budget(work=200))).cause is Cause.LIMIT


def test_a_deep_chain_of_definitions_is_opened_only_as_far_as_needed():
    names = " | ".join(f"z{k} := real('z{k}')" for k in range(41))
    chain = " | ".join(f"define(z{k + 1}, z{k}*(3 - z{k}))" for k in range(40))
    assert len(prove.prove(step(f"z40 == 3*z39 - z39**2 | {names} | {chain}")).uses) == 1
    assert isinstance(prove.prove(step(f"d(z6, z0) == 0 | {names} | {chain}")), prove.NoProof)


def test_the_remainder_is_what_does_not_cancel():
    left = remainder(step("(a + b)**2 + f(c)*s == a**2 + b**2 + s*f(c) + g(a)"))
    assert latex(left) == "2 a b = g(a)"
    assert remainder(step("f(a) == g(a)")) is None
