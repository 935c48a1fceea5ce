"""`derivations check`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from derivations.check.results import FileProblem, Options, Report, Verdict
from derivations.documents.baseline import BadBaseline, Baseline
from derivations.documents.cache import Cache
from derivations.documents.finding import Finder, Task
from derivations.documents.running import check_tasks, merged
from derivations.documents.settings import BadSettings, Settings, settings_over
from derivations.read.scan import UnreadableFile, limits
from derivations.read.scan.files import decode
from derivations.report.wording import counted

from .arguments import is_single_run
from .output import Bar, Printer, fail, progress


def check(arguments: Namespace) -> int:
    settings = _settings(arguments)
    by_hand = sys.stdout.isatty() and arguments.format == "text" and not is_single_run(arguments)
    watches = arguments.watch if arguments.watch is not None else settings.watch and by_hand
    with closing(Cache(None) if arguments.no_cache or settings.no_cache else Cache.of_user()) as cache:
        if not watches:
            return _Run(arguments, settings, cache).status()
        from .watching import watch

        watch(arguments, lambda: _Run(arguments, _settings(arguments), cache).status())
    return 0


def is_script(path: str) -> bool:
    return path.endswith(".py") and not os.path.isdir(path)


def _settings(arguments: Namespace) -> Settings:
    """Those that concern the run as a whole are taken from the project of the first path."""
    try:
        return settings_over(Path(arguments.paths[0]))
    except BadSettings:  # the search for documents reports it
        return Settings()


@dataclass(frozen=True)
class _Inputs:
    tasks: list[Task]
    scripts: list[str]
    problems: list[FileProblem]
    unsaved: dict[str, str]

    @staticmethod
    def of(arguments: Namespace) -> "_Inputs":
        paths = list(dict.fromkeys(arguments.paths))
        finder = Finder(arguments.force_exclude)
        tasks = finder.paths(path for path in paths if path != "-" and not is_script(path))
        unsaved = {}
        if "-" in paths:
            try:
                unsaved["-"] = decode(sys.stdin.buffer.read(limits.FILE_BYTES + 1))
                tasks += finder.text(unsaved["-"], "-")
            except UnreadableFile as error:
                finder.problems.append(FileProblem("-", str(error)))
        return _Inputs(tasks, list(filter(is_script, paths)), finder.problems, unsaved)

    @property
    def files(self) -> list[str]:
        return [*(task.file for task in self.tasks), *self.scripts]


@dataclass(frozen=True)
class _Run:
    arguments: Namespace
    settings: Settings
    cache: Cache

    @property
    def options(self) -> Options:
        return Options(self.arguments.seed, self.arguments.timeout)

    def status(self) -> int:
        arguments = self.arguments
        fail_on = Verdict.TESTED if arguments.strict else Verdict(arguments.fail_on or self.settings.fail_on)
        path = arguments.write_baseline or arguments.baseline or self.settings.baseline
        try:
            baseline = path and (Baseline.to_write(path) if arguments.write_baseline else Baseline.read(path))
        except BadBaseline as error:
            return fail(f"{path}: {error}")
        failures = self._fix() if arguments.fix else []
        inputs = _Inputs.of(arguments)
        inputs.problems.extend(failures)
        printer = Printer(arguments.format, fail_on, arguments.verbose, inputs.unsaved)
        parts = []
        with progress(unit="steps") as bar:
            reports = self._reports(inputs, bar)
            # A step may have come from any other file, so a baseline judges only the whole.
            for part in [self._judged(baseline, merged(reports), inputs)] if baseline else reports:
                printer.part(part, bar)
                parts.append(part)
        printer.end(report := merged(parts))
        return report.exit_status(fail_on=fail_on)

    def _reports(self, inputs: _Inputs, bar: Bar) -> Iterator[Report]:
        yield Report(problems=tuple(inputs.problems))
        yield from check_tasks(inputs.tasks, self.options, self.arguments.jobs, self.cache, bar)
        bar.clear()
        for script in inputs.scripts:
            from derivations.script.running import run_script

            yield run_script(script, self.options).report

    def _judged(self, baseline: Baseline, report: Report, inputs: _Inputs) -> Report:
        if self.arguments.write_baseline:
            baseline = baseline.updated(report, inputs.files)
            baseline.write()
            print(f"Wrote {counted(len(baseline.entries), 'step')} to {baseline.path}", file=sys.stderr)
        return baseline.judged(report, inputs.files)

    def _fix(self) -> list[FileProblem]:
        """Gives the files that could not be fixed."""
        from .fixing import Fixer

        with progress(unit="steps") as bar:
            tasks = _Inputs.of(self.arguments).tasks
            report = merged(check_tasks(tasks, self.options, self.arguments.jobs, self.cache, bar))
        fixer = Fixer(sys.stdout if self.arguments.format == "text" else sys.stderr)
        fixer.offer(report, self.arguments.yes)
        return fixer.failures
