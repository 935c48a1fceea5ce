"""What the words of a sentence tell of its formulas, as facts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

from derivations import terms as t
from derivations.records import record

from ..formula import Chain, Syntax, joined, parse
from ..meaning import customs
from ..meaning import facts as f
from ..meaning.dots import listed_members
from ..meaning.drafting.operators import is_turned
from ..meaning.names import head
from ..meaning.probability import is_law, written_law
from ..meaning.spelling import spelled
from ..prose import ChanceClause, Clause, Cue, Description, Related, Slot, Tells
from ..prose.phrases import OTHER_CENTRES, USUAL_DELTA
from .chances import chances
from .layout import ORDERINGS, is_name, is_range, is_zero, listed, relation
from .relating import OF_A_WHOLE, OF_THE_DOT_PRODUCT, of_factors, stated

_NEAR = 4  # formulas on either side, of which a name that is said to be computed may be made
_MEMBERS = {"iid": " are i.i.d.", "independent": " are independent", "unrelated": " is random"}
_SIGNS = {">": ">", r"\ge": ">=", "<": "<", r"\ne": "!="}
_WITH_A_CONSTANT: dict[Tells, t.FunctionProperty] = {
    Tells.STRONGLY_CONVEX: "strongly convex",
    Tells.SMOOTH: "smooth",
    Tells.LIPSCHITZ: "Lipschitz",
}
_HINTING = (Tells.RANDOM, Tells.DEPENDS_ON_ANYTHING, Tells.DEPENDS_ON_NEIGHBOURS, Tells.CHANGES_WITH, Tells.DESCRIBED)
_ONE, _TWO, _MINUS_ONE = map(parse, ("1", "2", "-1"))


@record
class Told:
    fact: f.Fact
    slot: int | None  # None if the words name no formula
    subject: Syntax  # as it stands in that formula
    words: str  # what a report says after the subject
    is_hint: bool = False  # it counts only for a name of which nothing better is known
    source: Syntax | None = None  # the x of "samples of x"
    cue: Cue = Cue.NONE  # if it claims something, what the words before it say that it is for


class Teller:
    def __init__(self, formulas: Sequence[tuple[Chain, ...]]) -> None:
        self._formulas = formulas

    def subject(self, slot: Slot | None) -> Syntax | None:
        """What a description of this formula describes: the left side, if it is a relation."""
        chains = self._formulas[slot.key] if slot else ()
        if not chains or len(chains) > 2 or (chains[1:] and chains[1].sides[-1].bare.kind != "list"):
            return None
        if chains[0].signs and is_range(chains[0]):
            return chains[0].sides[0].items()[0]  # x_i, i = 1, ..., n
        tree = next((side for side in chains[0].sides if not is_zero(side)), chains[0].sides[0])
        return None if tree.kind in ("unread", "empty") else tree

    def _subjects(self, slots: Sequence[Slot]) -> list[tuple[int, Syntax]]:
        return [(slot.key, item) for slot in slots if (tree := self.subject(slot)) for item in listed(tree)]

    def described(self, said: Description) -> Iterator[Told]:
        subjects = [(slot, item) for slot, item in self._subjects(self._alike(said.subjects)) if not is_law(item)]
        if said.named:
            if (name := self.subject(said.named)) and head(name) and (meaning := self.subject(said.subjects[0])):
                yield Told(f.Defines(relation("=", name, meaning)), said.named.key, name, "")
            return
        for slot, item in subjects:
            yield from (Told(fact, slot, item, words) for fact, words in self._qualities(said, item))
            if (
                said.random
                or said.mean
                or said.covariance
                or (said.independence and not said.of)
                or said.independence == "iid"
            ):
                is_family = item.kind == "list" or bool((lone := head(item)) and lone.indices)
                members = said.independence if said.independence and is_family else "unrelated"
                mean, covariance = (parse(each) if each else None for each in (said.mean, said.covariance))
                source = self.subject(said.of[0]) if said.of and members == "iid" else None
                fact = f.IsRandom(item, members, mean, covariance, is_variable=said.noun == "random variable")
                yield Told(fact, slot, item, _MEMBERS[members], source=source)
        if said.independence and subjects:
            yield from self._independence(said, subjects)

    def _signs(self, slots: Sequence[Slot]) -> set[str]:
        return {sign.text for slot in slots for chain in self._formulas[slot.key] for sign in chain.signs}

    def _alike(self, slots: Sequence[Slot]) -> Sequence[Slot]:
        """In "let a > 0 and X ~ Gamma(a, 2) with mean 1", the words are not about a."""
        has_law = "~" in self._signs(slots[-1:])
        return [each for each in slots if not has_law or self._signs([each]).isdisjoint(ORDERINGS)]

    def _qualities(self, said: Description, item: Syntax) -> Iterator[tuple[f.Fact, str]]:
        if said.sizes:
            words = f" is {' × '.join(said.sizes)}" if said.sizes[1:] else f" has {said.sizes[0]} entries"
            yield f.IsA(item, "matrix" if said.sizes[1:] else "vector", tuple(map(parse, said.sizes))), words
        if said.noun == "mass function":
            yield f.IsMass(item, self.subject(said.on)), " is a mass function"
        elif said.noun == "sample mean":
            yield f.IsNamed(item, f.SAMPLE_MEAN), " is the sample mean"
        elif noun := _noun(said):
            yield f.IsA(item, noun), f" is a {noun}"
        is_vector = (lone := head(item)) is not None and not customs.is_capital(lone.name) and said.noun != "matrix"
        properties = (name for name in said.properties if name != "orthogonal" or not is_vector or said.sizes[1:])
        yield from ((f.HasProperty(item, name), f" is {name}") for name in properties)
        if said.sign and said.noun in (None, "scalar", "integer", "variance", "random variable") and head(item):
            yield f.HasSign(item, cast(Any, _SIGNS[said.sign])), " has that sign"
        if said.constant:
            yield f.IsConstant(item), " is constant"

    def _independence(self, said: Description, subjects: list[tuple[int, Syntax]]) -> Iterator[Told]:
        others = self._subjects(said.of) if said.independence == "independent" and said.noun is None else []
        for slot, item in subjects:
            for _, other in others:  # "c is independent of x" may only say that c is no function of x
                yield Told(
                    f.AreIndependent((item, other)), slot, item, f" is independent of `{spelled(other)}`", is_hint=True
                )
        if len(subjects) > 1 and not others:
            rest = "".join(f" and `{spelled(item)}`" for _, item in subjects[1:])
            yield Told(f.AreIndependent(tuple(item for _, item in subjects)), *subjects[0], f"{rest} are independent")

    def chance(self, clause: ChanceClause) -> Iterator[Told]:
        slots = {item: slot for slot, item in self._subjects(clause.subjects)}
        others = [item for _, item in self._subjects(clause.others)]
        chains = (chain for slot in clause.given for chain in self._formulas[slot.key])
        given = [item for each in chains for item in listed(each.link(0) if each.signs else each.sides[0])]
        written = [each.link(0) for slot in clause.subjects for each in self._formulas[slot.key] if each.signs]
        for fact, item, words in chances(clause, list(slots), others, given, written):
            is_hint = isinstance(fact, f.AreIndependent) and not given and not self._is_drawn(clause)
            yield Told(fact, slots.get(item), item, words, is_hint)

    def _is_drawn(self, clause: ChanceClause) -> bool:
        """Whether the clause itself shows that its subject is random."""
        return bool(clause.lead) or "~" in self._signs(clause.subjects)

    def related(self, said: Related) -> Iterator[Told]:
        if not said.row.states:
            key = said.subjects[0].key
            found = (each for chain in self._formulas[key][:1] for each in of_factors(said.row, chain))
            yield from (Told(fact, key, item, words) for fact, item, words in found)
            return
        subjects, others = self._subjects(said.subjects), [item for _, item in self._subjects(said.others)]
        if len(others) != len(said.others) or (said.row in OF_A_WHOLE and subjects[1:]):
            return
        for slot, item in subjects if said.is_euclidean or said.row not in OF_THE_DOT_PRODUCT else ():
            if fact := stated(said.row, item, others):
                yield Told(fact, slot, item, f" is said to satisfy `{spelled(next(fact.trees()))}`")

    def clause(self, clause: Clause) -> Iterator[Told]:
        subjects = self._subjects(clause.subjects)
        is_hint = clause.tells in _HINTING
        for slot, item in subjects:
            if found := self._fact(clause, slot, item):
                yield Told(found[0], slot, item, found[1], is_hint)
        for slot, item in self._subjects((clause.other,)) if clause.other and clause.tells in _WITH_A_CONSTANT else ():
            if is_name(item):
                yield Told(f.HasSign(item, ">"), slot, item, " is positive by its name")

    def _fact(self, clause: Clause, slot: int, item: Syntax) -> tuple[f.Fact, str] | None:
        other, word = self.subject(clause.other), cast(Any, clause.word)
        is_lone = bool((lone := head(item)) and not lone.arguments)
        match clause.tells:
            case Tells.RANDOM if is_lone or item.kind == "list":
                return f.IsRandom(item.parts[0] if lone and lone.squared else item), " is random"
            case Tells.DEPENDS_ON_ANYTHING if is_lone:
                return f.DependsOn(item), " is computed"
            case Tells.DEPENDS_ON_NEIGHBOURS if is_lone:
                near = self._formulas[max(0, slot - _NEAR) : slot + _NEAR + 1]
                sides = (side for chains in near for chain in chains for side in chain.sides if side != item)
                return f.DependsOn(item, tuple(sides)), " is computed"
            case Tells.CHANGES_WITH if other and is_lone:
                return f.DependsOn(item, (other,)), " varies"
            case Tells.DESCRIBED if _loses_its_custom(item, word):
                return f.IsA(item, "scalar"), f" is the {word}"
            case Tells.NOTION if head(item):
                return f.IsNamed(item, word), f" is the {word}"
            case Tells.CURVATURE if head(item):
                return f.HasProperty(item, word), f" is {word}"
            case Tells.STRONGLY_CONVEX | Tells.SMOOTH | Tells.LIPSCHITZ if other and head(item):
                name = _WITH_A_CONSTANT[clause.tells]
                return f.HasProperty(item, name, other), f" is {name}"
            case Tells.OPTIMUM if other and head(other) and is_lone:
                return f.IsOptimum(item, word, other), f" is a {word}imiser"
            case Tells.INVERSES if other and is_lone:
                spread = _raised(other, _TWO) if word == "standard deviation" else other
                return f.Holds(relation("=", item, _raised(spread, _MINUS_ONE))), " is the precision"
            case Tells.POSITIVE if is_lone and not _is_bold(item):
                return f.HasSign(item, ">"), " is positive by its name"
            case Tells.BASIS_VECTOR if member := _line(item):
                return f.IsNamed(member, f.UNIT_VECTOR), " is a unit vector"
            case Tells.FULL_RANK if is_lone:
                return f.HasProperty(_gram(item, word), "positive definite"), f" has full {word} rank"
            case Tells.LINE if other and (member := _line(item)):
                return f.IsNamed(member, word, (other,)), f" is a {word} of `{spelled(other)}`"
        return None


def _loses_its_custom(tree: Syntax, words: str) -> bool:
    """Whether a delta with two indices or a name with a bar is called something else than it usually is."""
    if (lone := head(tree)) is None or lone.arguments or _is_bold(tree):
        return False
    if lone.name == customs.KRONECKER and len(lone.indices) == 2:
        return not USUAL_DELTA.search(words)
    accent = customs.accent_of(lone.name)
    return bool(accent and accent[0] == "bar" and OTHER_CENTRES.search(words))


def _is_bold(tree: Syntax) -> bool:
    return (lone := head(tree)) is not None and customs.is_bold(lone.name)


def _noun(said: Description) -> f.Noun | None:
    if said.noun == "covariance":
        return "covariance" if said.square or said.sizes[1:] else None
    if said.sizes or (said.noun == "set" and not said.finite):
        return None
    if said.noun == "matrix":
        return "square" if said.square else "matrix"
    return said.noun if said.noun in ("vector", "scalar", "set", "integer") else None


def _line(item: Syntax) -> Syntax | None:
    """The member that stands for every row or column, as w_i does in w_i^T and in w_1, ..., w_n."""
    if found := listed_members(item):
        return found[0].body if found[0].is_from_one else None
    member = item.parts[0] if is_turned(item) else item
    lone = head(member)
    is_general = lone and not lone.arguments and not lone.squared and [each.kind for each in lone.indices] == ["name"]
    return member if is_general else None


def _raised(base: Syntax, power: Syntax) -> Syntax:
    return Syntax("sup", "", (Syntax("bracket", "(", (base,)), power))


def _gram(matrix: Syntax, of: str) -> Syntax:
    turned = Syntax("sup", "", (matrix, Syntax("name", r"\top")))
    return joined("run", (turned, matrix) if of == "column" else (matrix, turned))


def reparametrised(fact: f.Fact, word_for: Callable[[str], str | None]) -> f.Fact:
    """N(m, s), with what the words call its last parameter, if that may be meant in several ways."""
    if not isinstance(fact, f.Holds) or not fact.relation.is_a("relation", "~"):
        return fact
    variable, law = fact.relation.parts
    call = head(law) if is_law(law) and variable.bare.kind != "given" else None
    last = head(call.arguments[-1]) if call and call.arguments else None
    if call and word_for(spelled(variable)) == "failures" and (written := written_law(law, is_expected=True)):
        if written[0].name == "geometric":
            counted = t.LAWS["negative binomial"]
            roles = tuple(each.names[0] for each in counted.parameters)
            return f.HasLaw(variable, counted.name, roles, (_ONE, *call.arguments), fact.members)
    if call is None or last is None or last.squared or (word := word_for(last.whole)) is None:
        return fact
    if (written := written_law(law, is_expected=True)) is None:
        return fact
    spec = written[0]
    meanings = (*spec.parameters[-1].instead, *(spec.parameters[-1].names if spec.variants else ()))
    if len(call.arguments) != len(spec.parameters) or word not in meanings:
        return fact
    roles = (*(each.names[0] for each in spec.parameters[:-1]), word)
    return f.HasLaw(variable, spec.name, roles, call.arguments, fact.members)
