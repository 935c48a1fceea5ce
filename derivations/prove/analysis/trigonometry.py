"""Sines and cosines, expanded by the addition formulas. A squared cosine gives way to a squared sine."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm
from typing import Any

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form
from ..form import Atom, Kind, Poly, Rational, Ring

Point = tuple[Poly, Poly]  # on the unit circle: the cosine and the sine


class _Sine(Kind):
    parity = -1

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return on_circle(arguments[0])[1]

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        return t.Call("sin", show(form.argument(atom)))

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return on_circle(form.argument(atom))[0] * d(form.argument(atom))


class _Cosine(Kind):
    parity = 1
    settles = True

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        return on_circle(arguments[0])[0]

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        return t.Call("cos", show(form.argument(atom)))

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        return -on_circle(form.argument(atom))[1] * d(form.argument(atom))

    def settle(self, atom: Atom, exponent: Rational) -> Poly | None:
        if exponent < 2 or exponent.denominator != 1:
            return None
        square = 1 - on_circle(form.argument(atom))[1] ** 2
        return square ** int(exponent // 2) * atom[0].ring.monomial([(atom, exponent % 2)])


SINE, COSINE = _Sine(), _Cosine()


def _turned(first: Point, second: Point) -> Point:
    (a, b), (c, d) = first, second
    return a * c - b * d, a * d + b * c


def on_circle(angle: Poly) -> Point:
    ring = angle.ring
    point = ring.one, ring.zero
    for monomial, coefficient in angle.terms.items():
        unit, count = Poly(ring, {monomial: 1}), int(coefficient)
        if unit == form.pi(ring) and (coefficient * 12).denominator == 1:
            step, count = _twelfth_of_pi(ring), int(coefficient * 12) % 24
        else:
            if count != coefficient or abs(count) > budget().multiple_angle:
                unit, count = unit * coefficient, 1
            step = ring.compound(COSINE, None, [unit]), ring.compound(SINE, None, [unit]) * (1 if count > 0 else -1)
        for _ in range(abs(count)):
            point = _turned(point, step)
    return point


def _twelfth_of_pi(ring: Ring) -> Point:
    six, two = (form.power(ring.number(n), Fraction(1, 2)) * Fraction(1, 4) for n in (6, 2))
    return six + two, six - two


def in_common_angles(poly: Poly) -> Poly:
    """The same value, with angles such as t / 2 and t written as multiples of one."""
    angles = {atom: form.argument(atom) for atom in poly.atoms() if atom[0].kind in (SINE, COSINE)}
    parts: dict[form.Monomial, int] = {}
    for angle in angles.values():
        for monomial, coefficient in angle.terms.items():
            parts[monomial] = lcm(parts.get(monomial, 1), coefficient.denominator)

    def change(atom: Atom) -> Poly | None:
        if atom not in angles or len(angles[atom].terms) != 1:
            return None
        ((monomial, coefficient),) = angles[atom].terms.items()
        if not 1 < (count := int(coefficient * parts[monomial])) <= budget().multiple_angle:
            return None
        step = on_circle(angles[atom] * Fraction(1, count))
        return reduce(_turned, [step] * count)[atom[0].kind is SINE]

    return form.map_atoms(poly, change)


def without_secants(poly: Poly) -> Poly:
    """A form with the same zeros that divides by no cosine."""
    lowest: dict[Atom, Rational] = {}
    for monomial in poly.terms:
        for atom, exponent in monomial:
            if atom[0].kind is COSINE and exponent < lowest.get(atom, 0):
                lowest[atom] = exponent
    ring = poly.ring
    return ring.multiply([poly, *(ring.of(atom) for atom, e in lowest.items() for _ in range(int(-e)))])
