"""What the formulas of a probabilistic model show: its rules, its normaliser, its noise."""

from functools import lru_cache

from ..formula import Syntax, joined
from ..meaning import customs
from ..meaning.names import Head, head, names
from ..meaning.probability import is_measure_of_information, written_law
from ..meaning.survey import Survey
from .layout import has_moment, relation
from .naming import has_probability, heads, is_probability, letter, variables


def is_rule_of_probability(left: Syntax, right: Syntax) -> bool:
    """Whether it gets a probability from others of the same variables by more than a product, as Bayes' rule does."""
    lone = head(left)
    if lone is None or not is_probability(lone):
        return False
    calls = [each for each in heads(right) if each.arguments]
    same = [each for each in calls if letter(each.whole) == letter(lone.whole)]
    if not same or len(same) < len(calls):
        return False
    outcomes = set(variables(*lone.arguments[: lone.bar]))
    is_turned = any(each.bar and outcomes & set(variables(*each.arguments[each.bar :])) for each in same)
    is_product = not any(part.kind in ("frac", "add") or part.is_a("operator", "sum", "int") for part in right.walk())
    is_product_rule = len(same) == 2 and any(each.bar for each in same) and _is_joint(lone)
    return not is_product or is_product_rule or bool(is_turned and lone.bar and len(same) > 1 and not _is_joint(lone))


@lru_cache(maxsize=16384)
def has_information(tree: Syntax) -> bool:
    return any(map(is_measure_of_information, tree.walk()))


@lru_cache(maxsize=16384)
def changes_densities(left: Syntax, right: Syntax) -> bool:
    """Whether an independence could bear on it: it has several densities, and not the same ones on both sides."""
    before, after = ({each for each in heads(side) if is_probability(each)} for side in (left, right))
    return before != after and len(before | after) > 1


def _is_joint(lone: Head) -> bool:
    return len(lone.arguments[: lone.bar]) > 1


def normaliser(left: Syntax, body: Syntax) -> Syntax | None:
    """For p(y) = f / Z, the equation that makes Z the sum of f."""
    mass = head(left)
    if mass is None or not is_probability(mass) or _is_joint(mass) or (found := _as_quotient(body)) is None:
        return None
    weight, divisor = found
    lone, outcome = head(divisor), mass.arguments[0]
    if (
        lone is None
        or lone.name not in customs.NORMALISERS
        or lone.squared
        or set(names(outcome)) & set(names(divisor))
    ):
        return None
    total = Syntax("sub", "", (Syntax("operator", "sum"), outcome))
    return relation("=", divisor, joined("run", (total, joined("bracket", (joined("run", weight),), "("))))


def _as_quotient(tree: Syntax) -> tuple[list[Syntax], Syntax] | None:
    factors = tree.items("run")
    if factors[0].kind == "frac":
        return [factors[0].parts[0], *factors[1:]], factors[0].parts[1].bare
    slash = next((at for at, each in enumerate(factors[1:-1], 1) if each.is_a("times", "/")), None)
    return (list(factors[:slash]), joined("run", factors[slash + 1 :])) if slash else None


def noise_in(body: Syntax) -> tuple[str, ...]:
    """The names in the last term of a sum, if that is a lone one, as in X b + e."""
    terms = body.items("add")
    return variables(terms[-1]) if len(terms) > 1 and terms[-1].kind in ("name", "sub", "sup") else ()


def is_noise(name: str) -> bool:
    return customs.letter_of(name) in customs.NOISES


def deviation_in(law: Syntax) -> Syntax | None:
    """The s of N(m, s^2)."""
    call = head(law)
    spread = call.arguments[-1].items("run")[0] if call and len(call.arguments) == 2 else None
    return spread.parts[0] if spread and (square := head(spread)) and square.squared else None


def covariance_in(law: Syntax) -> Syntax | None:
    """The S of N(m, S), where that is a capital."""
    spec, call = written_law(law) or (None, None)
    lone = head(call.of[-1]) if spec and call and spec.name == "normal" and len(call.of) == 2 else None
    return call.of[-1] if call and lone and customs.is_capital(lone.name) and not lone.squared else None


def depends_on_a_law(side: Syntax) -> bool:
    return has_moment(side) or has_information(side) or has_probability(side)


def law_key(variable: Syntax, survey: Survey) -> tuple[object, ...]:
    """Equal for two laws of which the later replaces the earlier."""
    is_family = survey.is_member(variable) or any(part.kind == "dots" for part in variable.walk())
    return survey.subjects(variable), variable.bare.kind == "given", is_family
