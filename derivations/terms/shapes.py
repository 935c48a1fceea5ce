"""The shape of each term. A term that has none is ill-formed, and the error says why in the author's symbols."""

from collections.abc import Iterable
from functools import lru_cache

from . import algebra as a
from .build import add, multiply, number
from .conditions import And, Cases, Condition, Not, Or, Relation
from .errors import IllFormed, Unsupported
from .laws import Law
from .node import Node, Term
from .prelude import defined
from .printing import latex
from .probability import nodes as p
from .sizes import shape
from .symbols import ONE, SCALAR, Apply, Cardinality, Constant, Domain, FiniteSet, Number, Range, Shape, Symbol
from .traversal import base_symbol


def describe_shape(of: Shape) -> str:
    return "a scalar" if of.is_scalar else f"{_describe_size(of.rows)} × {_describe_size(of.columns)}"


def _describe_size(size: Term) -> str:
    if isinstance(size, a.Mul) and len(set(size.factors)) == 1:
        return latex(a.Pow(size.factors[0], number(len(size.factors))))
    return f"({latex(size)})" if isinstance(size, a.Add | a.Mul) else latex(size)


def _is(term: Term) -> str:
    return f"`{latex(term)}` is {describe_shape(shape_of(term))}"


@lru_cache(maxsize=16384)
def shape_of(term: Term) -> Shape:
    match term:
        case Number() | Constant() | Cardinality():
            return SCALAR
        case Symbol(name, domain, parameters):
            if parameters:
                raise IllFormed(f"`{name}` stands without its index or argument", term)
            return _shape_in(domain)
        case Apply(symbol, arguments):
            if len(arguments) != len(symbol.parameters):
                raise IllFormed(f"`{symbol.name}` takes {len(symbol.parameters)} indices or arguments", term)
            _require_arguments(symbol, enumerate(arguments))
            return _shape_in(symbol.domain)
        case a.Add(terms):
            return common_shape(terms, "added")
        case a.Neg(argument):
            return shape_of(argument)
        case a.Mul():
            return _associate(term)[1]
        case a.Div(numerator, denominator):
            require_scalars("a denominator", denominator)
            return shape_of(numerator)
        case a.Pow(base, exponent):
            require_scalars("an exponent", exponent)
            return require_square("the base of a power", base)
        case a.Call(function, argument):
            return require_scalars(f"the argument of {function}", argument)
        case a.Notion():
            return shape_of(expanded(term))
        case Cases(branches, otherwise):
            for condition, _ in branches:
                require_condition(condition)
            values = tuple(value for _, value in branches)
            return common_shape(values if otherwise is None else (*values, otherwise), "cases of one value")
        case a.Limit(variable, body, point):
            require_scalars("the variable of a limit", variable, point)
            return shape_of(body)
        case a.Binomial(left, right) | a.Delta(left, right):
            return require_scalars("an argument", left, right)
        case a.Sum(_, body, skip):
            require_scalars("an index", *skip)
            return shape_of(body)
        case a.Product(_, body, skip):
            return require_scalars("a factor of an indexed product", body, *skip)
        case a.Integral(_, body, lower, upper):
            require_scalars("a limit", lower, upper)
            return shape_of(body)
        case a.Derivative(body, variable):
            return _derivative_shape(body, variable)
        case a.At(variable, body, value):
            common_shape((variable, value), "exchanged")
            return shape_of(body)
        case a.Extremum(kind, _, body):
            return require_scalars(f"the argument of {kind}", body)
        case a.ArgExtremum(kind, variables, body):
            require_scalars(f"the argument of arg {kind}", body)
            return shape_of(a.Block(tuple((variable,) for variable in variables)))
        case _ if isinstance(term, p.ProbabilityTerm):
            return _probability_shape(term)
    return _matrix_shape(term)


def _matrix_shape(term: Term) -> Shape:
    match term:
        case a.Transpose(argument):
            return shape_of(argument).transposed
        case a.Inverse(argument):
            return require_square("an inverted matrix", argument)
        case a.Trace(argument) | a.Det(argument):
            require_square(f"the argument of a {'trace' if isinstance(term, a.Trace) else 'determinant'}", argument)
            return SCALAR
        case a.Eigenvalue(of, position):
            require_square("a matrix with eigenvalues", of)
            return require_scalars("an index", position)
        case a.Norm(argument):
            shape_of(argument)
            return SCALAR
        case a.Diag(argument):
            if (length := _length(shape_of(argument))) is not None:
                return Shape(length, length)
            return Shape(require_square("a matrix under diag", argument).rows, ONE)
        case a.Vec(argument):
            inner = shape_of(argument)
            return shape(multiply(inner.rows, inner.columns))
        case a.Kronecker(left, right):
            first, second = shape_of(left), shape_of(right)
            return shape(multiply(first.rows, second.rows), multiply(first.columns, second.columns))
        case a.Hadamard(left, right):
            return common_shape((left, right), "multiplied entry by entry")
        case a.Block():
            return _block_shape(term)
        case a.Identity(size):
            return shape(size, size)
        case a.Zeros(rows, columns):
            return shape(rows, columns)
        case a.Ones(size):
            return shape(size)
        case a.Entry(of, indices):
            if len(indices) != 2 and (len(indices) != 1 or _length(shape_of(of)) is None):
                raise IllFormed(f"{_is(of)}, so its entries do not have {len(indices)} index", term)
            shape_of(of)
            return require_scalars("an index", *indices)
        case a.Column(of, index):
            require_scalars("an index", index)
            return Shape(shape_of(of).rows, ONE)
        case a.Columns(Symbol(domain=Range(first, last)), body) if first == ONE:
            return shape(_require_column("a column of a matrix", body), last)
    raise Unsupported(f"the shape of {type(term).__name__}")


def _probability_shape(term: Term) -> Shape:
    match term:
        case p.Density(law, point):
            require_fits_law(point, law)
            return SCALAR
        case p.Expectation(body):
            return shape_of(body)
        case p.Variance(body):
            length = _require_column("the argument of a variance", body)
            return Shape(length, length)
        case p.Covariance(left, right):
            return Shape(*(_require_column("an argument of a covariance", side) for side in (left, right)))
        case p.Observation(variable, value):
            return common_shape((variable, value), "compared")
        case p.Entropy(body):
            _require_column("the argument of an entropy", body)
            return SCALAR
        case p.Information(_, _, mass, other):
            return require_scalars("a probability", mass, other)
        case p.Probability(parameters=parameters):
            for value in (*(each.value for each in term.settings if each.last is None), *parameters):
                shape_of(value)
            return require_scalars(
                "an index", *(end for each in term.settings for end in (each.index, each.last) if end)
            )
        case p.OverPaths(kind, _, first, last, body):
            require_scalars("an index", first, last)
            return shape_of(body) if kind == "sum" else require_scalars("the argument of max", body)
        case p.Under(_, mass, moment):
            require_scalars("a probability", mass)
            return shape_of(moment)
        case p.Marginal(joint, of, given):
            if len(dict(of + given)) < len(of + given):
                raise Unsupported(f"`{latex(term)}` names one variable twice")
            _require_arguments(joint, of + given)
            return SCALAR
    raise Unsupported(f"the shape of {type(term).__name__}")


def law_shape(law: Law) -> Shape:
    """The shape of a variable that has this law."""
    kinds = law.spec.kinds
    if len(law.parameters) != len(kinds):
        raise IllFormed(f"the {law.name} law takes {len(kinds)} parameters", law)
    role, lengths = f"a parameter of the {law.name} law", {}
    for parameter, kind, spec in zip(law.parameters, kinds, law.spec.parameters, strict=True):
        if kind == "scalar":
            require_scalars(role, parameter)
        else:
            length = _require_column(role, parameter) if kind == "vector" else require_square(role, parameter).rows
            lengths[length] = spec.names[0], parameter
    if len(lengths) > 1:
        raise IllFormed(", but ".join(f"the {name} {_is(each)}" for name, each in lengths.values()), law)
    length = next(iter(lengths), ONE)
    return {"scalar": SCALAR, "vector": Shape(length, ONE), "square": Shape(length, length)}[law.spec.variable]


def require_fits_law(term: Term, law: Law) -> None:
    if shape_of(term) != law_shape(law):
        raise IllFormed(f"{_is(term)}, but a variable with its law is {describe_shape(law_shape(law))}", law)


def expanded(notion: a.Notion) -> Term:
    """The term that a notion of the prelude stands for."""
    return defined(notion, common_shape(notion.arguments, "taken together"))


def require_condition(condition: Condition) -> None:
    match condition:
        case Relation("=" | "!=", lhs, rhs):
            common_shape((lhs, rhs), "compared")
        case Relation(_, lhs, rhs):
            require_scalars("a side of an inequality", lhs, rhs)
        case And(parts) | Or(parts):
            for part in parts:
                require_condition(part)
        case Not(part):
            require_condition(part)


def associate(product: a.Mul) -> Term:
    """The product as nested pairs, in each of which one factor is a scalar or the inner sizes agree."""
    return _associate(product)[0]


@lru_cache(maxsize=4096)
def _associate(product: a.Mul) -> tuple[Term, Shape]:
    scalars: list[Term] = []
    # Matrices that do not fit yet wait, as in A x^T y, where A meets only the scalar that the next two make.
    waiting: list[tuple[Term, Shape]] = []
    for factor in product.factors:
        term, size = factor, shape_of(factor)
        while not size.is_scalar and waiting and waiting[-1][1].columns == size.rows:
            left, left_size = waiting.pop()
            term, size = a.Mul((left, term)), Shape(left_size.rows, size.columns)
        if size.is_scalar:
            scalars.append(term)
        else:
            waiting.append((term, size))
    if len(waiting) > 1:
        (left, left_size), (right, right_size) = waiting[:2]
        raise IllFormed(
            f"`{latex(left)}` is {describe_shape(left_size)} and `{latex(right)}` is {describe_shape(right_size)}, "
            "so they cannot be multiplied",
            product,
        )
    result, size = waiting[0] if waiting else (scalars.pop() if scalars else ONE, SCALAR)
    for scalar in reversed(scalars):
        result = a.Mul((scalar, result))
    return result, size


def common_shape(terms: tuple[Term, ...], verb: str) -> Shape:
    for term in terms[1:]:
        if shape_of(term) != shape_of(terms[0]):
            raise IllFormed(f"{_is(terms[0])} and {_is(term)}, so they cannot be {verb}", term)
    return shape_of(terms[0])


def require_scalars(role: str, *terms: Term) -> Shape:
    for term in terms:
        if not shape_of(term).is_scalar:
            raise IllFormed(f"{role} must be a scalar, but {_is(term)}", term)
    return SCALAR


def require_square(role: str, term: Term) -> Shape:
    if not shape_of(term).is_square:
        raise IllFormed(f"{role} must be square, but {_is(term)}", term)
    return shape_of(term)


def _require_column(role: str, term: Term) -> Term:
    if not shape_of(term).is_column:
        raise IllFormed(f"{role} must be a scalar or a column vector, but {_is(term)}", term)
    return shape_of(term).rows


def _shape_in(domain: Domain) -> Shape:
    return domain if isinstance(domain, Shape) else SCALAR


def _length(of: Shape) -> Term | None:
    return of.rows if of.is_column else of.columns if of.rows == ONE else None


def _set_of(term: Node) -> FiniteSet | None:
    symbol = term.symbol if isinstance(term, Apply) else term
    return symbol.domain if isinstance(symbol, Symbol) and isinstance(symbol.domain, FiniteSet) else None


def _require_arguments(symbol: Symbol, arguments: Iterable[tuple[int, Term]]) -> None:
    for position, argument in arguments:
        domain = symbol.parameters[position]
        if shape_of(argument) != _shape_in(domain):
            raise IllFormed(f"`{symbol.name}` takes {describe_shape(_shape_in(domain))}, but {_is(argument)}", argument)
        if isinstance(domain, FiniteSet) and _set_of(argument) not in (None, domain):
            raise IllFormed(f"`{symbol.name}` takes an element of `{domain.name}`, not `{latex(argument)}`", argument)


def _derivative_shape(body: Term, variable: Term) -> Shape:
    if base_symbol(variable) is None:
        raise Unsupported(f"a derivative by `{latex(variable)}`, which is not a variable")
    of, by = shape_of(body), shape_of(variable)
    if of.is_scalar or by.is_scalar:
        return by if of.is_scalar else of
    if of.is_column and by.is_column:
        return Shape(of.rows, by.rows)
    raise Unsupported(f"a derivative of {describe_shape(of)} by {describe_shape(by)}")


def _block_shape(block: a.Block) -> Shape:
    top = block.rows[0]
    for row in block.rows:
        if len(row) != len(top):
            raise IllFormed("the rows of a matrix have different numbers of entries", block)
        for above, part in zip(top, row, strict=True):
            if shape_of(part).rows != shape_of(row[0]).rows:
                raise IllFormed(f"{_is(row[0])} and {_is(part)}, so they cannot share a row of blocks", part)
            if shape_of(part).columns != shape_of(above).columns:
                raise IllFormed(f"{_is(above)} and {_is(part)}, so they cannot share a column of blocks", part)
    return shape(add(*(shape_of(row[0]).rows for row in block.rows)), add(*(shape_of(part).columns for part in top)))


def is_matrix(term: Term) -> bool:
    """Whether the term is known to have several rows and several columns."""
    try:
        return _length(shape_of(term)) is None
    except (IllFormed, Unsupported):
        return False
