"""Each tool's way of giving macros to a page. In all of them `\\pair{a}{b}` stands for `(a, b)`."""

import pytest

from tests.read.scan.scanned import displays, scan_project

PAGE = r"$$\pair{a}{b}$$"
TEX = r"\newcommand{\pair}[2]{(#1, #2)}"
SCRIPT = r"""<script>MathJax = {tex: {macros: {
  // brackets
  computed: make(1, {a: "}"}), 'open': "(",
  pair: ["(#1," + " #2)", 2]
}}}</script>"""

SITES = {
    "quarto header": {"_quarto.yml": "format:\n  html:\n    include-in-header: tex/math.html", "tex/math.html": SCRIPT},
    "quarto text": {"_quarto.yml": "include-before-body:\n- text: |\n    " + TEX},
    "quarto folder": {"part/_metadata.yml": "include-in-header:\n- file: ../m.tex", "m.tex": TEX},
    "quarto, html over pdf": {
        "_quarto.yml": "format:\n  html: {include-in-header: h.html}\n  pdf: {include-in-header: p.tex}",
        "h.html": SCRIPT,
        "p.tex": r"\def\pair#1#2{}",
    },
    "bookdown": {"_bookdown.yml": "", "index.Rmd": r"\newcommand{\pair}[2]{(#1, #2)}"},
    "r markdown": {"_output.yml": "html_document:\n  includes:\n    in_header: h.html", "h.html": SCRIPT},
    "myst": {"myst.yml": "extends: [more.yml]", "more.yml": "project:\n  math:\n    \\pair: {macro: '(#1, #2)'}"},
    "jupyter book": {"_config.yml": "sphinx: {config: {mathjax_config: {TeX: {Macros: {pair: ['(#1, #2)', 2]}}}}}"},
    "sphinx": {"conf.py": "m = {'pair': ['(#1, #2)', 2]}\nmathjax3_config = dict(tex={'macros': m})\nraise SystemExit"},
    "sphinx, by key": {"conf.py": "mathjax3_config['tex']['macros'] = {'pair': ('(#1, #2)', 2)}"},
    "sphinx, from a file": {"conf.py": "for line in open('m.sty'): pass", "m.sty": r"\def\pair#1#2{(#1, #2)}"},
    "jekyll": {"_config.yml": "", "_includes/head/math.html": "{% if page.math %}" + SCRIPT},
    "katex": {"_layouts/page.html": r"""render(body, {macros: {"\\pair": String.raw`(#1, #2)`}})"""},
    "hugo": {"layouts/partials/math.html": SCRIPT},
    "mkdocs": {
        "mkdocs.yml": "x: !!python/name:a.b\nextra_javascript: [m.js, 'https://a.example/b.js']",
        "docs/m.js": SCRIPT,
    },
    "mdbook": {"book.toml": '[preprocessor.katex]\nmacros = "m.txt"', "m.txt": r"\pair:(#1, #2)"},
    "vs code": {".vscode/settings.json": r'{"markdown.math.macros": {"\\pair": "(#1, #2)"}}'},
}


@pytest.mark.parametrize("files", SITES.values(), ids=SITES)
def test_a_page_gets_the_macros_of_its_site(tmp_path, files):
    document = scan_project(tmp_path, {"part/page.md": PAGE, **files})
    assert (displays(document), document.warnings) == (["(a, b)"], ())
    assert tmp_path / list(files)[-1] in document.dependencies


@pytest.mark.parametrize(
    "opening",
    [
        "---\nmath:\n  '\\pair': '(#1, #2)'\n---",
        "---\nheader-includes:\n- \\newcommand{\\pair}[2]{(#1, #2)}\n---",
        "---\nformat: {html: {include-in-header: h.html}}\n---",
        SCRIPT,
        f"```{{=html}}\n{SCRIPT}\n```",
        r"\input{m}",
    ],
    ids=range(6),
)
def test_a_page_names_its_own_macros(tmp_path, opening):
    files = {"page.qmd": f"{opening}\n\n{PAGE}", "h.html": SCRIPT, "m.tex": r"\def\pair#1#2{(#1, #2)}"}
    assert displays(scan_project(tmp_path, files)) == ["(a, b)"]


def test_an_optional_argument_has_its_default(tmp_path):
    files = {"page.md": r"$$\n{a} \n[1]{b}$$", "_layouts/a.html": "Macros: {n: ['|#2|_#1', 2, 'p']}"}
    assert displays(scan_project(tmp_path, files)) == ["|a|_p |b|_1"]


@pytest.mark.parametrize(("front", "expanded"), [("", r"\v"), ("---\nlayout: post\n---\n", "p")])
def test_layouts_that_disagree_give_a_macro_only_to_their_own_pages(tmp_path, front, expanded):
    layouts = {"_layouts/post.html": "macros: {v: 'p'}", "_layouts/talk.html": "macros: {v: 't'}"}
    assert displays(scan_project(tmp_path, {"page.md": front + r"$$\v$$", **layouts})) == [expanded]


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"_quarto.yml": "include-in-header: gone.html"}, "gone.html, which may hold macros, is missing"),
        ({"_quarto.yml": "include-in-header: ../out.tex"}, "lies outside the project"),
        ({"myst.yml": "math:\n  a: b\n c"}, "is not valid YAML (see line 3)"),
        ({"conf.py": "macros = {"}, "is not valid Python"),
        ({"myst.yml": "extends: myst.yml"}, "includes itself"),
    ],
)
def test_settings_that_cannot_be_read_are_named(tmp_path, files, fault):
    (warning,) = scan_project(tmp_path, {"page.md": PAGE, **files}).warnings
    assert fault in warning


def test_aliases_that_double_are_read_once(tmp_path):
    rows = ["a0: &a0 {macros: {v: w}}", *(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(60))]
    assert displays(scan_project(tmp_path, {"page.md": r"$$\v$$", "_config.yml": "\n".join(rows)})) == ["w"]
