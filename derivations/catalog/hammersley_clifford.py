from itertools import combinations, product

from networkx import Graph, cycle_graph, graph_atlas

from derivations import (
    Derivation,
    Eq,
    Expression,
    Sum,
    check_claim,
    element,
    finite_set,
    for_all,
    function,
    index,
    log,
    mass_function,
)
from derivations.graphs import (
    Independence,
    clique_product,
    factorisation,
    independencies,
    interaction,
    table_independencies,
)

D = Derivation("The Hammersley–Clifford theorem", name="hammersley-clifford")
S = finite_set("Scal")
a, b, c, d = index("a b c d", S)
y = {"a": a, "b": b, "c": c, "d": d}
cycle, kite = cycle_graph("abcd"), Graph([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")])
across = [Independence("a", "c", given="bd"), Independence("b", "d", given="ac")]

D.say(
    "A positive distribution has the independencies of an undirected graph exactly when it is a product of potentials, "
    "one for each maximal clique. Each variable may have any number of states."
)
D.section("Blocks of any size")
A, B, C = (finite_set(f"{name}cal") for name in "ABC")
blocks = {"u": index("u", A), "v": index("v", B), "w": index("w", C)}
(u, v, w), apart = blocks.values(), Independence("u", "v", given="w")
f, g = function("f", A, C, positive=True), function("g", B, C, positive=True)
D.say("""Let $u$, $v$ and $w$ list the values of three sets of nodes, of which the last separates the other two. No
    clique then meets both of those, so the potentials multiply to one factor without $v$ and one without $u$.""")
joint = D.define("r", f(u, w) * g(v, w) / Sum(f(u, w) * g(v, w), u, v, w), u, v, w)
D.say("An argument that is left out is summed over.")
separation = D.claim(factorisation(joint(u, v, w), blocks, apart), "the sums over $u$ and $v$ come apart")
separation.result("blocks", "Separated blocks are independent, given the block between them")
R, fixed = mass_function("R", A, B, C), {"u": element("u_0", A), "v": element("v_0", B), "w": w}
D.say("Conversely, that independence leaves no term in the logarithm that joins the two blocks.")
D.assume(for_all(factorisation(R(u, v, w), blocks, apart), u, v, w))
D.claim(Eq(interaction(lambda *at: log(R(*at)), blocks, fixed, "uv"), 0), r"$u \perp v \mid w$")

D.section("From potentials to independence")
D.say("The maximal cliques of the cycle through $a, b, c, d$ are its edges.")
potentials = clique_product(cycle, y)
Z = D.define("Z", Sum(potentials, a, b, c, d), reason="the partition function")
p = D.define("p", potentials / Z, a, b, c, d)
total = D.claim(Eq(Sum(p(a, b, c, d), a, b, c, d), 1), "definition of $Z$")
total.result("normalised", "The product is a distribution")
D.say("No potential holds two opposite corners, so once the other two are fixed the sums over them come apart.")
D.let(a, b, c, d)
D.claim(factorisation(p(a, b, c, d), y, across[0]), r"$a \perp c \mid b, d$").result(
    "cycle", "Opposite corners are independent, given the other two"
)
D.claim(factorisation(p(a, b, c, d), y, across[1]), r"$b \perp d \mid a, c$")
D.say(
    "In the triangle $a, b, c$ with a tail from $c$ to $d$, the node $c$ cuts off the tail. The constant plays no part."
)
q = D.define("q", clique_product(kite, y, "phi"), a, b, c, d)
for cut in sorted(independencies(kite), key=repr):
    tail = D.claim(factorisation(q(a, b, c, d), y, cut), f"${cut.latex}$")
tail.result("tail", "The tail is independent of the triangle, given the node that joins them")

D.section("From independence to potentials")
P, reference = mass_function("P", S, S, S, S), {u: element(f"{u}_0", S) for u in y}
D.say("Now take any positive distribution with the two independencies of the cycle, and fix one reference outcome.")
D.let(*reference.values())
D.assume(*(for_all(factorisation(P(a, b, c, d), y, each), a, b, c, d) for each in across))
L = D.define("L", log(P(a, b, c, d)), a, b, c, d)
D.say("Independence says that the logarithm has no term that joins opposite corners.")
first = D.claim(Eq(interaction(L, y, reference | {"b": b, "d": d}, "ac"), 0), r"$a \perp c \mid b, d$")
second = D.claim(Eq(interaction(L, y, reference | {"a": a, "c": c}, "bd"), 0), r"$b \perp d \mid a, c$")
D.say(
    "Möbius inversion writes any function as a sum of terms, one for each set of nodes. Those of sets that hold "
    "opposite corners are sums of the differences above, so only the edges and their subsets are left."
)
edges = [D.define(f"V_{u}{v}", interaction(L, y, reference, u + v), y[u], y[v]) for u, v in ("ab", "bc", "cd", "ad")]
nodes = [D.define(f"V_{u}", interaction(L, y, reference, u), y[u]) for u in y]
expansion = L(*reference.values()) + nodes[0](a) + nodes[1](b) + nodes[2](c) + nodes[3](d)
expansion = expansion + edges[0](a, b) + edges[1](b, c) + edges[2](c, d) + edges[3](a, d)
converse = D.chain(L(a, b, c, d)).eq(expansion, "the other terms vanish", using=[first, second])
converse.result("converse", "The logarithm is a sum over cliques")

D.section("Every graph on up to four nodes")
D.say("The checker proves each case in the same way. Graphs that differ only in the names of their nodes count once.")
small = [graph_atlas(number) for number in range(1, 19)]
states = [finite_set(f"Scal_{node}") for node in range(4)]


def values_on(graph: "Graph[int]") -> dict[int, Expression]:
    return {node: index(f"y_{node}", states[node]) for node in graph}


def has_the_independencies(graph: "Graph[int]") -> bool:
    at = values_on(graph)
    return all(check_claim(factorisation(clique_product(graph, at), at, each)) for each in independencies(graph))


def splits_over_cliques(graph: "Graph[int]") -> bool:
    at, base = values_on(graph), {node: element(f"o_{node}", states[node]) for node in graph}
    logarithm = function("L", *at.values())

    def term(nodes: tuple[int, ...]) -> Expression:
        """Of a clique, its own. Of other nodes, a signed sum of the terms that join two of them without an edge."""
        if not (pair := next((each for each in combinations(nodes, 2) if not graph.has_edge(*each)), None)):
            return interaction(logarithm, at, base, nodes)

        def joining(*others: Expression) -> Expression:
            point = dict(enumerate(others)) | {node: at[node] for node in pair}
            return interaction(logarithm, point, point | {node: base[node] for node in pair}, pair)

        return interaction(joining, at, base, [node for node in nodes if node not in pair])

    every_set = (nodes for size in range(len(graph) + 1) for nodes in combinations(graph, size))
    return bool(check_claim(Eq(logarithm(*at.values()), sum(map(term, every_set)))))


D.exhaust(
    "A product of potentials on the maximal cliques has every independence of the graph.",
    small,
    has_the_independencies,
    "the sums come apart",
).result("graphs", "Potentials give the independencies, on every small graph")
D.exhaust(
    "The logarithm is a sum of terms on cliques, and of terms that join two nodes without an edge. As above, the "
    "independence of those two, given the rest, makes each of the latter zero.",
    small,
    splits_over_cliques,
    "Möbius inversion",
).result("graphs-converse", "Independencies give potentials, on every small graph")

D.section("Why it must be positive")
D.say("Put equal weight on the eight outcomes 0000, 1000, 1100, 1110, 1111, 0111, 0011, 0001, and none on the rest.")
allowed = [tuple(map(int, each)) for each in ("0000", "1000", "1100", "1110", "1111", "0111", "0011", "0001")]
found = table_independencies("abcd", dict.fromkeys(allowed, 1))
D.exhaust(
    "This distribution has each independence of the cycle.", across, lambda each: each in found, "exact marginals"
)
D.exhaust(
    "Each forbidden outcome agrees on every edge with some allowed one. No potential can be zero there, so no product "
    "of potentials forbids it.",
    (outcome for outcome in product((0, 1), repeat=4) if outcome not in allowed),
    lambda z: all(any((x[k - 1], x[k]) == (z[k - 1], z[k]) for x in allowed) for k in range(4)),
    "compare the edges",
).result("zeros", "With zeros, independence does not give a product")
