import numpy as np

from derivations import Normal, scalar, to_numpy
from numeric import Gaussian, GaussianMixture

from .monte_carlo import COUNT, Draws, assert_means
from .planting import specialised
from .rows import Row, assert_close, assert_sides

row = Row("evidence-bound")
z, phi = scalar("z phi")


def drawn_mixture(rng):
    return GaussianMixture(rng.dirichlet([3, 3]), [Gaussian([rng.normal()], [[rng.uniform(0.5, 2)]]) for _ in range(2)])


def spread_out(weights):
    """A density of a real z whose sign says which of two components it is."""
    return lambda z: weights[int(z > 0)] / (1 + abs(z)) ** 2


def as_joint(mixture, point):
    weights = spread_out(np.exp(mixture.log_joint([point])[0]))
    return lambda x, z: weights(z)


@row.checks("decomposition", "bound", spoil=False, slip=lambda rhs: rhs + 1)
def test_the_bound_of_a_mixture(result, rng):
    mixture, point, belief = drawn_mixture(rng), rng.normal(size=1), rng.dirichlet([3, 3])
    values = {"p": as_joint(mixture, point), "q": spread_out(belief), "x": point[0]}
    (evidence,), (bound,) = mixture.log_density([point]), mixture.evidence_bound([point], [belief])
    if result.name == "bound":
        assert_sides(result, values, evidence, bound)
    else:
        assert_close(evidence, to_numpy(result)(**values))


@row.checks("em")
def test_a_step_of_em_on_a_mixture(result, rng):
    old, points = drawn_mixture(rng), rng.normal(size=(8, 1))
    new, shares = old.em_step(points), old.responsibilities(points)
    gains, bounds = (
        new.log_density(points) - old.log_density(points),
        new.evidence_bound(points, shares) - old.log_density(points),
    )
    values = {"p": as_joint(old, points[0]), "r": as_joint(new, points[0]), "x": points[0, 0]}
    assert_sides(result, values, gains[0], bounds[0])
    assert bounds.sum() >= 0


@row.computes("gaussian", slip=lambda rhs, d: rhs + d / 2)
def test_the_divergence_of_two_gaussians(a, b, A, B):
    return Gaussian(a, A).kl_divergence(Gaussian(b, B))


@row.checks("score", "reparameterised-mean", "reparameterised-scale", simulates=True)
def test_each_gradient_of_the_mean_of_a_cubic(result, rng):
    mean, noise = rng.uniform(1, 2), rng.standard_normal(COUNT)
    estimates = {"score": (mean + noise) ** 3 * noise, "reparameterised-mean": 3 * (mean + noise) ** 2}
    estimates["reparameterised-scale"] = estimates["reparameterised-mean"] * noise
    derived = specialised(result.rhs, f=(z**3, z), q=(Normal(phi, 1).pdf(z), z, phi)).doit()
    assert_means([Draws(estimates[result.name])], [to_numpy(derived)(phi=mean, mu=mean, sigma=1)])
