"""Two looser ways to read an equation: with a variance as a number, and with sides that are only equal in law."""

from collections.abc import Collection

from derivations import terms as t
from derivations.terms.probability.opening import rewritten

from ..drafting.reader import Reader
from ..premises import Premise
from ..reading import Convention


def by_convention(reader: Reader, claim: t.Statement, premises: list[Premise]) -> t.Statement:
    if not isinstance(claim, t.Relation):
        return claim
    if any(map(_total_variance, t.walk(claim))) and _clashes(claim) and reader.convention(Convention.TOTAL_VARIANCE):
        return rewritten(claim, _total_variance)
    laws = {each.variable: each.law for each, _ in premises if isinstance(each, t.Random) and not each.given}
    apart = [each.parts for each, _ in premises if isinstance(each, t.Independent) and not each.given]
    left, right = (laws.keys() & t.free_symbols(side) for side in (claim.lhs, claim.rhs))
    is_normal = all(getattr(laws[each], "name", "") == "normal" for each in left | right)
    is_joint = len(right) == 1 or any(right <= set(parts) for parts in apart)
    is_merged = claim.sign == "=" and left - right and right - left and not _clashes(claim)
    if is_merged and is_normal and is_joint and _is_affine(claim.rhs, right):
        if reader.convention(Convention.EQUAL_IN_LAW):
            return t.Distributed(claim.lhs, t.Law("normal", (t.Expectation(claim.rhs), t.Variance(claim.rhs))))
    return claim


def _total_variance(part: t.Node) -> t.Term | None:
    is_of_a_vector = isinstance(part, t.Variance) and getattr(part.body, "domain", t.SCALAR) != t.SCALAR
    return t.Trace(part) if isinstance(part, t.Variance) and is_of_a_vector else None


def _clashes(claim: t.Statement) -> bool:
    try:
        t.require_well_formed(claim)
    except t.IllFormed:
        return True
    return False


def _is_affine(term: t.Node, variables: Collection[t.Term]) -> bool:
    random = [part for part in t.children(term) if any(each in variables for each in t.free_symbols(part))]
    is_linear = isinstance(term, t.Add | t.Neg) or (isinstance(term, t.Mul) and len(random) == 1)
    return isinstance(term, t.Symbol) or not random or (is_linear and all(_is_affine(e, variables) for e in random))
