"""Making a counterexample small enough to check on paper. A candidate is kept only if it still refutes."""

from collections.abc import Iterator
from random import Random

from derivations import terms as t
from derivations.terms.budget import budget

from .instances.choices import SIMPLEST, Choices, RandomChoices, Tape
from .instances.drawing import Instance, Sizes
from .trials import Trial, run

_FRESH_STARTS = 2


class _Shrinker:
    def __init__(self, claim: t.Statement, trial: Trial) -> None:
        self.claim, self.best = claim, trial
        self.trials_left, self.work_left = budget().shrinks, budget().refuting_work // 4

    @property
    def instance(self) -> Instance:
        assert self.best.instance is not None
        return self.best.instance

    def adopts(self, sizes: Sizes, choices: Choices) -> bool:
        if self.trials_left <= 0 or self.work_left <= 0:
            return False
        trial = run(self.instance.problem, self.claim, sizes, choices, self.best.bits)
        self.trials_left, self.work_left = self.trials_left - 1, self.work_left - trial.work
        if not trial.refutes or trial.instance is None or _weight(trial.instance) >= _weight(self.instance):
            return False
        self.best = trial
        return True

    def changed(self, changes: Tape) -> bool:
        choices = self.instance.choices
        return self.adopts(self.instance.sizes, Choices(choices.style, choices.tape | changes))


def _weight(instance: Instance) -> tuple[int, int]:
    """Sizes come first, as each entry is one more to check by hand; then how far the choices are from the simplest."""
    ranks = (
        SIMPLEST[kind].index(value) if value in SIMPLEST[kind] else len(SIMPLEST[kind])
        for (_, kind, _), value in instance.choices.tape.items()
    )
    return sum(instance.sizes.values()), sum(ranks)


def _smaller(sizes: Sizes) -> Iterator[Sizes]:
    yield from ({name: min(size, cap) for name, size in sizes.items()} for cap in (1, 2) if max(sizes.values()) > cap)
    yield from (sizes | {name: size - 1} for name, size in sizes.items() if size > 1)


def shrink(claim: t.Statement, trial: Trial, random: Random) -> Trial:
    shrinker = _Shrinker(claim, trial)

    def starts() -> Iterator[Choices]:
        choices = shrinker.instance.choices
        yield Choices(choices.style, choices.tape)
        yield from (RandomChoices(random, choices.style) for _ in range(_FRESH_STARTS - 1))

    while shrinker.instance.sizes and any(
        shrinker.adopts(sizes, choices) for sizes in _smaller(shrinker.instance.sizes) for choices in starts()
    ):
        pass
    for _ in range(4):
        if shrinker.adopts(shrinker.instance.sizes, RandomChoices(random, "simple")):
            break
    for label in dict.fromkeys(key[0] for key in shrinker.instance.choices.tape):
        own = {key: value for key, value in shrinker.instance.choices.tape.items() if key[0] == label}
        if len(own) > 1:
            shrinker.changed({key: SIMPLEST[key[1]][0] for key in own})
    for key in list(shrinker.instance.choices.tape):
        for simpler in SIMPLEST[key[1]]:
            if shrinker.instance.choices.tape.get(key, simpler) == simpler or shrinker.changed({key: simpler}):
                break
    return shrinker.best
