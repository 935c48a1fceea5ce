"""What is known about a symbol. Every expression carries the declarations of its symbols, so it stands on its own."""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import sympy

from derivations import terms as t

Named = t.Symbol | t.FiniteSet


@dataclass(frozen=True)
class Declaration:
    """Introduces `symbols`, which the script spelt as `names`. One joint law introduces several."""

    symbols: tuple[Named, ...]
    names: tuple[str, ...] = field(compare=False)
    statements: tuple[t.Statement, ...] = ()
    is_index: bool = False
    stock: sympy.Basic | None = field(default=None, compare=False)  # the SymPy symbol that it was made from

    @cached_property
    def mentions(self) -> tuple[Named, ...]:
        return mentioned(*self.symbols, *self.statements)

    @property
    def definition(self) -> t.Definition | None:
        first = self.statements[0] if self.statements else None
        return first if isinstance(first, t.Definition) and first.symbol == self.symbols[0] else None


Context = tuple[Declaration, ...]


def latex_name(name: str) -> str:
    """SymPy's spelling: `mu`, `Sigma_aa`, `xbar`, `sigma^2`. A name with a backslash or a brace is LaTeX already."""
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f"a symbol needs a name, not {name!r}")
    if "\\" in name or "{" in name:
        return name
    spelt: str = sympy.latex(sympy.Symbol(name))
    return re.sub(r"([_^])\{(\w)\}", r"\1\2", spelt)


def keyword_name(name: str) -> str:
    """The name as a keyword argument: `sigma2` for `sigma^2`, `lambda_` for `lambda`."""
    word = re.sub(r"\W", "", name.replace("'", "_prime"))
    return word + "_" if keyword.iskeyword(word) else word


def keywords(context: Context) -> dict[Named, str]:
    return {
        symbol: keyword_name(name) for each in context for symbol, name in zip(each.symbols, each.names, strict=True)
    }


def mentioned(*trees: t.Node) -> tuple[Named, ...]:
    """Every symbol and finite set in the trees, or in the domains of their symbols."""
    return tuple(dict.fromkeys(name for tree in trees for name in _mentioned(tree)))


@lru_cache(maxsize=16384)
def _mentioned(tree: t.Node) -> tuple[Named, ...]:
    if isinstance(tree, t.Symbol):
        return (tree, *mentioned(tree.domain, *tree.parameters))
    return (tree,) if isinstance(tree, t.FiniteSet) else mentioned(*t.children(tree))


def clash(*contexts: Context) -> str | None:
    """A name that stands for two things. Indices may share one, as each sum binds its own."""
    owners: dict[str, Declaration] = {}
    for declaration in (each for context in contexts for each in context):
        for symbol in declaration.symbols:
            owner = owners.setdefault(symbol.name, declaration)
            if owner is not declaration and owner != declaration and not (owner.is_index and declaration.is_index):
                return symbol.name
    return None


def merge(*contexts: Context) -> Context:
    if name := clash(*contexts):
        raise ValueError(f"two different symbols are both called `{name}`: rename one")
    return tuple(dict.fromkeys(each for context in contexts for each in context))


def needed(context: Context, *trees: t.Node) -> Context:
    """The declarations on which the trees depend, each after those on which it depends itself."""
    owners = {symbol: each for each in context for symbol in each.symbols}
    seen: set[Declaration] = set()
    ordered: list[Declaration] = []

    def visit(names: Iterable[Named]) -> None:
        for name in names:
            if (owner := owners.get(name)) and owner not in seen:
                seen.add(owner)
                visit(owner.mentions)
                ordered.append(owner)

    visit(mentioned(*trees))
    return tuple(ordered)
