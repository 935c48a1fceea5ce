"""Random claims of probability. Each is true by construction, unless it is marked for the oracle to settle."""

from dataclasses import replace
from itertools import product

import numpy as np

from . import distributions
from .distributions import DifferentialEntropy, Drawn, Named
from .expressions import derivative, function, latex, lifted, log, names, operator
from .joints import Chance, Density, Divergence, Entropy, Event, Moment, Over, Tail, Under
from .topics import Claim

EITHER = "either"
a, b, s, r, t, T, theta, X, Y, Z = names(r"a b s r t T \theta X Y Z")
A, B, C = map(Event, "ABC")
E, Var, Cov = map(Moment, ("E", "Var", "Cov"))
f, running_product = function("f", "f(#)"), operator("product")
_LENGTH = 6  # of the chains in a table


def _normalised(table, axis=None):
    return table / table.sum(axis=axis, keepdims=True)


def _along(axis, rank, entries):
    return np.reshape(entries, [-1 if at == axis else 1 for at in range(rank)])


def _network(rng, parents, size):
    """A table in which each variable depends on the earlier ones only through its parents."""
    table = 1.0
    for at, own in enumerate(parents):
        shape = [size if other in (at, *own) else 1 for other in range(len(parents))]
        table = table * _normalised(np.exp(rng.normal(size=shape) * rng.choice([0.7, 2])), at)
    return table


def _variables(order, parents, is_continuous=False, is_positive=False):
    def drawn(rng, _):
        levels = np.exp(rng.normal(size=(3, 3))) if is_positive else rng.normal(size=(3, 3)) * 2
        widths = rng.uniform(0.3, 2, (3, 3)) if is_continuous else np.ones((3, 3))
        table, slope = _network(rng, parents, 3), rng.normal(size=(3, 3, 3))
        return {
            "axes": {name: at for at, name in enumerate(order)},
            "widths": [_along(at, 3, each) for at, each in enumerate(widths)],
            "joint p": table,
            "joint q": _network(rng, ((), (0,), (0, 1)), 3),
            r"joint p_\theta": lambda at: _normalised(table * np.exp(slope * at)),
            r"\theta": rng.normal(),
            "f": lambda at: np.sin(2 * at) + at / 3,
            **{each: _along(at, 3, levels[at]) for at, name in enumerate(order) for each in (name, name.upper())},
        }

    return drawn


def _events(parents, are_disjoint):
    def drawn(rng, _):
        marks = {name: _along(at, 3, [True, False]) for at, name in enumerate("ABC")}
        table = _network(rng, parents, 2) * ~(marks["A"] & marks["B"] & are_disjoint)
        return marks | {"axes": {}, "joint p": _normalised(table)}

    return drawn


def _chain(rng, _):
    states = [(at - 1,) if at else () for at in range(_LENGTH)]
    order = [f"{letter}{at + 1}" for letter, at in product("zx", range(_LENGTH))]
    now = rng.integers(2, _LENGTH - 1)
    return {
        "axes": {name: at for at, name in enumerate(order)},
        "widths": [_along(at, len(order), np.ones(2)) for at in range(len(order))],
        "joint p": _network(rng, states + [(at,) for at in range(_LENGTH)], 2),
        "t": now,
        "T": rng.integers(now + 1, _LENGTH + 1),
    }


def _independent_laws(*laws):
    def drawn(_, values):
        frozen = [named.law(values, *parameters) for named, parameters in laws]
        points, chances = zip(*map(distributions.outcomes, frozen), strict=True)
        table = np.prod(np.broadcast_arrays(*(_along(at, 2, each) for at, each in enumerate(chances))), axis=0)
        levels = {name: _along(at, 2, each) for at, (name, each) in enumerate(zip("XY", points, strict=False))}
        return {"Y": np.nan, "Z": np.nan} | levels | {"axes": {}, "joint p": table, "law": frozen[0]}

    return drawn


class Chances:
    NAMES = ("densities", "conditioning", "events", "information", "distributions", "chains")

    def __init__(self, random):
        self.random, self.pick = random, lambda *options: random.choice(options)

    def claim(self, topic):
        claim = getattr(self, topic)()
        return replace(claim, lhs=claim.rhs, rhs=claim.lhs) if claim.sign == "=" and self.pick(0, 0, 1) else claim

    def _structure(self, u, v, w):
        """A sentence, and the parents of three variables that meet it and nothing more."""
        perp, given = self.pick((r"{} \perp {}", r"{} \perp {} \mid {}"), (None, None))
        apart = f"${perp.format(u, v)}$" if perp else f"${u}$ and ${v}$ are independent"
        separated = f"${given.format(w, u, v)}$" if given else f"${w}$ is independent of ${u}$ given ${v}$"
        return self.pick(
            ("", ((), (0,), (0, 1))),
            (f"Assume that {apart}.", ((), (), (0, 1))),
            (f"Assume that {separated}.", ((), (0,), (1,))),
        )

    def _split(self, variables):
        """Some of the variables, one before a bar and the others after it."""
        chosen = tuple(self.random.sample(variables, self.random.randint(1, min(3, len(variables)))))
        return chosen[:1], chosen[1:]

    def densities(self):
        order = self.random.sample("xyz", 3)
        style = self.pick("plain", "plain", "plain", "valued", "subscript")
        is_continuous = style != "valued" and self.pick(True, False)
        sentence, parents = self._structure(*(order if style == "plain" else map(str.upper, order)))
        u, v, w = self.random.sample("xyz", 3)

        def p(of, given="", letter="p"):
            return Density(letter, tuple(of), tuple(given), style, tuple("xyz"))

        over, held, at_u = Over(u, is_continuous), self.pick("", "", w), f(*names(u))
        of, given = self._split("xyz")
        patterns = [
            (p(u + v, held)(), p(u, v + held)() * p(v, held)(), None),
            (p(u + v + w)(), p(u)() * p(v, u)() * p(w, u + v)(), None),
            (p(u, v + held)(), p(v, u + held)() * p(u, held)() / p(v, held)(), None),
            (over(p(u + v, held)()), p(v, held)(), None),
            (over(p(v, u + held)() * p(u, held)()), p(v, held)(), None),
            (log(p(u + v)()) - log(p(v)()), log(p(u, v)()), None),
            (over(p(v, u)() * p(u, w)()), p(v, w)(), EITHER),
            (p(u + v, held)() / p(v, held)(), p(u, held)(), EITHER),
            (p(of, given)() * p(given or of)(), p(of, given[1:])() * p(given or of)(), EITHER),
        ]
        if style == "plain":
            drawn = self.pick(True, False)
            patterns += [
                (Under(p(u, held), drawn)(at_u), over(p(u, held)() * at_u), None),
                (Under(p(u), drawn)(p(v, u)()), p(v)(), None),
                (Under(p(u, "", "q"), drawn)(at_u * p(u)() / p(u, "", "q")()), Under(p(u), drawn)(at_u), None),
            ]
        if style == "plain" and not sentence:
            model = p(u, "", r"p_\theta")
            score = derivative(theta, log(model()))
            patterns += [(derivative(theta, over(model() * at_u)), Under(model)(at_u * score), None)]
        lhs, rhs, trap = self.pick(*patterns)
        return Claim(lhs, "=", rhs, sentence, drawn=_variables(order, parents, is_continuous), trap=trap)

    def conditioning(self):
        order = self.random.sample("XYZ", 3)
        sentence, parents = self._structure(*order)
        (U, V, W), c = self.random.sample((X, Y, Z), 3), self.pick(a, a, lifted(2))
        v, w = latex(V), latex(W)

        def given(kind, *conditions):
            return Moment(kind, conditions)

        at_a_value = Moment("E", (v,), is_observed=True)(U) * Density("p", (v.lower(),), style="valued")()
        lhs, sign, rhs, trap = self.pick(
            (E(given("E", v)(U)), "=", E(U), None),
            (given("E", v)(given("E", v, w)(U)), "=", given("E", v)(U), None),
            (given("E", v)(c * U + V), "=", c * given("E", v)(U) + V, None),
            (given("E", v)(U * V), "=", V * given("E", v)(U), None),
            (E(V * given("E", v)(U)), "=", E(U * V), None),
            (given("Var", v)(U), "=", given("E", v)(U**2) - given("E", v)(U) ** 2, None),
            (given("Var", v)(c * U + V), "=", c**2 * given("Var", v)(U), None),
            (E(given("Var", v)(U)) + Var(given("E", v)(U)), "=", Var(U), None),
            (E(given("Cov", w)(U, V)) + Cov(given("E", w)(U), given("E", w)(V)), "=", Cov(U, V), None),
            (Over(v.lower())(at_a_value), "=", E(U), None),
            (Var(given("E", v)(U)), r"\le", Var(U), None),
            (given("E", v)(U), "=", E(U), EITHER),
            (given("E", v, w)(U), "=", given("E", v)(U), EITHER),
            (given("E", w)(U * V), "=", given("E", w)(U) * given("E", w)(V), EITHER),
            (Var(U + V), "=", Var(U) + Var(V), EITHER),
        )
        sentences = rf"Let $X, Y, Z \in \mathbb{{R}}$ be random variables. {sentence}"
        return Claim(lhs, sign, rhs, sentences, drawn=_variables([each.lower() for each in order], parents), trap=trap)

    def _event(self):
        one, other = self.random.sample((A, B, C), 2)
        return self.pick(one, one, one, ~one, one & other, one | other)

    def events(self):
        if self.pick(0, 0, 0, 0, 0, 0, 0, 0, 0, 1):
            return self._tail_bound()
        sentence, parents, are_disjoint = self.pick(
            ("Let $A$, $B$ and $C$ be events.", ((), (0,), (0, 1)), False),
            ("Let $A$, $B$ and $C$ be events.", ((), (0,), (0, 1)), False),
            ("Let $A$ and $B$ be independent events, and let $C$ be an event.", ((), (), (0, 1)), False),
            ("Let $A$ and $B$ be disjoint events, and let $C$ be an event.", ((), (0,), (0, 1)), True),
        )
        (one, other), any_event = self.random.sample((A, B, C), 2), self._event()

        def P(event, given=None):
            return Chance(event, given)()

        lhs, sign, rhs, trap = self.pick(
            (P(one | any_event), "=", P(one) + P(any_event) - P(one & any_event), None),
            (P(~any_event), "=", 1 - P(any_event), None),
            (P(~(one | other)), "=", P(~one & ~other), None),
            (P(any_event & one) + P(any_event & ~one), "=", P(any_event), None),
            (P(one, other) * P(other), "=", P(other, one) * P(one), None),
            (P(one, other) * P(other) + P(one, ~other) * P(~other), "=", P(one), None),
            (P(~one, other), "=", 1 - P(one, other), None),
            (Chance(any_event, is_a_mean=True)(), "=", P(any_event), None),
            (P(one | any_event), r"\le", P(one) + P(any_event), None),
            (P(one & other), r"\ge", P(one) + P(other) - 1, None),
            (P(one & ~other), "=", P(one) * P(~other), EITHER),
            (P(one | other), "=", P(one) + P(other), EITHER),
            (P(one, other), "=", P(one), EITHER),
        )
        return Claim(lhs, sign, rhs, sentence, drawn=_events(parents, are_disjoint), trap=trap)

    def _tail_bound(self):
        beyond = Tail(">")
        lhs, sign, rhs = self.pick(
            (beyond(X, s), r"\le", E(X) / s),
            (beyond(abs(X - E(X)), s), r"\le", Var(X) / s**2),
            (beyond(X, a), "=", 1 - Tail(r"\le")(X, a)),
        )
        drawn = _variables("xyz", ((), (), ()), is_positive=True)
        return Claim(lhs, sign, rhs, r"Let $X \in \mathbb{R}$ be a positive random variable.", drawn=drawn)

    def information(self):
        if self.pick(0, 0, 1):
            return self._divergence()
        order = self.random.sample("XYZ", 3)
        sentence, parents = self._structure(*order)
        (u, v, w), x = self.random.sample("XYZ", 3), Density("p", ("x",))()
        held = self.pick("", "", w)

        def H(of, given=""):
            return Entropy(tuple(of), tuple(given))()

        def shared(of, beside, given=""):
            return Entropy(tuple(of), tuple(given), tuple(beside))()

        lhs, sign, rhs, trap = self.pick(
            (H(u, held) + H(v, u + held), "=", H(u + v, held), None),
            (H(u, held) - H(u, v + held), "=", shared(u, v, held), None),
            (H(u) + H(v) - H(u + v), "=", shared(v, u), None),
            (shared(u, v) + shared(u, w, v), "=", shared(u, v + w), None),
            (-Over("x")(x * log(x)), "=", H("X"), None),
            (H(u, v), r"\le", H(u), None),
            (H(u) + H(v), "=", H(u + v), EITHER),
            (H(u, v + w), "=", H(u, v), EITHER),
        )
        sentences = f"Let $X$, $Y$ and $Z$ be discrete random variables. {sentence}"
        return Claim(lhs, sign, rhs, sentences, drawn=_variables([each.lower() for each in order], parents), trap=trap)

    def _divergence(self):
        is_continuous = self.pick(True, False)
        q, prior, posterior = Density("q", ("z",)), Density("p", ("z",)), Density("p", ("z",), ("x",))
        joint, evidence, likelihood = (Density("p", *each)() for each in ((("x", "z"),), (("x",),), (("x",), ("z",))))
        bound = Under(q)(log(joint / q()))
        lhs, sign, rhs = self.pick(
            (Over("z", is_continuous)(q() * log(q() / prior())), "=", Divergence(q, prior)()),
            (Under(q)(log(q())) - Under(q)(log(prior())), "=", Divergence(q, prior)()),
            (bound + Divergence(q, posterior)(), "=", log(evidence)),
            (bound, "=", Under(q)(log(likelihood)) - Divergence(q, prior)()),
            (bound, r"\le", log(evidence)),
        )
        return Claim(lhs, sign, rhs, drawn=_variables("xyz", ((), (0,), (0, 1)), is_continuous))

    def _stated(self, name, family, parameters):
        named = Named(family)
        in_words, has_notation = named.words(*parameters), distributions.FAMILIES[family][0]
        if in_words and (not has_notation or self.pick(True, False)):
            return f"Let ${name}$ be {in_words}."
        return rf"Let ${name} \sim {latex(named(*parameters))}$."

    def distributions(self):
        q, other, c = self.pick(r, r, 2 * r, lifted(2)), self.pick(s, s + 1, lifted(3)), self.pick(b, lifted(2))
        family, parameters, centre, spread = self.pick(*distributions.with_moments(q, other))
        patterns = [
            (family, [parameters], lhs, "=", rhs)
            for lhs, rhs in (
                (E(c * X + 1), c * centre + 1),
                (Var(c * X), c**2 * spread),
                (E(X**2), spread + centre**2),
                (Cov(X, X + c), spread),
            )
        ]
        family, parameters, bound, chance = self.pick(*distributions.with_tails(q, other))
        patterns += [(family, [parameters], Tail(">")(X, bound), "=", chance)]
        family, parameters, entropy = self.pick(*distributions.with_entropies(q))
        patterns += [(family, [parameters], 2 * DifferentialEntropy()(), "=", 2 * entropy)]
        family, first, second, both = self.pick(*distributions.with_sums(q, other))
        patterns += [(family, [first, second], Drawn()(X + Y), r"\sim", Named(family)(*both))]
        family, each, lhs, sign, rhs = self.pick(*patterns)
        sentences = [self._stated(name, family, own) for name, own in zip("XY", each, strict=False)]
        sentences += ["Assume that $X$ and $Y$ are independent."] * len(each[1:])
        needs = "".join(name for name in "asrpN" if f"'{name}'" in repr(each))
        drawn = _independent_laws(*((Named(family), own) for own in each))
        return Claim(lhs, sign, rhs, " ".join(sentences), needs, drawn)

    def chains(self):
        is_hidden, style = self.pick(True, False), self.pick("plain", "plain", "dotted")

        def p(of, given=""):
            sides = (tuple(f"{each[0]}_{{{each[1:]}}}" for each in side.split()) for side in (of, given))
            return Density("p", *sides, style)()

        def over(member, body):
            return Over(f"z_{{{member}}}")(body)

        whole = p("z1") * running_product(t, p("zt", "zt-1"), 2, T)
        members = ["zt-1", "zt", "zt+1", *["xt-1", "xt", "xt+1"] * is_hidden]
        (of, given), (one, two, three) = (
            (" ".join(side) for side in self._split(members)),
            self.random.sample(members, 3),
        )
        patterns = [
            (p("zt+1", "z1:t"), p("zt+1", "zt"), None),
            (p("z1:t") * p("zt+1", "zt"), p("z1:t+1"), None),
            (over("t", p("zt+1", "zt") * p("zt", "zt-1")), p("zt+1", "zt-1"), None),
            (over("t", p("zt+1", "zt") * p("zt")), p("zt+1"), None),
            (whole, p("z1:T"), None),
            *[(p(of, given) * p(one), p(of, given.partition(" ")[2]) * p(one), EITHER)] * 3,
            *[(p(one, two) * p(two), p(two, one) * p(one), None)] * 2,
            *[(p(one, f"{two} {three}") / p(one, two), p(three, f"{one} {two}") / p(three, two), None)] * 2,
        ]
        if is_hidden:
            patterns[:4] = [
                (p("xt", "zt x1:t-1"), p("xt", "zt"), None),
                (over("t", p("zt+1", "zt") * p("zt", "x1:t")), p("zt+1", "x1:t"), None),
                (p("xt", "zt") * p("zt x1:t-1"), p("zt x1:t"), None),
                (p("zt x1:t") * p("xt+1:T", "zt"), p("zt x1:T"), None),
            ]
        lhs, rhs, trap = self.pick(*patterns)
        model = "Let $z_t$ be a Markov chain."
        if is_hidden:
            model = "Consider a hidden Markov model with states $z_t$ and observations $x_t$."
        bounds = "" if lhs == whole else r"Let $2 \le t < T$." if "T" in latex(lhs) else r"Let $t \ge 2$."
        return Claim(lhs, "=", rhs, f"{model} {bounds}", drawn=_chain, trap=trap)
