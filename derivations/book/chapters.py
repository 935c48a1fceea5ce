"""What the book and the site both show of a derivation."""

from dataclasses import dataclass

from derivations.catalog import SUMMARIES, derive
from derivations.report.page import Page

from .comparisons import EXPERIMENTS, Table, tabulate
from .comparisons.table import BATCHES, DRAWS
from .figures import FIGURES, Drawing, drawn

TITLE = "Derivations"
SUBTITLE = "Gaussians, graphical models and learning, with every step checked"
PREFACE = (
    "Each derivation is a short script, and these pages are its record. Beside each step stand its reason and the "
    "checker's verdict. “Proved” holds for all sizes and values that meet the givens, wherever both sides are "
    "defined. “Assumed” marks a definition or a hypothesis, and "
    "“tested” a step that held in every trial but has no proof. “Refuted” and “ill-formed” occur only among the "
    "pitfalls, which are wrong on purpose.",
    "Each derivation ends with a table, computed when these pages were built. Its symbolic column evaluates the "
    "derived formula, and its numeric column reaches the same quantity by another method. The Monte Carlo column "
    f"is the mean of {BATCHES} independent batches of {DRAWS:,} draws, with its standard error.",
)
TABLE_HEADING = "In numbers"


@dataclass(frozen=True)
class Chapter:
    page: Page
    summary: str
    table: Table
    figure: Drawing | None


def chapter(name: str) -> Chapter:
    figure = drawn(FIGURES[name]) if name in FIGURES else None
    return Chapter(derive(name).page, SUMMARIES[name], tabulate(EXPERIMENTS[name]()), figure)
