"""Letting declared variables vary. Each gets a twin, bound by the givens that bound it and by no others."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from derivations import terms as t

from ..analysis.subproofs import under
from ..hypotheses import bare, is_equation
from ..probability.densities import implied
from ..translate import Context, Scope


@dataclass(frozen=True)
class Variation:
    scope: Scope
    twins: dict[t.Symbol, t.Symbol]
    constraints: dict[t.Statement, t.Given]  # all that the givens say of the variables, unfolded

    @staticmethod
    def of(scope: Scope, variables: Sequence[t.Symbol]) -> Variation:
        givens, constraints = scope.context.givens, {}
        # An index or an element runs over its whole domain, whatever is given of a free one of that name.
        real = [each for each in variables if isinstance(each.domain, t.Shape)]
        for given in givens:
            stated = implied(given.statement) if isinstance(given.statement, t.Random) else [given.statement]
            for statement in stated:
                if isinstance(bare(statement), t.Relation | t.HasProperty | t.MassFunction):
                    opened = t.unfold(statement, givens)
                    if any(variable in t.free_symbols(opened) for variable in real):
                        constraints[_closed(opened, given)] = given
        twins = {each: t.fresh(replace(each, name=f"{each.name}#"), givens) for each in variables}
        return Variation(scope, twins, constraints)

    def bounds(self) -> dict[t.Statement, t.Given]:
        """The constraints, less the equations that tie the variables to other values.

        Such an equation may be one that a document is solving. To leave it out only widens the range.
        """
        return {each: given for each, given in self.constraints.items() if not self._is_tie(each)}

    def _is_tie(self, statement: t.Statement) -> bool:
        others = [s for s in t.free_symbols(statement) if s not in self.twins and isinstance(s.domain, t.Shape)]
        has_derivative = any(isinstance(part, t.Derivative) for part in t.walk(statement))
        return is_equation(t.Given(statement)) and (
            has_derivative or (bool(others) and not self._leaves_room(statement))
        )

    def _leaves_room(self, equation: t.Statement) -> bool:
        """Whether it has too few entries to fix the variables, as a constraint on a vector has."""
        sides = bare(equation)
        assert isinstance(sides, t.Relation)
        size = t.shape_of(sides.lhs)
        shapes = [t.shape_of(each) for each in self.twins]
        return sides is equation and size.is_column and all(each != size and not each.is_scalar for each in shapes)

    def attempt(
        self, proves: Callable[[Scope], bool], also: Sequence[t.Statement] = (), private: Sequence[t.Symbol] = ()
    ) -> bool:
        """In a context that knows the twins, and `also` as facts."""
        bounds = self.bounds()
        facts = [t.Given(each) for each in (*(t.substitute(each, self.twins) for each in bounds), *also)]

        def run(context: Context) -> bool:
            known = context.ring.signs.count
            return proves(context.scope()) or (context.ring.signs.count != known and proves(context.scope()))

        if holds := under(self.scope, [*self.scope.context.givens, *facts], run, (*self.twins.values(), *private)):
            self.scope.ring.use(bounds.values())
        return holds

    def needs(self, body: t.Term) -> list[t.Statement] | None:
        """What the twins must meet, beyond their bounds, for the body to be defined at them."""
        found: list[t.Statement] = []

        def collects(inner: Scope) -> bool:
            inner.scalar(set_to(body, self.twins))
            twins = set(self.twins.values())
            found.extend(each for each in inner.context.conditions if not twins.isdisjoint(t.free_symbols(each)))
            return True

        return found if self.attempt(collects) else None


def _closed(statement: t.Statement, given: t.Given) -> t.Statement:
    """What the law of a family implies holds for each member."""
    variable = given.statement.variable if isinstance(given.statement, t.Random) else None
    members = (
        [each for each in variable.arguments if isinstance(each, t.Symbol)] if isinstance(variable, t.Apply) else []
    )
    used = tuple(each for each in members if each in t.free_symbols(statement))
    return t.ForAll(used, statement) if used else statement


def set_to(body: t.Term, values: Mapping[t.Symbol, t.Term]) -> t.Term:
    """No value may mention the variables. A moment depends on them through its law too, which only `At` reaches."""
    if not any(isinstance(part, t.Moment) for part in t.walk(body)):
        return t.substitute(body, values)
    if any(variable.parameters for variable in values):
        raise t.Unsupported("a moment as a function of a whole family")
    for variable, value in values.items():
        body = t.At(variable, body, value)
    return body
