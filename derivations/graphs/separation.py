"""Separation in graphs, their cliques, and all the graphs on some nodes."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import networkx as nx


@dataclass(frozen=True, repr=False)
class Independence:
    """Of two variables, given some others. It is the same whichever of the two is named first."""

    pair: frozenset[Hashable]
    given: frozenset[Hashable] = frozenset()

    def __init__(self, one: Hashable, other: Hashable, given: Iterable[Hashable] = ()) -> None:
        object.__setattr__(self, "pair", frozenset((one, other)))
        object.__setattr__(self, "given", frozenset(given))
        if one == other or self.pair & self.given:
            raise ValueError("an independence is of two different variables, given others than those")

    @property
    def latex(self) -> str:
        return self._written(r" \perp ", r" \mid ")

    def __repr__(self) -> str:
        return self._written(" ⊥ ", " | ")

    def _written(self, between: str, bar: str) -> str:
        pair, given = (sorted(map(str, each)) for each in (self.pair, self.given))
        return between.join(pair) + (bar + ", ".join(given) if given else "")


def subsets(nodes: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    return (chosen for size in range(len(nodes) + 1) for chosen in combinations(nodes, size))


def candidates(nodes: Sequence[Hashable]) -> Iterator[tuple[Hashable, Hashable, tuple[Hashable, ...]]]:
    """Each pair of nodes, with each set of the others."""
    for one, other in combinations(nodes, 2):
        for given in subsets([node for node in nodes if node not in (one, other)]):
            yield one, other, given


def separated(
    graph: nx.Graph[Any], first: Collection[Hashable], second: Collection[Hashable], given: Collection[Hashable] = ()
) -> bool:
    """Whether `given` blocks every path between two sets of nodes. In a directed graph this is d-separation."""
    named = [*first, *second, *given]
    if strangers := [node for node in named if node not in graph]:
        raise ValueError(f"the graph has no node {strangers[0]!r}")
    if len(set(named)) < len(named):
        raise ValueError("the three sets of nodes must have none in common")
    if isinstance(graph, nx.DiGraph):
        if not nx.is_directed_acyclic_graph(graph):
            raise ValueError("a directed graph must have no cycle")
        return bool(nx.is_d_separator(graph, set(first), set(second), set(given)))
    rest = nx.restricted_view(graph, given, ())
    return not any(nx.has_path(rest, one, other) for one in first for other in second)


def independencies(graph: nx.Graph[Any]) -> frozenset[Independence]:
    """Those of two nodes. They settle all others, since two sets are separated just if each pair from them is."""
    found = candidates(list(graph))
    return frozenset(Independence(a, b, given) for a, b, given in found if separated(graph, [a], [b], given))


def cliques(graph: nx.Graph[Any]) -> list[tuple[Any, ...]]:
    """The maximal cliques of an undirected graph, in the order of its nodes."""
    if graph.is_directed():
        raise ValueError("only an undirected graph has cliques")
    nodes = list(graph)
    places = sorted(sorted(map(nodes.index, clique)) for clique in nx.find_cliques(graph))
    return [tuple(nodes[place] for place in clique) for clique in places]


def undirected_graphs(nodes: Iterable[Hashable]) -> Iterator[nx.Graph[Any]]:
    """Every one on these nodes."""
    listed = list(nodes)
    for edges in subsets(list(combinations(listed, 2))):
        graph = nx.empty_graph(listed)
        graph.add_edges_from(edges)
        yield graph


def directed_graphs(nodes: Iterable[Hashable]) -> Iterator[nx.DiGraph[Any]]:
    """Every one on these nodes that has no cycle."""
    listed = list(nodes)
    for edges in product(*([(), ((a, b),), ((b, a),)] for a, b in combinations(listed, 2))):
        graph: nx.DiGraph[Any] = nx.DiGraph()
        graph.add_nodes_from(listed)
        graph.add_edges_from(edge for chosen in edges for edge in chosen)
        if nx.is_directed_acyclic_graph(graph):
            yield graph
