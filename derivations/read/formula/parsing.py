"""Tokens to a syntax tree."""

from collections.abc import Sequence

from .limits import DEEPEST_NESTING, MOST_DIGITS
from .spellings import MATRICES
from .syntax import Syntax, Unread, joined
from .tokens import Token, tokenize

CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\langle": r"\rangle"}
_ENDS_A_RUN = frozenset((*CLOSERS.values(), "", "+", "-", ",", ";", ":", "&", r"\\", r"\mid", r"\over", r"\choose"))
_BARS = ("|", r"\|")
_UNSEEN = (r"\left.", r"\right.", r"\quad")


def parse(text: str) -> Syntax:
    """One expression or relation. What cannot be read comes back as a tree of the kind "unread"."""
    try:
        return parse_tokens(tokenize(text))
    except Unread as problem:
        return Syntax("unread", problem.cause, (), 0, len(text))


def parse_tokens(tokens: Sequence[Token], place: int = 0) -> Syntax:
    if not tokens:
        return Syntax("empty", "", (), place, place)
    try:
        parser = _Parser(tokens)
        tree = parser.contents()
        if parser.peek().text:
            raise parser.unexpected()
    except Unread as problem:
        return Syntax("unread", problem.cause, (), tokens[0].start, tokens[-1].end)
    return tree


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = _without_layout(tokens)
        self.tokens += [Token("", "", tokens[-1].end, tokens[-1].end)] * 3
        self.at = 0
        self.depth = 0
        self.open_bar = ""  # the plain bar that would close here; only `\right` closes a `\left`
        # The bars that open nothing, and why. Without this, trying each as an opening would take exponential time.
        self.unpaired: dict[int, Unread | None] = {}

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead]

    def take(self) -> Token:
        if not self.peek().text:
            raise self.unexpected()
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, text: str) -> bool:
        found = self.peek().text == text and not self.peek().kind
        self.at += found
        return found

    @property
    def reached(self) -> int:
        return self.tokens[self.at - 1].end

    def unexpected(self) -> Unread:
        token = self.peek()
        if not token.text:
            return Unread("the formula breaks off")
        if token.kind == "words":
            return Unread("words inside a formula are not read")
        if token.kind == "begin":
            return Unread(f"the environment `{token.text}` is not read")
        if token.text in CLOSERS.values():
            return Unread("the brackets do not balance")
        return Unread(f"`{token.text}` is not read" if not token.kind else "a sign stands where a term should")

    def contents(self) -> Syntax:
        tree = self.conditional()
        for command, kind in ((r"\over", "frac"), (r"\choose", "binom")):
            if self.accept(command):
                return joined("frac" if kind == "frac" else "binom", (tree, self.conditional()))
        return tree

    def conditional(self) -> Syntax:
        tree = self.listed()
        if self.peek().text not in (*_BARS, r"\mid", ";") or self.peek().note == "right":
            return tree
        mark = self.take().text
        doubled = mark != ";" and (self.accept("|") or self.accept(r"\mid"))
        self.descend()
        right = self.conditional()
        self.depth -= 1
        return joined("given", (tree, right), ";" if mark == ";" else "||" if doubled or mark == r"\|" else "|")

    def listed(self) -> Syntax:
        items = [self.related()]
        while self.accept(","):
            items.append(self.related())
        return joined("list", items)

    def related(self) -> Syntax:
        tree = self.added()
        for _ in range(DEEPEST_NESTING):
            if self.peek().kind != "sign" and (self.peek().text != ":" or self.peek(1).text in (",", "}", "]")):
                break
            sign = self.take().text
            tree = joined("relation", (tree, self.added()), sign)
        return tree

    def added(self) -> Syntax:
        terms: list[Syntax] = []
        while not terms or self.peek().text in ("+", "-"):
            signs: list[Token] = []
            while self.peek().text in ("+", "-") and len(signs) < 2:
                signs.append(self.take())
            term = self.run()
            for sign in reversed(signs):
                if sign.text == "-":
                    term = Syntax("neg", "", (term,), sign.start, term.end)
            terms.append(term)
        return joined("add", terms)

    def run(self) -> Syntax:
        factors: list[Syntax] = []
        depth = self.depth
        while True:
            token = self.peek()
            if token.kind == "operator" or (token.kind == "times" and token.text != "*"):
                self.descend()  # in the meaning, what follows or precedes it lies one level deeper
            expecting = not factors or factors[-1].kind == "times" or _is_operator(factors[-1])
            if token.kind == "times":
                self.at += 1
                factors.append(Syntax("times" if factors else "name", token.text, (), token.start, token.end))
            elif token.text == "-" and factors and expecting:
                self.at += 1
                self.descend()
                rest = self.run()
                self.depth -= 1
                factors.append(Syntax("neg", "", (rest,), token.start, rest.end))
            elif token.text == ":" and not factors:
                factors.append(Syntax("name", ":", (), token.start, self.take().end))
            elif token.kind in ("sign", "end") or (not token.kind and token.text in _ENDS_A_RUN):
                break
            elif token.text in _BARS:
                if not (fenced := self.bars(expecting)):
                    break
                factors.append(self.scripted(fenced))
            else:
                factors.append(self.scripted(self.atom()))
        if not factors or factors[-1].kind == "times":
            raise self.unexpected()
        self.depth = depth
        return joined("run", factors)

    def bars(self, expecting: bool) -> Syntax | None:
        """What this bar opens, or None if it closes something or means "given"."""
        token, before, outer, depth = self.peek(), self.at, self.open_bar, self.depth
        closes = token.note != "left" and not expecting and outer[:1] == token.text[:1]
        if expecting and (failure := self.unpaired.get(before)):
            raise failure.with_traceback(None)
        if token.note == "right" or closes or before in self.unpaired:
            return None
        doubled = token.text == "|" and self.peek(1).text == "|" and token.note == self.peek(1).note
        for width in (2, 1) if doubled else (1,):
            self.at, self.open_bar = before + width, "" if token.note == "left" else token.text
            try:
                self.descend()
                inner = self.added()
                if all(self.accept(token.text) for _ in range(width)):
                    fence = "|" if token.text == "|" and width == 1 else "||"
                    return Syntax("bracket", fence, (inner,), token.start, self.reached)
            except Unread as problem:
                if expecting and width == 1:
                    self.unpaired[before] = problem
                    raise
            finally:
                self.open_bar, self.depth = outer, depth
        self.at = before
        self.unpaired[before] = None
        return None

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
        if above.bare.is_a("name", "'"):
            return Syntax("prime", "", (base,), base.start, self.reached)
        return Syntax("sup", "", (base, above), base.start, self.reached)

    def argument(self) -> Syntax:
        token = self.peek()
        if token.kind == "digit":
            return Syntax("number", self.take().text, (), token.start, token.end)
        if token.kind == "times" or token.text in ("'", "+", "-"):
            return Syntax("name", self.take().text, (), token.start, token.end)
        if token.text == "{" and self.peek(1).text in ("'", "+", "-") and self.peek(2).text == "}":
            self.at += 3
            return Syntax("name", self.peek(-2).text, (), token.start, self.reached)
        return self.atom()

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise Unread(f"the formula is past the nesting limit of {DEEPEST_NESTING}")

    def atom(self) -> Syntax:
        token = self.peek()
        if token.kind in ("name", "operator"):
            return Syntax("name" if token.kind == "name" else "operator", self.take().text, (), token.start, token.end)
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
        simple = len(note) < DEEPEST_NESTING
        return Syntax("brace", "", (inner, parse_tokens(note) if simple else Syntax("empty")))

    def bracket(self, opening: str) -> Syntax:
        inner = Syntax("empty") if self.peek().text == CLOSERS[opening] else self.contents()
        if self.accept(CLOSERS[opening]):
            return Syntax("bracket", "<" if opening == r"\langle" else opening, (inner,))
        if inner.kind == "list" and opening in "([" and self.peek().text in (")", "]"):
            return Syntax("bracket", opening + self.take().text, (inner,))  # a half-open interval
        raise self.unexpected() if self.peek().text else Unread("the brackets do not balance")

    def number(self) -> Syntax:
        start, digits = self.peek().start, ""
        while self.peek().kind == "digit" or (self.peek().text == "." not in digits and self.peek(1).kind == "digit"):
            if digits and self.peek().start != self.reached:
                raise Unread("two numbers stand side by side")
            digits += self.take().text
        if len(digits) > MOST_DIGITS:
            raise Unread(f"a number is past the limit of {MOST_DIGITS} digits")
        return Syntax("number", digits, (), start, self.reached)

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


def _is_operator(tree: Syntax) -> bool:
    while tree.kind in ("sub", "sup"):
        tree = tree.parts[0]
    return tree.kind == "operator"


def _without_layout(tokens: Sequence[Token]) -> list[Token]:
    """Drop what only places things: alignment and breaks outside matrices, empty groups, fences that are not drawn."""
    kept: list[Token] = []
    fences: list[int] = []
    matrices = 0
    for token in tokens:
        matrices += (token.kind == "begin") - (token.kind == "end")
        if token.note == "left":
            fences.append(len(kept))
        elif token.note == "right" and fences:
            opening = fences.pop()
            if kept[opening].text == r"\left." and token.text == "|":
                kept[opening] = kept[opening]._replace(note="evaluation")
        if token.text == "}" and kept and kept[-1].text == "{" and (len(kept) < 2 or kept[-2].text not in ("_", "^")):
            kept.pop()
        elif matrices or token.text not in ("&", r"\\"):
            kept.append(token)
    return [token for token in kept if token.text not in _UNSEEN or token.note == "evaluation"]
