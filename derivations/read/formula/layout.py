"""What only arranges the statements of a display: wrappers around them, and bracketed remarks beside them."""

from .tokens import Token

_CONDITIONS = ("if", "for", "where", "when", "with", "since", "because", "as", "assuming")
_BREAKS = (r"\\", "&", r"\quad")
_ENDINGS = (".", ",", ";", *_BREAKS)
_SYSTEMS = ("array", "cases", "dcases", "rcases", "matrix")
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
    return not token.kind and token.text[:1] == "\\" and token.text[1:].isalpha()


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
