"""The command's arguments."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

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
        subparser = commands.add_parser(name, help=does, description=f"{does.capitalize()}.", epilog=_EXIT_STATUS)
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
    regenerate.add_argument("--format", choices=("text", "json"), default="text", help="default: text")

    command("list", ("catalog", "list_names"), "list the catalogue")

    arguments = parser.parse_args(argv)
    if arguments.run[0] == "check":
        if arguments.yes and not arguments.fix:
            check.error("--yes goes with --fix")
        if arguments.fix and "-" in arguments.paths:
            check.error("--fix needs files: it cannot edit standard input")
    return arguments


def _add_check(check: ArgumentParser) -> None:
    check.add_argument(
        "paths", nargs="+", metavar="PATH", help="a document, a folder, a script, or - for standard input"
    )
    check.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text", help="default: text")
    check.add_argument("--strict", action="store_true", help="fail on any step that is not proved or assumed")
    check.add_argument("-v", "--verbose", action="store_true", help="list every step, with the givens that it used")
    check.add_argument("--fix", action="store_true", help="show the fixes as a diff, and apply them if you agree")
    check.add_argument("-y", "--yes", action="store_true", help="apply the fixes without asking")
    check.add_argument("--force-exclude", action="store_true", help="skip excluded files even if they are named")
    _add_search(check)
    check.add_argument("-j", "--jobs", type=_count, metavar="N", help="processes (default: as many as pay)")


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
