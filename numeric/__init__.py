"""The catalogue's mathematics as a NumPy practitioner writes it. It shares no algebra with the symbolic results."""

from ._chain import ChainPosterior
from .fields import MarkovField
from .gaussian import Gaussian, linear_gaussian_posterior
from .hmm import HMM
from .kalman import Filtered, kalman_filter
from .log_linear import LogLinear
from .metropolis import metropolis
from .pca import ProbabilisticPCA
from .taggers import CRF, MEMM

__all__ = [
    "CRF",
    "HMM",
    "MEMM",
    "ChainPosterior",
    "Filtered",
    "Gaussian",
    "LogLinear",
    "MarkovField",
    "ProbabilisticPCA",
    "kalman_filter",
    "linear_gaussian_posterior",
    "metropolis",
]
