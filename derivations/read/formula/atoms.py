"""The smallest parts of a formula: leaves, brackets, fractions and matrices, each with its scripts."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from .cursor import UNBALANCED, Cursor
from .layout import cases_in
from .limits import DEEPEST_NESTING
from .spellings import CLOSERS, MATRICES, SIGN_SPELLINGS
from .syntax import Kind, PastLimit, Syntax, Unread, joined
from .tokens import Token, is_macro

_LEAVES: dict[str, Kind] = {"name": "name", "operator": "operator", "words": "words"}


class Atoms(Cursor, ABC):
    open_bar = ""  # the plain bar that would close here; only `\right` closes a `\left`

    @abstractmethod
    def contents(self) -> Syntax: ...

    @abstractmethod
    def listed(self) -> Syntax: ...

    @abstractmethod
    def added(self) -> Syntax: ...

    @classmethod
    def whole(cls, tokens: Sequence[Token]) -> Syntax:
        try:
            parser = cls(tokens, 0)
            tree = parser.contents()
            if parser.peek().text:
                raise parser.unexpected()
        except Unread as problem:
            return Syntax("unread", problem.cause, (), tokens[0].start, tokens[-1].end)
        return tree

    def scripted(self, base: Syntax) -> Syntax:
        above: Syntax | None = None
        for _ in range(DEEPEST_NESTING):
            if self.accept("_"):
                below = self.argument()
                if base.kind == "brace" and len(base.parts) == 1:
                    base = Syntax("brace", "", (*base.parts, below), base.start, self.reached)
                else:
                    base = Syntax("sub", "", (base, below), base.start, self.reached)
            elif above is None and self.accept("^"):
                above = self.argument()
            elif above is None and self.peek().text in ("'", "!"):
                base = Syntax(
                    "prime" if self.take().text == "'" else "factorial", "", (base,), base.start, self.reached
                )
            elif above is not None and self.peek().text in ("^", "'", "!"):
                base, above = Syntax("sup", "", (base, above), base.start, self.reached), None
            else:
                break
        if above is None:
            return base
        if base.kind == "brace" and len(base.parts) == 1:
            return Syntax("brace", "", (*base.parts, above), base.start, self.reached)
        if above.bare.is_a("name", "'", "''"):
            for _ in above.bare.text:
                base = Syntax("prime", "", (base,), base.start, self.reached)
            return base
        return Syntax("sup", "", (base, above), base.start, self.reached)

    def argument(self) -> Syntax:
        token = self.peek()
        if token.kind == "digit":
            return Syntax("number", self.take().text, (), token.start, token.end)
        if token.kind == "times" or token.text in ("'", "+", "-", "perp"):
            return Syntax("name", self.take().text, (), token.start, token.end)
        if token.text == "{" and self.peek(1).text in ("'", "+", "-", "perp") and self.peek(2).text == "}":
            self.at += 3
            return Syntax("name", self.peek(-2).text, (), token.start, self.reached)
        if [each.text for each in self.tokens[self.at : self.at + 4]] == ["{", "'", "'", "}"]:
            self.at += 4
            return Syntax("name", "''", (), token.start, self.reached)
        if token.kind == "name":
            return Syntax("name", self.take().text, (), token.start, token.end)
        return self.atom()

    def atom(self) -> Syntax:
        token = self.peek()
        if token.kind in _LEAVES and not (is_macro(token.text) and self.peek(1).text == "{"):
            return _leaf(self.take())
        if token.kind == "digit" or (token.text == "." and self.peek(1).kind == "digit"):
            return self.number()
        outer, self.open_bar = self.open_bar, ""
        self.descend()
        tree = self.nested(token)
        self.open_bar, self.depth = outer, self.depth - 1
        return Syntax(tree.kind, tree.text, tree.parts, token.start, self.reached)

    def nested(self, token: Token) -> Syntax:
        if token.kind == "begin" and token.text in MATRICES:
            return self.matrix(self.take().text)
        if found := cases_in(self.tokens, self.at):
            rows, self.at = found
            return Syntax("cases", "", tuple(joined("row", [self.within(part) for part in row]) for row in rows))
        if token.kind == "name":
            return Syntax("macro", self.take().text, tuple(self.groups()))
        if token.text in CLOSERS and self.accept(token.text):
            return self.bracket(token.text)
        if self.accept(r"\left."):
            inner = self.added()
            if not self.accept("|"):
                raise self.unexpected()
            return Syntax("bracket", ".", (inner,))
        if self.accept(r"\frac") or self.accept(r"\binom"):
            return Syntax("frac" if token.text == r"\frac" else "binom", "", (self.argument(), self.argument()))
        if self.accept(r"\sqrt"):
            degree = (self.atom().parts[0],) if self.peek().text == "[" else ()
            return Syntax("sqrt", "", (self.argument(), *degree))
        if self.accept(r"\underbrace") or self.accept(r"\overbrace"):
            return self.brace()
        if self.accept(r"\substack"):
            return self.argument()
        if self.accept(r"\dots"):
            return Syntax("dots")
        raise self.unexpected()

    def groups(self) -> Iterator[Syntax]:
        while self.peek().text == "{":
            yield self.atom()

    def within(self, tokens: Sequence[Token]) -> Syntax:
        """Some of the tokens, parsed on their own."""
        if not tokens:
            return Syntax("empty", "", (), self.reached, self.reached)
        return type(self)(tokens, self.depth).up_to("")

    def up_to(self, closer: str) -> Syntax:
        """What stands before the closing bracket. If that cannot be parsed, it costs no more than this bracket."""
        first, depth = self.at, self.depth
        try:
            inner = self.contents()
            if self.peek().text in (closer, *((")", "]") if inner.kind == "list" and closer in ")]" else ())):
                return inner
            raise self.unexpected() if self.peek().text else Unread(UNBALANCED)
        except PastLimit:
            raise
        except Unread as problem:
            if (last := _closing(self.tokens, first, closer)) is None:
                raise
            self.at, self.depth = last, depth
            return joined("unread", [_leaf(token) for token in self.tokens[first:last]], problem.cause)

    def brace(self) -> Syntax:
        inner = self.argument()
        if self.peek().text in ("_", "^") and self.peek(1).kind == "words":
            self.at += 2
            return Syntax("brace", "", (inner, Syntax("empty")))
        if self.peek().text not in ("_", "^") or self.peek(1).text != "{":
            return Syntax("brace", "", (inner,))
        # The note is often words, or half a relation: it must not cost the formula.
        self.at += 1
        first, open_groups = self.at, 0
        while open_groups or self.at == first:
            open_groups += {"{": 1, "}": -1}.get(self.take().text, 0)
        note = self.tokens[first : self.at]
        if note[1].kind == "sign" and note[1].text in ("=", "=:", ":="):
            del note[1]
        simple = len(note) < DEEPEST_NESTING
        return Syntax("brace", "", (inner, self.whole(note) if simple else Syntax("empty")))

    def bracket(self, opening: str) -> Syntax:
        inner = Syntax("empty") if self.peek().text == CLOSERS[opening] else self.up_to(CLOSERS[opening])
        if self.accept(CLOSERS[opening]):
            return Syntax("bracket", "<" if opening == r"\langle" else opening, (inner,))
        return Syntax("bracket", opening + self.take().text, (inner,))  # a half-open interval

    def matrix(self, name: str) -> Syntax:
        rows: list[Syntax] = []
        start = self.tokens[self.at - 1].start
        while self.peek().kind != "end":
            cells = [self.cell()]
            while self.accept("&"):
                cells.append(self.cell())
            rows.append(joined("row", cells))
            if not self.accept(r"\\") and self.peek().kind != "end":
                raise self.unexpected()
        self.at += 1
        if not rows:
            raise Unread("a matrix is empty")
        grid = Syntax("matrix", "", tuple(rows), start, self.reached)
        return Syntax("bracket", "|", (grid,)) if MATRICES[name] else grid

    def cell(self) -> Syntax:
        if self.peek().kind == "end" or self.peek().text in ("&", r"\\"):
            return Syntax("empty", "", (), self.reached, self.reached)
        return self.listed()


def _leaf(token: Token) -> Syntax:
    text = SIGN_SPELLINGS.get(token.text, token.text) if token.kind == "sign" else token.text
    return Syntax(_LEAVES.get(token.kind, "raw"), text, (), token.start, token.end)


def _closing(tokens: Sequence[Token], first: int, closer: str) -> int | None:
    """Where the bracket closes that opened just before `first`, counting only brackets of its kind."""
    depth = 0
    for at in range(first, len(tokens)):
        if tokens[at].text == closer and not depth:
            return at if at > first else None
        depth += (CLOSERS.get(tokens[at].text) == closer) - (tokens[at].text == closer)
    return None
