"""A step's verdict, from the prover and the refuter together."""

from .outcome import INTERNAL_ERROR, Cause, Outcome, condition_latex
from .repair import RepairJudge, suggest_fix
from .results import Counterexample, FileProblem, Fix, Options, Report, StepResult, Verdict
from .verdict import check_step, vacuity

__all__ = [
    "INTERNAL_ERROR",
    "Cause",
    "Counterexample",
    "FileProblem",
    "Fix",
    "Options",
    "Outcome",
    "RepairJudge",
    "Report",
    "StepResult",
    "Verdict",
    "check_step",
    "condition_latex",
    "suggest_fix",
    "vacuity",
]
