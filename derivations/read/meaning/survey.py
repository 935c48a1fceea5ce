"""What the formulas of a section show about their names, all taken together."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import TypeVar

from ..formula import Syntax
from . import customs
from .dots import has_dots
from .facts import Fact, IsUsed, Shows
from .names import head, names
from .resolve.entities import Scope
from .usage import Seen, Usage, Use, uses

Found = TypeVar("Found")
MOST_EVIDENCE = 4  # formulas that are shown beside a claim
_NEAREST = 2  # uses of one name on either side of the claim that are looked at
_TELLING = (Use.RUNNING, Use.AVERAGED, Use.CALLED, Use.RAISED, Use.DEPENDENT, Use.PROPORTION)


class Survey:
    """`formulas` are the sides and the relations of a section, in order. A place is a position among them."""

    def __init__(self, formulas: Sequence[Syntax]) -> None:
        self._scope = Scope(Usage(seen for formula in formulas for seen in uses(formula)))
        self._shapes: defaultdict[str, list[tuple[int, Syntax]]] = defaultdict(list)
        self._uses: defaultdict[str, dict[Use, list[tuple[int, Seen]]]] = defaultdict(dict)
        for place, formula in enumerate(formulas):
            for name in names(formula) if _tells_shapes(formula) else ():
                self._shapes[name].append((place, formula))
            for seen in uses(formula):
                if seen.use in _TELLING:
                    self._uses[seen.name].setdefault(seen.use, []).append((place, seen))

    def is_index(self, name: str) -> bool:
        return self._scope.is_index(name)

    def is_member(self, tree: Syntax) -> bool:
        """x_n, rather than x_a or x_0."""
        lone = head(tree)
        return lone is not None and self._scope.is_member(lone)

    def sequence_of(self, tree: Syntax) -> tuple[str, ...]:
        """The x of x_0, if x has a member for every time."""
        lone = head(tree)
        is_numbered = lone and len(lone.indices) == 1 and lone.indices[0].kind == "number"
        return (lone.name,) if lone and is_numbered and self._scope.is_timed(lone.name) else ()

    def subjects(self, tree: Syntax) -> tuple[str, ...]:
        """The names that the left side of a declaration introduces: `x` of x_1, ..., x_N, but `x_a` of x_a."""
        tree = tree.bare
        if tree.kind == "list" and has_dots(tree.parts):
            return tuple(dict.fromkeys(lone.name for part in tree.parts if (lone := head(part))))
        if tree.kind in ("list", "matrix", "row") or tree.is_a("bracket", "(", "["):
            return tuple(name for part in tree.parts for name in self.subjects(part))
        if tree.kind == "given" or (tree.kind == "sup" and tree.parts[1].bare.is_a("name", *customs.TRANSPOSES)):
            return self.subjects(tree.parts[0])
        lone = head(tree)
        return () if lone is None else (lone.name if self.is_member(tree) else lone.whole,)

    def evidence(self, undeclared: Iterable[str], place: int, claimed: Sequence[Syntax] = ()) -> tuple[Fact, ...]:
        """What to add to the facts of a claim at this place. A claim is no evidence for itself."""
        distances: dict[Syntax, int] = {}
        habits: dict[Seen, None] = {}
        for name in undeclared:
            for other, formula in _around(self._shapes.get(name, []), place):
                distances.setdefault(formula, abs(other - place))
            found = self._uses.get(name)
            for each in filter(None, map(found.get, _TELLING)) if found else ():
                habits.update((seen, None) for _, seen in _around(each, place))
        nearest = sorted((each for each in distances if each not in claimed), key=distances.__getitem__)
        return (*map(Shows, nearest[:MOST_EVIDENCE]), *map(IsUsed, habits))


def _around(found: list[tuple[int, Found]], place: int) -> list[tuple[int, Found]]:
    at = bisect_left(found, place, key=itemgetter(0))
    return found[max(0, at - _NEAREST) : at + _NEAREST]


@lru_cache(maxsize=16384)
def _tells_shapes(tree: Syntax) -> bool:
    """Whether it shows that something in it is no scalar."""
    return any(
        part.kind == "matrix"
        or part.is_a("operator", "tr", "det", "diag")
        or part.is_a("bracket", "||")
        or (part.kind == "sup" and part.parts[1].bare.is_a("name", *customs.TRANSPOSES))
        for part in tree.walk()
    )
