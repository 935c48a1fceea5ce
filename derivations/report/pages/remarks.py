"""What a page says about a step, as text with formulas between dollar signs."""

import re
from collections.abc import Iterator, Sequence

from derivations.check.results import Counterexample, StepResult, Verdict

from ..page import Result

_CASE = r"\text{case}"
_WORD = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{3,}")
_SYMBOL_AMONG_WORDS = re.compile(r"(?:\{[^{}]*\}|\([^()]*\)|[^\s,])+")
_SIZE = r"\|?(?:\\[a-zA-Z]+(?:\{\w+\})?|\b[a-zA-Z]\b)\|?(?:\^\d|\^\{\d+\})?"
_EXTENT = rf"\(?(?:{_SIZE}|\d+)(?: (?:[-+] )?(?:{_SIZE}|\d+))*\)?"
_BARE = re.compile(rf"({_SIZE}(?: = \d+|(?= from \d))|{_EXTENT} × {_EXTENT})")
_ROW = re.compile(r"\[([^\[\]]*)\]")


def verdict_words(step: StepResult) -> str:
    return f"{step.verdict}, as expected" if step.expected and step.verdict.is_wrong else str(step.verdict)


def remark(step: StepResult) -> str | None:
    """What happened to a step that is neither proved nor assumed."""
    if step.verdict in (Verdict.PROVED, Verdict.ASSUMED):
        return None
    text = f"{verdict_words(step).capitalize()}: {_explained(step)}"
    return f"{text} Counterexample: {counterexample(step.counterexample)}" if step.counterexample else text


def account(reason: str, step: StepResult) -> str:
    """Why a statement in words holds, or what happened to it."""
    how = remark(step) or _explained(step)
    return " ".join(filter(None, (reason and sentence(reason), how[:1].upper() + how[1:])))


def proviso(result: Result) -> str:
    conditions = _listed([f"${each}$" for each in result.conditions])
    needs = conditions and f"This holds provided that {conditions}."
    return needs if result.verdict is Verdict.PROVED else f"It is {result.verdict}, and not proved. {needs}".strip()


def quoted_runs(reason: str) -> Iterator[tuple[str, bool]]:
    """The runs of a verdict's reason, each with whether it is LaTeX: between backticks, or a size or a shape."""
    for outer, quoted in enumerate(reason.split("`")):
        for inner, run in enumerate([quoted] if outer % 2 else _BARE.split(quoted)):
            yield (run.replace("×", r"\times "), True) if outer % 2 or inner % 2 else (run, False)


def _explained(step: StepResult) -> str:
    return sentence("".join(f"${run}$" if is_formula else run for run, is_formula in quoted_runs(step.reason)))


def sentence(words: str) -> str:
    return words if words.endswith((".", "?", "!")) else f"{words}."


def counterexample(example: Counterexample) -> str:
    values = _listed([_pair(name, value) for name, value in example.values.items()])
    if not example.lhs:
        return sentence(values)
    sides = f"the left side is {_value(example.lhs)} and the right side is {_value(example.rhs)}."
    return f"with {values}, {sides}" if values else sides


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def _pair(name: str, value: str) -> str:
    if name == _CASE:
        return value
    if name.startswith("the "):
        words = _SYMBOL_AMONG_WORDS.sub(lambda run: run[0] if run[0][1:] and run[0].isalpha() else f"${run[0]}$", name)
        return f"{words} is {_value(value)}"
    if _WORD.search(value):
        return f"${name}$ is {value}"
    return f"${name} {'' if value.startswith('≈') else '= '}{_latex(value)}$"


def _value(value: str) -> str:
    if _WORD.search(value):
        return value
    return f"about ${_latex(value[1:])}$" if value.startswith("≈") else f"${_latex(value)}$"


def _latex(value: str) -> str:
    """A value as the terminal shows it: a number, a formula, `[a, b]` for a column or `[[a, b]]` for rows."""
    value = re.sub(r"(?<=\d)e\+?(-?\d+)", r" \\cdot 10^{\1}", value).replace("≈", r"\approx ")
    if not (value.startswith("[") and value.endswith("]")):
        return value
    rows = _ROW.findall(value[1:-1]) or value[1:-1].split(", ")
    return r"\begin{pmatrix} " + r" \\ ".join(row.replace(", ", " & ") for row in rows) + r" \end{pmatrix}"
