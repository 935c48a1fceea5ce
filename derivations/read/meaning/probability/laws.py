"""The named laws."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax
from ..drafting.reader import Reader, unread
from ..names import Head, head

_SPELLINGS: dict[t.LawName, str] = {
    "normal": "N Normal Norm Gaussian",
    "bernoulli": "Bern Bernoulli Ber",
    "binomial": "Bin Binomial Binom",
    "poisson": "Poisson Poiss Pois Poi",
    "exponential": "Exp Exponential",
    "gamma": "Gamma Gam Ga",
    "beta": "Beta Bet",
    "uniform": "U Uniform Unif",
}
LAWS: dict[str, t.LawName] = {rf"\mathrm{{{word}}}": law for law, words in _SPELLINGS.items() for word in words.split()}
LAWS |= {"N": "normal", r"\mathcal{N}": "normal", r"\mathcal{U}": "uniform"}


def law(reader: Reader, tree: Syntax) -> t.Law:
    found = head(tree)
    if found is None or found.name not in LAWS or not found.arguments:
        raise unread("this distribution is not one that is read", tree)
    return law_of(reader, found, found.arguments[found.bar or 0 :], tree)


def law_of(reader: Reader, found: Head, parameters: Sequence[Syntax], tree: Syntax) -> t.Law:
    name = LAWS[found.name]
    if len(parameters) != (1 if name in ("bernoulli", "poisson", "exponential") else 2):
        raise unread(f"the {name} law is not read with {len(parameters)} parameters", tree)
    return t.Law(name, tuple(map(reader.term, parameters)))


def is_law(tree: Syntax) -> bool:
    found = head(tree)
    return found is not None and found.name in LAWS and found.bar is None and len(found.arguments) > (found.name == "N")
