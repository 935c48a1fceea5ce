"""The command's arguments."""

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path

from derivations.check.results import GRAVEST_FIRST
from derivations.version import __version__

_EXIT_STATUS = (
    "Exit status: 0 if nothing wrong was found, 1 if a step is refuted or ill-formed, "
    "2 if the call was wrong or a file could not be read."
)


def parse(argv: Sequence[str] | None) -> Namespace:
    """`run` names the module and the function of the subcommand."""
    parser = ArgumentParser(prog="derivations", description="Check mathematical derivations, step by step.")
    parser.add_argument("--version", action="version", version=f"derivations {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(name: str, run: tuple[str, str], does: str) -> ArgumentParser:
        subparser = commands.add_parser(
            name, help=does, description=f"{does[0].upper()}{does[1:]}.", epilog=_EXIT_STATUS
        )
        subparser.set_defaults(run=run)
        return subparser

    check = command("check", ("check", "check"), "check documents, folders of documents, or scripts")
    _add_check(check)

    render = command("render", ("render", "render"), "write one file that shows each step with its verdict")
    render.add_argument("sources", nargs="+", metavar="PATH_OR_NAME", help="documents, scripts or catalogue names")
    render.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=".md, .tex, .html or .pdf; of a document, .html",
    )
    _add_search(render)

    regenerate = command("regenerate", ("catalog", "regenerate"), "re-derive the catalogue and write its pages")
    regenerate.add_argument("names", nargs="*", metavar="NAME", help="only these derivations")
    regenerate.add_argument(
        "--out", type=Path, default=Path("docs/catalog"), metavar="DIR", help="default: %(default)s"
    )
    regenerate.add_argument("--check", action="store_true", help="write nothing; exit 1 if a page on disk differs")
    regenerate.add_argument("-j", "--jobs", type=_count, metavar="N", help="processes (default: one for each core)")
    regenerate.add_argument("--format", choices=("text", "json"), default="text", help="default: text")

    command("list", ("catalog", "list_names"), "list the catalogue")

    server = command("server", ("server", "serve"), "serve an editor by the Language Server Protocol")
    server.add_argument("--stdio", action="store_true", help="use standard input and output, as it always does")
    _add_cache(server)

    arguments = parser.parse_args(argv)
    if arguments.run[0] == "check":
        if arguments.yes and not arguments.fix:
            check.error("--yes goes with --fix")
        if arguments.fix and "-" in arguments.paths:
            check.error("--fix needs files: it cannot edit standard input")
        if arguments.watch and is_single_run(arguments):
            check.error("--watch does not go with --fix, --write-baseline or standard input")
    return arguments


def is_single_run(arguments: Namespace) -> bool:
    """Whether this call of `check` could not be repeated."""
    return bool(arguments.fix or arguments.write_baseline or "-" in arguments.paths)


def _add_check(check: ArgumentParser) -> None:
    check.add_argument(
        "paths", nargs="+", metavar="PATH", help="a document, a folder, a script, or - for standard input"
    )
    check.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text", help="default: text")
    check.add_argument("--strict", action="store_true", help="fail on any step that is not proved or assumed")
    check.add_argument(
        "--fail-on",
        choices=[verdict.value for verdict in GRAVEST_FIRST],
        metavar="VERDICT",
        help="the mildest verdict that fails the run: refuted (the default), suspect, unknown or tested",
    )
    baseline = check.add_mutually_exclusive_group()
    baseline.add_argument("--baseline", type=Path, metavar="FILE", help="fail only on what is new since this baseline")
    baseline.add_argument("--write-baseline", type=Path, metavar="FILE", help="record today's verdicts as a baseline")
    check.add_argument("--watch", action=BooleanOptionalAction, help="check again whenever a file is saved")
    check.add_argument("-v", "--verbose", action="store_true", help="list every step, with the givens that it used")
    check.add_argument("--fix", action="store_true", help="show the fixes as a diff, and apply them if you agree")
    check.add_argument("-y", "--yes", action="store_true", help="apply the fixes of wrong steps without asking")
    check.add_argument("--force-exclude", action="store_true", help="skip excluded files even if they are named")
    _add_search(check)
    check.add_argument("-j", "--jobs", type=_count, metavar="N", help="processes (default: as many as pay)")
    _add_cache(check)


def _add_cache(parser: ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def _add_search(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for counterexamples (default: 0)")
    parser.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="for one step (default: none)")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return seconds
