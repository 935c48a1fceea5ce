from derivations import (
    Derivation,
    E,
    Sum,
    Var,
    exp,
    finite_set,
    function,
    grad,
    hessian,
    index,
    log,
    sizes,
    vector,
)

D = Derivation("Derivatives of the log-partition function", name="log-partition")
d, Y = sizes("d"), finite_set("Ycal")
y = index("y", Y)
phi, theta = function("phi", Y, size=d), vector("theta", d)

D.say("A log-linear model weights each outcome by the exponential of a linear function of its features.")
Z = D.define("Z", Sum(exp(theta.T * phi(y)), y), theta, reason="the partition function")
p = D.define("p", exp(theta.T * phi(y)) / Z(theta), y, reason="the model")
c = D.chain(Sum(p(y), y)).eq(Sum(exp(theta.T * phi(y)), y) / Z(theta), "take out the common factor")
c.eq(1, "definition of $Z$").result("normalised", "The model is a distribution")

D.section("The gradient")
D.say("Differentiating brings down the features, and dividing by the partition function makes the weights sum to one.")
gradient = D.chain(grad(log(Z(theta)), theta)).eq(grad(Z(theta), theta) / Z(theta), "the chain rule")
gradient.compute("differentiate under the sum")
gradient.eq(Sum(p(y) * phi(y), y), "definition of $p$")
gradient.eq(E(phi(y), under=p(y)), "a weighted sum is an expectation")
gradient.result("gradient", "The gradient is the mean of the features")

D.section("The Hessian")
mean = D.define("m", E(phi(y), under=p(y)), reason="the mean of the features")
D.say("Moving the parameters favours the outcomes whose features exceed that mean.")
D.chain(grad(p(y), theta)).eq(p(y) * (phi(y) - mean), "the quotient rule")
c = D.chain(hessian(log(Z(theta)), theta)).eq(grad(Sum(p(y) * phi(y), y), theta), "the gradient, as above")
c.compute("differentiate again")
c.eq(Sum(p(y) * phi(y) * phi(y).T, y) - mean * mean.T, "definitions of $p$ and $m$")
c.eq(Var(phi(y), under=p(y)), "covariance from moments")
c.result("hessian", "The Hessian is the covariance of the features")

D.section("Convexity")
D.say("The curvature along any direction is a variance, so the log-partition function is convex.")
v = vector("v", d)
c = D.chain(v.T * hessian(log(Z(theta)), theta) * v)
c.eq(Sum(p(y) * (v.T * (phi(y) - mean)) ** 2, y), "the Hessian is a covariance")
c.ge(0, "squares with positive weights").result("convexity", "The log-partition function is convex")
