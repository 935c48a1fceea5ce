"""What a sentence says in words about its formulas: "a symmetric $n \\times n$ matrix $A$", "$x$ be random"."""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from typing import Literal

from derivations.records import record
from derivations.terms import Property

from . import vocabulary as known
from .phrases import TIES, Says
from .plain import is_plain
from .sentences import Sentence, Slot, Token, masked, sentences

_TIMES = re.compile(r"\(?([^=<>]+?)\s*(?:\\times(?![a-zA-Z])|×)\s*([^=<>]+?)\)?")
_NOT_A_SIZE = re.compile(r"\\(?:in|mathbb|mathcal|to|sim|times)(?![a-zA-Z])|[∈ℝℕ∼→×]")
_DIMENSION_WORDS = ("dimensional", "dimensions", "dimension", "dim", "vector")
_NUMERAL = re.compile(r"\d+(?:\.\d+)?")
_MUTUAL = (("each", "other"), ("one", "another"))
_BRACKETED = re.compile(r"[({\[].*[)}\]]")
_DENSITY = re.compile(r"(?<![a-zA-Z])(?:[pqPEHhI]|Pr|KL|Var|Cov)\}*(?:_\S+?)?(?:\\left|\\[bB]ig+l?)?[(\[]|\\mid\b")
_LONGEST_LIST = 30  # tokens that one verb may govern
_LONGEST_PHRASE = 8


@dataclass
class Description:
    """Everything that one phrase says about the formulas in `subjects`."""

    subjects: tuple[Slot, ...]
    noun: known.Noun | None = None
    sizes: tuple[str, ...] = ()  # in LaTeX: a length, or rows and columns
    square: bool = False
    finite: bool = False
    properties: list[Property] = field(default_factory=list)
    sign: str | None = None  # how it compares with 0
    random: bool = False
    constant: bool = False
    independence: Literal["iid", "independent"] | None = None
    mean: str | None = None
    covariance: str | None = None
    on: Slot | None = None  # the domain of a mass function
    of: tuple[Slot, ...] = ()  # "the sample variance of x", "independent of x", "samples of x"
    named: Slot | None = None  # "denote ... as L": the subject's name


@record
class Described:
    descriptions: tuple[Description, ...]
    understood: bool  # no word is left that could carry a hypothesis
    telling: bool  # a word is left that often does


def describe(sentence: Sentence, settled: Set[int] = frozenset()) -> Described:
    """The words at the places that are `settled` have been read by other means."""
    return _Reader(sentence).read(settled)


class _Reader:
    def __init__(self, sentence: Sentence) -> None:
        self.tokens = sentence
        self.used: set[int] = set()

    def at(self, position: int) -> Token:
        return self.tokens[position] if 0 <= position < len(self.tokens) else "."

    def read(self, settled: Set[int]) -> Described:
        found = []
        position = 0
        is_denied, is_paired = Says.DISCLAIMER.pattern.search(masked(self.tokens)), "respectively" in self.tokens
        while position < len(self.tokens):
            if self.is_subject(position):
                subjects, end = self.group(position)
                description = Description(subjects)
                self.apposition(description, position)
                self.predicate(description, end)
                if is_paired:
                    description.properties, description.sign = [], None
                if is_denied:
                    description = Description(subjects, sizes=description.sizes)
                if description != Description(subjects):
                    found.append(description)
                position = end
            else:
                position += 1
        self.used |= settled
        words = (each for at, each in enumerate(self.tokens) if isinstance(each, str) and at not in self.used)
        has_density = any(isinstance(each, Slot) and _DENSITY.search(each.text) for each in self.tokens)
        left = {word for word in words if word[0].isalpha() and not is_plain(word, has_density)}
        return Described(tuple(found), not left and not self.has_unread_tie(), bool(left & known.TELLING))

    def has_unread_tie(self) -> bool:
        text = masked(self.tokens)
        ties = (match for phrase in TIES for match in phrase.finditer(text))
        return any(text.count(" ", 0, match.start("kind")) not in self.used for match in ties)

    def is_subject(self, position: int) -> bool:
        return isinstance(self.at(position), Slot) and not self.size_at(position)

    def size_at(self, position: int) -> tuple[str, ...]:
        token = self.at(position)
        if not isinstance(token, Slot) or token.displayed:
            return ()
        if (both := _TIMES.fullmatch(token.text.strip())) and not _NOT_A_SIZE.search(both[1] + " " + both[2]):
            return both[1], both[2]
        if self.at(position + 1) == "by" and isinstance(columns := self.at(position + 2), Slot):
            return (token.text, columns.text) if self.at(position + 3) in ("matrix", "matrices") else ()
        if self.at(position + 1) in _DIMENSION_WORDS and "=" not in token.text:
            return (token.text,)
        return ()

    def group(self, start: int) -> tuple[tuple[Slot, ...], int]:
        """The formulas of "$a$, $b$ and $c$", and the position after them."""
        members = [start]
        while True:
            following = members[-1] + 1
            while self.at(following) in (",", "and"):
                following += 1
            if following == members[-1] + 1 or not self.is_subject(following):
                break
            # In "with mean $m$ and $A$ is symmetric", the second formula opens a clause of its own.
            opens_clause = self.at(following + 1) in ("is", "denotes", "represents", "has")
            after_preposition = self.at(start - 1) in known.PREPOSITIONS and self.at(following + 1) in known.COPULAS
            if opens_clause or (after_preposition and "and" not in self.tokens[start:following]):
                break
            members.append(following)
        return tuple(slot for at in members if isinstance(slot := self.at(at), Slot)), members[-1] + 1

    def apposition(self, description: Description, position: int) -> None:
        """ "the known $n \\times p$ design matrix $X$"."""
        start = position
        while position - start < _LONGEST_PHRASE and (self.is_modifier(start - 1) or self.size_at(start - 1)):
            start -= 1
        phrase = range(start, position)
        has_size = any(self.size_at(at) for at in phrase)
        last = self.at(position - 1)
        if last in known.NOUNS or has_size or last in ("mean", "means", "constant", "iid", "structure", "hessian"):
            if last == "set" and "finite" not in self.tokens[start:position]:
                return
            if self.at(start - 1) not in known.RESERVATIONS:
                self.noun_phrase(description, phrase)

    def is_modifier(self, position: int) -> bool:
        word = self.at(position)
        if not isinstance(word, str) or not word[0].isalpha():
            return False
        stops = (known.DETERMINERS, known.PREPOSITIONS, known.CLAUSE_OPENERS, known.COPULAS, ("and", "or", "has"))
        return not any(word in words for words in stops)

    def predicate(self, description: Description, position: int) -> None:
        """ "be a symmetric matrix", "are independent", "with mean $\\mu$"."""
        if self.naming(description, position):
            return
        if self.at(position) == "," and self.at(position + 1) == "which":
            position += 2
        position += self.at(position) in ("also", "all", "both", "each")
        if self.at(position) == "to" and self.at(position + 1) == "be":
            position += 1
        is_elided = self.lacks_its_verb(description, position)
        if is_elided or (self.at(position) in known.COPULAS and not self.is_object(description, position)):
            start = end = position + (not is_elided)
            while self.continues_phrase(end):
                end += 1
            if any(self.at(at) in known.NEGATIONS for at in range(start, end + 1)):
                return
            if self.at(end + (self.at(end) == ",")) in known.RESERVATIONS or self.at(start) == "either":
                return
            self.noun_phrase(description, range(start, end))
            if description.independence and known.CONDITIONING.intersection(self.tokens[start : end + 4]):
                self.forget_independence(description)
                self.used.difference_update(range(start, end))
            position = end
        self.complements(description, position)

    def lacks_its_verb(self, description: Description, position: int) -> bool:
        """The $A$ of "let $x$ be a vector and $A$ a matrix"."""
        first = self.tokens.index(description.subjects[0], max(0, position - 3 * len(description.subjects) - 2))
        if self.at(first - 1) not in ("and", ",") or "be" not in self.tokens[max(0, first - _LONGEST_LIST) : first]:
            return False
        end = position
        while end - position < _LONGEST_PHRASE and self.continues_phrase(end):
            end += 1
        return end > position and any(self.at(end - 1) in each for each in (known.NOUNS, known.PROPERTIES, known.KINDS))

    def is_object(self, description: Description, verb: int) -> bool:
        """In "the inverse of $A$ is symmetric", it is not $A$ that is symmetric."""
        first = self.tokens.index(description.subjects[0], max(0, verb - 3 * len(description.subjects)))
        if self.at(first - 1) == "and" and self.is_subject(first - 2) and self.at(first - 3) == "of":
            return True
        while self.is_modifier(first - 1) or self.at(first - 1) in known.DETERMINERS - {"that"}:
            first -= 1
        return self.at(first - 1) in known.PREPOSITIONS - {"as"} and self.at(verb) != "be"

    def continues_phrase(self, position: int) -> bool:
        word = self.at(position)
        if word in (",", "and"):
            ahead = position + 1 + (self.at(position + 1) in ("and", "thus", "hence", "therefore"))
            return self.at(ahead) in known.PROPERTIES or self.at(ahead) in ("independent", "iid", "random")
        return self.is_modifier(position) or word in ("a", "an", "the", "any", "two") or bool(self.size_at(position))

    def naming(self, description: Description, position: int) -> bool:
        """ "denote $e$ by $L$", "use $L$ to represent $e$", "let $L$ denote $e$"."""
        before = self.tokens[max(0, position - 5) : position]
        if len(description.subjects) != 1:
            return False
        verb = self.at(position)
        if verb in ("as", "by") and {"denote", "denoting", "abbreviate"} & set(before):
            if isinstance(name := self.at(position + 1), Slot):
                description.named = name
                return True
            return False
        position += verb == "to"
        stands_for = self.at(position) in ("denote", "denotes", "represent", "abbreviate")
        if stands_for and isinstance(meaning := self.at(position + 1), Slot) and not self.size_at(position + 1):
            description.named, description.subjects = description.subjects[0], (meaning,)
            self.used.add(position)
            return True
        return False

    def noun_phrase(self, description: Description, phrase: range) -> None:
        words = [self.at(at) for at in phrase]
        if any(word in known.NEGATIONS or str(word).startswith("non-") for word in words):
            return
        # "a diagonal element" is not diagonal: adjectives count only before a noun that we know, or before none.
        last = words[-1] if words else "."
        adjective = last in known.PROPERTIES or last in known.SIGNS or last in known.PLAIN_MODIFIERS
        trusted = (
            adjective or last in known.NOUNS or last in ("iid", "independent", "zero-mean", "gaussian", *known.KINDS)
        )
        if adjective and self.at(phrase.stop) in ("to", "about", "in", "wrt", "on"):
            return  # "orthogonal to", "symmetric about", "constant in"
        for at in phrase:
            if size := self.size_at(at):
                description.sizes = description.sizes or size
                self.used.add(at + 1)
            elif isinstance(word := self.at(at), str) and self.word(description, word, at, trusted):
                self.used.add(at)
        if description.noun == "random variable" and not (description.random or description.independence):
            description.noun = None

    def word(self, description: Description, word: str, at: int, trusted: bool) -> bool:
        """Record what one word of a phrase says. False if it is not known."""
        previous, following = self.at(at - 1), self.at(at + 1)
        if previous in ("sample", "empirical") and word.rstrip("s") in ("mean", "variance", "covariance"):
            samples: dict[str, known.Noun] = {"m": "sample mean", "v": "sample variance", "c": "sample covariance"}
            description.noun = samples[word[0]]
        elif word in known.NOUNS:
            is_qualified = known.NOUNS[word] == "random variable" and description.noun == "scalar"
            if not is_qualified and not (
                word.startswith("matri") and description.noun in ("covariance", "sample covariance")
            ):
                description.noun = known.NOUNS[word]
            if word.startswith("matri") and description.noun == "covariance":
                description.square = True
        elif word in ("iid", "independent"):
            description.independence = "iid" if word == "iid" else description.independence or "independent"
            return previous not in ("linearly", "conditionally", "pairwise", "possibly") or self.forget_independence(
                description
            )
        elif not trusted:
            return False
        elif word in known.KINDS:
            description.properties += known.KINDS[word]
        elif word in known.KINDS_OF_MATRIX:
            description.properties += known.KINDS_OF_MATRIX[word] if following in ("matrix", "matrices") else ()
            return False  # each says more than its properties
        elif word in known.PROPERTIES:
            if previous in ("negative", "block"):
                return False
            description.properties.append(known.PROPERTIES[word])
        elif word in known.SIGNS:
            description.sign = known.SIGNS[word]
        elif word == "zero-mean":
            description.mean = "0"
        elif word in known.PLAIN_MODIFIERS:
            description.random |= word == "random"
            description.constant |= word in ("constant", "fixed")
            description.square |= word == "square"
            description.finite |= word == "finite"
        else:
            return word in ("probability", "and")
        return True

    @staticmethod
    def forget_independence(description: Description) -> bool:
        description.independence = None
        return False

    def complements(self, description: Description, position: int) -> None:
        """ "with mean $\\mu$ and variance $\\sigma^2$", "on $Y$", "of $x$ and $y$"."""
        word = self.at(position)
        if word in ("on", "over") and description.noun == "mass function":
            if isinstance(domain := self.at(position + 1), Slot):
                description.on = domain
        elif word in ("of", "between") and (description.noun or description.independence):
            position += 1
            while self.at(position) in ("the", "random", "variable", "vector"):
                position += 1
            if self.is_subject(position):
                description.of = self.group(position)[0]
            elif description.independence == "independent" and self.tokens[position : position + 2] not in _MUTUAL:
                self.forget_independence(description)  # "of the past", but not "of each other"
        elif word in ("with", "has", "have", "having"):
            self.moments(description, position + 1)

    def moments(self, description: Description, position: int) -> None:
        while True:
            start = position
            while self.at(position) in ("a", "the", "known", "unknown", "common", "finite"):
                position += 1
            word = self.at(position)
            position += 1 + (self.at(position + 1) in ("matrix", "vector"))
            value = self.at(position)
            value = Slot(-1, value) if isinstance(value, str) and _NUMERAL.fullmatch(value) else value
            if word == "zero-mean":
                description.mean, position = "0", position - 1
            elif (word, value) == ("unit", "variance"):
                description.covariance = "1"
            elif not isinstance(value, Slot) or "=" in value.text or _is_list(value.text):
                return
            elif word in ("mean", "expectation"):
                description.mean = value.text
            elif word in ("variance", "covariance"):
                description.covariance = value.text
            elif word == "deviation":
                description.covariance = f"{{{value.text}}}^2"
            else:
                return
            self.used.update(range(start, position + 1))
            position += 1
            if self.at(position) not in (",", "and"):
                return
            position += 1


def _is_list(text: str) -> bool:
    return "," in _BRACKETED.sub("", text.replace(r"\,", ""))


def _words_of(text: str) -> set[str]:
    return {word for sentence in sentences([text]) for word in sentence if isinstance(word, str) and word[0].isalpha()}


def is_harmless(text: str) -> bool:
    return all(map(is_plain, _words_of(text)))


def is_telling(heading: str) -> bool:
    return bool(_words_of(heading) & (known.TELLING | {"case", "special", "example"}) - {"gaussian"})
