"""Whether an edited step is proved. Most edits are wrong, and fall to a few cached instances."""

from derivations import refute
from derivations import terms as t
from derivations.check import Options, Verdict, check_step
from derivations.terms.budget import within


class Judge:
    def __init__(self, options: Options, share: float) -> None:
        """`share` is the part of the budget for screening that may be spent."""
        self._options, self._most_work = options, share * options.budget.screen_work
        self._screens: dict[tuple[t.Given, ...], refute.Screen] = {}
        self._proofs_left = options.budget.repair_proofs

    @property
    def is_exhausted(self) -> bool:
        work = sum(each.work for each in self._screens.values())
        return self._proofs_left <= 0 or work > self._most_work

    def screens(self, step: t.Step) -> bool:
        """Whether it is worth a proof."""
        try:
            with within(self._options.budget):
                t.require_well_formed(step.claim)
                if (screen := self._screens.get(step.givens)) is None:
                    screen = self._screens[step.givens] = refute.Screen(step.givens, self._options.seed)
                return not self.is_exhausted and screen.passes(step.claim)
        except (t.IllFormed, t.Unsupported):
            return False

    def accepts(self, step: t.Step) -> bool:
        if not self.screens(step):
            return False
        self._proofs_left -= 1
        return check_step(step, self._options, search=False).verdict is Verdict.PROVED
