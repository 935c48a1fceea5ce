"""What a document has said so far: an immutable chain of frames, each of which files what is known by its names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import field, replace
from enum import IntEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from derivations.read.forms import Syntax, naming
from derivations.read.meaning.facts import Fact
from derivations.read.prose import Says
from derivations.read.scan import Formula
from derivations.records import record, unique

if TYPE_CHECKING:
    from .plan.links import Link

_MOST_ON_A_NAME = 24  # on each shelf of a frame. It keeps the time linear in a document's length
_LONGEST_QUOTE = 60
ANY_NAME = ""  # under this is filed what concerns every name


class Scope(IntEnum):
    """The frames, outermost first. What is known ends with its frame."""

    PROJECT = auto()
    FILE = auto()
    SECTION = auto()
    BLOCK = auto()  # a theorem with its proof, or an example
    PROOF = auto()
    CASE = auto()  # a sentence with "if", and those that go on with it
    RULE = auto()  # a quoted result in letters of its own


class Kind(IntEnum):
    SHAPE = auto()
    LAW = auto()
    DEFINITION = auto()
    HYPOTHESIS = auto()
    HINT = auto()  # a sign that a name is random or computed
    RESULT = auto()  # an earlier relation, which a step may lean on as a last resort
    DOUBT = auto()  # something was said of these names that was not understood
    NOTATION = auto()  # a sentence changes what notation means


class Origin(NamedTuple):
    """Where something was said. In `words`, {} stands for the formula itself."""

    formula: Formula | None
    start: int
    end: int
    words: str

    @property
    def line(self) -> int:
        return self.formula.position(self.start).line if self.formula else 0

    def __str__(self) -> str:
        if self.formula is None:
            return self.words
        text = " ".join(self.formula.written(self.start, self.end).replace("&", " ").split())
        quoted = f"`{text}`" if len(text) <= _LONGEST_QUOTE else "the relation"
        return self.words.replace("{line}", str(self.line)).replace("{}", quoted, 1)


class Stamp(NamedTuple):
    serial: int = 0
    section: int = 0
    part: int = 0  # also moves on at each item of a list


@unique
class Known:
    kind: Kind
    fact: Fact | None
    origin: Origin
    stamp: Stamp
    subjects: tuple[str, ...] = ()  # what it introduces
    filed_under: tuple[str, ...] = ()
    key: object = None  # a later one with the same key takes its place
    links: tuple["Link", ...] = ()  # the claims on which it rests
    other: "Known | None" = None  # another form of the same definition
    provided: "Link | None" = None  # it has been restated there, and still holds unless that gave a new meaning
    at_a_point: bool = False  # it holds for one value of its names, and is no identity
    everywhere: bool = False
    is_update: bool = False  # a doubt that a new value leaves
    is_in_passing: bool = False  # a definition that running text only mentions
    is_implied: bool = False  # the author never wrote it
    is_working: bool = False  # one step of a longer calculation: meant as an identity, and no condition on values
    is_faint: bool = False  # a doubt, about a sentence with no word that often states a hypothesis
    is_foreign: bool = False  # it is claimed but not checked here: cited from another file, or set under a brace
    says: Says | None = None
    word: str | None = None  # what the text calls its subject

    @cached_property
    def trees(self) -> tuple[Syntax, ...]:
        return tuple(self.fact.trees()) if self.fact else ()

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(naming.variables(*self.trees))

    @property
    def shelf(self) -> Kind | None:
        """Facts share one shelf."""
        return self.kind if self.kind in (Kind.RESULT, Kind.DOUBT, Kind.NOTATION) else None


@record
class Frame:
    scope: Scope
    filed: Mapping[tuple[Kind | None, str], tuple[Known, ...]] = field(default_factory=dict)
    supposes: bool = False  # something is supposed in it, so what is derived under it ends with it

    def __iter__(self) -> Iterator[Known]:
        return iter(dict.fromkeys(known for knowns in self.filed.values() for known in knowns))

    def with_known(self, known: Known) -> "Frame":
        filed = dict(self.filed)
        for name in known.filed_under:
            place = known.shelf, name
            kept = [each for each in filed.get(place, ()) if known.key is None or each.key != known.key]
            if len(kept) >= _MOST_ON_A_NAME:
                kept.remove(next((each for each in kept if each.kind is not Kind.SHAPE), kept[0]))
            filed[place] = (*kept, known)
        return Frame(self.scope, filed, self.supposes or known.kind is Kind.HYPOTHESIS)

    def without(self, ended: Iterable[Known]) -> "Frame":
        filed = dict(self.filed)
        for known in ended:
            for place in ((known.shelf, name) for name in known.filed_under):
                filed[place] = tuple(each for each in filed.get(place, ()) if each is not known)
        return replace(self, filed=filed)


@record
class Environment:
    frames: tuple[Frame, ...] = (Frame(Scope.PROJECT), Frame(Scope.FILE), Frame(Scope.SECTION))
    _about: dict[tuple[Kind | None, str], tuple[Known, ...]] = field(default_factory=dict, init=False, compare=False)
    _names: dict[tuple[Syntax, ...], tuple[str, ...]] = field(default_factory=dict, init=False, compare=False)

    def __iter__(self) -> Iterator[Known]:
        return (known for frame in self.frames for known in frame)

    @property
    def innermost(self) -> Scope:
        return self.frames[-1].scope

    @property
    def supposing(self) -> Scope | None:
        """The innermost frame within a section that supposes something."""
        inner = (each for each in reversed(self.frames) if each.scope > Scope.SECTION)
        return next((each.scope for each in inner if each.supposes or each.scope is Scope.RULE), None)

    def frame(self, scope: Scope) -> Frame | None:
        return next((each for each in self.frames if each.scope is scope), None)

    def opened(self, frame: Frame) -> "Environment":
        return Environment((*self.closed(frame.scope).frames, frame))

    def closed(self, scope: Scope) -> "Environment":
        """Without this frame and those inside it."""
        return Environment(tuple(each for each in self.frames if each.scope < scope))

    def with_known(self, known: Known, scope: Scope) -> "Environment":
        return Environment(tuple(each.with_known(known) if each.scope is scope else each for each in self.frames))

    def without(self, has_ended: Callable[[Known], bool]) -> "Environment":
        """The givens of the project never end."""
        project, *frames = self.frames
        ended = ((frame, [each for each in frame if has_ended(each)]) for frame in frames)
        return Environment((project, *(frame.without(knowns) if knowns else frame for frame, knowns in ended)))

    def about(self, name: str, shelf: Kind | None = None) -> tuple[Known, ...]:
        """Oldest first."""
        if (knowns := self._about.get((shelf, name))) is None:
            knowns = self._about[shelf, name] = self._gathered((shelf, naming.letter(name)))
        return knowns

    def _gathered(self, place: tuple[Kind | None, str]) -> tuple[Known, ...]:
        found = [knowns for frame in self.frames if (knowns := frame.filed.get(place))]
        if len(found) < 2:
            return found[0] if found else ()
        ordered = sorted((each for knowns in found for each in knowns), key=lambda each: each.stamp)
        return tuple({each.key or each: each for each in ordered}.values())

    def current(self, key: object, name: str, shelf: Kind | None = None) -> Known | None:
        return next((each for each in reversed(self.about(name, shelf)) if each.key == key), None)

    def word_for(self, name: str) -> str | None:
        known = self.current(name, name, Kind.NOTATION) or self.current(ANY_NAME, ANY_NAME, Kind.NOTATION)
        return known.word if known else None

    def introduces(self, name: str, *kinds: Kind) -> bool:
        return any(name in each.subjects and each.kind in kinds for each in self.about(name))

    def names(self, *trees: Syntax) -> tuple[str, ...]:
        """The names that these formulas use. A subscripted name that was introduced whole is not taken apart."""
        if (names := self._names.get(trees)) is None:
            names = self._names[trees] = self._names_in(trees)
        return names

    def _names_in(self, trees: tuple[Syntax, ...]) -> tuple[str, ...]:
        found: dict[str, None] = {}
        for whole, parts in (each for tree in trees for each in naming.written_names(tree)):
            found[whole] = None
            if parts and not any(
                whole in each.subjects and parts[0] not in each.subjects for each in self.about(whole)
            ):
                found.update(dict.fromkeys(parts))
        return tuple(found)
