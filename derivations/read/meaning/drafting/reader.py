"""The state of reading one formula: the scope, what is bound at this point, and the choices made so far."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from derivations import terms as t

from ...formula import Syntax, Unread
from ..reading import Convention, Conventions, Guess, Guessed
from ..resolve.entities import Scope
from ..shapes.drafts import Loose, extent
from .opaque import carried

Choice = str | Convention


class Reader:
    def __init__(
        self, scope: Scope, read: Callable[["Reader", Syntax], t.Term], tag: object, settings: Conventions
    ) -> None:
        self.scope = scope
        self.read = read
        self.tag = tag  # tells its unknown sizes from those of other formulas
        self.settings = settings
        self.other_way: frozenset[int] = frozenset()  # the ambiguities, by position, that go the less likely way
        self.ambiguities: list[Choice] = []  # for each one met, how the less likely reading would go
        self.conventions: dict[Convention, None] = {}  # those that this reading follows
        self.guesses: dict[Guess, None] = {}
        self.formula: Syntax | None = None  # the relation that is being read
        self.bound: dict[str, t.Term] = {}
        self._unknowns = 0

    def term(self, tree: Syntax) -> t.Term:
        """What is not read costs only the smallest part that holds it."""
        try:
            return self.read(self, tree.bare)
        except Unread as problem:
            if tree.bare.kind in ("dots", "empty"):
                raise
            return self.opaque(tree, problem.cause)

    def opaque(self, tree: Syntax, cause: str = "this notation is not read", values: Sequence[Syntax] = ()) -> t.Term:
        """An arbitrary function of the names in the tree, and of those of its parts that are known to be `values`."""
        return carried(self, tree.bare, cause, values)

    def loose_size(self) -> t.Symbol:
        self._unknowns += 1
        return Loose("size", t.NATURALS, place=(self.tag, self._unknowns))

    def unknown_range(self, letter: str) -> t.Range:
        self._unknowns += 1
        return extent(letter, (self.tag, self._unknowns))

    def otherwise(self, how: Choice) -> bool:
        """Whether, in this reading, an ambiguity goes the less likely way."""
        self.ambiguities.append(how)
        return len(self.ambiguities) - 1 in self.other_way

    def convention(self, convention: Convention) -> bool:
        """Whether this reading follows it. If it does here, it does throughout the formula."""
        if convention in self.settings.forbidden:
            return False
        if convention not in self.ambiguities and (convention in self.settings.fixed or self.otherwise(convention)):
            self.conventions[convention] = None
        return convention in self.conventions

    def guess(self, kind: Guessed, name: str) -> None:
        self.guesses[Guess(kind, name)] = None

    @contextmanager
    def binding(self, symbols: Mapping[str, t.Term]) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, **symbols}
        try:
            yield
        finally:
            self.bound = outer

    def is_free(self, name: str) -> bool:
        """Whether the letter is neither bound nor declared, so that a custom may give it a meaning."""
        return name not in self.bound and self.scope.is_free(name)


def unread(cause: str, tree: Syntax) -> Unread:
    return Unread(cause, tree.start, tree.end)
