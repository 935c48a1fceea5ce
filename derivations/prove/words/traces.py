"""Traces of words."""

from collections.abc import Sequence

from derivations.terms.budget import budget

from ..form import Sort
from .chains import Alphabet, Letter
from .completion import Because, Combination, Rule, System, add_into, oriented, simplest


class Traces:
    """Normal forms of words are not canonical under a trace, so the linear relations among traces are solved."""

    def __init__(self, alphabet: Alphabet, system: System, words: Sequence[str]) -> None:
        self._alphabet, self._system = alphabet, system
        self._rules: dict[str, Rule] = {}
        letters, longest = self._alphabet.letters, max(map(len, words), default=-2)
        seeds = [
            h for h in self._system.rules if len(h) <= longest + 2 and letters[h[0]].rows is letters[h[-1]].columns
        ]
        waiting = list(dict.fromkeys(self._class(word)[0] for word in (*words, *seeds) if letters[word[0]].rows))
        for word in waiting:
            for rotation in dict.fromkeys(word[k:] + word[:k] for k in range(len(word))):
                for each, sign in ((rotation, 1), self._alphabet.transposed(rotation)):
                    if any(head in each for head in self._system.rules):
                        value, because = self._system.reduced({each: sign})
                        relation = self._classes(value, each)
                        if len(waiting) < budget().trace_classes:
                            waiting += [new for new in relation if new not in waiting]
                        add_into(relation, self._classes({word: 1}, word).items(), -1)
                        self._add(relation, because)

    def _class(self, word: str) -> tuple[str, int]:
        """The least word with this trace, and the sign between them, which is 0 if it could be either."""
        turned, sign = self._alphabet.transposed(word)
        least = [min(each[k:] + each[:k] for k in range(len(each))) for each in (word, turned)]
        return min(least), 0 if least[0] == least[1] and sign < 0 else 1 if least[0] <= least[1] else sign

    def _classes(self, combination: Combination, like: str) -> Combination:
        """The trace of the identity is a size, so it becomes a diagonal matrix of ones that has that sort."""
        found: Combination = {}
        for word, coefficient in combination.items():
            least, sign = self._class(word or self._identity(self._alphabet.letters[like[0]].rows))
            add_into(found, [(least, coefficient)], sign)
        return found

    def _identity(self, sort: Sort | None) -> str:
        alphabet, letter = self._alphabet, Letter(None, (), sort, sort, 1, True)
        if letter not in alphabet.characters:
            character = alphabet.characters[letter] = chr(1 + sum(each < "a" for each in alphabet.letters))
            alphabet.letters[character], alphabet.transposes[character] = letter, (character, 1)
        return alphabet.characters[letter]

    def _eliminated(self, combination: Combination, because: Because) -> tuple[Combination, Because]:
        while known := [word for word in combination if word in self._rules]:
            rule = self._rules[max(known, key=self._system.order)]
            self._alphabet.ring.spend(len(rule.value))
            add_into(combination, rule.value.items(), combination.pop(rule.head))
            because |= rule.because
        return combination, because

    def _add(self, relation: Combination, because: Because) -> None:
        relation, because = self._eliminated(relation, because)
        rule = relation and oriented(relation, because, self._system.order, self._system.may_divide)
        if rule and rule.head >= "a":
            self._rules[rule.head] = rule

    def reduced(self, word: str) -> Combination | None:
        combination = self._classes({word: 1}, word)
        if not any(each in self._rules for each in combination):
            return None
        combination, because = self._eliminated(combination, frozenset())
        self._alphabet.ring.use(because)
        return {each: simplest(c) for each, c in combination.items()}
