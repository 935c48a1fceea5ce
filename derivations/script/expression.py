"""Terms as SymPy objects. Building one checks shapes and does no mathematics, so a step keeps both its sides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import sympy

from derivations import terms as t

from .aligning import Alignment
from .declaration import Context, mentioned, merge, needed
from .sentences import givens_of

Operand = Any  # an `Expression`, a whole number, a `Fraction` or a stock SymPy expression


@dataclass(frozen=True, repr=False)
class Claim:
    """A statement about expressions. It has no truth value until it is checked."""

    statement: t.Statement
    context: Context

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"`{self}` is neither true nor false until it is checked, by `check_claim`; write `a < b < c` as two claims"
        )

    def __repr__(self) -> str:
        return t.latex(self.statement)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self}$"


def _operator(make: Callable[[t.Term, t.Term], t.Term], reflected: bool = False) -> Callable[..., "Expression"]:
    def method(self: "Expression", other: Operand) -> "Expression":
        return build(make, other, self) if reflected else build(make, self, other)

    return method


def _ordering(sign: t.Sign) -> Callable[..., Claim]:
    return lambda self, other: relation(sign, self, other)


def _sum(left: t.Term, right: t.Term) -> t.Term:
    return t.Add((*(left.terms if isinstance(left, t.Add) else (left,)), right))


def _factors(term: t.Term) -> tuple[t.Term, ...]:
    return term.factors if isinstance(term, t.Mul) else (term,)


def _product(left: t.Term, right: t.Term) -> t.Term:
    if isinstance(left, t.Neg):  # Python reads -a*b as (-a)*b
        return t.Neg(_product(left.argument, right))
    if left == t.ONE:
        return right
    return t.Mul(_factors(left) + (_factors(right) if t.shape_of(left).is_scalar else (right,)))


def _quotient(top: t.Term, bottom: t.Term) -> t.Term:
    """A matrix or a sum is not set on top of a fraction bar: its divisor goes in front."""
    if isinstance(top, t.Neg):
        return t.Neg(_quotient(top.argument, bottom))
    if not t.shape_of(bottom).is_scalar:
        return t.Div(top, bottom)
    if any(isinstance(each, t.Sum) or not t.shape_of(each).is_scalar for each in _factors(top)):
        return _product(t.Div(t.ONE, bottom), top)
    return t.Div(top, bottom)


def _power(base: t.Term, exponent: t.Term) -> t.Term:
    return t.Inverse(base) if exponent == t.Neg(t.ONE) else t.Pow(base, exponent)


class Expression(sympy.Expr):  # type: ignore[misc]
    """A scalar, a column vector or a matrix, as written. `*` and `@` both multiply, and a 1 x 1 result is a scalar."""

    __slots__ = ("context", "term")
    _op_priority = 100.0  # above every stock class, so that a mixed sum or product comes here
    _iterable = False
    is_number = False
    is_comparable = False
    is_commutative = False  # stock code must not reorder what may be a matrix
    __array_ufunc__ = None
    __iter__ = None

    term: t.Term
    context: Context

    def __new__(cls, term: t.Term, context: Context) -> "Expression":
        t.shape_of(term)
        made: Expression = super().__new__(cls)
        made.term, made.context = term, needed(context, term)
        return made

    def __reduce_ex__(self, protocol: object) -> tuple[type["Expression"], tuple[t.Term, Context]]:
        return Expression, (self.term, self.context)

    def _hashable_content(self) -> tuple[str, frozenset[object]]:
        # SymPy orders its arguments by comparing these, which terms cannot do.
        return repr(self.term), frozenset(sympy.Symbol(repr(each)) for each in self.context)

    def __radd__(self, other: Operand) -> "Expression":
        # Python's `sum` starts from a plain 0.
        return self if type(other) is int and other == 0 else build(_sum, other, self)

    __add__ = _operator(_sum)
    __sub__ = _operator(lambda left, right: _sum(left, t.Neg(right)))
    __rsub__ = _operator(lambda left, right: _sum(left, t.Neg(right)), reflected=True)
    __mul__ = __matmul__ = _operator(_product)
    __rmul__ = __rmatmul__ = _operator(_product, reflected=True)
    __truediv__, __rtruediv__ = _operator(_quotient), _operator(_quotient, reflected=True)
    __pow__, __rpow__ = _operator(_power), _operator(_power, reflected=True)
    __lt__, __le__, __gt__, __ge__ = _ordering("<"), _ordering("<="), _ordering(">"), _ordering(">=")

    def __neg__(self) -> "Expression":
        return build(t.Neg, self)

    def __abs__(self) -> "Expression":
        return Expression(t.Call("abs", self.term), self.context)

    @property
    def T(self) -> "Expression":
        return build(t.Transpose, self)

    @property
    def I(self) -> "Expression":  # noqa: E743
        return build(t.Inverse, self)

    def __float__(self) -> float:
        from .to_numpy import to_numpy  # which is built on this module

        return float(to_numpy(self)())

    # The spellings of SymPy's own matrices.
    def transpose(self) -> "Expression":
        return self.T

    def inv(self) -> "Expression":
        return self.I

    inverse = inv

    def det(self) -> "Expression":
        return build(t.Det, self)

    def trace(self) -> "Expression":
        return build(t.Trace, self)

    def dot(self, other: Operand) -> "Expression":
        return build(_product, self.T, other)

    @property
    def shape(self) -> tuple["Expression", "Expression"]:
        size = t.shape_of(self.term)
        return Expression(size.rows, self.context), Expression(size.columns, self.context)

    @property
    def givens(self) -> tuple[t.Given, ...]:
        return givens_of(self.context)

    def __getitem__(self, key: Any) -> "Expression":
        """Entries count from 1. `A[:, j]` is a column and `A[i, :]` a row."""
        indices = key if isinstance(key, tuple) else (key,)
        if any(isinstance(each, int) and each < 1 for each in indices):
            raise t.IllFormed(f"the entries of `{self}` are counted from 1")
        if any(isinstance(each, slice) and (each != slice(None) or len(indices) == 1) for each in indices):
            raise t.Unsupported(f"a slice of `{self}` is a whole row or column: declare its parts, and use `block`")
        match indices:
            case (slice(start=None, stop=None, step=None), column):
                return build(self._column, column, context=self.context)
            case (row, slice(start=None, stop=None, step=None)):
                return self.T[:, row].T
        return build(lambda of, *at: t.Entry(of, at), self, *indices)

    def _column(self, index: t.Term) -> t.Term:
        for declaration in self.context:
            match declaration.symbols:
                case (matrix, t.Symbol(parameters=(_,)) as columns) if matrix == self.term:
                    return t.Apply(columns, (index,))
        return t.Column(self.term, index)

    def diff(self, *variables: Operand) -> "Expression":
        """The derivative, not yet carried out."""
        if not variables:
            raise TypeError("diff needs the variable")
        result = self
        for variable in variables:
            result = build(t.Derivative, result, variable)
        return result

    def subs(self, old: Any, new: Operand = None) -> "Expression":
        """Replace a symbol, or all those of a mapping at once. It captures no index, and sees through definitions."""
        pairs = [(old, new)] if new is not None else list(old.items() if isinstance(old, Mapping) else old)
        whole, *parts = lifted(self, *(part for pair in pairs for part in pair))
        values = {symbol_of(old): fitted(new, old) for old, new in zip(parts[::2], parts[1::2], strict=True)}
        context = merge(whole.context, *(value.context for value in values.values()))
        for symbol, value in values.items():
            t.shape_of(t.At(symbol, whole.term, value.term))
        for holder in free_through(whole.term, whole.context):
            if isinstance(holder.domain, t.Shape) and (fixed := values.keys() & mentioned(holder.domain)):
                size = min(each.name for each in fixed)
                raise t.Unsupported(f"{size} is a side of {holder.name}: declare that with the size that you mean")
        return Expression(replaced(whole.term, {old: new.term for old, new in values.items()}, whole.context), context)

    def doit(self, *options: object, **hints: object) -> "Expression":
        """Carry out derivatives and moments, and multiply out. The answer is proved equal before it is returned."""
        from .computing import computed_and_proved  # which is built on this module

        return computed_and_proved(self)

    expand = simplify = doit

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        # Stock `diff` and `subs` skip whatever seems not to hold their symbol.
        return {self, *(each.stock for each in self.context if each.stock is not None)}

    @property
    def func(self) -> Callable[[], "Expression"]:
        # Stock code rebuilds an expression as `func(*args)`, and to it this one has no arguments.
        return lambda: self

    def extract_multiplicatively(self, factor: sympy.Basic) -> None:
        """Stock `sin`, `exp` and `log` look for a factor of pi or i, by dividing. None is offered."""

    @property
    def _diff_wrt(self) -> NoReturn:
        # Stock calculus cannot see a symbol within these expressions, and would take them all for constants.
        raise TypeError(f"SymPy's own calculus cannot vary `{self}`: use `grad` or `Integral`, or first `to_sympy`")

    def has(self, *patterns: Any) -> bool:
        inside = free_through(self.term, self.context)
        return any(
            each.term in inside if isinstance(each, Expression) else each in self.free_symbols for each in patterns
        ) or bool(super().has(*patterns))

    def _eval_Integral(self, *limits: object, **hints: object) -> NoReturn:
        raise TypeError(f"SymPy's own calculus cannot see into `{self}`: use `derivations.Integral`, or `to_sympy`")

    def _eval_derivative(self, variable: sympy.Symbol) -> "Expression":
        return self.diff(variable)

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> "Expression":
        return self.subs(old, new) if isinstance(old, Expression) or old in self.free_symbols else self

    def _latex(self, printer: object) -> str:
        return t.latex(self.term)

    _sympystr = _sympyrepr = _latex


@dataclass(frozen=True, repr=False)
class Family:
    """A family or a function: `x[i]` and `phi(y)` are expressions, and `x` and `phi` are not."""

    symbol: t.Symbol
    context: Context

    __iter__ = None

    def __call__(self, *arguments: Operand) -> Expression:
        for argument, domain in zip(arguments, self.symbol.parameters, strict=False):
            if isinstance(argument, int) and isinstance(domain, t.Range):
                first, last = (end.value if isinstance(end, t.Number) else argument for end in domain.fields())
                if not first <= argument <= last:
                    raise t.IllFormed(f"`{self}` has no member {argument}: its index is in `{t.latex(domain)}`")
        return build(lambda *at: t.Apply(self.symbol, at), *arguments, context=self.context)

    def __getitem__(self, key: Any) -> Expression:
        return self(*key) if isinstance(key, tuple) else self(key)

    def __repr__(self) -> str:
        return self.symbol.name

    def _repr_latex_(self) -> str:
        return f"${self}$"


def lift(value: Operand) -> Expression:
    if isinstance(value, Expression):
        return value
    if isinstance(value, Family):
        raise t.IllFormed(f"`{value}` stands without its index or argument", value.symbol)
    from .from_sympy import expression_from  # which is built on this module

    return expression_from(value)


Part = TypeVar("Part", Expression, Claim)


def aligned(*parts: Part) -> list[Part]:
    """With one reading of each stock symbol in them all."""
    if not (align := Alignment(each.context for each in parts)):
        return list(parts)
    return [
        type(each)(*align(each.statement if isinstance(each, Claim) else each.term, each.context)) for each in parts
    ]


def lifted(*operands: Operand) -> list[Expression]:
    return aligned(*map(lift, operands))


def build(make: Callable[..., t.Term], *operands: Operand, context: Context = ()) -> Expression:
    parts = lifted(*operands)
    return Expression(make(*(part.term for part in parts)), merge(context, *(part.context for part in parts)))


def fitted(value: Operand, beside: Expression) -> Expression:
    """The value, with a plain 0 read as the zero of the other's shape."""
    found, size = lift(value), t.shape_of(beside.term)
    if found.term == t.ZERO and not size.is_scalar:
        return Expression(t.Zeros(size.rows, size.columns), beside.context)
    return found


def relation(sign: t.Sign, lhs: Operand, rhs: Operand) -> Claim:
    """Sides that do not fit are left for the checker, which reports the step as ill-formed."""
    left, right = lifted(lhs, rhs)
    right = fitted(right, left)
    left = fitted(left, right)
    return Claim(t.Relation(sign, left.term, right.term), merge(left.context, right.context))


def symbol_of(value: Operand) -> t.Symbol:
    symbol = value.symbol if isinstance(value, Family) else lift(value).term
    if not isinstance(symbol, t.Symbol):
        raise TypeError(f"`{value}` is not a symbol")
    return symbol


def replaced(term: t.Term, values: Mapping[t.Symbol, t.Term], context: Context) -> t.Term:
    """Substitution that also reaches the symbols which the term holds only through a definition."""
    through = [
        t.Given(each.definition)
        for each in context
        if each.definition is not None
        and each.definition.symbol not in values
        and any(symbol in values for symbol in free_through(each.definition.symbol, context))
    ]
    opened = opened_in(term, through)
    if any(isinstance(part, t.Moment) for part in t.walk(t.unfold(opened, givens_of(context)))):
        laws = [each for declaration in context for each in declaration.statements if isinstance(each, t.Random)]
        for symbol in (symbol for law in laws for symbol in free_through(law, context) if symbol in values):
            raise t.Unsupported(f"a moment depends on {symbol.name} through a law: compute it before you substitute")
    return t.substitute(opened, values)


def free_through(tree: t.Node, context: Context) -> tuple[t.Symbol, ...]:
    """The free symbols of the tree, and those of the definitions behind it."""
    definitions = {each.definition.symbol: each.definition for each in context if each.definition is not None}
    found = list(t.free_symbols(tree))
    for symbol in found:
        if symbol in definitions:
            found += [each for each in t.free_symbols(definitions[symbol]) if each not in found]
    return tuple(found)


def opened_in(term: t.Term, definitions: list[t.Given]) -> t.Term:
    return t.unfold(term, definitions) if definitions else term
