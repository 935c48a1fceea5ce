"""What sentences say of single letters, where that is no given but may overturn a verdict."""

import re

from derivations.read.formula import Syntax
from derivations.read.meaning import Reading, head
from derivations.terms import Law, free_symbols, walk

from .context import Context
from .forms import has_derivative, is_total_derivative, subjects, variables
from .links import Link
from .outline import Said

# In a sentence, § is a formula. Each pattern holds just one.
_SPREAD = re.compile(
    r"(?<!inverse )\b(?:deviation|precision|scale|with mean)(?: parameter| matrix)? §"
    r"|§ (?:is|be|denotes) (?:the|an?|its) (?:deviation|precision|scale)\b"
)
_NOT_SQUARE = r"\b(?:tall|wide|rectangular|not square|non-square|(?:design|data|observation) matrix)\b"
_OBLONG = re.compile(rf"{_NOT_SQUARE}(?: matrix)? §|§ (?:is|be|denotes) [^§]{{0,60}}{_NOT_SQUARE}")
_SQUARE_SHAPE = re.compile(r"(.+) × \1")


class Letters:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._spreads: set[str] = set()  # names that are called a precision, a scale or a standard deviation
        self._oblong: set[str] = set()  # matrices that are not meant to be square
        self._functions: dict[str, int] = {}  # the y of y(x), with the section that wrote it
        self._has_own_pi = False

    def hear(self, said: Said) -> None:
        text, slots = said.text, said.slots
        inline = (chain for slot in slots if not slot.displayed for chain in said.formulas[slot.key][1])
        for call in filter(None, (head(side) for chain in inline for side in chain.sides)):
            if call.arguments and all(map(head, call.arguments)):
                self._functions[call.whole] = self.context.section
        self._has_own_pi |= any(slot.text.strip() == r"\pi" for slot in slots)
        for pattern, names in ((_SPREAD, self._spreads), (_OBLONG, self._oblong)):
            for match in pattern.finditer(text):
                chains = said.formulas[slots[text.count("§", 0, match.start())].key][1]
                names.update(name for chain in chains for name in subjects(chain.sides[0]))

    def against(self, link: Link) -> str | None:
        """Completes "a sentence ..."."""
        if self._has_own_pi and link.sign.text != "=" and any(part.is_a("name", r"\pi") for part in link.tree.walk()):
            return r"may make `\pi` a variable"
        if (reading := link.reading) is None:
            return None
        if any(_SQUARE_SHAPE.fullmatch(reading.inferred.get(name, "")) for name in self._oblong):
            return "speaks of a matrix that may not be square"
        for law in (part for part in (walk(reading.step) if self._spreads else ()) if isinstance(part, Law)):
            last = getattr(law.parameters[-1], "name", "")
            if law.name in ("normal", "gamma", "exponential") and last in self._spreads:
                return f"gives the {law.name} law another kind of parameter"
        if has_derivative(link.tree):
            if self._has_bare_function(link.tree, reading):
                return "shows a symbol to be a function"
            if link.verdict.is_flagged and self._has_tied_argument(link.tree):
                return "ties the arguments of a partial derivative together"
        return None

    def _has_bare_function(self, tree: Syntax, reading: Reading) -> bool:
        bare = {each.name for each in free_symbols(reading.step.claim) if not each.parameters}
        loose = (name for name in variables(tree) if name in bare and not self.context.introduces(name, "definition"))
        return any(name == "Z" or self._functions.get(name) == self.context.section for name in loose)

    def _has_tied_argument(self, tree: Syntax) -> bool:
        """Whether f(x, y) is differentiated where y is defined. The author may hold y fixed, or may not."""
        if any(part.is_a("operator", "partial") for part in tree.walk()) and any(map(is_total_derivative, tree.walk())):
            return True  # total and partial derivatives side by side
        used = (
            entry for name in variables(tree) for entry in self.context.about(name) if entry.fact.role == "definition"
        )
        calls = filter(None, (head(entry.trees[0].parts[0]) for entry in used))
        parameters = (name for call in calls if call.arguments[1:] for name in variables(*call.arguments))
        return any(self.context.current("definition", (name, 0)) for name in parameters)
