import pickle
from fractions import Fraction

import pytest

from derivations import terms as t

N, d, m, n = (t.Symbol(name, t.NATURALS) for name in "Ndmn")
i, j = (t.Symbol(name, t.Range(t.ONE, N)) for name in "ij")
a, mu = t.Symbol("a"), t.Symbol(r"\mu")
x = t.Symbol("x", parameters=(t.Range(t.ONE, N),))
A, R = t.Symbol("A", t.shape(d, d)), t.Symbol("R", t.shape(m, n))
u, v = t.Symbol("u", t.shape(d)), t.Symbol("v", t.shape(m))
x_i = t.Apply(x, (i,))


def givens(*statements):
    return [t.Given(statement) for statement in statements]


@pytest.mark.parametrize(
    "term",
    [
        t.add(A, R),
        t.add(A, t.ONE),
        t.Mul((A, R)),
        t.Mul((u, u)),
        t.Trace(R),
        t.Inverse(R),
        t.Call("log", u),
        t.Block(((A, R),)),
        t.Entry(A, (i,)),
        x,
    ],
)
def test_shapes_that_fit_only_by_coincidence_are_ill_formed(term):
    with pytest.raises(t.IllFormed):
        t.shape_of(term)


def test_a_clash_is_told_in_the_authors_symbols():
    with pytest.raises(t.IllFormed, match="`A` is d × d and `R` is m × n"):
        t.shape_of(t.Mul((A, R)))


def test_an_inner_product_within_a_product_is_a_scalar():
    inner = t.Mul((t.Transpose(v), v))
    assert t.associate(t.Mul((A, t.Transpose(v), v, u))) == t.Mul((inner, t.Mul((A, u))))


def test_sizes_do_not_depend_on_their_order():
    assert t.shape_of(t.Block(((u,), (v,)))) == t.shape_of(t.Block(((v,), (u,))))
    assert t.shape_of(t.Vec(R)) == t.shape_of(t.Vec(t.Transpose(R)))
    assert t.shape(t.subtract(t.add(m, n), n)) == t.shape(m)


def test_substitution_does_not_capture_an_index():
    total = t.substitute(t.Sum(i, t.subtract(x_i, mu)), {mu: x_i})
    assert total.index != i
    assert total.body == t.subtract(t.Apply(x, (total.index,)), x_i)
    assert t.free_symbols(total) == (N, x, i)


def test_substitution_reaches_the_limit_of_an_inner_sum():
    up_to_i, up_to_j = (t.Symbol("s", t.Range(t.ONE, last)) for last in (i, j))
    assert t.substitute(t.Sum(up_to_i, up_to_i), {i: j}) == t.Sum(up_to_j, up_to_j)


def test_a_derivative_is_taken_before_its_variable_is_set():
    at = t.substitute(t.Derivative(t.Pow(a, t.TWO), a), {a: t.ONE})
    assert at == t.At(at.variable, t.Derivative(t.Pow(at.variable, t.TWO), at.variable), t.ONE)


def test_a_derivative_does_not_capture_what_is_put_into_it():
    at = t.substitute(t.Derivative(t.Mul((mu, a)), a), {mu: a})
    assert at.body.body == t.Mul((a, at.variable))
    assert at.variable != a == at.value


def test_unfolding_records_only_the_definitions_that_it_opens():
    f, b, c = t.Symbol("f", parameters=(t.SCALAR,)), t.Symbol("b"), t.Symbol("c")
    definitions = givens(t.Definition(b, t.Neg(a)), t.Definition(f, t.Pow(b, t.TWO), (a,)), t.Definition(c, a))
    unfolder = t.Unfolder(definitions)
    assert unfolder(t.Apply(f, (mu,))) == t.Pow(t.Neg(mu), t.TWO)
    assert set(unfolder.used) == set(definitions[:2])


def test_a_circular_definition_is_refused():
    with pytest.raises(t.Unsupported, match="itself"):
        t.unfold(a, givens(t.Definition(a, mu), t.Definition(mu, a)))


def test_a_moment_is_not_moved_to_another_parameter_in_silence():
    g = t.Symbol("g", parameters=(t.SCALAR,))
    model = givens(t.Random(a, t.Law("normal", (mu, t.ONE))), t.Definition(g, t.Expectation(a), (mu,)))
    assert t.unfold(t.Apply(g, (mu,)), model) == t.Expectation(a)
    with pytest.raises(t.Unsupported, match="law depends"):
        t.unfold(t.Apply(g, (t.ZERO,)), model)


def test_a_conditional_is_a_ratio_of_sums():
    states = t.FiniteSet("S")
    p, y, z = t.Symbol("p", parameters=(states, states)), t.Symbol("y", states), t.Symbol("z", states)
    ratio = t.unfold(t.Marginal(p, ((1, z),), ((0, y),)), [])
    spare = ratio.denominator.index
    assert ratio == t.Div(t.Apply(p, (y, z)), t.Sum(spare, t.Apply(p, (y, spare))))


def test_pickling_does_not_evaluate_a_term():
    term = t.Mul((a, t.Inverse(a)))
    assert pickle.loads(pickle.dumps(term)) is term


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (t.subtract(a, t.subtract(mu, a)), r"a - (\mu - a)"),
        (t.Mul((t.Sum(i, x_i), a)), r"\left( \sum_{i=1}^{N} x_i \right) a"),
        (t.add(t.Sum(i, x_i), x_i), r"\left( \sum_{i=1}^{N} x_i \right) + x_i"),
        (t.Mul((t.Call("log", a), mu)), r"\log(a) \mu"),
        (t.Inverse(t.Transpose(A)), r"(A^\top)^{-1}"),
        (t.Mul((t.TWO, t.TWO)), r"2 \cdot 2"),
        (t.Number(Fraction("0.25000000000025")), "0.25000000000025"),
        (t.Norm(R), r"\|R\|_F"),
    ],
)
def test_latex_keeps_the_brackets_that_matter(term, text):
    assert t.latex(term) == text


def test_a_deadline_holds_only_inside_its_block():
    with t.deadline(-1), pytest.raises(t.LimitReached, match="timeout"):
        t.require_time()
    assert t.require_time() is None
