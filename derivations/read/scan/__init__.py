"""Markdown, LaTeX and notebooks to prose and formulas, with their places in the author's files."""

from .document import (
    Aside,
    Begin,
    Block,
    Cited,
    Display,
    Document,
    End,
    Formula,
    Heading,
    Label,
    Prose,
    Reference,
    Source,
    UnreadableFile,
    comment,
)
from .files import SUFFIXES, Files
from .scanning import Surroundings, read_sources, scan_file, scan_text

__all__ = [
    "SUFFIXES",
    "Aside",
    "Begin",
    "Block",
    "Cited",
    "Display",
    "Document",
    "End",
    "Files",
    "Formula",
    "Heading",
    "Label",
    "Prose",
    "Reference",
    "Source",
    "Surroundings",
    "UnreadableFile",
    "comment",
    "read_sources",
    "scan_file",
    "scan_text",
]
