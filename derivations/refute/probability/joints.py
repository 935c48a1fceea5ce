"""Steps with arbitrary densities, as steps about small tables. Each instance of those is an instance of the step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product

from derivations import terms as t
from derivations.terms.budget import Budget, budget, within
from derivations.terms.probability import cutting, lines, opening, pieces
from derivations.terms.probability.cells import on_cells
from derivations.terms.probability.networks import networks
from derivations.terms.probability.structure import stated_dependences

from ..results import Counterexample, Held, NotEvaluated, Result

_LONGEST = 5  # of a sequence that is written out
_LENGTHS = 3  # tried in a thorough search


def search(step: t.Step, plainly: Callable[[t.Step, bool], Result], thorough: bool) -> Result:
    """`plainly` is the search for steps that have nothing of the kind, and is told whether to be thorough."""
    if not applies(step):
        return plainly(step, thorough)
    try:
        steps = list(islice(as_tables(step), _LENGTHS if thorough else 1))
    except t.Unsupported as obstacle:
        return NotEvaluated(str(obstacle))
    found: list[Result] = []
    for each in steps:
        with within(_budget_for(each)):
            result = plainly(each, False)
            is_settled = isinstance(result, Counterexample) or (isinstance(result, Held) and _is_smooth(each))
            result = plainly(each, True) if thorough and not is_settled else result
        if isinstance(result, Counterexample):
            return result
        found.append(result)
    if held := [each for each in found if isinstance(each, Held)]:
        return Held(sum(each.count for each in held), held[-1].sizes)
    return found[0] if found else NotEvaluated(f"the step needs sequences of more than {_LONGEST} members")


def _budget_for(step: t.Step) -> Budget:
    """An arbitrary density that is not on cells takes quadrature, which is dear and seldom ends in time."""
    masses = {each.statement.symbol for each in step.givens if isinstance(each.statement, t.MassFunction)}
    integrands = (part.body for part in t.walk(step) if isinstance(part, t.Integral))
    if all(masses.isdisjoint(t.free_symbols(each)) for each in integrands):
        return budget()
    most = budget().density_work
    return replace(budget(), instance_work=most, refuting_work=most, unmet_work=most)


def _is_smooth(step: t.Step) -> bool:
    """An equation among tables alone that fails at all fails on almost every table, and large ones are dear."""
    kinds = t.Add | t.Neg | t.Mul | t.Div | t.Sum | t.Product | t.Apply | t.Symbol | t.Number
    parts = (part for side in t.children(step.claim) for part in t.walk(side))
    is_equation = isinstance(step.claim, t.Relation) and step.claim.sign == "="
    return is_equation and all(isinstance(each, kinds) or getattr(each, "function", "") == "log" for each in parts)


def applies(step: t.Step) -> bool:
    return opening.has_joints(step) or opening.has_densities(step)


def as_tables(step: t.Step) -> Iterator[t.Step]:
    if not any(opening.calls_in(step)) and not opening.has_densities(step):
        yield t.Step(
            step.claim, tuple(each for each in step.givens if not isinstance(each.statement, t.Separated | t.Depends))
        )
        return
    (claim,), _ = opening.opened(t.Given(step.claim), step.givens)
    givens = [each for given in step.givens for each in opening.opened(given, step.givens)[0]]
    givens = [
        replace(each, statement=s) for each in givens for s in stated_dependences(each.statement) or [each.statement]
    ]
    opened = t.Step(claim.statement, tuple(givens))
    is_sequential = any(map(cutting.is_about_sequences, opening.calls_in(opened)))
    for each, hidden in _written_out(opened) if is_sequential else [(opened, {})]:
        plain = t.Step(each.claim, tuple(given for given in each.givens if not isinstance(given.statement, t.Depends)))
        lowered, _ = next(networks(plain, True, hidden))
        yield on_cells(lowered, exact=True) or (lowered if any(opening.calls_in(step)) else step)


def _written_out(step: t.Step) -> Iterator[tuple[t.Step, dict[str, t.Domain]]]:
    """At small values of the indices, first those at which no stretch is empty and all the places differ."""
    mentions = cutting.Mentions.of(step)
    if not mentions.cuts:
        raise t.Unsupported("a sequence whose indices are all bound")
    bases = list(dict.fromkeys(each.base for each in mentions.cuts if each.base))
    stated = [fact for each in step.givens for fact in lines.stated_order(each.statement)]
    origin = min([1, *(each.offset for each in mentions.cuts if each.base is None)])
    facts = [*mentions.facts, *stated, *lines.ranges_of(bases)]
    facts += [(start.moved(1), end) for start, end in mentions.stretches if start.base != end.base]
    cases = []
    for values in product(range(origin, _LONGEST + 1), repeat=len(bases)) if len(bases) < 4 else ():
        at = dict(zip(bases, values, strict=True))
        fixed = [pair for base in bases for pair in _equal(lines.Place(base, 0), lines.Place(None, at[base]))]
        places = [each.offset + at.get(each.base, 0) for each in mentions.cuts]  # type: ignore[arg-type]
        if min(places) >= origin and max(places) <= _LONGEST + 1 and lines.Order.of([*facts, *fixed]).is_possible:
            cases.append(((max(places) < origin + 3, max(places), -len(set(places))), at, fixed, max(places)))
    for _, at, fixed, end in sorted(cases, key=lambda case: case[0]):
        line = pieces.Line.cut(fixed, [lines.Place(None, each) for each in range(origin, end + 1)])
        givens = [each for given in step.givens for each in _instances(given, line, at)]
        lowered, hidden = cutting.cut(t.Step(step.claim, tuple(givens)), line, mentions)
        if any(map(cutting.is_about_sequences, t.children(lowered))):
            raise t.Unsupported("a sequence whose indices are not all fixed")
        sizes = [t.Given(t.Relation("=", base, t.number(value))) for base, value in at.items()]
        general = t.Step(lowered.claim, (*sizes, *map(_for_any_values, lowered.givens)))
        yield _with_members_named(general, line), hidden


def _with_members_named(step: t.Step, line: pieces.Line) -> t.Step:
    """A symbol for each member of a family that is met only at places on the line, so that no others are drawn."""
    values = (each.value for call in opening.calls_in(step) for each in call.settings)
    families = {each.symbol for each in values if isinstance(each, t.Apply) and len(each.arguments) == 1}

    def named(part: t.Node) -> t.Node | None:
        if isinstance(part, t.Apply) and part.symbol in families and (at := lines.place_of(part.arguments[0])):
            if at.base in (None, *t.free_symbols(step)) and (own := line.between(at, at)):
                return t.Symbol(own[0].of(part.symbol.name), part.symbol.domain)
        return None

    families -= set(t.free_symbols(opening.rewritten(step, named)))
    return opening.rewritten(step, named)


def _equal(one: lines.Place, other: lines.Place) -> list[lines.AtMost]:
    return [(one, other), (other, one)]


def _instances(given: t.Given, line: pieces.Line, at: dict[t.Symbol, int]) -> Iterator[t.Given]:
    """A given about every member, at each index for which its members lie on the line."""
    variables, core = opening.unquantified(given.statement)
    indices = [each.base for each in cutting.Mentions.of(core).cuts if each.base in variables and each.base]
    if not indices:
        yield given
        return
    rest = [each for each in variables if each != indices[0]]
    for piece in line.pieces:
        order = lines.Order.of(
            [*line.facts, *lines.ranges_of(indices[:1]), *_equal(lines.Place(indices[0], 0), piece.start)]
        )
        instance = t.substitute(opening.for_all(rest, core), {indices[0]: piece.start.term})
        singles = cutting.Mentions.of(instance).singles
        if order.is_possible and all(line.between(each, each) for each in singles):
            yield from _instances(replace(given, statement=instance), line, at)


def _for_any_values(given: t.Given) -> t.Given:
    """An equation among densities of members holds at all their values, not only at those of the claim."""
    members = (
        each.value for call in opening.calls_in(given) for each in call.settings if isinstance(each.value, t.Apply)
    )
    values = {each: t.Symbol(f"v_{{{at + 1}}}", each.symbol.domain) for at, each in enumerate(dict.fromkeys(members))}
    statement = opening.rewritten(given.statement, values.get)
    return replace(given, statement=opening.for_all(list(values.values()), statement))
