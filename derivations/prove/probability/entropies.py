"""The entropy of a random term that is Gaussian, or has a declared law."""

from derivations import terms as t

from ..form import Poly
from ..translate import Scope
from .claims import are_jointly_gaussian
from .moments import Moments


def entry(scope: Scope, term: t.Entropy) -> Poly:
    moments, body = Moments(scope, term), term.body
    if moments.model.random_in(body) and are_jointly_gaussian(moments, body, *term.given):
        return scope.scalar(_of_gaussian((*term.given, body))) - scope.scalar(_of_gaussian(term.given))
    source = moments.model.sources.get(body) if isinstance(body, t.Symbol) else None
    if source is None or source.law is None or len(source.symbols) > 1 or source.parents or term.given:
        raise t.Unsupported(f"`{t.latex(term)}`")
    return scope.scalar(t.Neg(t.Expectation(t.Call("log", t.Density(source.law, body)))))


def _of_gaussian(parts: tuple[t.Term, ...]) -> t.Term:
    if not parts:
        return t.ZERO
    whole = t.Block(tuple((each,) for each in parts)) if parts[1:] else parts[0]
    constant = t.Mul((t.shape_of(whole).rows, t.Add((t.ONE, t.Call("log", t.Mul((t.TWO, t.PI)))))))
    return t.Div(t.Add((constant, t.Call("log", t.Det(t.Variance(whole))))), t.TWO)
