"""The edits that undo common slips of the pen, each with how rare it is."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from derivations.read.formula import Syntax

from .vocabulary import Vocabulary

Candidate = tuple[float, int, int, str]  # rarity, then the span and what replaces it


class Slips:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.words = vocabulary

    def source(self, tree: Syntax) -> str:
        return self.text[tree.start : tree.end]

    def of_side(self, side: Syntax) -> Iterator[Candidate]:
        for candidate in self._expression(side, 0):
            rarity, start, end, new = candidate
            # Taking a command's last letter for the first of a name would make another command.
            yield (
                rarity,
                start,
                end,
                " " * (new[:1].isalpha() and self._ends_in_command(start))
                + new
                + " " * (new[-1:].isalpha() and "\\" in new and self.text[end : end + 1].isalpha()),
            )
        if side.kind == "add":
            yield 3, side.start, side.end, f"-({self.source(side)})"
            for rarity, factor in self._factors():
                yield rarity + 1.5, side.start, side.end, f"{factor} ({self.source(side)})"
        yield from self._exchanges(side)

    def _ends_in_command(self, end: int) -> bool:
        before = self.text[:end]
        return (
            before[-1:].isalpha() and before.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")[-1:] == "\\"
        )

    def _factors(self) -> Iterator[tuple[float, str]]:
        yield from ((1.5, "2"), (2, r"\frac{1}{2}"))
        for size in self.words.sizes:
            yield from ((2, size), (2.5, rf"\frac{{1}}{{{size}}}"))
            yield from ((3, rf"\frac{{{size}-1}}{{{size}}}"), (3.5, rf"\frac{{{size}}}{{{size}-1}}"))
        for scalar in self.words.scalars:
            yield from ((4, scalar), (4.5, rf"\frac{{1}}{{{scalar}}}"))

    def _expression(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        """Edits of a sum of terms, and of all within it."""
        if tree.kind in ("list", "given", "matrix", "row", "relation"):
            for part in tree.parts:
                yield from self._expression(part, depth)
            if tree.kind in ("list", "given") and len(tree.parts) == 2:
                yield self._swap(4, *tree.parts)
            return
        if tree.kind in ("empty", "unread", "dots"):
            return
        terms = tree.parts if tree.kind == "add" else (tree,)
        for position, term in enumerate(terms):
            before = terms[position - 1].end if position else term.start
            yield from self._signs(term, before if position else None, depth)
            if len(terms) > 1:
                end = term.end if position or terms[1].kind == "neg" else terms[1].start
                yield 2.5 + depth, before, end, ""
            yield from self._product(term.parts[0] if term.kind == "neg" else term, depth)
        if len(terms) == 2 and terms[1].kind == "neg" and terms[0].kind != "neg":
            yield self._swap(1.5 + depth, terms[0], terms[1].parts[0])
        if depth:
            yield from ((4.5 + depth, tree.end, tree.end, lost) for lost in (" + 1", " - 1"))
        yield from self._lost_brackets(terms, depth)

    def _signs(self, term: Syntax, before: int | None, depth: float) -> Iterator[Candidate]:
        if term.kind == "neg":
            yield 0.5 + depth, term.start, term.start + 1, "" if before is None else "+"
        elif before is None:
            yield (1 if depth == 0 else 2.5) + depth, term.start, term.start, "-"
        elif (plus := self.text.rfind("+", before, term.start)) >= 0:
            yield 0.5 + depth, plus, plus + 1, "-"
            yield 4.5 + depth, plus, plus + 1, ""

    def _lost_brackets(self, terms: tuple[Syntax, ...], depth: float) -> Iterator[Candidate]:
        for first, last in combinations(range(len(terms)), 2):
            opening = (terms[first].parts[0] if terms[first].kind == "neg" else terms[first]).items("run")
            closing = (terms[last].parts[0] if terms[last].kind == "neg" else terms[last]).items("run")
            spans = [(factor.start, closing[-1].end) for factor in opening[terms[first].kind != "neg" :]]
            spans += [(opening[0].start, factor.end) for factor in closing[:-1]]
            for start, end in spans:
                yield 2.5 + depth + (last - first) / 2, start, end, f"({self.text[start:end]})"

    def _product(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        factors = tree.parts if tree.kind == "run" else (tree,)
        first = factors[0]
        for rarity, lost in self._factors():
            dot = r" \cdot " if first.kind == "number" else " "
            yield rarity + 4 * depth, first.start, first.start, lost + dot
        for position, factor in enumerate(factors):
            if factor.kind != "times":
                yield from self._factor(factor, depth)
                if len(factors) > 1:
                    end = factors[position + 1].start if position + 1 < len(factors) else factor.end
                    start = factor.start if position + 1 < len(factors) else factors[position - 1].end
                    yield (1.5 if factor.kind in ("number", "frac") else 3.5) + depth, start, end, ""
            if position and factor.kind != "times":
                previous = factors[position - 1]
                if self.words.may_be_array(factor) and self.words.may_be_array(previous):
                    yield self._swap(2.5 + depth, previous, factor)
                if previous.kind in ("bracket", "sup", "name", "sub"):
                    yield from ((5 + depth, factor.start, factor.start, f"{sign} ") for sign in "+-")
        if len(factors) > 2 and self.words.may_be_array(tree):
            yield self._swap(3.5 + depth, factors[0], factors[-1])
        yield from self._moved_transposes(factors, depth)

    def _moved_transposes(self, factors: tuple[Syntax, ...], depth: float) -> Iterator[Candidate]:
        for one, other in combinations(factors, 2):
            for bearer, bare in ((one, other), (other, one)):
                if self._is_transposed(bearer) and not self._is_transposed(bare) and self.words.may_be_array(bare):
                    new = {bearer: self.source(bearer.parts[0]), bare: self._raised(bare, self.words.transpose)}
                    yield 3 + depth, one.start, other.end, new[one] + self.text[one.end : other.start] + new[other]

    def _is_transposed(self, tree: Syntax) -> bool:
        return tree.kind == "sup" and tree.parts[1].bare.is_a("name", "T", r"\top", r"\mathrm{T}")

    def _raised(self, tree: Syntax, script: str) -> str:
        return (
            self.source(tree) if tree.kind in ("name", "sub", "bracket", "matrix") else f"({self.source(tree)})"
        ) + script

    def _swap(self, rarity: float, one: Syntax, other: Syntax) -> Candidate:
        return rarity, one.start, other.end, self.source(other) + self.text[one.end : other.start] + self.source(one)

    def _factor(self, tree: Syntax, depth: float, powered: bool = False) -> Iterator[Candidate]:
        start, end = tree.start, tree.end
        inside = depth + 0.25
        if self.words.is_symbol(tree) and tree.kind != "sup":
            yield from self._symbol(tree, depth, powered)
        elif tree.kind in ("neg", "add", "run"):
            yield from self._expression(tree, depth)
        elif tree.kind == "number":
            yield from self._number(tree, depth)
        elif (
            tree.kind == "sup"
            and tree.parts[0].kind != "operator"
            and tree.parts[0].parts[:1] != ()
            and tree.parts[0].parts[0].kind == "operator"
        ):
            yield from self._script(tree.parts[1], inside + 1)
        elif tree.kind == "sup":
            yield from self._power(tree, depth)
        elif tree.kind == "sub" and tree.parts[0].kind != "operator":
            yield from self._factor(tree.parts[0], depth, powered=True)
        elif tree.kind in ("bracket", "frac", "sqrt", "binom", "matrix", "factorial", "brace"):
            for part in tree.parts[: 1 if tree.kind == "brace" else None]:
                yield from (
                    self._script(part, inside)
                    if tree.kind in ("frac", "sqrt", "binom")
                    else self._expression(part, inside)
                )
        if tree.kind == "matrix":
            yield from self._transposed_cells(tree, depth)
        if tree.kind == "frac":
            yield 2 + depth, tree.parts[0].start, end, self._braced(tree.parts[1]) + self._braced(tree.parts[0])
            yield from ((3.5 + depth, start, end, self._fenced(part.bare)) for part in tree.parts)
        elif tree.kind == "sqrt":
            yield 2.5 + depth, start, end, self._fenced(tree.parts[0].bare)
        if not powered and tree.kind in ("bracket", "matrix") and tree.text != "{":
            yield from self._powers_of(tree, depth + 1)

    def _transposed_cells(self, matrix: Syntax, depth: float) -> Iterator[Candidate]:
        """A stack of columns that was meant as a stack of rows."""
        cells = [cell for row in matrix.parts for cell in row.items("row") if cell.kind != "dots"]
        if all(cell.kind in ("name", "sub") and self.words.may_be_array(cell) for cell in cells) and cells[1:]:
            gaps = [self.text[one.end : other.start] for one, other in pairwise(cells)]
            new = "".join(
                self.source(cell) + self.words.transpose + gap for cell, gap in zip(cells, [*gaps, ""], strict=True)
            )
            yield (0 if self.words.is_ill_formed else 2) + depth, cells[0].start, cells[-1].end, new

    def _braced(self, tree: Syntax) -> str:
        return f"{{{self.source(tree.bare)}}}"

    def _fenced(self, tree: Syntax) -> str:
        return f"({self.source(tree)})" if tree.kind in ("add", "neg") else self.source(tree)

    def _script(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        """Edits in the argument of a command, which needs braces once it is more than one token."""
        for rarity, start, end, new in self._expression(tree.bare, depth):
            whole = self.text[tree.start : start] + new + self.text[end : tree.end]
            is_braced = tree.is_a("bracket", "{") or len(whole) == 1
            yield (rarity, start, end, new) if is_braced else (rarity, tree.start, tree.end, f"{{{whole}}}")

    def _powers_of(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        shape, end = self.words.shape(tree), tree.end
        if self.words.may_be_array(tree) and (self.words.is_ill_formed or not shape or shape.is_square):
            yield (0 if self.words.is_ill_formed else 1.5) + depth, end, end, self.words.transpose
        if not shape or shape.is_square:
            yield (2 if self.words.may_be_array(tree) else 4) + depth, end, end, "^{-1}"
            yield (3.5 if self.words.may_be_array(tree) else 1.5) + depth, end, end, "^2"
            if not self.words.may_be_array(tree):
                yield 4 + depth, tree.start, end, rf"\sqrt{{{self.source(tree)}}}"
                yield from ((5 + depth, end, end, f"^{{{size}}}") for size in self.words.sizes)

    def _power(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        base, above = tree.parts
        if base.end > above.start:  # x^2_i: the subscript is written last
            return
        yield (0 if self.words.is_ill_formed else 1.5) + depth, base.end, tree.end, ""
        yield from self._factor(base, depth, powered=True)
        exponent = self.source(above.bare)
        if self._is_transposed(tree):
            yield from ((3 + depth, above.start, above.end, new) for new in ("{-1}", f"{{-{exponent}}}"))
        elif exponent.replace(" ", "") == "-1" and self.words.may_be_array(base):
            mark = self.words.transpose[1:]
            yield from ((2 + depth, above.start, above.end, new) for new in (f"{{-{mark}}}", f"{{{mark}}}"))
        elif above.bare.kind == "neg" and above.bare.parts[0].is_a("name", "T", r"\top"):
            yield 2 + depth, above.start, above.end, "{-1}"
        else:
            yield from self._script(above, depth + 0.25)
            yield from (
                (3 + depth, above.start, above.end, f"{{{new}}}")
                for new in (f"{exponent}/2", f"{exponent}+1", f"{exponent}-1")
            )
            if above.bare.kind == "run" and above.bare.parts[-2].is_a("times", "/"):
                yield 3 + depth, above.bare.parts[-2].start, above.bare.end, ""

    def _number(self, tree: Syntax, depth: float) -> Iterator[Candidate]:
        if tree.text.isdigit() and len(tree.text) < 4:
            value = int(tree.text)
            for rarity, new in ((1.5, value + 1), (1.5, value - 1), (2, 2 * value), (2, value // 2)):
                if new > 0:
                    yield rarity + depth, tree.start, tree.end, str(new)
        elif "." in tree.text:
            yield from ((2 + depth, tree.start, tree.end, f"{float(tree.text):.{digits}g}") for digits in (1, 2, 3))
        others = ["I"] if self.words.is_ill_formed else self.words.sizes + self.words.indices
        yield from ((2.5 + depth, tree.start, tree.end, other) for other in others if tree.text == "1")

    def _symbol(self, tree: Syntax, depth: float, powered: bool) -> Iterator[Candidate]:
        start, end, source = tree.start, tree.end, self.source(tree)
        for is_written, other in self.words.alternatives(tree):
            yield (2.5 if is_written else 3) + depth, start, end, other
        if not powered:
            yield from self._powers_of(tree, depth)
        if source in self.words.sizes:
            alone = self.text[:start].rstrip()[-1:] in "{(" and self.text[end:].lstrip()[:1] in "})"
            yield from (
                (rarity + depth, start, end, f"{source}{step}" if alone else f"({source}{step})")
                for rarity, step in ((1, "-1"), (3, "+1"))
            )
        if self.words.lacks_entries(tree):
            yield from ((1, end, end, f"_{index}") for index in self.words.indices or "ij")
        if tree.kind == "sub":
            below = tree.parts[1].bare
            yield 3.5 + depth, tree.parts[0].end, end, ""
            for index in (*self.words.indices, *self.words.sizes) or "ijnN":
                yield 2 + depth, below.start, below.end, index
            if below.kind == "run" and len(below.parts) == 2:
                yield self._swap(1 + depth, *below.parts)

    def _exchanges(self, side: Syntax) -> Iterator[Candidate]:
        """Two symbols in each other's place, close together."""
        symbols = [part for part in side.walk() if part.kind in ("name", "sub") and self.words.is_symbol(part)]
        for at, one in enumerate(symbols):
            for other in symbols[at + 1 : at + 5]:
                if one != other and one.end <= other.start and self.words.shape(one) in (self.words.shape(other), None):
                    yield self._swap(3.75, one, other)
