"""Everything that the reader knows of probability. The rest of it calls only what is named here."""

from .completing import completed
from .densities import declare_mass, is_overloaded
from .events import marked
from .finishing import finished, introduced, joints_in
from .known import declare, is_a_point, is_divergence, is_measure_of_information, made_random
from .laws import LAWS, is_law, written_law
from .moments import moment
from .notation import Call, call_of
from .randomness import taken_as_random
from .shapes import fit, shape, shape_by_law, sources
from .statements import at_its_point, claim, givens, is_about_laws, with_own_law
from .units import unit

__all__ = [
    "LAWS",
    "Call",
    "at_its_point",
    "call_of",
    "claim",
    "completed",
    "declare",
    "declare_mass",
    "finished",
    "fit",
    "givens",
    "introduced",
    "is_a_point",
    "is_about_laws",
    "is_divergence",
    "is_law",
    "is_measure_of_information",
    "is_overloaded",
    "joints_in",
    "made_random",
    "marked",
    "moment",
    "shape",
    "shape_by_law",
    "sources",
    "taken_as_random",
    "unit",
    "with_own_law",
    "written_law",
]
