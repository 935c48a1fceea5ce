"""The catalogue: one short script for each derivation, written with the public API alone."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derivations import Derivation

__all__ = ["NAMES", "SUMMARIES", "derive"]

# In reading order: a script uses results only of those before it.
SUMMARIES = {
    "gaussian-mle": "The maximum-likelihood mean and variance of a Gaussian sample",
    "variance-bias": "The bias of the sample variance, Bessel's correction, and the estimator's variance",
    "eigen-expansion": "The inverse, the Mahalanobis distance and the determinant from a covariance's eigenvectors",
    "schur-complement": "Conditioning a joint Gaussian; the block inverse and determinant",
    "log-partition": "The gradient and Hessian of log Z are the mean and covariance of the features",
    "bayes-map": "Bayes' rule; the posterior and the MAP estimate of a Gaussian mean and of a coin",
    "multivariate-mle": "The maximum-likelihood mean and covariance in any dimension, and the bias",
    "gaussian-ellipses": "The level sets of a Gaussian density, and their semi-axes",
    "gaussian-affine": "The law of an affine map; marginals; when two linear maps are independent",
    "linear-gaussian": "The noise, the marginal, and the posterior in gain form and in precision form",
    "kalman-filter": "The predict and update steps, and the Joseph form",
    "probabilistic-pca": "The marginal, the posterior of the factors, and the eigenvector solution",
    "graph-independence": "Independencies that only a directed, or only an undirected, graph can express",
    "hammersley-clifford": "Factorisation over cliques against the independencies of a graph",
    "gibbs-distribution": "Potentials as energies, and the log-linear form",
    "moment-matching": "The likelihood gradient of a Markov field, its concavity, and maximum entropy",
    "hmm": "The forward, backward and Viterbi recursions; counting; the EM updates",
    "memm": "Local normalisation and label bias",
    "crf": "The partition function, the gradient, and the HMM posterior as a CRF",
    "sampling-distributions": "The laws of the sample mean and variance; the t statistic; least squares",
    "evidence-bound": "The evidence as a bound plus a divergence; EM; the Gaussian divergence; two gradients",
    "diffusion": "The noisy sample for any schedule; the step before; the loss as noise prediction",
    "policy-gradient": "The Bellman equation; the policy gradient at any horizon; baselines",
    "backpropagation": "The backward pass of a dense layer, softmax, layer normalisation and attention, for any loss",
    "gradient-descent": "The descent lemma, and the rates for convex and strongly convex functions",
    "pitfalls": "Six plausible statements that are wrong, each with its counterexample and its right form",
}
NAMES = tuple(SUMMARIES)


def derive(name: str) -> "Derivation":
    """Run a script, once in a process. Its steps are kept on its page, and apart from those of the calling script."""
    from derivations.check.results import Options
    from derivations.script.session import collecting

    if name not in SUMMARIES:
        raise ValueError(f"the catalogue has no {name!r}: it has {', '.join(NAMES)}")
    with collecting(Options()):
        derivation: Derivation = import_module(f"{__name__}.{name.replace('-', '_')}").D
    return derivation
