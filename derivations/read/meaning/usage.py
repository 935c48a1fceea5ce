"""How a document uses its names, which is all there is to go on for those it never declares."""

from collections.abc import Iterable
from functools import lru_cache

from ..formula import Syntax
from .dots import has_dots, pattern
from .names import (
    FUNCTION_LETTERS,
    PROBABILITIES,
    TRANSPOSES,
    Head,
    bound_by,
    head,
    names,
    plain_name,
    raised_index,
    scripts,
    spelled,
    stem,
)

# ("value", name)      stands alone as a value
# ("indexed", name)    has a subscript that is a letter; that letter follows
# ("subscript", name)  stands as a subscript
# ("summed", name)     is the index of a sum or a product; the binder follows
# ("varied", name)     is integrated, differentiated or optimised over
# ("size", name)       stands in an upper limit, or as the size of a matrix
# ("transposed", name) is transposed with a subscript on it
# ("turned", name)     is transposed as it stands
# ("averaged", name)   is the index of a sum without limits that stands after 1/N; that N follows
# ("called", name)     stands before a bracket around a lone name, which no product needs
# ("before", name)     stands before another bracket, as a factor or a function
# ("density", name)    is called like a probability; the call's Head follows
Use = tuple[str, str, Syntax | Head | str | None]


class Usage:
    def __init__(self, uses: Iterable[Use]) -> None:
        self._found: dict[str, dict[str, list[Syntax | Head | str | None]]] = {}
        for how, name, detail in uses:
            self._found.setdefault(how, {}).setdefault(name, []).append(detail)
        for name in self.named("before"):
            if not self.has("called", name) and stem(name) not in FUNCTION_LETTERS:
                self._found.setdefault("value", {}).setdefault(name, [])

    def has(self, how: str, name: str) -> bool:
        return name in self._found.get(how, ())

    def named(self, how: str) -> Iterable[str]:
        return self._found.get(how, ())

    def details(self, how: str, name: str) -> list[Syntax | Head | str | None]:
        return self._found.get(how, {}).get(name, [])


@lru_cache(maxsize=8192)
def uses(tree: Syntax) -> tuple[Use, ...]:
    found: list[Use] = []
    _survey(tree, found)
    return tuple(dict.fromkeys(found))


def sizes_in(tree: Syntax) -> list[Use]:
    leaves = tree.items("run") if tree.bare.kind == "run" else tree.items("add") if tree.bare.kind == "add" else ()
    if leaves or tree.bare.kind == "neg" or tree.bare.is_a("bracket", "("):
        return [use for leaf in leaves or tree.bare.parts for use in sizes_in(leaf)]
    return [("size", lone.whole, None)] if (lone := head(tree)) else []


def _survey(tree: Syntax, found: list[Use]) -> None:
    tree = tree.bare
    if name := plain_name(tree):
        found.append(("value", name, None))
    elif tree.kind in ("sub", "sup"):
        _survey_scripts(tree, found)
    elif tree.kind == "run":
        _survey_run(tree.parts, found)
    elif (listed := _listed(tree)) and (running := pattern(listed)):
        found += [("summed", running.letter, None), *sizes_in(running.last), *uses(running.body)]
    else:
        if tree.kind == "frac" and (below := tree.parts[1].items("run"))[0].text in ("partial", "d", r"\mathrm{d}"):
            found += [("varied", name, None) for part in below[1:] for name in names(part)]
        if tree.kind == "add" and spelled(tree) == r"1-\pi":
            found.append(("varied", r"\pi", None))  # a probability
        for part in tree.parts:
            found += uses(part)


def _listed(tree: Syntax) -> tuple[Syntax, ...]:
    items = tree.parts
    if tree.kind == "matrix" and all(len(row.parts) == 1 for row in items):
        items = tuple(row.parts[0] for row in items)
    return items if has_dots(items) else ()


def _survey_scripts(tree: Syntax, found: list[Use]) -> None:
    base, below, above = scripts(tree)
    if base.kind == "operator":
        if base.text in ("var", "cov"):
            found += [("summed", name, None) for name in bound_by(tree)]
        elif base.text in ("sum", "prod"):
            found += [("summed", name, tree) for name in bound_by(tree)]
            found += sizes_in(above) if above else []
        elif below is not None and base.text != "log":
            found += [("varied", name, None) for name in bound_by(tree) or names(below)]
        return
    if base.is_a("name", r"\mathbb{R}", "I", r"\mathbf{I}", r"\mathbf{1}", r"\mathbf{0}") or base.is_a(
        "number", "0", "1"
    ):
        if size := above if base.text == r"\mathbb{R}" else below:
            found += sizes_in(size)
        return
    found += [("summed", name, None) for name in bound_by(tree)]
    member = head(tree if raised_index(above) or tree.kind == "sub" else tree.parts[0])
    if member is None or not member.indices:
        _survey(base, found)
        if above is not None and above.is_a("name", *TRANSPOSES) and base.kind == "name":
            found.append(("turned", base.text, None))
    else:
        letters = [name for index in member.indices for name in names(index)]
        found += [("indexed", member.name, letter) for letter in letters]
        found += [("subscript", letter, None) for letter in letters]
        if above is not None and above.is_a("name", *TRANSPOSES):
            found.append(("transposed", member.name, None))
    if above is not None and not raised_index(above) and not above.is_a("name", *TRANSPOSES):
        found += () if spelled(above) in ("t", "-t") else uses(above)


def _survey_run(factors: tuple[Syntax, ...], found: list[Use]) -> None:
    position = 0
    integrating = False
    while position < len(factors):
        factor = factors[position]
        integrating |= scripts(factor).base.is_a("operator", "int")
        following = factors[position + 1] if position + 1 < len(factors) else None
        found += _average(factor, following) if following else ()
        call = following and head(Syntax("run", "", (factor, _without_power(following))))
        if call and call.name in PROBABILITIES and all(head(argument) for argument in call.arguments):
            found.append(("density", call.whole, call))
            found += [use for argument in call.arguments if not plain_name(argument) for use in uses(argument)]
            position += 1
        elif integrating and following and factor.is_a("name", "d", r"\mathrm{d}"):
            found += [("varied", name, None) for name in names(following)]
        elif not call or call.indices:
            found += uses(factor)
        if call and len(call.arguments) == 1 and following:
            is_lone = head(call.arguments[0]) is not None and following.bare.text == "("
            found.append(("called" if is_lone else "before", call.whole, None))
        position += 1


def _average(weight: Syntax, operator: Syntax) -> list[Use]:
    if weight.kind != "frac" or not weight.parts[1].bare.is_a("name", *"nNmM"):
        return []
    base, below, above = scripts(operator)
    if not base.is_a("operator", "sum") or above or not below or below.kind != "name":
        return []
    return [("averaged", below.text, weight.parts[1].bare.text), ("size", weight.parts[1].bare.text, None)]


def _without_power(tree: Syntax) -> Syntax:
    return tree.parts[0] if tree.kind == "sup" else tree
