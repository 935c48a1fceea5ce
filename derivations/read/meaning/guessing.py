"""Choosing which undeclared symbols are scalars, vectors and matrices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice, product

from derivations import terms as t

from .drafts import OPEN, Bars, Subscripted, TwoNorm
from .inference import Clash, Inference
from .names import is_bold, is_capital
from .scope import Scope

MOST_GUESSES = 150  # choices of kinds that are tried for one set of statements
_BRANCHES = 4  # ways of mending one clash that are followed up
Kinds = dict[t.Symbol, str]


def sources_in(statements: Sequence[t.Statement]) -> dict[t.Symbol, t.Statement]:
    sources: dict[t.Symbol, t.Statement] = {}
    for statement in statements:
        if isinstance(statement, t.Definition):
            sources[statement.symbol] = statement
        elif isinstance(statement, t.Random) and (statement.law or statement.mean or statement.covariance):
            variable, mean = statement.variable, statement.law.parameters[0] if statement.law else statement.mean
            if isinstance(variable, t.Block) and isinstance(mean, t.Block) and len(mean.rows) == len(variable.rows):
                sources |= {row[0]: statement for row in variable.rows if isinstance(row[0], t.Symbol)}
            elif isinstance(variable, t.Symbol | t.Apply) and not _says_nothing_of_size(statement):
                sources.setdefault(variable.symbol if isinstance(variable, t.Apply) else variable, statement)
    return sources


def _says_nothing_of_size(random: t.Random) -> bool:
    """N(0, I) fits any size, and "with mean 0" too."""
    parts = random.law.parameters if random.law else (random.mean, random.covariance)
    return all(
        part is None
        or any(
            isinstance(each, t.Zeros) or (isinstance(each, t.Identity) and getattr(each.size, "name", "")[:1] == "?")
            for each in t.walk(part)
        )
        for part in parts
    )


def attempt(
    statements: Sequence[t.Statement],
    sources: dict[t.Symbol, t.Statement],
    kinds: dict[t.Symbol, str],
    lenient: bool = False,
) -> Inference | None:
    inference = Inference(sources)
    inference.kinds, inference.lenient = kinds, lenient
    try:
        for statement in statements:
            inference.statement(statement)
    except (Clash, t.IllFormed):
        return None
    return inference


def infer(statements: Sequence[t.Statement], scope: Scope) -> Inference | None:
    """The likeliest kinds under which everything fits. Most documents follow the conventions, so those come first."""
    sources = sources_in(statements)
    if (bare := attempt(statements, sources, {})) is None:
        return None
    search = _Search(statements, sources, _Likelihoods(statements, scope))
    return search.mended({each: search.likely(each)[0] for each in _needing_kinds(bare)}, frozenset())


def _needing_kinds(inference: Inference) -> list[t.Symbol]:
    return [symbol for symbol in inference.met if symbol not in inference.elements]


class _Search:
    """Where a statement clashes, other kinds are tried for its symbols alone, the fewest changes first."""

    def __init__(
        self, statements: Sequence[t.Statement], sources: dict[t.Symbol, t.Statement], likely: "_Likelihoods"
    ) -> None:
        self.statements, self.sources = statements, sources
        self.likely, self.arrays = cache(likely), likely.arrays
        self.left = MOST_GUESSES

    def mended(self, kinds: Kinds, settled: frozenset[t.Symbol]) -> Inference | None:
        inference = Inference(self.sources)
        inference.kinds = kinds
        self.left -= 1 + len(self.statements) // 2
        for statement in self.statements:
            try:
                inference.statement(statement)
            except (Clash, t.IllFormed):
                changes = islice(self._changes(statement, kinds, settled), _BRANCHES)
                return next(filter(None, (self.mended(kinds | each, settled.union(each)) for each in changes)), None)
        new = {each: self.likely(each)[0] for each in _needing_kinds(inference) if each not in kinds}
        return self.mended(kinds | new, settled) if new else inference

    def _changes(self, statement: t.Statement, kinds: Kinds, settled: frozenset[t.Symbol]) -> Iterator[Kinds]:
        alone = attempt([statement], self.sources, kinds, lenient=True)
        symbols = [each for each in _needing_kinds(alone) if each not in settled] if alone else []
        for change in self._likeliest_first(symbols):
            self.left -= 1
            if self.left < 0:
                return
            if attempt([statement], self.sources, kinds | change):
                yield change

    def _likeliest_first(self, symbols: list[t.Symbol]) -> Iterator[Kinds]:
        postponed: defaultdict[int, list[Kinds]] = defaultdict(list)
        for count in range(1, len(symbols) + 3):
            for chosen in combinations(symbols, count):
                for others in product(*(self.likely(each)[1:] for each in chosen)):
                    change = dict(zip(chosen, others, strict=True))
                    if penalty := max(self._penalty(*each) for each in change.items()):
                        postponed[count + penalty].append(change)
                    else:
                        yield change
            yield from postponed[count]

    def _penalty(self, symbol: t.Symbol, kind: str) -> int:
        """A smaller kind makes almost anything fit, and proves only a special case. It counts as further changes."""
        if kind == "scalar" and symbol in self.arrays:
            return 2
        return int(kind in ("vector", "row") and self.likely(symbol)[0] == "matrix")


class _Likelihoods:
    def __init__(self, statements: Sequence[t.Statement], scope: Scope) -> None:
        self.scope = scope
        self.arrays: set[t.Symbol] = set()  # transposed, or under a trace or a norm
        self.entries: dict[t.Symbol, int] = {}
        self.has_matrices = False
        for part in (part for statement in statements for part in t.walk(statement)):
            if isinstance(part, t.Transpose | t.Trace | t.Det | t.Norm | TwoNorm | t.Column):
                self.has_matrices = True
                self._mark(next(t.children(part)))
            elif isinstance(part, Subscripted):
                self.entries[part.whole] = len(part.indices)
            elif isinstance(part, t.HasProperty):
                self.has_matrices = True
                self._mark(part.term)
            elif isinstance(part, t.Symbol) and isinstance(part.domain, t.Shape) and part.domain != OPEN:
                self.has_matrices |= not part.domain.is_column
            elif isinstance(part, t.Inverse | Bars) and isinstance(part.argument, t.Symbol):
                self.has_matrices |= is_capital(part.argument.name)
            elif isinstance(part, t.Identity):
                self.has_matrices = True

    def _mark(self, term: t.Node) -> None:
        if isinstance(term, t.Symbol | t.Apply):
            self.arrays.add(term.symbol if isinstance(term, t.Apply) else term)
        elif isinstance(term, t.Add | t.Neg | t.Inverse | t.Norm):
            for part in t.children(term):
                self._mark(part)
        elif isinstance(term, t.Mul):
            self._mark(term.factors[-1])

    def __call__(self, symbol: t.Symbol) -> tuple[str, ...]:
        name = symbol.name
        capital = is_capital(name)
        said = self.scope.kinds.get(name) if bool(symbol.parameters) == (name in self.scope.families) else None
        if said:
            return {"covariance": ("square",), "vector": ("vector", "row")}.get(said, (said,))
        is_function = len(symbol.parameters) > (symbol.subscripts or 0)
        if symbol in self.entries and symbol not in self.arrays:
            return ("matrix", "scalar") if self.entries[symbol] == 2 else ("vector", "scalar", "matrix")
        if symbol in self.arrays or is_bold(name):
            kinds = ("matrix", "vector") if capital else ("vector", "matrix")
            kinds = kinds[::-1] if capital and name in self.scope.random else kinds
            return (*kinds, "row", "scalar") if is_bold(name) else (*kinds, "scalar")
        if capital and not is_function and (self.has_matrices or r"\Sigma" in name):
            return ("vector", "matrix", "scalar") if name in self.scope.random else ("matrix", "scalar", "vector")
        return ("scalar", "vector", "matrix")
