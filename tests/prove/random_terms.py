"""Seeded random terms of a wanted shape."""

from fractions import Fraction

from derivations import terms as t
from tests.prove.shorthand import CAST, step

n, m, N = (CAST[name].term for name in ("n", "m", "N"))
ONE = t.ONE
SYMBOLS = [CAST[name].term for name in ("a", "b", "s", "x", "y", "u", "A", "B", "P", "Q", "D", "U", "V")]
FAMILIES = [CAST[name].term for name in ("r", "w", "xs", "As")]
GIVENS = [
    step(text).claim
    for text in (
        "s > 0",
        "a > 1",
        "b < 0",
        "N >= 2",
        "every(i, w(i) > 0)",
        "definite(P)",
        "symmetric(A)",
        "skew(B)",
        "orthogonal(Q)",
        "diagonal(D)",
        "every(i, symmetric(As(i)))",
        "Sum(r(i), i) == 1",
        "U.T*U == Im",
        "A*x == y",
        "x.T*y == 0",
    )
]


class Terms:
    def __init__(self, random, derivatives=False):
        self.random, self.derivatives, self.indices = random, derivatives, []

    def givens(self):
        return tuple(t.Given(each) for each in GIVENS if self.random.random() < 0.3)

    def any(self, depth):
        return self.term(self.size(), self.size(), depth)

    def size(self):
        return self.random.choice((ONE, ONE, n, n, m))

    def term(self, rows, columns, depth):
        if depth <= 0:
            return self.leaf(rows, columns)

        def part(rows=rows, columns=columns):
            return self.term(rows, columns, depth - self.random.choice((1, 1, 2)))

        inner = self.size()
        options = [
            lambda: t.Add((part(), part())),
            lambda: t.subtract(part(), part()),
            lambda: t.Mul((part(rows, inner), part(inner, columns))),
            lambda: t.Mul((part(rows, inner), part(inner, columns))),
            lambda: t.Mul((part(ONE, ONE), part())),
            lambda: t.Div(part(), part(ONE, ONE)),
            lambda: t.Transpose(part(columns, rows)),
            lambda: t.Hadamard(part(), part()),
            lambda: self.bound(t.Sum, part),
            lambda: self.bound(t.Sum, part),
        ]
        if rows == columns:
            options += [lambda: t.Inverse(part())] * 2 + [lambda: t.Pow(part(), t.TWO)]
            options += [lambda: t.Diag(part(rows, ONE))] * (rows != ONE)
        if rows == columns == ONE:
            options += [
                lambda: t.Call(self.random.choice(("exp", "log", "sqrt", "abs")), part()),
                lambda: t.Call(self.random.choice(("exp", "log", "sqrt", "abs")), part()),
                lambda: t.Pow(part(), self.exponent()),
                lambda: t.Trace(part(inner, inner)),
                lambda: t.Det(part(inner, inner)),
                lambda: t.Det(t.Block(((part(n, n), part(n, inner)), (part(inner, n), part(inner, inner))))),
                lambda: t.Norm(part(inner, ONE)),
                lambda: self.bound(t.Product, part),
            ]
        variables = [each for each in SYMBOLS if each.domain == t.Shape(rows, columns)]
        if self.derivatives and variables:
            options += [lambda: t.Derivative(part(ONE, ONE), self.random.choice(variables))] * 4
        if self.derivatives:
            options += [lambda: t.Derivative(part(), SYMBOLS[0])]
        return self.random.choice(options)()

    def exponent(self):
        numbers = [t.number(Fraction(top, 2)) for top in (-2, -1, 1, 3, 6)]
        return self.random.choice([*numbers, N, t.subtract(N, ONE), SYMBOLS[1], *self.indices])

    def bound(self, binder, body):
        outer = [each for each in self.indices if each.domain.first == ONE]
        ranges = [(ONE, N)] * 4 + [(t.TWO, N), (ONE, t.subtract(N, ONE))]
        for other in outer:
            ranges += [(ONE, other), (other, N), (t.add(other, ONE), N), (ONE, t.subtract(other, ONE))]
        index = t.Symbol(f"i_{len(self.indices)}", t.Range(*self.random.choice(ranges)))
        skip = (self.random.choice(outer),) if outer and self.random.random() < 0.2 else ()
        self.indices.append(index)
        try:
            return binder(index, body(), skip)
        finally:
            self.indices.pop()

    def leaf(self, rows, columns):
        wanted, found = t.Shape(rows, columns), []
        members = list(self.indices)
        members += [t.subtract(each, ONE) for each in self.indices if each.domain.first == t.TWO]
        members += [t.add(each, ONE) for each in self.indices if each.domain.last == t.subtract(N, ONE)]
        for term in SYMBOLS + [t.Apply(family, (at,)) for family in FAMILIES for at in members * 3 or (ONE, N)]:
            found += [each for each in (term, t.Transpose(term)) if t.shape_of(each) == wanted]
        if rows == columns == ONE:
            found += [t.number(self.random.choice((1, 2, -1, 3))), N, *self.indices] * 2
            found += [t.Delta(*self.indices[-2:])] if len(self.indices) > 1 else []
        else:
            found += [t.Identity(rows)] if rows == columns else [t.Ones(rows)] if columns == ONE else []
        return self.random.choice(found)
