import numpy as np

from derivations import to_numpy
from numeric import Diffusion, Gaussian

from .monte_carlo import COUNT, mean_and_covariance
from .planting import formulas
from .rows import Row, assert_close

row = Row("diffusion")


class Step:
    """A drawn schedule at a drawn time, with a clean sample and the noisy one that this noise makes of it."""

    def __init__(self, rng):
        self.process, size = Diffusion(rng.uniform(0.05, 0.9, rng.integers(2, 7))), rng.integers(1, 4)
        self.t = int(rng.integers(2, len(self.process.variances) + 1))
        self.start, self.noise, self.guess = rng.standard_normal((3, size))
        self.state = self.noisy(self.start, self.noise)
        self.values = {"beta": self.process.variances, "t": self.t, "d": size, "x_0": self.start}
        self.values |= {"v": self.state, "z": self.state, "e": self.noise, "ehat": self.guess}

    def noisy(self, start, noise):
        law = self.process.marginal(start, self.t)
        return law.mean + np.sqrt(law.covariance.diagonal()) * noise

    def posterior(self, noise):
        """Had this been the noise in the state."""
        start = (self.state - self.noisy(0 * noise, noise)) / self.noisy(1 + 0 * noise, 0)
        return self.process.posterior(start, self.state, self.t)

    def derived(self, result):
        return [to_numpy(each)(**self.values) for each in formulas(result)]


@row.estimates("marginal", slip=lambda rhs, alphabar, t: rhs * (1 - alphabar[t]))
def test_simulating_the_chain(beta, x_0, t, rng):
    return mean_and_covariance(Diffusion(beta).simulate(x_0, COUNT, rng)[t])


@row.checks("posterior", slip=lambda rhs, beta, t, betatilde: rhs * beta[t] / betatilde)
def test_the_step_before(result, rng):
    step = Step(rng)
    found = step.process.posterior(step.start, step.state, step.t)
    for pair in zip((found.mean, found.covariance), step.derived(result), strict=True):
        assert_close(*pair)


@row.checks("mean")
def test_the_mean_in_terms_of_the_noise(result, rng):
    step = Step(rng)
    assert_close(step.process.posterior(step.start, step.state, step.t).mean, *step.derived(result))


@row.checks("loss", slip=lambda rhs, beta, t: rhs * (1 - beta[t]))
def test_the_divergence_of_a_step(result, rng):
    step = Step(rng)
    assert_close(Gaussian.kl_divergence(step.posterior(step.noise), step.posterior(step.guess)), *step.derived(result))
