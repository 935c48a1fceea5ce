"""`derivations render` of a document."""

import json
import re

import pytest

NOTE = r"""# Products of $A$

Let $A, B \in \mathbb{R}^{n \times n}$ be matrices, and let $x \in \mathbb{R}^n$.

$$
\begin{align}
(AB)^T x &= A^T B^T x \\
&= A^T (B^T x)
\end{align}
$$

- A *sum* is simpler: $(A + B)^T = A^T + B^T$.

$$ \nabla_x (x^T C x) = 2 C x $$
"""
LATEX = (
    NOTE.replace("# Products of $A$", r"\section{Products of $A$}")
    .replace("$$\n", "", 2)
    .replace("- A *sum*", r"A \emph{sum}")
)
NOTEBOOK = json.dumps(
    {"nbformat": 4, "cells": [{"cell_type": "markdown", "source": each} for each in NOTE.split("\n\n")]}
)
HOSTILE = r"""# <script>window.ran = 1</script>

<script src="http://scripts.invalid/a.js"></script>

<img src="http://pictures.invalid/a.png" onerror="window.ran = 1">

![a picture $x$](http://pictures.invalid/b.png) [a link](javascript:window.ran=1 "$y$") <http://links.invalid>
<style>@import "http://styles.invalid/a.css";</style> <iframe src="http://frames.invalid"></iframe>

$\href{javascript:window.ran=1}{x}$ $\text{<script>window.ran=1</script>}$ $\includegraphics{http://pictures.invalid/c}$
$\color{red" onclick="window.ran=1}{x}$ $\operatorname{<img src=x onerror=window.ran=1>}$ $\style{color:red}{x}$

$$ x \label{"><img src=x onerror=window.ran=1>} = \text{"><img src=x onerror=window.ran=1>} + \eqref{"><img src=x>} $$

```"><img src=x onerror=window.ran=1>
</code></pre><script>window.ran = 1</script>
```
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.md", NOTE),
        ("é b.md", "\ufeff" + NOTE.replace("\n", "\r\n")),
        ("notes.tex", LATEX),
        ("notes.ipynb", NOTEBOOK),
    ],
    ids=["markdown", "windows", "latex", "notebook"],
)
def test_the_findings_come_first_and_each_step_is_marked(render, view, name, text):
    status, output = render(text, ".html", name)
    seen = view(output)
    findings, document = seen.text.split("Products of")
    assert status == 1
    assert all(words in findings for words in ("This step is wrong", "Counterexample", "With the fix", "in place of"))
    assert "given:" in findings.split("Left open")[-1]
    assert re.findall(r"[✓✗?] (\w+)", document)[:2] == ["refuted", "proved"]
    assert "? unknown" in document and "A sum is simpler" in document
    assert seen.faults() == {}
    assert seen.files == [output.as_uri()]


def test_a_wrong_inline_formula_is_marked_in_its_sentence(render, view):
    text = NOTE.split("$$")[0] + "Then $(A + B)^T = A^T - B^T$ as well."
    output = render(text, ".html", "notes.md")[1]
    assert "A^T <del>-</del><ins>+</ins> B^T" in output.read_text(encoding="utf-8")
    document = view(output).text.split("Then")[-1]
    assert document.index("✗ refuted") < document.index("Back to finding 1") < document.index("as well")


def test_the_prose_of_latex_keeps_its_quotes_dashes_and_citations(render):
    text = r"\section{On $\Sigma$} It's ``known'' --- see~\cite{gauss1809}, pages 3--5."
    markup = render(text, ".html", "notes.tex")[1].read_text("utf-8")
    assert all(each in markup for each in ("It’s “known” — see", "[gauss1809]", "3–5", "Σ"))


def test_markdown_keeps_its_structure(render, view):
    text = "---\ntitle: hidden\n---\nFrom $5 to $6. See \\eqref{a}.<!-- hidden -->"
    text += "\n\n1. one\n\n| a |\n| - |\n| $x^2$ |\n\n```\n$y$\n```\n"
    seen = view(render(text, ".html", "notes.md")[1])
    assert {"ol", "table", "msup", "pre"} <= set(seen.tags)
    assert "From $5 to $6. See (a)." in seen.text and "$y$" in seen.text and "hidden" not in seen.text


def test_wide_formulas_scroll_by_themselves(render, view):
    wide = " + ".join(f"x_{{{k}}}" for k in range(60))
    text = f"# ${wide}$\n\n${wide}$\n\n- ${wide}$\n\n$${wide}$$\n\n| a |\n| - |\n| ${wide}$ |\n\n{'long' * 60}\n"
    assert view(render(text, ".html", "notes.md")[1]).faults() == {}


@pytest.mark.parametrize("name", ["notes.md", "notes.tex", "<img src=x>.md"])
def test_a_hostile_note_runs_nothing_and_loads_nothing(render, view, name):
    output = render(HOSTILE, ".html", name)[1]
    seen = view(output, policy=False)
    assert (seen.ran, seen.requests, seen.files) == (False, [], [output.as_uri()])
    assert not {"script", "img", "iframe", "style"} & set(seen.tags)
    assert not [each for each in seen.attributes if each.startswith("on")]
    assert all(link.startswith((output.as_uri(), "data:")) for link in seen.links)
    assert "<script>window.ran = 1</script>" in seen.text


def test_the_policy_is_a_second_guard(render, view):
    output = render(NOTE, ".html", "notes.md")[1]
    slipped = '<script>window.ran = 1</script><img src="http://pictures.invalid/a.png"></body>'
    output.write_text(output.read_text("utf-8").replace("</body>", slipped), "utf-8")
    seen = view(output)
    assert (seen.ran, seen.requests) == (False, [])


def test_what_cannot_be_typeset_shows_its_source(render):
    markup = render(r"$\nosuch x^2$ and $x^2^3 < 1$", ".html", "notes.md")[1].read_text("utf-8")
    assert r"<mtext>\nosuch</mtext></merror><msup>" in markup and "x^2^3 &lt; 1" in markup


@pytest.mark.parametrize(("name", "suffix"), [("notes.md", ".pdf"), ("notes.ipynb", ".html")])
def test_a_document_that_cannot_be_rendered_leaves_the_old_file(render, tmp_path, name, suffix):
    (tmp_path / f"out{suffix}").write_text("old")
    status, output = render(NOTE, suffix, name)
    assert (status, output.read_text()) == (2, "old")


def test_a_source_is_never_written_over(render):
    status, output = render(LATEX, ".tex", "out.tex")
    assert (status, output.read_text()) == (2, LATEX)
