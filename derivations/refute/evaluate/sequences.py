"""Families with endlessly many members, each of which has a value: they settle, or follow a recurrence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flint import fmpq

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import HALF, ONE, ZERO, Scalar, Undefined, spend
from ..arithmetic.scalars import absolute, power, sign, whole
from .tables import Key, PastHorizon, Table

if TYPE_CHECKING:
    from .scope import Scope

_STRIDE = 6  # members are computed this far apart first, which keeps the stack shallow


@dataclass(frozen=True)
class Settled(Table):
    """Past its last cell along an endless index, it stays as it is there, or else halves at each step."""

    lasts: tuple[int | None, ...] = ()
    halving: frozenset[int] = frozenset()  # the positions of those indices

    def _beyond(self, arguments: Sequence[Scalar]) -> m.Value:
        key, scale = [], ONE
        for at, (index, last) in enumerate(zip(arguments, self.lasts, strict=True)):
            if last is not None and sign(index - last) > 0:
                key.append(last)
                scale = scale * power(HALF, index - last) if at in self.halving else scale
            else:
                key.append(whole(index))
        return m.multiply(scale, super().cell(tuple(key)))

    def cell(self, key: Key) -> m.Value:
        return self.cells[key] if key in self.cells else self._beyond(list(map(fmpq, key)))

    def at(self, arguments: Sequence[m.Value]) -> m.Value:
        return super().at(arguments) if all(type(each) is fmpq for each in arguments) else self._beyond(arguments)

    def changed(self, key: Key, value: m.Value) -> Table:
        if any(last is not None and index >= last for index, last in zip(key, self.lasts, strict=True)):
            raise PastHorizon("a member of an endless family cannot be varied without all that follow it")
        return super().changed(key, value)


@dataclass(frozen=True, eq=False)
class Recurrence:
    """For all values of the variables, `family(variable + shift, ...) sign body`."""

    family: t.Symbol
    places: tuple[tuple[t.Symbol, int], ...]  # a variable and a shift for each index
    sign: t.Sign
    body: t.Term
    time: int  # the position of the index along which it runs
    is_forward: bool

    @property
    def variables(self) -> list[t.Symbol]:
        return [variable for variable, _ in self.places]

    def covers(self, scope: Scope, key: Key) -> bool:
        places = zip(self.places, key, strict=True)
        return all(scope.contains(variable.domain, index - shift) for (variable, shift), index in places)


@dataclass(frozen=True, kw_only=True)
class Unrolled(Settled):
    """Its cells are the members that the recurrence leaves free. The others follow, and move with what they mention."""

    rule: Recurrence
    slacks: dict[Key, Scalar] = field(default_factory=dict)  # by what share of itself a bound is missed

    def slack(self, key: Key) -> Scalar:
        return self.slacks.get(key, HALF if self.rule.sign in ("<", ">") else ZERO)


def applied(scope: Scope, term: t.Apply) -> m.Value:
    table, arguments = scope.value(term.symbol), [scope.value(each) for each in term.arguments]
    return member(scope, table, tuple(map(whole, arguments))) if type(table) is Unrolled else table.at(arguments)


def member(scope: Scope, table: Unrolled, key: Key) -> m.Value:
    rule = table.rule
    home = scope.outermost(scope.needs(rule.family))
    if (found := home.known.get((rule, key))) is None:
        if key in table.cells or not rule.covers(home, key):
            return table.cell(key)
        found = home.known[rule, key] = _next(home, table, key)
    return found


def _next(scope: Scope, table: Unrolled, key: Key) -> m.Value:
    rule = table.rule
    spend(16)
    earlier = tuple(index - _STRIDE * (at == rule.time) for at, index in enumerate(key))
    if rule.is_forward and rule.covers(scope, earlier):
        member(scope, table, earlier)
    for (variable, shift), index in zip(rule.places, key, strict=True):
        scope = scope.at(variable, index - shift)
    bound = scope.value(rule.body)
    if not (slack := table.slack(key)):
        return bound
    if rule.sign in ("<", ">") and not sign(bound):
        raise Undefined("a strict bound that is zero")
    return bound + absolute(bound) * slack * (1 if rule.sign[0] == ">" else -1)
