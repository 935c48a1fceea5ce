"""A pattern of the tables. Few sentences concern it, so it is compiled only once a text has words that it needs."""

import re
from collections.abc import Iterator
from functools import cached_property

_PIECE = re.compile(r"([a-z§¶ ,'-]+|\\.|\[[^\]]*\]|\{[\d,]*\}|\((?:\?(?::|P<\w+>|<?[=!]|\(\w+\)))?|.)([?*]|\{0,\d*\})?")
_Needs = tuple[str, ...]  # one of these stands in every match; with "", nothing is known


class Phrase:
    """It starts and ends at whole words. Compiling all phrases would take longer than checking a short note."""

    def __init__(self, source: str) -> None:
        self._source = source
        self.pattern = rf"(?<![\w'-])(?:{source})(?![\w'-])"

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    @cached_property
    def _needs(self) -> _Needs:
        return _needed(iter(_PIECE.findall(self._source)))[0]

    def _may_match(self, text: str) -> bool:
        return any(map(text.__contains__, self._needs))

    def search(self, text: str, *within: int) -> re.Match[str] | None:
        return self.compiled.search(text, *within) if self._may_match(text) else None

    def match(self, text: str, *within: int) -> re.Match[str] | None:
        return self.compiled.match(text, *within) if self._may_match(text) else None

    def finditer(self, text: str, *within: int) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text, *within) if self._may_match(text) else iter(())


def _needed(pieces: Iterator[tuple[str, str]]) -> tuple[_Needs, bool]:
    """Of the alternatives up to the closing bracket, and whether a mark after that makes them optional."""
    earlier: _Needs = ()
    best: _Needs = ("",)
    for piece, optional in pieces:
        found: _Needs = ("",)
        if piece == ")":
            return earlier + best, bool(optional)
        if piece == "|":
            earlier, best = earlier + best, found
        elif piece[0] == "(":
            inner, is_optional = _needed(pieces)
            is_consumed = piece in ("(", "(?:") or piece.startswith("(?P")
            found = inner if is_consumed and not is_optional else found
        elif piece[0].isalpha() or piece[0] in "§¶ ,'-":
            found = (piece[:-1] if optional else piece,)
        best = max(best, found, key=_rarity)
    return earlier + best, False


def _rarity(needs: _Needs) -> int:
    return min(map(len, needs))
