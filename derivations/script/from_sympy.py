"""Stock SymPy expressions as terms, in the form in which SymPy left them. Every symbol is taken to be real."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from numbers import Integral
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations import terms as t

from .aligning import ANY_INDEX
from .declaration import Context, Declaration, latex_name, merge
from .expression import Claim, Expression, Family, lift, relation

_CALLS = {getattr(sympy, spec.sympy): name for name, spec in t.FUNCTIONS.items()}
# What has no term of its own, by its definition.
_DEFINED: dict[type, Callable[..., sympy.Basic]] = {
    sympy.loggamma: lambda x: sympy.log(sympy.gamma(x)),
    sympy.beta: lambda a, b: sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b),
}
_PAIRWISE = {sympy.Max: "larger", sympy.Min: "smaller"}
_CONNECTIVES: dict[type, type[t.And | t.Or]] = {sympy.And: t.And, sympy.Or: t.Or}
_OPERATIONS: dict[type, Callable[..., t.Term]] = {
    sympy.Transpose: t.Transpose,
    sympy.Trace: t.Trace,
    sympy.Determinant: t.Det,
    sympy.Identity: t.Identity,
    sympy.ZeroMatrix: t.Zeros,
    sympy.binomial: t.Binomial,
    sympy.KroneckerDelta: t.Delta,
}
_CONSTANTS = {sympy.pi: t.PI, sympy.E: t.Call("exp", t.ONE), sympy.oo: t.INFINITY, -sympy.oo: t.Neg(t.INFINITY)}
_SIGNS: dict[str, t.Sign] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_BOUNDS: dict[str, t.Sign] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_PROPERTIES: dict[str, t.Property] = {
    "invertible": "invertible",
    "symmetric": "symmetric",
    "positive_definite": "positive definite",
    "orthogonal": "orthogonal",
    "diagonal": "diagonal",
}


def expression_from(value: Any) -> Expression:
    return expressions_from(value)[0]


def expressions_from(*values: Any) -> list[Expression]:
    """Converted together, so that a symbol which is a size or a limit in one is a whole number in all."""
    stock = [_as_sympy(value) for value in values]
    return list(map(_Reader(stock).expression, stock))


def claims_from(*values: Any) -> list[Claim]:
    """Likewise for claims: ours as they are, and SymPy's relations and `Q.symmetric(A)` and the like."""
    reader = _Reader([value for value in values if isinstance(value, sympy.Basic)])
    return [reader.claim(value) for value in values]


def _as_sympy(value: Any) -> sympy.Basic:
    if isinstance(value, Family):
        return lift(value)
    if isinstance(value, Integral | Fraction | float | sympy.Basic | sympy.MatrixBase) and not isinstance(value, bool):
        return sympy.sympify(value, strict=True)
    if isinstance(value, bool):
        raise TypeError(f"{value} is not an expression: `==` compares how two are written, and `Eq` makes a claim")
    if isinstance(value, Claim):
        raise TypeError(f"`{value}` is a claim, where an expression is needed")
    raise TypeError(f"{value!r} is not an expression, but of type {type(value).__name__}")


class _Reader:
    def __init__(self, expressions: list[sympy.Basic]) -> None:
        self.context: Context = ()
        self._bound: dict[sympy.Basic, t.Symbol] = {}
        self._families: dict[sympy.Basic, t.Symbol] = {}
        parts = [part for expression in expressions for part in sympy.preorder_traversal(expression)]
        sides = [side for part in parts if isinstance(part, sympy.MatrixExpr) for side in part.shape]
        limits = [limit for part in parts if isinstance(part, sympy.Sum | sympy.Product) for limit in part.limits]
        members = [part for part in parts if isinstance(part, sympy.Indexed)]
        sides += [end for _, *ends in limits for end in ends] + [each for part in members for each in part.indices]
        self._whole = {symbol for side in sides for symbol in sympy.sympify(side).free_symbols}
        self._reach: dict[tuple[sympy.Basic, int], set[sympy.Basic]] = {}
        for member in members:
            for position, index in enumerate(member.indices):
                ranges = {limit[1:] for limit in limits if limit[0] == index} or {index}
                self._reach.setdefault((member.base, position), set()).update(ranges)

    def expression(self, stock: sympy.Basic) -> Expression:
        return stock if isinstance(stock, Expression) else Expression(self.term(stock), self.context)

    def claim(self, value: Any) -> Claim:
        if isinstance(value, Claim):
            return value
        if isinstance(value, sympy.core.relational.Relational):
            return relation(_SIGNS[value.rel_op], self.expression(value.lhs), self.expression(value.rhs))
        if isinstance(value, sympy.AppliedPredicate) and str(value.function.name) in _PROPERTIES:
            subject = self.expression(value.arguments[0])
            return Claim(t.HasProperty(subject.term, _PROPERTIES[str(value.function.name)]), subject.context)
        if isinstance(value, sympy.AppliedPredicate) and str(value.function.name) in _BOUNDS:
            return relation(_BOUNDS[str(value.function.name)], self.expression(value.arguments[0]), 0)
        if isinstance(value, sympy.And | list | tuple):
            raise TypeError(f"`{value}` is several claims: pass each as an argument of its own")
        if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
            raise TypeError(f"the claim has already been evaluated to {value}: write it with `derivations.Eq`")
        raise TypeError(f"`{value}` is not a claim, such as `Eq(a, b)` or `a <= b`")

    def term(self, stock: sympy.Basic) -> t.Term:
        match stock:
            case Expression():
                self.context = merge(self.context, stock.context)
                if any(each.stock in self._bound for each in stock.context):
                    raise t.Unsupported(f"a stock sum or product binds a symbol of `{stock}`: use `derivations.Sum`")
                return stock.term
            case sympy.Float():
                raise TypeError(f"{float(stock)} is a float, and not exact: write `x / 3` or `Fraction(1, 3)`")
            case sympy.Rational():
                return t.number(Fraction(stock.p, stock.q))
            case sympy.Symbol():
                return self._bound.get(stock) or self._scalar(stock)
            case sympy.MatrixSymbol():
                return self._declare(stock, t.Symbol(latex_name(stock.name), t.shape(*map(self.term, stock.shape))))
            case sympy.Indexed():
                return self._member(stock)
            case MatrixElement():
                whole = self.term(stock.parent)
                return (
                    whole
                    if t.shape_of(whole).is_scalar
                    else t.Entry(whole, (self.term(stock.i + 1), self.term(stock.j + 1)))
                )
            case sympy.Add():
                return t.Add(tuple(map(self.term, stock.args)))
            case sympy.Mul():
                return self._product(stock)
            case sympy.Pow() | sympy.MatPow():
                return self._power(stock)
            case sympy.Sum() | sympy.Product():
                return self._binder(stock)
            case sympy.Integral() | sympy.Derivative():
                return self._calculus(stock)
        return self._other(stock)

    def _other(self, stock: sympy.Basic) -> t.Term:
        if stock in _CONSTANTS:
            return _CONSTANTS[stock]
        if type(stock) in _CALLS and len(stock.args) == 1:
            return t.Call(_CALLS[type(stock)], self.term(stock.args[0]))
        if (name := type(stock).__name__) in t.PRELUDE and getattr(sympy, name, None) is type(stock):
            return t.Notion(name, tuple(map(self.term, stock.args)))
        if type(stock) in _PAIRWISE:
            return reduce(lambda *pair: t.Notion(_PAIRWISE[type(stock)], pair), map(self.term, stock.args))
        if isinstance(stock, sympy.Piecewise):
            return self._cases(stock)
        if type(stock) in _DEFINED:
            return self.term(_DEFINED[type(stock)](*stock.args))
        if isinstance(stock, sympy.polygamma) and stock.args[0] == 0:
            return t.Call("digamma", self.term(stock.args[1]))
        if isinstance(stock, sympy.OneMatrix):
            rows, columns = (t.Ones(self.term(side)) for side in stock.shape)
            return rows if stock.cols == 1 else t.Mul((rows, t.Transpose(columns)))
        if type(stock) in _OPERATIONS and len(stock.args) <= 2:
            return _OPERATIONS[type(stock)](*map(self.term, stock.args))
        if isinstance(stock, sympy.KroneckerProduct | sympy.HadamardProduct):
            pair = t.Kronecker if isinstance(stock, sympy.KroneckerProduct) else t.Hadamard
            result, *rest = map(self.term, stock.args)
            for factor in rest:
                result = pair(result, factor)
            return result
        if isinstance(stock, sympy.BlockMatrix | sympy.MatrixBase):
            grid = stock.blocks if isinstance(stock, sympy.BlockMatrix) else stock
            return t.Block(tuple(tuple(map(self.term, row)) for row in grid.tolist()))
        if isinstance(stock, sympy.core.function.AppliedUndef):
            arguments = tuple(map(self.term, stock.args))
            function = t.Symbol(latex_name(stock.name), t.SCALAR, tuple(map(t.shape_of, arguments)))
            if set(stock.func.default_assumptions.items()) - set(sympy.Dummy(real=True).assumptions0.items()):
                raise t.Unsupported(f"assumptions on the function {stock.name}: declare it with `function`")
            self.context = merge(self.context, (Declaration((function,), (stock.name,)),))
            return t.Apply(function, arguments)
        raise t.Unsupported(f"SymPy's {type(stock).__name__} has no counterpart here: {stock}")

    def _cases(self, stock: sympy.Piecewise) -> t.Term:
        branches = tuple((self._condition(when), self.term(value)) for value, when in stock.args if when != sympy.true)
        last, when = stock.args[-1]
        return t.Cases(branches, self.term(last) if when == sympy.true else None)

    def _condition(self, stock: sympy.Basic) -> t.Condition:
        if isinstance(stock, sympy.core.relational.Relational):
            return t.Relation(_SIGNS[stock.rel_op], self.term(stock.lhs), self.term(stock.rhs))
        if type(stock) in _CONNECTIVES:
            return _CONNECTIVES[type(stock)](tuple(map(self._condition, stock.args)))
        raise t.Unsupported(f"SymPy's {type(stock).__name__} is no condition here: {stock}")

    def _declare(self, stock: sympy.Basic, symbol: t.Symbol, *statements: t.Statement) -> t.Symbol:
        self.context = merge(self.context, (Declaration((symbol,), (stock.name,), statements, stock=stock),))
        return symbol

    def _name(self, stock: sympy.Symbol) -> str:
        # Two dummies of one name are different symbols.
        name = latex_name(stock.name)
        taken = {each.symbols[0].name for each in self.context if each.stock != stock}
        while isinstance(stock, sympy.Dummy) and name in taken:
            name += "'"
        return name

    def _scalar(self, stock: sympy.Symbol) -> t.Symbol:
        if stock.is_integer or stock in self._whole:
            if not (stock in self._whole or stock.is_nonnegative) or stock.is_nonpositive:
                raise t.Unsupported(f"the integer {stock} may be negative: declare it positive or nonnegative")
            first = t.ZERO if stock.is_nonnegative and not stock.is_positive else t.ONE
            _require_understood(stock, integer=True, **{"nonnegative" if first == t.ZERO else "positive": True})
            return self._declare(stock, t.Symbol(self._name(stock), t.Range(first, t.INFINITY)))
        symbol = t.Symbol(self._name(stock))
        return self._declare(stock, symbol, *_bounds(stock, symbol))

    def _member(self, stock: sympy.Indexed) -> t.Term:
        """A family runs over the one range that its index has everywhere, or else over all the whole numbers."""
        base, indices = stock.base, tuple(map(self.term, stock.indices))
        ranges = tuple(
            index.domain
            if index in self._bound.values()
            and isinstance(index, t.Symbol)
            and len(self._reach.get((base, position), ())) == 1
            and not set(t.free_symbols(index.domain)) & set(self._bound.values())
            else ANY_INDEX
            for position, index in enumerate(indices)
        )
        family = self._families.setdefault(base, t.Symbol(latex_name(base.name), t.SCALAR, ranges))
        anywhere = tuple(t.Symbol(f"i_{position}", each) for position, each in enumerate(family.parameters, 1))
        bounds = _bounds(base, t.Apply(family, anywhere))
        return t.Apply(self._declare(base, family, *(t.ForAll(anywhere, each) for each in bounds)), indices)

    def _product(self, stock: sympy.Mul) -> t.Term:
        first, *rest = stock.args
        if first.is_Rational and first.is_negative:
            return t.Neg(t.multiply(self.term(-first), *map(self.term, rest)))
        return t.Mul(tuple(map(self.term, stock.args)))

    def _power(self, stock: sympy.Pow) -> t.Term:
        base = self.term(stock.base)
        if stock.exp == -1:
            return t.Inverse(base)
        if stock.exp == sympy.S.Half and t.shape_of(base).is_scalar:
            return t.Call("sqrt", base)
        return t.Pow(base, self.term(stock.exp))

    def _binder(self, stock: sympy.Sum) -> t.Term:
        *inner, (index, first, last) = stock.limits
        body = stock.func(stock.function, *inner) if inner else stock.function
        if isinstance(index, sympy.Idx):
            body, index = body.xreplace({index: index.label}), index.label
        if first == 0 and any(entry.has(index) for entry in body.atoms(MatrixElement)):
            # SymPy counts entries from 0, and terms from 1.
            body, first, last = body.xreplace({index: index - 1}), first + 1, last + 1
        ends = [end if end == t.INFINITY else t.canonical_size(end) for end in map(self.term, (first, last))]
        bound = t.fresh(t.Symbol(latex_name(index.name), t.Range(*ends)), self._bound.values())
        outer, self._bound = self._bound, {**self._bound, index: bound}
        term = self.term(body)
        self._bound = outer
        return (t.Sum if isinstance(stock, sympy.Sum) else t.Product)(bound, term)

    def _calculus(self, stock: sympy.Basic) -> t.Term:
        term = self.term(stock.args[0])
        for limit in stock.args[1:]:
            variable = self.term(limit[0])
            if isinstance(stock, sympy.Derivative) and limit[1].is_Integer:
                for _ in range(limit[1]):
                    term = t.Derivative(term, variable)
            elif isinstance(stock, sympy.Integral) and len(limit) == 3 and isinstance(variable, t.Symbol):
                term = t.Integral(variable, term, self.term(limit[1]), self.term(limit[2]))
            else:
                raise t.Unsupported(f"an integral needs limits, and a derivative a whole order: {stock}")
        return term


def _bounds(stock: sympy.Basic, term: t.Term) -> list[t.Statement]:
    for assumption, sign in _BOUNDS.items():
        if stock.assumptions0.get(assumption):
            _require_understood(stock, **{assumption: True})
            return [t.Relation(sign, term, t.ZERO)]
    _require_understood(stock, real=True)
    return []


def _require_understood(stock: sympy.Basic, **understood: bool) -> None:
    """An assumption that was dropped in silence would let a true claim be refuted."""
    known = sympy.Dummy(**understood).assumptions0
    if lost := sorted(name for name, value in stock.assumptions0.items() if known.get(name) != value):
        raise t.Unsupported(f"the assumptions on {stock} have no counterpart here: {', '.join(lost)}")
