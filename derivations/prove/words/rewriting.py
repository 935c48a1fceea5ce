"""Rewrites a normal form, and the arguments of its atoms, by the equations that bear on it."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from derivations.terms.budget import budget

from .. import form
from ..form import Atom, Equation, Index, Poly, Ring, Sort, signs
from ..form.matrix_functions import MatrixFunction
from ..form.poly import renamed
from ..form.sums import SUM
from .chains import matrix_places
from .theory import Theory


class Rewriter:
    """Keeps its systems, so that each call may take completion further than the last."""

    def __init__(self, ring: Ring, hypotheses: Sequence[Equation]) -> None:
        self._ring, self._hypotheses = ring, hypotheses
        self._theories: dict[tuple[object, ...], Theory] = {}
        self._pool: dict[Sort, list[Index]] = {}
        self._closed: dict[Atom, None] = {}
        self._length = 0

    @property
    def is_open(self) -> bool:
        """Whether more completion may find more rules."""
        return any(theory.system.is_open for theory in self._theories.values())

    @property
    def is_exhaustive(self) -> bool:
        """Whether every equation was one among words, so that nothing else is likely to get more out of them."""
        return all(theory.reads_all and theory.system.kept_all for theory in self._theories.values())

    def rewritten(self, poly: Poly, length: int) -> Poly:
        """With the rules that overlaps up to this length give."""
        self._length = length
        for head in sorted(poly.heads()):
            if isinstance(head.kind, MatrixFunction) and not head.slots:
                self._closed[head, ()] = None
        if not self._hypotheses and not any(isinstance(head.kind, MatrixFunction) for head in poly.heads()):
            return poly
        for _ in range(budget().rewrite_rounds):
            before, poly = poly, self._deep(poly)
            if poly == before:
                break
        return poly

    def _deep(self, poly: Poly) -> Poly:
        return self._top(form.map_atoms(poly, self._inside))

    def _inside(self, atom: Atom) -> Poly | None:
        """What is inside an inverse stays, since the relations of the inverse account for it."""
        head = atom[0]
        if not head.bodies or isinstance(head.kind, MatrixFunction):
            return None
        if not self._hypotheses and not any(isinstance(each.kind, MatrixFunction) for each in head.inside):
            return None
        if head.kind is SUM:
            bound, body = form.opened(atom)
            changed = form.map_atoms(body, self._inside)
            return None if changed is body else form.total(changed, bound)
        old = form.arguments(atom)
        new = [self._deep(each) for each in old]
        return None if new == old else head.kind.build(self._ring, head.data, new)

    def _top(self, poly: Poly) -> Poly:
        # A sum under another exponent than a natural number is not opened with its term.
        poly = form.map_atoms(poly, lambda atom: self._denominator(poly, atom))
        free, ring = poly.indices(), self._ring
        whole = list(poly.summands())
        flat = [self._pooled(*form.flattened(term), free) for term in whole]
        plain = [place for place, (body, _) in enumerate(flat) if len(body.terms) == 1]
        atoms = [atom for place in plain for atom in flat[place][0].atoms()]
        if (theory := self._theory(atoms)) is None:
            return poly
        for place, value in zip(plain, theory.rewritten([flat[place] for place in plain]), strict=True):
            whole[place] = whole[place] if value is None else value
        return ring.add(whole)

    def _denominator(self, poly: Poly, atom: Atom) -> Poly | None:
        exponents = (e for monomial in poly.terms for other, e in monomial if other == atom)
        if atom[0].kind is not SUM or all(e > 0 and e.denominator == 1 for e in exponents):
            return None
        value = self._top(self._ring.of(atom))
        return None if value.atom == atom else value

    def _pooled(self, bound: list[Index], body: Poly, free: Sequence[Index]) -> tuple[Poly, list[Index]]:
        """Gives the same names in every term to the indices that select a matrix, such as k in Sigma_k."""
        names: dict[Index, Index] = {}
        for index in dict.fromkeys(index for atom in body.atoms() for index in _selectors(atom) if index in bound):
            pool = self._pool.setdefault(index.sort, [])
            spare = [each for each in pool if each not in free and each not in names.values()]
            if not spare:
                pool.append(self._ring.fresh(index.sort))
            names[index] = spare[0] if spare else pool[-1]
        return renamed(body, names) if names else body, [names.get(index, index) for index in bound]

    def _theory(self, atoms: Sequence[Atom]) -> Theory | None:
        functions = dict(self._closed) | {
            (head, indices[: head.slots]): None for head, indices in atoms if isinstance(head.kind, MatrixFunction)
        }
        selectors = tuple(sorted({index for atom in atoms for index in _selectors(atom)}))
        key = (*sorted(functions), selectors if self._hypotheses else ())
        if not functions and not self._hypotheses:
            return None
        if key not in self._theories:
            equations = [instance for each in self._hypotheses for instance in _instances(each, selectors)]
            self._theories[key] = Theory(self._ring, with_definitions(list(functions), equations))
        theory = self._theories[key]
        theory.system.complete(max(self._length, self._length - 6 + max(map(len, theory.system.rules), default=0)))
        return theory if theory.system.rules else None


def _selectors(atom: Atom) -> list[Index]:
    places = matrix_places(atom)
    return [index for place, index in enumerate(atom[1]) if place not in places] if places else []


def _instances(equation: Equation, selectors: Sequence[Index]) -> Iterator[Equation]:
    variables = [index for index in equation.poly.generic_indices() if index not in equation.ends]
    if len(equation.ends) + len(variables) <= 2:
        yield Equation(equation.poly, (*equation.ends, *variables), equation.because)
        return
    if not equation.ends:
        return
    ring = equation.poly.ring
    for values in islice(product(selectors, repeat=len(variables)), budget().equations):
        with ring.aside() as used, form.rules.without_sum_rules(ring):
            if not all(signs.is_within(value, index.sort) for index, value in zip(variables, values, strict=True)):
                continue
            poly = form.substitute(equation.poly, dict(zip(variables, values, strict=True)))
        yield Equation(poly, equation.ends, (*equation.because, *used))


def with_definitions(functions: Sequence[Atom], equations: Sequence[Equation]) -> list[Equation]:
    """Adds the relations that define these inverses and powers, and those that any equation mentions in turn."""
    seen = set(functions)
    # The blocks of one inverse share their relations.
    found = {each.poly: each for each in (*equations, *(new for atom in functions for new in relations_of(atom)))}
    waiting = list(found.values())
    for equation in waiting:
        outer = set(equation.poly.indices()) - set(equation.ends)
        for term in equation.poly.summands():
            for head, indices in form.flattened(term)[1].atoms():
                atom = head, indices[: head.slots]
                if isinstance(head.kind, MatrixFunction) and outer >= set(atom[1]) and atom not in seen:
                    seen.add(atom)
                    waiting += [each for each in relations_of(atom) if found.setdefault(each.poly, each) is each]
    return waiting


def relations_of(atom: Atom) -> list[Equation]:
    """Of the matrix that has this atom as an entry."""
    head = atom[0]
    whole = head, atom[1][: head.slots]

    def compute() -> list[Equation]:
        with head.ring.aside() as used:
            return [Equation(each.poly, each.ends, tuple(used)) for each in head.kind.relations(whole)]

    return head.ring.remembered(("relations", head.kind, head.data[0], head.bodies, whole[1]), compute)
