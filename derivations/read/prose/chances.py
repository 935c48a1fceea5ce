"""The phrases of probability: laws in words, events, densities and chains. Patterns are written as in `phrases`."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import partial

from derivations import terms as t
from derivations.records import record

from . import vocabulary
from .clauses import places_within, slots_within
from .patterns import Phrase
from .phrases import NAMES, SOME
from .sentences import Sentence, Slot, masked

_LAWS = {word: law.name for law in t.LAWS.values() for word in law.words}
_LAW_WORDS = "|".join(sorted((word for word in _LAWS if word[1:]), key=len)[::-1])
_ROLES = "|".join(sorted({"deviation", *(role for law in t.LAWS.values() for role in law.roles)}, key=len)[::-1])
_VALUE = r"§|\d+(?:\.\d+)?"
_PARAMETER = Phrase(
    r"(?P<roles>mean|rate|variance|deviation|scale|shape)s? (?P<values>§ and §)"
    r"(?=$| [,;:¶]| and [a-z]+ §| respectively| so)"
    rf"|(?P<role>{_ROLES})(?: parameter| matrix| vector| degrees of freedom)? (?P<value>{_VALUE})(?! degrees)"
    rf"|(?P<count>{_VALUE}) (?:(?P<counted>degrees of freedom|trials)|(?P<side>numerator|denominator)"
    r"(?: degrees of freedom)?)|zero-mean|unit variance"
)
_FIXED = {"zero-mean": ("mean", "0"), "unit variance": ("variance", "1")}
_NAMED = rf"(?:(?: ,| and| known| unknown| common| a| the)* (?:{re.sub(r'[?]P<[a-z]+>', '?:', _PARAMETER.pattern)}))+"
_IN_ORDER = r"(?:shape )?parameters (?P<pair>§(?: (?:and|,) §)?)|(?P<freedoms>§ and §) degrees of freedom"
_DRAWN = (
    rf"{NAMES} (?:each |both |all )?(?:is|be|are|follows?|has|have|obeys?|drawn|sampled)"
    r"(?P<lead>(?: (?:an?|the|iid|independent(?:ly)?|conditionally|standard|multivariate|univariate|drawn|sampled|from"
    r"|distributed|as|according|to|samples|draws|observations|random|variables))*)"
)
_LAW_NOUNS = r"(?:ly|s)?(?: (?:distributed|distributions?|random|variables?|vectors?|law))*"
_ENDS = r"(?=$| [,;:¶]| and| where| so| given| respectively| with (?:§|cdf|density|distribution function))"
_COUNTS = r"(?P<names>§) (?:counts?|(?:is|be|denotes?) the number of)(?: the)?(?: number of)?"
_TRIALS = r"(?:(?:independent|iid|bernoulli|coin) )*(?:trials|tosses|flips)"
_NTH_SUCCESS = r"(?:the|a) (?:first|(?P<successes>§) th) (?:success|head)s?"
_CHANCE = (
    r"(?P<passed>(?: (?!failure|tail)[a-z]+| ,){0,10}?) (?:success )?(?:probability|bias)(?: of (?:success|heads))?"
    r" (?P<probability>§)(?! of (?:failure|tail))"
)
_CHAIN = r"(?P<lead>(?:(?:irreducible|ergodic|finite|discrete-time|first-order|(?:time-)?homogeneous|,) )*)markov chain"
_HIDDEN = r"(?:(?:first-order|discrete) )*(?:hidden markov model|hmm|state-space model)"
_SETTING = r"(?:^|(?<=, ))(?:in|for|consider|take|assume|under|we (?:consider|have)) (?:an?|the|our|this) "
_STATES = r"(?:(?:discrete )?states?|(?:hidden|latent|unobserved)(?: variables?)?s?)"
_BETWEEN = r"(?P<between>[^§¶]*?)"
_EMITTED = r"(?:(?:observation|measurement|emission|visible)s?|(?:observed|visible) variables?)"
_GIVEN = r"(?:given|conditional(?:ly)? on|conditioned on)(?: (?:the|its|their)(?: [a-z]+){1,2})?"
_CONDITION = Phrase(rf"^{_GIVEN} (?P<before>{SOME}) ,|{_GIVEN} (?P<after>{SOME})(?=$| [,;:¶]| so| then)")
_STATISTIC = Phrase(
    r"(?P<word>(?:mean|variance|deviation)s?|correlation|covariance|cdf|(?:cumulative )?distribution function"
    r"|density|pdf|mgf|moment[ -]generating function)(?: coefficient| function)? (?P<names>§(?: (?:,|and) §)*)"
)
_STATISTICS = (
    rf"(?:(?: ,| and| finite| a| the| probability| common)* {re.sub(r'[?]P<[a-z]+>', '?:', _STATISTIC.pattern)})+"
)
_NOTIONS = {
    "deviation": "standard deviation",
    "distribution function": "cdf",
    "cumulative distribution function": "cdf",
    "pdf": "density",
    "moment generating function": "mgf",
    "moment-generating function": "mgf",
    "mutually exclusive": "disjoint",
}


class Chance(Enum):
    """What a clause tells of the formulas in its group `names`. A row may have several patterns."""

    LAW_IN_WORDS = (
        rf"{_DRAWN} (?:(?P<law>{_LAW_WORDS}){_LAW_NOUNS}"
        r"|(?:student(?:'s)? )?(?P<symbol>§) distribut(?:ion|ed))"
        rf"(?: with (?:{_IN_ORDER})| with(?P<parameters>{_NAMED})"
        rf"| (?:on|over) (?:the interval )?(?P<interval>§))?{_ENDS}",
    )
    LAW = (rf"{_DRAWN} (?P<other>§)",)
    PARAMETERS = (rf"(?P<names>§) with(?P<parameters>{_NAMED})",)
    VARIABLES = (
        rf"{NAMES} (?:has|have|with) (?:a )?finite (?:means?|variances?|(?:first|second) moments?|expectations?)(?! §)",
        rf"for discrete {NAMES}(?= ,)",
    )
    SUCCESSES = (rf"{_COUNTS} (?:successes|heads) in (?P<trials>§) {_TRIALS}{_CHANCE}",)
    FAILURES = (rf"{_COUNTS} (?:failures|tails) before {_NTH_SUCCESS}{_CHANCE}",)
    TRIALS = (
        rf"{_COUNTS} {_TRIALS} (?:until|up to and including|(?:needed|required) (?:for|to (?:get|see|obtain)))"
        rf" {_NTH_SUCCESS}{_CHANCE}",
    )
    MARKOV_CHAIN = (
        rf"{NAMES} (?:is|be|forms?) an? {_CHAIN}",
        rf"an? {_CHAIN}(?: with states)? {NAMES}",
        rf"{_SETTING}{_CHAIN}(?! monte| of hidden| with states| §)",
        r"(?:by|using|from|under) the (?:first-order )?markov (?:property|assumption)",
    )
    HIDDEN_CHAIN = (
        rf"(?:an?|the) {_HIDDEN}(?P<passed> [^§¶]*?)?? {_STATES} (?P<names>§){_BETWEEN} {_EMITTED} (?P<other>§)",
        rf"(?:an?|the) {_HIDDEN}(?P<passed> [^§¶]*?)?? {_EMITTED} (?P<other>§){_BETWEEN} {_STATES} (?P<names>§)",
        rf"{_SETTING}{_HIDDEN}(?![^§¶]* (?:{_STATES}|{_EMITTED}) §)",
    )
    INDEPENDENT_GIVEN = (
        rf"{NAMES} (?:is|be|are) (?P<lead>(?:conditionally )?(?:independent|iid))(?: of (?P<other>{SOME}))?{_ENDS}",
    )
    INDEPENDENT_OF = (
        r"(?P<names>§) (?P<lead>(?:has|with) (?:zero-mean|mean \S+)(?: and variance \S+)?(?: ,)? and )?"
        r"is independent of (?:the (?:[a-z]+ ){1,2})?(?P<other>§)(?=$| [;:¶]| , (?!§)| so| then)",
    )
    EVENT = (
        rf"{NAMES} (?:is|be|are) (?:(?:an?|any|the|two|three|arbitrary|bad|independent|disjoint) )*"
        r"(?:events|event(?! (?:that|of|in|where|with)))",
        rf"events {NAMES}",
        rf"{NAMES} (?:be|are) (?:two |pairwise )?(?P<word>disjoint(?= events)|mutually exclusive)",
        rf"(?<!not )(?<!necessarily )(?<!or )(?P<word>disjoint|mutually exclusive) events {NAMES}",
        rf"events {NAMES} are (?P<word>disjoint)",
    )
    MASS = (
        r"(?:an?|the|with) (?:(?:probability|base|prior|joint|marginal|conditional|proposal|target|smooth|positive) )*"
        r"(?:density|proposal) (?P<names>§)",
        r"we target (?P<names>§)",
        r"(?P<names>§) (?:is|be) an? (?:(?:smooth|positive|probability) )*density",
        r"(?P<names>§) (?:is|be) (?:an?|any) (?:probability )?distribution on § (?:symbols|outcomes|classes|values)",
    )
    OF_VARIABLES = (
        rf"(?<!of )(?P<other>{SOME}) (?:(?:is|be|are)(?P<passed>(?: [a-z-]+){{0,3}})"
        r" (?:random variables?|(?P<lead>iid)(?: random variables)?) with|has|have)"
        rf"(?P<statistics>{_STATISTICS})",
        r"(?P<names>§) (?:is|be|denotes?) the (?P<word>cdf|(?:cumulative )?distribution function|mgf"
        rf"|moment[ -]generating function|correlation) (?:of|between) (?P<other>§(?: and §)?){_ENDS}",
    )

    def __init__(self, *patterns: str) -> None:
        self.patterns = tuple(map(Phrase, patterns))


@record
class ChanceClause:
    """One match of a row of `Chance`."""

    tells: Chance
    subjects: tuple[Slot, ...]
    others: tuple[Slot, ...] = ()
    word: str = ""  # the name of a law, or of a notion
    lead: frozenset[str] = frozenset()  # the words that qualify it
    parameters: tuple[tuple[str, str], ...] = ()  # of a law: the word for each, if it has one, and its LaTeX
    given: tuple[Slot, ...] = ()
    places: frozenset[int] = frozenset()  # of the words in the sentence that it accounts for


_CONDITIONAL = (Chance.LAW, Chance.LAW_IN_WORDS, Chance.SUCCESSES, Chance.FAILURES, Chance.TRIALS)
_KEYWORDS = re.compile(r"§|markov|hmm|state-space")


def chance_clauses(sentence: Sentence) -> Iterator[ChanceClause]:
    text = masked(sentence)
    if not _KEYWORDS.search(text):
        return
    conditions = sum(word in vocabulary.CONDITIONING - {"conditionally"} for word in sentence)
    is_conditional = not vocabulary.CONDITIONING.isdisjoint(sentence)
    matches = ((row, each) for row in Chance for pattern in row.patterns for each in pattern.finditer(text))
    for row, match in matches:
        found = _Found(sentence, match)
        given = found.condition() if conditions <= 1 else ()
        if row is Chance.OF_VARIABLES and found.words("statistics"):
            yield from () if is_conditional else found.statistics()
        elif given or not (is_conditional and row in (*_CONDITIONAL, Chance.INDEPENDENT_OF)):
            word = found.law() or _NOTIONS.get(found.words("word"), found.words("word"))
            lead, parameters = frozenset(found.words("lead").split()), tuple(found.parameters())
            subjects, others = found.slots("names"), found.slots("other")
            yield ChanceClause(row, subjects, others, word, lead, parameters, given, found.places(bool(given)))


@record
class _Found:
    sentence: Sentence
    match: re.Match[str]

    def words(self, group: str) -> str:
        return self.match.groupdict("").get(group, "")

    def slots(self, group: str) -> tuple[Slot, ...]:
        return slots_within(self.sentence, self.match, group)

    def within(self, pattern: Phrase, group: str) -> Iterator["_Found"]:
        matches = pattern.finditer(self.match.string, *self.match.span(group)) if self.words(group) else ()
        return (_Found(self.sentence, each) for each in matches)

    def places(self, with_condition: bool = False) -> frozenset[int]:
        """Without the words that the pattern passes over, whatever they are."""
        text, stated = self.match.string, self._condition() if with_condition else None
        tokens = partial(places_within, text)
        passed = (tokens(*self.match.span(group)) for group in ("passed", "between") if self.words(group))
        return frozenset(tokens(*self.match.span()).difference(*passed) | (tokens(*stated.span()) if stated else set()))

    def _condition(self) -> re.Match[str] | None:
        """What opens the sentence with "given", or else follows this clause at once."""
        return _CONDITION.match(self.match.string) or _CONDITION.match(self.match.string, self.match.end() + 1)

    def condition(self) -> tuple[Slot, ...]:
        stated = self._condition()
        return slots_within(self.sentence, stated, "before" if stated["before"] else "after") if stated else ()

    def law(self) -> str:
        """It may be named by a formula, as the t distribution is."""
        symbols = {slot.text.strip() for slot in self.slots("symbol")}
        named = (each.name for each in t.LAWS.values() if symbols & {each.name, each.latex})
        return _LAWS.get(self.words("law")) or next(named, "")

    def parameters(self) -> Iterator[tuple[str, str]]:
        for role in ("trials", "successes", "probability", "interval"):
            yield from ((role, slot.text) for slot in self.slots(role))
        yield from (("", slot.text) for slot in self.slots("pair") + self.slots("freedoms"))
        for each in self.within(_PARAMETER, "parameters"):
            if role := each.words("roles"):
                yield from ((_NOTIONS.get(role, role), slot.text) for slot in each.slots("values"))
                continue
            value = "value" if each.words("role") else "count"
            written = next((slot.text for slot in each.slots(value)), each.words(value))
            role = each.words("role") or each.words("counted") or each.words("side")
            yield _FIXED.get(each.match[0], (_NOTIONS.get(role, role), written))

    def statistics(self) -> Iterator[ChanceClause]:
        for each in self.within(_STATISTIC, "statistics"):
            word = each.words("word").removesuffix("s")
            subjects, lead = each.slots("names"), frozenset(self.words("lead").split())
            notion, others = _NOTIONS.get(word, word), self.slots("other")
            yield ChanceClause(Chance.OF_VARIABLES, subjects, others, notion, lead, places=each.places())
