"""Each record of the table of functions, in both engines, against SciPy and mpmath."""

import importlib
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, fmpq

from derivations import prove
from derivations import terms as t
from derivations.refute.arithmetic.duals import Dual, new_tag, partial
from derivations.refute.arithmetic.functions import FUNCTIONS
from derivations.refute.arithmetic.germs import Germ
from derivations.refute.arithmetic.numbers import Meter, Undefined, working
from derivations.refute.evaluate.rules import RULES
from derivations.terms.node import Term

from .notation import ONE, PI, Written, call, diff, exp, holds, sqrt, symbols

POINTS = [Fraction(3, 7), Fraction(13, 4), Fraction(-6, 5)]
x = symbols("x")
# What the prover must find for each derivative. The evaluator, itself held against mpmath, must agree.
SLOPES = {
    "exp": exp(x),
    "log": 1 / x,
    "sqrt": 1 / (2 * sqrt(x)),
    "abs": x / abs(x),
    "sin": call("cos", x),
    "cos": -call("sin", x),
    "tanh": 1 - call("tanh", x) ** 2,
    "arctan": 1 / (1 + x**2),
    "erf": 2 * exp(-(x**2)) / sqrt(PI),
    "gamma": call("gamma", x) * call("digamma", x),
    "factorial": call("factorial", x) * call("digamma", x + 1),
    "digamma": None,  # no term names it
    "floor": None,
}


def exact(point):
    return fmpq(point.numerator, point.denominator)


def in_mpmath(name):
    variable = sympy.Symbol("x")
    return sympy.lambdify(variable, getattr(sympy, t.FUNCTIONS[name].sympy)(variable), "mpmath")


def test_the_tables_are_complete():
    assert FUNCTIONS.keys() == SLOPES.keys() == t.FUNCTIONS.keys()


def test_every_kind_of_term_that_survives_unfolding_has_a_rule():
    kinds = {kind for kind in Term.__subclasses__() if kind.__module__.startswith("derivations.terms.")}
    replaced = {"Notion", "Marginal", "Under", "Information", "Probability", "Observation"}
    assert {kind.__name__ for kind in kinds - RULES.keys()} == {"Symbol", "Number", *replaced}


@pytest.mark.parametrize("point", POINTS, ids=str)
@pytest.mark.parametrize("name", t.FUNCTIONS)
def test_values_slopes_and_expansions_agree_with_the_libraries(name, point):
    function, tag = FUNCTIONS[name], new_tag()
    with working(128, Meter()), mpmath.workdps(40):
        if point < 0 and name in ("log", "sqrt"):
            with pytest.raises(Undefined):
                function(exact(point))
            return
        module, attribute = t.FUNCTIONS[name].numeric.rsplit(".", 1)
        if point > 0 or name != "factorial":  # where SciPy gives 0
            wanted = getattr(importlib.import_module(module), attribute)(float(point))
            assert float(arb(function(exact(point)))) == pytest.approx(wanted)
        if point < 0 and name in ("gamma", "digamma", "factorial"):
            return
        taylor = list(map(float, mpmath.taylor(in_mpmath(name), mpmath.mpf(point.numerator) / point.denominator, 3)))
        assert float(arb(partial(function(Dual(tag, exact(point), {0: fmpq(1)})), tag, 0))) == pytest.approx(taylor[1])
        germ = Germ(4, []) + function(Germ(0, [exact(point), fmpq(1), fmpq(0), fmpq(0)]))
        assert [float(arb(germ.coefficient(order))) for order in range(4)] == pytest.approx(taylor)


def proves(claim):
    return isinstance(prove.prove(t.Step(claim, (t.Given(x > 0),))), prove.Proof)


@pytest.mark.parametrize("name", [name for name, slope in SLOPES.items() if slope is not None])
def test_the_engines_agree_on_each_derivative(name):
    claim = diff(call(name, x), x) == SLOPES[name]
    assert holds(claim, x > 0)
    assert proves(claim)


@pytest.mark.parametrize("name", t.FUNCTIONS)
def test_the_prover_takes_no_function_for_another(name):
    others = [call(other, x) for other in t.FUNCTIONS if other != name]
    assert not any(proves(call(name, x) == other) for other in [*others, ONE, Written(t.ZERO)])
