import pytest

from derivations.read.prose import Cue, Slot, cue_at, describe, sentences


def read(text):
    parts = text.split("$")
    return list(sentences(Slot(at, part) if at % 2 else part for at, part in enumerate(parts)))


def about(text, subject):
    (sentence,) = read(text)
    (found,) = [each for each in describe(sentence).descriptions if subject in [slot.text for slot in each.subjects]]
    return found


def test_an_abbreviation_ends_a_sentence_only_before_a_capital():
    assert len(read("Let $x$ be i.i.d. with mean $m$. Let $y$ be i.i.d. Then $z$.")) == 3
    assert len(read("Let $x$ be i.i.d. Gaussian variables.")) == 1


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        ("Let $A$ be symmetric and idempotent.", ["symmetric", "idempotent"]),
        ("Let $B$ and $A$ be positive semi-definite matrices.", ["positive semidefinite"]),
        ("Take a nonsingular matrix $A$.", ["invertible"]),
        ("Suppose the covariance matrix $A$ to be positive definite, as usual.", ["positive definite"]),
    ],
)
def test_properties(text, properties):
    assert about(text, "A").properties == properties


@pytest.mark.parametrize(
    "text",
    [
        "The matrix $A$ is not symmetric.",
        "Here $A$ is not necessarily invertible.",
        "The inverse of $A$ is diagonal.",
        "So $A$ is orthogonal to $B$.",
        "Now $A$ is a diagonal element.",
        "Take a non-symmetric matrix $A$.",
        "Let $A$ be block diagonal.",
    ],
)
def test_words_that_give_no_property(text):
    (sentence,) = read(text)
    described = describe(sentence)
    assert not any(each.properties for each in described.descriptions)
    assert not described.understood


def test_sizes_in_words():
    assert about(r"We have a known $n \times p$ design matrix $X$.", "X").sizes == ("n", "p")
    assert about("Let $x$ be an $n$-dimensional random vector.", "x").sizes == ("n",)


def test_moments():
    found = about(r"Let $x$ be a random variable with expected value $m$ and standard deviation $s$.", "x")
    assert (found.random, found.mean, found.covariance) == (True, "m", "{s}^2")


def test_linear_independence_is_not_independence():
    (sentence,) = read("Let $u$ and $v$ be linearly independent.")
    assert not any(each.independence for each in describe(sentence).descriptions)


def test_an_unknown_word_leaves_a_sentence_not_understood():
    assert describe(read("Let $A$ be invertible.")[0]).understood
    assert not describe(read("Let $A$ be a Toeplitz matrix.")[0]).understood
    assert not describe(read("Sei $A$ symmetrisch.")[0]).understood


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Assume $a$", Cue.ASSUME),
        ("Suppose that we have $a$", Cue.ASSUME),
        ("Let there be a matrix $W$ such that $a$", Cue.ASSUME),
        ("If $b$, then $a$", Cue.CONCLUDE),
        ("Setting the derivative to zero gives $a$", Cue.SOLVE),
        ("Show that $a$", Cue.GOAL),
        ("It is tempting to write $a$", Cue.DENY),
        ("With the density of $x$, the likelihood is $a$", Cue.NONE),
        ("其中 $a$", Cue.DEFINE),
    ],
)
def test_cues(text, cue):
    (sentence,) = read(text)
    assert cue_at(sentence, len(sentence) - 1) is cue
