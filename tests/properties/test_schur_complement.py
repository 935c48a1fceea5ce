import numpy as np
from scipy import stats

from derivations import to_numpy

from .monte_carlo import COUNT, Draws, products
from .planting import formulas
from .references import inverse, joint_gaussian, parameters
from .rows import Row, assert_close

row = Row("schur-complement")


def conditional(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, x_a):
    return joint_gaussian(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb).condition(range(len(x_a)), x_a)


def centred(Sigma_aa, Sigma_ab, Sigma_bb):
    return joint_gaussian(*map(np.zeros, Sigma_ab.shape), Sigma_aa, Sigma_ab, Sigma_bb)


@row.checks("gain")
def test_the_residual_under_the_gain_is_uncorrelated(result, values, Sigma_aa, Sigma_ab, Sigma_bb, m, n):
    gain = to_numpy(result.symbols("K"))(**values)
    change = np.block([[np.eye(m), np.zeros((m, n))], [-gain, np.eye(n)]])
    law = centred(Sigma_aa, Sigma_ab, Sigma_bb).affine(change, np.zeros(m + n))
    assert_close(law.covariance[m:, :m], to_numpy(result)(**values))


@row.computes("mean", slip=lambda rhs, mu_b: 2 * mu_b - rhs)
def test_the_mean(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, x_a):
    return conditional(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, x_a).mean


@row.computes("conditional", slip=lambda rhs, Sigma_bb: 2 * Sigma_bb - rhs)
def test_the_law(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, x_a):
    return parameters(conditional(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, x_a))


@row.checks("conditional")
def test_the_law_is_a_ratio_of_densities(result, values, mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb, x_a, x_b):
    density = stats.multivariate_normal.logpdf
    joint = density(np.r_[x_a, x_b], *parameters(joint_gaussian(mu_a, mu_b, Sigma_aa, Sigma_ab, Sigma_bb)))
    derived = [to_numpy(each)(**values) for each in formulas(result)]
    assert_close(joint - density(x_a, mu_a, Sigma_aa), density(x_b, *derived))


@row.estimates("covariance", slip=lambda Sigma_bb: Sigma_bb)
def test_the_covariance_is_what_a_regression_leaves(Sigma_aa, Sigma_ab, Sigma_bb, m, rng):
    seen, hidden = np.hsplit(centred(Sigma_aa, Sigma_ab, Sigma_bb).sample(COUNT, rng), [m])
    residuals = hidden - seen @ np.linalg.lstsq(seen, hidden, rcond=None)[0]
    return Draws(products(residuals, residuals) * COUNT / (COUNT - m))


@row.computes("inverse")
def test_the_block_inverse(Sigma_aa, Sigma_ab, Sigma_bb):
    return inverse(centred(Sigma_aa, Sigma_ab, Sigma_bb).covariance)


@row.computes("determinant")
def test_the_block_determinant(Sigma_aa, Sigma_ab, Sigma_bb):
    return np.exp(centred(Sigma_aa, Sigma_ab, Sigma_bb).log_determinant)
