"""Tokens to a syntax tree."""

from collections.abc import Iterator, Sequence

from .cursor import UNBALANCED, Cursor
from .layout import cases_in
from .limits import DEEPEST_NESTING
from .spellings import CLOSERS, INFIXES, MATRICES, SIGN_SPELLINGS
from .syntax import Kind, PastLimit, Syntax, Unread, joined
from .tokens import Token, is_macro, tokenize

_ADDITIVE = ("+", "-", r"\pm", r"\mp")
_LOGIC = {r"\land": "land", r"\lor": "lor", "and": "land", "or": "lor"}
_SEPARATORS = ("", ",", ";", ":", "&", r"\\", r"\mid", r"\over", r"\choose")
_ENDS_A_RUN = frozenset((*CLOSERS.values(), *_ADDITIVE, *_LOGIC, *INFIXES, *_SEPARATORS))
_GREEK_BINDERS = {r"\Sigma": "sum", r"\Pi": "prod"}
_BARS = ("|", r"\|")
_LEAVES: dict[str, Kind] = {"name": "name", "operator": "operator", "words": "words"}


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


class _Parser(Cursor):
    def __init__(self, tokens: Sequence[Token], depth: int = 0) -> None:
        super().__init__(tokens, depth)
        self.open_bar = ""  # the plain bar that would close here; only `\right` closes a `\left`
        # The bars that open nothing, and why. Without this, trying each as an opening would take exponential time.
        self.unpaired: dict[int, Unread | None] = {}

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
        items = [self.logical()]
        while self.accept(","):
            items.append(self.logical())
        return joined("list", items)

    def logical(self) -> Syntax:
        tree = self.related()
        for _ in range(DEEPEST_NESTING):
            if self.peek().text not in _LOGIC:
                break
            connective = _LOGIC[self.take().text]
            tree = joined("infix", (tree, self.related()), connective)
        return tree

    def combined(self) -> Syntax:
        tree = self.added()
        for _ in range(DEEPEST_NESTING):
            if self.peek().text not in INFIXES:
                break
            operator = self.take().text[1:]
            tree = joined("infix", (tree, self.added()), operator)
        return tree

    def related(self) -> Syntax:
        tree = self.combined()
        for _ in range(DEEPEST_NESTING):
            if self.peek().kind != "sign" and (self.peek().text != ":" or self.peek(1).text in (",", "}", "]")):
                break
            sign = self.take().text
            tree = joined("relation", (tree, self.combined()), sign)
        return tree

    def added(self) -> Syntax:
        terms: list[Syntax] = []
        while not terms or self.peek().text in _ADDITIVE:
            signs: list[Token] = []
            while self.peek().text in _ADDITIVE and len(signs) < 2:
                signs.append(self.take())
            term = self.run()
            for sign in reversed(signs):
                if sign.text in (r"\pm", r"\mp"):  # a factor that is 1 or -1
                    term = joined("run", (Syntax("name", r"\pm", (), sign.start, sign.end), *term.items("run")))
                if sign.text in ("-", r"\mp"):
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
            elif token.text in (r"\cup", r"\cap") and expecting and self.peek(1).text == "_":
                factors.append(
                    self.scripted(Syntax("operator", "big" + token.text[1:], (), token.start, self.take().end))
                )
            elif self.is_evaluation() and not expecting:
                inner = joined("run", factors)
                factors = [self.scripted(Syntax("bracket", ".", (inner,), inner.start, self.take().end))]
            elif token.kind in ("sign", "end") or (token.kind in ("", "words") and token.text in _ENDS_A_RUN):
                break
            elif token.text in _BARS:
                if not (fenced := self.bars(expecting)):
                    break
                factors.append(self.scripted(fenced))
            else:
                factors.append(self.scripted(self.atom()))
        if factors and factors[-1].is_a("times", "*") and self.peek().text == "}":  # a mark, as in x_{i *}
            factors = [
                Syntax("name", "*", (), each.start, each.end) if each.is_a("times", "*") else each for each in factors
            ]
        if not factors or factors[-1].kind == "times":
            raise Unread("a term is missing") if self.peek().text in CLOSERS.values() else self.unexpected()
        self.depth = depth
        return joined("run", [_as_binder(factor, factors[at + 1 :]) for at, factor in enumerate(factors)])

    def is_evaluation(self) -> bool:
        """Whether the bar of F(x) |_a^b is next."""
        token = self.peek()
        is_bar = token.text in ("|", r"\mid") and token.note != "right"
        return is_bar and not self.open_bar and self.peek(1).text in ("_", "^")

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
                inner = self.combined()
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
        parser = _Parser(tokens, self.depth)
        return parser.up_to("")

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
        simple = len(note) < DEEPEST_NESTING
        return Syntax("brace", "", (inner, parse_tokens(note) if simple else Syntax("empty")))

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


def _is_operator(tree: Syntax) -> bool:
    while tree.kind in ("sub", "sup"):
        tree = tree.parts[0]
    return tree.kind == "operator"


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


def _as_binder(factor: Syntax, rest: Sequence[Syntax]) -> Syntax:
    """A capital sigma with `i = 1` below it, or with an index and a function of that after it, is a sum."""
    if factor.kind == "sup":
        return Syntax("sup", "", (_as_binder(factor.parts[0], rest), factor.parts[1]), factor.start, factor.end)
    if factor.kind != "sub" or not rest or not factor.parts[0].is_a("name", *_GREEK_BINDERS):
        return factor
    letter, below = factor.parts[0], factor.parts[1].bare
    uses_index = rest[0].is_a("operator", "exp", "log") and any(below in part.walk() for part in rest)
    if not (below.is_a("relation", "=", "in") or uses_index):
        return factor
    operator = Syntax("operator", _GREEK_BINDERS[letter.text], (), letter.start, letter.end)
    return Syntax("sub", "", (operator, factor.parts[1]), factor.start, factor.end)
