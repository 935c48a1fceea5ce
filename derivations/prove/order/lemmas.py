"""Standard inequalities, at the points, vectors and matrices that a step mentions. Each reads as its formula."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import assert_never

from derivations import terms as t
from derivations.terms.budget import budget

from ..hypotheses import gradient, lower_bound

Lemma = tuple[t.Term, tuple[t.Given, ...]]  # a scalar that is not negative, and the givens that make it so
_CONVEX = ("convex", "strongly convex")


def _square(term: t.Term) -> t.Term:
    return t.Pow(t.Norm(term), t.TWO) if not t.shape_of(term).is_scalar else t.Pow(term, t.TWO)


def _length(term: t.Term) -> t.Term:
    return t.Norm(term) if not t.shape_of(term).is_scalar else t.Call("abs", term)


def _inner(left: t.Term, right: t.Term) -> t.Term:
    if t.shape_of(left).is_scalar:
        return t.Mul((left, right))
    product = t.Mul((t.Transpose(left), right))
    return product if t.shape_of(left).is_column else t.Trace(product)


def _both_ways(bound: t.Term, value: t.Term) -> tuple[t.Term, t.Term]:
    return t.subtract(bound, value), t.Add((bound, value))


def _distinct(terms: Iterator[t.Term]) -> list[t.Term]:
    return list(dict.fromkeys(terms))[: budget().lemma_points]


def of_functions(claim: t.Statement, parts: Sequence[t.Node], givens: Sequence[t.Given]) -> Iterator[Lemma]:
    """Of each function with a stated property, between the points at which it or its gradient stands."""
    facts = {given.statement: given for given in givens if isinstance(given.statement, t.FunctionHas)}
    for fact, given in facts.items():
        f, points = fact.function, _distinct(_points(fact.function, parts))
        claimed, stated = (any(_points(f, each, of_slopes=False)) for each in (list(t.walk(claim)), parts))
        pairs, ordered = list(combinations(points, 2)), list(permutations(points, 2)) if stated else []
        by_slopes = [] if claimed else pairs
        own = [each for p, q in by_slopes for each in _between_slopes(fact, p, q)]
        own += [each for p, q in ordered for each in _between(fact, p, q)]
        own += [each for p in points for each in _at(fact, p)]
        yield from ((each, (given,)) for each in own)
        if fact.property != "smooth" or (c := fact.constant) is None:
            continue
        for p, q in pairs:
            yield t.subtract(t.Mul((c, _length(t.subtract(q, p)))), _length(_turn(f, p, q))), (given,)
        if convex := next((facts[each] for each in facts if each.function == f and each.property in _CONVEX), None):
            gains = [(_spread(f, p, q), p, q) for p, q in by_slopes]
            gains += [(t.Mul((t.TWO, _above_tangent(f, p, q))), p, q) for p, q in ordered]
            yield from (
                (t.subtract(t.Mul((c, gain)), _square(_turn(f, p, q))), (given, convex)) for gain, p, q in gains
            )
        for least, because in _lower_bounds(f, givens) if stated else ():
            for p in points:
                excess = t.subtract(t.Apply(f, (p,)), least)
                yield t.subtract(t.Mul((t.TWO, c, excess)), _square(gradient(f, p))), (given, because)


def _points(function: t.Symbol, parts: Sequence[t.Node], of_slopes: bool = True) -> Iterator[t.Term]:
    dummies = {part.variable for part in parts if isinstance(part, t.At)}
    for part in parts:
        if isinstance(part, t.At) and function in t.free_symbols(part.body):
            yield from [part.value] * of_slopes
        elif isinstance(part, t.Apply) and part.symbol == function and part.arguments[0] not in dummies:
            yield part.arguments[0]


def _turn(f: t.Symbol, p: t.Term, q: t.Term) -> t.Term:
    return t.subtract(gradient(f, q), gradient(f, p))


def _spread(f: t.Symbol, p: t.Term, q: t.Term) -> t.Term:
    return _inner(_turn(f, p, q), t.subtract(q, p))


def _between_slopes(fact: t.FunctionHas, p: t.Term, q: t.Term) -> Iterator[t.Term]:
    """For a step that has no values of the function, the sums of lemmas in which those cancel."""
    f, move = fact.function, t.subtract(q, p)
    if fact.property in _CONVEX:
        yield t.subtract(_spread(f, p, q), t.Mul((fact.constant or t.ZERO, _square(move))))
    elif fact.property == "concave":
        yield t.Neg(_spread(f, p, q))
    elif fact.property == "smooth" and fact.constant is not None:
        yield from _both_ways(t.Mul((fact.constant, _square(move))), _spread(f, p, q))


def _above_tangent(f: t.Symbol, p: t.Term, q: t.Term) -> t.Term:
    return t.Add((t.Apply(f, (q,)), t.Neg(t.Apply(f, (p,))), t.Neg(_inner(gradient(f, p), t.subtract(q, p)))))


def _between(fact: t.FunctionHas, p: t.Term, q: t.Term) -> Sequence[t.Term]:
    f, c, move = fact.function, fact.constant, t.subtract(q, p)
    rise, parabola = t.subtract(t.Apply(f, (q,)), t.Apply(f, (p,))), t.Div(_square(move), t.TWO)
    match fact.property:
        case "convex":
            return [_above_tangent(f, p, q)]
        case "concave":
            return [t.Neg(_above_tangent(f, p, q))]
        case "strongly convex":
            return [t.subtract(_above_tangent(f, p, q), t.Mul((c or t.ZERO, parabola)))]
        case "smooth" if c is not None:
            return _both_ways(t.Mul((c, parabola)), _above_tangent(f, p, q))
        case "Lipschitz" if c is not None:
            return [t.subtract(t.Mul((c, _length(move))), _length(rise))]
        case "nondecreasing" | "nonincreasing" if t.shape_of(p).is_scalar:
            return [t.Mul((rise if fact.property == "nondecreasing" else t.Neg(rise), move))]
        case "smooth" | "Lipschitz" | "nondecreasing" | "nonincreasing":
            return []
    assert_never(fact.property)


def _at(fact: t.FunctionHas, p: t.Term) -> Iterator[t.Term]:
    slope = gradient(fact.function, p)
    if fact.property == "Lipschitz" and fact.constant is not None:
        yield t.subtract(fact.constant, _length(slope))
    elif fact.property in ("nondecreasing", "nonincreasing") and t.shape_of(p).is_scalar:
        yield slope if fact.property == "nondecreasing" else t.Neg(slope)


def _lower_bounds(f: t.Symbol, givens: Sequence[t.Given]) -> Iterator[tuple[t.Term, t.Given]]:
    for given in givens:
        if (found := lower_bound(given.statement)) is not None and found[0] == f:
            yield found[1], given


def of_norms(parts: Sequence[t.Node]) -> Iterator[Lemma]:
    """Cauchy-Schwarz, and the triangle inequality. That is of no use where all norms are squared."""
    has_roots = any(isinstance(child, t.Norm) for part in parts if not _is_square(part) for child in t.children(part))
    vectors = _distinct(part.argument for part in parts if isinstance(part, t.Norm))
    for u, v in combinations(vectors, 2):
        if t.shape_of(u) == t.shape_of(v):
            yield t.subtract(t.Mul((t.Norm(u), t.Norm(v))), t.Call("abs", _inner(u, v))), ()
            for joined in _both_ways(u, v) if has_roots else ():
                a, b, c = t.Norm(u), t.Norm(v), t.Norm(joined)
                yield from ((t.Add((x, y, t.Neg(z))), ()) for x, y, z in ((a, b, c), (b, c, a), (c, a, b)))
    sizes = (part.argument for part in parts if isinstance(part, t.Call) and part.function == "abs")
    for whole in (*vectors, *_distinct(sizes)):
        if isinstance(whole, t.Add) and (has_roots or whole not in vectors):
            yield t.subtract(t.add(*map(_length, whole.terms)), _length(whole)), ()
        elif isinstance(whole, t.Sum):
            yield t.subtract(t.Sum(whole.index, _length(whole.body), whole.skip), _length(whole)), ()
        elif isinstance(whole, t.Expectation):
            yield t.subtract(t.Expectation(_length(whole.body), whole.given), _length(whole)), ()
        elif isinstance(whole, t.Mul) and len(whole.factors) > 1:
            first, rest = whole.factors[0], t.multiply(*whole.factors[1:])
            if _is_product(first, rest):
                yield t.subtract(t.Mul((_length(first), _length(rest))), _length(whole)), ()


def _is_square(part: t.Node) -> bool:
    return isinstance(part, t.Pow) and part.exponent == t.TWO


def _is_product(first: t.Term, rest: t.Term) -> bool:
    """A run of factors may be grouped otherwise, so that its tail has no shape."""
    try:
        return t.shape_of(first).columns == t.shape_of(rest).rows and not t.shape_of(first).is_scalar
    except t.IllFormed:
        return False


def of_matrices(parts: Sequence[t.Node], givens: Sequence[t.Given]) -> Iterator[Lemma]:
    """Quadratic forms lie between the extreme eigenvalues, and keep the Loewner order."""
    terms = [part for part in parts if isinstance(part, t.Term) and not getattr(part, "parameters", None)]
    matrices = _distinct(part.of for part in terms if isinstance(part, t.Eigenvalue))
    for matrix in matrices:
        size = t.shape_of(matrix).rows
        largest, smallest = t.Eigenvalue(matrix, t.ONE), t.Eigenvalue(matrix, size)
        for x in (*_multiplied(terms, size), t.Identity(size)):
            value = _inner(x, t.Mul((matrix, x)))
            yield t.subtract(t.Mul((largest, _square(x))), value), ()
            yield t.subtract(value, t.Mul((smallest, _square(x)))), ()
            if (root := _gram_root(matrix)) is not None:
                yield t.subtract(t.Mul((t.Call("sqrt", largest), t.Norm(x))), t.Norm(t.Mul((root, x)))), ()
    for a, b in permutations([root for each in matrices if (root := _gram_root(each)) is not None], 2):
        if t.shape_of(a).columns == t.shape_of(b).rows:
            yield t.subtract(t.Mul((_spectral(a), _spectral(b))), _spectral(t.Mul((a, b)))), ()
        if t.shape_of(a) == t.shape_of(b):
            yield from ((t.Add((_spectral(a), _spectral(b), t.Neg(_spectral(c)))), ()) for c in _both_ways(a, b))
    for given in givens:
        match given.statement:
            case t.HasProperty(t.Add() as gap, "positive semidefinite" | "positive definite"):
                size = t.shape_of(gap).rows
                for x in (*_multiplied(terms, size), t.Identity(size)):
                    yield _inner(x, t.Mul((gap, x))), (given,)


def _multiplied(terms: Sequence[t.Term], size: t.Term) -> list[t.Term]:
    """What a matrix with so many columns may be applied to: arguments of norms, and last factors of products."""
    last = (
        each.argument if isinstance(each, t.Norm) else each.factors[-1]
        for each in terms
        if isinstance(each, t.Norm | t.Mul)
    )
    return _distinct(each for each in last if t.shape_of(each).rows == size and not t.shape_of(each).is_scalar)


def _gram_root(matrix: t.Term) -> t.Term | None:
    match matrix:
        case t.Mul((t.Transpose(left), right)) if left == right:
            return right
    return None


def _spectral(matrix: t.Term) -> t.Term:
    return t.Call("sqrt", t.Eigenvalue(t.Mul((t.Transpose(matrix), matrix)), t.ONE))
