"""What the words before a formula say that it is for."""

import re
from enum import Enum, auto

from .sentences import Sentence, Slot


class Cue(Enum):
    NONE = auto()
    DEFINE = auto()  # "let", "define", "where"
    ASSUME = auto()  # "assume", "suppose", "subject to"
    CASE = auto()  # "if", "when": a hypothesis for this sentence and the next few
    SOLVE = auto()  # "setting this to zero"
    GOAL = auto()  # "show that": to be checked after its proof
    QUOTE = auto()  # "recall", "using"
    CONCLUDE = auto()  # "then", "we get"
    DENY = auto()  # "it is not true that", "a common mistake is"


_FORMULA = "§"
_PATTERNS = {
    Cue.GOAL: r"(?<!can )(?<!finally )(?<!we )(?:show|prove|verify|check)(?: that)?(?= §| :| that)|claim that|to show",
    Cue.DEFINE: r"let|let's say|define[sd]?|defining|definitions?|denot\w+|where|introduc\w+|call|set|setting"
    r"|take(?= §$)|substituting|(?<!can )writing|put|with",
    Cue.ASSUME: r"assum\w+|suppos\w+|subject-to|satisf\w+|constraints?|conditions?|requir\w+|must|impos\w+"
    r"|hypothes[ie]s|consider|^given|want|need|ensures?",
    Cue.CASE: r"if|iff|when|whenever|provided|case|unless|example"
    r"|(?<!arrive )(?<!arrives )(?<!look )at(?= §)|for(?= §)",
    Cue.QUOTE: r"recall\w*|know|known|using|fact|property|identity|relation|according|since|because|states?|note",
    Cue.CONCLUDE: r"then|thus|hence|therefore|so|consequently|have|get|gets|obtain\w*|gives?|giving|yield\w*"
    r"|becomes?|follows|impl(?:y|ies)|find|arrive|reads|finally|equals|rewritten|simplif\w+|reduces|leads",
}
_CUE = re.compile(
    "|".join(rf"(?P<{cue.name}>(?<![\w'-])(?:{pattern})(?![\w'-]))" for cue, pattern in _PATTERNS.items())
)
_SOLVING = re.compile(
    r"\b(?:set\w*|equat\w+|put\w*)\b.*\b(?:zero|0)\b|\bsolv(?:e|ing)\b|\bvanish|first-order cond|stationar"
    r"|\b(?:maximum|minimum|optimum) (?:occurs|is (?:attained|reached))|critical point"
    r"|(?:following|system of) (?:\w+ )?equations"
)
_DENYING = re.compile(
    r"\b(?:not (?:true|hold|the case|generally|always|in general)|false|wrong\w*|incorrect\w*|mistake\w*|tempting"
    r"|fallacy|erroneous\w*|whether|cannot (?:write|say|conclude)|disprove|event that)\b"
)
_DISCLAIMER = re.compile(r"\b(?:not|don't|doesn't|never|without|nor) (?:\w+ )?(?:assum|requir|suppos|need|claim)\w*")
_SUCH_THAT = re.compile(r"\b(?:let|exists?|find|choose|chosen|pick|any|all|some|there)\b[^¶]*(?<!, )(?:such|so) that")
_SOME_INDICES = re.compile(r"\s*[ijk]\s*(?:[<>]\s*[1-9ijk]|\\[lg]eq?\s*[2-9ijk]).*")
_RELATION = re.compile(r"[=<>]|\\[lgn]eq?(?![a-z])")
_LONGEST_LEAD = 60  # tokens; a sentence that runs through many displays is not read from its start for each


def cue_at(sentence: Sentence, position: int) -> Cue:
    """The cue for the formula at `position`. The nearest one wins."""
    lead = sentence[max(0, position - _LONGEST_LEAD) : position]
    text = " ".join(("¶" if token.displayed else _FORMULA) if isinstance(token, Slot) else token for token in lead)
    since_display = text.rpartition("¶")[2]
    trail = " ".join(token for token in sentence[position : position + 12] if isinstance(token, str))
    if _DENYING.search(since_display) or _DENYING.search(trail):
        return Cue.DENY
    if _is_one_of_several(sentence, position) or _is_for_some_only(sentence, position):
        return Cue.DENY
    if _DISCLAIMER.search(since_display.rpartition(",")[2]):
        return Cue.DENY
    if _SOLVING.search(since_display):
        return Cue.SOLVE
    cue, end = Cue.NONE, 0
    for match in _CUE.finditer(f"{text} {_FORMULA}"):
        assert match.lastgroup is not None
        found = Cue[match.lastgroup]
        if match[0] == "satisfies" and cue is Cue.NONE and not re.search("that|which", text[: match.start()]):
            continue  # "The optimum satisfies" is a claim
        # "Assume we have ..." and "let x follow ..." are still hypotheses, and "with" adds to what came before.
        carried_on = cue in (Cue.ASSUME, Cue.DEFINE, Cue.CASE, Cue.GOAL) and not _parted(text[end : match.start()])
        if not (carried_on and match[0] in ("have", "follows", "with", "for", "known", "equals", "at")):
            cue, end = found, match.end()
    if (such := _SUCH_THAT.search(text)) and such.end() >= end and cue is not Cue.GOAL:
        return Cue.ASSUME
    rest = text[end:]
    if cue in (Cue.DEFINE, Cue.CASE, Cue.QUOTE) and re.search(
        r"[,;¶] .*(?:[^\W\d_]{2}|[\u4e00-\u9fff])", re.sub(r"\band\b", "", rest)
    ):
        return Cue.NONE  # "With the density of x, the likelihood is": the cue belongs to an earlier clause
    return cue


def _is_one_of_several(sentence: Sentence, position: int) -> bool:
    """ "$a = 0$ or $b = 0$", "$x_i = 0$ for some $i$": neither can be taken for a fact."""
    own = sentence[position]
    if not isinstance(own, Slot) or own.displayed:
        return False
    before, after = sentence[max(0, position - 2) : position][::-1], sentence[position + 1 : position + 4]
    if any(each[:1] == ("or",) and _RELATION.search(getattr((*each, "")[1], "text", "")) for each in (before, after)):
        return True
    return after[:2] == ("for", "some") and getattr((*after, "")[2], "text", "")[:1] in ("i", "j", "k")


def _is_for_some_only(sentence: Sentence, position: int) -> bool:
    """ "$A_{ij} = 0$ for $i > j$", "$f(x) = x$ for small $x$"."""
    own, word, condition = (*sentence[position : position + 3], ".", ".")[:3]
    if (
        not isinstance(own, Slot)
        or own.displayed
        or "=" not in own.text
        or word not in ("for", "if", "when", "whenever")
    ):
        return False
    return (
        bool(_SOME_INDICES.fullmatch(condition.text))
        if isinstance(condition, Slot)
        else condition in ("small", "large")
    )


def is_disclaimer(sentence: Sentence) -> bool:
    """ "We do not assume that ..." """
    return bool(_DISCLAIMER.search(" ".join(word for word in sentence if isinstance(word, str))))


def _parted(words: str) -> bool:
    return any(mark in words for mark in ",;:¶")
