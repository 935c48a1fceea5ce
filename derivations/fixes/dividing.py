"""What the right side lacks, found by dividing or subtracting the sides. Each answer must still be proved."""

from collections.abc import Iterator
from dataclasses import replace

from derivations import prove
from derivations import terms as t
from derivations.terms.budget import budget, within

_MOST_TERMS = 4
_LARGEST_DENOMINATOR = 24  # of a number that was forgotten. A larger one comes of a worked example
_LARGEST_FACTOR, _LARGEST_TERM = 9, 14  # nodes. A larger one is no slip, but another formula
_LONGEST_SHORTENED = 18  # a longer result does not shrink to that size, and is dear to try names in


def value_of_left(step: t.Step) -> t.Term | None:
    """Where the right side is a bare number, the number that it should be."""
    claim = step.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=" or t.free_symbols(claim.rhs):
        return None
    value = _computed(claim.lhs, step)
    return value if value and not t.free_symbols(value) and _size(value) <= _LARGEST_FACTOR else None


def missing_factors(step: t.Step, terms_written: int) -> Iterator[tuple[t.Term, int | None]]:
    """Each with the position of the term that lacks it, or None for the whole side."""
    claim = step.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=" or not t.free_symbols(claim.rhs):
        return
    terms = claim.rhs.terms if isinstance(claim.rhs, t.Add) else ()
    wanted: list[tuple[t.Term, t.Term, int | None]] = [(claim.lhs, claim.rhs, None)]
    if len(terms) == terms_written <= _MOST_TERMS:
        wanted += [
            (t.subtract(claim.lhs, t.add(*terms[:at], *terms[at + 1 :])), term, at) for at, term in enumerate(terms)
        ]
    for whole, written, at in (each for each in wanted if t.free_symbols(each[1])):
        factor = _computed(t.Div(_an_entry(whole), _an_entry(written)), step)
        if factor and _is_plausible(factor, written):
            yield factor, at


def missing_terms(step: t.Step) -> Iterator[tuple[t.Term, bool]]:
    """One small term, such as the cross term of a square, and whether it belongs in the bracket that ends the side."""
    claim = step.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=" or not t.free_symbols(claim.rhs):
        return
    gap = t.subtract(claim.lhs, claim.rhs)
    wanted: list[tuple[t.Term, bool]] = [(gap, False)]
    if isinstance(claim.rhs, t.Mul) and isinstance(claim.rhs.factors[-1], t.Add):
        if t.shape_of(front := t.multiply(*claim.rhs.factors[:-1])).is_scalar:
            wanted.insert(0, (t.Div(gap, front), True))
    for rest, is_inside in wanted:
        term = _computed(rest, step)
        if term and _size(term) <= _LARGEST_TERM and not any(isinstance(each, t.Add) for each in _nodes(term)):
            yield term, is_inside


def shows_a_slip(missing: t.Term, step: t.Step) -> bool:
    """Any equation that is to be solved is made an identity by a quotient or a difference. That shows nothing."""
    claim = t.unfold(step.claim, step.givens)
    assert isinstance(claim, t.Relation)
    nodes = list(_nodes(missing))
    numbers = (each.value for each in nodes if isinstance(each, t.Number))
    below = {name for each in nodes if isinstance(each, t.Div) for name in _values(each.denominator)}
    has_premise = any(isinstance(each.statement, t.Relation) and each.statement.sign == "=" for each in step.givens)
    cancels = not has_premise and bool(below & _values(claim.rhs) - _values(claim.lhs))
    is_solved_for = not has_premise and not _values(claim.lhs) and bool(_values(missing))
    return not cancels and not is_solved_for and all(each.denominator <= _LARGEST_DENOMINATOR for each in numbers)


def _an_entry(term: t.Term) -> t.Term:
    shape = t.shape_of(term)
    return term if shape.is_scalar else t.Entry(term, (t.ONE,) if shape.is_column else (t.ONE, t.ONE))


def _computed(term: t.Term, step: t.Step) -> t.Term | None:
    try:
        with within(replace(budget(), work=budget().second_look_work, abbreviated_length=_LONGEST_SHORTENED)):
            return prove.compute(term, step.givens)
    except (t.IllFormed, t.Unsupported):
        return None


def _size(term: t.Term) -> int:
    return sum(isinstance(each, t.Term) for each in _nodes(term))


def _nodes(tree: t.Node) -> Iterator[t.Node]:
    yield tree
    for child in () if isinstance(tree, t.Symbol) else t.children(tree):
        yield from _nodes(child)


def _is_plausible(factor: t.Term, written: t.Term) -> bool:
    """Any quotient mends the step. One that divides by a sum, or by all that was written, only undoes the side."""
    nodes = list(_nodes(factor))
    below = [each.denominator for each in nodes if isinstance(each, t.Div)]
    if factor in (t.ZERO, t.ONE, t.number(-1), t.Neg(t.ONE)) or any(
        isinstance(each, t.Entry | t.Moment | t.Sum | t.Integral) for each in nodes
    ):
        return False
    undoes = any(isinstance(each, t.Add) or set(t.free_symbols(written)) <= set(t.free_symbols(each)) for each in below)
    own, divisors = _values(written), {name for each in below for name in _values(each)}
    exchanges = bool(own & divisors and _values(factor) - divisors)  # any b is made an a by a / b
    return _size(factor) <= _LARGEST_FACTOR and not undoes and not exchanges


def _values(term: t.Term) -> set[t.Symbol]:
    return {each for each in t.free_symbols(term) if isinstance(each.domain, t.Shape)}
