"""Tokens to a syntax tree."""

from collections.abc import Sequence

from .atoms import Atoms
from .limits import DEEPEST_NESTING
from .lists import as_range, with_commas, with_limits, with_lists_mended
from .spellings import CLOSERS, INFIXES, LOGARITHMS
from .syntax import Syntax, Unread, joined
from .tokens import Token, tokenize

_ADDITIVE = ("+", "-", r"\pm", r"\mp")
_LOGIC = {r"\land": "land", r"\lor": "lor", "and": "land", "or": "lor"}
_SEPARATORS = ("", ",", ";", ":", "&", r"\\", r"\mid", r"\over", r"\choose")
_ENDS_A_RUN = frozenset((*CLOSERS.values(), *_ADDITIVE, *_LOGIC, *INFIXES, *_SEPARATORS))
_GREEK_BINDERS = {r"\Sigma": "sum", r"\Pi": "prod"}
_BARS = ("|", r"\|")


def parse(text: str) -> Syntax:
    """One expression or relation. What cannot be read comes back as a tree of the kind "unread"."""
    try:
        return parse_tokens(with_lists_mended(tokenize(text)))
    except Unread as problem:
        return Syntax("unread", problem.cause, (), 0, len(text))


def parse_tokens(tokens: Sequence[Token], place: int = 0) -> Syntax:
    return _Parser.whole(tokens) if tokens else Syntax("empty", "", (), place, place)


class _Parser(Atoms):
    def __init__(self, tokens: Sequence[Token], depth: int = 0) -> None:
        super().__init__(tokens, depth)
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
        return joined("list", with_commas(items))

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
            tree = joined("relation", (tree, as_range(tree, sign, self.combined())), sign)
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
        return joined("run", [with_limits(_as_binder(factor, factors[at + 1 :])) for at, factor in enumerate(factors)])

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


def _is_operator(tree: Syntax) -> bool:
    while tree.kind in ("sub", "sup"):
        tree = tree.parts[0]
    return tree.kind == "operator"


def _as_binder(factor: Syntax, rest: Sequence[Syntax]) -> Syntax:
    """A capital sigma with `i = 1` below it, or with an index and a function of that after it, is a sum."""
    if factor.kind == "sup":
        return Syntax("sup", "", (_as_binder(factor.parts[0], rest), factor.parts[1]), factor.start, factor.end)
    if factor.kind != "sub" or not rest or not factor.parts[0].is_a("name", *_GREEK_BINDERS):
        return factor
    letter, below = factor.parts[0], factor.parts[1].bare
    uses_index = rest[0].is_a("operator", "exp", *LOGARITHMS) and any(below in part.walk() for part in rest)
    if not (below.is_a("relation", "=", "in") or uses_index):
        return factor
    operator = Syntax("operator", _GREEK_BINDERS[letter.text], (), letter.start, letter.end)
    return Syntax("sub", "", (operator, factor.parts[1]), factor.start, factor.end)
