"""`derivations list` and `derivations regenerate`."""

import sys
from argparse import Namespace

from derivations.catalog import NAMES, SUMMARIES


def list_names(arguments: Namespace) -> int:
    width = max(map(len, NAMES))
    for name, summary in SUMMARIES.items():
        print(f"{name:{width}}  {summary}")
    return 0


def regenerate(arguments: Namespace) -> int:
    from derivations.catalog import regeneration
    from derivations.documents.workers import cores
    from derivations.report.wording import counted

    from .output import fail, progress, show

    for name in arguments.names:
        if name not in NAMES:
            return fail(f"the catalogue has no {name!r}; `derivations list` names what it has")
    with progress(len(set(arguments.names or NAMES))) as advance:
        done = regeneration.regenerate(
            arguments.names, arguments.out, arguments.check, advance, arguments.jobs or cores()
        )
    for path in done.stale:
        print(f"{path} is out of date: run `derivations regenerate`", file=sys.stderr)
    if done.written:
        print(f"Wrote {counted(len(done.written), 'page')} to {arguments.out}", file=sys.stderr)
    show(done.report, arguments.format)
    return max(done.report.exit_status(), int(bool(done.stale)))
