"""Exact values for a script's symbols, under the names that `to_sympy` gives their entries."""

import random
from itertools import product

import sympy as sp


def span(size):
    return range(1, size + 1)


class Instance:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.values = {}
        self.sizes = {}

    def fix(self, **sizes):
        """Sizes of dimensions and sets, and the values of free indices and elements."""
        self.sizes |= sizes

    def scalar(self, name, value=None):
        self.values[name] = sp.Rational(self.random.randint(2, 19), 7) if value is None else sp.sympify(value)
        return self.values[name]

    def put(self, name, matrix):
        for row, column in product(span(matrix.rows), span(matrix.cols)):
            self.scalar(f"{name}_{row}" + f"_{column}" * (matrix.cols > 1), matrix[row - 1, column - 1])
        return matrix

    def matrix(self, name, rows, columns=1):
        return self.put(name, sp.Matrix(rows, columns, lambda *_: sp.Rational(self.random.randint(-9, 9) or 1, 5)))

    def definite(self, name, size):
        root = self.matrix(name, size, size)
        return self.put(name, root * root.T + sp.eye(size))

    def orthogonal(self, name, size):
        skew = self.matrix(name, size, size)
        skew -= skew.T
        return self.put(name, (sp.eye(size) - skew) * (sp.eye(size) + skew).inv())

    def table(self, name, *sizes, length=None):
        """A positive function or, with `length`, one to vectors."""
        cells = {at: "_".join([name, *map(str, at)]) for at in product(*map(span, sizes))}
        made = {at: self.matrix(cell, length) if length else self.scalar(cell) for at, cell in cells.items()}
        return {at[0]: value for at, value in made.items()} if len(sizes) == 1 else made

    def mass(self, name, size, *given):
        """It sums to one over its first argument."""
        made = {}
        for rest in product(*map(span, given)):
            weights = [self.random.randint(1, 9) for _ in span(size)]
            for first, weight in enumerate(weights, 1):
                cell = "_".join([name, *map(str, (first, *rest))])
                made[(first, *rest) if given else first] = self.scalar(cell, sp.Rational(weight, sum(weights)))
        return made

    def at(self, expression):
        """The value here, of a scalar or a matrix."""
        whole = sp.Matrix([expression])
        return whole.xreplace({symbol: self.values[symbol.name] for symbol in whole.free_symbols})
