"""What a proof needs from the evaluator: one instance of everything at once, and no value where there is none."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import arb, ctx

from derivations import refute
from derivations import terms as t
from derivations.refute.arithmetic.numbers import Meter, working
from derivations.refute.formatting import show
from derivations.terms.budget import Budget, within

from .notation import (
    ONE,
    OO,
    Written,
    exp,
    fails,
    has,
    holds,
    integral,
    inv,
    norm,
    optimum,
    searched,
    shape,
    symbols,
    trace,
)

a, u = symbols("a u")
m, n = symbols("m n", t.NATURALS)
X, w = symbols("X", shape(m, n)), symbols("w", shape(n))
TALL, WIDE = has(X.T * X, "invertible"), has(X * X.T, "invertible")
TWO_PEAKS = optimum("arg max", u, -(((u - a) ** 2 - 4) ** 2))


def witness(conditions, *givens):
    return refute.witness(tuple(map(t.Given, givens)), conditions)


def is_undefined(claim, *givens):
    return getattr(searched(claim, *givens), "undefined", False)


def test_conditions_must_hold_together():
    assert isinstance(witness([a > 0, a < 1]), refute.Held)
    assert isinstance(witness([a > 0, a < 0]), refute.NoInstance)
    assert isinstance(witness([a > 0], a < 0), refute.NoInstance)


def test_conditions_may_not_tie_sizes_that_the_givens_leave_free():
    assert isinstance(witness([TALL]), refute.Held)
    assert isinstance(witness([WIDE]), refute.Held)
    assert isinstance(witness([TALL, WIDE]), refute.NoInstance)
    assert isinstance(witness([TALL, WIDE], m == n), refute.Held)


def test_sides_that_have_values_only_at_equal_sizes_confirm_nothing():
    claim = inv(X.T * X) * X.T == X.T * inv(X * X.T)
    assert is_undefined(claim)
    assert holds(claim, m == n)


def test_a_divergent_integral_has_no_witness():
    finite, infinite = (integral(u, body, 0, OO) for body in (exp(-u) / (1 + u), 1 / (1 + u)))
    assert isinstance(witness([finite == finite]), refute.Held)
    assert not isinstance(witness([infinite == infinite]), refute.Held)


def test_one_of_several_maximisers_is_not_the_arg_max():
    assert is_undefined(a + 2 == TWO_PEAKS)
    assert fails(a == TWO_PEAKS)
    assert isinstance(witness([TWO_PEAKS == TWO_PEAKS]), refute.NoInstance)
    assert is_undefined(optimum("arg max", u, u**2 * exp(-(u**2))) == 1)


def test_a_flat_direction_spoils_an_arg_min_but_not_the_minimum():
    loss = norm(X * w) ** 2
    assert is_undefined(optimum("arg min", w, loss) == 0 * w, m < n)
    assert holds(optimum("min", w, loss) == 0, m < n)
    assert holds(optimum("arg min", w, loss) == 0 * w, TALL)


def test_large_numeral_sizes_are_confirmed_on_stand_ins_and_never_refuted_there():
    W, V = symbols("W V", shape(784, 256))
    assert "in place of 784" in searched(trace(W.T * V) == trace(W * V.T)).sizes
    assert isinstance(
        searched(trace(t.Identity(t.number(256))) + 0 * trace(W.T * W) == ONE * 128 * 2), refute.NotEvaluated
    )


def test_a_budget_is_obeyed_and_named():
    with within(Budget(instance_work=20)):
        assert "limit of 20 operations" in searched(X * X.T * X == X * (X.T * X)).reason


@pytest.mark.parametrize("depth", [10, 60])
def test_a_deep_recursion_is_refuted_in_balls(depth):
    z = a
    for _ in range(depth):
        z = (z + (a**2 + 1) / z) / 2
    assert fails(z == a)


def test_threads_leave_the_precision_as_it_was():
    before = ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda k: holds(exp(a + k) == exp(a) * exp(k)), range(16)))
    assert ctx.prec == before


def test_blocks_are_found_that_make_two_matrices_inverse():
    A, P = symbols("A P", shape(m, m))
    D, R = symbols("D R", shape(n, n))
    Q = symbols("Q", shape(m, n))
    own, other = (Written(t.Block(((p.term, q.term), (q.T.term, r.term)))) for p, q, r in ((A, X, D), (P, Q, R)))
    definite = [has(each, "positive definite") for each in (A, D, P, R)]
    assert isinstance(witness([], *definite, own * other == t.Identity(t.shape_of(own.term).rows)), refute.Held)


def test_a_number_with_a_vast_exponent_can_be_shown():
    with working(1024, Meter()):
        assert show((-(arb(10) ** 30)).exp()).startswith("≈2.48")
