"""Which random symbols, and which of their members, a normal form depends on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any

from derivations import terms as t

from .. import form
from ..analysis.parts import inner_forms
from ..analysis.smoothness import may_jump
from ..form import ANY_SIGN, Atom, Kind, Poly, Ring
from ..form.sums import SUM
from ..form.symbols import ENTRY

if TYPE_CHECKING:
    from .model import Model

Member = tuple[Poly, ...]
Symbols = frozenset[t.Symbol]


class Mean(Kind):
    """An expectation that has no closed form. Its data is the terms on which it is conditional."""

    averages = True

    def __init__(self, take: Callable[[Poly, tuple[t.Term, ...]], Poly]) -> None:
        self._take = take

    def build(self, ring: Ring, data: tuple[t.Term, ...], arguments: Sequence[Poly]) -> Poly:
        return self._take(arguments[0], data)

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        if may_jump(form.argument(atom), d):
            raise t.Unsupported("a derivative of the expectation of something that may jump")
        # One is never made where its law or its conditions depend on the variable of a derivative.
        return self._take(d(form.argument(atom)), atom[0].data)

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        return t.Expectation(show(form.argument(atom)), atom[0].data)

    def sign(self, atom: Atom) -> int:
        found = form.sign(form.argument(atom))
        return ANY_SIGN if found & form.NONZERO == form.NONZERO else found


def is_mean(atom: Atom) -> bool:
    return isinstance(atom[0].kind, Mean)


class Dependence:
    """An expectation mentions the symbols that it averages over, but depends only on its conditions."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._of_head: dict[Any, Symbols] = {}

    def of(self, atom: Atom) -> Symbols:
        head, indices = atom
        if head not in self._of_head:
            if is_mean(atom):
                found = self._model.random_in(*head.data)
            else:
                ends = [end for sort in head.bound for end in (sort.first, sort.last) if end is not None]
                own = [head.data] if isinstance(head.data, t.Symbol) and head.data in self._model.random else []
                found = frozenset(own).union(*map(self.of_form, (*head.bodies, *ends)))
            self._of_head[head] = found
        pinned = [self.of_form(i.value) for i in indices if i.value is not None and not is_mean(atom)]
        return self._of_head[head].union(*pinned)

    def of_form(self, poly: Poly) -> Symbols:
        return frozenset[t.Symbol]().union(*map(self.of, poly.atoms()))

    def beyond(self, known: Symbols) -> Callable[[Atom], bool]:
        return lambda atom: not self.of(atom) <= known

    def on(self, symbols: Collection[t.Symbol]) -> Callable[[Atom], bool]:
        return lambda atom: not self.of(atom).isdisjoint(symbols)

    def members(self, atom: Atom, symbol: t.Symbol) -> list[Member] | None:
        """Those of a family that the atom depends on; None if it ranges over them, or hides how it depends on them."""
        head = atom[0]
        if symbol not in self.of(atom):
            return []
        if is_mean(atom) or any(i.value is not None and symbol in self.of_form(i.value) for i in atom[1]):
            return None
        if head.kind is ENTRY:
            places = form.arguments(atom)
            is_plain = head.data == symbol and not any(map(self.of_form, places))
            return [tuple(places[: len(symbol.parameters)])] if is_plain else None
        if head.data == symbol or any(symbol in self.of_form(s.last) for s in head.bound if s.last is not None):
            return None
        found: dict[Member, None] = {}
        for inner in (each for part in inner_forms(atom) for each in part.atoms()):
            if (members := self.members(inner, symbol)) is None:
                return None
            found.update(dict.fromkeys(members))
        free = (index for member in found for place in member for index in place.generic_indices())
        return None if head.kind is SUM and any(index not in atom[1] for index in free) else list(found)

    def replaced(self, poly: Poly, symbol: t.Symbol, value: Callable[[list[Poly]], Poly]) -> Poly:
        """With each entry replaced by `value` of its arguments. The form's `members` must be known."""

        def change(atom: Atom) -> Poly | None:
            return value(form.arguments(atom)) if atom[0].kind is ENTRY and atom[0].data == symbol else None

        return form.rewrite(poly, change, self.on([symbol]))

    def is_affine(self, poly: Poly, known: Symbols = frozenset()) -> bool:
        """In the random symbols that are not known."""
        varies = self.beyond(known)
        for monomial in poly.terms:
            random = tuple(factor for factor in monomial if varies(factor[0]))
            for factors in form.flattened(Poly(poly.ring, {random: 1}))[1].terms:
                entries = [(atom, exponent) for atom, exponent in factors if varies(atom)]
                if len(entries) > 1 or any(not self.is_entry(atom) or exponent != 1 for atom, exponent in entries):
                    return False
        return True

    def is_entry(self, atom: Atom) -> bool:
        """Of a random symbol, at places that are not random."""
        return atom[0].kind is ENTRY and not any(map(self.of_form, form.arguments(atom)))
