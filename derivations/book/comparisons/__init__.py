"""For each derivation, its results at one instance: as derived, by a numeric method, and by simulation."""

from collections.abc import Callable

from . import discrete, estimators, gaussians, learning
from .table import Disagreement, Experiment, Table, tabulate

__all__ = ["EXPERIMENTS", "Disagreement", "Table", "tabulate"]

EXPERIMENTS: dict[str, Callable[[], Experiment]] = {
    "gaussian-mle": estimators.gaussian_mle,
    "variance-bias": estimators.variance_bias,
    "eigen-expansion": gaussians.eigen_expansion,
    "schur-complement": gaussians.schur_complement,
    "log-partition": discrete.log_partition,
    "bayes-map": estimators.bayes_map,
    "multivariate-mle": estimators.multivariate_mle,
    "gaussian-ellipses": gaussians.ellipses,
    "gaussian-affine": gaussians.affine,
    "linear-gaussian": gaussians.linear_gaussian,
    "kalman-filter": gaussians.kalman,
    "probabilistic-pca": gaussians.probabilistic_pca,
    "graph-independence": discrete.graph_independence,
    "hammersley-clifford": discrete.hammersley_clifford,
    "gibbs-distribution": discrete.gibbs_distribution,
    "moment-matching": discrete.moment_matching,
    "hmm": discrete.hmm,
    "memm": discrete.memm,
    "crf": discrete.crf,
    "sampling-distributions": estimators.sampling_distributions,
    "evidence-bound": estimators.evidence_bound,
    "diffusion": learning.diffusion,
    "policy-gradient": learning.policy_gradient,
    "backpropagation": learning.backpropagation,
    "gradient-descent": learning.gradient_descent,
    "pitfalls": estimators.pitfalls,
}
