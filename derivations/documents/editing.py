"""Applying fixes to the author's files, keeping every other byte."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from derivations.check.results import Fix, StepResult
from derivations.read.scan import Source, UnreadableFile
from derivations.read.scan.files import read_bytes
from derivations.read.scan.traced import Traced

_LINE_END = re.compile(r"\r\n?")
_JSON_STRING = re.compile(r'"(?P<content>(?:[^"\\]++|\\.)*+)"(?P<key>\s*:)?')
_JSON_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_MARK = "\ufeff"


@dataclass(frozen=True)
class Rewrite:
    """A file's whole content before and after its fixes."""

    file: str
    before: bytes
    after: bytes
    count: int

    def is_current(self) -> bool:
        return read_bytes(Path(self.file)) == self.before


def fixable(steps: Iterable[StepResult]) -> dict[str, list[StepResult]]:
    """By file, the steps that are certainly wrong and have a fix. That of a `suspect` step is the author's to judge."""
    files = defaultdict(list)
    for step in steps:
        if step.fix and step.verdict.is_wrong and not step.expected:
            files[step.file].append(step)
    return files


def rewrite(file: str, steps: Iterable[StepResult]) -> Rewrite:
    """Of fixes that overlap or touch, the first is taken. Raises `UnreadableFile` if the file has changed."""
    before = read_bytes(Path(file))
    try:
        raw = before.decode("utf-8")  # the byte-order mark is one of the bytes to keep
        edits = sorted(_edits(raw, {(step.cell, step.fix) for step in steps if step.fix}))
    except (ValueError, LookupError, TypeError) as error:
        raise UnreadableFile("has changed since it was checked") from error
    parts, done = [], -1
    for start, end, new in edits:
        if start > done:
            parts.append(raw[max(done, 0) : start] + new)
            done = end
    return Rewrite(file, before, ("".join(parts) + raw[max(done, 0) :]).encode("utf-8"), len(parts))


def _edits(raw: str, fixes: set[tuple[int | None, Fix]]) -> Iterable[tuple[int, int, str]]:
    cells = {cell for cell, _ in fixes}
    texts = {None: Traced.original(raw)[int(raw.startswith(_MARK)) :]} if None in cells else _cell_texts(raw, cells)
    for cell, text in texts.items():
        line_end = match[0] if (match := _LINE_END.search(text.text)) else "\n"
        text = text.sub(_LINE_END, "\n")
        source = Source("", text.text)
        for fix in (fix for place, fix in fixes if place == cell):
            start = source.offset(fix.line, fix.column)
            if not text.text.startswith(fix.old, start):
                raise ValueError(fix.old)
            head = len(os.path.commonprefix([fix.old, fix.new]))
            tail = len(os.path.commonprefix([fix.old[head:][::-1], fix.new[head:][::-1]]))
            first, last = start + head, start + len(fix.old) - tail
            new = fix.new[head : len(fix.new) - tail].replace("\n", line_end)
            span = text.origin(first, last) if first < last else (text.ends[first - 1],) * 2
            yield span[0], span[1], new if cell is None else json.dumps(new, ensure_ascii=False)[1:-1]


def _cell_texts(raw: str, numbers: set[int | None]) -> dict[int | None, Traced]:
    """The text of each of these cells, traced to the notebook's JSON.

    Each string is swapped for its span, so that the JSON parser itself says which strings make up a cell.
    """
    skeleton = _JSON_STRING.sub(lambda m: m[0] if m["key"] else f'"{m.start("content")} {m.end("content")}"', raw)
    cells = json.loads(skeleton.removeprefix(_MARK))["cells"]
    texts: dict[int | None, Traced] = {}
    for number in filter(None, numbers):
        lines = cells[number - 1]["source"]
        spans = [tuple(map(int, line.split())) for line in (lines if isinstance(lines, list) else [lines])]
        escaped = Traced.join(Traced.original(raw[start:end], start) for start, end in spans)
        texts[number] = escaped.sub(_JSON_ESCAPE, lambda match: json.loads(f'"{match[0]}"'))
    return texts
