"""A place among the tokens of a formula, and what is said when the next one does not belong."""

from collections.abc import Sequence

from .layout import without_layout
from .limits import DEEPEST_NESTING, MOST_DIGITS
from .spellings import CLOSERS
from .syntax import PastLimit, Syntax, Unread
from .tokens import Token

UNBALANCED = "the brackets do not balance"


class Cursor:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self.tokens = without_layout(tokens)
        self.tokens += [Token("", "", tokens[-1].end, tokens[-1].end)] * 3
        self.at = 0
        self.depth = depth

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
        if token.kind == "begin":
            return Unread(f"the environment `{token.text}` is not read")
        if token.text in CLOSERS.values():
            return Unread(UNBALANCED)
        return Unread(f"`{token.text}` is not read" if not token.kind else "a sign stands where a term should")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise PastLimit(f"the formula is past the nesting limit of {DEEPEST_NESTING}")

    def number(self) -> Syntax:
        start, digits = self.peek().start, ""
        while self.peek().kind == "digit" or (self.peek().text == "." not in digits and self.peek(1).kind == "digit"):
            if digits and self.peek().start != self.reached:
                raise Unread("two numbers stand side by side")
            digits += self.take().text
        if len(digits) > MOST_DIGITS:
            raise PastLimit(f"a number is past the limit of {MOST_DIGITS} digits")
        return Syntax("number", digits, (), start, self.reached)
