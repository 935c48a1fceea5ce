"""LaTeX formulas as syntax trees that know their place in the text."""

from .chains import Chain, Sign, split
from .parsing import parse
from .spellings import LOGARITHMS
from .syntax import Syntax, Unread, joined
from .tokens import bold, is_macro

__all__ = ["LOGARITHMS", "Chain", "Sign", "Syntax", "Unread", "bold", "is_macro", "joined", "parse", "split"]
