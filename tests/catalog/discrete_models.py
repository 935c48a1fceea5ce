"""Stock SymPy's derivations of the scripts over finite sets: by differentiating, and by listing every outcome."""

from itertools import pairwise, product
from math import prod

import sympy as sp

from tests.catalog.instance import span


def weights_of(at, name, size):
    """Symbols to differentiate by, which have values too."""
    at.matrix(name, size)
    return sp.Matrix(sp.symbols(f"{name}_1:{size + 1}"))


def shares(weights):
    return {outcome: weight / sum(weights.values()) for outcome, weight in weights.items()}


def margin(joint, *kept):
    """The sum over the outcomes that agree with `kept`, in which None is any value."""
    return sum(p for y, p in joint.items() if all(k in (None, each) for k, each in zip(kept, y, strict=False)))


def log_partition(at):
    at.fix(d=2, Ycal=3)
    theta = weights_of(at, "theta", 2)
    log_Z = sp.log(sum(sp.exp(theta.dot(features)) for features in at.table("phi", 3, length=2).values()))
    yield from {"gradient": log_Z.diff(theta), "hessian": sp.hessian(log_Z, theta)}.items()


def graph_independence(at):
    at.fix(a=2, b=3, Ccal=4)
    f, g, h = at.mass("f", 2), at.mass("g", 3), at.mass("h", 4, 2, 3)
    yield "causes", sum(f[2] * g[3] * h[c, 2, 3] for c in span(4))


def hammersley_clifford(at):
    at.fix(Scal=2, a=1, b=2, c=2, d=1, a_0=2, b_0=1, c_0=1, d_0=2)
    outcomes = list(product(span(2), repeat=4))
    ab, bc, cd, ad = (at.table(f"psi_{edge}", 2, 2) for edge in ("ab", "bc", "cd", "ad"))
    p = shares({(a, b, c, d): ab[a, b] * bc[b, c] * cd[c, d] * ad[a, d] for a, b, c, d in outcomes})
    yield "cycle", p[1, 2, 2, 1] * margin(p, None, 2, None, 1)
    triangle, tail = at.table("phi_abc", 2, 2, 2), at.table("phi_cd", 2, 2)
    q = {(a, b, c, d): triangle[a, b, c] * tail[c, d] for a, b, c, d in outcomes}
    yield "tail", margin(q, None, 2, 2, 1) * margin(q, None, None, 2)
    for outcome in outcomes:
        at.scalar("P_" + "_".join(map(str, outcome)), p[outcome])
    yield "converse", sp.log(p[1, 2, 2, 1])
    at.fix(Acal=2, Bcal=3, Ccal=2, u=2, v=3, w=1)
    f, g = at.table("f", 2, 2), at.table("g", 3, 2)
    r = shares({(u, v, w): f[u, w] * g[v, w] for u, v, w in product(span(2), span(3), span(2))})
    yield "blocks", r[2, 3, 1] * margin(r, None, None, 1)


def gibbs_distribution(at):
    at.fix(C=2, Ycal=4, d=3, y=2, z=3, c=2)
    psi, theta, phi = at.table("psi", 2, 4), at.table("theta", 2, length=3), at.table("phi", 2, 4, length=3)
    p = shares({y: psi[1, y] * psi[2, y] for y in span(4)})
    shifted = shares({y: prod(psi[c, y] * sp.exp(-sp.Integer(c)) for c in span(2)) for y in span(4)})
    yield from {"gibbs": p[2], "odds": sp.log(p[2] / p[3]), "shift": shifted[2], "indicators": psi[2, 2]}.items()
    yield "log-linear", shares({y: prod(sp.exp(theta[c].dot(phi[c, y])) for c in span(2)) for y in span(4)})[2]


def moment_matching(at):
    at.fix(C=2, Ycal=4, d=3, N=5, c=2)
    theta, phi = {c: weights_of(at, f"theta_{c}", 3) for c in span(2)}, at.table("phi", 2, 4, length=3)
    data = at.put("x", sp.Matrix([1, 4, 4, 2, 4]))
    p = shares({y: sp.exp(sum(theta[c].dot(phi[c, y]) for c in span(2))) for y in span(4)})
    yield "gradient", (sum(sp.log(p[y]) for y in data) / 5).diff(theta[2])
    yield "matching", sum((phi[2, y] for y in data), sp.zeros(3, 1)) / 5


def _markov_chain(at, seen):
    """The joint of each path with the observations."""
    start, a, b = at.mass("p_0", 2), at.mass("a", 2, 2), at.mass("b", 3, 2)
    paths = product(span(2), repeat=len(seen))
    return {
        y: start[y[0]] * prod(a[s, r] for r, s in pairwise(y)) * prod(b[pair] for pair in zip(seen, y, strict=True))
        for y in paths
    }


def hmm(at):
    seen = (3, 1, 2, 3)
    at.fix(Scal=2, Xcal=3, Ucal=4, Vcal=5, Hcal=3, r=1, s=2, x=3, T=5, k=3)
    at.fix(**{f"x_{t}": each for t, each in enumerate(seen, 1)})
    for length in (2, 3, 4):
        joint = _markov_chain(at, seen[:length]).values()
        yield from {f"likelihood-{length}": sum(joint), f"best-path-{length}": max(joint)}.items()
    at.put("o", sp.Matrix([*seen, 2]))
    at.fix(t=2)
    for name, total, length, kept in [
        ("forward", sum, 3, {3: 2}),
        ("viterbi", max, 3, {3: 2}),
        ("likelihood", sum, 5, {}),
        ("best-path", max, 5, {}),
        ("pair", sum, 5, {2: 1, 3: 2}),
    ]:
        joint = _markov_chain(at, (*seen, 2)[:length])
        yield f"chain-{name}", total(p for y, p in joint.items() if all(y[time - 1] == kept[time] for time in kept))
    whole = margin(_markov_chain(at, (*seen, 2)), None, 1)
    past = [at.values[f"p_0_{s}"] * at.values[f"b_3_{s}"] * at.values[f"a_1_{s}"] * at.values["b_1_1"] for s in span(2)]
    yield "chain-backward", whole / sum(past)
    a, b, w, f = at.mass("a", 2, 2), at.mass("b", 3, 2), at.table("w", 4, 2), at.table("f", 5, 2)
    extended = [w[u, r] * a[2, r] * b[3, 2] for u, r in w]
    yield from {"forward": sum(extended), "viterbi": max(extended)}.items()
    yield "backward", sum(a[s, 1] * b[3, s] * f[v, s] for v, s in f)
    yield "pair", sum(w[u, 1] * a[2, 1] * b[3, 2] * f[v, 2] for u in span(4) for v in span(5))
    yield "counts", sp.log(prod(a[s, r] for r, s in pairwise(at.put("z", sp.Matrix([1, 2, 2, 2, 1])))))
    posterior, m = shares(at.table("P", 3)), at.table("m", 3, 2, 2)
    yield "expected-counts", sum(posterior[h] * count * sp.log(a[s, r]) for (h, r, s), count in m.items())
    prior = at.scalar("rho", sp.Rational(1, 10))
    yield "die", shares({"loaded": prior * sp.Rational(1, 2) ** 3, "fair": (1 - prior) / 6**3})["loaded"]


def memm(at):
    at.fix(Scal=2, Xcal=3, d=4, y_0=1, y_1=2, x_1=3, u=2, r=1, s=2, x=2)
    theta, phi = at.matrix("theta", 4), at.table("phi", 2, 2, 3, length=4)

    def step(r, x, score=0):
        return shares({s: sp.exp(theta.dot(phi[r, s, x]) + score) for s in span(2)})

    yield "label-bias", sum(step(1, 3)[2] * step(2, 1)[r] * step(r, 2)[s] for r, s in product(span(2), repeat=2))
    yield "any-length", at.scalar("w_2_1") * sum(step(1, 2).values())
    yield "lost-evidence", step(1, 2, at.scalar("g_1_2"))[2]


def crf(at):
    at.fix(Scal=2, Xcal=3, Ucal=4, Ycal=5, d=2, x_1=3, x_2=1, x_3=2, x=2, s=1, y_1=2, y_2=1, y_3=1, z=4)
    psi, phi, w = at.table("psi", 2, 3), at.table("phi", 2, 2, 3), at.table("w", 4, 2)
    paths = product(span(2), repeat=3)
    weight = {(a, b, c): psi[a, 3] * phi[a, b, 1] * psi[b, 1] * phi[b, c, 2] * psi[c, 2] for a, b, c in paths}
    yield from {"partition": sum(weight.values()), "marginal": margin(shares(weight), 2)}.items()
    yield "forward", sum(w[u, r] * phi[r, 1, 2] * psi[1, 2] for u, r in w)
    theta, F = weights_of(at, "theta", 2), at.table("F", 5, 3, length=2)
    yield "gradient", sp.log(shares({y: sp.exp(theta.dot(F[y, 2])) for y in span(5)})[4]).diff(theta)
    yield "hmm", shares(_markov_chain(at, (3, 1, 2)))[2, 1, 1]
    at.fix(T=3, t=2)
    at.put("o", sp.Matrix([3, 1, 2]))
    yield from {"chain-partition": sum(weight.values()), "chain-forward": margin(weight, None, None, 1)}.items()
    yield "chain-hmm", shares(_markov_chain(at, (3, 1, 2)))[2, 1, 1]
