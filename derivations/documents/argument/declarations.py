"""Declarations, in words or in symbols, as entries of the context."""

import re
from collections.abc import Callable
from dataclasses import replace

from derivations.read.formula import Chain, Syntax, parse
from derivations.read.meaning import Fact, head
from derivations.read.meaning.names import spelled
from derivations.read.prose import Description, Slot
from derivations.read.scan import Formula

from .context import Context, Entry, Kind
from .forms import has_dots, identity, is_member, is_range, is_zero, relation, subjects, variables
from .limits import LONGEST_LABEL
from .outline import Said, Stated


def quoted(formula: Formula, tree: Syntax) -> str:
    text = " ".join(formula.written(tree.start, tree.end).replace("&", " ").split())
    return f"`{text}`" if len(text) <= LONGEST_LABEL else "the relation"


def label(formula: Formula, tree: Syntax, words: str = "") -> str:
    return f"{quoted(formula, tree)}{words} (line {formula.position(tree.start).line})"


def law_key(variable: Syntax) -> tuple[object, ...]:
    """Equal for two laws of which the later replaces the earlier."""
    return subjects(variable), variable.bare.kind == "given", is_member(variable) or has_dots(variable)


class Declarer:
    def __init__(self, context: Context, sample_size: Callable[[str], str | None]) -> None:
        self.context, self.sample_size = context, sample_size
        self.everywhere = False
        self._members: dict[str, str] = {}  # how the members of a family relate
        self._last_law: tuple[Formula, Syntax] | None = None
        self._samples: dict[str, Syntax] = {}  # for a random variable, the family that samples it

    def add(self, fact: Fact, kind: Kind, about: tuple[str, ...], key: object = None) -> None:
        self.context.add(Entry(fact, kind, about, key or replace(fact, label=""), self.everywhere))

    def membership(self, formula: Formula, link: Syntax, *, afresh: bool) -> None:
        """x \\in S, or f : A \\to B. With `afresh`, as after "let", a name that had another shape starts a new life."""
        about = subjects(link.parts[0])
        for name in about:
            earlier = [each for each in self.context.about(name) if each.kind == "shape" and name in each.subjects]
            stated = [each.fact.subjects[0] for each in earlier if each.fact.role == "hypothesis"]
            if (afresh and self.context.about(name)) or (
                stated and all(each.parts[1] != link.parts[1] for each in stated)
            ):
                self.context.renew(name, within_section=afresh and bool(stated))
        self.add(Fact("hypothesis", (link,), label(formula, link)), "shape", about)

    def law(self, stated: Stated, link: Syntax, said: Said, note: str) -> None:
        left = link.parts[0]
        about = subjects(left)
        if self._last_law == (stated.formula, left):
            self.context.doubt(about, "it is given two laws")  # as P and Q; moments are under the first
            return
        self._last_law = stated.formula, left
        word = ""
        if is_member(left) or left.bare.kind == "list":
            note = "".join(filter(str.isalpha, note)).lower()
            if "iid" in note or "iid" in said.words:
                word = "iid"
            elif "ind" in note or {"independent", "independently"} & set(said.words):
                word = "independent"
            word = next((self._members[name] for name in about if name in self._members), word)
        older = [each for name in about for each in self.context.about(name) if each.section < self.context.section]
        if any(each.kind == "law" and each.subjects == about for each in older) and left.bare.kind != "given":
            for name in variables(link):  # the setting is stated afresh
                self.context.renew(name)
        text = label(stated.formula, link, {"iid": ", i.i.d.", "independent": ", independent", "": ""}[word])
        self.add(Fact("hypothesis", (link,), text, word), "law", about, law_key(left))
        self._deviation(stated.formula, link.parts[1])
        for name in about:
            if (family := self._samples.get(name)) and not is_member(left) and left.bare.kind == "name":
                drawn = Fact("hypothesis", (relation("~", family, link.parts[1]),), text, "iid")
                self.add(drawn, "law", about, "sample of " + name)
                del self._samples[name]

    def _deviation(self, formula: Formula, law: Syntax) -> None:
        """The s of an undeclared N(m, s^2) is a standard deviation."""
        found = head(law)
        spread = found.arguments[-1].items("run")[0] if found and len(found.arguments) == 2 else None
        if (
            spread
            and (square := head(spread))
            and square.squared
            and not self.context.introduces(square.whole, "shape")
        ):
            positive = relation(">", spread.parts[0], parse("0"))
            text = f"`{spelled(spread)}` is a variance (line {formula.position(law.start).line})"
            self.add(Fact("hypothesis", (positive,), text), "hypothesis", ())

    def description(self, described: Description, said: Said) -> None:
        trees = [found for slot in described.subjects if (found := _subject(said, slot))]
        if described.named and trees and (named := _subject(said, described.named)):
            self._naming(named, trees[0])
            return
        for formula, tree in trees:
            self._shape(described, said, formula, tree)
            for item in _items(tree):
                for name in described.properties:
                    fact = Fact("property", (item,), label(formula, item, f" is {name}"), name)
                    self.add(fact, "hypothesis", ())
                if described.sign:
                    bound = parse(rf"{formula.text[item.start : item.end]} {described.sign} 0")
                    if described.noun in (None, "scalar", "integer", "variance") and head(item):
                        self.add(Fact("hypothesis", (bound,), label(formula, item, " has that sign")), "hypothesis", ())
            self._random(described, said, formula, tree)
            if described.noun == "sample mean":
                self._sample_means(formula, tree)
        if described.independence:
            self._independence(described, said, trees)

    def _naming(self, name: tuple[Formula, Syntax], meaning: tuple[Formula, Syntax]) -> None:
        if found := head(name[1]):
            text = f"the definition of {label(*name)}"
            fact = Fact("definition", (relation("=", name[1], meaning[1]),), text)
            self.add(fact, "definition", subjects(name[1]), identity(found))

    def _sample_means(self, formula: Formula, tree: Syntax) -> None:
        for item in _items(tree):
            barred = item.kind == "name" and re.fullmatch(r"\\bar\{(.*)\}", item.text)
            size = barred and self.sample_size(barred[1])
            if barred and size and not self.context.introduces(item.text, "definition"):
                mean = parse(rf"\frac{{1}}{{{size}}} \sum_{{i=1}}^{{{size}}} {barred[1]}_i")
                fact = Fact("definition", (relation("=", item, mean),), label(formula, item, " is the sample mean"))
                self.add(fact, "definition", (item.text,), (item.text, 0))

    def _shape(self, described: Description, said: Said, formula: Formula, tree: Syntax) -> None:
        text = formula.text[tree.start : tree.end]
        about = subjects(tree)
        if not about:
            return
        if described.sizes:
            sizes = r" \times ".join(f"({size})" if "+" in size else size for size in described.sizes)
            link = parse(rf"{text} \in \mathbb{{R}}^{{{sizes}}}")
            for name in about:
                if self.context.introduces(name, "shape") and self.context.current("shape", (link,)) is None:
                    self.context.renew(name)
            words = " is " + " × ".join(described.sizes) if described.sizes[1:] else f" has {sizes} entries"
            self.add(Fact("hypothesis", (link,), label(formula, tree, words)), "shape", about, (link,))
        for item in _items(tree):
            if described.noun == "set" and described.finite:
                self.add(Fact("set", (item,), label(formula, item, " is a finite set")), "shape", subjects(item))
            elif described.noun == "mass function":
                domain = _subject(said, described.on) if described.on else None
                words = label(formula, item, " is a mass function")
                lone = head(item)
                mass = Fact("mass", (item, domain[1]) if domain else (item,), words)
                self.add(mass, "shape", (lone.name, lone.whole) if lone else ())
            elif kind := _kind(described):
                self.add(Fact("kind", (item,), label(formula, item, f" is a {kind}"), kind), "shape", subjects(item))

    def _random(self, described: Description, said: Said, formula: Formula, tree: Syntax) -> None:
        has_moments = bool(described.mean or described.covariance)
        if not (described.random or has_moments or described.independence):
            return
        for item in _items(tree):
            about = subjects(item)
            family = is_member(item) or item.bare.kind == "list"
            word = (described.independence or "") if family else ""
            if word:
                self._members.update(dict.fromkeys(about, word))
                if described.of and (source := _subject(said, described.of[0])) and word == "iid":
                    self._samples.update(dict.fromkeys(subjects(source[1]), item))
            if not about or any(self.context.introduces(name, "definition") for name in about):
                continue
            old = self.context.current("law", law_key(item))
            if old and not (has_moments and old.fact.role == "random"):
                if word and old.fact.word != word:
                    self.add(replace(old.fact, word=word), "law", about, old.key)
                continue
            if described.random or has_moments or word:
                for name in about if old and old.section < self.context.section else ():
                    self.context.renew(name)
                mean, covariance = (parse(each) if each else None for each in (described.mean, described.covariance))
                words = {"iid": " are i.i.d.", "independent": " are independent", "": " is random"}[word]
                fact = Fact("random", (item,), label(formula, item, words), word, mean, covariance)
                self.add(fact, "law", about, law_key(item))

    def _independence(self, described: Description, said: Said, trees: list[tuple[Formula, Syntax]]) -> None:
        parts = [item for _, tree in trees for item in _items(tree)]
        others = [found[1] for slot in described.of if (found := _subject(said, slot))]
        if described.independence == "independent" and "of" in said.words and described.noun is None and others:
            groups = [(part, other) for part in parts for other in others]
            # "c is independent of x" may only say that c is no function of x.
            groups = [pair for pair in groups if all(self._is_random(each) for each in pair)]
        else:
            groups = [tuple(parts)] if len(parts) > 1 else []  # type: ignore[list-item]
        for group in groups:
            listed = " and ".join(f"`{name}`" for each in group for name in subjects(each))
            line = trees[0][0].position(0).line
            self.add(Fact("independent", group, f"{listed} are independent (line {line})"), "hypothesis", ())

    def _is_random(self, tree: Syntax) -> bool:
        return any(self.context.introduces(name, "law") for name in variables(tree))


def _kind(described: Description) -> str | None:
    if described.noun == "covariance":
        return "covariance" if described.square or described.sizes[1:] else None
    if described.sizes:
        return None
    if described.noun == "matrix":
        return "square" if described.square else "matrix"
    return described.noun if described.noun in ("vector", "scalar") else None


def _subject(said: Said, slot: Slot) -> tuple[Formula, Syntax] | None:
    """What a description of this formula describes: the left side, if it is a relation."""
    formula, chains = said.formulas[slot.key]
    if not chains or (len(chains) > 1 and not _is_range_after(chains)):
        return None
    if chains[0].signs and is_range(chains[0]):
        return formula, chains[0].sides[0].items()[0]  # x_i, i = 1, ..., n
    tree = next((side for side in chains[0].sides if not is_zero(side)), chains[0].sides[0])
    return None if tree.kind in ("unread", "empty") else (formula, tree)


def _is_range_after(chains: tuple[Chain, ...]) -> bool:
    return len(chains) == 2 and chains[1].sides[-1].bare.kind == "list"


def _items(tree: Syntax) -> tuple[Syntax, ...]:
    """The things in a list. A family x_1, ..., x_N is one thing."""
    items = tree.items()
    return (tree,) if any(item.kind == "dots" for item in items) else items
