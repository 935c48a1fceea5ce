"""The commands that define macros, environments and switches."""

import re
from dataclasses import replace
from typing import NamedTuple

from . import limits
from .builder import environment_kind
from .delimiters import DISPLAY_ENVIRONMENTS
from .macros import COMMAND, OPTION, PLAIN, STAR, Macro, Macros, Parameter, signature

_ENVIRONMENTS = r"(?:new|renew)environment|(?:New|Renew)Environ"
_THEOREMS = r"(?:sp)?newtheorem|declaretheorem|newmdtheoremenv|new(?:tcb|shaded|framed)theorem"
DEFINITION = re.compile(
    r"\\((?:new|renew|provide)command|DeclareRobustCommand|newrobustcmd|DeclareMathOperator|[gex]?def|let|newif"
    r"|DeclarePairedDelimiter(?:X|XPP)?|(?:New|Renew|Provide|Declare)(?:(?:Expandable)?DocumentCommand|CommandCopy)"
    rf"|(?:in|ex)cludecomment|excludeversion|{_ENVIRONMENTS}|{_THEOREMS})(?![a-zA-Z@])\*?"
)

_NAME = re.compile(rf"\s*(?:\\csname\s*([a-zA-Z@]+) ?\\endcsname|\{{\s*({COMMAND})\s*\}}|({COMMAND}))")
_WORD = re.compile(r"\s*\{([\w* -]{1,100})\}")
_TITLE = re.compile(r"\b(?:name|title)\s*=\s*\{?([\w ]+)")
_COUNT = re.compile(r"\s*\[\s*(\d)\s*\]")
_PARAMETER_TEXT = re.compile(r"([^{}\n]{0,100})\s*(?=\{)")
_LET_VALUE = re.compile(rf"\s*=?\s*(?:\{{({COMMAND})\}}|({COMMAND}|[^\s{{}}]))")
_OPENS_DISPLAY = re.compile(rf"\\begin\{{{DISPLAY_ENVIRONMENTS}\}}|\\(?:equation|align|\[)|\$\$")
_BEGINS = re.compile(r"\\begin\{([\w*]+)\}")
_GROUPING = re.compile(r"\{|\}|\\(?:(?:begin|end)(?:group)?\b|.)")
_DEEPER = {"{": 1, r"\begin": 1, r"\begingroup": 1, "}": -1, r"\end": -1, r"\endgroup": -1}
_OPENS_GROUP = re.compile(r"(?<![\w@}\]>])\{\s*\Z")  # and no argument, as in \AtBeginDocument{
_GLOBAL = re.compile(r"\\global\s*(?:\\long\s*)?\Z")
_NEARBY = 40
# Styles redefine these for their looks alone, in TeX's internals. What they mean to a reader stays.
_STRUCTURE = re.compile(
    r"\\(?:begin|end|item|label|tag|(?:eq|c|C|auto)?ref|input|include|part|chapter|(?:sub)*section|(?:sub)?paragraph"
    r"|left|right|par|[^a-zA-Z|])"
)


class Defined(NamedTuple):
    end: int
    displaced: tuple[str, Macro] | None = None  # the name, with the meaning that it had


def define(definer: re.Match[str], macros: Macros, certain: bool = True) -> Defined:
    """Record the definition that a match of `DEFINITION` starts.

    One that is not `certain` stands in a branch that TeX may or may not take.
    """
    reader, displaced = _Reader(definer, macros), None
    if re.fullmatch(_THEOREMS, reader.kind):
        reader.theorem()
    elif re.fullmatch(_ENVIRONMENTS, reader.kind):
        reader.environment()
    elif reader.kind.startswith(("exclude", "include")):
        reader.version()
    elif named := reader.match(_NAME):
        name = f"\\{named[1]}" if named[1] else named[2] or named[3]
        displaced = (name, macros.commands[name]) if name in macros.commands else None
        reader.command(name, certain)
    return Defined(reader.at, displaced)


def end_of_scope(definer: re.Match[str], macros: Macros) -> int | None:
    """The end of the group or environment to which a definition is local."""
    text, start, depth = definer.string, definer.start(), 0
    before = text[max(0, start - _NEARBY) : start]
    if definer[1] in ("gdef", "xdef") or _GLOBAL.search(before):
        return None
    for mark in _GROUPING.finditer(text, start, start + limits.GROUP_CHARACTERS):
        macros.spend(1)
        depth += _DEEPER.get(mark[0], 0)
        if depth < 0:
            return mark.start() if mark[0] != "}" or _OPENS_GROUP.search(before) else None
    return None


class _Reader:
    def __init__(self, definer: re.Match[str], macros: Macros) -> None:
        self.text, self.at, self.macros = definer.string, definer.end(), macros
        self.kind, self.starred = definer[1], definer[0].endswith("*")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def optional(self, parameter: Parameter = OPTION) -> str | None:
        if (span := self.macros.argument(self.text, self.at, parameter)) is None:
            return None
        start, end, self.at = span
        return self.text[start:end]

    def argument(self) -> str:
        return self.optional(PLAIN) or ""

    def command(self, name: str, certain: bool) -> None:
        commands = self.macros.commands
        if self.kind == "newif":
            self.macros.switches[name] = False
            return
        macro = self.macro()
        if _STRUCTURE.fullmatch(name) or (self.kind.lower().startswith("provide") and self.macros.is_defined(name)):
            return
        if macro and macro.final and macro.body in (r"\iftrue", r"\iffalse"):
            self.macros.switches[name] = macro.body == r"\iftrue"
        elif macro is None or (not certain and self.macros.is_defined(name) and commands.get(name) != macro):
            commands[name] = Macro(name, final=True)  # better an unknown command than a wrong meaning
        elif macro.final and macro.body in (r"\relax", r"\undefined", r"\@undefined"):
            commands.pop(name, None)
        else:
            commands[name] = macro

    def macro(self) -> Macro | None:
        if self.kind == "let" or self.kind.endswith("Copy"):
            if (value := self.match(_LET_VALUE)) is None:
                return None
            name = value[1] or value[2]
            return replace(self.macros.commands.get(name, Macro(name, final=True)), presumed=False)
        if self.kind == "DeclareMathOperator":
            return Macro(rf"\operatorname{'*' * self.starred}{{{self.argument()}}}")
        if self.kind.startswith("DeclarePairedDelimiter"):
            return self.paired_delimiter()
        if self.kind.endswith("DocumentCommand"):
            parameters, body = signature(self.argument()), self.argument()
            return None if parameters is None else Macro(body, parameters)
        return self.primitive() if self.kind.endswith("def") else self.counted()

    def paired_delimiter(self) -> Macro:
        """A call may carry a star or a size, which come before the author's own arguments."""
        has_body, has_ends = "X" in self.kind, self.kind.endswith("XPP")
        count = int(counted[1]) if (counted := self.match(_COUNT)) else int(not has_body)
        before = self.argument() if has_ends else ""
        left, right = self.argument() or ".", self.argument() or "."
        after = self.argument() if has_ends else ""
        body = rf"{before}\left{left} {self.argument() if has_body else '#1'} \right{right}{after}"
        return Macro(re.sub(r"#(\d)", lambda mark: f"#{int(mark[1]) + 2}", body), (STAR, OPTION, *[PLAIN] * count))

    def primitive(self) -> Macro | None:
        if (listed := self.match(_PARAMETER_TEXT)) is None:
            return None
        body = self.argument()
        before, *endings = (part.strip() for part in re.split(r"#\d", listed[1]))
        return None if before else Macro(body, tuple(Parameter("", ending) for ending in endings))

    def counted(self) -> Macro:
        parameters = [PLAIN] * int(counted[1]) if (counted := self.match(_COUNT)) else []
        if parameters and (default := self.optional()) is not None:
            parameters[0] = OPTION._replace(default=default)
        return Macro(self.argument(), tuple(parameters))

    def theorem(self) -> None:
        options = self.optional() or ""
        if word := self.match(_WORD):
            options += self.optional() or ""
            if self.kind != "declaretheorem":
                self.macros.theorems[word[1]] = self.argument()
                for _ in range(2 * self.kind.startswith(("sp", "newtcb"))):  # these also say how it looks
                    self.argument()
            elif title := _TITLE.search(options):
                self.macros.theorems[word[1]] = title[1].strip()

    def version(self) -> None:
        """An environment that the `comment` package leaves out, or takes in again."""
        if word := self.match(_WORD):
            self.macros.commands.pop(rf"\begin{{{word[1]}}}", None)
            if self.kind.startswith("exclude"):
                self.macros.commands[rf"\begin{{{word[1]}}}"] = Macro("", (Parameter("", rf"\end{{{word[1]}}}"),))

    def environment(self) -> None:
        if (word := self.match(_WORD)) is None:
            return
        opening = self.counted()
        if self.kind.endswith("Environ"):
            before, _, after = str(opening.body).partition(r"\BODY")
        else:
            before, after = str(opening.body), self.argument()
        if wrapped := next(filter(environment_kind, map(self.macros.printed, _BEGINS.findall(before))), None):
            self.macros.theorems[word[1]] = wrapped
        if _OPENS_DISPLAY.search(before) and not re.fullmatch(DISPLAY_ENVIRONMENTS, word[1]):
            self.macros.commands[rf"\begin{{{word[1]}}}"] = replace(opening, body=before)
            self.macros.commands[rf"\end{{{word[1]}}}"] = Macro(after)
