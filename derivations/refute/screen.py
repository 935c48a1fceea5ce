"""A filter for many candidate claims under the same givens."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

from derivations import terms as t

from .arithmetic.numbers import Meter, Undefined, working
from .claims import examine
from .instances import rewriting
from .instances.choices import RandomChoices, Style
from .instances.drawing import Instance, draw
from .instances.problem import Problem, named_in
from .instances.solver import Unmet
from .limits import PRECISIONS
from .searching import sizes_for, varied_in

_STYLES: tuple[Style, ...] = ("generic", "gentle", "generic", "counts")
_INSTANCES = 3
_ATTEMPTS = 12


class Screen:
    """Its instances remember every term evaluated on them, and candidates share most of their terms."""

    def __init__(self, givens: Sequence[t.Given], seed: int = 0) -> None:
        self._givens, self._seed = rewriting.with_definitions(givens, None), seed
        self._unfold = t.Unfolder(self._givens)
        self._wanted: dict[t.Node, None] = {}
        self._instances: list[Instance] | None = None

    def passes(self, claim: t.Statement) -> bool:
        """False if the claim fails on an instance, or is undefined on all. A claim beyond the evaluator passes."""
        opened = self._unfold(rewriting.unquantified(claim)[1])
        instances = self._instances_for([*named_in(opened), *varied_in(opened)])
        undefined = 0
        for instance in instances:
            with working(PRECISIONS[0], Meter()):
                try:
                    if not examine(instance, opened).truth:
                        return False
                except Undefined:
                    undefined += 1
                except t.Unsupported:
                    continue
        return not instances or undefined < len(instances)

    def _instances_for(self, names: Sequence[t.Node]) -> list[Instance]:
        known = (
            self._instances[0].scope.values.keys() | self._instances[0].problem.random
            if self._instances
            else self._wanted
        )
        if self._instances is None or (self._instances and any(name not in known for name in names)):
            self._wanted |= dict.fromkeys(names)
            self._instances = self._drawn(Problem(self._givens, self._wanted))
        return self._instances

    def _drawn(self, problem: Problem) -> list[Instance]:
        random, found = Random(self._seed), list[Instance]()
        for style in islice(cycle(_STYLES), _ATTEMPTS):
            with working(PRECISIONS[0], Meter()):
                try:
                    found.append(draw(problem, sizes_for(problem, 2, 3, random), RandomChoices(random, style)))
                except (Unmet, t.Unsupported):
                    continue
            if len(found) == _INSTANCES:
                break
        return found
