"""What a document has said so far, filed by name, so that a step is handed only what concerns it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from derivations.read.formula import Syntax
from derivations.read.meaning import Fact, head

from .forms import is_number, is_partition, is_special_case, letter, principals, renamed, variables, written_names
from .limits import MOST_EQUATIONS, MOST_FACTS, MOST_FACTS_ON_A_NAME

# An "equation" is an earlier step that was not proved. It is a last resort, and ends with its section.
Kind = Literal["shape", "law", "definition", "hypothesis", "equation"]
DERIVED = "derived"  # marks a definition that is the end of a chain, and lasts while its names keep their meaning
Standing = Literal["proved", "assumed", "unproved", "flagged"]


@dataclass(eq=False)
class Entry:
    fact: Fact
    kind: Kind
    subjects: tuple[str, ...]  # what it introduces; it is found under these, or if none, under all that it mentions
    key: object = None  # a later entry of the same kind and key replaces it
    everywhere: bool = False
    inline: bool = False  # an equation in running text, which ends with its item of a list
    serial: int = 0
    section: int = 0
    part: int = 0
    retired: bool = False

    @cached_property
    def trees(self) -> tuple[Syntax, ...]:
        return (*self.fact.subjects, *filter(None, (self.fact.mean, self.fact.covariance)))

    @cached_property
    def mentions(self) -> tuple[str, ...]:
        return variables(*self.trees)

    @cached_property
    def principals(self) -> tuple[str, ...]:
        return principals(*self.trees)

    def renamed(self, spellings: Mapping[str, str]) -> "Entry":
        fact = replace(self.fact, subjects=tuple(renamed(each, spellings) for each in self.fact.subjects))
        return replace(self, fact=fact, subjects=tuple(spellings.get(name, name) for name in self.subjects))


@dataclass(frozen=True)
class Form:
    """The last thing that an expression was said to equal."""

    tree: Syntax
    text: str
    line: int
    standing: Standing
    serial: int = 0
    rests_on: frozenset[str] = frozenset()  # the labels of the facts that its proof used


def _live(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.retired]


def _is_passing(entry: Entry) -> bool:
    """A special case, the range of an index, or a relation among indices."""
    tree = entry.trees[0]
    if entry.kind == "shape":
        return tree.is_a("relation", "=")
    return entry.kind == "hypothesis" and (is_special_case(tree) or set(entry.mentions) <= set("ijkl"))


def _other_spellings(entry: Entry) -> tuple[str, ...]:
    """A density that was defined as p(x) may be used as P(x)."""
    defined = head(entry.trees[0].parts[0]) if entry.fact.role == "definition" else None
    return ("p", "P") if defined and defined.arguments and defined.name in ("p", "P") else ()


class Context:
    def __init__(self) -> None:
        self.section = 0
        self.part = 0  # also moves on at each item of a list
        self.serial = 0
        self._filed: defaultdict[str, deque[Entry]] = defaultdict(lambda: deque(maxlen=MOST_FACTS_ON_A_NAME))
        self._equations: defaultdict[str, deque[Entry]] = defaultdict(lambda: deque(maxlen=MOST_EQUATIONS))
        self._keyed: dict[tuple[Kind, object], Entry] = {}
        self._hypotheses: list[Entry] = []
        self._cases: list[Entry] = []  # such as d = 1, which end with their section
        self._labelled: dict[str, Entry] = {}
        self._forms: dict[Syntax, Form] = {}
        self.last_form: Form | None = None  # what a display that opens with a relation sign goes on from
        self._changed: dict[str, int] = {}  # when each name last took a new meaning
        self._renewed: dict[str, int] = {}  # for each name, the last entry that spoke of an older meaning
        self.section_start = 0
        self._doubts: dict[str, str] = {}
        self._general_doubt: str | None = None
        self._section_doubt: str | None = None
        self._journal: list[tuple[Entry, Entry | None]] | None = None

    def next_section(self, doubt: str | None) -> None:
        self._section_doubt = doubt
        self.section += 1
        self.part += 1
        self.section_start = self.serial
        for entry in self._cases:
            entry.retired = True
        self._cases.clear()
        self._equations.clear()
        self._forms.clear()
        self.last_form = None

    def forget(self) -> None:
        """A new exercise has a setting of its own. What was said before may still be meant, so it leaves a doubt."""
        for entry in {each for entries in self._filed.values() for each in entries if not each.everywhere}:
            entry.retired = True
        self.doubt(self._filed, "an earlier exercise may have said more")
        self._filed = defaultdict(
            self._filed.default_factory,
            {
                name: deque(kept, MOST_FACTS_ON_A_NAME)
                for name, entries in self._filed.items()
                if (kept := _live(entries))
            },
        )

    def add(self, entry: Entry) -> None:
        self.serial += 1
        entry.serial, entry.section, entry.part = self.serial, self.section, self.part
        if entry.kind in ("hypothesis", "law", "equation"):
            self._labelled[entry.fact.label] = entry
        if entry.kind == "equation":
            for name in entry.mentions:
                self._equations[letter(name)].append(entry)
            if self._journal is not None:
                self._journal.append((entry, None))
            return
        old = self.current(entry.kind, entry.key) if entry.key is not None else None
        if old:
            old.retired = True
        if entry.kind == "hypothesis" and not entry.everywhere:
            self._hypotheses.append(entry)
        if not entry.everywhere and _is_passing(entry):
            self._cases.append(entry)
        if entry.key is not None:
            self._keyed[entry.kind, entry.key] = entry
        if self._journal is not None:
            self._journal.append((entry, old))
        # What is known of a partitioned matrix, or of a law, is also about its blocks or its parameters.
        is_block = entry.fact.role == "definition" and is_partition(entry.trees[0].parts[1])
        wide = entry.kind in ("law", "hypothesis") or not entry.subjects or is_block
        about = [name for name in self.names(*entry.trees) if name in entry.principals] if wide else []
        for name in dict.fromkeys(map(letter, (*entry.subjects, *about, *_other_spellings(entry)))):
            self._filed[name].append(entry)

    def current(self, kind: Kind, key: object) -> Entry | None:
        entry = self._keyed.get((kind, key))
        return entry if entry and self._holds(entry) else None

    def about(self, name: str) -> list[Entry]:
        return [entry for entry in self._filed.get(letter(name), ()) if self._holds(entry)]

    def names(self, *trees: Syntax) -> tuple[str, ...]:
        """The names that these formulas use. A subscripted name that was introduced whole is not taken apart."""
        found: dict[str, None] = {}
        for whole, parts in (each for tree in trees for each in written_names(tree)):
            found[whole] = None
            if parts and not any(
                whole in each.subjects and parts[0] not in each.subjects for each in self.about(whole)
            ):
                found.update(dict.fromkeys(parts))
        return tuple(found)

    def introduces(self, name: str, *kinds: Kind) -> bool:
        return any(name in entry.subjects and entry.kind in kinds for entry in self.about(name))

    def renew(self, name: str, *, within_section: bool = False) -> None:
        """The name takes a new meaning: whatever earlier sections said with it no longer holds."""
        if self._journal is None:
            self._renewed[name] = max(self._renewed.get(name, 0), self.serial if within_section else self.section_start)
            if within_section:
                self.changed(name)

    def _holds(self, entry: Entry) -> bool:
        if not entry.retired and not entry.everywhere:
            entry.retired = any(entry.serial <= self._renewed.get(name, 0) for name in entry.mentions)
            if entry.fact.word == DERIVED:
                entry.retired |= any(entry.serial < self._changed.get(name, 0) for name in entry.mentions)
        return not entry.retired

    def changed(self, name: str) -> None:
        self.serial += 1
        self._changed[name] = self.serial
        for entry in self._equations.get(letter(name), ()):
            entry.retired |= name in entry.mentions

    def withdraw_hypotheses(self, since: int) -> None:
        """The theorem or the case for which they were made is over. They may still be meant, so they leave a doubt."""
        while self._hypotheses and self._hypotheses[-1].serial > since:
            self._withdraw(self._hypotheses.pop())

    def _withdraw(self, entry: Entry) -> None:
        entry.retired = True
        self.doubt(entry.mentions, f"{entry.fact.label} may still be meant")

    def withdraw_about(self, names: Iterable[str], *, values_only: bool) -> None:
        """These names are general again. With `values_only`, only the values that they were given are taken back."""
        for name in names:
            for entry in (*self.about(name), *self._equations.get(letter(name), ())):
                is_value = entry.trees[0].is_a("relation", "=") and entry.trees[0].parts[0].bare.is_a("name", name)
                is_value = (is_value and is_number(entry.trees[0].parts[1])) or entry.kind == "equation"
                if not entry.everywhere and (is_value or (entry.kind == "hypothesis" and not values_only)):
                    self._withdraw(entry)

    @property
    def is_local(self) -> bool:
        return self._journal is not None

    @contextmanager
    def local(self) -> Iterator[None]:
        """What is added within holds only there."""
        outer, self._journal = self._journal, []
        try:
            yield
        finally:
            for entry, old in reversed(self._journal):
                entry.retired = True
                if old:
                    old.retired = False
                    self._keyed[old.kind, old.key] = old
            self._journal = outer

    def connected(self, start: Iterable[str]) -> list[Entry]:
        """The entries that these names lead to, oldest first.

        From an earlier section comes only what introduces one of the names, or speaks of no others.
        """
        found: dict[Entry, None] = {}
        waiting = deque(start)
        seen = set(waiting)
        while waiting and len(found) < MOST_FACTS:
            name = waiting.popleft()
            for entry in self.about(name):
                if entry in found or not self._bears(entry, seen):
                    continue
                found[entry] = None
                fresh = [other for other in self.names(*entry.trees) if other not in seen]
                seen.update(fresh)
                waiting += fresh
        return sorted(found, key=lambda entry: entry.serial)

    def _bears(self, entry: Entry, names: set[str]) -> bool:
        if entry.section == self.section or entry.everywhere:
            return True
        letters = set(map(letter, names))
        if entry.subjects and (entry.kind != "definition" or not is_partition(entry.trees[0].parts[-1])):
            return not letters.isdisjoint(map(letter, entry.subjects))
        return len(entry.principals) <= 2 * len(letters.intersection(map(letter, entry.principals))) + bool(
            entry.subjects
        )

    def equations(self, on: Iterable[str]) -> list[Entry]:
        """The unproved equations that share the most with these names, and of those the latest."""
        wanted = dict.fromkeys(on)
        filed = (each for name in wanted for each in self._equations.get(letter(name), ()))
        found = {each: None for each in filed if not each.retired and (each.part == self.part or not each.inline)}

        def foreign(entry: Entry) -> tuple[int, int]:
            return sum(name not in wanted for name in entry.mentions), -entry.serial

        return sorted(sorted(found, key=foreign)[:MOST_EQUATIONS], key=lambda entry: entry.serial)

    def remember(self, tree: Syntax, form: Form) -> None:
        if self._journal is None:
            self._forms[tree.bare] = form

    def form(self, tree: Syntax) -> Form | None:
        form = self._forms.get(tree.bare)
        if form and any(self._changed.get(name, -1) > form.serial for name in variables(tree, form.tree)):
            return None
        return None if form and self._has_lapsed(form.rests_on) else form

    def _has_lapsed(self, labels: Iterable[str]) -> bool:
        """Whether one of these facts was withdrawn or replaced, and not just said again."""
        gone = (entry for label in labels if (entry := self._labelled.get(label)) and not self._holds(entry))
        return any(getattr(self.current(each.kind, each.key), "trees", None) != each.trees for each in gone)

    def doubt(self, on: Iterable[str] | None, why: str) -> None:
        """Something was said of these names, or with None of any, that was not understood."""
        if on is None:
            self._general_doubt = why
        else:
            self._doubts.update(dict.fromkeys(map(letter, on), why))

    def doubt_about(self, on: Iterable[str]) -> str | None:
        return next(
            filter(None, (self._doubts.get(letter(name)) for name in on)), self._general_doubt or self._section_doubt
        )
