"""Markdown, LaTeX and notebooks to prose and formulas, with their places in the author's files."""

from .document import Begin, Block, Display, Document, End, Formula, Heading, Prose, Reference, Source, UnreadableFile
from .scanning import SUFFIXES, Surroundings, read_sources, scan_file, scan_text

__all__ = [
    "SUFFIXES",
    "Begin",
    "Block",
    "Display",
    "Document",
    "End",
    "Formula",
    "Heading",
    "Prose",
    "Reference",
    "Source",
    "Surroundings",
    "UnreadableFile",
    "read_sources",
    "scan_file",
    "scan_text",
]
