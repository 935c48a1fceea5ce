"""Pages as HTML."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import count

from .. import page as p
from ..mathml import mathml
from ..web import shell
from ..web.shell import badge, text
from .layout import Conclusion, arranged, blocks, spaced_pieces, users_of
from .remarks import account, proviso, remark, sentence


def html(pages: Sequence[p.Page]) -> str:
    """One file that works offline."""
    body = "\n".join(article(page, pages, lambda name: "") for page in pages)
    return shell.document(pages[0].title, body)


def article(page: p.Page, beside: Sequence[p.Page], address: Callable[[str], str], prefix: str = "") -> str:
    """`address` gives the file that holds each of the pages `beside` it, to which results are linked.

    `prefix` stands before the title and the number of each equation.
    """
    numbers = (f"{prefix}{number}" for number in count(1))
    parts = [f'<h1 id="{escape(page.name)}">{text(f"{prefix} {page.title}".strip())}</h1>']

    def link(name: str, anchor: str, words: str) -> str:
        is_here = any(each.name == name for each in beside)
        return f'<a href="{escape(address(name))}#{escape(anchor)}">{text(words)}</a>' if is_here else text(words)

    for block in blocks(page):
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
                users = ", ".join(link(each.name, each.name, each.title) for each in users_of(page, name, beside))
                used = f'<p class="place">Used in: {users}.</p>' if users else ""
                parts.append(
                    f'<div class="result" id="{escape(page.name)}--{escape(name)}">'
                    f"<p><b>Result.</b> {text(sentence(words))}</p>"
                    f"{statement}{provided}{used}</div>"
                )
            case p.Use(source, title, name, words, latex):
                cited = link(source, f"{source}--{name}", title)
                parts.append(f"<p>From <i>{cited}</i>: {text(sentence(words))}</p>{_formula(latex)}")
    return "\n".join(["<article>", *parts, "</article>"])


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
