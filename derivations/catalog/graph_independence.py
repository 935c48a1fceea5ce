from networkx import DiGraph, cycle_graph, path_graph

from derivations import Derivation, Sum, finite_set, index, mass_function
from derivations.graphs import Independence, directed_graphs, independencies, table_independencies, undirected_graphs

D = Derivation("Independence in directed and undirected graphs", name="graph-independence")

D.say(
    "In an undirected graph, or Markov random field, two variables are independent given any set that cuts every path "
    "between them. In a directed graph, two arrows that meet head to head block a path until their child is observed."
)
chain = independencies(path_graph("abc"))
orientations = [DiGraph([("a", "b"), ("b", "c")]), DiGraph([("c", "b"), ("b", "a")]), DiGraph([("b", "a"), ("b", "c")])]
D.exhaust(
    "The path through $a$, $b$ and $c$ says the same as each way of directing it in which no two arrows meet.",
    orientations,
    lambda graph: independencies(graph) == chain,
    "compare the separations",
).result("chain", "Both kinds of graph can describe a Markov chain")

D.section("The 4-cycle")
cycle = independencies(cycle_graph("abcd"))
D.exhaust(
    r"The cycle through $a, b, c, d$ says that $a \perp c \mid b, d$ and $b \perp d \mid a, c$, and nothing else.",
    [cycle],
    lambda found: found == {Independence("a", "c", given="bd"), Independence("b", "d", given="ac")},
    "list the separations",
)
D.say("To direct the cycle, two arrows must meet somewhere, and their parents are then wrongly independent.")
D.exhaust(
    "No directed acyclic graph on four nodes has exactly these independencies.",
    directed_graphs("abcd"),
    lambda graph: independencies(graph) != cycle,
    "compare the separations",
    describe=lambda graph: str(graph.edges),
).result("cycle", "No directed graph describes the 4-cycle")

D.section("The v-structure")
A, B, C = (finite_set(f"{name}cal") for name in "ABC")
a, b, c = index("a", A), index("b", B), index("c", C)
f, g, h = mass_function("f", A), mass_function("g", B), mass_function("h", C, given=(A, B))
D.say(r"In $a \to c \leftarrow b$ the two causes are drawn separately, so they are independent while $c$ is unseen.")
D.let(A, B, C, a, b, f, g, h)
causes = D.chain(Sum(f(a) * g(b) * h(c, a, b), c)).eq(f(a) * g(b) * Sum(h(c, a, b), c), "only $h$ depends on $c$")
causes.eq(f(a) * g(b), "$h$ sums to one").result("causes", "The causes are marginally independent")
collider = independencies(DiGraph([("a", "c"), ("b", "c")]))
D.exhaust(
    r"For fair bits $a$ and $b$ and $c = a \lor b$, the only independence is $a \perp b$: seeing $c$ couples them.",
    [{(one, other, one | other): 1 for one in (0, 1) for other in (0, 1)}],
    lambda table: table_independencies("abc", table) == collider == {Independence("a", "b")},
    "exact marginals",
)
D.say("In an undirected graph, observing one more variable can only cut more paths.")
D.exhaust(
    "No undirected graph on three nodes has exactly the independencies of the v-structure.",
    undirected_graphs("abc"),
    lambda graph: independencies(graph) != collider,
    "compare the separations",
    describe=lambda graph: str(graph.edges),
).result("v-structure", "No undirected graph describes the v-structure")
