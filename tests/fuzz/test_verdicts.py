from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.fuzz import oracle, verdicts
from tests.fuzz.identities import Identities


def test_the_oracle_accepts_the_identities_and_rejects_most_mutants():
    judged = []
    for seed in range(60):
        source, rng = Identities(Random(seed)), np.random.default_rng(seed)
        lhs, rhs = source.identity()
        assert oracle.judge(lhs, rhs, rng, rounds=1) != "false"
        judged.append(oracle.judge(lhs, source.mutant(rhs), rng, rounds=1))
    assert judged.count("false") > 45


@pytest.mark.parametrize("topic", verdicts.SOURCES)
def test_the_oracle_agrees_with_how_claims_are_built(topic):
    judged = Counter()
    for seed in range(60):
        claim, is_mutant = verdicts.claim_of(topic, seed, seed % 3 == 0)
        kind = claim.trap or ("mutant" if is_mutant else "true")
        judged[kind, verdicts.judge(claim, np.random.default_rng(seed), draws=5)] += 1
    assert not judged["true", "false"]
    assert judged["true", "true"] > 20
    assert judged["mutant", "false"] > 5


def test_no_verdict_contradicts_the_oracle():
    found = list(map(verdicts.examine, range(90)))
    assert [each.fault for each in found if each.fault] == []
    counts = Counter((each.truth, each.verdict) for each in found)
    assert counts["true", "proved"] > 20
    assert counts["false", "refuted"] > 20
