"""The usual slips within one factor: in its power, its indices, its limits or its name."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from ..formula import Syntax
from ..meaning.customs import TRANSPOSES
from ..meaning.names import scripts
from ..scan.respelling import spaced
from .candidates import Candidate, Slip
from .question import TWINS, is_derivative, is_operator
from .vocabulary import Vocabulary

_INSIDE = 0.25  # how much rarer a slip is for each bracket around it


def is_transposed(tree: Syntax) -> bool:
    return tree.kind == "sup" and tree.parts[1].bare.is_a("name", *TRANSPOSES)


def _is_a_digit_apart(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))


class Factors:
    def __init__(self, text: str, words: Vocabulary, inner: Callable[[Syntax, float], Iterator[Candidate]]) -> None:
        """`inner` gives the edits of a whole expression."""
        self._text, self._words, self._inner = text, words, inner

    def source(self, tree: Syntax) -> str:
        return self._text[tree.start : tree.end]

    def as_base(self, tree: Syntax) -> str:
        return self.source(tree) if tree.kind in ("name", "sub", "bracket", "matrix") else f"({self.source(tree)})"

    def swap(self, rarity: float, one: Syntax, other: Syntax, slip: Slip = Slip.ORDER) -> Candidate:
        first = self.source(other) + self._text[one.end : other.start]
        new = first + spaced(first, len(first), len(first), self.source(one))
        return Candidate(rarity, slip, one.start, other.end, new)

    def of(self, tree: Syntax, depth: float, takes_no_power: bool = False) -> Iterator[Candidate]:
        if is_operator(tree):
            yield from self._twin(scripts(tree).base, depth)
            yield from self._limits(tree, depth)
        elif self._words.is_symbol(tree) and tree.kind != "sup":
            yield from self._symbol(tree, depth)
        elif tree.kind in ("neg", "add", "run"):
            yield from self._inner(tree, depth)
        elif tree.kind == "number":
            yield from self._number(tree, depth)
        elif tree.kind == "sup":
            yield from self._power(tree, depth)
        elif tree.kind == "sub":
            yield from self.of(tree.parts[0], depth, takes_no_power=True)
        elif tree.kind in ("frac", "sqrt", "binom"):
            yield from self._command(tree, depth)
        elif tree.kind in ("bracket", "matrix", "factorial", "brace"):
            for part in tree.parts[: 1 if tree.kind == "brace" else None]:
                yield from self._inner(part, depth + _INSIDE * (not tree.is_a("bracket", "{")))
        elif tree.kind == "cases":
            for row in tree.parts:
                yield from self._inner(row.parts[0], depth)
        if tree.kind == "matrix":
            yield from self._transposed_cells(tree, depth)
            yield from self._mirrored(tree, depth)
        if not takes_no_power and not is_operator(tree) and tree.kind in ("name", "sub", "prime", "bracket", "matrix"):
            yield from self._lost_powers(tree, depth + (tree.kind == "matrix") + _INSIDE * (tree.kind == "bracket"))

    def _command(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        if is_derivative(tree):
            yield from self._argument(tree.parts[0], depth + 1)
            return
        for part in tree.parts:
            yield from self._argument(part, depth + _INSIDE)
        if tree.kind == "frac":
            above, below = tree.parts
            flipped = f"{{{self.source(below.bare)}}}{{{self.source(above.bare)}}}"
            yield Candidate(2 + depth, Slip.INVERSE, above.start, tree.end, flipped)
            yield Candidate(3.5 + depth, Slip.FACTOR, tree.start, tree.end, self._fenced(above.bare))
            yield Candidate(3.5 + depth, Slip.INVERSE, tree.start, tree.end, self._fenced(below.bare))
            yield from self._across_the_bar(tree, depth)
            for other in self._words.denominators:
                yield Candidate(3 + depth, Slip.COPYING, below.start, below.end, other)
        elif tree.kind == "sqrt":
            yield Candidate(2.5 + depth, Slip.POWER, tree.start, tree.end, self._fenced(tree.parts[0].bare))

    def _across_the_bar(self, fraction: Syntax, depth: float) -> Iterator[Candidate]:
        """One factor on the wrong side of it."""
        for at, half in enumerate(fraction.parts):
            factors, other = half.items("run"), fraction.parts[1 - at].bare
            if len(factors) < 2 or any(each.kind == "times" or is_operator(each) for each in factors):
                continue
            for moved in factors:
                rest = self._text[factors[0].start : moved.start] + self._text[moved.end : factors[-1].end]
                joined = (
                    self.source(moved) if other.is_a("number", "1") else f"{self._fenced(other)} {self.source(moved)}"
                )
                above, below = (joined, rest.strip()) if at else (rest.strip(), joined)
                yield Candidate(
                    2.75 + depth, Slip.INVERSE, fraction.parts[0].start, fraction.end, f"{{{above}}}{{{below}}}"
                )

    def _transposed_cells(self, matrix: Syntax, depth: float) -> Iterator[Candidate]:
        """A stack of columns that was meant as a stack of rows."""
        cells = [cell for row in matrix.parts for cell in row.items("row") if cell.kind != "dots"]
        if all(cell.kind in ("name", "sub") and self._words.may_be_array(cell) for cell in cells) and cells[1:]:
            gaps = [*(self._text[one.end : other.start] for one, other in pairwise(cells)), ""]
            new = "".join(
                self.source(cell) + self._words.transpose + gap for cell, gap in zip(cells, gaps, strict=True)
            )
            yield Candidate(self._if_it_fits(2) + depth, Slip.TRANSPOSE, cells[0].start, cells[-1].end, new)

    def _mirrored(self, matrix: Syntax, depth: float) -> Iterator[Candidate]:
        """The ends of a diagonal in each other's place, as is easily done in the inverse of a 2 by 2 matrix."""
        match [row.items("row") for row in matrix.parts]:
            case [(a, b), (c, d)]:
                yield from (self.swap(2 + depth, *pair, Slip.TRANSPOSE) for pair in ((b, c), (a, d)))

    def _if_it_fits(self, rarity: float) -> float:
        """Where shapes clash, a transpose is the first thing to try."""
        return 0 if self._words.is_ill_formed else rarity

    def _fenced(self, tree: Syntax) -> str:
        return f"({self.source(tree)})" if tree.kind in ("add", "neg") else self.source(tree)

    def _argument(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        """Edits in the argument of a command, which needs braces once it is more than one token."""
        for each in self._inner(tree.bare, depth):
            yield self._within(tree, each)

    def _within(self, argument: Syntax, edit: Candidate) -> Candidate:
        whole = self._text[argument.start : edit.start] + edit.new + self._text[edit.end : argument.end]
        if argument.is_a("bracket", "{") or len(whole) == 1:
            return edit
        return edit._replace(start=argument.start, end=argument.end, new=f"{{{whole}}}")

    def _lost_powers(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        words, end = self._words, tree.end
        shape, is_array = words.shape(tree), words.may_be_array(tree) and not tree.is_a("bracket", "|", "||", "<")
        if is_array and (not shape or shape.is_square or words.is_ill_formed):
            yield Candidate(self._if_it_fits(1.5) + depth, Slip.TRANSPOSE, end, end, words.transpose)
        if not shape or shape.is_square:
            yield Candidate((1.75 if is_array else 3) + depth, Slip.INVERSE, end, end, "^{-1}")
            yield Candidate((2.75 if is_array else 1.25) + depth, Slip.POWER, end, end, "^2")
            if not is_array:
                yield Candidate(4 + depth, Slip.POWER, tree.start, end, rf"\sqrt{{{self.source(tree)}}}")
                yield from (Candidate(5 + depth, Slip.POWER, end, end, f"^{{{size}}}") for size in words.sizes)
        if tree.is_a("bracket", "(", "[") and (inner := tree.parts[0]).kind == "sup":
            base, power = inner.parts[0], self._text[inner.parts[0].end : inner.end]
            yield Candidate(1.5 + depth, Slip.POWER, base.end, end, self._text[inner.end : end] + power)

    def _power(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        base, above = tree.parts
        if base.end > above.start:  # x^2_i: the subscript is written last
            yield from self._argument(above, depth + _INSIDE)
            return
        exponent, power = self.source(above.bare), self._text[base.end : tree.end]
        is_inverse = exponent.replace(" ", "") == "-1"
        slip = Slip.TRANSPOSE if is_transposed(tree) else Slip.INVERSE if is_inverse else Slip.POWER
        yield Candidate(self._if_it_fits(2.25) + depth, slip, base.end, tree.end, "")
        yield from self.of(base, depth, takes_no_power=True)
        if base.is_a("bracket", "(", "[") and (inner := base.parts[0]).kind in ("name", "sub"):
            yield Candidate(1.25 + depth, slip, inner.end, tree.end, power + self._text[inner.end : base.end])
        if is_transposed(tree):
            others = [(3.0, "-1"), (3, f"-{exponent}")]
        elif is_inverse and self._words.may_be_array(base):
            mark = self._words.transpose[1:]
            others = [(2, f"-{mark}"), (2, mark)]
        elif above.bare.kind == "neg" and above.bare.parts[0].is_a("name", *TRANSPOSES):
            others = [(2, "-1")]
        else:
            yield from self._argument(above, depth + _INSIDE)
            others = [(3, exponent + step) for step in (("/2",) if exponent.isdigit() else ("/2", "+1", "-1"))]
            if above.bare.kind == "run" and above.bare.parts[-2].is_a("times", "/"):
                yield Candidate(3 + depth, slip, above.bare.parts[-2].start, above.bare.end, "")
        yield from (Candidate(rarity + depth, slip, above.start, above.end, f"{{{new}}}") for rarity, new in others)

    def _twin(self, operator: Syntax, depth: float) -> Iterator[Candidate]:
        name = operator.text.removeprefix("arg")
        if operator.text in TWINS and name in (source := self.source(operator)):
            yield Candidate(
                2.25 + depth, Slip.OPERATOR, operator.start, operator.end, source.replace(name, TWINS[name])
            )

    def _limits(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        """Of a sum or a product."""
        base, below, _ = scripts(tree)
        if not base.is_a("operator", "sum", "prod") or below is None:
            return
        if tree.kind == "sup":
            above, last = tree.parts[1], self.source(tree.parts[1].bare)
            others = [(2.0, size) for size in self._words.sizes] + [(2.5, f"{last}-1"), (3, f"{last}+1")]
            others += [(2.5, self.source(above.bare.parts[0]))] if above.bare.kind == "add" else []
            for rarity, new in others:
                yield self._within(above, Candidate(rarity + depth, Slip.INDEX, above.bare.start, above.bare.end, new))
        index, first = below.parts if below.is_a("relation", "=") else (below, None)
        if first and first.is_a("number", "0", "1", "2"):
            others = [(2.5, str(new)) for new in (int(first.text) - 1, int(first.text) + 1) if new >= 0]
            yield from (Candidate(rarity + depth, Slip.INDEX, first.start, first.end, new) for rarity, new in others)
        if index.kind == "name":
            yield from (Candidate(1.75 + depth, Slip.INDEX, index.start, index.end, new) for new in self._words.indices)

    def _number(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        others: list[tuple[float, str]] = []
        if tree.text.isdigit() and len(tree.text) < 4:
            value = int(tree.text)
            near = ((1.5, value + 1), (1.5, value - 1), (1.5, 2 * value), (1.5, value // 2))
            others = [(rarity, str(new)) for rarity, new in near if new > 0]
            others += [(3, each) for each in self._words.numerals if _is_a_digit_apart(tree.text, each)]
        elif "." in tree.text:
            others = [(2, f"{float(tree.text):.{digits}g}") for digits in (1, 2, 3)]
        if tree.text == "1":
            words = self._words
            others += [(2.5, other) for other in (["I"] if words.is_ill_formed else words.sizes + words.indices)]
        yield from (Candidate(rarity + depth, Slip.NUMBER, tree.start, tree.end, new) for rarity, new in others)

    def _symbol(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        words, start, end, source = self._words, tree.start, tree.end, self.source(tree)
        for is_written, other in words.alternatives(tree):
            yield Candidate((2.5 if is_written else 3) + depth, Slip.NAME, start, end, other)
        if source in words.sizes:
            is_alone = self._text[:start].rstrip()[-1:] in "{(" and self._text[end:].lstrip()[:1] in "})"
            is_term = self._text[:start].rstrip()[-1:] in "+-" and self._text[end:].lstrip()[:1] in "+-})"
            for rarity, step in ((3 if is_term else 1, "-1"), (3, "+1")):
                yield Candidate(
                    rarity + depth, Slip.NUMBER, start, end, source + step if is_alone else f"({source}{step})"
                )
        if words.lacks_entries(tree):
            yield from (Candidate(1, Slip.INDEX, end, end, f"_{index}") for index in words.indices or "ij")
        if tree.kind == "sub":
            yield from self._subscript(tree, depth)

    def _subscript(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        words, below = self._words, tree.parts[1].bare
        yield Candidate(3.5 + depth, Slip.INDEX, tree.parts[0].end, tree.end, "")
        for index in (*words.indices, *words.sizes) or "ijnN":
            if below.kind != "add" or index != self.source(below.parts[0]):
                yield Candidate(2 + depth, Slip.INDEX, below.start, below.end, index)
        yield from self._twin(below, depth)
        if below.kind == "run" and len(below.parts) == 2:
            yield self.swap(1 + depth, below.parts[0], below.parts[1], Slip.INDEX)
        shifted = [self.source(below) + step for step in ("+1", "-1")] if below.kind == "name" else []
        shifted += [self.source(below.parts[0])] if below.kind == "add" else []
        for new in shifted:
            yield self._within(tree.parts[1], Candidate(2 + depth, Slip.SHIFT, below.start, below.end, new))
