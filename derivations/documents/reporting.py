"""A finding at its place in the author's file, with the lines that it used."""

from dataclasses import replace

from derivations.check.results import Counterexample, Fix, StepResult, Verdict
from derivations.read.scan import comment

from .environment import Known
from .plan import Link
from .policy import Evidence, Finding, as_reported
from .standing import Standing

_SPELLINGS = {
    "~": r"\sim",
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "perp": r"\perp",
    "propto": r"\propto",
    "in": r"\in",
}


def is_silenced(case: Evidence, found: Finding) -> bool:
    link = case.link
    is_finding = found.verdict not in (Verdict.PROVED, Verdict.ASSUMED)
    return is_finding and link.formula.silences(link.sign.start, max(link.right.end, link.sign.end), found.code)


def result(case: Evidence, standing: Standing) -> StepResult:
    link, found = case.link, as_reported(case)
    step = replace(_placed(link, found), ignored=is_silenced(case, found))
    if found.verdict is Verdict.PROVED:
        return _with_proof(step, case, standing)
    if found.verdict is Verdict.UNKNOWN:
        hint = case.advice.hint and comment(link.formula.source, f"given: {case.advice.hint}")
        return replace(step, hint=hint, remainder=case.advice.remainder or case.judgement.remainder)
    if found.verdict is Verdict.ASSUMED:
        return step
    shown = case.advice.counterexample if case.advice.counterexample and not case.blunder else None
    return replace(
        step,
        uses=_uses(link, standing),
        guesses=tuple(case.judgement.guesses),
        counterexample=Counterexample(**shown) if shown else None,
        fix=_fix(case),
        same_slip=case.advice.shares < 0,
    )


def _placed(link: Link, found: Finding) -> StepResult:
    formula, sign = link.formula, link.sign
    return StepResult(
        formula.source.file,
        *formula.position(sign.start),
        relation=_SPELLINGS.get(
            sign.text, sign.text if sign.text[0] in "=<>:" else formula.text[sign.start : sign.end]
        ),
        lhs=formula.written(link.left.start, link.left.end),
        rhs=formula.written(link.right.start, link.right.end),
        verdict=found.verdict,
        reason=found.reason,
        cell=formula.source.cell,
        code=found.code and found.code.value,
    )


def _with_proof(step: StepResult, case: Evidence, standing: Standing) -> StepResult:
    judgement, rests_on = case.judgement, standing.rests_on(case.link)
    leans = f"follows from line {rests_on[0].line}, which is not proved; " if rests_on else ""
    return replace(
        step,
        reason=leans + step.reason,
        uses=_uses(case.link, standing),
        conditions=standing.conditions(case.link),
        guesses=tuple(judgement.guesses),
        confirmed=judgement.confirmed,
        rests_on=rests_on,
    )


def _uses(link: Link, standing: Standing) -> tuple[str, ...]:
    used = standing.answers[link].used if link in standing.answers else []
    return tuple(dict.fromkeys(_label(each, standing) for each in used))


def _label(known: Known, standing: Standing) -> str:
    if any(standing.behind(known)):
        return f"{known.origin}, which is not proved"
    return f"{known.origin}, which is assumed" if standing.is_open(known) else str(known.origin)


def _fix(case: Evidence) -> Fix | None:
    link, mend = case.link, case.advice.mend
    stretch = case.blunder.edit if case.blunder else None
    if mend:
        stretch = (
            (link.sign.start, link.sign.end, mend.new) if mend.part == "sign" else (mend.start, mend.end, mend.new)
        )
    edit = link.formula.edit(*stretch) if stretch else None
    return Fix(*edit) if edit else None
