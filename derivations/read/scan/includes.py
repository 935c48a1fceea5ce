"""The ways in which a Markdown page names another file whose text stands in its place."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from .files import MARKDOWN_SUFFIXES, Files
from .project import Project, site_of

IMPORT = re.compile(r"""^import +(?P<component>[A-Z]\w*) +from +["'](?P<name>[^"'\n]+\.mdx?)["']""", re.MULTILINE)
_OPTION = re.compile(r"^[ \t>]*:?([\w-]+):[ \t]*(.*?)[ \t]*$", re.MULTILINE)
_MAY_INCLUDE = re.compile(r"(?:[{<%#-] ?include|\bchild *[=:]|^import +[A-Z])[^\n]*", re.MULTILINE)
_FILE_NAME = re.compile(r"[\w.+-]+\.\w+")


class Included(NamedTuple):
    name: str
    tool: str = ""  # "quarto" and "jekyll" have their own rules for where to look
    options: str = ""  # of MyST's directive

    def places(self, project: Project) -> list[Path]:
        if not project.open or project.root is None:
            return []
        page, part = project.open[0].parent, project.open[-1].parent
        site = project.files.once(site_of, page)
        if self.name.startswith("/"):
            return [(site or project.root) / self.name.lstrip("/")]
        folders = {"quarto": (page, part), "jekyll": ((site or project.root) / "_includes",)}
        return [folder / self.name for folder in folders.get(self.tool, (part, page))]

    @property
    def is_code(self) -> bool:
        return not {"literal", "code", "lang", "language"}.isdisjoint(dict(_OPTION.findall(self.options)))

    def span(self, text: str) -> tuple[int, int]:
        """The stretch of the file's text that is taken."""
        options = {key: value.strip("\"'") for key, value in _OPTION.findall(self.options)}
        starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
        first, last = (options.get(key, "") for key in ("start-line", "end-line"))
        taken = starts[_integer(first) : None if (stop := _integer(last)) is None else stop + (stop >= 0)]
        start, end = (taken[0], taken[-1]) if taken else (0, 0)
        if (mark := options.get("start-after")) and (found := text.find(mark, start, end)) >= 0:
            start = text.find("\n", found) + 1 or end
        if (mark := options.get("end-before")) and (found := text.find(mark, start, end)) >= 0:
            end = text.rfind("\n", 0, found) + 1
        return start, end


def _integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else None


def names_in(text: str) -> list[str]:
    """The names, without their folders, of the files that a page may include."""
    return [name for line in _MAY_INCLUDE.findall(text) for name in _FILE_NAME.findall(line)]


def pages_by_name(files: Files, folder: Path, deep: bool) -> dict[str, list[Path]]:
    """For the name of a file, the pages here that may include it."""
    pages: defaultdict[str, list[Path]] = defaultdict(list)
    for path in files.documents(folder, deep):
        if path.suffix.lower() in MARKDOWN_SUFFIXES:
            for name in dict.fromkeys(names_in(files.skim(path))):
                pages[name].append(path)
    return dict(pages)
