"""Which equations give a name its meaning."""

from dataclasses import replace

from derivations.check import Fix, Verdict
from derivations.read.formula import Syntax, joined, parse
from derivations.read.meaning import Fact, Head, head, names
from derivations.read.meaning.dots import listed_members
from derivations.read.meaning.names import IDENTITIES, PROBABILITIES, is_capital, spelled
from derivations.read.prose import Cue

from . import forms
from .context import DERIVED, Context, Entry
from .declarations import Declarer, label, law_key, quoted
from .links import NOT_PROVED, Link
from .outline import Stated

IMPLIED = "implied"  # marks a definition that the author never wrote
_HAVE_A_MEANING = ("E", r"\mathbf{E}", r"\mathbb{V}", r"\Gamma", "N", r"\mathcal{N}")
_ESTIMATE_MARKS = (r"\hat", r"\tilde", "*", r"\ast", r"\mathrm")


class Definitions:
    def __init__(self, context: Context, declarer: Declarer) -> None:
        self.context, self.declarer = context, declarer

    def current(self, left: Syntax) -> Entry | None:
        found = head(left)
        return self.context.current("definition", forms.identity(found)) if found else None

    def may_define(self, link: Link) -> bool:
        """Whether the left side is a name, a member or a call on bare names, which the right side does not use."""
        found = head(link.left)
        if found is None or link.sign.text not in ("=", ":=") or not all(map(_is_parameter, found.arguments)):
            return False
        if found.squared and is_capital(found.name):  # R^2 may be a name, but the square of a matrix is none
            if self.context.introduces(found.whole, "shape") or not set(IDENTITIES).isdisjoint(names(link.right)):
                return False
        if found.whole in IDENTITIES and link.sign.text == "=" and link.stated.cue is not Cue.DEFINE:
            return False
        if found.arguments and found.name in _HAVE_A_MEANING and link.sign.text == "=":
            return False
        is_mass = found.arguments and any(each.fact.role == "mass" for each in self.context.about(found.name))
        if is_mass and link.sign.text == "=" and link.stated.cue is not Cue.DEFINE:
            return False
        old = self.current(link.left)
        if old and old.fact.subjects[0].parts[0] != link.left.bare and link.sign.text == "=":
            # S^2 after S, or f(b) after f(a), speaks of the same thing again.
            return old.part < self.context.part and not found.squared
        return bool(found.arguments) or not self.is_update(link)

    @staticmethod
    def is_update(link: Link) -> bool:
        about = forms.subjects(link.left)
        if len(about) != 1 or link.sign.text != "=":
            return False
        return any(part == link.left.bare for part in _outside_scripts(link.right))

    @staticmethod
    def is_estimate(left: Syntax) -> bool:
        """A solution with a name of its own. A solved `w` is still the variable of later derivatives."""
        return any(mark in name for name in forms.subjects(left) for mark in _ESTIMATE_MARKS)

    def is_determined(self, name: str) -> bool:
        """Whether the law of this name follows from what was said of others."""
        for entry in self.context.about(name):
            if entry.fact.role == "definition" and name in entry.mentions:
                others = [each for each in entry.mentions if each != name]
                is_block = forms.is_partition(entry.fact.subjects[0].parts[1])
                if name in entry.subjects or is_block:
                    return any(each.kind == "law" for each in self.context.connected(others))
        return any(
            name in entry.subjects and (len(entry.subjects) > 1 or entry.trees[0].parts[0].bare.kind == "given")
            for entry in self.context.about(name)
            if entry.kind == "law" and entry.fact.role == "hypothesis"
        )

    def define(self, link: Link) -> bool:
        """Record the definition, unless it would be circular."""
        return self._define(link.stated, link.left, link.right, link.sign.text)

    def arrive_at(self, links: list[Link], *, proved: bool) -> None:
        """The chain's last side stands for its first from here on."""
        first = links[0]
        text = f"the equation for {quoted(first.stated.formula, first.left)} (line {links[-1].line})"
        self._define(first.stated, first.left, links[-1].right, again=text + ("" if proved else NOT_PROVED))

    def _define(self, stated: Stated, left: Syntax, body: Syntax, sign: str = "=", again: str = "") -> bool:
        found = head(left)
        if found is None or not all(map(_is_parameter, found.arguments)) or self._is_circular(left, body):
            return False
        about = forms.subjects(left)
        old = self.current(left)
        if old and not again and old.fact.subjects[0].parts[1] != body:
            for name in about:
                self.context.changed(name)
                if old.section < self.context.section and not found.arguments:
                    self.context.renew(name)
        if (law := self.context.current("law", law_key(left))) and law.section < self.context.section:
            law.retired = True
        text = again or f"the definition of {label(stated.formula, left)}"
        fact = Fact(
            "definition",
            (forms.relation(sign if sign == ":=" else "=", left.bare, body),),
            text,
            DERIVED if again and not old else "",
        )
        self.declarer.add(fact, "definition", tuple(dict.fromkeys((*about, found.whole))), forms.identity(found))
        if found.name in PROBABILITIES and found.arguments and not again:
            self._normaliser(stated, found, body, old)
        return True

    def _normaliser(self, stated: Stated, mass: Head, body: Syntax, old_mass: Entry | None) -> None:
        """In p(y) = f / Z, Z is the sum of f. A Z that was defined for an earlier p is not this one."""
        outcomes = mass.arguments[: mass.bar]
        if len(outcomes) > 1 or not (found := forms.over_normaliser(body)):
            return
        normaliser, weight = found
        name, old = head(normaliser), self.current(normaliser)
        if name is None or set(names(outcomes[0])) & set(names(normaliser)):
            return
        if old and old.fact.word != IMPLIED and (old_mass is None or old.serial > old_mass.serial):
            return
        total = joined("run", (Syntax("sub", "", (Syntax("operator", "sum"), outcomes[0])), weight))
        text = label(stated.formula, normaliser, " normalises the mass function")
        fact = Fact("definition", (forms.relation("=", normaliser, total),), text, IMPLIED)
        self.declarer.add(fact, "definition", (name.whole,), forms.identity(name))

    def shows_entries(self, link: Link) -> bool:
        """y_i = (y_{i1}, ..., y_{ip})^T says only how long y_i is."""
        lone, listed = head(link.left), listed_members(link.right)
        entry = listed and head(listed[0].body)
        if not (
            lone
            and listed
            and entry
            and forms.is_member(link.left)
            and forms.letter(entry.name) == forms.letter(lone.name)
        ):
            return False
        space = parse(rf"\mathbb{{R}}^{{{spelled(listed[0].last)}}}")
        fact = Fact("hypothesis", (forms.relation("in", link.left, space),), label(link.stated.formula, link.tree))
        self.declarer.add(fact, "shape", forms.subjects(link.left))
        link.settle(Verdict.ASSUMED, "a declaration")
        return True

    def _is_circular(self, left: Syntax, body: Syntax) -> bool:
        found = head(left)
        assert found is not None
        if forms.has_moment(body) and any(each.kind == "law" for each in self.context.about(found.whole)):
            return True
        seen: set[object] = set()
        waiting = [body]
        while waiting:
            for used in _heads(waiting.pop()):
                if used == forms.identity(found):
                    return True
                if used not in seen and (entry := self.context.current("definition", used)):
                    seen.add(used)
                    waiting.append(entry.fact.subjects[0].parts[1])
        return False

    def from_the_right(self, link: Link) -> bool:
        found = head(link.right)
        if link.sign.text == "=" and found and found.name in (*forms.NOT_VARIABLES, *IDENTITIES, *_HAVE_A_MEANING):
            return False
        if defined := self._define(link.stated, link.right, link.left):
            link.settle(Verdict.ASSUMED, "a definition")
        return defined

    def braces(self, stated: Stated) -> None:
        """A lone symbol under a brace names what is above it."""
        for position, side in enumerate(stated.chain.sides):
            for part in side.walk():
                if part.kind == "brace" and len(part.parts) == 2 and part.parts[1].bare.kind == "name":
                    name = part.parts[1].bare
                    if not self.current(name) and self._define(stated, name, part.parts[0]):
                        whole = _named_for(part, stated.chain.link(max(0, position - 1)))
                        self.declarer.add(Fact("evidence", (whole,), word="firm"), "definition", (name.text,))

    @staticmethod
    def check_sums(link: Link) -> None:
        """Warn of a definition whose sum ignores its own index and leaves another free."""
        own = {forms.letter(name) for name in names(link.left)}
        for run in (part for part in link.right.walk() if part.kind == "run"):
            for at, factor in enumerate(run.parts):
                index = _index_of_sum(factor)
                if index is None or _occurs(index, link.right, after=factor.end):
                    continue
                loose = [name for part in run.parts[at + 1 :] for name in _indices(part) if name in names(link.right)]
                loose = list(dict.fromkeys(name for name in loose if forms.letter(name) not in own))
                if len(loose) == 1:
                    reason = f"the sum is over `{index.text}`, which it never uses, and leaves `{loose[0]}` free"
                    link.settle(Verdict.SUSPECT, reason)
                    edit = link.stated.formula.edit(index.start, index.end, loose[0])
                    link.trial = None
                    link.report = replace(link.result(), fix=Fix(*edit) if edit else None)
                    return


def _named_for(brace: Syntax, tree: Syntax) -> Syntax:
    """The tree with the brace's name in its place, so that what the tree shows of shapes is shown of the name."""
    if tree == brace:
        return brace.parts[1].bare
    return Syntax(tree.kind, tree.text, tuple(_named_for(brace, part) for part in tree.parts), tree.start, tree.end)


def _is_parameter(tree: Syntax) -> bool:
    if tree.bare.kind in ("list", "given"):
        return all(map(_is_parameter, tree.bare.parts))
    return tree.kind == "dots" or (head(tree) is not None and not forms.is_number(tree))


def _outside_scripts(tree: Syntax) -> list[Syntax]:
    """The parts, without the bare letter of a subscripted one: `x_1` is no use of `x`."""
    if tree.kind == "sub" and tree.parts[0].bare.kind == "name":
        return [tree]
    return [tree, *(each for part in tree.parts for each in _outside_scripts(part))]


def _heads(tree: Syntax) -> list[object]:
    parts = _outside_scripts(tree)
    calls = [
        Syntax("run", "", pair)
        for part in parts
        if part.kind == "run"
        for pair in zip(part.parts, part.parts[1:], strict=False)
        if pair[1].kind == "bracket"
    ]
    return [
        forms.identity(found)
        for part in (*parts, *calls)
        if part.kind in ("name", "sub", "run") and (found := head(part))
    ]


def _index_of_sum(factor: Syntax) -> Syntax | None:
    factor = factor.parts[0] if factor.kind == "sup" else factor
    if factor.kind != "sub" or not factor.parts[0].is_a("operator", "sum"):
        return None
    index = factor.parts[1].bare
    index = index.parts[0].bare if index.kind == "relation" else index
    return index if index.kind == "name" else None


def _occurs(index: Syntax, tree: Syntax, after: int) -> bool:
    wanted = forms.letter(index.text).lower()
    return any(
        (part.kind == "name" and part.start >= after and wanted in forms.letter(part.text).lower().lstrip("\\")[:1])
        or (part.kind == "name" and part.start >= after and part.text == index.text)
        for part in tree.walk()
    )


def _indices(tree: Syntax) -> list[str]:
    """The names that stand as subscripts, or as the first argument of a call."""
    found = []
    if tree.is_a("bracket", "("):
        first = tree.parts[0].items("given")[0]
        first = first.parts[0] if first.kind == "sub" else first
        found += [first.text] if first.kind == "name" else []
    for part in tree.walk():
        if part.kind == "sub" and part.parts[1].bare.is_a("name", *"ijklmn"):
            found.append(part.parts[1].bare.text)
    return found
