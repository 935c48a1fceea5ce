"""One trial: draw an instance and examine a claim on it, with more bits while balls are too wide to tell."""

from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.terms.budget import budget

from .arithmetic.numbers import Imprecise, Meter, Undefined, working
from .claims import examine
from .evaluate.truth import Finding, Truth
from .instances.choices import Choices
from .instances.drawing import Instance, Sizes, draw
from .instances.problem import Problem
from .instances.solver import Unmet


@dataclass(frozen=True)
class Trial:
    """Without an instance, the obstacle kept the givens from being met; with one, it kept the claim from a finding."""

    instance: Instance | None
    finding: Finding | None
    obstacle: Exception | None
    bits: int
    work: int
    refutes: bool  # it fails, on an instance that certainly meets the givens

    @property
    def fails(self) -> bool:
        return self.finding is not None and self.finding.truth is Truth.FALSE


def run(
    problem: Problem,
    claim: t.Statement,
    sizes: Sizes,
    choices: Choices,
    bits: int | None = None,
    patient: bool = True,
    hint: t.Statement | None = None,
) -> Trial:
    meter, bits = Meter(), bits or budget().precisions[0]
    instance = finding = None
    obstacle: Exception | None = None
    refutes = False
    with working(bits, meter):
        try:
            instance = draw(problem, sizes, choices, patient, hint)
            finding = examine(instance, claim)
            refutes = not finding.truth and instance.is_certain()
        except (Unmet, Undefined, t.Unsupported) as found:
            obstacle = found
        except RecursionError:
            obstacle = t.LimitReached("the step is nested deeper than the recursion limit")
    if isinstance(obstacle, Imprecise) and bits == budget().precisions[0]:
        again = run(problem, claim, sizes, Choices(choices.style, choices.tape), budget().precisions[1], patient, hint)
        return replace(again, work=again.work + meter.spent)
    return Trial(instance, finding, obstacle, bits, meter.spent * (1 + bits // 2048) + 100, refutes)
