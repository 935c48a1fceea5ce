"""The normal form in index notation, and the algebra on it. `poly` says what the form is."""

from .ring import Ring  # isort: skip
from . import steps
from .derivatives import derivative
from .exponentials import exp, general_power, log
from .factors import cancelled, factorised
from .inverses import determinant, inverse
from .matrices import Matrix
from .poly import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Atom,
    Equation,
    Head,
    Index,
    Kind,
    Monomial,
    Poly,
    Rational,
    Sort,
    Undefined,
    argument,
    arguments,
)
from .powers import absolute, power, reciprocal
from .signs import assume, has_sign, sign
from .substitution import depends, map_atoms, rebuilt, replace_symbol, rewrite, substitute
from .sums import flattened, opened, total
from .symbols import delta, entry, pi, same

__all__ = [
    "ANY_SIGN",
    "NEGATIVE",
    "NONNEGATIVE",
    "NONPOSITIVE",
    "NONZERO",
    "NULL",
    "POSITIVE",
    "Atom",
    "Equation",
    "Head",
    "Index",
    "Kind",
    "Matrix",
    "Monomial",
    "Poly",
    "Rational",
    "Ring",
    "Sort",
    "Undefined",
    "absolute",
    "argument",
    "arguments",
    "assume",
    "cancelled",
    "delta",
    "depends",
    "derivative",
    "determinant",
    "entry",
    "exp",
    "factorised",
    "flattened",
    "general_power",
    "has_sign",
    "inverse",
    "log",
    "map_atoms",
    "opened",
    "pi",
    "power",
    "rebuilt",
    "reciprocal",
    "replace_symbol",
    "rewrite",
    "same",
    "sign",
    "steps",
    "substitute",
    "total",
]  # fmt: skip
