"""Checking a scanned document, from its first sentence to its last."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from derivations.check import INTERNAL_ERROR, Options, StepResult, Verdict
from derivations.read.formula import Syntax
from derivations.read.prose import Cue, ends_hypotheses, renewed
from derivations.read.scan import Document

from .argument import forms
from .argument.claims import Claims
from .argument.context import Context
from .argument.declarations import Declarer
from .argument.evidence import Evidence
from .argument.links import Link
from .argument.outline import Boundary, Event, Said, Stated, is_general_rule, outline
from .argument.remarks import unread_remark
from .argument.roles import Roles

_LOOKING_BACK = ("this", "here", "that", "these", "the", "indeed", "note", "recall", "in", "we")
_QUANTIFIERS = ("a", "an", "any", "all", "every")


def check_document(document: Document, options: Options) -> list[StepResult]:
    """A result for every relation sign of a display, and for each inline relation that is flagged."""
    links = _Walk(outline(document), options).run()
    order = {formula: number for number, formula in enumerate(document.formulas())}
    reported = [link for link in links if link.stated.displayed or link.verdict.is_flagged]
    reported.sort(key=lambda link: (order[link.stated.formula], link.sign.start))
    return [link.result() for link in reported]


@dataclass
class _Promise:
    """A statement that stands before its proof. It is checked after it, and is never a given for it."""

    links: list[Link]
    said: Said


class _Walk:
    def __init__(self, events: list[Event], options: Options) -> None:
        self.events = events
        self.context = Context()
        evidence = Evidence(events)
        self.declarer = Declarer(self.context, evidence.sample_size)
        self.claims = Claims(self.context, evidence, options)
        self.roles = Roles(self.context, self.claims, self.declarer, options)
        self.links: list[Link] = []
        self.promises: list[_Promise] = []
        self.in_theorem = False
        self.theorem_start: int | None = None
        self.proof_start = 0
        self.derived_later: set[Syntax] = set()

    def run(self) -> list[Link]:
        for position, event in enumerate(self.events):
            if isinstance(event, Boundary):
                self.cross(event, position)
            else:
                self.sentence(event, self.events[position + 1] if position + 1 < len(self.events) else None)
        self.keep_promises()
        return self.links

    def cross(self, boundary: Boundary, position: int) -> None:
        self.roles.rows.solving = None
        if boundary.kind == "exercise":
            self.context.forget()
            return
        if boundary.kind == "proof":
            self.proof_start = self.context.serial
        if boundary.kind == "item":
            self.context.part += not self.in_theorem and self.theorem_start is None
            return
        self.in_theorem = boundary.kind == "theorem"
        following = self.events[position + 1 : position + 2]
        if boundary.kind == "proof" or (boundary.kind == "end of theorem" and following == [Boundary("proof")]):
            return
        self.keep_promises()
        if boundary.kind == "end of proof":
            self.context.withdraw_hypotheses(self.proof_start)
        if self.theorem_start is not None:
            self.context.withdraw_hypotheses(self.theorem_start)
        self.theorem_start = self.context.serial if self.in_theorem else None
        if boundary.kind == "section":
            self.context.next_section(
                doubt=f"its heading, “{boundary.telling}”, may state a hypothesis" if boundary.telling else None
            )
        else:
            self.context.part += 1
        self.derived_later = self.left_sides_of_proof(position) if self.in_theorem else set()

    def left_sides_of_proof(self, theorem: int) -> set[Syntax]:
        found: set[Syntax] = set()
        in_proof = False
        for position in range(theorem + 1, len(self.events)):
            event = self.events[position]
            if isinstance(event, Said):
                shown = (each for group in event.groups for each in group if in_proof and each.displayed)
                found.update(stated.chain.sides[0] for stated in shown)
            elif event.kind in ("section", "theorem", "end of proof"):
                break
            else:
                in_proof |= event.kind == "proof"
        return found

    def sentence(self, said: Said, following: Event | None) -> None:
        start = self.context.serial
        self.declarer.everywhere = said.everywhere
        self.note_doubts(said, following)
        self.roles.caveats.hear(said)
        self.end_cases(said)
        declarations = [each for group in said.groups for each in group if _is_declaration(each)]
        for stated in declarations:
            self.take(stated, said)
        for description in said.described.descriptions:
            self.declarer.description(description, said)
            if description.constant:
                trees = (chain.sides[0] for slot in description.subjects for chain in said.formulas[slot.key][1][:1])
                self.claims.constants.update(name for tree in trees for name in forms.subjects(tree))
        for group in said.groups:
            before = self.context.serial
            with self.context.local() if is_general_rule([each.chain for each in group]) else nullcontext():
                for stated in group:
                    if stated not in declarations:
                        self.take(stated, said)
            if any(stated.aside and stated.cue is Cue.CASE and stated.displayed for stated in group):
                self.context.withdraw_hypotheses(before)
        if _is_a_case(said) and not self.in_theorem:
            self.context.withdraw_hypotheses(start)

    def end_cases(self, said: Said) -> None:
        if ending := ends_hypotheses(said.words):
            named = _inline_names(said)
            self.roles.rows.solving = None
            if ending in ("earlier", "all"):
                since = self.context.section_start if ending == "all" else 0
                self.context.withdraw_hypotheses(max(self.proof_start, since))
            self.context.withdraw_about(named, values_only=ending == "values")
        if (fresh := renewed(said.words)) and (chains := said.formulas[fresh.key][1]):
            for name in forms.subjects(chains[0].sides[0]):
                self.context.renew(name, within_section=True)

    def note_doubts(self, said: Said, following: Event | None) -> None:
        self.claims.doubt = None
        if isinstance(following, Said) and not following.described.understood and following.words[0] in _LOOKING_BACK:
            self.claims.doubt = "the sentence after it was not understood"
        if said.described.understood:
            return
        formulas = list(said.formulas.values())
        why = f"a sentence at line {formulas[0][0].position(0).line} was not understood" if formulas else None
        self.claims.doubt = why
        named = _inline_names(said)
        if why:
            self.context.doubt(named, why)
        if said.described.telling and not named:
            self.context.doubt(None, why or "a sentence that may state a hypothesis was not understood")

    def take(self, stated: Stated, said: Said) -> None:
        links = [Link(stated, position) for position in range(len(stated.chain.signs))]
        self.links += links
        sentence_doubt = self.claims.doubt
        self.claims.doubt = sentence_doubt or unread_remark(stated)
        with _contained(links):
            if self.is_promise(links[0], said):
                self.promise(links, said)
            else:
                self.roles.take(links, said)
        self.claims.doubt = sentence_doubt

    def is_promise(self, first: Link, said: Said) -> bool:
        stated = first.stated
        if _is_declaration(stated) or stated.formula.nocheck or stated.formula.problem:
            return False
        if first.left in self.derived_later and self.in_theorem and stated.cue not in (Cue.ASSUME, Cue.DEFINE):
            return first.sign.text != "~" or stated.cue is Cue.CONCLUDE
        if stated.cue is Cue.GOAL:
            return True
        if not self.in_theorem or stated.aside or stated.cue in (Cue.ASSUME, Cue.DEFINE, Cue.CASE):
            return False
        if first.sign.text == "~":
            return stated.cue is Cue.CONCLUDE
        return not self.roles.definitions.may_define(first) and not forms.is_bound(stated.chain)

    def promise(self, links: list[Link], said: Said) -> None:
        """What follows from the givens alone need not wait for its proof."""
        if not self.roles.definitions.may_define(links[0]):
            for link in links:
                self.claims.check(link, lean=False)
                self.roles.caveats.heed(link)
            if all(link.verdict is Verdict.PROVED for link in links):
                return
        self.promises.append(_Promise(links, said))

    def keep_promises(self) -> None:
        promises, self.promises = self.promises, []
        for promise in promises:
            for link in promise.links:
                link.settle(Verdict.UNKNOWN, "")
                link.trial = None
            self.claims.doubt = None if promise.said.described.understood else "its sentence was not understood"
            with _contained(promise.links):
                self.roles.take(promise.links, promise.said, deferred=True)
            for link in promise.links:
                if link.verdict is Verdict.PROVED and (support := link.unproved_support):
                    link.settle(Verdict.UNKNOWN, f"follows from {support}")


@contextmanager
def _contained(links: list[Link]) -> Iterator[None]:
    """A fault of ours costs one chain and says so. It must not cost the rest of the author's document."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as fault:
        for link in links:
            link.trial = link.report = None
            link.settle(Verdict.UNKNOWN, f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}")


def _inline_names(said: Said) -> list[str]:
    inline = [slot.key for slot in said.words if not isinstance(slot, str) and not slot.displayed]
    return [name for key in inline for chain in said.formulas[key][1] for name in forms.variables(*chain.sides)]


def _is_a_case(said: Said) -> bool:
    """What such a sentence supposes holds for it alone."""
    first, second = (*said.words, ".")[:2]
    has_proviso = "if" in said.words and not {"let", "assume", "suppose", "define", "consider"}.intersection(said.words)
    return (
        has_proviso or first == "when" or (first == "for" and (not isinstance(second, str) or second in _QUANTIFIERS))
    )


def _is_declaration(stated: Stated) -> bool:
    return stated.chain.signs[-1].text in ("in", ":") or forms.is_range(stated.chain)
