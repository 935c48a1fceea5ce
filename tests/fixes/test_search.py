"""The search alone, on one link with its facts spelled out."""

from random import Random

import pytest

from derivations import terms as t
from derivations.check import Options
from derivations.fixes import Broken, Reach, Written, repairs, suggest_fix
from derivations.read.formula import parse, split
from derivations.read.meaning import facts as f
from derivations.read.meaning.elaborate import elaborate
from derivations.read.meaning.reading import Claim

DECLARED = (
    r"a, b, c, x \in \mathbb{R}",
    "p > 0",
    "q > 0",
    r"A, B \in \mathbb{R}^{n \times n}",
    r"u, v \in \mathbb{R}^n",
    r"z_0, \dots, z_n \in \mathbb{R}",
)
FACTS = (*(f.Holds(split(each)[0].link(0)) for each in DECLARED), f.IsRandom(parse("W")))


def mended(text, reach=Reach.ANY, position=0, **more):
    """The chain, after the likeliest fix of one of its links."""
    (chain,) = split(text)
    sides, sign = [Written(side, text) for side in chain.sides], chain.signs[position]
    broken = Broken(
        sides[position],
        sign.text,
        sides[position + 1],
        lambda left, sign, right: elaborate(Claim(sign, left, right), FACTS),
        nearby=(*sides[position + 2 :], *sides[:position]),
        is_first=not position,
        **more,
    )
    if (repair := next(repairs(broken, Options(), reach), None)) is None:
        return None
    start, end = (sign.start, sign.end) if repair.part == "sign" else (repair.start, repair.end)
    return text[:start] + repair.new + text[end:]


def twins(marked):
    """`«wrong¦right»` marks where the two differ."""
    before, rest = marked.split("«")
    middle, after = rest.split("»")
    return (before + each + after for each in middle.split("¦"))


SLIPS_OF_THE_PEN = [
    r"(a - c)^2 = a^2 «+¦-» 2 a c + c^2",
    r"(a + 3 b)^2 = a^2 + «12¦6» a b + 9 b^2",
    r"(u + v)^T (u + v) = \|u\|^2 + 2 u^T v + \|v\|«¦^2»",
    r"(A B)^{-1} u = B^{-1} A«¦^{-1}» u",
    r"(A B u)^\top = u^\top «A^\top B^\top¦B^\top A^\top»",
    r"(A u)^T v = u«¦^T» A^T v",
    r"\ln(p^a q^b) = a \ln p + b «¦\ln »q",
    r"\mathbb{E}[(W + c)^2] = \mathbb{E}[W«]^2¦^2]» + 2 c \mathbb{E}[W] + c^2",
    r"\sum_{k=1}^n (z_k + 1) = «1¦n» + \sum_{k=1}^n z_k",
    r"x^2 + a x - c x = x^2 + «a - c¦(a - c)» x",
    r"\exp(\sum_{k=1}^n z_k) = \«sum¦prod»_{k=1}^n e^{z_k}",
    r"a^2 + c^2 «\leq¦\geq» 2 a c",
]
OTHER_SLIPS = [
    r"\frac{1}{n^2} \sum_{k=1}^n a = \frac{a}{n«^2¦»}",
    r"\nabla_A u^T A v = «v u^T¦u v^T»",
    r"(1 + p q)^2 = 1 + 2 p q«¦ + p^2 q^2»",
    r"\sum_{k=1}^n (z_k - z_{k-1}) = z_«{n-1}¦{n}» - z_0",
    r"\frac{d}{dx} (x^3 + a)^2 = «2¦6 x^2» (x^3 + a)",
    r"\frac{d}{dx} (\sin(a x) + x^2) = «¦a »\cos(a x) + 2 x",
    r"(a + b + c)^2 = a^2 + b^2 + c^2 + 2 a b + 2 b c«¦ + 2 a c»",
    r"\int_0^2 x^4 dx = «7¦\frac{32}{5}»",
    r"(a - b)^2 «>¦\ge» 0",
]


@pytest.mark.parametrize("marked", SLIPS_OF_THE_PEN + OTHER_SLIPS)
def test_a_slip_is_undone(marked):
    wrong, right = twins(marked)
    assert mended(wrong) == right


@pytest.mark.parametrize("marked", SLIPS_OF_THE_PEN)
def test_a_slip_of_the_pen_is_evidence(marked):
    wrong, right = twins(marked)
    assert mended(wrong, Reach.PEN) == right


@pytest.mark.parametrize(
    "text",
    [
        r"\det(A) \ge 0",  # nor its square
        r"\frac{d}{dx} (x^3 + 1) = 6 x + \sin x",
        r"\frac{20}{3} = 6",
        r"\frac{d}{dp} \frac{p^2}{2} = \log(p)",  # an operator stays
        r"\mathbb{E}[W (a + b)] = W a + W b",
    ],
)
def test_no_fix_changes_the_question(text):
    assert mended(text) is None


@pytest.mark.parametrize(
    "text",
    [
        r"a^2 + 2 a b + b^2 = (a + c)^2",  # b = c
        r"(a + b)^2 = a^2 + b^2",  # a b = 0
        r"2 (x - c) \le 2 x + 2 c",  # c is positive
        r"a (z_n + 1) = a z_{n-1} + a",  # the sequence has settled
        r"\max_x (a x - x^2) = a c - c^2",  # c is the maximiser
    ],
)
def test_what_an_unread_fact_explains_is_no_evidence(text):
    assert mended(text, Reach.PEN) is None


def test_a_name_that_stands_nowhere_else_is_a_slip():
    wrong, right = twins(r"a^2 + 2 a b + b^2 = (a + «c¦b»)^2")
    assert mended(wrong, Reach.PEN, strangers=frozenset("c")) == right


@pytest.mark.parametrize(
    "marked",
    [
        r"x (a - b) + x = x (a «+¦-» b) + 1 x = (1 + a - b) x",
        r"x (a + b) + x = x (a + b) + 1 x = (1 + a «-¦+» b) x",
    ],
)
def test_the_row_that_the_others_contradict_is_the_one_to_mend(marked):
    wrong, right = twins(marked)
    assert mended(wrong, position=1) == right


def test_a_term_comes_back_from_the_next_row():
    wrong, right = twins(r"(x + \sin a)^2 = x^2 + \sin^2 a«¦ + 2 x \sin a» = 2 x \sin a + x^2 + 1 - \cos^2 a")
    assert mended(wrong) == right


def test_only_coefficients_are_tried_where_a_property_would_do():
    wrong, right = twins(SLIPS_OF_THE_PEN[0])
    assert mended(wrong, Reach.COEFFICIENT) == right
    wrong, right = twins(SLIPS_OF_THE_PEN[3])
    assert mended(wrong, Reach.COEFFICIENT) == right
    assert mended(r"u^T A^T v + c = c + u^T A v", Reach.COEFFICIENT) is None


@pytest.mark.parametrize("seed", range(10))
def test_a_sign_in_a_script_is_mended_in_its_own_symbols(seed):
    random = Random(seed)
    x, y = (t.Symbol(name, t.SCALAR) for name in random.sample([r"\alpha", r"\mathrm{rate}", "w", r"\hat{y}"], 2))
    terms = [t.multiply(x, x), t.multiply(t.TWO, x, y), t.multiply(y, y)]
    wrong = [t.Neg(term) if at == seed % 3 else term for at, term in enumerate(terms)]
    square = t.Pow(t.add(x, y), t.TWO)
    assert suggest_fix(t.Step(t.Relation("=", square, t.add(*wrong)))) == t.Relation("=", square, t.add(*terms))
