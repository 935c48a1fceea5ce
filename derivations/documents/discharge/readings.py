"""The steps that an attempt may mean."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from derivations import terms as t
from derivations.check import Options
from derivations.read.forms import Unread
from derivations.read.meaning.reading import Convention, Conventions, Guessed, Reading
from derivations.terms.node import AnyNode

from ..obligation import Attempt, Obligation, Way
from .meeting import without_unmet
from .replaying import elaborated
from .rewriting import rewritings

_MOST_READINGS = 8


def conventions_for(obligation: Obligation, options: Options) -> Conventions:
    """The settings win over the text."""
    settings = {Convention(name): is_fixed for name, is_fixed in options.conventions}
    settings = dict.fromkeys(obligation.ruled_out, False) | settings
    announced = (each for each in obligation.conventions if settings.get(each, True))
    return Conventions(
        frozenset((*announced, *(each for each, is_fixed in settings.items() if is_fixed))),
        frozenset(each for each, is_fixed in settings.items() if not is_fixed),
    )


def readings(attempt: Attempt, obligation: Obligation, options: Options) -> Iterator[Reading]:
    """Raises `Unread` if there is none."""
    for reading in islice(
        elaborated(attempt.claim, attempt.facts, conventions_for(obligation, options)), _MOST_READINGS
    ):
        if name := _made_square(reading, obligation.oblong):
            raise Unread(f"it fits only if `{name}` is square, and the text does not say so")
        reading = _with_data_fixed(reading) if attempt.premises else reading
        reading = without_unmet(reading, attempt.premises, options.seed)
        if attempt.way is Way.PUT_IN:
            yield from _put_in(reading, attempt)
            return
        yield _put_back(reading, attempt) if attempt.way is Way.PUT_BACK else reading


def _made_square(reading: Reading, oblong: tuple[str, ...]) -> str | None:
    guesses = (each for each in reading.guessed(Guessed.SHAPE) if each.name in oblong and each.shape)
    return next((each.name for each in guesses if each.shape and each.shape.is_square), None)


def _with_data_fixed(reading: Reading) -> Reading:
    """Where no law is spoken of, a sample is just numbers: an equation in it need not hold for every outcome."""
    step = reading.step
    others = tuple(each for each in step.givens if not isinstance(each.statement, t.Random | t.Independent))
    parts = (part for tree in (step.claim, *others) for part in t.walk(tree))
    is_about_laws = any(isinstance(part, t.Moment | t.Distributed | t.Independent) for part in parts)
    return reading if is_about_laws else replace(reading, step=t.Step(step.claim, others))


def restated(reading: Reading, step: t.Step, change: Callable[[t.Statement], t.Statement | None]) -> Reading:
    """As another step. `change` does to the claim of an edit what was done to this one."""

    def sketcher() -> Callable[[object], t.Statement | None]:
        assert reading.sketcher is not None
        read: Callable[..., t.Statement | None] = reading.sketcher()
        return lambda tree: (claim := read(tree)) and change(claim)

    return replace(reading, step=step, sketcher=sketcher if reading.sketcher else None, general=None)


def _put_in(reading: Reading, attempt: Attempt) -> list[Reading]:
    equations = [each for each in reading.step.givens if reading.sources.get(each) in attempt.premises]
    rest = tuple(each for each in reading.step.givens if each not in equations)
    found = []
    for used, change in rewritings(reading.step.claim, equations):
        sources = {each: fact for each, fact in reading.sources.items() if each in used or each not in equations}
        found.append(restated(replace(reading, sources=sources), t.Step(change(reading.step.claim), rest), change))
    if not found:
        raise Unread("no earlier equation can be put in")
    return found


def equation_in(reading: Reading, attempt: Attempt) -> t.Relation:
    """The one that a solution is put back into, with its definitions opened."""
    stated = (each.statement for each, fact in reading.sources.items() if fact == attempt.premises[0])
    equation = next((each for each in stated if isinstance(each, t.Relation) and each.sign == "="), None)
    if equation is None:
        raise Unread("the equation that it solves was not read")
    return t.unfold(equation, tuple(reading.sources) + reading.step.givens)


def _put_back(reading: Reading, attempt: Attempt) -> Reading:
    equation = equation_in(reading, attempt)
    earlier = [each.statement for each, fact in reading.sources.items() if fact in attempt.premises[1:]]
    solved = {pair[0]: pair[1] for each in earlier if (pair := _value(each))}

    def at_solution(tree: AnyNode, claim: t.Statement) -> AnyNode:
        unknown, value = _value(claim) or (None, None)
        if unknown is None or value is None or not _determines(equation, unknown):
            raise Unread("it gives no value to the unknown of the equation")
        return t.substitute(
            t.substitute(t.unfold(tree, reading.step.givens), {unknown: t.unfold(value, reading.step.givens)}), solved
        )

    def edited(claim: t.Statement) -> t.Statement | None:
        try:
            return at_solution(equation, claim)
        except (Unread, t.IllFormed, t.Unsupported):
            return None

    claim = reading.step.claim
    t.require_well_formed(claim)
    kept = [each for each in reading.step.givens if reading.sources.get(each) not in attempt.premises]
    moved = {each: at_solution(each, claim) if isinstance(each.statement, t.Relation) else each for each in kept}
    sources = {**reading.sources, **{new: reading.sources[old] for old, new in moved.items() if old in reading.sources}}
    step = t.Step(at_solution(equation, claim), tuple(moved.values()))
    return restated(replace(reading, sources=sources), step, edited)


def _value(claim: t.Statement) -> tuple[t.Symbol, t.Term] | None:
    match claim:
        case t.Relation("=", t.Symbol() as unknown, value):
            return unknown, value
        case t.Relation("=", t.Pow(t.Symbol(domain=t.SCALAR) as unknown, t.TWO), value):
            return unknown, t.Pow(value, t.Div(t.ONE, t.TWO))
    return None


def _determines(equation: t.Relation, unknown: t.Symbol) -> bool:
    """One equation for a vector has many solutions, and to meet it shows little."""
    shape = t.shape_of(equation.lhs)
    return unknown in t.free_symbols(equation) and t.shape_of(unknown) in (shape, shape.transposed)
