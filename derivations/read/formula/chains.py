"""A display cut into statements, and each statement into the sides of its chain.

The cuts are made on tokens, before parsing, so that a side that cannot be read costs only its own links.
"""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from derivations.records import record

from .layout import laid_bare
from .lists import as_range, with_lists_mended
from .parsing import parse_tokens
from .spellings import CLOSERS
from .syntax import Syntax, Unread, joined
from .tokens import Token, outer_signs, tokenize

_ARROWS = {r"\Rightarrow": "=>", r"\Leftrightarrow": "<=>", r"\forall": "for"}
_PUNCTUATION = (".", ",", ";", "?", "\\", "。", r"\quad", "&", r"\\")


class Sign(NamedTuple):
    text: str  # = != < <= > >= := =: ~ perp propto approx in notin : to gets preceq succeq prec succ other
    start: int
    end: int
    note: str = ""  # what is written over it


@record
class Chain:
    sides: tuple[Syntax, ...]
    signs: tuple[Sign, ...]
    connective: str = ""  # what joins it to the chain before: "row", ",", "=>", "<=>", or words such as "where"

    def link(self, position: int) -> Syntax:
        return self._links[position]

    @cached_property
    def _links(self) -> tuple[Syntax, ...]:
        return tuple(joined("relation", self.sides[at : at + 2], sign.text) for at, sign in enumerate(self.signs))


class _Piece(NamedTuple):
    token: Token
    top: bool  # outside every bracket

    @property
    def is_sign(self) -> bool:
        return self.top and self.token.kind == "sign"

    def is_a(self, *texts: str) -> bool:
        return self.top and not self.token.kind and self.token.text in texts

    @property
    def is_binary(self) -> bool:
        return self.token.kind in ("sign", "times") or self.token.text in ("+", "-", r"\pm", r"\mp")


def split(text: str) -> list[Chain]:
    try:
        pieces = _with_conditions_hidden(_with_depth(laid_bare(with_lists_mended(tokenize(text)))))
    except Unread as problem:
        return [_unread_chain(text, problem.cause)]
    statements: list[tuple[str, list[_Piece]]] = []
    leading = 0
    columns: list[int] = []  # the chains that stand side by side
    for row in map(_without_operations, _rows(pieces)):
        if columns[1:] and (cells := _continued_columns(row)) and len(cells) <= len(columns):
            for at, cell in zip(columns, cells, strict=False):
                if _trimmed(cell):
                    _continue(statements[at][1], cell)
            continue
        begun = len(statements)
        for position, (connective, part) in enumerate(_statements(row)):
            opens_row = position == 0 and not connective and bool(statements)
            if opens_row and any(piece.is_sign for piece in _trimmed(part)[:1]):
                # Remarks may stand between the rows of a chain.
                _continue(statements[leading][1], part)
            elif opens_row and _continues(statements[-1][1], part):
                _continue(statements[-1][1], part)
            else:
                if position == 0 or connective in ("=>", "<=>"):
                    leading = len(statements)
                statements.append((connective or ("row" if statements else ""), part))
        columns = [leading, *(at for at in range(begun, len(statements)) if at > leading)]
    return _chains(statements)


def _continued_columns(row: list[_Piece]) -> list[list[_Piece]]:
    """The cells of `&= a & &= b`, each of which goes on with the chain above it. Empty unless there are several."""
    marks = [at for at, piece in enumerate(row) if piece.is_a("&")]
    cuts = [0, *marks[1::2], len(row)]
    cells = [row[start:end] for start, end in pairwise(cuts)]
    go_on = all(piece.is_sign for cell in cells for piece in _trimmed(cell)[:1])
    return cells if go_on and any(map(_trimmed, cells[1:])) else []


def _without_operations(row: list[_Piece]) -> list[_Piece]:
    """In the margin, `| -3` or `| :2` says what is done to both sides."""
    bars = [at for at, piece in enumerate(row) if piece.is_a("|", r"\mid")]
    if len(bars) % 2 and 0 < (at := bars[-1]) < len(row) - 1 and row[at - 1].is_a("&", r"\quad"):
        is_operation = row[at + 1].is_a(":", "/") or (row[at + 1].is_binary and not row[at + 1].is_sign)
        return row[:at] if is_operation else row
    return row


def _unread_chain(text: str, cause: str) -> Chain:
    """A formula that is past a limit still has a step for each of its relation signs."""
    signs = [Sign(*token[1:]) for token in outer_signs(text)]
    bounds = [0, *(at for sign in signs for at in (sign.start, sign.end)), len(text)]
    sides = (Syntax("unread", cause, (), *span) for span in zip(bounds[::2], bounds[1::2], strict=True))
    return Chain(tuple(sides), tuple(signs))


def _with_depth(tokens: list[Token]) -> list[_Piece]:
    """A bracket that never closes hides nothing, so a lost one does not swallow the rows after it."""
    hidden = [0] * (len(tokens) + 1)
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.kind == "begin" or (not token.kind and token.text in CLOSERS):
            opened.append(position)
        elif token.kind == "end" or (not token.kind and token.text in CLOSERS.values()):
            if token.kind == "end" or token.text == "}":
                while opened and not _is_firm(tokens[opened[-1]]):
                    opened.pop()
            if opened and _is_firm(tokens[opened[-1]]) == (token.kind == "end" or token.text == "}"):
                hidden[opened.pop()] += 1
                hidden[position + 1] -= 1
        elif token.kind == "sign" and position and tokens[position - 1].text in ("&", r"\\"):
            while opened and not _is_firm(tokens[opened[-1]]):
                opened.pop()
    pieces, depth = [], 0
    for token, change in zip(tokens, hidden, strict=False):
        depth += change
        pieces.append(_Piece(token, not depth))
    return pieces


def _with_conditions_hidden(pieces: list[_Piece]) -> list[_Piece]:
    """In Y | X = x ~ N(x, 1), all that stands between the bar and the tilde belongs to the left side."""
    start, bars = 0, list[int]()
    for at, piece in enumerate(pieces):
        if piece.is_a("|", r"\mid"):
            bars.append(at)
        elif piece.is_sign and piece.token.text == "~" and len(bars) == 1 and bars[0] > start:
            hidden = pieces[bars[0] + 1 : at]
            pieces[bars[0] + 1 : at] = [each if each.is_a("&") else each._replace(top=False) for each in hidden]
        if piece.is_a(r"\\", r"\quad") or (piece.is_sign and (not bars or piece.token.text != "=")):
            start, bars = at + 1, []
    return pieces


def _is_firm(opening: Token) -> bool:
    return opening.kind == "begin" or opening.text == "{"


def _rows(pieces: list[_Piece]) -> list[list[_Piece]]:
    rows: list[list[_Piece]] = [[]]
    for piece in pieces:
        if piece.is_a(r"\\"):
            rows.append([])
        else:
            rows[-1].append(piece)
    return [row for row in rows if _trimmed(row)]


def _trimmed(pieces: list[_Piece]) -> list[_Piece]:
    start, end = 0, len(pieces)
    while start < end and pieces[start].is_a(*_PUNCTUATION[1:]):
        start += 1
    while start < end and pieces[end - 1].is_a(*_PUNCTUATION):
        end -= 1
    return pieces[start:end]


def _statements(row: list[_Piece]) -> list[tuple[str, list[_Piece]]]:
    found: list[tuple[str, list[_Piece]]] = [("", [])]
    signs = [position for position, piece in enumerate(row) if piece.is_sign]
    commas = {_separating_comma(row, *pair) for pair in zip(signs, [*signs[1:], len(row)], strict=False)}
    has_sign, last = False, None
    for position, piece in enumerate(row):
        if piece.top and piece.token.kind == "words":
            connective = piece.token.text.lower()
        elif piece.is_a(*_ARROWS):
            connective = _ARROWS[piece.token.text]
        elif (
            position in commas
            or (piece.is_a(r"\quad") and last and (_parts_terms(last, row, position) or last.is_a(",", ".")))
            or (has_sign and last and piece.is_a("&", ";") and _parts_terms(last, row, position))
        ):
            connective = ","
        else:
            found[-1][1].append(piece)
            has_sign |= piece.is_sign
            last = last if piece.is_a("&", r"\quad") else piece
            continue
        if _trimmed(found[-1][1]):
            found.append((connective, []))
        elif connective != ",":
            found[-1] = (connective, [])
        has_sign, last = False, None
    return [(connective, part) for connective, part in found if connective not in ("", ",") or _trimmed(part)]


def _parts_terms(last: _Piece, row: list[_Piece], position: int) -> bool:
    """Whether no sign or operator stands on either side of this position."""
    following = next((each for each in row[position + 1 : position + 6] if not each.is_a("&", r"\quad")), None)
    return following is not None and not last.is_binary and not following.is_binary


def _separating_comma(row: list[_Piece], sign: int, end: int) -> int | None:
    """Of the commas after a sign, the one at which its right side ends."""
    commas = [at for at in range(sign, end) if row[at].is_a(",")]
    dots = next((at for at in range(sign, end) if row[at].is_a(r"\dots")), None)
    if dots is not None and row[sign].token.text == "=" and dots - 1 in commas:
        commas = [at for at in commas if at > dots + 1]  # i = 1, ..., n
    wide = [at for at in commas if row[at].token.note == "wide"]
    return next(iter(wide if end == len(row) else wide or commas), None)


def _continues(above: list[_Piece], row: list[_Piece]) -> bool:
    body, before = _trimmed(row), _trimmed(above)
    if not body or not before:
        return not before and bool(body)
    if before[-1].is_binary or body[0].token.kind == "times" or body[0].token.text == "+":
        return True
    indented = row[0].is_a("&", r"\quad")
    if any(piece.is_sign for piece in body):
        return (indented and body[0].token.text == "-") or not any(piece.is_sign for piece in before)
    return body[0].is_binary or not above[-1].is_a(",", ".")


def _continue(above: list[_Piece], row: list[_Piece]) -> None:
    above[:], row = _trimmed(above), _trimmed(row) + [piece for piece in row[-1:] if piece.is_a(",", ".")]
    if above and above[-1].is_binary and above[-1].token.text == row[0].token.text:
        above.pop()  # an operator repeated across the break counts once
    above += row


def _chains(statements: list[tuple[str, list[_Piece]]]) -> list[Chain]:
    chains = []
    for connective, pieces in statements:
        sides: list[list[_Piece]] = [[]]
        signs: list[Sign] = []
        body = _trimmed(pieces)
        is_mapping = any(piece.is_sign and piece.token.text == "to" for piece in body)
        for piece in body:
            if piece.is_a(":") and all(each.token.kind in ("digit", "sign") or each.is_a(":", ".") for each in body):
                sides[-1].append(_Piece(piece.token._replace(kind="times", text="/"), True))  # 6 : 3
            elif piece.is_a(":") and not signs and not is_mapping:
                sides = [[]]  # a label, as in H_0: mu = 0
            elif piece.is_a(":") or (piece.is_sign and not (signs and signs[-1].text == ":")):
                signs.append(Sign(*piece.token[1:]))
                sides.append([])
            else:
                sides[-1].append(piece)
        places = [sign.start for sign in signs[:1]] + [sign.end for sign in signs] or [0]
        if body:
            trees = [
                parse_tokens([piece.token for piece in _trimmed(side)], at)
                for side, at in zip(sides, places, strict=True)
            ]
            trees[1:] = map(as_range, trees, (sign.text for sign in signs), trees[1:])
            chains.append(Chain(tuple(trees), tuple(signs), connective))
    return chains
