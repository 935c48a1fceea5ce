import pytest

from derivations.read.formula import limits, parse


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a - 2b", "(add (name a) (neg (run (number 2) (name b))))"),
        ("x^2_i", "(sup (sub (name x) (name i)) (number 2))"),
        ("x^23", "(run (sup (name x) (number 2)) (number 3))"),
        (r"\frac12 x", "(run (frac (number 1) (number 2)) (name x))"),
        ("0.25 n!", "(run (number 0.25) (factorial (name n)))"),
        (r"a \cdot -b", "(run (name a) (times *) (neg (name b)))"),
        (r"{n \choose k}", "(bracket { (binom (name n) (name k)))"),
        (r"\sqrt[3]x", "(sqrt (name x) (number 3))"),
        ("p(x | y)", "(run (name p) (bracket ( (given | (name x) (name y))))"),
        ("|a| |b|", "(run (bracket | (name a)) (bracket | (name b)))"),
        ("|a - |b||", "(bracket | (add (name a) (neg (bracket | (name b)))))"),
        (r"(q \| p)", "(bracket ( (given || (name q) (name p)))"),
        ("[0, 1)", "(bracket [) (list (number 0) (number 1)))"),
        (r"\left. f \right|_0", "(sub (bracket . (name f)) (number 0))"),
        (r"\underbrace a_\text{the rest}", "(brace (name a) (empty))"),
        (r"\begin{vmatrix} a & b \end{vmatrix}", "(bracket | (matrix (row (name a) (name b))))"),
    ],
)
def test_the_tree(text, tree):
    assert repr(parse(text)) == tree


@pytest.mark.parametrize(
    "spellings",
    [
        (r"\mu \Sigma - a \times b \le c", "μ Σ − a × b ≤ c", "µ\u00a0Σ\t–a×b⩽c"),
        (r"A^{-1} x_{ij}^2 B^T", "A⁻¹ xᵢⱼ² Bᵀ"),
        (r"\mathbb{R} \mathcal{N} \mathbf{x} \boldsymbol{\mu} y \ell", "ℝ 𝒩 𝐱 𝝁 𝑦 ℓ"),
        (r"\hat{y} \bar{x} \hat{\theta}", r"\widehat y \overline x \hat\theta", "ŷ x̄ θ̂", "y\u0302 x̄ θ̂"),
        (r"\frac{1}{2}", r"\tfrac{1}{2}", "½"),
        (r"\hat{\mathbf{x}}", r"\mathbf{\hat{x}}", r"\hat{\bm x}", r"\hat{\vec{x}}"),
        (r"\mathrm{Var}(x)", r"\operatorname{var}(x)", r"\mbox{Var}\left(x\right)", "Var(x)", r"\Var\big(x\big)"),
        (r"\|x\|", "||x||", r"\lVert x \rVert", r"\left\| x \right\|", r"\norm{x}", "‖x‖"),
        ("x'", r"x^\prime", r"x^{\prime}", "x′"),
        ("a b", r"a \, \! b", r"a \phantom{-} b", r"\displaystyle \boxed{a} \color{red} b", r"a \mkern3mu b"),
        (r"A^\top B^{\top}", r"A\T B^{\T}", r"A^\tran B^{\trans}"),
        (r"\mathcal{N}(a) \mathbb{N} \mathbb{R} \mathbb{E}", r"\N(a) \N \R \E"),
        ("12000", "12{,}000", r"12\,000"),
        (r"\max_{x} f", r"\underset{x}{\max} f", r"\max\limits_{x} f"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_spellings_of_one_thing_give_one_tree(spellings):
    first, *others = map(parse, spellings)
    assert first.kind != "unread"
    assert others == [first] * len(others)


@pytest.mark.parametrize("pair", [("x", "X"), ("x", r"\mathbf{x}"), ("x", r"\hat{x}"), (r"\sigma", r"\Sigma")])
def test_case_font_and_accent_make_another_name(pair):
    assert parse(pair[0]) != parse(pair[1])


def test_each_part_knows_its_text():
    text = r"\frac{a}{\hat{b}} + \left( c \right)^2"
    parts = {text[tree.start : tree.end] for tree in parse(text).walk()}
    assert parts >= {text, r"\frac{a}{\hat{b}}", r"\hat{b}", r"\left( c \right)", r"\left( c \right)^2"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(a + b", "do not balance"),
        ("a + b)", "do not balance"),
        ("a +", "breaks off"),
        ("1 2", "side by side"),
        ("9" * (limits.MOST_DIGITS + 1), "limit"),
        ("a+" * limits.MOST_TOKENS + "a", "limit"),
        *((start * 1000 + "a", "nesting limit") for start in ("(", "a^{", r"\hat{", r"\log ", r"\sum_i ", "a/", "a;")),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_read_gives_its_cause(text, cause):
    tree = parse(text)
    assert tree.kind == "unread"
    assert cause in tree.text


def test_a_plain_bar_within_sized_ones_opens():
    assert parse(r"\left\| 2 \|x\| \right\|") == parse(r"\left\| 2 \left\| x \right\| \right\|")
    assert parse(r"\left| a |b| \right|").kind == "bracket"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        (r"\foo x", r"(run (name \foo) (name x))"),
        (r"\foo{x}", r"(macro \foo (bracket { (name x)))"),
        (r"A \cup B", "(infix cup (name A) (name B))"),
        (r"a \mp b", r"(add (name a) (neg (run (name \pm) (name b))))"),
        (r"F \big|_a^b", "(sup (sub (bracket . (name F)) (name a)) (name b))"),
        (r"\lfloor a \rfloor", r"(bracket \lfloor (name a))"),
        (r"7.5\%", "(number 0.075)"),
        (r"x_{<t}", "(sub (name x) (bracket { (unread a sign stands where a term should (raw <) (name t))))"),
    ],
)
def test_what_the_core_notation_lacks(text, tree):
    assert repr(parse(text)) == tree


def test_spellings_of_cases():
    first, *others = (
        parse(text)
        for text in (
            r"\begin{cases} a & x > 0 \\ b & \text{otherwise} \end{cases}",
            r"\begin{dcases} a, & \text{if } x > 0, \\ b & \text{else}. \\ \end{dcases}",
            r"\left\{ \begin{array}{ll} a \quad \text{for } x > 0 \\ b & \text{otherwise} \end{array} \right.",
        )
    )
    assert repr(first) == "(cases (row (name a) (relation > (name x) (number 0))) (row (name b) (empty)))"
    assert others == [first, first]
