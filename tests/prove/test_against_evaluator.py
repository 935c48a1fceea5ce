"""The prover and the refuter share no mathematics, so each is a test of the other."""

import random
from collections import Counter

import pytest

from derivations import prove, refute
from derivations import terms as t
from tests.prove.random_terms import Terms


@pytest.mark.parametrize("derivatives", [False, True])
def test_normal_forms_have_the_values_of_their_terms(derivatives):
    found = Counter()
    for seed in range(120):
        terms = Terms(random.Random(seed), derivatives)
        term, givens = terms.any(depth=2 + seed % 2), terms.givens()
        try:
            claim = t.Relation("=", term, prove.compute(term, givens))
        except t.Unsupported:
            continue
        answer = refute.search(t.Step(claim, givens), seed, thorough=False)
        assert not isinstance(answer, refute.Counterexample), f"seed {seed}: {t.latex(claim)}"
        found[type(answer), claim.lhs == claim.rhs] += 1
    assert found[refute.Held, False] >= 90
