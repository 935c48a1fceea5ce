"""Macro expansion that keeps each character's place in the file, and stops at a counted limit."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from derivations.terms.errors import LimitReached

from . import limits
from .conditionals import branching, is_conditional, setting
from .definitions import DEFINITION, define, end_of_scope
from .macros import Macro, Macros, Parameter
from .traced import Traced

_CALL = re.compile(r"\\(?:(?:begin|end)\{[\w* -]{1,100}\}|[a-zA-Z@]+|.)", re.DOTALL)
_PARAMETER = re.compile(r"\\.|#([1-9#])", re.DOTALL)
_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[a-zA-Z]+\Z")
# TeX takes a whole call as one argument here, so what it expands to needs braces.
_AWAITS_ARGUMENT = re.compile(
    r"(?:(?<!\\)[_^]|\\(?:(?:wide)?(?:hat|tilde)|bar|vec|d?dot|check|(?:over|under)line|sqrt|math[a-z]{2,4}|boldsymbol"
    r"|bm|pmb)|\\[dt]?frac(?:\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\d|(?<=\s)[a-zA-Z]|\\[a-zA-Z]+))?)\s*\Z"
)
_TAIL = 80
_SHORT = 2_000  # characters of a text that may be a formula
READS_FILES = re.compile(
    r"\\(?:input|include|subfile(?:include)?|(?:sub)?(?:import|inputfrom|includefrom)|InputIfFileExists|SweaveInput"
    r"|usepackage|RequirePackage|documentclass|LoadClass(?:WithOptions)?)(?![a-zA-Z@])"
)

# Given the text and the offset of a command, may claim it: gives its replacement and its end.
Hook = Callable[[str, int], tuple[str, int] | None]


class Expanded(NamedTuple):
    traced: Traced
    problems: tuple[tuple[int, str], ...]  # calls left as they were: where in `traced`, and why


@dataclass
class _Input:
    traced: Traced
    at: int = 0
    jumps: dict[int, int] = field(default_factory=dict)  # past the branches of conditionals that are not taken
    uncertain_until: int = 0


def expand(traced: Traced, macros: Macros, hook: Hook | None = None) -> Expanded:
    """Carry out the definitions and calls in `traced`, in order."""
    macros.allowance += limits.WORK_PER_CHARACTER * len(traced)
    calls = _calls_in(traced.text) if len(traced) < _SHORT else None
    if calls is not None and not macros.switches and macros.commands.keys().isdisjoint(calls):
        return Expanded(traced, ())
    return _Expansion(traced, macros, hook).run()


@lru_cache(maxsize=8192)  # an editor scans the same formulas again at each key
def _calls_in(text: str) -> frozenset[str] | None:
    """None if one of them is TeX's own, and ours to carry out whatever is defined."""
    calls = frozenset(_CALL.findall(text))
    return None if any(map(_is_always_ours, calls)) else calls


@lru_cache(maxsize=4096)
def _is_always_ours(name: str) -> bool:
    return bool(DEFINITION.match(name) or READS_FILES.match(name) or is_conditional(name, Macros({})))


class _Expansion:
    """TeX's own scheme: a call's replacement is pushed in front of the rest of the input, and read again."""

    def __init__(self, traced: Traced, macros: Macros, hook: Hook | None) -> None:
        self._macros, self._hook = macros, hook
        self._inputs = [_Input(traced)]
        self._output: list[Traced] = []
        self._length = 0
        self._tail = ""
        self._displaced: list[tuple[int, str, Macro]] = []  # meanings that come back where a group of the page ends
        self._stop_at = 0  # the allowance at which the author's current call has had its share

    def run(self) -> Expanded:
        page, problems = self._inputs[0], []
        runaways: dict[str, str] = {}  # so that a macro that runs away costs its limit once, not at each use
        while call := self._next_call(page):
            start, before = page.at, (len(self._output), self._length, self._tail)
            macro = self._macros.commands.get(call[0])
            key = call.string[start : call.end() + (_TAIL if macro and macro.parameters else 0)]
            if key not in runaways:
                try:
                    self._finish(call)
                    continue
                except LimitReached as limit:
                    runaways[key] = f"{call[0]} was not expanded: {limit}"
            del self._inputs[1:], self._output[before[0] :]
            page.at, self._length, self._tail = start, before[1], before[2]
            problems.append((self._length, runaways[key]))
            self._copy(page, call.end())
        self._restore(len(page.traced))
        return Expanded(Traced.join(self._output), tuple(problems))

    def _finish(self, call: re.Match[str]) -> None:
        self._stop_at = self._macros.allowance - limits.WORK_PER_CALL
        self._carry_out(call)
        while len(self._inputs) > 1:
            if inner := self._next_call(self._inputs[-1]):
                self._carry_out(inner)
            else:
                self._inputs.pop()

    def _next_call(self, source: _Input) -> re.Match[str] | None:
        """Copy text to the output up to the next command that is ours to carry out."""
        text = source.traced.text
        for call in _CALL.finditer(text, source.at):
            name = call[0]
            if self._displaced and source is self._inputs[0]:
                self._restore(call.start())
            if name in self._macros.commands or call.start() in source.jumps or self._is_primitive(name):
                self._copy(source, call.start())
                return call
        self._copy(source, len(text))
        return None

    def _is_primitive(self, name: str) -> bool:
        return _is_always_ours(name) or name in self._macros.switches or setting(name, self._macros) is not None

    def _carry_out(self, call: re.Match[str]) -> None:
        source = self._inputs[-1]
        if call.start() in source.jumps:
            source.at = source.jumps[call.start()]
        elif definer := DEFINITION.match(call.string, call.start()):
            self._define(definer, source)
        elif macro := self._macros.commands.get(call[0]):
            self._replace(call, macro)
        elif switch := setting(call[0], self._macros):
            self._macros.switches[switch[0]], source.at = switch[1], call.end()
        elif is_conditional(call[0], self._macros) and (branches := branching(call, self._macros)):
            if branches.uncertain_until:  # left in the text, so that a formula with both its branches is not read
                self._copy(source, call.end())
            source.at = branches.start
            source.jumps |= branches.jumps
            source.uncertain_until = max(source.uncertain_until, branches.uncertain_until)
        elif self._hook and (claimed := self._hook(call.string, call.start())):
            self._emit(Traced.standing_for(claimed[0], *source.traced.origin(call.start(), claimed[1])))
            source.at = claimed[1]
        else:
            self._copy(source, call.end())

    def _define(self, definer: re.Match[str], source: _Input) -> None:
        page = self._inputs[0]
        certain = all(each.at >= each.uncertain_until for each in (page, source))
        source.at, displaced = define(definer, self._macros, certain)
        if displaced and source is page and (end := end_of_scope(definer, self._macros)):
            self._displaced.append((end, *displaced))

    def _restore(self, offset: int) -> None:
        while self._displaced and self._displaced[-1][0] <= offset:
            _, name, macro = self._displaced.pop()
            self._macros.commands[name] = macro

    def _replace(self, call: re.Match[str], macro: Macro) -> None:
        source = self._inputs[-1]
        start, end = source.traced.origin(*call.span())
        source.at = call.end()
        arguments: list[Traced | str] = []
        for parameter in macro.parameters:
            taken = self._take(parameter)
            if taken is None and parameter.default is None:
                raise LimitReached(
                    f"an argument is not closed within the limit of {limits.GROUP_CHARACTERS:,} characters"
                )
            arguments.append(taken[0] if taken else parameter.default or "")
            end = max(end, taken[1] if taken else end)
        texts = (each if isinstance(each, str) else each.text for each in arguments)
        parts = _filled(macro.body if isinstance(macro.body, str) else macro.body(*texts), arguments)
        self._macros.spend(limits.CALL_COST + sum(map(len, parts)))
        if self._macros.allowance < self._stop_at:
            raise LimitReached(f"it passes the limit on macro expansion ({limits.WORK_PER_CALL:,} characters)")
        if any(parts) and _AWAITS_ARGUMENT.search(self._tail):
            parts = ["{", *parts, "}"]
        replacement = _joined(parts, start, end)
        if macro.final:
            self._emit(replacement)
        else:
            self._inputs.append(_Input(replacement))

    def _take(self, parameter: Parameter) -> tuple[Traced, int] | None:
        """The next argument, which may lie beyond the replacement being read, and where it ends in the file."""
        while True:
            source = self._inputs[-1]
            while source.at in source.jumps:
                source.at = source.jumps[source.at]
            if len(self._inputs) == 1 or source.at < len(source.traced):
                break
            self._inputs.pop()
        found = self._macros.argument(source.traced.text, source.at, parameter)
        if found is None:
            return None
        source.at = found[2]
        return source.traced[found[0] : found[1]], source.traced.ends[found[2] - 1]

    def _copy(self, source: _Input, end: int) -> None:
        if end > source.at:
            self._emit(source.traced[source.at : end])
            source.at = end

    def _emit(self, part: Traced) -> None:
        if _would_merge(self._tail, part.text):
            self._emit(Traced.standing_for(" ", self._output[-1].starts[-1], self._output[-1].ends[-1]))
        if part.text:
            self._output.append(part)
            self._length += len(part)
            self._tail = (self._tail + part.text[-_TAIL:])[-_TAIL:]


def _filled(body: str, arguments: list[Traced | str]) -> list[Traced | str]:
    parts: list[Traced | str] = []
    done = 0
    for mark in _PARAMETER.finditer(body):
        if mark[1] == "#" or (mark[1] and int(mark[1]) <= len(arguments)):
            parts += [body[done : mark.start()], "#" if mark[1] == "#" else arguments[int(mark[1]) - 1]]
            done = mark.end()
    return [*parts, body[done:]]


def _joined(parts: list[Traced | str], start: int, end: int) -> Traced:
    joined: list[Traced] = []
    for part in filter(len, parts):
        traced = Traced.standing_for(part, start, end) if isinstance(part, str) else part
        if joined and _would_merge(joined[-1].text[-_TAIL:], traced.text):
            joined.append(Traced.standing_for(" ", start, end))
        joined.append(traced)
    return Traced.join(joined)


def _would_merge(before: str, after: str) -> bool:
    """Whether `\\alpha` and `x`, two tokens to TeX, would be read as `\\alphax`."""
    return after[:1].isalpha() and _ENDS_IN_COMMAND.search(before) is not None
