"""What a script computes rather than states. Nothing here is trusted: each answer then goes to the checker."""

from collections.abc import Sequence
from typing import Any

from derivations import prove
from derivations import terms as t
from derivations.check.results import Verdict

from .declaration import Context, merge
from .evidence import judge, relevant, step_of
from .expression import Claim, Expression, aligned, free_through, relation


def computed(expression: Expression, hypotheses: Sequence[Claim]) -> Expression:
    (term,), givens, context = _setting(hypotheses, expression)
    try:
        return Expression(prove.compute(term, givens), context)
    except t.Unsupported as obstacle:
        raise t.Unsupported(f"`{expression}` cannot be computed: there is no rule for {obstacle}") from None


def _setting(hypotheses: Sequence[Claim], *parts: Expression) -> tuple[list[t.Term], tuple[t.Given, ...], Context]:
    """The terms of the parts, what is given about them, and the declarations of both."""
    claims = aligned(*(relation("=", each, each) for each in parts), *hypotheses)
    own = claims[: len(parts)]
    context = merge(*(each.context for each in own))
    assumed = relevant(context, claims[len(parts) :])
    givens = step_of(Claim(own[0].statement, context), assumed).givens
    return [each.statement.fields()[1] for each in own], givens, merge(context, *(each.context for each in assumed))


def computed_and_proved(expression: Expression) -> Expression:
    answer = computed(expression, ())
    outcome, _ = judge(relation("=", expression, answer), ())
    if outcome.verdict is not Verdict.PROVED:
        raise t.Unsupported(f"`{expression}` came to `{answer}`, but that is {outcome.verdict}: {outcome.reason}")
    return answer


def solution(equation: Claim, unknown: Expression, hypotheses: Sequence[Claim]) -> Expression:
    if not (isinstance(equation.statement, t.Relation) and equation.statement.sign == "="):
        raise TypeError(f"`{equation}` is not an equation")
    if not isinstance(unknown.term, t.Symbol):
        raise TypeError(f"`{unknown}` is not a symbol")
    sides = (Expression(side, equation.context) for side in (equation.statement.lhs, equation.statement.rhs))
    (lhs, rhs, symbol), givens, context = _setting(hypotheses, *sides, unknown)
    if not isinstance(symbol, t.Symbol) or symbol not in free_through(t.Relation("=", lhs, rhs), context):
        raise ValueError(f"`{equation}` does not mention `{unknown}`")
    try:
        found = prove.solve(t.Relation("=", lhs, rhs), symbol, givens)
        # The shortest way to write a solution may go through the unknown, which then cancels.
        return Expression(prove.compute(found, givens) if symbol in t.free_symbols(found) else found, context)
    except t.Unsupported as obstacle:
        raise t.Unsupported(
            f"`{equation}` has no rule ({obstacle}): state a solution, and it will be checked"
        ) from None


def rewritten(tree: t.Node, old: t.Term, new: t.Term) -> Any:
    """A proposal, blind to binding, with `new` wherever `old` is written, also as a run of factors."""
    if tree == old:
        return new
    if isinstance(tree, t.Mul) and isinstance(old, t.Mul):
        for start in range(len(tree.factors)):
            if tree.factors[start : (end := start + len(old.factors))] == old.factors:
                before, after = (
                    [rewritten(each, old, new) for each in part] for part in (tree.factors[:start], tree.factors[end:])
                )
                return t.multiply(*before, new, *after)
    return t.map_children(tree, lambda child: rewritten(child, old, new))


def unbracketed(tree: t.Node) -> Any:
    """With no brackets around a product of matrices that stands in another product."""
    tree = t.map_children(tree, unbracketed)
    if not isinstance(tree, t.Mul):
        return tree
    runs = (each.factors if isinstance(each, t.Mul) and _are_matrices(each) else (each,) for each in tree.factors)
    return t.Mul(tuple(factor for run in runs for factor in run))


def _are_matrices(product: t.Mul) -> bool:
    shapes = [t.shape_of(each) for each in product.factors]
    return all(t.ONE not in (each.rows, each.columns) for each in shapes)
