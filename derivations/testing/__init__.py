"""Property tests of array code against a derivation. Needs hypothesis: install `derivations[testing]`."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from derivations.refute import Sample
from derivations.script.expression import Operand
from derivations.script.result import Result

from .closeness import Array, Tolerance, advice, as_array
from .model import Model, as_subject, expected_value

__all__ = ["assert_computes", "instances"]


def instances(*subjects: Operand, min_size: int = 1, max_size: int = 4) -> st.SearchStrategy[dict[str, Any]]:
    """Values, by keyword, that meet the givens of these results or expressions, and at which they are defined.

    A claim among the subjects, such as `N >= 2`, is one more given. The values are those that `to_numpy` takes.
    """
    model = Model(list(map(as_subject, subjects)))
    return model.samples(min_size, max_size).map(model.arguments)


def assert_computes(
    function: Callable[..., Any],
    result: Operand,
    *where: Operand,
    rtol: float | None = None,
    atol: float | None = None,
    min_size: int = 1,
    max_size: int = 4,
    examples: int | None = None,
) -> None:
    """Raise `AssertionError`, with the smallest input found, unless `function` computes the right side of `result`.

    It is called with the symbols that its parameters name. For a law, it returns the tuple of the law's parameters.
    If it leaves out the free indices of the result, it returns the whole array, with one leading axis for each.
    The expected value is computed exactly, and by default the tolerances follow from the precision of what is returned.
    It is tried on `examples` inputs, by default as the hypothesis profile says.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    result = as_subject(result)
    model = Model([result, *map(as_subject, where)])
    if not model.terms or (isinstance(result, Result) and getattr(result.claim.statement, "sign", "=") != "="):
        raise TypeError(f"`{result}` is no equation or law, so there is no value to compute")
    if not all(each is None or each >= 0 for each in (rtol, atol)) or (examples is not None and examples < 1):
        raise ValueError("rtol and atol must not be negative, and examples must be at least 1")
    wanted, others = _parameters(function, list(model.names.values()))
    tolerance = Tolerance(rtol, atol)
    left_out = [each for each in model.indices if model.names[each] not in wanted]

    def drawn_entry(sample: Sample, part: Array, expected: Array) -> tuple[Array, str]:
        """Of a whole array, the entry at the drawn indices, and words that say which that is."""
        if left_out and part.ndim == len(left_out) + expected.ndim:
            at, lengths = zip(*(model.position(sample, each) for each in left_out), strict=True)
            if part.shape[: len(at)] == lengths:
                return np.asarray(part[at]), f" at {list(at)}, counted from 0"
            return part, f" in an array whose shape starts with {lengths}"
        return part, ""

    def failure(sample: Sample, *findings: str) -> AssertionError:
        # Drawn again, since the function may have changed its arguments.
        arguments = model.arguments(sample, wanted, others)
        lines = [f"{name} = {_text(value)}{model.counting(name)}" for name, value in arguments.items()]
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
        parts = list(map(as_array, returned if len(model.terms) > 1 and np.iterable(returned) else [returned]))
        expected = [expected_value(sample, each) for each in model.terms]
        if len(parts) != len(expected):
            raise failure(sample, f"expected {len(expected)} values, one for each parameter of the law")
        for part, value in zip(parts, expected, strict=True):
            entry, where = drawn_entry(sample, part, value)
            if not tolerance.accepts(entry, value):
                found = (f"expected {_text(value)}{where}", f"returned {_text(part)}")
                raise failure(sample, *found, *advice(entry, value))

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


def _text(value: Any) -> str:
    return "<a drawn function>" if callable(value) else repr(np.asarray(value).tolist())
