"""Values that meet the givens of a result, and what the result comes to at them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from hypothesis import assume, reject
from hypothesis import strategies as st

from derivations import terms as t
from derivations.refute import Sample, Sampler
from derivations.refute.arithmetic.numbers import Imprecise
from derivations.script.chains import Shown
from derivations.script.claims import as_claim
from derivations.script.declaration import keywords, merge
from derivations.script.evidence import step_of
from derivations.script.expression import Claim, Expression, Operand, aligned, lift
from derivations.script.result import Result

Subject = Result | Expression | Claim

# Simplest first, as hypothesis shrinks towards the front. They are moderate, so that rounding stays far below any
# mistake in a formula, and exact in binary, so that NumPy gets the very numbers that met the givens.
_POSITIVES = [Fraction(quarters, 4) for quarters in (4, 8, 2, 6, 1, 3, 5, 7)]
_CHOICES: dict[str, st.SearchStrategy[Fraction | int]] = {
    "real": st.sampled_from([Fraction(0), *(sign * each for each in _POSITIVES for sign in (1, -1))]),
    "positive": st.sampled_from(_POSITIVES),
    "pick": st.integers(0, 59),
}


def as_subject(value: Operand) -> Subject:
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


class Model:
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
        indices = {each.symbols[0] for context in contexts for each in context if each.is_index}
        # In the order in which they are written, which is that of the axes of a whole array.
        written = dict.fromkeys(each for tree in (*claimed, *self.terms) for each in t.free_symbols(tree))
        self.indices = [each for each in written if each in indices]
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

    def position(self, sample: Sample, index: t.Symbol) -> tuple[int, int]:
        """Where the drawn value of an index lies on its axis, from 0, and the length of that axis."""
        if isinstance(index.domain, t.Range) and index.domain.last != t.INFINITY:
            first, last = (round(sample.value(end)) for end in index.domain.fields())
            return sample.value(index) - first, last - first + 1
        if isinstance(index.domain, t.FiniteSet):
            return sample.value(index), round(sample.value(t.Cardinality(index.domain)))
        raise TypeError(f"no array holds an entry for every {index.name}: take it as a parameter")

    def counting(self, name: str) -> str:
        """How this keyword counts, if it is an index or an element."""
        for symbol in (each for each, keyword in self.names.items() if keyword == name):
            if isinstance(symbol, t.Symbol) and isinstance(symbol.domain, t.FiniteSet):
                return " (in a set, counted from 0)"
            if symbol in self.indices and isinstance(symbol.domain, t.Range):
                return f" (an index, counted from {t.latex(symbol.domain.first)})"
        return ""


def _outputs(subject: Result | Expression) -> list[t.Term]:
    if isinstance(subject, Expression):
        return [subject.term]
    match subject.claim.statement:
        case t.Distributed(law=law):
            return list(law.parameters)
        case t.Relation(rhs=rhs) | t.Proportional(rhs=rhs):
            return [rhs]
    return []


def expected_value(sample: Sample, term: t.Term) -> Any:
    """Within a formula the elements of a set count from 1. For the caller they count from 0, as in the arguments."""
    match term:
        case t.ArgExtremum(variables=(t.Symbol(domain=t.FiniteSet()),)) | t.Apply(t.Symbol(domain=t.FiniteSet())):
            return np.array(round(sample.value(term)) - 1)
    return np.array(sample.value(term))


def _array(value: Any) -> Any:
    if callable(value):
        return lambda *arguments: _array(value(*arguments))
    return np.array(value) if isinstance(value, list) else value
