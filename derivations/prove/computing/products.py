"""Products and sums of terms, laid out as a person would write them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from derivations import terms as t

from ..form import Rational
from ..form.poly import HALF

Power = tuple[t.Term, Rational]


@lru_cache(maxsize=4096)
def length(tree: t.Node) -> int:
    """Roughly how much there is to read."""
    own = 0 if isinstance(tree, t.Mul | t.Neg | t.Transpose | t.Apply) else 3 if isinstance(tree, t.Sum) else 1
    return own + sum(map(length, t.children(tree))) - (len(tree.arguments) if isinstance(tree, t.Apply) else 0)


def transposed(term: t.Term) -> t.Term:
    return term.argument if isinstance(term, t.Transpose) else t.Transpose(term)


@dataclass(frozen=True)
class Product:
    coefficient: Rational = 1
    scalars: tuple[Power, ...] = ()
    matrices: tuple[t.Term, ...] = ()

    def __mul__(self, other: Product) -> Product:
        scalars: dict[t.Term, Rational] = {}
        for base, exponent in (*self.scalars, *other.scalars):
            scalars[base] = scalars.get(base, 0) + exponent
        kept = tuple(item for item in scalars.items() if item[1])
        return Product(self.coefficient * other.coefficient, kept, self.matrices + other.matrices)

    def summed(self, index: t.Symbol) -> Product:
        """What does not depend on the index stays outside the sum."""
        places = [place for place, matrix in enumerate(self.matrices) if index in t.free_symbols(matrix)]
        first, last = (places[0], places[-1] + 1) if places else (0, 0)
        inside = tuple(power for power in self.scalars if index in t.free_symbols(power[0]))
        outside = tuple(power for power in self.scalars if power not in inside)
        total = t.Sum(index, Product(1, inside, self.matrices[first:last]).term())
        if not places:
            return Product(self.coefficient, (*outside, (total, 1)), self.matrices)
        return Product(self.coefficient, outside, (*self.matrices[:first], total, *self.matrices[last:]))

    def term(self) -> t.Term:
        if self.coefficient < 0:
            return t.Neg(replace(self, coefficient=-self.coefficient).term())
        ordered = sorted(self.scalars, key=lambda power: _rank(power[0]))
        roots = [(base, 2 * e) for base, e in ordered if e in (HALF, -HALF)]
        if {exponent for _, exponent in roots} == {1, -1}:
            ordered = [power for power in ordered if power[1] not in (HALF, -HALF)]
            ordered.append((t.Call("sqrt", Product(1, tuple(roots)).term()), 1))
        top = _powers(self.coefficient.numerator, [(base, e) for base, e in ordered if e > 0])
        bottom = _powers(self.coefficient.denominator, [(base, -e) for base, e in ordered if e < 0])
        # A sum reaches to the end of its product, and so goes last.
        late = [factor for factor in top if isinstance(factor, t.Sum | t.Product)]
        if bottom and (self.matrices or late):
            fraction = t.Div(t.multiply(*(factor for factor in top if factor not in late)), t.multiply(*bottom))
            return t.multiply(fraction, *late, *self.matrices)
        return t.Div(t.multiply(*top), t.multiply(*bottom)) if bottom else t.multiply(*top, *self.matrices)


def _rank(term: t.Term) -> int:
    if isinstance(term, t.Symbol):
        return 1 if isinstance(term.domain, t.Range) else 2
    if isinstance(term, t.Add) and all(isinstance(each.domain, t.Range) for each in t.free_symbols(term)):
        return 1
    return {t.Number: 0, t.Constant: 0, t.Apply: 3, t.Add: 4, t.Call: 6, t.Sum: 7, t.Product: 7}.get(type(term), 5)


def _powers(number: int, powers: Sequence[Power]) -> list[t.Term]:
    roots = [base for base, exponent in powers if exponent == HALF]
    factors = [t.number(number)] * (number != 1) + [t.Call("sqrt", t.multiply(*roots))] * bool(roots)
    return factors + [base if e == 1 else t.Pow(base, t.number(e)) for base, e in powers if base not in roots]


def with_constant_logs_joined(products: Sequence[Product]) -> list[Product]:
    """N log 2 + N log pi is N log(2 pi)."""
    groups: dict[Product, list[t.Term]] = {}
    for product in products:
        logs = [base for base, e in product.scalars if e == 1 and isinstance(base, t.Call) and base.function == "log"]
        constant = [each for each in logs if not t.free_symbols(each)][:1]
        rest = replace(product, scalars=tuple(power for power in product.scalars if power[0] not in constant))
        groups.setdefault(rest if constant else product, []).extend(each.argument for each in constant)
    if sum(len(each) or 1 for each in groups.values()) < len(products):
        return list(products)
    return [
        rest * Product(1, ((t.Call("log", t.multiply(*sorted(each, key=t.latex))), 1),)) if each else rest
        for rest, each in groups.items()
    ]


def collected(products: Sequence[Product]) -> Product:
    """Their sum, with common matrices on either side taken out where that is shorter."""
    if len(products) == 1:
        return products[0]
    if all(product.coefficient < 0 for product in products) and products[0].matrices:
        return Product(-1) * collected([Product(-1) * product for product in products])
    first = next((product for product in products if product.coefficient > 0), products[0])
    ordered = [first, *(product for product in products if product is not first)]
    whole = t.add(*(product.term() for product in ordered))
    best = Product(matrices=(whole,)) if first.matrices else Product(scalars=((whole, 1),))
    for end, rest in ((0, slice(1, None)), (-1, slice(None, -1))):
        groups: dict[t.Term, list[Product]] = {}
        for product in ordered:
            if len(product.matrices) > 1:
                groups.setdefault(product.matrices[end], []).append(product)
        common, group = max(groups.items(), key=lambda item: len(item[1]), default=(t.ONE, []))
        if len(group) > 1:
            inner = collected([replace(product, matrices=product.matrices[rest]) for product in group])
            outer = Product(matrices=(common,))
            joined = inner * outer if end else outer * inner
            parts = [joined if each is group[0] else each for each in ordered if each is group[0] or each not in group]
            best = min(collected(parts), best, key=lambda product: length(product.term()))
    return best
