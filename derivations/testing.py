"""Property tests of NumPy code against a derivation. Needs hypothesis: install `derivations[testing]`."""

import inspect
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from hypothesis import HealthCheck, Phase, assume, given, reject, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from derivations import terms as t
from derivations.refute import Sample, Sampler
from derivations.refute.arithmetic.numbers import Imprecise
from derivations.script.chains import Shown
from derivations.script.claims import as_claim
from derivations.script.declaration import keywords, merge
from derivations.script.evidence import step_of
from derivations.script.expression import Claim, Expression, Operand, aligned, lift
from derivations.script.result import Result

__all__ = ["assert_computes", "instances"]

Subject = Result | Expression | Claim

# Simplest first, as hypothesis shrinks towards the front. They are moderate, so that rounding stays far below any
# mistake in a formula, and exact in binary, so that NumPy gets the very numbers that met the givens.
_POSITIVES = [Fraction(quarters, 4) for quarters in (4, 8, 2, 6, 1, 3, 5, 7)]
_CHOICES: dict[str, st.SearchStrategy[Fraction | int]] = {
    "real": st.sampled_from([Fraction(0), *(sign * each for each in _POSITIVES for sign in (1, -1))]),
    "positive": st.sampled_from(_POSITIVES),
    "pick": st.integers(0, 59),
}


def _subject(value: Operand) -> Subject:
    """A chain counts as its result, and what is written in stock SymPy is converted."""
    if isinstance(value, Shown) and (evidence := value.evidence):
        return Result("", "", "", "", evidence.verdict, evidence)
    if isinstance(value, Subject):
        return value
    if isinstance(value, sympy.Expr):
        return lift(value)
    if isinstance(value, sympy.Basic):
        return as_claim(value)
    raise TypeError(f"expected a result, a chain, an expression or a claim, not {value!r}")


class _Model:
    """The givens of some subjects, and the terms that must be defined under them."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        if not subjects:
            raise TypeError("name at least one result or expression")
        givens: list[t.Given] = []
        self.terms: list[t.Term] = []
        contexts = []
        claimed: list[t.Statement] = []
        formulas = iter(aligned(*(each for each in subjects if not isinstance(each, Result))))
        for subject in (each if isinstance(each, Result) else next(formulas) for each in subjects):
            contexts.append(subject.require_evidence().context if isinstance(subject, Result) else subject.context)
            if isinstance(subject, Claim):
                givens += [*step_of(subject, ()).givens, t.Given(subject.statement)]
            else:
                givens += subject.givens
                self.terms += _outputs(subject)
            if isinstance(subject, Result):
                claimed.append(subject.claim.statement)
        self.names = keywords(merge(*contexts))
        self.defined = [each.statement.symbol for each in givens if isinstance(each.statement, t.Definition)]
        declared = [each for each in self.names if isinstance(each, t.Symbol) and isinstance(each.domain, t.Shape)]
        # An index or an element may stand on the left side alone, and code for that side still needs its value.
        free = [each for statement in claimed for each in t.free_symbols(t.unfold(statement, givens))]
        inputs = [each for each in dict.fromkeys([*declared, *free]) if each not in self.defined]
        self._sampler = Sampler(list(dict.fromkeys(givens)), [*self.terms, *inputs])

    def samples(self, min_size: int, max_size: int) -> st.SearchStrategy[Sample]:
        if not 1 <= min_size <= max_size:
            raise ValueError(f"sizes need 1 <= min_size <= max_size, not {min_size} and {max_size}")
        sizes = st.integers(min_size, max_size)

        @st.composite
        def samples(draw: st.DrawFn) -> Sample:
            try:
                sample = self._sampler.sample(lambda: draw(sizes), lambda kind: draw(_CHOICES[kind]))
                if sample is None or any(sample.value(each) is None for each in self.terms):
                    reject()
            except Imprecise:  # a tie between irrational numbers, which no precision decides
                reject()
            return sample

        return samples()

    def arguments(self, sample: Sample, wanted: Sequence[str] = (), others: bool = True) -> dict[str, Any]:
        """The wanted symbols, and with `others` all that were drawn. A defined one is computed only if it is wanted."""
        found = {}
        for symbol, name in self.names.items():
            computed = symbol in self.defined and not getattr(symbol, "parameters", ())
            if (name in wanted and computed) or (symbol in sample and (others or name in wanted)):
                value = sample.value(symbol)
                assume(value is not None)
                found[name] = _array(value)
        return found


def _outputs(subject: Result | Expression) -> list[t.Term]:
    if isinstance(subject, Expression):
        return [subject.term]
    match subject.claim.statement:
        case t.Distributed(law=law):
            return list(law.parameters)
        case t.Relation(rhs=rhs) | t.Proportional(rhs=rhs):
            return [rhs]
    return []


def _expected(sample: Sample, term: t.Term) -> Any:
    """Within a formula the elements of a set count from 1. For the caller they count from 0, as in the arguments."""
    match term:
        case t.ArgExtremum(variables=(t.Symbol(domain=t.FiniteSet()),)) | t.Apply(t.Symbol(domain=t.FiniteSet())):
            return np.array(round(sample.value(term)) - 1)
    return np.array(sample.value(term))


def _array(value: Any) -> Any:
    if callable(value):
        return lambda *arguments: _array(value(*arguments))
    return np.array(value) if isinstance(value, list) else value


def instances(*subjects: Operand, min_size: int = 1, max_size: int = 4) -> st.SearchStrategy[dict[str, Any]]:
    """Values, by keyword, that meet the givens of these results or expressions, and at which they are defined.

    A claim among the subjects, such as `N >= 2`, is one more given. The values are those that `to_numpy` takes.
    """
    model = _Model(list(map(_subject, subjects)))
    return model.samples(min_size, max_size).map(model.arguments)


def assert_computes(
    function: Callable[..., Any],
    result: Operand,
    *where: Operand,
    rtol: float = 1e-7,
    atol: float = 1e-9,
    min_size: int = 1,
    max_size: int = 4,
    examples: int | None = None,
) -> None:
    """Raise `AssertionError`, with the smallest input found, unless `function` computes the right side of `result`.

    It is called with the symbols that its parameters name. For a law, it returns the tuple of the law's parameters.
    The expected value is computed exactly. It is tried on `examples` inputs, by default as the hypothesis profile says.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    result = _subject(result)
    model = _Model([result, *map(_subject, where)])
    if not model.terms or (isinstance(result, Result) and getattr(result.claim.statement, "sign", "=") != "="):
        raise TypeError(f"`{result}` is no equation or law, so there is no value to compute")
    if not (rtol >= 0 and atol >= 0) or (examples is not None and examples < 1):
        raise ValueError("rtol and atol must not be negative, and examples must be at least 1")
    wanted, others = _parameters(function, list(model.names.values()))

    def failure(sample: Sample, *findings: str) -> AssertionError:
        # Drawn again, since the function may have changed its arguments.
        lines = [f"{name} = {_text(value)}" for name, value in model.arguments(sample, wanted, others).items()]
        name = getattr(function, "__name__", "the function")
        return AssertionError("\n  ".join([f"{name} does not compute {result}", *lines, *findings]))

    @settings(
        max_examples=settings().max_examples if examples is None else examples,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        phases={Phase.generate} | ({Phase.shrink} & set(settings().phases)),
    )
    @given(st.data())
    def agrees(data: st.DataObject) -> None:
        sample = data.draw(samples)
        arguments = model.arguments(sample, wanted, others)
        try:
            returned = function(**arguments)
        except (ArithmeticError, LookupError, ValueError) as error:  # such as shapes that fit only when square
            raise failure(sample, f"raised {type(error).__name__}: {error}") from error
        parts = list(returned) if len(model.terms) > 1 and np.iterable(returned) else [returned]
        expected = [_expected(sample, each) for each in model.terms]
        if len(parts) != len(expected) or not all(
            _close(*pair, rtol, atol) for pair in zip(parts, expected, strict=True)
        ):
            raise failure(
                sample, f"expected {', '.join(map(_text, expected))}", f"returned {', '.join(map(_text, parts))}"
            )

    samples = model.samples(min_size, max_size)
    try:
        agrees()
    except Unsatisfiable:
        raise ValueError(f"no values were found that meet the givens of `{result}`") from None
    except AssertionError as found:
        # The message has the input, so hypothesis's own account of its draws would only be noise.
        found.__notes__ = []
        raise


def _parameters(function: Callable[..., Any], names: list[str]) -> tuple[list[str], bool]:
    """The names that it asks for, and whether it takes any others."""
    parameters = inspect.signature(function).parameters.values()
    for each in parameters:
        if (
            each.name not in names
            and each.default is each.empty
            and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
        ):
            raise TypeError(f"the parameter {each.name} is none of the symbols {', '.join(names)}")
    named = [each.name for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
    return named, any(each.kind is each.VAR_KEYWORD for each in parameters)


def _close(returned: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Errors count against the largest entry, as that is the scale on which a sound algorithm rounds."""
    actual = np.asarray(returned)
    if actual.shape != expected.shape or actual.dtype.kind not in "iufb":
        return False
    return bool(np.all(np.abs(actual - expected) <= atol + rtol * np.abs(expected).max()))


def _text(value: Any) -> str:
    return "<a drawn function>" if callable(value) else repr(np.asarray(value).tolist())
