"""Small edits of a wrong link, in the order in which people make the slips that they undo. None is judged here."""

from .candidates import Candidate, Link, Part, Reach, Slip, Written
from .printed import printed_link
from .proposing import Edited, Proposer

__all__ = ["Candidate", "Edited", "Link", "Part", "Proposer", "Reach", "Slip", "Written", "printed_link"]
