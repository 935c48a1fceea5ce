"""Random distributions that factor over a graph, and the independencies that their tables show."""

from itertools import combinations

import networkx as nx
import numpy as np

from derivations.graphs import Independence
from numeric import MarkovField


def random_graph(nodes, rng):
    graph = nx.empty_graph(nodes)
    graph.add_edges_from(pair for pair in combinations(nodes, 2) if rng.random() < 0.6)
    return graph


def random_table(graph, rng, states=3):
    """One axis for each node, in the graph's order: potentials on cliques, or the law of a node given its parents."""
    place, tables = {node: at for at, node in enumerate(graph)}, {}
    if graph.is_directed():
        for node in graph:
            family = tuple(place[each] for each in (*graph.predecessors(node), node))
            tables[family] = np.log(rng.dirichlet(np.ones(states), (states,) * (len(family) - 1)))
    else:
        for clique in nx.find_cliques(graph):
            tables[tuple(place[each] for each in clique)] = rng.normal(size=(states,) * len(clique))
    return MarkovField([states] * len(graph), tables).joint()


def margin(table, *kept):
    return table.sum(axis=tuple(set(range(table.ndim)) - set(kept)), keepdims=True)


def independencies_in(table, nodes):
    """Rounding leaves about 1e-16 of a true one, and random tables miss a false one by far more than the threshold."""
    found = set()
    for one, other in combinations(range(table.ndim), 2):
        rest = [axis for axis in range(table.ndim) if axis not in (one, other)]
        for given in (each for size in range(len(rest) + 1) for each in combinations(rest, size)):
            together = margin(table, one, other, *given) * margin(table, *given)
            if np.allclose(together, margin(table, one, *given) * margin(table, other, *given), rtol=1e-11, atol=0):
                found.add(Independence(nodes[one], nodes[other], [nodes[axis] for axis in given]))
    return found
