"""A search that lies gets no proof through."""

from unittest import mock

from derivations.prove import Proof, prove, span
from derivations.prove.analysis import integrals
from derivations.prove.certificates import Weighted
from derivations.prove.form import ranges
from derivations.prove.order.combination import Combiner
from tests.prove.shorthand import step


def is_proved(text):
    return isinstance(prove(step(text)), Proof)


def test_a_wrong_linear_combination_is_refused():
    with mock.patch.object(span, "_search", return_value={}):
        assert not is_proved("a*c == b | a*b*c + a**2*b**2 + c**2 + c == 1")


def test_a_negative_multiple_of_a_fact_is_refused():
    def turned(self, scope, goal):
        facts = (fact for atom in goal.poly.atoms() for fact in self._facts_on(atom))
        return [[Weighted(fact, -scope.ring.one)] for fact in facts]

    with mock.patch.object(Combiner, "_proposals", turned):
        assert not is_proved("f(a) >= f(b) | f(a) <= f(b)")


def test_a_wrong_antiderivative_is_refused():
    with mock.patch.object(integrals, "guessed_antiderivative", lambda integrand, *_: integrand):
        assert not is_proved("integral(a, a**2, 0, b) == b**2")


def test_a_wrong_closed_sum_is_refused():
    with mock.patch.object(ranges, "_power_sum", lambda degree, growth, rate, index: growth.ring.value(index)):
        assert not is_proved("Sum(i, i) == N")
