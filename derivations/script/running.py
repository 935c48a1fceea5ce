"""Running an author's script for a report: a wrong step is kept with the others, and the script goes on."""

import runpy
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from derivations.check.results import FileProblem, Options, Report, StepResult, Verdict
from derivations.report.page import Page
from derivations.terms import IllFormed

from .session import Place, collecting, place_of


@dataclass(frozen=True)
class ScriptRun:
    pages: tuple[Page, ...]
    report: Report


def run_script(path: str, options: Options = Options()) -> ScriptRun:  # noqa: B008
    """Run the file as `python path` would. What it prints goes to standard error, to keep the report apart."""
    problems = []
    arguments, search_path = sys.argv, sys.path[:]
    with collecting(options) as session:
        try:
            sys.argv = [path]
            sys.path.insert(0, str(Path(path).resolve().parent))
            with redirect_stdout(sys.stderr):
                runpy.run_path(path, run_name="__main__")
        except IllFormed as clash:
            place = _place_in(path, clash)
            reason = f"{clash}; the script stopped here"
            session.steps.append(
                StepResult(place.file, place.line, place.column, "", "", "", Verdict.ILL_FORMED, reason)
            )
        except SystemExit as stop:
            if stop.code not in (None, 0):
                problems.append(FileProblem(path, f"the script exited with {stop.code!r}"))
        except Exception as error:
            # The script is the author's own program: whatever it raises is its problem, and is reported as that.
            problems.append(FileProblem(path, _explained(path, error)))
        finally:
            sys.argv, sys.path[:] = arguments, search_path
    if not session.steps and not problems:
        problems.append(FileProblem(path, "the script ran, but checked no step", warning=True))
    return ScriptRun(tuple(page() for page in session.pages), Report(tuple(session.steps), tuple(problems)))


def _place_in(path: str, error: BaseException) -> Place:
    """The script's own last part in the error; line 0 if it never ran."""
    place, trace = Place(path, 0, 0), error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == path:
            place = place_of(trace.tb_frame.f_code, trace.tb_lasti)
        trace = trace.tb_next
    return place


def _explained(path: str, error: Exception) -> str:
    line = _place_in(path, error).line
    if isinstance(error, OSError) and not line:
        return error.strerror or str(error)
    return (f"line {line}: " if line else "") + f"{type(error).__name__}: {error}"
