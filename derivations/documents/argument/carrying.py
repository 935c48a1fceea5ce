"""What a checked chain leaves behind for later steps."""

from derivations.check import Verdict
from derivations.read.meaning import Fact
from derivations.read.prose import Cue

from . import forms
from .context import Context, Entry, Form, Standing
from .definitions import Definitions
from .links import ASSUMED, BEING_SOLVED, HYPOTHESIS, NOT_PROVED, Link


def carry_forward(links: list[Link], definitions: Definitions, *, defines: bool, has_gap: bool) -> None:
    """`defines` says that the chain gives its left side a meaning, and `has_gap` that a row above it did not follow."""
    context, stated, last = definitions.context, links[0].stated, links[-1]
    first_side = stated.chain.sides[0]
    for link in links:
        _keep_equation(link, context)
    if stated.displayed and not stated.aside:
        ending = Form(last.right, last.text(last.right), last.line, "flagged" if last.verdict.is_flagged else "proved")
        context.last_form = None if forms.obstacle(last.right) else ending
    if any(link.sign.text not in ("=", ":=") for link in links) or forms.is_range(stated.chain):
        return
    if forms.obstacle(first_side) or forms.obstacle(last.right) or forms.is_number(first_side):
        return
    flagged = last.verdict.is_flagged and not (last.report and last.report.same_slip)
    unproved = any(link.verdict not in (Verdict.PROVED, Verdict.ASSUMED) for link in links)
    leans = unproved or any(link.unproved_support for link in links) or (defines and has_gap)
    if not flagged and (defines or (unproved and definitions.current(first_side) and stated.displayed)):
        definitions.arrive_at(links, proved=not leans)
    if stated.displayed and first_side.bare.kind != "given":
        _keep_form(links, context, "flagged" if flagged else "unproved" if leans else "proved")


def _keep_equation(link: Link, context: Context) -> None:
    """A relation that was not proved is a last resort for later steps."""
    if link.verdict is not Verdict.UNKNOWN and link.reason not in (BEING_SOLVED, HYPOTHESIS):
        return
    if link.report or link.is_recorded or link.sign.text not in ("=", *forms.ORDERINGS):
        return
    if forms.obstacle(link.left) or forms.obstacle(link.right):
        return
    if link.stated.cue is Cue.QUOTE and link.trial and link.failed and not link.trial.gap:
        return  # a quoted rule that is false with every given known
    label = f"the relation on line {link.line}{ASSUMED if link.verdict is Verdict.ASSUMED else NOT_PROVED}"
    context.add(Entry(Fact("hypothesis", (link.tree,), label), "equation", (), inline=not link.stated.displayed))


def _keep_form(links: list[Link], context: Context, standing: Standing) -> None:
    first, last = links[0], links[-1]
    is_assumed = any(link.verdict is Verdict.ASSUMED for link in links)
    if is_assumed and forms.is_zero(last.right):
        return  # a derivative that was set to zero is not zero everywhere
    earlier = first.trial.attempt.anchor if first.trial else None
    if standing == "proved" and (is_assumed or (earlier and earlier.standing == "assumed")):
        standing = "assumed"
    uses = frozenset(use for link in links for use in link.result().uses).union(earlier.rests_on if earlier else ())
    context.remember(first.left, Form(last.right, last.text(last.right), last.line, standing, context.serial, uses))
