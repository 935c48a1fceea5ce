"""Definite integrals, term by term. A term with no closed form stays an atom."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from derivations import terms as t

from .. import form, zero
from ..form import ANY_SIGN, NONNEGATIVE, POSITIVE, Atom, Kind, Monomial, Poly, Ring
from ..form.powers import ABSOLUTE
from ..form.symbols import ENTRY
from ..translate import Position, Scope
from . import existence, gaussians, kernels
from .antiderivatives import NoClosedForm, along_a_path, exact_part, guessed_antiderivative
from .parts import (
    affine,
    at,
    coefficients,
    collected,
    linearly,
    new_scalar,
    new_symbol,
    product,
    varying_with,
)
from .smoothness import factors_within, is_smooth, may_jump


class _Integral(Kind):
    """Its data is the bound symbol, which limits are finite, and the axes; its arguments, the body and limits."""

    averages = True

    def build(self, ring: Ring, data: Any, arguments: Sequence[Poly]) -> Poly:
        if any(head.kind is self and head.data[0] == data[0] for head in arguments[0].heads()):
            raise t.Unsupported("an integral that is put inside another")
        return _span(data, arguments).integral(arguments[0])

    def derivative(self, atom: Atom, d: Callable[[Poly], Poly]) -> Poly:
        body, span = form.argument(atom), span_of(atom)
        change = d(body)
        if may_jump(body, d):
            raise t.Unsupported("a derivative of an integral whose integrand may jump")
        if change and None in (span.lower, span.upper) and not _is_arbitrary(body):
            raise t.Unsupported("a derivative under an improper integral")
        ends = [(end, side) for end, side in ((span.upper, 1), (span.lower, -1)) if end is not None and d(end)]
        return body.ring.add([span.integral(change), *(at(body, span.x, end) * d(end) * side for end, side in ends)])

    def term(self, atom: Atom, show: Callable[[Poly], t.Term]) -> t.Term:
        span, body = span_of(atom), show(form.argument(atom))
        name = t.fresh(t.Symbol("t", span.x.domain), [body])
        lower = t.Neg(t.INFINITY) if span.lower is None else show(span.lower)
        upper = t.INFINITY if span.upper is None else show(span.upper)
        return t.Integral(name, t.substitute(body, {span.x: name}), lower, upper)

    def sign(self, atom: Atom) -> int:
        is_signed = span_of(atom).is_forward and form.has_sign(form.argument(atom), NONNEGATIVE)
        return NONNEGATIVE if is_signed else ANY_SIGN


INTEGRAL = _Integral()


def span_of(atom: Atom) -> Span:
    return _span(atom[0].data, form.arguments(atom))


def _span(data: Any, values: Sequence[Poly]) -> Span:
    x, *are_finite, axes = data
    ends = iter(values[1:])
    lower, upper = (next(ends) if is_finite else None for is_finite in are_finite)
    return Span(values[0].ring, x, lower, upper, axes)


def combined(poly: Poly) -> Poly:
    """The same value, with integrals taken from one start, and those between finite limits integrated by parts."""
    ring, bodies = poly.ring, dict[Span, Poly]()
    for factors, coefficient in collected(poly, lambda atom: atom[0].kind is INTEGRAL).items():
        span = span_of(factors[0][0]) if len(factors) == 1 and factors[0][1] == 1 else None
        if span is not None and not span.axes:
            poly -= coefficient * product(ring, factors)
            bodies[span] = bodies.get(span, ring.zero) + coefficient * form.argument(factors[0][0])
    start = next((end for span in bodies for end in (span.lower, span.upper) if end is not None), ring.zero)
    for span, body in bodies.items():
        primitive = ring.zero if None in (span.lower, span.upper) else exact_part(body, span.x)
        primitive = primitive if is_smooth(primitive, span.x) else ring.zero
        rest = body - form.derivative(primitive, span.x)
        for end, side in ((span.upper, 1), (span.lower, -1)):
            if end is None:
                poly += Span(ring, span.x, *((start, None) if side > 0 else (None, start))).integral(rest)
            else:
                between = ring.zero if end == start else Span(ring, span.x, start, end).integral(rest)
                poly += (at(primitive, span.x, end) + between) * side
    return poly


def _is_arbitrary(body: Poly) -> bool:
    """Whether it holds an arbitrary function, which is taken to be as well behaved as the claim needs."""
    return any(head.kind is form.derivatives.FUNCTION for head in body.heads())


def entry(scope: Scope, term: t.Integral, row: Position, column: Position) -> Poly:
    if term.lower == t.INFINITY or term.upper == t.Neg(t.INFINITY):
        if term.lower == term.upper:
            raise t.Unsupported("an integral between equal infinite limits")
        return -entry(scope, t.Integral(term.variable, term.body, term.upper, term.lower), row, column)
    inner, span = spanned(scope, term.variable, term.lower, term.upper)
    unshown = len(scope.context.unshown)
    body = inner.entry(term.body, row, column)
    is_defined, averages = not scope.context.unshown[unshown:], scope.ring.averages
    value = span.by_parts(body)
    if is_open := scope.ring.averages != averages:
        existence.require_passable(inner, span.on_closed_range(body)[1] if not _is_arbitrary(body) else body)
    if not is_defined or (is_open and not span.is_proper(scope.at_the_point(body))):
        scope.require_existence(term)
    return value


def spanned(scope: Scope, variable: t.Symbol, lower: t.Term, upper: t.Term) -> tuple[Scope, Span]:
    """Binds the variable to a twin that lies between the limits."""
    if not isinstance(variable.domain, t.Shape) or variable.parameters:
        raise t.Unsupported(f"an integral over {variable.name}, which is not real")
    low = None if lower == t.Neg(t.INFINITY) else scope.scalar(lower)
    high = None if upper == t.INFINITY else scope.scalar(upper)
    inner, twin = scope.twinned(variable)
    if variable.domain.is_scalar:
        _assume_between(form.entry(scope.ring, twin), low, high, POSITIVE)
        if low is not None and high is not None and not form.has_sign(high - low, POSITIVE):
            inner = inner.partial()  # over an empty range, the body need be defined nowhere
    elif low is not None or high is not None:
        raise t.Unsupported("an integral over part of a space")
    axes = tuple(scope.sort(t.Range(t.ONE, size)) for size in variable.domain.fields() if size != t.ONE)
    return inner, Span(scope.ring, twin, low, high, axes)


def _assume_between(x: Poly, lower: Poly | None, upper: Poly | None, margin: int) -> None:
    if any(end is not None and end.generic_indices() for end in (lower, upper)):
        return  # a fact would be taken to hold for all values of those indices at once
    if lower is not None and upper is not None and not form.has_sign(upper - lower, POSITIVE):
        for wanted in (POSITIVE, NONNEGATIVE):
            if form.has_sign(lower, wanted) and form.has_sign(upper, wanted):
                form.assume(x, wanted)
        return
    if lower is not None:
        form.assume(x - lower, margin)
    if upper is not None:
        form.assume(upper - x, margin)


def _is_positive(value: Poly) -> bool:
    return form.has_sign(value, POSITIVE)


@dataclass(frozen=True)
class Span:
    """A variable and its limits, of which None is infinite."""

    ring: Ring
    x: t.Symbol
    lower: Poly | None
    upper: Poly | None
    axes: tuple[form.Sort, ...] = ()  # of a vector or a matrix

    @property
    def is_forward(self) -> bool:
        return self.lower is None or self.upper is None or form.has_sign(self.upper - self.lower, NONNEGATIVE)

    def on_closed_range(self, body: Poly) -> tuple[t.Symbol, Poly]:
        """The body in a new variable, which may lie on a limit, and of which nothing else is known."""
        y = new_symbol(self.ring, self.x.domain)
        if not self.axes:
            _assume_between(form.entry(self.ring, y), self.lower, self.upper, NONNEGATIVE)
        return y, form.replace_symbol(body, self.x, lambda places: ENTRY.build(self.ring, y, places))

    def is_proper(self, body: Poly) -> bool:
        """Whether the integral exists because the body is smooth on a closed and bounded range."""
        y, moved = self.on_closed_range(body)
        return self.lower is not None and self.upper is not None and is_smooth(moved, y)

    def by_parts(self, body: Poly) -> Poly:
        """The integral, with what is a derivative along a path carried out. That is right for any smooth guess."""
        if self.lower is None or self.upper is None or not _is_arbitrary(body):
            return self.integral(body)
        y, moved = self.on_closed_range(body)
        if not (primitive := along_a_path(moved, y)) or not is_smooth(primitive, y):
            return self.integral(body)
        rest = body - at(form.derivative(primitive, y), y, form.entry(self.ring, self.x))
        ends = at(primitive, y, self.upper) - at(primitive, y, self.lower)
        return ends + self.integral(rest) if len(rest.terms) < len(body.terms) else self.integral(body)

    def integral(self, body: Poly) -> Poly:
        def rule(factors: Monomial) -> Poly:
            try:
                return self._of_product(factors)
            except (NoClosedForm, form.Undefined):
                return self._opaque(product(self.ring, factors))

        return linearly(body, varying_with(self.x), rule)

    def closed_form(self, body: Poly) -> Poly:
        return linearly(body, varying_with(self.x), self._of_product)

    def _opaque(self, body: Poly) -> Poly:
        # Nested integrals need different names, and equal ones the same.
        depth = max((_depth(head.data[0]) for head in body.heads() if head.kind is INTEGRAL), default=0) + 1
        name = t.Symbol(f"{_BOUND}{depth}", self.x.domain)
        body = form.replace_symbol(body, self.x, lambda places: ENTRY.build(self.ring, name, places))
        ends = [end for end in (self.lower, self.upper) if end is not None]
        data = name, self.lower is not None, self.upper is not None, self.axes
        return self.ring.compound(INTEGRAL, data, [body, *ends])

    def _of_product(self, factors: Monomial) -> Poly:
        ring, lower, upper = self.ring, self.lower, self.upper
        body = product(ring, factors)
        if lower is None and upper is None and (mass := self._total_mass(body)) is not None:
            return mass
        if self.axes:
            return gaussians.over_space(ring, factors, self.x, self.axes)
        if (corner := self._corner(body)) is not None:
            return self._beside(body, lower, corner) + self._beside(body, corner, upper)
        if lower is not None and upper is not None:
            return self._between(body, lower, upper)
        if lower is not None or upper is not None:
            with suppress(NoClosedForm, form.Undefined):
                return self._piece(body, lower, upper)
            return self._by_primitive(body)
        try:
            return kernels.over_line(ring, factors, self.x, _is_positive)
        except NoClosedForm:
            if not coefficients(body, self.x) and (found := self._in_exponential(body)) is not None:
                return found
            centre = next((-c[1] * form.reciprocal(c[2] * 2) for c in self._quadratics(body) if 1 in c), ring.zero)
            return self._piece(body, None, centre) + self._piece(body, centre, None)

    def _beside(self, body: Poly, lower: Poly | None, upper: Poly | None) -> Poly:
        """On one side of a corner, where the sign that turns there is known."""
        if lower is None or upper is None or lower.generic_indices() or upper.generic_indices():
            return self._piece(body, lower, upper)
        y, value = new_scalar(self.ring)
        for margin in (value - lower, upper - value):
            form.assume(margin, POSITIVE)
        return Span(self.ring, y, lower, upper).closed_form(at(body, self.x, value))

    def _in_exponential(self, body: Poly) -> Poly | None:
        """Over the line, by the substitution u = exp(x)."""
        u, value = new_scalar(self.ring, POSITIVE)
        moved = at(body, self.x, form.log(value)) * form.reciprocal(value)
        try:
            return linearly(
                moved, varying_with(u), lambda each: kernels.over_half_line(self.ring, each, u, _is_positive)
            )
        except NoClosedForm:
            return None

    def _total_mass(self, body: Poly) -> Poly | None:
        """1, if the body is a density in the variable."""
        atom = body.atom
        if atom is None or atom[0].kind is not form.derivatives.FUNCTION or atom[0].data not in self.ring.masses:
            return None
        positions, because = self.ring.masses[atom[0].data]
        taken, *values = form.arguments(atom)
        varying = [place for place, value in enumerate(values) if self.x in value.symbols()]
        if taken != self.ring.one or len(positions) != 1 or varying != list(positions):
            return None
        indices = [self.ring.fresh(sort) for sort in self.axes]
        itself = form.entry(self.ring, self.x, indices)
        if indices:
            itself = form.total(form.marks.mark(self.ring, "argument", indices) * itself, indices)
        if values[varying[0]] != itself:
            return None
        self.ring.use(because)
        return self.ring.one

    def _quadratics(self, body: Poly) -> list[dict[form.Rational, Poly]]:
        brackets = [form.argument(atom) for atom, _ in factors_within(body) if atom[0].kind is form.factors.PAREN]
        found = (coefficients(each, self.x) for each in brackets)
        return [each for each in found if each and 2 in each and form.has_sign(each[2], form.NONZERO)]

    def _corner(self, body: Poly) -> Poly | None:
        """A point strictly between the limits at which the argument of an absolute value or a step changes sign."""
        for atom, _ in factors_within(body):
            if atom[0].kind in (ABSOLUTE, form.steps.SIGNUM) and (line := affine(form.argument(atom), self.x)):
                if form.has_sign(line[0], form.NONZERO):
                    root = -line[1] * form.reciprocal(line[0])
                    gaps = [(end - root) * side for end, side in ((self.lower, -1), (self.upper, 1)) if end is not None]
                    if set(root.generic_indices()) <= set(body.indices()) and all(map(_is_positive, gaps)):
                        return root
        return None

    def _piece(self, body: Poly, lower: Poly | None, upper: Poly | None) -> Poly:
        """Over a half line or a proper interval, carried onto (0, infinity) or (0, 1)."""
        ring = self.ring
        u, value = new_scalar(ring, POSITIVE)
        if lower is not None and upper is not None:
            form.assume(1 - value, POSITIVE)
            moved = at(body, self.x, lower + (upper - lower) * value) * (upper - lower)
            return linearly(
                moved, varying_with(u), lambda each: kernels.over_unit_interval(ring, each, u, _is_positive)
            )
        start = lower if lower is not None else upper
        assert start is not None
        moved = at(body, self.x, start + (value if upper is None else -value))
        return linearly(moved, varying_with(u), lambda each: kernels.over_half_line(ring, each, u, _is_positive))

    def _between(self, body: Poly, lower: Poly, upper: Poly) -> Poly:
        """By the fundamental theorem, or else as a beta integral."""
        with suppress(NoClosedForm, form.Undefined):
            return self._by_primitive(body)
        if not _is_positive(upper - lower):
            raise NoClosedForm
        return self._piece(body, lower, upper)

    def _by_primitive(self, body: Poly) -> Poly:
        """The guess is checked: it must be smooth on the whole range, and have the body as its derivative."""
        y, integrand = self.on_closed_range(body)
        primitive = guessed_antiderivative(integrand, y)
        if not is_smooth(primitive, y) or not zero.vanishes(form.derivative(primitive, y) - integrand):
            raise NoClosedForm
        top, bottom = (
            kernels.at_infinity(primitive, y, side) if end is None else at(primitive, y, end)
            for end, side in ((self.upper, 1), (self.lower, -1))
        )
        return top - bottom


_BOUND = "\\xi#"


def _depth(name: t.Symbol) -> int:
    return int(name.name.removeprefix(_BOUND))
