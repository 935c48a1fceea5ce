"""The mean of a form under a named law. Where it has no closed form, or may diverge, this raises `NoClosedForm`."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from derivations import terms as t

from .. import form
from ..analysis import integrals, parts
from ..analysis.antiderivatives import NoClosedForm
from ..analysis.goals import margin
from ..analysis.kernels import exponent_of
from ..form import POSITIVE, Atom, Monomial, Poly
from ..form.definiteness import least_eigenvalue_sign
from ..translate import Scope
from . import laws

Body = Callable[[Callable[[list[Poly]], Poly]], Poly]  # from the entries of the variable, by their places, to a form


def mean(scope: Scope, law: t.Law, body: Body) -> Poly:
    match facts := laws.facts(law):
        case laws.Listed():
            return _by_outcomes(scope, facts, body)
        case laws.Counting():
            return _by_generating_function(scope, facts, body)
        case laws.Transformed():
            origin, function = facts.origin()
            point = parts.new_symbol(scope.ring)
            return mean(scope, origin, lambda at: body(lambda _: scope.bind(point, at).scalar(function(point))))
        case laws.Continuous():
            return _by_density(scope, law, body)
        case laws.Array():
            return _by_stated_moments(scope, law, facts, body)
    raise t.Unsupported(f"a mean under the {law.name} law")


def _by_outcomes(scope: Scope, facts: laws.Listed, body: Body) -> Poly:
    outcomes = facts.outcomes()
    if outcomes == t.Range(t.ZERO, t.ONE):
        chance = scope.scalar(facts.density(t.ONE))
        return (1 - chance) * body(lambda _: scope.ring.zero) + chance * body(lambda _: scope.ring.one)
    point = parts.new_symbol(scope.ring, outcomes)
    inner, index = scope.over(point)
    return form.total(body(lambda _: inner.scalar(point)) * inner.scalar(facts.density(point)), [index])


def _by_density(scope: Scope, law: t.Law, body: Body) -> Poly:
    if law.name == "normal" and not is_nonsingular(scope, law.parameters[1]):
        raise NoClosedForm
    point, box = parts.new_symbol(scope.ring, t.law_shape(law)), law.spec.support(*law.parameters)
    assert box is not None
    inner, span = integrals.spanned(scope, point, *box)
    return span.closed_form(body(lambda at: inner.lookup(point, at)) * inner.scalar(laws.facts(law).density(point)))


def is_nonsingular(scope: Scope, covariance: t.Term) -> bool:
    if least_eigenvalue_sign(scope.square(covariance).matrix) == POSITIVE:
        return True
    return t.shape_of(covariance).is_scalar and form.has_sign(scope.scalar(covariance), POSITIVE)


def _by_generating_function(scope: Scope, facts: laws.Counting, body: Body) -> Poly:
    """E[x^n z^x] comes of applying z d/dz to the generating function, n times."""
    ring = scope.ring
    count, value = parts.new_scalar(ring)

    def rule(factors: Monomial) -> Poly:
        exponent, rest = exponent_of(ring, factors)
        line, powers = parts.affine(exponent, count), parts.coefficients(parts.product(ring, rest), count)
        if line is None or powers is None or not all(n == 0 or parts.is_natural(n) for n in powers):
            raise NoClosedForm
        z, base = parts.new_scalar(ring, POSITIVE)
        if (decay := facts.decay()) is not None:
            _require_convergence(scope, scope.scalar(decay), line[0])
            form.assume(1 - scope.scalar(decay) * base, POSITIVE, needs=scope.needs)
        found = scope.scalar(facts.generating_function(z))
        for _ in range(int(max(powers))):
            found = base * form.derivative(found, z)
        return parts.at(found, z, form.exp(line[0]))

    return parts.linearly(body(lambda _: value), parts.varying_with(count), rule)


def _require_convergence(scope: Scope, decay: Poly, slope: Poly) -> None:
    rest = 1 - decay * form.exp(slope)
    if form.has_sign(rest, POSITIVE):
        return
    is_within = form.has_sign(slope, form.NONPOSITIVE) and form.has_sign(1 - decay, POSITIVE)
    if not is_within and not (form.has_sign(decay, POSITIVE) and form.has_sign(-slope - form.log(decay), POSITIVE)):
        raise NoClosedForm
    form.assume(rest, POSITIVE, tuple(scope.ring.used), scope.needs)


def _by_stated_moments(scope: Scope, law: t.Law, facts: laws.Array, body: Body) -> Poly:
    ring, size = scope.ring, t.law_shape(law)
    point = parts.new_symbol(ring, size)
    names = [parts.new_symbol(ring, t.Range(t.ONE, length)) for length in size.fields() * 2]
    if law.spec.variable == "square":
        ring.symmetries[point] = 1, ()

    def at(*atoms: Atom) -> Scope:
        inner = scope
        places = [each for atom in atoms for each in (*form.arguments(atom), ring.one, ring.one)[:2]]
        for name, place in zip(names, places, strict=False):
            inner = inner.bind(name, place)
        return inner

    def mean_of(atom: Atom) -> Poly:
        return at(atom).scalar(t.Entry(facts.mean(), (names[0], names[1])))

    def rule(factors: Monomial) -> Poly:
        entries = [atom for atom, power in factors if parts.is_natural(power) for _ in range(int(power))]
        if len(entries) == sum(power for _, power in factors) and all(each[0].data == point for each in entries):
            match entries:
                case []:
                    return ring.one
                case [only]:
                    return mean_of(only)
                case [left, right]:
                    spread = facts.covariance((names[0], names[1]), (names[2], names[3]))
                    return at(left, right).scalar(spread) + mean_of(left) * mean_of(right)
        return _other_mean(scope, facts, point, parts.product(ring, factors))

    return parts.linearly(body(lambda places: scope.lookup(point, places)), parts.varying_with(point), rule)


def _other_mean(scope: Scope, facts: laws.Array, point: t.Symbol, value: Poly) -> Poly:
    """Looks for the value among the entries of the functions whose means the law states."""
    places = [scope.first, *(value.atom[1] if value.atom else ())]
    quiet = replace(scope.partial(), because=(t.Given(t.Random(point)),))  # what the point needs is no condition
    for function, stated, needs in facts.other_means(point):
        if all(form.has_sign(*margin(scope, each)) for each in needs):
            rows, columns = (places[:1] if length == t.ONE else places for length in t.shape_of(function).fields())
            for row, column in product(rows, columns):
                if quiet.entry(function, row, column) == value:
                    return scope.entry(stated, row, column)
    raise NoClosedForm
