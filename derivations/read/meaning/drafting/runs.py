"""Factors side by side: where each operator's argument ends, and which brackets are calls."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from derivations import terms as t

from ...formula import LOGARITHMS, Syntax, Unread, is_macro, joined
from .. import customs, probability
from ..dots import has_dots, pattern
from ..names import BINDERS, EXTREMA, bound_by, head, names, plain_name, scripts
from ..shapes.drafts import OPEN, Dotted, Listed, Slope, Subscripted, Tuple
from ..usage import Use
from . import calls, chaining, conditions, derivatives, extrema, integrals, named, sums, symbols
from .matrices import running
from .powers import raised
from .reader import Reader, unread

Factors = Sequence[Syntax]
Taken = tuple[t.Term, Factors]  # a term, and the factors that are left after it
_PREFIXES = frozenset((*customs.DIFFERENTIALS, *customs.DIFFERENCES, *customs.EXPECTATIONS, customs.DERIVATIVE))
_MAY_BE_VECTORS = t.Symbol | t.Apply | t.Add | t.Block | t.Derivative | Subscripted | Slope | Listed | Tuple


def product(reader: Reader, factors: Factors) -> t.Term:
    if any(map(_may_be_infix, factors[1:-1])) or any(factor.kind == "words" for factor in factors):
        raise unread("a command or words between two factors are not read", joined("run", tuple(factors)))
    if any(sign.is_a("times", "circ") and _may_be_function(reader, left) for left, sign in pairwise(factors)):
        raise unread("a composition of functions is not read", joined("run", tuple(factors)))
    if _is_mixed_number(factors) and reader.otherwise("with a whole number and a fraction as their sum"):
        return t.Add(tuple(map(reader.term, factors)))
    read: list[t.Term] = []
    while factors:
        sign = factors[0]
        if sign.kind != "times":
            term, factors = unit(reader, factors)
            read.append(term)
        elif not read or len(factors) == 1:
            raise unread("a sign stands where a term should", sign)
        elif sign.text in ("otimes", "odot", "circ"):
            combine = t.Kronecker if sign.text == "otimes" else t.Hadamard
            return combine(_multiplied(read), product(reader, factors[1:]))
        elif sign.text == "/":
            below, factors = juxtaposed(reader, factors[1:], "with only one factor below the slash")
            read = [t.Div(_multiplied(read), below)]
        elif sign.text == "times" and _are_vectors(reader, read[-1], factors[1]):
            raise unread("a cross product is not read", sign)
        elif sign.text == "*" and _is_wide_inner_product(reader, read, factors[1:]):
            return t.Mul((Dotted(_multiplied(read), product(reader, factors[1:])),))
        elif sign.text == "*" and isinstance(read[-1], _MAY_BE_VECTORS):
            term, factors = unit(reader, factors[1:])
            read[-1:] = [Dotted(read[-1], term)] if isinstance(term, _MAY_BE_VECTORS) else [read[-1], term]
        else:
            factors = factors[1:]
    return chaining.chained(reader, read) or _multiplied(read)


def _is_mixed_number(factors: Factors) -> bool:
    if len(factors) != 2 or factors[1].kind != "frac":
        return False
    return all(each.bare.text.isdigit() for each in (factors[0], *factors[1].parts))


def _may_be_function(reader: Reader, factor: Syntax) -> bool:
    name = scripts(factor).base.text
    return reader.scope.is_function(name) or (reader.is_free(name) and customs.letter_of(name) in customs.FUNCTIONS)


def _may_be_infix(factor: Syntax) -> bool:
    return factor.kind == "name" and is_macro(factor.text)


def _is_wide_inner_product(reader: Reader, left: list[t.Term], right: Factors) -> bool:
    """Whether, in this reading, the dot of `A x . A y` stands between all that is on either side of it."""
    if len(left) == len(right) == 1 and isinstance(left[0], _MAY_BE_VECTORS) and right[0].kind != "frac":
        return False
    parts = [part for term in left for part in t.walk(term)]
    has_vector = any(_is_vector(each) for each in parts if isinstance(each, t.Symbol))
    is_turned = any(isinstance(part, t.Transpose) for part in parts)
    return has_vector and not is_turned and reader.otherwise("with the dot as an inner product")


def _are_vectors(reader: Reader, left: t.Term, right: Syntax) -> bool:
    name = plain_name(right)
    are_symbols = isinstance(left, t.Symbol) and not customs.is_capital(left.name) and name is not None
    return are_symbols and all(isinstance(each, t.Symbol) and _is_vector(each) for each in (left, reader.term(right)))


def _is_vector(symbol: t.Symbol) -> bool:
    if symbol.domain == OPEN:
        return customs.is_bold(symbol.name)
    return isinstance(symbol.domain, t.Shape) and symbol.domain.is_column and not symbol.domain.is_scalar


def _multiplied(terms: list[t.Term]) -> t.Term:
    return terms[0] if len(terms) == 1 and not isinstance(terms[0], Dotted) else t.Mul(tuple(terms))


def _starts_anew(factor: Syntax) -> bool:
    base = scripts(factor).base
    return factor.kind == "times" or base.is_a("operator", *BINDERS, *LOGARITHMS, "int", "arg", "nabla", "partial")


def juxtaposed(reader: Reader, factors: Factors, ambiguity: str) -> Taken:
    """The factors up to a multiplication sign, a logarithm or a binder; or, less likely, only the first."""
    first, factors = unit(reader, factors)
    read = [first]
    if factors and not _starts_anew(factors[0]) and reader.otherwise(ambiguity):
        return first, factors
    while factors and not _starts_anew(factors[0]):
        term, factors = unit(reader, factors)
        read.append(term)
    return _multiplied(read), factors


def unit(reader: Reader, factors: Factors) -> Taken:
    """The first factor, with what it takes in. What is not read takes in a bracket after it, or else all the rest."""
    try:
        return _unit(reader, factors)
    except Unread as problem:
        first = scripts(factors[0]).base
        is_call = bracket_after(factors[1:])[0] is not None and not first.is_a("operator", *BINDERS, "int", "arg")
        count = 2 if is_call and not has_dots(factors) else len(factors)
        if count == 1 and first.kind == "dots":
            raise
        return reader.opaque(joined("run", tuple(factors[:count])), problem.cause), factors[count:]


def _unit(reader: Reader, factors: Factors) -> Taken:
    first, rest = factors[0].bare, factors[1:]
    base = scripts(first).base
    if taken := _entry_of_call(reader, factors):
        return taken
    if _stands_alone(base, rest):
        return reader.term(first), rest
    if first.kind == "run" and rest and scripts(first.parts[-1]).base.kind == "operator":
        return _unit(reader, (*first.parts, *rest))
    if taken := probability.unit(reader, factors) or derivatives.unit(reader, factors) or _binder(reader, factors):
        return taken
    if has_dots(factors) and (taken := _dotted_product(reader, factors)):
        return taken
    if first.kind == "frac":
        return t.Div(*map(reader.term, first.parts)), rest
    if taken := named.unit(reader, factors):
        return taken
    if base.kind == "operator" or (base.kind == "macro" and rest and bracket_after(rest)[0]):
        raise unread(f"`{base.text}` is not read here", first)
    bracket, power = bracket_after(rest)
    if bracket is not None and conditions.is_indicator(reader, first, bracket.parts[0]):
        return with_powers(reader, conditions.indicator(reader, bracket.parts[0]), power), rest[1:]
    if bracket is not None and (call := calls.call(reader, first, bracket)):
        return with_powers(reader, call, power), rest[1:]
    if _is_difference(reader, first, rest):
        return _difference(reader, first, rest[0]), rest[1:]
    return reader.term(first), rest


def _entry_of_call(reader: Reader, factors: Factors) -> Taken | None:
    """In softmax(z)_j and \\nabla f(x)_j, the subscript is on the value, and not on the argument."""
    at = 1 + factors[0].is_a("operator", "nabla")
    bracket, below, above = scripts(factors[at]) if factors[at:] else (None, None, None)
    if bracket is None or below is None or not bracket.is_a("bracket", "("):
        return None
    callee = factors[at - 1].bare
    call = head(joined("run", (callee, bracket)))
    if not named.known(reader, callee, 1) and not (call and calls.is_function(reader, call)):
        return None
    value = joined("bracket", (joined("run", (*factors[:at], bracket)),), "(")
    return with_powers(reader, reader.term(joined("sub", (value, below))), above), factors[at + 1 :]


def _stands_alone(base: Syntax, rest: Factors) -> bool:
    """Most factors take nothing in, and no other question need be asked about them."""
    if base.kind == "name" and (
        base.text in _PREFIXES or (customs.is_operator_like(base.text) and not customs.is_bold(base.text))
    ):
        return False
    return base.kind in ("name", "number", "sqrt") and not bracket_after(rest)[0] and not has_dots(rest)


def _binder(reader: Reader, factors: Factors) -> Taken | None:
    first, rest = factors[0], factors[1:]
    base, below, _ = scripts(first)
    if base.is_a("operator", "arg") and rest and (inner := scripts(rest[0])).base.is_a("operator", *EXTREMA):
        return extrema.extremum(reader, "arg" + inner.base.text, inner.below or below, first, rest[1:]), ()
    if base.is_a("operator", *EXTREMA) and below is not None:
        return extrema.extremum(reader, base.text, below, first, rest), ()
    if base.is_a("operator", "lim"):
        return extrema.limit(reader, below, first, rest), ()
    if base.is_a("operator", "sum", "prod"):
        if has_dots(rest[:2]):
            raise unread("the dots follow no pattern that is read", first)
        end = _end_of_product(reader, first, rest) if base.text == "prod" else len(rest)
        return sums.indexed(reader, first, rest[:end]), rest[end:]
    return integrals.integral(reader, first, rest) if base.is_a("operator", "int") else None


def _end_of_product(reader: Reader, operator: Syntax, factors: Factors) -> int:
    """A product ends where another begins that has no use for its index, and may end before any such sum or dot."""
    letters = set(bound_by(operator))
    if not letters:
        return len(factors)
    # From the first place on where the index is no longer free: after that, a later product may bind the same letter.
    unused = (at for at in range(len(factors)) if letters.isdisjoint(names(joined("run", tuple(factors[at:])))))
    using = next(unused, len(factors))
    for at in range(max(using, 1), len(factors)):
        before, following = factors[at - 1], factors[at + 1 :]
        if scripts(following[0] if factors[at].kind == "times" else factors[at]).base.is_a("operator", "prod", "int"):
            return at
        is_call = at == using and before.kind == "bracket" and head(joined("run", factors[at : at + 2])) is not None
        is_dot = factors[at].is_a("times", "*", "times") and before.kind == "bracket"
        starts_anew = factors[at].kind == "operator" and any(each.is_a("operator", "sum") for each in _parts(following))
        if (
            using
            and (is_dot or starts_anew or is_call)
            and reader.otherwise("with the product ending at the last use of its index")
        ):
            return at
    return len(factors)


def _parts(factors: Factors) -> Iterator[Syntax]:
    return (part for factor in factors for part in factor.walk())


def _dotted_product(reader: Reader, factors: Factors) -> Taken | None:
    """None if the pattern begins at a later factor."""
    items = [each for each in _with_calls_joined(reader, factors) if not each.is_a("times", "*", "times")]
    gap = next(at for at, item in enumerate(items) if item.bare.kind == "dots")
    for end in range(len(items), gap + 1, -1):
        if found := pattern(items[:end], tuple(reader.bound)):
            rest = [factor for factor in factors if factor.start >= items[end - 1].end]
            return t.Product(*running(reader, found)), rest
    if gap <= 1:
        raise unread("the dots follow no pattern that is read", factors[0])
    return None


def _with_calls_joined(reader: Reader, factors: Factors) -> list[Syntax]:
    items: list[Syntax] = []
    for factor in factors:
        call = head(joined("run", (items[-1], factor))) if items else None
        if call and calls.is_function(reader, call):
            items[-1] = joined("run", (items[-1], factor))
        else:
            items.append(factor)
    return items


def _is_difference(reader: Reader, first: Syntax, rest: Factors) -> bool:
    """Whether \\Delta x is one name."""
    if not first.is_a("name", *customs.DIFFERENCES) or not rest or not head(scripts(rest[0]).base):
        return False
    if customs.is_word(rest[0].text) and not customs.is_capital(first.text):
        return False
    if symbols.is_known_name(reader, first) or reader.scope.usage.has(Use.VALUE, first.text):
        return False
    return customs.is_capital(first.text) or not reader.otherwise(f"with `{first.text}` as a factor")


def _difference(reader: Reader, mark: Syntax, of: Syntax) -> t.Term:
    def renamed(tree: Syntax) -> Syntax:
        if tree.kind == "name":
            return Syntax("name", f"{{{mark.text} {tree.text}}}", (), mark.start, tree.end)
        return Syntax(tree.kind, tree.text, (renamed(tree.parts[0]), *tree.parts[1:]), mark.start, tree.end)

    return reader.term(renamed(of))


def bracket_after(factors: Factors) -> tuple[Syntax | None, Syntax | None]:
    """The bracket that comes next, if one does, and its superscript."""
    base, below, above = scripts(factors[0]) if factors else (None, None, None)
    if base is None or below is not None or not base.is_a("bracket", "(", "[", r"\{"):
        return None, None
    return base, above


def with_powers(reader: Reader, term: t.Term, *powers: Syntax | None) -> t.Term:
    for power in powers:
        term = term if power is None else raised(reader, term, power)
    return term
