"""Text in which each character remembers the stretch of the author's file that it came from."""

import re
from array import array
from collections.abc import Callable, Iterable

from derivations.records import record


@record
class Traced:
    """Character `i` of `text` came from `starts[i]:ends[i]`: itself, or the whole call of the macro that made it."""

    text: str
    starts: "array[int]"
    ends: "array[int]"

    @staticmethod
    def original(text: str, start: int = 0) -> "Traced":
        offsets = array("i", range(start, start + len(text) + 1))
        return Traced(text, offsets[:-1], offsets[1:])

    @staticmethod
    def standing_for(text: str, start: int, end: int) -> "Traced":
        return Traced(text, array("i", [start]) * len(text), array("i", [end]) * len(text))

    @staticmethod
    def join(parts: Iterable["Traced"]) -> "Traced":
        texts, starts, ends = [], array("i"), array("i")
        for part in parts:
            texts.append(part.text)
            starts += part.starts
            ends += part.ends
        return Traced("".join(texts), starts, ends)

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.starts[part], self.ends[part])

    def __len__(self) -> int:
        return len(self.text)

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The least stretch of the file that holds all of `text[start:end]`, which must not be empty."""
        return min(self.starts[start:end]), max(self.ends[start:end])

    def made_by(self, first: int, last: int) -> tuple[int, int]:
        """The range of `text` that this stretch of the file made. If it made nothing, the place where it stands."""
        inside = [at for at in range(len(self)) if first <= self.starts[at] and self.ends[at] <= last]
        if inside:
            return inside[0], inside[-1] + 1
        at = next((at for at, start in enumerate(self.starts) if start >= last), len(self))
        return at, at

    def whole_calls(self, start: int, end: int) -> tuple[int, int]:
        """The least range around this one that is exactly what some stretch of the file expands to."""
        if start == end:
            if start in (0, len(self)) or self.ends[start - 1] <= self.starts[start]:
                return start, end
            start, end = start - 1, end + 1
        while (made := self.made_by(*self.origin(start, end))) != (start, end):
            start, end = made
        return made

    def strip(self) -> "Traced":
        start, end = len(self.text) - len(self.text.lstrip()), len(self.text.rstrip())
        return self if end - start == len(self.text) else self[start:end]

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str] | str) -> "Traced":
        """Like `pattern.sub`. A match that is replaced by itself keeps its places."""
        parts, done = [], 0
        for match in pattern.finditer(self.text):
            new = replace if isinstance(replace, str) else replace(match)
            if new != match[0]:
                parts += [self[done : match.start()], Traced.standing_for(new, *self.origin(*match.span()))]
                done = match.end()
        return Traced.join([*parts, self[done:]]) if parts else self
