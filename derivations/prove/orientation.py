"""Turning an equation into a rule where one atom can be isolated, and keeping it as a relation otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations import terms as t

from . import form
from .form import NONNEGATIVE, NONZERO, Atom, Equation, Index, Poly, Rational, exponentials, factors, rules, symbols
from .form.inverses import DETERMINANT, INVERSE
from .form.matching import family
from .form.poly import ratio
from .form.sums import SUM


def add_equation(equation: Equation, subject: Atom | None = None, needs: Sequence[Index] = ()) -> None:
    """`subject` is the atom that the author isolated. `needs` are the indices whose ranges may be empty."""
    poly, ring = equation.poly, equation.poly.ring
    with ring.aside() as used:
        poly = without_nonzero_factors(poly)
        if poly.constant is not None or not set(needs) <= set(poly.indices()):
            return
        rule = next(_rules(poly, subject), None)
    because = (*equation.because, *used)
    if rule is not None:
        # What defines an inverse must outlive it.
        ring.equations += [replace(each, because=because) for each in rule[0][0].kind.relations(rule[0])]
        rules.add_rule(*rule, because)
    if rule is None or rule[0][0].kind is not symbols.ENTRY:
        ring.equations.append(replace(equation, poly=poly, because=because))
    if rule is None and len(poly.terms) == 2 and not any(head.kind is exponentials.LOG for head, _ in poly.atoms()):
        # An equation between products is also a linear one between their logarithms.
        with ring.aside() as used:
            is_nonzero = all(form.has_sign(ring.of(atom), NONZERO) for atom in poly.atoms())
        if is_nonzero:
            left, right = map(form.log, poly.summands())
            add_equation(Equation(left - right, equation.ends, (*because, *used)), None, needs)


def without_nonzero_factors(poly: Poly) -> Poly:
    """The same equation, given that its denominators are not zero. Any other factor might be what vanishes."""
    ring = poly.ring
    numerator, _ = factors.together(poly)
    if not numerator:
        return numerator
    lowest = {atom for monomial in numerator.terms for atom, exponent in monomial if exponent < 0}
    _, _common, rest = factors.content(numerator, lambda atom: atom in lowest or form.has_sign(ring.of(atom), NONZERO))
    if len(rest.terms) == 1:
        ((monomial, _),) = rest.terms.items()
        return ring.monomial([(atom, 1) for atom, _ in monomial])
    return rest


def _rules(poly: Poly, subject: Atom | None) -> Iterator[tuple[Atom, Poly]]:
    generic = set(poly.generic_indices())

    def preference(atom: Atom) -> tuple[bool, bool, int]:
        is_real_symbol = atom[0].kind is symbols.ENTRY and not symbols.ENTRY.is_integer(atom)
        return not is_real_symbol, atom != subject, -atom[0]

    candidates = [atom for atom in sorted(poly.atoms(), key=preference) if generic <= set(atom[1])]
    parts = [(atom, split) for atom in candidates if (split := isolated(poly, atom)) is not None]
    for atom, (exponent, value) in sorted(parts, key=lambda part: part[1][0] != 1):
        if exponent != 1:
            if not form.has_sign(value if exponent % 2 == 1 else poly.ring.of(atom), NONNEGATIVE):
                continue
            value = form.power(value, ratio(1, exponent))
        yield from _rule_for(atom, value)


def isolated(poly: Poly, atom: Atom) -> tuple[Rational, Poly] | None:
    """The one power of the atom that the equation holds, and its value, if its coefficient is known not to be zero."""
    ring = poly.ring
    exponents = {dict(monomial).get(atom, 0) for monomial in poly.terms} - {0}
    if len(exponents) != 1:
        return None
    (exponent,) = exponents
    having = {tuple([f for f in m if f[0] != atom]): c for m, c in poly.terms.items() if (atom, exponent) in m}
    coefficient = Poly(ring, having)
    if not form.has_sign(coefficient, NONZERO):
        return None
    rest = Poly(ring, {m: c for m, c in poly.terms.items() if (atom, exponent) not in m})
    return exponent, -rest * form.reciprocal(coefficient)


def _rule_for(atom: Atom, value: Poly) -> Iterator[tuple[Atom, Poly]]:
    """Only rules that cannot apply for ever."""
    head, ring = atom[0], value.ring
    present = {family(each) for each in value.heads()}
    if head.kind is SUM:
        own = head.bodies[0].atoms()
        is_shorter = all(len(each.bound) < len(head.bound) for each in value.heads() if each.kind is SUM)
        if is_shorter or any(family(each) not in present for each, _ in own):
            yield atom, value
    elif head.kind is exponentials.LOG:
        inner = form.argument(atom)
        if form.has_sign(inner, NONNEGATIVE) and inner.atom and family(inner.atom[0]) not in present:
            yield from _rule_for(inner.atom, form.exp(value))
        if head not in present:
            yield atom, value
    elif head.kind is exponentials.EXP:
        if value and (inner := form.argument(atom)).constant is None and head not in present:
            with ring.aside():
                logarithm = inner - form.log(value)
            yield from _rules(logarithm, inner.atom) if inner.atom else ()
    elif head.kind is symbols.ENTRY and symbols.ENTRY.is_integer(atom):
        # A size must stay a size.
        if symbols.is_integer(value) and all(each.kind is symbols.ENTRY for each in value.heads()):
            yield from [(atom, value)] if family(head) not in present else []
    elif head.kind is symbols.ENTRY:
        is_real = isinstance(head.data.domain, t.Shape)
        if not head.bodies and (is_real or not atom[1]) and not _may_recur(atom, value):
            yield atom, value
    elif head.kind in (INVERSE, DETERMINANT) or not (head.settles or head.kind.is_integer(atom)):
        if head not in present and head.kind is not symbols.PI:
            yield atom, value


def _may_recur(atom: Atom, value: Poly) -> bool:
    """Whether the value mentions the entry's symbol, unless only as other members that are plainly named."""
    symbol = atom[0].data
    for other in (each for each in value.atoms() if symbol in each[0].symbols):
        if other[0].kind is symbols.ENTRY and other[0].data == symbol:
            pairs = zip(atom[1], other[1], strict=False)
            if other[0] is not atom[0] or not any(None not in (a.value, b.value) and a != b for a, b in pairs):
                return True
        elif any(
            _may_recur(atom, each)
            for each in ([form.opened(other)[1]] if other[0].kind is SUM else form.arguments(other))
        ):
            return True
    return False
