"""The shape of each kind of draft, and what it asks of the shapes of its parts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from derivations import terms as t

from .. import probability
from ..reading import Convention
from .drafts import (
    Bars,
    ByRow,
    Chained,
    Dotted,
    Extent,
    Gradient,
    Inner,
    Listed,
    Loose,
    Slope,
    Stacked,
    Subscripted,
    Tuple,
    TwoNorm,
)
from .sizes import SCALAR, Size

if TYPE_CHECKING:
    from .inference import Inference

_OF_VECTORS = {"softmax": False, "logsumexp": True, "1-norm": True}  # and whether the result is a number
_OF_MATRICES = ("spectral norm", "smallest singular value", "largest eigenvalue", "smallest eigenvalue")


def statement(it: "Inference", said: t.Statement) -> None:
    match said:
        case t.Relation("=" | "!=", lhs, rhs) | t.Proportional(lhs, rhs):
            it.same(it.shape(lhs), it.shape(rhs))
        case t.Relation(_, lhs, rhs):
            if not it.sizes.is_scalar(both := it.same(it.shape(lhs), it.shape(rhs))):
                it.require(it.sizes.is_vector(both) and it.allows(Convention.ENTRYWISE))
        case t.And(parts) | t.Or(parts):
            for part in parts:
                it.statement(part)
        case t.Not(inner) | t.ForAll(_, inner):
            it.statement(inner)
        case t.HasProperty(term):
            it.square(term)
        case t.FunctionHas(function, _, constant):
            it.scalars(function, constant or t.ONE)
        case t.Definition(symbol, body, parameters):
            it.same(it.shape(body), it.shape(t.Apply(symbol, parameters) if parameters else symbol))
        case _:
            probability.fit(it, said)


def derived(it: "Inference", symbol: t.Symbol, source: t.Statement) -> Size:
    return it.shape(source.body) if isinstance(source, t.Definition) else probability.shape_by_law(it, symbol, source)


def shape(it: "Inference", term: t.Term) -> Size:
    match term:
        case t.Number() | t.Constant() | t.Cardinality():
            return SCALAR
        case t.Mul(factors):
            return _product(it, [each for factor in factors for each in _factor(it, factor)])
        case t.Add(terms):
            return _sum(it, terms)
        case t.Apply():
            return it.apply(term)
        case t.Neg(body):
            return it.shape(body)
        case t.Div(numerator, denominator):
            above, below = it.shape(numerator), it.shape(denominator)
            if it.sizes.is_vector(below) and it.allows(Convention.ENTRYWISE):
                return below if it.sizes.is_scalar(above) else it.same(above, below)
            it.scalars(denominator)
            return above
        case t.Pow(base, _) | t.Inverse(base):
            it.scalars(getattr(term, "exponent", t.ONE))
            is_entrywise = it.sizes.is_vector(it.shape(base)) and it.allows(Convention.ENTRYWISE)
            return it.shape(base) if is_entrywise else it.square(base)
        case t.Call(function, argument):
            found = it.shape(argument)
            is_root = function == "sqrt" and it.sizes.length(found) is None and it.sizes.fits(*found)
            return (
                found
                if _is_number(it, argument) or is_root or it.allows(Convention.ENTRYWISE)
                else it.scalars(argument)
            )
        case t.Notion(name, arguments):
            return _notion(it, name, arguments)
        case t.Binomial(left, right) | t.Delta(left, right):
            return it.scalars(left, right)
        case t.Cases(branches, otherwise):
            for condition, _ in branches:
                it.statement(condition)
            return it.same(*(it.shape(each) for each in (*(value for _, value in branches), otherwise) if each))
    return _of_binder(it, term) or _of_matrix(it, term) or probability.shape(it, term)


def _is_number(it: "Inference", term: t.Term) -> bool:
    return (isinstance(term, t.Zeros) and it.scalars(term) is SCALAR) or it.sizes.is_scalar(it.shape(term))


def _sum(it: "Inference", terms: Sequence[t.Term]) -> Size:
    shapes = [it.shape(term) for term in terms]
    firm = [each for each in shapes if not any(isinstance(it.sizes(size), Loose) for size in each)]
    widest = max(firm or shapes, key=lambda each: sum(not it.sizes.is_one(size) for size in each))
    for each in shapes:
        if each not in firm or not _spreads(it, each, widest):
            it.same(widest, each)
    return widest


def _spreads(it: "Inference", small: Size, wide: Size) -> bool:
    """A number over a vector, or a vector over the rows of a matrix. Beside a matrix, a number is likelier a lost I."""
    sizes = it.sizes
    if sizes.is_scalar(small) and not sizes.is_scalar(wide):
        return (sizes.is_vector(wide) or Convention.BROADCASTING in it.premises.fixed) and it.allows(
            Convention.BROADCASTING
        )
    if not sizes.is_vector(small) or sizes.length(wide) is not None or (length := sizes.length(small)) is None:
        return False
    is_down = sizes.is_one(small[1]) and sizes(length) is sizes(wide[0]) and sizes(length) is not sizes(wide[1])
    return (is_down or sizes.fits(length, wide[1])) and it.allows(Convention.BROADCASTING)


def _notion(it: "Inference", name: str, arguments: Sequence[t.Term]) -> Size:
    if name in _OF_MATRICES:
        (it.square if "eigenvalue" in name else it.shape)(arguments[0])
        return SCALAR
    arrays = [it.shape(each) for each in arguments if not _is_number(it, each)]
    return it.same(*arrays) if arrays and not _OF_VECTORS.get(name) else SCALAR


def _of_binder(it: "Inference", term: t.Term) -> Size | None:
    match term:
        case t.Sum(index, body, skip) | t.Product(index, body, skip):
            it.scalars(*skip, *_limits(index))
            return it.shape(body) if isinstance(term, t.Sum) else it.scalars(body)
        case t.Integral(variable, body, lower, upper):
            it.shape(variable)
            it.scalars(lower, upper)
            return it.shape(body)
        case t.Limit(variable, body, point):
            it.scalars(variable, point)
            return it.shape(body)
        case t.At(variable, body, value):
            it.same(it.shape(variable), it.shape(value))
            return it.shape(body)
        case t.Extremum(_, variables, body) | t.ArgExtremum(_, variables, body):
            stacked = _block(it, tuple((variable,) for variable in variables))
            return stacked if it.scalars(body) and isinstance(term, t.ArgExtremum) else SCALAR
        case t.Derivative(body, variable):
            return _derivative(it, it.shape(body), it.shape(variable))
        case Chained(upstream, body, variable):
            return it.same(it.shape(upstream), it.shape(body)) and it.shape(variable)
        case ByRow(derivative):
            rows, columns = it.shape(derivative)
            return (columns, rows) if is_turned(it, term) else (rows, columns)
        case Slope(call, positions):
            found = it.shape(call)
            if -min(positions) > len(arguments_of(call)):
                raise t.Unsupported("a derivative by one of a dotted list of arguments is not read")
            for position in () if is_by_entries(it, call) else positions:
                found = _derivative(it, found, it.shape(arguments_of(call)[position]))
            return found
    return None


def is_turned(it: "Inference", term: ByRow) -> bool:
    return it.sizes.is_one(it.shape(term.derivative)[1]) != isinstance(term, Gradient)


def arguments_of(call: t.Term) -> tuple[t.Term, ...]:
    return call.arguments if isinstance(call, t.Apply | t.Notion) else (call.argument,)  # type: ignore[attr-defined]


def is_by_entries(it: "Inference", call: t.Term) -> bool:
    """Whether a function of one number is applied to each entry of an array here."""
    if isinstance(call, t.Apply):
        return it.sizes.is_scalar(it.shape(call.symbol)) and not it.sizes.is_scalar(it.shape(call))
    is_entrywise = not isinstance(call, t.Notion) or call.name not in (*_OF_VECTORS, *_OF_MATRICES)
    return is_entrywise and not it.sizes.is_scalar(it.shape(call))


def _limits(index: t.Symbol) -> tuple[t.Term, ...]:
    return (index.domain.first, index.domain.last) if isinstance(index.domain, t.Range) else ()


def _derivative(it: "Inference", of: Size, by: Size) -> Size:
    if it.sizes.is_scalar(of) or it.sizes.is_scalar(by):
        return by if it.sizes.is_scalar(of) else of
    it.require(it.sizes.is_one(of[1]) and it.sizes.is_one(by[1]))
    return of[0], by[0]


def _of_matrix(it: "Inference", term: t.Term) -> Size | None:
    sizes = it.sizes
    match term:
        case t.Transpose(argument):
            return it.shape(argument)[::-1]
        case t.Trace(argument) | t.Det(argument) | Bars(argument):
            if not isinstance(term, Bars) or not sizes.is_one(it.shape(argument)[1]):
                it.square(argument)
            return SCALAR
        case t.Norm(argument) | TwoNorm(argument):
            return it.shape(argument) and SCALAR
        case Inner(left, right):
            return it.same(it.shape(left), it.shape(right)) and SCALAR
        case t.Identity(size):
            return size, size
        case t.Zeros(rows, columns):
            return rows, columns
        case t.Ones(size):
            return size, t.ONE
        case t.Hadamard(left, right):
            return it.same(it.shape(left), it.shape(right))
        case t.Kronecker(left, right):
            a, b = it.shape(left), it.shape(right)
            return sizes.times(a[0], b[0]), sizes.times(a[1], b[1])
        case t.Vec(argument):
            return sizes.times(*it.shape(argument)), t.ONE
        case t.Diag(argument):
            length = sizes.length(it.shape(argument))
            return (length, length) if length else (it.square(argument)[0], t.ONE)
    return _of_parts(it, term)


def _of_parts(it: "Inference", term: t.Term) -> Size | None:
    match term:
        case t.Block(grid):
            return _block(it, grid)
        case Listed(items):
            return _block(it, tuple((item,) for item in items))
        case Tuple(row):
            is_column = it.sizes.is_one(it.shape(row)[0]) and it.is_turned(term)
            return it.shape(row)[::-1] if is_column else it.shape(row)
        case t.Entry(of, indices):
            return _entry(it, it.shape(of), indices)
        case Subscripted(whole, indices, member):
            return _entry(it, it.shape(whole), indices) if has_entries(it, term) else it.shape(member)
        case t.Column(of, index):
            rows, columns = it.shape(of)
            it.relate(index, t.Range(t.ONE, columns))
            return rows, t.ONE
        case t.Columns(t.Symbol(domain=t.Range(_, last)), body):
            return it.column(body), last
        case Stacked(t.Symbol(domain=t.Range(_, last)), body):
            rows, columns = it.shape(body)
            return it.sizes.times(last, rows), columns
    return None


def has_entries(it: "Inference", term: Subscripted) -> bool:
    if not it.are_entries(term.choice):
        return False
    found = it.shape(term.whole)
    return not it.sizes.is_scalar(found) and len(term.indices) == (1 if it.sizes.length(found) else 2)


def _entry(it: "Inference", of: Size, indices: tuple[t.Term, ...]) -> Size:
    length = it.sizes.length(of)
    it.require(not it.sizes.is_scalar(of) or len(indices) == 2)
    it.require(len(indices) == 2 or (len(indices) == 1 and length is not None))
    for index, size in zip(indices, (length,) if length and len(indices) == 1 else of, strict=False):
        _relate(it, index, size)
    return it.scalars(*indices)


def _relate(it: "Inference", index: t.Term, size: t.Term) -> None:
    match index:
        case t.Add((t.Symbol(domain=t.Range(t.ZERO, last)), t.ONE)) if last != t.INFINITY:  # counted from 0
            it.sizes.match(t.Range(t.ONE, t.add(last, t.ONE)), t.Range(t.ONE, size))
        case t.Add((t.Symbol(domain=t.Range(t.ONE, Extent())) as letter, t.ONE)):
            it.relate(letter, t.Range(t.ZERO, t.subtract(size, t.ONE)))
        case _:
            it.relate(index, t.Range(t.ONE, size))


def _block(it: "Inference", grid: tuple[tuple[t.Term, ...], ...]) -> Size:
    shapes = [[it.shape(cell) for cell in row] for row in grid]
    heights = [_common(it, [each[0] for each in row]) for row in shapes]
    widths = [_common(it, [each[1] for each in column]) for column in zip(*shapes, strict=False)]
    return t.add(*heights), t.add(*widths)


def _common(it: "Inference", sizes: list[t.Term]) -> t.Term:
    for size in sizes[1:]:
        it.require(it.sizes.fits(sizes[0], size))
    return sizes[0]


def is_inner(it: "Inference", dotted: Dotted) -> bool:
    shapes = it.shape(dotted.left), it.shape(dotted.right)
    return all(it.sizes.is_one(columns) and not it.sizes.is_one(rows) for rows, columns in shapes)


def _factor(it: "Inference", term: t.Term) -> list[Size]:
    if not isinstance(term, Dotted):
        return [it.shape(term)]
    return [it.shape(t.Transpose(term.left) if is_inner(it, term) else term.left), it.shape(term.right)]


def _product(it: "Inference", shapes: list[Size]) -> Size:
    sizes = it.sizes
    waiting: list[Size] = []
    for each in shapes:
        while not sizes.is_scalar(each) and waiting and _meet(it, waiting[-1][1], each[0]):
            each = waiting.pop()[0], each[1]
        if not sizes.is_scalar(each):
            waiting.append(each)
    for _ in waiting[1:]:
        it.require(False)
    return waiting[0] if waiting else SCALAR


def _meet(it: "Inference", columns: t.Term, rows: t.Term) -> bool:
    """In x 1^T y, the ones are not made 1 x 1 just so that two factors fit."""
    return it.sizes.is_one(columns) == it.sizes.is_one(rows) and it.sizes.fits(columns, rows)
