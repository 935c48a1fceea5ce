"""Lists whose commas are left out, or are typed as spaces."""

from collections.abc import Sequence
from itertools import pairwise

from .spellings import CLOSERS
from .syntax import Syntax, joined
from .tokens import Token

_DIFFERENTIALS = ("d", r"\mathrm{d}")
_LONGEST_DIFFERENTIAL = 10  # tokens, as in dx_{t + 1},


def with_commas(items: Sequence[Syntax]) -> list[Syntax]:
    """The items of `a, ... z` and of `a ..., z`."""
    found: list[Syntax] = []
    for at, item in enumerate(items):
        factors = item.parts if item.kind == "run" and all(each.kind != "times" for each in item.parts) else ()
        if factors and at and factors[0].kind == "dots":
            found += (factors[0], joined("run", factors[1:]))
        elif factors and items[at + 1 :] and factors[-1].kind == "dots":
            found += (joined("run", factors[:-1]), factors[-1])
        else:
            found.append(item)
    return found


def as_range(left: Syntax, sign: str, right: Syntax) -> Syntax:
    """The right side of `k = 1 ... K` is a list, and no product."""
    kinds = [each.kind for each in right.parts] if right.kind == "run" else []
    is_range = sign == "=" and left.kind == "name" and kinds[:2] == ["number", "dots"] and len(kinds) == 3
    return joined("list", right.parts) if is_range else right


def with_limits(factor: Syntax) -> Syntax:
    """A sum over `i = 1, ..., n` or `i = 1:n`, with its last index above it."""
    is_binder = factor.kind == "sub" and factor.parts[0].is_a("operator", "sum", "prod")
    if not is_binder or (limits := _limits(factor.parts[1].bare)) is None:
        return factor
    return Syntax("sup", "", (joined("sub", (factor.parts[0], limits[0])), limits[1]), factor.start, factor.end)


def _limits(below: Syntax) -> tuple[Syntax, Syntax] | None:
    if below.is_a("relation", ":") and below.parts[0].is_a("relation", "=") and below.parts[1].kind != "relation":
        return below.parts[0], below.parts[1]
    first, *rest = below.items()
    if not first.is_a("relation", "="):
        return None
    items = (*first.parts[1].items(), *rest)
    is_consecutive = len(items) == 3 or [each.text for each in items[:-2]] in (["0", "1"], ["1", "2"])
    if not is_consecutive or items[-2].kind != "dots" or items[-1].kind == "relation":
        return None
    return joined("relation", (first.parts[0], items[0]), "="), items[-1]


def with_lists_mended(tokens: list[Token]) -> list[Token]:
    return _with_rows_listed(_with_differentials_joined(tokens))


def _with_differentials_joined(tokens: list[Token]) -> list[Token]:
    """Without the commas of `dx_1, ..., dx_n`, which would end the integral."""
    if not any(each.text == "int" for each in tokens):
        return tokens
    idle: set[int] = set()
    for dots in (at for at, each in enumerate(tokens) if each.text == r"\dots"):
        after = dots + 1 + any(each.text == "," for each in tokens[dots + 1 : dots + 2])
        mark, letter = [*(each.text for each in tokens[after : after + 2]), "", ""][:2]
        before = pairwise(each.text for each in tokens[max(0, dots - _LONGEST_DIFFERENTIAL) : dots])
        if mark in _DIFFERENTIALS and (mark, letter) in before:
            idle.update(at for at in (dots - 1, dots + 1) if tokens[at].text == ",")
    return [each for at, each in enumerate(tokens) if at not in idle]


def _with_rows_listed(tokens: list[Token]) -> list[Token]:
    r"""With a comma for each space that parts the entries of a row, as in `[u \; v]`."""
    spaces: list[list[int]] = [[]]  # the opening, and the spaces, of each bracket that is open
    commas: set[int] = set()
    for at, token in enumerate(tokens):
        if not token.kind and token.text in CLOSERS:
            spaces.append([at])
        elif not token.kind and token.text in CLOSERS.values() and spaces[1:]:
            cuts = spaces.pop()
            if cuts[1:] and _is_row(tokens, [*cuts, at - 1]):
                commas.update(cuts[1:])
        if token.note == "spaced" or (token.text == r"\quad" and spaces[-1][-1:] != [at - 1]):
            spaces[-1].append(at)
    comma = {at: (Token("", ",", tokens[at].end, tokens[at].end),) for at in commas}
    return [each for at, token in enumerate(tokens) for each in (token, *comma.get(at, ()))] if commas else tokens


def _is_row(tokens: list[Token], cuts: list[int]) -> bool:
    """Columns in bold, or numerals, would make no product."""
    entries = [tokens[first + 1 : last + 1] for first, last in pairwise(cuts)]
    inside = [each for each in tokens[cuts[0] + 1 : cuts[-1] + 1] if each.text != r"\quad"]
    if tokens[cuts[0]].text not in ("(", "[") or not all(entries) or any(each.text in (",", ";") for each in inside):
        return False
    if all(each.kind == "digit" or each.text in (".", r"\dots") for each in inside):
        return True
    is_plain = all(each.kind in ("name", "digit") or each.text in ("_", "{", "}", r"\dots") for each in inside)
    return is_plain and all(any(map(_is_column, entry)) for entry in entries)


def _is_column(token: Token) -> bool:
    font, _, letter = token.text.partition("{")
    return token.text == r"\dots" or (font in (r"\mathbf", r"\boldsymbol") and not letter.lstrip("\\")[:1].isupper())
