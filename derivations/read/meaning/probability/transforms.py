"""A change of variable: the density of Y = g(X) in terms of that of X, where g is one-to-one."""

from dataclasses import replace

from derivations import terms as t
from derivations.terms.probability.opening import calls_in, rewritten

from .. import customs
from ..drafting.reader import Reader
from ..premises import Premise, definitions
from ..reading import Guess, Guessed
from .densities import DEFAULT
from .linking import Step

_MONOTONE = ("exp", "log", "sqrt", "tanh", "arctan")


def with_variables_changed(reader: Reader, step: Step) -> Step:
    """The claim is then about the values that Y can take, each as the g(x) that it is."""
    claim, premises = step
    calls = [each for each in calls_in(claim) if each.joint == DEFAULT and len(each.settings) == 1]
    for definition in definitions(premises).values() if calls[1:] else ():
        own = [each for each in calls if _is_of(each, definition.symbol)]
        sources = {x: call for x in t.free_symbols(definition.body) for call in calls if _is_of(call, x)}
        if len(own) == len(sources) == 1 and not definition.parameters:
            ((source, call),) = sources.items()
            is_square = isinstance(source.domain, t.Shape) and source.domain == definition.symbol.domain
            if is_square and t.shape_of(source).is_column and _is_one_to_one(reader, definition.body, source):
                return _changed(step, definition, own[0], source, call) or step
    return step


def _is_of(call: t.Probability, symbol: t.Symbol) -> bool:
    """p_X is the density of X, of x and of a bold x."""
    (setting,) = call.settings
    is_plain = setting.index is None and setting.domain is None and not symbol.parameters and "_" not in symbol.name
    return is_plain and customs.letter_of(setting.variable).lower() == customs.letter_of(symbol.name).lower()


def _is_one_to_one(reader: Reader, body: t.Term, source: t.Symbol) -> bool:
    """A factor of zero, or a singular one, leaves the density of Y undefined."""
    if body == source:
        return True
    inner = [each for each in t.children(body) if isinstance(each, t.Term) and source in t.free_symbols(each)]
    if isinstance(body, t.Apply) and body.arguments == (source,) and not _is_defined(reader, body.symbol):
        reader.guesses[Guess(Guessed.MEANING, body.symbol.name, cause="one-to-one")] = None
        return True
    is_plain = isinstance(body, t.Add | t.Neg | t.Mul | t.Div) or getattr(body, "function", "") in _MONOTONE
    is_plain |= isinstance(body, t.Pow) and body.base == t.Call("exp", t.ONE)
    return is_plain and len(inner) == 1 and _is_one_to_one(reader, inner[0], source)


def _is_defined(reader: Reader, function: t.Symbol) -> bool:
    return any(each.heading for each in reader.scope.entities(function.name))


def _changed(step: Step, definition: t.Definition, own: t.Probability, x: t.Symbol, of_x: t.Probability) -> Step | None:
    (claim, premises), at, point = step, own.of[0].value, of_x.of[0].value
    if not isinstance(point, t.Symbol) or at != t.substitute(definition.body, {x: point}):
        point = t.fresh(replace(x, name=x.name.lower() if len(x.name) == 1 else x.name), [claim, definition])
    image = t.substitute(definition.body, {x: point})
    if at != image and not isinstance(at, t.Symbol):
        return None
    slope = t.Derivative(image, point)
    stretch = t.Call("abs", slope if x.domain == t.SCALAR else t.Det(slope))
    density = t.Div(replace(of_x, of=(replace(of_x.of[0], value=point),)), stretch)
    values = {at: image} if isinstance(at, t.Symbol) else {}
    if any(each in values or each == point for part in t.walk(claim) for each in t.bound_symbols(part)):
        return None
    if any(own in t.walk(part) for part in t.walk(claim) if isinstance(part, t.Derivative)):
        return None
    kept = [each for each in premises if each.statement != definition or definition.symbol not in values]
    moved = [
        Premise(each if isinstance(each, t.Definition) else t.substitute(each, values), fact) for each, fact in kept
    ]
    return t.substitute(rewritten(claim, {own: density}.get), values), moved
