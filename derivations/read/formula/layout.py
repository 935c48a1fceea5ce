"""What only arranges the statements of a display: wrappers around them, and bracketed remarks beside them."""

from collections.abc import Sequence

from .spellings import CASES, CLOSERS
from .tokens import Token, is_macro

_CONDITIONS = ("if", "for", "where", "when", "with", "since", "because", "as", "assuming")
_BREAKS = (r"\\", "&", r"\quad")
_ENDINGS = (".", ",", ";", *_BREAKS)
_SYSTEMS = ("array", "cases", "dcases", "rcases", "matrix")
_UNSEEN = (r"\left.", r"\right.", r"\quad")
_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w", "o/w", r"\mathrm{else}", r"\mathrm{elsewhere}")
_JOINS = (r"\Rightarrow", r"\Leftrightarrow")


def laid_bare(tokens: list[Token]) -> list[Token]:
    return _with_plain_remarks(_unwrapped(_without_free_groups(tokens)))


def _partners(tokens: list[Token], opening: str, closing: str) -> dict[int, int]:
    partners, opened = {}, []
    for position, token in enumerate(tokens):
        if token[:2] == ("", opening):
            opened.append(position)
        elif token[:2] == ("", closing) and opened:
            partners[opened.pop()] = position
    return partners


def _without_free_groups(tokens: list[Token]) -> list[Token]:
    """Braces that are no argument hide no sign: `a {=} b`, `{\\color{red} a = b}`.

    Nor do those of an unknown command that takes a whole row: its steps are then reported as unread, not lost.
    """
    dropped: set[int] = set()
    wrappers = {
        at for at, token in enumerate(tokens) if _is_command(token) and (not at or tokens[at - 1].text in _BREAKS)
    }
    for first, last in sorted(_partners(tokens, "{", "}").items()):
        opens_row = not first or tokens[first - 1].text in _BREAKS or first - 1 in dropped or first - 1 in wrappers
        if first - 1 in wrappers:
            wrappers.add(last)
        ends_row = last + 1 == len(tokens) or tokens[last + 1].text in _ENDINGS or last + 1 in dropped
        is_sign = last == first + 2 and tokens[first + 1].kind == "sign" and tokens[first - 1].text not in ("_", "^")
        pads_sign = last == first + 1 and any(each.kind == "sign" for each in tokens[max(first - 1, 0) : last + 2])
        if (
            is_sign
            or (pads_sign and tokens[first - 1].text not in ("_", "^"))
            or (opens_row and ends_row and _holds_sign(tokens, first, last))
        ):
            dropped |= {first, last}
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _is_command(token: Token) -> bool:
    return is_macro(token.text) or (not token.kind and token.text[:1] == "\\" and token.text[1:].isalpha())


def _holds_sign(tokens: list[Token], first: int, last: int) -> bool:
    """Whether a sign stands directly between these two."""
    depth = 0
    for at in range(first + 1, last):
        depth += (tokens[at].text in ("(", "[", "{", r"\{")) - (tokens[at].text in (")", "]", "}", r"\}"))
        if tokens[at].kind == "sign" and not depth:
            return True
    return False


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """A system of equations, in an array or behind one large brace, is no matrix."""
    kept: list[Token] = []
    done = depth = begin = 0
    for at, token in enumerate(tokens):
        if token.kind == "begin" and not depth:
            begin = at
        depth += (token.kind == "begin") - (token.kind == "end")
        if token.kind == "end" and not depth and tokens[begin].text in _SYSTEMS and _holds_sign(tokens, begin, at):
            first, last = (begin - 1, at + 1) if begin and _is_braced(tokens[begin - 1 : at + 2]) else (begin, at)
            if _stands_alone(tokens, first, last):
                kept += tokens[done:first] + tokens[begin + 1 : at]
                done = last + 1
    tokens = kept + tokens[done:]
    end = len(tokens)
    while end and tokens[end - 1].text in _ENDINGS:
        end -= 1
    return tokens[1 : end - 1] if end > 2 and _is_braced(tokens[:end]) else tokens


def _is_braced(tokens: list[Token]) -> bool:
    return (tokens[0].text, tokens[-1].text) in ((r"\{", r"\right."), (r"\left.", r"\}"))


def _stands_alone(tokens: list[Token], first: int, last: int) -> bool:
    """Whether only words or arrows are next to what lies between these two, so that it is no term."""
    before = (tokens[at] for at in range(first - 1, -1, -1))
    after = (tokens[at] for at in range(last + 1, len(tokens)))
    beside = (next((token for token in side if token.text not in _ENDINGS), None) for side in (before, after))
    return all(token is None or token.kind == "words" or token.text in _JOINS for token in beside)


def _with_plain_remarks(tokens: list[Token]) -> list[Token]:
    """At the end of a row, `(x > 0)` and `(if x > 0)` are conditions, and `(divide by n)` is no part of the claim."""
    kept: list[Token] = []
    done = 0
    for first, last in sorted(_partners(tokens, "(", ")").items()):
        ends_row = all(token.text in (".", ",", r"\\") for token in tokens[last + 1 : last + 2])
        if first <= done or tokens[first - 1].text not in ("&", r"\quad") or not ends_row:
            continue
        start = tokens[first + 1]
        if start.kind == "words":
            remark = tokens[first + 1 : last] if start.text.lower().split()[0] in _CONDITIONS else []
        elif _holds_sign(tokens, first, last):
            remark = [tokens[first]._replace(kind="words", text="for"), *tokens[first + 1 : last]]
        else:
            continue
        kept += tokens[done:first] + remark
        done = last + 1
    return kept + tokens[done:]


def without_layout(tokens: Sequence[Token]) -> list[Token]:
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
        if token.text == r"\right." and kept and kept[-1].kind == "end":
            kept.append(token._replace(note="cases"))
        elif token.text == "}" and kept and kept[-1].text == "{" and (len(kept) < 2 or kept[-2].text not in ("_", "^")):
            kept.pop()
        elif matrices or token.text not in ("&", r"\\"):
            kept.append(token)
    return [token for token in kept if token.text not in _UNSEEN or token.note in ("evaluation", "cases")]


def cases_in(tokens: Sequence[Token], first: int) -> tuple[list[tuple[list[Token], list[Token]]], int] | None:
    """The value and the condition of each case that begins here, and where the cases end."""
    is_braced = tokens[first].text == r"\{" and tokens[first + 1].kind == "begin"
    if not is_braced and not (tokens[first].kind == "begin" and tokens[first].text in CASES):
        return None
    rows: list[list[Token]] = [[]]
    depth = 0
    for at in range(first + is_braced + 1, len(tokens)):
        token = tokens[at]
        if token.kind == "end" and not depth:
            if is_braced != (tokens[at + 1].note == "cases") or not (filled := [row for row in rows if row]):
                return None
            return list(map(_case, filled)), at + 1 + is_braced
        depth += (token.kind == "begin") - (token.kind == "end")
        if token.text == r"\\" and not depth:
            rows.append([])
        else:
            rows[-1].append(token)
    return None


def _case(row: list[Token]) -> tuple[list[Token], list[Token]]:
    depth, cut = 0, len(row)
    for at, token in enumerate(row):
        depth += (token.kind == "begin" or token.text in CLOSERS) - (
            token.kind == "end" or token.text in CLOSERS.values()
        )
        if at and not depth and (token.text in ("&", ",", ";") or token.kind == "words"):
            cut = at
            break
    condition = _stripped(row[cut:])
    if condition and condition[0].kind == "words" and condition[0].text.lower() in _CONDITIONS:
        condition = _stripped(condition[1:])
    if len(condition) == 1 and condition[0].text.lower() in _OTHERWISE:
        return _stripped(row[:cut]), []
    return _stripped(row[:cut]), condition or [Token("words", "?", row[-1].end, row[-1].end)]


def _stripped(tokens: list[Token]) -> list[Token]:
    kept = [at for at, token in enumerate(tokens) if token.text not in (*_ENDINGS, ":")]
    return tokens[kept[0] : kept[-1] + 1] if kept else []
