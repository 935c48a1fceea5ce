"""A result in other symbols. It is not taken on trust: its steps are checked again as they read in the new ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from derivations import terms as t
from derivations.check import Outcome
from derivations.check.results import Verdict

from .declaration import Context, Declaration, Named, keywords, merge, needed
from .evidence import Evidence, joined, judge
from .expression import Claim, Expression, Family, Operand, lift
from .symbols import Set


class Instance:
    """Replaces the symbols that `values` names, and with them the sizes and sets in their shapes."""

    def __init__(self, evidence: Evidence, values: Mapping[str, Operand]) -> None:
        self._source = tuple(dict.fromkeys(_declarations(evidence)))
        # Where the steps behind a result reuse a name, the result's own symbol is meant.
        symbols = {name: symbol for symbol, name in keywords(self._source).items()}
        symbols |= {name: symbol for symbol, name in keywords(evidence.context).items()}
        if strangers := [name for name in values if name not in symbols]:
            raise ValueError(f"the result has no symbol {strangers[0]}: it has {', '.join(sorted(symbols))}")
        given = {symbols[name]: it if isinstance(it, Family | Set) else lift(it) for name, it in values.items()}
        self._target = merge(*(each.context for each in given.values()))
        self._values: dict[Named, Any] = {}
        for symbol, value in given.items():
            self._match(symbol, value)
        self._replaced = set(given)

    def _match(self, symbol: Named, value: Expression | Family | Set) -> None:
        if isinstance(symbol, t.FiniteSet) and isinstance(value, Set):
            self._values[symbol] = value.domain
        elif isinstance(symbol, t.Symbol) and symbol.parameters and isinstance(value, Family):
            self._values[symbol] = value.symbol
            for old, new in zip(
                (symbol.domain, *symbol.parameters), (value.symbol.domain, *value.symbol.parameters), strict=False
            ):
                self._match_domain(old, new)
        elif isinstance(symbol, t.Symbol) and not symbol.parameters and isinstance(value, Expression):
            self._values[symbol] = value.term
            self._match_domain(symbol.domain, t.shape_of(value.term))
        else:
            raise TypeError(f"`{value}` is not the kind of thing that `{symbol.name}` is")

    def _match_domain(self, old: t.Node, new: t.Node) -> None:
        if isinstance(old, t.Symbol | t.FiniteSet):
            self._values.setdefault(old, new)
        elif isinstance(old, t.Shape | t.Range) and type(old) is type(new):
            for pair in zip(old.fields(), new.fields(), strict=True):
                self._match_domain(*pair)

    def _change(self, tree: t.Node) -> Any:
        if isinstance(tree, t.Symbol | t.FiniteSet) and tree in self._values:
            return self._values[tree]
        if isinstance(tree, t.Symbol):
            return replace(tree, domain=self._change(tree.domain), parameters=tuple(map(self._change, tree.parameters)))
        changed = t.map_children(tree, self._change)
        return t.shape(changed.rows, changed.columns) if isinstance(changed, t.Shape) else _plainer(changed)

    def _declaration(self, old: Declaration) -> Declaration:
        symbols, statements = tuple(map(self._change, old.symbols)), tuple(map(self._change, old.statements))
        return replace(old, symbols=symbols, statements=statements)

    def claim(self, old: Claim) -> Claim:
        kept = tuple(self._declaration(each) for each in old.context if self._values.keys().isdisjoint(each.symbols))
        statement = self._change(old.statement)
        return Claim(statement, merge(needed((*kept, *self._target), statement)))

    def leaves_alone(self, hypothesis: Claim) -> bool:
        return self._replaced.isdisjoint(each for declaration in hypothesis.context for each in declaration.symbols)

    def establish(self, old: Evidence, hypotheses: Sequence[Claim]) -> tuple[Outcome, Evidence]:
        claim = self.claim(old.claim)
        if not old.links:
            return judge(claim, hypotheses, [self.establish(lemma, hypotheses)[1] for lemma in old.lemmas])
        checked = [self.establish(link, hypotheses) for link in old.links]
        evidence = joined(claim, [link for _, link in checked])
        if evidence.verdict is Verdict.UNKNOWN:
            return judge(claim, hypotheses)
        uses = tuple(dict.fromkeys(given for outcome, _ in checked for given in outcome.uses))
        conditions = tuple(each.statement for each in evidence.conditions)
        is_confirmed = all(outcome.confirmed for outcome, _ in checked)
        reason = f"each of its {len(checked)} links was checked again in these symbols"
        return Outcome(evidence.verdict, reason, uses, conditions, confirmed=is_confirmed), evidence


def _plainer(tree: t.Node) -> t.Node:
    """Less the zeros, identities and double inverses that a special case leaves behind."""
    match tree:
        case t.Inverse(t.Inverse(inner)) | t.Transpose(t.Transpose(inner)):
            return inner
        case t.Inverse(t.Identity() as inner) | t.Transpose(t.Identity() as inner) | t.Neg(t.Zeros() as inner):
            return inner
        case t.Add(terms) if any(isinstance(each, t.Zeros) for each in terms):
            return t.add(*([each for each in terms if not isinstance(each, t.Zeros)] or terms[:1]))
        case t.Mul(factors) if any(isinstance(each, t.Zeros) for each in factors):
            size = t.shape_of(tree)
            return t.ZERO if size.is_scalar else t.Zeros(size.rows, size.columns)
        case t.Mul(factors):
            kept = [each for each in factors if not isinstance(each, t.Identity)]
            if len(kept) < len(factors) and not all(t.shape_of(each).is_scalar for each in kept):
                return t.multiply(*kept)
    return tree


def _declarations(evidence: Evidence) -> Context:
    below = (each for part in (*evidence.lemmas, *evidence.links) for each in _declarations(part))
    return (*evidence.context, *below)
