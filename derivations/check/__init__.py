"""A step's verdict, from the prover and the refuter together."""

from importlib import import_module
from typing import TYPE_CHECKING

from .results import Counterexample, FileProblem, Fix, Options, Report, StepResult, Verdict

# A run that is answered from the cache needs the results alone, so the engines are loaded on first use.
_HOMES = {
    ".outcome": ("INTERNAL_ERROR", "Cause", "Outcome", "condition_latex"),
    ".verdict": ("check_step", "remainder", "vacuity"),
}

if TYPE_CHECKING:
    from .outcome import INTERNAL_ERROR, Cause, Outcome, condition_latex
    from .verdict import check_step, remainder, vacuity
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home, __name__), name)
        raise AttributeError(name)


__all__ = [
    "INTERNAL_ERROR",
    "Cause",
    "Counterexample",
    "FileProblem",
    "Fix",
    "Options",
    "Outcome",
    "Report",
    "StepResult",
    "Verdict",
    "check_step",
    "condition_latex",
    "remainder",
    "vacuity",
]
