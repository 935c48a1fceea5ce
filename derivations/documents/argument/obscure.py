"""Names whose definition or law was not read.

Such a name stands in a step as a constant, which passes through every derivative, integral and mean. That would prove
false steps, so a step that takes one of these of it gets no verdict.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derivations import terms as t
from derivations.read.formula import Syntax
from derivations.read.meaning import Fact, Reading, head, names
from derivations.read.meaning.names import as_written

from .context import Context
from .forms import obstacle, subjects
from .outline import Said

# In a sentence, § is a formula.
_HAS_A_LAW = re.compile(
    r"((?:§ (?:, |and )?)+)(?:each |both |all )?(?:"
    r"(?:follows?|obeys?|has|have) (?:an?|the) (?:[\w§-]+ ){0,3}(?:distribution|law|density)"
    r"|(?:is|be|are) (?:[\w-]+ ){0,2}(?:[\w-]*distributed|drawn|sampled|gaussians?|normals?|poisson|bernoulli|uniform)"
    r")\b"
)


@dataclass(frozen=True)
class _Meaning:
    is_law: bool
    mentions: tuple[str, ...] | None = None  # None where not even its names are known


class ObscureNames:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._unparsed: dict[str, tuple[_Meaning, int]] = {}  # with the section in which it holds

    def hear(self, said: Said, text: str) -> None:
        """`text` is the sentence with a § for each formula."""
        slots = [word for word in said.words if not isinstance(word, str)]
        for match in _HAS_A_LAW.finditer(text):
            first = text.count("§", 0, match.start())
            for slot in slots[first : first + match[1].count("§")]:
                for chain in said.formulas[slot.key][1][:1]:
                    self._note(chain.sides[0], is_law=True)
        for formula, chains in said.formulas.values():
            for chain in chains:
                if chain.signs and chain.signs[0].text in ("=", ":=", "~") and head(chain.sides[0]):
                    if formula.problem or obstacle(chain.sides[1]):
                        self._note(chain.sides[0], is_law=chain.signs[0].text == "~")

    def _note(self, left: Syntax, *, is_law: bool) -> None:
        self._unparsed.update(dict.fromkeys(subjects(left), (_Meaning(is_law), self.context.section)))

    def held_constant(self, reading: Reading, used: tuple[t.Given, ...]) -> str | None:
        """One that the claim, or a relation that its verdict used, treats as a constant though it may be none."""
        meanings = {
            name: meaning
            for name, (meaning, section) in self._unparsed.items()
            if section == self.context.section and not self.context.introduces(name, "definition")
        }
        meanings.update(pair for fact, _ in reading.dropped for pair in _meanings_in(fact))
        if not meanings:
            return None
        givens = reading.step.givens
        laws = (each.variable for given in givens if isinstance(each := given.statement, t.Random))
        random = {symbol for variable in laws for symbol in t.free_symbols(variable)}
        relations = (given.statement for given in used if isinstance(given.statement, t.Relation | t.ForAll))
        for statement in (reading.step.claim, *relations):
            for part in t.walk(_opened(statement, givens)):
                for body, variables in _operands(part):
                    for symbol in t.free_symbols(body):
                        name = as_written(symbol.name).partition("(")[0]
                        if name in meanings and symbol not in (random if variables is None else variables):
                            if self._may_vary(meanings[name], symbol, body, variables):
                                return name
        return None

    def _may_vary(
        self, meaning: _Meaning, symbol: t.Symbol, body: t.Node, variables: tuple[t.Symbol | None, ...] | None
    ) -> bool:
        if meaning.is_law:
            return variables is None
        calls = (part for part in t.walk(body) if isinstance(part, t.Apply) and part.symbol == symbol)
        shown = {each for call in calls for argument in call.arguments for each in t.free_symbols(argument)}
        hidden = [each.name for each in variables or () if each and each not in shown]
        if variables is not None and not hidden:
            return False
        if meaning.mentions is None or any(self.context.introduces(name, "definition") for name in meaning.mentions):
            return True
        if variables is None:
            return any(self.context.introduces(name, "law") for name in meaning.mentions)
        return not set(hidden).isdisjoint(meaning.mentions)


def _meanings_in(fact: Fact) -> Iterator[tuple[str, _Meaning]]:
    tree = fact.subjects[0].bare
    if fact.role == "definition":
        own = names(tree.parts[0])
        meaning = _Meaning(False, tuple(name for name in names(tree.parts[1]) if name not in own))
        yield from ((name, meaning) for name in subjects(tree.parts[0]))
    elif fact.role == "random" or (fact.role == "hypothesis" and tree.is_a("relation", "~")):
        yield from ((name, _Meaning(True)) for name in subjects(tree.parts[0] if tree.kind == "relation" else tree))


def _opened(statement: t.Statement, givens: tuple[t.Given, ...]) -> t.Node:
    try:
        return t.unfold(statement, givens)
    except (t.IllFormed, t.Unsupported):
        return statement


def _operands(part: t.Node) -> Iterator[tuple[t.Node, tuple[t.Symbol | None, ...] | None]]:
    """What the node lets constants out of, with the variables that it varies, or None for all that is random."""
    if isinstance(part, t.Moment | t.Independent):
        yield part, None
    elif isinstance(part, t.Distributed):
        yield part.term, None
    elif isinstance(part, t.Derivative | t.Integral):
        yield part.body, (t.base_symbol(part.variable),)
    elif isinstance(part, t.Extremum | t.ArgExtremum):
        yield part.body, part.variables
