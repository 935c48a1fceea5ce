"""Densities, information and paths in scripts: each right claim is proved and confirmed, and its slip refuted."""

from fractions import Fraction

import pytest

from derivations import (
    E,
    Eq,
    Normal,
    Poisson,
    Product,
    Sum,
    det,
    distributed,
    element,
    finite_set,
    for_all,
    function,
    grad,
    independent,
    index,
    indicator,
    law,
    log,
    marginal,
    mass_function,
    matrix,
    maximum,
    prove,
    random_variable,
    scalar,
    sizes,
    sqrt,
    trace,
    vector,
)
from derivations import terms as t
from derivations.check import Verdict, check_step
from derivations.script.claims import as_claim
from derivations.script.expression import givens_of, relation
from derivations.script.information import entropy, kl, mutual_information
from derivations.script.paths import max_over_paths, sum_over_paths


def step_of(claim, *hypotheses):
    claims = [as_claim(each) for each in (claim, *hypotheses)]
    givens = dict.fromkeys(given for each in claims for given in givens_of(each.context))
    return t.Step(claims[0].statement, (*givens, *(t.Given(each.statement) for each in claims[1:])))


def verdict(claim, *hypotheses):
    outcome = check_step(step_of(claim, *hypotheses))
    return "unconfirmed" if outcome.verdict is Verdict.PROVED and not outcome.confirmed else outcome.verdict.value


def assert_twins(left, right, wrong, *hypotheses, sign="="):
    assert verdict(relation(sign, left, right), *hypotheses) == "proved"
    assert verdict(relation(sign, left, wrong), *hypotheses) == "refuted"


x, z, theta = scalar("x"), scalar("z"), scalar("theta")
p, q, f = mass_function("p", x, z), mass_function("q", z, given=theta), function("f", z)
evidence, posterior = marginal(p, {0: x}), marginal(p, {1: z}, {0: x})
bound = E(log(p(x, z) / q(z, theta)), under=q(z, theta))


def test_the_evidence_is_the_bound_plus_a_divergence():
    assert_twins(log(evidence), bound + kl(q(z, theta), posterior), bound + kl(posterior, q(z, theta), over=z))
    assert verdict(log(evidence) >= bound) == "proved"
    assert verdict(log(evidence) <= bound) == "refuted"


def test_the_score_function_gives_the_gradient():
    score = grad(log(q(z, theta)), theta)
    mean = E(f(z), under=q(z, theta))
    assert_twins(
        grad(mean, theta),
        E((f(z) - x) * score, under=q(z, theta)),
        E(f(z) * grad(q(z, theta), theta), under=q(z, theta)),
    )


def test_a_density_is_not_bounded_as_a_mass_is():
    assert verdict(entropy(q(z, theta)) >= 0) != "proved"
    assert verdict(p(x, z) <= evidence) != "proved"


def test_divergences_between_named_laws():
    d = sizes("d")
    a, b = vector("a b", d)
    A, B = matrix("A B", d, d, "positive definite")
    rest = trace(B.I * A) - d + log(det(B) / det(A))
    right, wrong = ((rest + (a - b).T * each.I * (a - b)) / 2 for each in (B, A))
    assert_twins(kl(Normal(a, A), Normal(b, B)), right, wrong)
    u, v = scalar("u v", positive=True)
    assert_twins(kl(Poisson(u), Poisson(v)), u * log(u / v) + v - u, u * log(u / v))
    assert_twins(entropy(law("laplace", x, u)), 1 + log(2 * u), log(2 * u))


def test_the_information_in_a_gaussian_channel():
    P, N = scalar("P N", positive=True)
    signal, noise = random_variable("X", Normal(0, P)), random_variable("Z", Normal(0, N))
    rate = log(1 + P / N)
    assert_twins(mutual_information(signal + noise, signal), rate / 2, rate, independent(signal, noise))


T, S, O = sizes("T"), finite_set("S"), finite_set("O")
r, s = index("r s", S)
y, o, now = element("y", S, over=T), element("o", O, over=T), index("t", T - 1)
start, move, emit = mass_function("p_0", S), mass_function("a", S, given=S), mass_function("b", O, given=S)


def steps(first, last):
    k = index("k", last, first)
    return Product(move(y[k], y[k - 1]) * emit(o[k], y[k]), k)


def joint(last):
    return start(y[1]) * emit(o[1], y[1]) * steps(2, last)


@pytest.mark.parametrize(("over_paths", "over"), [(sum_over_paths, Sum), (max_over_paths, maximum)])
def test_the_forward_recursion_holds_at_any_time(over_paths, over):
    def message(time, state):
        return over_paths(joint(time), y, 1, time, fixed={time: state})

    right, wrong = (emit(o[now + 1], s) * over(message(now, r) * each, r) for each in (move(s, r), move(r, s)))
    assert_twins(message(now + 1, s), right, wrong)
    assert_twins(over_paths(joint(T), y, 1, T), over(message(T, r), r), over(message(T, r) * start(r), r))


def test_the_backward_messages_meet_the_forward_ones():
    def backward(time, state):
        return sum_over_paths(steps(time + 1, T), y, time, T, fixed={time: state})

    right, wrong = (Sum(move(s, r) * emit(o[at], s) * backward(now + 1, s), s) for at in (now + 1, now))
    assert_twins(backward(now, r), right, wrong)
    forward = sum_over_paths(joint(now), y, 1, now, fixed={now: r})
    assert_twins(sum_over_paths(joint(T), y, 1, T), Sum(forward * backward(now, r), r), Sum(forward, r))


def test_the_joint_sums_to_one_at_any_length():
    assert_twins(sum_over_paths(sum_over_paths(joint(T), y, 1, T), o, 1, T), 1, T)


def test_the_laws_of_a_gaussian_sample():
    N, mu, sigma = sizes("N"), scalar("mu"), scalar("sigma", positive=True)
    i, sample = index("i", N), random_variable("x", Normal(mu, sigma**2), over=N)
    mean = Sum(sample[i], i) / N
    squares = Sum((sample[i] - mean) ** 2, i)
    assert verdict(distributed(squares / sigma**2, law("chi-square", N - 1)), N >= 2) == "proved"
    assert verdict(distributed(squares / sigma**2, law("chi-square", N)), N >= 2) == "refuted"
    assert verdict(independent(mean, squares)) == "proved"
    assert verdict(independent(sample[1], squares)) == "refuted"
    statistic = (mean - mu) / sqrt(squares / (N - 1) / N)
    for freedom, is_right in ((N - 1, True), (N, False)):  # beyond the evaluator, which would search at length
        assert (
            isinstance(prove.prove(step_of(distributed(statistic, law("t", freedom)), N >= 2)), prove.Proof) == is_right
        )


def is_provable(claim, *hypotheses):
    return isinstance(prove.prove(step_of(claim, *hypotheses)), prove.Proof)


def test_a_derivative_does_not_pass_into_an_integral_of_what_jumps_or_bends():
    own = mass_function("r", z)
    assert not is_provable(Eq(grad(E(indicator(f(z) < theta), under=own(z)), theta), 0))
    assert not is_provable(Eq(grad(grad(E(sqrt((z - theta) ** 2), under=own(z)), theta), theta), 0))


def test_densities_that_agree_on_a_half_line_may_differ():
    first, second, s = mass_function("r", z), mass_function("w", z), scalar("s", positive=True)
    assert not is_provable(Eq(kl(first(z), second(z)), 0), for_all(Eq(first(s), second(s)), s))


def test_a_posterior_is_not_given_its_own_variable_or_through_a_jump():
    cause = random_variable("C", Normal(0, 1))
    seen = random_variable("S", Normal(cause, 1), given=cause)
    side = random_variable("D", Normal(indicator(cause > 0), 1), given=cause)
    assert is_provable(distributed(cause, Normal(seen / 2, Fraction(1, 2)), given=seen))
    assert not is_provable(distributed(cause, Normal(seen / 2, Fraction(1, 2)), given=(seen, cause)))
    assert not is_provable(distributed(cause, Normal(0, 1), given=side))
