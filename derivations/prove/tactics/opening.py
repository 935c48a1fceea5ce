"""Opening a deep chain of definitions from the top. A name that stays closed is just another arbitrary value."""

from collections.abc import Iterator
from functools import cache, lru_cache

from derivations import terms as t
from derivations.terms.budget import budget


def shallow_steps(step: t.Step) -> Iterator[t.Step]:
    """The step without its maximisers' definitions, or all but its latest. Each implies the step."""
    definitions = {each.symbol: each for given in step.givens if isinstance(each := given.statement, t.Definition)}
    if not definitions:
        return
    below = {name: [each for each in t.free_symbols(own) if each != name] for name, own in definitions.items()}
    # A function that stayed closed would pass for a smooth one.
    values = [name for name in definitions if not any(isinstance(each, t.Shape) for each in name.parameters)]

    @cache
    def height(name: t.Symbol) -> int:
        return 1 + max(map(height, below[name]), default=0) if name in below else 0

    @cache
    def varies(name: t.Symbol) -> bool:
        return name in _varying(step) or any(map(varies, below.get(name, ())))

    def is_maximiser(name: t.Symbol) -> bool:
        """Which has no normal form."""
        functions = (each for each in below[name] if each in below and each not in values)
        bodies = (definitions[each].body for each in (name, *functions))
        return any(isinstance(part, t.ArgExtremum) for body in bodies for part in t.walk(body))

    top, most = max(map(height, t.free_symbols(step.claim)), default=0), budget().opened_levels
    choices = [[name for name in values if height(name) <= top - k] for k in range(1, most + 1) if top > most]
    for names in (*choices, list(filter(is_maximiser, values))):
        if closed := {definitions[name] for name in names if not varies(name)}:
            yield t.Step(step.claim, tuple(given for given in step.givens if given.statement not in closed))


@lru_cache(maxsize=1)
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
