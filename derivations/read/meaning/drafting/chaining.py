"""The chain rule as backpropagation writes it: a gradient times a derivative that has too many axes to be a matrix."""

from collections.abc import Sequence
from itertools import pairwise

from derivations import terms as t

from .. import customs
from ..shapes.drafts import Chained
from .reader import Reader


def chained(reader: Reader, factors: Sequence[t.Term]) -> t.Term | None:
    """dL/dz dz/dW, or a longer chain, if one of its variables looks like a matrix and this reading goes that way."""
    links = [each for each in factors if isinstance(each, t.Derivative)]
    if len(links) < max(len(factors), 2) or any(a.variable != b.body for a, b in pairwise(links)):
        return None
    names = (getattr(t.base_symbol(each.variable), "name", "") for each in links)
    if not any(map(customs.is_capital, names)) or not reader.otherwise("with the chain rule summed over all entries"):
        return None
    return through(links[0], *links[1:])


def through(gradient: t.Term, *links: t.Derivative) -> t.Term:
    for link in links:
        gradient = Chained(gradient, link.body, link.variable)
    return gradient
