"""How a document uses its names, which is all there is to go on for those it never declares."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from ..formula import Syntax, joined
from . import customs
from .dots import has_dots, pattern
from .names import EXTREMA, Head, bound_by, head, names, plain_name, raised_index, scripts


class Use(IntEnum):
    VALUE = auto()  # stands alone as a value
    INDEXED = auto()  # has indices; the detail is the whole
    RUNNING = auto()  # has an index that is summed over or shifted; the detail is the whole
    SUBSCRIPT = auto()  # stands in an index
    SHIFTED = auto()  # stands in an index with something added
    RAISED = auto()  # has a bare letter above it where a power makes no sense; the detail is that letter
    SUMMED = auto()  # is the index of a sum or a product
    FROM_ZERO = auto()  # has an index that is summed from 0
    RANGED = auto()  # is a set that a sum runs over
    DRAWN = auto()  # is the variable of E_{x ~ p}
    VARIED = auto()  # is integrated, differentiated or optimised over
    DEPENDENT = auto()  # is differentiated as it stands; the detail is the variable, or the d of a differential
    SIZE = auto()  # stands in an upper limit, or as the size of a matrix
    WIDTH = auto()  # stands under an I, a 1 or a 0, which is the detail
    COUNTED = auto()  # is the index of a sum without limits that stands after 1/N; the detail is that N
    TRANSPOSED = auto()  # is transposed with an index on it
    TURNED = auto()  # is transposed as it stands
    CALLED = auto()  # stands before a bracket that no product needs; the detail is the call
    BEFORE = auto()  # stands before another bracket, as a factor or a function; the detail is the call
    DENSITY = auto()  # is called like a probability; the detail is the call
    AVERAGED = auto()  # stands alone under a moment, or is conditioned on in one
    GIVEN = auto()  # is the capital of a letter that is conditioned on in a moment
    UNDER = auto()  # is a moment with a subscript, which is the detail
    PROPORTION = auto()  # is taken from 1


class Seen(NamedTuple):
    use: Use
    name: str
    detail: Syntax | None = None


class Usage:
    def __init__(self, seen: Iterable[Seen]) -> None:
        self._found: dict[Use, dict[str, list[Syntax]]] = {use: {} for use in Use}
        for use, name, detail in seen:
            self._found[use].setdefault(name, []).extend([detail] if detail else ())
        for name in self.named(Use.BEFORE):
            if not self.has(Use.CALLED, name) and customs.stem(name) not in customs.FUNCTIONS:
                self._found[Use.VALUE].setdefault(name, [])

    def has(self, use: Use, name: str) -> bool:
        return name in self._found[use]

    def named(self, use: Use) -> Iterable[str]:
        return self._found[use]

    def details(self, use: Use, name: str) -> list[Syntax]:
        return self._found[use].get(name, [])

    def heads(self, use: Use, name: str) -> list[Head]:
        return [found for detail in self.details(use, name) if (found := head(detail))]


@lru_cache(maxsize=16384)
def uses(tree: Syntax) -> tuple[Seen, ...]:
    return tuple(dict.fromkeys(_uses(tree.bare)))


def _uses(tree: Syntax) -> Iterator[Seen]:
    if name := plain_name(tree):
        yield Seen(Use.VALUE, name)
        yield from _dotted(name, customs.TIME)
    elif tree.kind in ("sub", "sup"):
        yield from _in_scripts(tree)
    elif tree.kind == "run":
        yield from _in_run(tree.parts)
    elif (listed := _listed(tree)) and (running := pattern(listed)):
        yield from _sizes(running.last)
        yield from _bound((running.letter,), uses(running.body), running.first.is_a("number", "0"))
    else:
        yield from _by_layout(tree)
        yield from (seen for part in tree.parts for seen in uses(part))


def _by_layout(tree: Syntax) -> Iterator[Seen]:
    if tree.kind == "frac" and (below := tree.parts[1].items("run"))[0].text in ("partial", *customs.DIFFERENTIALS):
        top = tree.parts[0].items("run")
        varied = (seen for part in below[1:] for seen in _varied(part))
        order = scripts(top[0]).above  # the n of d^n / dt^n is no index of t
        yield from (seen for seen in varied if seen.use is not Use.RAISED or order is None)
        if len(top) == len(below) == 2 and (lone := head(top[1])):
            yield Seen(Use.DEPENDENT, lone.name, below[1])
    elif tree.kind == "add" and tree.parts[0].is_a("number", "1") and tree.parts[-1].kind == "neg":
        yield from (Seen(Use.PROPORTION, name) for name in filter(None, [plain_name(tree.parts[-1].parts[0])]))
    elif tree.is_a("bracket", "<") and tree.parts[0].bare.kind != "list":
        yield from _averaged(tree.parts[0])
    elif tree.is_a("relation", "=", ":="):
        yield from _raised(tree.parts[0].bare) if scripts(tree.parts[0]).below else ()


def _varied(tree: Syntax) -> Iterator[Seen]:
    """The index of x_i is not varied with it."""
    lone = head(tree) or head(scripts(tree).base)
    yield from (Seen(Use.VARIED, name) for name in ((lone.name, lone.whole) if lone else names(tree)))
    yield from _raised(tree.bare)


def _dotted(name: str, time: str | None) -> Iterator[Seen]:
    if time and (accent := customs.accent_of(name)) and accent[0] in ("dot", "ddot"):
        yield Seen(Use.VARIED, time)


def _raised(tree: Syntax) -> Iterator[Seen]:
    if tree.kind == "sup" and (lone := head(tree.parts[0])) and not head(tree) and lone.name not in customs.EULER:
        above = tree.parts[1].items("add")[0]
        if above.kind == "name" and above.text not in customs.TRANSPOSES:
            yield Seen(Use.RAISED, lone.name, above)


def _sizes(tree: Syntax) -> Iterator[Seen]:
    tree = tree.bare
    if lone := head(tree) if tree.kind != "run" else None:
        yield Seen(Use.SIZE, lone.whole)
        yield from uses(tree) if lone.indices else ()
    elif tree.kind in ("run", "add", "neg", "list") or tree.is_a("bracket", "("):
        yield from (seen for part in tree.parts for seen in _sizes(part))


def _listed(tree: Syntax) -> tuple[Syntax, ...]:
    items = tree.parts
    if tree.kind == "matrix" and all(len(row.parts) == 1 for row in items):
        items = tuple(row.parts[0] for row in items)
    return items if has_dots(items) else ()


def _bound(letters: Sequence[str], within: Iterable[Seen], is_from_zero: bool) -> Iterator[Seen]:
    """A letter that is bound here says nothing of the same letter elsewhere, save that it can be an index."""
    yield from (Seen(Use.SUMMED, letter) for letter in letters)
    for seen in within:
        if seen.use is Use.INDEXED and seen.detail and not set(letters).isdisjoint(_index_names(seen.detail)):
            yield seen._replace(use=Use.RUNNING)
            yield from [Seen(Use.FROM_ZERO, seen.name)] * is_from_zero
        if seen.name not in letters or seen.use not in (Use.SIZE, Use.VALUE):
            yield seen


def _index_names(member: Syntax) -> list[str]:
    lone = head(member)
    return [name for index in lone.indices for name in names(index)] if lone else []


def _in_scripts(tree: Syntax) -> Iterator[Seen]:
    base, below, above = scripts(tree)
    if is_moment(base) and below is not None:
        yield Seen(Use.UNDER, base.text, below)
        yield from (Seen(Use.DRAWN, name) for name in bound_by(tree))
    if base.kind == "operator":
        yield from _in_operator(base.text, tree, below, above)
        return
    if base.is_a("name", *customs.REALS) and above:
        yield from _sizes(above)
        return
    if base.text in (*customs.IDENTITIES, *customs.ONES, *customs.ZEROS, "0", "1") and below:
        yield from (Seen(Use.WIDTH, seen.name, base) for seen in _sizes(below) if seen.use is Use.SIZE)
        yield from _in_member(tree.parts[0] if above else tree) if base.text.isalpha() else ()
        return
    is_turned = above is not None and above.is_a("name", *customs.TRANSPOSES)
    member = tree if tree.kind == "sub" or head(tree) else tree.parts[0].bare
    if (lone := head(member)) and lone.indices:
        yield from _in_member(member)
        yield from [Seen(Use.TRANSPOSED, lone.name)] * is_turned
    elif is_turned and base.is_a("bracket", "(") and (inner := head(base.parts[0])) and inner.indices:
        yield from (*uses(base), Seen(Use.TRANSPOSED, inner.name))
    else:
        yield from uses(base)
        yield from [Seen(Use.TURNED, base.text)] * (is_turned and base.kind == "name")
    if above is not None and not (lone and raised_index(above)) and not is_turned:
        yield from _raised(base.parts[0].bare) if base.is_a("bracket", "(") else ()
        yield from _raised(tree) if customs.is_bold(base.text) and not customs.is_capital(base.text) else ()
        yield from () if names(above) == (customs.TRANSPOSE_OR_POWER,) and above.kind != "add" else uses(above)


def _in_operator(name: str, tree: Syntax, below: Syntax | None, above: Syntax | None) -> Iterator[Seen]:
    if name in ("sum", "prod"):
        yield from _sizes(above) if above else ()
        memberships = (each for each in (below.items() if below else ()) if each.is_a("relation", "in"))
        yield from (Seen(Use.RANGED, lone.whole) for each in memberships if (lone := head(each.parts[1])))
    elif name in (*EXTREMA, "arg"):
        yield from (Seen(Use.VARIED, each) for each in bound_by(tree) or (names(below) if below else ()))
    elif name in ("nabla", "partial") and below is not None:
        letter = scripts(below).base.text
        yield from [Seen(Use.SUBSCRIPT, letter)] if letter in customs.INDICES else _varied(below)


def _in_member(member: Syntax) -> Iterator[Seen]:
    lone = head(member)
    if lone is None:
        return
    yield Seen(Use.INDEXED, lone.name, member)
    for index in lone.indices:
        yield from (Seen(Use.SUBSCRIPT, letter) for letter in names(index))
        yield from _dotted(lone.name, plain_name(index))
        yield from uses(index) if index.kind == "sub" else ()
        if index.kind == "add" and (letters := names(index)):
            yield from (Seen(Use.RUNNING, lone.name, member), Seen(Use.SHIFTED, letters[0]))


def _in_run(factors: Sequence[Syntax]) -> Iterator[Seen]:
    integrating = False
    positions = iter(range(len(factors)))
    for at in positions:
        factor, following = factors[at], factors[at + 1] if at + 1 < len(factors) else None
        operator = scripts(factor).base
        integrating |= operator.is_a("operator", "int")
        if operator.is_a("operator", "sum", "prod"):
            yield from uses(factor)
            yield from _counted(factors[at - 1], factor) if at else ()
            below = scripts(factor).below
            is_from_zero = below is not None and below.is_a("relation", "=") and below.parts[1].is_a("number", "0")
            yield from _bound(bound_by(factor), _in_run(factors[at + 1 :]), is_from_zero)
            return
        if factor.is_a("times", "/") and at > 1 and factors[at + 2 :] and factors[at - 2] == following:
            if factors[at - 2].text in ("partial", *customs.DIFFERENTIALS):
                yield from _by_layout(
                    joined("frac", (joined("run", factors[at - 2 : at]), joined("run", factors[at + 1 : at + 3])))
                )
        if factor.is_a("operator", "nabla"):
            densities = (seen.detail for seen in _in_run(factors[at + 1 : at + 4]) if seen.use is Use.DENSITY)
            yield from (
                each for tree in densities if tree and (call := head(tree)) for each in _varied(call.arguments[0])
            )
        if following is None:
            yield from uses(factor)
        elif factor.is_a("name", *customs.DIFFERENTIALS, *customs.DIFFERENCES) and following.kind != "times":
            if factor.text in customs.DIFFERENTIALS:
                yield from _incremented(following) if not integrating else _varied(following) if head(following) else ()
                if integrating and plain_name(following):
                    next(positions)
        elif is_moment(operator) and (bracket := scripts(following).base).is_a("bracket", "(", "[", r"\{"):
            yield from (*(uses(factor) if factor.kind != "name" else ()), *_averaged(bracket.parts[0]))
        elif call := head(tree := Syntax("run", "", (factor, _without_power(following)))):
            yield from _in_call(call, tree)
            if _is_density(call):
                next(positions)
        else:
            yield from uses(factor)


def _incremented(tree: Syntax) -> Iterator[Seen]:
    if name := plain_name(tree):
        yield Seen(Use.DEPENDENT, name, Syntax("name", customs.DIFFERENTIALS[1]))


def _is_density(call: Head) -> bool:
    return call.name in customs.PROBABILITIES and all(map(head, call.arguments))


def _in_call(call: Head, tree: Syntax) -> Iterator[Seen]:
    callee, bracket = tree.parts
    yield from uses(callee) if call.indices else _dotted(call.name, plain_name(call.arguments[0]))
    if _is_density(call):
        yield Seen(Use.DENSITY, call.whole, tree)
        yield from (seen for argument in call.arguments if not plain_name(argument) for seen in uses(argument))
    argument = head(call.arguments[0])
    iterates = [each for each in _raised(call.arguments[0].bare) if each.detail and each.detail.text in customs.STEPS]
    yield from iterates if bracket.bare.text == "(" else ()
    is_lone = (bool(iterates) or (argument is not None and not argument.squared)) and bracket.bare.text == "("
    yield Seen(Use.CALLED if is_lone or call.arguments[1:] else Use.BEFORE, call.whole, tree)


def is_moment(name: Syntax) -> bool:
    return name.is_a("operator", "var", "cov") or name.is_a("name", *customs.EXPECTATIONS, *customs.VARIANCES)


def _averaged(inside: Syntax) -> Iterator[Seen]:
    for item in (item for half in inside.items("given") for item in half.items()):
        if (lone := head(item)) and not lone.arguments and not lone.squared:
            yield Seen(Use.AVERAGED, lone.name, item)
    for item in (item.bare for half in inside.items("given")[1:] for item in half.items()):
        variable = plain_name(item.parts[0] if item.is_a("relation", "=") else item)
        yield from [Seen(Use.GIVEN, variable.upper())] if variable and len(variable) == 1 else []


def _counted(weight: Syntax, operator: Syntax) -> Iterator[Seen]:
    if weight.kind == "frac" and (count := weight.parts[1].bare).is_a("name", *customs.SAMPLE_SIZES):
        base, below, above = scripts(operator)
        if base.text == "sum" and not above and below and below.kind == "name":
            yield from (Seen(Use.COUNTED, below.text, count), Seen(Use.SIZE, count.text))


def _without_power(tree: Syntax) -> Syntax:
    return tree.parts[0] if tree.kind == "sup" else tree
