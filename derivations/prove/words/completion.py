"""Completion in a free algebra. A word is a string, and a combination maps words to commuting coefficients."""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from derivations.terms import Given
from derivations.terms.budget import budget

from .. import form
from ..form import Poly, Rational
from ..form.poly import ratio

Coefficient = Rational | Poly
Combination = dict[str, Coefficient]
Because = frozenset[Given]
Order = Callable[[str], tuple[object, ...]]


def simplest(value: Coefficient) -> Coefficient:
    """Numbers are kept as numbers, which is many times faster."""
    if not isinstance(value, Poly):
        return value
    value = form.cancelled(value)
    return value if (constant := value.constant) is None else constant


def add_into(into: Combination, terms: Iterable[tuple[str, Coefficient]], scale: Coefficient = 1) -> None:
    for word, coefficient in terms:
        if total := simplest(into.get(word, 0) + coefficient * scale):
            into[word] = total
        else:
            into.pop(word, None)


_LETTERS_IN_A_STEP = 16


@dataclass
class Rule:
    head: str
    value: Combination
    because: Because


def oriented(relation: Combination, because: Because, order: Order, may_divide: Callable[[Poly], bool]) -> Rule | None:
    """The rule for the greatest word. There is none if its coefficient may be zero, or if it would say I = 0."""
    head = max(relation, key=order)
    pivot = relation[head]
    if not head:
        return None
    scale: Coefficient
    if isinstance(pivot, Poly):
        with pivot.ring.aside() as used:
            if not may_divide(pivot):
                return None
            scale = -form.reciprocal(pivot)
        because = because.union(used)
    else:
        scale = ratio(-1, pivot)
    return Rule(head, {word: simplest(c * scale) for word, c in relation.items() if word != head}, because)


class System:
    """Every rule is a consequence of the relations, however far completion has come."""

    def __init__(self, order: Order, may_divide: Callable[[Poly], bool], spend: Callable[[int], None]) -> None:
        self.order, self.may_divide, self._spend = order, may_divide, spend
        self.rules: dict[str, Rule] = {}
        self._overlaps: list[tuple[int, str, str, int]] = []
        self._steps = 0
        self.kept_all = True  # whether every relation could be made a rule

    def reduced(self, combination: Combination) -> tuple[Combination, Because]:
        waiting, done = dict(combination), {}
        because: Because = frozenset()
        while waiting:
            word = max(waiting, key=self.order)
            coefficient = waiting.pop(word)
            head = next((head for head in self.rules if head in word), None)
            if head is None:
                done[word] = coefficient
                continue
            rule = self.rules[head]
            self._steps += 1
            self._spend(1 + len(rule.value) + len(waiting) // 4)
            before, _, after = word.partition(head)
            add_into(waiting, ((before + middle + after, c) for middle, c in rule.value.items()), coefficient)
            because |= rule.because
        return done, because

    def add(self, relation: Combination, because: Because) -> None:
        waiting = [(relation, because)]
        while waiting:
            relation, because = waiting.pop()
            relation, more = self.reduced(relation)
            if not relation or (rule := oriented(relation, because | more, self.order, self.may_divide)) is None:
                self.kept_all &= not relation
                continue
            for head in [head for head in self.rules if rule.head in head]:
                old = self.rules.pop(head)
                waiting.append((old.value | {head: -1}, old.because))
            self.rules[rule.head] = rule
            compared = len(self.rules) * len(rule.head) // _LETTERS_IN_A_STEP
            self._steps += compared
            self._spend(compared)
            for other in self.rules:
                for left, right in {(rule.head, other): None, (other, rule.head): None}:
                    for shared in range(1, min(len(left), len(right))):
                        if left.endswith(right[:shared]):
                            heapq.heappush(self._overlaps, (len(left) + len(right) - shared, left, right, shared))

    def complete(self, length: int) -> None:
        """Resolves the overlaps up to this length, as far as the limit on steps allows."""
        while self.is_open and self._overlaps[0][0] <= length:
            _, left, right, shared = heapq.heappop(self._overlaps)
            if left in self.rules and right in self.rules:
                first, second = self.rules[left], self.rules[right]
                relation = {word + right[shared:]: c for word, c in first.value.items()}
                add_into(relation, ((left[:-shared] + word, c) for word, c in second.value.items()), -1)
                self.add(relation, first.because | second.because)

    @property
    def is_open(self) -> bool:
        return bool(self._overlaps) and self._steps < budget().completion_steps
