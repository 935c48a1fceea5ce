"""`derivations check`."""

import os
import sys
from argparse import Namespace
from dataclasses import replace

from derivations.check.results import FileProblem, Options, Report
from derivations.documents.finding import Finder
from derivations.documents.running import check_tasks, collect_garbage_rarely, merged
from derivations.read.scan import UnreadableFile, limits
from derivations.read.scan.files import decode

from .output import progress, show


def check(arguments: Namespace) -> int:
    collect_garbage_rarely()
    options = Options(arguments.seed, arguments.timeout)
    paths = list(dict.fromkeys(arguments.paths))
    finder = Finder(arguments.force_exclude)
    tasks = finder.paths(path for path in paths if path != "-" and not is_script(path))
    piped = ""
    if "-" in paths:
        try:
            piped = decode(sys.stdin.buffer.read(limits.FILE_BYTES + 1))
            tasks += finder.text(piped, "-")
        except UnreadableFile as error:
            finder.problems.append(FileProblem("-", str(error)))

    def check_documents() -> Report:
        with progress(len(tasks)) as advance:
            return merged(check_tasks(tasks, options, arguments.jobs, progress=advance))

    documents = check_documents()
    if arguments.fix:
        from .fixing import offer_fixes

        changed, failures = offer_fixes(
            documents, arguments.yes, sys.stdout if arguments.format == "text" else sys.stderr
        )
        documents = check_documents() if changed else documents
        documents = replace(documents, problems=(*documents.problems, *failures))
    scripts = [_run(path, options) for path in paths if is_script(path)]
    report = merged([Report(problems=tuple(finder.problems)), documents, *scripts])
    show(report, arguments.format, arguments.strict, arguments.verbose, piped)
    return report.exit_status(arguments.strict)


def is_script(path: str) -> bool:
    return path.endswith(".py") and not os.path.isdir(path)


def _run(script: str, options: Options) -> Report:
    from derivations.script.running import run_script

    return run_script(script, options).report
