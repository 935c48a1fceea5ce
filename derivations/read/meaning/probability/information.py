"""Entropy, cross-entropy, the Kullback-Leibler divergence and mutual information, and the functions of a law."""

from collections.abc import Callable, Sequence

from derivations import terms as t

from ...formula import Syntax
from .. import customs
from ..drafting.reader import Reader, unread
from ..names import head, names, plain_name
from ..reading import Convention
from ..usage import Use
from . import laws, weights
from .known import is_divergence, is_information, known
from .notation import Call


def information(reader: Reader, call: Call) -> t.Term | None:
    if not _is_meant(reader, call):
        return None
    items = call.of + call.given + call.parameters
    if is_divergence(call):
        nats = _of_distributions(reader, items, lambda p, q: t.Call("log", t.Div(p, q)))
    elif call.letter in customs.INFORMATIONS:
        nats = _mutual(reader, call)
    elif _are_distributions(reader, items) and len(items) <= 2 and not call.given:
        nats = _of_distributions(reader, items, lambda *masses: t.Neg(t.Call("log", masses[-1])))
    else:
        nats = _entropy(reader, call.of, call.given)
    if (base := known(reader.scope).base) is not None:
        return t.Div(nats, t.Call("log", reader.term(base)))
    return t.Div(nats, t.Call("log", t.TWO)) if reader.convention(Convention.BITS) else nats


def _is_meant(reader: Reader, call: Call) -> bool:
    """H(X) and h(X) may be any function, unless X is random or the text speaks of information otherwise."""
    scope, lone = reader.scope, head(call.tree)
    if not reader.is_free(call.letter) or (lone and scope.function(lone)):
        return False
    items = call.of + call.given
    if not is_information(call):
        is_entropy = call.letter in customs.ENTROPIES and call.below is None and not call.parameters
        are_random = all(scope.is_random(each.text) or each.text in known(scope).masses for each in items)
        return is_entropy and (
            are_random or (bool(call.given) and all(map(plain_name, items)) and bool(known(scope).calls))
        )
    if call.letter not in customs.DIFFERENTIAL_ENTROPIES:
        return is_divergence(call) or not any(
            scope.usage.has(Use.TURNED, name) for each in items for name in names(each)
        )
    others = (scope.usage.has(Use.CALLED, name) for name in (*customs.ENTROPIES, *customs.INFORMATIONS))
    is_named = getattr(known(scope).notions.get(call.letter), "notion", "") == "entropy"
    is_averaged = any(
        scope.usage.has(Use.BEFORE, name) or scope.usage.has(Use.CALLED, name) for name in customs.EXPECTATIONS
    )
    is_plain = customs.is_operator_like(call.letter) or bool(call.given) or any(others) or is_named
    return is_plain or (
        not is_averaged
        and all(scope.is_random(each.text) for each in items)
        and not reader.otherwise("with h as any function")
    )


def _are_distributions(reader: Reader, items: Sequence[Syntax]) -> bool:
    it = known(reader.scope)
    letters = (*customs.PROBABILITIES, *it.masses, *it.laws)
    return all(
        laws.is_law(each) or (_letter(each) in letters and not reader.scope.is_random(each.text)) for each in items
    )


def _letter(tree: Syntax) -> str:
    """The p of p^*(x), too."""
    name = getattr(head(tree), "name", "")
    return customs.stem(name) if customs.stem(name) in customs.PROBABILITIES else name


def _of_distributions(reader: Reader, items: Sequence[Syntax], pointwise: Callable[..., t.Term]) -> t.Term:
    variables = next(filter(None, (weights.own_variables(reader, each) for each in items)), None)
    if variables is None:
        is_vector = any(weights.is_vector(reader, each) for each in items)
        letter = next(each for each in customs.FRESH_INDICES if each not in reader.bound)
        variables = (Syntax("name", letter),) if is_vector else (weights.POINT,)
    first, *others = (weights.weight(reader, each, variables) for each in items)
    return weights.under(
        reader, first, lambda mass: pointwise(mass, *(weights.mass_of(reader, each) for each in others))
    )


def _entropy(reader: Reader, of: Sequence[Syntax], given: Sequence[Syntax]) -> t.Term:
    """Of several variables, by the chain rule."""
    if any(each.kind in ("relation", "dots") for each in (*of, *given)):
        raise unread("an entropy of a dotted list, or at a value, is not read", of[0])
    own, conditions = ([reader.term(each) for each in side] for side in (of, given))
    return t.add(*(t.Entropy(each, (*conditions, *own[:at])) for at, each in enumerate(own)))


def _mutual(reader: Reader, call: Call) -> t.Term:
    left, right = (call.of, call.parameters) if call.parameters else (call.of[:1], call.of[1:])
    return t.Add((_entropy(reader, left, call.given), t.Neg(_entropy(reader, left, (*right, *call.given)))))


def normal_cdf(point: t.Term) -> t.Term:
    return t.Div(t.Add((t.ONE, t.Call("erf", t.Div(point, t.Call("sqrt", t.TWO))))), t.TWO)


def of_a_law(reader: Reader, call: Call) -> t.Term | None:
    """F(t) and M(t) of a variable, Phi and phi, and correlations."""
    scope, lone = reader.scope, head(call.tree)
    if lone is None or call.given or call.parameters or scope.function(lone) or not reader.is_free(lone.whole):
        return None
    if customs.word_of(call.letter) in (*customs.CORRELATIONS, *customs.DEVIATIONS) and not call.below:
        return _spread(reader, call)
    notion, variable = _notion(reader, call)
    if notion is None or len(call.of) != 1:
        return None
    point = reader.term(call.of[0])
    if variable is None:
        standard = {
            "standard normal cdf": normal_cdf(point),
            "standard normal density": t.Density(t.Law("normal", (t.ZERO, t.ONE)), point),
        }
        return standard.get(notion)
    of = reader.term(variable.items()[0])  # of a sample, the first member
    body = {"cdf": t.indicator(t.Relation("<=", of, point)), "mgf": t.Call("exp", t.Mul((point, of)))}.get(notion)
    return body and t.Expectation(body)


def _notion(reader: Reader, call: Call) -> tuple[str | None, Syntax | None]:
    scope = reader.scope
    if (named := known(scope).notions.get(getattr(head(call.callee), "whole", ""))) is not None:
        return named.notion, named.of[0] if len(named.of) == 1 else None
    if call.below is not None and scope.is_random(getattr(head(call.below), "name", "")):
        return customs.OF_A_VARIABLE.get(call.letter), call.below
    is_normal = call.letter == customs.NORMAL_CDF and call.below is None
    are_random = any(each.is_random for each in (*scope.values.values(), *scope.families.values()))
    return "standard normal cdf" if is_normal and are_random and not scope.usage.has(
        Use.TURNED, call.letter
    ) else None, None


def _spread(reader: Reader, call: Call) -> t.Term | None:
    terms = [reader.term(each) for each in call.of]
    if customs.word_of(call.letter) in customs.DEVIATIONS:
        return deviation(terms[0]) if len(terms) == 1 else None
    return correlation(*terms) if len(terms) == 2 else None


def deviation(of: t.Term) -> t.Term:
    return t.Call("sqrt", t.Variance(of))


def correlation(left: t.Term, right: t.Term) -> t.Term:
    return t.Div(t.Covariance(left, right), t.Mul((deviation(left), deviation(right))))
