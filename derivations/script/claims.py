"""Statements that a script can assume or claim. The orderings are written `a < b`, `a <= b` and so on."""

from typing import Any, get_args

from derivations import terms as t

from .declaration import merge
from .expression import Claim, Family, Operand, lift, relation, symbol_of
from .from_sympy import claims_from, expressions_from
from .probability import Distribution, several
from .symbols import require_property


def Eq(lhs: Operand, rhs: Operand) -> Claim:
    """An equation, kept as written. (`==` compares how two expressions are written, as everywhere in SymPy.)"""
    return relation("=", *expressions_from(lhs, rhs))


def Ne(lhs: Operand, rhs: Operand) -> Claim:
    return relation("!=", *expressions_from(lhs, rhs))


def function_is(function: Family, name: t.FunctionProperty, constant: Operand = None) -> Claim:
    """That a function is "convex", or with its constant "smooth", "strongly convex", "Lipschitz" or the like."""
    if name not in get_args(t.FunctionProperty):
        raise ValueError(f"{name!r} is none of the properties: {', '.join(get_args(t.FunctionProperty))}")
    if not isinstance(function, Family):
        raise TypeError(f"`{function}` is not a function: pass it without its argument")
    if (constant is None) == (name in ("smooth", "strongly convex", "Lipschitz")):
        raise TypeError(f"being {name} {'needs a' if constant is None else 'takes no'} constant")
    bounds = several(constant)
    statement = t.FunctionHas(function.symbol, name, *(each.term for each in bounds))
    return Claim(statement, merge(function.context, *(each.context for each in bounds)))


def has_property(matrix: Operand, name: t.Property) -> Claim:
    """That a matrix is "invertible", "symmetric", "positive definite" or the like."""
    require_property(name)
    subject = lift(matrix)
    return Claim(t.HasProperty(subject.term, name), subject.context)


def distributed(variable: Operand, law: Distribution, *, given: Operand = None) -> Claim:
    subject, conditions = lift(variable), several(given)
    context = merge(subject.context, law.context, *(each.context for each in conditions))
    return Claim(t.Distributed(subject.term, law.law, tuple(each.term for each in conditions)), context)


def independent(*parts: Operand, given: Operand = None) -> Claim:
    """Mutual independence. A family stands for all its members."""
    if len(parts) < 2:
        raise TypeError("independence needs at least two variables")
    subjects, conditions = [each if isinstance(each, Family) else lift(each) for each in parts], several(given)
    trees = tuple(each.symbol if isinstance(each, Family) else each.term for each in subjects)
    context = merge(*(each.context for each in subjects), *(each.context for each in conditions))
    return Claim(t.Independent(trees, tuple(each.term for each in conditions)), context)


def proportional(lhs: Operand, rhs: Operand, *variables: Operand) -> Claim:
    """That the ratio of the sides does not depend on the variables."""
    if not variables:
        raise TypeError("say in which variables the sides are proportional")
    left, right, *rest = expressions_from(lhs, rhs, *variables)
    context = merge(*(each.context for each in (left, right, *rest)))
    return Claim(t.Proportional(left.term, right.term, tuple(map(symbol_of, rest))), context)


def for_all(claim: Any, *variables: Operand) -> Claim:
    """For a hypothesis about every member of a family. A claim needs none: its free symbols stand for every value."""
    inner = as_claim(claim)
    context = merge(inner.context, *(lift(each).context for each in variables))
    return Claim(t.ForAll(tuple(map(symbol_of, variables)), inner.statement), context)


def as_claim(value: Any) -> Claim:
    return claims_from(value)[0]
