"""Pages as plain LaTeX, which needs only the base packages."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from importlib.resources import files
from itertools import pairwise

from derivations.check.results import StepResult

from .. import page as p
from ..mathml import is_plain_mathematics
from .layout import Conclusion, arranged, blocks, breadth, citations, citing, spaced_pieces
from .remarks import account, proviso, remark, sentence, verdict_words

# By number where the base fonts have the character, so that no other font is called for.
_ESCAPES = {character: rf"\{character}" for character in "%&#"} | {
    **{character: rf"\texttt{{\char{ord(character)}}}" for character in '\\{}_^~<>|"`'},
    "$": r"\textup{\char36}",
}
_SYMBOL_NAMES = (
    "approx le ge times infty ne to leftarrow Rightarrow pm cdot perp in subset sim propto sum int nabla partial dots"
)
_SYMBOLS = {"−": "-", "²": "^2", "³": "^3", "°": r"^\circ"} | {
    sign: f"\\{name}" for sign, name in zip("≈≤≥×∞≠→←⇒±·⊥∈⊂∼∝∑∫∇∂…", _SYMBOL_NAMES.split(), strict=True)
}
_GREEK_CAPITALS = ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega")
_LONG_INLINE = 30
_PENALTIES = (60, 100, 300)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0327"


def tex(pages: Sequence[p.Page], front: str = "", after: Callable[[p.Page], str] = lambda page: "") -> str:
    """A whole source file. `front` is LaTeX for its start, and `after` gives LaTeX for the end of each page."""
    body = "\n\n".join(f"{_section(page, pages)}\n{after(page)}" for page in pages)
    preamble = (files(__package__) / "preamble.tex").read_text("utf-8")
    return f"{preamble}\\begin{{document}}\n{front}\n{body}\n\\end{{document}}\n"


def text(words: str) -> str:
    """Plain text, with formulas between dollar signs. One that is not plain mathematics stays text too."""
    return "".join(
        _inline(run) if is_formula and is_plain_mathematics(run) else _escaped(f"${run}$" if is_formula else run)
        for run, is_formula in p.split_text(words)
    )


def _inline(latex: str) -> str:
    """TeX breaks a formula only at its signs, so a long list is also allowed to break at its commas."""
    return (
        "$"
        + (re.sub(r"(?<!\\), (?![^(]*\))", r",\\allowbreak ", latex) if breadth(latex) > _LONG_INLINE else latex)
        + "$"
    )


def _escaped(words: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", " ".join(words.splitlines()))))
    return re.sub(r"([-'])(?=\1)", r"\1{}", escaped)  # or TeX would join the pair into another character


def _character(character: str) -> str:
    if character.isspace():
        return " "
    if character.isascii():
        return _ESCAPES.get(character, character if character.isprintable() else " ")
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if character in "ßłŁøØæÆœŒ–—‘’“”" or (
        ord(character) < 0x180 and letter.isascii() and all(each in _ACCENTS for each in marks)
    ):
        return character
    name = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
    if name[:3] == ["GREEK", "SMALL", "LETTER"] and len(name) == 4 and name[3] != "OMICRON":
        return f"$\\{name[3].lower()}$"
    if name[:2] == ["GREEK", "CAPITAL"] and name[-1].title() in _GREEK_CAPITALS:
        return f"$\\{name[-1].title()}$"
    return f"${_SYMBOLS[character]}$" if character in _SYMBOLS else rf"\texttt{{[U+{ord(character):04X}]}}"


def _label(*names: str) -> str:
    return ":".join(name.encode("punycode").decode().replace("_", "+") for name in names)


def _section(page: p.Page, beside: Sequence[p.Page]) -> str:
    def link(name: str, label: str, words: str) -> str:
        return rf"\hyperref[{label}]{{{text(words)}}}" if any(each.name == name for each in beside) else text(words)

    parts = [rf"\section{{{_heading(page.title)}}}\label{{{_label(page.name)}}}"]
    cited = citations(beside)
    for place, (before, block) in enumerate(pairwise([None, *blocks(page)])):
        if isinstance(before, p.Prose) and not isinstance(block, p.Prose | p.Heading):
            parts.append(r"\nobreak")  # a sentence stays with what it introduces
        match block:
            case p.Heading(words):
                parts.append(rf"\subsection*{{{text(words)}}}")
            case p.Prose(words):
                parts.append(text(words))
            case p.Givens(sentences):
                parts.append(rf"\given{{{text(' '.join(sentences))}}}")
            case p.Chain(rows):
                parts.append(_chain(rows))
            case p.Fact(words, reason, result):
                how = rf"{text(account(reason, result))}{_verdict(result)}"
                parts.append(rf"\fact{{{text(sentence(words))}}}{{{how}}}")
            case Conclusion(p.Result(name, words, latex) as found, rows):
                body = (_chain(rows) if rows else _formula(latex)) + text(proviso(found))
                labels = ((_label(each.page.name, "use", str(each.place)), each) for each in citing(page, name, cited))
                users = ", ".join(
                    rf"{link(each.page.name, label, each.page.title)} (page~\pageref{{{label}}})"
                    for label, each in labels
                )
                used = rf"\par{{\footnotesize Used in: {users}.}}" if users else ""
                anchor = rf"\phantomsection\label{{{_label(page.name, name)}}}"
                parts.append(rf"\result{{{anchor}\textbf{{Result.}} {text(sentence(words))}{body}{used}}}")
            case p.Use(source, title, name, words, latex):
                home = link(source, _label(source, name), title)
                anchor = rf"\phantomsection\label{{{_label(page.name, 'use', str(place))}}}"
                parts.append(rf"{anchor}From \emph{{{home}}}: {text(sentence(words))}{_formula(latex)}")
    return "\n\n".join(parts)


def _verdict(step: StepResult) -> str:
    return rf"\quad\{'flag' if step.verdict.is_flagged else 'verdict'}{{{verdict_words(step)}}}"


def _heading(title: str) -> str:
    bookmark = "".join(
        character for character in title if character.isascii() and (character.isalnum() or character in " -',:")
    )
    return rf"\texorpdfstring{{{text(title)}}}{{{bookmark}}}"


def _breakable(latex: str) -> str:
    return "%\n".join(rf"\piece{{{_PENALTIES[rank]}}}{{{piece}}}" for piece, rank in spaced_pieces(latex))


def _formula(latex: str) -> str:
    return rf"\formula{{{_breakable(latex)}}}" if latex else ""


def _chain(rows: tuple[p.Row, ...]) -> str:
    arrangement = arranged(rows)
    lines = [
        r"\begin{chain}\stepcounter{equation}%",
        *(rf"\widen{{{each.left}}}%" for each in arrangement if each.left),
    ]
    for position, (above, left, right, row) in enumerate(arrangement):
        if position and position in (1, len(rows) - 1):  # so that no page has just one row of a chain
            lines.append(r"\nobreak")
        lines += [rf"\wholerow{{{_breakable(above)}}}"] if above else []
        why = rf"{text(row.reason)}{_verdict(row.result)}"
        number = r"(\theequation)" if row is rows[-1] else ""
        lines.append(rf"\row{{{left}}}{{{_breakable(right)}}}{{{why}}}{{{number}}}")
        if note := remark(row.result):
            lines.append(rf"\remark{{{text(note)}}}")
    return "\n".join([*lines, r"\end{chain}"])
