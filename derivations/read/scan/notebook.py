"""The Markdown cells of a Jupyter notebook."""

import json

from . import limits
from .document import Source, UnreadableFile


def markdown_cells(file: str, text: str) -> list[Source]:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise UnreadableFile(f"is not a notebook: its JSON is broken at line {error.lineno} ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise UnreadableFile("is not a notebook: its JSON passes the limit on nesting or on a number's size") from error
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise UnreadableFile("is not a notebook of format 4: it has no list of cells")
    sources = [
        Source.of(file, _text(cell.get("source", ""), number), number)
        for number, cell in enumerate(cells, 1)
        if cell.get("cell_type") == "markdown"
    ]
    if sum(len(source.text) for source in sources) > limits.FILE_BYTES:
        raise UnreadableFile(f"has more Markdown than the limit on file size ({limits.FILE_BYTES:,} characters)")
    return sources


def _text(source: object, number: int) -> str:
    lines = source if isinstance(source, list) else [source]
    if not all(isinstance(line, str) for line in lines):
        raise UnreadableFile(f"is not a notebook: the source of cell {number} is not text")
    return "".join(map(str, lines))
