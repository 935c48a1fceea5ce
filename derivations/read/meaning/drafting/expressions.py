"""Syntax to drafts: sums, scripts and brackets. Runs of factors are in `runs`."""

from collections.abc import Sequence
from fractions import Fraction

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs, probability
from ..dots import are_alike, between_semicolons, has_dots, pattern
from ..names import head, index_parts, names, plain_name, scripts
from ..reading import Conventions
from ..resolve.entities import Scope, is_label
from ..shapes.drafts import OPEN, Bars, Inner, Listed, Primed, Tuple, TwoNorm
from ..spelling import spelled
from ..usage import Use
from . import conditions, integrals, matrices, runs, sums, symbols
from .differentials import dotted
from .powers import raised
from .reader import Reader, unread

_CAUSES = {
    "empty": "a side is missing",
    "given": "a bar outside any bracket may mean conditioning",
    "dots": "the dots follow no pattern that is read",
    "list": "a list stands where a value should",
    "relation": "an event or a condition stands where a value should",
    "words": "words inside a formula are not read",
}


def new_reader(scope: Scope, tag: object, settings: Conventions | None = None) -> Reader:
    return Reader(scope, _term, tag, settings or Conventions())


def _term(reader: Reader, tree: Syntax) -> t.Term:
    match tree.kind:
        case "number":
            return symbols.zero(reader) if tree.text == "0" else t.Number(Fraction(tree.text))
        case "name":
            return dotted(reader, tree) or symbols.value(reader, tree.text, tree)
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
            return matrices.matrix(reader, tree)
        case "cases":
            return conditions.cases(reader, tree)
        case "unread":
            raise unread(tree.text, tree)
    raise unread(_CAUSES.get(tree.kind, f"`{tree.text}` is not read"), tree)


def _sum(reader: Reader, terms: Sequence[Syntax]) -> t.Term:
    if has_dots(terms):
        return _dotted_sum(reader, terms)
    if gaps := [at for at, term in enumerate(terms) if term.kind == "neg" and has_dots(term.parts)]:
        if any(term.kind != "neg" for at in gaps for term in terms[at + 1 : at + 2]):
            raise unread(_CAUSES["dots"], terms[gaps[0]])  # the signs may alternate
        return _dotted_sum(reader, [term.parts[0] if at in gaps else term for at, term in enumerate(terms)])
    read = [reader.term(term) for term in sums.with_wide_scopes(reader, terms)]
    return t.Add(tuple(read)) if len(read) > 1 else read[0]


def _dotted_sum(reader: Reader, terms: Sequence[Syntax]) -> t.Term:
    """The longest run of terms that fits. One beside it that looks alike, but does not fit, shows another rule."""
    gap = next(at for at, term in enumerate(terms) if term.bare.kind == "dots")
    ends = range(min(gap + 4, len(terms)), gap + (gap + 1 < len(terms)), -1)
    for start, end in ((start, end) for start in range(gap) for end in ends):
        if found := pattern(terms[start:end], tuple(reader.bound)):
            if start and are_alike(terms[start - 1], terms[start]) and start == gap - 1:
                break
            rest = [_sum(reader, part) for part in (terms[:start], terms[end:]) if part]
            return t.add(*rest[: bool(start)], t.Sum(*matrices.running(reader, found)), *rest[bool(start) :])
    raise unread(_CAUSES["dots"], terms[gap])


def _scripted(reader: Reader, tree: Syntax) -> t.Term:
    base, below, above = scripts(tree)
    if tree.kind == "prime":
        return _primed(reader, tree)
    if base.is_a("bracket", ".", "[") and below is not None and _are_ends(base, below, above):
        return integrals.evaluated(reader, base.parts[0], below, above)
    if tree.kind == "sub" and base.kind in ("name", "number") and below is not None:
        if conditions.is_indicator(reader, base, below):
            return conditions.indicator(reader, below)
        if constant := probability.marked(reader, tree) or symbols.sized_constant(reader, base, below):
            return constant
    lone = head(tree)
    if lone is not None and not lone.squared:
        return dotted(reader, tree) or symbols.named(reader, lone, tree)
    script = tree.parts[1].bare
    return (_powered if tree.kind == "sup" else _subscripted)(reader, tree, tree.parts[0].bare, script)


def _are_ends(bracket: Syntax, below: Syntax, above: Syntax | None) -> bool:
    if bracket.text == ".":
        return True
    is_power = above is not None and (above.is_a("name", *customs.TRANSPOSES) or below.text in customs.INDICES)
    is_squared = above is not None and above.is_a("number", "2") and head(bracket.parts[0]) is not None
    is_entry = is_squared or (len(index_parts(below)) > 1 and below.kind != "add")
    return above is not None and not is_power and not is_entry and bracket.parts[0].kind != "list"


def _primed(reader: Reader, tree: Syntax) -> t.Term:
    name, inner = plain_name(tree), plain_name(tree.parts[0])
    if name is None or inner is None:
        return (t.Transpose if head(tree.parts[0]) else Primed)(reader.term(tree.parts[0]))
    if not symbols.is_known_name(reader, tree):
        if (call := reader.scope.usual_call(inner)) and len(call.arguments) == 1:
            return reader.term(joined("run", (tree, Syntax("bracket", "(", call.arguments))))
        if (variables := reader.scope.usage.details(Use.DEPENDENT, inner)) and plain_name(
            variables[0]
        ) in customs.PRIMED_BY:
            return t.Derivative(reader.term(tree.parts[0]), reader.term(variables[0]))
        domain = reader.scope.domain(inner)
        has_entries = isinstance(domain, t.Shape) and domain != OPEN and not domain.is_scalar
        if has_entries or (domain == OPEN and (customs.is_bold(inner) or customs.is_capital(inner))):
            if not reader.otherwise(f"with `{name}` as a symbol of its own"):
                return t.Transpose(reader.term(tree.parts[0]))
    return symbols.value(reader, name, tree)


def _subscripted(reader: Reader, tree: Syntax, base: Syntax, below: Syntax) -> t.Term:
    if base.is_a("bracket", "||"):
        return _norm(reader, tree, base.parts[0], below)
    if base.is_a("bracket", "(", "[") and below.is_a("name", "+"):
        return t.Notion("ReLU", (reader.term(base),))
    if base.is_a("bracket", "<") and base.parts[0].bare.kind != "list":
        return probability.moment(reader, "mean", below, base.parts[0])
    if base.kind == "matrix" and any(factor.is_a("times", "times") for factor in below.items("run")):
        return reader.term(base)  # its size, as a reminder
    if (base.is_a("bracket", "(", "[") and base.parts[0].bare.kind != "list") or base.kind in ("sub", "sup", "matrix"):
        indices = index_parts(below)
        if len(indices) == 2 and indices[0].is_a("name", ":"):
            return t.Column(reader.term(base), reader.term(indices[1]))
        if len(indices) == 2 and indices[1].is_a("name", ":"):
            return t.Transpose(t.Column(t.Transpose(reader.term(base)), reader.term(indices[0])))
        if len(indices) == 1 and len(below.text) == 2 and below.text.isdigit():
            return t.Entry(reader.term(base), tuple(t.number(int(digit)) for digit in below.text))
        if len(indices) <= 2 and not any(is_label(index) or customs.is_set_name(index.text) for index in indices):
            return t.Entry(reader.term(base), tuple(map(reader.term, indices)))
        return reader.opaque(tree, "this subscript is not read", base.parts[:1] if base.kind == "bracket" else ())
    raise unread("this subscript is not read", below)


def _norm(reader: Reader, tree: Syntax, inner: Syntax, below: Syntax) -> t.Term:
    if below.is_a("name", *customs.FROBENIUS):
        return t.Norm(reader.term(inner))
    if below.is_a("number", "2"):
        return TwoNorm(reader.term(inner))
    if below.is_a("number", "1"):
        return t.Notion("1-norm", (reader.term(inner),))
    weight = scripts(below.items("run")[0]).base
    is_matrix = weight.kind == "name" and customs.is_capital(weight.text) and not customs.is_set_name(weight.text)
    if is_matrix and (reader.scope.stands_alone(weight.text) or reader.scope.is_declared(spelled(below))):
        vector = reader.term(inner)
        return t.Call("sqrt", t.Mul((t.Transpose(vector), reader.term(below), vector)))
    return reader.opaque(tree, "this norm is not read", [inner])


def _powered(reader: Reader, tree: Syntax, base: Syntax, above: Syntax) -> t.Term:
    lone, scope = head(base), reader.scope
    is_turned = above.is_a("name", *customs.TRANSPOSES)
    if lone and lone.whole in scope.squares and above.is_a("number", "2", "4", "6", "8"):
        square = symbols.square(reader, lone.whole)
        return square if above.text == "2" else t.Pow(square, t.number(int(above.text) // 2))
    if base.is_a("name", *customs.EULER) and reader.is_free(base.text) and not is_turned:
        return t.Call("exp", reader.term(above))
    if base.is_a("bracket", "||") and above.kind != "number" and _may_be_determinant(reader, base.parts[0]):
        return raised(reader, Bars(reader.term(base.parts[0])), above)  # with its bars escaped
    if is_turned and base.is_a("bracket", "(", "[") and base.parts[0].bare.kind == "list":
        if not has_dots(items := base.parts[0].items()):
            return Listed(tuple(map(reader.term, items)))
    inner = reader.term(base)
    return raised(reader, inner.row if isinstance(inner, Tuple) else inner, above)


def _may_be_determinant(reader: Reader, inner: Syntax) -> bool:
    return any(customs.letter_of(name) in customs.SQUARE_MATRICES for name in names(inner)[:1])


def _bracket(reader: Reader, tree: Syntax) -> t.Term:
    inner = tree.parts[0].bare
    match tree.text:
        case "|":
            return _count(reader, inner) or Bars(reader.term(inner))
        case "||":
            is_lone = bool(head(inner)) and _may_be_determinant(reader, inner)
            return (Bars if is_lone and reader.otherwise("with the bars as a determinant") else t.Norm)(
                reader.term(inner)
            )
        case "<" if inner.kind == "list" and len(inner.parts) == 2:
            return Inner(*map(reader.term, inner.parts))
        case "<":
            return probability.moment(reader, "mean", None, inner)
        case r"\lfloor":
            return t.Call("floor", reader.term(inner))
        case r"\lceil":
            return t.Notion("ceiling", (reader.term(inner),))
        case "[" if conditions.is_condition(inner):
            return conditions.indicator(reader, inner)
        case "(" | "[" if rows := between_semicolons(inner):
            return matrices.stacked(reader, rows)
        case "(" | "[" if inner.kind == "list":
            return Tuple(matrices.row(reader, inner.parts))
        case "(" | "[" | r"\{" if inner.kind not in ("list", "given", "relation", "empty", "dots"):
            return reader.term(inner)
    raise unread("a set or an interval stands where a value should", tree)


def _count(reader: Reader, inner: Syntax) -> t.Term | None:
    """|S|, if S is a set."""
    lone, scope = head(inner), reader.scope
    if lone is None or lone.arguments or lone.squared or not reader.is_free(lone.whole):
        return None
    if (
        lone.whole not in scope.sets
        and not customs.is_set_name(lone.name)
        and not scope.usage.has(Use.RANGED, lone.whole)
    ):
        return None
    domain = scope.finite_set(lone.whole)
    if isinstance(domain, t.FiniteSet) and reader.bound.keys().isdisjoint(names(inner)):
        return t.Cardinality(domain)
    if isinstance(domain, t.Range):
        return domain.last if domain.first == t.ONE else t.add(t.subtract(domain.last, domain.first), t.ONE)
    raise unread("the size of this set is not known", inner)
