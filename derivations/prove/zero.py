"""Whether a normal form is zero. A no means only that this was not shown."""

from .form import Poly, factors
from .form.matrices import identified


def plain(poly: Poly) -> Poly:
    """A normal form with the same zeros and no denominators."""
    return identified(factors.together(identified(poly))[0])


def vanishes(poly: Poly) -> bool:
    return not plain(poly)
