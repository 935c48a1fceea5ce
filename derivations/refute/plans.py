"""Which sizes, and which styles of numbers, are tried."""

from itertools import cycle
from random import Random

from .instances.choices import Style
from .instances.drawing import Sizes
from .instances.problem import Problem

# Each trial's least and greatest size, and its style of numbers. Unequal sizes come first, as they show the most.
Plan = tuple[int, int, Style]
QUICK: list[Plan] = [(2, 3, "generic"), (2, 2, "gentle"), (2, 3, "gentle"), (2, 3, "generic"), (2, 2, "counts")]
QUICK += [(1, 4, "generic"), (1, 3, "binary"), (1, 1, "gentle"), (3, 4, "counts"), (1, 2, "generic"), (1, 3, "simple")]
THOROUGH: list[Plan] = [
    *QUICK,
    (3, 3, "generic"),
    (1, 1, "generic"),
    (1, 2, "large"),
    (1, 2, "tiny"),
    (2, 2, "simple"),
]
THOROUGH += [
    (1, 3, "mixed"),
    (4, 4, "generic"),
    (1, 2, "simple"),
    (2, 3, "mixed"),
    (2, 2, "generic"),
    (2, 3, "generic"),
]
LARGE: list[Plan] = [(5, 5, "generic"), (4, 6, "gentle"), (7, 7, "counts"), (9, 9, "generic"), (13, 13, "counts")]
EXTREME: list[Plan] = [(size, size, style) for size in (3, 7, 13, 40, 160) for style in ("level", "outlier", "null")]
SMALL: list[Plan] = [(1, 2, "mixed"), (2, 3, "generic"), (1, 3, "simple"), (2, 4, "mixed"), (1, 2, "generic")]
SMALL += [(1, 3, "large"), (1, 3, "tiny"), (1, 3, "gentle")]

TIGHT: list[Plan] = [(1, 1, "tight"), (1, 2, "tight"), (2, 3, "tight"), (1, 2, "tight")]
UNEQUAL: list[tuple[int, int, Style]] = [  # the rows and the columns of one matrix
    (rows, columns, style) for style in ("gentle", "generic", "counts") for rows, columns in ((3, 2), (2, 3))
]
UNEQUAL += [(2, 1, "gentle"), (1, 2, "gentle")]


def sizes_for(problem: Problem, least: int, greatest: int, random: Random) -> Sizes:
    """As unequal as the bounds allow, above all the two sides of one matrix."""
    values = list(range(least, greatest + 1))
    random.shuffle(values)
    drawn = cycle(values) if len(problem.sizes) < 3 else (*values, *random.choices(values, k=len(problem.sizes)))
    sizes = dict(zip(problem.sizes, drawn, strict=False))
    for rows, columns in problem.rectangles:
        if sizes[rows] == sizes[columns]:
            sizes[columns] = values[values.index(sizes[rows]) - 1]
    return sizes
