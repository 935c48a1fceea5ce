"""The named laws, by the spellings and the parameters of their records."""

from collections.abc import Sequence

from derivations import terms as t

from ...formula import Syntax, joined
from .. import customs
from .. import facts as f
from ..dots import has_dots
from ..drafting.reader import Reader, unread
from ..names import names, plain_name, scripts
from ..reading import Convention, Guess, Guessed
from .notation import Call, as_call, call_of

_WORDS = {word.lower(): spec for spec in t.LAWS.values() for word in spec.spellings.split() if len(word) > 1}
_LETTERS = {word: spec for spec in t.LAWS.values() for word in spec.spellings.split() if len(word) == 1}
LAWS = frozenset(
    (
        customs.NORMAL,
        *(
            rf"\{font}{{{word}}}"
            for font in ("mathrm", "mathcal")
            for spec in t.LAWS.values()
            for word in spec.spellings.split()
        ),
    )
)
_AMBIGUOUS = {"exp", "norm", "be", "mu", "po", "ln", "geo", "multi"}  # in lower case, these are no laws


def _spec(callee: Syntax, is_expected: bool) -> t.LawSpec | None:
    """Where a law `is_expected`, as after a tilde, a plain letter will do."""
    if is_expected and (inner := under_logarithm(callee)) and _spec(inner, is_expected) is t.LAWS["normal"]:
        return t.LAWS["log-normal"]
    base, _, above = scripts(callee)
    word = "".join(plain_name(each) or "?" for each in callee.parts) if callee.kind == "run" else base.text
    if base.kind == "name" and above is not None:
        return next((each for each in t.LAWS.values() if each.latex == f"{word}^{above.text}"), None)
    letter = customs.letter_of(word)
    if letter in _LETTERS and len(letter) == 1:
        is_usual = customs.is_operator_like(word) or word == customs.NORMAL
        return _LETTERS[letter] if is_expected or (is_usual and letter not in customs.ONLY_AS_LAWS) else None
    if is_expected and word == r"\Gamma":
        return t.LAWS["gamma"]
    spelt = (customs.word_of(word) if customs.is_word(word) else word.lower() if callee.kind == "run" else None) or ""
    return _WORDS.get(spelt) if spelt not in _AMBIGUOUS or not letter.islower() else None


def written_law(tree: Syntax, is_expected: bool = False) -> tuple[t.LawSpec, Call] | None:
    """Its record, and its call. Parameters in a subscript count as arguments."""
    *callee, bracket = factors = tree.items("run")
    if callee and bracket.bare.is_a("bracket", "(", "["):
        call = call_of(joined("run", callee), bracket.bare.parts[0])
        if (spec := _spec(call.callee, is_expected)) and call.below is not None and spec.kinds[-1] != "square":
            lowered = call.below.items()  # the k of t_k(x)
            call = call._replace(given=lowered) if len(lowered) == len(spec.kinds) and not call.given else call
    elif len(factors) == 1 and (below := scripts(tree).below) is not None and (is_expected or scripts(tree).above):
        spec, call = _spec(tree.bare, is_expected), Call(tree.bare, below.items())
    else:
        return None
    return (spec, call) if spec else None


def _is_at_a_point(spec: t.LawSpec, call: Call) -> bool:
    """N(x | m, s) and N(x; m, s), but not Mult(n; p)."""
    rest = call.given + call.parameters
    is_listed = (
        spec.kinds[-1] == "vector"
        and len(spec.kinds) > 1
        and (has_dots(rest[:3]) and len(rest) < 5 and names(rest[0])[:1] == names(rest[-1])[:1])
    )
    return bool(rest) and len(call.of) == 1 and len(rest) >= len(spec.kinds) and not is_listed


def is_law(tree: Syntax) -> bool:
    found = written_law(tree)
    return found is not None and not _is_at_a_point(*found) and len(_items(found[1])) >= len(found[0].kinds)


def _items(call: Call) -> tuple[Syntax, ...]:
    return call.of + call.given + call.parameters


def law(reader: Reader, tree: Syntax) -> t.Law:
    """What stands where a law must. A point in it is passed over."""
    if (found := written_law(tree, is_expected=True)) is None:
        raise unread("this distribution is not one that is read", tree)
    spec, call = found
    return _with_parameters(reader, spec, _items(call)[_is_at_a_point(spec, call) :], tree)


def density(reader: Reader, tree: Syntax) -> t.Term | None:
    if as_call(tree) is None or (found := written_law(tree)) is None or not _is_at_a_point(*found):
        return None
    spec, call = found
    return t.Density(_with_parameters(reader, spec, _items(call)[1:], tree), reader.term(call.of[0]))


def _with_parameters(reader: Reader, spec: t.LawSpec, items: Sequence[Syntax], tree: Syntax) -> t.Law:
    count = len(spec.kinds)
    if spec.kinds[-1] == "vector" and len(items) > count:
        row = Syntax("bracket", "(", (joined("list", tuple(items[count - 1 :])),), tree.start, tree.end)
        items = [*items[: count - 1], row]
    if (
        spec.kinds[-1] == "vector"
        and items
        and items[-1].bare.kind == "bracket"
        and items[-1].bare.parts[0].items()[1:]
    ):
        # No law has a row as a parameter, so [p, 1 - p] lists the entries of a column.
        if items[-1].bare.text == "[":  # the variable may then be meant as a row too
            reader.guesses[Guess(Guessed.MEANING, spec.latex, cause="a law of columns, though a row is written")] = None
        items = [*items[:-1], Syntax("sup", "", (items[-1], Syntax("name", r"\top")), tree.start, tree.end)]
    if len(items) != count:
        raise unread(f"the {spec.name} law is not read with {len(items)} parameters", tree)
    roles = [customs.word_of(item.parts[0].text) if item.is_a("relation", "=") else None for item in items]
    values = [reader.term(item.parts[1] if item.is_a("relation", "=") else item) for item in items]
    if all(roles) and (named := spec.described({role or "": value for role, value in zip(roles, values, strict=True)})):
        return named
    fixed = (each for each in spec.variants if _CONVENTIONS.get(each.meaning) in reader.settings.fixed)
    if variant := next(fixed, None):
        reader.convention(_CONVENTIONS[variant.meaning])
        return variant.law(*values)
    return t.Law(spec.name, tuple(values))


_WAITING_TIMES = (r"\beta", r"\mu", r"\tau")  # may be the mean of an exponential law
_CONVENTIONS = {"its scale": Convention.SCALE, "its standard deviation": Convention.STANDARD_DEVIATION}


def described(reader: Reader, fact: f.HasLaw) -> tuple[Syntax, t.Law]:
    """The variable and its law. A normal logarithm is that of a log-normal variable."""
    values = {
        role: reader.term(each.bare.parts[-1] if each.bare.kind == "relation" else each)
        for role, each in zip(fact.roles, fact.values, strict=True)
    }
    if (found := t.LAWS[fact.law].described(values)) is None:
        raise unread(f"the words do not fix each parameter of the {fact.law} law", fact.subject)
    if (inner := under_logarithm(fact.subject)) and found.name == "normal":
        return inner, t.Law("log-normal", found.parameters)
    return fact.subject, found


def under_logarithm(tree: Syntax) -> Syntax | None:
    factors = tree.items("run")
    if len(factors) != 2 or not factors[0].is_a("operator", "log", "ln"):
        return None
    return factors[1].bare.parts[0] if factors[1].bare.is_a("bracket", "(") else factors[1]


def other_meaning(reader: Reader, own: t.Law) -> t.Law:
    """The law in another parametrisation, in the reading that takes one, where its letters allow that."""
    last = own.parameters[-1]
    letter = customs.letter_of(last.name) if isinstance(last, t.Symbol) and "^2" not in last.name else ""
    is_scale = letter in customs.SCALES or (own.name == "exponential" and letter in _WAITING_TIMES)
    allowed = {Convention.SCALE: is_scale, Convention.STANDARD_DEVIATION: letter in customs.SPREADS}
    for variant in own.spec.variants:
        convention = _CONVENTIONS.get(variant.meaning)
        if convention is None and reader.otherwise(f"with the {own.name} law as {variant.meaning}"):
            return variant.law(*own.parameters)
        if convention and allowed[convention] and t.shape_of(last).is_scalar and reader.convention(convention):
            return variant.law(*own.parameters)
    return own
