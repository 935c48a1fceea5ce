"""Names, with their subscripts, as symbols, members and entries."""

from fractions import Fraction

from derivations import terms as t

from ..formula import Syntax
from .drafts import OPEN, Stacked, Subscripted
from .names import IDENTITIES, Head, head, is_bold, is_word, names, plain_name
from .reader import Reader, unread

_ONES = (r"\mathbf{1}", r"\mathbb{1}")


def value(reader: Reader, name: str, tree: Syntax) -> t.Term:
    scope = reader.scope
    if name in reader.bound:
        return reader.bound[name]
    if name in scope.squares:
        return t.Call("sqrt", square(reader, name))
    if name in scope.sizes:
        return scope.sizes[name]
    if name in scope.values:
        return scope.values[name]
    if (function := scope.only_function(name)) and function.head and not function.head.indices:
        return reader.term(Syntax("run", "", (tree, Syntax("bracket", "(", (_arguments(function.head),)))))
    if name in scope.families and len((family := scope.families[name]).parameters) == 1:
        index = t.Symbol("i", t.Range(t.ONE, reader.unknown("i")))
        return Stacked(index, t.Apply(family, (index,)))
    if name in scope.families or any(name == each for each, _ in scope.functions if each not in "pq"):
        raise unread(f"`{name}` stands without its index or argument", tree)
    if name == r"\infty" or (name == r"\pi" and not scope.usage.has("varied", name)):
        return t.PI if name == r"\pi" else t.INFINITY
    if name in ("e", r"\mathrm{e}") and not scope.is_indexed(name) and name not in scope.kinds:
        return t.Call("exp", t.ONE)
    if name in IDENTITIES:
        return t.Identity(reader.unknown())
    if name in _ONES:
        return t.Ones(reader.unknown())
    if name == r"\mathbf{0}":
        return zero(reader)
    if (not name[-1].isalnum() and name[-1] not in "}'*") or name in ("*", r"\top", r"\mathbb{R}", r"\mathrm{const}"):
        raise unread(f"`{name}` is not read here", tree)
    return scope.value(name)


def _arguments(defined: Head) -> Syntax:
    if defined.bar is None:
        return Syntax("list", "", defined.arguments)
    halves = defined.arguments[: defined.bar], defined.arguments[defined.bar :]
    return Syntax("given", "|", tuple(Syntax("list", "", half) for half in halves))


def square(reader: Reader, name: str) -> t.Symbol:
    return reader.bound.get(name + "^2") or t.Symbol(name + "^2")


def zero(reader: Reader) -> t.Term:
    return t.Zeros(reader.unknown(), reader.unknown())


def size(reader: Reader, tree: Syntax) -> t.Term:
    try:
        return t.canonical_size(reader.term(tree))
    except t.IllFormed as clash:
        raise unread(str(clash), tree) from None


def dimensions(reader: Reader, tree: Syntax) -> tuple[t.Term, ...]:
    """The m and n of m \\times n."""
    tree = tree.bare
    if tree.kind == "list":
        return tuple(size(reader, part) for part in tree.parts)
    crosses = [at for at, factor in enumerate(tree.items("run")) if factor.is_a("times", "times")]
    if len(crosses) != 1:
        return (size(reader, tree),)
    halves = tree.parts[: crosses[0]], tree.parts[crosses[0] + 1 :]
    return tuple(size(reader, Syntax("run", "", half, tree.start, tree.end)) for half in halves)


def sized_constant(reader: Reader, base: Syntax, below: Syntax) -> t.Term | None:
    """I_n, 1_N, 0_{m x n}."""
    scope = reader.scope
    if base.text not in (*IDENTITIES, *_ONES, r"\mathbf{0}", "0", "1") or base.text in scope.families:
        return None
    if base.text == "I" and ("I" in scope.values or any(scope.is_index(name) for name in names(below))):
        return None
    rows, *rest = dimensions(reader, below)
    if base.text in IDENTITIES:
        if rest and rest != [rows]:
            raise unread("an identity matrix that is not square is not read", below)
        return t.Identity(rows)
    if "0" in base.text:
        return t.Zeros(rows, rest[0] if rest else reader.unknown())
    return t.Mul((t.Ones(rows), t.Transpose(t.Ones(rest[0])))) if rest else t.Ones(rows)


def named(reader: Reader, lone: Head, tree: Syntax) -> t.Term:
    """A name with or without indices, less any square."""
    scope = reader.scope
    runs = any(name in reader.bound for index in lone.indices for name in names(index))
    is_whole = lone.whole in scope.values or lone.whole in scope.squares or lone.whole in scope.sizes
    if lone.name == r"\delta" and not (is_whole or scope.stands_alone(lone.name) or lone.name in scope.families):
        counters = (scope.value(name).domain == t.NATURALS for index in lone.indices for name in names(index))
        if len(lone.indices) == 2 and (is_member(reader, lone) or all(counters)):
            return t.Delta(*map(reader.term, lone.indices))
    if not lone.indices or lone.whole in reader.bound or (is_whole and not runs) or not is_member(reader, lone):
        return value(reader, lone.whole, tree)
    if family := scope.families.get(lone.name):
        wanted = len(family.parameters)
        indices = _indices(reader, lone, wanted)
        if len(indices) < wanted:
            raise unread(f"`{lone.name}` has fewer indices here than elsewhere", tree)
        member = t.Apply(family, indices[:wanted])
        return t.Entry(member, indices[wanted:]) if indices[wanted:] else member
    owner = lone.name if lone.name in reader.bound else scope.owner_of_entries(lone.name)
    whole = None if owner is None else value(reader, owner, tree)
    is_matrix = isinstance(whole, t.Symbol) and isinstance(whole.domain, t.Shape) and not whole.domain.is_column
    is_matrix = is_matrix and (getattr(whole, "domain", None) != OPEN or str(owner).lower() != str(owner))
    if len(lone.indices) == 2 and (colon := [index.is_a("name", ":") for index in lone.indices]).count(True) == 1:
        matrix = whole or value(reader, lone.name, tree)
        if colon[0]:
            return t.Column(matrix, reader.term(lone.indices[1]))
        return t.Transpose(t.Column(t.Transpose(matrix), reader.term(lone.indices[0])))
    indices = _indices(reader, lone, 2 if is_matrix else 1)
    family = t.Symbol(lone.name, OPEN, (OPEN,) * len(indices), len(indices))
    has_own_shape = scope.usage.has("transposed", lone.name) or (is_bold(lone.name) and len(indices) == 1)
    if isinstance(whole, t.Symbol) and (not has_own_shape or (owner in scope.declared and not is_bold(lone.name))):
        return Subscripted(whole, indices, family)
    return t.Apply(family, indices)


def is_member(reader: Reader, lone: Head) -> bool:
    """Whether the subscripts count, as in x_i, or are part of a name, as in \\mu_0 and s_{xy}."""
    scope = reader.scope
    letters = [name for index in lone.indices for name in names(index)]
    if not lone.indices or any(is_word(letter) for letter in letters):
        return False
    if any(index.kind in ("given", "times", "operator", "relation", "run", "neg") for index in lone.indices):
        return False
    running = [scope.is_index(letter) or _is_bound_index(reader, letter) for letter in letters]
    known = all(
        runs or scope.is_size(letter) or letter in scope.declared for runs, letter in zip(running, letters, strict=True)
    )
    if lone.name in scope.families:
        first = scope.families[lone.name].parameters[0]
        before_first = lone.indices[0].is_a("number", "0") and getattr(first, "first", t.ONE) == t.ONE
        return not before_first and (known or first != OPEN)
    if any(running):
        return True
    if not known or any(index.is_a("number", "0") for index in lone.indices):
        return False
    whole = scope.values.get(scope.owner_of_entries(lone.name) or "")
    if whole is not None and isinstance(whole.domain, t.Shape) and whole.domain != OPEN:
        return not whole.domain.is_scalar and all(scope.value(each) in t.symbols_in(whole) for each in letters)
    return scope.is_indexed(lone.name)


def _is_bound_index(reader: Reader, name: str) -> bool:
    return name in reader.bound and not isinstance(reader.bound[name].domain, t.Shape)


def _indices(reader: Reader, lone: Head, wanted: int) -> tuple[t.Term, ...]:
    first = lone.indices[0]
    if len(lone.indices) == 1 and wanted == 2 and first.kind == "number" and len(first.text) == 2:
        return tuple(t.Number(Fraction(digit)) for digit in first.text)
    return tuple(reader.term(index) for index in lone.indices)


def variable(reader: Reader, tree: Syntax) -> t.Term:
    """What is differentiated or optimised over: a symbol, a member or an entry."""
    lone = head(tree)
    if lone is None or lone.arguments:
        raise unread("only a symbol, a member or an entry can be varied", tree)
    if lone.squared and lone.whole in reader.scope.squares:
        return square(reader, lone.whole)
    return named(reader, lone, tree)


def is_known_name(reader: Reader, tree: Syntax) -> bool:
    name = plain_name(tree)
    return name is not None and (name in reader.bound or name in reader.scope.values or reader.scope.is_index(name))
