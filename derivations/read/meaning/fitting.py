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
    drafts, alone = setting.consistent
    guesser = setting.guesser(drafts, [claim])
    statements = [claim, *(each.statement for each in drafts)]
    # What the facts need is kept, unless the claim shows the same names in another light.
    start = {term: form for term, form in alone.items() if form in guesser.likelihoods(term)}
    forms = {} if guesser.all_fit(statements, {}) else start
    if (found := guesser.search(statements, forms, fixed)) is not None:
        found = _with_evidence(guesser, statements, setting.evidence, found, fixed)
    elif (found := guesser.search(statements[1:], start, fixed)) is None:
        found = {**start, **fixed}
    yield (first := _joined(setting, guesser, drafts, claim, found))
    if not first.is_clean and drafts and guesser.forms_in(claim, found):
        guesser = setting.guesser([], [claim])
        found = guesser.search([claim], {}, fixed)
        if found is not None and (second := _joined(setting, guesser, [], claim, found)).is_clean:
            yield second


def _with_evidence(
    guesser: Guesser, stated: list[t.Statement], evidence: Sequence[t.Statement], forms: Forms, fixed: Forms
) -> Forms:
    """Other formulas may show that a name is an array. They never make one a scalar that is written like an array."""
    evidence = [each for each in evidence if guesser.all_fit([each], forms) or guesser.may_fit(each)]
    if guesser.all_fit(evidence, forms):
        return forms
    arrays = {
        term: form
        for each in stated
        for term, form in guesser.forms_in(each, forms).items()
        if form is not Form.SCALAR and guesser.is_shown(term)
    }
    found = guesser.search([*stated, *evidence], forms, {**arrays, **fixed})
    return forms if found is None else found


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
