"""What each name is: by the facts where they say it, and otherwise by its use and by custom."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from derivations import terms as t
from derivations.records import record

from ...formula import Syntax, bold
from .. import customs
from ..facts import Fact, Noun
from ..names import Head, head, names, plain_name
from ..shapes.drafts import OPEN, extent
from ..spelling import spelled
from ..usage import Usage, Use


class Kind(Enum):
    VALUE = auto()  # a number, an array, a size, or an index or element that is fixed
    FAMILY = auto()
    FUNCTION = auto()


@dataclass
class Entity:
    """A letter may name one of each kind at once, as x, x_i and x(t). Only resolving changes an entity."""

    kind: Kind
    symbol: t.Symbol
    origin: Fact
    is_declared: bool = False  # its shape is stated or follows from a definition
    noun: Noun | None = None
    is_random: bool = False
    is_bounded: bool = False  # a hypothesis confines it
    heading: Head | None = None  # of a function, the left side of its definition
    members: tuple[int, ...] = ()  # the arguments of that which are members, x_i, so that it depends on the index
    of_sample: bool = False  # its definition speaks of the members of one of its arguments


@record
class Opaque:
    """Notation that is not read."""

    written: str
    cause: str
    like: str  # the name whose look tells its shape, if any
    is_loose: bool  # it may depend on more than the letters in it


@dataclass
class Scope:
    usage: Usage
    values: dict[str, Entity] = field(default_factory=dict)
    families: dict[str, Entity] = field(default_factory=dict)
    functions: dict[tuple[str, str | int], Entity] = field(default_factory=dict)  # by name, and by key or arity
    sets: dict[str, t.Domain] = field(default_factory=dict)
    ranges: dict[str, t.Domain] = field(default_factory=dict)  # of letters that stand for every index: "i = 1, ..., n"
    tuples: dict[str, tuple[Syntax, ...]] = field(default_factory=dict)  # theta = (mu, sigma)
    sizes: dict[str, t.Term] = field(default_factory=dict)  # those that the document fixes: d = m + n
    squares: set[str] = field(default_factory=set)  # names, like \hat{\sigma}, whose square is the real symbol
    notions: dict[str, str] = field(default_factory=dict)  # the letters that the words give a known function
    sources: dict[str, tuple[Syntax, ...] | None] = field(
        default_factory=dict
    )  # what a name depends on. None: anything
    makers: set[str] = field(default_factory=set)  # families that define the name whose entries they look like
    distinct: list[set[str]] = field(default_factory=list)  # pairs of indices that are said to differ
    unread_laws: dict[str, tuple[str, ...]] = field(default_factory=dict)  # for each variable, the names in its law
    unconditional: set[str] = field(default_factory=set)  # the variables whose laws have no random parameter
    opaque: dict[str, Opaque] = field(default_factory=dict)  # by the name of its symbol
    probability: object = None  # what that package makes of the names

    def entities(self, name: str) -> list[Entity]:
        functions = (entity for (each, _), entity in self.functions.items() if name in (each, entity.symbol.name))
        return [*filter(None, (self.values.get(name), self.families.get(name))), *functions]

    def entity_of(self, symbol: t.Symbol) -> Entity | None:
        found = (each for each in self.entities(symbol.name) if each.symbol.name == symbol.name)
        return next((each for each in found if len(each.symbol.parameters) == len(symbol.parameters)), None)

    def is_declared(self, name: str) -> bool:
        return any(entity.is_declared for entity in self.entities(name))

    def is_random(self, name: str) -> bool:
        return any(entity.is_random for entity in self.entities(name))

    def is_constant(self, name: str) -> bool:
        return self.sources.get(name) == ()

    def made_from(self, name: str) -> set[str] | None:
        """The names that it depends on, also through others. None if that may be anything."""
        found, waiting = set[str](), [name]
        while waiting:
            if (trees := self.sources.get(waiting.pop(), ())) is None:
                return None
            fresh = {each for tree in trees for each in names(tree)} - found
            found |= fresh
            waiting += fresh
        return found

    def is_free(self, name: str) -> bool:
        """Whether no fact gives the letter a meaning, so that a custom may."""
        return name not in self.values and name not in self.sizes and name not in self.squares

    def domain(self, name: str) -> t.Domain:
        return self.values[name].symbol.domain if name in self.values else OPEN

    def value(self, name: str) -> t.Symbol:
        if name in self.values:
            return self.values[name].symbol
        if self.is_size(name) or (
            self.usage.has(Use.SHIFTED, name) and self.is_index(name) and name not in self.ranges
        ):
            return t.Symbol(name, t.NATURALS)
        if self.is_index(name):
            return t.Symbol(name, self.ranges.get(name) or extent(name))
        return t.Symbol(name, OPEN)

    def is_size(self, name: str) -> bool:
        usage = self.usage
        is_width = any(each.text not in self.families for each in usage.details(Use.WIDTH, name))
        is_counted = usage.has(Use.SIZE, name) or (is_width and not usage.has(Use.SUMMED, name))
        return is_counted and not usage.has(Use.TURNED, name) and name not in self.ranges

    def is_index(self, name: str) -> bool:
        """Whether the letter stands for any of a range of integers, or for any element of a finite set."""
        if name in self.values:
            return self.domain(name) != t.NATURALS and not isinstance(self.domain(name), t.Shape)
        return self._runs_by_itself(name) or name in self._counters

    def _runs_by_itself(self, name: str) -> bool:
        usage = self.usage
        if name in self.ranges or (usage.has(Use.SUMMED, name) and not self.is_size(name)):
            return True
        if not usage.has(Use.SUBSCRIPT, name) or self.is_size(name) or usage.has(Use.VARIED, name):
            return False
        return name.rstrip("'") in customs.INDICES or usage.has(Use.SHIFTED, name)

    @property
    def _counters(self) -> Collection[str]:
        """Letters such as n that are indices because they stand on a family."""
        found = (letter for base, letter in self._weak if base in self.families or self.usage.has(Use.RUNNING, base))
        return [letter for letter in found if not self.is_size(letter)]

    @cached_property
    def _weak(self) -> list[tuple[str, str]]:
        usage = self.usage
        members = (member for base in usage.named(Use.INDEXED) for member in usage.heads(Use.INDEXED, base))
        letters = ((member.name, plain_name(index) or "") for member in members for index in member.indices)
        return [
            (base, letter)
            for base, letter in dict.fromkeys(letters)
            if letter.rstrip("'") in customs.COUNTERS and not usage.has(Use.VARIED, letter)
        ]

    def is_argument(self, letter: str, of: Head) -> bool:
        """Whether a real subscript is one that its base varies with, as the t of x_t under d/dt."""
        usage = self.usage
        calls = (of, *usage.heads(Use.CALLED, of.whole))
        if not usage.has(Use.VARIED, letter) or any(letter in map(plain_name, each.arguments) for each in calls):
            return False
        densities = (tree for name in usage.named(Use.DENSITY) for tree in usage.details(Use.DENSITY, name))
        is_label = usage.has(Use.VALUE, letter) or any(letter in names(tree) for tree in densities)
        return bool(of.arguments) or customs.letter_of(letter) in customs.TIMES or not is_label

    def runs(self, letter: str, of: Head) -> bool:
        if self.is_index(letter) or self.is_argument(letter, of):
            return True
        shifted = (
            index for each in self.usage.heads(Use.RUNNING, of.name) for index in each.indices if index.kind == "add"
        )
        return letter not in self.values and any(names(index)[:1] == (letter,) for index in shifted)

    def is_indexed(self, name: str) -> bool:
        """Whether the name carries a running index anywhere, so that x_1 and x_n are members too."""
        if self.usage.has(Use.RUNNING, name):
            return True
        members = self.usage.heads(Use.INDEXED, name)
        return any(self.runs(letter, each) for each in members for index in each.indices for letter in names(index))

    def member(self, lone: Head, bound: Collection[str] = ()) -> Head | None:
        """The name with just those indices that count, as in x_i. None if all are part of it, as in \\mu_0."""
        counting = [index for index in lone.indices if not is_label(index)]
        letters = [name for index in counting for name in names(index)]
        if any(letter in bound or self.runs(letter, lone) for letter in letters):
            return self._with_labels_in_name(lone, bound)
        if len(counting) < len(lone.indices) or not counting or not self.is_free(lone.whole):
            return None
        if lone.is_raised and len(lone.indices) == 1 and not self._runs_above(lone, bound):
            return None
        return self._with_labels_in_name(lone, bound) if self._counts_anyway(lone, letters) else None

    def _counts_anyway(self, lone: Head, letters: list[str]) -> bool:
        """Whether indices that do not run, as in x_1 and x_n, pick a member or an entry."""
        known = all(self.is_size(letter) or self.is_declared(letter) for letter in letters)
        is_zero = any(index.is_a("number", "0") for index in lone.indices)
        if family := self.families.get(lone.name):
            first = family.symbol.parameters[0]
            if first != OPEN:
                return not (is_zero and getattr(first, "first", t.ONE) == t.ONE)
            return known and (not is_zero or self._is_sequence(lone.name))
        if not known or (is_zero and not self._is_sequence(lone.name)):
            return False
        whole = self.values.get(self.owner_of_entries(lone) or "")
        if whole is not None and isinstance(shape := whole.symbol.domain, t.Shape) and shape != OPEN:
            if not shape.is_scalar and not self._is_sequence(lone.name):
                return not is_zero and all(self.value(each) in t.symbols_in(whole.symbol) for each in letters)
        return self.is_indexed(lone.name)

    def _is_sequence(self, name: str) -> bool:
        """Whether x_0 comes before x_1, and is not a name of its own as \\mu_0 is."""
        return self.is_timed(name) or self.is_from_zero(name)

    def is_timed(self, name: str) -> bool:
        members = (each for each in self.usage.heads(Use.INDEXED, name) if len(each.indices) == 1)
        return any(
            each.indices[0].kind == "add"
            or (letter := plain_name(each.indices[0]) or "") == customs.TIME
            or self.is_argument(letter, each)
            for each in members
        )

    def is_from_zero(self, name: str) -> bool:
        return self.usage.has(Use.FROM_ZERO, name)

    def _with_labels_in_name(self, lone: Head, bound: Collection[str]) -> Head | None:
        """W^{(1)}_{jk} is an entry of W^{(1)}, and x_{i, obs} a member of x_{obs}."""
        name, indices = lone.name, lone.indices
        if lone.is_raised and indices[1:] and not self._runs_above(lone, bound):
            name, indices = f"{name}^{{({spelled(indices[0])})}}", indices[1:]
            lone = lone._replace(is_raised=False)
        if any(map(is_label, indices)):  # the commas keep the place of each index: m_{i *} is not m_{* i}
            name = f"{{{name}_{{{','.join(spelled(each) if is_label(each) else '' for each in indices)}}}}}"
        return lone._replace(name=name, indices=tuple(index for index in indices if not is_label(index)))

    def _runs_above(self, lone: Head, bound: Collection[str]) -> bool:
        raised = (each for each in (lone, *self.usage.heads(Use.INDEXED, lone.name)) if each.is_raised)
        return any(name in bound or self.runs(name, each) for each in raised for name in names(each.indices[0]))

    def is_member(self, lone: Head) -> bool:
        """Whether it stands for every member of a family, as x_i does and x_1 does not."""
        indices = (index for index in lone.indices if not is_label(index))
        return any(self.runs(letter, lone) for index in indices for letter in names(index))

    def stands_alone(self, name: str) -> bool:
        raised = (each.whole for base in self.usage.named(Use.INDEXED) for each in self.usage.heads(Use.INDEXED, base))
        is_parameter = self.usage.has(Use.SUBSCRIPT, name) and self.usage.has(Use.VARIED, name)  # the w of h_w(x)
        return (
            name in self.values
            or self.usage.has(Use.VALUE, name)
            or is_parameter
            or (name.endswith(")}") and name in raised)
        )

    def owner_of_entries(self, lone: Head) -> str | None:
        """The vector or matrix of which this would be an entry: its own letter, or the bold or capital twin of that."""
        if lone.name in self.makers:
            return None
        capital = customs.capital_of(lone.name)
        twins = [lone.name, bold(lone.name), bold(capital)]
        if len(lone.indices) == 2:
            is_matrix = self.usage.has(Use.TURNED, capital) or self.domain(capital) not in (OPEN, t.SCALAR)
            twins = [twins[0], *twins[2:], *[capital] * is_matrix, twins[1]]
        return next(filter(self.stands_alone, (*customs.in_blackboard(capital), *twins)), None)

    def finite_set(self, name: str) -> t.Domain:
        return self.sets.get(name) or t.FiniteSet(name)

    def function(self, call: Head) -> Entity | None:
        if not self.functions:
            return None
        member = self.member(call)
        spellings = (call.whole, *([member.name] if member else []), call.name)
        for name in dict.fromkeys(map(customs.probability_name, spellings)):
            if found := self.functions.get((name, call.key)) or self.functions.get((name, len(call.arguments))):
                return found
            # Members of a sample share their variable's density, but p(y) of the whole sample is not theirs.
            if (found := self.functions.get((name, call.key.replace("_i", "")))) and not found.of_sample:
                return found
        return None

    def usual_call(self, name: str) -> Head | None:
        """The call that a function's name abbreviates when it stands without arguments."""
        defined = [entity.heading for entity in self.entities(name) if entity.heading]
        if name in customs.PROBABILITIES or name in self.values:
            return None
        calls = defined or self.usage.heads(Use.CALLED, name)
        plain = [call for call in calls if all(head(each) and not head(each).arguments for each in call.arguments)]  # type: ignore[union-attr]
        return plain[0] if len({call.arguments for call in plain}) == 1 else None

    def is_function(self, name: str) -> bool:
        is_introduced = any(entity.kind is Kind.FUNCTION for entity in self.entities(name))
        return is_introduced or (name not in self.values and self.usage.has(Use.CALLED, name))

    @property
    def has_vectors(self) -> bool:
        return any(_is_vector(each.symbol.domain) for each in (*self.values.values(), *self.families.values()))

    def turn_vectors(self) -> None:
        for entity in (*self.values.values(), *self.families.values()):
            if isinstance(shape := entity.symbol.domain, t.Shape) and _is_vector(shape) and shape.is_column:
                entity.symbol = replace(entity.symbol, domain=shape.transposed)

    @property
    def counts(self) -> dict[str, t.Symbol]:
        """How far an index runs if nothing else tells: the N of the 1/N before its sum."""
        usage = self.usage
        sizes = {index: self.value(usage.details(Use.COUNTED, index)[0].text) for index in usage.named(Use.COUNTED)}
        return {index: size for index, size in sizes.items() if size.domain == t.NATURALS}


def _is_vector(domain: t.Domain) -> bool:
    return isinstance(domain, t.Shape) and (domain.rows == t.ONE) != (domain.columns == t.ONE)


def is_label(index: Syntax) -> bool:
    """Whether a subscript could not be a number: a word, a slice, a condition."""
    if index.kind in ("add", "sub", "prime", "name", "number"):
        return any(customs.is_word(name) for name in names(index)[:1]) or index.is_a("name", *customs.STARS, "+", "-")
    if index.kind == "run":
        return head(index) is None and index.parts[0].kind != "number"
    return not (index.kind == "sup" and head(index))
