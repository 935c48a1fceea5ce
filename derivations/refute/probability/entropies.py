"""The entropy of a random term."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import HALF, ONE, Scalar
from ..arithmetic.scalars import exp, log, pi
from ..evaluate import moments

if TYPE_CHECKING:
    from ..evaluate.scope import Scope


def entropy(scope: Scope, term: t.Entropy) -> Scalar:
    joint = scope.joint
    own, observed = joint.sources_in(scope, [term.body]), joint.sources_in(scope, term.given)
    if own and all(each.is_finite for each in joint.with_ancestors(own + observed)):
        return _of_finite(scope, term)
    if len(own) == 1 and own[0].statement.variable == term.body and not own[0].parents and not observed:
        law = own[0].law(scope)
        return -law.means(lambda x: [log(law.formula(x))])[0]
    moments.normal_atoms(scope, joint.with_ancestors(own + observed), (term.body, *term.given))
    spread = moments.covariance(scope, term.body, term.body, term.given)
    return log(m.determinant(m.multiply(pi() * exp(ONE) * 2, spread))) * HALF


def _of_finite(scope: Scope, term: t.Entropy) -> Scalar:
    """The mean of -log P(body | given), over all the outcomes."""

    def chance(inner: Scope, terms: tuple[t.Term, ...]) -> Scalar:
        seen = moments.observation(inner, terms)
        return (
            moments.expect(scope, lambda other: [moments.is_seen(other, terms, seen)], terms, ())[0] if terms else ONE
        )

    both = (term.body, *term.given)
    return moments.expect(scope, lambda inner: [log(chance(inner, term.given)) - log(chance(inner, both))], both, ())[0]
