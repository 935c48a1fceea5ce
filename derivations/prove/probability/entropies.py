"""The entropy of a random term that is Gaussian, or has a declared law."""

from derivations import terms as t

from ..form import Poly
from ..translate import Scope
from .claims import are_jointly_gaussian
from .moments import Moments


def entry(scope: Scope, term: t.Entropy) -> Poly:
    moments, body = Moments(scope, term), term.body
    if moments.model.random_in(body) and are_jointly_gaussian(moments, body, *term.given):
        spread, size = t.Variance(body, term.given), t.shape_of(body).rows
        constant = t.Mul((size, t.Add((t.ONE, t.Call("log", t.Mul((t.TWO, t.PI)))))))
        return scope.scalar(t.Div(t.Add((constant, t.Call("log", t.Det(spread)))), t.TWO))
    source = moments.model.sources.get(body) if isinstance(body, t.Symbol) else None
    if source is None or source.law is None or len(source.symbols) > 1 or source.parents or term.given:
        raise t.Unsupported(f"`{t.latex(term)}`")
    return scope.scalar(t.Neg(t.Expectation(t.Call("log", t.Density(source.law, body)))))
