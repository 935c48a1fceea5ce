"""Smaller steps, each of which implies the step that it is made from: with less context, or with only what changed."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from derivations import terms as t

# The value of each of these follows from those of its parts. Inside any other node a name may vary or be random.
_POINTWISE = (
    *(t.Symbol, t.Apply, t.Number, t.Constant, t.Cardinality, t.Shape, t.Range, t.FiniteSet, t.Law, t.Density),
    *(t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Call, t.Notion, t.Binomial, t.Delta, t.Sum, t.Product, t.Cases),
    *(t.Transpose, t.Inverse, t.Trace, t.Det, t.Norm, t.Eigenvalue, t.Diag, t.Vec, t.Kronecker, t.Hadamard),
    *(t.Block, t.Identity, t.Zeros, t.Ones, t.Entry, t.Column, t.Columns),
    *(t.Relation, t.And, t.Or, t.Not, t.HasProperty, t.ForAll, t.Definition, t.Given),
)
# Sides that are the same one of these are equal if their bodies are.
_CONGRUENT = (*_POINTWISE, t.Derivative, t.At, t.Integral, t.Limit, t.Expectation, t.Variance, t.Covariance)
_HYPOTHESES = t.Relation | t.ForAll | t.HasProperty | t.FunctionHas
_INCREASING = ("log", "exp", "sqrt")
_REVERSED: dict[t.Sign, t.Sign] = {"=": "=", "<=": ">=", ">=": "<="}


def _has(trees: Iterable[t.Node], kinds: Any) -> bool:
    return any(isinstance(part, kinds) for tree in trees for part in t.walk(tree))


def alone(step: t.Step) -> t.Step:
    """Without hypotheses, and without definitions and laws too where the claim cannot depend on them."""
    definitions = [each for each in step.givens if isinstance(each.statement, t.Definition)]
    if _are_values(definitions, step.claim) and not has_optimum(step):
        return t.Step(step.claim, tuple(each for each in step.givens if _is_unconditional(each)))
    return with_only(step, ())


def with_only(step: t.Step, hypotheses: Container[t.Given]) -> t.Step:
    if has_optimum(step):
        return step
    # What is said of moments stays with the laws, which it may contradict.
    others = (each for each in step.givens if isinstance(each.statement, _HYPOTHESES) and each not in hypotheses)
    idle = {each for each in others if not _has([each], t.Moment)}
    return t.Step(step.claim, tuple(each for each in step.givens if each not in idle))


def has_optimum(step: t.Step) -> bool:
    """Its variable runs over what the givens allow."""
    definitions = (each for each in step.givens if isinstance(each.statement, t.Definition))
    return _has((step.claim, *definitions), t.Extremum | t.ArgExtremum)


def _is_unconditional(given: t.Given) -> bool:
    return not isinstance(given.statement, _HYPOTHESES | t.Definition | t.Random | t.Independent | t.MassFunction)


def _are_values(definitions: Sequence[t.Given], *trees: t.Node) -> bool:
    """Whether what these define can stand as plain symbols in the trees."""
    bound = {each for tree in trees for part in t.walk(tree) for each in t.bound_symbols(part)}
    is_pointwise = all(isinstance(part, _POINTWISE) for tree in trees for part in t.walk(tree))
    return is_pointwise and all(bound.isdisjoint(t.free_symbols(each)) for each in definitions)


def narrowed(step: t.Step) -> t.Step | None:
    """With what the sides share stripped away, or else made a plain symbol. None if they share nothing."""
    if not isinstance(step.claim, t.Relation) or step.claim.sign not in _REVERSED:
        return None
    claim, givens = changed(step.claim), step.givens
    bound = [each for each in t.free_symbols(claim) if each in _bound_in(step.claim)]
    varied = {t.base_symbol(part.variable) for part in t.walk(step.claim) if isinstance(part, t.Derivative)}
    if _has([claim], t.Moment) and any(isinstance(each.domain, t.Shape) for each in bound):
        return None  # a variable of integration may have the name of a random one
    givens = tuple(each for each in givens if _holds_throughout(each, givens, {*bound, *varied} - {None}))
    claim = abstracted(claim)
    shared = set(t.free_symbols(claim.lhs)) & set(t.free_symbols(claim.rhs))
    idle = [each for each in givens if isinstance(each.statement, t.Definition) and each.statement.symbol in shared]
    others = [each for each in givens if each not in idle]
    is_needed = any(
        not shared.isdisjoint(t.free_symbols(each)) for each in others if isinstance(each.statement, t.Definition)
    )
    if not is_needed and _are_values(idle, claim, *others):
        givens = tuple(others)
    found = t.Step(claim, givens)
    return found if found != step else None


def _bound_in(claim: t.Relation) -> set[t.Symbol]:
    return {each for part in t.walk(claim) for each in t.bound_symbols(part)}


def _holds_throughout(given: t.Given, givens: Sequence[t.Given], variables: set[Any]) -> bool:
    """What is said of a name does not hold of a bound one, and an equation at a point says nothing of a slope."""
    statement = given.statement
    if isinstance(statement, t.Definition):
        return statement.symbol not in variables
    return not variables or variables.isdisjoint(t.free_symbols(t.unfold(statement, givens)))


def changed(claim: t.Relation) -> t.Relation:
    """The smallest parts of the two sides from whose relation the claim follows."""
    while claim.lhs != claim.rhs and (inner := _cancelled(claim) or _inside(claim)):
        if t.shape_of(inner.lhs) != t.shape_of(inner.rhs):
            break
        claim = inner
    return claim


def _terms(term: t.Term) -> list[t.Term]:
    return [each for part in term.terms for each in _terms(part)] if isinstance(term, t.Add) else [term]


def factors(term: t.Term) -> list[t.Term]:
    return list(term.factors) if isinstance(term, t.Mul) else [term]


def _cancelled(claim: t.Relation) -> t.Relation | None:
    left, right = Counter(_terms(claim.lhs)), Counter(_terms(claim.rhs))
    if left & right:
        shape = t.shape_of(claim.lhs)
        zero = t.ZERO if shape.is_scalar else t.Zeros(shape.rows, shape.columns)
        rest = [list((one - other).elements()) for one, other in ((left, right), (right, left))]
        return t.Relation(claim.sign, *(t.add(*each) if each else zero for each in rest))
    one, other = factors(claim.lhs), factors(claim.rhs)
    for end in (0, -1) if claim.sign == "=" and min(len(one), len(other)) > 1 else ():
        if one[end] == other[end] and t.shape_of(one[end]).is_scalar:
            del one[end], other[end]
            return t.Relation("=", t.multiply(*one), t.multiply(*other))
    return None


def _inside(claim: t.Relation) -> t.Relation | None:
    """If the sides are one operation on parts of which just one differs."""
    left, right = claim.lhs, _with_binder_of(claim.lhs, claim.rhs)
    if type(left) is not type(right) or t.bound_symbols(left) != t.bound_symbols(right):
        return None
    if not isinstance(left, _CONGRUENT):
        return None  # under a maximum, a body that is defined in fewer places has other maxima
    ones, others = list(t.children(left)), list(t.children(right))
    pairs = {pair for pair in zip(ones, others, strict=False) if pair[0] != pair[1]}
    if len(ones) != len(others) or len(pairs) != 1:
        return None
    one, other = pairs.pop()
    if not isinstance(one, t.Term) or not isinstance(other, t.Term) or _is_a_role(left, one):
        return None
    if t.map_children(left, lambda part: other if part == one else part) != right:
        return None
    if isinstance(left, t.Neg):
        return t.Relation(_REVERSED[claim.sign], one, other)
    return t.Relation(claim.sign, one, other) if claim.sign == "=" or _is_increasing(left, one) else None


def _is_a_role(parent: t.Term, child: t.Term) -> bool:
    """A variable, or something conditioned on, does not count by its value alone."""
    roles = (getattr(parent, "variable", None), getattr(parent, "symbol", None), *getattr(parent, "given", ()))
    return child in roles


def _is_increasing(parent: t.Term, child: t.Term) -> bool:
    match parent:
        case t.Sum(body=body) | t.Expectation(body=body) | t.Limit(body=body):
            return body == child and t.shape_of(body).is_scalar
        case t.Integral(body=body, lower=t.Neg(t.INFINITY)) | t.Integral(body=body, upper=t.INFINITY):
            return body == child
    return isinstance(parent, t.Call) and parent.function in _INCREASING


def _with_binder_of(model: t.Term, term: t.Term) -> t.Term:
    """The same sum or integral, in the letter of the other."""
    if type(model) is not type(term) or not isinstance(term, t.Sum | t.Product | t.Integral):
        return term
    (new,), (old,) = t.bound_symbols(model), t.bound_symbols(term)
    if new.domain != old.domain or not isinstance(new.domain, t.Range) or new in t.symbols_in(term):
        return term
    return type(term)(new, t.substitute(term.body, {old: new}), *term.fields()[2:])


def abstracted(claim: t.Relation) -> t.Relation:
    """With a symbol for each integral, mean or the like that both sides have, so that no engine needs to open it."""
    shared = set(_hard_parts(claim.lhs)) & set(_hard_parts(claim.rhs))

    def plain(tree: Any, indices: tuple[t.Symbol, ...]) -> Any:
        if tree in shared:
            domains = tuple(each.domain for each in indices)
            symbol = t.Symbol(rf"\left({t.latex(tree)}\right)", t.shape_of(tree), domains)
            return t.Apply(symbol, indices) if indices else symbol
        if not isinstance(tree, _POINTWISE):
            return tree
        return t.map_children(tree, lambda part: plain(part, (*indices, *t.bound_symbols(tree))))

    result: t.Relation = plain(claim, ()) if shared else claim
    return result


def _hard_parts(tree: t.Node) -> Iterator[t.Node]:
    if isinstance(tree, t.ArgExtremum):
        return
    if isinstance(tree, t.Density) or (isinstance(tree, t.Term) and not isinstance(tree, _POINTWISE)):
        yield tree
    else:
        yield from (each for part in t.children(tree) for each in _hard_parts(part))


def plain_values(side: t.Term) -> list[t.Symbol]:
    """Those that stand just once in it, outside every derivative, mean or the like, so that nothing can cancel them."""
    counts = _occurrences(side)
    hidden = {each for part in _hard_parts(side) if not isinstance(part, t.Density) for each in t.free_symbols(part)}
    values = (each for each in t.free_symbols(side) if isinstance(each.domain, t.Shape) and each not in hidden)
    return [each for each in values if counts[each] == 1]


@lru_cache(maxsize=1024)
def _occurrences(tree: t.Node) -> Counter[t.Node]:
    return Counter([tree]) if isinstance(tree, t.Symbol) else sum(map(_occurrences, t.children(tree)), Counter())
