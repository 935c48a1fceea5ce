"""The obligation of a claim: the ways in which it may be justified, each with the facts that bear on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.read.forms import OBLONG, Peeled, Syntax, layout, models, naming, peeled, reparametrised, solutions
from derivations.read.meaning import capturing
from derivations.read.meaning import facts as f
from derivations.read.meaning.reading import Claim
from derivations.read.prose import Says
from derivations.records import record
from derivations.report.codes import Code

from ..environment import Kind, Known
from ..obligation import Attempt, Gap, Obligation, Way
from .cautions import CONVENTIONS, doubt, excuse, notations, ruled_out
from .links import Link, Role
from .relevance import connected

IsVoid = Callable[[Known], bool]
_MOST_SUPPOSED = 2


class Backed(NamedTuple):
    """An attempt, with what is kept out of its key: where its facts were said."""

    attempt: Attempt
    knowns: tuple[Known | None, ...]  # for each fact
    anchor: Known | None
    gap: Gap | None  # why these facts may be incomplete
    is_stale: bool  # a shape comes from an earlier section, and the letter may have changed its meaning


@record
class Posed:
    obligation: Obligation
    backing: tuple[Backed, ...]


def pose(link: Link, is_void: IsVoid) -> Posed:
    poser = _Poser(link, is_void)
    return poser.posed(list(poser.own()), search=excuse(link) is None)


def pose_leaning(link: Link, results: Sequence[Known], is_open: IsVoid, is_void: IsVoid) -> Posed:
    """With earlier relations put in. Values that meet them are costly to find, so few are taken as hypotheses."""
    poser = _Poser(link, is_void)
    lefts = dict.fromkeys((poser.left, link.left) if not layout.is_empty(link.left) else (poser.left,))
    attempts = [poser.attempt(Way.PUT_IN, left, results) for left in lefts]
    names = naming.variables(poser.left, link.tree)
    supposed = [each for each in results if (is_open(each) and not each.is_working) or each is link.setting.previous]
    if link.sign.text not in layout.ORDERINGS:
        is_next = link.setting.previous in supposed and not link.position
        supposed = [
            each for each in supposed if each.mentions.issubset(names) or (is_next and each is link.setting.previous)
        ]
    attempts += [poser.attempt(Way.FROM_ROWS, poser.left, supposed[:_MOST_SUPPOSED])] if supposed else []
    return poser.posed(attempts, search=False)


def left_of(link: Link, is_void: IsVoid) -> Syntax:
    return _Poser(link, is_void).left


class _Poser:
    def __init__(self, link: Link, is_void: IsVoid) -> None:
        self.link, self.setting, self.is_void = link, link.setting, is_void
        self._found: dict[tuple[object, ...], list[Known]] = {}
        anchor = link.anchor if link.role not in (Role.ROW, Role.SOLUTION) else None
        is_continued = layout.is_empty(link.left)
        if anchor and is_continued:  # it goes on from the row as written, whatever that was worth
            anchor = replace(anchor, links=())
        elif anchor and (is_void(anchor) or naming.is_recurrence(anchor.trees[0])):
            anchor = None
        elif anchor and layout.sides(anchor.trees[0])[1] == link.right and anchor.links[-1].role.is_claim:
            anchor = None  # to say it again is no proof
        self.anchor = anchor
        self.left = layout.sides(anchor.trees[0])[1] if anchor else link.left

    def posed(self, backing: list[Backed], search: bool) -> Posed:
        names = sorted({name for known in backing[0].knowns if known for name in known.mentions})
        said = notations(self.link, names)
        conventions = tuple(convention for says, convention in CONVENTIONS.items() if says in said)
        word_for = self.setting.environment.word_for
        oblong = tuple(name for name in naming.variables(self.link.tree) if word_for(name) == OBLONG)
        backing = (
            list({each.attempt.key: each for each in reversed(backing)}.values())[::-1] if backing[1:] else backing
        )
        return Posed(
            Obligation(
                tuple(each.attempt for each in backing), conventions, oblong, search, ruled_out(self.link, said)
            ),
            tuple(backing),
        )

    def own(self) -> Iterator[Backed]:
        link = self.link
        yield from self._from_rows()
        cited = [each for each in self._cited() if not self.is_void(each)]
        lefts = [(Way.CONTINUED, self.left)] if self.anchor else []
        lefts += [] if layout.is_empty(link.left) else [(Way.AS_WRITTEN, link.left)]
        for way, left in lefts:
            if self._models(left) and not self._is_about_laws(left):
                yield self.attempt(way, left, as_data=True)
                if layout.has_derivative(left) or layout.has_derivative(link.right):
                    continue
            yield self.attempt(way, left)
        if share := layout.without_per_cent_scale(self.left, link.right, link.formula.text):
            yield self.attempt(Way.OTHER_FORMS, share)
        if cited:
            yield from (self.attempt(Way.PUT_IN, left, cited) for _, left in lefts)
            yield self.attempt(Way.FROM_ROWS, self.left, cited)
        knowns = self._knowns(self.left)
        if any(each.other for each in knowns):
            yield from (self.attempt(Way.OTHER_FORMS, left) for _, left in lefts)
        if any(map(self._is_stale, knowns)):
            yield self.attempt(Way.RECENT, self.left)
        # Without its law, a mean would seem not to vary with the parameters.
        needs_laws = any(each.kind is Kind.LAW for each in knowns) and self._is_about_laws(self.left)
        needs_laws = needs_laws and any(map(layout.has_derivative, (self.left, link.right)))
        if needs_laws:
            return
        if any(each.kind not in (Kind.SHAPE, Kind.HINT) for each in knowns):
            yield self.attempt(Way.ALONE, self.left)
        if any(map(self._is_stale, knowns)):
            yield self.attempt(Way.BARE, self.left)
        if link.sign.text == "=" and (inner := peeled(self.left, link.right)):
            yield self._inside(inner)

    def _inside(self, inner: Peeled) -> Backed:
        """What is said of a name's values does not hold of one that was bound."""
        backed = self.attempt(Way.ALONE, self.left)
        kept = [
            (fact, known)
            for fact, known in zip(backed.attempt.facts, backed.knowns, strict=True)
            if inner.bound.isdisjoint(naming.variables(*fact.trees())) or _tells_no_value(fact)
        ]
        way = Way.INSIDE_OPTIMUM if inner.has_optimum else Way.INSIDE
        attempt = Attempt(way, Claim("=", inner.left, inner.right), tuple(fact for fact, _ in kept))
        return backed._replace(attempt=attempt, knowns=tuple(known for _, known in kept))

    def _cited(self) -> list[Known]:
        """Those that are no facts in force anyway, and that do not merely say the claim again."""
        if not self.setting.cited:
            return []
        in_force = {tree for known in self._knowns(self.left) for tree in known.trees}
        is_new = [each for each in self.setting.cited if each.trees[0] not in in_force and each is not self.anchor]
        return [each for each in is_new if each.mentions & set(naming.variables(self.left, self.link.tree))]

    def _from_rows(self) -> Iterator[Backed]:
        link, solving = self.link, self.setting.solving
        if link.role not in (Role.ROW, Role.SOLUTION) or solving is None:
            return
        roots, rows = ([each for each in group if not self.is_void(each)] for group in (solving.roots, solving.rows))
        solved = [each for each in rows if each.links[0].role is Role.SOLUTION]
        unknown = solutions.unknown_in(link.left) if link.role is Role.SOLUTION else None
        equations = [each for each in (*rows[::-1], *roots[::-1]) if each not in solved]
        if (unknown and solving.at_a_point) or (unknown and Says.REARRANGES in self.setting.says):
            about = [each for each in equations if self._is_equation_for(each, unknown, len(roots) > 1)]
            for equation in dict.fromkeys((*about[:1], *about[-1:])):
                yield self.attempt(Way.PUT_BACK, link.left, (equation, *solved))
        for group in (rows[-1:], roots, rows[-2:-1], (*roots, *rows)):
            if group:
                yield self.attempt(Way.FROM_ROWS, link.left, group)

    @staticmethod
    def _is_equation_for(equation: Known, unknown: Syntax, is_system: bool) -> bool:
        """In a system, a value that meets one equation need not solve the rest, unless that one is its own."""
        tree = equation.trees[0]
        if layout.has_derivative(tree):
            return solutions.is_differentiated_by(tree, unknown)
        return not is_system

    def _knowns(self, left: Syntax, premises: Sequence[Known] = ()) -> list[Known]:
        if (asked := (left, *premises)) not in self._found:
            self._found[asked] = self._bearing(left, premises)
        return self._found[asked]

    def _bearing(self, left: Syntax, premises: Sequence[Known]) -> list[Known]:
        trees = (left, self.link.right, *(tree for each in premises for tree in each.trees))
        names = self.setting.environment.names(*trees)
        names += tuple(other for name in names for other in naming.kindred(name) if self._is_kin(name, other, trees))
        knowns = connected(self.setting, names)
        if any(map(layout.has_moment, trees)) and not any(each.kind is Kind.LAW for each in knowns):
            knowns = connected(self.setting, (*names, naming.PROBABILITY))  # it may be under the mass function
        found = (self._in_force(each) for each in knowns if not self._is_stale_square(each, trees))
        return [each for each in found if each]

    def _is_kin(self, name: str, other: str, trees: Sequence[Syntax]) -> bool:
        environment = self.setting.environment
        if environment.about(name):
            return False
        is_a_variable = bool(environment.about(other)) and any(name in naming.density_subjects(each) for each in trees)
        return is_a_variable or environment.introduces(other, Kind.SHAPE, Kind.LAW)

    def _in_force(self, known: Known) -> Known | None:
        if not self.is_void(known):
            return known
        return known.other if known.other and not self.is_void(known.other) else None

    def _is_stale(self, known: Known) -> bool:
        stamp = self.setting.stamp
        is_recent_shape = known.kind is Kind.SHAPE and known.stamp.section == stamp.section
        return known.stamp.part < stamp.part and not known.everywhere and not is_recent_shape

    def _is_stale_square(self, known: Known, trees: Sequence[Syntax]) -> bool:
        """A b^2 that an earlier section defined says nothing of a b that is not squared here."""
        if known.kind is not Kind.DEFINITION or known.stamp.section == self.setting.stamp.section:
            return False
        left = layout.sides(known.trees[0])[0]
        defined = naming.definiendum(left, self.setting.survey)
        return bool(defined and defined.is_square and not any(layout.occurs(left, tree) for tree in trees))

    def _models(self, left: Syntax) -> list[Known]:
        """In y = X b + noise, y is data: a derivative by b holds it fixed, and only its law depends on the model."""
        return [each for each in self._knowns(left) if self._is_model(each)]

    def _is_model(self, known: Known) -> bool:
        if known.kind is not Kind.DEFINITION or naming.is_recurrence(known.trees[0]):
            return False
        noise = models.noise_in(layout.sides(known.trees[0])[1])
        return any(models.is_noise(name) or self.setting.environment.introduces(name, Kind.LAW) for name in noise)

    def _is_about_laws(self, left: Syntax) -> bool:
        definitions = (each.trees[0] for each in self._knowns(left) if each.kind is Kind.DEFINITION)
        return self.link.sign.text in ("~", "perp") or any(
            map(layout.has_moment, (left, self.link.right, *definitions))
        )

    def attempt(self, way: Way, left: Syntax, premises: Sequence[Known] = (), *, as_data: bool = False) -> Backed:
        link, setting = self.link, self.setting
        knowns = self._knowns(left, premises)
        is_row = link.role in (Role.ROW, Role.SOLUTION) and way in (Way.FROM_ROWS, Way.PUT_BACK)
        unknowns = self._unknowns(premises) if is_row else set()
        stated = {tree for each in premises for tree in each.trees}
        if is_row:  # a definition that is being rearranged is one of the equations
            knowns = [each for each in knowns if stated.isdisjoint(each.trees) and not self._is_solved(each, premises)]
        recent = [each.fact for each in knowns if each.fact and not self._is_stale(each)]
        kept = capturing.captured(capturing.moving(left, link.right), recent) if way in (Way.ALONE, Way.BARE) else {}
        pairs = [
            pair
            for known in knowns
            for pair in self._facts(known, Way.AS_WRITTEN if known.fact in kept else way, as_data or is_row)
        ]
        given = [
            (replace(each.fact, relation=solutions.as_unknowns(each.trees[0], unknowns)), each)
            for each in premises
            if isinstance(each.fact, f.Holds)
        ]
        names = [
            *setting.environment.names(left, link.right),
            *(name for each in knowns for name in sorted(each.mentions)),
        ]
        pairs += [*given, *((fact, None) for fact in self._evidence(names, knowns, left))]
        attempt = Attempt(
            way,
            self._claim(left, link.right, unknowns),
            tuple(fact for fact, _ in pairs),
            tuple(fact for fact, _ in given),
        )
        gap = doubt(link, names)
        if way in (Way.RECENT, Way.ALONE) or as_data:
            gap = gap or Gap(Code.CONTEXT_NOT_READ, "what was said earlier could not all be used")
        is_stale = any(
            each.stamp.section < setting.stamp.section and each.subjects and not each.everywhere for each in knowns
        )
        anchor = self.anchor if left is self.left else None
        return Backed(
            attempt, tuple(known for _, known in pairs), anchor, gap, bool(gap and is_stale) or way is Way.RECENT
        )

    def _claim(self, left: Syntax, right: Syntax, unknowns: set[str]) -> Claim:
        link, says = self.link, self.setting.said.heard.says
        sign = "=" if link.sign.text in layout.EQUALS else link.sign.text
        order = 1 if Says.FIRST_ORDER in says else 2 if Says.SECOND_ORDER in says else None
        opening = link.statement.chain.sides[0] if layout.is_up_to_a_constant(link.tree) else None
        opening = None if opening and layout.obstacle(opening) else opening
        return Claim(sign, left, right, opening, order, unknowns=solutions.unknowns_of((left, right), unknowns))

    def _unknowns(self, premises: Sequence[Known]) -> set[str]:
        """Rows may write a solution where the equation has its unknown, unless the equation has both."""
        trees = [self.link.tree, *(each.trees[0] for each in premises)]
        estimates = {pair for tree in trees for pair in solutions.estimates_in(tree)}
        solved = {
            name
            for each in premises
            if each.links[:1] and each.links[0].role is Role.SOLUTION
            for name in each.mentions
        }
        mixed = {
            name for tree in trees for whole, name in solutions.estimates_in(tree) if naming.stands_alone(name, tree)
        }
        environment = self.setting.environment
        defined = {
            name for whole, name in estimates if environment.introduces(whole, Kind.DEFINITION) and whole not in solved
        }
        defined -= (
            {name for _, name in solutions.estimates_in(self.link.left)} if self.link.role is Role.SOLUTION else set()
        )
        return {name for _, name in estimates} - mixed - defined

    def _is_solved(self, known: Known, premises: Sequence[Known]) -> bool:
        is_own = self.link.role is Role.SOLUTION and known is self.setting.definition and known.links
        return bool(is_own) or any(known.links and known.links == each.links for each in premises)

    def _facts(self, known: Known, way: Way, as_data: bool) -> Iterator[tuple[f.Fact, Known | None]]:
        if way is Way.OTHER_FORMS and known.other and not self.is_void(known.other):
            known = known.other
        assert known.fact is not None
        if (as_data and self._is_model(known)) or (way is Way.RECENT and self._is_stale(known)):
            yield from ((f.Shows(tree), None) for tree in known.trees[:1])
        elif way is Way.BARE and self._is_stale(known) and not layout.is_simple_bound(known.trees[0]):
            yield from ((each, None) for each in _outline_of(known) if isinstance(each, f.IsRandom | f.DependsOn))
        elif way in (Way.ALONE, Way.BARE) and known.kind not in (Kind.SHAPE, Kind.HINT):
            yield from ((fact, None) for fact in _outline_of(known))
        else:
            yield reparametrised(known.fact, self.setting.environment.word_for), known

    def _evidence(self, names: Iterable[str], knowns: Sequence[Known], left: Syntax) -> tuple[f.Fact, ...]:
        declared = {
            name
            for each in knowns
            if each.kind is Kind.SHAPE and isinstance(each.fact, f.Holds | f.IsA)
            for name in each.subjects
        }
        undeclared = [name for name in dict.fromkeys(names) if name not in declared]
        claimed = (left, self.link.right, layout.as_one(self.link.statement.chain), self.link.tree)
        return self.setting.survey.evidence(undeclared, self.setting.place, claimed)


def _tells_no_value(fact: f.Fact) -> bool:
    is_shape = isinstance(fact, f.Holds) and layout.is_in_a_space(fact.relation)
    return is_shape or isinstance(fact, f.IsA | f.Shows | f.DependsOn | f.IsRandom)


def _outline_of(known: Known) -> Iterator[f.Fact]:
    """What a fact shows of shapes, dependence and randomness, without what it claims."""
    tree = known.trees[0]
    first, last = layout.sides(tree)[0], layout.sides(tree)[-1]
    if known.kind is Kind.LAW:
        yield f.IsRandom(layout.unconditioned(first))
    elif known.kind is Kind.DEFINITION:
        yield f.DependsOn(first, (last,))
    if known.fact and (isinstance(known.fact, f.HasProperty | f.HasSign) or layout.is_simple_bound(tree)):
        yield known.fact
    else:
        yield f.Shows(tree)
