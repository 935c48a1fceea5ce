"""Sums, products, integrals and extrema: what they bind, over what, and how far they reach."""

from collections.abc import Sequence
from fractions import Fraction

from derivations import terms as t

from ..formula import Syntax, joined
from . import symbols
from .dots import has_dots
from .drafts import OPEN
from .names import DIFFERENTIALS, bound_by, head, index_parts, names, plain_name, scripts, spelled
from .reader import Reader, unread

_WHOLE_LINE = t.Neg(t.INFINITY), t.INFINITY


def with_wide_scopes(reader: Reader, terms: Sequence[Syntax]) -> list[Syntax]:
    """A sum reaches across + and - to the last term that uses its index, and an integral to its differential."""
    merged: list[Syntax] = []
    position = 0
    while position < len(terms):
        term = terms[position]
        factors = (term.parts[0] if term.kind == "neg" else term).items("run")
        at, last = _reach(reader, factors, terms[position + 1 :])
        if last:
            later = list(terms[position + 1 : position + 1 + last])
            after: Sequence[Syntax] = ()
            if scripts(factors[at]).base.text == "int":
                later[-1], after = _before_differential(later[-1])
            inside = Syntax("bracket", "(", (joined("add", [joined("run", factors[at + 1 :]), *later]),))
            widened = Syntax("run", "", (*factors[: at + 1], inside, *after), term.start, later[-1].end)
            term = joined("neg", (widened,)) if term.kind == "neg" else widened
        merged.append(term)
        position += 1 + last
    return merged


def _reach(reader: Reader, factors: Sequence[Syntax], later: Sequence[Syntax]) -> tuple[int, int]:
    """The first binder among the factors that reaches into later terms, and into how many."""
    for at, factor in enumerate(factors[:-1]):
        operator = scripts(factor).base
        if operator.is_a("operator", "int") and _differential(factors[at + 1 :]) is None:
            closing = (count for count, term in enumerate(later, 1) if _differential(_factors(term)))
            return at, next(closing, 0)
        indices = set(bound_by(factor)) - set(reader.bound) if operator.is_a("operator", "sum", "prod") else set()
        if using := [count for count, term in enumerate(later, 1) if indices.intersection(names(term))]:
            return (0, 0) if reader.otherwise("with the sum ending at the first plus or minus") else (at, using[-1])
        if operator.kind == "operator" and operator.text in ("max", "min", "argmax", "argmin") and later:
            variables = set(bound_by(factor))
            using = [count for count, term in enumerate(later, 1) if variables.intersection(names(term))]
            if operator.text.startswith("arg") or factors[at - 1].is_a("operator", "arg"):
                return at, len(later)
            return at, max(using, default=0)
    return 0, 0


def _factors(term: Syntax) -> tuple[Syntax, ...]:
    return (term.parts[0] if term.kind == "neg" else term).items("run")


def _before_differential(term: Syntax) -> tuple[Syntax, Sequence[Syntax]]:
    factors = _factors(term)
    at = _differential(factors)
    body = joined("run", factors[:at])
    return joined("neg", (body,)) if term.kind == "neg" else body, factors[at:]


def _differential(factors: Sequence[Syntax]) -> int | None:
    """Where the dx stands that closes an integral opened just before these factors."""
    candidates = [
        at for at in range(len(factors) - 1) if factors[at].is_a("name", *DIFFERENTIALS) and head(factors[at + 1])
    ]
    inner = 0
    for at, factor in enumerate(factors):
        inner += scripts(factor).base.is_a("operator", "int")
        # A size d may stand in the integrand: a differential is last, or has only another or a sign after it.
        after = factors[at + 2] if at + 2 < len(factors) else None
        closes = after is None or after.kind == "times" or at + 2 in candidates
        if at in candidates and (
            closes or factor.text != "d" or at == candidates[-1] or scripts(after or factor).base.kind == "operator"
        ):
            if not inner:
                return at
            inner -= 1
    return None


def domain(reader: Reader, tree: Syntax) -> t.Domain:
    """What stands after \\in."""
    tree = tree.bare
    base, _, above = scripts(tree)
    if base.is_a("name", r"\mathbb{R}", r"\mathbf{R}", r"\mathrm{R}", r"\mathcal{R}") or (
        base.is_a("name", "R") and above
    ):
        if above is None or above.is_a("name", "+"):
            return t.SCALAR
        return t.shape(*symbols.dimensions(reader, above))
    if tree.is_a("name", r"\mathbb{N}"):
        return t.NATURALS
    if tree.is_a("bracket", r"\{") or tree.kind == "list":
        return integers(reader, tree.parts[0].items() if tree.kind == "bracket" else tree.parts)
    if tree.is_a("bracket", "[") and head(tree.parts[0]):
        return t.Range(t.ONE, reader.term(tree.parts[0]))
    lone = head(tree)
    if lone is None or lone.arguments or lone.name.startswith(r"\mathbb") or set(names(tree)) & set(reader.bound):
        raise unread("this set is not read", tree)
    return reader.scope.finite_set(lone.whole)


def integers(reader: Reader, items: Sequence[Syntax]) -> t.Range:
    """1, 2, ..., n, or 0, 1."""
    shown = [item.bare for item in (items[:-2] if has_dots(items[-2:-1]) else items)]
    if shown and all(item.kind == "number" and item.text.isdigit() for item in shown):
        first = int(shown[0].text)
        if [int(item.text) for item in shown] == list(range(first, first + len(shown))):
            return t.Range(t.number(first), limit(reader, items[-1]))
    raise unread("only a set of consecutive integers is read", joined("list", tuple(items)))


def limit(reader: Reader, tree: Syntax) -> t.Term:
    return t.Number(Fraction(0)) if tree.bare.is_a("number", "0") else reader.term(tree)


def index_without_limits(reader: Reader, name: str) -> t.Symbol:
    scope = reader.scope
    known = scope.values.get(name)
    if known is not None and not isinstance(known.domain, t.Shape) and known.domain != t.NATURALS:
        return known
    if name in scope.random or (known is not None and known.domain != OPEN and known.domain != t.SCALAR):
        raise unread(f"the values over which `{name}` is summed are not known", Syntax("empty"))
    return t.Symbol(name, scope.ranges.get(name) or t.Range(t.ONE, reader.unknown(name)))


def indexed(reader: Reader, operator: Syntax, factors: Sequence[Syntax]) -> t.Term:
    base, below, above = scripts(operator)
    if not factors:
        raise unread("a sum or a product stands without its terms", operator)
    body = joined("run", tuple(factors))
    if below is None:
        free = [name for name in names(body) if reader.scope.is_index(name) and name not in reader.bound]
        if len(free) != 1:
            raise unread("the index of this sum or product is not clear", operator)
        below = Syntax("name", free[0])
    build = t.Sum if base.text == "sum" else t.Product

    def nested(pending: list[tuple[str, list[Syntax]]]) -> t.Term:
        if not pending:
            return reader.term(body)
        index, skip = _index(reader, *pending[0], above)
        with reader.binding({index.name: index}):
            return build(index, nested(pending[1:]), skip)

    return nested(list(_conditions(below).items()))


def _conditions(below: Syntax) -> dict[str, list[Syntax]]:
    """Each index under a sum, with the relations that confine it."""
    found: dict[str, list[Syntax]] = {}
    waiting: list[str] = []
    for item in below.items():
        relations = [item] if item.kind == "relation" else []
        if relations and item.parts[0].kind == "relation":
            lower, middle = item.parts[0].parts
            flipped = {"<=": ">=", "<": ">"}.get(item.parts[0].text, item.parts[0].text)
            relations = [
                Syntax("relation", flipped, (middle, lower)),
                Syntax("relation", item.text, (middle, item.parts[1])),
            ]
        for part in index_parts(relations[0].parts[0] if relations else item):
            lone = head(part)
            if lone is None or lone.arguments or lone.squared:
                raise unread("the range of this sum or product is not read", below)
            waiting.append(lone.whole)
            found.setdefault(lone.whole, [])
        if relations:
            for name in waiting if relations[0].text in ("=", "in") else waiting[-1:]:
                found[name] += relations
            waiting = []
    return found


def _index(
    reader: Reader, name: str, conditions: list[Syntax], above: Syntax | None
) -> tuple[t.Symbol, tuple[t.Term, ...]]:
    first, last = None, None if above is None else limit(reader, above)
    over: t.Domain | None = None
    skip = []
    for condition in conditions:
        bound = condition.parts[1]
        if condition.text == "in":
            over = domain(reader, bound)
        elif condition.text == "!=":
            skip.append(limit(reader, bound))
        elif condition.text in ("=", ">=", ">"):
            first = t.add(limit(reader, bound), t.ONE) if condition.text == ">" else limit(reader, bound)
        elif condition.text in ("<=", "<"):
            last = t.subtract(limit(reader, bound), t.ONE) if condition.text == "<" else limit(reader, bound)
        else:
            raise unread("the range of this sum or product is not read", condition)
    if isinstance(over, t.Shape):
        raise unread("a sum over real numbers is not read", conditions[0])
    if over is None and last is not None:
        over = t.Range(first or t.ONE, last)
    elif over is None and first is not None:
        raise unread("the upper limit of this sum or product is missing", conditions[0])
    if any(each.name == name for part in (*skip, *([over] if over else [])) for each in t.free_symbols(part)):
        raise unread(f"`{name}` stands in its own limits", conditions[0] if conditions else above or Syntax("empty"))
    return t.Symbol(name, over) if over else index_without_limits(reader, name), tuple(skip)


def integral(reader: Reader, operator: Syntax, factors: Sequence[Syntax]) -> tuple[t.Term, Sequence[Syntax]]:
    _, below, above = scripts(operator)
    at = _differential(factors)
    if at is None or (lone := head(factors[at + 1])) is None:
        raise unread("this integral has no differential that is read", operator)
    space = None if above or below is None or not spelled(below).startswith(r"\mathbb{R}") else domain(reader, below)
    if below is not None and above is not None:
        lower, upper, space = limit(reader, below), limit(reader, above), t.SCALAR
    elif space or below is None or spelled(below) == lone.whole:
        lower, upper = _WHOLE_LINE
        if not space and lone.whole in reader.scope.bounded:
            raise unread(f"the limits of the integral over `{lone.whole}` are not written", operator)
    else:
        raise unread("the domain of this integral is not read", operator)
    if lone.squared:
        raise unread("an integral over a square is not read", factors[at + 1])
    declared = reader.scope.values.get(lone.whole, t.Symbol(lone.whole, OPEN)).domain
    variable = t.Symbol(lone.whole, space or (declared if isinstance(declared, t.Shape) else t.SCALAR))
    with reader.binding({lone.whole: variable}):
        body = reader.term(joined("run", tuple(factors[:at]))) if at else t.ONE
    return t.Integral(variable, body, lower, upper), factors[at + 2 :]


def extremum(reader: Reader, name: str, below: Syntax | None, operator: Syntax, factors: Sequence[Syntax]) -> t.Term:
    if below is None or not factors:
        raise unread("a maximum or minimum is read only of two numbers, or over a named variable", operator)
    variables: list[t.Symbol] = []
    for item in below.items():
        letter = plain_name(item.parts[0] if item.is_a("relation", "in") else item)
        if item.is_a("relation", "in") and letter:
            over = domain(reader, item.parts[1])
            known = reader.scope.value(letter)
            variables.append(known if isinstance(over, t.Shape) and known.domain != OPEN else t.Symbol(letter, over))
        elif letter in reader.scope.tuples:
            variables += [_symbol(reader, part) for part in reader.scope.tuples[letter]]
        else:
            variables.append(_symbol(reader, item))
    with reader.binding({each.name: each for each in variables}):
        body = reader.term(joined("run", tuple(factors)))
    build = t.ArgExtremum if name.startswith("arg") else t.Extremum
    return build("max" if name.endswith("max") else "min", tuple(variables), body)


def _symbol(reader: Reader, tree: Syntax) -> t.Symbol:
    variable, lone = symbols.variable(reader, tree), head(tree)
    if not isinstance(variable, t.Symbol) or (lone and lone.squared and lone.whole not in reader.scope.squares):
        raise unread("a maximum or minimum is read only over a symbol", tree)
    return variable
