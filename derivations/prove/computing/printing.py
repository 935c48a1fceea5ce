"""From a normal form back to a term in matrix notation. The chains of a sum are its products of matrices."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count

from derivations import terms as t

from .. import form
from ..form import (
    NONNEGATIVE,
    Atom,
    Index,
    Matrix,
    Monomial,
    Poly,
    Rational,
    Sort,
    exponentials,
    factors,
    marks,
    symbols,
)
from ..form.derivatives import FUNCTION
from ..form.inverses import DETERMINANT, INVERSE
from ..form.matrix_functions import MatrixFunction, operand
from ..form.matrix_powers import SERIES
from ..form.powers import ABSOLUTE, PRIME
from ..form.sums import SUM
from ..words.chains import Chain, Link, Role, cut
from .products import Product, collected, length, transposed, with_constant_logs_joined


@dataclass(frozen=True)
class Printer:
    mentioned: Sequence[t.Symbol]  # their names are taken, except that a bound index lends its own
    free: frozenset[t.Symbol]
    written: frozenset[t.Node]  # the parts of the author's own terms
    names: dict[Index, t.Symbol] = field(default_factory=dict)

    def matrix(self, matrix: Matrix) -> t.Term:
        if any(len(part) > 1 for part in (*matrix.rows, *matrix.columns)):
            raise t.Unsupported("printing a Kronecker product")
        rows = tuple(
            tuple(self.show(matrix.cells[p][q], *(*row, None)[:1], *column) for q, column in enumerate(matrix.columns))
            for p, row in enumerate(matrix.rows)
        )
        return rows[0][0] if len(rows) == len(rows[0]) == 1 else t.Block(rows)

    def show(self, poly: Poly, row: Index | None = None, column: Index | None = None) -> t.Term:
        """The scalar, vector or matrix whose entry this is."""
        if not poly:
            return t.Zeros(self._size(row), self._size(column)) if row or column else t.ZERO
        apart = self._scalar(poly).term() if row is None and column is None else self._tensor(poly, row, column)
        joined = self._as_one_sum(poly, row, column) if len(poly.terms) > 1 else None
        return apart if joined is None else min(apart, joined, key=length)

    def _as_one_sum(self, poly: Poly, row: Index | None, column: Index | None) -> t.Term | None:
        """If every term is a sum over the members of one family."""
        ring, index, summands = poly.ring, None, []
        number, common, rest = factors.content(poly, lambda atom: not atom[1] and atom[0].kind is not SUM)
        for term in rest.summands():
            bound, body = form.flattened(term)
            members = {i for atom in body.atoms() for place, i in enumerate(atom[1]) if place not in _axes(atom)}
            written = [each for each in bound if each in members]
            if len(written) != 1 or (index := index or ring.fresh(written[0].sort)).sort is not written[0].sort:
                return None
            assert index is not None
            summands.append(
                form.substitute(form.total(body, [i for i in bound if i not in written]), {written[0]: index})
            )
        assert index is not None
        printer = self._naming([index])
        total = t.Sum(printer.names[index], printer.show(ring.add(summands), row, column))
        whole = Product(matrices=(total,)) if row or column else Product(scalars=((total, 1),))
        return (self._monomial(ring, common, number) * whole).term()

    def _tensor(self, poly: Poly, row: Index | None, column: Index | None) -> t.Term:
        groups: dict[Monomial, Poly] = {}
        for monomial, coefficient in poly.terms.items():
            own = tuple([factor for factor in monomial if row in factor[0][1] or column in factor[0][1]])
            rest = Poly(poly.ring, {tuple([factor for factor in monomial if factor not in own]): coefficient})
            groups[own] = groups.get(own, poly.ring.zero) + rest
        parts = [(scale, self._network(poly.ring.monomial(own), row, column)) for own, scale in groups.items()]
        parts.sort(key=lambda part: (self._seniority(part[1].term()), length(part[1].term())))
        number, common, _ = factors.content(poly, lambda atom: row not in atom[1] and column not in atom[1])
        candidates = []
        for content in (poly.ring.one, poly.ring.monomial(common, number)):
            inner = collected([self._scalar(scale * form.reciprocal(content)) * each for scale, each in parts])
            candidates.append((self._scalar(content) * inner).term())
        return min(candidates, key=length)

    def _seniority(self, term: t.Term) -> int:
        """For keeping to the order in which the author wrote the symbols."""
        first = next((each for each in t.free_symbols(term) if isinstance(each.domain, t.Shape)), None)
        return self.mentioned.index(first) if first in self.mentioned else len(self.mentioned)

    def _scalar(self, poly: Poly) -> Product:
        coefficient, parts = form.factorised(poly)
        factored = self._monomial(poly.ring, parts, coefficient)
        if len(poly.terms) == 1:
            return factored
        candidates = (self._expanded(poly), factored, *self._by_denominators(poly))
        return min(candidates, key=lambda product: length(product.term()))

    def _by_denominators(self, poly: Poly) -> list[Product]:
        """One fraction for each denominator, if that joins some of the terms but not all."""
        groups: dict[Monomial, dict[Monomial, Rational]] = {}
        for monomial, coefficient in poly.terms.items():
            groups.setdefault(tuple([factor for factor in monomial if factor[1] < 0]), {})[monomial] = coefficient
        if not 1 < len(groups) < len(poly.terms):
            return []
        return [collected([self._scalar(Poly(poly.ring, terms)) for terms in groups.values()])]

    def _expanded(self, poly: Poly) -> Product:
        products = [
            self._monomial(poly.ring, *term) for term in sorted(poly.terms.items(), key=lambda term: not term[0])
        ]
        return collected(with_constant_logs_joined(products))

    def _monomial(self, ring: form.Ring, monomial: Iterable[tuple[Atom, Rational]], coefficient: Rational) -> Product:
        product, exponent_of_e = Product(coefficient), ring.zero
        for atom, exponent in monomial:
            if atom[0].kind is exponentials.EXP:
                exponent_of_e += form.argument(atom) * exponent
                continue
            if atom[0].kind is factors.PAREN:
                inner = form.argument(atom)
                sign = factors.natural_sign(inner)
                product *= Product(sign ** abs(int(exponent)), ((self._expanded(inner * sign).term(), exponent),))
            elif atom[0].kind is SUM and exponent == 1:
                product *= self._network(ring.of(atom), None, None)
            else:
                product *= Product(1, ((self._atom(atom), exponent),))
        return product * self._exponential(exponent_of_e) if exponent_of_e else product

    def _exponential(self, exponent: Poly) -> Product:
        """Multiples of a logarithm are powers, and sums of logarithms are products."""
        ring, product = exponent.ring, Product()
        bases: dict[Poly, list[t.Term]] = {}
        logs = (exponentials.LOG, exponentials.FORMAL_LOG)
        for atom in exponent.atoms():
            terms = {tuple([f for f in m if f[0] != atom]): c for m, c in exponent.terms.items() if (atom, 1) in m}
            if len(ring.of(atom).terms) != 1:  # a rule has rewritten it as a sum
                continue
            bound, body = form.flattened(ring.of(atom))
            inner = [each for each in body.atoms() if each[0].kind in logs]
            if not terms or len(inner) != 1 or (inner[0], 1) not in next(iter(body.terms)):
                continue
            printer = self._naming(bound)
            base, power = printer._logged(inner[0]), body * ring.monomial([(inner[0], -1)])
            base = base if power.constant == 1 else t.Pow(base, printer.show(power))
            for index in bound:
                base = t.Product(printer.names[index], base)
            multiple = Poly(ring, terms)
            exponent -= multiple * ring.of(atom)
            bases.setdefault(multiple, []).append(base)
        for multiple, alike in bases.items():
            if multiple.constant is not None:
                product *= Product(1, tuple((base, multiple.constant) for base in alike))
            else:
                sign = -1 if all(c < 0 for c in multiple.terms.values()) else 1
                base = Product(1, tuple((each, 1) for each in alike)).term()
                product *= Product(1, ((t.Pow(base, self.show(multiple * sign)), sign),))
        return product * Product(1, ((t.Call("exp", self.show(exponent)), 1),)) if exponent else product

    def _logged(self, atom: Atom) -> t.Term:
        inner = form.argument(atom)
        if atom[0].kind is exponentials.FORMAL_LOG and not atom[0].data:
            return self.show(inner)
        signed = [each for each in (inner, -inner) if form.has_sign(each, NONNEGATIVE)]
        return self.show(signed[0]) if signed else t.Call("abs", self.show(inner))

    def _atom(self, atom: Atom) -> t.Term:
        head, indices = atom
        kind = head.kind
        if kind is SUM:
            return self._network(head.ring.of(atom), None, None).term()
        if kind is symbols.VALUE:
            if indices[0] not in self.names:
                raise t.Unsupported("printing a value that depends on a position in a matrix")
            return self.names[indices[0]]
        if kind is symbols.ENTRY or kind is FUNCTION or isinstance(kind, MatrixFunction):
            axes = 2 if isinstance(kind, MatrixFunction) else symbols.axes(head.data)
            at = tuple(map(self.show, form.arguments(atom)[-axes:])) if axes else ()
            return t.Entry(self._whole(atom), at) if at else self._whole(atom)
        if kind is DETERMINANT:
            return t.Det(self.matrix(operand(atom)))
        if kind is exponentials.LOG:
            return t.Call("log", self._logged(atom))
        if kind is exponentials.RAISED:
            return self._exponential(form.argument(atom)).term()
        if kind in (symbols.PI, symbols.SIZE, PRIME):
            return t.PI if kind is symbols.PI else t.number(head.data) if kind is PRIME else t.Cardinality(head.data)
        if kind in (symbols.DELTA, exponentials.POWER):
            left, right = (*map(self.show, form.arguments(atom)), t.ZERO)[:2]
            return t.Delta(left, right) if kind is symbols.DELTA else t.Pow(left, right)
        if kind is symbols.ORDER:
            left, right = (*map(self.show, form.arguments(atom)), t.ZERO)[:2]
            return t.subtract(_exceeds(left, right), _exceeds(right, left))
        if kind in (ABSOLUTE, factors.RADICAND):
            inner = self.show(form.argument(atom))
            return t.Call("abs", inner) if kind is ABSOLUTE else inner
        return kind.term(atom, self.show)

    def _whole(self, atom: Atom) -> t.Term:
        """The vector or matrix of which the atom is an entry."""
        head, given = atom[0], form.arguments(atom)
        if isinstance(head.kind, MatrixFunction):
            if len(head.data[0]) > 1:
                raise t.Unsupported("printing a block of an inverse when no block on the diagonal is invertible")
            inner = self.matrix(operand(atom))
            if head.kind is SERIES:
                index = t.fresh(t.Symbol("k", t.Range(t.ONE, self.show(given[1]))), (inner, *self.free))
                return t.Sum(index, t.Pow(inner, index))
            return t.Inverse(inner) if head.kind is INVERSE else t.Pow(inner, self.show(given[1]))
        symbol = head.data
        if head.kind is FUNCTION:
            return self._function(symbol, given[0], given[1:])
        return t.Apply(symbol, tuple(map(self.show, given[: len(symbol.parameters)]))) if symbol.parameters else symbol

    def _function(self, symbol: t.Symbol, taken: Poly, given: Sequence[Poly]) -> t.Term:
        values = [self._argument(value, domain) for value, domain in zip(given, symbol.parameters, strict=False)]
        by = [(atom, int(exponent)) for atom, exponent in next(iter(taken.terms))]
        variables: dict[int, t.Symbol] = {}
        for (head, _), _ in by:
            place, value = head.data[1], values[head.data[1]]
            others = [each for other, each in enumerate(values) if other != place]
            if isinstance(value, t.Symbol) and not any(value in t.free_symbols(each) for each in others):
                variables[place] = value
            else:
                variables[place] = t.fresh(t.Symbol("uvw"[place % 3], symbol.parameters[place]), values)
        term: t.Term = t.Apply(symbol, tuple(variables.get(place, value) for place, value in enumerate(values)))
        for mark, times in by:
            variable, at = variables[mark[0].data[1]], tuple(map(self.show, form.arguments(mark)))
            for _ in range(times):
                term = t.Derivative(term, t.Entry(variable, at) if at else variable)
        for place, variable in variables.items():
            term = term if variable == values[place] else t.At(variable, term, values[place])
        return term

    def _argument(self, value: Poly, domain: t.Domain) -> t.Term:
        terms = marks.unpacked(value)
        if not isinstance(domain, t.Shape) or domain.is_scalar:
            return self.show(value)
        if not terms:
            return t.Zeros(domain.rows, domain.columns)
        new = [value.ring.fresh(index.sort) for index in terms[0].places["argument"]]
        entry = value.ring.add(term.at(term.places["argument"], new) for term in terms)
        return self.show(entry, None, *new) if domain.rows == t.ONE else self.show(entry, *new)

    def _size(self, index: Index | None) -> t.Term:
        if index is None:
            return t.ONE
        if index.sort.size is None:
            raise t.Unsupported("printing a matrix of no known size")
        return t.canonical_size(self.show(index.sort.size))

    def _domain(self, sort: Sort) -> t.Domain:
        if isinstance(sort.origin, t.FiniteSet):
            return sort.origin
        if sort.first is None or sort.last is None:
            raise t.Unsupported("printing a sum with no range")
        return t.Range(self.show(sort.first), t.canonical_size(self.show(sort.last)))

    def _naming(self, indices: Iterable[Index]) -> Printer:
        names = dict(self.names)
        for index in indices:
            domain = self._domain(index.sort)
            taken = {symbol.name for symbol in (*self.free, *names.values())}
            lent = [each.name for each in self.mentioned if each.domain == domain and not each.parameters]
            letters = [f"{lent[0]}'"] if lent and isinstance(domain, t.FiniteSet) else []
            spare = [each for each in (*letters, *"ijkl") if all(each != symbol.name for symbol in self.mentioned)]
            candidates = (*lent, *spare, next(name for k in count(1) if (name := f"i_{{{k}}}") not in taken))
            names[index] = t.Symbol(next(name for name in candidates if name not in taken), domain)
        return replace(self, names=names)

    def _network(self, term: Poly, row: Index | None, column: Index | None) -> Product:
        """One product of sums. An index is written out unless it joins two matrices."""
        if row and column and not any(row in at and column in at for _, at in term.atoms()):
            left = term.ring.monomial([factor for factor in next(iter(term.terms)) if row in factor[0][1]])
            return self._network(left, row, None) * self._network(term * form.reciprocal(left), None, column)
        bound, body = form.flattened(term)
        ((monomial, coefficient),) = body.terms.items()
        ends = [index for index in (row, column) if index is not None]
        delta = symbols.same(term.ring, *ends).atom if len(ends) == 2 else None
        is_diagonal = any(atom == delta for atom, _ in monomial)
        monomial = tuple([factor for factor in monomial if factor[0] != delta])
        degrees: dict[Index, float] = dict.fromkeys((*bound, *ends), 0)
        for atom, exponent in monomial:
            for place, index in enumerate(atom[1]):
                if index in degrees:
                    is_linear = place in _axes(atom) and exponent > 0 and exponent.denominator == 1
                    degrees[index] += int(exponent) if is_linear else float("inf")
        if any(degrees[index] == float("inf") for index in ends):
            return Product(matrices=(self._by_entries(term, row, column),))
        written = [index for index in bound if degrees[index] != 2]
        printer = self._naming(written)

        def read(atom: Atom, exponent: Rational) -> tuple[Role, tuple[int, ...]]:
            places = tuple(
                place for place in _axes(atom) if atom[1][place] in degrees and atom[1][place] not in written
            )
            return "link" if places else "context", places

        parts = cut(monomial, [index for index in bound if index not in written], read, lambda sort: False)
        product = printer._monomial(term.ring, parts.context, coefficient)
        pieces: dict[tuple[Index | None, Index | None], list[tuple[t.Term, ...]]] = {}
        for chain in parts.chains:
            if chain.is_cycle or chain.start is chain.end is None:
                product *= Product(1, ((printer._closed(chain), 1),))
            else:
                if chain.start is chain.end:
                    closed = t.Diag(t.multiply(*map(printer._link, chain.links)))
                    key = (row, None) if chain.start == row else (None, column)
                    pieces.setdefault(key, []).append((closed if chain.start == row else t.Transpose(closed),))
                    continue
                forwards = chain.start == row if row in (chain.start, chain.end) and row else chain.end == column
                chain = chain if forwards else chain.turned()
                pieces.setdefault((chain.start, chain.end), []).append(tuple(map(printer._link, chain.links)))
        if ends:
            product *= Product(matrices=self._assembled(pieces, row, column, is_diagonal))
        for index in reversed(written):
            product = product.summed(printer.names[index])
        return product

    def _by_entries(self, term: Poly, row: Index | None, column: Index | None) -> t.Term:
        last = column or row
        assert last is not None
        printer = self._naming([last])
        if column is None:
            return t.Transpose(t.Columns(printer.names[last], printer.show(term)))
        return t.Columns(printer.names[last], printer.show(term, row))

    def _assembled(
        self,
        pieces: dict[tuple[Index | None, Index | None], list[tuple[t.Term, ...]]],
        row: Index | None,
        column: Index | None,
        is_diagonal: bool,
    ) -> tuple[t.Term, ...]:
        """Chains that share an end are multiplied entry by entry."""

        def joined(start: Index | None, end: Index | None) -> tuple[t.Term, ...]:
            chains = pieces.pop((start, end), [])
            return (reduce(t.Hadamard, (t.multiply(*each) for each in chains)),) if len(chains) > 1 else sum(chains, ())

        middle, down, across = joined(row, column) if row and column else (), joined(row, None), joined(None, column)
        if not middle and not is_diagonal:
            down = down or ((t.Ones(self._size(row)),) if row else ())
            return down + (across or ((t.Transpose(t.Ones(self._size(column))),) if column else ()))
        if middle and is_diagonal:
            middle = (t.Hadamard(t.multiply(*middle), t.Identity(self._size(row))),)
        left = (t.Diag(t.multiply(*down)),) if down else ()
        right = (t.Diag(transposed(t.multiply(*across))),) if across else ()
        return left + middle + right or (t.Identity(self._size(row)),)

    def _closed(self, chain: Chain) -> t.Term:
        readings = [t.multiply(*map(self._link, each.links)) for each in (chain, chain.turned())]
        readings.sort(key=lambda term: term not in self.written)
        best = min(readings, key=lambda term: sum(isinstance(each, t.Transpose) for each in t.children(term)))
        return t.Trace(best) if chain.is_cycle else best

    def _link(self, link: Link) -> t.Term:
        assert link.atom is not None
        (head, indices), axes, whole = link.atom, _axes(link.atom), self._whole(link.atom)
        is_symmetric = any(sign > 0 for _, sign in head.group)
        if len(link.places) == 2:
            return whole if link.places == axes or is_symmetric else transposed(whole)
        if len(axes) == 2:
            other = axes[link.places[0] == axes[0]]
            matrix = whole if other == axes[1] or is_symmetric else transposed(whole)
            whole = t.Column(matrix, self.show(head.ring.value(indices[other])))
        elif not t.shape_of(whole).is_column:
            whole = transposed(whole)
        return whole if link.start is not None else transposed(whole)


def _exceeds(left: t.Term, right: t.Term) -> t.Term:
    """1 if the left integer is the greater, and otherwise 0."""
    index = t.fresh(t.Symbol("k", t.Range(t.add(right, t.ONE), left)), (left, right))
    return t.Sum(index, t.Delta(index, left))


def _axes(atom: Atom) -> tuple[int, ...]:
    """The places of the indices of an entry of a vector or a matrix, if they are plain ones."""
    head, indices = atom
    if isinstance(head.kind, MatrixFunction):
        return tuple(range(head.slots, len(indices)))
    wanted = symbols.axes(head.data) if head.kind is symbols.ENTRY or head.kind is FUNCTION else 0
    if not head.bodies or not wanted:
        return tuple(range(len(indices) - wanted, len(indices)))
    given = form.arguments(atom)
    places = [head.ring.as_index(each) for each in given[-wanted:]]
    elsewhere = {index for each in given[:-wanted] for index in each.indices()}
    is_plain = all(index in indices and index not in elsewhere for index in places)
    return tuple(indices.index(index) for index in places) if is_plain else ()
