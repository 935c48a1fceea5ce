"""Values with the structures that equations beyond the affine most often ask for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import ONE
from ..evaluate.tables import Function, Table
from . import equations as e
from .choices import Choices
from .problem import Declaration
from .structures import orthogonal, structured
from .values import normalised


def special_values(symbol: t.Symbol, present: Any, declaration: Declaration, choices: Choices) -> Iterator[Any]:
    label = symbol.name

    def orthonormal(cell: m.Value) -> m.Value:
        rows, columns = m.size_of(cell)
        whole = m.rows_of(orthogonal(max(rows, columns), label, choices))
        return m.tabulate(rows, columns, lambda i, j: whole[i][j])

    if isinstance(present, Function):
        return
    if declaration.mass is not None:
        levels = {(at, part): choices.positive(label) for key in present.cells for at, part in enumerate(key)}
        independent = {key: m.product(*(levels[each] for each in enumerate(key))) for key in present.cells}
        for weights in (independent, dict.fromkeys(present.cells, ONE)):
            yield replace(present, cells=normalised(weights, declaration.mass))
        return
    if isinstance(present, Table) and present.cells:
        together = orthonormal(m.block([[m.column(m.entries_of(cell)) for cell in present.cells.values()]]))
        members = iter(m.rows_of(m.transpose(together)))
        yield e.map_cells(present, lambda cell: m.like(cell, next(members)))
    yield e.map_cells(present, orthonormal)
    if isinstance(symbol.domain, t.Shape) and symbol.domain.is_square:
        kinds: tuple[t.Property, ...] = ("idempotent", "orthogonal", "diagonal")
        for extra in chain(({kind} for kind in kinds), ({kind, "symmetric"} for kind in kinds[:2])):
            wanted = declaration.properties | extra
            yield e.map_cells(present, lambda cell, own=wanted: structured(m.size_of(cell)[0], own, label, choices))  # type: ignore[misc]
