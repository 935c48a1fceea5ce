"""A filter for many candidate claims under the same givens."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from derivations import terms as t
from derivations.terms.budget import budget
from derivations.terms.probability.opening import has_joints

from .arithmetic.numbers import Imprecise, Meter, Undefined, working
from .claims import Unrelated, examine
from .hunt import TRIVIAL
from .instances import rewriting
from .instances.choices import RandomChoices, Style
from .instances.defining import with_definitions
from .instances.drawing import Instance, draw
from .instances.problem import Problem, named_in
from .instances.scaling import Scaling
from .instances.solver import Unmet
from .plans import sizes_for
from .results import Counterexample, Held
from .searching import search, varied_in

_STYLES: tuple[Style, ...] = ("generic", "gentle", "generic", "counts", *("mixed", "large", "tiny", "simple") * 3)
_INSTANCES = 3
_HASTY = 3  # attempts at a first instance that leave out the slow ways of meeting an equation
_FRUITLESS = 5
_JOINT_WORK = 1_000  # about that of putting a claim about densities on tables


class Screen:
    """Its instances remember every term evaluated on them, and candidates share most of their terms."""

    def __init__(self, givens: Sequence[t.Given], seed: int = 0) -> None:
        self._scaling = Scaling.of(t.Step(TRIVIAL, tuple(givens)))
        self._givens, self._seed = with_definitions(list(map(self._scaling, givens)), None), seed
        self._unfold = t.Unfolder(self._givens)
        self._wanted: dict[t.Node, None] = {}
        self._instances: list[Instance] = []
        self._more: Iterator[Instance] | None = None
        self.work = 0

    @property
    def has_instance(self) -> bool:
        return bool(self._instances)

    def passes(self, claim: t.Statement, must_hold: bool = False) -> bool:
        """False if it fails somewhere, or is nowhere defined. One beyond the evaluator passes unless `must_hold`."""
        if has_joints(step := t.Step(claim, self._givens)):  # its tables depend on the claim, so none can be kept
            found = search(step, self._seed, thorough=False, shrunk=False)
            self.work += _JOINT_WORK + found.work
            return isinstance(found, Held) if must_hold else not isinstance(found, Counterexample)
        opened = self._unfold(rewriting.unquantified(self._scaling(claim))[1])
        undefined = held = 0
        for instance in self._instances_for(opened):
            with working(budget().precisions[0], meter := Meter()):
                try:
                    if not examine(instance, opened).truth:
                        return False
                    held += 1
                except Undefined:
                    undefined += 1
                except Imprecise:
                    held += 1  # the sides are too close to be told apart
                except Unrelated:
                    return False
                except t.Unsupported:
                    continue
                finally:
                    self.work += meter.spent
        return not self._instances or (held > 0 if must_hold else undefined < len(self._instances))

    def _instances_for(self, claim: t.Statement) -> Iterator[Instance]:
        """Most claims fall at the first instance, so each is drawn only when it is needed."""
        names = dict.fromkeys((*named_in(claim), *varied_in(claim)))
        if self._more is None or not names.keys() <= self._wanted.keys():
            problem = Problem(self._givens, (claim, *self._wanted, *names))
            self._wanted |= names | dict.fromkeys((*problem.sizes, *problem.symbols))
            self._instances, self._more = [], self._drawn(problem)
        yield from list(self._instances)
        # An inequality that is false may well hold on a few instances, and its proof is dear to search for.
        wanted = _INSTANCES if getattr(claim, "sign", "=") == "=" else len(_STYLES)
        for instance in islice(self._more, max(0, wanted - len(self._instances))):
            self._instances.append(instance)
            yield instance

    def _drawn(self, problem: Problem) -> Iterator[Instance]:
        random = Random(self._seed)
        for turn, style in enumerate(_STYLES):
            if turn - len(self._instances) >= _FRUITLESS:
                return
            sizes, patient = sizes_for(problem, 2, 3, random), turn >= _HASTY and not self._instances
            with working(budget().precisions[0], meter := Meter()):
                try:
                    instance = draw(problem, sizes, RandomChoices(random, style), patient)
                except (Unmet, t.Unsupported):
                    continue
                finally:
                    self.work += meter.spent
            yield instance
