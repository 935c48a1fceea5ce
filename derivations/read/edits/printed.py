"""A step that has no source text, as in a script, made a link by printing it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from derivations import terms as t

from ..formula import Syntax, parse, split
from ..meaning import facts as f
from ..meaning.elaborate import elaborate
from ..meaning.reading import Claim, Reading
from .candidates import Link, Written


def printed_link(step: t.Step) -> Link | None:
    """Each reading of it, and of an edit of it, is in the step's own symbols and under its own givens."""
    claim = step.claim
    if not isinstance(claim, t.Relation):
        return None
    symbols = {symbol.name: symbol for symbol in t.free_symbols(step)}
    left, right = (Written(parse(text), text) for text in map(t.latex, (claim.lhs, claim.rhs)))
    facts = tuple(fact for symbol in symbols.values() for fact in _declaration(symbol, step))

    def own(read: t.Statement) -> t.Statement | None:
        found = t.free_symbols(read)
        if any(
            each.name not in symbols or len(each.parameters) != len(symbols[each.name].parameters) for each in found
        ):
            return None
        return t.substitute(read, {each: symbols[each.name] for each in found})

    def readings(left: Syntax, sign: str, right: Syntax) -> Iterator[Reading]:
        for reading in elaborate(Claim(sign, left, right), facts):
            if found := own(reading.step.claim):
                yield Reading(replace(step, claim=found), sketcher=_sketcher(reading, own))

    return Link(left, claim.sign, right, readings, editable=("sign", "right"))


def _sketcher(
    reading: Reading, own: Callable[[t.Statement], t.Statement | None]
) -> Callable[[], Callable[[Syntax], t.Statement | None]] | None:
    if (make := reading.sketcher) is None:
        return None

    def sketcher() -> Callable[[Syntax], t.Statement | None]:
        sketch = make()
        return lambda edited: (found := sketch(edited)) and own(found)

    return sketcher


def _declaration(symbol: t.Symbol, step: t.Step) -> Iterator[f.Fact]:
    name, domain = symbol.name, t.latex(symbol.domain)
    match symbol.parameters:
        case ():
            written = rf"{name} \in {domain}"
        case (t.Range(first, last),) if last != t.INFINITY:
            written = rf"{name}_{{{t.latex(first)}}}, \dots, {name}_{{{t.latex(last)}}} \in {domain}"
        case parameters:
            written = rf"{name} : " + r" \times ".join(map(t.latex, parameters)) + rf" \to {domain}"
    yield from (f.Holds(chain.link(0)) for chain in split(written)[:1] if chain.signs)
    if any(
        isinstance(each.statement, t.Random) and symbol in t.free_symbols(each.statement.variable)
        for each in step.givens
    ):
        yield f.IsRandom(parse(name))
