"""Declarations and hypotheses in words: the same sentences that the checker reads in a document."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from derivations import terms as t
from derivations.terms import latex

from .declaration import Context, Declaration

_SET = re.compile(r"Let \$([^$]+)\$ be a finite set\.")
_PLACED = re.compile(r"Let \$([^$=]+?) ((?:\\in|>|:) [^$]+)\$( be (?!random|i\.i\.d)[a-z ,-]+)?\.")


def phrase(statement: t.Statement) -> str:
    """The statement as a clause, with its mathematics between dollar signs."""
    match statement:
        case t.HasProperty(term, name):
            return f"${latex(term)}$ is {name}"
        case t.FunctionHas(function, name, constant):
            return f"${function.name}$ is {f'${latex(constant)}$-' if constant else ''}{name}"
        case t.Independent(parts, given):
            return f"{_joined([f'${latex(part)}$' for part in parts])} are independent{_conditional(given)}"
        case t.ForAll(variables, inner):
            runs = groupby(variables, lambda each: each.domain)
            ranges = [rf"${', '.join(map(latex, run))} \in {latex(domain)}$" for domain, run in runs]
            return f"{phrase(inner)} for all {_joined(ranges)}"
        case t.Random(variable, None, mean, covariance, members, given):
            spread = "variance" if t.shape_of(variable).is_scalar else "covariance"
            moments = [f"{name} ${latex(it)}$" for name, it in (("mean", mean), (spread, covariance)) if it is not None]
            kind = {"iid": "i.i.d.", "independent": "independent", "unrelated": "random"}[members]
            return f"${latex(variable)}$ is {kind}{' with ' if moments else ''}{_joined(moments)}{_conditional(given)}"
    return f"${latex(statement)}$"


def sentence(declaration: Declaration) -> str:
    symbol = declaration.symbols[0]
    if isinstance(symbol, t.FiniteSet):
        return f"Let ${symbol.name}$ be a finite set{f' with {symbol.size} elements' if symbol.size else ''}."
    if declaration.definition is not None:
        return f"Define ${latex(declaration.definition)}$."
    for statement in declaration.statements:
        if isinstance(statement, t.Random):
            return _random(declaration, statement)
        if isinstance(statement, t.MassFunction):
            return _mass_function(symbol, statement)
    return _plain(declaration, symbol)


def run_together(sentences: Iterable[str]) -> tuple[str, ...]:
    """Neighbouring sentences that say the same of their symbols, as one: `Let $a, b > 0$ and $c > 1$.`"""
    found: list[str] = []
    for predicate, run in groupby(sentences, _predicate):
        if predicate is None:
            found += run
        elif predicate == "a finite set":
            names = [f"${match[1]}$" for each in run if (match := _SET.fullmatch(each))]
            found.append(f"Let {_joined(names)} be {'finite sets' if len(names) > 1 else predicate}.")
        else:
            parts = [(match[1], match[2]) for each in run if (match := _PLACED.fullmatch(each))]
            alike = groupby(parts, lambda part: (part[1], part[0] if r"\dots" in part[0] else ""))
            clauses = [f"${', '.join(name for name, _ in each)} {place}$" for (place, _), each in alike]
            found.append(f"Let {_joined(clauses)}{predicate}.")
    return tuple(found)


def _predicate(sentence: str) -> str | None:
    if match := _PLACED.fullmatch(sentence):
        return match[3] or ""
    return "a finite set" if _SET.fullmatch(sentence) else None


@lru_cache(maxsize=1024)
def _givens(declaration: Declaration) -> tuple[t.Given, ...]:
    return tuple(
        t.Given(each, f"the definition of {each.symbol.name}" if isinstance(each, t.Definition) else label(each))
        for each in declaration.statements
    )


def givens_of(context: Context) -> tuple[t.Given, ...]:
    return tuple(given for declaration in context for given in _givens(declaration))


def label(statement: t.Statement) -> str:
    return phrase(statement).replace("$", "")


def _joined(parts: list[str]) -> str:
    return " and ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def _conditional(given: tuple[t.Term, ...]) -> str:
    return f" given {_joined([f'${latex(each)}$' for each in given])}" if given else ""


def _members(symbol: t.Symbol) -> str | None:
    """`x_1, ..., x_N` for a family, the name for a plain symbol, and nothing for any other function."""
    match symbol.parameters:
        case ():
            return symbol.name
        case (t.Range(first, last),):
            opening = latex(t.Apply(symbol, (first,))) + r", \dots"
            return opening if last == t.INFINITY else f"{opening}, {latex(t.Apply(symbol, (last,)))}"
    return None


def _signature(symbol: t.Symbol) -> str:
    return r" \times ".join(map(latex, symbol.parameters))


def _mapping(symbol: t.Symbol) -> str:
    """A function whose first argument is written as a subscript is a family of functions."""
    first, *rest = symbol.parameters
    if isinstance(first, t.Range) and not isinstance(rest[0], t.Range):
        return f"{_members(replace(symbol, parameters=(first,)))} : {_signature(replace(symbol, parameters=(*rest,)))}"
    return f"{symbol.name} : {_signature(symbol)}"


def _lettered(statement: t.Statement) -> t.Statement:
    """With each bound element called after its set."""
    if not isinstance(statement, t.ForAll):
        return statement
    variables = _elements(statement.variables, t.free_symbols(statement))
    return t.ForAll(
        variables, t.substitute(statement.statement, dict(zip(statement.variables, variables, strict=True)))
    )


def _elements(variables: Iterable[t.Symbol], others: tuple[t.Symbol, ...]) -> tuple[t.Symbol, ...]:
    made: list[t.Symbol] = []
    for symbol in variables:
        domain = symbol.domain
        letter = re.fullmatch(r"(?:\\math\w+\{)?([A-Z])\}?", domain.name) if isinstance(domain, t.FiniteSet) else None
        made.append(t.fresh(replace(symbol, name=letter[1].lower()) if letter else symbol, (*others, *made)))
    return tuple(made)


def _plain(declaration: Declaration, symbol: t.Symbol) -> str:
    facts = [each.statement if isinstance(each, t.ForAll) else each for each in declaration.statements]
    bounds = [each for each in facts if isinstance(each, t.Relation)]
    properties = [each.property for each in facts if isinstance(each, t.HasProperty)]
    being = f" be {_joined(list(properties))}" if properties else ""
    subject = _members(symbol)
    if subject is None:
        if [t.latex_sides(each)[1:] for each in bounds] == [(">", "0")]:
            being, bounds = " be positive", []
        text = rf"Let ${_mapping(symbol)} \to {latex(symbol.domain)}${being}."
        return text + "".join(f" Assume {phrase(_lettered(each))}." for each in declaration.statements if bounds)
    if bounds and symbol.domain == t.SCALAR:
        _, sign, bound = t.latex_sides(bounds[0])
        return f"Let ${subject} {sign} {bound}$." + "".join(f" Assume {phrase(each)}." for each in bounds[1:])
    for columns in declaration.symbols[1:]:
        if isinstance(columns, t.Symbol):
            subject += f" = ({_members(columns)})"
    return rf"Let ${subject} \in {latex(symbol.domain)}${being}."


def _random(declaration: Declaration, random: t.Random) -> str:
    symbols = [each for each in declaration.symbols if isinstance(each, t.Symbol)]
    spaces = [rf"${_members(each) or each.name} \in {latex(each.domain)}$" for each in symbols]
    if random.law is None:
        text = f"Let {spaces[0]} be {phrase(random).removeprefix(f'${latex(random.variable)}$ is ')}"
        if random.members == "independent":
            text = text.replace("independent with", f"independent, where ${latex(random.variable)}$ has")
        return text if text.endswith(".") else text + "."
    if random.members == "iid":
        return rf"Let ${_members(symbols[0])} \sim {latex(random.law)}$ be i.i.d." + (
            f"{_conditional(random.given)}." if random.given else ""
        )
    if random.members == "independent":
        return f"Let {spaces[0]} be independent, with ${latex(random)}$."
    return (f"Let {_joined(spaces)}. " if len(symbols) > 1 else "") + f"Let ${latex(random)}$."


def _mass_function(symbol: t.Symbol, mass: t.MassFunction) -> str:
    if len(symbol.parameters) == 1:
        return f"Let ${symbol.name}$ be a positive probability mass function on ${_signature(symbol)}$."
    arguments = _elements([t.Symbol("s", domain) for domain in symbol.parameters], (symbol,))
    kind = "joint" if len(mass.positions) == len(arguments) else "conditional"
    call = latex(t.Apply(symbol, arguments))
    return f"Let ${call}$ be a positive {kind} probability mass function on ${_signature(symbol)}$."
