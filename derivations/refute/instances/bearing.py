"""Which givens bear on a claim. The others are met apart, and once for all the claims that share them."""

from collections.abc import Iterable, Sequence

from derivations import terms as t

from . import rewriting
from .problem import is_size, named_in


def connected(givens: Sequence[t.Given], trees: Iterable[t.Node]) -> tuple[tuple[t.Given, ...], tuple[t.Given, ...]]:
    """The givens that bear on these unfolded trees, with every definition; and the others, likewise, if there are any.

    Two matrices that merely share a size have no bearing on each other, but U'U = I does bear on the sizes of U.
    """
    unfold = t.Unfolder(givens)
    reached = {name for tree in trees for name in named_in(tree)}
    others = {}
    for given in givens:
        if not isinstance(given.statement, t.Definition):
            mass = given.statement if isinstance(given.statement, t.MassFunction) else None
            statement = unfold(rewriting.mass_conditions(mass)[0] if mass else given.statement)
            names = set(named_in(statement))
            values = {name for name in names if not is_size(name)}
            others[given] = names, names if not values or _may_restrict_sizes(statement) else values
    while joined := [given for given, (_, links) in others.items() if not links or not reached.isdisjoint(links)]:
        for given in joined:
            reached |= others.pop(given)[0]
    definitions = tuple(each for each in givens if isinstance(each.statement, t.Definition))
    return tuple(each for each in givens if each not in others), (*others, *definitions) if others else ()


def _may_restrict_sizes(statement: t.Statement) -> bool:
    match rewriting.unquantified(statement)[1]:
        case t.HasProperty(t.Symbol() | t.Apply(), name):
            return name == "skew-symmetric"
        case t.Relation(sign, t.Symbol() | t.Apply(), t.Number()) | t.Relation(
            sign, t.Number(), t.Symbol() | t.Apply()
        ):
            return sign == "="
        case t.Random() | t.Independent():
            return False
    return True
