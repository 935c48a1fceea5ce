"""Markdown, LaTeX and notebooks to prose and formulas, with their places in the author's files."""

from .document import Begin, Block, Display, Document, End, Formula, Heading, Prose, Reference, Source, UnreadableFile

__all__ = [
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
    "UnreadableFile",
]
