"""Facts as givens."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import cast, get_args

from derivations import terms as t

from ...formula import Syntax
from .. import customs, probability
from .. import facts as f
from ..dots import Pattern, subjects_in
from ..names import head, plain_name
from ..shapes.drafts import OPEN, Listed, Unknown
from . import notions, sets, symbols
from .claims import claim
from .matrices import running
from .reader import Reader, unread

_ANY_POINT = Syntax("name", r"\xi")


def givens(reader: Reader, fact: f.Fact) -> Iterator[t.Statement]:
    if probability.is_about_laws(fact):
        yield from probability.givens(reader, fact)
        return
    match fact:
        case f.Defines(relation):
            yield _definition(reader, relation.bare)
        case f.Holds(relation, _, for_all):
            yield from _quantified(reader, relation.bare, for_all)
        case f.HasProperty(subject, name, constant) if name in get_args(t.FunctionProperty):
            bound = None if constant is None else reader.term(constant)
            yield from (
                t.FunctionHas(each, cast(t.FunctionProperty, name), bound) for each in _functions(reader, subject)
            )
        case f.HasProperty(subject, name):
            yield from (
                for_every(reader, t.HasProperty(each, cast(t.Property, name))) for each in terms(reader, subject)
            )
        case f.IsA(subject, "covariance"):
            yield from (
                for_every(reader, t.HasProperty(each, "positive semidefinite")) for each in terms(reader, subject)
            )
        case f.IsOptimum(subject, kind, function):
            yield _optimum(reader, subject, kind, function)
        case f.IsNamed():
            defined, body = notions.meaning(reader, fact)
            yield _defining(reader, defined, lambda: body)


def terms(reader: Reader, *trees: Syntax) -> list[t.Term]:
    """What the lists name. Of x_1, ..., x_n, the member at a free index."""
    subjects = [each for tree in trees for each in subjects_in(_named(tree))]
    return [running(reader, each)[1] if isinstance(each, Pattern) else reader.term(each) for each in subjects]


def _named(tree: Syntax) -> Syntax:
    """The x of "x \\in R^d", "x = ..." or "x \\sim ..."."""
    while tree.bare.kind == "relation":
        tree = tree.bare.parts[0]
    return tree


def _functions(reader: Reader, subject: Syntax) -> Iterator[t.Symbol]:
    for item in _named(subject).items():
        lone = head(item)
        if lone is None or (entity := reader.scope.function(lone._replace(arguments=(_ANY_POINT,), bar=None))) is None:
            raise unread("only a function of one argument is read to have this property", item)
        yield entity.symbol


def _optimum(reader: Reader, subject: Syntax, kind: str, function: Syntax) -> t.Statement:
    (symbol,) = _functions(reader, function)
    point = t.Symbol(_ANY_POINT.text, symbol.parameters[-1], (), None, 0)
    best, other = t.Apply(symbol, (reader.term(subject),)), t.Apply(symbol, (point,))
    return t.ForAll((point,), t.Relation("<=" if kind == "min" else ">=", best, other))


def _quantified(reader: Reader, relation: Syntax, for_all: Sequence[Syntax]) -> Iterator[t.Statement]:
    variables: dict[str, t.Symbol] = {}
    for quantifier in for_all:
        quantifier = quantifier.bare
        for item in _named(quantifier).items():
            if (name := plain_name(item)) is None:
                raise unread("this quantifier is not read", quantifier)
            variables[name] = _ranging(reader, name, quantifier)
    with reader.binding(variables):
        for statement in _hypothesis(reader, relation):
            inner = statement.statement if isinstance(statement, t.ForAll) else statement
            every = dict.fromkeys((*t.bound_symbols(statement), *variables.values()))
            used = tuple(each for each in every if each in t.free_symbols(inner))
            yield t.ForAll(used, inner) if used and not isinstance(statement, t.Definition) else statement


def _ranging(reader: Reader, name: str, quantifier: Syntax) -> t.Symbol:
    known = reader.scope.value(name)
    if quantifier.kind != "relation" or name in reader.scope.ranges:
        return known
    bound = quantifier.parts[1]
    if quantifier.text in (">=", ">") and bound.bare.kind == "number" and not isinstance(known.domain, t.Shape):
        return t.Symbol(name, t.Range(t.number(int(float(bound.bare.text)) + (quantifier.text == ">")), t.INFINITY))
    over = sets.declared_domain(reader, bound) if quantifier.text == "in" else OPEN
    if over == OPEN or sets.bounds(bound):
        raise unread("this quantifier is not read", quantifier)
    return t.Symbol(name, over)


def for_every(reader: Reader, statement: t.Statement) -> t.Statement:
    """An index or element that was never declared stands for every value."""
    loose = tuple(each for each in t.free_symbols(statement) if _stands_for_any(reader, each, statement))
    if not loose or set(loose) == set(t.free_symbols(statement)):
        return statement  # i != j says which i and j are meant
    if isinstance(statement, t.Relation) and statement.sign == "=":
        for pair in (each for each in combinations(loose, 2) if {one.name for one in each} in reader.scope.distinct):
            apart = t.subtract(t.ONE, t.Delta(*pair))
            statement = t.Relation("=", t.Mul((apart, statement.lhs)), t.Mul((apart, statement.rhs)))
    return t.ForAll(loose, statement)


def _stands_for_any(reader: Reader, symbol: t.Symbol, statement: t.Statement) -> bool:
    scope = reader.scope
    if (
        symbol.parameters
        or isinstance(symbol, Unknown)
        or symbol == getattr(scope.values.get(symbol.name), "symbol", None)
    ):
        return False
    calls = [part for part in t.walk(statement) if isinstance(part, t.Apply)]
    if symbol.domain == t.NATURALS:
        indices = (index for call in calls for index in call.arguments[: call.symbol.subscripts])
        is_shifted = any(isinstance(each, t.Add) and symbol in each.terms for each in indices)
        is_bound = not calls and isinstance(statement, t.Relation) and statement.sign != "="  # t < n
        return (scope.is_index(symbol.name) and not is_bound) or (
            is_shifted and (symbol.name in customs.STEPS or not scope.is_size(symbol.name))
        )
    pairs = (pair for call in calls for pair in zip(call.arguments, call.symbol.parameters, strict=False))
    is_element = any(argument == symbol and not isinstance(domain, t.Shape) for argument, domain in pairs)
    return not isinstance(symbol.domain, t.Shape) or (symbol.domain == OPEN and is_element)


def _hypothesis(reader: Reader, relation: Syntax) -> Iterator[t.Statement]:
    if relation.kind != "relation":
        raise unread(relation.text if relation.kind == "unread" else "there is no relation here", relation)
    left, right = (part.bare for part in relation.parts)
    if relation.text == ":":
        yield from _bounded_values(reader, left, sets.bounds(right.parts[1]))
    elif relation.text == "in":
        yield from _membership(reader, left, right)
    elif relation.text == "approx":
        raise unread("an approximation is no premise", relation)
    elif relation.text in ("<", "<=", ">", ">=", "!=") or left.kind == "list":
        yield from _comparisons(reader, relation.text, left, right)
    else:
        stated = claim(reader, relation)
        if isinstance(stated, t.Proportional) and not stated.variables:  # equal sides would prove it, but not follow
            raise unread("it is not clear of which variable the constant must be free", relation)
        yield for_every(reader, stated)


def _comparisons(reader: Reader, text: str, left: Syntax, right: Syntax) -> Iterator[t.Statement]:
    if text not in get_args(t.Sign):
        raise unread("a relation of this kind is not read", left)
    sign = cast(t.Sign, text)
    if left.kind == "relation":
        yield from _hypothesis(reader, left)
        left = left.parts[1]
    name = plain_name(left) or ""
    if right.is_a("number", "0") and any(each == name for each, _ in reader.scope.functions) and reader.is_free(name):
        yield from _bounded_values(reader, left, [(sign, right)])
        return
    lows, highs = terms(reader, left), terms(reader, right)
    yield from (for_every(reader, t.Relation(sign, low, high)) for low in lows for high in highs)


def _bounded_values(
    reader: Reader, functions: Syntax, bounds: Sequence[tuple[t.Sign, Syntax]]
) -> Iterator[t.Statement]:
    for lone in filter(None, map(head, functions.items())):
        for symbol in (each.symbol for each in reader.scope.entities(lone.whole) if each.symbol.parameters):
            arguments = tuple(t.Symbol(f"s_{{{at}}}", each) for at, each in enumerate(symbol.parameters, 1))
            for sign, end in bounds:
                yield t.ForAll(arguments, t.Relation(sign, t.Apply(symbol, arguments), sets.limit(reader, end)))


def _membership(reader: Reader, left: Syntax, right: Syntax) -> Iterator[t.Statement]:
    if left.kind == "relation":
        yield _definition(reader, left)
    for sign, end in sets.bounds(right):
        yield from (for_every(reader, t.Relation(sign, term, reader.term(end))) for term in terms(reader, left))
    if sets.is_signs(right):
        yield from (for_every(reader, t.Relation("=", t.Pow(term, t.TWO), t.ONE)) for term in terms(reader, left))


def columns(reader: Reader, fact: f.Fact, members: Pattern, downwards: bool) -> t.Statement:
    """The members of U = (u_1, ..., u_d), defined by the matrix."""
    index, member = running(reader, members)
    matrix = reader.term(_named(next(fact.trees())))
    if not isinstance(member, t.Apply):
        raise unread("the columns of this matrix are not read", members.body)
    return t.Definition(member.symbol, t.Column(t.Transpose(matrix) if downwards else matrix, index), (index,))


def _definition(reader: Reader, relation: Syntax) -> t.Statement:
    left, body = probability.at_its_point(relation).parts
    lone, scope = head(left), reader.scope
    if lone is None or body.kind == "unread":
        raise unread(body.text if lone else "the left side of this definition is no name", left)
    if lone.whole in scope.tuples and lone.whole in scope.values and not lone.arguments:
        return t.Definition(scope.value(lone.whole), Listed(tuple(map(reader.term, scope.tuples[lone.whole]))))
    if probability.is_law(body):
        raise unread("a name for a distribution is not read", body)
    entity = scope.function(lone) if lone.arguments else None
    if entity is None or entity.heading is None or entity.heading.arguments != lone.arguments:
        defined = symbols.square(reader, lone.whole) if lone.squared else reader.term(left)
        return _defining(reader, defined, lambda: reader.term(body))
    parameters: dict[str, t.Symbol] = {}
    for position, argument in enumerate((*entity.heading.indices, *lone.arguments), -len(entity.heading.indices)):
        each = head(argument)
        name = each and (plain_name(each.indices[0]) if position in entity.members else each.whole)
        if not each or not name or name in parameters:
            raise unread("the parameters of this definition are not distinct names", left)
        if name in scope.squares and not each.squared:
            raise unread(f"`{name}` is a parameter here, and its square is one elsewhere", left)
        parameters.update(
            {name + "^2": symbols.square(reader, name)} if name in scope.squares else {name: scope.value(name)}
        )
    samples = {name for name in scope.families if not probability.is_a_point(scope, name, None)}
    with reader.binding({name: each for name, each in parameters.items() if name not in samples}):
        return t.Definition(entity.symbol, reader.term(body), tuple(parameters.values()))


def _defining(reader: Reader, defined: t.Term, body: Callable[[], t.Term]) -> t.Statement:
    """Of one member, one entry or one value of a function, a definition is only an equation."""
    if isinstance(defined, t.Symbol) and not isinstance(defined, Unknown):
        value = body()  # a count that is opened to any real number would no longer be a count
        is_real = defined.domain == t.NATURALS and any(each.domain == OPEN for each in t.free_symbols(value))
        return t.Relation("=", defined, value) if is_real else t.Definition(defined, value)
    indices = tuple(each for each in getattr(defined, "arguments", ()) if isinstance(each, t.Symbol))
    is_general = isinstance(defined, t.Apply) and indices == defined.arguments and len(set(indices)) == len(indices)
    if not isinstance(defined, t.Apply) or not is_general or not reader.scope.is_declared(defined.symbol.name):
        return _at_every_time(for_every(reader, t.Relation("=", defined, body())))
    with reader.binding({index.name: index for index in indices}):
        return t.Definition(defined.symbol, body(), indices)


def _at_every_time(equation: t.Statement) -> t.Statement:
    """Q_{n+1} is defined for every n, also where n is the limit of a sum on the right."""
    match equation:
        case t.Relation(_, t.Apply(_, (t.Add((t.Symbol(domain=t.NATURALS) as letter, _)),)), body):
            if letter in t.free_symbols(body) and not any(
                letter in t.symbols_in(each)[1:] for each in t.free_symbols(equation)
            ):
                return t.ForAll((letter,), equation)
    return equation
