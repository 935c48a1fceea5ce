import pytest

from derivations.read.scan import Begin, End, Heading, Prose, limits, scan_text
from tests.read.scan.scanned import displays, inlines, scan_project


def scan(text):
    return scan_text(text, "notes.tex")


@pytest.mark.parametrize(
    ("definitions", "call", "expanded"),
    [
        (r"\newcommand{\f}{x}", r"\f + \fg", r"x + \fg"),
        (r"\newcommand\f[2]{#2 - #1}", r"\f{a}b", "b - a"),
        (r"\newcommand{\f}[2][n]{#2_#1}", r"\f{a} \f[m]{b}", "a_n b_m"),
        (r"\def\g{y}\def\f#1{\g(#1)}", r"\f{\f{x}}", "y(y(x))"),
        (r"\newcommand{\tran}{^{\top}}", r"A\tran", r"A^{\top}"),
        (r"\def\f{ab}", r"x^\f", "x^{ab}"),
        (r"\def\f#1{\alpha#1}", r"\f{x}", r"\alpha x"),
        (r"\renewcommand{\vec}[1]{\mathbf{#1}}", r"\vec x", r"\mathbf{x}"),
        (r"\def\f{a}\providecommand{\f}{b}", r"\f", "a"),
        (r"\let\old\hat \def\hat#1{\old{#1}}", r"\hat x", r"\hat{x}"),
        (r"\DeclareMathOperator{\f}{tr}", r"\f A", r"\operatorname{tr} A"),
        (r"\DeclarePairedDelimiter\f{|}{|}", r"\f*{x}", r"\left| x \right|"),
        (r"\DeclarePairedDelimiterX\f[2]{(}{)}{#1, #2}", r"\f[\big]{x}{y}", r"\left( x, y \right)"),
        (r"\NewDocumentCommand{\f}{m m}{#1/#2}", r"\f{a}{b}", "a/b"),
        (r"\NewDocumentCommand{\f}{s o m}{#3\IfValueT{#2}{^#2}}", r"\f*{a} \f[2]{b}", "a b^2"),
        (r"\NewDocumentCommand{\f}{v}{#1}", r"\f|a|", r"\f|a|"),
        (r"\def\f#1/#2;{#2 - #1}", r"\f a+b/c;", "c - a+b"),
        (r"\newcommand{\f}[2][]{#2\ifx\relax#1\relax\else^#1\fi}", r"\f{a} \f[2]{b}", "a b^2"),
        (r"\newcommand{\f}[1]{\if\relax\detokenize{#1}\relax 0\else#1\fi}", r"\f{} + \f{b}", "0 + b"),
        (r"\newcommand{\f}[1]{\ifthenelse{\equal{#1}{}}{0}{#1}}", r"\f{} + \f{b}", "0 + b"),
        (r"\def\f{\@ifstar{a}{b}}", r"\f* + \f", "a + b"),
        (r"\providecommand{\dv}{v}", r"\dv", "v"),
    ],
)
@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
def test_macros_are_expanded(definitions, call, expanded, name):
    assert displays(scan_text(f"{definitions}\n\n$${call}$$", name)) == [expanded]


@pytest.mark.parametrize(
    ("preamble", "expanded"),
    [
        (r"\ifx\f\undefined \def\f{a} \else \def\f{b} \fi", "a"),
        (r"\def\f{a} \ifdefined\f \else \def\f{b} \fi", "a"),
        (r"\newif\iflong \iflong \def\f{b} \else \def\f{a} \fi", "a"),
        (r"\newif\iflong \longtrue \iflong \def\f{a} \else \def\f{b} \fi", "a"),
        (r"\def\f{a} \iffalse \ifx x y \fi \def\f{b} \fi", "a"),
        (r"\def\v{2} \ifnum\v>1 \def\f{a} \else \def\f{b} \fi", "a"),
        (r"\ifdim\x>\y \def\f{a} \else \def\f{b} \fi", r"\f"),
        (r"\def\l#1{\ifx\l#1\else\expandafter\def\csname #1\endcsname{#1}\expandafter\l\fi}\l efg\l", "f"),
    ],
)
def test_a_chapter_gets_the_macros_of_the_branch_that_tex_takes(tmp_path, preamble, expanded):
    main = rf"\documentclass{{book}} {preamble} \begin{{document}} \include{{one}}"
    assert displays(scan_project(tmp_path, {"one.tex": r"\[\f\]", "main.tex": main})) == [expanded]


def test_text_that_is_only_switched_off_is_still_read():
    text = r"\newif\ifsolutions \ifsolutions \[a\] \fi \if0 \[b\] \fi \[\ifsolutions c\else d\fi\]"
    assert displays(scan(text + "\n\\endinput\n\\[e\\]")) == ["a", "d"]


def test_places_and_edits_point_through_macros_into_the_source():
    (formula,) = scan("\\def\\sq#1{(#1)^2}\n\\[ \\sq{a+b} = c \\]").formulas()
    at = formula.text.index
    assert formula.position(at("=")) == (2, 13)
    assert formula.written(0, at(" =")) == r"\sq{a+b}"
    assert formula.edit(at("+"), at("b"), "-") == (2, 9, "+", "-")
    assert formula.edit(at("2"), at(" ="), "3") == (2, 4, r"\sq{a+b}", "(a+b)^3")


@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a = b \ee",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a = b \end{eq}",
        "% $$c$$\n\\[ a % = c\n = b \\]",
        r"\begin{verbatim} $$c$$ \end{verbatim} \verb|$$| \iffalse $$c$$ \fi \[a = b\]",
        r"\excludecomment{draft} \begin{draft} \[c\] \end{draft} \[a = b\]",
        r"\excludecomment{long}\includecomment{long} \begin{long} \[a = b\] \end{long}",
        r"\lstinline[style=x]!5 % 2! \mintinline{r}{u %in% v} \[a = b\]",
        r"\begin{alignat*}3 a = b \end{alignat*}",
        "<<fit, echo=FALSE>>=\nm$x %*% m$y; '\\[c\\]'\n@\n\\[a = b\\]",
        r"$$c$$ \begin{document} one\\[2pt] two \[a = b\] \end{document} $$c$$",
    ],
)
def test_only_what_is_typeset_is_a_display(text):
    document = scan(text)
    assert (displays(document), document.warnings) == (["a = b"], ())


def test_intertext_is_prose_between_two_displays():
    document = scan(r"\begin{align} a &= b \\ \intertext{as $b > 0$} &= c \end{align}")
    assert (displays(document), inlines(document)) == (["a &= b", "&= c"], ["b > 0"])


def test_headings_theorems_and_directives():
    text = "\\newtheorem{x}{Lemma}\\section{One}\n% given: $a > 0$\n\\begin{x}\n% nocheck\n\\[a\\]\\end{x}"
    heading, given, begin, display, end = scan(text).blocks
    assert (heading, begin, end) == (Heading("One", 2), Begin("theorem"), End("theorem"))
    assert isinstance(given, Prose) and given.hidden and display.formula.nocheck


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{restatable}[Small]{lemma}{small} \[a\] \end{restatable}",
        r"\newtcbtheorem[number within=section]{box}{Lemma}{colback=white}{lm} \begin{box}{Small}{} \[a\] \end{box}",
        r"\newenvironment{key}{\begin{framed}\begin{lemma}}{\end{lemma}\end{framed}} \begin{key} \[a\] \end{key}",
    ],
)
def test_a_theorem_is_known_in_its_wrapping(text):
    begin, _, end = scan(text).blocks
    assert (begin, end) == (Begin("theorem"), End("theorem"))


@pytest.mark.parametrize("runaway", [r"\def\f{\f}", r"\def\f{x\f}", r"\def\g#1{\g{#1#1}}\def\f{\g x}"])
def test_a_macro_that_runs_away_costs_only_its_formulas(runaway):
    bad, good = scan(runaway + r"\def\h{c} \[a = \f\] \[a = \h\]").formulas()
    assert "limit on macro expansion" in bad.problem
    assert (good.text, good.problem) == ("a = c", None)


def test_an_input_is_read_in_place_and_keeps_its_own_places(tmp_path):
    files = {"main.tex": r"\[a\] \input{sub/part} \[\f\]", "sub/part.tex": "\\def\\f{c}\n\\[b\\]"}
    formulas = scan_project(tmp_path, files).formulas()
    places = [(formula.text, formula.source.file, formula.position().line) for formula in formulas]
    main, part = (str(tmp_path / name) for name in files)
    assert places == [("a", main, 1), ("b", part, 2), ("c", main, 1)]


def test_a_chapter_inherits_the_macros_of_its_main_file(tmp_path):
    files = {
        "chapters/one.tex": r"\[\f\]",
        "main.tex": r"\documentclass{book} \usepackage{amsmath,ours} \begin{document} \include{chapters/one}",
        "ours.sty": r"\newcommand{\f}{a}",
    }
    assert displays(scan_project(tmp_path, files)) == ["a"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("main", "includes itself"), ("gone", "is missing"), ("../other", "outside"), ("link", "outside")],
)
def test_an_input_that_is_not_followed_is_a_warning(tmp_path, name, cause):
    (tmp_path / "other.tex").write_text(r"\[b\]")
    (tmp_path / "book").mkdir()
    (tmp_path / "book/link.tex").symlink_to(tmp_path / "other.tex")
    document = scan_project(tmp_path / "book", {"main.tex": rf"\input{{{name}}} \[a\]"})
    assert displays(document) == ["a"]
    assert cause in document.warnings[0]


def test_inputs_that_double_stop_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "INCLUDED_FILES", 100)
    files = {f"f{n}.tex": rf"\input{{f{n + 1}}}" * 2 for n in range(limits.INCLUDE_DEPTH + 5)}
    warnings = " ".join(scan_project(tmp_path, files).warnings)
    assert "limit on nested includes" in warnings
    assert "limit on includes" in warnings
