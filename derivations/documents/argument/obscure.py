"""Names whose definition or law was not read.

Such a name stands in a step as a constant, which passes through every derivative, integral and mean. That would prove
false steps, so a step that takes one of these of it gets no verdict.
"""

import re
from collections.abc import Iterator, Mapping

from derivations import terms as t
from derivations.read.meaning import Reading
from derivations.read.meaning.names import as_written

from .context import Context
from .dependence import Dependence, heard_in, stated_in
from .limits import MOST_FACTS
from .outline import Said

_BARRED = re.compile(r"\\bar\{(.*)\}")
Varied = tuple[t.Symbol | None, ...] | None  # the variables of a derivative or the like, or None for all that is random


class ObscureNames:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._heard: dict[str, tuple[Dependence, int]] = {}  # with the section that said it

    def hear(self, said: Said, text: str) -> None:
        self._heard.update((name, (dependence, self.context.section)) for name, dependence in heard_in(said, text))

    def held_constant(self, reading: Reading, used: tuple[t.Given, ...]) -> str | None:
        """One that the claim, or a relation that its verdict used, treats as a constant though it may be none."""
        givens = reading.step.givens
        laws = {
            symbol: law
            for given in givens
            if isinstance(law := given.statement, t.Random)
            for symbol in t.free_symbols(law.variable)
            if isinstance(symbol.domain, t.Shape) or symbol == t.base_symbol(law.variable)
        }
        dropped = dict(pair for fact, _ in reading.dropped for pair in stated_in(fact))
        relations = (given.statement for given in used if isinstance(given.statement, t.Relation | t.ForAll))
        for statement in (reading.step.claim, *relations):
            parts = list(t.walk(_opened(statement, givens)))
            nameless = {part.variable for part in parts if isinstance(part, t.At)}  # as in f'(2)
            for body, varied in (operand for part in parts for operand in _operands(part)):
                for symbol in _symbols_behind(body, laws):
                    name = as_written(symbol.name).partition("(")[0]
                    dependence = dropped.get(name) or self._dependence(name, laws)
                    if dependence and symbol not in (laws if varied is None else varied):
                        hidden = _hidden_from(symbol, body, varied)
                        if self._may_vary(dependence, hidden, is_nameless=not nameless.isdisjoint(hidden or ())):
                            return name
        return None

    def _dependence(self, name: str, laws: Mapping[t.Symbol, t.Random]) -> Dependence | None:
        dependence, section = self._heard.get(name, (None, 0))
        if barred := _BARRED.fullmatch(name):
            if any(symbol.name == barred[1] and symbol.parameters for symbol in laws):
                dependence, section = Dependence((barred[1],)), self.context.section
        if dependence is None:
            return None
        about = [entry for entry in self.context.about(name) if name in entry.subjects]
        is_new = any(entry.kind == "definition" or entry.section > section for entry in about)
        return None if is_new else dependence

    def _may_vary(self, dependence: Dependence, varied: Varied, *, is_nameless: bool) -> bool:
        if dependence.is_random or varied == ():
            return varied is None
        if dependence.on is None or is_nameless:
            return True
        sources = list(dependence.on)
        for name in sources:
            definitions = (each for each in self.context.about(name) if each.kind == "definition")
            behind = {other for each in definitions if name in each.subjects for other in each.mentions}
            sources += sorted(behind.difference(sources)) if len(sources) < MOST_FACTS else ()
        if varied is None:
            return any(self.context.introduces(name, "law") for name in sources)
        return any(each and each.name in sources for each in varied)


def _opened(statement: t.Statement, givens: tuple[t.Given, ...]) -> t.Node:
    try:
        return t.unfold(statement, givens)
    except (t.IllFormed, t.Unsupported):
        return statement


def _operands(part: t.Node) -> Iterator[tuple[t.Node, Varied]]:
    """What the node lets constants out of, with what it varies."""
    if isinstance(part, t.Moment | t.Independent):
        yield part, None
    elif isinstance(part, t.Distributed):
        yield part.term, None
    elif isinstance(part, t.Derivative | t.Integral):
        yield part.body, (t.base_symbol(part.variable),)
    elif isinstance(part, t.Extremum | t.ArgExtremum):
        yield part.body, part.variables


def _symbols_behind(body: t.Node, laws: Mapping[t.Symbol, t.Random]) -> list[t.Symbol]:
    """Its symbols, with the parameters of the laws of those whose moments it takes."""
    found = list(t.free_symbols(body))
    if any(isinstance(part, t.Moment) for part in t.walk(body)):
        for symbol in found:
            found += [each for each in (t.free_symbols(laws[symbol]) if symbol in laws else ()) if each not in found]
    return found


def _hidden_from(symbol: t.Symbol, body: t.Node, varied: Varied) -> Varied:
    """f(x) already varies with x."""
    calls = (part for part in t.walk(body) if isinstance(part, t.Apply) and part.symbol == symbol)
    shown = {each for call in calls for argument in call.arguments for each in t.free_symbols(argument)}
    return varied and tuple(each for each in varied if each not in shown)
