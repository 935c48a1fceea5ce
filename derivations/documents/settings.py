"""The `[tool.derivations]` table of a project's pyproject.toml."""

from collections.abc import Callable, Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from derivations.check.results import GRAVEST_FIRST, Verdict
from derivations.read.scan import UnreadableFile
from derivations.read.scan.files import read_text
from derivations.records import record
from derivations.report.codes import CODES


class BadSettings(Exception):
    def __init__(self, file: Path, message: str) -> None:
        super().__init__(message)
        self.file = file


@record
class Settings:
    root: Path | None = None  # the folder of the pyproject.toml
    exclude: tuple[str, ...] = ()
    macro_files: tuple[Path, ...] = ()
    givens: tuple[str, ...] = ()
    conventions: tuple[tuple[str, bool], ...] = ()
    ignore: tuple[str, ...] = ()  # codes of findings
    fail_on: Verdict = Verdict.REFUTED
    baseline: Path | None = None
    no_cache: bool = False
    watch: bool = False

    def excludes(self, path: Path) -> bool:
        """A pattern with a slash matches a path from the root; one without, a name at any depth."""
        if not self.exclude or self.root is None:
            return False
        path = path.parent.resolve() / path.name
        parts = path.relative_to(self.root).parts if path.is_relative_to(self.root) else ()
        paths = ["/".join(parts[: count + 1]) for count in range(len(parts))]
        for pattern in self.exclude:
            pattern = pattern.rstrip("/")
            names, pattern = paths if "/" in pattern else parts, pattern.removeprefix("./").removeprefix("/")
            if any(fnmatchcase(name, form) for name in names for form in (pattern, pattern.replace("**/", ""))):
                return True
        return False


def settings_in(folder: Path) -> Settings | None:
    """The settings that start at this resolved folder, or None if those of the folder above hold here too."""
    file = folder / "pyproject.toml"
    table = _table(file) if file.is_file() else None
    if table is None:
        return Settings() if (folder / ".git").exists() or folder == folder.parent else None
    if not isinstance(table, dict):
        raise BadSettings(file, "tool.derivations must be a table")
    try:
        return Settings(folder, **{key.replace("-", "_"): _value(key, value, folder) for key, value in table.items()})
    except ValueError as error:
        raise BadSettings(file, str(error)) from error


def settings_over(path: Path) -> Settings:
    """Those that hold for this file or folder. Raises `BadSettings`."""
    folder = (path if path.is_dir() else path.parent).resolve()
    return next(filter(None, map(settings_in, (folder, *folder.parents))))


def _value(key: str, value: object, root: Path) -> Any:
    if key not in _READERS:
        raise ValueError(f"[tool.derivations] has no setting {key!r}: it has {', '.join(_READERS)}")
    try:
        return _READERS[key](value, root)
    except ValueError as error:
        raise ValueError(f"{key} in [tool.derivations] {error}") from error


def _texts(value: object, root: Path) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
        raise ValueError("must be a list of strings")
    if any(character in entry for entry in value for character in "\0\b\f\r") or any(map(_lost_backslash, value)):
        raise ValueError("lost a backslash: put LaTeX in 'single quotes'")
    return tuple(value)


def _codes(value: object, root: Path) -> tuple[str, ...]:
    codes = _texts(value, root)
    _require_known(codes, CODES)
    return codes


def _files(value: object, root: Path) -> tuple[Path, ...]:
    return tuple(_file(name, root) for name in _texts(value, root))


def _file(value: object, root: Path) -> Path:
    if not isinstance(value, str):
        raise ValueError("must be the name of a file")
    if not (path := (root / value).resolve()).is_relative_to(root):
        raise ValueError(f"names {path}, which lies outside the project")
    return path


def _switch(value: object, root: Path) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false")
    return value


def _verdict(value: object, root: Path) -> Verdict:
    if value not in GRAVEST_FIRST:
        raise ValueError(f"must be one of {', '.join(GRAVEST_FIRST)}")
    return Verdict(str(value))


def _conventions(value: object, root: Path) -> tuple[tuple[str, bool], ...]:
    from derivations.read.meaning.reading import Convention

    if not isinstance(value, dict) or not all(isinstance(holds, bool) for holds in value.values()):
        raise ValueError("must be a table of names, each true or false")
    _require_known(value, list(Convention))
    return tuple(sorted(value.items()))


def _require_known(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"has no {name!r}: it has {', '.join(known)}")


_READERS: dict[str, Callable[[object, Path], Any]] = {
    "exclude": _texts,
    "macro-files": _files,
    "givens": _texts,
    "conventions": _conventions,
    "ignore": _codes,
    "fail-on": _verdict,
    "baseline": _file,
    "no-cache": _switch,
    "watch": _switch,
}


def _lost_backslash(text: str) -> bool:
    """TOML reads "$\\theta$" as a tab and "heta", and "$\\nu$" as a line break and "u"."""
    return any(start in formula for formula in text.split("$")[1::2] for start in "\t\n")


def _table(file: Path) -> object:
    import tomllib

    try:
        text = read_text(file)
        tools = tomllib.loads(text).get("tool") if "derivations" in text else None
    except UnreadableFile as error:
        raise BadSettings(file, str(error)) from error
    except tomllib.TOMLDecodeError as error:
        advice = "; put LaTeX in 'single quotes'" if "\\" in str(error) or "hex" in str(error) else ""
        raise BadSettings(file, f"is not valid TOML: {error}{advice}") from error
    return tools.get("derivations") if isinstance(tools, dict) else None
