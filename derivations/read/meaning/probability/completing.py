"""Putting together what is said of each random variable, and adding what goes without saying."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.terms.probability.opening import for_all

from ..customs import FRESH_INDICES, VARIABLES
from ..facts import Holds
from ..premises import Premise, behind, definitions
from .events import event_named
from .linking import changed

_STRENGTHS = ("unrelated", "independent", "iid")


def completed(
    claim: t.Statement, premises: Sequence[Premise], guessed: Collection[t.Symbol]
) -> tuple[t.Statement, list[Premise]]:
    claim, premises = _with_vectors_whole(claim, premises)
    premises = [Premise(_from_the_start(each, claim, premises), fact) for each, fact in premises]
    implied = list(map(Premise, dict.fromkeys(_implied(claim, _on_blocks(claim, premises), guessed))))
    return claim, _with_members_related([*implied, *_on_blocks(claim, premises)])


def _with_vectors_whole(claim: t.Statement, premises: Sequence[Premise]) -> tuple[t.Statement, Sequence[Premise]]:
    """Under one law for (X_1, ..., X_K), each X_k is an entry of one random vector."""
    for said, _ in premises:
        match isinstance(said, t.Random) and said.law and t.tabulated(said.variable):
            case (index,), t.Apply(family, (at,)) if at == index and isinstance(said, t.Random):
                whole = t.Symbol(family.name, t.shape_of(said.variable))

                def entry(part: t.Node, family: t.Symbol = family, whole: t.Symbol = whole) -> t.Node | None:
                    if isinstance(part, t.Apply) and part.symbol == family:
                        return t.Entry(whole, part.arguments)
                    match isinstance(part, t.Term) and t.tabulated(part):
                        case (index,), t.Entry(of, (at,)) if (of, at) == (whole, index):
                            return whole
                    return None

                claim, premises = changed((claim, list(premises)), entry)
    return claim, premises


def _from_the_start(said: t.Statement, claim: t.Statement, premises: Sequence[Premise]) -> t.Statement:
    """The law of the noise in a recurrence is also that of its member 0, if the step never names that one."""
    match said:
        case t.Random(t.Apply(family, (t.Symbol(domain=t.NATURALS) as index,))):
            over, first = family.parameters[0], t.Apply(family, (t.ZERO,))
            parts = (part for tree in (claim, *(each for each, _ in premises)) for part in t.walk(tree))
            if over == t.Range(t.ZERO, t.INFINITY) and first not in parts:
                return t.substitute(said, {index: replace(index, domain=over)})
    return said


def _on_blocks(claim: t.Statement, premises: Sequence[Premise]) -> list[Premise]:
    """The law of a defined stack is the joint law of its parts.

    Any other defined thing has its law by its definition. That law is all that counts where nothing else of the
    definition is in the claim, and otherwise the definition is.
    """
    defined = definitions(premises)
    random = {each for said, _ in premises if isinstance(said, t.Random) for each in t.free_symbols(said.variable)}
    kept, replaced = [], []
    for premise in premises:
        said = premise.statement
        if not isinstance(said, t.Random) or (name := t.base_symbol(said.variable)) not in defined or name is None:
            kept.append(premise)
        elif isinstance(body := defined[name].body, t.Block) and all(
            len(row) == 1 and isinstance(row[0], t.Symbol) and row[0] not in defined for row in body.rows
        ):
            kept.append(Premise(replace(said, variable=body), premise.fact))
        elif said.law and not isinstance(claim, t.Distributed):
            others = {symbol: each for symbol, each in defined.items() if symbol != name}
            inside = {each for each in behind(body, defined) if each in random and isinstance(each.domain, t.Shape)}
            if inside.isdisjoint(behind(claim, others)):
                kept.append(premise)
                replaced.append(defined[name])
    return [each for each in kept if each.statement not in replaced]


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
    return [*others, *merged.values(), *_moments_beside_laws(premises)]


def _moments_beside_laws(premises: Sequence[Premise]) -> Iterator[Premise]:
    """The "with mean 1" after a written law is an equation for its parameters."""
    said = [(each, fact) for each, fact in premises if isinstance(each, t.Random)]
    laws = {each.variable: each.law for each, fact in said if each.law and isinstance(fact, Holds)}
    for each, fact in said:
        law = laws.get(each.variable)
        indices = [at for at in getattr(each.variable, "arguments", ()) if isinstance(at, t.Symbol)]
        for moment, value in ((t.Expectation, each.mean), (t.Variance, each.covariance)):
            if law and value and value not in law.parameters:
                yield Premise(for_all(indices, t.Relation("=", moment(each.variable, each.given), value)), fact)


def _merged(earlier: Premise, later: Premise) -> Premise:
    old, new = earlier.statement, later.statement
    assert isinstance(old, t.Random) and isinstance(new, t.Random)
    members = max(old.members, new.members, key=_STRENGTHS.index)
    if (new.law and not old.law) or not (old.law or old.mean or old.covariance):
        return Premise(replace(new, members=members), later.fact)
    if not old.law and old.variable == new.variable:
        old = replace(old, mean=old.mean or new.mean, covariance=old.covariance or new.covariance)
    return Premise(replace(old, members=members), earlier.fact)


def _implied(claim: t.Statement, premises: Sequence[Premise], guessed: Collection[t.Symbol]) -> Iterator[t.Statement]:
    """What being a covariance, a standard deviation or a joint mass function says about a symbol."""
    statements = [premise.statement for premise in premises]
    stated = {each.term for each in statements if isinstance(each, t.HasProperty) and "positive" in each.property}
    defined = definitions(premises)
    random = {symbol for each in statements if isinstance(each, t.Random) for symbol in t.free_symbols(each.variable)}
    random |= defined.keys()
    own = claim.term if isinstance(claim, t.Distributed) else claim  # a law that is claimed implies nothing
    for part in (part for tree in (own, *statements) for part in t.walk(tree)):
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
        if isinstance(part, t.Expectation) and (ends := _ends_of_interval(part.body)) and random.isdisjoint(ends):
            yield t.Relation("<=", *ends)
        if (
            isinstance(part, t.Observation)
            and isinstance(part.term, t.Symbol)
            and not isinstance(part.term.domain, t.Shape)
        ):
            yield t.Random(part.term)
        if isinstance(part, t.Symbol) and (event := event_named(part)):
            indices = tuple(
                t.Symbol(letter, over) for letter, over in zip(FRESH_INDICES, part.parameters, strict=False)
            )
            mark, chance = (
                t.Apply(each, indices) if indices else each for each in (part, replace(part, name=f"P({event})"))
            )
            yield t.Random(mark, t.Law("bernoulli", (chance,)))


def _ends_of_interval(mark: t.Term) -> tuple[t.Symbol, t.Symbol] | None:
    """The a and b of the event a < X < b."""
    match t.indicated(mark):
        case t.And((t.Relation("<" | "<=", t.Symbol() as a, x), t.Relation("<" | "<=", y, t.Symbol() as b))) if x == y:
            return (a, b) if all(each.name not in VARIABLES and each.domain == t.SCALAR for each in (a, b)) else None
    return None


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
