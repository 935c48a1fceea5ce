"""A baseline: the verdicts of one day, by the text of each step, against which later runs are judged.

It holds no line numbers, so moving text changes neither the file nor the outcome.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from derivations.check.results import Report, SinceBaseline, StepResult, Verdict
from derivations.records import record, unique
from derivations.report.wording import claim
from derivations.report.writing import write_atomically

_FORMAT = "derivations baseline"
_VERSION = 1
_TOKEN = re.compile(r"\\[a-zA-Z]+|\S")
_ALIKE = 0.6  # the share of neighbouring tokens from which a step elsewhere in the file is taken for an edited one


class BadBaseline(Exception):
    """The message gives the cause, and leaves out the file's name."""


@unique
class _Entry:
    file: str  # from the baseline's folder, with forward slashes
    claim: str
    verdict: Verdict

    @property
    def text(self) -> str:
        return "".join(self.claim.split())


_Earlier = dict[_Entry, _Entry]  # for a step of today, the baseline's entry for it


@record
class Baseline:
    path: Path
    entries: tuple[_Entry, ...] = ()

    @staticmethod
    def read(path: Path) -> "Baseline":
        """Raises `BadBaseline`."""
        try:
            return Baseline(path, tuple(_entries(json.loads(path.read_text("utf-8-sig")))))
        except FileNotFoundError as error:
            raise BadBaseline("does not exist: make it with --write-baseline") from error
        except OSError as error:
            raise BadBaseline(f"cannot be read: {error.strerror}") from error
        except json.JSONDecodeError as error:
            raise BadBaseline(f"is not a baseline: its JSON is broken at line {error.lineno}") from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise BadBaseline("is not a baseline") from error

    @staticmethod
    def to_write(path: Path) -> "Baseline":
        """Raises `BadBaseline` rather than let a file of another kind be overwritten."""
        if not path.parent.is_dir():
            raise BadBaseline("cannot be written: there is no such folder")
        try:
            return Baseline.read(path) if path.exists() and path.stat().st_size else Baseline(path)
        except BadBaseline as error:
            raise BadBaseline(f"{error}. It was left alone; delete it to start a new baseline there") from error

    def updated(self, report: Report, checked: Iterable[str]) -> "Baseline":
        """With today's steps. What it holds of other files that still exist stays."""
        others = self._unchecked(report, checked)
        today = (self._entry(step) for step in report.steps if not step.ignored)
        entries = [*(entry for entry in self.entries if entry.file in others), *today]
        return replace(self, entries=tuple(sorted(entries, key=lambda entry: entry.file)))

    def write(self) -> None:
        """A step a line, so that a change to it can be reviewed and merged."""
        rows = (json.dumps([each.file, each.verdict, each.claim], ensure_ascii=False) for each in self.entries)
        steps = ",".join(f"\n  {row}" for row in rows)
        write_atomically(self.path, f'{{"format": "{_FORMAT}", "version": {_VERSION}, "steps": [{steps}\n]}}\n')

    def judged(self, report: Report, checked: Iterable[str]) -> Report:
        """The report, in which each step that is not proved says how it compares."""
        others = self._unchecked(report, checked)
        then = [entry for entry in self.entries if entry.file not in others]
        now = [self._entry(step) for step in report.steps]
        same = _unchanged(then, now)
        edited = _edited(then, now, same)
        steps = (
            replace(step, baseline=_since(step, same.get(entry), edited.get(entry)))
            for step, entry in zip(report.steps, now, strict=True)
        )
        return replace(report, steps=tuple(steps))

    def _unchecked(self, report: Report, checked: Iterable[str]) -> set[str]:
        """Steps cannot be said to have left a file that is still there and was not looked at."""
        failed = {problem.file for problem in report.problems if not problem.warning}
        seen = {self._name(file) for file in {*checked, *(step.file for step in report.steps)} - failed}
        files = {entry.file for entry in self.entries} - seen
        return {file for file in files if os.path.exists(self.path.parent / file)}

    def _entry(self, step: StepResult) -> _Entry:
        return _Entry(self._name(step.file), claim(step), step.verdict)

    def _name(self, file: str) -> str:
        return (
            file if file == "-" else Path(os.path.relpath(Path(file).resolve(), self.path.parent.resolve())).as_posix()
        )


def _entries(data: dict[str, object]) -> Iterator[_Entry]:
    if data["format"] != _FORMAT or not isinstance(steps := data.get("steps", []), list):
        raise ValueError(data["format"])
    if data["version"] != _VERSION:
        raise BadBaseline(f"has version {data['version']}, and this release reads version {_VERSION}: upgrade it")
    for file, verdict, text in steps:
        yield _Entry(str(file), str(text), Verdict(verdict))


def _since(step: StepResult, same: _Entry | None, edited: _Entry | None) -> SinceBaseline | None:
    if step.verdict is Verdict.PROVED or step.expected or step.ignored:
        return None
    if step.verdict.is_flagged:
        return SinceBaseline.KNOWN if same and same.verdict.is_flagged else SinceBaseline.NEW
    if edited and edited.verdict is Verdict.PROVED:
        return SinceBaseline.REGRESSED
    if step.verdict is Verdict.ASSUMED:
        return None
    return SinceBaseline.KNOWN if same and same.verdict is not Verdict.PROVED else SinceBaseline.NEW


def _unchanged(then: Sequence[_Entry], now: Sequence[_Entry]) -> _Earlier:
    """Each entry serves one step with its text, so that a copy of a known finding is a new one."""
    closest_first: list[Callable[[_Entry], Hashable]] = [
        lambda entry: (entry.text, entry.verdict, entry.file),
        lambda entry: (entry.text, entry.verdict),
        lambda entry: (entry.text, entry.file),
        lambda entry: entry.text,
    ]
    same: _Earlier = {}
    for key in closest_first:
        taken, free = set(same.values()), defaultdict(list)
        for entry in reversed(then):
            if entry not in taken:
                free[key(entry)].append(entry)
        same |= {entry: free[key(entry)].pop() for entry in now if entry not in same and free[key(entry)]}
    return same


def _edited(then: Sequence[_Entry], now: Sequence[_Entry], same: _Earlier) -> _Earlier:
    """Pairs the steps that have gone from a file with those that have come: if they are alike, or in one place."""
    gone, come = _left_over(then, {entry: entry for entry in same.values()}), _left_over(now, same)
    edited: _Earlier = {}
    for file, new_steps in come.items():
        pairs = [(new, old, _likeness(new, old)) for new in new_steps for old in gone[file]]
        taken = set()
        for new, old, likeness in sorted(pairs, key=lambda pair: -pair[2]):
            if (likeness >= _ALIKE or new.after is old.after) and new.entry not in edited and old.entry not in taken:
                edited[new.entry] = old.entry
                taken.add(old.entry)
    return edited


@record
class _LeftOver:
    entry: _Entry
    after: _Entry | None  # the baseline's entry for the last unchanged step above it
    token_pairs: frozenset[tuple[str, str]]


def _left_over(entries: Sequence[_Entry], same: _Earlier) -> defaultdict[str, list[_LeftOver]]:
    files = defaultdict(list)
    last: dict[str, _Entry] = {}
    for entry in entries:
        if entry in same:
            last[entry.file] = same[entry]
        else:
            pairs = frozenset(pairwise(["", *_TOKEN.findall(entry.claim), ""]))
            files[entry.file].append(_LeftOver(entry, last.get(entry.file), pairs))
    return files


def _likeness(one: _LeftOver, other: _LeftOver) -> float:
    return 2 * len(one.token_pairs & other.token_pairs) / (len(one.token_pairs) + len(other.token_pairs))
