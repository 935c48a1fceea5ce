"""Relations as claims."""

from collections.abc import Iterator
from itertools import pairwise
from typing import cast, get_args

from derivations import terms as t

from ...formula import LOGARITHMS, Syntax, Unread, joined
from .. import customs, probability
from ..dots import has_dots
from ..names import called, head, names, scripts
from ..reading import Guess, Guessed
from ..spelling import spelled
from . import conditions, symbols
from .reader import Reader, unread

_ORDERS: dict[str, t.Property] = {"eq": "positive semidefinite", "": "positive definite"}


def claim(reader: Reader, relation: Syntax, opening: Syntax | None = None) -> t.Statement:
    if relation.kind != "relation":
        raise unread(relation.text if relation.kind == "unread" else "there is no relation here", relation)
    left, right = (part.bare for part in relation.parts)
    for side in (left, right):
        if side.kind == "unread":
            raise unread(side.text, side)
    sign = "=" if relation.text in (":=", "=:", "approx") else relation.text
    reader.formula = relation
    if statement := probability.claim(reader, relation):
        return statement
    if sign.startswith(("prec", "succ")):
        larger, smaller = (left, right) if sign.startswith("succ") else (right, left)
        gap = reader.term(larger) if _is_zero(smaller) else t.subtract(reader.term(larger), reader.term(smaller))
        return t.HasProperty(gap, _ORDERS[sign[4:]])
    if sign == "propto" or (sign == "=" and any(map(_is_constant, (*left.items("add"), *right.items("add"))))):
        return _proportion(reader, sign, left, right, opening or left)
    if sign == "=" and all(_ends_in_a_constant(reader, each) for each in (left, right)):
        if reader.otherwise("with a constant that differs between the sides"):
            constant = Syntax("name", customs.CONSTANTS[0])
            left, right = (joined("add", (*each.parts[:-1], constant)) for each in (left, right))
            return _proportion(reader, sign, left, right, opening or left)
    if sign == "=" and (undone := _undone(reader, left, right)):
        return undone
    if sign not in get_args(t.Sign):
        raise unread("a relation of this kind is not checked", relation)
    return t.Relation(cast(t.Sign, sign), reader.term(left), reader.term(right))


def _undone(reader: Reader, left: Syntax, right: Syntax) -> t.Statement | None:
    """If g has a formula, g^{-1}(y) = x says that g(x) = y."""
    if len(parts := left.items("run")) != 2 or parts[0].kind != "sup" or spelled(parts[0].parts[1].bare) != "-1":
        return None
    call = head(joined("run", (parts[0].parts[0], parts[1])))
    if not call or len(call.arguments) != 1 or not (entity := reader.scope.function(call)) or not entity.heading:
        return None
    return t.Relation("=", reader.term(called(parts[0].parts[0], right)), reader.term(call.arguments[0]))


def _is_zero(tree: Syntax) -> bool:
    return tree.is_a("number", "0") or tree.is_a("name", *customs.ZEROS)


def _is_constant(term: Syntax) -> bool:
    return (term.parts[0] if term.kind == "neg" else term).bare.is_a("name", *customs.CONSTANTS)


def _ends_in_a_constant(reader: Reader, side: Syntax) -> bool:
    *others, last = side.items("add")
    is_lone = bool(others) and not any(last.text in names(each) for each in others)
    return is_lone and last.is_a("name", *customs.ANY_CONSTANTS) and reader.is_free(last.text)


def _without_constant(side: Syntax) -> Syntax:
    kept = [term for term in side.items("add") if not _is_constant(term)]
    return joined("add", kept) if kept else Syntax("number", "0")


def _proportion(reader: Reader, sign: str, left: Syntax, right: Syntax, opening: Syntax) -> t.Statement:
    is_log = opening.items("run")[0].text in (*LOGARITHMS, *customs.LOG_LIKELIHOODS)
    additive = sign == "=" or (is_log and reader.otherwise("up to an additive constant"))
    written, left, right = (left, right), _without_constant(left), _without_constant(right)
    if sign == "=" and any(_is_constant(part) for side in (left, right) for part in side.walk()):
        return t.Relation("=", *map(reader.term, written))  # one that stands inside a term is carried as a name
    try:
        variables = _varying(reader, left, right, opening)
    except Unread as problem:
        variables = ()
        reader.guesses[Guess(Guessed.OPAQUE, "the constant", cause=problem.cause)] = None
    with reader.binding({each.name: each for each in variables}):
        return t.Proportional(reader.term(left), reader.term(right), variables, additive)


def _calls_in(side: Syntax) -> Iterator[tuple[Syntax, ...]]:
    for run in (part for part in side.walk() if part.kind == "run"):
        for name, bracket in pairwise(run.parts):
            call = head(Syntax("run", "", (name, scripts(bracket).base)))
            if call and call.name not in customs.EXPECTATIONS and not conditions.is_condition(call.arguments[0]):
                if call.arguments[1:] or head(call.arguments[0]):
                    yield call.arguments[: call.bar]


def _varying(reader: Reader, left: Syntax, right: Syntax, opening: Syntax) -> tuple[t.Symbol, ...]:
    """What a proportion is about: the variables of the function or density that opens its chain, or else of its own."""
    arguments = next((each for side in (opening, left, right) for each in _calls_in(side)), ())
    # In p(y, m) \\propto f(m), the data y are held fixed.
    shown = [each for each in arguments if not set(names(each)).isdisjoint(names(right))]
    if not arguments or has_dots(arguments) or not all(map(head, arguments)):
        raise unread("it is not clear of which variable the constant must be free", left)
    return tuple(symbols.bindable(reader, each) for each in shown or arguments)
