"""Jekyll's inline formulas, which have the delimiters of displays."""

import re
from dataclasses import replace

from .document import Block, Display, Formula, Prose
from .silencing import RELATION

_NEARBY = 200


def with_jekyll_inlines(blocks: list[Block]) -> list[Block]:
    """Jekyll writes inline formulas as `$$x$$` too. A file that does so shows it by lone symbols within its lines."""
    within = {id(block) for block in blocks if isinstance(block, Display) and _is_within_line(block.formula)}
    lone = sum(isinstance(b, Display) and id(b) in within and not RELATION.search(b.formula.text) for b in blocks)
    inline = sum(isinstance(p, Formula) for b in blocks if isinstance(b, Prose) and not b.hidden for p in b.pieces)
    if lone <= inline:
        return blocks
    runs: list[list[Block]] = []
    joins_next = False
    for block in blocks:
        joins_last = joins_next and isinstance(block, Prose)
        joins_next = False
        if isinstance(block, Display) and id(block) in within:
            before, after = _beside(block.formula)
            joins_last = _continues(before) and bool(runs) and isinstance(runs[-1][-1], Prose)
            joins_next = _continues(after)
            block = Prose((block.formula,))
        if joins_last:
            runs[-1].append(block)
        else:
            runs.append([block])
    return [_merged(run) for run in runs]


def _merged(run: list[Block]) -> Block:
    if not isinstance(run[0], Prose):
        return run[0]
    return replace(run[0], pieces=tuple(piece for block in run if isinstance(block, Prose) for piece in block.pieces))


def _beside(formula: Formula) -> tuple[str, str]:
    """The text on either side of a formula, each read outward from it."""
    text, (start, end) = formula.source.text, formula.extent
    return text[max(0, start - _NEARBY) : start][::-1], text[end : end + _NEARBY]


def _continues(side: str) -> bool:
    return re.match(r"[ \t]*\n[ \t]*[\n*+-]|[ \t]+[-*+][ \t]*\n", side) is None


def _is_within_line(formula: Formula) -> bool:
    start, end = formula.extent
    written = formula.source.text[start:end]
    is_plain = written.startswith("$$") and written.endswith("$$") and "\\\\" not in written
    return is_plain and any(re.match(r"[^\n]*?[^\W\d]", side) for side in _beside(formula))
