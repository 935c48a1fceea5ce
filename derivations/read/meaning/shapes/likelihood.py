"""How unlikely each form is for an undeclared name: what its use, its font and its letter weigh."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from derivations import terms as t

from .. import customs
from ..resolve.entities import Scope
from ..usage import Use
from .drafts import OPEN, Bars, ByRow, Choice, Inner, Slope, Subscripted, TwoNorm
from .inference import Form
from .rules import arguments_of

Costs = Mapping[Form, float]
DEMOTION = 6.0  # a smaller form makes almost anything fit, and proves only a special case

_OVERLOADING = 3.5  # as of the entropy h(X) of vectors of two lengths
_SCALAR, _COLUMN, _ROW, _MATRIX = Form.SCALAR, Form.COLUMN, Form.ROW, Form.MATRIX
_BY_NOUN: dict[str, Costs] = {
    "scalar": {_SCALAR: 0},
    "vector": {_COLUMN: 0, _ROW: 1.5},
    "row": {_ROW: 0},
    "matrix": {_MATRIX: 0},
    "square": {Form.SQUARE: 0},
    "covariance": {Form.SQUARE: 0},
}
_PLAIN: Costs = {_SCALAR: 0, _COLUMN: 1, _MATRIX: 2, _ROW: 3}
_AMONG_ARRAYS = [{**_PLAIN, _COLUMN: cost} for cost in (0.5, 0.75)]  # a Latin letter, and a Greek one
_CHOICE: list[Costs] = [{_SCALAR: 0, _COLUMN: 2}, {_COLUMN: 0, _SCALAR: 0.5}]  # for an index, and for a time
_TUPLE: Costs = {_ROW: 0, _COLUMN: 0.5}


class Likelihoods:
    def __init__(self, statements: Iterable[t.Statement], scope: Scope) -> None:
        self.scope = scope
        self.turned: set[t.Term] = set()  # transposed as they stand
        self._arrays: set[t.Term] = set()  # in what is transposed, or under a trace or a norm
        self._differentiated: set[t.Term] = set()  # as they stand, like a loss
        self._entries: dict[t.Term, int] = {}
        self._twins: dict[t.Term, t.Term] = {}  # for the family x_t, the x that stands alone
        self._has_matrices = False
        self._costs: dict[t.Term, Costs] = {}
        self._likeliest: dict[t.Term, Form] = {}
        for statement in statements:
            for part in _telling(statement):
                self._notice(part)

    @cached_property
    def _has_bold_matrices(self) -> bool:
        """Where matrices are set in bold, a plain capital is a number."""
        return any(customs.is_bold(name) and customs.is_capital(name) for name in self.scope.usage.named(Use.TURNED))

    def _notice(self, part: t.Node) -> None:
        match part:
            case t.Transpose(inner) | t.Trace(inner) | t.Det(inner) | t.Norm(inner) | TwoNorm(inner) | t.Column(inner):
                self._mark(inner)
                if isinstance(part, t.Transpose) and (symbol := _own_symbol(inner)):
                    self.turned.add(symbol)
            case t.HasProperty(inner) | t.Notion("softmax" | "logsumexp" | "1-norm", (inner,)) | ByRow(inner):
                self._mark(inner)
            case Inner(left, right) | t.Hadamard(left, right):
                self._mark(left)
                self._mark(right)
            case Subscripted(whole, _, member, True):
                self._twins[member.symbol] = whole
            case Subscripted(whole, indices) | t.Entry(whole, indices) if symbol := _own_symbol(whole):
                self._entries[symbol] = len(indices)
            case t.Symbol(domain=t.Shape() as shape) if shape != OPEN:
                self._has_matrices |= not shape.is_column
            case t.Inverse(t.Symbol(name)) | Bars(t.Symbol(name)):
                self._has_matrices |= customs.is_capital(name)
            case t.Derivative(body) if symbol := _own_symbol(body):
                self._differentiated.add(symbol)
            case t.Identity():
                self._has_matrices = True

    def _mark(self, term: t.Node) -> None:
        self._has_matrices = True
        match term:
            case t.Symbol() | t.Apply():
                self._arrays.add(term.symbol if isinstance(term, t.Apply) else term)
            case Subscripted(_, _, member, is_timed):
                self._arrays.update([member.symbol] * is_timed)
            case t.Add() | t.Neg() | t.Inverse() | t.Norm():
                for part in t.children(term):
                    self._mark(part)
            case t.Mul((*_, inner)) | t.Div(inner) | t.Sum(_, inner) | t.Expectation(inner) | t.Derivative(_, inner):
                self._mark(inner)
            case Slope(call, positions):
                self._mark(arguments_of(call)[positions[0]])

    def __call__(self, term: t.Term) -> Costs:
        if term not in self._costs:
            self._costs[term] = (
                self._of_symbol(term)
                if isinstance(term, t.Symbol)
                else _CHOICE[term.is_timed]
                if isinstance(term, Choice)
                else _TUPLE
            )
        return self._costs[term]

    def likeliest(self, term: t.Term) -> Form:
        if (form := self._likeliest.get(term)) is None:
            form = self._likeliest[term] = next(iter(self(term)))
        return form

    def _of_symbol(self, symbol: t.Symbol) -> Costs:
        entity = self.scope.entity_of(symbol)
        if entity and entity.noun in _BY_NOUN:
            return _BY_NOUN[entity.noun]
        if isinstance(shape := getattr(self._twins.get(symbol), "domain", OPEN), t.Shape) and shape != OPEN:
            return {_SCALAR if shape.is_scalar else _COLUMN if shape.is_column else _MATRIX: 0}
        opaque = self.scope.opaque.get(symbol.name)
        costs = self._by_look(symbol, opaque.like if opaque else symbol.name, bool(opaque))
        is_unary = len(symbol.parameters) == (symbol.subscripts or 0) + 1
        if is_unary and not opaque and symbol.name in customs.ACTIVATIONS:
            return {**costs, Form.ENTRYWISE: costs[_COLUMN] / 2 + 0.1}
        is_function = len(symbol.parameters) > (symbol.subscripts or 0) and set(symbol.parameters) == {OPEN}
        return {**costs, Form.OVERLOADED: _OVERLOADING} if is_function and not opaque else costs

    def _by_look(self, symbol: t.Symbol, name: str, is_opaque: bool) -> Costs:
        is_capital = customs.is_capital(name) and not customs.is_set_name(name)
        is_random = self.scope.is_random(name) or self.scope.usage.has(Use.AVERAGED, name)
        is_data = self._entries.get(symbol) == 1 and customs.is_operator_like(customs.stem(name))
        if symbol in self._entries and (is_data or symbol not in self._arrays):
            scalar = DEMOTION if customs.is_bold(name) else 1
            if self._entries[symbol] == 2:
                return {_MATRIX: 0, _SCALAR: scalar}
            return {_COLUMN: 0, _MATRIX: 0.5 if is_capital and scalar > 1 else 2, _SCALAR: scalar}
        if symbol in self._arrays or customs.is_bold(name):
            first, second = (_MATRIX, _COLUMN) if is_capital and not is_random else (_COLUMN, _MATRIX)
            is_shown = symbol in self.turned or customs.is_bold(name)
            return {first: 0, second: 1.25, _ROW: 2.25 if is_capital else 1.5, _SCALAR: DEMOTION if is_shown else 1.75}
        is_function = len(symbol.parameters) > (symbol.subscripts or 0) and not is_opaque
        if customs.letter_of(name) in customs.SQUARE_MATRICES and not is_function:
            return {_MATRIX: 0, _SCALAR: 3}
        is_plain = self._has_bold_matrices or (name in customs.DIFFERENCES and bool(symbol.parameters))
        if is_capital and (symbol in self._differentiated or (is_plain and not is_function and not is_random)):
            return {_SCALAR: 0, _MATRIX: 0.75, _COLUMN: 1}
        if is_capital and not is_function and self._has_matrices:
            return {_COLUMN: 0, _MATRIX: 1, _SCALAR: 1.1} if is_random else {_MATRIX: 0, _SCALAR: 0.75, _COLUMN: 1.25}
        return _AMONG_ARRAYS[name.startswith("\\")] if self._has_matrices else _PLAIN


_TELLING = (
    *(t.Transpose, t.Trace, t.Det, t.Norm, TwoNorm, t.Column, t.HasProperty, t.Notion, ByRow, Inner, t.Hadamard),
    *(Subscripted, t.Entry, t.Symbol, t.Inverse, Bars, t.Identity, t.Derivative),
)


@lru_cache(maxsize=2048)
def _telling(statement: t.Statement) -> tuple[t.Node, ...]:
    parts = (part for part in t.walk(statement) if isinstance(part, _TELLING))
    return tuple(part for part in parts if getattr(part, "domain", None) != OPEN)


def _own_symbol(term: t.Term) -> t.Symbol | None:
    return term.symbol if isinstance(term, t.Apply) else term if isinstance(term, t.Symbol) else None
