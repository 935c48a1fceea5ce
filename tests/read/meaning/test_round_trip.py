"""A term that is printed as LaTeX reads back as the same term."""

from random import Random

import pytest

from derivations import terms as t
from tests.claims.cases import cases
from tests.prove.random_terms import FAMILIES, SYMBOLS, Terms
from tests.prove.written import Claim, step_of

NAMES = {"xs": "z", "As": "M"}  # the shorthand's names are words, and an author's are letters


def sentence(symbol):
    name = NAMES.get(symbol.name, symbol.name)
    names = rf"{name}_1, \dots, {name}_N" if symbol.parameters else name
    return rf"Let ${names} \in {t.latex(symbol.domain)}$."


SENTENCES = r"Let $N \in \mathbb{N}$. " + " ".join(map(sentence, SYMBOLS + FAMILIES))


def canonical(tree, names=()):
    """Nested tuples, without what LaTeX does not show: the names of indices, and how a number is spelled."""
    match tree:
        case t.Symbol(name):
            return names.index(name) if name in names else NAMES.get(name, name)
        case t.Pow(base, t.Number(-1) | t.Neg(t.ONE)):
            return canonical(t.Inverse(base), names)
        case t.Number(value) if value < 0:
            return "Neg", canonical(t.number(-value))
        case t.Number(value):
            return str(value)
        case t.Sum(index, body, skip) | t.Product(index, body, skip):
            parts = canonical((index.domain, skip), names), canonical(body, (*names, index.name))
            return type(tree).__name__, *parts
        case t.Node():
            return type(tree).__name__, *canonical(tuple(tree.fields()), names)
        case tuple():
            return tuple(canonical(each, names) for each in tree)
    return tree


def printed(term):
    families = {each: t.Symbol(NAMES[each.name], each.domain, each.parameters) for each in FAMILIES[2:]}
    return t.latex(t.substitute(term, families))


@pytest.mark.parametrize("seed", range(300))
def test_a_printed_term_reads_back(seed):
    term = Terms(Random(seed), derivatives=seed % 3 == 0).any(1 + seed % 4)
    text = printed(term)
    read = step_of(Claim(SENTENCES, rf"\left\| \left( {text} \right) \right\| \ge -1")).claim.lhs.argument
    assert canonical(read) == canonical(term), f"{text} reads as {t.latex(read)}"


@pytest.mark.parametrize("case", cases(truth="true"))
def test_a_printed_claim_reads_back(case):
    """These hold what random terms do not: moments, laws, integrals and maxima."""
    claim = step_of(Claim(case["given"], case["claim"])).claim
    text = " ".join(t.latex_sides(claim))
    assert canonical(step_of(Claim(case["given"], text)).claim) == canonical(claim), text
