"""Random identities, true by construction, and their mutants of one edit."""

from .oracle import MEMBERS, RANDOM, SCALAR, SYMBOLS

VECTOR, SQUARE = ("n", "1"), ("n", "n")


def T(x):
    return ("T", x)


def inv(x):
    return ("inv", x)


def mul(first, *rest):
    return ("mul", first, mul(*rest)) if rest else first


class Identities:
    def __init__(self, random):
        self.random = random

    def leaf(self, shape, extra=()):
        if self.random.random() < 0.6 and (members := [name for name in extra if MEMBERS.get(name, VECTOR) == shape]):
            return self.random.choice(members)
        names = [name for name, (size, _) in SYMBOLS.items() if size == shape]
        flipped = [T(name) for name, (size, _) in SYMBOLS.items() if size[::-1] == shape != SCALAR]
        return self.random.choice(names * 2 + flipped + (["2", "3"] if shape == SCALAR else []))

    def term(self, shape, depth=1, extra=()):
        """A polynomial, so that it is defined everywhere."""
        kind = self.random.choice(["leaf", "leaf", "add", "sub", "mul", "scale"]) if depth else "leaf"
        if kind == "leaf":
            return self.leaf(shape, extra)
        inner = self.random.choice("nnm")
        shapes = {"mul": [(shape[0], inner), (inner, shape[1])], "scale": [SCALAR, shape]}.get(kind, [shape, shape])
        return (kind, *(self.term(size, depth - 1, extra) for size in shapes))

    def positive(self):
        choices = ["s", "t", ("add", "s", "t"), ("det", "P"), ("exp", "a"), ("add", "1", ("square", "b")), ("tr", "Q")]
        return self.random.choice(choices)

    def definite(self):
        return self.random.choice(["P", "Q", inv("P"), ("scale", "s", "Q"), ("add", "P", "Q"), mul("U", "P", T("U"))])

    def algebra(self):
        X, Y, Z = (self.term(SQUARE) for _ in range(3))
        C, p, q = self.term(("m", "n")), self.term(VECTOR), self.term(VECTOR)
        return [
            (SQUARE, mul(X, ("add", Y, Z)), ("add", mul(X, Y), mul(X, Z))),
            (("n", "m"), T(mul(C, X)), mul(T(X), T(C))),
            (SCALAR, ("tr", mul(X, Y, Z)), ("tr", mul(Z, X, Y))),
            (SCALAR, mul(T(p), X, q), ("tr", mul(X, q, T(p)))),
            (
                SCALAR,
                ("norm2", ("sub", p, q)),
                ("sub", ("add", ("norm2", p), ("norm2", q)), ("scale", "2", mul(T(p), q))),
            ),
            (SCALAR, ("det", mul(X, Y)), ("scale", ("det", T(Y)), ("det", X))),
            (SCALAR, ("norm2", mul("U", p)), mul(T(p), p)),
            (SCALAR, ("tr", mul("S", X)), ("tr", mul("S", T(X)))),
            (SQUARE, T(("hadamard", X, Y)), ("hadamard", T(Y), T(X))),
        ]

    def inverses(self):
        P, Q, C, p = self.definite(), self.definite(), self.leaf(("m", "n")), self.leaf(VECTOR)
        gain = mul(P, T(C), inv(("add", "R", mul(C, P, T(C)))))
        precision = ("add", inv(P), mul(T(C), inv("R"), C))
        rank_one, pivot = ("add", P, mul(p, T(p))), ("add", "1", mul(T(p), inv(P), p))
        return [
            (SQUARE, inv(mul(P, "U", Q)), mul(inv(Q), T("U"), inv(P))),
            (SQUARE, ("sub", inv(P), inv(Q)), mul(inv(P), ("sub", Q, P), inv(Q))),
            (SQUARE, inv(precision), ("sub", P, mul(gain, C, P))),
            (("n", "m"), gain, mul(inv(precision), T(C), inv("R"))),
            (VECTOR, mul(inv(rank_one), p), ("div", mul(inv(P), p), pivot)),
            (SCALAR, ("det", rank_one), ("scale", pivot, ("det", P))),
            (SCALAR, ("det", ("add", "I_n", mul(T(C), "D"))), ("det", ("add", "I_m", mul("D", T(C))))),
        ]

    def scalars(self):
        s, t, a, b = self.positive(), self.positive(), self.term(SCALAR), self.leaf(SCALAR)
        return [
            (SCALAR, ("log", ("div", s, t)), ("sub", ("log", s), ("log", t))),
            (SCALAR, ("exp", ("add", b, ("log", s))), ("scale", s, ("exp", b))),
            (SCALAR, ("sqrt", ("scale", s, ("square", a))), ("scale", ("sqrt", s), ("abs", a))),
            (SCALAR, ("add", ("div", a, s), ("div", b, t)), ("div", ("add", mul(a, t), mul(b, s)), mul(s, t))),
            (SCALAR, ("log", ("det", ("scale", s, "P"))), ("add", mul("n", ("log", s)), ("log", ("det", "P")))),
        ]

    def sums(self):
        p, q, X = self.term(VECTOR, 1, MEMBERS), self.leaf(VECTOR), self.term(SQUARE)
        mean = ("div", ("sum", p), "N")
        return [
            (VECTOR, ("sum", ("sub", mul(X, p), q)), ("sub", mul(X, ("sum", p)), ("scale", "N", q))),
            (SCALAR, ("sum", mul(T(p), X, p)), ("tr", mul(X, ("sum", mul(p, T(p)))))),
            (SCALAR, ("sum", ("norm2", ("sub", p, mean))), ("sub", ("sum", ("norm2", p)), mul("N", ("norm2", mean)))),
        ]

    def calculus(self):
        X, C = self.leaf(SQUARE), self.leaf(("m", "n"))
        residual, form = ("sub", mul(C, "v"), "w"), ("add", "s", mul(T("v"), "P", "v"))
        return [
            (VECTOR, ("grad", mul(T("v"), X, "v")), mul(("add", X, T(X)), "v")),
            (VECTOR, ("grad", ("norm2", residual)), ("scale", "2", mul(T(C), residual))),
            (VECTOR, ("grad", ("log", form)), ("div", ("scale", "2", mul("P", "v")), form)),
            (
                VECTOR,
                ("grad", ("sum", ("exp", mul(T("v"), "x_i")))),
                ("sum", ("scale", ("exp", mul(T("x_i"), "v")), "x_i")),
            ),
        ]

    def moments(self):
        X, C, q = self.term(SQUARE), self.term(("m", "n")), self.leaf(VECTOR)
        # A moment of symbols that are all constant is read as a sign that one of them was meant to be random.
        f = ("add", self.term(SCALAR, 1, [RANDOM]), mul(T(q), RANDOM))
        return [
            (SCALAR, ("E", mul(T(RANDOM), X, RANDOM)), ("add", ("tr", mul(X, "P")), mul(T("u"), X, "u"))),
            (("m", "m"), ("Var", mul(C, ("add", RANDOM, q))), mul(C, "P", T(C))),
            (SQUARE, ("E", mul(RANDOM, T(RANDOM))), ("add", "P", mul("u", T("u")))),
            (SCALAR, ("Var", f), ("sub", ("E", ("square", f)), ("square", ("E", f)))),
        ]

    def identity(self):
        """Two equal expressions: a rule at random terms, in random surroundings."""
        topic = self.random.choice([self.algebra, self.inverses, self.scalars, self.sums, self.calculus, self.moments])
        shape, lhs, rhs = self.random.choice(topic())
        other, left = self.term(shape), self.leaf(("n", shape[0]))
        return self.random.choice(
            [
                (lhs, rhs),
                (("add", lhs, other), ("add", other, rhs)),
                (("sub", other, lhs), ("neg", ("sub", rhs, other))),
                (T(mul(left, lhs)), mul(T(rhs), T(left))),
            ]
        )

    def mutant(self, expression):
        """The expression with one slip that keeps its shapes."""
        if isinstance(expression, str):
            shape = SYMBOLS.get(expression, (None,))[0]
            others = [name for name, (size, _) in SYMBOLS.items() if size == shape and name != expression]
            slips = [("neg", expression), ("scale", "2", expression), *others]
            if shape == SQUARE:
                slips += [T(expression), inv(expression)]
            return ("sub", "N", "1") if expression == "N" else self.random.choice(slips)
        operation, *arguments = expression
        if self.random.random() < 0.25:
            if operation in ("add", "sub"):
                return self.random.choice([("sub" if operation == "add" else "add", *arguments), arguments[0]])
            if operation in ("inv", "square", "abs", "neg", "sqrt", "exp"):
                return arguments[0]
        position = self.random.randrange(len(arguments))
        arguments[position] = self.mutant(arguments[position])
        return (operation, *arguments)
