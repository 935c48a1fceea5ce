"""The catalogue's mathematics as a NumPy practitioner writes it. It shares no algebra with the symbolic results."""

from ._chain import ChainPosterior
from .decisions import DecisionProcess
from .descent import gradient_descent
from .diffusion import Diffusion
from .fields import MarkovField
from .gaussian import Gaussian, linear_gaussian_posterior
from .hmm import HMM
from .kalman import Filtered, kalman_filter
from .layers import Layer, attention, cross_entropy, dense, layer_norm
from .log_linear import LogLinear
from .metropolis import metropolis
from .mixture import GaussianMixture
from .pca import ProbabilisticPCA
from .regression import LeastSquares, least_squares
from .taggers import CRF, MEMM

__all__ = [
    "CRF",
    "HMM",
    "MEMM",
    "ChainPosterior",
    "DecisionProcess",
    "Diffusion",
    "Filtered",
    "Gaussian",
    "GaussianMixture",
    "Layer",
    "LeastSquares",
    "LogLinear",
    "MarkovField",
    "ProbabilisticPCA",
    "attention",
    "cross_entropy",
    "dense",
    "gradient_descent",
    "kalman_filter",
    "layer_norm",
    "least_squares",
    "linear_gaussian_posterior",
    "metropolis",
]
