import numpy as np
import sympy

import derivations as dv
from derivations.catalog import derive
from derivations.testing import assert_computes
from numeric import Gaussian

D = dv.Derivation("A script of the first release", name="first")
N, d = dv.sizes("N d")
i, lam = dv.index("i", N), dv.scalar("lambda", positive=True)
X, y, w = dv.matrix("X", N, d), dv.vector("y", N), dv.vector("w", d)

D.section("Ridge regression")
loss = D.define("L", dv.norm(y - X * w) ** 2 + lam * dv.norm(w) ** 2, reason="the loss")
slope = D.chain(dv.grad(loss, w)).compute("differentiate")
gradient = slope.result("gradient", "The gradient")
best = D.solve(dv.Eq(slope.rhs, 0), w, "what")
dual = D.chain(best).eq(X.T * (X * X.T + lam * dv.identity(N)).I * y).result("dual")
D.claim(dv.has_property(dv.hessian(loss, w), "positive definite"))
D.refute(dv.Eq(dv.trace(X.T * X), dv.norm(X)), "a lost square")

D.section("Moments")
z = dv.random_variable("z", dv.Poisson(lam), over=N)
D.chain(dv.Var(dv.Sum(z[i], i))).eq(dv.Sum(dv.Var(z[i]), i)).eq(N * lam).ge(lam).result("spread")
a = dv.scalar("a")
D.equation(dv.Eq(lam * a, 1)).solve(a)

D.section("An earlier result")
S = dv.finite_set("S")
used = D.use(derive("log-partition")["gradient"], phi=dv.function("f", S, size=d), theta=w, y=dv.index("s", S))
D.conclude(used, "mean", "The mean of the features")
D.exhaust("Squares end in no 7.", range(10), lambda k: k * k % 10 != 7)

t = sympy.Symbol("t", positive=True)
assert dv.check_claim(dv.Eq(sympy.log(t**2) / 2, sympy.log(t)))
assert np.allclose(dv.to_numpy(dual)(X=[[1, 0], [0, 1], [1, 1]], y=[1, 2, 3], lambda_=1), [0.875, 1.375])
assert str(dv.to_sympy(X.T * y)) == "X.T*y"
assert Gaussian([0, 0], [[2, 1], [1, 1]]).condition([1], [3]).mean == [3]
assert_computes(lambda X, y, w, lambda_: 2 * X.T @ (X @ w - y) + 2 * lambda_ * w, gradient, rtol=1e-7, examples=5)
