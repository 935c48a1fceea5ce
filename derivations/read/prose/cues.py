"""What the words before a formula say that it is for."""

import re

from . import phrases
from .phrases import Cue, Says
from .sentences import Sentence, Slot, masked

_SOME_INDICES = re.compile(r"\s*[ijk]\s*(?:[<>]\s*[1-9ijk]|\\[lg]eq?\s*[2-9ijk]).*")
_RELATION = re.compile(r"[=<>]|\\[lgn]eq?(?![a-z])")
_LONGEST_LEAD = 60  # tokens; a sentence that runs through many displays is not read from its start for each
_LONGEST_TRAIL = 12
_LONGEST_LOOP = 4
_OPEN_ENDED = (Cue.ASSUME, Cue.DEFINE, Cue.CASE, Cue.GOAL)


def cue_at(sentence: Sentence, position: int) -> Cue:
    """The cue for the formula at `position`. The nearest one wins."""
    lead = masked(sentence[max(0, position - _LONGEST_LEAD) : position])
    since_display = lead.rpartition("¶")[2]
    if _is_denied(sentence, position, since_display):
        return Cue.DENY
    if Says.SETS_TO_ZERO.pattern.search(since_display) or Says.POSES.pattern.search(since_display):
        if not _is_supposed(since_display):
            return Cue.SOLVE
    own = masked(sentence[position : position + 1])
    cue, word, end = _nearest(f"{lead} {own}".lstrip())
    if (such := phrases.SUCH_THAT.search(lead)) and such.end() >= end and cue is not Cue.GOAL:
        return Cue.ASSUME
    if cue is Cue.GOAL and sentence[position + 1 : position + 3] in (("is", "a"), ("is", "an"), ("is", "the")):
        return Cue.DEFINE  # "Show that $V = ...$ is a whitening matrix"
    rest = lead[end:]
    is_local = cue in (Cue.DEFINE, Cue.CASE, Cue.QUOTE) or (cue is Cue.ASSUME and word not in phrases.SUPPOSING_VERBS)
    if is_local and "¶" in rest and Says.SETS_TO_ZERO.pattern.search(lead):
        return Cue.NONE  # the rows after "setting this to zero" set nothing
    if is_local and phrases.NEW_CLAUSE.search(rest):
        return Cue.NONE  # "With the density of x, the likelihood is": the cue belongs to an earlier clause
    if is_local and own == "¶" and _ends_a_clause(cue, word, rest):
        return Cue.CONCLUDE  # "If x is random: ..."
    return cue


def _nearest(text: str) -> tuple[Cue, str, int]:
    """The last cue, with its word and where that ends."""
    cue, word, end = Cue.NONE, "", 0
    for match in phrases.CUE.finditer(text):
        assert match.lastgroup is not None
        if (
            match[0] == "satisfies"
            and cue not in _OPEN_ENDED
            and not phrases.RELATIVE_PRONOUN.search(text, 0, match.start())
        ):
            continue  # "The optimum satisfies" is a claim
        is_open = cue in _OPEN_ENDED and not any(mark in text[end : match.start()] for mark in ",;:¶")
        is_open &= not text.endswith("§ we ", 0, match.start())
        if is_open and cue is Cue.ASSUME and match.lastgroup == cue.name:
            end = match.end()
        elif not (is_open and match[0] in phrases.CARRIES_ON):
            cue, word, end = Cue[match.lastgroup], match[0], match.end()
    return cue, word, end


def _is_supposed(lead: str) -> bool:
    """ "Assume that the mean is zero: ..." sets nothing to zero."""
    return not phrases.SUPPOSING_VERBS.isdisjoint(lead.split())


def _ends_a_clause(cue: Cue, word: str, rest: str) -> bool:
    """Whether the words between a cue and a display are a whole clause, so that the display is the main one."""
    if cue is Cue.CASE:
        return (
            rest.endswith((",", ":")) or word not in phrases.CONDITIONALS or ("§" in rest and not rest.endswith("and"))
        )
    return cue is not Cue.QUOTE and rest.endswith(",") and (cue is Cue.ASSUME or "§" in rest)


def _is_denied(sentence: Sentence, position: int, lead: str) -> bool:
    trail = masked(sentence[position : position + _LONGEST_TRAIL])
    if trail.startswith("¶"):
        return _denies_display(lead, trail)
    unasserted = (Says.DENIAL, Says.QUESTION)
    if any(each.pattern.search(f"{lead} {trail}") for each in unasserted) or _is_disclaimed(lead, trail):
        return True
    limits = (_is_one_of_several, _is_for_some_only, _is_restricted, _is_an_end_of_a_loop)
    return any(each(sentence, position) for each in limits)


def _denies_display(lead: str, trail: str) -> bool:
    """A display is the main point of its sentence, so the words must be about it, and not about an earlier clause."""
    lead = lead[max((each.end() for each in phrases.MAIN_CLAUSE.finditer(lead)), default=0) :]
    if Says.DENIAL.pattern.search(f"{lead} {trail}") or trail.endswith("whether"):
        return True
    if question := Says.QUESTION.pattern.search(lead):
        return not lead.endswith(":") or bool(phrases.POINTS_AHEAD.search(lead, question.end()))
    return _is_disclaimed(lead, trail) and not phrases.DERIVES.search(lead.rpartition(",")[2])


def _is_restricted(sentence: Sentence, position: int) -> bool:
    """Whether the words beside an inline relation confine it to some indices, some outcomes or one case."""
    own = sentence[position]
    if not isinstance(own, Slot) or own.displayed:
        return False
    lead = masked(sentence[max(0, position - _LONGEST_TRAIL) : position])
    trail = masked(sentence[position + 1 : position + _LONGEST_TRAIL])
    if r"\sim" in own.text:
        return bool(phrases.IN_ONE_CASE.match(trail))
    if not _RELATION.search(own.text):
        return False
    is_of_one_member = "_" in own.text and phrases.ONE_INDEX.search(lead)
    return bool(phrases.CONFINED_AFTER.match(trail) or phrases.CONFINED_BEFORE.search(lead) or is_of_one_member)


def _is_an_end_of_a_loop(sentence: Sentence, position: int) -> bool:
    """ "from $t = 1$ to $t = n$", but not "from $x$ to $z = A x$"."""
    for start in range(max(0, position - _LONGEST_LOOP), position):
        if sentence[start] == "from" and "=" in getattr(sentence[start + 1], "text", ""):
            loop = phrases.RUNS_ON.match(masked(sentence[start : start + _LONGEST_LOOP + 1]))
            if loop and position - start <= loop[0].count(" "):
                return True
    return False


def _is_disclaimed(lead: str, trail: str) -> bool:
    return bool(Says.DISCLAIMER.pattern.search(f"{lead.rpartition(',')[2]} {trail[:1]}"))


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
    if not isinstance(own, Slot) or own.displayed or "=" not in own.text:
        return False
    if word not in ("for", "if", "when", "whenever"):
        return False
    if isinstance(condition, Slot):
        return bool(_SOME_INDICES.fullmatch(condition.text))
    return condition in ("small", "large")
