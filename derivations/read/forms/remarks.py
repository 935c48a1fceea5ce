"""The reasons that a display gives beside its rows: \\text{(since $A$ is symmetric)}."""

import re
from collections.abc import Iterator

from ..prose import Cue, Sentence, Slot, cue_at, phrases, sentences

_WITH_FORMULAS = re.compile(r"\\(?:text|textrm|mbox)\s*\{((?:[^{}$]*+\$[^$]++\$)++[^{}$]*+)\}")
_INLINE = re.compile(r"\$([^$]+)\$")


def reasons(display: str, is_calculation: bool) -> Iterator[Sentence]:
    """Each as a sentence. Its formulas are padded, so that their parts keep their places in the display.

    With no word such as "since", a remark beside a single relation may be its proviso, and holds nowhere else.
    """
    for remark in _WITH_FORMULAS.finditer(display):
        pieces: list[str | Slot] = []
        at = remark.start(1)
        for key, inline in enumerate(_INLINE.finditer(display, *remark.span(1))):
            pieces += display[at : inline.start()], Slot(key, " " * inline.start(1) + inline[1])
            at = inline.end()
        sentence = next(sentences([*pieces, display[at : remark.end(1)]]))
        is_aside = is_calculation and remark[1].lstrip().startswith("(")
        cues = {cue_at(sentence, at) for at, each in enumerate(sentence) if isinstance(each, Slot)}
        if (is_aside or sentence[0] in phrases.SIDE_CONDITIONS[Cue.QUOTE]) and cues <= {Cue.NONE, Cue.QUOTE}:
            yield sentence
