"""Which symbols are random, where a document takes expectations without saying.

Left alone, the expectation of a symbol that nobody called random is that symbol, and false steps would be proved.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from derivations.read.formula import Syntax
from derivations.read.meaning import Fact, head
from derivations.read.meaning.names import EXPECTATIONS, PROBABILITIES, scripts

from .context import Context, Entry
from .forms import subjects, variables

_NOISY = (r"\varepsilon", r"\epsilon", r"\hat")  # errors and estimates


def averaged(tree: Syntax) -> Iterator[Syntax]:
    """What stands under each moment that does not name its own variable."""
    for part in tree.walk():
        if part.is_a("bracket", "<") and part.parts[0].bare.kind != "list":
            yield part.parts[0]
        for name, following in zip(part.parts, part.parts[1:], strict=False) if part.kind == "run" else ():
            bracket = scripts(following).base
            if _is_moment(name, bracket):
                yield from bracket.parts[0].items("given")[0].items()


def _is_moment(name: Syntax, bracket: Syntax) -> bool:
    base, below, _ = scripts(name)
    if bracket.kind != "bracket" or (below is not None and below.kind in ("relation", "run")):
        return False
    return base.is_a("operator", "var", "cov") or base.is_a("name", *EXPECTATIONS, r"\mathbb{V}")


def _values(tree: Syntax, *, within_moments: bool = True) -> dict[str, Syntax]:
    """The symbols that stand as values, by name."""
    tree = tree.bare
    if (found := head(tree)) and not found.arguments:
        lone = tree.parts[0] if found.squared else tree
        return dict.fromkeys(subjects(lone) if variables(lone) else (), lone)
    parts = list(tree.parts)
    if tree.kind in ("sub", "sup"):
        parts = parts[:1]
    elif tree.is_a("bracket", "<") and not within_moments:
        parts = []
    elif tree.kind == "run":
        for at in reversed(range(len(parts) - 1)):
            if at + 1 == len(parts):
                continue
            if _is_moment(parts[at], scripts(parts[at + 1]).base):
                del parts[at : at + 1 + (not within_moments)]
            elif parts[at].is_a("name", *PROBABILITIES, "f", "g", "h", r"\phi") and parts[at + 1].kind == "bracket":
                del parts[at]
    return {name: lone for part in parts for name, lone in _values(part, within_moments=within_moments).items()}


def lone_names(tree: Syntax) -> Iterator[str]:
    """The x of E[x]."""
    return (name for body in averaged(tree) if (found := head(body)) and not found.arguments for name in subjects(body))


def in_lower_case(trees: Sequence[Syntax], context: Context) -> dict[str, str]:
    """The random variables X whose moments are written here with their value x."""
    inside = variables(*(body for tree in trees for body in averaged(tree)))
    return {
        name.upper(): name
        for name in inside
        if name.islower()
        and name.upper() not in inside
        and context.introduces(name.upper(), "law")
        and not context.introduces(name, "law", "definition")
    }


def unstated_randomness(
    trees: Sequence[Syntax], entries: Sequence[Entry], constants: Collection[str], elsewhere: Collection[str]
) -> tuple[Fact, ...]:
    """What must be random for the moments in `trees` to mean something. `elsewhere` stand alone under other moments."""
    definitions = [entry.fact.subjects[0].parts for entry in entries if entry.fact.role == "definition"]
    hypotheses = [entry.trees[0] for entry in entries if entry.kind == "hypothesis"]
    bodies = [body for tree in (*trees, *hypotheses, *(body for _, body in definitions)) for body in averaged(tree)]
    if not bodies:
        return ()
    meanings = {name: body for left, body in definitions for name in subjects(left)}
    laws = [entry for entry in entries if entry.kind == "law"]
    outcomes = [found.arguments[0] for left, _ in definitions if (found := head(left)) and found.name in PROBABILITIES
                and found.arguments and not laws]  # fmt: skip
    random = {name for entry in laws for name in entry.subjects}.union(*map(subjects, outcomes))
    closed = {*random, *constants, *(name for entry in laws for name in entry.mentions)}

    def opened(tree: Syntax) -> dict[str, Syntax]:
        found, waiting = {}, [tree]
        while waiting:
            for name, lone in _values(waiting.pop()).items():
                if name not in found:
                    found[name] = lone
                    waiting += [meanings[name]] if name in meanings else []
        return {name: lone for name, lone in found.items() if name not in meanings or name in random}

    outside = {name for tree in trees for name in _values(tree, within_moments=False)}
    insides = sorted(map(opened, bodies), key=len)
    described = {name for tree in hypotheses for name in lone_names(tree)}
    needed = {
        name: lone
        for inside in insides
        for name, lone in inside.items()
        if name in elsewhere or name in described or name.startswith(_NOISY)
    }
    for inside in insides:
        if not any(name in random or name in needed for name in inside):
            needed |= {name: lone for name, lone in inside.items() if name not in outside}
    return tuple(
        Fact("random", (lone,), f"`{name}` is taken to be random")
        for name, lone in needed.items()
        if name not in closed
    )


def common_average(trees: Sequence[Syntax]) -> tuple[Syntax, tuple[Syntax, ...]] | None:
    """The subscript that every mean in the trees has, and the variables that it averages over."""
    parts = [part for tree in trees for part in tree.walk()]
    marked = [each for part in parts if part.kind == "sub" and _is_mean((each := scripts(part)).base)]
    belows = {each.below for each in marked}
    if len(belows) != 1 or len(marked) < sum(part.is_a("name", *EXPECTATIONS) for part in parts):
        return None
    below = belows.pop()
    assert below is not None
    if below.is_a("relation", "~"):
        return below, below.parts[0].items()
    # For E_q, they are those of the q(z) within.
    within = (Syntax("run", "", pair) for part in parts if part.kind == "run" for pair in pairwise(part.parts))
    calls = (call for each in (below, *within) if (call := head(each)) and call.arguments)
    density = next((call for call in calls if call.whole == getattr(head(below), "whole", None)), None)
    if density is None or density.name not in PROBABILITIES:
        return None
    outcomes = density.arguments[: density.bar]
    return (below, outcomes) if all(map(subjects, outcomes)) else None


def _is_mean(base: Syntax) -> bool:
    return base.is_a("bracket", "<") or base.is_a("name", *EXPECTATIONS)
