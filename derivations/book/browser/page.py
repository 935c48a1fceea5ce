"""The files of the page."""

import json
from html import escape
from importlib.resources import files
from string import Template

from derivations.report.web import shell

from ..frame import CHECKER, framed

_FOLDER = "checker"
_POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; font-src 'self' data:; img-src data:"
)
_HEAD = (
    f'<link rel="stylesheet" href="{_FOLDER}/temml/Temml-Local.css">\n'
    f'<link rel="stylesheet" href="{_FOLDER}/checker.css">\n'
    f'<script type="module" src="{_FOLDER}/checker.js"></script>'
)
_NOT_FETCHED_BY_PYTHON = (".mjs", ".css", ".woff2", "LICENSE")  # the progress bar cannot count these
EXAMPLES = {
    "variance.md": "The sample variance (Markdown)",
    "gradient.tex": "A lost transpose (LaTeX)",
    "noise.md": "A missing hypothesis (Markdown)",
}


def example(name: str) -> str:
    return _own(f"examples/{name}")


def checker(runtime: dict[str, bytes]) -> dict[str, str | bytes]:
    size = sum(len(content) for name, content in runtime.items() if not name.endswith(_NOT_FETCHED_BY_PYTHON))
    body = Template(_own("checker.html")).substitute(
        size=size,
        megabytes=round(sum(map(len, runtime.values())) / 1e6),
        examples="".join(f'<option value="{name}">{escape(title)}</option>' for name, title in EXAMPLES.items()),
    )
    own: dict[str, str | bytes] = {
        "checker.css": shell.font_rule("formulas.woff") + shell.rules("site", "report") + _own("checker.css"),
        "formulas.woff": shell.font(None),
        "examples.js": f"export default {json.dumps({name: example(name) for name in EXAMPLES}, indent=2)};\n",
        **{name: _own(name) for name in ("checker.js", "engine.js", "worker.js")},
    }
    page = shell.document("Check a text in your browser", framed(CHECKER, body, True), _HEAD, _POLICY)
    return {CHECKER: page, **{f"{_FOLDER}/{name}": content for name, content in (own | runtime).items()}}


def _own(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")
