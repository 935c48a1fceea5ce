"""What stands under a sum or an optimum that both sides open with. If that is equal everywhere, so are the sides."""

from typing import NamedTuple

from ..formula import Syntax, joined
from ..meaning.names import names, scripts

_OPTIMA = ("max", "min", "sup", "inf", "argmax", "argmin")


class Peeled(NamedTuple):
    left: Syntax
    right: Syntax
    bound: frozenset[str]  # the names in the scripts of the operators
    has_optimum: bool


def peeled(left: Syntax, right: Syntax) -> Peeled | None:
    operators = []
    while (one := _opened(left)) and (other := _opened(right)) and one[0] == other[0]:
        operators.append(one[0])
        left, right = one[1], other[1]
    if not operators:
        return None
    bound = frozenset(name for each in operators for name in names(each))
    return Peeled(left, right, bound, any(scripts(each).base.text in _OPTIMA for each in operators))


def _opened(side: Syntax) -> tuple[Syntax, Syntax] | None:
    """An optimum takes in every later term. A sum that is followed by other terms may or may not."""
    first, *others = side.bare.items("add")
    operator, *factors = first.items("run")
    base = scripts(operator).base
    if not factors or not (base.is_a("operator", *_OPTIMA) or (base.is_a("operator", "sum", "prod") and not others)):
        return None
    body = joined("run", tuple(factors)) if factors[1:] else factors[0]
    if base.text in _OPTIMA and body.kind == "bracket" and body.parts[0].bare.kind in ("list", "given", "relation"):
        return None
    if body.is_a("bracket", "(", "[", r"\{") and body.parts[0].bare.kind not in ("list", "given", "relation"):
        body = body.parts[0]
    return operator, joined("add", (body, *others)) if others else body
