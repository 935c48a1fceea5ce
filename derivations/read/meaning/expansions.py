"""Claims that hold to some order in what is small: with O(h^2), with an approximate sign, or with trailing dots."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from derivations import terms as t

from ..formula import Syntax, joined
from . import customs
from .dots import has_dots, pattern
from .names import called, head, names
from .reading import Claim, Guess, Guessed, Reading
from .variants import replaced, rounded, shows_decimals, with_claim

_SCALE = t.Symbol(r"\tau")


class _Small(NamedTuple):
    """What tends to 0 together: each is a letter, or a letter less a point."""

    parts: tuple[t.Term, ...]

    @property
    def words(self) -> str:
        return " and ".join(f"`{t.latex(each)}`" for each in self.parts)

    def moved(self, gap: t.Term) -> tuple[t.Symbol, t.Term]:
        """As a function of one number that tends to 0."""
        if len(self.parts) == 1 and isinstance(letter := self.parts[0], t.Symbol) and letter.domain == t.SCALAR:
            return letter, gap
        scale = t.fresh(_SCALE, (gap,))
        for part in self.parts:
            letter, *point = part.terms if isinstance(part, t.Add) else (part,)
            assert isinstance(letter, t.Symbol)
            gap = t.At(letter, gap, t.add(*map(t.Neg, point), t.Mul((scale, part))))
        return scale, gap

    def degree(self, term: t.Term) -> int | None:
        """Of a polynomial in these."""
        if term in self.parts:
            return 1
        if not any(_letter(each) in t.free_symbols(term) for each in self.parts):
            return 0
        match term:
            case t.Pow(base, t.Number(power)) if power.denominator == 1:
                own = self.degree(base.argument if isinstance(base, t.Norm) else base)
                return own and own * int(power)
            case t.Div(top, bottom) if self.degree(bottom) == 0:
                return self.degree(top)
            case t.Neg(body) | t.Transpose(body) | t.Trace(body) | t.Sum(_, body) | t.Entry(body):
                return self.degree(body)
            case t.Add(parts) | t.Mul(parts):
                degrees = [each for part in parts if (each := self.degree(part)) is not None]
                return None if len(degrees) < len(parts) else (max if isinstance(term, t.Add) else sum)(degrees)
        return None


def _letter(small: t.Term) -> t.Symbol | None:
    match small:
        case t.Symbol(_, t.Shape(), ()):
            return small
        case t.Add((t.Symbol(_, t.Shape(), ()) as letter, t.Neg(point))) if letter not in t.free_symbols(point):
            return letter
    return None


def _looks_small(term: t.Term) -> bool:
    return isinstance(term, t.Symbol) and customs.letter_of(term.name) in customs.SMALL


def to_order(reading: Reading) -> Reading | None:
    """f = g + O(h^k) says that (f - g) / h^{k-1} tends to 0, whatever multiple of h^k each O stands for."""
    claim = reading.step.claim
    orders = _orders_in(claim)
    powers = {each: power for each in orders if (power := _power(each.arguments[0]))}
    bases = {base for base, _ in powers.values()}
    if not isinstance(claim, t.Relation) or claim.sign != "=" or len(bases) != 1 or len(powers) < len(orders):
        return None
    small = _Small((base := bases.pop(),))
    exponents = {each: power + (_order_letter(each) not in customs.ORDERS) for each, (_, power) in powers.items()}
    least = min(exponents.values()) - 1
    written = small.degree(replaced(claim.rhs, dict.fromkeys(orders, t.ONE)))
    if not _looks_small(base) and not (written and written <= least):  # else the rest is of a higher power than all
        return None
    multiples = {each: _multiple(base, exponents[each], at, each.symbol) for at, each in enumerate(orders, 1)}
    found = with_claim(reading, _vanishes(replaced(claim, multiples), small, least), f"as {small.words} tends to 0")
    kept = (each for each in reading.guesses if each.kind is not Guessed.OPAQUE or not _is_order(each.name))
    return replace(found, guesses=tuple(kept))


def is_carried(claim: t.Statement) -> bool:
    """Whether both sides have the same orders of magnitude, which may then simply cancel."""
    return not isinstance(claim, t.Relation) or set(_orders_in(claim.lhs)) == set(_orders_in(claim.rhs))


def _orders_in(tree: t.Node) -> list[t.Apply]:
    return [part for part in t.walk(tree) if isinstance(part, t.Apply) and _order_letter(part)]


def _order_letter(call: t.Apply) -> str | None:
    return next((each for each in (*customs.ORDERS, *customs.LITTLE_ORDERS) if call.symbol.name == f"{each}(#1)"), None)


def _is_order(written: str) -> bool:
    return written.partition("(")[0] in (*customs.ORDERS, *customs.LITTLE_ORDERS)


def _power(term: t.Term) -> tuple[t.Term, int] | None:
    """The h and 2 of h^2, of |h|^2, and of h^2 times what stays fixed."""
    match term:
        case t.Pow(base, t.Number(power)) if power.denominator == 1 and (inner := _power(base)):
            return inner[0], inner[1] * int(power)
        case t.Norm(inner) | t.Call("abs", inner) if _letter(inner):
            return inner, 1
        case t.Mul(factors):
            small = [found for each in factors if (found := _power(each)) and _looks_small(found[0])]
            is_alone = small and sum(small[0][0] in t.free_symbols(each) for each in factors) == 1
            return small[0] if is_alone and len(small) == 1 else None
    return (term, 1) if _letter(term) and t.shape_of(term).is_scalar else None


def _multiple(base: t.Term, power: int, number: int, order: t.Symbol) -> t.Term:
    if not t.shape_of(base).is_scalar:  # a smooth stand-in for its length
        base = t.Entry(base, (t.ONE, t.ONE))
    return t.Mul((t.Pow(base, t.number(power)), t.Symbol(f"c_{{{number}}}", order.domain)))


def approximation(reading: Reading, asked: Claim) -> Reading | None:
    """How close an approximation is meant to be is a guess, unless it is of numbers or words give its order."""
    is_definite = asked.order is not None or (shows_decimals(asked.right) and not t.free_symbols(reading.step.claim))
    if (found := rounded(reading, asked) or _to_degree(reading, asked)) is None or is_definite:
        return found
    doubt = Guess(Guessed.OPAQUE, r"\approx", cause="it is not said how close the sides are")
    return replace(found, guesses=(*found.guesses, doubt))


def _to_degree(reading: Reading, asked: Claim) -> Reading | None:
    """To the order that the text names, or else to that of the right side."""
    claim = reading.step.claim
    for small in _candidates(claim, asked) if isinstance(claim, t.Relation) else ():
        assert isinstance(claim, t.Relation)
        if order := asked.order if asked.order is not None else small.degree(claim.rhs):
            return with_claim(reading, _vanishes(claim, small, order), f"to order {order} in {small.words}")
    return None


def _candidates(claim: t.Relation, asked: Claim) -> Iterator[_Small]:
    """What the words name; the one letter that is usual for it; or how far a function's argument has moved."""
    letters = [each for each in t.free_symbols(claim) if _letter(each)]
    lone = asked.small and head(asked.small)
    if named := [each for each in letters if lone and each.name == lone.whole]:
        yield _Small(tuple(named))
    usual = [each for each in letters if _looks_small(each)]
    if len({customs.letter_of(each.name) for each in usual}) == 1:
        yield _Small(tuple(usual))
    if isinstance(call := claim.lhs, t.Apply):
        others = (each for each in t.walk(claim.rhs) if isinstance(each, t.Apply) and each.symbol == call.symbol)
        pairs = zip(call.arguments, next(others, call).arguments, strict=True)
        moves = [_move(new, old) for new, old in pairs if new != old]
        if moves and all(map(_letter, moves)):
            yield _Small(tuple(moves))


def _move(new: t.Term, old: t.Term) -> t.Term:
    match new:
        case t.Add((start, move)) if start == old:
            return move.argument if isinstance(move, t.Neg) else move
    return t.Add((new, t.Neg(old)))


def _vanishes(claim: t.Relation, small: _Small, order: int) -> t.Statement:
    written = t.subtract(claim.lhs, claim.rhs)
    (letter, gap), shape = small.moved(written), t.shape_of(written)
    below = (each.denominator for each in t.walk(written) if isinstance(each, t.Div))
    if any(_vanishes_with(each, small) for each in below):
        total: t.Term = t.Limit(letter, t.Div(gap, t.Pow(letter, t.number(order))) if order else gap, t.ZERO)
    else:  # the first terms of its series, less their factorials
        slopes = accumulate(range(order), lambda body, _: t.Derivative(body, letter), initial=gap)
        total = t.add(
            *(t.Mul((t.Pow(letter, t.number(at)), t.At(letter, each, t.ZERO))) for at, each in enumerate(slopes))
        )
    return t.Relation("=", total, t.ZERO if shape.is_scalar else t.Zeros(shape.rows, shape.columns))


def _vanishes_with(term: t.Term, small: _Small) -> bool:
    if isinstance(term, t.Mul):
        return any(_vanishes_with(each, small) for each in term.factors)
    return (term.base if isinstance(term, t.Pow) else term) in small.parts


def truncated(claim: Claim) -> Claim:
    """Dots after the first terms of a power series, where those show no pattern, stand for the higher powers."""
    *terms, last = claim.right.items("add")
    is_open = has_dots(last.parts if last.kind == "neg" else [last]) and len(terms) > 1 and not has_dots(terms)
    if claim.sign != "=" or not is_open or any(part.kind == "dots" for part in claim.left.walk()):
        return claim
    if any(pattern([*terms[at:], Syntax("dots")]) for at in range(len(terms))) or not (power := _next_power(terms)):
        return claim
    return replace(claim, right=joined("add", (*terms, called(Syntax("name", customs.ORDERS[0]), power))))


def _next_power(terms: Sequence[Syntax]) -> Syntax | None:
    powers = (part.parts for part in terms[-1].walk() if part.kind == "sup" and part.parts[1].bare.text.isdigit())
    found = [(base, int(above.bare.text)) for base, above in powers if names(base)]
    if len(found) != 1:
        return None
    return joined("sup", (found[0][0], Syntax("number", str(found[0][1] + 1))))
