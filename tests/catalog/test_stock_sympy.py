"""A third opinion: stock SymPy derives each result from its model, at small unequal sizes and exact parameters."""

import pytest
import sympy as sp

from derivations import Expression, to_sympy
from derivations import terms as t
from derivations.catalog import NAMES, derive
from tests.catalog import discrete_models, gaussian_models, learning_models
from tests.catalog.instance import Instance


def is_relation(result):
    return result.evidence and isinstance(result.claim.statement, t.Relation)


def formulas(result):
    """The right side of an equation, unless it is a number or a choice, or the parameters of a law.

    A formula in an arbitrary function of a real number has no exact value to compare.
    """
    symbols = t.symbols_in(t.unfold(result.rhs.term, result.givens)) if is_relation(result) else ()
    if any(isinstance(domain, t.Shape) for symbol in symbols for domain in symbol.parameters):
        return []
    match result.evidence and result.claim.statement:
        case t.Distributed(_, law):
            return [Expression(each, result.claim.context) for each in law.parameters]
        case t.Relation("=", _, rhs) if not isinstance(rhs, t.Number | t.Zeros | t.ArgExtremum):
            return [result.rhs]
    return []


@pytest.mark.parametrize("name", NAMES)
def test_every_formula_is_derived_a_second_time(name):
    results, at, module = derive(name).results, Instance(name), name.replace("-", "_")
    model = (vars(gaussian_models) | vars(discrete_models) | vars(learning_models)).get(module, lambda at: ())
    derived = set()
    for key, value in model(at):
        derived.add(key)
        for formula, expected in zip(formulas(results[key]), value if type(value) is tuple else [value], strict=True):
            ours, theirs = (at.at(each).evalf(40) for each in (to_sympy(formula, **at.values | at.sizes), expected))
            assert (ours - theirs).norm() < sp.Float("1e-30") < theirs.norm(), key
    assert derived == {key for key, result in results.items() if formulas(result)}
