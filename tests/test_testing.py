import re
from pathlib import Path

import numpy as np
import pytest
import sympy
from hypothesis import given
from scipy.special import softmax

from derivations import (
    Derivation,
    Eq,
    Sum,
    argmax,
    element,
    finite_set,
    function,
    grad,
    index,
    log,
    matrix,
    scalar,
    sizes,
    vector,
)
from derivations.catalog import derive
from derivations.testing import assert_computes, instances

PAGE = (Path(__file__).parents[1] / "docs" / "testing.md").read_text(encoding="utf-8")
BUGGY, PROPERTY = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
d, N = sizes("d N")


def test_the_buggy_gradient_of_the_manual_is_caught_at_the_input_shown():
    with pytest.raises(AssertionError) as caught:
        exec(BUGGY, {})
    (shown,) = re.findall(r"```text\n(.*?)\n```", PAGE, re.DOTALL)
    assert str(caught.value).endswith(shown)


def test_the_mended_gradient_and_the_property_of_the_manual_pass():
    names = {}
    exec(BUGGY.replace("y) + alpha * w", "y) + 2 * alpha * w") + PROPERTY, names)
    names["test_a_small_step_downhill_does_not_raise_the_loss"]()


w, k = scalar("w", positive=True, over=N), index("k", N)
S, U = matrix("S", d, d, "positive definite"), matrix("U", d, d, "orthogonal")


@given(instances(U * S, Eq(Sum(w[k], k), 1), N >= 2))
def test_instances_meet_the_givens(values):
    assert np.linalg.eigvalsh(values["S"]).min() > 0
    assert np.allclose(values["U"].T @ values["U"], np.eye(values["d"]))
    assert values["w"].shape == (values["N"],) and values["N"] >= 2
    assert values["w"].min() > 0 and np.isclose(values["w"].sum(), 1)


def test_a_law_is_computed_as_its_parameters():
    def conditional(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, x_a):
        gain = np.linalg.solve(Sigma_aa, Sigma_ab).T
        return mu_b + gain @ (x_a - mu_a), Sigma_bb - gain @ Sigma_ab

    law = derive("schur-complement")["conditional"]
    assert_computes(conditional, law, max_size=2)
    with pytest.raises(AssertionError, match="does not compute"):
        assert_computes(lambda mu_b, Sigma_bb: (mu_b, Sigma_bb), law, max_size=2)


def test_functions_and_elements_become_python_values():
    Y, x = finite_set("Y"), scalar("x")
    y, phi = index("y", Y), function("phi", Y, size=d)
    assert_computes(lambda phi, y: phi[y], phi(y))
    assert_computes(lambda x: 1 / x, grad(log(x), x))


def test_an_element_that_is_computed_counts_from_zero_and_ties_are_left_out():
    Y = finite_set("Y")
    y, f = index("y", Y), function("f", Y, positive=True)
    assert_computes(lambda f: f.argmax(), argmax(log(f(y)) + log(2), y))
    assert_computes(lambda z, k: z[k - 1], element("z", Y, over=N)[k])


def test_a_function_gets_the_defined_symbols_it_names_besides_all_the_drawn_ones():
    def belief(theta, phi, y_0, y_1, x_1, **others):
        assert "x_3" in others  # which stands on the left side alone
        return softmax(phi[y_0, :, x_1] @ theta)[y_1]

    assert_computes(belief, derive("memm")["label-bias"], max_size=2, examples=5)
    assert_computes(lambda Sigma, **_: np.linalg.inv(Sigma), derive("eigen-expansion")["inverse"], max_size=3)


def test_the_number_of_examples_is_as_asked():
    seen = []
    assert_computes(lambda v: seen.append(v) or v, vector("v", d), examples=7)
    assert len(seen) == 7


@pytest.mark.parametrize("wrong", [lambda v: v[:, None], lambda v: v * np.nan, lambda v: None])
def test_a_wrong_shape_or_no_number_fails(wrong):
    with pytest.raises(AssertionError, match="does not compute"):
        assert_computes(wrong, vector("v", d))


def test_misuse_is_named():
    x = scalar("x", positive=True)
    with pytest.raises(TypeError, match="parameter z is none of the symbols x"):
        assert_computes(lambda z: z, x)
    with pytest.raises(ValueError, match="no values were found"):
        assert_computes(lambda x: x, x, x < 0)
    with pytest.raises(TypeError, match="no equation or law"):
        assert_computes(lambda: 0, derive("log-partition")["convexity"])


def test_an_error_in_the_function_is_reported_with_its_input():
    rows, columns = sizes("rows columns")
    A, v = matrix("A", rows, columns), vector("v", rows)
    with pytest.raises(AssertionError, match=r"(?s)A = .*raised ValueError: matmul"):
        assert_computes(lambda A, v: A.T @ v + 0 * (A @ v)[0], A.T * v)


def test_a_chain_and_stock_sympy_can_be_tested_against():
    u = sympy.Symbol("u")
    assert_computes(lambda u: u, sympy.Abs(u), u > 0)
    assert_computes(lambda u: 2 * u, Derivation("t").chain(grad(u**2, u)).compute())
    with pytest.raises(AssertionError, match=r"u = -1\.0"):
        assert_computes(lambda u: u, sympy.Abs(u))


def test_jax_code_passes_in_single_precision_and_a_slip_in_it_fails():
    import jax
    import jax.numpy as jnp

    X, y, v = matrix("X", N, d), vector("y", N), vector("v", d)
    slope = grad(log(1 + (X * v - y).T * (X * v - y)), v)

    def loss(v, X, y):
        return jnp.log1p(jnp.sum((X @ v - y) ** 2))

    sized = {"min_size": 3, "max_size": 3, "examples": 10}  # one size, as JAX compiles for each
    assert_computes(lambda v, X, y: jax.grad(loss)(v, X, y), slope, **sized)
    assert_computes(lambda v, X, y: jax.grad(loss)(v, X, y).astype(jnp.bfloat16), slope, **sized)
    with pytest.raises(AssertionError, match="does not compute"):
        assert_computes(lambda v, X, y: 1.01 * jax.grad(loss)(v, X, y), slope, **sized)
    with pytest.raises(AssertionError, match="agree to single precision"):
        assert_computes(lambda v, X, y: np.float64(1 + 1e-5) * np.array(jax.grad(loss)(v, X, y)), slope, **sized)


def test_a_result_about_one_entry_tests_a_whole_array_or_one_entry():
    i, j, u, v = index("i", N), index("j", d), vector("u", N), vector("v", d)
    entry = u[i] * v[j] ** 2
    assert_computes(lambda u, v: np.outer(u, v**2), entry)
    assert_computes(lambda u, v, i, j: u[i - 1] * v[j - 1] ** 2, entry)
    assert_computes(lambda u, v, i: u[i - 1] * v**2, entry)
    with pytest.raises(AssertionError, match=r"at \[0, 0\], counted from 0"):
        assert_computes(lambda u, v: np.outer(u, v), entry)
    with pytest.raises(AssertionError, match="whose shape starts with"):
        assert_computes(lambda u, v: np.outer(v**2, u), entry)
    with pytest.raises(AssertionError, match=r"(?s)i = 1 \(an index, counted from 1\).*IndexError"):
        assert_computes(lambda u, v, i, j: u[i] * v[j] ** 2, entry)
