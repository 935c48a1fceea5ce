"""How much of the budget a step of a document may spend.

Nearly all the work on a book goes into searches that fail, and a proof that is found is mostly found at once: of 600
proofs in real notes, three took more than 8,000 steps of algebra.
"""

from dataclasses import replace
from functools import lru_cache

from derivations.check import Options

_USUAL = (("work", 50_000), ("untested_work", 8_000), ("tactic_work", 20_000), ("unmet_work", 25_000))
_LONG_SHOT = (
    *(("work", 12_000), ("untested_work", 4_000), ("tactic_work", 5_000), ("second_look_work", 4_000)),
    *(("instance_work", 50_000), ("refuting_work", 40_000), ("unmet_work", 8_000)),
)


@lru_cache(maxsize=16)
def effort(options: Options, is_long_shot: bool = False) -> Options:
    caps = _LONG_SHOT if is_long_shot else _USUAL
    capped = {name: min(most, getattr(options.budget, name)) for name, most in caps}
    return replace(options, budget=replace(options.budget, **capped))  # type: ignore[arg-type]
