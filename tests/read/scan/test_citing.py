import pytest

from derivations.read.scan import Prose, Reference, scan_text
from tests.read.scan.scanned import scan_project


def cited(document):
    """The text that each reference of the prose means."""
    pieces = (piece for block in document.blocks if isinstance(block, Prose) for piece in block.pieces)
    found = (document.cited(piece.label) for piece in pieces if isinstance(piece, Reference))
    return [each and each.formula.text[each.start : each.end].strip() for each in found]


@pytest.mark.parametrize(
    ("display", "mention"),
    [
        ("$$a = b$$ (sum)", "{eq}`sum`"),
        ("```{math}\n:label: sum\na = b\n```", "[](#sum)"),
        ("$$a = b$$ {#eq-sum}", "@Eq-sum"),
        ("$$a = b$$ {#eq:sum}", "@eq:sum"),
        ("$$a = b$$\n:eqlabel:`eq_sum`", ":eqref:`eq_sum`"),
        (r"$$a = b (\#eq:sum)$$", r"\@ref(eq:sum)"),
        (r"$$a = b \label{sum}$$", r"$\eqref{sum}$"),
        (r"$$a = b \tag{2.1}$$", "(2.1)"),
        (r"$$a = b \tag{4}$$", "Eq. 4"),
        (r"$$a = b \tag{$*$}$$", "$(*)$"),
    ],
)
def test_a_reference_leads_to_its_formula(display, mention):
    assert cited(scan_text(f"{display}\n\nBy {mention}, and f(4) or (7), we are done.")) == ["a = b"]


def test_a_number_typed_at_the_end_of_a_row_is_a_label():
    assert cited(scan_text("$$a = b \\qquad (1)$$\n\n(1) First we use (1).")) == [r"a = b \qquad (1)"]


@pytest.mark.parametrize(
    ("display", "rows"),
    [
        (r"\begin{align} a &= b \label{x} \\ c &= d \end{align}", "a &= b"),
        (r"\begin{align} a &= b \\ c &= \begin{pmatrix} 1 \\ 2 \end{pmatrix} \label{x} \end{align}", "c &= \\begin{p"),
        (r"\begin{equation} \label{x} \begin{split} a &= b \\ &= c \end{split} \end{equation}", r"\begin{split} a"),
        (r"\begin{equation} \begin{split} a &= b \\ &= c \end{split} \label{x} \end{equation}", r"\begin{split} a"),
    ],
)
def test_a_label_names_its_own_row(display, rows):
    (found,) = cited(scan_text(display + r" See \cref{x}.", "notes.tex"))
    assert found.startswith(rows)
    assert "c &= d" not in found


def test_a_number_that_comes_again_means_the_last_formula_before():
    document = scan_text(r"$$a \tag{1}$$ $$b \tag{1}$$ $$c \overset{(1)}{=} d$$ $$e \tag{1}$$")
    citing = list(document.formulas())[2]
    assert [label.name for label in citing.citations] == ["1"]
    assert document.cited("1", before=citing).formula.text == "b"


@pytest.mark.parametrize(
    "files",
    [
        {
            "one.tex": r"By \eqref{far} and \eqref{none}.",
            "two.tex": r"\[a = \f \label{far}\]",
            "main.tex": r"\documentclass{book}\def\f{b}\begin{document}\include{one}\include{two}",
        },
        {
            "a/one.qmd": "By @eq-far and @eq-twice.",
            "b/two.qmd": "$\\def\\f{b}$\n\n$$a = \\f$$ {#eq-far}\n\n$$c$$ {#eq-twice}",
            "three.qmd": "$$d$$ {#eq-twice}",
        },
    ],
)
def test_a_reference_leads_into_another_file(tmp_path, files):
    document = scan_project(tmp_path, files)
    assert cited(document) == ["a = b", None]
    assert tmp_path / list(files)[1] in document.dependencies
