"""Finding the shapes under which a claim fits the facts, and giving up the facts that stand in the way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations import terms as t

from .setting import Draft, Setting
from .shapes.guessing import Forms, Guesser
from .shapes.inference import Form, Inference


class Fit(NamedTuple):
    inference: Inference
    drafts: list[Draft]  # those that are kept
    is_clean: bool  # the claim's own shapes fit
    turned: frozenset[t.Term]  # the symbols that are transposed somewhere


def fits(setting: Setting, claim: t.Statement, fixed: Forms) -> Iterator[Fit]:
    """Mostly one. If the claim clashes with shapes that were only guessed, first that and then a way round it."""
    drafts = setting.drafts
    guesser = setting.guesser(drafts, [claim])
    statements = [each.statement for each in drafts]
    if (forms := guesser.search([claim, *statements], {}, fixed)) is None:
        drafts, forms = _consistent(setting, guesser, fixed)
        guesser = guesser if drafts == setting.drafts else setting.guesser(drafts, [claim])
        statements = [each.statement for each in drafts]
        forms = (guesser.search([claim, *statements], forms, fixed) if drafts != setting.drafts else None) or forms
    forms = _with_evidence(guesser, [claim, *statements], setting.evidence, forms, fixed)
    first = _joined(setting, guesser, drafts, claim, forms)
    if first.is_clean or not _rests_on_guesses(guesser, claim, forms):
        yield first
        return
    yield first
    alone = setting.guesser([], [claim])
    if (forms := alone.search([claim], {}, fixed)) is not None and (
        second := _joined(setting, alone, [], claim, forms)
    ).is_clean:
        yield second


def _consistent(setting: Setting, guesser: Guesser, fixed: Forms) -> tuple[list[Draft], Forms]:
    """What is stated, less what clashes. The latest facts win, as a letter may have changed its meaning."""
    if (forms := guesser.search([each.statement for each in setting.drafts], {}, fixed)) is not None:
        return setting.drafts, forms
    kept: list[Draft] = []
    forms = fixed
    for draft in reversed(setting.drafts):
        if (found := guesser.search([each.statement for each in (draft, *kept)], forms, fixed)) is not None:
            kept, forms = [draft, *kept], found
    return kept, forms


def _with_evidence(
    guesser: Guesser, stated: list[t.Statement], evidence: Sequence[t.Statement], forms: Forms, fixed: Forms
) -> Forms:
    """Other formulas may show that a name is an array. They never make one a scalar that is written like an array."""
    if not evidence or guesser.all_fit(evidence, forms):
        return forms
    arrays = {
        term: form
        for each in stated
        for term, form in guesser.forms_in(each, forms).items()
        if form is not Form.SCALAR and guesser.is_shown(term)
    }
    return guesser.search([*stated, *evidence], forms, {**arrays, **fixed}) or forms


def _joined(setting: Setting, guesser: Guesser, drafts: list[Draft], claim: t.Statement, forms: Forms) -> Fit:
    """Each statement fits alone. Together they share their sizes, and the arguments of their functions."""
    inference = guesser.inference(forms)
    for draft in reversed(drafts):
        inference.statement(draft.statement)
        if inference.clashes:
            rest = [each for each in drafts if each is not draft]
            return _joined(setting, setting.guesser(rest, [claim]), rest, claim, forms)
    inference.statement(claim)
    is_clean = not inference.clashes
    for statement in setting.evidence if is_clean else ():
        inference.gently(statement)
    return Fit(inference, drafts, is_clean, frozenset(guesser.likelihoods.turned))


def _rests_on_guesses(guesser: Guesser, claim: t.Statement, forms: Forms) -> bool:
    return bool(guesser.forms_in(claim, forms))
