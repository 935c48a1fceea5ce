"""Which givens go with a claim, which go without saying, and when a reading would mislead."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from derivations import terms as t

from ..formula import Unread


def connected(claim: t.Statement, givens: Sequence[t.Given]) -> tuple[t.Given, ...]:
    """The givens that share a symbol with the claim, or with such a given. A definition counts only once it is used."""
    givens = _with_members_related(_on_blocks(givens))
    reached = set(t.symbols_in(claim))
    chosen: set[t.Given] = set()
    while new := [given for given in givens if given not in chosen and not reached.isdisjoint(_about(given.statement))]:
        chosen.update(new)
        reached.update(symbol for given in new for symbol in t.symbols_in(given))
    return tuple(dict.fromkeys(given for given in givens if given in chosen))


def _about(statement: t.Statement) -> Collection[t.Symbol]:
    if isinstance(statement, t.Definition):
        parts = [row[0] for row in statement.body.rows] if isinstance(statement.body, t.Block) else []
        return (statement.symbol, *(part for part in parts if isinstance(part, t.Symbol)))
    free = t.free_symbols(statement)
    # A hypothesis about a matrix is not about every other matrix of that size.
    return [symbol for symbol in free if symbol.domain != t.NATURALS] or free


def _on_blocks(givens: Sequence[t.Given]) -> list[t.Given]:
    """The law of a defined stack is the joint law of its parts. No other defined thing is free to have one."""
    bodies = {each.symbol: each.body for given in givens if isinstance(each := given.statement, t.Definition)}
    kept = []
    for given in givens:
        random = given.statement
        if not isinstance(random, t.Random) or (name := t.base_symbol(random.variable)) not in bodies or name is None:
            kept.append(given)
        elif isinstance(body := bodies[name], t.Block) and all(
            len(row) == 1 and isinstance(row[0], t.Symbol) and row[0] not in bodies for row in body.rows
        ):
            kept.append(t.Given(replace(random, variable=body), given.label))
    return kept


def _with_members_related(givens: Sequence[t.Given]) -> list[t.Given]:
    """One `Random` for each variable, from all that is said about it: its law here, its independence there."""
    merged: dict[t.Term, t.Given] = {}
    others = []
    lone = {
        each.parts[0] for given in givens if isinstance(each := given.statement, t.Independent) and len(each.parts) == 1
    }
    stacked = {
        part
        for given in givens
        if isinstance(each := given.statement, t.Random) and isinstance(each.variable, t.Block)
        for part in t.children(each.variable)
    }
    for given in givens:
        new = given.statement
        if not isinstance(new, t.Random):
            others += [] if isinstance(new, t.Independent) and len(new.parts) == 1 else [given]
            continue
        key = new.variable.symbol if isinstance(new.variable, t.Apply) else new.variable
        if key in stacked:
            continue
        if key in lone and new.members == "unrelated":
            new = replace(new, members="independent")
        if key in merged and isinstance(old := merged[key].statement, t.Random):
            members = max(old.members, new.members, key=("unrelated", "independent", "iid").index)
            if old.law or not new.law:
                moments = (
                    {}
                    if old.law or old.variable != new.variable
                    else {"mean": old.mean or new.mean, "covariance": old.covariance or new.covariance}
                )
                keep_new = not (old.law or old.mean or old.covariance)
                new, given = (new, given) if keep_new else (replace(old, **moments), merged[key])  # type: ignore[arg-type]
            new = replace(new, members=members)
        merged[key] = t.Given(new, given.label)
    return [*others, *merged.values()]


def implied(claim: t.Statement, givens: Sequence[t.Given], guessed: Collection[t.Symbol]) -> tuple[t.Given, ...]:
    """What being a covariance, a density or a square says about a symbol."""
    stated = {
        each.term
        for given in givens
        if isinstance(each := given.statement, t.HasProperty) and "positive" in each.property
    }
    bodies = {each.symbol: each.body for given in givens if isinstance(each := given.statement, t.Definition)}
    found = []
    for part in (part for tree in (claim, *givens) for part in t.walk(tree)):
        if isinstance(part, t.Law | t.Random):
            for matrix in _covariances(part):
                opened = bodies.get(matrix, matrix) if isinstance(matrix, t.Symbol) else matrix
                if matrix not in stated and (isinstance(opened, t.Symbol) or _is_partition(opened)):
                    is_loose = matrix in guessed or opened != matrix
                    name: t.Property = "positive definite" if is_loose else "positive semidefinite"
                    found.append(t.Given(t.HasProperty(matrix, name), f"`{t.latex(matrix)}` is a covariance"))
        elif isinstance(part, t.Symbol) and part.name.endswith("^2") and part not in bodies and not part.parameters:
            found.append(t.Given(t.Relation(">", part, t.ZERO), f"`{part.name}` is positive"))
    return tuple(dict.fromkeys(found))


def _is_partition(term: t.Term) -> bool:
    cells = [cell for row in term.rows for cell in row] if isinstance(term, t.Block) else []
    return bool(cells) and all(isinstance(getattr(cell, "argument", cell), t.Symbol) for cell in cells)


def _covariances(law: t.Law | t.Random) -> Iterator[t.Term]:
    spread = law.covariance if isinstance(law, t.Random) else law.parameters[1] if law.name == "normal" else None
    spread = spread.argument if isinstance(spread, t.Inverse) else spread
    try:
        matrices = [each for each in getattr(spread, "factors", [spread]) if each and not t.shape_of(each).is_scalar]
    except t.IllFormed:
        return
    if len(matrices) == 1 and isinstance(matrices[0], t.Symbol | t.Block):
        yield matrices[0]


def _random_in(givens: Sequence[t.Given]) -> set[t.Symbol]:
    laws = (given.statement for given in givens if isinstance(given.statement, t.Random))
    return {symbol for law in laws for symbol in t.free_symbols(law.variable)}


def without_randomness(givens: Sequence[t.Given], unsaid: Collection[t.Symbol]) -> Iterator[t.Given]:
    """Var(y) = s^2, of a y that is not known to be random, would say that s is 0."""
    for given in givens if unsaid else ():
        if isinstance(given.statement, t.Relation | t.ForAll):
            opened = t.unfold(given.statement, givens)
            averaged = (t.free_symbols(part) for part in t.walk(opened) if isinstance(part, t.Moment))
            if any(_random_in(givens).isdisjoint(free) and not set(free).isdisjoint(unsaid) for free in averaged):
                yield given


def require_meaningful(step: t.Step, unsaid: Collection[t.Symbol]) -> None:
    """An undefined L has the derivative 0, and an undeclared X is its own mean. No author means either."""
    if not unsaid:
        return
    random = _random_in(step.givens)
    has_laws = bool(random)
    for part in t.walk(t.unfold(step.claim, step.givens)):
        if isinstance(part, t.Derivative | t.Extremum | t.ArgExtremum):
            free = t.free_symbols(part.body)
            variables = [t.base_symbol(part.variable)] if isinstance(part, t.Derivative) else part.variables
            hidden = [each for each in free if each in unsaid]
            if hidden and not any(each in free for each in variables) and not (has_laws and random.intersection(free)):
                raise Unread(f"`{hidden[0].name}` is not defined, so how it depends on the variable is not known")
        elif isinstance(part, t.Moment) and not random.intersection(free := t.free_symbols(part)):
            if hidden := [each for each in free if each in unsaid]:
                raise Unread(f"nothing in a moment is declared random: is `{hidden[0].name}`?")
