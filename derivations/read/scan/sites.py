"""The macros that a site's tool gives to every Markdown page: from its settings, headers and templates."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import tables
from .definitions import DEFINITION
from .document import UnreadableFile
from .files import Files
from .inputs import Inputs
from .macros import Macro, Macros
from .packages import presumed_macros
from .project import Project, folders_up, site_of

# In any folder from the project's root down to the page's. Later ones win.
_SETTINGS = (
    ".vscode/settings.json docusaurus.config.js docusaurus.config.ts book.toml mkdocs.yml _config.yml conf.py myst.yml"
    " _site.yml _output.yml _quarto.yml _quarto.yaml metadata.yml metadata.yaml _metadata.yml"
).split()
# What a site loads without naming it in its settings, by a mark of that kind of site.
_TEMPLATES = {
    "_layouts": ("_layouts/*.html", "_includes/**/*.html", "assets/js/*.js"),
    "_config.yml": ("_includes/**/*.html", "assets/js/*.js", "_static/**/*.js"),
    "conf.py": ("_static/**/*.js", "_templates/*.html"),
    "layouts": ("layouts/**/*.html",),
    "_bookdown.yml": ("index.Rmd",),
    ".obsidian": ("preamble.sty",),
}
_FILE_KEYS = (
    *("include-in-header", "include-before-body", "in_header", "before_body", "metadata-files", "extends"),
    "extra_javascript",
)
_MAY_DEFINE = re.compile(rf"\b(?:(?i:math|\w*macros)|{'|'.join(_FILE_KEYS)})['\"]?:|{DEFINITION.pattern}")
_NAMED_IN_CODE = re.compile(r"""["']([\w./-]{1,200}\.(?:tex|sty))["']|^macros *= *"([^"\n]{1,200})\"""", re.MULTILINE)
_LISTED = re.compile(r"^(\\[a-zA-Z]+):(.+)$", re.MULTILINE)  # the file of mdBook's KaTeX
_LIQUID = re.compile(r"\{%-? [^%\n]*%\}")  # TeX would take it for a comment
_LAYOUT = re.compile(r"^layout: *['\"]?([\w-]{1,100})", re.MULTILINE)


class Site(NamedTuple):
    macros: Macros
    looked_for: tuple[Path, ...]
    warnings: tuple[str, ...]


def site_around(files: Files, home: Path, root: Path) -> Site:
    """What holds for the pages in the folder `home`."""
    project, macros = Project(files, root), presumed_macros()
    for folder in reversed(folders_up(files, home)):
        if folder.is_relative_to(root):
            reader = Headers(project, macros, folder)
            macros.commands |= _agreed([_defined_in(project, path) for path in _templates(folder)])
            for name in _SETTINGS:
                if files.exists(folder / name):
                    reader.read(name, folder)
    return Site(macros.own(), tuple(project.looked_for), tuple(warning for _, warning in project.warnings))


def _templates(folder: Path) -> list[Path]:
    patterns = {pattern for mark, each in _TEMPLATES.items() if os.path.exists(folder / mark) for pattern in each}
    return sorted(path for pattern in patterns for path in folder.glob(pattern) if ".min." not in path.name)


def _defined_in(project: Project, path: Path) -> dict[str, Macro]:
    macros = presumed_macros()
    Headers(project, macros, path.parent).read(path.name, path.parent, needed=False)
    return macros.own().commands


def _agreed(each: list[dict[str, Macro]]) -> dict[str, Macro]:
    """Which template a page loads is not known, so a name with two meanings gets neither."""
    merged = {name: macro for defined in each for name, macro in defined.items()}
    disputed = {name for defined in each for name, macro in defined.items() if merged[name] != macro}
    return {name: macro for name, macro in merged.items() if name not in disputed}


class Headers:
    """Learns macros from settings of any kind, and from the files that they name."""

    def __init__(self, project: Project, macros: Macros, home: Path) -> None:
        self._project, self._macros, self._home = project, macros, home
        self._seen: dict[tuple[int, str], object] = {}  # YAML's aliases can repeat a node beyond all bounds

    def front_matter(self, text: str) -> None:
        if (layout := _LAYOUT.search(text)) and self._project.root:
            self.read(f"/_layouts/{layout[1]}.html", self._home, needed=False)
        if _MAY_DEFINE.search(text):
            try:
                self._walk(tables.from_yaml("\n" + text), self._home)
            except UnreadableFile as error:
                self._project.warn(f"its front matter {error}, so macros may be missing")
            self._definitions(text, self._home)  # YAML takes a `#1` after a space for a comment

    def read(self, name: str, folder: Path, needed: bool = True, what: str = "") -> None:
        """A name with a slash in front starts at the root of the site. `what` names the file in a warning."""
        site = self._project.files.once(site_of, self._home) or self._home
        places = [site / name[1:]] if name.startswith("/") else [folder / name, site / name, site / "docs" / name]
        what = what or f"the file {name}, which may hold macros,"
        for path, text in self._project.read(places, what if needed else None):
            try:
                self._learn(path, text)
            except UnreadableFile as error:
                self._project.warn(f"{what} {error}")

    def markup(self, text: str, folder: Path) -> None:
        """HTML, JavaScript or LaTeX."""
        for table in tables.in_javascript(text):
            self._macros.commands |= tables.macros_of(table)
        self._definitions(text, folder)

    def _definitions(self, text: str, folder: Path) -> None:
        if DEFINITION.search(text) or "\\input" in text or "\\usepackage" in text:
            Inputs(self._project, (folder,)).learn(_LIQUID.sub("", text), self._macros)

    def _learn(self, path: Path, text: str) -> None:
        if path.suffix in (".yml", ".yaml"):
            self._walk(tables.from_yaml(text) if _MAY_DEFINE.search(text) else None, path.parent)
        elif path.suffix == ".py":
            self._walk(tables.from_python(text), path.parent)
        elif path.suffix != ".toml":
            self._macros.commands |= tables.macros_of(dict(_LISTED.findall(text)))
            self.markup(text, path.parent)
        if path.suffix in (".py", ".toml"):
            for found in _NAMED_IN_CODE.finditer(text):
                self.read(found[1] or found[2], path.parent, needed=False)

    def _walk(self, node: object, folder: Path, key: str = "") -> None:
        if isinstance(node, str):
            if key in _FILE_KEYS and "://" not in node:
                self.read(node, folder)
            else:
                self.markup(node, folder)
        elif (id(node), key) not in self._seen:
            self._seen[id(node), key] = node
            if isinstance(node, dict) and _is_table(key, node):
                self._macros.commands |= tables.macros_of(node)
            else:
                for inner_key, inner in _entries(node, key):
                    self._walk(inner, folder, inner_key)


def _is_table(key: str, node: dict[object, object]) -> bool:
    return key.lower().endswith("macros") or (key == "math" and any(str(name).startswith("\\") for name in node))


def _entries(node: object, key: str) -> Iterator[tuple[str, object]]:
    """The items of a list, and the `file` of an include, keep the key above them."""
    if isinstance(node, list):
        yield from ((key, item) for item in node)
    elif isinstance(node, dict):
        # A page is read as its HTML is, where the formats of a book disagree.
        for name, value in sorted(node.items(), key=lambda entry: "html" in str(entry[0])):
            yield key if name in ("file", "path") and key in _FILE_KEYS else str(name), value
