"""What authors write with their tools and packages: no relation is lost, and each is found at its place."""

import re

import pytest

GIVEN = r"Let $a, b, t \in \mathbb{R}$ and $u, v \in \mathbb{R}^n$." + "\n\n"
# Each ≟ is a true equation, and is saved as a plain sign.
LATEX = [
    r"\[ \dv{t} (a t^2) ≟ \pdv{(a t^2)}{t} ≟ t \pdv[2]{(a t^2)}{t} ≟ a \pdv{(a t^2)}{a}{t} \]",
    r"\[ \qty(a + b)^2 ≟ \bqty{b + a}^2 \qq{for all} a, b \]",
    r"\[ \norm*{u}^2 ≟ u^{\mkern-1.5mu\mathsf{T}} u \] \[ \grad_u (v^T u) ≟ v \] \[ \eval{t^2}_{t=1} ≟ 1 \]",
    r"\[ \mqty(a & b \\ b & a)^T ≟ \begin{bsmallmatrix*}[r] a & b \\ b & a \end{bsmallmatrix*} \]",
    r"\begin{align} \MoveEqLeft a + a \\ \displaybreak[0] \Aboxed{&≟ 2a} \stepcounter{equation} \end{align}",
    r"\begin{multline} (a+b)^2 ≟ a^2 \\ \shoveright{+ 2ab} \\ + b^2 \end{multline}",
    r"\begin {equation} \begin{multlined} a + a ≟ a \\ + a \end{multlined} \end {equation}",
    r"\begin{empheq}[box=\fbox]{align} a + a &≟ 2a \end{empheq}",
    r"\begin{IEEEeqnarray}{rCl} a + a & ≟ & 2a \IEEEnonumber \end{IEEEeqnarray}",
    r"\[ \resizebox{0.9\hsize}{!}{$a + a ≟ 2a$} \] \[ \colorbox{red}{$a + b ≟ b + a$} \eqno(3) \]",
    r"\[ \textcolor[rgb]{1,0,0}{a} + \cancelto{0}{b - b} ≟ \mleft( a \mright) \]",
    r"\def\bal#1\eal{\begin{align}#1\end{align}} \bal a + a &≟ 2a \eal",
    r"\NewEnviron{rows}{\begin{align}\BODY\end{align}} \begin{rows} a + a &≟ 2a \end{rows}",
    r"\def\K{2} {\def\K{3} \[ 3a ≟ \K a \]} \begin{quote} \def\K{4} \end{quote} \[ a + a ≟ \K a \]",
    r"\AtBeginDocument{\def\K{1} \def\K{2}} \@ifundefined{K}{\def\K{3}}{} \[ a + a ≟ \K a \]",
    r"\begin{align} a + a ≟{}& 2a \\[\jot] {}≟{}& a + a \end{align}",
    r"\[ a + a ≟ 2a \hspace{1cm} b + b ≟ 2b \;\;\;\; t + t ≟ 2 \,\, t ~~~~ (2) \]",
    r"\[ a b + 0 ≟ a \hspace{1cm} b \] \[ a + a \;\;\; ≟ \;\;\; 2a \;\;\; ≟ \;\;\; a + a \]",
    r"\[ \Rightarrow \left\{ \begin{array}{l} a + a ≟ 2a \\ b + b ≟ 2b \end{array} \right. \quad \text{and so on} \]",
    r"\begin{center}{\[ a + a ≟ 2a \]}\end{center}",
    r"\begin{align} a + a &≟ 2a \\ \pause \onslide<2->{&≟ \alert<3>{a} + {\color<2>{red} a}} \end{align}",
]
MARKDOWN = [
    "It costs $5.\n\\begin{equation}\na + a ≟ 2a (\\#eq:two)\n\\end{equation}\n$$a + b ≟ b + a$$",
    '```{theorem, name="Twice"}\n$$ a + a ≟ 2a $$\n```',
    "```{=latex}\n\\begin{align} a + a &≟ 2a \\end{align}\n```",
    "```{math}\n---\nlabel: two\n---\na + a ≟ 2a\n\nb + b ≟ 2b\n```",
    "```{grid-item-card} Title\n$$ a + a ≟ 2a $$\n```",
    "1. First\n\n    $$ a + a ≟ 2a $$",
    "{% katex display %}\na + a ≟ 2a\n{% endkatex %}",
    "{{< katex display >}} a + a ≟ 2a {{< /katex >}}",
    '<script type="math/tex; mode=display"> a + a ≟ 2a </script>',
    r"$$ \require{bbox} \bbox[yellow]{a + \class{x}{a} ≟ 2a} $$",
    "% given: $c = a + a$\n$$ c - a ≟ a $$",
]


@pytest.mark.parametrize(("name", "text"), [*(("a.tex", t) for t in LATEX), *(("a.md", t) for t in MARKDOWN)])
def test_each_relation_is_proved_at_its_place(check, write, name, text):
    lines = enumerate((GIVEN + text).split("\n"), 1)
    expected = [(number, sign.end(), "proved") for number, line in lines for sign in re.finditer("≟", line)]
    outcome = check(write(name, GIVEN + text.replace("≟", "=")))
    assert [(step["line"], step["column"], step["verdict"]) for step in outcome.steps] == expected
    assert not outcome.err


@pytest.mark.parametrize(
    "head",
    [
        "---\nheader-includes:\n  - \\newcommand{\\twice}[1]{2#1}\n---\n",
        "---\nmath:\n  '\\twice': '2#1'\n---\n",
        "{{< include _macros.qmd >}}\n\n",
    ],
)
def test_macros_come_from_front_matter_and_includes(check, write, head):
    write("_macros.qmd", r"$$\newcommand{\twice}[1]{2#1}$$")
    assert check(write("a.qmd", head + GIVEN + r"$$a + a = \twice{a}$$")).verdicts == ["proved"]


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("a.tex", r"\highlight{red}{a + a = 3a}"),
        ("a.tex", r"a + a = \only<1>{a + a} \only<2>{2a}"),
        ("a.tex", r"a + a = \ifodd\x 2a \else a + a \fi"),
        ("a.tex", r"a + a \stackrel{?}{=} 3a"),
        ("a.tex", r"a + a = \iftoggle{long}{2a}{a + a}"),
        ("a.Rmd", "a + a = `r fit$slope` a"),
    ],
)
def test_what_cannot_be_read_is_unknown(check, write, name, formula):
    assert check(write(name, f"{GIVEN}$$ {formula} $$")).verdicts == ["unknown"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\begin{rows} a + a &= 2a \end{rows}"),
        ("a.md", "    $$ a + a = 2a $$"),
        ("a.md", "```{eval-rst}\n.. math:: a + a = 2a\n```"),
    ],
)
def test_what_is_passed_over_gets_a_warning(check, write, name, text):
    assert "so its formula was not checked" in check(write(name, GIVEN + text)).err
