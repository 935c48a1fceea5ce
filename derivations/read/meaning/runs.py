"""Factors side by side: where each operator's argument ends, and which brackets are calls."""

from collections.abc import Callable, Sequence
from functools import partial

from derivations import terms as t

from ..formula import Syntax, joined
from . import binders, calls, derivatives, probability
from .dots import has_dots, pattern
from .drafts import OPEN, Dotted, Greater, Subscripted
from .names import BINDERS, DIFFERENTIALS, FUNCTION_LETTERS, head, is_bold, scripts, spelled
from .powers import raised
from .reader import Reader, unread

Factors = Sequence[Syntax]
_MAY_BE_VECTORS = t.Symbol | t.Apply | t.Add | t.Block | Subscripted

_FUNCTIONS: dict[str, Callable[[t.Term], t.Term]] = {
    "tr": t.Trace,
    "det": t.Det,
    "diag": t.Diag,
    "vec": t.Vec,
    "exp": partial(t.Call, "exp"),
    "log": partial(t.Call, "log"),
    "sin": partial(t.Call, "sin"),
    "cos": partial(t.Call, "cos"),
    "tanh": partial(t.Call, "tanh"),
    "digamma": partial(t.Call, "digamma"),
}


def product(reader: Reader, factors: Factors) -> t.Term:
    if has_dots(factors):
        return _dotted_product(reader, factors)
    read: list[t.Term] = []
    while factors:
        sign = factors[0]
        if sign.kind != "times":
            term, factors = _unit(reader, factors)
            read.append(term)
        elif not read or len(factors) == 1:
            raise unread("a sign stands where a term should", sign)
        elif sign.text in ("otimes", "odot"):
            combine = t.Kronecker if sign.text == "otimes" else t.Hadamard
            return combine(_multiplied(read), product(reader, factors[1:]))
        elif sign.text == "/":
            below, factors = _juxtaposed(reader, factors[1:], "with only one factor below the slash")
            read = [t.Div(_multiplied(read), below)]
        elif sign.text == "*" and _is_wide_inner_product(reader, read, factors[1:]):
            return t.Mul((Dotted(_multiplied(read), product(reader, factors[1:])),))
        elif sign.text == "*" and isinstance(read[-1], _MAY_BE_VECTORS):
            term, factors = _unit(reader, factors[1:])
            read[-1:] = [Dotted(read[-1], term)] if isinstance(term, _MAY_BE_VECTORS) else [read[-1], term]
        else:
            factors = factors[1:]
    return _multiplied(read)


def _is_wide_inner_product(reader: Reader, left: list[t.Term], right: Factors) -> bool:
    """Whether, in this reading, the dot of `A x . A y` stands between all that is on either side of it."""
    if len(left) == len(right) == 1 and isinstance(left[0], _MAY_BE_VECTORS) and right[0].kind != "frac":
        return False
    parts = [part for term in left for part in t.walk(term)]
    has_vector = any(
        is_bold(each.name)
        if each.domain == OPEN
        else getattr(each.domain, "is_column", False) and each.domain != t.SCALAR
        for each in parts
        if isinstance(each, t.Symbol)
    )
    is_turned = any(isinstance(part, t.Transpose) for part in parts)
    return has_vector and not is_turned and reader.otherwise("with the dot as an inner product")


def _multiplied(terms: list[t.Term]) -> t.Term:
    return terms[0] if len(terms) == 1 and not isinstance(terms[0], Dotted) else t.Mul(tuple(terms))


def _dotted_product(reader: Reader, factors: Factors) -> t.Term:
    found = pattern([factor for factor in factors if not factor.is_a("times", "*", "times")], tuple(reader.bound))
    if found is None:
        raise unread("the dots follow no pattern that is read", joined("run", tuple(factors)))
    limits = Syntax("relation", "=", (Syntax("name", found.letter), found.first))
    binder = Syntax("sup", "", (Syntax("sub", "", (Syntax("operator", "prod"), limits)), found.last))
    return product(reader, (binder, found.body))


def _starts_anew(factor: Syntax) -> bool:
    base = scripts(factor).base
    return factor.kind == "times" or base.is_a("operator", *BINDERS, "log", "int", "arg", "nabla", "partial")


def _juxtaposed(reader: Reader, factors: Factors, ambiguity: str) -> tuple[t.Term, Factors]:
    """The factors up to a multiplication sign, a logarithm or a binder; or, less likely, only the first."""
    first, factors = _unit(reader, factors)
    read = [first]
    if factors and not _starts_anew(factors[0]) and reader.otherwise(ambiguity):
        return first, factors
    while factors and not _starts_anew(factors[0]):
        term, factors = _unit(reader, factors)
        read.append(term)
    return _multiplied(read), factors


def _unit(reader: Reader, factors: Factors) -> tuple[t.Term, Factors]:
    """The first factor, with what it takes in, and the factors that are left."""
    first, rest = factors[0].bare, factors[1:]
    base, below, above = scripts(first)
    if first.kind == "run" and rest and scripts(first.parts[-1]).base.kind == "operator":
        return _unit(reader, (*first.parts, *rest))
    if derivative := derivatives.operator(first):
        return _derivative(reader, derivative, first, rest)
    if first.kind == "frac":
        return t.Div(*map(reader.term, first.parts)), rest
    if base.is_a("operator", "arg") and rest and (extremum := scripts(rest[0])).base.is_a("operator", "max", "min"):
        return binders.extremum(reader, "arg" + extremum.base.text, extremum.below or below, first, rest[1:]), ()
    bracket, power = _bracket_after(rest)
    if base.is_a("operator", "max", "min") and not below and bracket and len(pair := bracket.parts[0].items()) == 2:
        greater = Greater(reader.term(pair[0]), reader.term(pair[1]), base.text == "min")
        return _with_powers(reader, greater, above, power), rest[1:]
    if base.is_a("operator", "max", "min", "argmax", "argmin"):
        return binders.extremum(reader, base.text, below, first, rest), ()
    if base.is_a("operator", "sum", "prod"):
        return binders.indexed(reader, first, rest), ()
    if base.is_a("operator", "int"):
        return binders.integral(reader, first, rest)
    if base.kind == "operator" and base.text in _FUNCTIONS:
        return _function(reader, first, rest)
    if moment := probability.moment_named(reader, base, bracket):
        if bracket is None:
            if not rest:
                raise unread("an expectation stands without its argument", first)
            return probability.moment(reader, moment, below, joined("run", tuple(rest))), ()
        term = probability.moment(reader, moment, below, bracket.parts[0])
        return _with_powers(reader, term, above, power), rest[1:]
    if first.is_a("name", *DIFFERENTIALS, r"\Delta", r"\delta") and _takes_a_difference(reader, first.text, rest):
        raise unread("differentials and differences are not read", first)
    if base.kind == "operator":
        raise unread("limits are not read" if base.text == "lim" else f"`{base.text}` is not read here", first)
    if (
        bracket is not None
        and above is not None
        and spelled(above) == "-1"
        and _is_function(reader, first.parts[0], bracket)
    ):
        raise unread("the inverse of a function is not read", first)
    if bracket is not None:
        callee = first.parts[0] if first.kind == "sup" and (lone := head(first)) and lone.squared else first
        if call := calls.call(reader, callee, bracket):
            return _with_powers(reader, call, None if callee is first else above, power), rest[1:]
    return reader.term(first), rest


def _is_function(reader: Reader, name: Syntax, bracket: Syntax) -> bool:
    call = head(Syntax("run", "", (name, bracket)))
    if call is None or call.whole in reader.scope.values or len(call.arguments) > 1:
        return False
    return head(call.arguments[0]) is not None or (call.name in FUNCTION_LETTERS[:3] and call.whole not in reader.bound)


def _takes_a_difference(reader: Reader, name: str, rest: Factors) -> bool:
    """As a factor, the d of d(uv) would obey rules that it does not."""
    scope = reader.scope
    is_known = name in reader.bound or name in scope.values or scope.is_size(name) or scope.is_index(name)
    if is_known or not rest or any(each == name for each, _ in scope.functions):
        return False
    return rest[0].is_a("bracket", "(") or rest[0].kind in ("name", "sub")


def _bracket_after(factors: Factors) -> tuple[Syntax | None, Syntax | None]:
    """The bracket that comes next, if one does, and its superscript."""
    base, below, above = scripts(factors[0]) if factors else (None, None, None)
    if base is None or below is not None or not base.is_a("bracket", "(", "[", r"\{"):
        return None, None
    return base, above


def _with_powers(reader: Reader, term: t.Term, *powers: Syntax | None) -> t.Term:
    for power in powers:
        term = term if power is None else raised(reader, term, power)
    return term


def _function(reader: Reader, operator: Syntax, factors: Factors) -> tuple[t.Term, Factors]:
    base, below, above = scripts(operator)
    if not factors:
        raise unread(f"`{base.text}` stands without its argument", operator)
    if (below is not None and base.text != "log") or (above is not None and above.kind != "number"):
        raise unread(f"this script on `{base.text}` is not read", operator)
    bracket, power = _bracket_after(factors)
    rest = factors[1:]
    if factors[0].bare.kind == "matrix":
        argument = reader.term(factors[0])
    elif bracket is None:
        argument, rest = _juxtaposed(reader, factors, f"with `{base.text}` of the first factor only")
    elif power is not None and base.text == "log" and not reader.otherwise("with a power of the logarithm"):
        argument, power = reader.term(factors[0]), None
    else:
        argument = reader.term(bracket)
    term = _FUNCTIONS[base.text](argument)
    if below is not None and not below.is_a("name", "e"):
        term = t.Div(term, t.Call("log", reader.term(below)))
    return _with_powers(reader, term, above, power), rest


def _derivative(reader: Reader, found: derivatives.Operator, tree: Syntax, factors: Factors) -> tuple[t.Term, Factors]:
    if found.body is not None:
        return derivatives.derivative(reader, found, found.body), factors
    if not factors:
        raise unread("a derivative stands without its argument", tree)
    mark = len(reader.ambiguities)
    taken = len(factors) - len(_unit(reader, factors)[1]) if len(factors) > 1 else 1
    del reader.ambiguities[mark:]
    if taken == len(factors) or not reader.otherwise("with the derivative of the first factor only"):
        taken = len(factors)
    return derivatives.derivative(reader, found, joined("run", tuple(factors[:taken]))), factors[taken:]
