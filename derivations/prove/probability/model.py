"""The random symbols of a step, with what the givens declare of their laws and of their independence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from derivations.terms import (
    Apply,
    Block,
    Definition,
    Expectation,
    ForAll,
    Given,
    Independent,
    Law,
    Moment,
    Node,
    Random,
    Relation,
    Shape,
    Statement,
    Symbol,
    Term,
    Unfolder,
    base_symbol,
    free_symbols,
    walk,
)

from .independence import Fact, Independence


@dataclass(frozen=True, eq=False)
class Source:
    """Symbols that one given declares together. Its law, mean and covariance are conditional on the `parents`."""

    symbols: tuple[Symbol, ...]
    members: tuple[Symbol, ...]  # the indices of a family, which the law may mention
    law: Law | None
    mean: Term | None
    covariance: Term | None
    parents: frozenset[Symbol]
    is_independent: bool  # the members of a family, of each other
    is_identical: bool  # the members of a family have one law
    because: tuple[Given, ...]  # the declaration, then the definitions that it mentions

    @property
    def is_gaussian(self) -> bool:
        return self.law is not None and self.law.name == "normal"

    @property
    def parameters(self) -> tuple[Term, ...]:
        return tuple(each for each in (self.mean, self.covariance) if each) + (self.law.parameters if self.law else ())

    @property
    def detail(self) -> int:
        """How much it says: of two declarations of one symbol, the one that says more is kept."""
        return 8 * (self.law is not None) + 4 * (len(self.symbols) > 1) + len(self.parameters) + self.is_independent


class Model:
    def __init__(self, givens: Sequence[Given]) -> None:
        self._givens = givens
        self._opened = Unfolder(givens)
        declared = [(given, given.statement) for given in givens if isinstance(given.statement, Random)]
        self.random: dict[Symbol, None] = {}  # an ordered set
        self.unexplained: set[Symbol] = set()  # random in a way that no given spells out
        for _, statement in declared:
            if parts := _declared_symbols(statement.variable, self._opened):
                self.random.update(dict.fromkeys(parts))
        solved = [(symbol, given) for given in givens if (symbol := self._made_random(given)) is not None]
        for _, statement in declared:
            self._require_explained(statement.variable)
        declared += [(given, said) for given in givens if (said := self._stated_mean(given.statement))]
        self.sources: dict[Symbol, Source] = {}
        for source in sorted(self._sources(declared), key=lambda each: -each.detail):
            if not any(symbol in self.sources for symbol in source.symbols):
                self.sources.update(dict.fromkeys(source.symbols, source))
        for given, statement in declared:
            for symbol in _declared_symbols(statement.variable, self._opened):
                self.sources.setdefault(symbol, _bare(symbol, given))
        self.sources.update({symbol: _bare(symbol, given) for symbol, given in solved})
        self.independence = Independence(fact for given in givens if (fact := self._fact(given)))

    def _stated_mean(self, statement: Statement) -> Random | None:
        """E[e | x] = m says of e what a declaration with that conditional mean would."""
        match statement:
            case Relation("=", Expectation(Symbol() as variable, given), mean) if variable in self.random and given:
                is_plain = all(isinstance(each, Symbol) and each in self.random for each in given)
                if is_plain and self.random_in(self._opened(mean)) <= set(given):
                    return Random(variable, mean=mean, given=given)
        return None

    def _made_random(self, given: Given) -> Symbol | None:
        """A symbol that is equated to something random is random, though nothing declares it so."""
        statement = given.statement.statement if isinstance(given.statement, ForAll) else given.statement
        if not self.random or not isinstance(statement, Relation) or statement.sign != "=":
            return None
        symbol = base_symbol(statement.lhs)
        if symbol is None or symbol in self.random or not isinstance(symbol.domain, Shape):
            return None
        if any(isinstance(part, Moment) for part in walk(statement.rhs)) or not self.random_in(statement.rhs):
            return None
        if any(isinstance(each.statement, Definition) and each.statement.symbol == symbol for each in self._givens):
            return None
        self.random[symbol] = None
        return symbol

    def _require_explained(self, term: Term) -> None:
        """A combination that is said to be random, while none of its symbols is, must not pass for a constant."""
        if not self.random_in(opened := self._kept(term)):
            self.unexplained.update(symbol for symbol in free_symbols(opened) if isinstance(symbol.domain, Shape))

    def random_in(self, *trees: Node) -> frozenset[Symbol]:
        return frozenset(symbol for tree in trees for symbol in free_symbols(tree) if symbol in self.random)

    def ordered(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """As declared."""
        wanted = set(symbols)
        return [symbol for symbol in self.random if symbol in wanted]

    def _sources(self, declared: list[tuple[Given, Random]]) -> Iterator[Source]:
        for given, statement in declared:
            self._opened = Unfolder(self._givens)
            variable = self._kept(statement.variable)
            symbols = _declared_symbols(variable, lambda term: term)
            if not symbols:
                continue
            members = variable.arguments if isinstance(variable, Apply) else ()
            indices = tuple(each for each in members if isinstance(each, Symbol))
            if len(set(indices)) < len(members) or tuple(i.domain for i in indices) != symbols[0].parameters:
                continue  # about some of the members only
            law = statement.law and Law(statement.law.name, tuple(map(self._opened, statement.law.parameters)))
            mean, covariance = (each and self._opened(each) for each in (statement.mean, statement.covariance))
            if law and law.name == "normal":
                mean, covariance = law.parameters
            conditions = [self._kept(each) for each in statement.given]
            mentioned = [each for each in (law, mean, covariance, *conditions) if each]
            parents = self.random_in(*mentioned)
            is_independent = bool(indices) and statement.members != "unrelated"
            if parents & set(symbols) or not all(self._is_whole(each, indices, is_independent) for each in conditions):
                continue
            if indices and not is_independent and any(parent.parameters for parent in parents):
                continue  # y_i given x_i says nothing of y_i given every x_j
            is_identical = statement.members == "iid" and not any(
                i in free_symbols(m) for i in indices for m in mentioned
            )
            because = (given, *self._opened.used)
            yield Source(symbols, indices, law, mean, covariance, parents, is_independent, is_identical, because)

    def _is_whole(self, condition: Term, indices: tuple[Symbol, ...], is_independent: bool) -> bool:
        """Whether to be given this term is to be given its random symbols."""
        if isinstance(condition, Apply) and condition.symbol in self.random:
            return is_independent and condition.arguments == indices
        return not self.random_in(condition) or bool(whole_symbols(condition))

    def _fact(self, given: Given) -> Fact[Symbol] | None:
        statement = given.statement
        if not isinstance(statement, Independent):
            return None
        conditions = [term for term in map(self._kept, statement.given) if self.random_in(term)]
        if not all(map(whole_symbols, conditions)):
            return None
        parts = [whole_symbols(self._kept(part)) for part in statement.parts]
        if sum(map(len, parts)) != len(frozenset[Symbol]().union(*parts)):
            return None
        return Fact(tuple(parts), self.random_in(*conditions), (given,))

    def _kept(self, term: Term) -> Term:
        """Opened, unless it names a whole family, which has no value to open."""
        return term if isinstance(term, Symbol) and term.parameters else self._opened(term)

    def law_symbols(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """All that the laws of these random symbols depend on, directly or through their parents."""
        found: dict[Symbol, None] = {}
        waiting = self.ordered(symbols)
        while waiting:
            source = self.sources[waiting.pop()]
            mentioned = (each for term in source.parameters for each in free_symbols(term))
            for symbol in (*mentioned, *self.ordered(source.parents)):
                if symbol not in found and symbol not in source.members:
                    found[symbol] = None
                    waiting += self.ordered([symbol])
        return list(found)


def _bare(symbol: Symbol, given: Given) -> Source:
    return Source((symbol,), (), None, None, None, frozenset(), False, False, (given,))


def _declared_symbols(variable: Term, opened: Callable[[Term], Term]) -> tuple[Symbol, ...]:
    match variable if isinstance(variable, Symbol) and variable.parameters else opened(variable):
        case Symbol() as symbol:
            return (symbol,)
        case Apply(symbol):
            return (symbol,)
        case Block(rows) if all(len(row) == 1 and isinstance(row[0], Symbol) for row in rows):
            symbols = tuple(dict.fromkeys(row[0] for row in rows if isinstance(row[0], Symbol)))
            return symbols if len(symbols) == len(rows) else ()
    return ()


def whole_symbols(term: Term) -> frozenset[Symbol]:
    """The symbols of a term that is nothing but them, side by side; otherwise none."""
    parts = [part for part in walk(term) if not isinstance(part, Block)]
    symbols = [part for part in parts if isinstance(part, Symbol)]
    return frozenset(symbols if len(symbols) == len(parts) else ())
