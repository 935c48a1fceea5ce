"""An expression in stock SymPy classes: with symbolic sizes where SymPy can say it, or written out at given ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product
from operator import add, mul
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations import terms as t

from .declaration import Named, keywords
from .expression import Expression, Operand, lift
from .result import Result


def to_sympy(expression: Operand, **sizes: Any) -> Any:
    """With sizes, as `to_sympy(e, d=2, N=3)`, an explicit scalar or matrix in the entries `A_1_2`, `x_3_1` and so on.

    Entries may be given values too, as `A_1_2=3`, which is far quicker than inverting in symbols first.
    Without sizes, `MatrixSymbol`, `IndexedBase` and `Sum`; `Unsupported` if those would not behave as it does.
    Definitions are opened. Of a result, its right side is taken.
    """
    whole = lift(expression.rhs if isinstance(expression, Result) else expression)
    term = t.unfold(whole.term, whole.givens)
    if not sizes:
        return _Symbolic(whole).convert(term)
    writer = _Explicit(whole, sizes)
    return writer.with_symmetry(writer.convert(term))


class _Writer:
    """What the two forms share. A scalar is always a plain SymPy expression, never a 1 x 1 matrix."""

    def __init__(self, whole: Expression) -> None:
        self.names = keywords(whole.context)
        self.values: dict[Named, Any] = {}
        self.stock = {each.symbols[0]: each.stock for each in whole.context if each.stock is not None}
        facts = [given.statement for given in whole.givens]
        self.facts = [each.statement if isinstance(each, t.ForAll) else each for each in facts]

    def name(self, symbol: Named) -> str:
        return self.names.get(symbol, symbol.name).rstrip("_")

    def assumptions(self, symbol: t.Symbol) -> dict[str, bool]:
        if not isinstance(symbol.domain, t.Shape):
            from_one = isinstance(symbol.domain, t.FiniteSet) or symbol.domain.first == t.ONE
            return {"integer": True, "positive": True} if from_one else {"integer": True}
        bounds = (
            each for each in self.facts if isinstance(each, t.Relation) and (each.sign, each.rhs) == (">", t.ZERO)
        )
        return {"positive": True} if any(t.base_symbol(each.lhs) == symbol for each in bounds) else {"real": True}

    def convert(self, term: t.Term) -> Any:
        made = self._algebra(term)
        if not (isinstance(made, sympy.MatrixExpr | sympy.MatrixBase) and t.shape_of(term).is_scalar):
            return made
        return made[0, 0] if isinstance(made, sympy.MatrixBase) else MatrixElement(made, 0, 0)

    def _algebra(self, term: t.Term) -> Any:
        convert = self.convert
        match term:
            case t.Number(value):
                return sympy.Rational(value)
            case t.Constant(name):
                return sympy.pi if name == "pi" else sympy.oo
            case t.Symbol() if term in self.values:
                return self.values[term]
            case t.Add(terms):
                return reduce(add, map(convert, terms))
            case t.Neg(argument):
                return -convert(argument)
            case t.Mul(factors) if len(factors) == 2:
                return reduce(mul, map(convert, factors))
            case t.Mul():
                return convert(t.associate(term))
            case t.Div(top, bottom):
                return convert(top) / convert(bottom)
            case t.Pow(base, exponent):
                return convert(base) ** convert(exponent)
            case t.Inverse(argument):
                return convert(argument) ** -1
            case t.Call(name, argument):
                return getattr(sympy, t.FUNCTIONS[name].sympy)(convert(argument))
            case t.Cases(branches, otherwise) if t.shape_of(term).is_scalar:
                rest = [] if otherwise is None else [(convert(otherwise), True)]
                return sympy.Piecewise(*((convert(value), self._condition(when)) for when, value in branches), *rest)
            case t.Limit(variable, body, point, side) if t.shape_of(body).is_scalar:
                direction = {"both": "+-", "above": "+", "below": "-"}[side]
                return sympy.Limit(convert(body), convert(variable), convert(point), direction)
            case t.Binomial(top, bottom):
                return sympy.binomial(convert(top), convert(bottom))
            case t.Delta(left, right):
                return sympy.KroneckerDelta(convert(left), convert(right))
            case t.Integral(variable, body, lower, upper) if variable.domain == t.SCALAR == t.shape_of(body):
                return sympy.Integral(convert(body), (convert(variable), convert(lower), convert(upper)))
            case t.Density(t.Law("normal", (mean, covariance)), point):
                away = t.subtract(point, mean)
                distance = convert(t.Mul((t.Transpose(away), t.Inverse(covariance), away)))
                size = convert(t.shape_of(point).rows)
                return sympy.exp(-distance / 2) / sympy.sqrt((2 * sympy.pi) ** size * convert(t.Det(covariance)))
            case t.Transpose(argument) | t.Trace(argument) | t.Det(argument) | t.Diag(argument) | t.Vec(argument) if (
                t.shape_of(argument).is_scalar
            ):
                return convert(argument)
            case t.Transpose(argument):
                return convert(argument).T
            case t.Norm(argument):
                return sympy.sqrt(convert(t.Trace(t.Mul((t.Transpose(argument), argument)))))
            case t.Entry(of, indices) if not t.shape_of(of).is_scalar:
                both = (
                    indices
                    if len(indices) == 2
                    else (*indices, t.ONE)
                    if t.shape_of(of).is_column
                    else (t.ONE, *indices)
                )
                return convert(of)[convert(both[0]) - 1, convert(both[1]) - 1]
        return self.particular(term)

    def _condition(self, condition: t.Condition) -> Any:
        match condition:
            case t.Relation(sign, lhs, rhs):
                return sympy.Rel(self.convert(lhs), self.convert(rhs), "==" if sign == "=" else sign)
            case t.Not(part):
                return sympy.Not(self._condition(part))
            case t.And(parts) | t.Or(parts):
                return (sympy.And if isinstance(condition, t.And) else sympy.Or)(*map(self._condition, parts))

    def particular(self, term: t.Term) -> Any:
        raise t.Unsupported(f"stock SymPy has no faithful form of `{t.latex(term)}`: compute it first, or give sizes")


class _Symbolic(_Writer):
    def particular(self, term: t.Term) -> Any:
        convert = self.convert
        match term:
            case t.Symbol() if term in self.stock:
                return self.stock[term]
            case t.Symbol(domain=t.Shape(rows, columns) as shape) if not shape.is_scalar:
                return sympy.MatrixSymbol(self.name(term), convert(rows), convert(columns))
            case t.Symbol():
                return sympy.Symbol(self.name(term), **self.assumptions(term))
            case t.Cardinality(of):
                return sympy.Integer(of.size) if of.size else sympy.Symbol(self.name(of), integer=True, positive=True)
            case t.Apply(symbol, arguments) if t.shape_of(term).is_scalar:
                if any(isinstance(each, t.Shape) for each in symbol.parameters):
                    return sympy.Function(self.name(symbol))(*map(convert, arguments))
                base = self.stock.get(symbol) or sympy.IndexedBase(self.name(symbol), **self.assumptions(symbol))
                return base[tuple(map(convert, arguments))]
            case t.Sum(index, body, ()) | t.Product(index, body, ()) if t.shape_of(body).is_scalar:
                domain = index.domain
                ends = (t.ONE, t.Cardinality(domain)) if isinstance(domain, t.FiniteSet) else domain.fields()
                return (sympy.Sum if isinstance(term, t.Sum) else sympy.Product)(
                    convert(body), (convert(index), *map(convert, ends))
                )
            case t.Derivative(body, t.Symbol(domain=t.SCALAR) as variable) if t.shape_of(body).is_scalar:
                return sympy.Derivative(convert(body), convert(variable))
            case t.Block(rows) if not any(t.shape_of(part).is_scalar for row in rows for part in row):
                return sympy.BlockMatrix([list(map(convert, row)) for row in rows])
            case t.Column(of, index):
                return convert(of)[:, convert(index) - 1]
        if type(term) in _STOCK:
            return _STOCK[type(term)](*map(convert, term.fields()))
        return super().particular(term)


_STOCK: dict[type, Callable[..., Any]] = {
    t.Trace: sympy.Trace,
    t.Det: sympy.Determinant,
    t.Identity: sympy.Identity,
    t.Zeros: sympy.ZeroMatrix,
    t.Ones: lambda size: sympy.OneMatrix(size, 1),
    t.Kronecker: sympy.KroneckerProduct,
    t.Hadamard: sympy.HadamardProduct,
}


class _Explicit(_Writer):
    def __init__(self, whole: Expression, sizes: dict[str, Any]) -> None:
        super().__init__(whole)
        self._given = {name: sympy.sympify(value, strict=True) for name, value in sizes.items()}
        self.values = {symbol: self._given[name] for symbol, name in self.names.items() if name in sizes}
        self._mirrors: dict[sympy.Symbol, sympy.Symbol] = {}

    def with_symmetry(self, made: Any) -> Any:
        """Last of all, as a derivative takes the entries of a symmetric matrix to be free."""
        return made.xreplace(self._mirrors)

    def _count(self, size: t.Term) -> int:
        count = self.convert(size)
        if not count.is_Integer:
            raise TypeError(f"give a value for `{t.latex(size)}`")
        return int(count)

    def _grid(self, term: t.Term) -> Any:
        made = self.convert(term)
        return made if isinstance(made, sympy.MatrixBase) else sympy.Matrix([[made]])

    def _each(self, index: t.Symbol, body: t.Term, skip: tuple[t.Term, ...] = ()) -> Iterator[Any]:
        domain, outer = index.domain, self.values
        first, last = map(
            self._count, (t.ONE, t.Cardinality(domain)) if isinstance(domain, t.FiniteSet) else domain.fields()
        )
        for point in sorted(set(range(first, last + 1)) - set(map(self._count, skip))):
            self.values = {**outer, index: sympy.Integer(point)}
            yield self.convert(body)
        self.values = outer

    def _on_each_path(self, paths: t.OverPaths) -> Iterator[Any]:
        if not isinstance(states := paths.family.domain, t.FiniteSet):
            raise t.Unsupported(f"the paths of `{paths.family.name}` cannot be listed")
        times = range(self._count(paths.first), self._count(paths.last) + 1)
        options: dict[int, Sequence[int]] = dict.fromkeys(times, range(1, self._count(t.Cardinality(states)) + 1))
        options |= {self._count(time): [self._count(value)] for time, value in paths.fixed}
        outer, members = self._given, [f"{self.name(paths.family)}_{time}" for time in options]
        for path in product(*options.values()):
            self._given = outer | dict(zip(members, map(sympy.Integer, path), strict=True))
            yield self.convert(paths.body)
        self._given = outer

    def _entries(self, symbol: t.Symbol, *at: int) -> Any:
        stem, shape = "_".join([self.name(symbol), *map(str, at)]), symbol.domain
        if not isinstance(shape, t.Shape) or shape.is_scalar:
            return self._given.get(stem, sympy.Symbol(stem, **self.assumptions(symbol)))

        def entry(row: int, column: int) -> Any:
            name = f"{stem}_{row + 1}" + ("" if shape.is_column else f"_{column + 1}")
            return self._given.get(name, sympy.Symbol(name, real=True))

        made = sympy.Matrix(self._count(shape.rows), self._count(shape.columns), entry)
        properties = {
            each.property
            for each in self.facts
            if isinstance(each, t.HasProperty) and t.base_symbol(each.term) == symbol
        }
        if properties & {"symmetric", "positive definite", "positive semidefinite"}:
            below = [(row, column) for row in range(made.rows) for column in range(row)]
            self._mirrors |= {made[at]: made[at[::-1]] for at in below if made[at].is_Symbol}
        return made

    def particular(self, term: t.Term) -> Any:
        grid = self._grid
        match term:
            case t.Symbol():
                return self._entries(term)
            case t.Cardinality(of):
                return sympy.Integer(of.size) if of.size else self.values.get(of, sympy.Symbol(self.name(of)))
            case t.Apply(symbol, arguments) if not any(isinstance(each, t.Shape) for each in symbol.parameters):
                return self._entries(symbol, *map(self._count, arguments))
            case t.Sum(index, body, skip):
                shape = t.shape_of(body)
                return sum(list(self._each(index, body, skip)), self.convert(t.Zeros(shape.rows, shape.columns)))
            case t.Product(index, body, skip):
                return sympy.Mul(*self._each(index, body, skip))
            case t.Extremum(kind, (index, *rest), body) if not isinstance(index.domain, t.Shape):
                values = self._each(index, t.Extremum(kind, tuple(rest), body) if rest else body)
                return (sympy.Max if kind == "max" else sympy.Min)(*values, evaluate=False)
            case t.OverPaths(kind):
                values = self._on_each_path(term)
                return reduce(add, values) if kind == "sum" else sympy.Max(*values, evaluate=False)
            case t.Columns(index, body):
                return sympy.Matrix.hstack(*(sympy.Matrix([each]) for each in self._each(index, body)))
            case t.At(variable, body, value):
                return self.convert(body).subs(list(zip(grid(variable), grid(value), strict=True)), simultaneous=True)
            case t.Apply(symbol, arguments) if t.shape_of(term).is_scalar:
                return sympy.Function(self.name(symbol))(*(entry for each in arguments for entry in grid(each)))
            case t.Derivative(body, variable):
                of, by = grid(body), grid(variable)
                if not all(each.is_Symbol for each in by):
                    raise t.Unsupported(f"a derivative by `{t.latex(variable)}`, which has a value: compute it first")
                if t.shape_of(body).is_scalar:
                    return by.applyfunc(of[0].diff)
                return of.diff(by[0]) if t.shape_of(variable).is_scalar else of.jacobian(by)
            case t.Trace(argument):
                return grid(argument).trace()
            case t.Det(argument):
                return grid(argument).det()
            case t.Diag(argument):
                return grid(argument).diagonal().T if t.shape_of(argument).is_square else sympy.diag(*grid(argument))
            case t.Vec(argument):
                return grid(argument).vec()
            case t.Kronecker(left, right):
                return sympy.kronecker_product(grid(left), grid(right))
            case t.Hadamard(left, right):
                return grid(left).multiply_elementwise(grid(right))
            case t.Block(rows):
                return sympy.Matrix.vstack(*(sympy.Matrix.hstack(*map(grid, row)) for row in rows))
            case t.Column(of, index):
                return grid(of)[:, self._count(index) - 1]
            case t.Identity(size):
                return sympy.eye(self._count(size))
            case t.Zeros(rows, columns):
                return sympy.zeros(self._count(rows), self._count(columns))
            case t.Ones(size):
                return sympy.ones(self._count(size), 1)
        return super().particular(term)
