"""The value of a term in floating point, with sums carried out along axes of arrays."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from importlib import import_module
from itertools import product
from typing import Any

import numpy as np

from derivations import terms as t

from .probability import numeric_density

Array = Any  # its last two axes are a matrix; any before them run over the indices of the sums around it
_COMPARISONS = {"=": np.equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


def _is_weight(term: t.Term) -> bool:
    """Whether it is a product or ratio of densities and exponentials, so that no factor is negative."""
    match term:
        case t.Mul(factors):
            return all(map(_is_weight, factors))
        case t.Div(top, bottom):
            return _is_weight(top) and _is_weight(bottom)
        case t.Product(body=body):
            return _is_weight(body)
    return isinstance(term, t.Density) or (isinstance(term, t.Call) and term.function == "exp")


def as_scalar(value: Any) -> Array:
    return np.asarray(value)[..., None, None]


def plain(value: Array, shape: t.Shape) -> Any:
    return value[..., 0, 0][()] if shape.is_scalar else value[..., 0] if shape.is_column else value


def is_function(symbol: t.Symbol) -> bool:
    return any(isinstance(each, t.Shape) for each in symbol.parameters)


@dataclass(frozen=True)
class Scope:
    known: dict[Any, Any]  # by symbol or set, and by each integral that is already found
    depth: int = 0  # how many sums around this one have an axis

    def whole(self, term: Any) -> int:
        return int(self.value(term).item())

    def points(self, domain: t.Domain, held: int | None = None) -> range:
        """Of a sequence without end, an array holds the first `held` members."""
        if isinstance(domain, t.Range) and domain.last == t.INFINITY and held is not None:
            return range(self.whole(domain.first), self.whole(domain.first) + held)
        if isinstance(domain, t.FiniteSet):
            return range(domain.size or int(self.known[domain].item()))
        if isinstance(domain, t.Range) and domain.last != t.INFINITY:
            return range(self.whole(domain.first), self.whole(domain.last) + 1)
        raise t.Unsupported(f"NumPy cannot run over all of `{t.latex(domain)}`")

    def value(self, term: t.Term) -> Array:
        match term:
            case t.Number(number):
                return as_scalar(float(number))
            case t.Constant(name):
                return as_scalar(math.pi if name == "pi" else math.inf)
            case t.Symbol():
                return self.known[term]
            case t.Cardinality(of):
                return as_scalar(len(self.points(of)))
            case t.Apply(symbol, arguments):
                return self._member(symbol, arguments)
            case t.Add(terms):
                return reduce(np.add, map(self.value, terms))
            case t.Neg(argument):
                return -self.value(argument)
            case t.Mul():
                return self._product(t.associate(term))
            case t.Div(top, bottom):
                return self.value(top) / self.value(bottom)
            case t.Pow(base, exponent) if t.shape_of(base).is_scalar:
                return (self.value(base) * 1.0) ** self.value(exponent)
            case t.Call("log", t.Det(matrix)):
                sign, size = np.linalg.slogdet(self.value(matrix))
                return as_scalar(np.log(sign) + size)
            case t.Call("log", weight) if _is_weight(weight):
                return self._logarithm(weight)
            case t.Call(name, argument):
                return _function(t.FUNCTIONS[name].numeric)(self.value(argument))
            case t.Binomial(top, bottom):
                return _function("scipy.special.binom")(self.value(top), self.value(bottom))
            case t.Delta(left, right):
                return (self.value(left) == self.value(right)) * 1.0
            case t.Cases(branches, otherwise):
                with np.errstate(all="ignore"):  # a branch need not be defined where it is not taken
                    value = as_scalar(np.nan) if otherwise is None else self.value(otherwise)
                    for condition, chosen in reversed(branches):
                        value = np.where(self._holds(condition), self.value(chosen), value)
                return value
            case t.Density(law, point):
                return _density(law.name, self.value(point), *map(self.value, law.parameters))
            case t.Sum(index, body, skip):
                return self._across(index, body, skip).sum(axis=0)
            case t.Product(index, body, skip):
                return self._across(index, body, skip).prod(axis=0)
            case t.Columns(index, body):
                return np.moveaxis(self._across(index, body, ())[..., 0], 0, -1)
            case t.Extremum(kind, (index, *rest), body):
                values = self._across(index, t.Extremum(kind, tuple(rest), body) if rest else body, ())
                return values.max(axis=0) if kind == "max" else values.min(axis=0)
            case t.Integral():
                return self.known[term] if term in self.known else self._integral(term)
            case t.OverPaths(kind):
                return reduce(np.add if kind == "sum" else np.maximum, self._on_each_path(term))
            case t.ArgExtremum(kind, (index,), body):
                values = self._across(index, body, ())
                return self.points(index.domain).start + (np.argmax if kind == "max" else np.argmin)(values, axis=0)
        return self._matrix(term)

    def _integral(self, integral: t.Integral) -> Array:
        # A marginal within the integrand is found once, and not at each point.
        bound = {each for part in t.walk(integral) for each in t.bound_symbols(part)}
        inner = (part for part in t.walk(integral.body) if isinstance(part, t.Integral))
        known = self.known | {part: self.value(part) for part in inner if bound.isdisjoint(t.free_symbols(part))}

        def integrand(point: float) -> Array:
            return replace(self, known={**known, integral.variable: as_scalar(point)}).value(integral.body)

        ends = (self.value(end).item() for end in (integral.lower, integral.upper))
        value, _, report = _function("scipy.integrate.quad_vec")(integrand, *ends, epsabs=1e-12, full_output=True)
        if not report.success:
            raise ArithmeticError(f"quadrature found no value for `{t.latex(integral)}`: {report.message}")
        return value

    def _on_each_path(self, paths: t.OverPaths) -> Iterator[Array]:
        path, first = self.known[paths.family].copy(), self.whole(paths.first)
        options = dict.fromkeys(range(first, self.whole(paths.last) + 1), self.points(paths.family.domain))
        options |= {self.whole(time): range(state := self.whole(value), state + 1) for time, value in paths.fixed}
        start = self.points(paths.family.parameters[0], len(path)).start
        for states in product(*options.values()):
            path[[time - start for time in options], 0, 0] = states
            yield replace(self, known={**self.known, paths.family: path}).value(paths.body).copy()

    def _holds(self, condition: t.Condition) -> Array:
        match condition:
            case t.Relation("!=", lhs, rhs):
                return ~self._holds(t.Relation("=", lhs, rhs))
            case t.Relation(sign, lhs, rhs):
                return _COMPARISONS[sign](self.value(lhs), self.value(rhs)).all(axis=(-2, -1), keepdims=True)
            case t.Not(part):
                return ~self._holds(part)
            case t.And(parts) | t.Or(parts):
                join = np.logical_and if isinstance(condition, t.And) else np.logical_or
                return reduce(join, map(self._holds, parts))

    def _logarithm(self, weight: t.Term) -> Array:
        """Factor by factor, as a likelihood underflows long before its logarithm is large."""
        match weight:
            case t.Call("exp", exponent):
                return self.value(exponent)
            case t.Mul(factors):
                return reduce(np.add, map(self._logarithm, factors))
            case t.Div(top, bottom):
                return self._logarithm(top) - self._logarithm(bottom)
            case t.Product(index, body, skip):
                return self._across(index, t.Call("log", body), skip).sum(axis=0)
            case t.Density(law, point) if law.name == "normal":
                return _log_normal(self.value(point), *map(self.value, law.parameters))
        return np.log(self.value(weight))

    def _matrix(self, term: t.Term) -> Array:
        match term:
            case t.Transpose(argument):
                return self.value(argument).swapaxes(-1, -2)
            case t.Inverse(argument):
                return np.linalg.inv(self.value(argument))
            case t.Pow(base, exponent):
                return _matrix_power(self.value(base), self.value(exponent).item())
            case t.Trace(argument):
                return as_scalar(np.trace(self.value(argument), axis1=-2, axis2=-1))
            case t.Det(argument):
                return as_scalar(np.linalg.det(self.value(argument)))
            case t.Eigenvalue(of, position):
                return self._column(np.linalg.eigvalsh(self.value(of))[..., None, ::-1], position)
            case t.Norm(argument):
                return np.sqrt((self.value(argument) ** 2).sum(axis=(-2, -1), keepdims=True))
            case t.Diag(argument) if t.shape_of(argument).is_square:
                return np.diagonal(self.value(argument), axis1=-2, axis2=-1)[..., None]
            case t.Diag(argument):
                return self.value(argument) * np.eye(self.whole(t.shape_of(term).rows))
            case t.Vec(argument):
                turned = self.value(argument).swapaxes(-1, -2)
                return turned.reshape(*turned.shape[:-2], -1, 1)
            case t.Hadamard(left, right):
                return self.value(left) * self.value(right)
            case t.Kronecker(left, right):
                grid = self.value(left)[..., :, None, :, None] * self.value(right)[..., None, :, None, :]
                return grid.reshape(*grid.shape[:-4], grid.shape[-4] * grid.shape[-3], -1)
            case t.Block(rows):
                parts = [[self.value(part) for part in row] for row in rows]
                outer = np.broadcast_shapes(*(part.shape[:-2] for row in parts for part in row))
                return np.block([[np.broadcast_to(part, outer + part.shape[-2:]) for part in row] for row in parts])
            case t.Identity(size):
                return np.eye(self.whole(size))
            case t.Zeros(rows, columns):
                return np.zeros((self.whole(rows), self.whole(columns)))
            case t.Ones(size):
                return np.ones((self.whole(size), 1))
            case t.Column(of, index):
                return self._column(self.value(of), index)
            case t.Entry(of, (row, column)):
                return self._column(self._column(self.value(of), column).swapaxes(-1, -2), row)
            case t.Entry(of, (only,)):
                return self._column(self.value(t.Transpose(of) if t.shape_of(of).is_column else of), only)
        raise t.Unsupported(f"NumPy has no counterpart of `{t.latex(term)}`")

    def _product(self, term: t.Term) -> Array:
        if not (isinstance(term, t.Mul) and len(term.factors) == 2):
            return self.value(term)
        left, right = map(self._product, term.factors)
        return left * right if any(t.shape_of(each).is_scalar for each in term.factors) else left @ right

    def _positions(self, index: t.Term, points: range) -> Array:
        at = self.value(index)[..., 0, 0].astype(int)
        if at.size and (at.min() < points.start or at.max() >= points.stop):
            raise ValueError(f"`{t.latex(index)}` leaves the range from {points.start} to {points.stop - 1}")
        return at - points.start

    def _column(self, matrix: Array, index: t.Term) -> Array:
        at = as_scalar(self._positions(index, range(1, matrix.shape[-1] + 1)))
        axes = max(matrix.ndim, at.ndim)
        return np.take_along_axis(_padded(matrix, axes), _padded(at, axes), axis=-1)

    def _member(self, symbol: t.Symbol, arguments: tuple[t.Term, ...]) -> Array:
        if is_function(symbol):
            answer = self.known[symbol](*(plain(self.value(each), t.shape_of(each)) for each in arguments))
            return np.reshape(answer, tuple(map(self.whole, t.shape_of(t.Apply(symbol, arguments)).fields())))
        places = zip(arguments, map(self.points, symbol.parameters, self.known[symbol].shape), strict=True)
        return self.known[symbol][tuple(self._positions(*place) for place in places)]

    def _across(self, index: t.Symbol, body: t.Term, skip: tuple[t.Term, ...]) -> Array:
        """The body at each value of the index, along a new first axis."""
        left_out = [self.whole(each) for each in skip]
        points = [point for point in self.points(index.domain) if point not in left_out]
        if points and _needs_a_loop(index, body):
            values = [replace(self, known={**self.known, index: as_scalar(point)}).value(body) for point in points]
            return np.stack(np.broadcast_arrays(*values))
        if not points:
            return np.zeros((0, *map(self.whole, t.shape_of(body).fields())))
        axis = np.reshape(points, (-1, *[1] * (self.depth + 2)))
        value = _padded(Scope({**self.known, index: axis}, self.depth + 1).value(body), axis.ndim)
        return np.broadcast_to(value, (len(points), *value.shape[1:]))


def _padded(array: Array, axes: int) -> Array:
    return array.reshape((1,) * (axes - array.ndim) + array.shape)


def _needs_a_loop(index: t.Symbol, body: t.Term) -> bool:
    """Whether the index reaches a place that takes one value at a time: a limit, a skip, or a Python function."""
    single: list[t.Node] = []
    for part in t.walk(body):
        single += [each.domain for each in t.bound_symbols(part)]
        if isinstance(part, t.OverPaths | t.Integral):
            single.append(part)
        if isinstance(part, t.Sum | t.Product):
            single += part.skip
        if isinstance(part, t.Apply) and is_function(part.symbol):
            single += part.arguments
        if isinstance(part, t.Pow) and not t.shape_of(part.base).is_scalar:
            single.append(part.exponent)
    return any(index in t.free_symbols(each) for each in single)


def _function(path: str) -> Any:
    # SciPy is slow to import, and only the special functions need it.
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def _matrix_power(matrix: Array, exponent: float) -> Array:
    if exponent == int(exponent):
        return np.linalg.matrix_power(matrix, int(exponent))
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * values[..., None, :] ** exponent) @ vectors.swapaxes(-1, -2)


def _log_normal(point: Array, mean: Array, covariance: Array) -> Array:
    distance = (point - mean).swapaxes(-1, -2) @ np.linalg.inv(covariance) @ (point - mean)
    sign, size = np.linalg.slogdet(2 * np.pi * covariance)
    return -(distance + as_scalar(np.log(sign) + size)) / 2


def _density(law: t.LawName, point: Array, *parameters: Array) -> Array:
    if law == "normal":
        return np.exp(_log_normal(point, *parameters))
    return numeric_density(t.LAWS[law], point, *parameters)
