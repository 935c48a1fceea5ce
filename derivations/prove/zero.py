"""Whether a normal form is zero. A no means only that this was not shown."""

from collections.abc import Callable
from itertools import combinations
from math import gcd, lcm

from derivations.terms.budget import budget

from . import determinants, form, span
from .form import POSITIVE, Atom, Equation, Monomial, Poly, Rational, exponentials, factors
from .form.inverses import DETERMINANT, INVERSE, is_invertible
from .form.matrices import identified
from .form.matrix_functions import operand
from .form.poly import ratio, rational, size_of
from .form.powers import ABSOLUTE, PRIME
from .form.sums import SUM
from .summands import as_remainders, cancelled_inside
from .words import Rewriter


def plain(poly: Poly) -> Poly:
    """A normal form with the same zeros, and with no denominator that is known to cancel."""
    poly = identified(factors.together(identified(poly))[0])
    inner = cancelled_inside(poly)
    return poly if inner is poly else identified(factors.together(inner)[0])


def simplified(poly: Poly) -> Poly:
    """The same value, rewritten by every equation that is known."""
    return cancelled_inside(identified(Rewriter(poly.ring, _hypotheses(poly)).rewritten(poly, budget().overlap_length)))


def vanishes(poly: Poly, depth: int | None = None) -> bool:
    """A failure relies on no given."""
    if not poly:
        return True
    with poly.ring.aside() as used:
        is_zero = _vanishes(poly, budget().zero_depth if depth is None else depth)
    if is_zero:
        poly.ring.use(used)
    return is_zero


def _vanishes(poly: Poly, depth: int) -> bool:
    if not (cleared := plain(poly)):
        return True
    if cleared.constant is not None:
        return False
    if any(head.kind is exponentials.POWER for head, _ in cleared.atoms()):
        poly = exponentials.with_powers_merged(poly)
        if not (cleared := plain(poly)) or not plain(exponentials.with_bases_merged(poly)):
            return True
    hypotheses, rewritten = _hypotheses(poly), poly
    rewriter = Rewriter(poly.ring, hypotheses)
    for length in range(budget().first_overlap_length, budget().overlap_length + 1, 2):
        before, rewritten = rewritten, rewriter.rewritten(rewritten, length)
        if rewritten != before and not plain(rewritten):
            return True
        if not rewriter.is_open:
            break
    candidates = list(dict.fromkeys((plain(rewritten), cleared)))
    if depth:
        for simplify in _STRATEGIES:
            if (simpler := simplify(candidates[0], depth - 1)) is not None and vanishes(simpler, depth - 1):
                return True
    if hypotheses or not rewriter.is_exhaustive:
        return any(span.is_combination(each, hypotheses) for each in (*candidates, *_multiplied_back(cleared)))
    return False


def _hypotheses(poly: Poly) -> list[Equation]:
    """None may be used where a derivative, or a sum's extra term, has brought in a denominator that may be zero.

    Such a form is right only by continuity, and a hypothesis may confine the values to just where it is not defined.
    """
    ring = poly.ring
    if not ring.equations:
        return []
    for monomial in poly.terms:
        for atom, exponent in monomial:
            if exponent < 0 and form.signs.of_atom(atom) & form.NULL:
                return []
    inverses = [(head, ()) for head in sorted(poly.heads()) if head.kind is INVERSE and not head.slots]
    return ring.equations if all(is_invertible(operand(atom)) for atom in inverses) else []


def _multiplied_back(poly: Poly) -> list[Poly]:
    """M^-1 = Y follows from M Y = I. Multiplies by each matrix whose inverse a term starts with."""
    found = []
    for index in poly.generic_indices():
        for term in poly.summands():
            for head, indices in form.flattened(term, [index])[1].atoms():
                if head.kind is INVERSE and head.data[0] == ((index.sort,),) and index in indices[head.slots :]:
                    if set(indices[: head.slots]) <= set(poly.indices()) - {index}:
                        found.append(((head, indices[: head.slots]), index, indices[-2] == index))
    products = []
    for atom, index, is_row in list(dict.fromkeys(found))[: budget().multiplied_back]:
        matrix, other = operand(atom), poly.ring.fresh(index.sort)
        entry = (matrix if is_row else matrix.T).at(0, 0, [other], [index])
        products.append(plain(form.total(entry * poly, [index])))
    return products


def _with_equal_atoms_merged(poly: Poly, depth: int) -> Poly | None:
    """Atoms of one kind are equal if their arguments are, which their normal forms need not show."""
    values: dict[Atom, Poly] = {}
    atoms = [atom for atom in poly.atoms() if atom[0].bodies and atom[0].kind not in (SUM, exponentials.EXP)]
    pairs = [
        (a, b) for a, b in combinations(atoms, 2) if (a[0].kind, a[0].data, {*a[1]}) == (b[0].kind, b[0].data, {*b[1]})
    ]
    for one, other in pairs[: budget().compared_pairs]:
        if one not in values and other not in values:
            arguments = zip(form.arguments(one), form.arguments(other), strict=False)
            if all(vanishes(left - right, depth) for left, right in arguments):
                values[other] = poly.ring.of(one)
    return form.map_atoms(poly, values.get) if values else None


def _classes(poly: Poly, is_special: Callable[[Atom, Rational], bool]) -> dict[Monomial, Poly]:
    """The terms, collected by their special factors."""
    found: dict[Monomial, Poly] = {}
    for monomial, coefficient in poly.terms.items():
        special = tuple([factor for factor in monomial if is_special(*factor)])
        rest = Poly(poly.ring, {tuple([factor for factor in monomial if factor not in special]): coefficient})
        found[special] = found.get(special, poly.ring.zero) + rest
    return found


def _over(top: Monomial, bottom: Monomial) -> Monomial:
    exponents = dict(top)
    for atom, exponent in bottom:
        exponents[atom] = exponents.get(atom, 0) - exponent
    return tuple(sorted(factor for factor in exponents.items() if factor[1]))


def _as_logarithms(poly: Poly, depth: int) -> Poly | None:
    """Compares exponentials and roots by their logarithms, in which their arguments can be added up."""
    ring = poly.ring
    classes = _classes(poly, lambda atom, exponent: atom[0].kind is exponentials.EXP or exponent.denominator != 1)
    for one, other in list(combinations(classes, 2))[: budget().compared_pairs]:
        scale = Poly(ring, {_over(one, other): 1})
        if len(classes) == 2:
            balance = form.cancelled(-classes[one] * form.reciprocal(classes[other]))
            if form.has_sign(balance, POSITIVE) and _has_no_zero(balance) and _has_no_zero(scale):
                return form.log(scale) + form.log(balance)
        if _has_no_zero(scale) and vanishes(form.log(scale), depth):
            return poly + classes[one] * (Poly(ring, {other: 1}) - Poly(ring, {one: 1}))
    return None


def _has_no_zero(poly: Poly) -> bool:
    return not any(form.signs.of_atom(atom) & form.NULL for atom, _ in form.factorised(poly)[1])


def _with_determinants_evaluated(poly: Poly, depth: int) -> Poly | None:
    ring = poly.ring

    def is_log(atom: Atom, exponent: Rational) -> bool:
        inner = form.argument(atom).atom if atom[0].kind is exponentials.LOG and exponent == 1 else None
        return inner is not None and inner[0].kind is DETERMINANT

    def value_of(product: Monomial) -> Poly | None:
        return determinants.evaluated(product, lambda each: vanishes(each, 0)) if len(product) > 1 else None

    if sum(head.kind is DETERMINANT for head in poly.heads()) < 2:
        return None
    logs = {key[0][0]: value for key, value in _classes(poly, is_log).items() if len(key) == 1}
    for monomial in list(dict.fromkeys(each for value in logs.values() for each in value.terms))[:2]:
        weights = {atom: value.terms[monomial] for atom, value in logs.items() if monomial in value.terms}
        unit = ratio(gcd(*(w.numerator for w in weights.values())), lcm(*(w.denominator for w in weights.values())))
        product = tuple(sorted((form.argument(atom).atoms()[0], ratio(w, unit)) for atom, w in weights.items()))
        if (value := value_of(product)) is not None:
            change = form.log(value) * unit - ring.add(ring.of(atom) * w for atom, w in weights.items())
            return poly + change * Poly(ring, {monomial: 1})
    classes = _classes(poly, lambda atom, exponent: atom[0].kind is DETERMINANT)
    for one, other in list(combinations(classes, 2))[:2]:
        product = _over(one, other)
        root = lcm(*(exponent.denominator for _, exponent in product))
        if root > 1 and not all(form.has_sign(Poly(ring, {each: 1}), form.NONNEGATIVE) for each in (one, other)):
            continue
        if (value := value_of(tuple((atom, rational(e * root)) for atom, e in product))) is not None:
            value = form.power(value, ratio(1, root))
            return poly + classes[one] * (Poly(ring, {other: 1}) * value - Poly(ring, {one: 1}))
    return None


def _as_remainders(poly: Poly, depth: int) -> Poly | None:
    return None if (divided := as_remainders(poly)) == poly else divided


def _as_product(poly: Poly, depth: int) -> Poly | None:
    """Roots spoil factoring, so logarithms of sums with roots are compared by multiplying those out."""
    atoms = poly.atoms()
    if any(
        len(monomial) != 1 or monomial[0][1] != 1 or monomial[0][0][0].kind is not exponentials.LOG
        for monomial in poly.terms
    ):
        return None
    if not poly.ring.equations and not any(head.kind in (factors.RADICAND, PRIME) for head in poly.heads()):
        return None
    weights = factors.content(poly, lambda atom: False)[2].terms.values()
    if max(map(size_of, weights)) > budget().factored_degree:
        return None
    return poly.ring.multiply(form.power(form.argument(a), 2 * w) for a, w in zip(atoms, weights, strict=True)) - 1


def _by_cases(poly: Poly, depth: int) -> Poly | None:
    """|p| is p or -p. What is left to show is the second case, once the first is done."""
    # Under an integral or an expectation, p may take both signs.
    averaged = {inner for each in poly.heads() if each.kind.averages for inner in each.inside}
    head = min((each for each in poly.heads() - averaged if each.kind is ABSOLUTE and not each.slots), default=None)
    if head is None:
        return None

    def case(value: Poly) -> Poly:
        return form.rewrite(poly, lambda atom: value if atom[0] is head else None, lambda atom: head in atom[0].inside)

    try:
        return case(-head.bodies[0]) if vanishes(case(head.bodies[0]), depth) else None
    except form.Undefined:
        return None


_STRATEGIES = (
    _with_equal_atoms_merged,
    _with_determinants_evaluated,
    _as_logarithms,
    _as_remainders,
    _as_product,
    _by_cases,
)
