"""Checking one link: from the givens, from what its left side last equalled, from the row above, from other steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.check import Options, Verdict
from derivations.read.formula import Syntax, parse
from derivations.read.meaning import ANY_SIZE, Fact, head

from .context import Context, Entry, Form
from .evidence import Evidence
from .forms import NOT_VARIABLES, has_derivative, has_moment, is_number, is_proportion, obstacle, occurs, variables
from .links import NOT_PROVED, Link
from .randomness import common_average, in_lower_case, unstated_randomness
from .trials import Attempt, Trial, run

_SIZES = ("n", "d", "D", "k", "p", "N", "m")
_NOISE = (r"\varepsilon", r"\epsilon")


class Claims:
    def __init__(self, context: Context, evidence: Evidence, options: Options) -> None:
        self.context, self.evidence, self.options = context, evidence, options
        self.constants: set[str] = set()
        self._entries: list[Entry] = []  # behind the last attempt
        self.doubt: str | None = None  # about the sentence at hand

    def check(self, link: Link, rows: Sequence[tuple[Fact, ...]] = (), *, lean: bool = True) -> None:
        """Settle the link, or leave it unknown with its most telling trial. It may follow from any of `rows`.

        Without `lean`, it must follow from the givens alone.
        """
        anchor = self.context.form(link.left) if lean and link.position == 0 else None
        anchor = self.context.last_form if link.left.kind == "empty" else anchor
        if cause := obstacle(anchor.tree if anchor else link.left) or obstacle(link.right):
            link.reason = cause
            return
        telling: Trial | None = None
        direct: Trial | None = None
        for attempt in self._attempts(link, anchor, rows):
            # The first attempt that can be read is tested. The others are only asked for a proof.
            tells = telling is None or (telling.reading is None and not telling.attempt.premise)
            trial = run(attempt, self.options, search=tells)
            if trial.proved:
                self._proved(link, trial)
                return
            if tells:
                telling = trial
            if not attempt.anchor and not attempt.premise:
                direct = direct or trial
        if telling is None:
            link.reason = "it repeats the row above"
            return
        if telling.outcome.verdict is Verdict.UNKNOWN and not telling.failed and (fewer := self._lately(telling)):
            trial = run(fewer, self.options)
            if trial.proved:
                self._proved(link, trial)
                return
            telling = trial if trial.failed or telling.reading is None else telling
        if telling.outcome.verdict is not Verdict.TESTED and (sized := _with_a_size(telling)):
            trial = run(sized, self.options, search=telling.failed)
            if trial.proved:
                self._proved(link, trial)
                return
            telling = trial if telling.failed else telling
        link.trial, link.reason = telling, telling.outcome.reason
        link.direct = direct if telling.attempt.anchor and direct and direct.failed else None
        link.strangers = self.evidence.strangers(link.tree)
        if telling.outcome.verdict is Verdict.TESTED:
            link.verdict = Verdict.TESTED
        elif telling.attempt.anchor and telling.attempt.anchor.standing in ("unproved", "flagged"):
            link.unsettled = f"the equation on line {telling.attempt.anchor.line} was not proved"
        if lean and link.verdict is Verdict.UNKNOWN and telling.reading:
            self._lean_on_equations(link, telling)
            if link.failed and telling.attempt.anchor and direct and direct.reading and direct.gap:
                self._lean_on_equations(link, direct)

    def _lately(self, trial: Trial) -> Attempt | None:
        """With what was said before this part of the text kept only for its shapes, as it may have gone stale."""
        attempt = trial.attempt
        if trial.reading and not trial.outcome.lacks_instance:
            return None
        stale = {entry.fact for entry in self._entries if entry.part < self.context.part and not entry.everywhere}
        stale -= {
            entry.fact for entry in self._entries if entry.kind == "shape" and entry.section == self.context.section
        }
        if stale.isdisjoint(attempt.facts):
            return None
        why = "what was said earlier could not all be used"
        facts = (Fact("evidence", each.subjects[:1]) if each in stale else each for each in attempt.facts)
        return replace(attempt, facts=tuple(facts), doubt=why, shape_doubt=why)

    def _attempts(self, link: Link, anchor: Form | None, rows: Sequence[tuple[Fact, ...]]) -> Iterator[Attempt]:
        if anchor and anchor.tree != link.right:
            yield from self._from_context(link, anchor.tree, anchor=anchor)
        if link.left.kind == "empty":
            return
        for premises in rows:
            for attempt in self._from_context(link, link.left, premises):
                yield replace(attempt, premise=premises[-1].label)
        if anchor and anchor.tree == link.right and anchor.standing in ("proved", "assumed"):
            yield from self._from_context(link, anchor.tree, anchor=anchor)
        yield from self._from_context(link, link.left)

    def _from_context(
        self, link: Link, left: Syntax, premises: tuple[Fact, ...] = (), anchor: Form | None = None
    ) -> Iterator[Attempt]:
        right = link.right
        trees = (left, right, *(tree for fact in premises for tree in fact.subjects))
        wanted = self.context.names(*trees)
        lowered = in_lower_case(trees, self.context)
        entries = self.context.connected((*wanted, *lowered))
        if any(map(has_moment, trees)) and not any(entry.kind == "law" for entry in entries):
            entries = self.context.connected((*wanted, *lowered, "p"))  # it may be under the mass function
        self._entries = entries = [each for each in entries if not self._is_stale_square(each, trees)]
        if lowered:
            entries = [each.renamed(lowered) if each.kind in ("law", "shape") else each for each in entries]
        named = dict.fromkeys((*wanted, *(name for entry in entries for name in self.context.names(*entry.trees))))
        declared = frozenset(name for entry in entries if entry.kind == "shape" for name in entry.mentions)
        defined = {name for entry in entries if entry.kind == "definition" for name in entry.subjects}
        undeclared = [name for name in named if name not in declared | defined | NOT_VARIABLES]
        evidence = self.evidence.near(link.stated, undeclared, (left, link.right))
        sign = "=" if link.sign.text in (":=", "=:") else link.sign.text
        doubt = self.doubt or self.context.doubt_about((*named, *variables(link.left)))
        random: tuple[Fact, ...] = ()
        if doubt or not any(entry.kind == "law" for entry in entries) or undeclared:
            constants = self.constants if doubt or not any(entry.kind == "law" for entry in entries) else declared
            random = unstated_randomness(trees, entries, constants, self.evidence.averaged(link.stated))
            doubt = doubt or (random[0].label if random else None)

        opening = (Fact("opening", link.stated.chain.sides[:1]),) if is_proportion(link.tree) else ()

        section = self.context.section
        older = (each for each in entries if each.section < section and not each.everywhere and each.subjects)
        stale = next((each.fact.label for each in older if doubt and each.subjects[0] in wanted), None)

        def attempt(facts: Iterator[Fact]) -> Attempt:
            every = (*facts, *random, *premises, *evidence, *opening)
            return Attempt(
                sign, left, right, every, doubt, anchor, shape_doubt=stale and f"{stale} is from an earlier section"
            )

        # In y = X b + noise, y is data: a derivative by b holds it fixed, and only its law depends on the model.
        models = [entry for entry in entries if self._is_model(entry)]
        definitions = (entry.fact.subjects[0] for entry in entries if entry.kind == "definition")
        about_laws = sign in ("~", "perp") or any(map(has_moment, (*trees, *definitions)))
        if models and not about_laws:
            held = attempt(Fact("evidence", each.fact.subjects) if each in models else each.fact for each in entries)
            yield replace(held, doubt=doubt or f"{models[0].fact.label} is a model")
            if any(map(has_derivative, trees)):
                return
        plain = attempt(entry.fact for entry in entries)
        yield plain
        if not premises and (average := common_average(trees)):
            yield _under_any_law(plain, *average)

    def _is_stale_square(self, entry: Entry, trees: Sequence[Syntax]) -> bool:
        """A b^2 that an earlier section defined says nothing of a b that is not squared here."""
        if entry.fact.role != "definition" or entry.section == self.context.section:
            return False
        left = entry.trees[0].parts[0]
        return bool((name := head(left)) and name.squared and not any(occurs(left, tree) for tree in trees))

    def _is_model(self, entry: Entry) -> bool:
        if entry.kind != "definition" or entry.fact.subjects[0].text != "=":
            return False
        last = entry.fact.subjects[0].parts[1].items("add")
        noise = variables(last[-1])
        return len(last) > 1 and last[-1].kind in ("name", "sub", "sup") and any(
            any(letter in name for letter in _NOISE) or self.context.introduces(name, "law") for name in noise
        )  # fmt: skip

    def _lean_on_equations(self, link: Link, telling: Trial) -> None:
        attempt = telling.attempt
        claimed = variables(attempt.left, attempt.right)
        known = {tree for fact in attempt.facts if fact.role != "evidence" for tree in fact.subjects}
        equations = [entry for entry in self.context.equations(claimed) if entry.trees[0] not in known]
        if restated := next((each for each in equations if each.trees[0] == link.tree), None):
            link.trial, link.reason = None, f"restates {restated.fact.label}"
            return
        # In a document whose every word was read, a counterexample must meet them all. Elsewhere they leave a doubt.
        decisive = telling.failed and not telling.gap
        if not decisive:
            equations = [each for each in equations if _bears_on(each.trees[0], attempt)]
            equations = [each for each in equations if not _is_kept(each.trees[0], attempt)]
        if not equations:
            return
        link.unsettled = link.unsettled or f"it may lean on {equations[-1].fact.label}"
        wider = self.context.connected(self.context.names(*(entry.trees[0] for entry in equations)))
        extra = [entry.fact for entry in wider if entry.fact not in attempt.facts and not self._is_model(entry)]
        facts = (*attempt.facts, *extra, *(entry.fact for entry in equations))
        trial = run(replace(attempt, facts=facts), self.options, search=decisive)
        if trial.proved:
            self._proved(link, trial)
        elif decisive and trial.failed and not trial.gap:
            link.trial, link.unsettled = trial, None

    @staticmethod
    def _proved(link: Link, trial: Trial) -> None:
        link.trial = trial
        anchor, reading = trial.attempt.anchor, trial.reading
        assert reading is not None
        if anchor and anchor.standing == "flagged":
            link.settle(Verdict.UNKNOWN, f"follows from the row on line {anchor.line}, which is flagged")
            return
        inferred = ", ".join(f"`{name}` as {shape}" for name, shape in reading.inferred.items() if shape != ANY_SIZE)
        reason = trial.outcome.reason
        if support := next((each.label for each in trial.outcome.uses if each.label.endswith(NOT_PROVED)), None):
            reason = f"follows from {support}"
        notes = (reason, reading.note, inferred and f"reading {inferred}")
        link.settle(Verdict.PROVED, "; ".join(filter(None, notes)))


def _under_any_law(attempt: Attempt, subscript: Syntax, outcomes: tuple[Syntax, ...]) -> Attempt:
    """What holds under every distribution holds under the one that the subscript names."""
    others = [fact for fact in attempt.facts if fact.role != "random" and not fact.subjects[0].is_a("relation", "~")]
    others = [fact for fact in others if fact.role != "independent" and not has_moment(fact.subjects[0])]
    why = "its means are taken under any one distribution"
    facts = (*others, Fact("average", (subscript,)), *(Fact("random", (each,), why) for each in outcomes))
    return replace(attempt, facts=facts, doubt=why)


def _with_a_size(trial: Trial) -> Attempt | None:
    """The n of (2 pi)^n is the length of the vector beside it, though nothing says so."""
    if trial.reading is None:
        return None
    inferred = trial.reading.inferred
    sizes = [name for name, shape in inferred.items() if shape == ANY_SIZE]
    claimed = variables(trial.attempt.left, trial.attempt.right)
    letters = [name for name in _SIZES if name not in sizes and inferred.get(name) == "a scalar"]
    letters += [name for name in _SIZES if name in claimed and name not in inferred and name not in sizes]
    squares = [name for name, shape in inferred.items() if shape in (f"{size} × {size}" for size in sizes)]
    if not letters or not squares:
        return None
    size = letters[0]
    declaration = parse(rf"{squares[0]} \in \mathbb{{R}}^{{{size} \times {size}}}")
    fact = Fact("hypothesis", (declaration,), f"`{squares[0]}` is taken to be {size} × {size}")
    return replace(trial.attempt, facts=(*trial.attempt.facts, fact), doubt=trial.attempt.doubt or fact.label)


def _bears_on(equation: Syntax, attempt: Attempt) -> bool:
    """Whether a side of it stands in the claim, or it speaks of nothing else."""
    sides = (attempt.left, attempt.right)
    if any(occurs(part, side) for part in equation.parts if not is_number(part) for side in sides):
        return True
    return set(variables(equation)) <= set(variables(*sides))


def _is_kept(equation: Syntax, attempt: Attempt) -> bool:
    """Whether it gives a value to a name that still stands on both sides. Put in, a 0 would hide every slip near it."""
    name, value = equation.parts
    if equation.text != "=" or not head(name) or not is_number(value):
        return False
    return occurs(name, attempt.left) and occurs(name, attempt.right)
