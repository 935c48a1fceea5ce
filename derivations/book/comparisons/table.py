"""Running an experiment, and holding its three answers against each other."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

BATCHES, DRAWS = 40, 5000
COLUMNS = ("quantity", "symbolic", "numeric", "Monte Carlo ± standard error")
_TOLERANCE = 1e-6
_MOST_ERRORS = 5


class Disagreement(Exception):
    pass


@dataclass(frozen=True)
class Experiment:
    """The texts hold formulas between dollar signs. `numeric` and `simulate` give the quantities in their order."""

    setting: str
    symbolic: dict[str, Any]
    numeric_method: str
    numeric: Sequence[Any]
    simulation_method: str
    simulate: Callable[[Generator], Sequence[Any]]  # from one batch of `DRAWS` draws


class Line(NamedTuple):
    quantity: str
    symbolic: float
    numeric: float
    estimate: float
    error: float

    def cells(self) -> tuple[str, ...]:
        """The estimate is rounded to the second digit of its error."""
        places = max(0, 1 - math.floor(math.log10(self.error)))
        estimate = rf"${self.estimate:.{places}f} \pm {self.error:.{places}f}$"
        return self.quantity, f"${self.symbolic:.6f}$", f"${self.numeric:.6f}$", estimate


@dataclass(frozen=True)
class Table:
    caption: str
    lines: tuple[Line, ...]


def tabulate(experiment: Experiment, seed: int = 0) -> Table:
    """Raises `Disagreement` unless the three agree. Independent batches give the error, whatever the estimator is."""
    rng = np.random.default_rng(seed)
    batches = np.array([experiment.simulate(rng) for _ in range(BATCHES)], dtype=float)
    errors = batches.std(axis=0, ddof=1) / math.sqrt(BATCHES)
    columns = zip(experiment.symbolic.values(), experiment.numeric, batches.mean(axis=0), errors, strict=True)
    lines = tuple(Line(name, *map(float, values)) for name, values in zip(experiment.symbolic, columns, strict=True))
    for line in lines:
        is_close = math.isclose(line.symbolic, line.numeric, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
        if not (is_close and abs(line.estimate - line.symbolic) < _MOST_ERRORS * line.error):
            raise Disagreement(f"the three values do not agree: {line}")
    methods = f"Numeric: {experiment.numeric_method}. Monte Carlo: {experiment.simulation_method}."
    return Table(f"{experiment.setting}. {methods}", lines)
