"""`derivations: ignore`, and edits that keep what the author wrote around a formula's mathematics."""

import re

import pytest

from derivations.read.scan import comment, scan_text


def silenced(text, name, code="sides-differ"):
    """The digits that stand after the signs that are silenced."""
    signs = ((each, sign) for each in scan_text(text, name).formulas() for sign in re.finditer(r"= (\d)", each.text))
    return "".join(sign[1] for formula, sign in signs if formula.silences(*sign.span(), code))


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.tex"])
@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("$$a = 1$$\n\n@\n$$a = 2 \\\\ b = 3$$\n\n$$a = 4$$", "23"),
        ("@\nWith $x$ we get\n$$a = 1$$", "1"),
        ("@\nSo $a = 1$ and $b = 2$.\nThen $c = 3$.", "12"),
        ("$$a = 1$$ @\n\n$$a = 2$$", "1"),
        ("So $a = 1$. @\n\n$$a = 2$$", "1"),
        ("$$\na = 1 \\\\ % derivations: ignore\nb = 2\n$$", "1"),
        ("$$\na = 1 \\\\\nb = 2 % derivations: ignore\n\\\\ c = 3\n$$", "2"),
        ("$$\na = 1 \\\\\n% derivations: ignore\nb = 2 \\\\\nc = 3\n$$", "2"),
    ],
)
def test_ignore_is_about_the_next_formula_or_its_own_row(text, digits, name):
    (source,) = scan_text("", name).sources
    assert silenced(text.replace("@", comment(source, "derivations: ignore")), name) == digits


@pytest.mark.parametrize(("code", "digits"), [("shapes", "1"), ("sides-differ", "1"), ("other", ""), (None, "1")])
def test_ignore_may_name_codes(code, digits):
    assert silenced("<!-- derivations: ignore[shapes, sides-differ] -->\n$$a = 1$$", "a.md", code) == digits


MACROS = "\\def\\A{\\mathbf{A}}\\def\\B{\\mathbf{B}}\\def\\T{^\\top}\\def\\nrm#1{\\|#1\\|}\n"


@pytest.mark.parametrize(
    ("written", "old", "new", "mended"),
    [
        (r"\A\T\B", r"\mathbf{A}^\top\mathbf{B}", r"\mathbf{B} \mathbf{A}^\top", r"\B \A\T"),
        (r"\nrm{\A} + x", "x", r"\|\mathbf{A}\|", r"\nrm{\A} + \nrm{\A}"),
        (r"\A + x", "x", r"\mathbf{A}x", r"\A + \A x"),
        ("x \\label{l} \\\\ % why\n& + y", r"x  \\ & + y", r"y \\ & + x", "y \\label{l} \\\\ % why\n& + x"),
        ("x % why\n + y", "x + y", "z", "z % why\n "),
        ("x \\\\\n & + y + z", "x \\\\\n & + y", "x", "x \\\\\n &  + z"),
    ],
)
def test_an_edit_keeps_macros_labels_comments_and_breaks(written, old, new, mended):
    text = f"{MACROS}\\[ {written} \\]"
    (formula,) = scan_text(text, "a.tex").formulas()
    start = formula.text.index(old)
    edit = formula.edit(start, start + len(old), new)
    at = formula.source.offset(edit.line, edit.column)
    after = text[:at] + edit.new + text[at + len(edit.old) :]
    assert after == f"{MACROS}\\[ {mended} \\]"
    (again,) = scan_text(after, "a.tex").formulas()
    assert "".join(formula.text_after(edit).split()) == "".join(again.text.split())
