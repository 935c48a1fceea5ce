"""Puts what is said into the environment, each thing into the frame with which it ends."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from derivations.read.forms import Said, Syntax, Told, layout, models, naming
from derivations.read.meaning import facts as f
from derivations.read.meaning.survey import Survey
from derivations.read.prose import Says

from ..environment import ANY_NAME, Environment, Frame, Kind, Known, Origin, Scope, Stamp
from .cautions import LASTING, NOTATIONS

_KINDS: dict[type, Kind] = {
    f.IsA: Kind.SHAPE,
    f.IsMass: Kind.SHAPE,
    f.IsConstant: Kind.SHAPE,
    f.IsRandom: Kind.LAW,
    f.HasLaw: Kind.LAW,
    f.IsNamed: Kind.SHAPE,
    f.DependsOn: Kind.HINT,
}


class Recorder:
    """The one thing that changes while a document is planned: which environment is the current one."""

    def __init__(self, survey: Survey) -> None:
        self.environment = Environment()
        self.stamp = Stamp()
        self.survey = survey
        self.everywhere = False
        self._samples: dict[str, Syntax] = {}  # for a random variable, the family that samples it

    def known(
        self, kind: Kind, fact: f.Fact | None, origin: Origin, subjects: Iterable[str] = (), **more: Any
    ) -> Known:
        self.stamp = self.stamp._replace(serial=self.stamp.serial + 1)
        subjects, trees = tuple(subjects), tuple(fact.trees()) if fact else ()
        names = subjects
        # What is known of a law, or of a partitioned matrix, is also about its parameters or its blocks.
        if kind is Kind.RESULT:
            names = naming.variables(*trees)
        elif trees and (kind is Kind.LAW or not subjects or layout.is_partition(layout.sides(trees[0])[-1])):
            principals = naming.principals(*trees)
            names += tuple(name for name in self.environment.names(*trees) if name in principals)
        elif kind is Kind.DEFINITION:
            names += self.survey.sequence_of(layout.sides(trees[0])[0])
        filed_under = tuple(dict.fromkeys(map(naming.letter, names)))
        more.setdefault("key", fact)
        return Known(kind, fact, origin, self.stamp, subjects, filed_under, everywhere=self.everywhere, **more)

    def add(self, known: Known, scope: Scope | None = None, *, outlasts_case: bool = False) -> Known:
        scope = Scope.PROJECT if self.everywhere else scope or self._scope_of(known, outlasts_case)
        self.environment = self.environment.with_known(known, scope)
        return known

    def _scope_of(self, known: Known, outlasts_case: bool) -> Scope:
        innermost = self.environment.innermost
        if outlasts_case and innermost is Scope.CASE:
            innermost = self.environment.frames[-2].scope
        if innermost is Scope.RULE:
            return innermost
        if known.kind is Kind.RESULT or known.links:
            is_local = known.kind is Kind.RESULT or layout.is_value(known.trees[0])
            return self.environment.supposing or (Scope.SECTION if is_local else Scope.FILE)
        if known.kind is not Kind.HYPOTHESIS:
            return Scope.FILE
        is_passing = layout.is_value(known.trees[0]) or all(map(self.survey.is_index, known.mentions))
        return innermost if innermost > Scope.SECTION or is_passing else Scope.FILE

    def doubt(self, names: Iterable[str], origin: Origin, scope: Scope = Scope.FILE, *, is_faint: bool = False) -> None:
        self.add(self.known(Kind.DOUBT, None, origin, names, key=(Kind.DOUBT, is_faint), is_faint=is_faint), scope)

    def notation(self, said: Said) -> None:
        for says in (each for each in NOTATIONS if each in said.heard.says):
            names = () if says in LASTING or says in (Says.PUZZLE, Says.OTHER_PLAIN_NORM) else said.heard.inline_names
            known = self.known(Kind.NOTATION, None, Origin(None, 0, 0, ""), names or (ANY_NAME,), key=says, says=says)
            self.add(known, Scope.FILE if says in LASTING else Scope.SECTION)
        if word := said.heard.parametrised_by:
            origin = Origin(None, 0, 0, "")
            self.add(self.known(Kind.NOTATION, None, origin, (ANY_NAME,), key=ANY_NAME, word=word), Scope.FILE)
        for tree, word in said.heard.called:
            for name in self.survey.subjects(tree):
                self.add(
                    self.known(Kind.NOTATION, None, Origin(None, 0, 0, ""), (name,), key=name, word=word), Scope.FILE
                )

    # How things end

    def open(self, frame: Frame) -> None:
        self.close(frame.scope)
        self.environment = self.environment.opened(frame)

    def close(self, scope: Scope) -> None:
        """What the frame supposed may still be meant, so it leaves a doubt."""
        ended = [each for frame in self.environment.frames if Scope.RULE > frame.scope >= scope for each in frame]
        self.environment = self.environment.closed(scope)
        self._lapse(each for each in ended if each.kind is Kind.HYPOTHESIS and scope is not Scope.SECTION)

    def _lapse(self, ended: Iterable[Known]) -> None:
        for known in ended:
            self.doubt(sorted(known.mentions), known.origin._replace(words=f"{known.origin.words} may still be meant"))

    def withdraw(self, is_meant: Callable[[Known], bool]) -> None:
        """The words take these back, and with them whatever was derived since."""
        ended = [each for each in self.environment if not each.everywhere and is_meant(each)]
        if ended:
            since = min(each.stamp for each in ended)
            self.environment = self.environment.without(
                lambda each: each in ended or bool(each.links and each.stamp > since)
            )
            self._lapse(ended)

    def renew(self, names: Iterable[str], *, in_section_too: bool = False) -> None:
        """The names take a new meaning: whatever earlier sections said with them no longer holds."""
        renewed, section = frozenset(names), self.stamp.section
        if renewed and self.environment.innermost is not Scope.RULE:
            self.environment = self.environment.without(
                lambda each: (in_section_too or each.stamp.section < section) and not renewed.isdisjoint(each.mentions)
            )

    def forget_results(self, names: Iterable[str]) -> None:
        changed = frozenset(names)
        if self.environment.innermost is not Scope.RULE:
            self.environment = self.environment.without(
                lambda each: (
                    bool(each.links) and not changed.isdisjoint(each.mentions) and changed.isdisjoint(each.subjects)
                )
            )

    def forget(self) -> None:
        """A new exercise has a setting of its own. What was said before may still be meant."""
        names = sorted({name for each in self.environment if each.fact for name in each.filed_under})
        self.environment = self.environment.without(lambda each: each.kind is not Kind.NOTATION)
        self.doubt(names, Origin(None, 0, 0, "an earlier exercise may have said more"))

    # What is said

    def told(self, told: Told, said: Said) -> None:
        fact, subject = told.fact, told.subject
        if told.slot is None:
            origin = Origin(None, 0, 0, f"the sequence{told.words}")
            self._model(self.known(Kind.HYPOTHESIS, fact, origin, (naming.PROBABILITY,), key=type(fact)))
            return
        origin = Origin(said.formulas[told.slot], subject.start, subject.end, f"{{}}{told.words} (line {{line}})")
        about = self.survey.subjects(subject)
        kind = Kind.HINT if told.is_hint else _KINDS.get(type(fact), Kind.HYPOTHESIS)
        if isinstance(fact, f.Defines):
            self.define(fact.relation, origin._replace(words="the definition of {} (line {line})"))
        elif isinstance(fact, f.AreIndependent):
            if not told.is_hint or all(map(self._is_random, fact.parts)):
                self.add(self.known(Kind.HYPOTHESIS, fact, origin))
        elif isinstance(fact, f.IsChain):
            self._model(self.known(Kind.HYPOTHESIS, fact, origin))
        elif isinstance(fact, f.IsNamed) and (fact.of or fact.notion == "disjoint"):
            self.add(self.known(Kind.HYPOTHESIS, fact, origin))
        elif isinstance(fact, f.HasLaw) or (isinstance(fact, f.Holds) and layout.is_law(fact.relation)):
            if not self._is_defined(about):
                self.law(fact, subject, origin)
        elif kind is Kind.HYPOTHESIS:
            self.add(self.known(kind, fact, origin))
        elif kind is Kind.HINT:
            self.hint(fact, origin)
        elif about and not (isinstance(fact, f.IsRandom | f.IsNamed) and self._is_defined(about)):
            self._describe(self.known(kind, fact, origin, (*about, *naming.callee(subject))), told)

    def promised(self, told: Told, said: Said) -> None:
        """What is yet to be shown is no given for its own proof. Later steps may mean to use it."""
        assert told.slot is not None
        origin = Origin(said.formulas[told.slot], 0, 0, "what line {line} claims in words was not checked")
        self.doubt(naming.variables(*told.fact.trees()), origin)

    def _model(self, known: Known) -> None:
        """After "for a Markov chain, ..." the text goes on about it. One with no letter ends with its section."""
        is_named = not known.subjects
        self.add(known, self.environment.supposing or (Scope.FILE if is_named else Scope.SECTION))

    def _describe(self, known: Known, told: Told) -> None:
        fact = known.fact
        older = [each for name in known.subjects for each in self.environment.about(name) if name in each.subjects]
        if isinstance(fact, f.IsA) and fact.sizes:
            self.renew(
                name for each in older if each.kind is Kind.SHAPE and each.fact != fact for name in each.subjects
            )
        if isinstance(fact, f.IsRandom):
            if any(each.kind is Kind.LAW for each in older) and replace(fact, is_variable=False) == f.IsRandom(
                fact.subject
            ):
                return
            if told.source:
                self._samples.update(dict.fromkeys(self.survey.subjects(told.source), fact.subject))
        self.add(known)

    def hint(self, fact: f.Fact, origin: Origin) -> None:
        about = self.survey.subjects(next(fact.trees()))
        if about and not any(self.environment.introduces(name, Kind.DEFINITION, Kind.LAW) for name in about):
            self.add(self.known(Kind.HINT, fact, origin, about, key=(type(fact), about)))

    def _is_defined(self, names: Iterable[str]) -> bool:
        return any(self.environment.introduces(name, Kind.DEFINITION) for name in names)

    def _is_random(self, tree: Syntax) -> bool:
        return any(self.environment.introduces(name, Kind.LAW) for name in naming.variables(tree))

    def membership(self, relation: Syntax, origin: Origin, *, afresh: bool) -> None:
        """x \\in S, or f : A \\to B. With `afresh`, as after "let", a name that had another shape starts a new life."""
        left, space = layout.sides(relation)
        about = self.survey.subjects(left)
        for name in about:
            older = self.environment.about(name)
            shapes = (each for each in older if each.kind is Kind.SHAPE and name in each.subjects)
            spaces = [layout.sides(each.trees[0])[-1] for each in shapes if isinstance(each.fact, f.Holds)]
            if (afresh and older) or (spaces and space not in spaces):
                self.renew([name], in_section_too=afresh and bool(spaces))
        self.add(self.known(Kind.SHAPE, f.Holds(relation), origin, about))

    def law(self, fact: f.Holds | f.HasLaw, variable: Syntax, origin: Origin) -> None:
        about, key = self.survey.subjects(variable), models.law_key(variable, self.survey)
        old = self.environment.current(key, about[0]) if about else None
        if old and old.origin.formula is origin.formula and old.fact != fact:
            self.doubt(about, Origin(None, 0, 0, "it is given two laws"))  # as P and Q; moments are under the first
            if isinstance(fact, f.Holds) and (spread := models.covariance_in(layout.sides(fact.relation)[1])):
                self.add(self.known(Kind.HYPOTHESIS, f.HasProperty(spread, "positive definite"), origin), Scope.FILE)
            return
        if old and old.stamp.section < self.stamp.section and not layout.is_conditioned(variable):
            self.renew(naming.variables(*fact.trees()))  # the setting is stated afresh
        elif old and old.fact != fact:
            self.forget_results(about)
        if about and layout.is_name(variable) and (defined := self.environment.current((about[0], 0), about[0])):
            is_stack = layout.is_partition(layout.sides(defined.trees[0])[1])
            if defined.stamp.part < self.stamp.part and not is_stack:  # another model
                self.environment = self.environment.without(lambda each: each is defined)
        self.add(self.known(Kind.LAW, fact, origin, about, key=key))
        if isinstance(fact, f.Holds):
            self._implied_by_law(variable, layout.sides(fact.relation)[1], origin)

    def _implied_by_law(self, variable: Syntax, law: Syntax, origin: Origin) -> None:
        deviation = models.deviation_in(law)
        if deviation and not any(self.environment.introduces(name, Kind.SHAPE) for name in naming.variables(deviation)):
            origin = origin._replace(words="the deviation in {} is positive (line {line})")
            self.add(self.known(Kind.HYPOTHESIS, f.HasSign(deviation, ">"), origin), Scope.FILE)
        if layout.is_name(variable) and (family := self._samples.pop(next(iter(naming.variables(variable)), ""), None)):
            drawn = f.Holds(layout.relation("~", family, law), "iid")
            self.add(self.known(Kind.LAW, drawn, origin, self.survey.subjects(family)))

    def define(self, relation: Syntax, origin: Origin, **more: Any) -> Known | None:
        left, body = layout.sides(relation)
        if (defined := naming.definiendum(left, self.survey)) is None:
            return None
        name = naming.name_in(defined.identity)
        old = self.environment.current(defined.identity, name)
        if (
            old
            and layout.sides(old.trees[0])[1] != body
            and (not more.get("links") or old.stamp.part < self.stamp.part)
        ):
            self.forget_results(defined.subjects)
            if old.stamp.section < self.stamp.section and not defined.is_call and not more.get("links"):
                self.renew(defined.subjects)
        if layout.is_partition(body) and not more.get("links"):
            self._free(naming.variables(body), defined.subjects)
        stale = [each for each in self.environment.about(name) if self._gives_way(each, defined)]
        self.environment = self.environment.without(stale.__contains__) if stale else self.environment
        scope = more.pop("scope", None)
        fact = f.Defines(layout.relation("=", layout.ungrouped(left), body))
        subjects = (*defined.subjects, name)
        return self.add(self.known(Kind.DEFINITION, fact, origin, subjects, key=defined.identity, **more), scope)

    def _free(self, entries: Iterable[str], whole: Iterable[str]) -> None:
        """A section that gives letters to the entries of an array means them whatever they stood for before."""
        names, section = frozenset(entries).difference(whole), self.stamp.section
        self.environment = self.environment.without(
            lambda each: each.is_in_passing and each.stamp.section < section and not names.isdisjoint(each.subjects)
        )

    def _gives_way(self, known: Known, defined: naming.Definiendum) -> bool:
        is_stale_law = known.kind is Kind.LAW and known.stamp.section < self.stamp.section
        return (is_stale_law or known.kind is Kind.HINT) and set(known.subjects) <= set(defined.subjects)

    def supposes(self) -> None:
        """The innermost frame holds something that what follows depends on."""
        *outer, innermost = self.environment.frames
        self.environment = Environment((*outer, replace(innermost, supposes=True)))
