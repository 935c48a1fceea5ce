"""Sentences that change what formulas mean in a way that is not read. Steps that they touch get no verdict."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from derivations.check import Verdict
from derivations.read.formula import Syntax
from derivations.read.meaning import head
from derivations.terms import Law, free_symbols, walk

from .context import Context
from .forms import has_derivative, has_moment, is_total_derivative, subjects, variables
from .links import Link
from .obscure import ObscureNames
from .outline import Said


def _has_logarithm_and_slope(link: Link) -> bool:
    has_log = any(part.is_a("operator", "log") for part in link.tree.walk()) and r"\ln" not in link.text(link.tree)
    return has_log and (has_derivative(link.tree) or any(map(_is_exponential, link.tree.walk())))


def _is_exponential(tree: Syntax) -> bool:
    return tree.is_a("operator", "exp", "int") or tree.is_a("name", "e")


def _needs_order(link: Link) -> bool:
    """Polynomial identities hold in any field."""
    parts = link.tree.walk()
    return link.sign.text != "=" or any(
        part.kind == "sqrt" or part.is_a("bracket", "|", "||", "<") or part.is_a("operator", "log") for part in parts
    )


def _is_about_shapes(link: Link) -> bool:
    return link.trial is not None and link.trial.outcome.verdict is Verdict.ILL_FORMED


def _is_mended_by_a_square(link: Link) -> bool:
    fix = link.result().fix
    return link.verdict is Verdict.SUSPECT and fix is not None and "^2" in (fix.old.strip(), fix.new.strip())


@dataclass(frozen=True)
class _Caveat:
    words: str  # a pattern over the sentence, in which § is a formula. A group holds the formulas that it is about
    says: str
    touches: Callable[[Link], bool]
    is_convention: bool = False  # it holds for every symbol to the end of the document, and not just in its section


_CAVEATS = (
    _Caveat(
        r"complex(?:-valued| numbers?| vectors?| matri\w+| variables?)|quaternions?|hermitian|modulo",
        "speaks of values that are not real numbers",
        _needs_order,
    ),
    _Caveat(
        r"((?:§ (?:, |and )?){1,20})"
        r"(?:(?:is|be|are|as) (?:an? )?(?:\w+ )?functions? of|(?:also |itself )?depends? on) §",
        "says that one symbol depends on another",
        lambda link: has_derivative(link.tree) or has_moment(link.tree),
    ),
    _Caveat(
        r"log\w* .{0,200}base (?:2|10|two|ten|§)",
        "sets the base of logarithms",
        _has_logarithm_and_slope,
        is_convention=True,
    ),
    _Caveat(
        r"unnormali[sz]ed|not normali[sz]ed",
        "speaks of a function that is not normalised",
        lambda link: any("mass function" in use and "taken" in use for use in link.result().uses),
    ),
    _Caveat(
        r"binary|indicators?|dummy|bernoulli|one-hot",
        "speaks of values that are their own squares",
        _is_mended_by_a_square,
    ),
    _Caveat(
        r"true or false|(?:find|spot) the (?:error|mistake|flaw)s?",
        "says that formulas may be wrong on purpose",
        lambda link: link.verdict.is_flagged,
    ),
    _Caveat(
        r"(?:any|arbitrary|general|operator|spectral|induced|nuclear|maximum) (?:norm|inner product)",
        "speaks of another norm or inner product",
        lambda link: any(part.is_a("bracket", "||", "<") for part in link.tree.walk()),
    ),
    _Caveat(r"row vectors|vectors (?:\w+ ){1,3}rows", "takes vectors to be rows", _is_about_shapes, is_convention=True),
    _Caveat(
        r"element-?wise|component-?wise|entry-?wise|broadcast\w*", "speaks of operations on entries", _is_about_shapes
    ),
)
_LOOSE = re.compile(
    r"\b(?:up to|ignor\w+|omit\w*|neglect\w*|drop\w*|discard\w*|absorb\w*|held|holding|approximat\w+)\b"
)
_SPREAD = re.compile(
    r"(?<!inverse )\b(?:deviation|precision|scale)(?: parameter| matrix)? §"
    r"|§ (?:is|be|denotes) (?:the|an?|its) (?:deviation|precision|scale)\b"
)
_PATTERNS = [re.compile(rf"(?<![\w-])(?:{each.words})(?![\w-])") for each in _CAVEATS]


class Caveats:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._obscure = ObscureNames(context)
        self._general: dict[_Caveat, int] = {}
        self._spreads: set[str] = set()  # names that are called a precision, a scale or a standard deviation
        self._functions: dict[str, int] = {}  # the y of y(x), with the section that wrote it
        self._is_loose = False  # the sentence at hand owns up to leaving something out
        self._named: dict[tuple[_Caveat, str], int] = {}  # with the section in which they hold

    def hear(self, said: Said) -> None:
        text = " ".join(word if isinstance(word, str) else "§" for word in said.words)
        self._obscure.hear(said, text)
        slots = [word for word in said.words if not isinstance(word, str)]
        inline = (chain for slot in slots if not slot.displayed for chain in said.formulas[slot.key][1])
        for call in filter(None, (head(side) for chain in inline for side in chain.sides)):
            if call.arguments and all(map(head, call.arguments)):
                self._functions[call.whole] = self.context.section
        self._is_loose = bool(_LOOSE.search(text))
        for spread in _SPREAD.finditer(text):
            slot = slots[
                text.count("§", 0, spread.end()) - 1 if spread[0].endswith("§") else text.count("§", 0, spread.start())
            ]
            self._spreads.update(name for chain in said.formulas[slot.key][1] for name in subjects(chain.sides[0]))
        for caveat, pattern in zip(_CAVEATS, _PATTERNS, strict=True):
            if not (match := pattern.search(text)):
                continue
            first = text.count("§", 0, match.start())
            meant = slots[first : first + match[1].count("§")] if pattern.groups else slots
            sides = [chain.sides[0] for slot in meant for chain in said.formulas[slot.key][1]]
            if caveat.is_convention or not sides:
                self._general[caveat] = self.context.section
                continue
            # L(w) shows what it depends on.
            shown = (side for side in sides if not pattern.groups or side.bare.kind != "run")
            self._named.update({(caveat, name): self.context.section for name in variables(*shown)})

    def heed(self, link: Link) -> None:
        if link.verdict is not Verdict.PROVED and not link.verdict.is_flagged:
            return
        if why := self._against(link):
            reason = f"a sentence {why}, which is not read"
        elif link.trial and (name := self._obscure.held_constant(link.trial)):
            reason = f"`{name}` may not be a constant, and its definition or law was not read"
        else:
            return
        link.trial = link.report = None
        link.settle(Verdict.UNKNOWN, reason)

    def _against(self, link: Link) -> str | None:
        if self._is_loose and link.verdict.is_flagged:
            return "says that something is left out"
        step = link.trial.reading.step if link.trial and link.trial.reading else None
        for law in (part for part in (walk(step) if step and self._spreads else ()) if isinstance(part, Law)):
            if (
                law.name in ("normal", "gamma", "exponential")
                and getattr(law.parameters[-1], "name", "") in self._spreads
            ):
                return f"gives the {law.name} law another kind of parameter"
        loose = [name for name in variables(link.tree) if not self.context.introduces(name, "definition")]
        if step and has_derivative(link.tree):
            bare = {each.name for each in free_symbols(step.claim) if not each.parameters}.intersection(loose)
            if any(name == "Z" or self._functions.get(name) == self.context.section for name in bare):
                return "shows a symbol to be a function"
            if link.verdict.is_flagged and self._has_tied_argument(link.tree):
                return "ties the arguments of a partial derivative together"
        for caveat in _CAVEATS:
            is_named = any(self._named.get((caveat, name)) == self.context.section for name in loose)
            is_general = caveat in self._general and (
                caveat.is_convention or self._general[caveat] == self.context.section
            )
            if (is_named or is_general) and caveat.touches(link):
                return caveat.says
        return None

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
