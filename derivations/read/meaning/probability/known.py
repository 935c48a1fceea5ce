"""Which letters are densities, events and sequences: by the facts where they say it, and otherwise by use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from derivations import terms as t

from ...formula import Syntax
from .. import customs
from .. import facts as f
from ..dots import Pattern, subjects_in
from ..names import head, names, plain_name, scripts
from ..resolve.entities import Entity, Kind, Scope
from ..shapes.drafts import OPEN, extent
from ..usage import Use, uses
from .laws import is_law, under_logarithm, written_law
from .notation import Argument, Call, arguments, as_call, is_set_operation

OF_VARIABLES = ("mean", "variance", "standard deviation", "covariance", "correlation", "cdf", "density", "mgf")


@dataclass
class Known:
    masses: set[str] = field(default_factory=set)  # letters other than p and q that are densities
    calls: list[Call] = field(default_factory=list)  # of all densities
    notions: dict[str, f.IsNamed] = field(default_factory=dict)  # F, for "the distribution function of X"
    laws: dict[str, Syntax] = field(default_factory=dict)  # q, for "q = N(0, 1)"
    events: set[str] = field(default_factory=set)
    capitals: set[str] = field(default_factory=set)  # the variables whose values are written in lower case
    sequences: set[str] = field(default_factory=set)
    domains: dict[str, t.Domain] = field(default_factory=dict)  # of the discrete variables
    stretches: dict[str, str] = field(default_factory=dict)  # x, for a bold x that stands only for several x_i
    points: set[str] = field(default_factory=set)  # x, if it is any one value in p(x) though there are data x_i
    base: Syntax | None = None  # of the logarithm, in the text's own definition of an entropy

    def variable(self, name: str) -> str:
        """The one of which this is a value: x, x' and \\hat{x} are all values of X."""
        stem = customs.stem(self.stretches.get(name, name)).partition("^{")[0]
        return stem.upper() if stem.upper() in self.capitals else stem

    def arguments(self) -> Iterator[Argument]:
        return (each for call in self.calls for side in (call.of, call.given) for each in arguments(side) or ())


def known(scope: Scope) -> Known:
    if not isinstance(scope.probability, Known):
        scope.probability = Known()
    return scope.probability


def declare(scope: Scope, facts: Sequence[f.Fact]) -> None:
    """Before anything is defined, since a definition may be of a member of a sequence."""
    it, usage = known(scope), scope.usage
    for fact in facts:
        _take(it, fact)
        for name in (lone.whole for lone in map(head, made_random(fact)) if lone and lone.squared):
            scope.squares.add(name)
            scope.values[f"{name}^2"] = Entity(
                Kind.VALUE, t.Symbol(f"{name}^2"), fact, is_declared=True, is_random=True
            )
    scope.unconditional.update(_unconditional(facts))
    written = (
        tree for use in (Use.CALLED, Use.BEFORE) for name in usage.named(use) for tree in usage.details(use, name)
    )
    calls = [call for tree in dict.fromkeys(written) if (call := as_call(tree))]
    _declare_counts(scope, calls, facts)
    it.masses.update(_weights(scope, calls))
    it.calls = [call for call in calls if is_density(scope, call)]
    it.events.update(name for call in it.calls for item in call.of + call.given for name in _events_in(item))
    it.capitals = {name for name in _named_variables(scope, facts, it) if len(name) == 1 and name.isupper()}
    _find_sequences(scope, it, facts)
    _find_domains(scope, it)
    it.points = {each.name for each in it.arguments() if each.index is None} - set(_samples(it, facts))


def _unconditional(facts: Sequence[f.Fact]) -> Iterator[str]:
    random = {name for fact in facts for each in made_random(fact) for name in letters_of(each)}
    laws = (each.relation.bare for each in facts if isinstance(each, f.Holds))
    for variable, law in (each.parts for each in laws if each.is_a("relation", "~")):
        if (name := plain_name(variable)) and random.isdisjoint(names(law)):
            yield name


def _declare_counts(scope: Scope, calls: Sequence[Call], facts: Sequence[f.Fact]) -> None:
    """The p of N_p(m, S) and the n of Bin(n, q) are whole numbers, unless the text says what they are."""
    spoken_of = {name for fact in facts for each in made_random(fact) for name in letters_of(each)}
    spoken_of |= {name for fact in facts if isinstance(fact, f.Defines) for name in names(fact.relation.bare.parts[0])}
    for call in calls:
        if is_law(call.tree) and (found := written_law(call.tree)):
            has_trials = "trials" in found[0].parameters[0].names
            for count in filter(None, (call.below, call.of[0] if has_trials else None)):
                if (name := plain_name(count)) and scope.is_free(name) and name not in spoken_of:
                    scope.values[name] = Entity(Kind.VALUE, t.Symbol(name, t.NATURALS), f.Shows(count))


def _samples(it: Known, facts: Sequence[f.Fact]) -> Iterator[str]:
    """The letters that may stand for all their members together."""
    yield from (each for name in it.sequences for each in whole_of(name))
    for fact in facts:
        if isinstance(fact, f.HasLaw | f.Holds) or getattr(fact, "members", "unrelated") != "unrelated":
            yield from (name for each in made_random(fact) for name in letters_of(each))
        yield from (name for tree in fact.trees() for name in _beside_members(tree))


def _beside_members(tree: Syntax) -> set[str]:
    seen = uses(tree)
    return {each.name for each in seen if each.use is Use.VALUE} & {
        each.name for each in seen if each.use is Use.INDEXED
    }


def is_a_point(scope: Scope, name: str, formula: Syntax | None) -> bool:
    return name in known(scope).points and not (formula and name in _beside_members(formula))


def _take(it: Known, fact: f.Fact) -> None:
    match fact:
        case f.IsMass(subject):
            it.masses.update(lone.name for lone in map(head, subject.items()) if lone)
        case f.IsNamed(subject, "event"):
            it.events.update(letters_of(subject))
        case f.IsNamed(subject):
            it.notions.update({lone.whole: fact for lone in map(head, subject.items()) if lone})
        case f.Defines(relation) | f.Holds(relation) if relation.bare.is_a("relation", "=", ":="):
            left, right = relation.bare.parts
            if (lone := head(left)) and not lone.arguments and is_law(right):
                it.laws[lone.whole] = right
            elif (call := as_call(left)) and is_information(call):
                bases = (scripts(part).below for part in right.walk() if scripts(part).base.is_a("operator", "log"))
                it.base = next(filter(None, bases), it.base)


def made_random(fact: f.Fact) -> tuple[Syntax, ...]:
    """The variables that the fact says are random."""
    if isinstance(fact, f.Holds) and fact.relation.bare.is_a("relation", "~"):
        subject = fact.relation.bare.parts[0].items("given")[0]
        return (under_logarithm(subject) or subject,)
    if isinstance(fact, f.HasLaw):
        return (under_logarithm(fact.subject) or fact.subject, *random_conditions(fact))
    if isinstance(fact, f.IsNamed) and fact.notion in OF_VARIABLES:
        return fact.of
    return (fact.subject, *random_conditions(fact)) if isinstance(fact, f.IsRandom) else random_conditions(fact)


def random_conditions(fact: f.Fact) -> tuple[Syntax, ...]:
    """What is conditioned on is random. A small Greek letter is so only if the text says it elsewhere."""
    given = fact.given if isinstance(fact, f.HasLaw | f.IsRandom | f.AreIndependent) else ()
    return tuple(each for each in given if (lone := head(each)) and not customs.is_small_greek(lone.name))


def letters_of(subject: Syntax) -> Iterator[str]:
    for each in subjects_in(subject):
        if lone := head(each.body if isinstance(each, Pattern) else each):
            yield lone.name


def _weights(scope: Scope, calls: Sequence[Call]) -> Iterator[str]:
    """The letters that stand for a distribution under a mean or in a divergence."""
    usage = scope.usage
    below = (
        item for name in usage.named(Use.UNDER) for tree in usage.details(Use.UNDER, name) for item in tree.items()
    )
    trees = [
        item.parts[1] if item.is_a("relation", "~") else item for item in below if item.kind in ("relation", "run")
    ]
    trees += [side for call in calls if is_divergence(call) for side in call.of + call.given]
    return (lone.name for tree in trees if not is_law(tree) and (lone := head(tree)))


def is_divergence(call: Call) -> bool:
    if len(call.of + call.given + call.parameters) != 2:
        return False
    words = [customs.word_of(call.letter) or call.letter, "".join(names(call.below or call.callee))]
    is_named = any(customs.DIVERGENCE in customs.letter_of(each).lower() for each in words)
    is_barred = bool(call.given) and call.below is None and call.letter in customs.DIVERGENCES
    return is_named or (is_barred and all(is_distribution(each) for each in call.of + call.given))


def is_distribution(tree: Syntax) -> bool:
    """By its look alone."""
    return is_law(tree) or ((lone := head(tree)) is not None and not lone.arguments) or as_call(tree) is not None


def is_measure_of_information(tree: Syntax) -> bool:
    return (call := as_call(tree)) is not None and is_information(call)


def is_information(call: Call) -> bool:
    """By its look: the entropy of distributions or of capitals, the information between those, or a divergence."""
    items = call.of + call.given + call.parameters
    lones = [head(item) for item in items]
    are_variables = all(lone and not lone.arguments and customs.is_capital(lone.name) for lone in lones)
    are_masses = [lone and customs.stem(lone.name) in customs.PROBABILITIES for lone in lones]
    are_laws = all(is_law(item) or is_mass for item, is_mass in zip(items, are_masses, strict=True))
    if call.below is None and call.letter in customs.INFORMATIONS:
        return bool(call.parameters) or (are_variables and len(call.of) == 2)
    is_entropy = call.letter in (*customs.ENTROPIES, *customs.DIFFERENTIAL_ENTROPIES)
    return is_divergence(call) or (
        is_entropy and call.below is None and not call.parameters and (are_variables or are_laws)
    )


def subscript_variables(scope: Scope, call: Call) -> list[str]:
    """The X and Y of f_{X | Y}(x | y)."""
    if call.below is None:
        return []
    items = [part for side in call.below.items("given") for item in side.items() for part in item.items("run")]
    found = [
        lone.whole for item in items if (lone := head(item)) and not lone.arguments and not customs.is_word(lone.name)
    ]
    own = [getattr(head(each), "whole", "") for each in call.of + call.given]
    fits = len(found) == len(items) and len(found) <= len(own)
    are_capitals = all(customs.is_capital(each) and not scope.is_size(each) for each in found)
    is_own = [each.lower() for each in found] == [each.lower() for each in own[: len(found)]]
    is_drawn = all(
        scope.usage.has(Use.AVERAGED, each) or scope.is_random(each) or each in customs.VARIABLES for each in found
    )
    return found if fits and (is_own or (are_capitals and is_drawn)) else []


def is_density(scope: Scope, call: Call) -> bool:
    letter, usage, it = call.letter, scope.usage, known(scope)
    if usage.has(Use.VARIED, letter) or usage.has(Use.CALLED, letter + "'") or usage.has(Use.BEFORE, letter + "'"):
        return False
    notion = it.notions.get(getattr(head(call.callee), "whole", ""))
    if letter in it.masses or (notion is not None and notion.notion == "density"):
        return True
    if letter in customs.DENSITIES:
        return bool(subscript_variables(scope, call)) and customs.is_capital(names(call.below or call.callee)[0])
    if letter in customs.CONDITIONALS or customs.stem(letter).partition("^")[0] in customs.PROBABILITIES:
        is_plain = letter in customs.PROBABILITIES and letter not in customs.CONDITIONALS
        return is_plain or (bool(call.given) and not letter.startswith(customs.UNNORMALISED))
    return False


def _events_in(item: Syntax) -> Iterator[str]:
    """An intersection alone may as well be a list of variables at values."""
    parts = [part for part in item.walk() if is_set_operation(part) and part.text != "cap"]
    if parts and not any(part.kind == "relation" and part.text != "=" for part in item.walk()):
        found = (customs.accent_of(name) or ("", name) for name in names(item))
        yield from (name for _, name in found if customs.is_capital(name) and name not in customs.COMPLEMENTS)


def _named_variables(scope: Scope, facts: Sequence[f.Fact], it: Known) -> Iterator[str]:
    yield from scope.usage.named(Use.AVERAGED)
    yield from (name for name in scope.usage.named(Use.GIVEN) if scope.usage.has(Use.SUMMED, name.lower()))
    yield from (name for fact in facts if isinstance(fact, f.IsRandom | f.HasLaw) for name in letters_of(fact.subject))
    for fact in facts:
        if isinstance(fact, f.Holds) and fact.relation.bare.is_a("relation", "~"):
            yield from letters_of(fact.relation.bare.parts[0].items("given")[0])
    yield from (each.name for each in it.arguments() if each.variable is not each.value)
    yield from (name for call in it.calls for name in subscript_variables(scope, call))
    for name in (*customs.ENTROPIES, *customs.DIFFERENTIAL_ENTROPIES, *customs.INFORMATIONS):
        yield from (
            each for call in scope.usage.heads(Use.CALLED, name) for item in call.arguments for each in names(item)
        )


def whole_of(name: str) -> list[str]:
    """How all the members of a sequence are written together."""
    letter = customs.letter_of(name)
    return [each for own in (letter, letter.upper()) for each in (own, rf"\mathbf{{{own}}}", rf"\boldsymbol{{{own}}}")]


def _find_sequences(scope: Scope, it: Known, facts: Sequence[f.Fact]) -> None:
    """Members are variables once a density has two of one family, or a stretch, or the whole beside them."""
    found = list(it.arguments())
    singles = {each.name for each in found if each.index and not each.last}
    several = {each.name for each in found if each.last} - singles
    it.stretches = {each: name for name in sorted(singles) for each in whole_of(name) if each in several}
    running = {each.name for each in found if each.runs}
    wholes = {each.name for each in found if each.index is None}
    is_sequential = any(each.last for each in found) or any(isinstance(fact, f.IsChain) for fact in facts)
    is_sequential |= any(
        each != name and each in wholes and each not in it.capitals for name in running for each in whole_of(name)
    )
    for call in it.calls:
        members = [each.name for side in (call.of, call.given) for each in arguments(side) or () if each.runs]
        is_sequential |= len(set(members)) < len(members)
    is_chained = any(isinstance(fact, f.IsChain) and fact.states.bare.kind != "relation" for fact in facts)
    members_of = {each.name for each in found if each.index and (each.runs or each.last or is_chained)}
    it.sequences = {it.variable(name) for name in members_of - it.events} if is_sequential else set()
    for each in found:
        if each.index and it.variable(each.name) in it.sequences:
            for letter in (name for end in (each.index, each.last) if end for name in names(end)):
                if not scope.is_size(letter) and not scope.is_index(letter):
                    scope.ranges[letter] = t.NATURALS
            holder = it.stretches.get(each.holder, each.holder)
            if holder and (each.last or each.value is each.variable) and holder not in scope.families:
                scope.families[holder] = Entity(Kind.FAMILY, t.Symbol(holder, OPEN, (OPEN,), 1), f.Shows(each.value))


def _find_domains(scope: Scope, it: Known) -> None:
    """A variable is discrete if it is summed over, or has indices or numerals for its values."""
    numerals: dict[str, set[str]] = {}
    summed = {name.partition("_")[0] for name in scope.usage.named(Use.SUMMED)}
    for each in it.arguments():
        name = it.variable(variable_name(it, each))
        if each.value.kind == "number":
            numerals.setdefault(name, set()).add(each.value.text)
        value = plain_name(each.value) or (
            each.holder if name in it.sequences else getattr(head(each.value), "whole", "")
        )
        if (
            value in summed
            or scope.usage.has(Use.SUMMED, value)
            or (each.variable is not each.value and value in customs.INDICES)
        ):
            it.domains[name] = extent(name, "variable")
    it.domains |= {name: t.Range(t.ZERO, t.ONE) for name, values in numerals.items() if values == {"0", "1"}}
    it.domains |= {
        name: t.Range(t.ZERO, t.ONE) for name, values in numerals.items() if values == {"0"} and name in it.domains
    }


def variable_name(it: Known, argument: Argument) -> str:
    """x_1 and x_2 are two variables, unless they are members of a sequence. x_i is a value of x."""
    lone = head(argument.variable)
    if argument.index is None or argument.runs or lone is None or it.variable(argument.name) in it.sequences:
        return argument.name
    return lone.whole.replace(argument.name, it.variable(argument.name), 1)
