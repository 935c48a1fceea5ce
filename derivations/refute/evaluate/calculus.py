"""Derivatives by dual numbers; integrals in closed form, or else by rigorous quadrature."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from flint import fmpq

from derivations import terms as t

from ..arithmetic import integrals, quadrature
from ..arithmetic import matrices as m
from ..arithmetic.duals import Dual, new_tag, partial, primal
from ..arithmetic.forms import Atom, Support, atom_form, new_atom
from ..arithmetic.numbers import HALF, ONE, ZERO, Scalar
from ..arithmetic.signs import Corner, no_closed_form
from .tables import Function

if TYPE_CHECKING:
    from .scope import Scope


def replaced(scope: Scope, variable: t.Term, value: m.Value) -> dict[t.Symbol, Any]:
    """The binding that gives this value to a symbol, a member of a family, or an entry of either."""
    match variable:
        case t.Symbol():
            return {variable: value}
        case t.Apply(symbol, arguments) if not isinstance(table := scope.value(symbol), Function):
            return {symbol: table.changed(tuple(map(scope.whole, arguments)), value)}
        case t.Entry(of, indices):
            scope.value(variable)  # raises if the entry is out of range
            whole, (*row, column) = scope.value(of), [scope.whole(each) - 1 for each in indices]
            entries = list(m.entries_of(whole))
            entries[sum(row) * m.size_of(whole)[1] + column] = value
            return replaced(scope, of, m.like(whole, entries))
    raise t.Unsupported(f"`{t.latex(variable)}` cannot be varied on its own")


def derivative(scope: Scope, term: t.Derivative) -> m.Value:
    tag, point = new_tag(), scope.value(term.variable)
    keys = range(len(m.entries_of(point)))
    moved = m.like(point, [Dual(tag, entry, {key: ONE}) for key, entry in enumerate(m.entries_of(point))])
    body = scope.bind(replaced(scope, term.variable, moved)).value(term.body)
    return m.matrix(
        *scope.size(t.shape_of(term)), [partial(each, tag, key) for each in m.entries_of(body) for key in keys]
    )


def require_fixed_laws(scope: Scope, variables: tuple[t.Symbol, ...], body: t.Term) -> None:
    """Whether a law moves with a bound variable that has the name of its parameter is not ours to guess."""
    if not scope.joint.parameters.isdisjoint(variables) and any(isinstance(part, t.Moment) for part in t.walk(body)):
        raise t.Unsupported("a moment stands where a parameter of its law is bound")


def in_closed_form(body: m.Value, atoms: list[Atom], kernel: integrals.Kernel) -> m.Value:
    return m.like(body, [integrals.integrate(entry, atoms, kernel) for entry in m.entries_of(body)])


def integral(scope: Scope, term: t.Integral) -> m.Value:
    require_fixed_laws(scope, (term.variable,), term.body)
    lower = None if term.lower == t.Neg(t.INFINITY) else scope.value(term.lower)
    upper = None if term.upper == t.INFINITY else scope.value(term.upper)
    size = scope.size(t.shape_of(term.variable))

    def at(point: m.Value) -> m.Value:
        return scope.bind({term.variable: point}).value(term.body)

    if lower is None and upper is None:
        atoms = [new_atom() for _ in range(size[0] * size[1])]
        try:
            return in_closed_form(at(m.matrix(*size, list(map(atom_form, atoms)))), atoms, integrals.whole_space(atoms))
        except t.LimitReached:
            raise
        except t.Unsupported:
            if size != (1, 1):
                raise
    if size != (1, 1):
        raise no_closed_form()
    return between(at, lower, upper)


def between(at: Callable[[Scalar], m.Value], lower: Scalar | None, upper: Scalar | None) -> m.Value:
    """The integral of a function of one variable. A limit that is None is infinite."""
    if isinstance(lower, m.Matrix) or isinstance(upper, m.Matrix):
        raise t.Unsupported("a limit of integration is no number")

    def directly() -> m.Value:
        above_zero = all(end is None or (type(primal(end)) is fmpq and primal(end) >= 0) for end in (lower, upper))
        atom = new_atom(Support.POSITIVE if above_zero and lower is not None else Support.REAL)
        return in_closed_form(at(atom_form(atom)), [atom], integrals.interval(atom, lower, upper))

    def stretched(x: Scalar) -> m.Value:
        assert lower is not None and upper is not None
        return m.multiply(upper - lower, at(lower + (upper - lower) * x))

    def as_beta() -> m.Value:
        atom = new_atom(Support.UNIT)
        return in_closed_form(stretched(atom_form(atom)), [atom], integrals.unit_interval(atom))

    def as_kernel() -> m.Value:
        atom = new_atom(Support.UNIT)
        return in_closed_form(stretched(atom_form(atom)), [atom], integrals.interval(atom, ZERO, ONE))

    def outwards(x: Scalar) -> m.Value:
        return at(upper - x if lower is None else lower + x)

    def in_pieces() -> m.Value:
        return _in_pieces(at, lower, upper)

    if lower is None and upper is None:
        # Each half must converge by itself, or an odd integrand would pass for zero.
        return first_of(in_pieces, lambda: m.add(between(at, None, ZERO), between(at, ZERO, None)))
    if lower is None or upper is None:
        return first_of(
            directly, lambda: _from_zero_up(outwards), in_pieces, lambda: _by_entries(quadrature.from_zero_up, outwards)
        )
    return first_of(
        directly, as_beta, as_kernel, in_pieces, lambda: _by_entries(quadrature.over_unit_interval, stretched)
    )


def _in_pieces(at: Callable[[Scalar], m.Value], lower: Scalar | None, upper: Scalar | None) -> m.Value:
    """The integral on either side of a point at which an absolute value turns."""
    if lower is not None and upper is not None:
        atom, start, stride = new_atom(Support.UNIT), lower, upper - lower
    elif lower is None and upper is None:
        atom, start, stride = new_atom(), ZERO, ONE
    else:
        atom, (start, stride) = new_atom(Support.POSITIVE), (lower, ONE) if upper is None else (upper, -ONE)
    try:
        at(start + stride * atom_form(atom))
    except Corner as corner:
        if corner.atom != atom:
            raise
        cut = start + stride * corner.root
        return m.add(between(at, lower, cut), between(at, cut, upper))
    raise no_closed_form()


def _from_zero_up(at: Callable[[Scalar], m.Value]) -> m.Value:
    atom = new_atom(Support.POSITIVE)
    body = at(atom_form(atom))
    return first_of(
        lambda: in_closed_form(body, [atom], integrals.half_line(atom)),
        lambda: in_closed_form(body, [atom], integrals.interval(atom, ZERO, None)),
    )


def first_of(*methods: Callable[[], m.Value]) -> m.Value:
    for method in methods[:-1]:
        try:
            return method()
        except t.LimitReached:
            raise
        except t.Unsupported:
            continue
    return methods[-1]()


def _by_entries(rule: Callable[[quadrature.Integrand], Scalar], at: Callable[[Scalar], m.Value]) -> m.Value:
    sample = at(HALF)
    entries = range(len(m.entries_of(sample)))
    return m.like(sample, [rule(lambda x, k=k: m.entries_of(at(x))[k]) for k in entries])  # type: ignore[misc]
