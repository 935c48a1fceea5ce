from itertools import combinations, product

import networkx as nx
import numpy as np

from derivations import to_numpy
from derivations.graphs import independencies, interaction
from numeric import MarkovField

from .rows import Row, assert_close
from .tables import independencies_in, random_graph, random_table

row = Row("hammersley-clifford")
CYCLE = nx.cycle_graph("abcd")


def on_the_cycle(psi_ab, psi_bc, psi_cd, psi_ad):
    potentials = {(0, 1): psi_ab, (1, 2): psi_bc, (2, 3): psi_cd, (0, 3): psi_ad}
    return MarkovField([len(psi_ab)] * 4, {edge: np.log(table) for edge, table in potentials.items()}).joint()


@row.computes("blocks", max_size=3)
def test_separated_blocks(f, g, u, v, w):
    field = MarkovField([len(f), len(g), f.shape[1]], {(0, 2): np.log(f), (1, 2): np.log(g)})
    return field.joint()[u, v, w] * field.joint()[:, :, w].sum()


@row.computes("normalised", max_size=3)
def test_the_product_is_a_distribution(psi_ab, psi_bc, psi_cd, psi_ad):
    return on_the_cycle(psi_ab, psi_bc, psi_cd, psi_ad).sum()


@row.computes("cycle", max_size=3, slip=lambda rhs, psi_ad, a, d: rhs * psi_ad(d, a) / psi_ad(a, d))
def test_opposite_corners(psi_ab, psi_bc, psi_cd, psi_ad, a, b, c, d):
    corners = on_the_cycle(psi_ab, psi_bc, psi_cd, psi_ad)[:, b, :, d]
    return corners[a, c] * corners.sum()


@row.computes("tail", max_size=3)
def test_the_tail(phi_abc, phi_cd, b, c, d):
    field = MarkovField([len(phi_cd)] * 4, {(0, 1, 2): np.log(phi_abc), (2, 3): np.log(phi_cd)})
    ends = np.exp(field.log_partition()) * field.joint()[:, :, c].sum(axis=0)
    return ends[b, d] * ends.sum()


@row.checks("converse", slip=lambda rhs, V_ad, a, d: rhs - 2 * V_ad(a, d))
def test_the_terms_of_the_edges_give_the_table_back(result, rng):
    table = random_table(CYCLE, rng, states := rng.integers(2, 5))
    at, reference = rng.integers(states, size=(2, 4))
    values = dict(zip(["a", "b", "c", "d", "a_0", "b_0", "c_0", "d_0"], [*at, *reference], strict=True))
    assert_close(np.log(table[tuple(at)]), to_numpy(result)(P=table, **values))


@row.checks("graphs")
def test_a_product_on_a_random_graph_has_its_independencies(rng):
    graph = random_graph(range(rng.integers(2, 5)), rng)
    assert independencies_in(random_table(graph, rng, 2), list(graph)) >= independencies(graph)


@row.checks("graphs-converse")
def test_potentials_are_recovered_on_the_cliques_of_a_random_graph(rng):
    graph = random_graph(range(rng.integers(2, 6)), rng)
    table, reference = random_table(graph, rng, 2), dict(enumerate(rng.integers(2, size=len(graph))))
    grid, recovered = dict(enumerate(np.indices(table.shape, sparse=True))), {}
    for nodes in (each for size in range(1, len(graph) + 1) for each in combinations(graph, size)):
        term = interaction(lambda *at: np.log(table[at]), grid, reference, nodes)
        if all(graph.has_edge(*pair) for pair in combinations(nodes, 2)):
            recovered[nodes] = term.reshape((2,) * len(nodes))
        else:
            assert_close(term, 0)
    assert_close(MarkovField(table.shape, recovered).joint(), table)


@row.checks("zeros")
def test_any_weights_on_the_eight_outcomes_are_markov_and_no_product(rng):
    outcomes = np.array(list(product((0, 1), repeat=4)))
    allowed = np.abs(np.diff(outcomes)).sum(axis=1) <= 1
    table = (allowed * rng.uniform(0.1, 1, 16)).reshape(2, 2, 2, 2)
    assert allowed.sum() == 8 and independencies_in(table, "abcd") >= independencies(CYCLE)
    # A product that is positive on the allowed outcomes is positive on each cell that they use.
    cells = np.hstack([np.eye(4)[2 * outcomes[:, k - 1] + outcomes[:, k]] for k in range(4)])
    potentials = cells[allowed].any(axis=0) * rng.uniform(0.1, 1, 16)
    assert np.prod(potentials**cells, axis=1)[~allowed].all()
