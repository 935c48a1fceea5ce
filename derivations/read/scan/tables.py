"""Tables of macros for MathJax and KaTeX, and the settings that hold them. All is read as data, and nothing is run."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping

from .document import UnreadableFile
from .macros import OPTION, PLAIN, Macro

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(?:String\.raw)?`(?:[^`\\]|\\.)*+`)"""
_TABLE = re.compile(r"""macros["'\]]*\s*[:=]\s*\{""", re.IGNORECASE)
_TOKEN = re.compile(rf"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|({_STRING}|\w+|\S)")
_IS_LITERAL = re.compile(rf"{_STRING}|\d+|[\[\],+]")
_ESCAPE = re.compile(r"\\(.)")
_COMMAND = re.compile(r"\\?([a-zA-Z]+|(?<=\\)\d)")


def macros_of(table: Mapping[object, object]) -> dict[str, Macro]:
    """MathJax has `name: [body, count, default]`, KaTeX `\\name: body`, and MyST also `\\name: {macro: body}`."""
    macros = {}
    for key, value in table.items():
        value = value.get("macro") if isinstance(value, dict) else value
        body, *rest = value if isinstance(value, list) and value else [value]
        if (name := _COMMAND.fullmatch(str(key))) and isinstance(body, str):
            counts = [*re.findall(r"(?<![\\#])#(\d)", body), *re.findall(r"\A\d\Z", str(rest[0]) if rest else "")]
            parameters = [PLAIN] * max(map(int, counts), default=0)
            if parameters and rest[1:] and isinstance(rest[1], str):
                parameters[0] = OPTION._replace(default=rest[1])
            macros[f"\\{name[1]}"] = Macro(body, tuple(parameters))
    return macros


def in_javascript(text: str) -> Iterator[dict[object, object]]:
    """The object literals that are given as `macros`. An entry that is computed is left out."""
    at = 0
    while opening := _TABLE.search(text, at):
        entries, at = _entries(text, opening.end())
        literal = (each for each in entries if each[1:2] == [":"] and all(map(_IS_LITERAL.fullmatch, each[2:])))
        yield {_literal(name): _items(value) for name, _, *value in literal}


def _entries(text: str, start: int) -> tuple[list[list[str]], int]:
    """The tokens of each entry of the object whose brace ends at `start`, and where the object ends."""
    entries: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[1] in ("(", "[", "{")) - (token[1] in (")", "]", "}"))
        if depth < 0:
            return entries, token.end()
        if token[1] == "," and not depth:
            entries.append([])
        elif token[1]:
            entries[-1].append(token[1])
    return entries, len(text)


def _items(tokens: list[str]) -> list[str]:
    items = [""]
    for token in tokens:
        if token == ",":
            items.append("")
        elif token not in ("[", "]", "+"):
            items[-1] += _literal(token)
    return items


def _literal(written: str) -> str:
    if written.startswith("String.raw"):
        return written.removeprefix("String.raw")[1:-1]
    return _ESCAPE.sub(r"\1", written[1:-1]) if written[0] in "\"'`" else written


def from_yaml(text: str) -> object:
    """Strings, lists and tables only: no tag makes an object."""
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise UnreadableFile("is not valid YAML" + (f" (see line {mark.line + 1})" if mark else "")) from error


def from_python(text: str) -> list[dict[str, object]]:
    """What each assignment gives to a name or a key, as far as that is written out in literals."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about the backslashes in its strings
            tree = ast.parse(text)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise UnreadableFile("is not valid Python") from error
    names: dict[str, object] = {}
    assigned = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            target, value = node.targets[0], _data(node.value, names)
            if isinstance(target, ast.Name):
                names[target.id] = value
            key = _data(target.slice, names) if isinstance(target, ast.Subscript) else getattr(target, "id", "")
            assigned.append({str(key): value})
    return assigned


def _data(node: ast.expr | None, names: dict[str, object]) -> object:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return names.get(name)
        case ast.List(items) | ast.Tuple(items):
            return [_data(item, names) for item in items]
        case ast.Dict(keys, values):
            return {str(_data(key, names)): _data(value, names) for key, value in zip(keys, values, strict=True)}
        case ast.Call(ast.Name("dict"), [], keywords):
            return {keyword.arg: _data(keyword.value, names) for keyword in keywords}
    return None
