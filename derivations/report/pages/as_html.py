"""Pages as HTML."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import count

from .. import page as p
from ..mathml import mathml
from ..web import shell
from ..web.shell import badge, text
from .layout import Citation, Conclusion, arranged, blocks, citations, citing, further, spaced_pieces
from .remarks import account, proviso, remark, sentence


def html(pages: Sequence[p.Page]) -> str:
    """One file that works offline."""
    body = "\n".join(article(page, pages, lambda name: "") for page in pages)
    return shell.document(pages[0].title, f"<main>{body}</main>", shell.own_style(body))


def article(page: p.Page, beside: Sequence[p.Page], address: Callable[[str], str], numbered: bool = False) -> str:
    """`address` gives the file that holds each of the pages `beside` it, to which results are linked.

    With `numbered`, the place of a page among those stands before its title and the number of each equation.
    """
    prefixes = {each.name: f"{number}." * numbered for number, each in enumerate(beside, 1)}
    prefix, cited = prefixes[page.name], citations(beside)
    numbers = (f"{prefix}{number}" for number in count(1))
    parts = [f'<h1 id="{escape(page.name)}">{text(f"{prefix} {page.title}".strip())}</h1>']

    def link(name: str, anchor: str, words: str) -> str:
        return (
            f'<a href="{escape(address(name))}#{escape(anchor)}">{text(words)}</a>' if name in prefixes else text(words)
        )

    def step(citation: Citation) -> str:
        name = citation.page.name
        equation = f" ({prefixes[name]}{citation.equation})" if citation.equation else ""
        return link(name, f"{name}--use-{citation.place}", citation.page.title + equation)

    for place, block in enumerate(blocks(page)):
        match block:
            case p.Heading(words):
                parts.append(f"<h2>{text(words)}</h2>")
            case p.Prose(words):
                parts.append(f"<p>{text(words)}</p>")
            case p.Givens(sentences):
                parts.append(f'<p class="givens">{text(" ".join(sentences))}</p>')
            case p.Chain(rows):
                parts.append(_chain(rows, next(numbers)))
            case p.Fact(words, reason, result):
                how = f'<span class="reason">{text(account(reason, result))} {badge(result)}</span>'
                parts.append(f'<p class="fact"><span>{text(sentence(words))}</span> {how}</p>')
            case Conclusion(p.Result(name, words, latex) as found, rows):
                provided = f"<p>{text(proviso(found))}</p>" if proviso(found) else ""
                statement = _chain(rows, next(numbers)) if rows else _formula(latex)
                used = _used(citing(page, name, cited), cited, step)
                parts.append(
                    f'<div class="result" id="{escape(page.name)}--{escape(name)}">'
                    f"<p><b>Result.</b> {text(sentence(words))}</p>"
                    f"{statement}{provided}{used}</div>"
                )
            case p.Use(source, title, name, words, latex):
                parts.append(
                    f'<div class="use" id="{escape(page.name)}--use-{place}">'
                    f"<p>From <i>{link(source, f'{source}--{name}', title)}</i>: {text(sentence(words))}</p>"
                    f"{_formula(latex)}</div>"
                )
    return "\n".join(["<article>", *parts, "</article>"])


def _used(direct: Sequence[Citation], among: Sequence[Citation], link: Callable[[Citation], str]) -> str:
    groups = (("Used in", direct), ("That leads on to", further(direct, among)))
    said = " ".join(f"{words}: {', '.join(map(link, group))}." for words, group in groups if group)
    return f'<p class="place">{said}</p>' if said else ""


def _breakable(latex: str) -> str:
    return "".join(mathml(rf"\displaystyle {piece.latex}") for piece in spaced_pieces(latex))


def _formula(latex: str) -> str:
    return f'<div class="formula">{_breakable(latex)}</div>' if latex else ""


def _chain(rows: tuple[p.Row, ...], number: str) -> str:
    cells = []
    for above, left, right, row in arranged(rows):
        cells += [f'<div class="whole">{_breakable(above)}</div>'] if above else []
        tag = f"({number})" if row is rows[-1] else ""
        cells.append(
            f'<div class="lhs">{left and _breakable(left)}</div><div class="rhs">{_breakable(right)}'
            f'<span class="reason">{text(row.reason)}</span></div>'
            f'<div class="mark">{badge(row.result)} <span class="number">{tag}</span></div>'
        )
        if note := remark(row.result):
            cells.append(f'<p class="remark">{text(note)}</p>')
    return "\n".join(['<div class="chain">', *cells, "</div>"])
