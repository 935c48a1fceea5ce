"""True textbook claims, each as a note and as the two sides that stock SymPy is given. Chosen before any was timed.

SymPy gets symbolic sizes, as we do, and whatever help a translation can give: an orthogonal matrix comes with
its assumption, and a moment has its distribution from `sympy.stats`.
"""

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp
from sympy import Determinant as det
from sympy import Q, Sum, Trace, exp, log, oo, pi, sqrt, stats

N, n, m = sp.symbols("N n m", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True, positive=True)
a, b, mu = sp.symbols("a b mu", real=True)
s, t = sp.symbols("s t", positive=True)
x, y = sp.IndexedBase("x", real=True), sp.IndexedBase("y", real=True)
w, q = sp.IndexedBase("w", positive=True), sp.IndexedBase("q", positive=True)
A, B, U = (sp.MatrixSymbol(name, n, n) for name in "ABU")
C, D, R = sp.MatrixSymbol("C", m, n), sp.MatrixSymbol("D", n, m), sp.MatrixSymbol("R", m, m)
u, v, r = sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", n, 1), sp.MatrixSymbol("r", m, 1)
L, In, Im = sp.DiagMatrix(v), sp.Identity(n), sp.Identity(m)
ASSUMPTIONS = Q.orthogonal(U)

SCALARS = r"Let $a, b, \mu \in \mathbb{R}$. Let $s, t > 0$."
MATRICES = (
    r"Let $A, B \in \mathbb{R}^{n \times n}$. Let $C \in \mathbb{R}^{m \times n}$. "
    r"Let $D \in \mathbb{R}^{n \times m}$. Let $R \in \mathbb{R}^{m \times m}$. "
    r"Let $u, v \in \mathbb{R}^{n}$. Let $r \in \mathbb{R}^{m}$."
)
DATA = SCALARS + r" Let $x_1, \dots, x_N \in \mathbb{R}$. Define $\bar{x} := \frac{1}{N} \sum_{j=1}^{N} x_j$."
PAIRS = DATA + r" Let $y_1, \dots, y_N \in \mathbb{R}$."
WEIGHTS = r"Let $w_1, \dots, w_N > 0$. Let $q_1, \dots, q_N > 0$."
GAUSSIAN = SCALARS + r" Let $z \sim \mathcal{N}(\mu, s^2)$."
SPECTRUM = (
    r"Let $U = (u_1, \dots, u_n) \in \mathbb{R}^{n \times n}$ be orthogonal. Let $v_1, \dots, v_n > 0$. "
    r"Define $L := \operatorname{diag}(v_1, \dots, v_n)$."
)
PARTITION = DATA + r" Define $Z := \sum_{j=1}^{N} \exp(a x_j)$."


class Case(NamedTuple):
    topic: str
    name: str
    given: str
    claim: str
    sides: Callable | None
    at_least: bool = False  # the claim is lhs >= rhs


def total(body, index=i):
    return Sum(body, (index, 1, N))


def mean():
    return total(x[j], j) / N


def normal():
    return stats.Normal("z", mu, s)


def density(point, centre=mu, spread=s):
    return exp(-((point - centre) ** 2) / (2 * spread**2)) / (sqrt(2 * pi) * spread)


def partition():
    return total(exp(a * x[j]), j)


# fmt: off
CASES = [
    Case("headline", "Gaussian MLE", DATA,
         r"\arg\max_{\mu} \sum_{i=1}^{N} \log \mathcal{N}(x_i \mid \mu, s^2) = \bar{x}",
         lambda: (sp.solve(sp.factor_terms(total(log(density(x[i]))).diff(mu).expand().doit()), mu)[0], mean())),
    Case("headline", "bias of the variance",
         SCALARS + r" Let $x_1, \dots, x_N \sim \mathcal{N}(\mu, s^2)$ be i.i.d."
         r" Define $\bar{x} := \frac{1}{N} \sum_{j=1}^{N} x_j$.",
         r"\mathbb{E}[\frac{1}{N} \sum_{i=1}^{N} (x_i - \bar{x})^2] = \frac{N-1}{N} s^2",
         None),  # sympy.stats has no i.i.d. Gaussian family
    Case("headline", "eigen-expansion", SPECTRUM, r"(U L U^T)^{-1} = \sum_{i=1}^{n} \frac{u_i u_i^T}{v_i}",
         lambda: ((U * L * U.T).I, Sum(U[:, i] * U[:, i].T / v[i, 0], (i, 0, n - 1)))),
    Case("headline", "Schur complement", MATRICES,
         r"\det \begin{pmatrix} A & D \\ C & R \end{pmatrix} = \det(A) \det(R - C A^{-1} D)",
         lambda: (sp.block_collapse(det(sp.BlockMatrix([[A, D], [C, R]]))), det(A) * det(R - C * A.I * D))),
    Case("headline", "gradient of log Z", PARTITION,
         r"\frac{\partial}{\partial a} \log Z = \sum_{i=1}^{N} x_i \frac{\exp(a x_i)}{Z}",
         lambda: (log(partition()).diff(a), total(x[i] * exp(a * x[i]) / partition()))),

    Case("scalar", "slope of the logistic", SCALARS,
         r"\frac{d}{da} \frac{1}{1 + e^{-a}} = \frac{1}{1 + e^{-a}} \left(1 - \frac{1}{1 + e^{-a}}\right)",
         lambda: ((1 / (1 + exp(-a))).diff(a), 1 / (1 + exp(-a)) * (1 - 1 / (1 + exp(-a))))),
    Case("scalar", "completing the square", SCALARS, r"s a^2 + b a = s (a + \frac{b}{2s})^2 - \frac{b^2}{4s}",
         lambda: (s * a**2 + b * a, s * (a + b / (2 * s)) ** 2 - b**2 / (4 * s))),
    Case("scalar", "softplus", SCALARS, r"\log(1 + e^{a}) - \log(1 + e^{-a}) = a",
         lambda: (log(1 + exp(a)) - log(1 + exp(-a)), a)),

    Case("sums", "residuals sum to zero", DATA, r"\sum_{i=1}^{N} (x_i - \bar{x}) = 0",
         lambda: (total(x[i] - mean()), 0)),
    Case("sums", "sum of squares", DATA,
         r"\sum_{i=1}^{N} (x_i - a)^2 = N (\bar{x} - a)^2 + \sum_{i=1}^{N} (x_i - \bar{x})^2",
         lambda: (total((x[i] - a) ** 2), N * (mean() - a) ** 2 + total((x[i] - mean()) ** 2))),
    Case("sums", "arithmetic series", r"Let $N \in \mathbb{N}$.", r"\sum_{i=1}^{N} i = \frac{N (N + 1)}{2}",
         lambda: (total(i), N * (N + 1) / 2)),

    Case("matrix", "transpose of a product", MATRICES, r"(C (A + B))^T = A^T C^T + B^T C^T",
         lambda: ((C * (A + B)).T, A.T * C.T + B.T * C.T)),
    Case("matrix", "cyclic trace", MATRICES, r"\operatorname{tr}(C A D) = \operatorname{tr}(D C A)",
         lambda: (Trace(C * A * D), Trace(D * C * A))),
    Case("matrix", "hat matrix", MATRICES + r" Define $H := C (C^T C)^{-1} C^T$.", r"(I - H)(I - H) = I - H",
         lambda: ((Im - (H := C * (C.T * C).I * C.T)) * (Im - H), Im - H)),

    Case("inverse", "resolvent", MATRICES, r"A^{-1} - B^{-1} = A^{-1} (B - A) B^{-1}",
         lambda: (A.I - B.I, A.I * (B - A) * B.I)),
    Case("inverse", "push-through", MATRICES, r"(I + C D)^{-1} C = C (I + D C)^{-1}",
         lambda: ((Im + C * D).I * C, C * (In + D * C).I)),
    Case("inverse", "Woodbury", MATRICES,
         r"(A + D R C)^{-1} = A^{-1} - A^{-1} D (R^{-1} + C A^{-1} D)^{-1} C A^{-1}",
         lambda: ((A + D * R * C).I, A.I - A.I * D * (R.I + C * A.I * D).I * C * A.I)),

    Case("determinant", "similar matrices", MATRICES, r"\det(B^{-1} A B) = \det(A)",
         lambda: (det(B.I * A * B), det(A))),
    Case("determinant", "scaling", MATRICES + " Let $s > 0$.", r"\det(s A) = s^n \det(A)",
         lambda: (det(s * A), s**n * det(A))),
    Case("determinant", "rank-one update", MATRICES, r"\det(A + u v^T) = (1 + v^T A^{-1} u) \det(A)",
         lambda: (det(A + u * v.T), (1 + Trace(v.T * A.I * u)) * det(A))),

    Case("spectral", "inverse", SPECTRUM, r"(U L U^T)^{-1} = U L^{-1} U^T", lambda: ((U * L * U.T).I, U * L.I * U.T)),
    Case("spectral", "square", SPECTRUM, r"(U L U^T)(U L U^T) = U L^2 U^T",
         lambda: (U * L * U.T * U * L * U.T, U * L**2 * U.T)),
    Case("spectral", "trace", SPECTRUM, r"\operatorname{tr}(U L U^T) = \operatorname{tr}(L)",
         lambda: (Trace(U * L * U.T), Trace(L))),

    Case("calculus", "quadratic form", MATRICES, r"\nabla_u (u^T A u) = (A + A^T) u",
         lambda: ((u.T * A * u).diff(u), (A + A.T) * u)),
    Case("calculus", "least squares", MATRICES, r"\nabla_u ((r - C u)^T (r - C u)) = 2 C^T (C u - r)",
         lambda: (((r - C * u).T * (r - C * u)).diff(u), 2 * C.T * (C * u - r))),
    Case("calculus", "trace of an inverse", MATRICES, r"\nabla_A \operatorname{tr}(A^{-1} B) = -(A^{-1} B A^{-1})^T",
         lambda: (Trace(A.I * B).diff(A), -(A.I * B * A.I).T)),

    Case("likelihood", "Gaussian score", DATA,
         r"\frac{\partial}{\partial \mu} \sum_{i=1}^{N} \log \mathcal{N}(x_i \mid \mu, s^2)"
         r" = \sum_{i=1}^{N} \frac{x_i - \mu}{s^2}",
         lambda: (total(log(density(x[i]))).diff(mu), total((x[i] - mu) / s**2))),
    Case("likelihood", "Poisson score", DATA,
         r"\frac{\partial}{\partial t} \sum_{i=1}^{N} (x_i \log(t) - t) = \frac{N \bar{x}}{t} - N",
         lambda: (total(x[i] * log(t) - t).diff(t), N * mean() / t - N)),
    Case("likelihood", "exponential sample", DATA,
         r"\log \prod_{i=1}^{N} (t e^{-t x_i}) = N \log(t) - t \sum_{i=1}^{N} x_i",
         lambda: (log(sp.Product(t * exp(-t * x[i]), (i, 1, N))), N * log(t) - t * total(x[i]))),

    Case("moments", "third moment", GAUSSIAN, r"\mathbb{E}[z^3] = \mu^3 + 3 \mu s^2",
         lambda: (stats.E(normal() ** 3), mu**3 + 3 * mu * s**2)),
    Case("moments", "affine variance", GAUSSIAN, r"\operatorname{Var}[a z + b] = a^2 s^2",
         lambda: (stats.variance(a * normal() + b), a**2 * s**2)),
    Case("moments", "gamma mean", SCALARS + r" Let $z \sim \operatorname{Gamma}(s, t)$.",
         r"\mathbb{E}[z] = \frac{s}{t}", lambda: (stats.E(stats.Gamma("z", s, 1 / t)), s / t)),

    Case("gaussian", "normalisation", SCALARS, r"\int_{-\infty}^{\infty} \mathcal{N}(z \mid \mu, s^2) \, dz = 1",
         lambda: (sp.integrate(density(a), (a, -oo, oo)), 1)),
    Case("gaussian", "generating function", GAUSSIAN, r"\mathbb{E}[e^{a z}] = \exp(a \mu + \frac{a^2 s^2}{2})",
         lambda: (stats.E(exp(a * normal())), exp(a * mu + a**2 * s**2 / 2))),
    Case("gaussian", "product of densities", SCALARS,
         r"\mathcal{N}(a \mid \mu, s^2) \mathcal{N}(a \mid b, s^2)"
         r" = \mathcal{N}(\mu \mid b, 2 s^2) \mathcal{N}(a \mid \frac{\mu + b}{2}, \frac{s^2}{2})",
         lambda: (density(a) * density(a, b), density(mu, b, sqrt(2) * s) * density(a, (mu + b) / 2, s / sqrt(2)))),

    Case("partition", "total mass", PARTITION, r"\sum_{i=1}^{N} \frac{\exp(a x_i)}{Z} = 1",
         lambda: (total(exp(a * x[i]) / partition()), 1)),
    Case("partition", "log-probability", PARTITION, r"\log\left(\frac{\exp(a b)}{Z}\right) = a b - \log Z",
         lambda: (log(exp(a * b) / partition()), a * b - log(partition()))),
    Case("partition", "curvature", PARTITION,
         r"\frac{\partial^2}{\partial a^2} \log Z = \frac{\sum_{i=1}^{N} x_i^2 \exp(a x_i)}{Z}"
         r" - \left(\frac{\sum_{i=1}^{N} x_i \exp(a x_i)}{Z}\right)^2",
         lambda: (log(partition()).diff(a, 2),
                  total(x[i] ** 2 * exp(a * x[i])) / partition() - (total(x[i] * exp(a * x[i])) / partition()) ** 2)),

    Case("discrete", "cross-entropy", WEIGHTS,
         r"\sum_{i=1}^{N} w_i \log\left(\frac{w_i}{q_i}\right)"
         r" = \left(\sum_{i=1}^{N} w_i \log(w_i)\right) - \sum_{i=1}^{N} w_i \log(q_i)",
         lambda: (total(w[i] * log(w[i] / q[i])), total(w[i] * log(w[i])) - total(w[i] * log(q[i])))),
    Case("discrete", "posterior mass", WEIGHTS, r"\sum_{i=1}^{N} \frac{w_i q_i}{\sum_{j=1}^{N} w_j q_j} = 1",
         lambda: (total(w[i] * q[i] / total(w[j] * q[j], j)), 1)),
    Case("discrete", "independent factors", WEIGHTS,
         r"\sum_{i=1}^{N} \sum_{j=1}^{N} w_i q_j = \left(\sum_{i=1}^{N} w_i\right) \sum_{j=1}^{N} q_j",
         lambda: (total(total(w[i] * q[j], j)), total(w[i]) * total(q[j], j))),

    Case("inequality", "means", SCALARS, r"a^2 + b^2 \ge 2 a b", lambda: (a**2 + b**2, 2 * a * b), True),
    Case("inequality", "tangent to log", SCALARS, r"t - 1 \ge \log(t)", lambda: (t - 1, log(t)), True),
    Case("inequality", "Cauchy-Schwarz", PAIRS,
         r"\left(\sum_{i=1}^{N} x_i^2\right) \sum_{i=1}^{N} y_i^2 \ge \left(\sum_{i=1}^{N} x_i y_i\right)^2",
         lambda: (total(x[i] ** 2) * total(y[i] ** 2), total(x[i] * y[i]) ** 2), True),

    Case("errata", "precision-weighted mean", SCALARS,
         r"\frac{\frac{a}{s} + \frac{b}{t}}{\frac{1}{s} + \frac{1}{t}} = a + \frac{s}{s + t} (b - a)",
         lambda: ((a / s + b / t) / (1 / s + 1 / t), a + s / (s + t) * (b - a))),
    Case("errata", "score of the scale", SCALARS,
         r"\frac{\partial}{\partial s} \log \mathcal{N}(a \mid \mu, s^2) = \frac{(a - \mu)^2}{s^3} - \frac{1}{s}",
         lambda: (log(density(a)).diff(s), (a - mu) ** 2 / s**3 - 1 / s)),
    Case("errata", "beta variance", SCALARS + r" Let $z \sim \operatorname{Beta}(s, t)$.",
         r"\operatorname{Var}[z] = \frac{s t}{(s + t)^2 (s + t + 1)}",
         lambda: (stats.variance(stats.Beta("z", s, t)), s * t / ((s + t) ** 2 * (s + t + 1)))),
]
# fmt: on
