"""The manual: README.md and docs/*.md, as pages of the site."""

import posixpath
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from derivations.catalog import NAMES
from derivations.read.scan import Display, Heading, scan_file
from derivations.report.mathml import mathml
from derivations.report.web.markup import from_markdown

CONTENTS = "index.html"


class ManualPage(NamedTuple):
    file: str
    title: str
    body: str


def manual(root: Path) -> list[ManualPage]:
    paths = [each.relative_to(root).as_posix() for each in (*root.glob("README.md"), *sorted(root.glob("docs/*.md")))]
    files = {path: f"manual-{posixpath.basename(path).removesuffix('.md').lower()}.html" for path in paths}
    files |= {f"docs/catalog/{name}.md": f"{name}.html" for name in NAMES}
    files |= dict.fromkeys(("docs", "docs/catalog", "docs/catalog/README.md"), CONTENTS)
    pages = []
    for path in paths:
        document = scan_file(root / path)
        displays = {block.formula for block in document.blocks if isinstance(block, Display)}
        formulas = {
            each.extent: f'<span class="wide">{mathml(each.text, True)}</span>'
            if each in displays
            else mathml(each.text)
            for each in document.formulas()
        }
        title = next((block.title for block in document.blocks if isinstance(block, Heading)), path)
        body = from_markdown(document.sources[0].text, formulas, partial(_address, root, files, path))
        pages.append(ManualPage(files[path], title, body))
    return pages


def _address(root: Path, files: dict[str, str], page: str, link: str) -> str | None:
    """A link to a file of the project that the site lacks is dropped. One to nothing stays, to be found as dead."""
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    target = posixpath.normpath(posixpath.join(posixpath.dirname(page), parts.path))
    if target in files:
        return parts._replace(path=files[target]).geturl()
    return None if (root / target).exists() else link
