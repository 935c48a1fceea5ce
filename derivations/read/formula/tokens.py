"""Text to tokens, in which spacing and sizing are gone and each name has one spelling."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import dropwhile, takewhile
from typing import NamedTuple

from . import spellings as known
from .characters import COMPOSED, as_latex
from .limits import DEEPEST_NESTING, MOST_TOKENS
from .syntax import Unread


class Token(NamedTuple):
    kind: str  # name, digit, operator, times, sign, words, begin, end; or "" for punctuation and other commands
    text: str
    start: int
    end: int
    note: str = ""  # of a sign, what is written over it; or "left", "right", "wide" (of a comma) or "spaced"


_THOUSANDS = re.compile(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3}(?!\d))")
# A bare comma may also part the entries of a list, but no entry is spelled 000.
_ROUND_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})*,000(?!\d)")
_SKIP = re.compile(r"\\(?:m?kern|[mh]skip|([hm]space\*?\s*\{))\s*(-?\d*\.?\d+)\s*([a-z]{2})(?(1)\s*\})")
_RAW = re.compile(
    r"\\(?:begin|end)\s*\{[a-zA-Z*]+\}|\\\\\*?(?:\s*\[[-\d. ]+[a-z]{2}\]|\[[-\d. ]*\\(?:jot|[a-z]*(?:skip|amount))\])?|"
    r"(?:(?<=ed\})|(?<=array\})|(?<=matrix\*\}))\[[tbclr]\](?:\[[\d.]+[a-z]{2}\])?|"
    r"(?<=color)\[[a-zA-Z]+\]|\\l?eqno\s*(?:\([^()]*\))?|"
    rf"{_SKIP.pattern}|{_THOUSANDS.pattern}|"
    r"\\(?:operatorname|hspace|tag|abs|norm)\*|\\[a-zA-Z]+|\\.|"
    r"(?<![a-zA-Z])argm(?:ax|in)(?![a-zA-Z])|"
    rf"(?<![a-zA-Z^_])(?:{'|'.join(sorted(known.BARE_WORDS))})(?=\s*(?:[(\[]|\\left))|"
    rf"(?<![a-zA-Z^_]){known.SPOKEN}(?![a-zA-Z])|"
    rf":=|=:|\. ?\. ?\.|(?<=\d)\.\.(?=\w)|{COMPOSED}|\S",
    re.DOTALL,
)
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_LETTERS_OF_A_WORD = re.compile(r"\A\\mathrm\{([a-zA-Z]{4,})\}\Z")
_PLACING = re.compile(r"\[[a-zA-Z]+\]|\\l?eqno(?![a-zA-Z])")  # with no bearing on the meaning
_GAP = 0.8  # em of space, from which it may separate two statements
_SPACED = 0.25  # em of space, from which it may separate the entries of a row
_NUMBERING = re.compile(r"\((?:[\d.]+[a-z]?|\*+)\)")
_NUMBER_OF_A_ROW = re.compile(rf"\s*{_NUMBERING.pattern}[\s.,]*(?:$|\\\\|\\end)")
# `2e-1` may well be about Euler's number.
_EXPONENT = re.compile(
    r"(?:(?<=(?<![\d.])1)|(?<=\.\d)|(?<=\.\d\d)|(?<=\d)(?=[eE][-+]?(?:[3-9]|\d\d)))"
    r"[eE]([-+]?\d{1,2})(?![\w^.(]|\\frac|\{)"
)
_BLANKS = re.compile(r"\s+")
_CONNECTIVES = frozenset("and or where with for if so then hence thus as when since because otherwise iff but".split())
_SIGN_PAIRS = {
    (r"\not", "="): "!=",
    (":", "="): ":=",
    ("<", "="): "<=",
    (">", "="): ">=",
    ("=", "="): "=",
    ("perp", "perp"): "perp",
}


def tokenize(text: str) -> list[Token]:
    return _with_gaps_settled(_Tokenizer(text).all())


def _with_gaps_settled(tokens: list[Token]) -> list[Token]:
    """A run of small spaces counts as a `\\quad` between two relations, or before an equation's number."""
    if all(token.kind != "gap" for token in tokens):
        return tokens
    stops: list[int] = []
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token.text in ("(", "[", "{", r"\{")) - (token.text in (")", "]", "}", r"\}"))
        if depth <= 0 and (token.kind == "sign" or token.text in (r"\quad", r"\\")):
            stops.append(at)
    kept = set()
    for before, at, after in zip(stops, stops[1:], [*stops[2:], len(tokens)], strict=False):
        follows = "".join(token.text for token in tokens[at + 1 : after])
        between = after < len(tokens) and tokens[after].kind == "sign" and before + 1 < at < after - 1
        if tokens[before].kind == "sign" and before + 1 < at and (between or _NUMBERING.fullmatch(follows)):
            kept.add(at)
    return [
        token._replace(kind="") if token.kind == "gap" else token
        for at, token in enumerate(tokens)
        if token.kind != "gap" or at in kept
    ]


def outer_signs(text: str) -> Iterator[Token]:
    """The relation signs outside brackets, found by counting alone, so that no limit applies."""
    depth = 0
    for match in _RAW.finditer(text):
        spelled = known.ALIASES.get(match[0], match[0])
        depth += (spelled in ("(", "[", "{", r"\{")) - (depth > 0 and spelled in (")", "]", "}", r"\}"))
        if not depth and (spelled in known.SIGNS or spelled in (":=", "=:")):
            yield Token("sign", known.SIGNS.get(spelled, spelled), *match.span())


def is_macro(name: str) -> bool:
    """Whether the name is a command whose definition was not found."""
    return name[:1] == "\\" and name[1:].isalpha() and name not in known.LETTERS and name not in known.STRUCTURE


def _decorated(name: str, decoration: str) -> str:
    accent = re.fullmatch(r"\\(\w+)\{(.*)\}", name)
    if decoration == "mathbb" and accent and accent[1] in known.ACCENTS.values():
        return rf"\{accent[1]}{{{_decorated(accent[2], decoration)}}}"
    return rf"\{decoration}{{{name}}}"


def bold(name: str) -> str:
    """The accent goes outside, so that \\hat{\\mathbf{x}} and \\mathbf{\\hat{x}} are one name."""
    accent = re.fullmatch(r"\\(\w+)\{(.*)\}", name)
    if accent and accent[1] in known.ACCENTS.values():
        return rf"\{accent[1]}{{{bold(accent[2])}}}"
    if accent and accent[1] == "mathrm" and len(accent[2]) == 1 and accent[2] not in "Td":
        return rf"\boldsymbol{{{name}}}"
    if accent or name in (r"\top", r"\ast", r"\infty"):
        return name
    return rf"\boldsymbol{{{name}}}" if name.startswith("\\") else rf"\mathbf{{{name}}}"


class _Tokenizer:
    def __init__(self, text: str) -> None:
        self.source = text
        self.raw: list[tuple[str, int, int]] = []
        for match in _RAW.finditer(text):
            if _PLACING.match(match[0]):
                continue
            spelled = _spelled_out(match[0])
            for piece in [each[0] for each in _RAW.finditer(spelled)] if spelled else (match[0],):
                self.raw.append((known.ALIASES.get(piece, piece), match.start(), match.end()))
            if len(self.raw) > MOST_TOKENS:
                raise Unread(f"the formula is past the limit of {MOST_TOKENS} tokens", 0, len(text))
        self.at = 0
        self.depth = 0

    def all(self) -> list[Token]:
        found: list[Token] = []
        while self.at < len(self.raw):
            self.read_into(found)
        return found

    def peek(self) -> str:
        return self.raw[self.at][0] if self.at < len(self.raw) else ""

    @property
    def reached(self) -> int:
        return self.raw[self.at - 1][2]

    def argument(self, rest_of_group: bool = False) -> list[Token]:
        """The tokens of one argument, without its braces."""
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise Unread(f"the formula is past the nesting limit of {DEEPEST_NESTING}", 0, len(self.source))
        found: list[Token] = []
        if self.peek() == "{" or rest_of_group:
            self.at += not rest_of_group
            open_groups = 0
            while self.peek() and (open_groups or self.peek() != "}"):
                open_groups += (self.peek() == "{") - (self.peek() == "}")
                self.read_into(found)
            self.at += bool(self.peek()) and not rest_of_group
        elif self.peek():
            self.read_into(found)
        self.depth -= 1
        return found if len(found) > 2 else [token for token in found if token.kind != "gap"]

    def skip_argument(self) -> str:
        """The source of one argument, which need not be mathematics."""
        if self.peek() != "{":
            self.at += bool(word := self.peek())
            return word
        start, open_groups = self.raw[self.at][2], 0
        while self.peek():
            open_groups += (self.peek() == "{") - (self.peek() == "}")
            self.at += 1
            if not open_groups:
                return self.source[start : self.raw[self.at - 1][1]]
        return self.source[start:]

    def read_into(self, found: list[Token]) -> None:
        text, start, end = self.raw[self.at]
        self.at += 1
        if text in known.SIGNS:
            _add_sign(found, Token("sign", known.SIGNS[text], start, end))
        elif text in ("_", "^") and found and found[-1].kind == "sign":
            found[-1] = _annotated(found[-1], self.skip_argument(), found[-1].start, self.reached)
        elif text in ("{,}", r"\,") and _THOUSANDS.match(self.source, start):
            found[-1:] = [token._replace(end=end) for token in found[-1:]]
        elif text in "123456789" and (number := _ROUND_NUMBER.match(self.source, start)):
            while self.peek() and self.reached < number.end():
                self.at += 1
            found.append(Token("digit", number[0].replace(",", ""), start, number.end()))
        elif text == r"\%" and found and found[-1].kind == "digit":
            _with_exponent(found, -2, end)
        elif found and found[-1].kind == "digit" and (power := _EXPONENT.match(self.source, start)):
            while self.peek() and self.reached < power.end():
                self.at += 1
            _with_exponent(found, int(power[1]), power.end())
        elif text in (":=", "=:"):
            found.append(Token("sign", text, start, end))
        elif text in known.LETTERS or (len(text) == 1 and text.isascii() and text.isalpha()):
            found.append(Token("name", text, start, end))
        elif text in "0123456789":
            found.append(Token("digit", text, start, end))
        elif text in known.TIMES:
            found.append(Token("times", known.TIMES[text], start, end))
        elif (text.isascii() and text.isalpha()) or text == r"\Pr":
            found.append(_word(text.lstrip("\\"), start, end))
        elif _width(text) is not None:
            self.space(found, text, start)
        elif text[0] == "\\":
            self.command(found, text.rstrip("*") if len(text) > 2 else text, start)
        else:
            found.append(Token("", r"\dots" if text.count(".") > 1 else text, start, end))

    def space(self, found: list[Token], text: str, start: int) -> None:
        width = _width(text) or 0
        while (more := _width(self.peek())) is not None:
            width += more
            self.at += 1
        if found and found[-1].text == "," and width > 0:
            found[-1] = found[-1]._replace(note="wide")
            return
        if found and width >= _SPACED and (found[-1].kind in ("name", "digit") or found[-1].text in ("}", r"\dots")):
            found[-1] = found[-1]._replace(note="spaced")
        if width >= _GAP or (width >= 2 * _SPACED and _NUMBER_OF_A_ROW.match(self.source, self.reached)):
            found.append(Token("gap", r"\quad", start, self.reached))

    def command(self, found: list[Token], text: str, start: int) -> None:
        if (
            text in known.SIZES
            and self.peek() == "{"
            and "}" in (each[0] for each in self.raw[self.at + 2 : self.at + 3])
        ):
            found += [each._replace(start=start, end=self.reached) for each in self.argument()]
        elif text in known.BOLD or text in known.FONTS or text in known.ACCENTS:
            found += self.decorated(text, start)
        elif text in known.UPRIGHT or text in known.TRANSPARENT:
            found += self.upright(text, start)
        elif text in known.TEXT:
            words = _BLANKS.sub(" ", self.skip_argument())

            if _WORD.fullmatch(words) and words.lower() not in _CONNECTIVES and not self.is_remark(found):
                found.append(_word(words, start, self.reached))
            elif words.strip(" .").lower() in ("const", "constant", "constants"):
                found.append(_word("const", start, self.reached))
            elif words.strip(" .,~"):
                del found[len(found) - (bool(found) and found[-1].kind == "gap") :]
                found.append(Token("words", words.strip(" .,~"), start, self.reached))
        elif text in known.IGNORED_WITH_ARGUMENT:
            self.skip_argument()
            self.unwrap_words()
            if self.peek() == "{" and any(each[0] in "+-" for each in self.raw[self.at + 1 : self.at + 2]):
                found += self.argument()  # a term is coloured together with its sign
        elif text in (r"\left", r"\right"):
            if self.peek() in ("|", r"\|", ".", "<", ">"):
                fence = {"<": r"\langle", ">": r"\rangle", ".": text + "."}.get(self.peek(), self.peek())
                self.at += 1
                found.append(Token("", fence, start, self.reached, text[1:]))
            elif self.peek() in ("(", ")", "[", "]", r"\{", r"\}", r"\langle", r"\rangle"):
                self.at += 1
                found.append(Token("", self.raw[self.at - 1][0], start, self.reached, text[1:]))
        elif text in known.TRANSPOSES:
            is_raised = "".join(token.text for token in found[-2:]).endswith(("^", "^{"))
            found += [Token("", "^", start, self.reached)] * (not is_raised)
            found.append(Token("name", r"\top", start, self.reached))
        elif text == r"\N":
            is_law = self.peek() in ("(", r"\left", r"\big", r"\Big", r"\bigl", r"\Bigl")
            found.append(Token("name", r"\mathcal{N}" if is_law else r"\mathbb{N}", start, self.reached))
        elif text in known.FENCES and self.peek() == "{":
            bar = Token("", known.FENCES[text], start, start + len(text), "left")
            inner = self.argument()
            found += [bar, *inner, bar._replace(start=self.reached - 1, end=self.reached, note="right")]
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            found += self.stacked(text, start)
        elif text.startswith((r"\begin", r"\end")) and text.endswith("}"):
            kind, name = "begin" if text[1] == "b" else "end", text[text.index("{") + 1 : -1].rstrip("*")
            if kind == "begin" and name in ("array", "alignat", "alignedat"):
                self.skip_argument()
            if name not in known.LAYOUTS:
                found.append(Token(kind, name, start, self.reached))
        elif text[1:] in known.OPERATORS:
            found.append(_word(text[1:], start, self.reached))
        elif text in known.COMMAND_OPERATORS:
            found.append(Token("operator", text[1:], start, self.reached))
        elif text not in known.IGNORED:
            kind = "name" if is_macro(text) else ""
            found.append(Token(kind, r"\\" if text.startswith("\\\\") else text, start, self.reached))

    def unwrap_words(self) -> None:
        """Braces that only give words a colour do not keep them from being a remark."""
        opening = self.at
        if self.peek() == "{" and any(each[0] in known.TEXT for each in self.raw[opening + 1 : opening + 2]):
            self.at += 2
            self.skip_argument()
            if self.peek() == "}":
                del self.raw[self.at], self.raw[opening]
            self.at = opening

    def is_remark(self, found: list[Token]) -> bool:
        """Whether what was just read ends its row, and is set apart from a finished term before it."""
        before = list(dropwhile(lambda token: token.text in (r"\quad", "&"), reversed(found[-4:])))
        is_apart = bool(before) and before[0] is not found[-1]
        is_finished = is_apart and before[0].kind not in ("sign", "times") and before[0].text not in ("+", "-", r"\\")
        return is_finished and (self.peek() in ("", r"\\") or self.peek()[5:-1].rstrip("*") in known.LAYOUTS)

    def decorated(self, command: str, start: int) -> list[Token]:
        inner = self.argument(rest_of_group=command in (r"\bf", r"\cal"))
        while len(inner) == 3 and (inner[0].text, inner[2].text) == ("{", "}"):  # as a macro leaves them
            inner = inner[1:2]
        if command in known.BOLD:
            inner = [
                token._replace(kind="name", text=bold(token.text))
                if token.kind == "name" or (len(inner) == 1 and token.text in ("0", "1"))
                else token
                for token in inner
            ]
        elif inner and inner[0].kind in ("name", "digit"):
            decoration = known.FONTS.get(command) or known.ACCENTS[command]
            if all(token.kind == "name" for token in inner):
                inner = [inner[0]._replace(text=" ".join(token.text for token in inner))]
            elif inner[1:] and inner[1].text not in ("_", "^"):
                return self.applied(command, start, inner)
            elif decoration == "bar" and any(token.text == "^" for token in inner):
                return self.applied(command, start, inner)  # a mean of squares is not the square of a mean
            inner[0] = inner[0]._replace(kind="name", text=_decorated(inner[0].text, decoration))
        else:
            return self.applied(command, start, inner)
        return [inner[0]._replace(start=start, end=self.reached)] if len(inner) == 1 else inner

    def applied(self, command: str, start: int, inner: list[Token]) -> list[Token]:
        """A command over more than a letter, as a macro that is not known."""
        opening, closing = Token("", "{", start, start), Token("", "}", self.reached - 1, self.reached)
        return [Token("name", command, start, start), opening, *inner, closing]

    def upright(self, command: str, start: int) -> list[Token]:
        inner = self.argument(rest_of_group=command in (r"\rm", r"\sf"))
        word = "".join(_LETTERS_OF_A_WORD.sub(r"\1", token.text) for token in inner)
        if command in known.UPRIGHT and _WORD.fullmatch(word):
            return [_word(word, start, self.reached)]
        return [inner[0]._replace(start=start, end=self.reached)] if len(inner) == 1 else inner

    def stacked(self, command: str, start: int) -> list[Token]:
        before = self.at
        note = self.skip_argument()
        base = self.argument()
        if len(base) == 1 and base[0].kind == "sign":
            return [_annotated(base[0], note, start, self.reached)]
        if command != r"\underset" or not base or base[-1].kind != "operator":
            return base if command != r"\underset" and len(base) > 1 else self.applied(command, start, base)
        after, self.at = self.at, before
        below = self.argument()
        self.at = after
        mark, opening, closing = (Token("", text, start, self.reached) for text in "_{}")
        return [base[0]._replace(start=start), *base[1:], mark, opening, *below, closing]


def _with_exponent(found: list[Token], exponent: int, end: int) -> None:
    """12.5% is 0.125 and 3e-4 is 0.0003, so that each shows the same digits."""
    written = list(takewhile(lambda token: token.kind == "digit" or token.text == ".", reversed(found)))[::-1]
    whole, _, decimals = "".join(token.text for token in written).partition(".")
    value = Decimal(f"{whole or 0}.{decimals.replace('.', '')}e{exponent}")
    found[-len(written) :] = [Token("digit", f"{value:f}", written[0].start, end)]


def _width(text: str) -> float | None:
    if text in known.SPACES:
        return known.SPACES[text]
    return float(skip[2]) * known.UNITS.get(skip[3], 0) if (skip := _SKIP.match(text)) else None


def _spelled_out(text: str) -> str | None:
    if text.isascii():
        return known.SHORTHANDS.get(text)
    return None if text in known.ALIASES else as_latex(text)


def _word(word: str, start: int, end: int) -> Token:
    if operator := known.OPERATORS.get(word.lower()):
        # The exponential law is capitalised; the function is not.
        if word != "Exp":
            return Token("operator", operator, start, end)
    return Token("name", rf"\mathrm{{{word}}}", start, end)


def _annotated(sign: Token, note: str, start: int, end: int) -> Token:
    if note.strip() == "?":
        return Token("sign", "other", start, end, note)
    defines = sign.text == "=" and re.search(r"def|\\Delta|\\triangle", note) and "ref" not in note
    return Token("sign", ":=" if defines else sign.text, start, end, note)


def _add_sign(found: list[Token], sign: Token) -> None:
    closes_angle = bool(found) and found[-1].text == ">" and found[-1].end < sign.start  # <x, y> = 0
    if found and not closes_angle and (both := _SIGN_PAIRS.get((found[-1].text, sign.text))):
        sign = Token("sign", both, found.pop().start, sign.end)
    elif found and found[-1].text == r"\not":
        sign = Token("sign", "other", found.pop().start, sign.end)
    found.append(sign)
