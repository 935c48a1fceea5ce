from sympy import pi

from derivations import Derivation, Eq, Normal, Sum, det, exp, index, log, scalar, sqrt
from derivations.catalog import derive

D = Derivation("The level sets of a Gaussian are ellipses", name="gaussian-ellipses")

D.say("We describe the covariance by its eigenvectors and eigenvalues, and a point by its coordinates along them.")
distance = D.use(derive("eigen-expansion")["mahalanobis"])
x, mu, Sigma, y, u, lam, d = distance.symbols("x mu Sigma y u lambda d")
k = index("k", d)
density = Normal(mu, Sigma).pdf
alpha = D.define("alpha", 1 / ((2 * pi) ** (d / 2) * sqrt(det(Sigma))))
c = D.chain(density(x)).eq(alpha * exp(-distance.lhs / 2), "write out the density")
in_coordinates = c.rewrite(distance, "pass to the coordinates").result("density", "The density along the eigenvectors")
D.say(r"The density is greatest at the mean, where it is $\alpha$.")
c = D.chain(in_coordinates.rhs).le(alpha, "the exponent is not positive")
c.eq(density(mu), "the exponent vanishes at the mean")

D.section("A level set")
beta = scalar("beta", positive=True)
D.assume(beta < alpha)
a = D.define("a", sqrt(2 * lam[k] * (log(alpha) - log(beta))), k, reason="the semi-axes")
D.say(r"The points at which the density is $\beta$ form an ellipse if $d = 2$, and an ellipsoid in general.")
level = D.equation(Eq(in_coordinates.rhs, beta), "a level set")
level.implies(Eq(Sum(y[k] ** 2 / lam[k], k), 2 * (log(alpha) - log(beta))), "take logarithms")
level.implies(Eq(Sum(y[k] ** 2 / a[k] ** 2, k), 1), "divide by the right side")
level.result("ellipse", "The level set is an ellipse")
D.say("Its axes point along the eigenvectors, and their lengths grow as the roots of the eigenvalues.")
c = D.chain(a[k] ** 2).eq(2 * lam[k] * (log(alpha) - log(beta)), "the level is below the peak")
c.result("semi-axes", "The squared semi-axes")
c = D.chain(density(mu + a[k] * u[k])).eq(alpha * exp(-(a[k] ** 2) / (2 * lam[k])), "only one coordinate is not zero")
c.eq(beta, "definition of $a_k$").result("vertex", "The end of each semi-axis lies on the level set")
