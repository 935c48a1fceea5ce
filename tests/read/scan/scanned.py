"""Short views of a scanned document."""

from derivations.read.scan import Display, Prose, scan_file


def displays(document):
    return [" ".join(block.formula.text.split()) for block in document.blocks if isinstance(block, Display)]


def inlines(document):
    pieces = (piece for block in document.blocks if isinstance(block, Prose) for piece in block.pieces)
    return [piece.text for piece in pieces if hasattr(piece, "text")]


def write_project(folder, files):
    """Gives the path of the first of the files."""
    for name, text in {"pyproject.toml": "", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def scan_project(folder, files):
    """Scans the first of the files."""
    return scan_file(write_project(folder, files))
