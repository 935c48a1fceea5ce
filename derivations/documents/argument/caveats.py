"""Sentences that change what formulas mean in a way that is not read. Steps that they touch get no verdict."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from derivations.check import Verdict
from derivations.read.formula import Syntax
from derivations.read.meaning import head
from derivations.read.meaning.names import is_capital
from derivations.terms import Block, free_symbols, walk

from .context import Context
from .forms import has_derivative, has_moment, is_number, variables
from .letters import Letters
from .links import Link
from .obscure import ObscureNames
from .outline import Said
from .senses import other_sense


def _needs_base_of_logarithm(link: Link) -> bool:
    has_log = any(part.is_a("operator", "log") for part in link.tree.walk()) and r"\ln" not in link.text(link.tree)
    return has_log and (
        link.verdict.is_flagged or has_derivative(link.tree) or any(map(_is_exponential, link.tree.walk()))
    )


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


def _has_blocks_of_scalars(link: Link) -> bool:
    if link.reading is None:
        return False
    blocks = (part for part in walk(link.reading.step.claim) if isinstance(part, Block))
    return link.guesses_a_scalar(each.name for block in blocks for each in free_symbols(block) if is_capital(each.name))


def _bounds_a_probability(link: Link) -> bool:
    is_taken = any("mass function" in use and "taken" in use for use in link.result().uses)
    return is_taken and link.sign.text != "=" and (is_number(link.left) or is_number(link.right))


def _applies_d(link: Link) -> bool:
    return link.guesses_a_scalar(["D"]) and bool(_D_OF.search(link.text(link.tree)))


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
        r"log\w* .{0,200}base (?:2|10|two|ten|§)|base[ -](?:2|10|two|ten|§) log\w*",
        "sets the base of logarithms",
        _needs_base_of_logarithm,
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
    _Caveat(r"(?:block|partitioned) matri\w+", "speaks of blocks, whose shapes are not given", _has_blocks_of_scalars),
    _Caveat(r"density|densities|pdf", "speaks of a density, which may exceed 1", _bounds_a_probability),
    _Caveat(r"variance|方 差", "speaks of a variance, for which `D` may stand", _applies_d),
    _Caveat(r"(?:outer|cross|vector) product|by convention", "speaks of another operation", _is_about_shapes),
    _Caveat(r"implicit(?:ly)? differentiat\w+", "ties variables together", lambda link: has_derivative(link.tree)),
    _Caveat(
        r"einstein\S*|summation convention",
        "sums over repeated indices",
        lambda link: link.verdict.is_flagged,
        is_convention=True,
    ),
    _Caveat(r"row vectors|vectors (?:\w+ ){1,3}rows", "takes vectors to be rows", _is_about_shapes, is_convention=True),
    _Caveat(
        r"element-?wise|component-?wise|entry-?wise|broadcast\w*", "speaks of operations on entries", _is_about_shapes
    ),
)
_LOOSE = re.compile(
    r"\b(?:up to|ignor\w+|omit\w*|neglect\w*|drop\w*|discard\w*|absorb\w*|held|holding|approximat\w+)\b"
)
_D_OF = re.compile(r"D\s*(?:\\left)?[(\[]")
_ANOTHER = re.compile(r"\b(?:ascent|descent|roots?|solutions|alternatively|the other|either)\b")
_PATTERNS = [re.compile(rf"(?<![\w-])(?:{each.words})(?![\w-])") for each in _CAVEATS]


class Caveats:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._obscure, self._letters = ObscureNames(context), Letters(context)
        self._general: dict[_Caveat, int] = {}
        self._is_loose = False  # the sentence at hand owns up to leaving something out
        self._is_another = False  # it may give a second value to a name, as for the other root
        self._named: dict[tuple[_Caveat, str], int] = {}  # with the section in which they hold

    def hear(self, said: Said) -> None:
        self._obscure.hear(said)
        self._letters.hear(said)
        text, slots = said.text, said.slots
        self._is_loose, self._is_another = bool(_LOOSE.search(text)), bool(_ANOTHER.search(text))
        if any(r"\mathbb{C}" in slot.text for slot in slots):
            text += " complex numbers"
        for caveat, pattern in zip(_CAVEATS, _PATTERNS, strict=True):
            if not (match := pattern.search(text)):
                continue
            first = text.count("§", 0, match.start())
            meant = slots[first : first + match[1].count("§")] if pattern.groups else slots
            sides = [chain.sides[0] for slot in meant for chain in said.formulas[slot.key][1]]
            if caveat.is_convention or not variables(*sides):
                self._general[caveat] = self.context.section
                continue
            # L(w) shows what it depends on.
            shown = (side for side in sides if not pattern.groups or side.bare.kind != "run")
            self._named.update({(caveat, name): self.context.section for name in variables(*shown)})

    def heed(self, link: Link) -> None:
        if link.verdict in (Verdict.ASSUMED, Verdict.UNKNOWN):
            return
        if sense := other_sense(link):
            reason = sense
        elif why := self._against(link):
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
        if self._is_another and link.verdict is Verdict.SUSPECT and not link.position and head(link.left):
            return "may give its left side another value"
        if why := self._letters.against(link):
            return why
        loose = [name for name in variables(link.tree) if not self.context.introduces(name, "definition")]
        for caveat in _CAVEATS:
            is_named = any(self._named.get((caveat, name)) == self.context.section for name in loose)
            is_general = caveat in self._general and (
                caveat.is_convention or self._general[caveat] == self.context.section
            )
            if (is_named or is_general) and caveat.touches(link):
                return caveat.says
        return None
