"""LaTeX formulas as syntax trees that know their place in the text."""

from .chains import Chain, Sign, split
from .parsing import parse
from .syntax import Syntax, Unread, joined
from .tokens import bold

__all__ = ["Chain", "Sign", "Syntax", "Unread", "bold", "joined", "parse", "split"]
