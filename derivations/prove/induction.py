"""Equations about sums, products, powers and factorials up to a natural number, by induction on that number."""

from collections.abc import Callable, Iterator, Sequence

from derivations import terms as t

from .engine import ENGINE
from .hypotheses import informed
from .translate import Context

_NATURALS = t.Range(t.ONE, t.INFINITY)
Prover = Callable[[Context, t.Statement], bool]


def used_in_proof(step: t.Step, equations: Sequence[t.Given], proves: Prover) -> set[t.Given] | None:
    """The givens that a proof by induction relies on, if there is one."""
    unfolder = t.Unfolder(step.givens)
    claim = unfolder(step.claim)
    if not isinstance(claim, t.Relation) or claim.sign != "=" or (size := _variable(claim, step)) is None:
        return None
    gap = t.subtract(claim.lhs, claim.rhs)
    first, following = (t.substitute(claim, {size: value}) for value in (t.ONE, t.Add((size, t.ONE))))
    context = informed(ENGINE, step.givens, equations)
    # The claim must be defined at every number, or nothing carries over from the smaller ones.
    if not proves(context, first) or not proves(context, t.Relation("=", gap, gap)) or context.conditions:
        return None
    used = {*unfolder.used, *context.ring.used}
    hypothesis = t.Given(claim)
    grows_alike = t.Relation("=", t.subtract(following.lhs, following.rhs), gap)
    for extra, goal in (((), grows_alike), ((hypothesis,), following)):
        context = informed(ENGINE, (*step.givens, *extra), (*equations, *extra))
        if proves(context, goal) and not context.conditions:
            return used.union(context.ring.used)
    return None


def _counts(claim: t.Relation) -> Iterator[t.Term]:
    """The terms that say how often something is added or multiplied."""
    for part in t.walk(claim):
        match part:
            case t.Sum(t.Symbol(domain=t.Range(_, last))) | t.Product(t.Symbol(domain=t.Range(_, last))):
                yield last
            case t.Pow(base, exponent) if not t.shape_of(base).is_scalar:
                yield exponent
            case t.Call("gamma" | "factorial", argument):
                yield argument


def _variable(claim: t.Relation, step: t.Step) -> t.Symbol | None:
    """One on which no given, no shape and no other symbol depends."""
    free = t.free_symbols(claim)
    domains = [each for symbol in free for each in (symbol.domain, *symbol.parameters)]
    statements = [given.statement for given in step.givens if not isinstance(given.statement, t.Definition)]
    # That x_{n-2} exists would say that n is not small.
    sized = t.Entry | t.Apply | t.Column | t.Columns | t.Identity | t.Ones | t.Zeros
    parts = [part for part in t.walk(claim) if isinstance(part, sized)]
    held = {symbol for each in (*domains, *statements, *parts) for symbol in t.free_symbols(each)}
    found = (symbol for count in _counts(claim) for symbol in t.free_symbols(count) if symbol in free)
    return next((each for each in found if each.domain == _NATURALS and not each.parameters and each not in held), None)
