"""Whether an edited step is proved. Most edits are wrong, and fall to a few cached instances."""

from derivations import refute
from derivations import terms as t
from derivations.check import Options, Verdict, check_step
from derivations.read.meaning.assembling import is_well_formed
from derivations.terms.budget import within

_FEWEST_SCREENED = 3  # however dear each is


class Judge:
    def __init__(self, options: Options, share: float, broken: t.Step) -> None:
        """`share` is the part of the budget for screening that may be spent."""
        self._options, self._most_work = options, share * options.budget.screen_work
        self._screens: dict[tuple[t.Given, ...], refute.Screen] = {}
        self._proofs_left = options.budget.repair_proofs
        self._screened, self._must_hold = 0, False
        # Where the link itself is seen to fail, an edit that is beyond the evaluator is some nonsense.
        self._must_hold = is_well_formed(broken.claim) and not self.screens(broken)
        if not self._must_hold and is_well_formed(broken.claim):  # every edit would go on to the prover
            self._proofs_left = round(self._proofs_left * share)

    @property
    def is_exhausted(self) -> bool:
        work = sum(each.work for each in self._screens.values())
        return self._proofs_left <= 0 or (work > self._most_work and self._screened > _FEWEST_SCREENED)

    def screens(self, step: t.Step) -> bool:
        """Whether it is worth a proof."""
        self._screened += 1
        try:
            with within(self._options.budget):
                t.require_well_formed(step.claim)
                if (screen := self._screens.get(step.givens)) is None:
                    screen = self._screens[step.givens] = refute.Screen(step.givens, self._options.seed)
                return screen.passes(step.claim, self._must_hold)
        except (t.IllFormed, t.Unsupported):
            return False

    def accepts(self, step: t.Step) -> bool:
        if not self.screens(step):
            return False
        self._proofs_left -= 1
        return check_step(step, self._options, search=False).verdict is Verdict.PROVED
