from .monte_carlo import COUNT, Draws, products, skewed
from .rows import Row

row = Row("variance-bias")


def samples(N, mu, sigma, rng):
    """Of a Gaussian, or of a skewed law with the same two moments."""
    return mu + sigma * (skewed(rng, COUNT, N) if rng.random() < 0.5 else rng.standard_normal((COUNT, N)))


def variance_of(values):
    return Draws(products(values[:, None], values[:, None])[:, 0, 0])


@row.estimates("mean", max_size=8)
def test_the_sample_mean(N, mu, sigma, rng):
    return Draws(samples(N, mu, sigma, rng).mean(axis=1))


@row.estimates("mean-variance", max_size=8, slip=lambda sigma, N: sigma**2 / N**2)
def test_the_variance_of_the_sample_mean(N, mu, sigma, rng):
    return variance_of(samples(N, mu, sigma, rng).mean(axis=1))


@row.estimates("bias", max_size=8, slip=lambda sigma: sigma**2)
def test_the_sample_variance(N, mu, sigma, rng):
    return Draws(samples(N, mu, sigma, rng).var(axis=1))


@row.estimates("bessel", max_size=8, slip=lambda sigma, N: (N - 1) / N * sigma**2)
def test_the_corrected_variance(N, mu, sigma, rng):
    return Draws(samples(N, mu, sigma, rng).var(axis=1, ddof=1))


@row.estimates("variance", max_size=8, slip=lambda sigma, N: 2 * sigma**4 / N)
def test_the_variance_of_the_sample_variance(N, mu, sigma, rng):
    return variance_of(rng.normal(mu, sigma, (4 * COUNT, N)).var(axis=1))
