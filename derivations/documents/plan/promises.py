"""Statements that stand before their proofs."""

from collections.abc import Container, Iterator

from derivations.read.forms import Edge, Event, Said, Syntax, layout
from derivations.read.prose import Cue

from ..environment import Environment, Kind, Known, Scope
from .links import Setting


def is_promise(setting: Setting, in_theorem: bool, derived_later: Container[Syntax]) -> bool:
    """A statement that stands before its proof is checked after it, and is never a given for it."""
    statement, formula = setting.statement, setting.formula
    sign, cue = statement.chain.signs[0].text, statement.cue
    if statement.is_declaration or formula.nocheck or formula.problem:
        return False
    if cue is Cue.GOAL:
        return True
    if not in_theorem or cue in (Cue.ASSUME, Cue.DEFINE):
        return False
    if sign == "~":
        return cue is Cue.CONCLUDE
    if statement.chain.sides[0] in derived_later:
        return True
    is_stated = not (statement.is_aside or cue is Cue.CASE or layout.is_bound(statement.chain))
    return is_stated and not (setting.defined and not setting.definition)


def first_sides_of_proof(events: list[Event], theorem: int) -> Iterator[Syntax]:
    is_in_proof = False
    for position in range(theorem + 1, len(events)):
        event = events[position]
        if isinstance(event, Said):
            yield from (each.chain.sides[0] for each in event.heard.statements if is_in_proof and each.displayed)
        elif event.edge in (Edge.SECTION, Edge.THEOREM, Edge.END_OF_PROOF):
            return
        else:
            is_in_proof |= event.edge is Edge.PROOF


def with_proof(promise: Setting, later: list[Known]) -> Environment:
    environment = promise.environment
    for known in (each for each in later if each.stamp > promise.stamp and not each.at_a_point):
        if not _would_replace(known, promise.environment):
            environment = environment.with_known(known, Scope.SECTION)
    return environment


def _would_replace(known: Known, stated: Environment) -> bool:
    if known.kind is Kind.DEFINITION:
        return stated.current(known.key, known.subjects[-1]) is not None
    if known.kind in (Kind.SHAPE, Kind.LAW):
        return any(stated.about(name) for name in known.subjects)
    return known.kind is Kind.HYPOTHESIS
