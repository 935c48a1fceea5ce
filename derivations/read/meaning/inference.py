"""Shapes from use: the most general sizes that make every sum and product fit."""

from copy import copy
from functools import lru_cache

from derivations import terms as t

from .drafts import OPEN, Bars, Dotted, Greater, Listed, Stacked, Subscripted, TwoNorm, is_unknown, unknown

Size = tuple[t.Term, t.Term]
SCALAR: Size = t.ONE, t.ONE


class Clash(Exception):
    pass


@lru_cache(maxsize=4096)
def _of_kind(symbol: t.Symbol, kind: str) -> Size | None:
    rows, columns = (unknown(f"#{symbol.name}/{len(symbol.parameters)}/{axis}") for axis in "rc")
    shapes = {"scalar": SCALAR, "vector": (rows, t.ONE), "row": (t.ONE, columns), "matrix": (rows, columns)}
    return (shapes | {"square": (rows, rows)}).get(kind)


class Inference:
    """Unifies sizes, given each undeclared symbol's kind. With no kind yet, its shape is None, which fits all."""

    def __init__(self, sources: dict[t.Symbol, t.Statement]) -> None:
        self.sources = sources  # the definition or law from which a symbol's shape follows
        self.kinds: dict[t.Symbol, str] = {}
        self.lenient = False
        self.sizes: dict[t.Term, t.Term] = {}
        self.extents: dict[t.Term, t.Domain] = {}  # unknown ranges that are not 1, ..., n after all
        self.elements: dict[t.Symbol, t.Domain] = {}  # undeclared symbols that are indices or elements
        self.arguments: dict[t.Symbol, tuple[t.Term, ...]] = {}  # of each function, from its definition or first call
        self.derived: dict[t.Symbol, Size | None] = {}
        self.met: dict[t.Symbol, None] = {}  # the symbols that need a kind, in order
        self._shapes: dict[t.Term, Size | None] = {}

    def fork(self) -> "Inference":
        twin = copy(self)
        for name, value in vars(self).items():
            setattr(twin, name, copy(value))
        return twin

    def size(self, size: t.Term) -> t.Term:
        if size is t.ONE:
            return size
        while size in self.sizes:
            size = self.sizes[size]
        if isinstance(size, t.Add):
            return t.add(*map(self.size, size.terms))
        return t.map_children(size, self.size) if isinstance(size, t.Mul) else size

    def is_one(self, size: t.Term) -> bool:
        return self.size(size) == t.ONE

    def is_scalar(self, shape: Size) -> bool:
        return shape is SCALAR or (self.is_one(shape[0]) and self.is_one(shape[1]))

    def fits(self, left: t.Term, right: t.Term) -> bool:
        left, right = self.size(left), self.size(right)
        if left == right:
            return True
        # The size of an I or a 0 gives way first. A symbol's own axis (#) is never 1: a vector is no scalar.
        for one, other in sorted(((left, right), (right, left)), key=lambda pair: "#" in getattr(pair[0], "name", "#")):
            if is_unknown(one) and one not in t.free_symbols(other):
                if other == t.ONE and "#" in getattr(one, "name", ""):
                    return False
                self.sizes[one] = other
                return True
        if not any(map(is_unknown, t.free_symbols(left) + t.free_symbols(right))):
            return t.canonical_size(left) == t.canonical_size(right)
        parts, others = (
            getattr(left, "terms", None) or getattr(left, "factors", ()),
            getattr(right, "terms", None) or getattr(right, "factors", ()),
        )
        if type(left) is type(right) and len(parts) == len(others):
            return all(self.fits(*pair) for pair in zip(parts, others, strict=True))
        return t.ONE not in (left, right)

    def require(self, condition: bool) -> None:
        if not condition and not self.lenient:
            raise Clash

    def same(self, *shapes: Size | None) -> Size | None:
        first = None
        for shape in shapes:
            if first is None:
                first = shape
            elif shape is not None and shape != first:
                self.require(self.fits(first[0], shape[0]) & self.fits(first[1], shape[1]))
        return first

    def scalars(self, *terms: t.Term) -> Size:
        for term in terms:
            self.same(SCALAR, self.shape(term))
        return SCALAR

    def square(self, term: t.Term) -> Size | None:
        if shape := self.shape(term):
            self.require(self.fits(*shape))
        return shape

    def column(self, term: t.Term) -> t.Term | None:
        if (shape := self.shape(term)) is None:
            return None
        self.require(self.fits(shape[1], t.ONE))
        return shape[0]

    def extent(self, domain: t.Domain) -> t.Domain:
        while isinstance(domain, t.Range) and domain.first == t.ONE and self.size(domain.last) in self.extents:
            domain = self.extents[self.size(domain.last)]
        return domain

    def domain_of(self, term: t.Term) -> t.Domain | None:
        """The range or set of an index or an element."""
        symbol = term.symbol if isinstance(term, t.Apply) else term
        if not isinstance(symbol, t.Symbol) or symbol.domain == t.NATURALS:
            return None
        domain = self.elements.get(symbol, symbol.domain)
        return None if isinstance(domain, t.Shape) else self.extent(domain)

    def relate(self, argument: t.Term, domain: t.Domain) -> None:
        """An argument is taken to run over its parameter's whole domain, if either is not known."""
        if isinstance(argument, t.Symbol) and argument.domain == OPEN and argument not in self.sources:
            self.elements.setdefault(argument, domain)
        own, domain = self.domain_of(argument), self.extent(domain)
        for one, other in ((own, domain), (domain, own)):
            if isinstance(one, t.Range) and other and one.first == t.ONE and is_unknown(last := self.size(one.last)):
                if isinstance(other, t.Range) and other.first == t.ONE:
                    self.fits(last, other.last)
                elif "#" not in getattr(last, "name", "") and last not in t.free_symbols(other):
                    self.extents[last] = other
                return

    def statement(self, statement: t.Statement) -> None:
        match statement:
            case t.Relation("=" | "!=", lhs, rhs) | t.Proportional(lhs, rhs):
                self.same(self.shape(lhs), self.shape(rhs))
            case t.Relation(_, lhs, rhs):
                self.scalars(lhs, rhs)
            case t.HasProperty(term):
                self.square(term)
            case t.ForAll(_, inner):
                self.statement(inner)
            case t.Distributed(term, law, given):
                self.same(self.shape(term), self.law(law))
                self.visit(given)
            case t.Independent(parts, given):
                self.visit(tuple(part for part in parts + given if not getattr(part, "parameters", ())))
            case t.Definition(symbol, body, parameters):
                self.same(self.shape(body), self.shape(t.Apply(symbol, parameters) if parameters else symbol))
            case t.Random(variable, law, mean, covariance, _, given):
                shape = self.same(self.shape(variable), law and self.law(law), mean and self.shape(mean))
                if covariance and (spread := self.square(covariance)):
                    self.same((spread[0], t.ONE), shape)
                self.visit(given)

    def visit(self, terms: tuple[t.Term, ...]) -> None:
        for term in terms:
            self.shape(term)

    def law(self, law: t.Law) -> Size | None:
        if law.name != "normal":
            return self.scalars(*law.parameters)
        length, spread = self.column(law.parameters[0]), self.square(law.parameters[1])
        return self.same(length and (length, t.ONE), spread and (spread[0], t.ONE))

    def symbol(self, symbol: t.Symbol) -> Size | None:
        if symbol.domain != OPEN or symbol in self.elements:
            domain = self.elements.get(symbol, symbol.domain)
            return (domain.rows, domain.columns) if isinstance(domain, t.Shape) else SCALAR
        if symbol in self.sources:
            if symbol not in self.derived:
                self.derived[symbol] = None  # while it is worked out, in case it is circular
                self.derived[symbol] = self._derive(symbol, self.sources[symbol])
            return self.derived[symbol]
        self.met[symbol] = None
        return _of_kind(symbol, self.kinds.get(symbol, ""))

    def _derive(self, symbol: t.Symbol, source: t.Statement) -> Size | None:
        if isinstance(source, t.Definition):
            return self.shape(source.body)
        assert isinstance(source, t.Random)
        mean = source.law.parameters[0] if source.law and source.law.name == "normal" else source.mean
        if isinstance(source.variable, t.Block) and isinstance(mean, t.Block):
            return self.shape(mean.rows[source.variable.rows.index((symbol,))][0])
        if source.law:
            return self.law(source.law)
        spread = source.covariance and self.square(source.covariance)
        return self.same(mean and self.shape(mean), spread and (spread[0], t.ONE))

    def shape(self, term: t.Term) -> Size | None:
        if isinstance(term, t.Symbol):
            return self.symbol(term)
        if term not in self._shapes:
            self._shapes[term] = None  # in f(f(a)), the shape of the argument is asked for while it is being found
            self._shapes[term] = self._shape(term)
        return self._shapes[term]

    def _shape(self, term: t.Term) -> Size | None:
        match term:
            case t.Mul(factors):
                return self._product([shape for factor in factors for shape in self._factor(factor)])
            case t.Add(terms):
                return self.same(*map(self.shape, terms))
            case t.Apply(symbol, arguments):
                return self._apply(symbol, arguments)
            case t.Neg(body) | t.Sum(_, body) | t.Under(_, _, body) | t.Expectation(body) | t.Integral(_, body):
                self.visit(tuple(part for part in t.children(term) if isinstance(part, t.Term)))
                return self.shape(body)
            case t.Div(numerator, denominator):
                self.scalars(denominator)
                return self.shape(numerator)
            case t.Pow(base, exponent):
                self.scalars(exponent)
                return self.square(base)
            case t.Inverse(argument):
                return self.square(argument)
            case t.Transpose(argument):
                return (shape := self.shape(argument)) and (shape[1], shape[0])
            case Bars(argument) if (shape := self.shape(argument)) and self.is_one(shape[1]):
                pass
            case t.Trace(argument) | t.Det(argument) | Bars(argument):
                self.square(argument)
            case t.Norm(argument) | TwoNorm(argument):
                self.shape(argument)
            case t.Density(law, point):
                self.same(self.shape(point), self.law(law))
            case t.Marginal(joint, kept, fixed):
                for position, argument in kept + fixed:
                    self.relate(argument, joint.parameters[position])
            case t.Variance(left, given) | t.Covariance(left, _, given):
                self.visit(given)
                rows, columns = self.column(left), self.column(getattr(term, "right", left))
                return rows and columns and (rows, columns)
            case t.Derivative(body, variable):
                of, by = self.shape(body), self.shape(variable)
                return of and by and (by if self.is_scalar(of) else of if self.is_scalar(by) else (of[0], by[0]))
            case t.At(variable, body, value):
                self.same(self.shape(variable), self.shape(value))
                return self.shape(body)
            case t.ArgExtremum(_, variables, body):
                self.scalars(body)
                return self._block(tuple((variable,) for variable in variables))
            case t.Extremum(_, variables, body):
                self.visit(variables)
                self.scalars(body)
            case t.Call() | t.Product() | t.Binomial() | t.Delta() | Greater():
                self.scalars(*(part for part in t.children(term) if isinstance(part, t.Term)))
            case t.Number() | t.Constant() | t.Cardinality():
                pass
            case _:
                return self._matrix(term)
        return SCALAR

    def _matrix(self, term: t.Term) -> Size | None:
        match term:
            case t.Identity(size):
                return size, size
            case t.Zeros(rows, columns):
                return rows, columns
            case t.Ones(size):
                return size, t.ONE
            case t.Block(grid):
                return self._block(grid)
            case Listed(items):
                return self._block(tuple((item,) for item in items))
            case t.Hadamard(left, right):
                return self.same(self.shape(left), self.shape(right))
            case t.Kronecker(left, right):
                a, b = self.shape(left), self.shape(right)
                return a and b and (self._times(a[0], b[0]), self._times(a[1], b[1]))
            case t.Vec(argument):
                return (shape := self.shape(argument)) and (self._times(*shape), t.ONE)
            case t.Diag(argument):
                if (shape := self.shape(argument)) and (length := self.length(shape)):
                    return length, length
                return (shape := self.square(argument)) and (shape[0], t.ONE)
            case t.Entry(of, indices):
                return self._entry(self.shape(of), indices)
            case Subscripted(whole, indices, family):
                if (shape := self.shape(whole)) is None:
                    return None
                return self._entry(shape, indices) if self.has_entries(term) else self._apply(family, indices)
            case t.Column(of, index):
                if shape := self.shape(of):
                    self.relate(index, t.Range(t.ONE, shape[1]))
                return shape and (shape[0], t.ONE)
            case t.Columns(t.Symbol(domain=t.Range(_, last)), body):
                return (height := self.column(body)) and (height, last)
            case Stacked(t.Symbol(domain=t.Range(_, last)), body):
                return (shape := self.shape(body)) and (self._times(last, shape[0]), shape[1])
        raise t.Unsupported(f"the shape of {type(term).__name__}")

    def _times(self, left: t.Term, right: t.Term) -> t.Term:
        return t.multiply(self.size(left), self.size(right))

    def length(self, shape: Size) -> t.Term | None:
        return shape[0] if self.is_one(shape[1]) else shape[1] if self.is_one(shape[0]) else None

    def has_entries(self, term: Subscripted) -> bool:
        shape = self.shape(term.whole)
        if shape is None or self.is_scalar(shape):
            return False
        return len(term.indices) == (1 if self.length(shape) else 2)

    def _entry(self, shape: Size | None, indices: tuple[t.Term, ...]) -> Size:
        if shape is not None:
            length = self.length(shape)
            self.require(len(indices) == 2 or (len(indices) == 1 and length is not None))
            for index, size in zip(indices, (length,) if length and len(indices) == 1 else shape, strict=False):
                self.relate(index, t.Range(t.ONE, size))
        return self.scalars(*indices)

    def _apply(self, symbol: t.Symbol, arguments: tuple[t.Term, ...]) -> Size | None:
        source = self.sources.get(symbol)
        result = self.symbol(symbol)  # first, since a definition may show that a parameter is an index
        first = self.arguments.setdefault(symbol, source.parameters if isinstance(source, t.Definition) else arguments)
        if (
            len(first) == len(arguments)
            and not any(map(self.domain_of, first))
            and not isinstance(source, t.Definition)
        ):
            first = self.arguments[symbol] = arguments if any(map(self.domain_of, arguments)) else first
        for domain, model, argument in zip(symbol.parameters, first, arguments, strict=False):
            discrete = self.domain_of(model) if domain == OPEN else None if isinstance(domain, t.Shape) else domain
            if discrete:
                self.relate(argument, discrete)
            wanted = (
                SCALAR
                if discrete
                else (domain.rows, domain.columns)
                if isinstance(domain, t.Shape) and domain != OPEN
                else self.shape(model)
            )
            self.same(wanted, self.shape(argument))
        return result

    def _block(self, grid: tuple[tuple[t.Term, ...], ...]) -> Size | None:
        shapes = [[self.shape(cell) for cell in row] for row in grid]
        heights = [self._common([shape[0] for shape in row if shape]) for row in shapes]
        widths = [self._common([shape[1] for shape in column if shape]) for column in zip(*shapes, strict=False)]
        rows, columns = ([size for size in sizes if size] for sizes in (heights, widths))
        return (t.add(*rows), t.add(*columns)) if len(rows + columns) == len(heights + widths) else None

    def _common(self, sizes: list[t.Term]) -> t.Term | None:
        for size in sizes[1:]:
            self.require(self.fits(sizes[0], size))
        return sizes[0] if sizes else None

    def is_inner(self, dotted: Dotted) -> bool:
        shapes = self.shape(dotted.left), self.shape(dotted.right)
        return all(shape and self.is_one(shape[1]) and not self.is_one(shape[0]) for shape in shapes)

    def _factor(self, term: t.Term) -> list[Size | None]:
        if not isinstance(term, Dotted):
            return [self.shape(term)]
        return [self.shape(t.Transpose(term.left) if self.is_inner(term) else term.left), self.shape(term.right)]

    def _product(self, shapes: list[Size | None]) -> Size | None:
        waiting: list[Size] = []
        for shape in shapes:
            if shape is None:
                return None
            while not self.is_scalar(shape) and waiting and self._meet(waiting[-1][1], shape[0]):
                shape = waiting.pop()[0], shape[1]
            if not self.is_scalar(shape):
                waiting.append(shape)
        self.require(len(waiting) < 2)
        return waiting[0] if waiting else SCALAR

    def _meet(self, columns: t.Term, rows: t.Term) -> bool:
        """In x 1^T y, the ones are not made 1 x 1 just so that two factors fit."""
        return self.is_one(columns) == self.is_one(rows) and self.fits(columns, rows)
