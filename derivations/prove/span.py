"""Shows that a normal form is a linear combination of multiples of equations.

This serves what is no product of matrices: scalar hypotheses, sums that branch, and recurrences. Wherever a term of
an equation is found in a term at hand, the equation is multiplied by the rest of that term.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.terms import Given
from derivations.terms.budget import budget

from . import form
from .form import NONZERO, Equation, Index, Monomial, Poly, factors, matching
from .form.matrices import identified
from .form.matrix_functions import MatrixFunction
from .form.poly import ratio
from .words.rewriting import relations_of


@dataclass(frozen=True)
class _Handle:
    """One term of an equation, by which to find it, and the equation divided by what the term's pattern leaves out."""

    pattern: matching.Pattern
    poly: Poly
    because: tuple[Given, ...]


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
            yield _Handle(matching.Pattern.of(body, bound, variables), poly, (*equation.because, *used))


class _Basis:
    def __init__(self) -> None:
        self._rows: dict[Monomial, tuple[Poly, frozenset[Given]]] = {}

    def reduced(self, poly: Poly, because: frozenset[Given]) -> tuple[Poly, frozenset[Given]]:
        while known := [monomial for monomial in poly.terms if monomial in self._rows]:
            row, more = self._rows[lead := max(known)]
            poly.ring.spend(1 + len(poly.terms) // 4)
            poly, because = poly - row * poly.terms[lead], because | more
        return poly, because

    def add(self, poly: Poly, because: frozenset[Given]) -> None:
        poly, because = self.reduced(poly, because)
        if poly:
            lead = max(poly.terms)
            self._rows[lead] = poly * ratio(1, poly.terms[lead]), because


def is_combination(poly: Poly, hypotheses: Sequence[Equation]) -> bool:
    if not poly:
        return True
    ring, basis = poly.ring, _Basis()
    handles = [each for equation in hypotheses for each in _handles(equation, equation.poly.generic_indices())]
    waiting, seen = list(poly.terms), set(poly.terms)
    allowance = ring.work + budget().span_work
    instances: set[Poly] = set()
    rest, because = poly, frozenset[Given]()
    for monomial in waiting:
        bound, body = form.flattened(Poly(ring, {monomial: 1}))
        if len(body.terms) != 1:
            continue
        defining = [
            each for atom in body.atoms() if isinstance(atom[0].kind, MatrixFunction) for each in relations_of(atom)
        ]
        own = [handle for each in defining for handle in _handles(each, each.ends)]
        for handle in (*handles, *own):
            for match in matching.matches(handle.pattern, next(iter(body.terms)), bound):
                with ring.aside() as used:
                    multiple = form.total(match.rest * form.substitute(handle.poly, match.values), match.bound)
                    multiple = identified(multiple)
                if not multiple or (multiple := factors.content(multiple, lambda atom: False)[2]) in instances:
                    continue
                instances.add(multiple)
                basis.add(multiple, frozenset((*handle.because, *used)))
                waiting += [each for each in multiple.terms if each not in seen]
                seen.update(multiple.terms)
                rest, because = basis.reduced(rest, because)
                if not rest:
                    ring.use(because)
                    return True
                if len(instances) >= budget().span_instances or ring.work > allowance:
                    return False
    return False
