"""A random symbol stands for all its outcomes inside a moment, and for just one outside."""

from derivations import terms as t


def averaged_in(claim: t.Statement) -> set[t.Symbol]:
    """The symbols under its moments, less those that each is conditional on."""
    moments = (part for part in t.walk(claim) if isinstance(part, t.Moment))
    return {symbol for each in moments for symbol in set(t.free_symbols(each)) - at_one_outcome(each)}


def at_one_outcome(tree: t.Node) -> set[t.Symbol]:
    if isinstance(tree, t.Symbol):
        return {tree}
    parts = tree.given if isinstance(tree, t.Moment) else t.children(tree)
    return {symbol for part in parts for symbol in at_one_outcome(part)}
