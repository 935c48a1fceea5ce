"""Expectations under the joint law: sums over finite outcomes, and closed forms for the named laws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from derivations import terms as t

from ..arithmetic import integrals
from ..arithmetic import matrices as m
from ..arithmetic.duals import primal
from ..arithmetic.forms import Form, atom_form, new_atom
from ..arithmetic.numbers import ONE, ZERO, Scalar
from ..arithmetic.scalars import reciprocal, sign
from ..probability.families import weighted_means
from .joint import Source, random_symbols

if TYPE_CHECKING:
    from .scope import Scope

_NOT_NORMAL = "a moment needs variables to be jointly normal that are not"
Quantities = Callable[["Scope"], list[Scalar]]


def expectation(scope: Scope, term: t.Expectation) -> m.Value:
    means = expect(scope, lambda inner: m.entries_of(inner.value(term.body)), (term.body,), term.given)
    return m.matrix(*scope.size(t.shape_of(term)), means)


def covariance(scope: Scope, left: t.Term, right: t.Term, given: tuple[t.Term, ...]) -> m.Value:
    rows, columns = (scope.whole(t.shape_of(side).rows) for side in (left, right))
    return _mean_and_covariance(
        lambda quantities: expect(scope, quantities, (left, right), given),
        lambda inner: (m.entries_of(inner.value(left)), m.entries_of(inner.value(right))),
        rows,
        columns,
    )[1]


def _mean_and_covariance(
    average: Callable[[Quantities], list[Scalar]],
    sides: Callable[[Scope], tuple[list[Scalar], list[Scalar]]],
    rows: int,
    columns: int,
) -> tuple[m.Value, m.Value]:
    def quantities(inner: Scope) -> list[Scalar]:
        left, right = sides(inner)
        return [*left, *right, *(a * b for a in left for b in right)]

    means = average(quantities)
    products = means[rows + columns :]
    spread = m.tabulate(rows, columns, lambda i, j: products[i * columns + j] - means[i] * means[rows + j])
    return m.column(means[:rows]), spread


def expect(scope: Scope, quantities: Quantities, terms: Sequence[t.Term], given: Sequence[t.Term]) -> list[Scalar]:
    """The means of quantities that are computed from `terms`, conditional on the present values of `given`."""
    joint = scope.joint
    observed = joint.sources_in(scope, given)
    sources = joint.with_centres(joint.with_ancestors(joint.sources_in(scope, terms) + observed))
    if not observed:
        return _Average(sources, quantities).over(scope)
    plain = _are_whole_sources(scope, given, observed)
    if plain and all(parent in observed for source in observed for parent in source.parents):
        return _normalised(scope, sources, quantities, observed)
    if all(source.is_finite for source in observed):
        return _given_an_event(scope, sources, quantities, given)
    if all(source.name == "normal" for source in joint.with_ancestors(observed)):
        return _given_linear_normals(scope, sources, quantities, given)
    if plain:
        return _normalised(scope, sources, quantities, observed)
    raise t.Unsupported("a moment is conditional on a function of variables that are neither finite nor normal")


def _are_whole_sources(scope: Scope, given: Sequence[t.Term], observed: list[Source]) -> bool:
    """Whether knowing the terms is knowing the outcomes of these sources."""
    random = scope.joint.symbols
    for term in given:
        if isinstance(term, t.Apply) and term.symbol in random:
            if not all(random.isdisjoint(t.free_symbols(each)) for each in term.arguments):
                return False
        elif not isinstance(term, t.Symbol) and not random.isdisjoint(scope.needs(term)):
            return False
    return all(len(symbols := random_symbols(each.statement)) == 1 or set(symbols) <= set(given) for each in observed)


def _same(x: m.Value, y: m.Value) -> bool:
    return not any(sign(gap) for gap in m.entries_of(m.subtract(x, y)))


@dataclass
class _Average:
    """Integrates over the sources, the last first. One that is `held` keeps its value, and weighs by its density."""

    sources: list[Source]
    quantities: Quantities
    held: Sequence[Source] = ()

    def over(self, scope: Scope, position: int = 0) -> list[Scalar]:
        if position == len(self.sources):
            values = self.quantities(scope)
            for tilt in scope.joint.tilts:
                if all(source in self.sources for source in tilt):
                    weight = ONE + m.product(*(centred_bump(scope, source) for source in tilt))
                    values = [weight * each for each in values]
            return values
        if (source := self.sources[position]) in self.held:
            weight = ONE if all(parent in self.held for parent in source.parents) else _likelihood(scope, source)
            return [weight * each for each in self.over(scope, position + 1)]

        def at(point: m.Value) -> list[Scalar]:
            return self.over(source.assign(scope, point), position + 1)

        return weighted_means(source.outcomes(scope), at) if source.is_finite else source.law(scope).means(at)


def _likelihood(scope: Scope, source: Source) -> Scalar:
    if source.name is None:
        raise t.Unsupported(
            "a moment is conditional on a variable with no named law, and on others that are not finite"
        )
    return source.law(scope).density(source.current(scope))


def centred_bump(scope: Scope, source: Source) -> Scalar:
    if source.is_finite:
        outcomes = source.outcomes(scope)
        first = outcomes[0][0]
        chance = sum((mass for value, mass in outcomes if _same(value, first)), ZERO)
        return (ONE if _same(source.current(scope), first) else ZERO) - chance
    law = source.infinite_law(scope)
    return law.bump(source.current(scope)) - law.means(lambda x: [law.bump(x)])[0]


def _normalised(scope: Scope, sources: list[Source], quantities: Quantities, held: Sequence[Source]) -> list[Scalar]:
    return _ratios(_Average(sources, lambda inner: [ONE, *quantities(inner)], held).over(scope))


def _ratios(totals: list[Scalar]) -> list[Scalar]:
    scale = reciprocal(totals[0])
    return [scale * each for each in totals[1:]]


def observation(scope: Scope, given: Sequence[t.Term]) -> list[Scalar]:
    values = [scope.value(term) for term in given]
    parts = [
        part
        for term, value in zip(given, values, strict=True)
        for part in (value.cells.values() if isinstance(term, t.Symbol) and term.parameters else [value])
    ]
    return [entry for part in parts for entry in m.entries_of(part)]


def is_seen(scope: Scope, terms: Sequence[t.Term], seen: list[Scalar]) -> Scalar:
    return ONE if _same(m.column(observation(scope, terms)), m.column(seen)) else ZERO


def _given_an_event(
    scope: Scope, sources: list[Source], quantities: Quantities, given: Sequence[t.Term]
) -> list[Scalar]:
    seen = observation(scope, given)

    def if_seen(inner: Scope) -> list[Scalar]:
        indicator = is_seen(inner, given, seen)
        return [indicator, *(indicator * each for each in quantities(inner))]

    return _ratios(_Average(sources, if_seen).over(scope))


def _given_linear_normals(
    scope: Scope, sources: list[Source], quantities: Quantities, given: Sequence[t.Term]
) -> list[Scalar]:
    """The observed sources and their ancestors are jointly normal; the others then follow from their own laws."""
    joint = scope.joint
    normals = joint.with_ancestors(joint.sources_in(scope, given))
    if any(source in normals for tilt in joint.tilts if all(each in sources for each in tilt) for source in tilt):
        raise t.Unsupported(_NOT_NORMAL)
    inner, atoms = normal_atoms(scope, normals, given)

    def stacked(each: Scope) -> tuple[list[Scalar], list[Scalar]]:
        entries = [entry for source in normals for entry in m.entries_of(source.current(each))]
        return entries, entries

    mean, spread = _mean_and_covariance(lambda f: _Average(normals, f).over(scope), stacked, len(atoms), len(atoms))
    for (offset, slopes), seen in zip(
        _linear_map(observation(inner, given), atoms), observation(scope, given), strict=True
    ):
        # One observation at a time, so that one which the earlier ones fix is simply passed over.
        reach = m.multiply(spread, m.column(slopes))
        if sign(variance := m.dot(slopes, m.entries_of(reach))):
            gain = m.multiply(reciprocal(variance), reach)
            mean = m.add(mean, m.multiply(seen - offset - m.dot(slopes, m.entries_of(mean)), gain))
            spread = m.subtract(spread, m.multiply(gain, m.transpose(reach)))
    kernel = integrals.gaussian(atoms, mean, spread)
    rest = _Average([source for source in sources if source not in normals], quantities)
    return [integrals.integrate(each, atoms, kernel) for each in rest.over(inner)]


def normal_atoms(scope: Scope, sources: list[Source], terms: Sequence[t.Term]) -> tuple[Scope, list[int]]:
    """With an atom for each entry of the sources. They must be jointly normal, and the terms affine in them."""
    if any(each.name != "normal" for each in sources) or any(set(tilt) <= set(sources) for tilt in scope.joint.tilts):
        raise t.Unsupported(_NOT_NORMAL)
    inner, atoms = scope, list[int]()
    for source in sources:
        mean, spread = source.parameters(inner)
        _linear_map(m.entries_of(mean), atoms)
        if any(type(primal(entry)) is Form for entry in m.entries_of(spread)):
            raise t.Unsupported(_NOT_NORMAL)
        own = [new_atom() for _ in m.entries_of(mean)]
        inner, atoms = source.assign(inner, m.column(list(map(atom_form, own)))), atoms + own
    _linear_map(observation(inner, terms), atoms)
    return inner, atoms


def _linear_map(entries: list[Scalar], atoms: list[int]) -> list[tuple[Scalar, list[Scalar]]]:
    rows = []
    for entry in entries:
        found = integrals.coefficients_in(entry, atoms)
        if found is None or any(len(monomial) > 1 for monomial in found):
            raise t.Unsupported("a moment needs a function of normal variables to be linear that is not")
        rows.append((found.get((), ZERO), [found.get((atom,), ZERO) for atom in atoms]))
    return rows
