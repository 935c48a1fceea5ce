"""Choosing which undeclared names are scalars, vectors and matrices.

Most documents follow the customs, so the likeliest forms are tried first and mostly fit. Otherwise the search changes
only names that stand where a clash was, and looks again only at the statements that hold those.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from derivations import terms as t

from .drafts import Subscripted
from .inference import Form, Inference, Premises
from .likelihood import DEMOTION, Likelihoods

MOST_TRIALS = 160  # of one statement under one choice of forms, in one search
_CLASH, _RELAXATION = 3.0, 2.0  # in the units of `likelihood`
Forms = Mapping[t.Term, Form]


class _Fit(NamedTuple):
    """Of one statement."""

    forms: Forms  # those that it asked for
    clashes: tuple[t.Node, ...]
    relaxed: tuple[t.Node, ...]


class _Choice(NamedTuple):
    cost: float  # of its forms, and of its conventions
    clashes: int
    forms: Forms


class Guesser:
    def __init__(self, premises: Premises, likelihoods: Likelihoods, fits: dict[t.Statement, list[_Fit]]) -> None:
        self.premises, self.likelihoods = premises, likelihoods
        self._fits = fits  # shared among the claims of a setting
        self._trials = 0

    def inference(self, forms: Forms) -> Inference:
        return Inference(self.premises, lambda term: forms.get(term) or self.likelihoods.likeliest(term))

    def search(self, statements: Sequence[t.Statement], start: Forms, fixed: Forms) -> Forms | None:
        """The likeliest forms that were found under which each statement fits."""
        self._trials = 0
        first = self._choice(statements, {**start, **fixed})
        if not first.clashes and not any(self._fit(each, first.forms).relaxed for each in statements):
            return first.forms
        best = min(
            (each for each in (first, self._all_scalars(statements, first, fixed)) if not each.clashes),
            key=_cost,
            default=None,
        )
        frontier, seen = [(0.0, 0, first)], {frozenset(first.forms.items())}
        while frontier and self._trials < MOST_TRIALS:
            for forms in self._changes(statements, heappop(frontier)[2].forms, fixed):
                if (key := frozenset(forms.items())) in seen or (best and self._price(forms) >= best.cost):
                    continue
                seen.add(key)
                choice = self._choice(statements, forms)
                best = choice if not choice.clashes and (best is None or choice.cost < best.cost) else best
                heappush(frontier, (choice.cost + _CLASH * choice.clashes, len(seen), choice))
            if best and frontier and frontier[0][0] > best.cost + _CLASH:
                break
        return best and best.forms

    def all_fit(self, statements: Sequence[t.Statement], forms: Forms) -> bool:
        return not self._choice(statements, forms).clashes

    def forms_in(self, statement: t.Statement, forms: Forms) -> Forms:
        return self._fit(statement, forms).forms

    def is_shown(self, term: t.Term) -> bool:
        """Whether it is written like an array."""
        return self.likelihoods(term).get(Form.SCALAR, DEMOTION) >= DEMOTION

    def _all_scalars(self, statements: Sequence[t.Statement], first: _Choice, fixed: Forms) -> _Choice:
        asked = (term for each in statements for term in self._fit(each, first.forms).forms)
        scalars = {
            term: Form.SCALAR for term in asked if isinstance(term, t.Symbol) and Form.SCALAR in self.likelihoods(term)
        }
        return self._choice(statements, {**scalars, **fixed})

    def _price(self, forms: Forms) -> float:
        return sum(self.likelihoods(term).get(form, 0) for term, form in forms.items())

    def _choice(self, statements: Sequence[t.Statement], forms: Forms) -> _Choice:
        fits = [self._fit(statement, forms) for statement in statements]
        relaxed = sum(max((0.25 if isinstance(part, t.Call) else 1 for part in fit.relaxed), default=0) for fit in fits)
        return _Choice(self._price(forms) + _RELAXATION * relaxed, sum(len(fit.clashes) for fit in fits), forms)

    def _fit(self, statement: t.Statement, forms: Forms) -> _Fit:
        likeliest = self.likelihoods.likeliest
        known = self._fits.setdefault(statement, [])
        for fit in reversed(known):
            if all((forms.get(term) or likeliest(term)) is form for term, form in fit.forms.items()):
                return fit
        self._trials += 1
        inference = self.inference(forms)
        inference.statement(statement)
        known.append(_Fit(inference.forms, tuple(inference.clashes), tuple(inference.relaxed)))
        return known[-1]

    def _changes(self, statements: Sequence[t.Statement], forms: Forms, fixed: Forms) -> Iterator[Forms]:
        fits = [self._fit(statement, forms) for statement in statements]
        troubled = [(fit, fit.clashes[0]) for fit in fits if fit.clashes]
        for fit, place in (troubled or [(fit, fit.relaxed[0]) for fit in fits if fit.relaxed])[:1]:
            for term in self._within(place, fit):
                if term not in fixed and self._trials < MOST_TRIALS:
                    yield from ({**forms, term: form} for form in self.likelihoods(term) if form is not fit.forms[term])

    def _within(self, place: t.Node, fit: _Fit) -> list[t.Term]:
        """What needs a form in this part, in the definitions behind it, and in the other calls of its functions."""
        found = list(t.walk(place))
        for part in found:
            if isinstance(part, t.Symbol) and (source := self.premises.sources.get(part)):
                found += [each for each in t.walk(source) if each not in found]
        terms = (part.choice if isinstance(part, Subscripted) else part for part in found)
        near = [part for part in terms if isinstance(part, t.Term) and part in fit.forms]
        return near + [term for term in fit.forms if term not in near and isinstance(place, t.Apply)]


def _cost(choice: _Choice) -> float:
    return choice.cost
