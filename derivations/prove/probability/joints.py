"""Steps with arbitrary densities or with sequences. Each is reduced to steps in plain sums, which imply it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from derivations import terms as t
from derivations.terms.budget import budget
from derivations.terms.probability import cutting, lines, opening, pieces
from derivations.terms.probability.cells import is_lossless, on_cells
from derivations.terms.probability.networks import apart, networks
from derivations.terms.probability.structure import stated_dependences

from ..results import NoProof, Obstacle, Proof
from . import indicators, tables, tails

Prove = Callable[[t.Step], Proof | NoProof]
Used = tuple[list[t.Given], list[t.Statement]]  # givens, and conditions


def prove(step: t.Step, plainly: Prove) -> Proof | NoProof:
    """`plainly` is the prover of steps that have nothing of the kind."""
    has_joints = opening.has_joints(step)
    answer = NoProof("the two sides differ as ratios of marginals") if has_joints else plainly(step)
    if isinstance(answer, Proof) or answer.obstacle is Obstacle.LIMIT:
        return answer
    reduction = _Reduction(plainly)
    if has_joints:
        reduce = reduction.proof
    elif opening.has_densities(step):
        reduce = reduction.on_cells
    elif any(isinstance(each.statement, t.Random) for each in step.givens) and _may_have_events(step):
        reduce = reduction.of_events
    else:
        return answer
    try:
        lowered, origins = _opened(step)
        used = reduce(lowered)
    except t.LimitReached as limit:
        return NoProof(str(limit), Obstacle.LIMIT)
    except t.Unsupported as obstacle:
        return NoProof(f"the prover has no rule for {obstacle}", Obstacle.NO_RULE) if has_joints else answer
    if used is None:
        return answer
    needed = {origin for label in ("", *(each.label for each in used[0])) for origin in origins[label]}
    known = set(t.symbols_in(step))
    conditions = tuple(each for each in dict.fromkeys(used[1]) if known.issuperset(t.free_symbols(each)))
    return Proof(tuple(each for each in step.givens if each in needed), conditions)


def _may_have_events(step: t.Step) -> bool:
    return any(isinstance(part, t.Cases | t.Product) for part in t.walk(step))


def _opened(step: t.Step) -> tuple[t.Step, dict[str, list[t.Given]]]:
    """Without definitions. The label of each given becomes a key to those behind it, and "" to those of the claim."""
    (claim,), definitions = opening.opened(t.Given(step.claim), step.givens)
    origins, givens = {"": definitions}, list[t.Given]()
    for at, given in enumerate(step.givens):
        with suppress(t.Unsupported):  # to leave a given out can only lose proofs
            found, definitions = opening.opened(replace(given, label=str(at)), step.givens)
            origins[str(at)] = [given, *definitions]
            givens += [
                replace(each, statement=s)
                for each in found
                for s in stated_dependences(each.statement) or [each.statement]
            ]
    # The structure of several sequences is used as a whole.
    labels = [each.label for each in givens if isinstance(each.statement, t.Depends)]
    origins |= {each: [origin for label in labels for origin in origins[label]] for each in labels}
    return t.Step(claim.statement, tuple(givens)), origins


class _Reduction:
    def __init__(self, plainly: Prove) -> None:
        self._plainly = plainly

    def proof(self, step: t.Step) -> Used | None:
        shorter = tables.with_chains_summed(step.claim)
        if shorter != step.claim and not any(isinstance(part, t.OverPaths) for part in t.walk(shorter)):
            return self.proof(t.Step(shorter, step.givens))
        if not cutting.is_about_sequences(step.claim):
            step = t.Step(step.claim, tuple(each for each in step.givens if not cutting.is_about_sequences(each)))
            return self._as_networks(step, {}) or self._apart(step)
        return self._apart(step) or self._in_pieces(step) or _first(map(self._all_in_pieces, _inductions(step)))

    def plain(self, step: t.Step) -> Used | None:
        answer = self._plainly(step)
        return (list(answer.uses), list(answer.conditions)) if isinstance(answer, Proof) else None

    def on_cells(self, step: t.Step) -> Used | None:
        return self._lowered(step, on_cells(step, exact=False))

    def _lowered(self, step: t.Step, lowered: t.Step | None) -> Used | None:
        """A condition on a cell and on what is varied marks a place where the integrand may jump."""
        used = lowered and self.plain(lowered)
        varied = {t.base_symbol(part.variable) for part in t.walk(step) if isinstance(part, t.Derivative)}
        mentioned = [set(t.symbols_in(each)) for each in used[1]] if used else []
        return None if any(each & varied and each.difference(t.symbols_in(step)) for each in mentioned) else used

    def of_events(self, step: t.Step) -> Used | None:
        exchanged = (_all(map(self._plain_or_reduced, steps)) for steps in tails.by_exchange(step))
        return _first(exchanged) or self._by_any(chain(tails.by_bounds(step), indicators.reductions(step)))

    def _by_any(self, reductions: Iterable[list[t.Step]]) -> Used | None:
        return _first(_all(map(self.plain, steps)) for steps in reductions)

    def _plain_or_reduced(self, step: t.Step) -> Used | None:
        return self.plain(step) or self._by_any(indicators.clipped(step))

    def _either_way(self, step: t.Step) -> Used | None:
        lowered = on_cells(step, exact=False)
        if lowered and is_lossless(lowered):
            return self._lowered(step, lowered)
        return self._lowered(step, lowered) or self._plain_or_reduced(step)

    def _as_networks(self, step: t.Step, hidden: dict[str, t.Domain]) -> Used | None:
        for lowered, built in networks(step, False, hidden):
            if used := self._either_way(lowered):
                return used[0] + built, used[1]
        return None

    def _apart(self, step: t.Step) -> Used | None:
        """With each density a function of its own. Then the equations among them are used just as they are written."""
        givens = [each for each in step.givens if not any(isinstance(part, _WHOLE) for part in t.walk(each))]
        is_new = cutting.is_about_sequences(step.claim) or any(map(opening.has_joints, givens))
        if not is_new or any(isinstance(part, _WHOLE) for part in t.walk(step.claim)):
            return None
        masses: dict[t.Statement, None] = {}
        cutting.require_fixed_stretches(step := t.Step(step.claim, tuple(givens)))
        step = opening.rewritten(step, lambda part: apart(part, masses) if isinstance(part, t.Probability) else None)
        return self._either_way(t.Step(step.claim, (*map(t.Given, masses), *step.givens)))

    def _in_pieces(self, step: t.Step) -> Used | None:
        step = t.Step(step.claim, tuple(_at_known_places(step)))
        mentions = cutting.Mentions.of(step)
        cuts = list(dict.fromkeys([*mentions.cuts, *_last_factors(step.claim, mentions)]))
        stated = {each: lines.stated_order(each.statement) for each in step.givens}
        facts = [
            *mentions.facts,
            *lines.ranges_of(each.base for each in cuts),
            *(f for found in stated.values() for f in found),
        ]
        cases = list(islice(pieces.orderings(facts, cuts, mentions.singles), budget().goals // 4 + 1))
        if not cases or len(cases) > budget().goals // 4:
            return None
        lowered = ((*cutting.cut(step, pieces.Line.cut(case, cuts), mentions), case[len(facts) :]) for case in cases)
        used = _all(self._as_networks(_in_case(each, case), hidden) for each, hidden, case in lowered)
        return used and (used[0] + [each for each in stated if stated[each]], used[1])

    def _all_in_pieces(self, steps: Iterable[t.Step]) -> Used | None:
        return _all(map(self._in_pieces, steps))


_WHOLE = t.OverPaths | t.Separated | t.Depends


def _first(attempts: Iterable[Used | None]) -> Used | None:
    return next(filter(None, attempts), None)


def _all(attempts: Iterable[Used | None]) -> Used | None:
    found: Used = [], []
    for used in attempts:
        if used is None:
            return None
        found = found[0] + used[0], found[1] + used[1]
    return found


def _at_known_places(step: t.Step) -> Iterator[t.Given]:
    """A given about other places than the claim's would only multiply the cases."""
    known = cutting.Mentions.of(step.claim).cuts
    for given in step.givens:
        with suppress(t.Unsupported):
            if not cutting.is_about_sequences(given) or (
                not isinstance(given.statement, t.ForAll) and set(cutting.Mentions.of(given).cuts) <= set(known)
            ):
                yield given


def _last_factors(claim: t.Statement, mentions: cutting.Mentions) -> list[lines.Place]:
    """The members that the last factor of the longest products conditions on, so that it can meet the joint."""
    runs = [run for part in t.walk(claim) if (run := mentions.shifted(part)) and isinstance(run.index.domain, t.Range)]
    ends = {run: lines.place_of(getattr(run.index.domain, "last")) for run in runs}  # noqa: B009
    found = []
    for run, end in ends.items():
        if end and not any(each and each.base == end.base and each.offset > end.offset for each in ends.values()):
            members = (
                each.index for call in opening.calls_in(run) for each in call.settings if each.index and not each.last
            )
            found += [end.moved(at.offset) for at in map(lines.place_of, members) if at and at.base == run.index]
    return found


def _in_case(step: t.Step, case: list[lines.AtMost]) -> t.Step:
    """Where the case fixes one index by another, that is put in for it."""
    order = lines.Order.of(
        [
            *case,
            *lines.ranges_of(each.base for pair in case for each in pair),
            *(f for g in step.givens for f in lines.stated_order(g.statement)),
        ]
    )
    bases = list(dict.fromkeys(each.base for pair in case for each in pair))
    equal = [
        t.Relation("=", lines.Place(first, 0).term, lines.Place(second, int(most)).term)
        for (first, second), most in order.excess.items()
        if first in bases
        and first is not None
        and second not in bases[: bases.index(first) + 1]
        and order.excess.get((second, first)) == -most
    ]
    bounds = [t.Relation("<=", low.term, high.term) for low, high in case]
    return t.Step(step.claim, (*step.givens, *map(t.Given, (*bounds, *equal))))


def _inductions(step: t.Step) -> Iterator[list[t.Step]]:
    """For each length, the claim at 1, and that both sides gain alike from one length to the next."""
    claim = step.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=":
        return
    ends = (end.base for _, end in cutting.Mentions.of(claim).stretches)
    for length in dict.fromkeys(each for each in ends if each and getattr(each.domain, "first", None) == t.ONE):
        n = t.fresh(t.Symbol("n", t.Range(t.TWO, length)), [step])
        start, now, before = (t.substitute(claim, {length: at}) for at in (t.ONE, n, t.subtract(n, t.ONE)))
        gains = [t.Relation("=", t.subtract(now.lhs, before.lhs), t.subtract(now.rhs, before.rhs))]
        if isinstance(claim.lhs, t.Probability) or isinstance(claim.rhs, t.Probability):  # so never zero
            gains = [t.Relation("=", t.Mul((now.lhs, before.rhs)), t.Mul((now.rhs, before.lhs)))]
        yield from ([t.Step(start, step.givens), t.Step(gain, step.givens)] for gain in gains)
