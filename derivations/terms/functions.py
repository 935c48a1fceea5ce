"""The named functions of one scalar that the engines know natively. Each engine has one class for each record.

A function that a term can define belongs in the prelude instead, and needs nothing from the engines.
"""

from dataclasses import dataclass
from typing import Literal

FunctionName = Literal[
    "exp", "log", "sqrt", "abs", "sin", "cos", "tanh", "arctan", "erf", "gamma", "digamma", "factorial", "floor"
]


@dataclass(frozen=True)
class FunctionSpec:
    name: FunctionName
    latex: str | None  # what stands before the bracketed argument; None if it has a notation of its own
    spellings: tuple[str, ...]  # the operator names that authors write
    sympy: str  # its name in SymPy
    numeric: str  # where NumPy or SciPy has it


FUNCTIONS: dict[FunctionName, FunctionSpec] = {
    spec.name: spec
    for spec in (
        FunctionSpec("exp", r"\exp", ("exp",), "exp", "numpy.exp"),
        FunctionSpec("log", r"\log", ("log", "ln"), "log", "numpy.log"),
        FunctionSpec("sqrt", None, ("sqrt",), "sqrt", "numpy.sqrt"),
        FunctionSpec("abs", None, ("abs",), "Abs", "numpy.abs"),
        FunctionSpec("sin", r"\sin", ("sin",), "sin", "numpy.sin"),
        FunctionSpec("cos", r"\cos", ("cos",), "cos", "numpy.cos"),
        FunctionSpec("tanh", r"\tanh", ("tanh",), "tanh", "numpy.tanh"),
        FunctionSpec("arctan", r"\arctan", ("arctan", "atan"), "atan", "numpy.arctan"),
        FunctionSpec("erf", r"\operatorname{erf}", ("erf",), "erf", "scipy.special.erf"),
        FunctionSpec("gamma", r"\Gamma", (), "gamma", "scipy.special.gamma"),
        FunctionSpec("digamma", r"\operatorname{digamma}", ("digamma",), "digamma", "scipy.special.digamma"),
        FunctionSpec("factorial", None, (), "factorial", "scipy.special.factorial"),
        FunctionSpec("floor", None, ("floor",), "floor", "numpy.floor"),
    )
}
