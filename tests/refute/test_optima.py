"""Optima under constraints. A value that is too great is refuted as well as one that is too small."""

import pytest

from derivations import terms as t

from .notation import eigenvalue, fails, has, holds, inv, norm, optimum, searched, shape, sqrt, symbols

m, n = symbols("m n", t.NATURALS)
x, z = symbols("x z", shape(n))
A, S, b = symbols("A", shape(m, n)), symbols("S", shape(n, n)), symbols("b", shape(m))
u, c, r = symbols("u c r")
SYMMETRIC = has(S, "symmetric")
STEP = A.T * inv(A * A.T) * (A * z - b)

# The optimum, its value, a wrong value, and the givens.
VALUES = {
    "a projection": (optimum("arg min", x, norm(x - z) ** 2), z - STEP, z + STEP, A * x == b),
    "a distance": (optimum("min", x, norm(x - z)), norm(STEP), norm(STEP) / 2, A * x == b),
    "a clipped point": (optimum("arg min", u, (u - c) ** 2), (c + abs(c)) / 2, c, u >= 0),
    "a line on an interval": (optimum("max", u, c * u), abs(c) * r, 2 * abs(c) * r, u >= -r, u <= r),
    "a form on the sphere": (optimum("max", x, x.T * S * x), eigenvalue(S, 1), norm(S), norm(x) == 1, SYMMETRIC),
    "a quotient": (optimum("min", x, x.T * S * x / (x.T * x)), eigenvalue(S, n), -norm(S), SYMMETRIC),
    "an operator norm": (optimum("max", x, norm(A * x) / norm(x)), sqrt(eigenvalue(A.T * A, 1)), norm(A)),
    "a line on a ball": (optimum("arg max", x, z.T * x), r * z / norm(z), z / norm(z), norm(x) <= r, r > 0),
}


@pytest.mark.parametrize("name", VALUES)
def test_confirms_the_value_and_refutes_its_twin(name):
    side, right, wrong, *givens = VALUES[name]
    assert holds(side == right, *givens)
    assert fails(side == wrong, *givens)


def test_an_optimum_on_an_open_edge_has_no_value():
    assert searched(optimum("min", u, (u + 1) ** 2) == 1, u > 0).undefined
