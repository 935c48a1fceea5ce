"""What a script computes rather than states. Nothing here is trusted: each answer then goes to the checker."""

from collections.abc import Sequence
from typing import Any

from derivations import prove
from derivations import terms as t
from derivations.check.results import Verdict

from .declaration import merge
from .evidence import judge, relevant, step_of
from .expression import Claim, Expression, relation


def computed(expression: Expression, hypotheses: Sequence[Claim]) -> Expression:
    assumed = relevant(expression.context, hypotheses)
    givens = step_of(relation("=", expression, expression), assumed).givens
    context = merge(expression.context, *(each.context for each in assumed))
    return Expression(prove.compute(expression.term, givens), context)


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
    context = merge(equation.context, unknown.context)
    assumed = relevant(context, hypotheses)
    givens = step_of(Claim(equation.statement, context), assumed).givens
    found = prove.solve(equation.statement, unknown.term, givens)
    return Expression(found, merge(context, *(each.context for each in assumed)))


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
