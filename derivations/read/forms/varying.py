"""What stands under each derivative, integral and limit, by the variable that it lets change."""

from collections.abc import Iterator, Sequence

from ..formula import Syntax
from ..meaning import customs
from ..meaning.names import bound_by, plain_name, scripts

Body = tuple[str, Sequence[Syntax]]


def bodies(tree: Syntax) -> Iterator[Body]:
    """Of a derivative, only the first factor after it, since the others may be those of a chain rule."""
    for factors in (part.parts for part in tree.walk() if part.kind == "run"):
        for at, factor in enumerate(factors):
            rest, base = factors[at + 1 :], scripts(factor).base
            if base.is_a("operator", "lim"):
                yield from ((name, rest) for name in bound_by(factor))
            elif base.is_a("operator", "int"):
                yield from _integrand(rest)
            elif factor.kind == "frac" and _is_d(factor.parts[0]):
                yield from ((name, rest[:1]) for name, _ in _integrand(factor.parts[1].items("run")))


def _is_d(tree: Syntax) -> bool:
    return tree.bare.is_a("operator", "partial") or tree.bare.is_a("name", *customs.DIFFERENTIALS)


def _integrand(factors: Sequence[Syntax]) -> Iterator[Body]:
    """Nothing where there are several differentials, as in the `du/dx dx` of a substitution."""
    marks = [at for at, each in enumerate(factors[:-1]) if _is_d(each)]
    if len(marks) == 1 and (name := plain_name(factors[marks[0] + 1])):
        yield name, factors[: marks[0]]
