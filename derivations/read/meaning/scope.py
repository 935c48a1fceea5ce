"""The names that the facts declare or define, and what is assumed of the others."""

from dataclasses import dataclass, field

from derivations.terms import NATURALS, Domain, FiniteSet, Shape, Symbol, Term

from ..formula import Syntax, bold
from .drafts import OPEN, unknown_range
from .names import FUNCTION_LETTERS, PROBABILITIES, Head, is_word, plain_name, stem
from .usage import Usage

_USUAL_INDICES = ("i", "j", "k")


@dataclass(frozen=True)
class Function:
    symbol: Symbol
    head: Head | None = None  # the left side of its definition
    members: tuple[int, ...] = ()  # the arguments of that which are members, x_i, so that it depends on the index
    of_sample: bool = False  # its definition speaks of the members of one of its arguments


@dataclass(frozen=True)
class Joint:
    symbol: Symbol
    variables: tuple[str, ...]


@dataclass
class Scope:
    usage: Usage
    values: dict[str, Symbol] = field(default_factory=dict)
    families: dict[str, Symbol] = field(default_factory=dict)
    functions: dict[tuple[str, str], Function] = field(default_factory=dict)  # by name, and by key where that matters
    joints: dict[str, Joint] = field(default_factory=dict)
    sets: dict[str, Domain] = field(default_factory=dict)
    ranges: dict[str, Domain] = field(default_factory=dict)  # of letters that stand for every index: "i = 1, ..., n"
    tuples: dict[str, tuple[Syntax, ...]] = field(default_factory=dict)  # theta = (mu, sigma)
    sizes: dict[str, Term] = field(default_factory=dict)  # those that the document fixes: d = m + n
    squares: set[str] = field(default_factory=set)  # names, like \hat{\sigma}, whose square is the real symbol
    kinds: dict[str, str] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)  # names whose shape is stated or follows from a definition
    random: set[str] = field(default_factory=set)
    bounded: set[str] = field(default_factory=set)  # those that a hypothesis confines
    distinct: list[set[str]] = field(default_factory=list)  # pairs of indices that are said to differ
    average: Syntax | None = None  # the subscript of a moment that is read as if it had none
    opening: Syntax | None = None  # the first side of the claim's chain

    @property
    def counts(self) -> dict[str, Symbol]:
        """How far an index runs if nothing else tells: the N of the 1/N before its sum."""
        sizes = {
            index: self.value(str(self.usage.details("averaged", index)[0])) for index in self.usage.named("averaged")
        }
        return {index: size for index, size in sizes.items() if size.domain == NATURALS}

    def is_index(self, name: str) -> bool:
        if name in self.values:
            domain = self.values[name].domain
            return domain != NATURALS and not isinstance(domain, Shape)
        if self.usage.has("summed", name) or name in self.ranges:
            return True
        return name.rstrip("'") in _USUAL_INDICES and self.usage.has("subscript", name) and not self.is_size(name)

    def is_member(self, lone: Head) -> bool:
        letters = [plain_name(index) for index in lone.indices]
        return any(letter and (self.is_index(letter) or letter in tuple("ijk")) for letter in letters)

    def is_size(self, name: str) -> bool:
        usage = self.usage
        return usage.has("size", name) and not usage.has("summed", name) and not usage.has("turned", name)

    def is_indexed(self, name: str) -> bool:
        """Whether an undeclared name carries a running index anywhere, so that x_1 and x_n are members too."""
        return any(isinstance(letter, str) and self.is_index(letter) for letter in self.usage.details("indexed", name))

    def value(self, name: str) -> Symbol:
        if name in self.values:
            return self.values[name]
        if self.is_size(name):
            return Symbol(name, NATURALS)
        if self.is_index(name) or any(name in joint.variables for joint in self.joints.values()):
            return Symbol(name, self.ranges.get(name) or unknown_range(name))
        return Symbol(name, OPEN)

    def stands_alone(self, name: str) -> bool:
        return name in self.values or name in self.kinds or self.usage.has("value", name)

    def owner_of_entries(self, name: str) -> str | None:
        """The vector or matrix of which `name` with a subscript would be an entry: itself, or its bold twin."""
        return next((each for each in (name, bold(name), bold(name.upper())) if self.stands_alone(each)), None)

    def finite_set(self, name: str) -> Domain:
        return self.sets.get(name) or FiniteSet(name)

    def function(self, call: Head) -> Function | None:
        for name in dict.fromkeys((function_name(call.whole), function_name(call.name))):
            if found := self.functions.get((name, call.key)) or self.functions.get((name, "*")):
                return found
            # Members of a sample share their variable's density, but p(y) of the whole sample is not theirs.
            if (found := self.functions.get((name, call.key.replace("_i", "")))) and not found.of_sample:
                return found
        return None

    def only_function(self, name: str) -> Function | None:
        """The function that a name means when it stands without arguments."""
        found = [function for (each, _), function in self.functions.items() if each == name and function.head]
        return found[0] if len(set(found)) == 1 and name not in PROBABILITIES else None

    def looks_like_function(self, call: Head) -> bool:
        if len(call.arguments) > 1:
            return True
        if call.whole in self.values and call.name not in PROBABILITIES:
            return False
        argument = call.arguments[0].bare
        known = self.values.get(call.whole) or (self.families.get(call.name) if call.indices else None)
        if known and isinstance(known.domain, Shape) and known.domain != OPEN and argument.kind != "relation":
            if not known.domain.is_scalar or call.name not in PROBABILITIES:
                return False
        lone = bool(plain_name(argument)) or argument.kind in ("sub", "relation")
        if call.name in PROBABILITIES:
            return lone and (call.whole not in self.values or call.whole != "P" or argument.kind == "relation")
        if is_word(call.name) or call.name.startswith((r"\mathcal", r"\mathrm", r"\mathbb")):
            return True
        is_usual, is_called = stem(call.name) in FUNCTION_LETTERS, lone or self.usage.has("called", call.whole)
        is_usual &= call.name != r"\sigma" or not call.indices
        return (is_usual and is_called) or ((is_usual or is_called) and not self.usage.has("value", call.whole))


def function_name(name: str) -> str:
    """P(...), \\Pr(...) and p(...) are one probability."""
    return "p" if name in PROBABILITIES and "q" not in name.lower() else name
