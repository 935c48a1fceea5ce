"""Syntax to terms: sums, powers, brackets and matrices. Runs of factors are in `runs`."""

from collections.abc import Sequence
from fractions import Fraction

from derivations import terms as t

from ..formula import Syntax, joined
from . import binders, probability, runs, symbols
from .dots import Pattern, has_dots, pattern
from .drafts import OPEN, Bars, Listed, Primed, Stacked, TwoNorm
from .names import TRANSPOSES, head, index_parts, is_bold, is_capital, names, plain_name
from .powers import raised
from .reader import Reader, unread
from .scope import Scope


def new_reader(scope: Scope, tag: str, other_way: frozenset[int] = frozenset()) -> Reader:
    return Reader(scope, _term, tag, other_way)


def _term(reader: Reader, tree: Syntax) -> t.Term:
    match tree.kind:
        case "number":
            return symbols.zero(reader) if tree.text == "0" else t.Number(Fraction(tree.text))
        case "name":
            return symbols.value(reader, tree.text, tree)
        case "add":
            return _sum(reader, tree.parts)
        case "neg":
            return t.Neg(reader.term(tree.parts[0]))
        case "run":
            return runs.product(reader, tree.parts)
        case "sub" | "sup" | "prime":
            return _scripted(reader, tree)
        case "frac":
            return runs.product(reader, (tree,))
        case "binom":
            return t.Binomial(*map(reader.term, tree.parts))
        case "sqrt":
            radicand, *degree = map(reader.term, tree.parts)
            return t.Pow(radicand, t.Div(t.ONE, degree[0])) if degree else t.Call("sqrt", radicand)
        case "factorial":
            return t.Call("factorial", reader.term(tree.parts[0]))
        case "bracket":
            return _bracket(reader, tree)
        case "matrix":
            return _matrix(reader, tree)
    causes = {
        "unread": tree.text,
        "empty": "a side is missing",
        "given": "a bar outside any bracket may mean conditioning",
        "dots": "the dots follow no pattern that is read",
        "list": "a list stands where a value should",
        "relation": "an event or a condition stands where a value should",
    }
    raise unread(causes.get(tree.kind, f"`{tree.text}` stands without its argument"), tree)


def _sum(reader: Reader, terms: Sequence[Syntax]) -> t.Term:
    if has_dots(terms):
        return _dotted_sum(reader, terms)
    read = [reader.term(term) for term in binders.with_wide_scopes(reader, terms)]
    return t.Add(tuple(read)) if len(read) > 1 else read[0]


def _dotted_sum(reader: Reader, terms: Sequence[Syntax]) -> t.Term:
    gap = next(at for at, term in enumerate(terms) if term.bare.kind == "dots")
    for start in range(gap):
        if found := pattern(terms[start : gap + 2], tuple(reader.bound)):
            before, after = ([reader.term(term) for term in part] for part in (terms[:start], terms[gap + 2 :]))
            return t.add(*before, t.Sum(*running(reader, found)), *after)
    raise unread("the dots follow no pattern that is read", terms[gap])


def running(reader: Reader, found: Pattern) -> tuple[t.Symbol, t.Term]:
    index = t.Symbol(found.letter, t.Range(t.Number(Fraction(found.first.text)), reader.term(found.last)))
    with reader.binding({found.letter: index}):
        return index, reader.term(found.body)


def _members(reader: Reader, items: Sequence[Syntax]) -> tuple[t.Symbol, t.Term]:
    found = pattern(items, tuple(reader.bound))
    if found is None or found.first.text != "1":
        raise unread("the dots follow no pattern that is read", joined("list", tuple(items)))
    return running(reader, found)


def _scripted(reader: Reader, tree: Syntax) -> t.Term:
    base = tree.parts[0].bare
    if tree.kind == "prime":
        return _primed(reader, tree)
    if tree.kind == "sub" and base.kind in ("name", "number"):
        if constant := symbols.sized_constant(reader, base, tree.parts[1].bare):
            return constant
    lone = head(tree)
    if lone is not None and not lone.squared:
        return symbols.named(reader, lone, tree)
    return _powered(reader, base, tree.parts[1].bare) if tree.kind == "sup" else _subscripted(reader, tree)


def _primed(reader: Reader, tree: Syntax) -> t.Term:
    name, inner = plain_name(tree), plain_name(tree.parts[0])
    if name is None or inner is None:
        return (t.Transpose if head(tree.parts[0]) else Primed)(reader.term(tree.parts[0]))
    if not symbols.is_known_name(reader, tree):
        domain = reader.scope.value(inner).domain
        has_entries = isinstance(domain, t.Shape) and domain != OPEN and not domain.is_scalar
        if has_entries or is_bold(inner) or is_capital(inner):
            if not reader.otherwise(f"with `{name}` as a symbol of its own"):
                return t.Transpose(reader.term(tree.parts[0]))
    return symbols.value(reader, name, tree)


def _subscripted(reader: Reader, tree: Syntax) -> t.Term:
    base, below = tree.parts[0].bare, tree.parts[1].bare
    if base.is_a("bracket", "||"):
        if not below.is_a("name", "F", r"\mathrm{F}") and not below.is_a("number", "2"):
            raise unread("only the Euclidean and Frobenius norms are read", below)
        norm = reader.term(base)
        return TwoNorm(norm) if below.kind == "number" else norm
    if base.is_a("bracket", "<"):
        return probability.moment(reader, "mean", below, base.parts[0])
    if base.is_a("bracket", ".") and below.is_a("relation", "="):
        if isinstance(variable := symbols.variable(reader, below.parts[0]), t.Symbol):
            return t.At(variable, reader.term(base.parts[0]), reader.term(below.parts[1]))
    if base.kind == "matrix" and any(factor.is_a("times", "times") for factor in below.items("run")):
        return reader.term(base)  # its size, as a reminder
    if base.is_a("bracket", "(", "[") or base.kind in ("sub", "sup"):
        indices = index_parts(below)
        if len(indices) == 2 and indices[0].is_a("name", ":"):
            return t.Column(reader.term(base), reader.term(indices[1]))
        if all(index.kind in ("number", "add") or (plain_name(index) or "?")[0].islower() for index in indices):
            return t.Entry(reader.term(base), tuple(map(reader.term, indices)))
    raise unread("this subscript is not read", below)


def _powered(reader: Reader, base: Syntax, above: Syntax) -> t.Term:
    lone, scope = head(base), reader.scope
    if lone and lone.whole in scope.squares and above.kind == "number" and above.text in ("2", "4", "6", "8"):
        square = symbols.square(reader, lone.whole)
        return square if above.text == "2" else t.Pow(square, t.number(int(above.text) // 2))
    if base.is_a("name", "e", r"\mathrm{e}") and not above.is_a("name", *TRANSPOSES):
        if base.text not in scope.values and base.text not in reader.bound:
            return t.Call("exp", reader.term(above))
    if base.is_a("bracket", "||") and r"\Sigma" in names(base) and above.kind != "number":
        return raised(reader, Bars(reader.term(base.parts[0])), above)  # a determinant, with its bars escaped
    if above.is_a("name", *TRANSPOSES) and base.is_a("bracket", "(", "[") and base.parts[0].bare.kind == "list":
        if not has_dots(items := base.parts[0].items()):
            return Listed(tuple(map(reader.term, items)))
    return raised(reader, reader.term(base), above)


def _bracket(reader: Reader, tree: Syntax) -> t.Term:
    inner = tree.parts[0].bare
    if tree.text == "|":
        name = plain_name(inner) or ""
        if name in reader.scope.sets or (name.startswith(r"\mathcal") and name not in reader.scope.values):
            domain = reader.scope.finite_set(name)
            return t.Cardinality(domain) if isinstance(domain, t.FiniteSet) else _count(domain, tree)
        return Bars(reader.term(inner))
    if tree.text == "||":
        if r"\Sigma" in (plain_name(inner) or "") and reader.otherwise("with the bars as a determinant"):
            return Bars(reader.term(inner))
        return t.Norm(reader.term(inner))
    if tree.text == "<":
        if inner.kind == "list" and len(inner.parts) == 2:
            return t.Mul((t.Transpose(reader.term(inner.parts[0])), reader.term(inner.parts[1])))
        return probability.moment(reader, "mean", None, inner)
    if tree.text not in ("(", "[", r"\{", ".") or (inner.kind == "list" and tree.text == r"\{"):
        raise unread("a set or an interval stands where a value should", tree)
    return _row(reader, inner.parts) if inner.kind == "list" else reader.term(inner)


def _count(domain: t.Domain, tree: Syntax) -> t.Term:
    if isinstance(domain, t.Range) and domain.first == t.ONE:
        return domain.last
    raise unread("the size of this set is not known", tree)


def _row(reader: Reader, items: Sequence[Syntax]) -> t.Term:
    return t.Columns(*_members(reader, items)) if has_dots(items) else t.Block((tuple(map(reader.term, items)),))


def _matrix(reader: Reader, tree: Syntax) -> t.Term:
    grid = [row.parts for row in tree.parts]
    if len(grid) == 1:
        return _row(reader, [item for cell in grid[0] for item in cell.items()])
    if not any(has_dots(row) for row in grid):
        return t.Block(tuple(tuple(map(reader.term, row)) for row in grid))
    if all(len(row) == 1 for row in grid):
        return Stacked(*_members(reader, [row[0] for row in grid]))
    if all(len(row) == len(grid) for row in grid):
        others = [cell.bare for down, row in enumerate(grid) for across, cell in enumerate(row) if down != across]
        if all(cell.kind in ("dots", "empty") or cell.is_a("number", "0") for cell in others):
            return t.Diag(t.Columns(*_members(reader, [row[at] for at, row in enumerate(grid)])))
    across = [pattern(row, (*reader.bound, "i")) for row in grid if row[0].bare.kind != "dots"]
    shown = [each for each in across if each is not None]
    if len(shown) < len(across) or len({each[1:] for each in shown}) != 1 or shown[0].first.text != "1":
        raise unread("the dots follow no pattern that is read", tree)
    column = t.Symbol(shown[0].letter, t.Range(t.ONE, reader.term(shown[0].last)))
    bodies = iter(shown)
    with reader.binding({column.name: column}):
        down = [row[0] if row[0].bare.kind == "dots" else next(bodies).body for row in grid]
        return t.Columns(column, Stacked(*_members(reader, down)))
