"""Turns a few lines of independent code into the tests of a result: one that it holds, and some that slips fail."""

import inspect
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from derivations import Verdict, to_numpy
from derivations import terms as t
from derivations.catalog import derive
from derivations.testing import assert_computes, instances

from .monte_carlo import assert_means
from .planting import formulas, in_symbols, left_side, planted, sign_of, spoilt

GENERATORS = st.integers(0, 2**32).map(np.random.default_rng)


class Row:
    """Decorators for the tests of one script. Each takes the names of results, and these options:

    `where`, a further given, and `slip`, a wrong formula that the test must reject, as functions of the symbols that
    their parameters name; `min_size` and `max_size`. A formula is also tried `spoilt`, unless it is no number
    and `spoil` is off.
    """

    def __init__(self, name):
        self.name = name

    def computes(self, *keys, tolerance=1e-7, **options):
        """The function computes the left side, or the law's parameters, from the symbols that it names."""

        def run(function, result, where, sizes):
            sign = sign_of(result)
            target = result if sign == "=" else left_side(result)
            is_law = isinstance(result.claim.statement, t.Distributed)

            def checked(**values):
                found = _call(function, values)
                derived = [to_numpy(each)(**values) for each in formulas(result)]
                if sign == "=":
                    for pair in zip(found if is_law else [found], derived, strict=True):
                        assert_close(*pair, tolerance)
                else:
                    _assert_ordered(found, sign, *derived, tolerance)
                if not is_law:
                    with suppress(t.Unsupported):  # a left side may be a derivative or a moment, and no formula
                        assert_close(found, to_numpy(result.lhs)(**values), tolerance)
                return found

            named = inspect.signature(function).parameters.values()
            checked.__signature__ = inspect.Signature([*named, *inspect.signature(checked).parameters.values()])
            assert_computes(checked, target, *where, rtol=tolerance, atol=tolerance, **sizes)

        return self._decorator(run, keys, **options)

    def estimates(self, *keys, **options):
        """The function takes symbols and `rng`, and returns `Draws` of the right side, or of each law parameter."""

        def run(function, result, where, sizes):
            def compare(**values):
                found = _call(function, values)
                expected = [to_numpy(each)(**values) for each in formulas(result)] or [0]
                assert_means(found if isinstance(found, tuple) else [found], expected)

            _for_all(compare, result, instances(result, *where, **sizes))

        return self._decorator(run, keys, simulates=True, **options)

    def checks(self, *keys, **options):
        """The function asserts for itself. It may take symbols, all of them as `values`, `result`, and `rng`.

        One that calls `assert_means` must say `simulates=True`.
        """

        def run(function, result, where, sizes):
            own_inputs = set(inspect.signature(function).parameters) <= {"result", "rng"}
            drawn = st.just({}) if own_inputs else instances(result, *where, **sizes)
            _for_all(lambda **values: _call(function, values), result, drawn)

        return self._decorator(run, keys, **options)

    def _decorator(self, run, keys, *, where=None, slip=None, spoil=True, simulates=False, **sizes):
        def decorate(function):
            def test(key):
                result = derive(self.name)[key]
                assert result.verdict in (Verdict.PROVED, Verdict.TESTED)
                givens = [in_symbols(where, result)] if where else []
                run(function, result, givens, sizes)
                wrong = {"spoilt": spoilt(result)} if spoil and formulas(result) else {}
                if slip:
                    wrong["slip"] = planted(result, in_symbols(slip, result))
                for kind, each in wrong.items():
                    with _rejected(f"the {kind} formula {each}"):
                        run(function, each, givens, sizes)

            test.covers = [(self.name, key) for key in keys]
            test.has_slip, test.simulates = slip is not None, simulates
            return pytest.mark.parametrize("key", keys)(test)

        return decorate


def assert_close(found, expected, tolerance=1e-7):
    scale = 1 + np.abs(expected).max()
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * scale, equal_nan=False)


def assert_sides(result, values, left, right):
    """The two sides of an inequality come to these numbers, and those are in its order."""
    assert_close([left, right], [to_numpy(side)(**values) for side in (result.lhs, result.rhs)])
    _assert_ordered(left, sign_of(result), right)


def _assert_ordered(left, sign, right, tolerance=1e-7):
    excess = left - right if ">" in sign else right - left
    assert excess > (-tolerance if "=" in sign else 0), f"not {left} {sign} {right}"


def _call(function, values):
    return function(**{name: values[name] for name in inspect.signature(function).parameters})


def _for_all(function, result, drawn):
    @given(drawn, GENERATORS)
    def holds(values, rng):
        function(**values, values=values, result=result, rng=rng)

    holds()


@contextmanager
def _rejected(what):
    """The search ends at the first failure, so it can afford enough examples never to miss by chance."""
    before = settings.get_current_profile_name()
    settings.register_profile(
        "planted", settings(), max_examples=400, phases=[Phase.generate], report_multiple_bugs=False
    )
    settings.load_profile("planted")
    try:
        yield
    except AssertionError:
        return
    finally:
        settings.load_profile(before)
    pytest.fail(f"the test accepts {what}")
