"""Short views of a scanned document."""

from derivations.read.scan import Display, Prose


def displays(document):
    return [" ".join(block.formula.text.split()) for block in document.blocks if isinstance(block, Display)]


def inlines(document):
    pieces = (piece for block in document.blocks if isinstance(block, Prose) for piece in block.pieces)
    return [piece.text for piece in pieces if hasattr(piece, "text")]
