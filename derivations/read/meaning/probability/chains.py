"""That sequences are a Markov chain, or a hidden one, as what each member depends on."""

from collections.abc import Iterator

from derivations import terms as t

from ...formula import Syntax
from .. import customs
from .. import facts as f
from ..drafting.reader import unread
from ..names import scripts
from ..resolve.entities import Scope
from ..spelling import spelled
from .densities import DEFAULT, joint_of
from .known import Known, known, letters_of
from .notation import arguments


def chain(scope: Scope, fact: f.IsChain) -> Iterator[t.Statement]:
    it = known(scope)
    joints = dict.fromkeys(joint_of(scope, call)[0] for call in it.calls)
    joint = DEFAULT if DEFAULT in joints or not joints else next(iter(joints))
    if fact.states.bare.is_a("relation", "to"):
        links = [it.variable(spelled(each)) for each in _links(fact.states.bare)]
        yield from (
            t.Separated(joint, (links[at],), tuple(links[: at - 1]), (links[at - 1],)) for at in range(2, len(links))
        )
        return
    if fact.states.kind == "empty" and not it.sequences:
        return
    states, emitted = _unnamed(it, fact) if fact.states.kind == "empty" else _named(it, fact)
    if states is None or states == emitted:
        raise unread("it is not clear which sequence is the chain", fact.states)
    yield t.Depends(joint, states, ((states, 1),), fact.homogeneous)
    if emitted is not None:
        yield t.Depends(joint, emitted, ((states, 0),), fact.homogeneous)


def _links(tree: Syntax) -> list[Syntax]:
    return [*_links(tree.parts[0].bare), tree.parts[1].bare] if tree.is_a("relation", "to") else [tree]


def _named(it: Known, fact: f.IsChain) -> tuple[str | None, str | None]:
    states, emitted = (_sequence(it, tree) if tree else None for tree in (fact.states, fact.emitted))
    return None if fact.emitted and not emitted else states, emitted


def _sequence(it: Known, tree: Syntax) -> str | None:
    bracket = scripts(tree).base
    inner = bracket.parts[0] if bracket.is_a("bracket", "(", r"\{") else tree
    return next(map(it.variable, letters_of(inner.items()[0])), None)


def _unnamed(it: Known, fact: f.IsChain) -> tuple[str | None, str | None]:
    """The only sequence; or of the two of a hidden chain, the one that has transitions, or else the usual letter."""
    if len(it.sequences) != 1 + (fact.emitted is not None):
        return None, None
    if fact.emitted is None:
        return min(it.sequences), None
    hidden = {each for each in it.sequences if customs.letter_of(each) in customs.HIDDEN_STATES}
    unseen = {each for each in it.sequences if customs.letter_of(each) not in customs.EMISSIONS}
    states = next((each for each in (_with_transitions(it), hidden, unseen) if len(each) == 1), None)
    return (min(states), min(it.sequences - states)) if states else (None, None)


def _with_transitions(it: Known) -> set[str]:
    """The sequences that stand as in p(s_t | s_{t-1})."""
    pairs = (arguments(call.of + call.given) or () for call in it.calls if len(call.of) == len(call.given) == 1)
    names = ([it.variable(each.name) for each in pair if each.index and not each.last] for pair in pairs)
    return {each[0] for each in names if each[1:] == each[:1] != []} & it.sequences
