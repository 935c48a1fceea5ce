"""Taking the givens into a ring: symmetries and signs as facts, equations as rules and relations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from derivations import terms as t
from derivations.terms.budget import budget

from . import form, orientation
from .form import NONNEGATIVE, NONZERO, POSITIVE, Equation, Poly, definiteness, rules, substitution
from .results import unless_unsupported
from .translate import Context, Engine, Scope, indices_of

_SYMMETRIES = {"symmetric": 1, "positive definite": 1, "positive semidefinite": 1, "skew-symmetric": -1, "diagonal": 0}
_SIGNS = {">": POSITIVE, ">=": NONNEGATIVE, "!=": NONZERO, "<": form.NEGATIVE, "<=": form.NONPOSITIVE}


def bare(statement: t.Statement) -> t.Statement:
    return bare(statement.statement) if isinstance(statement, t.ForAll) else statement


def is_equation(given: t.Given) -> bool:
    """Whether it is an equation as written. Properties are always taken in."""
    statement = bare(given.statement)
    return isinstance(statement, t.Relation) and statement.sign == "="


def may_write_out(step: t.Step) -> bool:
    """Whether some size is a numeral, and no matrix is too large to be taken entry by entry."""
    for symbol in t.symbols_in(step):
        lengths = symbol.domain.fields() if isinstance(symbol.domain, t.Shape) else ()
        if lengths and all(isinstance(size, t.Number) and size.value > budget().explicit_size for size in lengths):
            return False
    for part in t.walk(step):
        domains = (part.domain, *part.parameters) if isinstance(part, t.Symbol) else ()
        sizes = [size for domain in domains if not isinstance(domain, t.FiniteSet) for size in domain.fields()]
        if isinstance(part, t.Identity | t.Ones):
            sizes.append(part.size)
        if isinstance(part, t.Block):
            sizes += t.shape_of(part).fields()
        if any(isinstance(size, t.Number) and size.value > 1 for size in sizes):
            return True
    return False


def informed(
    engine: Engine, givens: Sequence[t.Given], equations: Sequence[t.Given] = (), explicit: bool = False
) -> Context:
    """A context that knows the givens. Of those that are equations, it takes in only `equations`."""
    context = Context(engine, givens, equations, explicit)
    _load(context)
    context.ring.used.clear()
    context.conditions.clear()
    context.is_narrowed = False
    return context


def _load(context: Context) -> None:
    ring, givens, equations = context.ring, context.givens, context.equations
    statements = {given.statement for given in givens}
    properties = [
        given
        for given in givens
        if isinstance(bare(given.statement), t.HasProperty) and _stricter(given.statement) not in statements
    ]
    facts = [given for given in givens if isinstance(bare(given.statement), t.Relation) and not is_equation(given)]
    # The plainest first, since the normal form of a power or a root depends on the signs that are known by then.
    facts.sort(key=lambda given: sum(1 for _ in t.walk(given.statement)))
    # Sizes first, since every sort is made from them.
    sizes = [
        given for given in equations if all(isinstance(s.domain, t.Range) for s in t.free_symbols(given.statement))
    ]
    _each(context, sizes, _take_equations)
    for given in givens:
        if isinstance(mass := given.statement, t.MassFunction):
            domains = [mass.symbol.parameters[position] for position in mass.positions]
            with ring.aside():
                ring.domains |= {each: context.scope().sort(each) for each in domains if not isinstance(each, t.Shape)}
            ring.masses[mass.symbol] = mass.positions, (given,)
    stated = [given for given in (*properties, *equations) if not _take_symmetry(context, given)]
    _each(context, facts, _take_sign)
    _each(context, [given for given in stated if not is_equation(given)], _take_equations)
    _each(context, properties, _take_sign)
    # A bound on a determinant or the like reads differently now that the matrix has its properties.
    _each(context, [given for given in facts if properties and _mentions_matrix(context, given)], _take_sign)
    for given in givens:
        context.engine.assume(context.scope((given,)), given)
    if rest := [given for given in stated if is_equation(given) and given not in sizes]:
        _each(context, rest, _take_equations)
        ring.memory.clear()
        with rules.without_sum_rules(ring):
            ring.equations = [new for old in ring.equations if (new := _refreshed(old)).poly]
        # What was known of an atom that a rule now replaces is known of its value.
        _each(context, [*facts, *properties], _take_sign)
        _each(context, properties if ring.equations else (), _take_inverse)


def _stricter(statement: t.Statement) -> t.Statement | None:
    match statement:
        case t.HasProperty(term, "positive semidefinite"):
            return t.HasProperty(term, "positive definite")
    return None


def _mentions_matrix(context: Context, given: t.Given) -> bool:
    with context.ring.aside():
        try:
            symbols = t.free_symbols(context.unfold(given.statement))
        except t.Unsupported:
            return False
    return any(form.symbols.axes(each) == 2 for each in symbols)


def _refreshed(equation: Equation) -> Equation:
    with equation.poly.ring.aside() as used:
        try:
            return Equation(substitution.refreshed(equation.poly), equation.ends, (*equation.because, *used))
        except form.Undefined:
            return equation


def _each(context: Context, givens: Sequence[t.Given], take: Callable[[Scope, t.Statement], None]) -> None:
    for given in givens:
        with context.ring.aside(), unless_unsupported():  # to leave a given out can only lose proofs
            context.ring.use([given])
            for scope, statement in _instances(context.scope((given,)), context.unfold(given.statement)):
                take(scope, statement)


def _instances(scope: Scope, statement: t.Statement) -> Iterator[tuple[Scope, t.Statement]]:
    if not isinstance(statement, t.ForAll):
        if not scope.is_partial:
            yield scope, statement
    elif not statement.variables:
        yield from _instances(scope, statement.statement)
    else:
        inner, index = scope.over(statement.variables[0])
        rest, first, size = t.ForAll(statement.variables[1:], statement.statement), index.sort.first, index.sort.size
        count = size.constant if size is not None else None
        if scope.ring.explicit and first is not None and count is not None and count <= budget().explicit_size:
            for step in range(int(count)):
                yield from _instances(scope.bind(statement.variables[0], first + step), rest)
        else:
            yield from _instances(inner, rest)


def _take_symmetry(context: Context, given: t.Given) -> bool:
    """Builds the symmetry of a symbol, or of all members of a family, into its entries."""
    match bare(given.statement):
        case t.HasProperty(term, name) if name in _SYMMETRIES:
            symmetry = _SYMMETRIES[name]
        case t.Relation("=", t.Transpose(term), other) | t.Relation("=", other, t.Transpose(term)) if other == term:
            symmetry = 1
        case _:
            return False
    variables = given.statement.variables if isinstance(given.statement, t.ForAll) else ()
    symbol, arguments = (term.symbol, term.arguments) if isinstance(term, t.Apply) else (term, ())
    if not isinstance(symbol, t.Symbol) or arguments != variables or form.symbols.axes(symbol) != 2:
        return False
    if tuple(variable.domain for variable in variables) != symbol.parameters or context.unfold(term) != term:
        return False
    if any(isinstance(domain, t.Shape) for domain in symbol.parameters):
        return False
    known, _ = context.ring.symmetries.get(symbol, (None, ()))
    if known is None or (known, symmetry) == (1, 0):
        context.ring.symmetries[symbol] = symmetry, (given,)
    return known is None or known == symmetry or {known, symmetry} == {0, 1}


def _take_sign(scope: Scope, statement: t.Statement) -> None:
    ring = scope.ring
    match statement:
        case t.Relation(relation, lhs, rhs) if t.shape_of(lhs).is_scalar:
            left, right = scope.scalar(lhs), scope.scalar(rhs)
            form.assume(left - right, _SIGNS[relation], tuple(ring.used), scope.needs)
            if all(each.constant is None and form.has_sign(each, POSITIVE) for each in (left, right)):
                form.assume(form.log(left) - form.log(right), _SIGNS[relation], tuple(ring.used), scope.needs)
        case t.Relation("!=", lhs, rhs):
            difference = t.subtract(lhs, rhs)
            form.assume(scope.scalar(t.Pow(t.Norm(difference), t.TWO)), POSITIVE, tuple(ring.used), scope.needs)
        case t.HasProperty(term, "invertible" | "orthogonal"):
            form.assume(form.determinant(scope.square(term).matrix), NONZERO, tuple(ring.used), scope.needs)
        case t.HasProperty(term, "positive definite" | "positive semidefinite" as name):
            matrix, stated = scope.square(term).matrix, POSITIVE if name == "positive definite" else NONNEGATIVE
            definiteness.assume_definite(matrix, stated, tuple(ring.used), scope.needs)


def _take_inverse(scope: Scope, statement: t.Statement) -> None:
    """An invertible factor can be cancelled from an equation, even if nothing mentions its inverse."""
    ring = scope.ring
    if isinstance(statement, t.HasProperty) and statement.property in ("invertible", "positive definite"):
        matrix = scope.square(statement.term).matrix
        own = matrix.cells[0][0].symbols()
        if form.structure.ends(matrix) and any(own <= equation.poly.symbols() for equation in ring.equations):
            for head in sorted(form.inverse(matrix).cells[0][0].heads()):
                if head.kind is form.inverses.INVERSE and not head.slots:
                    known = head.kind.relations((head, ()))
                    ring.equations += [replace(each, because=tuple(ring.used)) for each in known]


def property_equations(term: t.Term, name: t.Property) -> list[tuple[t.Term, t.Term]]:
    """The equations that a property implies."""
    identity, turned = t.Identity(t.shape_of(term).rows), t.Transpose(term)
    match name:
        case "orthogonal":
            return [(t.Mul((turned, term)), identity), (t.Mul((term, turned)), identity)]
        case "idempotent":
            return [(t.Mul((term, term)), term)]
        case "diagonal":
            return [(term, t.Hadamard(term, identity))]
        case "invertible":
            return []
        case "skew-symmetric":
            return [(term, t.Neg(turned))]
        case "symmetric" | "positive definite" | "positive semidefinite":
            return [(term, turned)]
    assert_never(name)


def _take_equations(scope: Scope, statement: t.Statement) -> None:
    match statement:
        case t.HasProperty(term, name):
            for lhs, rhs in property_equations(term, name):
                _take_equation(scope, lhs, rhs)
            if name == "orthogonal":
                _take_orthogonal(scope, term)
        case t.Relation(_, lhs, rhs):
            if not t.shape_of(lhs).is_scalar and _has_square_factors(lhs) and _has_square_factors(rhs):
                _take_equation(scope, t.Det(lhs), t.Det(rhs))
            _take_equation(scope, lhs, rhs)
            _take_converse(scope, lhs, rhs)
            _take_converse(scope, rhs, lhs)


def _has_square_factors(term: t.Term) -> bool:
    factors = term.factors if isinstance(term, t.Mul) else (term,) if isinstance(term, t.Identity | t.Pow) else ()
    return bool(factors) and all(t.shape_of(factor).is_square for factor in factors)


def _take_converse(scope: Scope, product: t.Term, identity: t.Term) -> None:
    """A B = I gives B A = I if A is square, which no rewriting finds."""
    if not isinstance(product, t.Mul) or not isinstance(identity, t.Identity) or len(product.factors) < 2:
        return
    left, right = product.factors[0], t.multiply(*product.factors[1:])
    if t.shape_of(left) == t.shape_of(right) == t.shape_of(identity):
        _take_equation(scope, t.Mul((right, left)), identity)
        if t.Transpose(left) == right or t.Transpose(right) == left:
            _take_orthogonal(scope, right if t.Transpose(right) == left else left)
        for each in (left, right):
            _take_sign(scope, t.HasProperty(each, "invertible"))


def _take_orthogonal(scope: Scope, term: t.Term) -> None:
    matrix = scope.square(term).matrix
    if len(matrix.rows) == 1 and set(matrix.cells[0][0].generic_indices()) == {*matrix.rows[0], *matrix.columns[0]}:
        if not scope.needs:
            scope.ring.orthogonal.append((matrix, tuple(scope.ring.used)))
    _take_equation(scope, t.Inverse(term), t.Transpose(term))
    _take_equation(scope, t.Pow(t.Det(term), t.TWO), t.ONE)


def _take_equation(scope: Scope, lhs: t.Term, rhs: t.Term) -> None:
    for row, column in scope.positions(lhs, rhs):
        # Each block may make rules, which the next must see.
        fresh = replace(scope, parent=scope.parent and replace(scope.parent))
        left: Poly = fresh.entry(lhs, row, column)
        difference = left - fresh.entry(rhs, row, column)
        if difference and set(scope.needs) <= set(difference.indices()):
            ends = indices_of(row, column)
            orientation.add_equation(Equation(difference, ends, tuple(scope.ring.used)), left.atom, scope.needs)


def lower_bound(statement: t.Statement) -> tuple[t.Symbol, t.Term] | None:
    """f and c, if it says that f(u) is at least c for all u."""
    match statement:
        case t.ForAll((u,), t.Relation("<=", least, t.Apply(f, (v,))) | t.Relation(">=", t.Apply(f, (v,)), least)):
            if u == v and isinstance(u.domain, t.Shape) and u not in t.free_symbols(least):
                return f, least
    return None


def gradient(function: t.Symbol, point: t.Term) -> t.Term:
    u = t.fresh(t.Symbol("u", function.parameters[0]), (function, point))
    return t.At(u, t.Derivative(t.Apply(function, (u,)), u), point)
