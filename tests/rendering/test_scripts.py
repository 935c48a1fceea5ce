"""`derivations render` of an author's script."""

from html import unescape

import pytest
from markdown_it import MarkdownIt

from derivations import check_notes
from derivations.cli import main
from derivations.report.pages.as_pdf import RenderFailure, typeset
from tests.rendering.viewing import needs_tex, pdf_text, worst_overfull

START = """
from derivations import *
d = sizes("d")
A, B = matrix("A", d, d), matrix("B", d, d)
"""
RIGHT = f"""{START}
D = Derivation("Transposes")
c = D.chain((A * B + A).T).eq((A * B).T + A.T, "a sum").eq(B.T * A.T + A.T, "a product of $A$ and $B$")
c.result("both", "Both rules")
"""
WRONG = f'{START}Derivation("Slip").chain((A * B).T).eq(A.T * B.T, "each factor")'
LONG = """
from derivations import *
D = Derivation("Long rows")
terms = [scalar(f"x_{k}") ** 2 * scalar(f"y_{k}") for k in range(30)]
total, back, product = sum(terms[1:], terms[0]), sum(terms[-2::-1], terms[-1]), terms[0]
for each in terms[1:]:
    product *= each
D.chain(total).eq(back, "a reason that goes on " * 12).result("sum", "A long sum")
D.chain(exp(total) * 2).eq(2 * exp(back)).eq(exp(back) + exp(total))
D.chain(product * 2).eq(2 * product)
D.chain(1 / exp(total)).eq(1 / exp(back))
"""
TEXTS = [
    "50% of a_b & <script>window.ran=1</script>",
    r"#1 {x} ~y^z \input{other} *a* [b](c) --flag",
    "from $5 to $6",
    r"$\input{other}$ and $a % b$",
]
FORMATS = [".md", ".tex", ".html", pytest.param(".pdf", marks=needs_tex)]


def saying(text):
    """The text stands in each of the seven places that take one."""
    return f"""{START}
text = {text!r}
D = Derivation(text, name="page")
D.section(text)
D.say(text)
D.chain(A.T.T).eq(A, text).result("twice", text)
D.exhaust(text, [1], bool, text)
"""


def shown(path):
    return pdf_text(path) if path.suffix == ".pdf" else path.read_text("utf-8")


@pytest.mark.parametrize("suffix", FORMATS)
def test_givens_reasons_verdicts_and_the_result_are_shown(render, suffix):
    status, output = render(RIGHT, suffix)
    text = shown(output)
    assert status == 0
    assert all(words in text for words in ("Transposes", "Let ", "a sum", "a product of", "Both rules"))
    assert text.lower().count("proved" if suffix != ".html" else "✓ proved") == 2


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_refuted_step_says_so_in_words_with_its_counterexample(render, suffix):
    status, output = render(WRONG, suffix)
    assert status == 1
    assert all(words in shown(output) for words in ("Refuted", "Counterexample", "the left side is"))


@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text_in_markdown(render, text):
    page = MarkdownIt().render(shown(render(saying(text), ".md")[1]))
    assert unescape(page).count(text) == 7
    assert "<script" not in page


@pytest.mark.parametrize("text", TEXTS[:3])
def test_text_stays_text_in_the_browser(render, view, text):
    seen = view(render(saying(text), ".html")[1], policy=False)
    assert seen.text.count(text) == 7
    assert not seen.ran


@needs_tex
@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text_in_the_pdf(render, text):
    assert pdf_text(render(saying(text), ".pdf")[1]).replace(" ", "").count(text.replace(" ", "")) == 7


@needs_tex
def test_any_character_can_be_typeset(render):
    latin = "".join(map(chr, range(0xA0, 0x180)))
    status, output = render(saying(f"Möbius Łoś ± σ Σ 日 {' '.join(latin)}"), ".pdf")
    assert status == 0
    assert "[U+65E5]" in pdf_text(output)


@needs_tex
@pytest.mark.parametrize("formula", [r"x \in \R", r"a \coloneqq b", r"\text{a & b}", r"5\%", "a & b"])
def test_a_formula_that_plain_latex_lacks_does_not_stop_the_pdf(render, formula):
    assert render(saying(f"with ${formula}$"), ".pdf")[0] == 0


@needs_tex
def test_tex_has_no_shell_escape_even_if_the_settings_allow_it(monkeypatch):
    monkeypatch.setenv("shell_escape", "t")
    source = r"\documentclass{article}\begin{document}a\typeout{escape=\the\pdfshellescape}\end{document}"
    assert "escape=0" in typeset(source).log


@needs_tex
def test_tex_reads_no_file_outside_its_folder(tmp_path):
    (tmp_path / "other.tex").write_text("private")
    with pytest.raises(RenderFailure):
        typeset(rf"\documentclass{{article}}\begin{{document}}\input{{{tmp_path}/other.tex}}\end{{document}}")


@needs_tex
def test_long_rows_stay_on_the_page(render):
    assert worst_overfull(typeset(shown(render(LONG, ".tex")[1])).log) <= 5


@pytest.mark.parametrize("script", [RIGHT, WRONG, LONG], ids=["right", "wrong", "long"])
def test_the_html_is_one_sound_file(render, view, script):
    output = render(script, ".html")[1]
    seen = view(output)
    assert seen.faults() == {}
    assert seen.files == [output.as_uri()]
    assert "math" in seen.tags


def test_the_markdown_is_read_back(render):
    report = check_notes(render(RIGHT, ".md")[1])
    assert [step.verdict for step in report.steps] == ["proved"] * 3


def test_brackets_in_text_are_not_read_back_as_formulas(render):
    report = check_notes(render(saying(r"[a = b] \(c"), ".md")[1])
    assert ([step.verdict for step in report.steps], report.problems) == (["proved"], ())


def test_a_result_links_to_its_use_and_back(tmp_path, view):
    output = tmp_path / "two.html"
    assert main(["render", "eigen-expansion", "gaussian-ellipses", "-o", str(output)]) == 0
    seen = view(output)
    anchors = [link.partition("#")[2] for link in seen.links]
    assert "eigen-expansion--mahalanobis" in anchors
    assert any(anchor.startswith("gaussian-ellipses--use") for anchor in anchors)
    assert seen.faults() == {}


@pytest.mark.parametrize(("suffix", "link"), [(".md", "]("), (".tex", r"\hyperref["), (".html", "<a ")])
def test_a_page_that_is_not_there_is_cited_without_a_link(tmp_path, suffix, link):
    output = tmp_path / f"one{suffix}"
    main(["render", "gaussian-ellipses", "-o", str(output)])
    assert "The eigen-expansion" in shown(output)
    assert link not in shown(output)


def test_without_pdflatex_a_pdf_says_what_to_install(render, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, output = render(RIGHT, ".pdf")
    assert (status, output.exists()) == (2, False)
    assert "texlive-latex-base" in capsys.readouterr().err
    assert render(RIGHT, ".tex")[0] == 0


@pytest.mark.parametrize(
    ("script", "suffix", "cause"),
    [
        (RIGHT + "1 / 0", ".html", "ZeroDivisionError"),
        ("def (", ".md", "SyntaxError"),
        ("x = 1", ".tex", "checked no step"),
        (RIGHT, ".docx", "must end in"),
        pytest.param(RIGHT + r'D.say(r"$\cancel{x}$")', ".pdf", "cancel", marks=needs_tex),
    ],
    ids=["raises", "syntax", "empty", "format", "tex"],
)
def test_a_failed_render_leaves_the_old_file(render, tmp_path, capsys, script, suffix, cause):
    (tmp_path / f"out{suffix}").write_text("old")
    status, output = render(script, suffix)
    assert (status, output.read_text()) == (2, "old")
    assert cause in capsys.readouterr().err
    assert {each.name for each in tmp_path.iterdir()} == {"script.py", output.name}
