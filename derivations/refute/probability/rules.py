"""One rule for each term of probability."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product
from typing import TYPE_CHECKING, Any

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import spend
from ..arithmetic.scalars import sign
from ..evaluate import moments
from . import thresholds
from .entropies import entropy
from .laws import law_at

if TYPE_CHECKING:
    from ..evaluate.scope import Scope


def _paths(scope: Scope, term: t.OverPaths) -> Iterator[Scope]:
    fixed = {scope.whole(index): scope.value(value) for index, value in term.fixed}
    if len(fixed) < len(term.fixed):
        raise t.Unsupported("a path that is held twice at one place")
    free = [at for at in range(scope.whole(term.first), scope.whole(term.last) + 1) if at not in fixed]
    for values in product(map(fmpq, scope.points(term.family.domain)), repeat=len(free)):
        table = scope.value(term.family)
        spend(len(free))
        for at, value in (*fixed.items(), *zip(free, values, strict=True)):
            table.cell((at,))  # raises if there is no such member
            table = table.changed((at,), value)
        yield scope.bind({term.family: table})


def _over_paths(scope: Scope, term: t.OverPaths) -> m.Value:
    values = (each.value(term.body) for each in _paths(scope, term))
    return reduce(m.add if term.kind == "sum" else lambda a, b: a if sign(a - b) >= 0 else b, values)


RULES: dict[type[t.Term], Callable[[Scope, Any], m.Value]] = {
    t.Density: lambda s, x: law_at(s, x.law).density(s.value(x.point)),
    t.Expectation: thresholds.expectation,
    t.Variance: lambda s, x: moments.covariance(s, x.body, x.body, x.given),
    t.Covariance: lambda s, x: moments.covariance(s, x.left, x.right, x.given),
    t.Entropy: entropy,
    t.OverPaths: _over_paths,
}
