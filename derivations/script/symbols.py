"""Declaring sizes, indices, sets, scalars, vectors, matrices and functions."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from derivations import terms as t

from .declaration import Context, Declaration, latex_name, merge
from .expression import Expression, Family, Operand, build, lift, symbol_of

Declared = Any  # an `Expression`, or with `over` a `Family`: a union would need a cast at every use


@dataclass(frozen=True, repr=False)
class Set:
    """A finite set, a range of whole numbers, or the real vectors of one size."""

    domain: t.Domain
    context: Context

    @property
    def size(self) -> Expression:
        if not isinstance(self.domain, t.FiniteSet):
            raise TypeError(f"`{self}` is not a finite set")
        return Expression(t.Cardinality(self.domain), self.context)

    def __repr__(self) -> str:
        return t.latex(self.domain)


def sizes(names: str) -> Any:
    """Whole numbers from 1 up, as `N, d = sizes("N d")`. One name gives one size."""
    made = [declare(name, t.NATURALS, ()) for name in split_names(names)]
    return made[0] if len(made) == 1 else tuple(made)


def finite_set(name: str, size: int | None = None) -> Set:
    """A non-empty set, of any size unless one is given."""
    if size is not None and (not isinstance(size, int) or size < 1):
        raise ValueError(f"the size of {name} must be a whole number from 1 up, not {size!r}")
    domain = t.FiniteSet(latex_name(name), size)
    return Set(domain, (Declaration((domain,), (name,)),))


def integers(first: Operand = 0, last: Operand = None) -> Set:
    """The whole numbers from `first` to `last`, or without end: the times of a sequence, as in `over=integers(0)`."""
    return _range(lift(first), Expression(t.INFINITY, ()) if last is None else lift(last))


def _range(first: Expression, last: Expression) -> Set:
    end = last.term if last.term == t.INFINITY else t.canonical_size(last.term)
    return Set(t.Range(t.canonical_size(first.term), end), merge(first.context, last.context))


def index(names: str, over: Operand, first: Operand = 1) -> Any:
    """An index from `first` to the size `over`, or an element of the set `over`. Several names give several."""
    where = as_set(over, first)
    made = []
    for name in split_names(names):
        symbol = t.Symbol(latex_name(name), where.domain)
        made.append(Expression(symbol, merge(where.context, (Declaration((symbol,), (name,), is_index=True),))))
    return made[0] if len(made) == 1 else tuple(made)


def element(name: str, of: Operand, *, over: Operand = None) -> Declared:
    """A fixed member of a set, such as an observation or, with `over`, one for each index up to that size."""
    where = as_set(of)
    return declare(name, where.domain, where.context, _listed(over))


def scalar(name: str, *, positive: bool = False, over: Operand = None) -> Declared:
    """A real number or, with `over`, one for each index up to that size."""
    return declare(name, t.SCALAR, (), _listed(over), _positive if positive else _nothing)


def vector(name: str, size: Operand, *, over: Operand = None) -> Declared:
    """A real column vector."""
    return matrix(name, size, 1, over=over)


def matrix(
    name: str, rows: Operand, columns: Operand, *properties: t.Property, over: Operand = None, column: str | None = None
) -> Declared:
    """A real matrix with properties such as "positive definite". With `column="u"`, `U[:, k]` is written u_k."""
    height, width = lift(rows), lift(columns)
    domain, context = t.shape(height.term, width.term), merge(height.context, width.context)
    for each in properties:
        require_property(each)
    made = declare(name, domain, context, _listed(over), lambda it: [t.HasProperty(it, each) for each in properties])
    if column is None:
        return made
    if not isinstance(made, Expression):
        raise ValueError("only the columns of a single matrix can be named")
    position = t.Symbol("k", t.Range(t.ONE, domain.columns))
    family = t.Symbol(latex_name(column), t.shape(domain.rows), (position.domain,))
    whole = symbol_of(made)
    statements = (*made.context[-1].statements, t.Definition(family, t.Column(whole, position), (position,)))
    return Expression(whole, merge(context, (Declaration((whole, family), (name, column), statements),)))


def function(name: str, *arguments: Operand, size: Operand = 1, positive: bool = False) -> Declared:
    """An arbitrary function, to real vectors of this size. An argument is a set, a size, or a symbol like it."""
    if not arguments:
        raise ValueError(f"the function {name} needs at least one argument")
    length = lift(size)
    return declare(name, t.shape(length.term), length.context, arguments, _positive if positive else _nothing)


def mass_function(name: str, *arguments: Operand, given: Operand = None) -> Family:
    """Positive, and sums to one over `arguments`. It is called with those, followed by the values of `given`."""
    if not arguments:
        raise ValueError(f"the mass function {name} needs at least one argument")
    conditions = _listed(given)
    sets = [as_set(each) for each in (*arguments, *conditions)]
    bar = len(arguments) if conditions else None
    symbol = t.Symbol(latex_name(name), t.SCALAR, tuple(each.domain for each in sets), subscripts=0, bar=bar)
    declaration = Declaration((symbol,), (name,), (t.MassFunction(symbol, tuple(range(len(arguments)))),))
    return Family(symbol, merge(*(each.context for each in sets), (declaration,)))


def marginal(joint: Family, of: dict[int, Operand], given: dict[int, Operand] | None = None) -> Expression:
    """p(x | z) of a joint p(x, y, z) is `marginal(p, {0: x}, {2: z})`: arguments by position, the rest summed out."""
    values = {**of, **(given or {})}
    if len(values) < len(of) + len(given or {}) or not set(values) <= set(range(len(joint.symbol.parameters))):
        raise ValueError(f"each position must be one of the arguments of `{joint}`, counted from 0, and stand once")

    def make(*parts: t.Term) -> t.Term:
        placed = tuple(zip(values, parts, strict=True))
        return t.Marginal(joint.symbol, placed[: len(of)], placed[len(of) :])

    return build(make, *values.values(), context=joint.context)


def require_property(name: str) -> None:
    if name not in get_args(t.Property):
        raise ValueError(f"{name!r} is none of the properties: {', '.join(get_args(t.Property))}")


def split_names(names: str) -> list[str]:
    """At spaces and commas, but for those within braces, as in LaTeX."""
    if not isinstance(names, str):
        raise TypeError(f"a symbol needs a name, not {names!r}")
    return re.findall(r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^\s,])+", names) or [names]


def as_set(over: Operand, first: Operand = 1) -> Set:
    """A set as it is; the indices up to a size; the domain of any other symbol."""
    if isinstance(over, Set):
        return over
    last, start = lift(over), lift(first)
    if isinstance(last.term, t.Symbol) and not isinstance(last.term.domain, t.Range):
        return Set(last.term.domain, tuple(each for each in last.context if last.term not in each.symbols))
    return _range(start, last)


def _listed(over: Operand) -> tuple[Operand, ...]:
    return () if over is None else tuple(over) if isinstance(over, tuple | list) else (over,)


def _nothing(term: t.Term) -> list[t.Statement]:
    return []


def _positive(term: t.Term) -> list[t.Statement]:
    return [t.Relation(">", term, t.ZERO)]


def declare(
    name: str,
    domain: t.Domain,
    context: Context,
    over: Sequence[Operand] = (),
    facts: Callable[[t.Term], Iterable[t.Statement]] = _nothing,
) -> Declared:
    """A symbol, or a family, of which (or of each member of which) the facts hold. Several names give several."""
    # In a name that is LaTeX, a space may only end a command: `\hat x`.
    if len(names := split_names(name)) > 1 and "\\" not in name:
        return tuple(declare(each, domain, context, over, facts) for each in names)
    sets = [as_set(each) for each in over]
    symbol = t.Symbol(latex_name(name), domain, tuple(each.domain for each in sets))
    arguments = placeholders(symbol)
    statements = list(facts(t.Apply(symbol, arguments) if sets else symbol))
    for each in statements:
        t.require_well_formed(each)
    closed = tuple(t.ForAll(arguments, each) if sets else each for each in statements)
    whole = merge(context, *(each.context for each in sets), (Declaration((symbol,), (name,), closed),))
    return Family(symbol, whole) if sets else Expression(symbol, whole)


def placeholders(family: t.Symbol) -> tuple[t.Symbol, ...]:
    """Bound variables that stand for any arguments of the family."""
    made: list[t.Symbol] = []
    for position, domain in enumerate(family.parameters):
        letters = "ijkl" if isinstance(domain, t.Range) else "stuv"
        made.append(t.fresh(t.Symbol(letters[position % len(letters)], domain), (family, *made)))
    return tuple(made)
