"""Equations between sums or products that run up to a size, by induction on that size."""

from collections.abc import Callable

from derivations import terms as t

from .context import Context

_NATURALS = t.Range(t.ONE, t.INFINITY)


def holds(step: t.Step, proves: Callable[[Context, t.Statement], bool]) -> Context | None:
    """The context of the proof, if the sides agree at 1 and grow alike."""
    context = Context(step.givens)
    claim = context.unfold(step.claim)
    if not isinstance(claim, t.Relation) or claim.sign != "=" or not t.shape_of(claim.lhs).is_scalar:
        return None
    if (size := _size(claim, step)) is None:
        return None

    def at(value: t.Term) -> t.Term:
        return t.substitute(t.subtract(claim.lhs, claim.rhs), {size: value})

    cases = t.Relation("=", at(t.Add((size, t.ONE))), at(size)), t.Relation("=", at(t.ONE), t.ZERO)
    # A condition would be one on the smaller sizes, at which the claim itself need not be defined.
    return context if all(proves(context, each) for each in cases) and not context.conditions else None


def _size(claim: t.Relation, step: t.Step) -> t.Symbol | None:
    """An upper limit on which no given and no other symbol depends."""
    binders = [part.index for part in t.walk(claim) if isinstance(part, t.Sum | t.Product)]
    ends = [index.domain.last for index in binders if isinstance(index.domain, t.Range)]
    domains = [each for symbol in t.free_symbols(claim) for each in (symbol.domain, *symbol.parameters)]
    statements = [given.statement for given in step.givens if not isinstance(given.statement, t.Definition)]
    # That x_{n-2} exists would say that n is not small.
    members = [part for part in t.walk(claim) if isinstance(part, t.Entry | t.Apply | t.Column)]
    held = {symbol for each in (*domains, *statements, *members) for symbol in t.free_symbols(each)}
    sizes = (symbol for end in ends for symbol in t.free_symbols(end) if symbol in t.free_symbols(claim))
    return next((each for each in sizes if each.domain == _NATURALS and not each.parameters and each not in held), None)
