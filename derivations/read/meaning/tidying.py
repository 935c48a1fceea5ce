"""Other ways of saying one thing, brought to the one that the rest of the reader knows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from derivations import terms as t

from ..formula import LOGARITHMS, Syntax, joined
from . import customs, pairs, repeats
from . import facts as f
from .names import head, names, plain_name, rewritten, scripts
from .resolve.entities import Scope
from .usage import Use

_ZERO, _FIRST = Syntax("number", "0"), "1"


def plain(fact: f.Fact, facts: Sequence[f.Fact]) -> f.Fact:
    """What words say of a sign or a size, as the relation that says it."""
    match fact:
        case f.HasSign(subject, sign):
            return f.Holds(Syntax("relation", sign, (subject, _ZERO), subject.start, subject.end))
        case f.IsA(subject, "integer") if f.HasSign(subject, ">") in facts:
            return _within(subject, Syntax("name", customs.NATURALS[0]))
        case f.IsA(subject, noun, (first, *others)) if noun != "set":
            sizes = [Syntax("number", "1")] * (noun == "row" and not others) + [first, *others]
            sizes += [first] * (noun in ("square", "covariance") and not others)
            return _within(subject, joined("sup", (Syntax("name", customs.REALS[0]), joined("list", sizes))))
    return fact


def _within(subject: Syntax, space: Syntax) -> f.Fact:
    return f.Holds(Syntax("relation", "in", (subject, space), subject.start, subject.end))


def raised_letters(scope: Scope) -> frozenset[tuple[str, str]]:
    """The names that have an index above them without brackets, each with that letter."""
    usage = scope.usage
    pairs = ((name, above.text) for name in usage.named(Use.RAISED) for above in usage.details(Use.RAISED, name))
    return frozenset(
        (name, letter) for name, letter in pairs if _may_count(scope, letter) and not scope.is_declared(name)
    )


def _may_count(scope: Scope, letter: str) -> bool:
    return scope.is_index(letter) or letter in (*customs.INDICES, *customs.COUNTERS)


def numbered(tree: Syntax) -> frozenset[tuple[str, str]]:
    """Nobody writes the first power of a capital, so W^1 and W^2 are two matrices, unless a W stands beside them."""
    powers = [part.parts for part in tree.walk() if part.kind == "sup"]
    bases = [base.text for base, above in powers if base.kind == "name" and above.bare.kind == "number"]
    firsts = {base.text for base, above in powers if base.kind == "name" and above.bare.is_a("number", _FIRST)}
    written = [part.text for part in tree.walk() if part.kind == "name"]
    is_series = any(part.kind == "dots" for part in tree.walk())
    return frozenset(
        (name, _FIRST)
        for name in firsts
        if customs.is_capital(name) and written.count(name) == bases.count(name) and not is_series
    )


def may_be_raised(scope: Scope, tree: Syntax) -> frozenset[tuple[str, str]]:
    """Those of which it is not clear whether they have a power or an index."""
    powers = (part for part in tree.walk() if part.kind == "sup" and not head(part))
    pairs = ((lone.name, plain_name(each.parts[1]) or "") for each in powers if (lone := head(each.parts[0])))
    return frozenset(
        (name, letter)
        for name, letter in pairs
        if scope.is_index(letter) and not scope.is_declared(name) and name not in customs.EULER
    )


class Tidier:
    """Writes x^k as x^{(k)} for the names that are `raised`, x[i] as x_i, TP as one name, and a sigma as a sum."""

    def __init__(self, scope: Scope, raised: Collection[tuple[str, str]], length: Syntax | None = None) -> None:
        """`length` is that of the arrays which are written with dots."""
        self.scope, self.bases, self.length = scope, {name for name, _ in raised}, length
        self.numbered = {name for name, above in raised if above == _FIRST}

    def fact(self, fact: f.Fact) -> f.Fact:
        trees = {name: value for name, value in vars(fact).items() if isinstance(value, Syntax)}
        changed = {name: new for name, tree in trees.items() if (new := self(tree)) != tree}
        return replace(fact, **changed) if changed else fact

    def __call__(self, tree: Syntax) -> Syntax:
        return rewritten(tree, self._changed) if self.bases or _may_change(tree) else tree

    def _changed(self, tree: Syntax) -> Syntax | None:
        if tree.kind == "sup" and (lone := head(tree.parts[0])) and lone.name in self.bases and not lone.is_raised:
            above = tree.parts[1].bare
            is_label = above.kind == "number" and lone.name in self.numbered
            if is_label or _may_count(self.scope, plain_name(above.items("add")[0]) or ""):
                raised = Syntax("bracket", "(", (above,))
                return Syntax("sup", "", (self(tree.parts[0]), raised), tree.start, tree.end)
        if tree.kind in ("matrix", "bracket") and (array := repeats.spelled_out(tree, self.length)):
            return array
        if tree.kind == "brace" and (whole := repeats.counted(tree)):
            return self(whole)
        if tree.kind == "sup" and (twin := self._in_square_brackets(tree)):
            return twin
        if items := pairs.itemised(tree):
            return self(items)
        if _is_zero_log_zero(tree):
            return Syntax("number", "0", (), tree.start, tree.end)
        if tree.kind != "run" or not _may_change(tree):
            return None
        factors, rest = [], tree.parts
        while rest:
            factor, count = (
                self._acronym(rest) or self._entry(rest) or self._sum(rest) or self._chance(rest) or (self(rest[0]), 1)
            )
            factors.append(factor)
            rest = rest[count:]
        return joined("run", factors)

    def _in_square_brackets(self, tree: Syntax) -> Syntax | None:
        """Beside x^{(i)}, x^{[i]} is of another family."""
        base, above = tree.parts[0].bare, tree.parts[1].bare
        if base.kind != "name" or not above.is_a("bracket", "["):
            return None
        others = (scripts(each).above for each in self.scope.usage.details(Use.INDEXED, base.text))
        if not any(each and each.is_a("bracket", "(") for each in others):
            return None
        return joined("sub", (Syntax("name", f"{{{base.text}^{{[]}}}}", (), base.start, base.end), above.parts[0]))

    def _chance(self, factors: Sequence[Syntax]) -> tuple[Syntax, int] | None:
        inside = (part for each in factors[1:2] for part in each.walk())
        if factors[0].is_a("name", customs.BOLD_PROBABILITY) and any(part.kind == "relation" for part in inside):
            return Syntax("name", customs.without_bold(factors[0].text), (), factors[0].start, factors[0].end), 1
        return None

    def _acronym(self, factors: Sequence[Syntax]) -> tuple[Syntax, int] | None:
        for word in _acronyms_at(factors):
            if all(self.scope.is_free(letter) and not self.scope.is_size(letter) for letter in word):
                return Syntax("name", rf"\mathrm{{{word}}}", (), factors[0].start, factors[len(word) - 1].end), len(
                    word
                )
        return None

    def _entry(self, factors: Sequence[Syntax]) -> tuple[Syntax, int] | None:
        letter = plain_name(factors[0])
        bracket, below, above = scripts(factors[1]) if factors[1:] else (None, None, None)
        if letter is None or bracket is None or below is not None or not bracket.is_a("bracket", "["):
            return None
        if letter in customs.EXPECTATIONS or customs.is_operator_like(letter) or self.scope.domain(letter) == t.SCALAR:
            return None
        indices = [plain_name(each) or "" for each in bracket.parts[0].items()]
        if not all(
            self.scope.is_index(each) or (each in customs.INDICES and self.scope.is_free(each)) for each in indices
        ):
            return None
        entry = Syntax("sub", "", (factors[0], bracket.parts[0]), factors[0].start, bracket.end)
        return (entry if above is None else joined("sup", (entry, above))), 2

    def _sum(self, factors: Sequence[Syntax]) -> tuple[Syntax, int] | None:
        """Where nothing is transposed, a sigma with the index of the factor after it is no covariance."""
        sign, below, above = scripts(factors[0])
        if not sign.is_a("name", customs.SUM_SIGN) or below is None or above is not None or not factors[1:]:
            return None
        has_arrays = any(name for use in (Use.TURNED, Use.TRANSPOSED) for name in self.scope.usage.named(use))
        if (
            has_arrays
            or self.scope.entities(sign.text)
            or below.text not in customs.INDICES
            or below.text not in names(factors[1])
        ):
            return None
        return joined("sub", (Syntax("operator", "sum", (), sign.start, sign.end), below)), 1


def _is_zero_log_zero(tree: Syntax) -> bool:
    """Wherever it is written, it is meant as the limit."""
    factors = [each for each in tree.parts if each.kind != "times"] if tree.kind == "run" else []
    if len(factors) != 3 or not scripts(factors[1]).base.is_a("operator", *LOGARITHMS):
        return False
    inner = factors[2].bare.parts[0] if factors[2].bare.is_a("bracket", "(") else factors[2]
    return factors[0].bare == inner.bare == _ZERO


def _acronyms_at(factors: Sequence[Syntax]) -> Iterator[str]:
    letters = "".join(each.text if each.kind == "name" and len(each.text) == 1 else " " for each in factors[:5])
    return (word for word in customs.ACRONYMS if letters.startswith(word) and not letters[len(word) :][:1].isupper())


@lru_cache(maxsize=4096)
def _may_change(tree: Syntax) -> bool:
    return any(
        (part.is_a("bracket", "[") and all(map(plain_name, part.parts[0].items())))
        or part.is_a("name", customs.BOLD_PROBABILITY)
        or _is_zero_log_zero(part)
        or pairs.itemised(part)
        or (part.kind in ("matrix", "bracket") and repeats.spelled_out(part))
        or (part.kind == "brace" and repeats.counted(part))
        or (part.kind == "sub" and part.parts[0].is_a("name", customs.SUM_SIGN))
        or (part.kind == "run" and any(any(_acronyms_at(part.parts[at:])) for at in range(len(part.parts))))
        for part in tree.walk()
    )
