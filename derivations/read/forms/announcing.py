"""What the words say that a new name stands for: "its derivative is g = ...". The formula then makes a claim."""

from typing import NamedTuple

from ..formula import Syntax, joined
from ..meaning.names import called, head
from .layout import relation
from .naming import variables
from .solutions import gradient, sole_argument

DERIVATIVE, DENSITY, LOGARITHM = "derivative", "density", "logarithm"
_MOMENTS = {"mean": Syntax("name", r"\mathbb{E}"), "variance": Syntax("operator", "var")}


class Announced(NamedTuple):
    notion: str  # DERIVATIVE, DENSITY, LOGARITHM, or a moment
    of: Syntax | None  # None for "its"
    by: Syntax | None  # the variable of a derivative


def as_derivative(left: Syntax, said: Announced, name: Syntax | None, body: Syntax) -> Syntax | None:
    """The equation for the left side, if the words speak of the function that has this name and formula."""
    function = head(name) if name else None
    if said.of and not (function and (meant := head(said.of)) and meant.whole == function.whole):
        return None
    own = lone.arguments if (lone := head(left)) else ()
    variable = said.by or (sole_argument(name) if name else None) or sole_argument(left)
    if variable is None or (own and variable.bare not in own) or not set(variables(variable)) & set(variables(body)):
        return None
    return relation("=", left, gradient(body, variable))


def as_logarithm(left: Syntax, name: Syntax | None, body: Syntax) -> Syntax | None:
    own, function = head(left), head(name) if name else None
    if own is None or function is None or own.arguments != function.arguments:
        return None
    return relation("=", left, joined("run", (Syntax("operator", "log"), Syntax("bracket", "(", (body,)))))


def as_moment(left: Syntax, said: Announced, variable: Syntax) -> Syntax | None:
    lone = head(left)
    if lone is None or lone.arguments:
        return None
    return relation("=", left, joined("run", (_MOMENTS[said.notion], Syntax("bracket", "[", (variable,)))))


def as_density(left: Syntax, law: Syntax) -> Syntax | None:
    point, call = sole_argument(left), head(law)
    if point is None or call is None or not call.arguments:
        return None
    return relation("=", left, called(law.bare.parts[0], point, *call.arguments, bar=1))
