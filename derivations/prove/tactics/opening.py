"""Opening a deep chain of definitions from the top. A name that stays closed is just another arbitrary value."""

from collections.abc import Iterator
from functools import cache

from derivations import terms as t
from derivations.terms.budget import budget


def shallow_steps(step: t.Step) -> Iterator[t.Step]:
    """The step without all but its latest definitions, for a few meanings of "latest". Each implies the step."""
    definitions = {each.symbol: each for given in step.givens if isinstance(each := given.statement, t.Definition)}
    if len(definitions) <= budget().opened_levels:
        return
    below = {name: [each for each in t.free_symbols(own) if each != name] for name, own in definitions.items()}
    # A function that stayed closed would pass for a smooth one.
    functions = {name for name in definitions if any(isinstance(each, t.Shape) for each in name.parameters)}
    varying = _varying(step) | functions

    @cache
    def height(name: t.Symbol) -> int:
        return 1 + max(map(height, below[name]), default=0) if name in below else 0

    @cache
    def varies(name: t.Symbol) -> bool:
        return name in varying or any(map(varies, below.get(name, ())))

    top = max(map(height, t.free_symbols(step.claim)), default=0)
    for levels in range(1, budget().opened_levels + 1) if top > budget().opened_levels else ():
        closed = {own for name, own in definitions.items() if height(name) <= top - levels and not varies(name)}
        if closed:
            yield t.Step(step.claim, tuple(given for given in step.givens if given.statement not in closed))


def _varying(step: t.Step) -> set[t.Symbol]:
    """Derivatives, moments and binders see through a definition, so one that mentions their variables must be open."""
    found: set[t.Symbol] = set()
    for part in t.walk(step):
        found.update(t.bound_symbols(part))
        if isinstance(part, t.Derivative | t.Random):
            found.update(t.free_symbols(part.variable))
        elif isinstance(part, t.Proportional):
            found.update(part.variables)
        elif isinstance(part, t.Independent | t.Distributed | t.MassFunction):
            found.update(t.free_symbols(part))
    return found
