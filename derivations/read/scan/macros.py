"""The macros of a document, and how their definitions are read."""

import re
from dataclasses import dataclass, field

from derivations.terms.errors import LimitReached

from . import limits

DEFINERS = (
    r"(?:new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiter|[gex]?def|let"
    r"|(?:New|Renew|Provide|Declare)DocumentCommand|(?:new|renew)environment|newtheorem"
)
DEFINITION = re.compile(rf"\\({DEFINERS})(?![a-zA-Z])\*?")
DISPLAY_ENVIRONMENTS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray)\*?"

_NAME = re.compile(r"\s*(?:\{\s*(\\[a-zA-Z@]+|\\.)\s*\}|(\\[a-zA-Z@]+|\\.))")
_WORD = re.compile(r"\s*\{([\w* -]{1,100})\}")
_COUNT = re.compile(r"\s*\[\s*(\d)\s*\]")
_PARAMETERS = re.compile(r"([^{}\n]{0,100})\s*(?=\{)")
_LET_VALUE = re.compile(r"\s*=?\s*(\\[a-zA-Z@]+|\\.|[^\s{}])")
_SIGNATURE = re.compile(r"\s*(?:O\{([^{}]*)\})?((?:\s*m)*)\s*")
_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\.|[^\s}])", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}\]]", re.DOTALL)
_OPENS_DISPLAY = re.compile(rf"\\begin\{{{DISPLAY_ENVIRONMENTS}\}}|\\(?:equation|align|\[)|\$\$")
# Styles redefine these for their looks alone, in TeX's internals. What they mean to a reader stays.
_STRUCTURE = re.compile(
    r"\\(?:begin|end|item|label|tag|(?:eq|c|C|auto)?ref|input|include|part|chapter|(?:sub)*section|(?:sub)?paragraph"
    r"|left|right|par|[^a-zA-Z|])"
)


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: int = 0
    default: str | None = None  # of the first parameter, which is then optional
    built_in: bool = False  # `\let` kept a command of LaTeX itself, which later definitions do not touch
    sized: bool = False  # a pair of delimiters, whose call may carry a star or a size


@dataclass
class Macros:
    """`commands` is keyed by the text that calls each: `\\name`, or `\\begin{name}` for an author's own display."""

    commands: dict[str, Macro] = field(default_factory=dict)
    theorems: dict[str, str] = field(default_factory=dict)  # an environment's name -> its printed title
    allowance: int = limits.WORK_PER_DOCUMENT

    def spend(self, work: int) -> None:
        self.allowance -= work
        if self.allowance < 0:
            raise LimitReached("the document's macros pass the limit on macro expansion")

    def argument(self, text: str, at: int) -> tuple[int, int, int] | None:
        """The start and end of the group or token at `at`, without its braces, and where the text goes on."""
        token = _TOKEN.match(text, at)
        if token is None:
            return None
        return self._group(text, token.end(), "}") if token[1] == "{" else (*token.span(1), token.end())

    def option(self, text: str, at: int) -> tuple[int, int, int] | None:
        """Like `argument`, for one in square brackets."""
        token = _TOKEN.match(text, at)
        return self._group(text, token.end(), "]") if token and token[1] == "[" else None

    def _group(self, text: str, start: int, closer: str) -> tuple[int, int, int] | None:
        self.spend(0)
        depth, limit = 0, min(len(text), start + limits.GROUP_CHARACTERS)
        for mark in _BRACE.finditer(text, start, limit):
            if depth == 0 and mark[0] == closer:
                self.spend(mark.end() - start)
                return start, mark.start(), mark.end()
            depth += (mark[0] == "{") - (mark[0] == "}")
        self.spend(limit - start)
        return None

    def define(self, definer: re.Match[str]) -> int:
        """Record the definition that a match of `DEFINITION` starts. Gives its end."""
        text, kind, at = definer.string, definer[1], definer.end()
        if kind == "newtheorem" or kind.endswith("environment"):
            word = _WORD.match(text, at)
            return self._define_environment(kind, word) if word else at
        named = _NAME.match(text, at)
        if named is None:
            return at
        name = named[1] or named[2]
        macro, end = self._read_macro(kind, definer[0].endswith("*"), text, named.end())
        if _STRUCTURE.fullmatch(name) or (kind.lower().startswith("provide") and name in self.commands):
            return end
        if macro is None:
            self.commands.pop(name, None)  # beyond us: better an unknown command than its older meaning
        else:
            self.commands[name] = macro
        return end

    def _read_macro(self, kind: str, starred: bool, text: str, at: int) -> tuple[Macro | None, int]:
        if kind == "let":
            value = _LET_VALUE.match(text, at)
            return (self.commands.get(value[1], Macro(value[1], built_in=True)), value.end()) if value else (None, at)
        if kind == "DeclareMathOperator":
            (name,), at = self._arguments(text, at, 1)
            return Macro(rf"\operatorname{'*' * starred}{{{name}}}"), at
        if kind == "DeclarePairedDelimiter":
            (left, right), at = self._arguments(text, at, 2)
            return Macro(rf"\left{left} #1 \right{right}", 1, sized=True), at
        if kind.endswith("DocumentCommand"):
            (signature, body), at = self._arguments(text, at, 2)
            plain = _SIGNATURE.fullmatch(signature)
            return plain and Macro(body, plain[2].count("m") + (plain[1] is not None), plain[1]), at
        if kind.endswith("def"):
            listed = _PARAMETERS.match(text, at)
            if listed is None:
                return None, at
            (body,), at = self._arguments(text, listed.end(), 1)
            return Macro(body, listed[1].count("#")) if re.fullmatch(r"\s*(?:#\d)*\s*", listed[1]) else None, at
        return self._read_command(text, at)

    def _read_command(self, text: str, at: int) -> tuple[Macro, int]:
        count, default = 0, None
        if counted := _COUNT.match(text, at):
            count, at = int(counted[1]), counted.end()
            if option := self.option(text, at):
                default, at = text[option[0] : option[1]], option[2]
        (body,), at = self._arguments(text, at, 1)
        return Macro(body, count, default), at

    def _define_environment(self, kind: str, word: re.Match[str]) -> int:
        text, name, at = word.string, word[1], word.end()
        if kind == "newtheorem":
            counter = self.option(text, at)
            (self.theorems[name],), at = self._arguments(text, counter[2] if counter else at, 1)
            return at
        opening, at = self._read_command(text, at)
        (closing,), at = self._arguments(text, at, 1)
        if _OPENS_DISPLAY.search(opening.body) and not re.fullmatch(DISPLAY_ENVIRONMENTS, name):
            self.commands[rf"\begin{{{name}}}"], self.commands[rf"\end{{{name}}}"] = opening, Macro(closing)
        return at

    def _arguments(self, text: str, at: int, count: int) -> tuple[list[str], int]:
        found = []
        for _ in range(count):
            start, end, at = self.argument(text, at) or (at, at, at)
            found.append(text[start:end])
        return found, at
