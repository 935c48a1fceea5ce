"""Puts an earlier equation into a claim, as an author does. The engines then need no values that meet it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from derivations import terms as t

from .local import factors

Values = dict[t.Symbol, t.Term]
Change = Callable[[t.Statement], t.Statement]
_MOST_WAYS = 4


def rewritings(claim: t.Statement, equations: Sequence[t.Given]) -> Iterator[tuple[list[t.Given], Change]]:
    """The ways to change the claim, each with the equations that it uses: all forwards, or one in either direction."""
    rules = {each: rule for each in equations if (rule := _rule(each.statement))}
    forwards = [(given, _Rewriter(*rule)) for given, rule in rules.items()]
    backwards = [(given, _Rewriter(variables, right, left)) for given, (variables, left, right) in rules.items()]
    seen = {claim}
    for chosen in (forwards, *([each] for each in (*forwards, *backwards))):
        used = {given: rewriter for given, rewriter in chosen if rewriter(claim) != claim}
        change = partial(reduce, lambda tree, rewriter: rewriter(tree), list(used.values()))
        if (changed := change(claim)) not in seen and len(seen) <= _MOST_WAYS:
            seen.add(changed)
            yield list(used), change


def _rule(statement: t.Statement) -> tuple[tuple[t.Symbol, ...], t.Term, t.Term] | None:
    variables, core = (statement.variables, statement.statement) if isinstance(statement, t.ForAll) else ((), statement)
    return (variables, core.lhs, core.rhs) if isinstance(core, t.Relation) and core.sign == "=" else None


class _Rewriter:
    def __init__(self, variables: tuple[t.Symbol, ...], old: t.Term, new: t.Term) -> None:
        self.variables, self.old, self.new = variables, old, new
        self.free = {*t.free_symbols(old), *t.free_symbols(new)} - set(variables)
        # An equation with a number for a side may hold at one point only, and so not under a derivative or an integral.
        self.is_identity = bool(t.free_symbols(new)) and not isinstance(old, t.Symbol)

    def __call__(self, tree: Any) -> Any:
        if not t.free_symbols(self.old):
            return tree
        if (values := self._match(self.old, tree)) is not None:
            return t.substitute(self.new, values)
        varied = (*t.bound_symbols(tree), t.base_symbol(tree.variable) if isinstance(tree, t.Derivative) else None)
        if not self.free.isdisjoint(varied) and not self.is_identity:
            return tree
        if isinstance(tree, t.Derivative):
            return t.Derivative(self(tree.body), tree.variable)
        if isinstance(tree, t.Mul) and isinstance(self.old, t.Mul) and (shorter := self._in_product(tree)):
            return shorter
        return t.map_children(tree, self) if isinstance(tree, t.Term | t.Relation | t.Proportional) else tree

    def _in_product(self, product: t.Mul) -> t.Term | None:
        length = len(factors(self.old))
        for at in range(len(product.factors) - length + 1):
            if (values := self._match(self.old, t.Mul(product.factors[at : at + length]))) is not None:
                after = [self(t.multiply(*product.factors[at + length :]))] if product.factors[at + length :] else []
                return t.multiply(*map(self, product.factors[:at]), t.substitute(self.new, values), *after)
        return None

    def _match(self, pattern: t.Term, tree: t.Node) -> Values | None:
        values: Values = {}
        is_match = self._matches(pattern, tree, values)
        return (
            values
            if is_match and all(each in values for each in t.free_symbols(self.new) if each in self.variables)
            else None
        )

    def _matches(self, pattern: Any, tree: Any, values: Values) -> bool:
        if pattern in self.variables and isinstance(tree, t.Term):
            is_within = getattr(tree, "domain", None) == pattern.domain
            return is_within and values.setdefault(pattern, tree) == tree
        if isinstance(pattern, tuple) and isinstance(tree, tuple):
            return len(pattern) == len(tree) and all(
                self._matches(*pair, values) for pair in zip(pattern, tree, strict=True)
            )
        if not self.variables or not isinstance(pattern, t.Node) or isinstance(pattern, t.Symbol):
            return bool(pattern == tree)
        return type(pattern) is type(tree) and self._matches(pattern.fields(), tree.fields(), values)
