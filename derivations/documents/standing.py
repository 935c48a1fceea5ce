"""How far each line can be relied on, worked out from what each proof used."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from derivations.check.results import Place

from .environment import Known
from .obligation import Judgement
from .plan import Link
from .plan.posing import Backed, Posed


class Answered(NamedTuple):
    posed: Posed
    judgement: Judgement

    @property
    def backed(self) -> Backed:
        return self.posed.backing[self.judgement.attempt]

    @property
    def used(self) -> list[Known]:
        """By its proof, or by the attempt that failed."""
        backed = self.backed
        knowns = (*(backed.knowns[at] for at in self.judgement.used), backed.anchor)
        return list(dict.fromkeys(filter(None, knowns)))

    @property
    def failing(self) -> list[Backed]:
        first = self.judgement.attempt
        return [self.posed.backing[at] for at in sorted(self.judgement.failing, key=lambda at: at != first)]


@dataclass
class Standing:
    answers: dict[Link, Answered] = field(default_factory=dict)
    false: set[Link] = field(default_factory=set)  # flagged or silenced, or following from such a line
    mended: set[Link] = field(default_factory=set)  # flagged for a wrong row between two that agree
    _rests_on: dict[Link, tuple[Place, ...]] = field(default_factory=dict)
    _conditions: dict[Link, tuple[str, ...]] = field(default_factory=dict)

    def is_proved(self, link: Link) -> bool:
        return link in self.answers and self.answers[link].judgement.is_proved and link not in self.false

    def is_settled(self, link: Link) -> bool:
        return link.role.is_given or link.formula.nocheck or self.is_proved(link)

    def is_open(self, known: Known) -> bool:
        """Whether it says something that does not follow from the givens."""
        return known.is_foreign or not all(map(self.is_proved, known.links))

    def is_void(self, known: Known) -> bool:
        """A line shown false is no premise. Nor is a definition, once its name may have been defined anew."""
        if (later := known.provided) in self.answers and not self.is_proved(later) and later not in self.false:
            return True
        ends = known.links if len(known.links) == 1 else (each for each in known.links if each not in self.mended)
        return not self.false.isdisjoint(ends)

    def is_unfit(self, known: Known) -> bool:
        """To lean on unasked. What was proved through a row that may be undefined holds only in part."""
        return self.is_void(known) or any(self.is_proved(each) and self.conditions(each) for each in known.links)

    def rests_on(self, link: Link) -> tuple[Place, ...]:
        """The unproved claims that its proof leans on, directly or not. Ask for earlier links first."""
        if link not in self._rests_on:
            places = (place for known in self.answers[link].used for place in self.behind(known))
            self._rests_on[link] = tuple(dict.fromkeys(places))
        return self._rests_on[link]

    def conditions(self, link: Link) -> tuple[str, ...]:
        """Those of its own proof, and of every proof that it builds on. Ask for earlier links first."""
        if link not in self._conditions:
            answer = self.answers[link]
            earlier = (each for known in answer.used for each in known.links if self.is_proved(each))
            inherited = (condition for each in earlier for condition in self.conditions(each))
            self._conditions[link] = tuple(dict.fromkeys((*answer.judgement.conditions, *inherited)))
        return self._conditions[link]

    def behind(self, known: Known) -> Iterator[Place]:
        if known.is_foreign and known.origin.formula:
            yield Place(known.origin.formula.source.file, known.origin.line)
        for link in known.links:
            if self.is_proved(link):
                yield from self.rests_on(link)
            elif not self.is_settled(link):
                yield Place(link.formula.source.file, link.line)

    def changed(self) -> None:
        self._rests_on.clear()
        self._conditions.clear()
