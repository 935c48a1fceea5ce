"""The search for a counterexample: which instances to try, in which order, and when to stop."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, cycle
from random import Random

from flint import arb, fmpq

from derivations import terms as t
from derivations.terms.budget import budget

from .arithmetic.numbers import Scalar, Undefined
from .claims import Unrelated
from .display import counterexample, size_name
from .evaluate.truth import Truth
from .instances import rewriting
from .instances.choices import Choices, RandomChoices, Style
from .instances.drawing import Sizes
from .instances.problem import Problem, connected, is_size
from .instances.solver import Unmet
from .nowhere import why_undefined
from .results import Held, NoInstance, NotEvaluated, NowhereDefined, Result
from .shrinking import shrink
from .trials import Trial, run

TRIVIAL = t.Relation("=", t.ZERO, t.ZERO)

# Each trial's least and greatest size, and its style of numbers. Unequal sizes come first, as they show the most.
Plan = tuple[int, int, Style]
_QUICK: list[Plan] = [(2, 3, "generic"), (2, 2, "gentle"), (2, 3, "gentle"), (2, 3, "generic"), (2, 2, "counts")]
_QUICK += [(1, 4, "generic"), (1, 3, "binary"), (1, 1, "gentle"), (3, 4, "counts"), (1, 2, "generic"), (1, 3, "simple")]
_THOROUGH: list[Plan] = [
    *_QUICK,
    (3, 3, "generic"),
    (1, 1, "generic"),
    (1, 2, "large"),
    (1, 2, "tiny"),
    (2, 2, "simple"),
]
_THOROUGH += [
    (1, 3, "mixed"),
    (4, 4, "generic"),
    (1, 2, "simple"),
    (2, 3, "mixed"),
    (2, 2, "generic"),
    (2, 3, "generic"),
]
_LARGE: list[Plan] = [(5, 5, "generic"), (4, 6, "gentle"), (7, 7, "counts"), (9, 9, "generic"), (13, 13, "counts")]
_EXTREME: list[Plan] = [(size, size, style) for size in (3, 7, 13, 40, 160) for style in ("level", "outlier", "null")]
_SMALL: list[Plan] = [(1, 2, "mixed"), (2, 3, "generic"), (1, 3, "simple"), (2, 4, "mixed"), (1, 2, "generic")]
_SMALL += [(1, 3, "large"), (1, 3, "tiny"), (1, 3, "gentle")]

_CROSS_CHECKS = 2
_FRUITLESS = 33  # trials after which a search that has evaluated nothing gives up
_EQUATION_TRIALS = 16
_INEQUALITY_TRIALS = 120
_CLIMBS = 80
_CHEAP = 30_000  # the work of a trial after which a larger one is still affordable


def search(step: t.Step, seed: int = 0, thorough: bool = True, shrunk: bool = True) -> Result:
    """Without `thorough`, a glance or a cross-check: it stops once the claim has held on two instances."""
    variables, written = rewriting.unquantified(step.claim)
    try:
        givens = rewriting.with_definitions(step.givens, written)
    except t.Unsupported as obstacle:
        return NoInstance(str(obstacle))
    try:
        claim = t.unfold(written, givens)
    except t.Unsupported as obstacle:
        return NotEvaluated(str(obstacle))
    try:
        wanted = (claim, *variables, *varied_in(claim))
        bearing, others = connected(givens, wanted) if claim != TRIVIAL else (givens, ())
        if others and isinstance(aside := _meet(others, seed), NoInstance):
            return aside
        hunt = _Search(Problem(bearing, wanted), claim, Random(seed))
    except t.Unsupported as obstacle:
        return NoInstance(str(obstacle))
    found = hunt.thoroughly() if thorough else hunt.quickly()
    return counterexample(claim, shrink(claim, found, hunt.random) if shrunk else found) if found else hunt.summary()


def varied_in(claim: t.Node) -> list[t.Symbol]:
    """The variables of maxima, which the givens may bound, though they are not free."""
    optima = (part for part in t.walk(claim) if isinstance(part, t.Extremum | t.ArgExtremum))
    return [each for part in optima for each in part.variables if all(map(is_size, t.free_symbols(each.domain)))]


@lru_cache(maxsize=256)
def _meet(givens: tuple[t.Given, ...], seed: int) -> Result:
    return search(t.Step(TRIVIAL, givens), seed, thorough=False)


def sizes_for(problem: Problem, least: int, greatest: int, random: Random) -> Sizes:
    """As unequal as the bounds allow."""
    values = list(range(least, greatest + 1))
    random.shuffle(values)
    return dict(
        zip(
            problem.sizes,
            cycle(values) if len(problem.sizes) < 3 else (*values, *random.choices(values, k=len(problem.sizes))),
            strict=False,
        )
    )


@dataclass
class _Search:
    problem: Problem
    claim: t.Statement
    random: Random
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
        if self.work > budget().unmet_work and not self.held and not any(each.instance for each in self.missed):
            return True
        # A term that is beyond the evaluator on several instances is beyond it on all.
        beyond = sum(isinstance(each.obstacle, t.Unsupported) for each in self.missed)
        return not self.held and (
            len(self.missed) >= _FRUITLESS or beyond >= (2 if self.work > budget().unmet_work else 6)
        )

    def quickly(self) -> Trial | None:
        is_equation = isinstance(self.claim, t.Relation) and self.claim.sign == "=" and self.claim != TRIVIAL
        for turn, plan in enumerate(cycle(_QUICK)):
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
        stages = [self._planned(_THOROUGH), self._sharper(), self._larger()]
        stages += [
            self._planned(_SMALL * ((_INEQUALITY_TRIALS if ordered else _EQUATION_TRIALS) // len(_SMALL)), cheap=True)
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
        for plan in _LARGE if self.problem.sizes else ():
            yield (trial := self._try(plan))
            if trial.work > _CHEAP // (1 if plan[1] < 6 else 8):
                return

    def _extreme(self) -> Iterator[Trial]:
        """A bound that ought to grow with a size fails only where that is large, and the entries are alike."""
        for plan in _EXTREME if self.problem.sizes else ():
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

    def summary(self) -> Result:
        if any(trial.fails for trial in self.missed):
            return NoInstance("the claim fails at values that meet the givens to many digits, but not provably")
        if self.held:
            seen = [trial.instance.sizes for trial in self.held if trial.instance]
            spans = (
                (name, min(each[name] for each in seen), max(each[name] for each in seen))
                for name in self.problem.sizes
            )
            sizes = (
                f"{size_name(name)} = {low}" if low == high else f"{size_name(name)} from {low} to {high}"
                for name, low, high in spans
            )
            return Held(len(self.held), ", ".join(sizes))
        obstacles = [trial.obstacle for trial in self.missed if trial.instance is not None]
        if not obstacles:
            obstacle = self.missed[0].obstacle
            return NoInstance(
                f"no values were found that meet {obstacle}" if isinstance(obstacle, Unmet) else str(obstacle)
            )
        if beyond := [each for each in obstacles if not isinstance(each, Undefined)]:
            doubts = [each for each in beyond if isinstance(each, Unrelated)]
            return NotEvaluated(str((doubts or beyond)[0]), bool(doubts))
        if reason := why_undefined(self.problem, self.claim):
            return NowhereDefined(reason)
        return NotEvaluated(f"it was undefined on every instance tried: {obstacles[0]}")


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
