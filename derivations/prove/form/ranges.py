"""Sums over ranges of integers.

A sum from a to b is F(b) - F(a - 1), where F(n) sums from 1 to n, and F(n + 1) is F(n) and one more term. So the
only sums left run from 1 to a size. If the limit is an outer index, the sum runs as far as that index can, and a
comparison of the two cuts it short.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import comb

from derivations.terms import NATURALS, Symbol, Unsupported
from derivations.terms.budget import budget

from . import exponentials, factors, matrix_powers, powers, signs, substitution, sums, symbols
from .poly import NONNEGATIVE, POSITIVE, Atom, Index, Monomial, Poly, Undefined, argument, arguments, ratio


def index_between(first: Poly, last: Poly | None) -> Index:
    """A fresh index for `range_total`. Without `last` it runs for ever."""
    size = None if last is None or not signs.has_sign(last - first + 1, NONNEGATIVE) else last - first + 1
    return first.ring.fresh(first.ring.sort(first, last, size))


def range_total(poly: Poly, index: Index) -> Poly:
    """The sum over an index whose limits are any integers, and may mention other indices."""
    ring, first, last, size = poly.ring, index.sort.first, index.sort.last, index.sort.size
    if first is None:
        return sums.total(poly, [index])
    if last is None:
        raise Unsupported("an infinite sum")
    if (count := (last - first + 1).constant) is not None and (count <= 1 or first.constant is None):
        return _written_out(poly, index, first, max(int(count), 0))
    is_closed = not first.generic_indices() and not last.generic_indices()
    if size is not None:
        try:
            return ring.add(_by_prefixes(term, index, first, last) for term in poly.summands())
        except (Undefined, _NoPrefix):
            pass  # the summand is not defined beyond its range, so the range must stay as it is
    if not is_closed:
        raise Unsupported("a sum whose range depends on an outer index in this way")
    return sums.total(poly, [index])


def tail(term: Poly, index: Index) -> Poly:
    """A convergent sum without end, of one product: the sum from 1 of its plainest shift, less a prefix."""
    ring, first = term.ring, index.sort.first
    direction, offset = _alignment(term, index)
    new = ring.fresh(ring.sort(ring.one, None, None))
    if first is None or direction < 0:
        return sums.total(term, [index])
    loose = ring.fresh(ring.sort(None, None, None))
    moved = substitution.substitute(term, {index: ring.value(loose) - offset})
    if any(_is_pole(atom, ring.value(loose)) for atom in moved.atoms()):
        return sums.total(term, [index])
    try:
        before = ring.add(_prefix(each, loose, first + offset - 1) for each in moved.summands())
    except (Undefined, _NoPrefix):
        return sums.total(term, [index])
    return sums.total(substitution.substitute(moved, {loose: new}), [new]) - before


class _NoPrefix(Exception):
    pass


def _written_out(poly: Poly, index: Index, first: Poly, count: int) -> Poly:
    if count > budget().explicit_terms:
        raise Unsupported(f"a range that is shifted by more than {budget().explicit_terms}")
    return poly.ring.add(substitution.substitute(poly, {index: first + step}) for step in range(count))


def _by_prefixes(term: Poly, index: Index, first: Poly, last: Poly) -> Poly:
    ring = term.ring
    if index not in term.indices():
        return term * (last - first + 1)
    number = ring.value(index)
    direction, offset = _alignment(term, index)
    if offset or direction < 0:
        # The new index is direction * index + offset, and has no range until a prefix gives it one.
        new = ring.fresh(ring.sort(None, None, None))
        term = substitution.substitute(term, {index: (ring.value(new) - offset) * direction})
        first, last = (first + offset, last + offset) if direction > 0 else (offset - last, offset - first)
        index, number = new, ring.value(new)
    if first.constant is None and any(_is_pole(atom, number) for atom in term.atoms()):
        raise _NoPrefix
    return ring.add(_prefix(each, index, last) - _prefix(each, index, first - 1) for each in term.summands())


def _is_pole(atom: Atom, number: Poly) -> bool:
    """Whether the factor may be undefined at an integer, which no small change of a real variable would mend."""
    if atom[0].kind not in (factors.PAREN, factors.RADICAND, exponentials.LOG, exponentials.FORMAL_LOG):
        return False
    inner = argument(atom)
    return inner != number and number.atom in inner.atoms() and symbols.is_integer(inner)


def _alignment(term: Poly, index: Index) -> tuple[int, Poly]:
    """The change of index that makes the least of its uses, such as x_{i+1} in x_{i+1} x_{i+2}, a plain one."""
    ring, number = term.ring, term.ring.value(index)
    uses = list(_uses(term, index))
    for direction in (1, -1):
        offsets = [use - number * direction for use in uses if use is not None]
        if offsets and len(offsets) == len(uses) and not any(index in each.indices() for each in offsets):
            gaps = [(each - offsets[0]).constant for each in offsets]
            if None not in gaps:
                return direction, offsets[0] + min(gap for gap in gaps if gap is not None)
    return 1, ring.zero


def _uses(poly: Poly, index: Index) -> Iterator[Poly | None]:
    """The integer expressions in the index that select a member or are a denominator; None forbids a change."""
    number = poly.ring.value(index)
    for atom in poly.atoms():
        head, indices = atom
        if index not in indices or head.kind is symbols.VALUE:
            if index in indices and any(dict(monomial).get(atom, 0) < 0 for monomial in poly.terms):
                yield number
        elif head.kind is symbols.ORDER or head.kind is symbols.DELTA:
            yield None
        elif head.kind is sums.SUM:
            yield from _uses(sums.opened(atom)[1], index)
        else:
            for each in arguments(atom):
                selects = head.kind not in (exponentials.EXP, exponentials.RAISED) and symbols.is_integer(each)
                if selects and number.atom in each.atoms():
                    is_even = head.kind.parity and each.terms.get(next(iter(number.terms))) == -1
                    yield -each if is_even else each
                else:
                    yield from _uses(each, index)


def _prefix(term: Poly, index: Index, limit: Poly) -> Poly:
    ring = term.ring
    extra = int(limit.terms.get((), 0))
    base = limit - extra
    if not base and extra > 1:
        base, extra = limit, 0
    # A sum along a vector of length n + 1 must meet the products of matrices, which run as far as that.
    lengths = (each for head, at in term.atoms() if index in at for each in ring.lengths.get(head.data, ()))
    if (length := next((each for each in lengths if (limit - each).constant is not None), None)) is not None:
        base, extra = length, int((limit - length).terms.get((), 0))
    beyond = _written_out(term, index, base + 1, extra) - _written_out(term, index, limit + 1, -extra)
    if not base:
        return beyond
    if (closed := _closed_prefix(term, index, base)) is not None:
        return closed + beyond
    if not signs.has_sign(base, NONNEGATIVE):
        raise _NoPrefix
    top = _greatest(base)
    if not signs.has_sign(top, NONNEGATIVE):
        raise _NoPrefix
    if top != base and top.terms.get((), 0) and top.constant is None:
        inner = index_between(ring.one, top)
        cut = substitution.substitute(term, {index: inner}) * symbols.at_most(ring.value(inner), base)
        return ring.add(_prefix(each, inner, top) for each in cut.summands()) + beyond
    inner = ring.fresh(ring.up_to(top))
    body = substitution.substitute(term, {index: inner})
    return sums.total(body if top == base else body * symbols.at_most(ring.value(inner), base), [inner]) + beyond


def _greatest(limit: Poly) -> Poly:
    """An upper bound with no generic index."""
    for term in limit.summands():
        if (atom := term.atom) and atom[0].kind is symbols.ENTRY and not atom[0].bodies and term.generic_indices():
            limit += _ceiling(atom) - term
    while generic := limit.generic_indices():
        index = max(generic)
        number = limit.ring.value(index)
        slope = limit.terms.get(next(iter(number.terms)), 0)
        end = index.sort.last if slope > 0 else index.sort.first
        if end is None or index in (limit - number * slope).indices():
            raise _NoPrefix
        limit += (end - number) * slope
    return limit


def _ceiling(member: Atom) -> Poly:
    """A whole number that no member of a finite family of whole numbers exceeds, as in a sum up to n_i."""
    ring, sorts = member[0].ring, [index.sort for index in member[1]]
    ends = [end for sort in sorts if sort.first is not None for end in (sort.first, sort.last)]
    if any(end is None or end.generic_indices() for end in ends) or any(i.value is not None for i in member[1]):
        raise _NoPrefix
    name = f"{member[0].data.name}#{[sort.number for sort in sorts]}"
    ceiling = symbols.entry(ring, Symbol(name, NATURALS))
    if not signs.has_sign(ceiling - ring.of(member), NONNEGATIVE):
        signs.assume(ceiling, POSITIVE)
        signs.assume(ceiling - ring.of(member), NONNEGATIVE)
    return ceiling


def closed_form(term: Poly, monomial: Monomial, bound: Sequence[Index]) -> tuple[Poly, list[Index]] | None:
    """Carries out the sum over an index that appears only as a number, and in at most one comparison."""
    arithmetic = (symbols.VALUE, symbols.ORDER, exponentials.EXP, exponentials.RAISED, matrix_powers.POWER)
    for index in bound:
        sort = index.sort
        mine = [(atom, exponent) for atom, exponent in monomial if index in atom[1]]
        if not mine or any(atom[0].kind not in arithmetic for atom, _ in mine):
            continue
        if sort.first is None or sort.last is None or sort.size is None:
            continue
        ring = term.ring
        rest = Poly(ring, {tuple([factor for factor in monomial if factor not in mine]): 1})
        if any(atom[0].kind is matrix_powers.POWER for atom, _ in mine):
            if (series := _matrix_series(ring.monomial(mine), index)) is not None:
                return rest * series, [other for other in bound if other != index]
            continue
        comparisons = [atom for atom, _ in mine if atom[0].kind is symbols.ORDER]
        summand = ring.monomial([factor for factor in mine if factor[0] not in comparisons])
        ends = [(sort.last, 1), (sort.first - 1, -1)]
        if comparisons:
            head, pair = comparisons[0]
            if len(comparisons) > 1 or head.bodies or not signs.is_within(pair[pair[0] == index], sort):
                continue
            other, flip = ring.value(pair[pair[0] == index]), 1 if pair[0] == index else -1
            ends = [(sort.last, flip), (other, -flip), (other - 1, -flip), (sort.first - 1, flip)]
        values = [(_closed_prefix(summand, index, end), weight) for end, weight in ends]
        if all(value is not None for value, _ in values):
            value = ring.add(value * weight for value, weight in values if value is not None)
            return rest * value, [other for other in bound if other != index]
    return None


def _matrix_series(term: Poly, index: Index) -> Poly | None:
    ring, sort = term.ring, index.sort
    atom = next(atom for atom in term.atoms() if atom[0].kind is matrix_powers.POWER)
    growth = term * ring.monomial([(atom, -1)])
    if sort.first != ring.one or sort.last is None:
        return None
    if any(head.kind not in (exponentials.EXP, exponentials.RAISED) for head, _ in growth.atoms()):
        return None
    rate = substitution.substitute(growth, {index: ring.one})
    is_geometric = substitution.substitute(growth, {index: ring.value(index) + 1}) == growth * rate
    return matrix_powers.series(atom, index, rate, sort.last) if is_geometric else None


def _closed_prefix(term: Poly, index: Index, limit: Poly) -> Poly | None:
    """The sum from 1 to `limit` of one term c i^k r^i, if it is that, and r is 1 or r - 1 may be divided by."""
    ring, number = term.ring, term.ring.value(index)
    ((monomial, coefficient),) = term.terms.items()
    degree = dict(monomial).get(number.atoms()[0], 0)
    growth = Poly(ring, {tuple([factor for factor in monomial if factor[0] != number.atom]): coefficient})
    varying = [atom for atom in growth.atoms() if index in atom[1]]
    if degree.denominator != 1 or not 0 <= degree <= budget().factored_degree:
        return None
    if any(atom[0].kind not in (exponentials.EXP, exponentials.RAISED) for atom in varying):
        return None
    moving = ring.monomial([factor for factor in monomial if factor[0] in varying])
    rate = substitution.substitute(moving, {index: number + 1}) * powers.reciprocal(moving)
    if index in rate.indices() or (varying and not signs.may_divide(rate - 1)):
        return None
    upto = ring.fresh(ring.sort(None, None, None))
    general = substitution.substitute(term, {index: upto})
    proposal = _power_sum(int(degree), substitution.substitute(growth, {index: upto}), rate, upto)
    return substitution.substitute(proposal, {upto: limit}) if _is_sum_of(proposal, general, upto) else None


def _power_sum(degree: int, growth: Poly, rate: Poly, index: Index) -> Poly:
    """A guess at the sum of growth(i) i^degree from 1 to the index."""
    ring, following = growth.ring, growth.ring.value(index) + 1
    start, end = (substitution.substitute(growth, {index: at}) for at in (ring.one, following))
    is_geometric = rate != ring.one
    # Summing g(i+1) (i+1)^k - g(i) i^k, which telescopes, gives each power's sum from those of the lower powers.
    found: list[Poly] = []
    for k in range(degree + 1):
        order = k if is_geometric else k + 1
        lower = ring.add(each * comb(order, j) for j, each in enumerate(found))
        difference = end * following**order - start - rate * lower
        found.append(difference * (powers.reciprocal(rate - 1) if is_geometric else ratio(1, order)))
    return found[-1]


def _is_sum_of(closed: Poly, term: Poly, index: Index) -> bool:
    """It starts at zero, and grows by the term."""
    ring = term.ring
    start, before = (substitution.substitute(closed, {index: at}) for at in (ring.zero, ring.value(index) - 1))
    return not any(factors.together(each)[0] for each in (start, closed - before - term))
