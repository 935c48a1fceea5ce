"""The `[tool.derivations]` table of a project's pyproject.toml."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from derivations.read.scan import UnreadableFile
from derivations.read.scan.files import read_text

_KEYS = ("exclude", "macro-files", "givens")


class BadSettings(Exception):
    def __init__(self, file: Path, message: str) -> None:
        super().__init__(message)
        self.file = file


@dataclass(frozen=True)
class Settings:
    root: Path | None = None  # the folder of the pyproject.toml
    exclude: tuple[str, ...] = ()
    macro_files: tuple[Path, ...] = ()
    givens: tuple[str, ...] = ()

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
    for key, value in table.items():
        if key not in _KEYS:
            raise BadSettings(file, f"[tool.derivations] has no setting {key!r}: it has {', '.join(_KEYS)}")
        if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
            raise BadSettings(file, f"{key} in [tool.derivations] must be a list of strings")
        if any(character in entry for entry in value for character in "\0\b\f\r") or any(map(_lost_backslash, value)):
            raise BadSettings(file, f"{key} in [tool.derivations] lost a backslash: put LaTeX in 'single quotes'")
    macro_files = tuple((folder / name).resolve() for name in table.get("macro-files", ()))
    for path in macro_files:
        if not path.is_relative_to(folder):
            raise BadSettings(file, f"the macro file {path} lies outside the project")
    return Settings(folder, tuple(table.get("exclude", ())), macro_files, tuple(table.get("givens", ())))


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
