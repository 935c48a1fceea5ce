"""The hunt for a counterexample to one claim: which instances to try, in which order, and when to stop."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, cycle
from random import Random

from flint import arb, fmpq

from derivations import terms as t
from derivations.terms.budget import budget

from . import plans
from .arithmetic.numbers import Scalar, Undefined
from .claims import Unrelated
from .display import size_name
from .evaluate.truth import Truth
from .instances.choices import Choices, RandomChoices, Style
from .instances.problem import Problem, Rectangle
from .instances.solver import Unmet
from .nowhere import why_undefined
from .plans import Plan, sizes_for
from .results import Held, NoInstance, NotEvaluated, NowhereDefined, Result
from .trials import Trial, run

TRIVIAL = t.Relation("=", t.ZERO, t.ZERO)

_CROSS_CHECKS = 2
_FIRST_FEW, _UNMET = 2, 16  # trials without an instance, after which the givens are doubted, and given up
_FRUITLESS = 22  # trials after which a search that has evaluated nothing gives up
_EQUATION_TRIALS = 16
_INEQUALITY_TRIALS = 120
_CLIMBS = 80
_CHEAP = 30_000  # the work of a trial after which a larger one is still affordable


@dataclass
class Hunt:
    problem: Problem
    claim: t.Statement
    random: Random
    can_be_met: Callable[[], bool] = lambda: True  # the givens alone: many claims share them, and so the answer
    held: list[Trial] = field(default_factory=list)
    missed: list[Trial] = field(default_factory=list)
    work: int = 0

    def __post_init__(self) -> None:
        self._landmarks: list[Scalar] | None = None

    def _choices(self, style: Style) -> Choices:
        if style == "mixed" and self._landmarks is None:
            numbers = (part.value for part in t.walk(self.claim) if isinstance(part, t.Number))
            self._landmarks = [fmpq(each.numerator, each.denominator) for each in numbers if each not in (0, 1, 2)]
        return RandomChoices(self.random, style, self._landmarks or ())

    def _record(self, trial: Trial) -> Trial:
        t.require_time()
        self.work += trial.work
        (self.held if trial.finding and not trial.fails else self.missed).append(trial)
        return trial

    def _try(self, plan: Plan, patient: bool = True, hint: t.Statement | None = None) -> Trial:
        sizes = sizes_for(self.problem, plan[0], plan[1], self.random)
        return self._record(
            run(self.problem, self.claim, sizes, self._choices(plan[2]), budget().precisions[0], patient, hint)
        )

    @property
    def _spent(self) -> bool:
        if self.work > budget().refuting_work:
            return True
        if not self.held and not any(each.instance for each in self.missed):
            if len(self.missed) >= _UNMET or self.work > budget().unmet_work:
                return True
            if len(self.missed) >= _FIRST_FEW and not self.can_be_met():
                return True
        if not self.held and not self.problem.sizes and self.work > budget().instance_work:
            return True  # with no size to lower, another instance would be as dear
        # A term that is beyond the evaluator on several instances is beyond it on all.
        beyond = sum(isinstance(each.obstacle, t.Unsupported) for each in self.missed)
        return not self.held and (len(self.missed) >= _FRUITLESS or beyond >= (2 if self.work > _CHEAP // 3 else 5))

    def quickly(self) -> Trial | None:
        is_equation = isinstance(self.claim, t.Relation) and self.claim.sign == "=" and self.claim != TRIVIAL
        is_equation = is_equation and any(each.is_equation for each in self.problem.conditions)
        for turn, plan in enumerate(cycle(plans.QUICK)):
            enough = _CROSS_CHECKS if self.work < _CHEAP and turn < 6 and self.claim != TRIVIAL else 1
            if len(self.held) >= enough or self._spent:
                return None
            trial = self._try(plan, patient=turn > 1)
            if isinstance(trial.obstacle, Unmet) and is_equation:
                # Where the claim solves a given, meeting it is the easiest way to meet that given.
                trial = self._try(plan, patient=False, hint=self.claim)
                if trial.instance is None:
                    self.missed.pop()
            elif trial.refutes:
                return trial
        return None

    def thoroughly(self) -> Trial | None:
        return next((trial for trial in chain(self._trials(), self._in_one_variable()) if trial.refutes), None)

    def _in_one_variable(self) -> Iterator[Trial]:
        """An integral that has no closed form can still be enclosed where every size is 1."""
        if self.problem.sizes and not self.held and any(each.instance for each in self.missed):
            if any(isinstance(part, t.Integral | t.Moment) for part in t.walk(self.claim)):
                yield self._try((1, 1, "generic"))

    def _trials(self) -> Iterator[Trial]:
        ordered = isinstance(self.claim, t.Relation) and self.claim.sign != "="
        stages = [self._planned(plans.THOROUGH), self._sharper(), self._larger()]
        if ordered and self.problem.has_inequalities:
            stages.insert(1, self._planned(plans.TIGHT * 4, cheap=True))
        stages += [
            self._planned(
                plans.SMALL * ((_INEQUALITY_TRIALS if ordered else _EQUATION_TRIALS) // len(plans.SMALL)), cheap=True
            )
        ]
        for stage in [*stages, self._extreme(), self._closer()] if ordered else stages:
            while not self._spent and (trial := next(stage, None)):
                yield trial
                if not self.problem.sizes and not self.problem.symbols and trial.finding and stage is stages[0]:
                    break

    def _planned(self, plans: list[Plan], cheap: bool = False) -> Iterator[Trial]:
        for plan in plans:
            if cheap and self.work > budget().refuting_work // 6:
                return
            yield self._try(plan)

    def _larger(self) -> Iterator[Trial]:
        """Some identities hold for every small matrix or sample, and no other."""
        for plan in plans.LARGE if self.problem.sizes else ():
            yield (trial := self._try(plan))
            if trial.work > _CHEAP // (1 if plan[1] < 6 else 8):
                return

    def _extreme(self) -> Iterator[Trial]:
        """A bound that ought to grow with a size fails only where that is large, and the entries are alike."""
        for plan in plans.EXTREME if self.problem.sizes else ():
            yield (trial := self._try(plan))
            if trial.work * plan[0] > _CHEAP * 4:
                return

    def _sharper(self) -> Iterator[Trial]:
        """Balls that agree may part with more bits."""
        close = [each for each in self.held if each.finding and each.finding.truth is Truth.LIKELY and _has_balls(each)]
        for trial, bits in zip(close[:2], budget().precisions[1:], strict=False):
            if (instance := trial.instance) and bits * trial.work < budget().precisions[1] * _CHEAP // 4:
                again = run(
                    self.problem,
                    self.claim,
                    instance.sizes,
                    Choices(instance.choices.style, instance.choices.tape),
                    bits,
                )
                self.work += again.work
                yield again

    def _closer(self) -> Iterator[Trial]:
        """An inequality may fail in a small region only: climb towards it from where it came closest."""
        best = min(self.held, key=_margin, default=None)
        for _ in range(_CLIMBS):
            if (
                best is None
                or best.instance is None
                or not (tape := best.instance.choices.tape)
                or self.work > budget().refuting_work // 3
            ):
                return
            key = self.random.choice(list(tape))
            factor = fmpq(self.random.choice((1, 2, 3, 5, 6, 8, 16)), 4)
            moved = tape | {key: tape[key] + 1 if key[1] == "pick" else tape[key] * factor}
            choices = RandomChoices(self.random, best.instance.choices.style, tape=moved)
            yield (trial := self._record(run(self.problem, self.claim, best.instance.sizes, choices)))
            if trial.finding and _margin(trial) < _margin(best):
                best = trial

    def stays_square(self, rectangle: Rectangle) -> bool:
        """Whether it held only where these two sizes are equal, though both orders of them were tried."""
        for rows, columns, style in plans.UNEQUAL:
            if _is_unequal_in(self.held, rectangle):
                break
            sizes = sizes_for(self.problem, 2, 3, self.random) | dict(zip(rectangle, (rows, columns), strict=True))
            self._record(run(self.problem, self.claim, sizes, self._choices(style)))
        return not _is_unequal_in(self.held, rectangle)

    def _needs_equal_sizes(self) -> Rectangle | None:
        undefined = [each for each in self.missed if isinstance(each.obstacle, Undefined)]
        doubted = (each for each in self.problem.rectangles if _is_unequal_in(undefined, each))
        return next(filter(self.stays_square, doubted), None)

    def record_of_holding(self) -> Held:
        seen = [trial.instance.sizes for trial in self.held if trial.instance]
        spans = (
            (name, min(each[name] for each in seen), max(each[name] for each in seen)) for name in self.problem.sizes
        )
        sizes = (
            f"{size_name(name)} = {low}" if low == high else f"{size_name(name)} from {low} to {high}"
            for name, low, high in spans
        )
        return Held(len(self.held), ", ".join(sizes))

    def why_unmet(self) -> str:
        obstacle = self.missed[0].obstacle
        return f"no values were found that meet {obstacle}" if isinstance(obstacle, Unmet) else str(obstacle)

    def summary(self) -> Result:
        if self.held and (tied := self._needs_equal_sizes()):
            return NotEvaluated(f"its sides had values only where {' = '.join(map(size_name, tied))}", undefined=True)
        if any(trial.fails for trial in self.missed):
            return NoInstance("the claim fails at values that meet the givens to many digits, but not provably")
        if self.held:
            return self.record_of_holding()
        obstacles = [trial.obstacle for trial in self.missed if trial.instance is not None]
        if not obstacles:
            return NoInstance(self.why_unmet())
        if beyond := [each for each in obstacles if not isinstance(each, Undefined)]:
            doubts = [each for each in beyond if isinstance(each, Unrelated)]
            return NotEvaluated(str((doubts or beyond)[0]), bool(doubts))
        if reason := why_undefined(self.problem, self.claim):
            return NowhereDefined(reason)
        return NotEvaluated(f"it was undefined on every instance tried: {obstacles[0]}", undefined=True)


def _is_unequal_in(trials: list[Trial], rectangle: Rectangle) -> bool:
    rows, columns = rectangle
    return any(each.instance and each.instance.sizes[rows] != each.instance.sizes[columns] for each in trials)


def _has_balls(trial: Trial) -> bool:
    return trial.finding is not None and trial.finding.lhs is not None


def _margin(trial: Trial) -> float:
    """How far apart the sides are, for their size. Sides that are equal give no direction to climb in."""
    if trial.finding is None or not all(
        isinstance(each, fmpq | arb) for each in (trial.finding.lhs, trial.finding.rhs)
    ):
        return 2.0
    lhs, rhs = arb(trial.finding.lhs), arb(trial.finding.rhs)
    return 2.0 if lhs.overlaps(rhs) else float(abs(lhs - rhs) / (abs(lhs) + abs(rhs)))
