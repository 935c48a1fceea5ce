import networkx as nx
import numpy as np

from derivations.graphs import independencies
from numeric import MarkovField

from .rows import Row
from .tables import independencies_in, random_graph, random_table

row = Row("graph-independence")


def shown_by(graph, rng):
    """What a random table on the graph shows, which must be what the script read off the graph."""
    found = independencies_in(random_table(graph, rng), list(graph))
    assert found == independencies(graph)
    return found


@row.checks("chain")
def test_a_path_and_its_orientations_give_tables_with_the_same_independencies(rng):
    path = shown_by(nx.path_graph("abc"), rng)
    for edges in (["ab", "bc"], ["cb", "ba"], ["ba", "bc"]):
        assert shown_by(nx.DiGraph(map(tuple, edges)), rng) == path
    assert shown_by(nx.DiGraph([("a", "b"), ("c", "b")]), rng) != path


@row.checks("cycle")
def test_no_table_on_a_directed_graph_is_like_one_on_the_cycle(rng):
    cycle, rank = nx.cycle_graph("abcd"), dict(zip("abcd", rng.permutation(4), strict=True))
    for skeleton in (cycle, random_graph("abcd", rng)):
        directed = nx.empty_graph("abcd", nx.DiGraph)
        directed.add_edges_from(sorted(edge, key=rank.get) for edge in skeleton.edges)
        assert shown_by(directed, rng) != shown_by(cycle, rng)


@row.checks("v-structure")
def test_no_table_on_an_undirected_graph_is_like_one_on_the_v_structure(rng):
    assert shown_by(random_graph("abc", rng), rng) != shown_by(nx.DiGraph([("a", "c"), ("b", "c")]), rng)


@row.computes("causes", slip=lambda f, a: f(a) ** 2)
def test_the_causes_are_independent(f, g, h, a, b):
    field = MarkovField(h.shape, {(1,): np.log(f), (2,): np.log(g), (0, 1, 2): np.log(h)})
    return field.joint()[:, a, b].sum()
