"""Steps that a normal form alone settles."""

from derivations import terms as t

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
