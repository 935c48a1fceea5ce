"""Graphical models for scripts: what a graph says about independence, and the distributions that it describes.

A graph is a `networkx.Graph`, or a `networkx.DiGraph` without cycles.
"""

from .factors import clique_product, factorisation, interaction
from .separation import Independence, cliques, directed_graphs, independencies, separated, undirected_graphs
from .tables import table_independencies

__all__ = [
    "Independence",
    "clique_product",
    "cliques",
    "directed_graphs",
    "factorisation",
    "independencies",
    "interaction",
    "separated",
    "table_independencies",
    "undirected_graphs",
]
