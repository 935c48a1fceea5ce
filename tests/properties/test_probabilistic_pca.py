import numpy as np
from sklearn.decomposition import PCA

from derivations import identity, to_numpy
from numeric import ProbabilisticPCA

from .monte_carlo import COUNT, mean_and_covariance
from .planting import formulas
from .references import parameters, slope
from .rows import Row, assert_close

row = Row("probabilistic-pca")


def fitted(rng):
    """Samples, scikit-learn's fit to them, and that fit in the script's symbols. It divides by N - 1 throughout."""
    d = rng.integers(2, 7)
    samples = rng.normal(size=(rng.integers(20, 50), d)) * rng.uniform(0.5, 3, d)
    fit = PCA(rng.integers(1, d)).fit(samples)
    values = {"U": fit.components_.T, "lambda_": fit.explained_variance_, "sigma": np.sqrt(fit.noise_variance_)}
    return samples, fit, values | {"S": np.cov(samples.T), "mu": fit.mean_}


@row.estimates("marginal", slip=lambda W, sigma, d: W * W.T + sigma * identity(d))
def test_the_moments_of_the_observation(W, mu, sigma, d, q, rng):
    return mean_and_covariance(rng.standard_normal((COUNT, q)) @ W.T + rng.normal(mu, sigma, (COUNT, d)))


@row.checks("marginal")
def test_the_marginal_against_scikit_learn(result, rng):
    samples, fit, values = fitted(rng)
    W = ProbabilisticPCA.fit(samples, fit.n_components_).loadings * np.sqrt(len(samples) / (len(samples) - 1))
    assert_close(fit.get_covariance(), to_numpy(formulas(result)[1])(W=W, **values))


@row.computes("posterior", slip=lambda M: M.I)
def test_the_posterior(W, mu, sigma, x):
    return parameters(ProbabilisticPCA(mu, W, sigma**2).posterior(x))


@row.computes("gradient", tolerance=1e-5, slip=lambda rhs: -rhs)
def test_the_gradient_by_differences(W, sigma, S, N, d):
    def likelihood(loadings):
        law = ProbabilisticPCA(np.zeros(d), loadings, sigma**2).marginal()
        return -N / 2 * (law.log_determinant + np.trace(np.linalg.solve(law.covariance, S)))

    return slope(likelihood, W, step=1e-6)


@row.checks("stationary", slip=lambda U, Lambda: U * Lambda)
def test_the_solution_is_the_fit_of_scikit_learn(result, rng):
    _, fit, values = fitted(rng)
    W = to_numpy(result)(**values)
    assert_close(values["S"] @ fit.get_precision() @ W, W)
    assert_close(ProbabilisticPCA(fit.mean_, W, fit.noise_variance_).marginal().covariance, fit.get_covariance())
