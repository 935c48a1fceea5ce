"""What can be told about names from syntax alone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..formula import Syntax

BINDERS = ("sum", "prod", "max", "min", "argmax", "argmin")
PROBABILITIES = ("p", "P", "q", "Q", r"\mathrm{p}", r"\mathrm{P}", r"\mathrm{q}", r"\mathrm{Pr}", r"\mathbb{P}")
EXPECTATIONS = (r"\mathbb{E}", r"\mathrm{E}", "E", r"\mathbf{E}")
TRANSPOSES = ("T", r"\top", r"\mathrm{T}", r"\mathbf{T}", r"\mathrm{t}")
IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{Id}")
FUNCTION_LETTERS = ("f", "g", "h", "O", "o", r"\sigma", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\ell")
STARS = ("*", r"\ast")
DIFFERENTIALS = ("d", r"\mathrm{d}")
NOT_NAMES = (r"\infty", r"\top", r"\mathrm{T}", r"\mathrm{d}", r"\mathrm{const}", r"\mathbb{R}", r"\mathbb{N}", ":")
_ACCENTED = re.compile(r"\\(?:hat|tilde|check)\{(.*)\}")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol)\{([^{}]*)\}")
_KEYED = re.compile(r"\{(.*?)\}\^\{(.*?)=?\}")
_NESTED = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*"
_KEYED_CALL = re.compile(rf"(?<![\w}}])\{{({_NESTED})\}}\^\{{{_NESTED}\}}(?=\(|\\left\(|_)")
_CLOSING = {"(": ")", "[": "]", r"\{": r"\}", "<": r"\rangle", "|": "|", "||": r"\|"}


class Scripted(NamedTuple):
    base: Syntax
    below: Syntax | None
    above: Syntax | None


def scripts(tree: Syntax) -> Scripted:
    tree, below, above = tree.bare, None, None
    if tree.kind == "sup":
        tree, above = tree.parts[0].bare, tree.parts[1].bare
    if tree.kind == "sub":
        tree, below = tree.parts[0].bare, tree.parts[1].bare
    return Scripted(tree, below, above)


def spelled(tree: Syntax) -> str:
    """One spelling of a tree, in LaTeX, for a symbol that is named by all of it."""
    tree = tree.bare
    parts = [spelled(part) for part in tree.parts]
    match tree.kind:
        case "sub" | "sup":
            return (
                parts[0]
                + ("_" if tree.kind == "sub" else "^")
                + (parts[1] if len(parts[1]) == 1 else f"{{{parts[1]}}}")
            )
        case "run":
            return "".join(part + " " * (part[:1] == "\\" and part[-1].isalpha()) for part in parts).strip()
        case "add":
            return "+".join(parts).replace("+-", "-")
        case "neg":
            return "-" + parts[0]
        case "prime":
            return parts[0] + "'"
        case "bracket":
            return {"<": r"\langle ", "||": r"\|"}.get(tree.text, tree.text) + parts[0] + _CLOSING.get(tree.text, "")
        case "list":
            return ",".join(parts)
        case "given" | "relation":
            return f" {tree.text} ".join(parts)
        case "dots":
            return r"\dots"
        case "times":
            return r" \cdot " if tree.text == "*" else tree.text
        case "name" if tree.text in STARS:
            return "*"
    return tree.text if not parts else f"\\{tree.kind}" + "".join(f"{{{part}}}" for part in parts)


def as_written(name: str) -> str:
    """p(y|x), for the symbol that is named after its arguments to tell it from the other densities."""
    keyed = _KEYED.fullmatch(name)
    return name if keyed is None else keyed[1] if keyed[2] == "*" else f"{keyed[1]}({keyed[2]})"


def plainly(latex: str) -> str:
    """Printed terms, without the marks that tell one density from another."""
    return _KEYED_CALL.sub(r"\1", latex)


def is_word(name: str) -> bool:
    return name.startswith(r"\mathrm{") and len(name) > len(r"\mathrm{x}")


def is_bold(name: str) -> bool:
    return bool(_BOLD.search(name))


def is_capital(name: str) -> bool:
    letters = re.sub(r"\\(?:math\w+|boldsymbol|hat|bar|tilde|check)|[{}\\]", "", name)
    return letters[:1].isupper() and not is_word(name)


def stem(name: str) -> str:
    """The variable of which this is an estimate or another value: x for x', x^* and \\hat{x}."""
    name = name.replace("^*", "").rstrip("'")
    return accented[1] if (accented := _ACCENTED.fullmatch(name)) else name


def raised_index(above: Syntax | None) -> Syntax | None:
    """The i of x^{(i)}."""
    if above is None or not above.is_a("bracket", "(", "["):
        return None
    inner = above.parts[0].bare
    return inner if inner.kind in ("name", "number") or (inner.kind == "add" and len(inner.parts) == 2) else None


def plain_name(tree: Syntax) -> str | None:
    """The name, if the tree is a letter with nothing but primes, a star or a word above it."""
    tree = tree.bare
    if tree.kind == "name":
        return tree.text
    if tree.kind == "prime" and (name := plain_name(tree.parts[0])):
        return name + "'"
    if tree.kind == "sup" and is_mark(tree.parts[1]) and plain_name(tree.parts[0]):
        return spelled(tree)
    return None


def is_mark(above: Syntax) -> bool:
    above = above.bare
    if above.kind == "run":
        return spelled(above) in ("new", "old")
    return above.kind == "name" and (above.text in STARS or is_word(above.text))


def index_parts(below: Syntax) -> tuple[Syntax, ...]:
    """The i and j of A_{ij} and of A_{i, j}."""
    below = below.bare
    if below.kind == "run" and all(plain_name(part) or part.kind == "number" for part in below.parts):
        return below.parts
    return below.items()


def arguments_in(tree: Syntax) -> tuple[tuple[Syntax, ...], int | None]:
    """The arguments between a call's brackets, and the position of the first one after a bar or a semicolon."""
    tree = tree.bare
    if tree.kind != "given":
        return tree.items(), None
    before = tree.parts[0].items()
    return before + arguments_in(tree.parts[1])[0], len(before)


class Head(NamedTuple):
    """A lone name, member or call: what may stand on the left of a definition."""

    name: str  # without subscripts
    whole: str  # with them
    indices: tuple[Syntax, ...] = ()
    arguments: tuple[Syntax, ...] = ()
    bar: int | None = None
    squared: bool = False

    @property
    def key(self) -> str:
        """Tells p(x) from p(y | x), as a density is chosen by the names of its arguments."""
        names = [argument_key(argument) for argument in self.arguments]
        return ",".join(names) if self.bar is None else ",".join(names[: self.bar]) + "|" + ",".join(names[self.bar :])


def argument_key(argument: Syntax) -> str:
    found = head(argument)
    if found is None or found.arguments:
        return spelled(argument)
    is_member = any((plain_name(index) or "").rstrip("'") in tuple("ijklmnt") for index in found.indices)
    return stem(found.name) + ("_i" if is_member else found.whole[len(found.name) :])


@lru_cache(maxsize=4096)
def head(tree: Syntax) -> Head | None:
    tree = tree.bare
    if tree.kind == "run":
        if len(tree.parts) != 2 or not tree.parts[1].bare.is_a("bracket", "(", "["):
            return None
        callee = head(tree.parts[0])
        if callee is None or callee.squared or callee.arguments or callee.name in EXPECTATIONS[:2]:
            return None
        arguments, bar = arguments_in(tree.parts[1].bare.parts[0])
        return callee._replace(arguments=arguments, bar=bar)
    if name := plain_name(tree):
        return None if name in NOT_NAMES else Head(name, name)
    base, below, above = scripts(tree)
    if (name := plain_name(base)) is None:
        return None
    squared = above is not None and above.is_a("number", "2")
    raised = raised_index(above)
    if above is not None and is_mark(above):
        name += "^" + (f"{{{spelled(above)}}}" if len(spelled(above)) > 1 else spelled(above))
    elif above is not None and not squared and raised is None:
        return None
    whole = name if below is None else spelled(Syntax("sub", "", (Syntax("name", name), below)))
    if raised is not None:
        whole += f"^{{({spelled(raised)})}}"
    indices = (() if raised is None else (raised,)) + (() if below is None else index_parts(below))
    return Head(name, whole, indices, squared=squared)


def bound_by(binder: Syntax) -> tuple[str, ...]:
    """The names that \\sum_{i=1}, \\sum_{x \\in S}, \\max_{a, b} or E_{x \\sim p} bind."""
    base, below, _ = scripts(binder)
    if below is None:
        return ()
    if base.is_a("name", *EXPECTATIONS) or base.is_a("operator", "var", "cov"):
        below = below.parts[0].items()[0] if below.kind == "given" else below
        return (name,) if below.is_a("relation", "~") and (name := plain_name(below.parts[0])) else ()
    if not base.is_a("operator", *BINDERS):
        return ()
    found: list[str] = []
    for item in below.items():
        if item.kind == "relation" and item.parts[0].kind == "relation":
            item = item.parts[0].parts[1]  # 1 <= i <= n
        variable = item.parts[0] if item.kind == "relation" else item
        found += [each.whole for part in index_parts(variable) if (each := head(part))]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=8192)
def names(tree: Syntax) -> tuple[str, ...]:
    """The free names. x_i gives x, x_i and i, since only a scope can tell a member from a name."""
    if tree.kind == "run":
        return _names_in_run(tree.parts)
    if tree.kind == "brace":
        return names(tree.parts[0])
    found = [name for part in tree.parts for name in names(part)]
    if (lone := head(tree)) is not None:
        found = [lone.name, lone.whole, *found]
    elif tree.kind == "sup" and tree.parts[1].bare.is_a("name", "T"):
        found = list(names(tree.parts[0])) + ["T"] * (scripts(tree).base.kind == "operator")
    return tuple(dict.fromkeys(found))


def _names_in_run(factors: Sequence[Syntax]) -> tuple[str, ...]:
    found: list[str] = []
    bound: set[str] = set()
    for factor in factors:
        # The variable of a maximum is a declared symbol, and what is said of it still matters.
        if not scripts(factor).base.is_a("operator", "max", "min", "argmax", "argmin"):
            bound.update(bound_by(factor))
        found += [name for name in names(factor) if name not in bound]
    return tuple(dict.fromkeys(found))
