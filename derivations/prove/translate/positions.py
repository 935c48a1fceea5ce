"""Places along an axis of a matrix. Blocks split an axis into parts, and a Kronecker product pairs two axes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from derivations import terms as t

from ..form import Index, Poly


@dataclass(frozen=True)
class Stack:
    sizes: tuple[t.Term, ...]
    parts: tuple[Layout, ...]


@dataclass(frozen=True)
class Grid:
    sizes: tuple[t.Term, ...]  # of the slow axis, then of the fast one
    parts: tuple[Layout, ...]


Layout = Stack | Grid | None


@dataclass(frozen=True)
class Within:
    sizes: tuple[t.Term, ...]
    part: int
    inner: Position


@dataclass(frozen=True)
class Pair:
    sizes: tuple[t.Term, ...]
    slow: Position
    fast: Position


Position = Index | Poly | Within | Pair


def indices_of(*positions: Position) -> tuple[Index, ...]:
    """The generic indices that positions run over."""
    found: tuple[Index, ...] = ()
    for position in positions:
        if isinstance(position, Index) and position.value is None:
            found += (position,)
        elif isinstance(position, Within):
            found += indices_of(position.inner)
        elif isinstance(position, Pair):
            found += indices_of(position.slow, position.fast)
    return found


def merged(*layouts: Layout) -> Layout:
    """The coarsest layout that refines them all. Where there is none, the first must do, and may fail later."""
    known = [layout for layout in layouts if layout is not None]
    if len(known) < 2:
        return known[0] if known else None
    alike = [layout for layout in known if type(layout) is type(known[0]) and layout.sizes == known[0].sizes]
    parts = zip(*(layout.parts for layout in alike), strict=True)
    return type(known[0])(known[0].sizes, tuple(merged(*each) for each in parts))


def grid(slow: t.Term, fast: t.Term, slow_layout: Layout, fast_layout: Layout) -> Layout:
    if t.ONE in (slow, fast):
        return fast_layout if slow == t.ONE else slow_layout
    return Grid((slow, fast), (slow_layout, fast_layout))


def _stack(sizes: list[t.Term], layouts: list[Layout]) -> Layout:
    return layouts[0] if len(sizes) == 1 else Stack(tuple(sizes), tuple(layouts))


@lru_cache(maxsize=8192)
def layouts(term: t.Term) -> tuple[Layout, Layout]:
    """Of the rows and of the columns."""
    size = t.shape_of(term)
    if size.is_scalar:
        return None, None
    match term:
        case t.Add(parts):
            return common_layouts(*parts)
        case t.Hadamard(left, right):
            return common_layouts(left, right)
        case t.Neg(inner) | t.Div(inner) | t.Sum(_, inner) | t.Integral(_, inner) | t.At(_, inner):
            return layouts(inner)
        case t.Expectation(inner):
            return layouts(inner)
        case t.Mul():
            product = t.associate(term)
            if not isinstance(product, t.Mul) or len(product.factors) != 2:
                return layouts(product)
            left, right = product.factors
            return layouts(right) if t.shape_of(left).is_scalar else (layouts(left)[0], layouts(right)[1])
        case t.Transpose(inner):
            return layouts(inner)[1], layouts(inner)[0]
        case t.Inverse(inner) | t.Pow(inner) | t.Variance(inner) | t.Diag(inner):
            both = merged(*layouts(inner))
            return both, None if size.is_column else both
        case t.Covariance(left, right):
            return layouts(left)[0], layouts(right)[0]
        case t.Derivative(inner) if not t.shape_of(inner).is_scalar:
            return layouts(inner)
        case t.Column(inner) | t.Columns(_, inner):
            return layouts(inner)[0], None
        case t.Vec(inner):
            own = t.shape_of(inner)
            return grid(own.columns, own.rows, layouts(inner)[1], layouts(inner)[0]), None
        case t.Kronecker(left, right):
            a, b = t.shape_of(left), t.shape_of(right)
            down = grid(a.rows, b.rows, layouts(left)[0], layouts(right)[0])
            return down, grid(a.columns, b.columns, layouts(left)[1], layouts(right)[1])
        case t.Block(rows):
            heights, widths = block_sizes(term)
            down = _stack(list(heights), [common_layouts(*row)[0] for row in rows])
            return down, _stack(list(widths), [common_layouts(*column)[1] for column in zip(*rows, strict=True)])
        case t.ArgExtremum(_, variables):
            return layouts(t.Block(tuple((variable,) for variable in variables)))
    return None, None


def common_layouts(*terms: t.Term) -> tuple[Layout, Layout]:
    return merged(*(layouts(term)[0] for term in terms)), merged(*(layouts(term)[1] for term in terms))


def block_sizes(block: t.Block) -> tuple[tuple[t.Term, ...], tuple[t.Term, ...]]:
    heights = tuple(t.shape_of(row[0]).rows for row in block.rows)
    return heights, tuple(t.shape_of(part).columns for part in block.rows[0])
