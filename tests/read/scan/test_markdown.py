import json

import pytest

from derivations.read.scan import Begin, End, Heading, Prose, Reference, UnreadableFile, scan_text
from tests.read.scan.scanned import displays, inlines


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        "So\n$$\na = b\n$$\nholds.",
        r"\[ a = b \]",
        r"\\[ a = b \\]",
        "\\begin{equation}\na = b \\label{x}\n\\end{equation}",
        r"\begin{alignat*}{2} a = b \end{alignat*}",
        "> $$\n> a\n> = b\n> $$",
        "- item\n\n    $$a = b$$",
        "```math\na = b\n```",
        "```{math}\n:label: x\n\na = b\n```",
        "```{note}\n$$a = b$$\n```",
        "::: {.callout}\n$$a = b$$ {#eq-x}\n:::",
        "$$\na\n\n= b\n$$\n",
        "A stray $ sign.\n\n$$a = b$$",
        "---\ntitle: $$c = d$$\n---\n$$a = b$$",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_display_is_found_at_its_place(text, line_end):
    document = scan_text(text.replace("\n", line_end))
    assert displays(document) == ["a = b"]
    (formula,) = document.formulas()
    line, column = formula.position(formula.text.index("="))
    assert text.split("\n")[line - 1][column - 1 :].startswith("= b")
    assert not document.warnings


@pytest.mark.parametrize(
    "text",
    [
        "```python\n$$a = b$$\n```",
        "````\n```\n$$a = b$$\n````",
        "```{r}\nx$a = y$b\n```",
        "~~~\n$$a = b$$\n~~~",
        "Text.\n\n    echo $$a = b$$",
        "```{note}\n```\n% $$a = b$$",
        "`$$a = b$$`",
        "<!-- $$a = b$$ -->",
        "<pre>$$a = b$$</pre>",
        "{% highlight tex %}$$a = b$${% endhighlight %}",
        r"From $5 to $10, or \$a = b\$.",
    ],
)
def test_code_comments_and_prices_hold_no_formula(text):
    document = scan_text(text)
    assert (list(document.formulas()), document.warnings) == ([], ())


def test_inline_formulas():
    assert inlines(scan_text(r"$a$, \(b\), $`c`$, {math}`d` and $e\_f &lt; g$")) == ["a", "b", "c", "d", "e_f < g"]


def test_jekyll_writes_inline_formulas_with_two_dollars():
    document = scan_text("Let $$a$$ and $$b$$ be real, with $$a > 0$$ too.\n\n$$a = b$$\n")
    assert (inlines(document), displays(document)) == (["a", "b", "a > 0"], ["a = b"])


def test_an_unclosed_display_costs_only_itself():
    document = scan_text("$$a = b\n\nHere are some words.\n\n$$c = d$$")
    assert displays(document) == ["c = d"]
    assert document.warnings == ("the $$ at line 1 is never closed, so its formula was not checked",)


@pytest.mark.parametrize("opener", ["```", "<!--", "<pre>", "{% comment %}"])
def test_what_swallows_the_rest_of_the_file_is_named(opener):
    (warning,) = scan_text(f"Text.\n\n{opener}\n\n$$a = b$$").warnings
    assert warning == f"the {opener} at line 3 is never closed, so what follows it was not checked"


def test_nocheck_holds_for_one_display():
    assert [formula.nocheck for formula in scan_text("<!-- nocheck -->\n$$a$$\n\n$$b$$").formulas()] == [True, False]


def test_a_given_comment_is_hidden_prose():
    document = scan_text("<!-- given: $a > 0$ -->")
    assert ([block.hidden for block in document.blocks], inlines(document)) == ([True], ["a > 0"])


def test_headings_and_environments():
    blocks = scan_text("# One\n\nTwo\n---\n\n```{prf:lemma}\nText.\n```").blocks
    marks = [block for block in blocks if not isinstance(block, Prose)]
    assert marks == [Heading("One", 1), Heading("Two", 2), Begin("theorem"), End("theorem")]


@pytest.mark.parametrize(
    "text", ["$$a$$ (eq-x)\n\n{eq}`eq-x`", "$$a$$ {#eq-x}\n\n@eq-x", "$$a \\tag{eq-x}$$\n\n\\eqref{eq-x}"]
)
def test_labels_and_references(text):
    display, prose = scan_text(text).blocks
    assert [label.name for label in display.formula.labels] == ["eq-x"]
    assert Reference("eq-x") in prose.pieces


def test_a_notebook_counts_lines_within_its_markdown_cells():
    cells = [
        {"cell_type": "code", "source": ["$$x = y$$"]},
        {"cell_type": "markdown", "source": r"$\newcommand{\f}{b}$"},
        {"cell_type": "markdown", "source": ["So\n", r"$$a = \f$$"]},
    ]
    (formula,) = scan_text(json.dumps({"cells": cells}), "notes.ipynb").formulas()
    assert (formula.text, formula.source.cell, formula.position(2)) == ("a = b", 3, (2, 5))


@pytest.mark.parametrize(
    "text",
    ["", '{"cells": [', "[]", '{"cells": [1]}', '{"cells": [{"cell_type": "markdown", "source": 1}]}', "[" * 100_000],
    ids=len,
)
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(UnreadableFile, match="is not a notebook"):
        scan_text(text, "notes.ipynb")
