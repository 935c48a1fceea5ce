"""The command: arguments and exit status. Each subcommand imports what it needs, so that start-up is short."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from derivations.documents.workers import collect_garbage_rarely

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports death by these signals


def main(argv: Sequence[str] | None = None) -> int:
    try:
        collect_garbage_rarely()  # before the imports, which make many objects too
        from .arguments import parse

        for name in ("stdin", "stdout", "stderr"):
            if getattr(sys, name) is None:  # the caller closed it
                setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        arguments = parse(argv)
        module, function = arguments.run
        status: int = getattr(import_module(f"{__name__}.{module}"), function)(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails again
        return _PIPE_CLOSED
    except OSError as error:
        print(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}", file=sys.stderr)
        return 2
    return status
