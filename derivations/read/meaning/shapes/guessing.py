"""Choosing which undeclared names are scalars, vectors and matrices.

Most documents follow the customs, so the likeliest forms are tried first and mostly fit. Otherwise the search changes
only names that stand where a clash was, and looks again only at the statements that hold those.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import islice
from typing import Any, NamedTuple

from derivations import terms as t

from .drafts import Subscripted
from .inference import Answer, Form, Inference, Premises, Question
from .likelihood import DEMOTION, Likelihoods

MOST_CHOICES = 90  # of forms, that one search looks at
_CLASH, _RELAXATION = 3.0, 2.0  # in the units of `likelihood`
_REMEMBERED = 128  # fits of one statement
Forms = Mapping[t.Term, Form]


class _Fit(NamedTuple):
    """Of one statement."""

    forms: Forms
    clashes: tuple[t.Node, ...]
    relaxed: tuple[t.Node, ...]

    @property
    def cost(self) -> float:
        """A function of an array is hardly a convention at all."""
        return _RELAXATION * max((0.25 if isinstance(part, t.Call) else 1 for part in self.relaxed), default=0)


class _Choice(NamedTuple):
    forms: Forms  # those that are not left to be the likeliest
    fits: list[_Fit | None]  # after a clash, the rest are not worked out
    cost: float  # of its forms, and of its conventions
    clashes: int


class _Memory:
    """The fits of one statement, as a tree of the questions that inference asks and the answers that it was given."""

    def __init__(self) -> None:
        self._root: dict[Answer, Any] = {}
        self._count = 0

    def recall(self, answer: Callable[[Any, bool], Answer]) -> _Fit | None:
        found = self._root.get(None)
        while type(found) is tuple:
            found = found[1].get(answer(*found[0]))
        return found

    def keep(self, asked: Mapping[Question, Answer], fit: _Fit) -> None:
        if self._count == _REMEMBERED:
            self._root, self._count = {}, 0
        branches, last = self._root, None
        for question, answer in asked.items():
            branches, last = branches.setdefault(last, (question, {}))[1], answer
        branches[last] = fit
        self._count += 1


@lru_cache(maxsize=1024)
def _memory_of(statement: t.Statement, settings: object) -> _Memory:
    """The steps of a document share most of their facts, and so most of these."""
    return _Memory()


class Guesser:
    def __init__(self, premises: Premises, likelihoods: Likelihoods) -> None:
        self.premises, self.likelihoods = premises, likelihoods

    def inference(self, forms: Forms) -> Inference:
        return Inference(self.premises, lambda term: forms.get(term) or self.likelihoods.likeliest(term))

    def all_fit(self, statements: Sequence[t.Statement], forms: Forms) -> bool:
        return not any(self._fit(statement, forms).clashes for statement in statements)

    def may_fit(self, statement: t.Statement) -> bool:
        return self.all_fit([statement], {}) or self.search([statement], {}, {}) is not None

    def forms_in(self, statement: t.Statement, forms: Forms) -> Forms:
        return self._fit(statement, forms).forms

    def is_shown(self, term: t.Term) -> bool:
        """Whether it is written like an array."""
        return self.likelihoods(term).get(Form.SCALAR, DEMOTION) >= DEMOTION

    def search(self, statements: Sequence[t.Statement], start: Forms, fixed: Forms) -> Forms | None:
        """The likeliest forms that were found under which each statement fits."""
        first = self._choice(statements, {**start, **fixed})
        if not first.clashes and not any(fit and fit.relaxed for fit in first.fits):
            return first.forms
        best = next((each for each in (first, self._all_scalars(statements, first, fixed)) if not each.clashes), None)
        frontier, seen = [(0.0, 0, first)], {frozenset(first.forms.items())}
        while frontier and len(seen) < MOST_CHOICES and not (best and frontier[0][0] > best.cost + _CLASH):
            parent = heappop(frontier)[2]
            for term, form in islice(self._changes(parent, fixed), MOST_CHOICES - len(seen)):
                forms = {**parent.forms, term: form}
                if form is self.likelihoods.likeliest(term):
                    del forms[term]
                if (key := frozenset(forms.items())) not in seen and not (best and self._price(forms) >= best.cost):
                    seen.add(key)
                    kept = [fit if fit and term not in fit.forms else None for fit in parent.fits]
                    choice = self._choice(statements, forms, kept, _troubled(parent))
                    best = choice if not choice.clashes and (best is None or choice.cost < best.cost) else best
                    heappush(frontier, (choice.cost + _CLASH * choice.clashes, len(seen), choice))
        return None if best is None else best.forms

    def _all_scalars(self, statements: Sequence[t.Statement], first: _Choice, fixed: Forms) -> _Choice:
        asked = (term for fit in first.fits if fit for term in fit.forms if isinstance(term, t.Symbol))
        scalars: Forms = {term: Form.SCALAR for term in asked if Form.SCALAR in self.likelihoods(term)}
        return self._choice(statements, {**scalars, **fixed}, first=_troubled(first))

    def _price(self, forms: Forms) -> float:
        return sum(self.likelihoods(term).get(form, 0) for term, form in forms.items())

    def _choice(
        self,
        statements: Sequence[t.Statement],
        forms: Forms,
        kept: Sequence[_Fit | None] = (),
        first: int | None = None,
    ) -> _Choice:
        """Most changes do not mend the statement at `first`, and then the others need no look."""
        fits = list(kept) or [None] * len(statements)
        for at in range(len(fits)) if first is None else (first, *range(len(fits))):
            fit = fits[at] = fits[at] or self._fit(statements[at], forms)
            if fit.clashes and at == first:
                break
        cost = self._price(forms) + sum(fit.cost for fit in fits if fit and fit.relaxed)
        return _Choice(forms, fits, cost, sum(len(fit.clashes) for fit in fits if fit))

    def _fit(self, statement: t.Statement, forms: Forms) -> _Fit:
        likeliest, sources = self.likelihoods.likeliest, self.premises.sources
        memory = _memory_of(statement, (self.premises.forbidden, self.premises.fixed))
        fit = memory.recall(
            lambda term, is_form: (forms.get(term) or likeliest(term)) if is_form else sources.get(term)
        )
        if fit is None:
            inference = self.inference(forms)
            inference.statement(statement)
            fit = _Fit(inference.forms, tuple(inference.clashes), tuple(inference.relaxed))
            memory.keep(inference.asked, fit)
        return fit

    def _changes(self, choice: _Choice, fixed: Forms) -> Iterator[tuple[t.Term, Form]]:
        if (at := _troubled(choice)) is not None and (fit := choice.fits[at]):
            for term in (each for each in self._within((fit.clashes or fit.relaxed)[0], fit) if each not in fixed):
                yield from ((term, form) for form in self.likelihoods(term) if form is not fit.forms[term])

    def _within(self, place: t.Node, fit: _Fit) -> list[t.Term]:
        """What needs a form in this part, in the definitions behind it, and in the other calls of its functions."""
        found = dict.fromkeys(t.walk(place))
        waiting = [part for part in found if isinstance(part, t.Symbol)]
        while waiting:
            source = self.premises.sources.get(waiting.pop())
            new = [part for part in (t.walk(source) if source else ()) if part not in found]
            found.update(dict.fromkeys(new))
            waiting += [part for part in new if isinstance(part, t.Symbol)]
        terms = (part.choice if isinstance(part, Subscripted) else part for part in found)
        near = [part for part in terms if isinstance(part, t.Term) and part in fit.forms]
        return near + [term for term in fit.forms if term not in near and isinstance(place, t.Apply)]


def _troubled(choice: _Choice) -> int | None:
    """The first statement that clashes, or else the first that needs a convention."""
    troubled = (at for at, fit in enumerate(choice.fits) if fit and (fit.clashes if choice.clashes else fit.relaxed))
    return next(troubled, None)
