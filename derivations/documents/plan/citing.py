"""What a step cites, in its sentence or over its sign."""

from derivations.read.forms import chains_of, layout
from derivations.read.meaning.facts import Holds
from derivations.read.scan import Cited, Document, Formula

from ..environment import Kind, Known, Origin, Stamp
from .links import Link, Role, Setting

_MOST_CITED = 6


class Citations:
    """Only what has been stated can be cited, so no step leans on a later one, nor a proof on its own theorem."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._stated: dict[Formula, list[tuple[int, int, Known]]] = {}

    def note(self, links: list[Link], result: Known | None, given: list[Known]) -> None:
        known = given[0] if given and len(links) == 1 and links[0].role is not Role.DEFINITION else result
        if known and known.fact and (known.links or known.kind is not Kind.RESULT):
            self._stated.setdefault(links[0].formula, []).append((links[0].left.start, links[-1].right.end, known))

    def of(self, setting: Setting) -> tuple[Known, ...]:
        labels = (*setting.said.references, *(each.name for each in setting.formula.citations))
        found = (self._document.cited(label, setting.formula) for label in dict.fromkeys(labels))
        return tuple(dict.fromkeys(known for cited in found if cited for known in self._knowns(cited)))[:_MOST_CITED]

    def _knowns(self, cited: Cited) -> list[Known]:
        if cited.elsewhere and cited.formula not in self._stated:
            self._stated[cited.formula] = _as_written(cited.formula)
        stated = self._stated.get(cited.formula, ())
        return [known for start, end, known in stated if start < cited.end and cited.start < end]


def _as_written(formula: Formula) -> list[tuple[int, int, Known]]:
    """The relations of a formula in another file, whose verdicts are not known here."""
    found = []
    for chain in chains_of(formula.text):
        first, last = chain.sides[0], chain.sides[-1]
        sign = layout.overall([each.text for each in chain.signs]) if chain.signs else None
        if sign and not layout.obstacle(first) and not layout.obstacle(last):
            origin = Origin(formula, chain.signs[-1].start, last.end, f"line {{line}} of {formula.source.file}")
            known = Known(Kind.RESULT, Holds(layout.relation(sign, first, last)), origin, Stamp(), is_foreign=True)
            found.append((first.start, last.end, known))
    return found
