from derivations import (
    Derivation,
    E,
    Eq,
    Normal,
    Var,
    grad,
    identity,
    matrix,
    random_variable,
    sizes,
    trace,
    vector,
    zeros,
)
from derivations.catalog import derive

D = Derivation("The Kalman filter", name="kalman-filter")
linear = derive("linear-gaussian")
n, k = sizes("n k")
F, Q = matrix("F", n, n), matrix("Q", n, n, "positive definite")
H, R = matrix("H", k, n), matrix("R", k, k, "positive definite")

D.say("""A hidden state moves linearly and is measured linearly, both with Gaussian noise. The filter keeps the law of
    the state given the measurements so far, and each of its two steps is the linear Gaussian model.""")

D.section("Predict")
D.say("The previous state has the law that the filter found for it. The new state is that one moved on.")
m, P = vector("m", n), matrix("P", n, n, "positive definite")
previous = random_variable("s", Normal(m, P))
moved = random_variable("t", Normal(F * previous, Q), given=previous)
D.let(m, F, P, Q)
D.use(linear["marginal"], x=previous, y=moved, mu=m, Sigma=P, A=F, b=zeros(n), L=Q.I)
D.chain(E(moved)).compute("its mean").result("predicted-mean", "The predicted mean")
D.chain(Var(moved)).compute("its covariance").result("predicted-covariance", "The predicted covariance")

D.section("Update")
D.say("Now $m$ and $P$ stand for the predicted mean and covariance, and a measurement arrives.")
x = random_variable("x", Normal(m, P))
y = random_variable("y", Normal(H * x, R), given=x)
D.let(H, R, y)
K = D.define("K", P * H.T * (H * P * H.T + R).I, reason="the Kalman gain")
model = {"x": x, "y": y, "mu": m, "Sigma": P, "A": H, "b": zeros(k), "L": R.I, "K": K}
D.conclude(D.use(linear["mean"], **model), "updated-mean", "The updated mean")
covariance = D.use(linear["covariance"], **model)
c = D.chain(covariance.lhs).eq((identity(n) - K * H) * P, "factor", using=covariance)
c.result("updated-covariance", "The updated covariance")

D.section("The Joseph form")
D.say("For any gain $G$ the error has a covariance that is a sum of two positive semidefinite terms.")
G = matrix("G", n, k)
error = D.chain(Var(x - m - G * (y - H * m)))
error.eq((identity(n) - G * H) * P * (identity(n) - G * H).T + G * R * G.T, "the noise is independent of the state")
D.say("The total error is stationary at the Kalman gain. There this form, safer under rounding, is the update.")
slope = D.chain(grad(trace(error.rhs), G)).compute("differentiate")
best = D.solve(Eq(slope.rhs, 0), G, "Ghat")
D.chain(best).eq(K, "definition of $K$")
D.chain(c.rhs).eq(error.rhs.subs(G, K), "the extra terms cancel at this gain").result("joseph", "The Joseph form")
