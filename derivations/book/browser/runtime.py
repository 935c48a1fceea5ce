"""What the page runs on: Pyodide, a typesetter, and this package with the libraries that checking a text needs."""

import io
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import derivations

# The wheel must be built for the Python and the ABI of this release of Pyodide.
_PYODIDE = "pyodide@314.0.8"
_FLINT = "python-flint==0.9.0"
_PLATFORM = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
_TEMML = "temml@0.14.0"  # in place of math-core, which has no wheel for WebAssembly
_SERVED = {
    _PYODIDE: ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"),
    _TEMML: ("dist/temml.mjs", "dist/Temml-Local.css", "dist/Temml.woff2", "LICENSE"),
}
_PURE_LIBRARIES = ("markdown-it-py", "mdit-py-plugins", "mdurl", "pyyaml")
_LONGEST_FETCH = 300  # seconds


class MissingRuntime(Exception):
    pass


def runtime(downloads: Path) -> dict[str, bytes]:
    """The files to serve, by name. What the folder `downloads` lacks is fetched into it."""
    files = {}
    for package, members in _SERVED.items():
        with tarfile.open(_fetched(downloads / package, "npm", "pack", "--ignore-scripts", package)) as archive:
            for member in members:
                content = archive.extractfile(f"package/{member}")
                assert content is not None
                files[f"{package.partition('@')[0]}/{Path(member).name}"] = content.read()
    pip = (sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", *_PLATFORM)
    return files | {"flint.whl": _fetched(downloads / _FLINT, *pip, _FLINT).read_bytes(), "python.zip": _python()}


def _fetched(target: Path, program: str, *arguments: str) -> Path:
    """The one file that this command writes into its working folder, kept as `target`."""
    if target.exists():
        return target
    if not (found := shutil.which(program)):
        raise MissingRuntime(f"{program} is not installed")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as folder:
        try:
            subprocess.run([found, *arguments], cwd=folder, capture_output=True, check=True, timeout=_LONGEST_FETCH)
        except subprocess.SubprocessError as failure:
            raise MissingRuntime(f"{target.name} could not be fetched") from failure
        return next(Path(folder).iterdir()).rename(target)


def _python() -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, path in sorted(_python_files()):
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _python_files() -> Iterator[tuple[str, Path]]:
    """The libraries are those installed here, so that the page reads a text exactly as the command does."""
    package = Path(derivations.__file__).parent
    for path in package.rglob("*"):
        if path.is_file() and path.suffix != ".pyc":
            yield path.relative_to(package.parent).as_posix(), path
    for library in _PURE_LIBRARIES:
        for file in distribution(library).files or ():
            if file.suffix == ".py" or file.name.startswith("LICENSE"):
                yield file.as_posix(), Path(file.locate())
