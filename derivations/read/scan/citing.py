"""From a reference to the formula that it means, in this document or in another of the project."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .document import Block, Cited, Document, Formula, Prose, Reference
from .files import Files
from .labels import NUMBER, row_at

_BY_NUMBER = re.compile(
    rf"(?<![\w)])\((?P<bracketed>{NUMBER})\)|(?:\b[Ee]q(?:uations?|n?s?\.?)\s)(?P<bare>{NUMBER})(?!\w)"
)
_IS_NUMBER = re.compile(NUMBER)
_DEFINED = re.compile(r"(?:\\label\{|\{#|:(?:label|name): *|:eqlabel:`|\$\$ *\(|\(\\+#)([^\s{}()`\\\"]{1,200})")
# Most labels of a book are of these kinds, and each file that is cited must be scanned.
_NO_FORMULA = re.compile(r"(?:(?:sub)*sec|chap|ch|fig|tab|tbl|alg|app|thm|lem|def|cor|prop|lst)[a-z]*[:_-]")


def labelled(document: Document) -> dict[str, tuple[Cited, ...]]:
    found: defaultdict[str, list[Cited]] = defaultdict(list)
    for formula in document.formulas():
        for label in formula.labels:
            found[label.name].append(Cited(formula, *row_at(formula.text, label.offset)))
    return {name: tuple(each) for name, each in found.items()}


def with_references(document: Document) -> Document:
    """With its table of labels, and with "(3)" as a reference where a formula has that number."""
    table = labelled(document)
    numbers = set(filter(_IS_NUMBER.fullmatch, table))
    blocks = tuple(_numbered(block, numbers) for block in document.blocks) if numbers else document.blocks
    return replace(document, blocks=blocks, labelled=table)


def _numbered(block: Block, numbers: set[str]) -> Block:
    if not isinstance(block, Prose):
        return block
    return replace(block, pieces=tuple(each for piece in block.pieces for each in _split(piece, numbers)))


def _split(piece: str | Formula | Reference, numbers: set[str]) -> Iterator[str | Formula | Reference]:
    if isinstance(piece, Formula) and piece.text[0] + piece.text[-1] == "()" and piece.text[1:-1] in numbers:
        piece = Reference(piece.text[1:-1])
    if isinstance(piece, str):
        done = 0
        for found in _BY_NUMBER.finditer(piece):
            number = found["bracketed"] or found["bare"]
            opens_item = not piece[: found.start()].strip() and piece[found.end() :].lstrip()[:1].isupper()
            if number in numbers and not opens_item:
                yield piece[done : found.start() if found["bracketed"] else found.start("bare")]
                yield Reference(number)
                done = found.end()
        piece = piece[done:] if done else piece
    yield piece


def missing_labels(document: Document) -> list[str]:
    """Those that the document cites and lacks, and that a formula elsewhere may have."""
    pieces = (piece for block in document.blocks if isinstance(block, Prose) for piece in block.pieces)
    names = [piece.label for piece in pieces if isinstance(piece, Reference)]
    names += [label.name for formula in document.formulas() for label in formula.citations]
    return [
        name
        for name in dict.fromkeys(names)
        if name not in document.labelled and not _IS_NUMBER.fullmatch(name) and not _NO_FORMULA.match(name)
    ]


def files_by_label(files: Files, paths: tuple[Path, ...]) -> dict[str, list[Path]]:
    found: defaultdict[str, list[Path]] = defaultdict(list)
    for path in paths:
        for name in dict.fromkeys(_DEFINED.findall(files.skim(path))):
            found[name].append(path)
    return dict(found)
