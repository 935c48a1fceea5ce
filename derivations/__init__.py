"""A symbolic derivation checker for the mathematics of machine learning and statistics.

Each name is imported when it is first used, so that checking a document does not wait for SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .check.results import Report, StepResult, Verdict
    from .documents.running import check_notes
    from .script.claims import Eq, Ne, distributed, for_all, function_is, has_property, independent, proportional
    from .script.derivation import Derivation, check_claim
    from .script.expression import Expression
    from .script.functions import (
        Integral,
        Product,
        Sum,
        argmax,
        argmin,
        block,
        columns,
        delta,
        det,
        diag,
        exp,
        grad,
        hadamard,
        hessian,
        identity,
        kronecker,
        log,
        maximum,
        minimum,
        norm,
        ones,
        sqrt,
        trace,
        vec,
        zeros,
    )
    from .script.information import cross_entropy, entropy, kl, mutual_information, probability
    from .script.notions import (
        cases,
        eigenvalue,
        entries,
        entrywise,
        indicator,
        limit,
        logsumexp,
        relu,
        sigmoid,
        softmax,
    )
    from .script.paths import max_over_paths, sum_over_paths
    from .script.probability import (
        Bernoulli,
        Beta,
        Binomial,
        Cov,
        E,
        Exponential,
        Gamma,
        Normal,
        Poisson,
        Uniform,
        Var,
        law,
        random_variable,
    )
    from .script.result import Result
    from .script.session import UnprovedStep, WrongStep
    from .script.symbols import (
        element,
        finite_set,
        function,
        index,
        integers,
        marginal,
        mass_function,
        matrix,
        scalar,
        sizes,
        vector,
    )
    from .script.to_numpy import to_numpy
    from .script.to_sympy import to_sympy
    from .terms.errors import IllFormed, Unsupported

_HOMES = {
    "check.results": "Report StepResult Verdict",
    "documents.running": "check_notes",
    "script.claims": "Eq Ne distributed for_all function_is has_property independent proportional",
    "script.derivation": "Derivation check_claim",
    "script.expression": "Expression",
    "script.functions": (
        "Integral Product Sum argmax argmin block columns delta det diag exp grad hadamard hessian identity "
        "kronecker log maximum minimum norm ones sqrt trace vec zeros"
    ),
    "script.information": "cross_entropy entropy kl mutual_information probability",
    "script.notions": "cases eigenvalue entries entrywise indicator limit logsumexp relu sigmoid softmax",
    "script.paths": "max_over_paths sum_over_paths",
    "script.probability": (
        "Bernoulli Beta Binomial Cov E Exponential Gamma Normal Poisson Uniform Var law random_variable"
    ),
    "script.result": "Result",
    "script.session": "UnprovedStep WrongStep",
    "script.symbols": "element finite_set function index integers marginal mass_function matrix scalar sizes vector",
    "script.to_numpy": "to_numpy",
    "script.to_sympy": "to_sympy",
    "terms.errors": "IllFormed Unsupported",
}

__all__ = [
    "Bernoulli",
    "Beta",
    "Binomial",
    "Cov",
    "Derivation",
    "E",
    "Eq",
    "Exponential",
    "Expression",
    "Gamma",
    "IllFormed",
    "Integral",
    "Ne",
    "Normal",
    "Poisson",
    "Product",
    "Report",
    "Result",
    "StepResult",
    "Sum",
    "Uniform",
    "UnprovedStep",
    "Unsupported",
    "Var",
    "Verdict",
    "WrongStep",
    "argmax",
    "argmin",
    "block",
    "cases",
    "check_claim",
    "check_notes",
    "columns",
    "cross_entropy",
    "delta",
    "det",
    "diag",
    "distributed",
    "eigenvalue",
    "element",
    "entries",
    "entropy",
    "entrywise",
    "exp",
    "finite_set",
    "for_all",
    "function",
    "function_is",
    "grad",
    "hadamard",
    "has_property",
    "hessian",
    "identity",
    "independent",
    "index",
    "indicator",
    "integers",
    "kl",
    "kronecker",
    "law",
    "limit",
    "log",
    "logsumexp",
    "marginal",
    "mass_function",
    "matrix",
    "max_over_paths",
    "maximum",
    "minimum",
    "mutual_information",
    "norm",
    "ones",
    "probability",
    "proportional",
    "random_variable",
    "relu",
    "scalar",
    "sigmoid",
    "sizes",
    "softmax",
    "sqrt",
    "sum_over_paths",
    "to_numpy",
    "to_sympy",
    "trace",
    "vec",
    "vector",
    "zeros",
]


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f".{home}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
