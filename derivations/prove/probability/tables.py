"""Short cuts for steps about arbitrary mass functions."""

from derivations import terms as t
from derivations.terms.node import AnyNode
from derivations.terms.probability.lines import place_of
from derivations.terms.probability.opening import rewritten

_IN_TABLES = t.Add | t.Neg | t.Mul | t.Div | t.Sum | t.Apply | t.Symbol | t.Number


def is_identity_of_tables(step: t.Step) -> bool:
    """Whether it equates ratios of sums of arbitrary mass functions, which no tactic brings nearer to a proof."""
    claim, statements = step.claim, [each.statement for each in step.givens]
    others = (each for each in statements if not isinstance(each, t.MassFunction))
    return (
        isinstance(claim, t.Relation)
        and claim.sign == "="
        and any(isinstance(each, t.MassFunction) for each in statements)
        and all(map(_is_a_bound, others))
        and all(isinstance(part, _IN_TABLES) for side in (claim.lhs, claim.rhs) for part in t.walk(side))
    )


def _is_a_bound(statement: t.Statement) -> bool:
    if isinstance(statement, t.ForAll):
        return _is_a_bound(statement.statement)
    return isinstance(statement, t.Relation) and statement.sign in ("<", "<=", ">", ">=")


def with_chains_summed(tree: AnyNode) -> AnyNode:
    """A product of conditionals, one for each member and given only earlier ones, sums to one over those members."""
    return rewritten(tree, lambda part: t.ONE if isinstance(part, t.OverPaths) and _sums_to_one(part) else None)


def _sums_to_one(paths: t.OverPaths) -> bool:
    run, family = paths.body, paths.family
    if paths.kind != "sum" or paths.fixed or not isinstance(run, t.Product) or run.skip:
        return False
    call = run.body
    if run.index.domain != t.Range(paths.first, paths.last) or not isinstance(call, t.Probability) or call.of[1:]:
        return False
    own = call.of[0]
    if (own.value, own.index, own.last) != (t.Apply(family, (run.index,)), run.index, None):
        return False
    others = (each for each in call.given if not _is_earlier(each, family, run.index))
    return not any(family in t.free_symbols(each) for each in (*others, *call.parameters))


def _is_earlier(setting: t.Setting, family: t.Symbol, now: t.Symbol) -> bool:
    end = setting.last or setting.index
    at = place_of(end) if end else None
    is_own = setting.value == (family if setting.last else t.Apply(family, (end or now,)))
    return is_own and at is not None and at.base == now and at.offset < 0
