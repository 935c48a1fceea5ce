"""The book as one LaTeX source."""

from collections.abc import Sequence

from derivations.report.pages.as_tex import tex, text

from .chapters import PREFACE, SUBTITLE, TABLE_HEADING, TITLE, Chapter
from .comparisons.table import COLUMNS

_FRONT = r"""\hypersetup{pdftitle={%s}}
{\centering\Huge\bfseries %s\par\medskip\Large\mdseries %s\par}
\bigskip

%s

{\parskip=0pt\tableofcontents}
\clearpage"""


def source(chapters: Sequence[Chapter]) -> str:
    """It includes each figure from the file `NAME.pdf` beside it."""
    ends = {each.page.name: _end(each) for each in chapters}
    front = _FRONT % (TITLE, TITLE, SUBTITLE, "\n\n".join(map(text, PREFACE)))
    return tex([each.page for each in chapters], front, lambda page: ends[page.name])


def _end(chapter: Chapter) -> str:
    head, *rows = (
        " & ".join(map(text, cells)) + r" \\" for cells in (COLUMNS, *(each.cells() for each in chapter.table.lines))
    )
    table = "\n".join([r"\begin{tabular}{lrrr}\hline", head, r"\hline", *rows, r"\hline\end{tabular}"])
    parts = [rf"\exhibit{{\subsection*{{{TABLE_HEADING}}}{text(chapter.table.caption)}\par\medskip\centering{table}}}"]
    if chapter.figure:
        caption = rf"{{\small\textbf{{Figure.}} {text(chapter.figure.caption)}\par}}"
        parts.append(rf"\exhibit{{\centering\includegraphics[scale=0.9]{{{chapter.page.name}.pdf}}\par{caption}}}")
    return "\n".join(["", *parts, r"\bigskip"])
