"""From syntax to terms: what a formula means among the facts that a document states.

`elaborate` is the way in. It settles what each name is (`resolve`), turns formulas into drafts (`drafting`), finds the
shapes of what was not declared (`shapes`), and puts each reading together with what was guessed (`assembling`).
"""

from ..formula import Unread
from .assembling import is_well_formed
from .names import Head, head, names

__all__ = ["Head", "Unread", "head", "is_well_formed", "names"]
