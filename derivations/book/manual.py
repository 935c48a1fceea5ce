"""The manual: README.md and docs/*.md as pages of the site, in the order of its index, docs/README.md."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from derivations.catalog import NAMES
from derivations.read.scan import Display, scan_text
from derivations.report.mathml import mathml
from derivations.report.web.markup import from_markdown

from .frame import CATALOGUE, MANUAL

_INDEX = "docs/README.md"
_LINK = re.compile(r"\]\(([^()#\s]+)")
_TITLE = re.compile(r"^# (.+)", re.MULTILINE)


class ManualPage(NamedTuple):
    file: str
    title: str
    body: str


def manual(root: Path) -> list[ManualPage]:
    """The index comes first. A page that it does not name is added to its end."""
    paths = [each.relative_to(root).as_posix() for each in (*root.glob("README.md"), *sorted(root.glob("docs/*.md")))]
    texts = {path: (root / path).read_text("utf-8") for path in paths}
    index = texts.pop(_INDEX, "# The manual\n")
    named = [path for link in _LINK.findall(index) if (path := _target(_INDEX, link)) in texts]
    if others := [path for path in texts if path not in named]:
        index += "\n## Other pages\n\n" + "".join(f"- [{_title(texts[path], path)}](../{path})\n" for path in others)
    files = {path: f"manual-{posixpath.basename(path).removesuffix('.md').lower()}.html" for path in texts}
    files |= {f"docs/catalog/{name}.md": f"{name}.html" for name in NAMES}
    files |= {"docs": MANUAL, _INDEX: MANUAL, "docs/catalog": CATALOGUE, "docs/catalog/README.md": CATALOGUE}
    files |= {path.relative_to(root).as_posix(): name for name, path in pictures(root).items()}
    ordered = {_INDEX: index, **{path: texts[path] for path in (*named, *others)}}
    return [
        ManualPage(files[path], _title(text, path), _body(text, partial(_address, root, files, path)))
        for path, text in ordered.items()
    ]


def pictures(root: Path) -> dict[str, Path]:
    """By their names in the site."""
    return {f"manual-{path.name}": path for path in sorted(root.glob("docs/images/*"))}


def _title(text: str, path: str) -> str:
    return found[1].replace("`", "") if (found := _TITLE.search(text)) else path


def _body(text: str, address: Callable[[str], str | None]) -> str:
    document = scan_text(text)
    displays = {block.formula for block in document.blocks if isinstance(block, Display)}
    formulas = {
        each.extent: f'<span class="wide">{mathml(each.text, True)}</span>' if each in displays else mathml(each.text)
        for each in document.formulas()
    }
    return from_markdown(document.sources[0].text, formulas, address)


def _target(page: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), link))


def _address(root: Path, files: dict[str, str], page: str, link: str) -> str | None:
    """A link to a file of the project that the site lacks is dropped. One to nothing stays, to be found as dead."""
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    target = _target(page, parts.path)
    if target in files:
        return parts._replace(path=files[target]).geturl()
    return None if (root / target).exists() else link
