"""Results with a wrong formula in the place of the derived one."""

import inspect
from dataclasses import replace

from derivations import terms as t
from derivations.script.declaration import merge
from derivations.script.expression import Claim, Expression, lift

REVERSED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def sign_of(result):
    return getattr(result.claim.statement, "sign", "=")


def formulas(result):
    """The right side, or the parameters of the law. An independence has none, nor has a result by exhaustion."""
    match result.evidence and result.claim.statement:
        case t.Distributed(law=law):
            return [Expression(each, result.claim.context) for each in law.parameters]
        case t.Relation() | t.Proportional():
            return [result.rhs]
    return []


def in_symbols(function, result):
    """Call it with the symbols that it names. `rhs` is the right side, or the last parameter of a law."""
    names = inspect.signature(function).parameters
    return function(*(formulas(result)[-1] if name == "rhs" else result.symbols(name) for name in names))


def _restated(result, statement, context=()):
    claim = Claim(statement, merge(result.claim.context, context))
    return replace(result, evidence=replace(result.evidence, claim=claim))


def planted(result, formula):
    """With this formula as the right side, or as the last parameter of the law. Nothing checks it."""
    statement, new = result.claim.statement, lift(formula)
    if isinstance(statement, t.Distributed):
        law = replace(statement.law, parameters=(*statement.law.parameters[:-1], new.term))
        return _restated(result, replace(statement, law=law), new.context)
    return _restated(result, replace(statement, rhs=new.term), new.context)


def left_side(result):
    """An equation that has the result's left side on both sides, under the result's givens."""
    return _restated(result, t.Relation("=", result.lhs.term, result.lhs.term))


def spoilt(result):
    """A slip that fits any formula: an inequality is reversed, a zero becomes a one, and the rest grow by half."""
    statement, last = result.claim.statement, formulas(result)[-1]
    if sign_of(result) in REVERSED:
        return _restated(result, replace(statement, sign=REVERSED[statement.sign]))
    if isinstance(statement, t.Proportional):
        return planted(result, last**2)
    return planted(result, 1 if last.term == t.ZERO or isinstance(last.term, t.Zeros) else 3 * last / 2)


def specialised(expression, **functions):
    """With arbitrary functions, by their LaTeX, replaced by particular ones: each a body and then its parameters."""
    opened = t.unfold(expression.term, expression.givens)
    chosen = {each: functions[each.name] for each in t.symbols_in(opened) if each.name in functions}
    definitions = [
        t.Given(t.Definition(symbol, body.term, tuple(each.term for each in parameters)))
        for symbol, (body, *parameters) in chosen.items()
    ]
    context = merge(expression.context, *(body.context for body, *_ in chosen.values()))
    return Expression(t.unfold(opened, definitions), context)
