"""What a reading says of itself: its conventions, its guesses and its sources."""

import pickle

import pytest

from derivations import terms as t
from derivations.read.formula import Unread, parse
from derivations.read.meaning import facts as f
from derivations.read.meaning.reading import Convention, Conventions, Guessed
from derivations.read.meaning.survey import Survey
from tests.read.meaning.asking import facts_in, proving, readings, verdict_of

ARRAYS = r"F \in \mathbb{R}^{m \times n}; G \in \mathbb{R}^{n \times k}; u, v \in \mathbb{R}^n"
BY_CONVENTION = [
    (Convention.BROADCASTING, r"(F + v) G = F G + G^T v"),
    (Convention.ENTRYWISE, r"(u + v)^2 - (u - v)^2 = 4 u \odot v"),
    (Convention.ROW_VECTORS, r"(u + v) G = u G + v G"),
    (Convention.ROW_GRADIENTS, r"\frac{\partial u^T v}{\partial u} = v^T"),
    (Convention.DENOMINATOR_LAYOUT, r"\frac{\partial F u}{\partial u} = F^T"),
    (Convention.BITS, r"\log 8 = 3"),
]


@pytest.mark.parametrize(("convention", "claim"), BY_CONVENTION, ids=lambda each: each[:20])
def test_a_convention_is_named_and_can_be_fixed_or_forbidden(convention, claim):
    assert verdict_of(next(readings(claim, ARRAYS))).is_wrong
    assert convention in proving(claim, ARRAYS).conventions
    assert verdict_of(next(readings(claim, ARRAYS, settings=Conventions(fixed=frozenset([convention]))))) == "proved"
    assert proving(claim, ARRAYS, settings=Conventions(forbidden=frozenset([convention]))) is None


@pytest.mark.parametrize("claim", [r"F^T F + 1 = 1 + F^T F", r"u + 1 = u + \mathbf{1}"])
def test_a_lost_identity_or_vector_of_ones_is_no_convention(claim):
    assert {verdict_of(each) for each in readings(claim, ARRAYS)} == {"ill-formed"}


@pytest.mark.parametrize(
    ("claim", "kind", "names"),
    [
        (r"\frac{d}{du} (c u) = c", Guessed.CONSTANT, ["c"]),
        (r"\frac{d}{du} g(u) = g'(u)", Guessed.CONSTANT, []),
        (r"g(u) + 1 = 1 + g(u)", Guessed.FUNCTION, ["g"]),
        (r"\mathbb{E}[2 u] = 2 \mathbb{E}[u]", Guessed.RANDOM, ["u"]),
        (r"\sum_i 2 u_i = 2 \sum_i u_i", Guessed.SIZE, ["n_{1}"]),
        (r"\sigma(0) = \frac{1}{2}", Guessed.MEANING, [r"\sigma"]),
        (r"2 \foo{u} = \foo{u} + \foo{u}", Guessed.OPAQUE, [r"\foo{u}"]),
        (r"F G = G F", Guessed.COMMUTING, ["F", "G"]),
    ],
    ids=str,
)
def test_what_was_guessed(claim, kind, names):
    assert [guess.name for guess in proving(claim).guessed(kind)] == names


@pytest.mark.parametrize("claim", [r"F G = G F", r"e^{F + G} = e^F e^G", r"F^\dagger G = G F^\dagger"])
def test_capitals_that_must_commute_fail_as_matrices(claim):
    general = proving(claim).general()
    assert verdict_of(type(proving(claim))(general)) == "refuted"


def test_what_is_declared_is_not_guessed():
    assert proving(r"(F u)^T = u^T F^T", ARRAYS).guesses == ()


def test_the_words_can_say_what_a_name_depends_on():
    claim = r"\frac{d}{du} (c u) = c"
    assert proving(claim, "", f.DependsOn(parse("c"), (parse("u"),))) is None
    assert proving(claim, "", f.DependsOn(parse("c"), (parse("w"),))) is not None
    assert proving(r"\frac{dc}{du} = 0", "", f.IsConstant(parse("c"))) is not None


def test_a_given_leads_back_to_its_fact():
    sign = f.HasSign(parse("s"), ">")
    reading = proving(r"\sqrt{s^2} = s", "c > 1", sign)
    assert reading.behind(reading.step.givens) == (sign,)


def test_of_facts_that_clash_the_later_stands():
    facts = r"u \in \mathbb{R}^n; u^T u = u; c := u^T u"
    reading = proving(r"c \ge 0", facts)
    assert [each.fact for each in reading.unused] == [facts_in(facts)[1]]


def test_facts_know_no_places():
    here, there = facts_in("a > b + c"), facts_in("   a>b+c")
    assert here == there == pickle.loads(pickle.dumps(there))
    assert repr(here) == repr(there)


def test_a_side_that_cannot_be_parsed_says_why():
    with pytest.raises(Unread, match="do not balance"):
        next(readings("a = (b + c"))


def test_other_formulas_show_shapes_and_habits():
    formulas = [parse(text) for text in (r"u^T F u", r"\sum_{n=1}^N v_n", r"\frac{dc}{ds}")]
    survey = Survey(formulas)
    assert survey.subjects(parse("v_n")) == ("v",)
    assert survey.subjects(parse("v_a")) == ("v_a",)
    evidence = survey.evidence(["u", "c"], len(formulas))
    (shape,) = next(readings("u + u = 2 u", "", *evidence)).guessed(Guessed.SHAPE)
    assert shape.shape.is_column and shape.shape != t.SCALAR
    assert proving(r"\frac{d}{ds} (c s) = c", "", *evidence) is None


def test_a_norm_of_a_matrix_that_is_not_known_is_not_ill_formed():
    with pytest.raises(Unread, match="1-norm of a matrix"):
        next(readings(r"\|2 F\|_1 = 2 \|F\|_1", ARRAYS))
