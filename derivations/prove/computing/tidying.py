"""The shortest way that we find to write a value.

The normal form is multiplied out, so the author's own brackets and names are put back by changes of variable: with
r_i standing for x_i - mu, every x_i becomes r_i + mu, and the change is kept if the result is shorter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from derivations import terms as t
from derivations.terms.budget import budget

from .. import form, hypotheses, zero
from ..form import Matrix, Poly, factors, rules, substitution, symbols
from ..form.matching import family
from ..form.sums import SUM
from ..probability.dependence import Mean
from ..translate import Context, Engine, Scope, indices_of
from .printing import Printer
from .products import length


def computed(engine: Engine, term: t.Term, givens: Sequence[t.Given]) -> t.Term:
    return shortest(engine, term, (), givens, lambda scope, unfolded: scope.matrix(unfolded))


def shortest(
    engine: Engine,
    term: t.Term,
    unknowns: Sequence[t.Symbol],
    givens: Sequence[t.Given],
    value: Callable[[Scope, t.Term], Matrix],
) -> t.Term:
    """Tries with the definitions that need no opening left closed, and with all open."""
    found: list[t.Term] = []
    failure = t.Unsupported("the terms are nested too deeply")
    for kept in dict.fromkeys((_needed(term, unknowns, givens), tuple(givens))):
        for explicit in (False, True)[: 1 + hypotheses.may_write_out(t.Step(t.Relation("=", term, term), kept))]:
            try:
                context = hypotheses.informed(
                    engine, kept, [given for given in kept if hypotheses.is_equation(given)], explicit
                )
                unfolded = context.unfold(term)
                # The first reading finds out what follows from the term's being defined.
                context.scope().matrix(unfolded)
                context.ring.memory.clear()
                result = value(context.scope(), unfolded).map(zero.simplified)
                found.append(_tidied(context, result, term, givens, unknowns))
                break
            except t.Unsupported as error:
                failure = error
            except RecursionError:
                continue
    if not found:
        raise failure
    return min(found, key=lambda each: (each == term, length(each)))


def _needed(term: t.Term, unknowns: Sequence[t.Symbol], givens: Sequence[t.Given]) -> tuple[t.Given, ...]:
    """The givens, less the definitions in which nothing varies."""
    whole = t.unfold(term, givens)
    varying: set[t.Symbol | None] = set(unknowns)
    for part in (*t.walk(whole), *(given.statement for given in givens)):
        if isinstance(part, t.Derivative | t.Random):
            varying.update(t.free_symbols(part.variable))
        elif isinstance(part, t.Integral | t.Extremum | t.ArgExtremum):
            varying.update(t.bound_symbols(part))

    def is_needed(statement: t.Statement) -> bool:
        if not isinstance(statement, t.Definition):
            return True
        body = t.unfold(statement.body, givens)
        has_real_parameters = any(isinstance(each.domain, t.Shape) for each in statement.parameters)
        return has_real_parameters or isinstance(body, t.Block) or not varying.isdisjoint(t.free_symbols(body))

    return tuple(given for given in givens if is_needed(given.statement))


def _tidied(
    context: Context, value: Matrix, term: t.Term, givens: Sequence[t.Given], unknowns: Sequence[t.Symbol]
) -> t.Term:
    trees = (term, *(given.statement for given in givens))
    indices = [symbol for tree in (term, t.unfold(term, givens), *trees) for symbol in t.symbols_in(tree)]
    free = frozenset(symbol for tree in trees for symbol in t.free_symbols(tree))
    printer = Printer(list(dict.fromkeys(indices)), free, frozenset(part for tree in trees for part in t.walk(tree)))
    standing: dict[t.Symbol, t.Definition] = {}

    def printed(matrix: Matrix) -> t.Term:
        return _with_names(printer.matrix(matrix), givens)

    def score(matrix: Matrix) -> int:
        # A bracket counts for more than a name, though less than if it were spelled out each time.
        result = printed(matrix)
        return length(result) + sum(isinstance(part, t.Symbol) and part in standing for part in t.walk(result))

    best = score(value)
    tried = budget().abbreviations if best <= budget().abbreviated_length else 0
    for written in list(dict.fromkeys(_abbreviations(term, context.givens)))[:tried]:
        if not set(unknowns).isdisjoint(t.free_symbols(t.unfold(written, givens))):
            continue  # a solution must not mention what it solves for
        parameters = tuple(each for each in t.free_symbols(written) if each not in free)
        name = t.Symbol(f"#{len(standing)}", t.shape_of(written), tuple(each.domain for each in parameters))
        standing[name] = t.Definition(name, written, parameters)
        try:
            with context.ring.allowance(budget().abbreviation_work):
                for changed in _changes(context, value, standing[name]):
                    opened = t.unfold(printed(changed), [t.Given(each) for each in standing.values()])
                    if opened != term and (size := score(changed)) < best:
                        value, best = changed, size
                        break
        except t.Unsupported:
            continue
    return t.unfold(printed(value), [t.Given(each) for each in standing.values()])


def _abbreviations(term: t.Term, givens: Sequence[t.Given]) -> Iterator[t.Term]:
    """The defined names and the brackets that the author wrote, innermost first."""
    definitions = {each.symbol: each for given in givens if isinstance(each := given.statement, t.Definition)}
    symbol = term.symbol if isinstance(term, t.Apply) else term
    if isinstance(symbol, t.Symbol) and symbol in definitions:
        definition = definitions[symbol]
        values = dict(zip(definition.parameters, term.arguments if isinstance(term, t.Apply) else (), strict=False))
        if len(values) == len(definition.parameters):
            body = t.substitute(definition.body, values)
            yield from (each for each in _abbreviations(body, givens) if each != body)
            yield term
        return
    for child in t.children(term):
        if isinstance(child, t.Term):
            yield from _abbreviations(child, givens)
    if isinstance(term, t.Add) and not any(isinstance(part, t.Derivative | t.Moment) for part in t.walk(term)):
        yield term
    elif isinstance(term, t.Density) and term.law.name == "normal":
        yield t.subtract(term.point, term.law.parameters[0])
    elif isinstance(term, t.Expectation | t.Variance | t.Covariance) and term.given:
        for given in givens:
            if isinstance(law := given.statement, t.Random) and (
                mean := law.law.parameters[0] if law.law else law.mean
            ):
                pairs = [(law.variable, mean)]
                if isinstance(law.variable, t.Block) and isinstance(mean, t.Block):
                    pairs = [(a[0], b[0]) for a, b in zip(law.variable.rows, mean.rows, strict=False)]
                yield from (t.subtract(*pair) for pair in pairs if pair[0] in term.given)


def _changes(context: Context, value: Matrix, definition: t.Definition) -> Iterator[Matrix]:
    """The value with one of the atoms of the definition's body written in terms of the new name."""
    scope, ring = context.scope().partial(), context.ring
    for parameter in definition.parameters:
        scope, _ = scope.over(parameter)
    places = scope.positions(definition.body)
    if len(places) != 1:
        return
    body, size = context.unfold(definition.body), t.shape_of(definition.body)
    entry = scope.entry(body, *places[0])
    if size.is_square and not size.is_scalar and entry == scope.entry(t.Transpose(body), *places[0]):
        ring.symmetries[definition.symbol] = 1, ()
    name = scope.member(definition.symbol, definition.parameters, *places[0])
    equation = factors.together(entry - name)[0]
    present = {family(head) for row in value.cells for cell in row for head in cell.heads()}
    # A new name is not random, so it must not enter a moment that is left standing.
    heads = [head for row in value.cells for cell in row for head in cell.heads()]
    present -= {family(inner) for head in heads if isinstance(head.kind, Mean) for inner in head.inside}
    has_moments = any(isinstance(head.kind, Mean) for head in heads)
    wanted = {*indices_of(*places[0]), *name.generic_indices()}
    for atom in equation.atoms():
        head = atom[0]
        others = Poly(ring, {m: c for m, c in equation.terms.items() if atom not in dict(m)})
        having = (equation - others) * ring.monomial([(atom, -1)])
        is_alone = all(family(head) not in map(family, part.heads()) for part in (others, having))
        is_variable = head.kind is not symbols.ENTRY or not symbols.ENTRY.is_integer(atom)
        if (
            is_alone
            and is_variable
            and wanted <= set(atom[1])
            and (family(head) in present or (head.kind is SUM and not has_moments))
        ):
            with rules.only_rule(atom, -others * form.reciprocal(having)):
                changed = value.map(substitution.refreshed)
            yield changed.map(form.cancelled)


def _with_names(term: t.Term, givens: Sequence[t.Given]) -> t.Term:
    """Calls a column of a matrix by the name that it was given."""
    if isinstance(term, t.Column):
        for given in givens:
            match given.statement:
                case t.Definition(symbol, t.Column() as body, (index,)) if body == replace(term, index=index):
                    return t.Apply(symbol, (term.index,))
    change = partial(_with_names, givens=givens)
    return t.map_children(term, change)
