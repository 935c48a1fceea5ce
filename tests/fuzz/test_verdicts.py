from random import Random

import numpy as np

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


def test_no_verdict_contradicts_the_oracle():
    counts, faults = verdicts.run(range(120))
    assert faults == []
    assert counts["true", "proved"] > 50
    assert counts["false", "refuted"] > 45
