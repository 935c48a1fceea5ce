"""What each link of a chain is for."""

import re

from derivations.check import Options, Verdict
from derivations.read.formula import Syntax
from derivations.read.meaning import Fact, head
from derivations.read.prose import Cue

from . import forms
from .carrying import carry_forward
from .caveats import Caveats
from .claims import Claims
from .context import Context, Entry
from .declarations import Declarer, label, law_key, quoted
from .definitions import IMPLIED, Definitions
from .links import BEING_SOLVED, HYPOTHESIS, Link
from .outline import Said
from .remarks import has_other_sense
from .slips import judge_failures
from .solving import Rows, Solving

_CHECKED_SIGNS = ("=", "!=", "<", "<=", ">", ">=", "~", "perp", "propto", ":=", "=:")
_MODULUS = re.compile(r"[\\{(][pb]?mod\b")
_ARROWS = ("=>", "<=>")


class Roles:
    def __init__(self, context: Context, claims: Claims, declarer: Declarer, options: Options) -> None:
        self.context, self.claims, self.declarer, self.options = context, claims, declarer, options
        self.definitions = Definitions(context, declarer)
        self.caveats = Caveats(context)
        self.rows = Rows(context, options)
        self.seen: set[str] = set()

    def take(self, links: list[Link], said: Said, *, deferred: bool = False) -> None:
        """Give every link of one chain its verdict."""
        stated = links[0].stated
        solving = self.rows.in_force_for(stated) if not deferred else None
        self.definitions.braces(stated)
        defines = False
        for link in links:
            if not self._settled_by_form(link, said):
                defines |= self._relate(link, said, solving if link is links[0] else None)
        is_supposed = stated.implies and len(links) == 1 and not solving and not self.context.form(links[0].left)
        if is_supposed and links[0].failed:
            links[0].settle(Verdict.ASSUMED, HYPOTHESIS)
        judge_failures(links, self.options)
        for link in links:
            self.caveats.heed(link)
        self.seen.update(forms.variables(*stated.chain.sides))
        if stated.cue is not Cue.DENY:
            has_gap = bool(self.rows.solving and self.rows.solving.has_gap)
            carry_forward(links, self.definitions, defines=defines, has_gap=has_gap)
            if stated.displayed and not stated.aside:
                self.rows.go_on(links, solving)

    def _settled_by_form(self, link: Link, said: Said) -> bool:
        """Declarations, ranges and the other relations that claim no identity."""
        stated, sign, formula = link.stated, link.sign.text, link.stated.formula
        goes_on = link.left.kind == "empty" and stated.displayed and self.context.last_form
        unread = (None if goes_on else forms.obstacle(link.left)) or forms.obstacle(link.right)
        if link.right.kind == "empty" and link.position == len(stated.chain.signs) - 1 and not formula.problem:
            link.reason = "its right side is not in this display"
        elif formula.problem or (unread and not formula.nocheck):
            link.reason = formula.problem or unread or ""
            if not stated.displayed or stated.cue in (Cue.ASSUME, Cue.DEFINE):
                self.context.doubt(forms.variables(link.left, link.right) or None, f"line {link.line} was not read")
        elif stated.cue is Cue.DENY:
            link.reason = "the words around it do not assert it"
        elif sign in ("in", ":"):
            left = stated.chain.sides[0]
            afresh = said.words[0] in ("let", "suppose", "consider") and not stated.aside
            self.declarer.membership(formula, forms.relation(sign, left, link.right), afresh=afresh)
            link.settle(Verdict.ASSUMED, "a declaration")
        elif link.position == 0 and forms.is_range(stated.chain):
            indices = [item for item in link.left.items() if item.kind == "name"] or [link.left]
            for index in indices:
                fact = Fact("hypothesis", (forms.relation("=", index, link.right),), label(formula, link.tree))
                self.declarer.add(fact, "shape", forms.subjects(index), ("range", index))
            link.settle(Verdict.ASSUMED, "the range of an index")
        elif sign == "=" and _has_loose_bars(link):
            link.reason = "a bar that may mean conditioning stands outside every bracket"
        elif sign == "=" and (has_other_sense(link.sign.note) or _MODULUS.search(formula.text)):
            link.reason = "the sign is marked as having another sense"
        elif sign not in _CHECKED_SIGNS:
            link.reason = f"`{formula.text[link.sign.start : link.sign.end]}` states no identity"
            self.context.doubt(forms.variables(link.tree), f"line {link.line} was not read")
        else:
            return False
        return True

    def _relate(self, link: Link, said: Said, solving: Solving | None) -> bool:
        """Settle a link that may be a claim. True if it defines the chain's left side."""
        stated, sign = link.stated, link.sign.text
        follows = stated.chain.connective in _ARROWS
        opens = link.position == 0 or forms.is_bound(stated.chain) or (stated.aside and sign in forms.ORDERINGS)
        cue = stated.cue if opens and not follows else Cue.NONE
        cue = Cue.SOLVE if link.sign.note.strip() == "!" else cue
        if sign == "~" and link.position == 0 and self._is_new_law(link, cue):
            self.declarer.law(stated, link.tree, said, link.sign.note)
            link.settle(Verdict.ASSUMED, "a model")
            return False
        if sign == "~" and link.position == 1 and head(stated.chain.sides[0]) and forms.is_partition(link.left):
            self.declarer.law(stated, forms.relation(sign, stated.chain.sides[0], link.right), said, link.sign.note)
            link.settle(Verdict.ASSUMED, "a model")
            return False
        if link.position == 0 and sign == "=" and self.definitions.shows_entries(link):
            return False
        is_row = bool(solving and cue is not Cue.DEFINE and solving.names & set(forms.subjects(link.left)))
        if link.position == 0 and self.definitions.may_define(link) and not is_row:
            return self._define(link, said, cue)
        if sign == "=:" and self.definitions.from_the_right(link):
            return False
        if self._is_hypothesis(link, said, cue):
            self._assume(link, cue)
        elif stated.displayed or self._is_checkable_inline(link, cue):
            self._claim(link, cue, solving)
        else:
            link.reason = "not checked"
        return is_row and self.definitions.may_define(link) and self.definitions.is_estimate(link.left)

    def _is_new_law(self, link: Link, cue: Cue) -> bool:
        about = forms.subjects(link.left)
        if cue in (Cue.ASSUME, Cue.DEFINE, Cue.CASE):
            return bool(about) or cue is Cue.ASSUME
        if not about or any(self.definitions.is_determined(name) for name in about):
            return False
        old = self.context.current("law", law_key(link.left))
        if link.left.bare.kind == "given" and any(self.context.introduces(name, "law") for name in about):
            return False
        if old and old.fact.subjects == (link.tree,) and not link.stated.bare:
            return True
        return old is None or old.part < self.context.part or (old.fact.role == "random" and not link.stated.bare)

    def _define(self, link: Link, said: Said, cue: Cue) -> bool:
        stated = link.stated
        old = self.definitions.current(link.left)
        if old and old.fact.word == IMPLIED:
            old.retired, old = True, None
        explicit = link.sign.text == ":=" or "def" in link.sign.note.lower() or cue is Cue.DEFINE
        explicit |= self.context.is_local and not old
        known = old or any(self.context.about(name.rstrip("'")) for name in forms.subjects(link.left))
        if cue in (Cue.ASSUME, Cue.CASE) or (forms.is_number(link.right) and not old and link.sign.text == "="):
            is_new = not known or forms.is_partition(link.right) or (not old and self._is_any_argument(link.left))
            if cue is Cue.ASSUME and not forms.is_number(link.right) and is_new:
                explicit = True
            elif self._is_hypothesis(link, said, cue) or not stated.bare or not stated.displayed:
                self._assume(link, cue if "let" not in said.words else Cue.ASSUME)
                return False
        if known and (old or not explicit) and (stated.displayed or old) and not stated.formula.nocheck:
            self.claims.check(link)
            if link.verdict is not Verdict.UNKNOWN:
                return old is None and not forms.has_moment(link.right)
            same_meaning = (
                old
                and not self.context.is_local
                and old.part == self.context.part
                and not explicit
                and stated.displayed
            )
            if same_meaning or (stated.bare and not explicit and link.failed and link.trial and not link.trial.gap):
                if old and not stated.bare:
                    link.unsettled = link.unsettled or f"{quoted(stated.formula, link.left)} may be defined anew"
                return False
        if not self.definitions.define(link):
            self._assume(link, Cue.NONE)
            return False
        link.settle(Verdict.ASSUMED, "a definition")
        self.definitions.check_sums(link)
        return False

    def _is_any_argument(self, left: Syntax) -> bool:
        """Whether f(x) = ... is meant for every x, rather than at a point that was declared, as a fixed point is."""
        call = head(left)
        return bool(call and call.arguments and not self.context.introduces(call.name, "shape"))

    def _is_hypothesis(self, link: Link, said: Said, cue: Cue) -> bool:
        stated = link.stated
        if stated.formula.nocheck or cue is Cue.ASSUME or (cue is Cue.CASE and stated.aside):
            return True
        if forms.is_bound(stated.chain):
            return cue in (Cue.DEFINE, Cue.CASE) or not stated.displayed or stated.chain.connective == ","
        return cue is Cue.DEFINE and "let" in said.words and not stated.aside

    def _assume(self, link: Link, cue: Cue) -> None:
        link.settle(Verdict.ASSUMED, "not checked, by request" if link.stated.formula.nocheck else HYPOTHESIS)
        firm = cue is Cue.ASSUME or cue is Cue.DEFINE or forms.is_bound(link.stated.chain)
        fact = Fact("hypothesis", (link.tree,), label(link.stated.formula, link.tree))
        link.is_recorded = True
        if firm:
            self.declarer.add(fact, "hypothesis", ())
        else:
            self.context.add(Entry(fact, "equation", (), inline=not link.stated.displayed))

    def _is_checkable_inline(self, link: Link, cue: Cue) -> bool:
        if link.sign.text != "=" or cue in (Cue.CASE, Cue.DEFINE, Cue.SOLVE, Cue.GOAL):
            return False
        used = self.context.names(link.tree)
        known = {name for entry in self.context.connected(used) for name in (*entry.subjects, *entry.mentions)}
        return all(name in known or name in (*"ijk", *forms.NOT_VARIABLES) for name in used if "_" not in name)

    def _claim(self, link: Link, cue: Cue, solving: Solving | None) -> None:
        stated = link.stated
        rows: list[tuple[Fact, ...]] = []
        if solving:
            rows = [(solving.last,), *((root,) for root in solving.roots[-3:] if root != solving.last)]
            rows += [(solving.before_stray,)] if solving.before_stray and (solving.before_stray,) not in rows else []
            if len(solving.roots) > 1 or not (solving.announced or stated.chain.connective in _ARROWS):
                link.unsettled = "it may not be meant to follow from the row above"
        self.claims.check(link, rows)
        if link.verdict is not Verdict.UNKNOWN:
            return
        is_last = link.position == len(stated.chain.signs) - 1
        if self._is_set_to_zero(link, cue, solving):
            link.settle(Verdict.ASSUMED, BEING_SOLVED)
        elif link.sign.text == "=" and is_last and (new := forms.subjects(link.right)) and self.seen.isdisjoint(new):
            self.definitions.from_the_right(link)
        elif link.position == 0 and self.definitions.is_update(link) and not (link.trial and not link.trial.gap):
            link.settle(Verdict.ASSUMED, "an update")
            self.context.doubt(forms.subjects(link.left), f"it is updated on line {link.line}")
        elif link.sign.note.strip() == "!":
            link.settle(Verdict.ASSUMED, BEING_SOLVED)
        elif link.sign.text == "!=" and link.failed:
            link.trial, link.reason = None, "the sides are sometimes equal; it may mean that they differ in general"
        elif cue in (Cue.CASE, Cue.DEFINE, Cue.SOLVE) and not solving and not self.context.form(link.left):
            link.settle(Verdict.ASSUMED, BEING_SOLVED if cue is Cue.SOLVE else HYPOTHESIS)

    def _is_set_to_zero(self, link: Link, cue: Cue, solving: Solving | None) -> bool:
        stated = link.stated
        if link.sign.text != "=" or not (forms.is_zero(link.left) or forms.is_zero(link.right)):
            return False
        if stated.bare and link.trial and link.failed and not link.trial.gap and len(stated.chain.signs) == 1:
            return False
        if any(map(forms.has_derivative, stated.chain.sides)):
            return True
        return Cue.SOLVE in (cue, stated.cue) and not (solving and solving.stated.formula is stated.formula)


def _has_loose_bars(link: Link) -> bool:
    conditioned = any(side.bare.kind == "given" for side in link.stated.chain.sides)
    return (conditioned and "|" in link.text(link.left) + link.text(link.right)) or link.left.bare.kind == "given"
