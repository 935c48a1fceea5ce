"""The givens, sorted by how they are met: by drawing a symbol aptly, by building a joint law, or by solving."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from derivations import terms as t

from ..evaluate.givens import as_floor, is_unbounded
from ..evaluate.indices import Linear, highest
from ..evaluate.joint import random_symbols
from ..evaluate.scope import Named, dependencies, is_endless, with_followed
from . import rewriting
from .declarations import Bound, Role, applied_to, has_surface, is_function, roles_in
from .declarations import Declaration as Declaration
from .recurrences import followed, recurrences_among

Rectangle = tuple[t.Symbol, t.Symbol]  # the numbers of rows and of columns of a matrix, where they are two sizes


@dataclass(eq=False)
class Condition:
    """A given, unfolded, that an instance is checked against."""

    statement: t.Statement
    label: str
    written: t.Statement
    declares: t.Symbol | None = None  # the symbol that is drawn so as to meet it
    normalises: bool = False  # it is part of being a mass function, and needs a check only once that is changed

    def __post_init__(self) -> None:
        variables, self.core = rewriting.unquantified(self.statement)
        self.is_equation = isinstance(self.core, t.Relation) and self.core.sign == "="
        self.is_over_reals = any(isinstance(each.domain, t.Shape) for each in variables)


@lru_cache(maxsize=16384)
def named_in(tree: t.Node) -> tuple[Named, ...]:
    """The free symbols and the finite sets, with those in the domains of symbols, each after what its domain needs."""
    found: list[Named] = [each for symbol in t.symbols_in(tree) for each in _sets_in(symbol)]
    found += [part if isinstance(part, t.FiniteSet) else part.of for part in t.walk(tree) if isinstance(part, _SETS)]
    for symbol in t.free_symbols(tree):
        found += [*(each for domain in (symbol.domain, *symbol.parameters) for each in named_in(domain)), symbol]
    found += [
        each
        for symbol in t.symbols_in(tree)
        if isinstance(symbol.domain, t.Shape) and not symbol.domain.is_scalar
        for each in named_in(symbol.domain)
    ]
    return tuple(dict.fromkeys(found))


_SETS = t.FiniteSet | t.Cardinality


def _sets_in(symbol: t.Symbol) -> list[t.FiniteSet]:
    return [domain for domain in (symbol.domain, *symbol.parameters) if isinstance(domain, t.FiniteSet)]


def is_size(name: Named) -> bool:
    return isinstance(name, t.FiniteSet) or (not name.parameters and is_endless(name.domain))


class Problem:
    """Everything about a list of givens that does not change from one instance to the next."""

    def __init__(self, givens: Sequence[t.Given], wanted: Iterable[t.Node] = ()) -> None:
        """`wanted` are unfolded terms or statements whose symbols must get values too."""
        self.declarations: dict[t.Symbol, Declaration] = defaultdict(Declaration)
        self.conditions: list[Condition] = []
        self.laws: dict[t.Symbol, t.Random] = {}
        self.roles: dict[t.Symbol, set[Role]] = defaultdict(set)
        self.independences: list[tuple[t.Statement, str]] = []
        self.failures: Counter[Hashable] = Counter()  # of the solver's dear moves
        self.has_no_sizes = False  # a search for sizes that meet the givens has failed, and is not worth repeating
        self._unfold = t.Unfolder(givens)
        self._defined = {each.statement.symbol for each in givens if isinstance(each.statement, t.Definition)}
        statements = [(each.statement, each.label or _quoted(each.statement)) for each in givens]
        for statement, label in statements:
            if isinstance(core := rewriting.unquantified(statement)[1], t.Random):
                self._add_law(self._unfold(core), label)
        self.random = frozenset(self.laws)
        for statement, _ in statements:
            self._note_shape(statement)
        for statement, label in statements:
            self._add(statement, label)
        self._bound_constants()
        self._complete_laws()
        laws = list(dict.fromkeys(self.laws.values()))
        self.parameters = frozenset(each for law in laws for each in rewriting.law_symbols(law)) - self.random
        trees = [*wanted, *self.laws, *self.declarations, *(each.statement for each in self.conditions)]
        trees += [each for law in laws for each in rewriting.law_symbols(law)]
        trees += [statement for statement, _ in self.independences]
        self._unroll(trees)
        names = dict.fromkeys(name for tree in trees for name in named_in(tree))
        self.sizes = [name for name in names if is_size(name) and name not in self.random]
        ordered = self._in_order(name for name in names if isinstance(name, t.Symbol))
        self.symbols = [symbol for symbol in ordered if symbol not in self.sizes]
        shapes = dict.fromkeys(each.domain for each in self.symbols if isinstance(each.domain, t.Shape))
        self.rectangles: list[Rectangle] = [
            (rows, columns)
            for rows, columns in (each.fields() for each in shapes if not each.is_square)
            if rows in self.sizes and columns in self.sizes
        ]
        self.size_conditions = [each for each in self.conditions if set(named_in(each.statement)) <= set(self.sizes)]
        self.conditions = [each for each in self.conditions if each not in self.size_conditions]
        self.has_endless_conditions = any(is_unbounded(each.statement) for each in self.conditions if not each.declares)
        self.constrained = frozenset(s for each in self.conditions + self.size_conditions for s in self.needs(each))
        self.constrained |= {symbol for symbol, each in self.declarations.items() if each != Declaration()}

    def needs(self, condition: Condition) -> frozenset[t.Symbol]:
        return with_followed(dependencies(condition.statement, self.random, self.parameters), self.follows)

    def _unroll(self, trees: Sequence[t.Node]) -> None:
        """Takes the recurrences out of the conditions, and notes how far endless families must be drawn."""
        self.reaches: list[Linear] = []
        families = any(each.parameters for tree in trees for each in t.free_symbols(tree))
        parts = dict.fromkeys(part for tree in (trees if families else ()) for part in t.walk(tree))
        masses = {symbol for symbol, each in self.declarations.items() if each.mass is not None}
        for symbol, role in roles_in(parts, masses):
            self.roles[symbol].add(role)
        for part in (each for each in parts if isinstance(each, t.Apply)):
            indices = (
                index for index, on in zip(part.arguments, part.symbol.parameters, strict=True) if is_endless(on)
            )
            self.reaches += filter(None, map(highest, indices))
        self.varied = frozenset(each for part in parts for each in _varied_by(part))
        statements = [each.statement for each in self.conditions if families and not each.declares]
        found = recurrences_among(statements, masses | self.random, self.varied)
        self.recurrences, self.follows = list(found.values()), followed(found.values())
        self.conditions = [each for each in self.conditions if each.statement not in found]

    @property
    def has_inequalities(self) -> bool:
        """That may hold with nothing to spare."""
        signs = [
            getattr(each.core, "sign", "<=") for each in self.conditions if not isinstance(each.core, t.HasProperty)
        ]
        return any(each[0] in "<>" for each in signs + [rule.sign for rule in self.recurrences])

    def is_shaped(self, symbol: t.Symbol) -> bool:
        own = self.declarations.get(symbol, Declaration())
        is_wanted = bool(own.traits) or Role.BOUNDED in self.roles.get(symbol, ())
        return is_wanted and has_surface(symbol) and own.mass is None

    def _note_shape(self, statement: t.Statement) -> None:
        """What a function must be built to meet. All of it is checked again, as a condition."""
        variables, core = rewriting.unquantified(statement)
        reals = [each for each in variables if isinstance(each.domain, t.Shape)]
        if isinstance(core, t.FunctionHas) and core.function not in self._defined:
            if self._may_precede(core.constant or t.ZERO, core.function):
                self.declarations[core.function].traits.append(self._unfold(core))
        elif reals and isinstance(core, t.Relation) and core.sign not in ("=", "!="):
            floor = as_floor(opened := self._unfold(statement))
            if floor is None or t.free_symbols(floor.limit):
                for function in applied_to(reals, opened):
                    self.roles[function].add(Role.BOUNDED)
            if floor and has_surface(floor.function):
                own = self.declarations[floor.function]
                match floor.limit:
                    case t.Apply(floor.function, (point,)) if self._may_precede(point, floor.function):
                        own.optimum = point, floor.side
                    case limit if self._may_precede(limit, floor.function):
                        own.floor = limit, floor.side

    def _may_precede(self, term: t.Term, symbol: t.Symbol) -> bool:
        needed = self._in_order(t.free_symbols(self._unfold(term)))
        return symbol not in needed and self.random.isdisjoint(needed)

    def _bound_constants(self) -> None:
        """They are positive, and no function is more strongly convex than it is smooth."""
        for symbol, own in list(self.declarations.items()):
            constants = [(each.property, each.constant) for each in own.traits if each.constant is not None]
            bounds = [t.Relation(">", each, t.ZERO) for _, each in constants if t.free_symbols(each)]
            for (first, low), (second, high) in product(constants, repeat=2):
                bounds += [t.Relation("<=", low, high)] * ((first, second) == ("strongly convex", "smooth"))
            for bound in bounds:
                self._add_condition(bound, bound, f"what is said of `{symbol.name}`")

    def _add_law(self, law: t.Random, label: str) -> None:
        symbols = random_symbols(law)
        earlier = [self.laws[each] for each in symbols if each in self.laws]
        if symbols and all(rewriting.says_nothing(each) for each in earlier):
            self.laws |= dict.fromkeys(symbols, law)
        elif law not in earlier:
            for statement in rewriting.as_claims(law):
                self.conditions.append(Condition(statement, label, statement))
            if law.members != "unrelated" and earlier != [law]:
                self.conditions.append(Condition(law, label, law))  # which nothing can check

    def _complete_laws(self) -> None:
        for condition in self.conditions:
            self.laws |= rewriting.with_stated_moment(self.laws, condition.core)
        for law in dict.fromkeys(self.laws.values()):
            for statement in rewriting.parameter_bounds(law):
                if self.random.isdisjoint(t.free_symbols(statement)):
                    self._add_condition(statement, statement, f"the law of `{t.latex(law.variable)}`")

    def _add(self, statement: t.Statement, label: str) -> None:
        match rewriting.unquantified(statement)[1]:
            case t.Definition() | t.Random():
                pass
            case t.Independent():
                self.independences.append((self._unfold(statement), label))
            case t.MassFunction(symbol, positions) as mass:
                drawn = symbol not in self._defined and self.declarations[symbol].mass is None
                if drawn:
                    self.declarations[symbol].mass = positions
                if not (drawn and is_function(symbol)):
                    for part in rewriting.mass_conditions(mass):
                        self.conditions.append(
                            Condition(self._unfold(part), label, part, symbol if drawn else None, drawn)
                        )
            case _:
                written = rewriting.for_every_element(statement)
                self._add_condition(rewriting.without_roots(self._unfold(written)), written, label)

    def _add_condition(self, statement: t.Statement, written: t.Statement, label: str) -> None:
        if any(each.statement == statement for each in self.conditions):
            return
        symbol = self._declare(*rewriting.unquantified(statement))
        # A function keeps within its bounds by construction, at all the points that no check could visit.
        if symbol is None or not is_function(symbol):
            self.conditions.append(Condition(statement, label, written, symbol))

    def _declare(self, variables: tuple[t.Symbol, ...], statement: t.Statement) -> t.Symbol | None:
        match statement:
            case t.HasProperty(term, name) if not isinstance(term, t.Entry):
                if (symbol := _subject(term, variables)) and not is_function(symbol):
                    self.declarations[symbol].properties.add(name)
                    return symbol
            case t.Relation("<" | "<=" | ">" | ">=" as sign, lhs, rhs):
                for term, limit, above in ((lhs, rhs, sign[0] == ">"), (rhs, lhs, sign[0] == "<")):
                    if (symbol := _subject(term, variables)) and self._may_bound(symbol, limit, variables):
                        own = self.declarations[symbol]
                        (own.lower if above else own.upper).append(Bound(limit, len(sign) == 1))
                        return symbol
        return None

    def _may_bound(self, symbol: t.Symbol, limit: t.Term, variables: tuple[t.Symbol, ...]) -> bool:
        others = t.free_symbols(limit)
        if is_function(symbol):
            return not others and self.declarations[symbol].mass is None and not self.is_shaped(symbol)
        if is_size(symbol) and not all(map(is_size, others)):
            return False
        return self.random.isdisjoint(others) and not {symbol, *variables} & set(self._in_order(others))

    def _in_order(self, symbols: Iterable[t.Symbol]) -> list[t.Symbol]:
        """These and all that their domains and bounds mention, each after what it needs."""
        ordered: dict[t.Symbol, None] = {}

        def visit(symbol: t.Symbol) -> None:
            if symbol not in ordered:
                own = self.declarations.get(symbol, Declaration())
                for tree in (symbol.domain, *symbol.parameters, *own.terms):
                    for other in t.free_symbols(tree):
                        visit(other)
                ordered[symbol] = None

        for symbol in symbols:
            visit(symbol)
        return list(ordered)


@lru_cache(maxsize=4096)
def _quoted(statement: t.Statement) -> str:
    return f"`{t.latex(statement)}`"


def _varied_by(part: t.Node) -> tuple[t.Symbol, ...]:
    """What it binds or differentiates by, as a whole."""
    if isinstance(part, t.Derivative):
        return (by,) if (by := t.base_symbol(part.variable)) and not by.parameters else ()
    return () if isinstance(part, t.ForAll) else t.bound_symbols(part)


def _subject(term: t.Term, variables: tuple[t.Symbol, ...]) -> t.Symbol | None:
    """The symbol that `term` is, or of which it is every member or entry."""
    whole, places = (term.of, term.indices) if isinstance(term, t.Entry) else (term, ())
    subject, indices = (whole.symbol, places + whole.arguments) if isinstance(whole, t.Apply) else (whole, places)
    general = len(set(indices)) == len(indices) and set(indices) <= set(variables)
    return subject if isinstance(subject, t.Symbol) and general and subject not in variables else None
