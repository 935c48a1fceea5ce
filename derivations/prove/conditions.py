"""What a proof took for granted, in the author's names and no longer than it need be."""

from collections.abc import Iterable, Sequence

from derivations import terms as t


def in_own_words(conditions: Iterable[t.Statement], givens: Sequence[t.Given]) -> tuple[t.Statement, ...]:
    return tuple(dict.fromkeys(_without_powers(t.fold(each, givens)) for each in conditions))


def _without_powers(condition: t.Statement) -> t.Statement:
    match condition:
        case t.ForAll(variables, inner):
            return t.ForAll(variables, _without_powers(inner))
        case t.Relation(sign, t.Pow(base, t.Number(exponent)), t.ZERO) if exponent > 0 and exponent.denominator == 1:
            if sign == "!=" or (sign == ">" and exponent % 2 == 0):
                return _without_powers(t.Relation("!=", base, t.ZERO))
    return condition
