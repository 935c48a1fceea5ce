"""What the formulas of a section show about their names, all taken together."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..formula import Syntax
from .facts import Fact, Shows
from .names import TRANSPOSES, head, names, plain_name
from .scope import Scope
from .usage import Usage, uses

MOST_EVIDENCE = 4  # formulas that are shown beside a claim


class Survey:
    """`formulas` are the sides and the relations of a section, in order. A place is a position among them."""

    def __init__(self, formulas: Sequence[Syntax]) -> None:
        self._scope = Scope(Usage(use for formula in formulas for use in uses(formula)))
        self._telling: defaultdict[str, list[tuple[int, Syntax]]] = defaultdict(list)
        for place, formula in enumerate(formulas):
            if any(part.is_a("name", *TRANSPOSES) or part.kind == "matrix" for part in formula.walk()):
                for name in names(formula):
                    self._telling[name].append((place, formula))

    def is_index(self, name: str) -> bool:
        return self._scope.is_index(name)

    def is_member(self, tree: Syntax) -> bool:
        """x_n, rather than x_a or x_0."""
        lone = head(tree)
        return lone is not None and any(self.is_index(plain_name(index) or "") for index in lone.indices)

    def subjects(self, tree: Syntax) -> tuple[str, ...]:
        """The names that the left side of a declaration introduces: `x` of x_1, ..., x_N, but `x_a` of x_a."""
        tree = tree.bare
        if tree.kind == "list" and any(part.kind == "dots" for part in tree.parts):
            return tuple(dict.fromkeys(lone.name for part in tree.parts if (lone := head(part))))
        if tree.kind in ("list", "matrix", "row") or tree.is_a("bracket", "(", "["):
            return tuple(name for part in tree.parts for name in self.subjects(part))
        if tree.kind == "given" or (tree.kind == "sup" and tree.parts[1].bare.is_a("name", *TRANSPOSES)):
            return self.subjects(tree.parts[0])
        lone = head(tree)
        return () if lone is None else (lone.name if self.is_member(tree) else lone.whole,)

    def evidence(self, undeclared: Iterable[str], place: int, claimed: Sequence[Syntax] = ()) -> tuple[Fact, ...]:
        """What to add to the facts of a claim at this place. A claim is no evidence for itself."""
        distances: dict[Syntax, int] = {}
        for name in undeclared:
            found = self._telling.get(name, [])
            at = bisect_left(found, place, key=lambda each: each[0])
            for other, formula in found[max(0, at - 2) : at + 2]:
                distances.setdefault(formula, abs(other - place))
        nearest = sorted((each for each in distances if each not in claimed), key=distances.__getitem__)
        return tuple(map(Shows, nearest[:MOST_EVIDENCE]))
