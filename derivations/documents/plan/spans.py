"""Stretches of a document that cut across the frames: chapters, examples, and a theorem whose proof comes later."""

from derivations.read.forms import headings
from derivations.read.prose import Says

from ..environment import Environment, Frame, Kind, Known, Scope
from .recording import Recorder


class Spans:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.seen: set[str] = set()  # the names that relations have used so far
        self._chapter: int | None = None  # the serial at which it began, unless it speaks for all chapters
        self._example: tuple[Environment, int, frozenset[str]] | None = None  # how things stood before it
        self._theorems: dict[str, Frame] = {}

    def chapter(self, is_for_all: bool) -> None:
        """Each chapter gives the letters meanings of its own. Customs of notation go on."""
        recorder, since = self._recorder, self._chapter
        if since is not None:
            recorder.environment = recorder.environment.without(
                lambda each: each.stamp.serial > since and each.says in (None, Says.STRUCTURE)
            )
            self.seen.intersection_update(name for each in recorder.environment for name in each.mentions)
        self._chapter = None if is_for_all else recorder.stamp.serial

    def example(self, is_inside: bool) -> None:
        """What an example makes of letters that were in use before it ends with it. Its own new names stay."""
        recorder = self._recorder
        if is_inside:
            self._example = self._example or (recorder.environment, recorder.stamp.serial, frozenset(self.seen))
        elif self._example:
            (before, since, general), self._example = self._example, None
            ended = [each for each in recorder.environment if each.stamp.serial > since and _narrows(each, general)]
            recorder.withdraw(ended.__contains__)
            keys = {each.key for each in ended}
            for known in before.frame(Scope.FILE) or () if ended else ():
                if known.key in keys and known.kind is not Kind.HYPOTHESIS:
                    recorder.add(known, Scope.FILE)

    def state(self, name: str) -> None:
        if name and (frame := self._recorder.environment.frame(Scope.BLOCK)):
            self._theorems[name] = frame

    def theorem(self, title: str) -> Frame | None:
        """The hypotheses of the theorem that this title of a proof names."""
        return next((frame for name, frame in self._theorems.items() if title and headings.mentions(title, name)), None)


def _narrows(known: Known, general: frozenset[str]) -> bool:
    if known.kind is Kind.HYPOTHESIS:
        return known.mentions <= general
    return known.kind in (Kind.DEFINITION, Kind.LAW) and not general.isdisjoint(known.subjects)
