"""The catalogue's results as NumPy functions. Tables and figures take their symbolic values only from here."""

from functools import cache

from derivations.catalog import derive
from derivations.script.expression import Expression
from derivations.script.to_numpy import Compiled, to_numpy


@cache
def formula(page: str, result: str) -> Compiled:
    """The right side of a result."""
    return to_numpy(derive(page)[result])


@cache
def parameters(page: str, result: str) -> tuple[Compiled, ...]:
    """The parameters of the law that a result states."""
    found = derive(page)[result].law
    return tuple(to_numpy(Expression(each, found.context)) for each in found.law.parameters)
