import pytest

from derivations.read.formula import split


def outline(text):
    """Each statement as its connective, then its sides as written with the signs between them."""
    statements = []
    for chain in split(text):
        sides = [text[side.start : side.end] for side in chain.sides]
        links = "".join(f" {sign.text} {side}" for sign, side in zip(chain.signs, sides[1:], strict=True))
        statements += [f"[{chain.connective}] " * bool(chain.connective) + sides[0] + links] * bool(links)
    return " ".join(statements)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a = b \leq c \; .", "a = b <= c"),
        (r"\begin{aligned}[t] a &= b \\[2pt] &= c \\* &\geq d \cr &= e \end{aligned}", "a = b = c >= d = e"),
        (r"a &= b \\ c &= d", "a = b [row] c = d"),
        (r"a &= b = \\ &= c", "a = b = c"),
        (r"a = b, \quad c = d", "a = b [,] c = d"),
        (r"a = b \Rightarrow c = d", "a = b [=>] c = d"),
        ("a = b \\text{\twhere\n} b > 0", "a = b [where] b > 0"),
        (r"a = b \quad (b > 0)", "a = b [for] b > 0"),
        (r"a = b & (\text{if } b > 0)", "a = b [if] b > 0"),
        (r"a &= b \quad (\text{divide by } n) \\ &= c && \text{by symmetry} \\ &= d", "a = b = c = d"),
        (r"x_i = 0, \; i = 1, \dots, n", r"x_i = 0 [,] i = 1, \dots, n"),
        (r"P(X = k) = \sum_{i=1}^n a", r"P(X = k) = \sum_{i=1}^n a"),
        (r"a \overset{\eqref{x}}{=} b \stackrel{\text{def}}{=} c \mathop{=}\limits_{y} d", "a = b := c = d"),
        (r"a {=} b == c \not= d", "a = b = c != d"),
        (r"H_0: \mu = 0", r"\mu = 0"),
        (r"{\color{red} a = b}", "a = b"),
        (r"\boxed{a = b}", "a = b"),
        (r"\begin{array}{rcl} a &=& b \\ &=& c \end{array}", "a = b = c"),
        (r"\begin{cases} a = 1 \\ b = 2 \end{cases}", "a = 1 [row] b = 2"),
        (r"\left\{ \begin{aligned} a &= 1 \\ b &= 2 \end{aligned} \right.", "a = 1 [row] b = 2"),
        (r"a &= (b \\ &= c", "a = (b = c"),
    ],
)
def test_statements_and_signs(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize("rows", [r"b \\ & + c", r"b + \\ & c", r"b + \\ &\quad + c"])
def test_a_row_without_a_sign_continues_the_side_above(rows):
    assert [chain.sides for chain in split(f"a &= {rows}")] == [split("a = b + c")[0].sides]


def test_a_side_that_is_not_read_costs_only_itself():
    (chain,) = split(r"a = (x + = b = c")
    assert [side.kind for side in chain.sides] == ["name", "unread", "name", "name"]


@pytest.mark.parametrize("side", ["{" * 10_000 + "a" + "}" * 10_000, r"\hat{" * 99 + "a" + "}" * 99], ids=len)
def test_a_formula_past_a_limit_keeps_each_of_its_signs(side):
    text = rf"\sum_{{i=1}} {side} = b \le c"
    (chain,) = split(text)
    assert [text[sign.start : sign.end] for sign in chain.signs] == ["=", r"\le"]
    assert all("limit" in side.text for side in chain.sides)
