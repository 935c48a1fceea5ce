"""Putting defined names back into a tree whose definitions were opened."""

from collections.abc import Sequence
from typing import Any

from .errors import Unsupported
from .node import AnyNode, Node, Term
from .statements import Definition, Given
from .symbols import Apply, Number, Symbol
from .traversal import children, map_children
from .unfolding import Unfolder


def fold(tree: AnyNode, givens: Sequence[Given]) -> AnyNode:
    """The tree with the latest name that fits in place of each part. It unfolds to what the tree unfolds to."""
    opened = Unfolder(givens)
    definitions = [each for given in reversed(givens) if isinstance(each := given.statement, Definition)]

    def folded(part: Node) -> Any:
        for definition in definitions if isinstance(part, Term) else ():
            values: dict[Symbol, Term] = {}
            body = opened(definition.body)
            if not isinstance(body, Symbol | Apply | Number) and _matches(body, part, definition.parameters, values):
                if len(values) == len(definition.parameters):
                    arguments = tuple(folded(values[each]) for each in definition.parameters)
                    return Apply(definition.symbol, arguments) if arguments else definition.symbol
        return map_children(part, folded)

    try:
        # Matching is blind to binding, so its answer is only a proposal.
        proposal: AnyNode = folded(tree)
        return proposal if opened(proposal) == opened(tree) else tree
    except Unsupported:
        return tree


def _matches(pattern: Node, tree: Node, parameters: Sequence[Symbol], values: dict[Symbol, Term]) -> bool:
    if isinstance(pattern, Symbol) and pattern in parameters:
        return isinstance(tree, Term) and values.setdefault(pattern, tree) == tree
    ours, theirs = list(children(pattern)), list(children(tree))
    if type(pattern) is not type(tree) or len(ours) != len(theirs):
        return False
    parts = iter(theirs)
    is_alike = map_children(pattern, lambda _: next(parts)) == tree
    return is_alike and all(_matches(*pair, parameters, values) for pair in zip(ours, theirs, strict=True))
