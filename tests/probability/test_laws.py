"""Every record of the table, in both engines, against scipy.stats."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from derivations import prove, refute
from derivations import terms as t
from derivations.refute.probability import families

SCALARS = {
    "uniform": (Fraction(1, 2), 3),
    "binomial": (4, Fraction(1, 3)),
    "multinomial": (3,),
    "wishart": (Fraction(15, 2),),
}
CHANCE = Fraction(2, 5)


def example(spec):
    """Values of the parameters at which the variance exists, if it ever does."""
    scalars = iter(SCALARS.get(spec.name, (6, 10)))
    for parameter in spec.parameters:
        if parameter.kind == "vector":
            yield [Fraction(1, 4), Fraction(3, 4)]
        elif parameter.kind == "square":
            yield [[2, Fraction(1, 2)], [Fraction(1, 2), 1]]
        else:
            is_chance = "probability" in parameter.names and spec.name not in SCALARS
            yield CHANCE if is_chance else next(scalars)


def as_term(value):
    if not isinstance(value, list):
        return t.number(value)
    return t.Block(tuple(tuple(map(as_term, row if isinstance(row, list) else [row])) for row in value))


def frozen(spec):
    return spec.scipy(
        stats, *(each if isinstance(each, int) else np.array(each, dtype=float)[()] for each in example(spec))
    )


def law_of(spec):
    return t.Law(spec.name, tuple(map(as_term, example(spec))))


def point_of(spec):
    draw = np.squeeze(frozen(spec).rvs(random_state=1))
    exact = np.vectorize(lambda x: Fraction(round(float(x) * 16), 16))(draw).tolist()
    return exact if spec.name != "dirichlet" else [CHANCE, 1 - CHANCE]


def value(term, givens=()):
    return np.array(refute.Sampler(givens, [term]).sample(lambda: 2, lambda kind: 1).value(term))


def proved_value(term, givens):
    """The prover's closed form for any arrays, which holds no law any more."""
    arrays = [part for part in t.walk(t.Step(t.Relation("=", term, term), givens)) if isinstance(part, t.Block)]
    names = {each: t.Symbol(f"A_{at}", t.shape_of(each)) for at, each in enumerate(arrays)}

    def general(tree):
        return names.get(tree) or t.map_children(tree, general)

    closed = prove.compute(general(term), tuple(map(general, givens)))
    assert not any(isinstance(part, t.Density | t.Moment) for part in t.walk(closed))
    return value(t.substitute(closed, {name: array for array, name in names.items()}))


ENGINES = pytest.mark.parametrize("engine", [value, proved_value], ids=["evaluator", "prover"])
SPECS = pytest.mark.parametrize("spec", t.LAWS.values(), ids=list(t.LAWS))


@SPECS
@ENGINES
def test_the_density_is_scipys(spec, engine):
    point, reference = point_of(spec), frozen(spec)
    wanted = (reference.pmf if spec.is_discrete else reference.pdf)(np.array(point, dtype=float))
    assert engine(t.Density(law_of(spec), as_term(point)), ()) == pytest.approx(wanted, rel=1e-9)


@SPECS
@ENGINES
def test_the_first_two_moments_are_scipys(spec, engine):
    law, reference = law_of(spec), frozen(spec)
    x = t.Symbol("x", t.law_shape(law))
    givens = (t.Given(t.Random(x, law)),)
    last = x if x.domain.is_scalar else t.Entry(x, (t.TWO,) if x.domain.is_column else (t.TWO, t.ONE))
    if spec.name == "cauchy":
        step = t.Step(t.Relation("=", t.Expectation(x), law.parameters[0]), givens)
        assert isinstance(prove.prove(step), prove.NoProof) and not isinstance(refute.search(step), refute.Held)
        return
    mean = reference.mean() if callable(reference.mean) else reference.mean
    spread = reference.var() if hasattr(reference, "var") else reference.cov
    spread = np.diag(spread() if callable(spread) else spread) if not hasattr(reference, "var") else spread
    assert engine(t.Expectation(x), givens) == pytest.approx(mean, rel=1e-9)
    assert engine(t.Variance(last), givens) == pytest.approx(np.ravel(spread)[-2 if np.ndim(spread) == 2 else -1])


@SPECS
def test_the_support_is_scipys(spec):
    law, reference = law_of(spec), frozen(spec)
    if (box := spec.support(*law.parameters)) is not None and hasattr(reference, "support"):
        ends = [{t.INFINITY: np.inf, t.Neg(t.INFINITY): -np.inf}.get(end) or value(end) for end in box]
        assert ends == pytest.approx(list(reference.support()))
    else:
        assert spec.variable != "scalar" or spec.name == "categorical"


def test_a_law_that_is_half_added_is_refused():
    with pytest.raises(ImportError, match="the beta law needs both"):
        t.require_all_laws({name: each for name, each in families.CLASSES.items() if name != "beta"}, "evaluator")
    with pytest.raises(ImportError, match=r"lacks .*formula"):
        t.require_all_laws(families.CLASSES | {"beta": families.OnInterval}, "evaluator")


def test_parameters_may_be_named_by_any_of_their_roles():
    a, b = t.Symbol("a"), t.Symbol("b")
    assert t.LAWS["gamma"].described({"scale": b, "shape": a}) == t.Law("gamma", (a, t.Div(t.ONE, b)))
    assert t.LAWS["normal"].described({}) == t.Law("normal", (t.ZERO, t.ONE))
    assert t.LAWS["gamma"].described({"scale": b, "rate": a}) is None
    assert t.LAWS["normal"].described({"mean": a}) is None
