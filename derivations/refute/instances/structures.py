"""Square matrices that have properties by construction."""

from derivations import terms as t

from ..arithmetic import matrices as m
from ..arithmetic.numbers import ONE, ZERO, Scalar
from .choices import Choices

DEFINITE: set[t.Property] = {"positive definite", "positive semidefinite"}
SYMMETRIC: set[t.Property] = {"symmetric", *DEFINITE}


def orthogonal(size: int, label: str, choices: Choices) -> m.Value:
    """A product of reflections, in odd or even number, so that both determinants occur."""
    result = m.identity(size)
    for _ in range(min(size, 3) + choices.below(label, 2)):
        normal = m.column([choices.real(label) for _ in range(size)])
        if length := m.multiply(m.transpose(normal), normal):
            result = m.subtract(result, m.product(result, normal, 2 / length, m.transpose(normal)))
    return result


def structured(size: int, properties: set[t.Property], label: str, choices: Choices) -> m.Value:
    def eigenvalue() -> Scalar:
        if "orthogonal" in properties:
            return ONE if properties & DEFINITE or not choices.below(label, 2) else -ONE
        if "idempotent" in properties:
            return ONE if properties & {"invertible", "positive definite"} or not choices.below(label, 2) else ZERO
        if properties & DEFINITE:
            singular = not properties & {"invertible", "positive definite"} and choices.below(label, 4) == 3
            return ZERO if singular and choices.style != "gentle" else choices.positive(label)
        return choices.real(label)

    def triangle(on_diagonal: Scalar) -> m.Value:
        return m.tabulate(size, size, lambda i, j: choices.real(label) if j < i else on_diagonal if j == i else ZERO)

    if "skew-symmetric" in properties:
        return m.subtract(lower := triangle(ZERO), m.transpose(lower))
    if "orthogonal" in properties and not properties & {"diagonal", *SYMMETRIC}:
        return orthogonal(size, label, choices)
    middle = m.diagonal([eigenvalue() for _ in range(size)])
    if "diagonal" in properties:
        return middle
    if properties & {"orthogonal", "idempotent"}:
        basis = (
            orthogonal(size, label, choices)
            if properties & SYMMETRIC
            else m.multiply(triangle(ONE), m.transpose(triangle(ONE)))
        )
        return m.product(basis, middle, m.inverse(basis))
    if properties & DEFINITE:
        return m.product(lower := triangle(ONE), middle, m.transpose(lower))
    return m.add(middle, m.add(lower := triangle(ZERO), m.transpose(lower)))
