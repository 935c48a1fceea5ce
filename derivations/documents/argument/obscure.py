"""Names whose definition or law was not read.

Such a name stands in a step as a constant, which passes through every derivative, integral and mean. That would prove
false steps, so a step that takes one of these of it gets no verdict.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from derivations import terms as t
from derivations.read.meaning import Reading, names
from derivations.read.meaning.names import as_written

from .context import Context
from .dependence import Dependence, heard_in, shown_in_name, stated_in
from .limits import MOST_FACTS
from .outline import Said
from .trials import Trial

_BARRED = re.compile(r"\\bar\{(.*)\}")
Laws = Mapping[t.Symbol, t.Random]


@dataclass(frozen=True)
class _Operand:
    """What a derivative, a mean or the like lets constants out of."""

    body: t.Node
    variables: tuple[t.Symbol, ...] | None  # what is varied, or None for all that is random
    is_nameless: bool = False  # the text has no letter for the variable, as in f'(2)
    is_sum: bool = False

    @cached_property
    def has_moment(self) -> bool:
        return any(isinstance(part, t.Moment) for part in t.walk(self.body))


class ObscureNames:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._heard: dict[str, tuple[Dependence, int]] = {}  # with the section that said it

    def hear(self, said: Said) -> None:
        self._heard.update((name, (dependence, self.context.section)) for name, dependence in heard_in(said))

    def held_constant(self, trial: Trial) -> str | None:
        """One that the claim, or a relation that its verdict used, treats as a constant though it may be none."""
        if (reading := trial.reading) is None:
            return None
        givens = reading.step.givens
        laws = _laws(givens)
        dropped = dict(pair for fact, _ in reading.dropped for pair in stated_in(fact))
        for subscript in (fact.subjects[0] for fact in trial.attempt.facts if fact.role == "average"):
            dropped |= {symbol.name: Dependence(names(subscript), is_random=True) for symbol in laws}
        used = (given.statement for given in trial.outcome.uses if isinstance(given.statement, t.Relation | t.ForAll))
        operands = (each for statement in (reading.step.claim, *used) for each in _operands(_opened(statement, givens)))
        for operand in operands:
            for symbol in _symbols_behind(operand, laws):
                name = as_written(symbol.name).partition("(")[0]
                known = None if operand.is_sum else dropped.get(name) or self._dependence(name, laws)
                signs = filter(None, (known, _shown_by_spelling(name, symbol, operand, reading)))
                if any(self._may_vary(symbol, dependence, operand, laws) for dependence in signs):
                    return name
        return None

    def _dependence(self, name: str, laws: Laws) -> Dependence | None:
        dependence, section = self._heard.get(name, (None, 0))
        if barred := _BARRED.fullmatch(name):
            if any(symbol.name == barred[1] and symbol.parameters for symbol in laws):
                dependence, section = Dependence((barred[1],)), self.context.section
        if dependence is None:
            return None
        about = [entry for entry in self.context.about(name) if name in entry.subjects]
        is_new = any(
            each.section > section or (each.kind == "definition" and not dependence.is_earlier) for each in about
        )
        return None if is_new else dependence

    def _may_vary(self, symbol: t.Symbol, dependence: Dependence, operand: _Operand, laws: Laws) -> bool:
        if operand.variables is None:
            if symbol in laws or dependence.is_label:
                return False
            sources = self._sources(dependence)
            return dependence.is_random or sources is None or any(self.context.introduces(s, "law") for s in sources)
        if symbol in operand.variables or (dependence.is_random and not operand.has_moment):
            return False
        calls = (part for part in t.walk(operand.body) if isinstance(part, t.Apply) and part.symbol == symbol)
        shown = {each for call in calls for argument in call.arguments for each in t.free_symbols(argument)}
        hidden = [each.name for each in operand.variables if each not in shown]  # f(x) already varies with x
        sources = self._sources(dependence)
        is_open = not operand.is_sum if sources is None else operand.is_nameless and not dependence.is_label
        return any(is_open or name in (sources or ()) for name in hidden)

    def _sources(self, dependence: Dependence) -> list[str] | None:
        """The names that it is made from, and those that they are defined by."""
        if dependence.on is None:
            return None
        sources = list(dependence.on)
        for name in sources:
            definitions = (each for each in self.context.about(name) if each.kind == "definition")
            behind = {other for each in definitions if name in each.subjects for other in each.mentions}
            sources += sorted(behind.difference(sources)) if len(sources) < MOST_FACTS else ()
        return sources


def _laws(givens: tuple[t.Given, ...]) -> Laws:
    return {
        symbol: law
        for given in givens
        if isinstance(law := given.statement, t.Random)
        for symbol in t.free_symbols(law.variable)
        if isinstance(symbol.domain, t.Shape) or symbol == t.base_symbol(law.variable)
    }


def _shown_by_spelling(name: str, symbol: t.Symbol, operand: _Operand, reading: Reading) -> Dependence | None:
    is_function = any(isinstance(each, t.Shape | t.FiniteSet) for each in symbol.parameters)
    may_be_label = not is_function and not operand.is_sum
    is_declared = may_be_label and as_written(symbol.name) not in reading.inferred
    return None if is_declared else shown_in_name(name, may_be_label=may_be_label)


def _opened(statement: t.Statement, givens: tuple[t.Given, ...]) -> t.Node:
    try:
        return t.unfold(statement, givens)
    except (t.IllFormed, t.Unsupported):
        return statement


def _operands(statement: t.Node) -> Iterator[_Operand]:
    parts = list(t.walk(statement))
    nameless = {part.variable for part in parts if isinstance(part, t.At)}
    for part in parts:
        if isinstance(part, t.Moment | t.Independent | t.Distributed):
            yield _Operand(part.term if isinstance(part, t.Distributed) else part, None)
        elif isinstance(part, t.Derivative | t.Integral) and (variable := t.base_symbol(part.variable)):
            yield _Operand(part.body, (variable,), variable in nameless)
        elif isinstance(part, t.Extremum | t.ArgExtremum):
            yield _Operand(part.body, part.variables)
        elif isinstance(part, t.Sum | t.Product):
            yield _Operand(part.body, (part.index,), is_sum=True)


def _symbols_behind(operand: _Operand, laws: Laws) -> list[t.Symbol]:
    """Its symbols, with the parameters of the laws of those whose moments it takes."""
    found = list(t.free_symbols(operand.body))
    for symbol in found if operand.has_moment else ():
        found += [each for each in (t.free_symbols(laws[symbol]) if symbol in laws else ()) if each not in found]
    return found
