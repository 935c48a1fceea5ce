"""Relations as claims, and facts as givens."""

from collections.abc import Iterator
from itertools import combinations
from typing import cast, get_args

from derivations import terms as t

from ..formula import Syntax, joined
from . import probability, symbols
from .declarations import Declarer
from .dots import Pattern, subjects_in
from .drafts import OPEN, Listed, Stacked, Subscripted
from .expressions import running
from .legacy import Fact
from .names import head, names, plain_name, scripts, spelled
from .reader import Reader, unread
from .scope import function_name

_CONSTANTS = (r"\mathrm{const}", r"\mathrm{constant}", r"\mathrm{Const}")


def claim(reader: Reader, relation: Syntax) -> t.Statement:
    if relation.kind != "relation":
        raise unread(relation.text if relation.kind == "unread" else "there is no relation here", relation)
    left, right = (part.bare for part in relation.parts)
    sign = "=" if relation.text in (":=", "=:") else relation.text
    if sign in ("=", "~") and probability.is_law(left) and probability.is_law(right):
        return _same_law(probability.law(reader, left), probability.law(reader, right), relation)
    if sign == "~":
        subject, given = _conditioned(reader, left)
        return t.Distributed(reader.term(subject), probability.law(reader, right), given)
    if sign == "perp":
        subject, given = _conditioned(reader, right)
        return t.Independent((reader.term(left), reader.term(subject)), given)
    bare_left, bare_right = _without_constant(left), _without_constant(right)
    if sign == "propto" or (sign == "=" and (bare_left, bare_right) != (left, right)):
        is_log = (reader.scope.opening or left).items("run")[0].text in ("log", r"\ell")
        additive = sign == "=" or (is_log and reader.otherwise("up to an additive constant"))
        return t.Proportional(reader.term(bare_left), reader.term(bare_right), _varying(reader, left, right), additive)
    if sign not in get_args(t.Sign):
        raise unread("a relation of this kind is not checked", relation)
    return t.Relation(cast(t.Sign, sign), reader.term(left), reader.term(right))


def _same_law(left: t.Law, right: t.Law, relation: Syntax) -> t.Statement:
    if left.name != right.name:
        raise unread("laws of different families are not compared", relation)
    return t.Relation("=", t.Block((left.parameters,)), t.Block((right.parameters,)))


def _conditioned(reader: Reader, tree: Syntax) -> tuple[Syntax, tuple[t.Term, ...]]:
    if tree.kind != "given":
        return tree, ()
    return tree.parts[0], tuple(map(reader.term, tree.parts[1].items()))


def _without_constant(side: Syntax) -> Syntax:
    terms = side.items("add")
    kept = [
        term for term in terms if not (term.parts[0] if term.kind == "neg" else term).bare.is_a("name", *_CONSTANTS)
    ]
    return joined("add", kept) if 0 < len(kept) < len(terms) else side


def _arguments_of(side: Syntax) -> tuple[Syntax, ...]:
    factors = _without_constant(side).items("run")
    call = head(joined("run", factors[1:] if factors[0].is_a("operator", "log") and factors[1:] else factors))
    return call.arguments[: call.bar] if call else ()


def _varying(reader: Reader, left: Syntax, right: Syntax) -> tuple[t.Symbol, ...]:
    """What a proportion is about: the variables of the function or density that opens its chain, or else closes it."""
    arguments = _arguments_of(reader.scope.opening or left) or _arguments_of(left) or _arguments_of(right)
    # In p(y, m) \\propto f(m), the data y are held fixed.
    shown = [each for each in arguments if not set(names(each)).isdisjoint(names(right))]
    variables = [symbols.variable(reader, each) for each in shown or arguments]
    if not variables or not all(isinstance(each, t.Symbol) for each in variables):
        raise unread("it is not clear of which variable the constant must be free", left)
    return tuple(each for each in variables if isinstance(each, t.Symbol))


def givens(reader: Reader, fact: Fact, declarer: Declarer) -> Iterator[t.Statement]:
    subject = fact.subjects[0].bare
    if fact in declarer.columns:
        yield _columns(reader, subject.parts[0].bare if subject.text == "in" else subject, *declarer.columns[fact])
    elif fact.role == "definition":
        yield from _definition(reader, subject)
    elif fact.role == "hypothesis":
        yield from _hypothesis(reader, subject, fact.word)
    elif fact.role == "property" or (fact.role == "kind" and fact.word == "covariance"):
        name = cast(t.Property, fact.word) if fact.role == "property" else "positive semidefinite"
        yield from (_for_all(reader, t.HasProperty(term, name)) for term in _terms(reader, *fact.subjects))
    elif fact.role == "random":
        mean, covariance = (None if each is None else reader.term(each) for each in (fact.mean, fact.covariance))
        yield from _random(_terms(reader, *fact.subjects), None, mean, covariance, fact.word, ())
    elif fact.role == "independent":
        yield from _independent(reader, _terms(reader, *fact.subjects))
    elif fact.role == "mass":
        for lone in filter(None, map(head, subject.items())):
            key = function_name(lone.whole)
            symbol = (reader.scope.joints.get(key) or reader.scope.functions[key, "*"]).symbol
            yield t.MassFunction(symbol, tuple(range(symbol.bar or len(symbol.parameters))))


def _terms(reader: Reader, *trees: Syntax) -> list[t.Term]:
    """What the lists name. Of x_1, ..., x_n, the member at a free index."""
    subjects = [each for tree in trees for each in subjects_in(_named(tree))]
    return [running(reader, each)[1] if isinstance(each, Pattern) else reader.term(each) for each in subjects]


def _named(tree: Syntax) -> Syntax:
    """The x of "x \\in R^d", "x = ..." or "x \\sim ..."."""
    while tree.bare.kind == "relation":
        tree = tree.bare.parts[0]
    return tree


def _for_all(reader: Reader, statement: t.Statement) -> t.Statement:
    """An index or element that was never declared stands for every value."""
    loose = tuple(
        symbol
        for symbol in t.free_symbols(statement)
        if not symbol.parameters and symbol.domain != t.NATURALS and symbol != reader.scope.values.get(symbol.name)
        if symbol.name[0] != "?"
        if not isinstance(symbol.domain, t.Shape) or (symbol.domain == OPEN and _is_argument(symbol, statement))
    )
    if not loose or set(loose) == set(t.free_symbols(statement)):
        return statement  # i != j says which i and j are meant
    if isinstance(statement, t.Relation) and statement.sign == "=":
        for pair in (each for each in combinations(loose, 2) if {one.name for one in each} in reader.scope.distinct):
            apart = t.subtract(t.ONE, t.Delta(*pair))
            statement = t.Relation("=", t.Mul((apart, statement.lhs)), t.Mul((apart, statement.rhs)))
    return t.ForAll(loose, statement)


def _is_argument(symbol: t.Symbol, statement: t.Statement) -> bool:
    calls = (part for part in t.walk(statement) if isinstance(part, t.Apply))
    pairs = (pair for call in calls for pair in zip(call.arguments, call.symbol.parameters, strict=False))
    return any(argument == symbol and not isinstance(domain, t.Shape) for argument, domain in pairs)


def _hypothesis(reader: Reader, relation: Syntax, members: str) -> Iterator[t.Statement]:
    if relation.kind != "relation":
        raise unread(relation.text if relation.kind == "unread" else "there is no relation here", relation)
    left, right = (part.bare for part in relation.parts)
    if relation.text == ":":
        yield from _positive_values(reader, left)
    elif relation.text == "~":
        subject, given = _conditioned(reader, left)
        given = tuple(term for term in given if reader.scope.random.intersection(s.name for s in t.free_symbols(term)))
        yield from _random(_terms(reader, subject), probability.law(reader, right), None, None, members, given)
    elif relation.text == "in":
        yield from _membership(reader, left, right)
    elif relation.text in ("<", "<=", ">", ">=", "!=") or left.kind == "list":
        if relation.text not in get_args(t.Sign):
            raise unread("a relation of this kind is not read", relation)
        if left.kind == "relation":
            yield from _hypothesis(reader, left, members)
            left = left.parts[1]
        sign = cast(t.Sign, relation.text)
        if relation.text == ">" and right.is_a("number", "0") and (name := plain_name(left)):
            if (function_name(name), "*") in reader.scope.functions:
                yield from _positive_values(reader, left)
                return
        lows, highs = _terms(reader, left), _terms(reader, right)
        yield from (_for_all(reader, t.Relation(sign, low, high)) for low in lows for high in highs)
    else:
        statement = claim(reader, relation)
        yield statement if isinstance(statement, t.Independent) else _for_all(reader, statement)


def _positive_values(reader: Reader, functions: Syntax) -> Iterator[t.Statement]:
    for lone in filter(None, map(head, functions.items())):
        if function := reader.scope.function(lone):
            symbol = function.symbol
            arguments = tuple(t.Symbol(f"s_{{{at}}}", each) for at, each in enumerate(symbol.parameters, 1))
            yield t.ForAll(arguments, t.Relation(">", t.Apply(symbol, arguments), t.ZERO))


def _membership(reader: Reader, left: Syntax, right: Syntax) -> Iterator[t.Statement]:
    if left.kind == "relation":
        yield from _definition(reader, left)
    base, below, above = scripts(right)
    bounds: list[tuple[t.Sign, Syntax]] = []
    if right.kind == "bracket" and right.text[0] in "([" and len(ends := right.parts[0].items()) == 2:
        bounds = [
            (">" if right.text[0] == "(" else ">=", ends[0]),
            ("<" if right.text in ("(", "[)") else "<=", ends[1]),
        ]
    elif base.is_a("name", r"\mathbb{R}") and (below or (above and above.text == "+")):
        if above and above.text != "+":
            raise unread("this set is not read", right)
        bounds = [(">", Syntax("number", "0"))]
    for sign, end in bounds:
        if r"\infty" not in spelled(end):
            yield from (_for_all(reader, t.Relation(sign, term, reader.term(end))) for term in _terms(reader, left))


def _random(
    variables: list[t.Term],
    law: t.Law | None,
    mean: t.Term | None,
    covariance: t.Term | None,
    members: str,
    given: tuple[t.Term, ...],
) -> Iterator[t.Statement]:
    relation = "iid" if members == "iid" else "independent" if members else "unrelated"
    for variable in variables:
        if isinstance(variable, Stacked) and not (law or mean or covariance):
            variable = variable.body
        parts = (
            [row[0] for row in variable.rows]
            if isinstance(variable, t.Block)
            else getattr(variable, "items", [variable])
        )
        if not all(isinstance(part, t.Symbol | t.Apply | Subscripted) for part in parts):
            raise t.Unsupported("a law is taken as given only for a symbol, a family or a stack of symbols")
        yield t.Random(variable, law, mean, covariance, relation, given)  # type: ignore[arg-type]
    if members and len(variables) > 1:
        yield t.Independent(tuple(each.symbol if isinstance(each, t.Apply) else each for each in variables), given)


def _independent(reader: Reader, parts: list[t.Term]) -> Iterator[t.Statement]:
    def whole(part: t.Term) -> t.Term:
        runs = isinstance(part, t.Apply) and isinstance(_for_all(reader, t.Relation("=", part, part)), t.ForAll)
        return part.symbol if runs and isinstance(part, t.Apply) else part

    yield t.Independent(tuple(map(whole, parts)))


def _columns(reader: Reader, relation: Syntax, members: Pattern, downwards: bool) -> t.Statement:
    index, member = running(reader, members)
    matrix = reader.term(relation.parts[0])
    if not isinstance(member, t.Apply):
        raise unread("the columns of this matrix are not read", relation)
    return t.Definition(member.symbol, t.Column(t.Transpose(matrix) if downwards else matrix, index), (index,))


def _definition(reader: Reader, relation: Syntax) -> Iterator[t.Statement]:
    left, body = relation.parts
    lone, scope = head(left), reader.scope
    if lone is None:
        raise unread("the left side of this definition is no name", left)
    if lone.whole in scope.tuples and not lone.arguments:
        items = tuple(map(reader.term, scope.tuples[lone.whole]))
        yield t.Definition(scope.values[lone.whole], Listed(items))
        return
    if probability.is_law(body):
        raise unread("a name for a distribution is not read", body)
    function = scope.function(lone) if lone.arguments and spelled(left) not in scope.values else None
    if function is None or function.head is None:
        defined = symbols.square(reader, lone.whole) if lone.squared else reader.term(left)
        yield _defining(reader, defined, body)
        return
    parameters: dict[str, t.Symbol] = {}
    for position, argument in enumerate((*function.head.indices, *lone.arguments), -len(function.head.indices)):
        each = head(argument)
        name = each and (plain_name(each.indices[0]) if position in function.members else each.whole)
        if not each or not name or name in parameters:
            raise unread("the parameters of this definition are not distinct names", left)
        if name in scope.squares:
            parameters[name + "^2"] = symbols.square(reader, name)
            if not each.squared:
                raise unread(f"`{name}` is a parameter here, and its square is one elsewhere", left)
        else:
            parameters[name] = scope.value(name)
    with reader.binding({name: each for name, each in parameters.items() if name not in scope.families}):
        yield t.Definition(function.symbol, reader.term(body), tuple(parameters.values()))


def _defining(reader: Reader, defined: t.Term, body: Syntax) -> t.Statement:
    if isinstance(defined, t.Symbol):
        return t.Definition(defined, reader.term(body))
    indices = tuple(each for each in getattr(defined, "arguments", ()) if isinstance(each, t.Symbol))
    if not isinstance(defined, t.Apply) or indices != defined.arguments or len(set(indices)) < len(indices):
        return _for_all(reader, t.Relation("=", defined, reader.term(body)))
    with reader.binding({index.name: index for index in indices}):
        return t.Definition(defined.symbol, reader.term(body), indices)
