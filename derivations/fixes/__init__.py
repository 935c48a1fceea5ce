"""The search for a fix, for scripts and documents alike: small edits, screened on instances and then proved."""

from derivations.read.edits import Link as Broken
from derivations.read.edits import Reach, Slip, Written

from .search import Repair, repairs, suggest_fix

__all__ = ["Broken", "Reach", "Repair", "Slip", "Written", "repairs", "suggest_fix"]
