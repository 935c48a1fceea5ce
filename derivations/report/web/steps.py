"""What the report says of one step: its verdict, and all that the verdict rests on."""

from collections.abc import Iterable, Iterator
from html import escape

from derivations.check.results import StepResult, Verdict

from ..codes import CODES
from ..mathml import mathml
from ..pages.remarks import counterexample, quoted_runs, sentence
from . import shell

MEANINGS = {
    Verdict.PROVED: "It follows for every size and value that the text allows.",
    Verdict.TESTED: "It held on every instance that was tried, but no proof was found.",
    Verdict.REFUTED: "It is wrong: there are values for which its two sides differ.",
    Verdict.ILL_FORMED: "It has no meaning as written, as when two shapes do not fit.",
    Verdict.SUSPECT: "It is probably wrong, but the text was not understood well enough to be sure.",
    Verdict.ASSUMED: "It is a definition or a hypothesis, and was taken as given.",
    Verdict.UNKNOWN: "It was not read or not decided, so it may be right or wrong.",
}
PROVISO = "It follows if a guess is right, or if a line that was not proved is. Open the step to see which."


def has_proviso(step: StepResult) -> bool:
    return step.verdict is Verdict.PROVED and bool(step.rests_on or step.guesses)


def badge(step: StepResult) -> str:
    return shell.badge(step, "*" * has_proviso(step) + ", ignored" * step.ignored)


def words(message: str) -> str:
    """A message of the checker, with its mathematics typeset."""
    return "".join(mathml(run) if is_formula else escape(run) for run, is_formula in quoted_runs(message))


def said(message: str) -> str:
    return words(sentence(message[:1].upper() + message[1:]))


def where(step: StepResult, with_file: bool) -> str:
    parts = [step.file] * with_file + [f"cell {step.cell}"] * (step.cell is not None) + [f"line {step.line}"]
    return escape(", ".join(parts))


def facts(step: StepResult, unproved: Iterable[str] = ()) -> str:
    """`unproved` is the markup for each of the places that the step rests on."""
    found = "".join(f"<dt>{name}</dt><dd>{markup}</dd>" for name, markup in _facts(step, unproved) if markup)
    return f'<dl class="facts">{found}</dl>' if found else ""


def _facts(step: StepResult, unproved: Iterable[str]) -> Iterator[tuple[str, str]]:
    if example := step.counterexample:
        values = counterexample(example)
        yield "Counterexample", shell.text(values[:1].upper() + values[1:])
    yield "Givens", _listed(map(words, step.uses))
    yield "Guessed", _listed(map(words, step.guesses))
    yield "Rests on", _listed(f"{place}, which was not proved" for place in unproved)
    yield "Defined if", _listed(map(mathml, step.conditions))
    if step.remainder:
        yield "Left to show", f'<span class="formula">{mathml(step.remainder)}</span>'
    if step.hint:
        yield "To settle it, add", hint(step.hint)
    if step.confirmed is False:
        yield "Not tried", "The proof could not be held against numbers as well."
    if step.code:
        yield "What to do", advice(step.code)


def advice(code: str) -> str:
    """The help on a code, in which backticks hold what is to be typed."""
    runs = escape(CODES[code].help).split("`")
    markup = "".join(f"<code>{run}</code>" if at % 2 else run for at, run in enumerate(runs))
    return f'{markup} <span class="place">(code&nbsp;<code>{escape(code)}</code>)</span>'


def hint(comment: str) -> str:
    return f'<code class="hint">{escape(comment)}</code>'


def _listed(items: Iterable[str]) -> str:
    return "".join(f"<div>{item}</div>" for item in items)
