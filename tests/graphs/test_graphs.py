import random
from fractions import Fraction
from itertools import product
from math import prod

import networkx as nx
import pytest

from derivations import Eq, Verdict, check_claim, finite_set, function, index
from derivations.graphs import (
    Independence,
    clique_product,
    cliques,
    directed_graphs,
    factorisation,
    independencies,
    interaction,
    separated,
    table_independencies,
    undirected_graphs,
)
from derivations.graphs.separation import subsets


def test_the_graphs_are_counted_as_they_are_known_to_be():
    assert [len(list(directed_graphs(range(size)))) for size in (1, 2, 3, 4)] == [1, 3, 25, 543]
    assert [len(list(undirected_graphs(range(size)))) for size in (1, 2, 3, 4)] == [1, 2, 8, 64]
    assert len({independencies(graph) for graph in directed_graphs("abc")}) == 11


def test_a_descendant_of_a_collider_opens_it():
    graph = nx.DiGraph([("a", "c"), ("b", "c"), ("c", "d")])
    assert separated(graph, "a", "b")
    assert not separated(graph, "a", "b", given="d")
    assert separated(graph, "ab", "d", given="c")


def test_a_random_product_over_cliques_has_just_the_independencies_of_its_graph():
    draw = random.Random(0)
    for graph in undirected_graphs(range(4)):
        tables = {
            each: {at: draw.randint(1, 10**6) for at in product((0, 1), repeat=len(each))} for each in cliques(graph)
        }
        joint = {
            outcome: prod(table[tuple(outcome[node] for node in clique)] for clique, table in tables.items())
            for outcome in product((0, 1), repeat=4)
        }
        assert table_independencies(range(4), joint) == independencies(graph)


def test_a_random_network_has_just_the_independencies_of_its_graph():
    draw = random.Random(1)
    for graph in directed_graphs(range(3)):
        chances = {(node, at): Fraction(draw.randint(1, 999), 1000) for node in graph for at in subsets(range(3))}

        def chance(node, outcome, graph=graph, chances=chances):
            on = chances[node, tuple(parent for parent in sorted(graph.predecessors(node)) if outcome[parent])]
            return on if outcome[node] else 1 - on

        joint = {outcome: prod(chance(node, outcome) for node in graph) for outcome in product((0, 1), repeat=3)}
        assert table_independencies(range(3), joint) == independencies(graph)


def test_only_the_graph_s_independencies_are_proved_of_its_product():
    values = dict(zip("abc", index("a b c", finite_set("S")), strict=True))
    joint = clique_product(nx.path_graph("abc"), values)
    assert check_claim(factorisation(joint, values, Independence("a", "c", "b"))).verdict is Verdict.PROVED
    assert check_claim(factorisation(joint, values, Independence("a", "c"))).verdict is Verdict.REFUTED


def test_the_interactions_add_up_to_the_function():
    states = finite_set("S")
    *at, other = index("a b c o", states)
    values, f = dict(zip("abc", at, strict=True)), function("f", states, states, states)
    first, *rest = (interaction(f, values, dict.fromkeys("abc", other), nodes) for nodes in subsets("abc"))
    assert check_claim(Eq(sum(rest, first), f(*at))).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: separated(nx.path_graph("ab"), "a", "z"), "no node 'z'"),
        (lambda: separated(nx.path_graph("ab"), "a", "b", "a"), "none in common"),
        (lambda: independencies(nx.DiGraph([(0, 1), (1, 0)])), "no cycle"),
        (lambda: cliques(nx.DiGraph([(0, 1)])), "undirected"),
        (lambda: Independence("a", "a"), "two different"),
        (lambda: table_independencies("ab", {(0,): 1}), "a value for each"),
        (lambda: table_independencies("ab", {(0, 0): 0.5}), "fractions"),
        (lambda: table_independencies("ab", {(0, 0): -1}), "negative"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
