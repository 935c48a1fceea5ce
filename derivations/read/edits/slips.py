"""The usual slips in sums and products. Those within one factor are in `factors`."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from ..formula import Syntax
from ..meaning.names import head, names, scripts
from ..scan.respelling import spaced
from .candidates import Candidate, Slip, Written
from .factors import Factors, is_transposed
from .question import is_derivative, is_differential, is_operator
from .vocabulary import Vocabulary, members_in

_MOST_REPEATS = 4
_WOULD_CANCEL = 1.5  # nobody writes a factor in front of a fraction that has it below
_DEEPER_FACTOR = 4  # a factor is lost in front of a term far more often than deep within one


class Slips:
    def __init__(self, side: Written, words: Vocabulary) -> None:
        self._side, self._text, self._words = side.tree, side.text, words
        self._factors = Factors(side.text, words, self._expression)
        self._source, self._swap = self._factors.source, self._factors.swap

    def __iter__(self) -> Iterator[Candidate]:
        side = self._side
        yield from self._expression(side, 0)
        if side.kind == "add":
            yield Candidate(3, Slip.SIGN, side.start, side.end, f"-({self._source(side)})")
            for rarity, factor in self._lost_factors():
                yield Candidate(rarity + 1.5, Slip.FACTOR, side.start, side.end, f"{factor} ({self._source(side)})")
        yield from self._exchanges(side)
        yield from self._repeated(side)
        yield from self._other_members(side)

    def _lost_factors(self) -> Iterator[tuple[float, str]]:
        yield from ((1.75, "2"), (2, r"\frac{1}{2}"))
        for size in self._words.sizes:
            yield from ((2, size), (2.5, rf"\frac{{1}}{{{size}}}"))
            yield from ((3, rf"\frac{{{size}-1}}{{{size}}}"), (3.5, rf"\frac{{{size}}}{{{size}-1}}"))
        for scalar in self._words.scalars:
            yield from ((4, scalar), (4.5, rf"\frac{{1}}{{{scalar}}}"))

    def _expression(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        """Edits of a sum of terms, and of all within it."""
        if tree.kind in ("list", "given", "matrix", "row", "relation"):
            for part in tree.parts:
                yield from self._expression(part, depth)
            if tree.kind in ("list", "given") and len(tree.parts) == 2:
                yield self._swap(4, tree.parts[0], tree.parts[1], Slip.EXCHANGE)
            return
        if tree.kind in ("empty", "unread", "dots"):
            return
        terms = tree.parts if tree.kind == "add" else (tree,)
        for before, term in zip((None, *terms), terms, strict=False):
            plus = self._text.rfind("+", before.end, term.start) if before else -1
            yield from self._signs(term, before is None, plus, depth)
            if terms[1:]:
                end = term.end if before or terms[1].kind == "neg" else terms[1].start
                yield Candidate(2.5 + depth, Slip.TERM, term.start if plus < 0 else plus, end, "")
            yield from self._product(_unsigned(term), depth)
            yield from self._not_carried(_unsigned(term), depth) if terms[1:] else ()
        if len(terms) == 2 and terms[1].kind == "neg" and terms[0].kind != "neg":
            yield self._swap(1.5 + depth, terms[0], terms[1].parts[0], Slip.SIGN)
            if terms[0].is_a("number", "1"):
                yield Candidate(2.5 + depth, Slip.COMPLEMENT, tree.start, tree.end, self._source(terms[1].parts[0]))
        if depth:
            yield from (Candidate(4.5 + depth, Slip.TERM, tree.end, tree.end, lost) for lost in (" + 1", " - 1"))
        yield from self._lost_brackets(terms, depth)
        for one, other in pairwise(terms):
            yield from self._distributed(one, other, depth)

    def _distributed(self, one: Syntax, other: Syntax, depth: float) -> Iterator[Candidate]:
        """A power or a root was taken term by term, as in e^a - e^b for e^{a - b}."""
        first, second = one, _unsigned(other)
        is_alike = first.kind == second.kind == "sqrt" or (
            first.kind == second.kind == "sup" and _base(first) == _base(second)
        )
        if is_alike and (inner := first.parts[-1]).is_a("bracket", "{") and not is_transposed(first):
            later = second.parts[-1].bare
            written = f"({self._source(later)})" if later.kind in ("add", "neg") else self._source(later)
            new = f" {'-' if other.kind == 'neg' else '+'} {written}}}"
            yield Candidate(3 + depth, Slip.BRACKETS, inner.end - 1, other.end, new)

    def _signs(self, term: Syntax, is_first: bool, plus: int, depth: float) -> Iterator[Candidate]:
        if term.kind == "neg":
            yield Candidate(0.5 + depth, Slip.SIGN, term.start, term.start + 1, "" if is_first or plus >= 0 else "+")
        elif plus >= 0:
            yield Candidate(0.5 + depth, Slip.SIGN, plus, plus + 1, "-")
            yield Candidate(4.5 + depth, Slip.FACTOR, plus, plus + 1, "")
        elif (before := self._text[: term.start].rstrip()).endswith("+"):
            yield Candidate(0.5 + depth, Slip.SIGN, len(before) - 1, len(before), "-")
        else:
            yield Candidate((2.5 if depth else 1) + depth, Slip.SIGN, term.start, term.start, "-")

    def _lost_brackets(self, terms: tuple[Syntax, ...], depth: float) -> Iterator[Candidate]:
        for first, last in combinations(range(len(terms)), 2):
            opening, closing = (_unsigned(terms[at]).items("run") for at in (first, last))
            starts = [
                at for at in range(terms[first].kind != "neg", len(opening)) if not self._is_argument(opening, at)
            ]
            ends = [at for at in range(len(closing) - 1) if not self._is_argument(closing, at + 1)]
            spans = [(opening[at].start, closing[-1].end) for at in starts]
            spans += [(opening[0].start, closing[at].end) for at in ends if not is_operator(closing[at])]
            for start, end in spans:
                yield Candidate(2 + depth + (last - first) / 2, Slip.BRACKETS, start, end, f"({self._text[start:end]})")

    def _is_argument(self, factors: tuple[Syntax, ...], at: int) -> bool:
        """Whether this factor is the bracket of a call, which nothing may part from its function."""
        if not at or not _base(factors[at]).is_a("bracket", "(", "[", r"\{"):
            return False
        return is_operator(factors[at - 1]) or self._words.is_function(factors[at - 1])

    def _product(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        factors = tree.parts if tree.kind == "run" else (tree,)
        first = factors[0]
        below = {self._source(part) for each in factors if each.kind == "frac" for part in each.parts[1].walk()}
        cancelling = {rf"\frac{{1}}{{{self._source(each)}}}" for each in factors if each.kind != "number"}
        for rarity, lost in () if tree.is_a("number", "1") else self._lost_factors():
            if lost in cancelling:
                continue
            rarity += _DEEPER_FACTOR * depth + _WOULD_CANCEL * (lost in below)
            dot = r" \cdot " if first.kind == "number" else " "
            yield Candidate(rarity, Slip.FACTOR, first.start, first.start, lost + dot)
        for at, factor in enumerate(factors):
            if factor.kind == "times" or is_differential(factors, at):
                continue
            is_argument = self._is_argument(factors, at)
            is_called = at + 1 < len(factors) and self._is_argument(factors, at + 1)
            yield from self._factors.of(factor, depth, is_called)
            yield from self._lost_logarithm(factor, depth + 2 * is_argument)
            if factors[1:] and not is_argument and not is_called:
                yield self._dropped(factors, at, depth)
            if self._words.has_complement and self._words.is_symbol(factor) and not is_argument:
                end = factors[at + is_called].end
                rest = f"1 - {self._text[factor.start : end]}"
                is_alone = len(factors) == 1 + is_called and self._text[: factor.start].endswith("{")
                yield Candidate(3 + depth, Slip.COMPLEMENT, factor.start, end, rest if is_alone else f"({rest})")
            if at and not is_argument:
                yield from self._neighbours(factors[at - 1], factor, depth)
        if len(factors) > 2 and self._words.may_be_array(tree):
            yield self._swap(3.5 + depth, factors[0], factors[-1], Slip.EXCHANGE)
        yield from self._moved_transposes(factors, depth)
        yield from self._counted_backwards(factors, depth)

    def _counted_backwards(self, factors: tuple[Syntax, ...], depth: float) -> Iterator[Candidate]:
        """The weights of a sum run the wrong way: c^{i - 1} for c^{n - i}."""
        base, below, above = scripts(factors[0])
        if not base.is_a("operator", "sum") or not above or not below or not below.is_a("relation", "="):
            return
        index, first, last = map(self._source, (*below.parts[:2], above.bare))
        for power in (each.parts[1] for each in factors[1:] if each.kind == "sup" and index in names(each.parts[1])):
            for new in (f"{last}-{index}", index if first == "0" else f"{index}-{first}"):
                yield Candidate(3 + depth, Slip.INDEX, power.start, power.end, f"{{{new}}}")

    def _not_carried(self, term: Syntax, depth: float) -> Iterator[Candidate]:
        """A factor that stands elsewhere in the link, and was not handed on to this term."""
        factors, present = term.items("run"), set(term.walk())
        for lost, written in self._words.factors.items():
            if lost not in present and not any(each.kind == "times" for each in factors):
                places = range(len(factors)) if self._words.may_be_array(lost) else (int(factors[0].kind == "number"),)
                for at in (each for each in places if each < len(factors) and not self._is_argument(factors, each)):
                    yield Candidate(3.5 + depth, Slip.FACTOR, factors[at].start, factors[at].start, f"{written} ")

    def _lost_logarithm(self, factor: Syntax, depth: float) -> Iterator[Candidate]:
        logarithm = self._words.logarithm
        if (logarithm or self._words.has_exponential) and not factor.is_a("number", "0", "1"):
            rarity = (1.75 if logarithm else 3) + depth
            yield Candidate(rarity, Slip.LOGARITHM, factor.start, factor.start, (logarithm or r"\log") + " ")

    def _dropped(self, factors: tuple[Syntax, ...], at: int, depth: float) -> Candidate:
        factor = factors[at]
        span = (factor.start, factors[at + 1].start) if at + 1 < len(factors) else (factors[at - 1].end, factor.end)
        return Candidate((1.75 if factor.kind in ("number", "frac") else 3.5) + depth, Slip.FACTOR, *span, "")

    def _neighbours(self, previous: Syntax, factor: Syntax, depth: float) -> Iterator[Candidate]:
        if self._words.may_be_array(factor) and self._words.may_be_array(previous):
            yield self._swap(2.5 + depth, previous, factor)
        if previous.kind in ("bracket", "sup", "name", "sub") and not is_operator(previous):
            yield from (Candidate(4.75 + depth, Slip.SIGN, factor.start, factor.start, f"{sign} ") for sign in "+-")

    def _moved_transposes(self, factors: tuple[Syntax, ...], depth: float) -> Iterator[Candidate]:
        for one, other in combinations(factors, 2):
            for bearer, bare in ((one, other), (other, one)):
                if is_transposed(bearer) and not is_transposed(bare) and self._words.may_be_array(bare):
                    raised = self._factors.as_base(bare) + self._words.transpose
                    new = {bearer: self._source(bearer.parts[0]), bare: raised}
                    between = self._text[one.end : other.start]
                    yield Candidate(3 + depth, Slip.TRANSPOSE, one.start, other.end, new[one] + between + new[other])
                    if (one, other) == factors[-2:]:  # the product itself was transposed
                        turned = new[other] + (between or " ") + new[one]
                        yield Candidate(2.5 + depth, Slip.TRANSPOSE, one.start, other.end, turned)

    def _exchanges(self, side: Syntax) -> Iterator[Candidate]:
        """Two symbols in each other's place, close together."""
        words = self._words
        bases = {part.parts[0].start for part in side.walk() if part.kind == "sub"}
        symbols = [part for part in side.walk() if part.kind in ("name", "sub") and words.is_symbol(part)]
        symbols = [each for each in symbols if each.kind == "sub" or each.start not in bases]
        for at, one in enumerate(symbols):
            for other in symbols[at + 1 : at + 5]:
                if one != other and one.end <= other.start and words.shape(one) in (words.shape(other), None):
                    yield self._swap(3.75, one, other, Slip.EXCHANGE)

    def _repeated(self, side: Syntax) -> Iterator[Candidate]:
        """One slip, made at each place where a symbol stands."""
        places: dict[Syntax, list[Syntax]] = {}
        for part in _symbols(side):
            places.setdefault(part, []).append(part)
        for first, *others in (each for each in places.values() if 1 < len(each) <= _MOST_REPEATS):
            own = self._source(first)
            if any(self._source(each) != own for each in others):
                continue
            gaps = [self._text[one.end : other.start] for one, other in pairwise((first, *others))]
            for edit in (*self._factors.of(first, 1), *self._in_place_of(first, 1)):
                if first.start <= edit.start and edit.end <= first.end:
                    new = self._text[first.start : edit.start] + edit.new + self._text[edit.end : first.end]
                    whole = new + "".join(spaced(new, len(new), len(new), gap + new) for gap in gaps)
                    yield edit._replace(start=first.start, end=others[-1].end, new=whole)

    def _other_members(self, side: Syntax) -> Iterator[Candidate]:
        return (edit for part in members_in(side) for edit in self._in_place_of(part, 0))

    def _in_place_of(self, member: Syntax, depth: float) -> Iterator[Candidate]:
        """Another call or member of the same build, which the author has written nearby."""
        for other in self._words.like(member):
            yield Candidate(3.25 + depth, Slip.NAME, member.start, member.end, other)


def _symbols(tree: Syntax) -> Iterator[Syntax]:
    """The names, each with its scripts."""
    if tree.kind != "run" and head(tree) and not tree.is_a("bracket", "{"):
        yield tree
    elif not is_operator(tree) and not is_derivative(tree):
        yield from (each for part in tree.parts for each in _symbols(part))


def _unsigned(term: Syntax) -> Syntax:
    return term.parts[0] if term.kind == "neg" else term


def _base(factor: Syntax) -> Syntax:
    return factor.parts[0] if factor.kind == "sup" else factor
