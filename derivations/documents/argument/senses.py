"""Notation that has a second common sense. A verdict that rests on the first is withheld."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from derivations import terms as t
from derivations.check import Verdict

from .links import Link

_COMPOSITION = re.compile(r"(?<![A-Za-z_])[fgh]\s*(?:\\circ|∘)")
_CONFUSION_COUNT = re.compile(r"(?<![A-Za-z\\{])(?:TP|FP|TN|FN)(?![A-Za-z])")
_SIGMA_FOR_SUM = re.compile(r"\\Sigma_\{?[ijkn]\b")
_ANY_CONSTANT = re.compile(r"\+\s*[Cc]\s*$")
_MIXED_NUMBER = re.compile(r"(?<![\w^_.])\d+\s*\\[dt]?frac\s*\{?\d")


def _texts(link: Link) -> tuple[str, str]:
    return link.text(link.left), link.text(link.right)


def _shows(pattern: re.Pattern[str], link: Link) -> bool:
    return any(map(pattern.search, _texts(link)))


def _shows_with_scalars(pattern: re.Pattern[str], letters: Iterable[str], link: Link) -> bool:
    return link.guesses_a_scalar(letters) and _shows(pattern, link)


def _has_random_parameter(link: Link) -> bool:
    if link.reading is None or not isinstance(claim := link.reading.step.claim, t.Distributed):
        return False
    laws = (given.statement for given in link.reading.step.givens)
    random = {t.base_symbol(law.variable) for law in laws if isinstance(law, t.Random)}
    return link.verdict is Verdict.SUSPECT and not claim.given and not random.isdisjoint(t.free_symbols(claim.law))


def _is_cross_product(link: Link) -> bool:
    is_clash = link.trial is not None and link.trial.outcome.verdict is Verdict.ILL_FORMED
    return is_clash and any(part.is_a("times", "times") for part in link.tree.walk())


def _is_school_arithmetic(link: Link) -> bool:
    is_ratio = ":" in link.stated.formula.text.replace(":=", "").replace("=:", "")
    is_numeric = not any(part.kind == "name" for part in link.tree.walk())
    return is_numeric and (is_ratio or _shows(_MIXED_NUMBER, link))


_Sense = tuple[str, Callable[[Link], bool]]
_OF_ANY: tuple[_Sense, ...] = (
    ("a composition of functions is not read", partial(_shows_with_scalars, _COMPOSITION, "fgh")),
    ("`TP`, `FP`, `TN` and `FN` may be names, and not products", partial(_shows_with_scalars, _CONFUSION_COUNT, "TF")),
    (r"`\Sigma` may stand for `\sum`", partial(_shows_with_scalars, _SIGMA_FOR_SUM, [r"\Sigma"])),
)
_OF_FLAGGED: tuple[_Sense, ...] = (
    ("its law may be meant given the random values in it", _has_random_parameter),
    (r"`\times` may be a cross product", _is_cross_product),
    ("a ratio or a mixed number is not read", _is_school_arithmetic),
    (
        "the constant may differ between the sides",
        lambda link: link.verdict is Verdict.SUSPECT and all(map(_ANY_CONSTANT.search, _texts(link))),
    ),
)


def other_sense(link: Link) -> str | None:
    senses = _OF_ANY + _OF_FLAGGED if link.verdict.is_flagged else _OF_ANY
    return next((reason for reason, applies in senses if applies(link)), None)
