"""Putting together what is said of each random variable, and adding what goes without saying."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from derivations import terms as t

from ..premises import Premise, definitions
from ..resolve.entities import Scope

_STRENGTHS = ("unrelated", "independent", "iid")


def completed(
    claim: t.Statement, premises: Sequence[Premise], guessed: Collection[t.Symbol], scope: Scope
) -> list[Premise]:
    merged = _with_members_related(_on_blocks(premises))
    return [*merged, *map(Premise, dict.fromkeys(_implied(claim, merged, guessed, scope)))]


def _on_blocks(premises: Sequence[Premise]) -> list[Premise]:
    """The law of a defined stack is the joint law of its parts. No other defined thing is free to have one."""
    defined = definitions(premises)
    kept = []
    for premise in premises:
        random = premise.statement
        if not isinstance(random, t.Random) or (name := t.base_symbol(random.variable)) not in defined or name is None:
            kept.append(premise)
        elif isinstance(body := defined[name].body, t.Block) and all(
            len(row) == 1 and isinstance(row[0], t.Symbol) and row[0] not in defined for row in body.rows
        ):
            kept.append(Premise(replace(random, variable=body), premise.fact))
    return kept


def _with_members_related(premises: Sequence[Premise]) -> list[Premise]:
    """One `Random` for each variable, from all that is said about it: its law here, its independence there."""
    statements = [premise.statement for premise in premises]
    lone = {each.parts[0] for each in statements if isinstance(each, t.Independent) and len(each.parts) == 1}
    stacks = (each.variable for each in statements if isinstance(each, t.Random) and isinstance(each.variable, t.Block))
    stacked = {part for stack in stacks for part in t.children(stack)}
    merged: dict[t.Term, Premise] = {}
    others = []
    for new, fact in premises:
        if not isinstance(new, t.Random):
            others += [] if isinstance(new, t.Independent) and len(new.parts) == 1 else [Premise(new, fact)]
        elif (key := new.variable.symbol if isinstance(new.variable, t.Apply) else new.variable) not in stacked:
            new = replace(new, members="independent") if key in lone and new.members == "unrelated" else new
            merged[key] = _merged(merged[key], Premise(new, fact)) if key in merged else Premise(new, fact)
    return [*others, *merged.values()]


def _merged(earlier: Premise, later: Premise) -> Premise:
    old, new = earlier.statement, later.statement
    assert isinstance(old, t.Random) and isinstance(new, t.Random)
    members = max(old.members, new.members, key=_STRENGTHS.index)
    if (new.law and not old.law) or not (old.law or old.mean or old.covariance):
        return Premise(replace(new, members=members), later.fact)
    if not old.law and old.variable == new.variable:
        old = replace(old, mean=old.mean or new.mean, covariance=old.covariance or new.covariance)
    return Premise(replace(old, members=members), earlier.fact)


def _implied(
    claim: t.Statement, premises: Sequence[Premise], guessed: Collection[t.Symbol], scope: Scope
) -> Iterator[t.Statement]:
    """What being a covariance, a standard deviation or a joint mass function says about a symbol."""
    statements = [premise.statement for premise in premises]
    stated = {each.term for each in statements if isinstance(each, t.HasProperty) and "positive" in each.property}
    masses = {each.symbol for each in statements if isinstance(each, t.MassFunction)}
    defined = definitions(premises)
    for part in (part for tree in (claim, *statements) for part in t.walk(tree)):
        for spread in _spreads(part) if isinstance(part, t.Law | t.Random) else ():
            opened = defined[spread].body if isinstance(spread, t.Symbol) and spread in defined else spread
            if isinstance(spread, t.Pow):
                yield from [t.Relation(">", spread.base, t.ZERO)] * (spread.base in guessed)
            elif spread not in stated and (isinstance(opened, t.Symbol) or _is_partition(opened)):
                yield t.HasProperty(
                    spread, "positive definite" if spread in guessed or opened != spread else "positive semidefinite"
                )
        if isinstance(part, t.Under) and isinstance(mass := part.mass, t.Apply) and mass.symbol in guessed:
            yield t.MassFunction(mass.symbol, tuple(at for at, each in enumerate(mass.arguments) if each == part.index))
        if isinstance(part, t.Symbol) and part.name in scope.joints and part not in masses:
            if len(part.parameters) == len(scope.joints[part.name][1]):
                yield t.MassFunction(part, tuple(range(len(part.parameters))))


def _is_partition(term: t.Term) -> bool:
    cells = [cell for row in term.rows for cell in row] if isinstance(term, t.Block) else []
    return bool(cells) and all(isinstance(getattr(cell, "argument", cell), t.Symbol) for cell in cells)


def _spreads(law: t.Law | t.Random) -> Iterator[t.Term]:
    """The matrix in a covariance, and the s^2 in a variance."""
    spread = law.covariance if isinstance(law, t.Random) else law.parameters[1] if law.name == "normal" else None
    spread = spread.argument if isinstance(spread, t.Inverse) else spread
    factors = [each for each in getattr(spread, "factors", [spread]) if each]
    yield from (
        each
        for each in factors
        if isinstance(each, t.Pow) and each.exponent == t.TWO and getattr(each.base, "domain", None) == t.SCALAR
    )
    try:
        matrices = [each for each in factors if not t.shape_of(each).is_scalar]
    except t.IllFormed:
        return
    if len(matrices) == 1 and isinstance(matrices[0], t.Symbol | t.Block):
        yield matrices[0]
