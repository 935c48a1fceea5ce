"""The facts that an inequality may be combined from, beyond the bounds that the ring knows."""

from collections.abc import Iterator, Sequence

from derivations import terms as t

from .. import form
from ..certificates import Fact
from ..form import NONNEGATIVE, Poly
from ..form.powers import ABSOLUTE
from ..probability.moments import Moments
from ..results import unless_unsupported
from ..translate import Scope
from . import lemmas


def in_force(scope: Scope, claim: t.Statement) -> list[Fact]:
    context = scope.context
    stated = [each for given in context.givens if (each := _unfolded(scope, given)) is not None]
    parts = [part for tree in (claim, *stated) for part in t.walk(tree)]
    free = {symbol for tree in (claim, *stated) for symbol in t.free_symbols(tree)}
    found = (
        *lemmas.of_functions(claim, parts, context.givens),
        *lemmas.of_norms(parts),
        *lemmas.of_matrices(parts, context.givens),
    )
    bound = {symbol for part in parts for symbol in t.bound_symbols(part)} - free
    facts = list(filter(None, (_translated(scope, *lemma, bound) for lemma in found)))
    known = dict.fromkeys(Fact(*each[1:]) for filed in scope.ring.signs.bounds.values() for each in filed)
    derived = [each for fact in (*known, *facts) for each in _without_roots(fact)]
    if context.has_laws and any(isinstance(part, t.Moment) for part in t.walk(claim)):
        derived += filter(None, (_in_the_mean(scope, fact) for fact in (*known, *facts)))
    return list(dict.fromkeys((*facts, *derived)))


def _unfolded(scope: Scope, given: t.Given) -> t.Statement | None:
    if not isinstance(given.statement, t.Relation):
        return None
    with scope.ring.aside(), unless_unsupported():
        return scope.context.unfold(given.statement)
    return None


def _translated(scope: Scope, term: t.Term, because: Sequence[t.Given], bound: set[t.Symbol]) -> Fact | None:
    """A lemma teaches the ring nothing, and is left out unless it is defined."""
    inner = scope.context.scope(tuple(because))
    with scope.ring.aside() as used, unless_unsupported():
        term = scope.context.unfold(term)
        for index in (each for each in t.free_symbols(term) if each in bound):
            inner, _ = inner.over(index)
        with inner.unconditionally() as inner:
            value = inner.scalar(term)
        return Fact(value, NONNEGATIVE, (*because, *used)) if value.constant is None else None
    return None


def _without_roots(fact: Fact) -> Iterator[Fact]:
    """From B >= A, where A is a root or an absolute value, follow B^2 >= A^2, and B >= u and B >= -u for A = |u|."""
    for term in fact.poly.summands():
        ((monomial, _),) = term.terms.items()
        corners = [atom for atom, exponent in monomial if atom[0].kind is ABSOLUTE and exponent == 1]
        if not corners and all(exponent.denominator == 1 for _, exponent in monomial):
            continue
        with term.ring.aside() as used:
            is_below = form.has_sign(-term, NONNEGATIVE)
        if is_below:
            bound, because = fact.poly - term, (*fact.because, *used)
            if len(bound.terms) <= 2:
                yield Fact(bound * bound - term * term, fact.sign, because)
            inside = _opened(term, corners)
            yield from (Fact(bound + inside * side, fact.sign, because) for side in (1, -1) if corners)


def _opened(term: Poly, corners: Sequence[form.Atom]) -> Poly:
    return form.map_atoms(term, lambda atom: form.argument(atom) if atom in corners else None)


def _in_the_mean(scope: Scope, fact: Fact) -> Fact | None:
    with scope.ring.aside() as used, unless_unsupported():
        mean = Moments(scope).conditional(fact.poly, ())
        return Fact(mean, NONNEGATIVE, (*fact.because, *used)) if mean != fact.poly and mean.constant is None else None
    return None
