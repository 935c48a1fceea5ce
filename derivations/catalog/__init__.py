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
