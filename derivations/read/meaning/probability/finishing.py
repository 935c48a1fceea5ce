"""The last look at a step, once its shapes are known and it is settled what is random."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.terms.probability.lines import place_of
from derivations.terms.probability.networks import domains_in
from derivations.terms.probability.opening import calls_in

from .. import customs
from .. import facts as f
from ..drafting.reader import Reader
from ..premises import Premise, behind, definitions
from ..reading import Guess, Guessed
from . import linking
from .conventions import by_convention
from .laws import other_meaning
from .linking import Step
from .tabulating import in_cells, plain_moments, tabulated
from .transforms import with_variables_changed


def finished(reader: Reader, claim: t.Statement, premises: list[Premise]) -> Step:
    claim = by_convention(reader, claim, premises)
    step = _with_other_meanings(reader, (claim, [*premises, *linking.normalisers(reader, claim, premises)]))
    step = in_cells(tabulated(reader, linking.with_laws_put_in(reader, with_variables_changed(reader, step))))
    step = (
        linking.changed(step, _over_the_support)
        if any(isinstance(each, t.Density) for each in t.walk(step[0]))
        else step
    )
    if not linking.all_calls(step) and not any(isinstance(part, t.OverPaths) for part in t.walk(step[0])):
        return step
    claim, premises = linking.with_parameters_agreed(reader, (step[0], [*step[1], *linking.links(reader, step)]))
    if reader.other_way:  # a less likely reading that gives one variable two kinds of value is none at all
        own = linking.own_calls((claim, premises))
        for joint in {call.joint for call in own}:
            domains_in([call for call in own if call.joint == joint])
    step = claim, [Premise(linking.generalised(each), fact) for each, fact in premises]
    _doubt_what_is_no_identity(reader, step)
    step = _with_chains_homogeneous(reader, step)
    return claim, [
        *_beside_densities(step),
        *linking.separations(reader, step),
        *map(Premise, _within_the_length(step)),
    ]


def joints_in(statement: t.Statement) -> list[t.Symbol]:
    """A symbol for each joint, by which a premise bears on a claim though they share no other."""
    about = (part for part in t.walk(statement) if isinstance(part, t.Probability | t.Separated | t.Depends))
    return [t.Symbol(part.joint, t.FiniteSet("joints")) for part in about]


def introduced(claim: t.Statement, premises: Sequence[Premise]) -> set[str]:
    """What needs no other declaration: the names in a density or a law, and random variables with their moments."""
    trees = (claim, *(each for each, _ in premises))
    brackets = [part for each in trees for part in t.walk(each) if isinstance(part, t.Probability | t.Law)]
    variables = [each for each, fact in premises if isinstance(fact, f.IsRandom) and fact.is_variable]
    scalars = (each for said in variables for each in t.symbols_in(said) if each.domain == t.SCALAR)
    return {each.name for part in brackets for each in t.symbols_in(part)} | {each.name for each in scalars}


def _with_other_meanings(reader: Reader, step: Step) -> Step:
    """A law whose parameters the words have named has no other meaning."""
    claim, premises = step
    fixed = {part for each, fact in premises if isinstance(fact, f.HasLaw) for part in t.walk(each)}
    mentioned = set(behind(claim, definitions(premises)))
    trees = [claim, *(each for each, _ in premises if mentioned.intersection(t.free_symbols(each)))]
    laws = dict.fromkeys(
        part for tree in trees for part in t.walk(tree) if isinstance(part, t.Law) and part not in fixed
    )
    if any(each.name == "normal" and _is_a_square(each.parameters[-1]) for each in laws):
        laws = {each: None for each in laws if each.name != "normal"}  # a text has one convention for all of them
    meanings: dict[t.Node, t.Node] = {each: other for each in laws if (other := other_meaning(reader, each)) != each}
    return linking.changed(step, meanings.get) if meanings else step


def _is_a_square(term: t.Term) -> bool:
    return (isinstance(term, t.Pow) and term.exponent == t.TWO) or getattr(term, "name", "").endswith("^2")


def _over_the_support(part: t.Node) -> t.Term | None:
    """An integral against the density of a named law need not go beyond where that is zero."""
    if not isinstance(part, t.Integral) or part.variable.domain != t.SCALAR:
        return None
    factors = part.body.factors if isinstance(part.body, t.Mul) else (part.body,)
    laws = (each.law for each in factors if isinstance(each, t.Density) and each.point == part.variable)
    law = next((each for each in laws if not each.spec.is_discrete and part.variable not in t.free_symbols(each)), None)
    if law is None or (box := law.spec.support(*law.parameters)) is None:
        return None
    lower = box[0] if part.lower == t.Neg(t.INFINITY) else part.lower
    return replace(part, lower=lower, upper=box[1] if part.upper == t.INFINITY else part.upper)


def _beside_densities(step: Step) -> list[Premise]:
    """Where no mean is taken, the letters in a density are mere values, whatever is said of their being random."""
    claim, premises = step
    trees = (claim, *(each for each, _ in premises))
    if isinstance(claim, t.Relation | t.Proportional) and not any(map(plain_moments, trees)):
        premises = [each for each in premises if each.statement != t.Random(getattr(each.statement, "variable", t.ONE))]
    random = {symbol for each, _ in premises if isinstance(each, t.Random) for symbol in t.free_symbols(each.variable)}
    return [
        each
        for each in premises
        if not isinstance(each.statement, t.Independent) or not random.isdisjoint(t.free_symbols(each.statement))
    ]


def _with_chains_homogeneous(reader: Reader, step: Step) -> Step:
    """Many texts take this for granted. It can matter only where a member is set to a value that is not its own."""
    may_vary = any(isinstance(each, t.Depends) and not each.is_homogeneous for each, _ in step[1])
    members = (each for call in linking.own_calls(step) for each in call.settings if each.index and not each.last)
    may_matter = may_vary and any(getattr(each.value, "arguments", None) != (each.index,) for each in members)
    if not may_matter or not reader.otherwise("with the chain the same at every step"):
        return step
    return linking.changed(
        step, lambda part: replace(part, is_homogeneous=True) if isinstance(part, t.Depends) else None
    )


def _within_the_length(step: Step) -> Iterator[t.Statement]:
    """Beside x_{1:T}, the t of x_t is at most T."""
    settings = [each for call in linking.own_calls(step) for each in call.settings]
    places = [at for each in settings for end in (each.index, each.last) if end and (at := place_of(end)) and at.base]
    ends = {each.last for each in settings if isinstance(each.last, t.Symbol)}
    lengths = [
        each for each in ends if isinstance(each, t.Symbol) and not any(at.base == each and at.offset for at in places)
    ]
    lengths = [each for each in lengths if each.name not in customs.TIMES or each.name in customs.SAMPLE_SIZES]
    free = t.free_symbols(step[0])
    if len(lengths) == 1 and lengths[0] in free:
        singles = (place_of(each.index) for each in settings if each.index and each.last is None)
        yield from dict.fromkeys(
            t.Relation("<=", at.term, lengths[0]) for at in singles if at and at.base in free and at.base != lengths[0]
        )


def _doubt_what_is_no_identity(reader: Reader, step: Step) -> None:
    """Arbitrary densities can break only a step that is meant to hold for all of them.

    One that sets a density against a formula, or against another letter, says what the model is.
    """
    claim, defined = step[0], definitions(step[1])
    if not isinstance(claim, t.Relation | t.Proportional):
        return
    sides = [
        [side, *(defined[each] for each in behind(side, defined) if each in defined)] for side in (claim.lhs, claim.rhs)
    ]
    joints = [{call.joint for call in calls_in(*side)} for side in sides]
    has_law = [any(isinstance(part, t.Density) for tree in side for part in t.walk(tree)) for side in sides]
    is_bare = [
        not own and any(isinstance(each.domain, t.Shape) for each in t.free_symbols(side[0]))
        for own, side in zip(joints, sides, strict=True)
    ]
    is_apart = all(joints) and joints[0].isdisjoint(joints[1])
    is_a_value = any(isinstance(side, t.Probability) for side in (claim.lhs, claim.rhs)) and not all(joints)
    is_a_model = is_apart or any(is_bare) or is_a_value or has_law[0] != has_law[1]
    is_a_model |= any(map(_may_be_over_the_support, t.walk(claim)))
    if any(joints) and ((is_a_model and not _is_determined(step)) or _may_change_variable(step)):
        name = min(joints[0] | joints[1])
        reader.guesses[Guess(Guessed.OPAQUE, name, cause="nothing that is read says which distribution it is")] = None


def _may_be_over_the_support(part: t.Node) -> bool:
    """From 0 to 1, say, may be all the values that the variable of a density has."""
    if not isinstance(part, t.Integral) or not any(isinstance(end, t.Number) for end in (part.lower, part.upper)):
        return False
    return any(each.value == part.variable for call in calls_in(part.body) for each in call.of)


def _may_change_variable(step: Step) -> bool:
    """Whether one variable of a density may be a function of another, so that the two have no joint density."""
    claim, defined = step[0], definitions(step[1])
    values = [each.value for call in calls_in(claim) for each in call.settings]
    if len({(call.joint, each.variable) for call in calls_in(claim) for each in call.settings}) == 1:
        return False
    mapped = (each for each in values if isinstance(each, t.Apply))
    if any(each in defined for each in values) or any(
        isinstance(each.symbol.parameters[0], t.Shape) for each in mapped
    ):
        return True
    slopes = (part for part in t.walk(claim) if isinstance(part, t.Derivative) and not any(calls_in(part)))
    return any(isinstance(part, t.Det) for part in t.walk(claim)) or any(
        defined.keys().isdisjoint(t.free_symbols(each)) for each in slopes
    )


def _is_determined(step: Step) -> bool:
    """Whether a formula is given for each variable of the claim that is not merely conditioned on."""
    equations = (each.statement if isinstance(each, t.ForAll) else each for each, _ in step[1])
    stated = [each.lhs for each in equations if isinstance(each, t.Relation) and not any(calls_in(each.rhs))]
    given = {(call.joint, each.variable) for call in stated if isinstance(call, t.Probability) for each in call.of}
    needed = {(call.joint, each.variable) for call in stated if isinstance(call, t.Probability) for each in call.given}
    return needed | {(call.joint, each.variable) for call in linking.own_calls(step) for each in call.of} <= given
