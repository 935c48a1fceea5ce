"""The one unstated property that would make a failing step hold."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations, islice

from derivations import refute
from derivations.check import Options, Verdict, check_step
from derivations.records import record
from derivations.terms import (
    NATURALS,
    ONE,
    TWO,
    ZERO,
    Apply,
    Definition,
    Div,
    Entry,
    FiniteSet,
    ForAll,
    Given,
    HasProperty,
    IllFormed,
    Independent,
    Inverse,
    Law,
    MassFunction,
    Moment,
    Pow,
    Property,
    Random,
    Range,
    Relation,
    Shape,
    Statement,
    Step,
    Sum,
    Symbol,
    Term,
    Unsupported,
    Zeros,
    base_symbol,
    free_symbols,
    latex,
    shape_of,
    unfold,
    walk,
)
from derivations.terms.probability.structure import independences_that_may_help

_MOST_RESCUES = 30  # unstated properties tried on a failing step
_LIKELY: tuple[Property, ...] = ("symmetric", "positive definite")


@record
class Rescue:
    condition: str  # completes "holds if", with its formulas between dollars
    sentence: str  # what to put in a `given:` comment
    proved: bool
    only_cancels: bool = False  # it makes a term vanish, and nobody writes out such a term with a slip in it


@record
class _Guess:
    condition: str
    added: tuple[Statement, ...]
    replaced: Given | None = None
    sentence: str | None = None
    only_cancels: bool = False


def rescue(step: Step, options: Options) -> Rescue | None:
    """The first property, likeliest first, under which no counterexample is left."""
    if found := _proved_by(_about_densities(step), step, options):
        return found
    for guess in islice(_guesses(step, options), _MOST_RESCUES):
        if not _may_hold(step, guess, options):
            continue
        verdict = check_step(_with(step, guess), options, hasty=True).verdict
        if verdict in (Verdict.PROVED, Verdict.TESTED):
            sentence = guess.sentence or f"Assume {guess.condition}."
            return Rescue(guess.condition, sentence, verdict is Verdict.PROVED, guess.only_cancels)
    return None


def missing_independence(step: Step, options: Options) -> Rescue | None:
    laws = [given for given in step.givens if isinstance(given.statement, Random)]
    variables = _independent_variables(laws, may_all_be_independent=True)
    return _proved_by(chain(_about_densities(step), variables), step, options)


def _about_densities(step: Step) -> Iterator[_Guess]:
    return (_Guess(f"${latex(each)}$", (each,)) for each in independences_that_may_help(step.claim))


def _proved_by(guesses: Iterator[_Guess], step: Step, options: Options) -> Rescue | None:
    for guess in islice(guesses, _MOST_RESCUES):
        if check_step(_with(step, guess), options, search=False).verdict is Verdict.PROVED:
            return Rescue(guess.condition, f"Assume {guess.condition}.", True)
    return None


def _with(step: Step, guess: _Guess) -> Step:
    return Step(step.claim, (*(given for given in step.givens if given != guess.replaced), *map(Given, guess.added)))


def _may_hold(step: Step, guess: _Guess, options: Options) -> bool:
    try:
        screen = refute.Screen(_with(step, guess).givens, options.seed)
        return screen.passes(step.claim) and screen.has_instance
    except (IllFormed, Unsupported):
        return False


def _guesses(step: Step, options: Options) -> Iterator[_Guess]:
    try:
        opened = unfold(step.claim, step.givens)
    except (IllFormed, Unsupported):
        opened = step.claim
    defined = {given.statement.symbol for given in step.givens if isinstance(given.statement, Definition)}
    laws = [given for given in step.givens if isinstance(given.statement, Random)]
    mentioned = dict.fromkeys((*free_symbols(opened), *(each for law in laws for each in free_symbols(law))))
    symbols = [each for each in mentioned if each not in defined and isinstance(each.domain, Shape)]
    squares = [each for each in symbols if _is_square(each)]
    random = {each for law in laws for each in free_symbols(_law(law).variable)}

    values = [each for each in symbols if each not in random and not _is_square(each)]
    signs, definite = list(_signs(values)), list(_properties(squares, ("positive definite",)))
    # Most steps fail even with every matrix definite and every number positive, which rules out many guesses at once.
    everything = _Guess("", tuple(added for guess in (*definite[-1:], *signs[-1:]) for added in guess.added))
    is_hopeful = bool(everything.added) and _may_hold(step, everything, options)

    yield from _properties(squares, _LIKELY) if is_hopeful else ()
    yield from _conventions(laws)
    # Nobody conditions on what is independent of all else.
    is_conditioned = any(isinstance(part, Moment) and part.given for part in walk(opened))
    yield from _independent_variables(laws, may_all_be_independent=not is_conditioned)
    yield from _about_laws(laws)
    yield from signs if is_hopeful else ()
    claimed = free_symbols(opened)
    yield from _totals([each for each in values if each in claimed])
    # A covariance that is orthogonal, like an inverted matrix that is idempotent, is the identity.
    covariances: set[Symbol | None] = {each for law in laws for each in free_symbols(law)}
    properties = (each.statement for each in step.givens if isinstance(each.statement, HasProperty))
    covariances |= {base_symbol(each.term) for each in properties if each.property == "positive definite"}
    plain = [each for each in squares if each in claimed and each not in covariances and r"\Sigma" not in each.name]
    inverted = {base_symbol(part.argument) for part in walk(opened) if isinstance(part, Inverse)}
    yield from _properties(plain, ("orthogonal",))
    yield from _properties([each for each in plain if each not in inverted], ("idempotent",))
    yield from _properties([each for each in squares if each in claimed], ("diagonal",))


def _is_square(symbol: Symbol) -> bool:
    return isinstance(symbol.domain, Shape) and symbol.domain.is_square and not symbol.domain.is_scalar


def _law(given: Given) -> Random:
    assert isinstance(given.statement, Random)
    return given.statement


def _member(symbol: Symbol) -> tuple[tuple[Symbol, ...], Term]:
    """A symbol as a value, with the indices that this takes."""
    names = "ijklmn" if all(isinstance(each, Range) for each in symbol.parameters) else "xyzuvw"
    indices = tuple(Symbol(name, domain) for name, domain in zip(names, symbol.parameters, strict=False))
    return indices, Apply(symbol, indices) if indices else symbol


def _for_all(indices: tuple[Symbol, ...], statement: Statement) -> Statement:
    return ForAll(indices, statement) if indices else statement


def _listed(terms: list[Term]) -> str:
    return " and ".join(f"${latex(term)}$" for term in terms)


def _properties(squares: list[Symbol], properties: tuple[Property, ...]) -> Iterator[_Guess]:
    for name in properties:
        together = [squares] if len(squares) > 1 and name in _LIKELY else []
        for group in [[each] for each in squares] + together:
            members = [_member(each) for each in group]
            verb = "are" if len(group) > 1 else "is"
            yield _Guess(
                f"{_listed([term for _, term in members])} {verb} {name}",
                tuple(_for_all(indices, HasProperty(term, name)) for indices, term in members),
            )


def _conventions(laws: list[Given]) -> Iterator[_Guess]:
    """Books differ on what the last parameter of these laws is."""
    for given in laws:
        random = _law(given)
        if random.law is None or random.law.name not in ("normal", "gamma", "exponential"):
            continue
        *others, last = random.law.parameters
        is_normal = random.law.name == "normal"
        if isinstance(last, Div) or (is_normal and (isinstance(last, Pow) or not shape_of(last).is_scalar)):
            continue
        meant = replace(random, law=Law(random.law.name, (*others, Pow(last, TWO) if is_normal else Div(ONE, last))))
        condition = f"${latex(last)}$ is a {'standard deviation' if is_normal else 'scale'}"
        yield _Guess(condition, (meant,), given, f"Let ${latex(meant)}$.")


def _independent_variables(laws: list[Given], may_all_be_independent: bool) -> Iterator[_Guess]:
    variables: list[Term] = [symbol for law in laws if (symbol := base_symbol(_law(law).variable))]
    together = [tuple(variables)] if variables[2:] and may_all_be_independent else []
    for group in [*combinations(variables, 2), *together]:
        yield _Guess(f"{_listed(list(group))} are independent", (Independent(group),))


def _about_laws(laws: list[Given]) -> Iterator[_Guess]:
    for given in laws:
        law = _law(given)
        name = f"${latex(law.variable)}$"
        if isinstance(law.variable, Apply) and law.members == "unrelated":
            yield _Guess(f"{name} are independent", (replace(law, members="independent"),), given)
        if isinstance(law.variable, Apply) and law.members != "iid":
            yield _Guess(f"{name} are i.i.d.", (replace(law, members="iid"),), given, f"Assume {name} are i.i.d.")
        symbol = base_symbol(law.variable)
        if law.law is None and law.mean is None and symbol and isinstance(shape := symbol.domain, Shape):
            zero = ZERO if shape.is_scalar else Zeros(shape.rows, shape.columns)
            yield _Guess(f"{name} has mean $0$", (replace(law, mean=zero),), given, only_cancels=True)


def _signs(symbols: list[Symbol]) -> Iterator[_Guess]:
    scalars = [each for each in symbols if isinstance(each.domain, Shape) and each.domain.is_scalar]
    for group in [[each] for each in scalars] + ([scalars] if len(scalars) > 1 else []):
        members = [_member(each) for each in group]
        yield _Guess(
            " and ".join(f"${latex(term)} > 0$" for _, term in members),
            tuple(_for_all(indices, Relation(">", term, ZERO)) for indices, term in members),
        )


def _totals(symbols: list[Symbol]) -> Iterator[_Guess]:
    for symbol in symbols:
        assert isinstance(symbol.domain, Shape)
        if symbol.domain.is_scalar and len(symbol.parameters) == 1:
            (index,), term = _member(symbol)
            if isinstance(index.domain, FiniteSet):
                domain = index.domain.name
                condition = f"${symbol.name}$ is a probability mass function on ${domain}$"
                yield _Guess(condition, (MassFunction(symbol, (0,)),))
            if isinstance(index.domain, Shape) or index.domain == NATURALS:
                continue
        elif symbol.domain.is_column and not symbol.domain.is_scalar and not symbol.parameters:
            index = Symbol("i", Range(ONE, symbol.domain.rows))
            term = Entry(symbol, (index,))
        else:
            continue
        for total in (ONE, ZERO):
            sums = Relation("=", Sum(index, term), total)
            yield _Guess(f"${latex(sums)}$", (sums,), only_cancels=total == ZERO)
