"""A step's verdict, from the prover and the refuter together."""

from .repair import RepairJudge, suggest_fix
from .results import Counterexample, FileProblem, Fix, Options, Report, StepResult, Verdict
from .verdict import INTERNAL_ERROR, Outcome, check_step

__all__ = [
    "INTERNAL_ERROR",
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
    "suggest_fix",
]
