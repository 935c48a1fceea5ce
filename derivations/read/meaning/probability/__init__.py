"""Everything that the reader knows of probability. The rest of it calls only what is named here."""

from .completing import completed
from .densities import declare, declare_mass, is_overloaded
from .laws import LAWS, is_law
from .moments import moment
from .randomness import taken_as_random
from .shapes import fit, shape, shape_by_law, sources
from .statements import claim, givens, is_about_laws, made_random, with_own_law
from .units import unit

__all__ = [
    "LAWS",
    "claim",
    "completed",
    "declare",
    "declare_mass",
    "fit",
    "givens",
    "is_about_laws",
    "is_law",
    "is_overloaded",
    "made_random",
    "moment",
    "shape",
    "shape_by_law",
    "sources",
    "taken_as_random",
    "unit",
    "with_own_law",
]
