"""Whatever the prover accepts of random claims, and of slips planted in true ones, the refuter must not refute."""

import random
from dataclasses import replace
from pathlib import Path

from derivations import prove, refute
from derivations import terms as t
from tests.prove.written import Claim, claims_in, step_of

TRUE_CLAIMS = [c for path in sorted(Path(__file__).parents[1].glob("*/*.claims")) for c in claims_in(path) if c.is_true]
OTHER_SIGNS = {"=": ["<=", ">"], "<=": ["<", ">=", "="], ">=": [">", "<=", "="], "<": [">"], ">": ["<"]}


def exchanged(tree, old, new, draw):
    if tree == old and draw.random() < 0.7:
        return new
    return tree if isinstance(tree, t.Range) else t.map_children(tree, lambda child: exchanged(child, old, new, draw))


def slips(part, others, draw):
    yield t.Neg(part)
    yield t.Mul((t.TWO, part))
    yield draw.choice([other for other in others if t.shape_of(other) == t.shape_of(part)])
    if t.shape_of(part).is_scalar:
        yield from (t.add(part, t.ONE), t.subtract(part, t.ONE), t.Pow(part, t.TWO), t.Div(t.ONE, part))


def mutant(step, draw):
    kind = draw.choice(["given", "given", "sign", "term", "term", "term"])
    if kind == "given" and step.givens:
        return replace(step, givens=tuple(weakened(step.givens, draw)))
    if kind == "sign" and isinstance(step.claim, t.Relation):
        return replace(step, claim=replace(step.claim, sign=draw.choice(OTHER_SIGNS[step.claim.sign])))
    bound = {symbol for part in t.walk(step.claim) for symbol in t.bound_symbols(part)}
    parts = [
        part
        for part in t.walk(step.claim)
        if isinstance(part, t.Term) and part not in (t.INFINITY, t.Neg(t.INFINITY), *bound)
        if not isinstance(part, t.Symbol) or (isinstance(part.domain, t.Shape) and not part.parameters)
    ]
    old = draw.choice(parts)
    others = [part for part in parts if part == old or bound.isdisjoint(t.free_symbols(part))]
    return replace(step, claim=exchanged(step.claim, old, draw.choice(list(slips(old, others, draw))), draw))


def weakened(givens, draw):
    chosen = draw.choice(givens)
    for given in givens:
        match given.statement if given is chosen else None:
            case None | t.Definition():
                yield given
            case t.Random(variable) as law:
                yield t.Given(draw.choice([t.Random(variable), replace(law, members="unrelated")]))
            case t.Relation("<" | ">" as sign) as bound if draw.random() < 0.5:
                yield t.Given(replace(bound, sign=sign + "="))
            case t.HasProperty(term, "positive definite") if draw.random() < 0.7:
                yield t.Given(t.HasProperty(term, draw.choice(["symmetric", "positive semidefinite", "invertible"])))


def is_proved_soundly(step):
    try:
        t.require_well_formed(step.claim)
    except (t.IllFormed, t.Unsupported):
        return False
    if not isinstance(prove.prove(step), prove.Proof):
        return False
    found = refute.search(step)
    assert not isinstance(found, refute.Counterexample), (t.latex(step.claim), [*map(t.latex, step.givens)], found)
    return True


def test_no_mutant_is_both_proved_and_refuted(count=40, seed=0):
    draw = random.Random(seed)
    proved = [is_proved_soundly(mutant(step_of(claim), draw)) for claim in draw.sample(TRUE_CLAIMS, count)]
    assert any(proved)


SENTENCES = (
    r"Let $a, b \in \mathbb{R}$. Let $u > 0$. Let $0 < q < 1$. Let $z_1, \dots, z_n \in \mathbb{R}$. "
    r"Let $w_1, \dots, w_n > 0$. Let $x, y \in \mathbb{R}$ be random."
)
UNARY = ["({})^2", "|{}|", "e^{{{}}}", r"\log({})", r"\sqrt{{{}}}", r"\frac{{1}}{{{}}}", "({})^3", "({})", r"\tanh({})"]
AVERAGES = {
    "{}": ["a", "b", "u", "q", "1", "2"],
    r"(\sum_{{i=1}}^{{n}} {})": ["z_i", "w_i", "w_i", "1"],
    r"(\frac{{1}}{{n}} \sum_{{i=1}}^{{n}} {})": ["z_i", "w_i", "w_i", "a"],
    r"\mathbb{{E}}[{}]": ["x", "y", "x", "1"],
}


def expression(draw, leaves, depth):
    if not depth or draw.random() < 0.2:
        return draw.choice(leaves)
    if draw.random() < 0.5:
        return draw.choice(UNARY).format(expression(draw, leaves, depth - 1))
    sign = draw.choice(["+", "-", r"\cdot"])
    return f"({expression(draw, leaves, depth - 1)} {sign} {expression(draw, leaves, depth - 1)})"


def inequality(draw):
    """Often of the form f(average) against average(f), where the rules have most to say."""
    average, leaves = draw.choice(list(AVERAGES.items()))
    inner, outer = expression(draw, leaves, 2), draw.choice(UNARY)
    left = outer.format(average.format(inner))
    right = average.format(outer.format(inner) if average != "{}" else expression(draw, leaves, 2))
    if draw.random() < 0.3:
        right += f" {draw.choice('+-')} {average.format(expression(draw, leaves, 1))}"
    return " ".join([left, draw.choice([r"\le", r"\ge", r"\le", r"\ge", "<", ">"]), right])


def test_no_random_inequality_is_both_proved_and_refuted(count=30, seed=0):
    draw = random.Random(seed)
    proved = [is_proved_soundly(step_of(Claim(SENTENCES, inequality(draw)))) for _ in range(count)]
    assert any(proved)
