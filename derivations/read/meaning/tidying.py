"""Other ways of saying one thing, brought to the one that the rest of the reader knows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from derivations import terms as t

from ..formula import Syntax, joined
from . import customs
from . import facts as f
from .names import head, plain_name, rewritten
from .resolve.entities import Scope
from .usage import Use

_ZERO = Syntax("number", "0")


def plain(fact: f.Fact, facts: Sequence[f.Fact]) -> f.Fact:
    """What words say of a sign or a size, as the relation that says it."""
    match fact:
        case f.HasSign(subject, sign):
            return f.Holds(Syntax("relation", sign, (subject, _ZERO), subject.start, subject.end))
        case f.IsA(subject, "integer") if f.HasSign(subject, ">") in facts:
            return _within(subject, Syntax("name", customs.NATURALS[0]))
        case f.IsA(subject, noun, (first, *others)) if noun != "set":
            sizes = [Syntax("number", "1")] * (noun == "row" and not others) + [first, *others]
            sizes += [first] * (noun in ("square", "covariance") and not others)
            return _within(subject, joined("sup", (Syntax("name", customs.REALS[0]), joined("list", sizes))))
    return fact


def _within(subject: Syntax, space: Syntax) -> f.Fact:
    return f.Holds(Syntax("relation", "in", (subject, space), subject.start, subject.end))


def raised_letters(scope: Scope) -> frozenset[tuple[str, str]]:
    """The names that have an index above them without brackets, each with that letter."""
    usage = scope.usage
    pairs = ((name, above.text) for name in usage.named(Use.RAISED) for above in usage.details(Use.RAISED, name))
    return frozenset(
        (name, letter) for name, letter in pairs if _may_count(scope, letter) and not scope.is_declared(name)
    )


def _may_count(scope: Scope, letter: str) -> bool:
    return scope.is_index(letter) or letter in (*customs.INDICES, *customs.COUNTERS)


def may_be_raised(scope: Scope, tree: Syntax) -> frozenset[tuple[str, str]]:
    """Those of which it is not clear whether they have a power or an index."""
    powers = (part for part in tree.walk() if part.kind == "sup" and not head(part))
    pairs = ((lone.name, plain_name(each.parts[1]) or "") for each in powers if (lone := head(each.parts[0])))
    return frozenset(
        (name, letter)
        for name, letter in pairs
        if scope.is_index(letter) and not scope.is_declared(name) and name not in customs.EULER
    )


class Tidier:
    """Writes x^k as x^{(k)} for the names that are `raised`, and x[i] as x_i."""

    def __init__(self, scope: Scope, raised: Collection[tuple[str, str]]) -> None:
        self.scope, self.bases = scope, {name for name, _ in raised}

    def fact(self, fact: f.Fact) -> f.Fact:
        trees = {name: value for name, value in vars(fact).items() if isinstance(value, Syntax)}
        changed = {name: new for name, tree in trees.items() if (new := self(tree)) is not tree}
        return replace(fact, **changed) if changed else fact

    def __call__(self, tree: Syntax) -> Syntax:
        return rewritten(tree, self._changed) if self.bases or _has_square_call(tree) else tree

    def _changed(self, tree: Syntax) -> Syntax | None:
        if tree.kind == "sup" and (lone := head(tree.parts[0])) and lone.name in self.bases and not lone.is_raised:
            above = tree.parts[1].bare
            if _may_count(self.scope, plain_name(above.parts[0] if above.kind == "add" else above) or ""):
                return Syntax("sup", "", (self(tree.parts[0]), Syntax("bracket", "(", (above,))), tree.start, tree.end)
        if tree.kind != "run" or not _has_square_call(tree):
            return None
        factors: list[Syntax] = []
        for factor in tree.parts:
            if factors and (entry := self._entry(factors[-1], factor)):
                factors[-1] = entry
            else:
                factors.append(self(factor))
        return joined("run", factors)

    def _entry(self, name: Syntax, bracket: Syntax) -> Syntax | None:
        if bracket.kind == "sup":
            entry = self._entry(name, bracket.parts[0])
            return entry and joined("sup", (entry, bracket.parts[1]))
        letter = plain_name(name)
        if (
            not bracket.is_a("bracket", "[")
            or letter is None
            or letter in customs.EXPECTATIONS
            or customs.is_operator_like(letter)
        ):
            return None
        if self.scope.domain(letter) == t.SCALAR:
            return None
        indices = bracket.parts[0].items()
        are_indices = all(
            self.scope.is_index(plain_name(each) or "") or plain_name(each) in customs.INDICES for each in indices
        )
        return Syntax("sub", "", (name, bracket.parts[0]), name.start, bracket.end) if are_indices else None


@lru_cache(maxsize=4096)
def _has_square_call(tree: Syntax) -> bool:
    return any(part.is_a("bracket", "[") and all(map(plain_name, part.parts[0].items())) for part in tree.walk())
