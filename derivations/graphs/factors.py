"""Distributions over the nodes of a graph, as expressions. Each node stands for an index of its name."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import reduce
from operator import add, mul
from typing import Any

import networkx as nx

from derivations.script.claims import Eq
from derivations.script.expression import Claim, Expression, Family
from derivations.script.functions import Sum
from derivations.script.symbols import function, marginal
from derivations.terms import Apply

from .separation import Independence, cliques, subsets

Values = Mapping[Any, Expression]


def clique_product(graph: nx.Graph[Any], values: Values, name: str = "psi") -> Expression:
    """The product of an arbitrary positive potential on each maximal clique, at the indices that `values` gives."""
    potentials: list[Expression] = []
    for clique in cliques(graph):
        at = [values[node] for node in clique]
        potentials.append(function(f"{name}_{''.join(map(str, clique))}", *at, positive=True)(*at))
    return reduce(mul, potentials)


def factorisation(joint: Expression, values: Values, independence: Independence) -> Claim:
    """The independence as an equation, p(a, b, c) p(c) = p(a, c) p(b, c). The joint need not be normalised."""
    if strangers := [node for node in independence.pair | independence.given if node not in values]:
        raise ValueError(f"no index is given for the node {min(map(repr, strangers))}")
    one, other = (node for node in values if node in independence.pair)
    indices = tuple(index.term for index in values.values())

    def margin(*kept: Hashable) -> Expression:
        summed = [index for node, index in values.items() if node not in kept and node not in independence.given]
        if summed and isinstance(joint.term, Apply) and joint.term.arguments == indices:
            left = {place: index for place, index in enumerate(values.values()) if index not in summed}
            if left:
                return marginal(Family(joint.term.symbol, joint.context), left)
        return Sum(joint, *summed) if summed else joint

    return Eq(margin(one, other) * margin(), margin(one) * margin(other))


def interaction(
    f: Callable[..., Expression], values: Values, reference: Values, nodes: Sequence[Hashable]
) -> Expression:
    """The term of these nodes in the Möbius expansion of `f`, which takes one value for each node of `values`.

    It is the alternating sum of `f` over the ways to leave some of the nodes at their values, and set all others to
    the reference. Added up over all sets of nodes, the terms give `f` back.
    """
    terms = []
    for kept in reversed(list(subsets(nodes))):
        term = f(*(value if node in kept else reference[node] for node, value in values.items()))
        terms.append(-term if (len(nodes) - len(kept)) % 2 else term)
    return reduce(add, terms)
