"""A set of equations as a rewriting system on words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from .. import form
from ..form import Atom, Equation, Head, Index, Poly, Rational, Ring, signs, symbols
from ..form.inverses import INVERSE
from ..form.matrices import identified
from ..form.poly import HALF
from .chains import Alphabet, Chain, Cut, Letter, Link, Role, cut, matrix_places
from .completion import Because, Combination, System, add_into
from .traces import Traces

_Term = tuple[Poly, Chain | None]  # a coefficient, and a chain or else the identity


class Theory:
    def __init__(self, ring: Ring, equations: Sequence[Equation]) -> None:
        self.ring, self.alphabet = ring, Alphabet(ring)
        self._diagonal: set[Head] = set()
        self._keys: dict[str, tuple[object, ...]] = {}
        self.system = System(self._order, signs.may_divide, ring.spend)
        for equation in equations:
            self._find_diagonals(equation)
        read = [(each, terms) for each in equations if (terms := self._terms(each)) is not None]
        self.reads_all = len(read) == len(equations)
        # Letters are ranked as their atoms are, which puts an outer inverse above those inside it.
        links = [link for _, terms in read for _, chain in terms if chain for link in chain.links]
        for link in sorted(links, key=lambda link: (not link.is_diagonal, link.atom[0] if link.atom else -1)):
            self._character(link)
        self._by_head: dict[Head | None, list[Letter]] = {}
        for letter in self.alphabet.characters:
            self._by_head.setdefault(letter.head, []).append(letter)
        for equation, terms in read:
            self._add_relation(terms, frozenset(equation.because))
        self._add_diagonal_laws()

    def _order(self, word: str) -> tuple[object, ...]:
        """Inverses are eliminated first. This closes far sooner than ordering by length alone."""
        if word not in self._keys:
            letters = self.alphabet.letters
            inverses = [head for c in word if (head := letters[c].head) is not None and head.kind is INVERSE]
            self._keys[word] = sorted(inverses, reverse=True), len(word), word
        return self._keys[word]

    def _find_diagonals(self, equation: Equation) -> None:
        fixed = [index for index in equation.poly.indices() if index not in equation.ends]
        for term in equation.poly.summands():
            _, body = form.flattened(term)
            for monomial in body.terms:
                for atom, exponent in monomial:
                    if len(places := matrix_places(atom, fixed)) == 1:
                        index = atom[1][places[0]]
                        degree = sum(abs(int(e)) for other, e in monomial if index in other[1]) + (
                            index in equation.ends
                        )
                        if degree > 2 or exponent < 0 or exponent.denominator != 1:
                            self._diagonal.add(atom[0])

    def _terms(self, equation: Equation) -> list[_Term] | None:
        """None unless each term is a scalar times one product of matrices."""
        ends, found = equation.ends, list[_Term]()
        fixed = [index for index in equation.poly.indices() if index not in ends]

        def read(atom: Atom, exponent: Rational) -> tuple[Role, tuple[int, ...]]:
            places = matrix_places(atom, fixed)
            if len(places) == 1 and atom[0] in self._diagonal:
                return "diagonal", places
            return "link" if places and exponent > 0 and exponent.denominator == 1 else "context", places

        if not 0 < len(ends) <= 2:
            return None
        delta = symbols.same(self.ring, *ends).atom if len(ends) == 2 else None
        for monomial, coefficient in identified(equation.poly).terms.items():
            scalar = Poly(self.ring, {tuple([f for f in monomial if set(ends).isdisjoint(f[0][1])]): coefficient})
            own = tuple([f for f in monomial if not set(ends).isdisjoint(f[0][1]) and f[0] != delta])
            bound, body = form.flattened(Poly(self.ring, {own: 1}))
            if len(body.terms) != 1:
                return None
            ((factors, sign),) = body.terms.items()
            parts = cut(factors, bound, read, lambda sort: True)
            is_diagonal = any(atom == delta for atom, _ in monomial)
            if parts.context or parts.bound or len(parts.chains) > 1:
                return None
            chain = parts.chains[0] if parts.chains else None
            only_diagonals = chain is None or all(link.is_diagonal for link in chain.links)
            if len(ends) == 1 and only_diagonals:
                chain = Chain([*(chain.links if chain else ()), Link(None, ends[0], None)])
            elif is_diagonal != only_diagonals:
                return None
            elif chain is not None and not is_diagonal:
                chain = chain if chain.start == ends[0] else chain.turned()
                if (chain.start, chain.end) != (*ends, None)[:2]:
                    return None
            found.append((scalar * sign, chain))
        return found

    def _character(self, link: Link) -> tuple[str, int]:
        return self.alphabet.add(link, *(None if end is None else end.sort for end in (link.start, link.end)))

    def _add_relation(self, terms: list[_Term], because: Because) -> None:
        relation: Combination = {}
        for scalar, chain in terms:
            spelled = [self._character(link) for link in chain.links] if chain else []
            for _, sign in spelled:
                scalar *= sign
            add_into(relation, [("".join(character for character, _ in spelled), scalar)])
        self.system.add(relation, because)
        self.system.add(self._transposed(relation), because)

    def _add_diagonal_laws(self) -> None:
        diagonals = [(c, letter) for c, letter in self.alphabet.letters.items() if letter.is_diagonal]
        for (a, one), (b, other) in combinations(diagonals, 2):
            if one.rows is other.rows:
                self.system.add({a + b: 1, b + a: -1}, frozenset())
                if (one.head, one.others, one.exponent) == (other.head, other.others, -other.exponent):
                    self.system.add({a + b: 1, "": -1}, frozenset())

    def _transposed(self, combination: Combination) -> Combination:
        turned = [(self.alphabet.transposed(word), c) for word, c in combination.items()]
        return {word: c * sign for (word, sign), c in turned}

    def _read(self, atom: Atom, exponent: Rational) -> tuple[Role, tuple[int, ...]]:
        head, indices = atom
        for letter in self._by_head.get(head, ()):
            for order in (tuple(range(len(indices))), *(order for order, _ in head.group)):
                if any(wanted >= 0 and wanted != indices[at] for wanted, at in zip(letter.others, order, strict=True)):
                    continue
                places = tuple(order[letter.others.index(role)] for role in _ROW_AND_COLUMN if role in letter.others)
                if letter.is_diagonal:
                    unit = exponent if exponent.denominator != 1 else 1 if exponent > 0 else -1
                    if unit == letter.exponent:
                        return "diagonal", places
                elif exponent > 0 and exponent.denominator == 1:
                    return "link", places
        return "context", ()

    def _spelled(self, chain: Chain) -> tuple[str, int] | None:
        """None if an index lies outside the sorts for which the equations hold."""
        word, sign, sort = "", 1, None
        for place, link in enumerate(chain.links):
            for known in self._by_head.get(link.atom[0] if link.atom else None, ()):
                if (link.start is None, link.end is None) != (known.rows is None, known.columns is None):
                    continue
                letter, flip = self.alphabet.letter(link, known.rows, known.columns)
                sides = ((link.start, known.rows, chain.start), (link.end, known.columns, chain.end))
                if (letter == known and (not place or known.rows is sort)) and all(
                    index is None
                    or own is None
                    or (signs.is_within(index, own) if index == outer and not chain.is_cycle else index.sort is own)
                    for index, own, outer in sides
                ):
                    word, sign, sort = word + self.alphabet.characters[letter], sign * flip, known.columns
                    break
            else:
                return None
        return word, sign

    def rewritten(self, terms: Sequence[tuple[Poly, list[Index]]]) -> list[Poly | None]:
        """Of products with the indices over which each is summed: its normal form, or None if it is in that already."""
        has_ones = {letter.rows for letter in self._by_head.get(None, ())}.__contains__
        cuts = [cut(next(iter(body.terms)), bound, self._read, has_ones) for body, bound in terms]
        words = [[self._spelled(chain) for chain in each.chains] for each in cuts]
        pairs = [pair for each, own in zip(cuts, words, strict=True) for pair in zip(each.chains, own, strict=True)]
        traces = Traces(self.alphabet, self.system, [word[0] for chain, word in pairs if chain.is_cycle and word])
        return [
            self._reassembled(next(iter(body.terms.values())), each, own, traces)
            for (body, _), each, own in zip(terms, cuts, words, strict=True)
        ]

    def _reassembled(
        self, coefficient: Rational, parts: Cut, words: list[tuple[str, int] | None], traces: Traces
    ) -> Poly | None:
        ring = self.ring
        forms = [
            None if word is None else traces.reduced(word[0]) if chain.is_cycle else self._reduced(word[0])
            for chain, word in zip(parts.chains, words, strict=True)
        ]
        if all(each is None for each in forms):
            return None
        product = [ring.monomial(parts.context, coefficient)]
        for chain, word, combination in zip(parts.chains, words, forms, strict=True):
            if word is None or combination is None:
                product.append(self._as_written(chain))
            else:
                product.append(ring.add(self._entry(each, chain) * c for each, c in combination.items()) * word[1])
        return form.total(ring.multiply(product), parts.bound)

    def _as_written(self, chain: Chain) -> Poly:
        links = chain.links
        joints = [link.end for link in links if not link.is_diagonal][: None if chain.is_cycle else -1]
        factors = (self.ring.monomial([(link.atom, link.exponent)]) for link in links if link.atom is not None)
        return form.total(self.ring.multiply(factors), [index for index in joints if index is not None])

    def _entry(self, word: str, chain: Chain) -> Poly:
        if not chain.is_cycle:
            return form.total(*self.alphabet.product(word, chain.start, chain.end))
        letter = self.alphabet.letters[word[0]]
        assert letter.rows is not None
        index = self.ring.fresh(letter.rows)
        product, inner = self.alphabet.product(word, index, index)
        return form.total(product, [index, *inner])

    def _reduced(self, word: str) -> Combination | None:
        """A chain has no direction, so its form is the mean of those that it has in either."""
        turned, sign = self.alphabet.transposed(word)
        if not any(head in word or head in turned for head in self.system.rules):
            return None
        (forwards, because), (backwards, more) = self.system.reduced({word: HALF}), self.system.reduced({turned: HALF})
        add_into(forwards, self._transposed(backwards).items(), sign)
        self.ring.use(because | more)
        return forwards


_ROW_AND_COLUMN = (Index(-1), Index(-2))
