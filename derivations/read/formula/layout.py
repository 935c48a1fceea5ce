"""What only arranges the statements of a display: wrappers around them, and bracketed remarks beside them."""

from .tokens import Token

_CONDITIONS = ("if", "for", "where", "when", "with", "since", "because", "as", "assuming")
_BREAKS = (r"\\", "&", r"\quad")
_ENDINGS = (".", ",", ";", *_BREAKS)
_SYSTEMS = ("array", "cases", "dcases", "rcases")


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
        if is_sign or (opens_row and ends_row and _holds_sign(tokens, first, last)):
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
    end = len(tokens)
    while end and tokens[end - 1].text in _ENDINGS:
        end -= 1
    body = tokens[:end]
    if len(body) > 2 and (body[0].text, body[-1].text) in ((r"\{", r"\right."), (r"\left.", r"\}")):
        tokens = body = body[1:-1]
    if len(body) > 2 and body[0].kind == "begin" and body[0].text in _SYSTEMS and body[-1].kind == "end":
        depth = 0
        for token in body[:-1]:
            if not (depth := depth + (token.kind == "begin") - (token.kind == "end")):
                return tokens
        return body[1:-1]
    return tokens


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
