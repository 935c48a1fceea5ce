from derivations import (
    Derivation,
    Eq,
    Sum,
    diag,
    entries,
    function,
    grad,
    hadamard,
    index,
    log,
    logsumexp,
    matrix,
    ones,
    scalar,
    sigmoid,
    sizes,
    softmax,
    sqrt,
    vector,
)

D = Derivation("Backpropagation", name="backpropagation")
N, d, m = sizes("N d m")
D.say("""The rest of the network and its loss are one arbitrary function of a layer's output. Its gradient there is the
    upstream gradient, and the backward pass turns that into the gradients by the layer's inputs.""")

D.section("A dense layer")
X, W, b = matrix("X", N, d), matrix("W", d, m), vector("b", m)
D.say("Each row of $X$ is one example.")
Y = D.define("Y", X * W + ones(N) * b.T, reason="the layer's output")
G = matrix("G", N, m)
loss = function("L", G)
D.assume(Eq(G, grad(loss(Y), Y)))
D.chain(grad(loss(Y), X)).eq(G * W.T, "the chain rule").result("dense-input", "The gradient by the input")
D.chain(grad(loss(Y), W)).eq(X.T * G, "the chain rule").result("dense-weights", "The gradient by the weights")
D.chain(grad(loss(Y), b)).eq(G.T * ones(N), "each row shares the bias").result("dense-bias", "The gradient by the bias")

D.section("An activation")
z, g = vector("z g", d)
loss = function("L", g)
a = D.define("a", sigmoid(z), reason="each entry on its own")
D.assume(Eq(g, grad(loss(a), a)))
c = D.chain(grad(loss(a), z)).eq(grad(a, z).T * g, "the chain rule")
c.eq(hadamard(g, hadamard(a, ones(d) - a)), "the Jacobian is diagonal")
c.result("activation", "The gradient through a sigmoid")

D.section("Softmax with cross-entropy")
k, y = index("k", d), vector("y", d)
p = D.define("p", softmax(z), reason="the predicted probabilities")
D.chain(grad(p, z)).eq(diag(p) - p * p.T, "the quotient rule").result("softmax", "The Jacobian of softmax")
D.say("The target $y$ is one-hot, or has any other entries that sum to one.")
D.assume(Eq(Sum(y[k], k), 1))
c = D.chain(grad(-Sum(y[k] * log(p[k]), k), z))
c.eq(grad(logsumexp(z) - y.T * z, z), "the logarithm of a quotient").eq(p - y, "differentiate")
c.result("cross-entropy", "The gradient by the logits")

D.section("Layer normalisation")
x, epsilon = vector("x", d), scalar("epsilon", positive=True)
mu = D.define("mu", Sum(x[k], k) / d, reason="the mean of the features")
sigma = D.define("sigma", sqrt(Sum((x[k] - mu) ** 2, k) / d + epsilon), reason="their spread")
h = D.define("h", (x - mu * ones(d)) / sigma, reason="the layer's output")
D.assume(Eq(g, grad(loss(h), h)))
D.chain(grad(sigma, x)).eq(h / d, "the deviations sum to zero")
c = D.chain(grad(loss(h), x)).eq(grad(h, x).T * g, "the chain rule")
c.eq((g - Sum(g[k], k) / d * ones(d) - g.T * h / d * h) / sigma, r"$\mu$ and $\sigma$ depend on each feature")
c.result("layer-norm", "The gradient through layer normalisation")

D.section("Attention")
M = sizes("M")
i, j, l = index("i", N), index("j", M), index("l", M)
Q, K, V = matrix("Q", N, d), matrix("K", M, d), matrix("V", M, m)
loss = function("L", G)
S = D.define("S", Q * K.T / sqrt(d), reason="the scores")
A = D.define("A", softmax(S), reason="the weights: each row sums to one")
H = D.define("H", A * V, reason="the layer's output")
D.assume(Eq(G, grad(loss(H), H)))
D.chain(grad(loss(H), V)).eq(A.T * G, "as for a dense layer").result("attention-values", "The gradient by the values")
B = D.define("B", G * V.T, reason="the gradient by the weights")
C = D.define("C", entries(A[i, j] * (B[i, j] - Sum(A[i, l] * B[i, l], l)), i, j), reason="and by the scores")
D.chain(grad(loss(H), S)).eq(C, "the Jacobian of softmax, row by row")
D.chain(grad(loss(H), Q)).eq(C * K / sqrt(d), "as for a dense layer").result(
    "attention-queries", "The gradient by the queries"
)
D.chain(grad(loss(H), K)).eq(C.T * Q / sqrt(d), "likewise").result("attention-keys", "The gradient by the keys")
