"""Numerical enclosures against mpmath."""

from random import Random
from types import SimpleNamespace

import mpmath
import pytest
from flint import arb, fmpq

from derivations.refute.arithmetic import quadrature, scalars
from derivations.refute.arithmetic.functions import FUNCTIONS
from derivations.refute.arithmetic.numbers import Meter, Undefined, working
from derivations.refute.arithmetic.tails import Tail, Unbounded
from derivations.terms import Unsupported


def random_function(random, depth):
    if not depth:
        constant = fmpq(random.randint(-6, 6), 2)
        return random.choice([lambda y: y, lambda y: y, lambda y: y + constant, lambda y: y * constant])
    f, g = random_function(random, depth - 1), random_function(random, random.randrange(depth))
    outer = random.choice(
        [scalars.exp, scalars.log, scalars.sqrt, scalars.reciprocal, scalars.absolute, FUNCTIONS["cos"]]
    )
    return random.choice(
        [lambda y: f(y) + g(y), lambda y: f(y) - g(y), lambda y: f(y) * g(y), *[lambda y: outer(f(y))] * 3]
    )


def test_a_tail_holds_its_function_everywhere_beyond_the_start():
    checked = 0
    for seed in range(3000):
        f = random_function(Random(seed), 1 + seed % 4)
        with working(256, Meter()):
            try:
                tail = f(Tail(fmpq(8)))
            except (Unsupported, Undefined):
                continue
            for y in map(arb, (8, 9, 20, 3000) if isinstance(tail, Tail) else ()):
                exponent = sum((rate * y**power for power, rate in tail.rates.items()), arb(0))
                assert (tail.scale * y**tail.degree * exponent.exp()).overlaps(f(y)), seed
                checked += 1
    assert checked > 5000


@pytest.mark.parametrize(
    "integrand",
    [
        lambda lib, x: lib.cos(x * 3) * lib.exp(-x * x),
        lambda lib, x: lib.exp(x - lib.exp(x)),
        lambda lib, x: lib.log(x + 1) * lib.exp(-x),
        lambda lib, x: lib.tanh(x) * lib.exp(-lib.sqrt(x)),
    ],
)
def test_an_improper_integral_is_enclosed_tightly(integrand):
    with working(256, Meter()), mpmath.workdps(30):
        ball = quadrature.from_zero_up(lambda x: integrand(SimpleNamespace(**FUNCTIONS), x))
        reference = mpmath.quad(lambda x: integrand(mpmath, x) if x < 1e5 else 0, [0, 1, 3, 10, 100, 1e3, 1e4, 1e5])
        assert ball.overlaps(arb(str(reference), 1e-24))
        assert ball.rad() < 1e-15


def test_a_tail_that_falls_too_slowly_has_no_integral():
    with working(128, Meter()), pytest.raises(Unbounded):
        scalars.reciprocal(Tail(fmpq(8)) + 1).integral()
