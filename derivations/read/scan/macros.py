"""The macros of a document, and how their arguments are read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from derivations.records import record
from derivations.terms.errors import LimitReached

from . import limits

COMMAND = r"\\[a-zA-Z@]+|\\."
NO_VALUE = "-NoValue-"  # an optional argument that was left out

TOKEN = re.compile(rf"\s*({COMMAND}|[^\s}}])", re.DOTALL)
_MARK = re.compile(r"\\.|[{}\[\]()<>|]", re.DOTALL)
_SPECIFIER = re.compile(
    r"[\s+!]*(?:(?P<kind>[mosg])|t(?P<flag>\S)|(?P<valued>[OG]|[DR]\S\S)\{(?P<default>[^{}]*)\}|[dr](?P<pair>\S\S))"
)

Span = tuple[int, int, int]  # the start and end of an argument without its delimiters, and where the text goes on


class Parameter(NamedTuple):
    """With neither delimiter, a plain argument; with a closing one alone, all up to it; with an opening one, a flag."""

    opening: str = ""
    closing: str = ""
    default: str | None = None  # if it is optional


PLAIN = Parameter()
STAR = Parameter("*", "", NO_VALUE)
OPTION = Parameter("[", "]", NO_VALUE)
_KINDS = {"m": PLAIN, "s": STAR, "o": OPTION, "g": Parameter("{", "}", NO_VALUE)}


def signature(specification: str) -> tuple[Parameter, ...] | None:
    """The parameters that `\\NewDocumentCommand` is given as, say, `s O{2} m`. None if one is of another kind."""
    parameters, at = [], 0
    while found := _SPECIFIER.match(specification, at):
        if found["kind"]:
            parameters.append(_KINDS[found["kind"]])
        elif found["flag"]:
            parameters.append(Parameter(found["flag"], "", NO_VALUE))
        else:
            pair = found["pair"] or {"O": "[]", "G": "{}"}.get(found["valued"], found["valued"][1:])
            parameters.append(Parameter(pair[0], pair[1], found["default"] if found["valued"] else NO_VALUE))
        at = found.end()
    return None if specification[at:].strip() else tuple(parameters)


@record
class Macro:
    body: str | Callable[..., str]  # a function chooses the body by the text of the arguments
    parameters: tuple[Parameter, ...] = ()
    final: bool = False  # not expanded further, as when `\let` kept a command of LaTeX that is then redefined
    presumed: bool = False  # a package's, which the document may or may not load


@dataclass
class Macros:
    """`commands` is keyed by the text that calls each: `\\name`, or `\\begin{name}` for an author's own display."""

    commands: dict[str, Macro]
    theorems: dict[str, str] = field(default_factory=dict)  # an environment's name -> its printed title
    switches: dict[str, bool] = field(default_factory=dict)  # by the `\ifname` that `\newif` made
    allowance: int = limits.WORK_PER_DOCUMENT

    def is_defined(self, name: str) -> bool:
        return name in self.switches or (name in self.commands and not self.commands[name].presumed)

    def printed(self, environment: str) -> str:
        """The word that heads a theorem or the like."""
        return self.theorems.get(environment, environment.rstrip("*").capitalize())

    def own(self) -> "Macros":
        """A copy, without the commands that are only presumed."""
        commands = {name: macro for name, macro in self.commands.items() if not macro.presumed}
        return Macros(commands, dict(self.theorems), dict(self.switches))

    def update(self, other: "Macros") -> None:
        self.commands |= other.commands
        self.theorems |= other.theorems
        self.switches |= other.switches

    def spend(self, work: int) -> None:
        self.allowance -= work
        if self.allowance < 0:
            raise LimitReached("the document's macros pass the limit on macro expansion")

    def argument(self, text: str, at: int, parameter: Parameter = PLAIN) -> Span | None:
        self.spend(0)
        if parameter.closing and not parameter.opening:
            return self._until(text, at, parameter.closing)
        token = TOKEN.match(text, at)
        if token is None or parameter.opening not in ("", token[1]):
            return None
        if parameter.closing or token[1] == "{":
            return self._group(text, token.end(), token[1], parameter.closing or "}")
        return *token.span(1), token.end()

    def _until(self, text: str, start: int, closing: str) -> Span | None:
        ending = re.escape(closing) + "(?![a-zA-Z])" * closing[-1].isalpha()
        found = re.compile(ending).search(text, start, start + limits.GROUP_CHARACTERS)
        self.spend(found.end() - start if found else limits.GROUP_CHARACTERS)
        return found and (start, *found.span())

    def _group(self, text: str, start: int, opening: str, closing: str) -> Span | None:
        braces, pairs, limit = 0, 0, min(len(text), start + limits.GROUP_CHARACTERS)
        for mark in _MARK.finditer(text, start, limit):
            if braces == pairs == 0 and mark[0] == closing:
                self.spend(mark.end() - start)
                return start, mark.start(), mark.end()
            if mark[0] in "{}":
                braces += 1 if mark[0] == "{" else -1
            elif not braces:
                pairs += (mark[0] == opening) - (mark[0] == closing)
        self.spend(limit - start)
        return None
