"""Searches for a normal form as a linear combination of multiples of equations. `certificates` checks what it finds.

This serves what is no product of matrices: scalar hypotheses, sums that branch, and recurrences. Wherever a term of
an equation is found in a term at hand, the equation is multiplied by the rest of that term.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.terms.budget import budget

from . import form
from .certificates import Multiple, is_linear_combination
from .form import NONZERO, Equation, Index, Monomial, Poly, Rational, factors, matching
from .form.matrix_functions import MatrixFunction
from .form.poly import ratio
from .words.rewriting import relations_of

Combination = dict[Multiple, Rational]


@dataclass(frozen=True)
class _Handle:
    """One term of an equation, by which to find it, and the equation divided by what the term's pattern leaves out."""

    pattern: matching.Pattern
    equation: Equation


def _handles(equation: Equation, variables: Sequence[Index]) -> Iterator[_Handle]:
    ring = equation.poly.ring
    for monomial in equation.poly.terms:
        with ring.aside() as used:
            units = [
                (a, e) for a, e in monomial if not a[1] and len(monomial) > 1 and form.has_sign(ring.of(a), NONZERO)
            ]
        if len(units) == len(monomial):
            units = []
        bound, body = form.flattened(ring.monomial([factor for factor in monomial if factor not in units]))
        if len(body.terms) == 1 and set(variables) <= set(body.indices()):
            poly = equation.poly * ring.monomial([(atom, -exponent) for atom, exponent in units])
            divided = Equation(poly, equation.ends, (*equation.because, *used))
            yield _Handle(matching.Pattern.of(body, bound, variables), divided)


class _Basis:
    """Each row is the value of its combination."""

    def __init__(self) -> None:
        self._rows: dict[Monomial, tuple[Poly, Combination]] = {}

    def reduced(self, poly: Poly, added: Combination) -> tuple[Poly, Combination]:
        """Adds multiples of the rows to the form, and notes them in the combination."""
        added = dict(added)
        while known := [monomial for monomial in poly.terms if monomial in self._rows]:
            row, own = self._rows[lead := max(known)]
            poly.ring.spend(1 + (len(poly.terms) + len(own)) // 4)
            scale = poly.terms[lead]
            poly -= row * scale
            for multiple, coefficient in own.items():
                added[multiple] = added.get(multiple, 0) - coefficient * scale
        return poly, added

    def add(self, poly: Poly, multiple: Multiple) -> None:
        poly, own = self.reduced(poly, {multiple: 1})
        if poly:
            scale = ratio(1, poly.terms[lead := max(poly.terms)])
            self._rows[lead] = poly * scale, {each: coefficient * scale for each, coefficient in own.items()}


def is_combination(poly: Poly, hypotheses: Sequence[Equation]) -> bool:
    with poly.ring.aside():
        found = _search(poly, hypotheses) if poly else {}
    return found is not None and is_linear_combination(poly, ((each, -c) for each, c in found.items() if c))


def _search(poly: Poly, hypotheses: Sequence[Equation]) -> Combination | None:
    """One that gives zero when it is added to the form."""
    ring, basis = poly.ring, _Basis()
    handles = [each for equation in hypotheses for each in _handles(equation, equation.poly.generic_indices())]
    waiting, seen = list(poly.terms), set(poly.terms)
    allowance = ring.work + budget().span_work
    instances: set[Poly] = set()
    rest, added = poly, Combination()
    for monomial in waiting:
        for multiple in _multiples(Poly(ring, {monomial: 1}), handles):
            if (
                not (value := multiple.value())
                or (primitive := factors.content(value, lambda _: False)[2]) in instances
            ):
                continue
            instances.add(primitive)
            basis.add(value, multiple)
            waiting += [each for each in value.terms if each not in seen]
            seen.update(value.terms)
            rest, added = basis.reduced(rest, added)
            if not rest:
                return added
            if len(instances) >= budget().span_instances or ring.work > allowance:
                return None
    return None


def _multiples(term: Poly, handles: Sequence[_Handle]) -> Iterator[Multiple]:
    bound, body = form.flattened(term)
    if len(body.terms) != 1:
        return
    defining = (
        each for atom in body.atoms() if isinstance(atom[0].kind, MatrixFunction) for each in relations_of(atom)
    )
    for handle in (*handles, *(handle for each in defining for handle in _handles(each, each.ends))):
        for match in matching.matches(handle.pattern, next(iter(body.terms)), bound):
            yield Multiple(handle.equation, match.values, match.rest, match.bound)
