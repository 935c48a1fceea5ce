"""The walk through a document, from its first sentence to its last."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from derivations.check.outcome import INTERNAL_ERROR
from derivations.read.forms import (
    Boundary,
    Chain,
    Edge,
    Event,
    Said,
    Statement,
    Syntax,
    is_general_rule,
    layout,
    naming,
    outline,
    ranges,
)
from derivations.read.meaning import facts as f
from derivations.read.meaning.survey import Survey
from derivations.read.prose import Cue, Says
from derivations.read.scan import Document
from derivations.report.codes import Code

from ..environment import ANY_NAME, Frame, Kind, Known, Origin, Scope
from ..obligation import Gap
from . import solving
from .announced import definition_in_words
from .cautions import NOTATIONS
from .chains import record_braces, record_chain, record_link
from .citing import Citations
from .confining import Confined
from .links import Link, Role, Setting, Solving
from .promises import first_sides_of_proof, is_promise, with_proof
from .recording import Recorder
from .roles import planned
from .solving import Objective
from .spans import Spans
from .supposing import in_passing

# What the sentence before a formula's own may say for it.
_MOST_CASES = 6
_LEADING = frozenset((Says.SETS_TO_ZERO, Says.POSES, Says.OPTIMISES, Says.ANEW, Says.REARRANGES))


def plan(document: Document, pause: Callable[[], None] = lambda: None) -> list[Link]:
    """Every link, each after those on which it may lean."""
    events = outline(document)
    walk = _Walk(document, events)
    for position, event in enumerate(events):
        pause()
        following = events[position + 1] if position + 1 < len(events) else None
        if isinstance(event, Boundary):
            walk.cross(event, position)
        else:
            walk.sentence(event, following)
    walk.end_block()
    return walk.links


@dataclass
class _Passage:
    """What the last few formulas leave in the air."""

    solving: Solving | None = None
    previous: Known | None = None  # the relation displayed last
    latest: Known | None = None  # the same, or an inline one since
    objective: Objective | None = None
    leading: frozenset[Says] = frozenset()
    is_unread: bool = False  # since the last display, a sentence without formulas was not understood
    bounds: tuple[Syntax, ...] = ()  # those that running text has mentioned, which may have been the heads of cases

    def note(self, first: Link, result: Known | None) -> None:
        displayed, defined = first.statement.displayed, first.setting.defined
        if displayed:
            self.previous = self.latest = result
        elif result and first.sign.text == "=" and not result.at_a_point and first.role is not Role.DEFINITION:
            self.latest = result
        is_objective = (defined and (displayed or defined.is_call)) or (displayed and layout.has_derivative(first.left))
        if result and is_objective and not result.at_a_point:
            self.objective = Objective(first.left, layout.sides(result.trees[0])[1], result.origin)


class _Walk:
    def __init__(self, document: Document, events: list[Event]) -> None:
        self.events = events
        self.surveys = _surveys(events)
        self.recorder = Recorder(next(self.surveys))
        self.citations = Citations(document)
        chains = (chain for said in events if isinstance(said, Said) for each in said.heard.formulas for chain in each)
        self.written = Counter(name for chain in chains for side in chain.sides for name in naming.letters_in(side))
        self.links: list[Link] = []
        self.promises: list[Setting] = []
        self.passage = _Passage()
        self.spans = Spans(self.recorder)
        self.seen = self.spans.seen
        self.confined = Confined()
        self.place = 0
        self.in_theorem = False
        self.theorem = ""  # the name of the one that is being stated
        self.heading = ""
        self.in_example = False  # under its heading
        self.derived_later: set[Syntax] = set()
        self.last_block: Frame | None = None

    def cross(self, boundary: Boundary, position: int) -> None:
        recorder, edge = self.recorder, boundary.edge
        recorder.close(Scope.CASE)
        if self.in_theorem:
            self.spans.state(self.theorem)
        self.passage.solving = None
        is_in_block = recorder.environment.frame(Scope.BLOCK) is not None
        if edge is Edge.EXERCISE:
            recorder.forget()
        elif edge in (Edge.CHAPTER, Edge.PRELIMINARIES):
            self.spans.chapter(is_for_all=edge is Edge.PRELIMINARIES)
        elif edge is Edge.ITEM:
            recorder.stamp = recorder.stamp._replace(part=recorder.stamp.part + (not is_in_block))
        elif edge is Edge.PROOF:
            if named := self.spans.theorem(boundary.name):
                if named is not recorder.environment.frame(Scope.BLOCK):
                    self.end_block()
                    recorder.open(named)
            elif not is_in_block and self.last_block:  # a few words stood between the theorem and its proof
                recorder.open(self.last_block)
            recorder.open(Frame(Scope.PROOF))
            self.passage, self.in_theorem, self.last_block = _Passage(), False, None
        elif edge is Edge.END_OF_THEOREM and self.events[position + 1 : position + 2] == [Boundary(Edge.PROOF)]:
            self.in_theorem = False
        else:
            self.last_block = recorder.environment.frame(Scope.BLOCK) if edge is Edge.END_OF_THEOREM else None
            self.end_block()
            self.begin(boundary, position)

    def end_block(self) -> None:
        """A statement gets what its proof has defined and derived, but nothing that the proof supposed."""
        recorder = self.recorder
        recorder.close(Scope.PROOF)
        promises, self.promises = self.promises, []
        derived = sorted(recorder.environment, key=lambda each: each.stamp) if promises else []
        settings = [replace(each, environment=with_proof(each, derived), stamp=recorder.stamp) for each in promises]
        for setting in settings:
            self.chain(setting)
        recorder.close(Scope.BLOCK)
        recorder.stamp = recorder.stamp._replace(part=recorder.stamp.part + 1)

    def begin(self, boundary: Boundary, position: int) -> None:
        recorder = self.recorder
        self.in_theorem = boundary.edge is Edge.THEOREM
        self.derived_later = set(first_sides_of_proof(self.events, position)) if self.in_theorem else set()
        self.passage, self.theorem = _Passage(), boundary.name
        self.in_example = boundary.in_example if boundary.edge is Edge.SECTION else self.in_example
        self.spans.example(is_inside=self.in_example or boundary.edge is Edge.EXAMPLE)
        if boundary.edge in (Edge.THEOREM, Edge.EXAMPLE):
            recorder.open(Frame(Scope.BLOCK))
        elif boundary.edge is Edge.SECTION:
            recorder.open(Frame(Scope.SECTION))
            recorder.stamp = recorder.stamp._replace(section=recorder.stamp.section + 1)
            recorder.survey, self.place = next(self.surveys), 0
            self.heading = boundary.unread
            if boundary.telling:
                words = f"its heading, “{boundary.telling}”, may state a hypothesis"
                recorder.doubt([ANY_NAME], Origin(None, 0, 0, words), Scope.SECTION)

    def sentence(self, said: Said, following: Event | None) -> None:
        recorder, heard = self.recorder, said.heard
        recorder.everywhere = said.everywhere
        self.end_cases(said)
        recorder.notation(said)
        doubt = self.note_doubts(said, following)
        places = {statement: self.place + at for at, statement in enumerate(said.heard.statements)}
        self.place += len(places)

        def take(statement: Statement) -> None:
            self.take(self.setting(said, statement, places[statement], doubt))

        first = [each for each in said.heard.statements if each.is_declaration]
        provisos = [each for each in said.heard.statements if each.is_proviso and layout.is_bound(each.chain)]
        first += provisos if len(provisos) == 1 else []
        self.seen.update(
            naming.variables(*(chain.sides[0] for chains in heard.formulas for chain in chains if not chain.signs))
        )
        for statement in first:
            take(statement)
        for told in heard.told:
            if told.cue is Cue.GOAL or (told.cue is Cue.CONCLUDE and self.in_theorem):
                recorder.promised(told, said)
            else:
                recorder.told(told, said)
        for group in heard.groups:
            is_rule = is_general_rule([each.chain for each in group])
            has_proviso = any(each.is_aside and each.cue is Cue.CASE and each.displayed for each in group)
            scope = Scope.RULE if is_rule else Scope.CASE if has_proviso else None
            if scope := scope if scope and recorder.environment.innermost < scope else None:
                recorder.open(Frame(scope))
            for statement in (each for each in group if each not in first):
                take(statement)
            if scope:
                recorder.close(scope)
        if passing := [each.chain for each in in_passing(heard)]:
            recorder.environment = recorder.environment.without(lambda known: _is_stated_by(known, passing, said))
        if heard.expression and (shown := next(iter(said.formulas[-1:]), None)):
            self.passage.objective = Objective(None, heard.expression, Origin(shown, 0, 0, ""))
        has_display = any(each.displayed for each in said.heard.statements)
        is_unread = heard.is_mathematical and not (heard.understood or said.formulas or heard.says & {*NOTATIONS})
        self.passage.is_unread = not has_display and (self.passage.is_unread or is_unread)
        self.passage.leading = frozenset() if has_display else heard.says & _LEADING

    def end_cases(self, said: Said) -> None:
        recorder, says = self.recorder, said.heard.says
        if Says.GOES_ON not in says or Says.CASE in says:
            recorder.close(Scope.CASE)
        if not says.isdisjoint((Says.TAKES_BACK, Says.OTHER_CASE, Says.GENERALISES, Says.EVERY_VALUE)):
            self.passage.solving = None
            recorder.withdraw(lambda known: self.is_taken_back(known, said))
        if Says.DEPENDENT in says:
            recorder.withdraw(_states_independence)
        chains = (each.chain for each in said.heard.statements[:1] if Says.AFRESH in says)
        redeclared = [each.sides[0] for each in chains if [sign.text for sign in each.signs] == ["in"]]
        for tree in (*said.heard.renewed, *redeclared):
            recorder.renew(recorder.survey.subjects(tree), in_section_too=True)
        provisos = [each for each in said.heard.statements if each.is_proviso]
        has_value = Says.SPECIALISES not in says and any(each.chain.signs[0].text == "=" for each in provisos)
        is_case = Says.CASE in says or (has_value and recorder.environment.innermost < Scope.CASE)
        if is_case and not self.in_theorem and not said.everywhere:
            recorder.open(Frame(Scope.CASE, supposes=Says.SUPPOSES in says or bool(provisos)))

    def is_taken_back(self, known: Known, said: Said) -> bool:
        says, environment = said.heard.says, self.recorder.environment
        is_named = not known.mentions.isdisjoint(said.heard.inline_names)
        if known.at_a_point or (known.kind is Kind.HYPOTHESIS and layout.is_value(known.trees[0])):
            if is_named or Says.OTHER_CASE in says:
                return True
        if isinstance(known.fact, f.IsRandom) and known.fact.members != "unrelated":
            return is_named and not says.isdisjoint((Says.TAKES_BACK, Says.GENERALISES))
        if known.kind is not Kind.HYPOTHESIS or says.isdisjoint((Says.TAKES_BACK, Says.OTHER_CASE, Says.GENERALISES)):
            return False
        if proof := environment.frame(Scope.PROOF):  # the hypotheses of a theorem hold throughout its proof
            return (is_named or Says.GENERALISES not in says) and known in proof
        is_recent = Says.OTHER_CASE in says and known.stamp.section == self.recorder.stamp.section
        return is_named or is_recent or Says.TAKES_BACK in says

    def note_doubts(self, said: Said, following: Event | None) -> str | None:
        heard = said.heard
        if heard.understood:
            is_explained = isinstance(following, Said) and Says.LOOKS_BACK in following.heard.says
            is_explained = is_explained and isinstance(following, Said) and not following.heard.understood
            return "the sentence after it was not understood" if is_explained else None
        origin = Origin(None, 0, 0, "a sentence that may state a hypothesis was not understood")
        if said.formulas:
            origin = Origin(said.formulas[0], 0, 0, "a sentence at line {line} was not understood")
        if heard.inline_names or heard.telling:
            self.recorder.doubt(heard.inline_names or [ANY_NAME], origin, is_faint=not heard.telling)
            knowns = (each for name in heard.inline_names for each in self.recorder.environment.about(name))
            parts = {name for each in knowns if each.kind is Kind.DEFINITION for name in each.mentions}
            if parts := parts.difference(heard.inline_names):  # what is said of a name is said of what it is made from
                self.recorder.doubt(sorted(parts), origin, Scope.SECTION, is_faint=True)
        return "the sentence that introduces it was not understood"

    def setting(self, said: Said, statement: Statement, place: int, doubt: str | None) -> Setting:
        recorder, says = self.recorder, said.heard.says | self.passage.leading
        known = Setting(
            said, statement, recorder.environment, recorder.stamp, recorder.survey, place, self.written, says, doubt
        )
        is_about_letters = any(naming.variables(each) for each in statement.chain.sides)
        return replace(known, heading=self.heading, is_after_unread=self.passage.is_unread and is_about_letters)

    def take(self, setting: Setting) -> None:
        """A fault of ours costs one chain and says so. It must not cost the rest of the author's document."""
        count = len(self.links)
        try:
            self.take_in_passage(setting)
        except MemoryError:
            raise
        except Exception as fault:
            cause = Gap(Code.INTERNAL_ERROR, f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}")
            positions = range(len(setting.statement.chain.signs))
            self.links[count:] = [Link(setting, position, Role.SKIPPED, cause) for position in positions]

    def take_in_passage(self, setting: Setting) -> None:
        passage = self.passage
        if is_promise(setting, self.in_theorem, self.derived_later):
            self.promises.append(replace(setting, is_promised=True))
            return
        if in_words := definition_in_words(setting, passage.objective):
            self.recorder.define(in_words, Link(setting, 0).origin("the words before line {line}"))
            follows = replace(setting.statement, cue=Cue.CONCLUDE)
            setting = replace(setting, statement=follows, environment=self.recorder.environment)
        is_next = setting.concludes and passage.latest and passage.latest.origin.formula in setting.said.formulas
        previous = passage.latest if is_next or Says.REARRANGES in setting.says else passage.previous
        setting = replace(setting, solving=passage.solving, previous=previous, cited=self.citations.of(setting))
        in_force = solving.in_force(setting, passage.objective)
        links = self.chain(setting if in_force is setting.solving else replace(setting, solving=in_force))
        passage.solving = solving.after(links, passage.solving)
        if not setting.statement.displayed and layout.is_simple_bound(bound := links[0].tree):
            if any(ranges.exclude_each_other(each, bound) for each in passage.bounds):
                self.recorder.forget_results(naming.variables(bound))  # they were those of another case
            passage.bounds = (*passage.bounds[-_MOST_CASES:], bound)

    def chain(self, setting: Setting) -> list[Link]:
        recorder, statement = self.recorder, setting.statement
        before = recorder.environment
        record_braces(Link(setting, 0), recorder)
        links: list[Link] = []
        given: list[Known] = []
        for position in range(len(statement.chain.signs)):
            if recorder.environment is not before and not setting.is_promised:
                before = recorder.environment
                setting = replace(setting, environment=before, stamp=recorder.stamp)
            links.append(planned(self.confined.within_range(setting, position), position, self.seen))
            if known := record_link(links[-1], recorder):
                given.append(known)
                self.confined.note(links[-1], known)
            if not position and (equations := solving.within_chain(links[0])):
                setting = replace(setting, solving=equations)
        self.links += links
        self.seen.update(naming.variables(*statement.chain.sides))
        result = record_chain(links, recorder)
        self.citations.note(links, result, given)
        if not statement.is_aside and not setting.is_promised:
            self.passage.note(links[0], result)
        return links


def _is_stated_by(known: Known, chains: list[Chain], said: Said) -> bool:
    relations = (chain.link(at) for chain in chains for at in range(len(chain.signs)))
    return known.origin.formula in said.formulas and known.kind is Kind.HYPOTHESIS and known.trees[0] in relations


def _states_independence(known: Known) -> bool:
    is_sample = isinstance(known.fact, f.IsRandom | f.Holds | f.HasLaw) and known.fact.members != "unrelated"
    return is_sample or isinstance(known.fact, f.AreIndependent)


def _surveys(events: list[Event]) -> Iterator[Survey]:
    """One for each section. Its places count the statements."""
    formulas: list[Syntax] = []
    for event in events:
        if isinstance(event, Said):
            formulas += (layout.as_one(each.chain) for each in event.heard.statements)
        elif event.edge is Edge.SECTION:
            yield Survey(formulas)
            formulas = []
    yield Survey(formulas)
