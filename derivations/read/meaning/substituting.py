"""Steps that only put one side of an equation for the other. They hold whatever the notation around it means."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..formula import Syntax, joined
from . import customs
from . import facts as f
from .names import head, names, plain_name, rewritten, scripts
from .reading import Claim
from .resolve.declaring import relation_of
from .usage import Use, uses

_REFLEXIVE = ("=", "<=", ">=", "propto")
_MOST_TRIES = 400
Used = tuple[f.Fact, ...] | None  # None if the two trees are not alike
Items = Sequence[Syntax]


class _Rule(NamedTuple):
    old: Syntax
    new: Syntax
    letters: frozenset[str]  # that stand for any index or argument
    fact: f.Fact


def substituted(claim: Claim, facts: Sequence[f.Fact]) -> tuple[f.Fact, ...]:
    """The equations that turn one side into the other, if there are any."""
    parts = [*claim.left.walk(), *claim.right.walk()]
    if claim.sign not in _REFLEXIVE or any(part.kind in ("unread", "empty") for part in parts):
        return ()
    seen = (*uses(claim.left), *uses(claim.right))
    varied = {each.name for each in seen if each.use in (Use.VARIED, Use.SUMMED, Use.DRAWN)}
    is_local = claim.sign != "propto" and not any(map(_hides_variation, parts))
    rules = [rule for fact in facts if (rule := _rule(fact, varied, is_local))]
    return (rules and _Aligner(rules).trees(claim.left, claim.right)) or ()


def _hides_variation(part: Syntax) -> bool:
    """Under these, an equation must hold at more than one point."""
    is_total = part.is_a("name", *customs.DIFFERENTIALS)
    return is_total or part.kind == "prime" or part.is_a("operator", "nabla", "partial", "int", "lim", "sum", "prod")


def _rule(fact: f.Fact, varied: set[str], is_local: bool) -> _Rule | None:
    if (equation := relation_of(fact, "=", ":=")) is None or (isinstance(fact, f.Holds) and fact.for_all):
        return None
    old, new = (side.bare for side in equation.parts)
    if not isinstance(fact, f.Defines):
        is_usable = is_local and varied.isdisjoint(names(equation)) and "list" not in (old.kind, new.kind)
        return _Rule(old, new, frozenset(), fact) if is_usable else None
    lone = head(old)
    if lone is None or lone.whole in varied or lone.name in names(new):
        return None
    indices = {name for each in lone.indices if (name := plain_name(each)) in customs.INDICES}
    arguments = {name for each in lone.arguments if (name := plain_name(each)) in names(new)}
    # A density is chosen by the names of its arguments, and a name that is also scripted is no mere parameter.
    is_general = lone.name not in customs.PROBABILITIES and not any(
        part.kind in ("sub", "prime") and plain_name(part.parts[0]) in arguments for part in new.walk()
    )
    is_plain = is_general and not any(
        _hides_variation(part) or part.text in customs.PROBABILITIES for part in new.walk()
    )
    return _Rule(old, new, frozenset(filter(None, indices | arguments if is_plain else ())), fact)


class _Aligner:
    def __init__(self, rules: list[_Rule]) -> None:
        self.rules, self.tries = rules, 0

    def trees(self, one: Syntax, other: Syntax) -> Used:
        one, other = one.bare, other.bare
        if one == other:
            return ()
        for kind in ("add", "run"):
            if kind in (one.kind, other.kind):
                return self._items(one.items(kind), other.items(kind), kind)
        return self._items((one,), (other,), "run")

    def _items(self, ones: Items, others: Items, kind: str) -> Used:
        self.tries += 1
        if not ones or not others or self.tries > _MOST_TRIES:
            return None if ones or others else ()
        for used, taken, given in self._beginnings(ones, others, kind):
            if (rest := self._items(ones[taken:], others[given:], kind)) is not None:
                return (*used, *rest)
        return None

    def _beginnings(self, ones: Items, others: Items, kind: str) -> Iterator[tuple[tuple[f.Fact, ...], int, int]]:
        """The ways in which some first items of each are alike, and how many those are."""
        if kind == "run" and ones[0].text in customs.PROBABILITIES and ones[:2] == others[:2]:
            yield (), len(ones[:2]), len(others[:2])  # p(x) is not p at the value of x
        elif not (kind == "run" and scripts(ones[0]).base.text in customs.PROBABILITIES):
            used = self._inside(ones[0].bare, others[0].bare) if kind == "run" else self.trees(ones[0], others[0])
            yield from [] if used is None else [(used, 1, 1)]
        for rule in self.rules:
            yield from (((rule.fact,), *counts) for counts in _spans(rule, ones, others, kind))
            yield from (((rule.fact,), *counts[::-1]) for counts in _spans(rule, others, ones, kind))

    def _inside(self, one: Syntax, other: Syntax) -> Used:
        if one == other:
            return ()
        is_alike = (one.kind, one.text, len(one.parts)) == (other.kind, other.text, len(other.parts))
        is_name = one.kind != "run" and (lone := head(one)) is not None and not lone.squared
        if not is_alike or is_name or (one.kind == "sub" and one.parts[1] != other.parts[1]):
            return None
        found = [self.trees(*pair) for pair in zip(one.parts, other.parts, strict=True)]
        return None if None in found else tuple(fact for used in found for fact in used or ())


def _spans(rule: _Rule, ones: Items, others: Items, kind: str) -> Iterator[tuple[int, int]]:
    """How many first items are the rule's old side in `ones`, and its new side in `others`."""
    old = rule.old.parts if rule.old.kind == kind else (rule.old,)
    values: dict[str, Syntax] = {}
    if len(ones) < len(old) or not all(_fits(*pair, rule.letters, values) for pair in zip(old, ones, strict=False)):
        return
    new = _plain(rewritten(rule.new, lambda part: values.get(part.text) if part.kind == "name" else None))
    items = new.parts if new.kind == kind else (new,)
    if tuple(map(_plain, others[: len(items)])) == items:
        yield len(old), len(items)
    first = _plain(others[0])
    if first.is_a("bracket", "(", "[", r"\{") and first.parts[0] == new:
        yield len(old), 1


def _fits(model: Syntax, tree: Syntax, letters: frozenset[str], values: dict[str, Syntax]) -> bool:
    model, tree = model.bare, tree.bare
    if model.kind == "name" and model.text in letters:
        return (tree.kind == "number" or head(tree) is not None) and values.setdefault(model.text, tree) == tree
    is_alike = (model.kind, model.text, len(model.parts)) == (tree.kind, tree.text, len(tree.parts))
    return is_alike and all(_fits(*pair, letters, values) for pair in zip(model.parts, tree.parts, strict=True))


def _plain(tree: Syntax) -> Syntax:
    """Without invisible braces."""
    tree = tree.bare
    return joined(tree.kind, [_plain(part) for part in tree.parts], tree.text) if tree.parts else tree
