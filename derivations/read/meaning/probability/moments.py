"""Means, variances and covariances, with whatever stands in their subscripts."""

from collections.abc import Callable, Sequence

from derivations import terms as t

from ...formula import Syntax, Unread, joined
from .. import customs
from ..drafting.reader import Reader, unread
from ..facts import HasLaw, Holds
from ..names import head, names
from ..reading import Guess, Guessed
from ..spelling import spelled
from ..usage import Use
from . import events, laws, weights
from .densities import DEFAULT
from .known import is_density, known
from .notation import Call, arguments, as_call, calls_within
from .weights import Weight


def moment_named(reader: Reader, name: Syntax, rest: Sequence[Syntax], bracket: Syntax | None) -> str | None:
    if name.is_a("operator", "var", "cov") or name.is_a("name", *customs.VARIANCES):
        return "cov" if name.text == "cov" else "var"
    if not name.is_a("name", *customs.EXPECTATIONS) or not reader.is_free(name.text):
        return None
    if name.text in customs.MEANS:
        return "mean"
    scope = reader.scope
    is_random = bracket is not None and (bracket.text != "(" or any(map(scope.is_random, names(bracket))))
    is_usual = bracket is not None and not any(scope.usage.has(use, name.text) for use in (Use.VALUE, Use.TURNED))
    is_usual = is_usual and not scope.usage.has(Use.VARIED, next(iter(names(bracket or name)), ""))
    return "mean" if (is_random or is_usual) and not scope.entities(name.text) else None


def bare_moment(
    reader: Reader, kind: str, below: Syntax | None, factors: Sequence[Syntax]
) -> tuple[t.Term, Sequence[Syntax]]:
    """With no brackets it reaches to the end of its term; E X E Y is a product, but E_x E_y is one mean in another."""
    later = (at for at, each in enumerate(factors) if at and each.is_a("name", *customs.MEANS) and below is None)
    end = next(later, len(factors))
    if end < len(factors) and reader.otherwise("with one mean inside the other"):
        end = len(factors)
    return moment(reader, kind, below, joined("run", tuple(factors[:end]))), factors[end:]


def moment(reader: Reader, kind: str, below: Syntax | None, inside: Syntax) -> t.Term:
    inside = inside.bare
    given = [item for side in inside.parts[1].items("given") for item in side.items()] if inside.kind == "given" else []
    bodies = (inside.parts[0] if given else inside).items()
    if len(bodies) > 1 + (kind == "cov"):
        raise unread("a moment of a list is not read", inside)
    if below is not None and _names_all_that_is_random(reader, below, inside):
        below = None
    try:
        found = _named_weights(reader, below, inside) if below is not None else _current_weight(reader, bodies, given)
    except Unread:
        found = []
        _take_as_any_law(reader, below or inside)
    if not found:
        return _over_all(reader, kind, bodies, given)
    if below is not None and given:
        raise unread("a conditional moment under a named distribution is not read", inside)

    def mean(body: Callable[[], t.Term], pending: Sequence[Weight] = found) -> t.Term:
        return weights.under(reader, pending[0], lambda _: mean(body, pending[1:])) if pending else body()

    if kind == "mean":
        return mean(lambda: reader.term(bodies[0]))
    if len(found) == 1 and isinstance(under := mean(lambda: t.ONE), t.Under) and under.mass != t.ONE:
        with reader.binding({under.index.name: under.index}):
            return t.Under(under.index, under.mass, _moment(kind, list(map(reader.term, bodies)), ()))
    return _by_means(lambda build: mean(lambda: build(*map(reader.term, (bodies[0], bodies[-1])))))


def _names_all_that_is_random(reader: Reader, below: Syntax, inside: Syntax) -> bool:
    """Then the subscript is only a reminder. Each name must have a law, and no other may hide a random one."""
    scope, listed = reader.scope, below.items()
    if not all(each.kind == "name" and _has_a_law(reader, each.text) for each in listed) or _densities_in(
        reader, inside
    ):
        return False
    others = set(names(inside)) - {each.text for each in listed}
    return not others or (all(map(scope.is_constant, others)) and not any(map(scope.is_random, others)))


def _has_a_law(reader: Reader, name: str) -> bool:
    """One of its own. Where it depends on another variable, the subscript may mean that that one is held fixed."""
    return name in reader.scope.unconditional and name not in reader.bound


def _over_all(reader: Reader, kind: str, bodies: Sequence[Syntax], given: Sequence[Syntax]) -> t.Term:
    terms = [reader.term(each) for each in bodies]
    if kind == "mean":
        return events.given_events(reader, terms[0], given)
    seen, happened = events.conditions_of(reader, given)
    if happened is None:
        return _moment(kind, terms, seen)
    return _by_means(lambda build: events.given_events(reader, build(terms[0], terms[-1]), given))


def _moment(kind: str, bodies: Sequence[t.Term], given: tuple[t.Term, ...]) -> t.Moment:
    return t.Covariance(bodies[0], bodies[1], given) if bodies[1:] else t.Variance(bodies[0], given)


def _by_means(mean: Callable[[Callable[[t.Term, t.Term], t.Term]], t.Term]) -> t.Term:
    """A covariance, from the means of functions of its two arguments."""
    product = t.Mul((mean(lambda left, _: left), t.Transpose(mean(lambda _, right: right))))
    return t.Add((mean(lambda left, right: t.Mul((left, t.Transpose(right)))), t.Neg(product)))


def _take_as_any_law(reader: Reader, below: Syntax) -> None:
    """What holds under every distribution holds under the one that a subscript names, if there is just one such."""
    scope = reader.scope
    subscripts = {each for name in scope.usage.named(Use.UNDER) for each in scope.usage.details(Use.UNDER, name)}
    variables = [name for item in _variables(below) for name in names(item)[:1]]
    hidden = [name for name in names(below) if name not in variables]
    if len(subscripts) > 1 or any(scope.usage.has(Use.VARIED, name) or name in reader.bound for name in hidden):
        raise unread("the subscript of this moment is not read", below)
    origins = (each.origin for name in variables for each in scope.entities(name) if each.is_random)
    if any(isinstance(each, Holds | HasLaw) for each in origins) and below.kind not in ("name", "list"):
        raise unread("the subscript of this moment names another law than the text does", below)
    for name in variables:
        reader.guess(Guessed.RANDOM, name)


def _variables(below: Syntax) -> Sequence[Syntax]:
    if (call := head(below)) and call.arguments:
        return call.arguments[: call.bar]
    items = below.items("given")[0].items()
    drawn = [each.parts[0] if each.kind == "relation" else each for each in items]
    return [] if call and call.name in customs.PROBABILITIES else drawn


def _named_weights(reader: Reader, below: Syntax, inside: Syntax) -> list[Weight]:
    """Outermost first. None if the subscript only names what is random anyway."""
    scope, found, waiting = reader.scope, list[Weight](), list[Syntax]()
    if below.kind == "given" or all(_is_variable(reader, each) for each in below.items()):
        return _under_the_joint(reader, below, inside)
    for item in (each for listed in below.items() for each in _factors_in_order(listed)):
        if _is_variable(reader, item):
            waiting.append(item)
            continue
        drawn, mass = item.parts if item.is_a("relation", "~") else (None, item)
        listed = (
            () if drawn is None else drawn.bare.parts[0].items() if drawn.bare.is_a("bracket", "(") else (drawn.bare,)
        )
        if not (variables := (*waiting, *listed) or weights.own_variables(reader, mass)):
            raise unread("the subscript of this moment is not read", below)
        found, waiting = [*found, weights.weight(reader, mass, variables)], []
    drawn_names = [each.name for own in found for each in arguments(own.variables) or ()]
    if waiting or not drawn_names or not _shows_its_variables(reader, drawn_names, inside):
        raise unread("the subscript of this moment is not read", below)
    origins = [each.origin for name in drawn_names for each in scope.entities(name) if each.is_random]
    is_own = all(
        customs.probability_name(getattr(as_call(each.mass), "letter", "")) in (DEFAULT, *drawn_names) for each in found
    )
    is_alone = sum(each.is_random for each in (*scope.values.values(), *scope.families.values())) == len(origins)
    return (
        []
        if origins and is_own and is_alone and not any(calls_within(below)) and not _densities_in(reader, inside)
        else found
    )


def _factors_in_order(weight: Syntax) -> list[Syntax]:
    """Of p(x | z) q(z), first the one that draws what the other is given."""
    parts = weight.items("run")
    calls = [call for at in range(0, len(parts), 2) if (call := as_call(joined("run", parts[at : at + 2])))]
    if len(calls) < 2 or 2 * len(calls) != len(parts):
        return [weight]
    ordered: list[Syntax] = []
    while calls:
        drawn = {each for call in calls for each in call.of}
        if (first := next((call for call in calls if drawn.isdisjoint(call.given)), None)) is None:
            raise unread("the factors of this distribution are each given the other", weight)
        ordered.append(first.tree)
        calls.remove(first)
    return ordered


def _is_variable(reader: Reader, item: Syntax) -> bool:
    lone, it = head(item), known(reader.scope)
    is_distribution = lone is not None and (
        lone.name in (*customs.PROBABILITIES, *customs.CONDITIONALS, *it.masses) or lone.whole in it.laws
    )
    return lone is not None and not lone.arguments and not is_distribution and not laws.is_law(item)


def _densities_in(reader: Reader, tree: Syntax) -> list[Call]:
    return [call for call in calls_within(tree) if is_density(reader.scope, call) and arguments(call.of)]


def _shows_its_variables(reader: Reader, drawn: Sequence[str], inside: Syntax) -> bool:
    """A trajectory or a data set is seldom written in what is averaged over it: its parts are, under other names."""
    scope, mentioned = reader.scope, set(names(inside))
    for name in list(mentioned):
        relations = (getattr(each.origin, "relation", None) for each in scope.entities(name) if each.is_declared)
        mentioned.update(each for relation in relations if relation for each in names(relation))
    parts = {each.name for call in _densities_in(reader, inside) for each in arguments(call.of) or () if each.runs}
    if parts - set(drawn):
        reader.guesses[Guess(Guessed.OPAQUE, min(parts), cause="it may be a part of what the mean is taken over")] = (
            None
        )
    is_constant = all(scope.is_declared(name) or scope.is_constant(name) or name in reader.bound for name in mentioned)
    return (
        is_constant
        or not mentioned.isdisjoint(drawn)
        or (len(scope.usage.details(Use.UNDER, customs.MEANS[0])) > 1 and bool(_densities_in(reader, inside)))
    )


def _under_the_joint(reader: Reader, below: Syntax, inside: Syntax) -> list[Weight]:
    """E_{x, y} and E_{y | x}, in a text that has their densities."""
    of, *given = (side.items() for side in below.items("given"))
    it = known(reader.scope)
    own = {
        it.variable(each.name)
        for call in it.calls
        if customs.probability_name(call.letter) == DEFAULT
        for each in arguments(call.of + call.given) or ()
    }
    if not all(it.variable(spelled(each)) in own for each in of) or not _shows_its_variables(
        reader, list(map(spelled, of)), inside
    ):
        raise unread("the subscript of this moment is not read", below)
    others = [each for each in it.calls if each.of == of and customs.probability_name(each.letter) != DEFAULT]
    letter = (
        others[0].callee
        if others and reader.otherwise(f"with the mean under `{others[0].letter}`")
        else Syntax("name", DEFAULT)
    )
    return [Weight(of, Call(letter, of, given[0] if given else ()).tree)]


def _current_weight(reader: Reader, bodies: Sequence[Syntax], given: Sequence[Syntax]) -> list[Weight]:
    """With nothing random in it, E[f(y) | theta] averages over the p(y | theta) that is defined or stands in it."""
    scope = reader.scope
    mentioned = [name for body in bodies for name in names(body)]
    if any(map(scope.is_random, mentioned)):
        return []
    for (letter, _), entity in scope.functions.items():
        heading = entity.heading
        if letter in customs.PROBABILITIES and heading and (heading.bar or len(heading.arguments)) == 1:
            if spelled(heading.arguments[0]) in mentioned and set(given) <= set(heading.arguments[1:]):
                return [weights.weight(reader, Syntax("name", heading.whole), heading.arguments[:1])]
    inside = list(dict.fromkeys(call for body in bodies for call in _densities_in(reader, body)))
    is_only = len(inside) == 1 and {each.letter for each in known(scope).calls} == {inside[0].letter}
    return [Weight(inside[0].of, inside[0].tree)] if is_only and set(given) <= set(inside[0].given) else []
