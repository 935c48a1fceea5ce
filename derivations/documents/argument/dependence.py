"""Signs that a name is no constant, in words and formulas whose full meaning is not read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derivations.read.formula import Chain, Syntax, parse
from derivations.read.meaning import Fact, Head, head, names
from derivations.read.meaning.names import PROBABILITIES, stem
from derivations.read.scan import Formula

from .forms import is_total_derivative, obstacle, subjects, variables
from .outline import Said


@dataclass(frozen=True)
class Dependence:
    on: tuple[str, ...] | None  # the names that it, or its law, is made from; None where they are not known
    is_random: bool = False
    is_earlier: bool = False  # a member of a recurrence, of which another is defined
    is_label: bool = False  # only its spelling shows it, which for f_X(x) or n_X means nothing random


RANDOM, ON_ANYTHING = Dependence((), is_random=True), Dependence(None)

# In a sentence, § is a formula. The group of each pattern holds the formulas that it is about.
_NAMES = r"(?<!of )(§ (?:(?:, |and ){1,2}§ ){0,20})"
_IS_THE = r"(?:(?:is|be|are|denotes?|represents?) )?(?:the|its|their) (?:[\w-]+ ){0,2}"
_STATISTIC = r"(?:sample (?:mean|variance|covariance|deviation)|average|median|estimator|statistic)s?"
_FITTED = r"(?:residual|prediction|fitted value|loss|objective|normali[sz](?:ing|ation) constant|partition function)s?"
_COMPUTED = (
    r"(?:square|cube|root|sum|product|ratio|difference|logarithm|exponential|sigmoid|softmax|maximum|minimum|norm"
    r"|inverse|determinant|trace|eigenvalue)s?"
)
_HAS_A_LAW = (
    r"(?:each |both |all )?(?:(?:follows?|obeys?|has|have) (?:[\w§-]+ ){0,4}(?:distribution|law|density)"
    r"|(?:is|be|are) (?:[\w-]+ ){0,2}"
    r"(?:[\w-]*distributed|drawn|sampled|stochastic|correlated|gaussians?|normals?|poisson|bernoulli|uniform))"
)
_NEAR = 4
# With no `Dependence`, it is made from the formulas near it in the sentence.
_SAYINGS: tuple[tuple[re.Pattern[str], Dependence | None], ...] = tuple(
    (re.compile(pattern), dependence)
    for pattern, dependence in (
        (rf"{_NAMES}{_HAS_A_LAW}\b", RANDOM),
        (rf"\b(?:draw|sample|simulate) {_NAMES}(?:\w+ly |at random )?from\b", RANDOM),
        (rf"{_NAMES}(?:is|be|are) (?:an? |the )?random\b", RANDOM),
        (rf"\b(?:random|stochastic) [\w-]+ {_NAMES}", RANDOM),
        (rf"{_NAMES}{_IS_THE}{_STATISTIC}\b", RANDOM),
        (rf"\b{_STATISTIC} {_NAMES}", RANDOM),
        (rf"{_NAMES}{_IS_THE}{_FITTED}\b", ON_ANYTHING),
        (rf"\b{_FITTED} (?:vector )?{_NAMES}", ON_ANYTHING),
        (rf"{_NAMES}{_IS_THE}{_COMPUTED}\b", None),
        (rf"\b(?:its|their|with) (?:[\w-]+ ){{0,2}}{_COMPUTED} {_NAMES}", None),
        (rf"\blet {_NAMES}solve\b", None),
    )
)
_PARAMETERS = (*"abcdkmnsCDIKNS", r"\mu", r"\sigma", r"\Sigma", r"\lambda", r"\Lambda", r"\alpha", r"\beta", r"\tau")
_OUTPUTS = (r"\mathcal{L}", r"\hat{y}", r"\hat{\mathbf{y}}")
_ASSIGNMENTS = (r"\leftarrow", r"\gets", "←")


def heard_in(said: Said) -> Iterator[tuple[str, Dependence]]:
    text, formulas = said.text, [said.formulas[slot.key] for slot in said.slots]
    for pattern, dependence in _SAYINGS if formulas else ():
        for match in pattern.finditer(text + " "):
            first = text.count("§", 0, match.start(1))
            end = first + match[1].count("§")
            meant, near = formulas[first:end], formulas[max(0, first - _NEAR) : end + _NEAR]
            others = variables(*(side for each in near for chain in each[1] for side in chain.sides))
            for name in (name for _, chains in meant for chain in chains[:1] for name in subjects(chain.sides[0])):
                yield name, dependence or Dependence(tuple(each for each in others if each != name))
    for formula, chains in formulas:
        for chain in chains:
            if chain.signs:
                yield from _shown_by(formula, chain)


def _shown_by(formula: Formula, chain: Chain) -> Iterator[tuple[str, Dependence]]:
    (left, right), sign = chain.sides[:2], chain.signs[0]
    assigns = formula.text[sign.start : sign.end].strip() in _ASSIGNMENTS
    if event := _variable_of_event(left):
        yield from ((name, RANDOM) for name in subjects(event))
    elif sign.text not in ("=", ":=", "~", "propto") and not assigns:
        return
    elif formula.problem or obstacle(right):
        yield from ((name, Dependence(None, is_random=sign.text == "~")) for name in subjects(left))
    elif (member := head(left)) and member.indices and sign.text == "=" and not member.arguments:
        # In a recurrence, the earlier members are made in the same way.
        for earlier in filter(None, map(head, right.walk())):
            if earlier.name == member.name and earlier.whole != member.whole and _is_shifted(member, earlier):
                yield from (
                    (name, Dependence(variables(right), is_earlier=True)) for name in (earlier.whole, earlier.name)
                )
    elif left.bare.kind == "frac" and is_total_derivative(left.bare):
        top, bottom = (variables(part.items("run")[-1]) for part in left.bare.parts)
        if len(left.bare.parts[0].items("run")) == 2 and len(top) == 1:
            yield top[0], Dependence(bottom)
    elif sign.text != "~" and not (sign.text == "=" and head(left)):
        # (a, b) = ..., log h = ..., h <- ...
        sources = variables(right)
        for name in subjects(left) or _under_a_function(left):
            if name not in sources:
                yield name, Dependence(sources)


def _is_shifted(*members: Head) -> bool:
    return any(index.bare.kind == "add" for member in members for index in member.indices)


def _under_a_function(tree: Syntax) -> tuple[str, ...]:
    """The h of log h, or of h^3 + h."""
    if tree.bare.kind == "add" and not any(part.kind == "operator" for part in tree.walk()):
        return variables(tree) if len(variables(tree)) == 1 else ()
    function, *operand = tree.items("run")
    return subjects(operand[0]) if function.is_a("operator", "log", "exp") and len(operand) == 1 else ()


def _variable_of_event(tree: Syntax) -> Syntax | None:
    """The Y of P(Y = 1)."""
    call = head(tree)
    event = call.arguments[0].bare if call and call.name in PROBABILITIES and call.arguments else None
    return event.parts[0] if event and event.kind == "relation" else None


def stated_in(fact: Fact) -> Iterator[tuple[str, Dependence]]:
    """What is left of a definition or a law that could not be used."""
    tree = fact.subjects[0].bare
    if fact.role == "definition":
        own = names(tree.parts[0])
        dependence = Dependence(tuple(name for name in names(tree.parts[1]) if name not in own))
        yield from ((name, dependence) for name in subjects(tree.parts[0]))
    elif fact.role == "hypothesis" and tree.is_a("relation", "~"):
        yield from ((name, Dependence(names(tree.parts[1]), is_random=True)) for name in subjects(tree.parts[0]))
    elif fact.role == "random":
        moments = variables(*filter(None, (fact.mean, fact.covariance)))
        yield from ((name, Dependence(moments, is_random=True)) for name in subjects(tree))


def shown_in_name(name: str, *, may_be_label: bool) -> Dependence | None:
    """p_theta(x) varies with theta, and x_{1:t} with t. But mu_x may be only the mean that belongs to x."""
    if name in _OUTPUTS:
        return Dependence(None, is_label=True)
    found = head(parse(name)) if "_" in name else None
    if found is None or (stem(found.name) in _PARAMETERS and may_be_label):
        return None
    return Dependence(variables(*found.indices), is_label=True)
