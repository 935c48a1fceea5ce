import json

import pytest

from derivations.read.scan import Begin, Display, End, Heading, Prose, UnreadableFile, scan_text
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
        "> ~~~\n> never closed\n\n$$a = b$$",
        "1. item\n   > $$a\n   > = b$$",
        "!!! note\n\n    Text.\n\n    $$a = b$$",
        "<details>\n\n    $$a = b$$",
        "(a) First\n\n    $$a = b$$",
        "````{proof:lemma}\n```python\n$$c$$\n```\n$$a = b$$\n````",
        ":::{math}\na = b\n:::",
        "::: {.outer}\n::: {.inner}\n:::\n$$a = b$$\n:::",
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
        "Text %% $a = b$ %% more.\n\n%%\nA draft.\n\n$$a = b$$\n%%",
        "{/* $$a = b$$ */}",
        "<pre>$$a = b$$</pre>",
        "{% highlight tex %}$$a = b$${% endhighlight %}",
        r"From $5 to $10, or \$a = b\$.",
    ],
)
def test_code_comments_and_prices_hold_no_formula(text):
    document = scan_text(text)
    assert (list(document.formulas()), document.warnings) == ([], ())


@pytest.mark.parametrize("row", ["- b", "+ b", "=\nb", "* b", "1. b", "> b", "# b"])
def test_no_row_of_a_display_starts_a_block(row):
    *_, display, after = scan_text(f"So $$c = a\n{row}$$\nholds.").blocks
    assert (display.formula.text, after.item) == (f"c = a\n{row}", False)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("* item\n\n       $$a = b$$", "line 3 is indented as code"),
        ("```{sidenote}\n$$a = b$$\n```", "line 2 is in the unknown directive sidenote"),
        ("{{< embed other.ipynb#plot >}}", "line 1 is not followed"),
        ("{{< include _part.qmd >}}", "_part.qmd was not read, as the text that names it comes from no file"),
        ("---\nmath: [\n---\n", "front matter is not valid YAML"),
        ("> " * 150 + "$$a = b$$", "past the limit on nesting"),
    ],
    ids=range(6),
)
def test_what_is_passed_over_is_named(text, fault):
    document = scan_text(text)
    assert not displays(document)
    assert fault in document.warnings[0]


def test_mdx_has_modules_and_no_indented_code():
    text = "export const price = `$$c$$`, cost = '$$d$$'\n\n{/* nocheck */}\n\n    $$a = b$$"
    (formula,) = scan_text(text, "page.mdx").formulas()
    assert (formula.text, formula.nocheck) == ("a = b", True)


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
    "lemma",
    [
        "> [!Lemma]- Small\n> $$a$$\n>\n> $$b$$",
        '!!! lemma "Small"\n    $$a$$\n\n    $$b$$',
        "```{admonition} Lemma 2\n$$a$$\n\n$$b$$\n```",
        '<div class="box lemma">\n<div>\n\n$$a$$\n</div>\n\n$$b$$\n</div>',
        "::: {#lem-small}\n$$a$$\n\n$$b$$\n:::",
    ],
)
def test_a_theorem_ends_with_its_box(lemma):
    blocks = scan_text(f"{lemma}\n\n$$c$$").blocks
    shown = [block.formula.text if isinstance(block, Display) else block for block in blocks]
    assert shown == [Begin("theorem"), "a", "b", End("theorem"), "c"]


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
