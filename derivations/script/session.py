"""Where a script's steps go: to whoever is running the script for a report, or else straight to its author."""

import linecache
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from types import CodeType, FrameType

from derivations.check.results import Options, StepResult, Verdict
from derivations.report.page import Page

_PACKAGE = Path(__file__).parent.parent
_LIBRARY = ("derivations.script.", "derivations.graphs", "sympy.")


class WrongStep(AssertionError):
    """A step is refuted or ill-formed, or one that was expected to be wrong is not. `step` has the details."""

    def __init__(self, step: StepResult) -> None:
        super().__init__(step)
        self.step = step

    def __str__(self) -> str:
        return describe(self.step)


class UnprovedStep(UserWarning):
    """A step is only tested, or unknown."""


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int


@dataclass
class Session:
    options: Options
    steps: list[StepResult] = field(default_factory=list)
    pages: list[Callable[[], Page]] = field(default_factory=list)


_current: ContextVar[Session | None] = ContextVar("session", default=None)


@contextmanager
def collecting(options: Options) -> Iterator[Session]:
    """Within this, a wrong step does not stop the script: it is kept with the others."""
    session = Session(options)
    token = _current.set(session)
    try:
        yield session
    finally:
        _current.reset(token)


def options() -> Options:
    session = _current.get()
    return session.options if session else Options()


def register(page: Callable[[], Page]) -> None:
    if session := _current.get():
        session.pages.append(page)


def keep(step: StepResult) -> None:
    if session := _current.get():
        session.steps.append(step)


def announce(step: StepResult) -> None:
    if _current.get():
        keep(step)
    elif step.fails():
        raise WrongStep(step)
    elif step.fails(strict=True):
        warnings.warn_explicit(f"{step.verdict}: {step.reason}", UnprovedStep, step.file, step.line)


def describe(step: StepResult) -> str:
    surprise = "expected to be wrong, but " if step.expected and step.fails() else ""
    lines = [f"{step.file}:{step.line}:{step.column}: {surprise}{step.verdict}: {step.reason}"]
    lines.append(f"    {step.lhs} {step.relation} {step.rhs}".rstrip())
    if step.verdict is Verdict.REFUTED and (found := step.counterexample):
        lines += [f"    {name} = {value}" for name, value in found.values.items()]
        lines += [
            f"    the {side} side is {value}" for side, value in (("left", found.lhs), ("right", found.rhs)) if value
        ]
    return "\n".join(lines)


def is_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(_LIBRARY)


def caller() -> Place:
    """The call in the author's script that led here."""
    frame = sys._getframe(1)
    while is_library(frame) and frame.f_back:
        frame = frame.f_back
    return place_of(frame.f_code, frame.f_lasti)


def place_of(code: CodeType, instruction: int) -> Place:
    line, _, offset, _ = next(islice(code.co_positions(), instruction // 2, None))
    source = linecache.getline(code.co_filename, line or 1)
    column = len(source.encode()[: offset or 0].decode(errors="ignore")) + 1
    path = Path(code.co_filename)
    # The catalogue's reports must not depend on where the package is installed.
    file = path.relative_to(_PACKAGE.parent).as_posix() if path.is_relative_to(_PACKAGE) else code.co_filename
    return Place(file, line or 1, column)
