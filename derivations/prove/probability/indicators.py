"""Means and integrals of indicators. Each rule gives lists of steps, of which any one list implies the step."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product

from derivations import terms as t
from derivations.terms.probability.lines import place_of
from derivations.terms.probability.opening import rewritten

from .tails import degree, outermost_means, random_symbols

_MIRRORED: dict[t.Sign, t.Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def reductions(step: t.Step) -> Iterator[list[t.Step]]:
    for rule in (_extremes_opened, clipped, _counted, _integrated, _nested, _by_outcomes):
        yield from rule(step)


def _about_outcomes(step: t.Step) -> tuple[t.Given, ...]:
    """The givens that hold outcome by outcome, so that a random symbol may be taken for any value that they allow."""
    of_laws = t.Random | t.Independent | t.Moment
    return tuple(each for each in step.givens if not any(isinstance(part, of_laws) for part in t.walk(each)))


def _by_outcomes(step: t.Step) -> Iterator[list[t.Step]]:
    """A relation that is linear in means holds if it does at each outcome."""
    claim = step.claim
    if isinstance(claim, t.Relation) and claim.sign in ("=", "<=", ">=") and degree(t.Add((claim.lhs, claim.rhs))) == 1:
        outside = rewritten(claim, lambda part: t.ONE if isinstance(part, t.Expectation) else None)
        if random_symbols(step).isdisjoint(t.symbols_in(outside)):
            bare = rewritten(claim, lambda part: part.body if isinstance(part, t.Expectation) else None)
            yield [t.Step(bare, _about_outcomes(step))]


def _nested(step: t.Step) -> Iterator[list[t.Step]]:
    """Where one event implies another, both happen just if the first does."""
    for mean in outermost_means(step.claim):
        factors = mean.body.factors if isinstance(mean.body, t.Mul) else ()
        for strong, weak in permutations((each for each in factors if isinstance(t.indicated(each), t.Relation)), 2):
            premise, conclusion = t.indicated(strong), t.indicated(weak)
            if premise and conclusion and strong != weak:
                rest = t.Expectation(t.multiply(*(each for each in factors if each != weak)))
                implied = t.Step(conclusion, (*_about_outcomes(step), t.Given(premise)))
                yield [implied, t.Step(rewritten(step.claim, {mean: rest}.get), step.givens)]


def _threshold(term: t.Term, variable: t.Term) -> tuple[t.Sign, t.Term] | None:
    """For the indicator of `variable < c` or the like, the sign and c."""
    if not isinstance(test := t.indicated(term), t.Relation):
        return None
    for own, sign, bound in ((test.lhs, test.sign, test.rhs), (test.rhs, _MIRRORED[test.sign], test.lhs)):
        if own == variable and variable not in t.free_symbols(bound) and sign not in ("=", "!="):
            return sign, bound
    return None


def clipped(step: t.Step) -> Iterator[list[t.Step]]:
    """An indicator under an integral moves one of its ends, if its threshold lies between them."""
    needs: list[t.Statement] = []

    def moved(part: t.Node) -> t.Term | None:
        if not isinstance(part, t.Integral) or part.variable.domain != t.SCALAR:
            return None
        factors = _factors(part.body)
        for factor in factors:
            if found := _threshold(factor, part.variable):
                sign, bound = found
                ends = ((part.lower, bound), (bound, part.upper))
                needs.extend(t.Relation("<=", *pair) for pair in ends if t.INFINITY not in t.walk(t.Add(pair)))
                inner = replace(part, body=t.multiply(*(each for each in factors if each != factor)))
                inner = replace(inner, upper=bound) if sign[0] == "<" else replace(inner, lower=bound)
                return moved(inner) or inner
        return None

    claim = rewritten(step.claim, moved)
    if claim != step.claim and all(set(t.free_symbols(each)) <= set(t.free_symbols(step.claim)) for each in needs):
        varied = {t.base_symbol(part.variable) for part in t.walk(claim) if isinstance(part, t.Derivative)}
        varied.update(each for part in t.walk(claim) for each in t.bound_symbols(part))
        if all(varied.isdisjoint(t.free_symbols(each)) for each in needs):
            yield [*(t.Step(each, step.givens) for each in needs), t.Step(claim, step.givens)]


def _factors(term: t.Term) -> list[t.Term]:
    if isinstance(both := t.indicated(term), t.And):
        return [each for part in both.parts for each in _factors(t.indicator(part))]
    return [each for part in term.factors for each in _factors(part)] if isinstance(term, t.Mul) else [term]


def _counted(step: t.Step) -> Iterator[list[t.Step]]:
    """The chance that a count stays below a whole number is a finite sum of masses."""
    stated = (each.statement for each in step.givens)
    laws = {each.variable: each.law for each in stated if isinstance(each, t.Random) and each.law and not each.given}
    needs: list[t.Statement] = []
    sums: dict[t.Node, t.Node] = {}
    for mean, (variable, law) in ((mean, each) for mean in outermost_means(step.claim) for each in laws.items()):
        box, found = law.spec.support(*law.parameters), _threshold(mean.body, variable)
        if found and box and law.spec.is_discrete and place_of(found[1]) and place_of(box[0]):
            is_fixed = random_symbols(step).isdisjoint(t.free_symbols(law) + t.free_symbols(found[1]))
            if isinstance(variable, t.Symbol) and is_fixed:
                last = found[1] if found[0] in ("<=", ">") else t.subtract(found[1], t.ONE)
                count = t.fresh(t.Symbol("k", t.Range(box[0], last)), [step])
                below = t.Sum(count, t.Density(law, count))
                sums[mean] = below if found[0][0] == "<" else t.subtract(t.ONE, below)
                needs += [t.Relation(">=", t.add(last, t.ONE), box[0])]
                needs += [t.Relation("<=", last, box[1])] * (box[1] != t.INFINITY)
    if sums:
        yield [t.Step(each, step.givens) for each in (*needs, rewritten(step.claim, sums.get))]


def _integrated(step: t.Step) -> Iterator[list[t.Step]]:
    """The chance that a variable with a density passes a threshold within its support is an integral from there."""
    stated = (each.statement for each in step.givens)
    laws = {each.variable: each.law for each in stated if isinstance(each, t.Random) and each.law and not each.given}
    for mean, (variable, law) in product(outermost_means(step.claim), laws.items()):
        box, found = law.spec.support(*law.parameters), _threshold(mean.body, variable)
        if found and box and not law.spec.is_discrete and law.name != "normal" and isinstance(variable, t.Symbol):
            (sign, bound), x = found, t.fresh(t.Symbol("x"), [step])
            if random_symbols(step).isdisjoint(t.free_symbols(law) + t.free_symbols(bound)):
                ends = ((box[0], bound), (bound, box[1]))
                needs = [t.Relation("<=", *pair) for pair in ends if t.INFINITY not in t.walk(t.Add(pair))]
                below, above = (t.Integral(x, t.Density(law, x), *pair) for pair in ends)
                for own in (above, t.subtract(t.ONE, below)):
                    claim = rewritten(step.claim, {mean: own if sign[0] == ">" else t.subtract(t.ONE, own)}.get)
                    yield [t.Step(each, step.givens) for each in (*needs, claim)]


def _extremes_opened(step: t.Step) -> Iterator[list[t.Step]]:
    """The greatest is below a bound just if all are, and the least above it."""

    def opened(part: t.Node) -> t.Term | None:
        test = t.indicated(part) if isinstance(part, t.Term) else None
        for extreme in (test.lhs, test.rhs) if isinstance(test, t.Relation) else ():
            if isinstance(extreme, t.Extremum) and isinstance(part, t.Term) and (found := _threshold(part, extreme)):
                (index, *others), (sign, bound) = extreme.variables, found
                if not others and isinstance(index.domain, t.Range) and index not in t.free_symbols(bound):
                    each = t.indicator(t.Relation(sign, extreme.body, bound))
                    if (sign[0] == "<") == (extreme.kind == "max"):
                        return t.Product(index, each)
                    return t.subtract(t.ONE, t.Product(index, t.subtract(t.ONE, each)))
        return None

    if (claim := rewritten(step.claim, opened)) != step.claim:
        yield [t.Step(claim, step.givens)]
