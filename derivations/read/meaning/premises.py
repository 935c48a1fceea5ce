"""Finished givens with the facts that they come from, and which of them go with a claim."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations import terms as t

from . import customs
from .facts import Fact


class Premise(NamedTuple):
    statement: t.Statement
    fact: Fact | None = None  # none if it goes without saying


def definitions(premises: Iterable[Premise]) -> dict[t.Symbol, t.Definition]:
    return {each.symbol: each for premise in premises if isinstance(each := premise.statement, t.Definition)}


def is_value(symbol: t.Symbol) -> bool:
    """A number, an array or a family of those: no index, no size and no function."""
    is_family = all(isinstance(each, t.Range) for each in symbol.parameters) and symbol.subscripts is None
    return isinstance(symbol.domain, t.Shape) and is_family


def behind(tree: t.Node, defined: dict[t.Symbol, t.Definition]) -> list[t.Symbol]:
    """The free symbols of the tree, and of the definitions that those lead to."""
    found = list(t.free_symbols(tree))
    for symbol in found:
        if symbol in defined:
            found += [each for each in t.free_symbols(defined[symbol]) if each not in found]
    return found


def without_circles(premises: Sequence[Premise]) -> list[Premise]:
    """Of symbols that are defined by each other, the earlier keeps only an equation."""
    defined: dict[t.Symbol, t.Definition] = {}
    kept = []
    for statement, fact in reversed(premises):
        if isinstance(statement, t.Definition) and not statement.parameters:
            if statement.symbol in behind(statement.body, defined):
                statement = t.Relation("=", statement.symbol, statement.body)
            else:
                defined[statement.symbol] = statement
        kept.append(Premise(statement, fact))
    return kept[::-1]


def connected(
    claim: t.Statement, premises: Sequence[Premise], also: Callable[[t.Statement], Iterable[t.Symbol]] = lambda _: ()
) -> list[Premise]:
    """Those that share a symbol with the claim, or with such a premise. A definition counts only once it is used."""
    reached = {*t.symbols_in(claim), *also(claim)}
    about = {each: [*_about(each), *(() if isinstance(each, t.Definition) else also(each))] for each, _ in premises}
    chosen: set[t.Statement] = set()
    while new := [each for each, _ in premises if each not in chosen and not reached.isdisjoint(about[each])]:
        chosen.update(new)
        reached.update(symbol for each in new for symbol in (*t.symbols_in(each), *also(each)))
    return list({premise.statement: premise for premise in premises if premise.statement in chosen}.values())


def _about(statement: t.Statement) -> Collection[t.Symbol]:
    if isinstance(statement, t.Definition):
        parts = [row[0] for row in statement.body.rows] if isinstance(statement.body, t.Block) else []
        return (statement.symbol, *(part for part in parts if isinstance(part, t.Symbol)))
    free = t.free_symbols(statement)
    # A hypothesis about a matrix is not about every other matrix of that size.
    return [symbol for symbol in free if symbol.domain != t.NATURALS] or free


def sample_sizes(claim: t.Statement, premises: Sequence[Premise]) -> list[t.Relation]:
    """A sum to n over data that are listed takes them all, if nothing else is said of n."""
    defined = definitions(premises)
    spoken_of = {each for premise in premises for each in t.free_symbols(premise.statement)} | defined.keys()
    lengths: dict[t.Symbol, set[int]] = {}
    for total in t.walk(claim):
        if isinstance(total, t.Sum | t.Product) and isinstance(over := total.index.domain, t.Range):
            if isinstance(size := over.last, t.Symbol) and size.name in customs.SAMPLE_SIZES and size not in spoken_of:
                arrays = (
                    each.of for each in t.walk(total) if isinstance(each, t.Entry) and total.index in each.indices
                )
                listed = (defined[each].body for each in arrays if isinstance(each, t.Symbol) and each in defined)
                data = (each.rows for each in listed if isinstance(each, t.Block) and not t.free_symbols(each))
                lengths.setdefault(size, set()).update(
                    sum(map(len, rows)) for rows in data if 1 in (len(rows), len(rows[0]))
                )
    return [t.Relation("=", size, t.number(*found)) for size, found in lengths.items() if len(found) == 1]


def without_own_moments(premises: Sequence[Premise]) -> list[Premise]:
    """ "X has the mean m" says nothing once m is defined as E[X], and each would be sought from the other."""
    defined = definitions(premises)

    def is_circular(moment: t.Term | None, law: t.Random) -> bool:
        return moment is not None and t.base_symbol(law.variable) in behind(moment, defined)

    def plain(law: t.Random) -> t.Random:
        mean, covariance = (None if is_circular(each, law) else each for each in (law.mean, law.covariance))
        return replace(law, mean=mean, covariance=covariance)

    return [
        Premise(plain(each) if isinstance(each, t.Random) and isinstance(each.variable, t.Symbol) else each, fact)
        for each, fact in premises
    ]
