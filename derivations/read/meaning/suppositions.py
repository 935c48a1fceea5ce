"""What a text often leaves unsaid. Each is tried only after the readings that do without it."""

from collections.abc import Iterator

from derivations import terms as t

from ..formula import Syntax, bold, joined, parse
from . import customs
from . import facts as f
from .dots import has_dots, pattern
from .names import head, names
from .reading import Guess, Guessed, Reading
from .resolve.entities import Scope
from .spelling import spelled
from .usage import Use, uses


def suppositions(
    scope: Scope, claim: Syntax, first: Reading | None
) -> Iterator[tuple[tuple[f.Fact, ...], tuple[Guess, ...]]]:
    """Further facts, and the guesses that they are."""
    named = [*_functions(scope), *_means(scope, claim), *_spreads(scope, claim)]
    named += [*_unit_vectors(scope, first), *_parts(scope, claim)]
    twins = list(_twins(scope, claim))
    if named or twins:
        causes = [(fact.subject, _in_words(fact)) for fact in named] + [
            (one, f"`{other.text}`") for one, other in twins
        ]
        yield (
            (*named, *(f.Defines(joined("relation", pair, "=")) for pair in twins)),
            tuple(Guess(Guessed.MEANING, spelled(subject), cause=cause) for subject, cause in causes),
        )
    if intercept := _intercept(scope, claim):
        yield intercept
    if first and (rates := _rates(scope, claim, first)):
        yield (
            tuple(f.Holds(joined("relation", (each, parse("0")), ">")) for each in rates),
            tuple(Guess(Guessed.MEANING, spelled(each), cause="positive") for each in rates),
        )
    if first and (sized := _size(scope, claim, first)):
        yield sized


def _in_words(fact: f.IsNamed) -> str:
    of = " and ".join(f"`{spelled(each)}`" for each in fact.of)
    return f"the {fact.notion} of {of}" if of else f"the {fact.notion}"


def _functions(scope: Scope) -> Iterator[f.IsNamed]:
    for (name, arity), notion in customs.SUPPOSED.items():
        calls = [*scope.usage.heads(Use.CALLED, name), *scope.usage.heads(Use.BEFORE, name)]
        if (
            any(len(call.arguments) == arity for call in calls)
            and not scope.is_declared(name)
            and name not in scope.notions
        ):
            yield f.IsNamed(Syntax("name", name), notion)


def _means(scope: Scope, claim: Syntax) -> Iterator[f.IsNamed]:
    """Of a name with a bar, and perhaps with the size of the sample below it."""
    for name in names(claim):
        accent = customs.accent_of(name)
        if accent and accent[0] == "bar" and not scope.is_declared(name) and scope.is_indexed(accent[1]):
            if any(each.noun == "scalar" for each in scope.entities(name)):
                continue  # the words have called it something else
            sized = scope.usage.details(Use.INDEXED, name)
            if (
                len(sized) == 1
                and scope.is_size(spelled(sized[0].parts[1]))
                and not scope.is_declared(spelled(sized[0]))
            ):
                yield f.IsNamed(sized[0], f.SAMPLE_MEAN)
            elif not sized and scope.usage.has(Use.VALUE, name):
                yield f.IsNamed(Syntax("name", name), f.SAMPLE_MEAN)


def _spreads(scope: Scope, claim: Syntax) -> Iterator[f.IsNamed]:
    for part in dict.fromkeys(part for part in claim.walk() if part.kind == "sub"):
        lone = head(part)
        if lone and lone.name in customs.SAMPLE_SPREADS and not scope.is_declared(lone.whole) and not lone.indices[2:]:
            if lone.whole not in scope.squares and all(scope.is_indexed(each.text) for each in lone.indices):
                yield f.IsNamed(part, f.SAMPLE_COVARIANCE if lone.indices[1:] else f.SAMPLE_DEVIATION, lone.indices)


def _parts(scope: Scope, claim: Syntax) -> Iterator[f.IsNamed]:
    """The columns of a basis, and the eigenvalues on a diagonal."""
    written = names(claim)
    members = dict.fromkeys(lone.name for part in claim.walk() if (lone := head(part)) and len(lone.indices) == 1)
    for name in (each for each in members if not _is_defined(scope, each)):
        capital = customs.capital_of(customs.without_bold(name))
        whole = next((each for each in (bold(capital), capital) if each in written and each != name), None)
        if whole is None or _is_defined(scope, whole):
            continue
        if capital in customs.SPECTRA:
            yield f.IsNamed(Syntax("name", whole), f.DIAGONAL, (Syntax("name", name),))
        elif capital in customs.BASES and (customs.is_bold(name) or scope.usage.has(Use.TRANSPOSED, name)):
            member = joined("sub", (Syntax("name", name), Syntax("name", customs.INDICES[0])))
            yield f.IsNamed(member, f.COLUMN, (Syntax("name", whole),))


def _is_defined(scope: Scope, name: str) -> bool:
    return any(isinstance(each.origin, f.Defines | f.IsNamed) for each in scope.entities(name))


def _twins(scope: Scope, claim: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    """A letter that is bold on one side and plain on the other, and is nowhere told from the bold one."""
    left, right = ({each.name for each in uses(side) if each.use is Use.VALUE} for side in claim.parts)
    for own, other in ((left, right), (right, left)):
        for name in sorted(own - other):
            if bold(name) in other - own and not scope.is_declared(name) and not scope.is_size(name):
                yield Syntax("name", name), Syntax("name", bold(name))


def _intercept(scope: Scope, claim: Syntax) -> tuple[tuple[f.Fact, ...], tuple[Guess, ...]] | None:
    """Beside w_0 + w_1 x_1 + ... + w_p x_p, the vector w begins with w_0, and the vector x with 1."""
    alone = {each.name for each in uses(claim) if each.use is Use.VALUE and not _is_defined(scope, each.name)}
    for first, *terms in (part.parts for part in claim.walk() if part.kind == "add" and has_dots(part.parts)):
        weight, found = head(first), pattern(terms)
        if weight and weight.name in alone.intersection(customs.INTERCEPTS) and found and found.is_from_one:
            inputs = [lone.name for each in found.body.items("run") if (lone := head(each)) and not lone.indices[1:]]
            starts = {**dict.fromkeys(filter(alone.__contains__, inputs), "1"), weight.name: spelled(first)}
            last = spelled(found.last)
            lists = {name: parse(rf"({at}, {name}_1, \dots, {name}_{{{last}}})^\top") for name, at in starts.items()}
            return (
                tuple(f.Defines(joined("relation", (parse(name), each), "=")) for name, each in lists.items()),
                tuple(Guess(Guessed.MEANING, name, cause=f"`{spelled(each)}`") for name, each in lists.items()),
            )
    return None


def _rates(scope: Scope, claim: Syntax, first: Reading) -> list[Syntax]:
    """Step sizes, moduli and weights, where their signs may matter and the text gives them no range."""
    if claim.text == "=" and not any(map(_turns_on_signs, claim.walk())):
        return []
    arrays = {guess.name for guess in first.guessed(Guessed.SHAPE) if guess.shape != t.SCALAR}
    scalars = {each.name for each in t.free_symbols(first.step.claim) if each.domain == t.SCALAR} - arrays
    written = dict.fromkeys(part for part in claim.walk() if part.kind in ("name", "sub") and spelled(part) in scalars)
    return [part for part in written if (lone := head(part)) and _may_be_a_rate(scope, lone.name)]


def _may_be_a_rate(scope: Scope, name: str) -> bool:
    has_range = scope.is_declared(name) and not _is_defined(scope, name)
    return name in customs.POSITIVE and not has_range and not scope.is_random(name)


def _turns_on_signs(part: Syntax) -> bool:
    return part.kind == "sqrt" or part.is_a("bracket", "|") or part.is_a("operator", "max", "min")


def _unit_vectors(scope: Scope, first: Reading | None) -> Iterator[f.IsNamed]:
    shapes = {guess.name: guess.shape for guess in first.guessed(Guessed.SHAPE)} if first else {}
    for name in customs.UNIT_VECTORS:
        if (
            (shape := shapes.get(name))
            and shape.is_column
            and not shape.is_scalar
            and scope.usage.has(Use.INDEXED, name)
        ):
            yield f.IsNamed(joined("sub", (Syntax("name", name), Syntax("name", customs.INDICES[0]))), f.UNIT_VECTOR)


def _size(scope: Scope, claim: Syntax, reading: Reading) -> tuple[tuple[f.Fact, ...], tuple[Guess, ...]] | None:
    """The n of (2 pi)^n is the length of the vector beside it, though nothing says so."""
    used = [each for each in t.free_symbols(reading.step.claim) if isinstance(each.domain, t.Shape)]
    guessed = {guess.name for guess in reading.guessed(Guessed.SHAPE)}
    shapes = {each.name: t.shape_of(each) for each in used if not each.parameters and each.name in guessed}
    # A covariance is not declared by standing in a law, though no guess tells of it.
    laws = (part for part in t.walk(reading.step.claim) if isinstance(part, t.Law))
    spreads = (each for law in laws for each in t.free_symbols(law) if each in used and not each.parameters)
    shapes |= {each.name: t.shape_of(each) for each in spreads if not scope.is_declared(each.name)}
    sizes = {getattr(shape.rows, "name", "") for shape in shapes.values()} - {""}
    invented = {name for name in sizes if name not in names(claim) and not scope.is_size(name)}
    counts = [
        each.name
        for each in t.free_symbols(reading.step.claim)
        if not each.parameters and (each.domain == t.NATURALS or shapes.get(each.name) == t.SCALAR)
    ]
    letters = [name for name in customs.SIZES if name in counts and name not in invented and name in names(claim)]
    squares = [
        name
        for name, shape in shapes.items()
        if shape.is_square
        and getattr(shape.rows, "name", "") in invented
        and name in names(claim)
        and (scope.stands_alone(name) or "_" in name)
    ]
    if not letters or not squares:
        return None
    size = Syntax("name", letters[0])
    space = joined("sup", (Syntax("name", customs.REALS[0]), joined("list", (size, size))))
    shape = t.shape(*[t.Symbol(letters[0], t.NATURALS)] * 2)
    return (f.Holds(joined("relation", (parse(squares[0]), space), "in")),), (Guess(Guessed.SHAPE, squares[0], shape),)
