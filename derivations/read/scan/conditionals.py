"""TeX's `\\if ... \\else ... \\fi`: which stretches of the text are passed over."""

import re
from typing import NamedTuple

from .definitions import DEFINITION
from .macros import TOKEN, Macros

_NAMES = "x true false defined csname mmode num dim odd case cat hmode vmode pdf undecided"  # the last is ours
_PRIMITIVES = frozenset(rf"\if{name}" for name in ("", *_NAMES.split()))
_MARK = re.compile(r"\\(?:newif|let)\s*\\[a-zA-Z@]+|\\(?:if[a-zA-Z@]*|else|fi)(?![a-zA-Z@])|\\.")
_SETTING = re.compile(r"\\([a-zA-Z@]+)(true|false)")
_NUMBERS = re.compile(r"\s*(-?\d{1,9}|\\[a-zA-Z@]+)\s*([<=>])\s*(-?\d{1,9}|\\[a-zA-Z@]+)")
_NUMBER = re.compile(r"-?\d{1,9}")
_IS_EMPTY = re.compile(r"\s*\\relax\s*\\detokenize\{(\s*\})?")
_DISPLAY = re.compile(r"\$\$|(?<!\\)\\\[|\\begin\{")
_UNDEFINED = re.compile(r"\\@?(?:undefined|relax)\w*")


class Branching(NamedTuple):
    start: int  # where reading goes on
    jumps: dict[int, int]  # from the offset of `\else` or `\fi` to that at which reading goes on
    uncertain_until: int = 0  # if the condition is beyond us, both branches are read, up to here


def is_conditional(name: str, macros: Macros) -> bool:
    return name in _PRIMITIVES or name in macros.switches


def setting(name: str, macros: Macros) -> tuple[str, bool] | None:
    """The switch that a command such as `\\drafttrue` sets, and its value."""
    found = _SETTING.fullmatch(name) if macros.switches else None
    return (rf"\if{found[1]}", found[2] == "true") if found and rf"\if{found[1]}" in macros.switches else None


def branching(call: re.Match[str], macros: Macros) -> Branching | None:
    """None if no `\\fi` closes the conditional."""
    text = call.string
    holds, start = _condition(call[0], text, call.end(), macros)
    otherwise, end = _marks(text, start, macros)
    if end is None:
        return None
    otherwise = otherwise or end
    unused = text[otherwise.end() : end.start()] if holds else text[start : otherwise.start()]
    # Solutions or a long version that are switched off for now are still the author's mathematics.
    is_switched = call[0] in macros.switches or call[0] == r"\ifdefined"
    if holds is None or (is_switched and _DISPLAY.search(unused) and not DEFINITION.search(unused)):
        return Branching(start, dict([otherwise.span(), end.span()]), end.end() if holds is None else 0)
    if holds:
        return Branching(start, {otherwise.start(): end.end()})
    return Branching(otherwise.end(), dict([end.span()]))


def _marks(text: str, start: int, macros: Macros) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    """The `\\else` and the `\\fi` of the conditional whose first branch starts here."""
    depth, otherwise = 0, None
    for mark in _MARK.finditer(text, start):
        if mark[0] == r"\fi" and not depth:
            macros.spend(mark.end() - start)
            return otherwise, mark
        if mark[0] == r"\else" and not depth:
            otherwise = mark
        depth += _opens(mark, macros) - (mark[0] == r"\fi")
    macros.spend(len(text) - start)
    return None, None


def _opens(mark: re.Match[str], macros: Macros) -> bool:
    """Packages make switches of their own. An `\\if...` that takes arguments, and `\\iff`, have no `\\fi`."""
    is_foreign = mark[0].startswith(r"\if") and mark[0] != r"\iff" and mark[0] not in macros.commands
    return is_conditional(mark[0], macros) or (is_foreign and not mark.string.startswith(("{", "\\"), mark.end()))


def _condition(name: str, text: str, at: int, macros: Macros) -> tuple[bool | None, int]:
    """Whether it holds, or None if that is beyond us; and where the first branch starts."""
    if name in macros.switches:
        return macros.switches[name], at
    if name in (r"\iftrue", r"\iffalse", r"\ifmmode"):  # only what a macro does in a formula matters here
        return name != r"\iffalse", at
    if name == r"\ifnum" and (compared := _NUMBERS.match(text, at)):
        left, right = (_meaning(compared[side], macros) for side in (1, 3))
        if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
            gap = int(left) - int(right)
            return {"<": gap < 0, "=": gap == 0, ">": gap > 0}[compared[2]], compared.end()
    if name == r"\if" and (empty := _IS_EMPTY.match(text, at)):
        return bool(empty[1]), empty.end()
    first = TOKEN.match(text, at)
    if first and name == r"\ifdefined":
        return macros.is_defined(first[1]), first.end()
    second = first and TOKEN.match(text, first.end())
    if first and second and name in (r"\if", r"\ifx"):
        return _are_alike(first[1], second[1], macros), second.end()
    return None, at


def _are_alike(first: str, second: str, macros: Macros) -> bool:
    if first != second and _UNDEFINED.fullmatch(second) and first.startswith("\\"):
        return not macros.is_defined(first)
    if first != second and "undefined" in first:
        return not macros.is_defined(second)
    return _meaning(first, macros) == _meaning(second, macros)


def _meaning(token: str, macros: Macros) -> str:
    if token in (r"\empty", r"\@empty"):
        return ""
    return str(macros.commands[token].body) if token in macros.commands else token
