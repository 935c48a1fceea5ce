"""Names, with their subscripts, as symbols, members and entries."""

from fractions import Fraction

from derivations import terms as t

from ...formula import Syntax, bold, joined
from .. import customs, probability
from ..names import Head, called, head, names, plain_name
from ..resolve.entities import Entity, is_label
from ..shapes.drafts import OPEN, Stacked, Subscripted
from ..usage import Use
from .reader import Reader, unread

_COLON = Syntax("name", ":")


def value(reader: Reader, name: str, tree: Syntax) -> t.Term:
    scope = reader.scope
    if name in reader.bound:
        return reader.bound[name]
    if name in scope.squares:
        return t.Call("sqrt", square(reader, name))
    if name in scope.sizes:
        return scope.sizes[name]
    if name in scope.values or scope.is_size(name) or scope.is_index(name):
        return scope.value(name)
    if (call := scope.usual_call(name)) and not scope.is_member(call) and name not in map(plain_name, call.arguments):
        return reader.term(called(tree, *call.arguments, bar=call.bar))
    if (family := scope.families.get(name)) and len(family.symbol.parameters) == 1:
        return scope.value(name) if _is_apart_from(reader, family) else _stacked(reader, family.symbol)
    if family and len(family.symbol.parameters) == 2:
        row, column = (t.Symbol(letter, reader.unknown_range("")) for letter in customs.FRESH_INDICES[:2])
        return t.Columns(column, Stacked(row, t.Apply(family.symbol, (row, column))))
    return _customary(reader, name, tree) or scope.value(name)


def _is_apart_from(reader: Reader, family: Entity) -> bool:
    """Whether the letter alone is another name, as a constant step size is beside a schedule."""
    name = family.symbol.name
    if probability.is_a_point(reader.scope, name, reader.formula):
        return True
    if family.is_random or customs.is_bold(name) or not customs.is_small_greek(name):
        return False
    return reader.scope.is_timed(name) or reader.otherwise(f"with `{name}` as a symbol of its own")


def _stacked(reader: Reader, family: t.Symbol) -> t.Term:
    index = t.Symbol(customs.FRESH_INDICES[0], reader.unknown_range(""))
    match family.parameters[0]:
        case t.Range(t.ZERO, last) if last != t.INFINITY:
            index = t.Symbol(index.name, t.Range(t.ONE, last))
            return t.Block(((t.Apply(family, (t.ZERO,)),), (Stacked(index, t.Apply(family, (index,))),)))
    return Stacked(index, t.Apply(family, (index,)))


_USES_OF_A_VARIABLE = (Use.VARIED, Use.PROPORTION, Use.SUBSCRIPT, Use.TURNED)


def _is_stationary(name: str, formula: Syntax | None) -> bool:
    """Whether the formula sets it equal to its own product with a matrix."""
    if formula is None or not formula.is_a("relation", "="):
        return False
    lone, product = sorted(([plain_name(each) for each in side.bare.items("run")] for side in formula.parts), key=len)
    others = [each for each in product if each != name]
    return lone == [name] and len(product) == 2 and any(each and customs.is_capital(each) for each in others)


def _customary(reader: Reader, name: str, tree: Syntax) -> t.Term | None:
    scope, usage = reader.scope, reader.scope.usage
    if name == r"\infty":
        return t.INFINITY
    if name == customs.PI and not any(usage.has(use, name) for use in _USES_OF_A_VARIABLE):
        return None if _is_stationary(name, reader.formula) else t.PI
    if name in customs.EULER and not scope.is_indexed(name) and not usage.has(Use.TURNED, name):
        return t.Call("exp", t.ONE)
    if name in customs.IDENTITIES:
        return t.Identity(reader.loose_size())
    if name in customs.ONES:
        return t.Ones(reader.loose_size())
    if name in customs.ZEROS:
        return zero(reader)
    if (not name[-1].isalnum() and name[-1] not in "}'*") or name in (*customs.NOT_NAMES, *customs.STARS):
        raise unread(f"`{name}` is not read here", tree)
    return None


def square(reader: Reader, name: str) -> t.Symbol:
    bound = reader.bound.get(name + "^2")
    return bound if isinstance(bound, t.Symbol) else t.Symbol(name + "^2")


def zero(reader: Reader) -> t.Term:
    return t.Zeros(reader.loose_size(), reader.loose_size())


def size(reader: Reader, tree: Syntax) -> t.Term:
    try:
        return t.canonical_size(reader.term(tree))
    except t.IllFormed as clash:
        raise unread(str(clash), tree) from None


def dimensions(reader: Reader, tree: Syntax) -> tuple[t.Term, ...]:
    """The m and n of m \\times n."""
    tree = tree.bare
    crosses = [at for at, factor in enumerate(tree.items("run")) if factor.is_a("times", "times")]
    if len(crosses) > 1 or len(tree.items()) > 2:
        raise unread("an array with more than two axes is not read", tree)
    halves = (
        [joined("run", half) for half in (tree.parts[: crosses[0]], tree.parts[crosses[0] + 1 :])] if crosses else ()
    )
    return tuple(size(reader, part) for part in halves or tree.items())


def sized_constant(reader: Reader, base: Syntax, below: Syntax) -> t.Term | None:
    """I_n, 1_N, 0_{m x n}."""
    scope, name = reader.scope, base.text
    if name not in (*customs.IDENTITIES, *customs.ONES, *customs.ZEROS, "0", "1") or name in scope.families:
        return None
    runs = any(letter in reader.bound or scope.is_index(letter) for letter in names(below))
    if not reader.is_free(name) or (name.isalpha() and (runs or (is_label(below) and below.kind == "name"))):
        return None
    rows, *rest = dimensions(reader, below)
    if name in customs.IDENTITIES:
        if rest and rest != [rows]:
            raise unread("an identity matrix that is not square is not read", below)
        return t.Identity(rows)
    if "0" in name:
        return t.Zeros(rows, rest[0] if rest else reader.loose_size())
    return t.Mul((t.Ones(rows), t.Transpose(t.Ones(rest[0])))) if rest else t.Ones(rows)


def named(reader: Reader, lone: Head, tree: Syntax) -> t.Term:
    """A name with or without indices, less any square."""
    scope = reader.scope
    letters = [name for index in lone.indices for name in names(index)]
    is_whole = not scope.is_free(lone.whole) and reader.bound.keys().isdisjoint(letters)
    if not lone.indices or lone.whole in reader.bound or is_whole:
        return value(reader, lone.whole, tree)
    if len(lone.indices) == 2 and lone.indices.count(_COLON) == 1:
        return _row_or_column(reader, lone, tree)
    labelled = (name for index in lone.indices if is_label(index) for name in names(index))
    if any(name in reader.bound or scope.is_index(name) for name in labelled):
        raise unread("this subscript is not read", tree)
    member = scope.member(lone, _bound_indices(reader, lone))
    if _is_kronecker(reader, lone, member):
        return t.Delta(*map(reader.term, lone.indices))
    return _member(reader, member, tree) if member else value(reader, lone.whole, tree)


def _bound_indices(reader: Reader, lone: Head) -> list[str]:
    """A bound real letter counts too, unless it is in a subscript only to label something, as in \\sigma_x."""
    letters = (name for index in lone.indices for name in names(index) if name in reader.bound)
    return [name for name in letters if not isinstance(getattr(reader.bound[name], "domain", None), t.Shape)]


def member(reader: Reader, lone: Head) -> Head | None:
    return reader.scope.member(lone, _bound_indices(reader, lone))


def _is_kronecker(reader: Reader, lone: Head, member: Head | None) -> bool:
    scope = reader.scope
    if lone.name != customs.KRONECKER or len(lone.indices) != 2 or lone.is_raised:
        return False
    counts = all(scope.value(name).domain == t.NATURALS for index in lone.indices for name in names(index))
    return (member is not None or counts) and not scope.entities(lone.name) and not scope.stands_alone(lone.name)


def _row_or_column(reader: Reader, lone: Head, tree: Syntax) -> t.Term:
    matrix = value(reader, reader.scope.owner_of_entries(lone) or lone.name, tree)
    if lone.indices[0] == _COLON:
        return t.Column(matrix, reader.term(lone.indices[1]))
    return t.Transpose(t.Column(t.Transpose(matrix), reader.term(lone.indices[0])))


def _member(reader: Reader, lone: Head, tree: Syntax) -> t.Term:
    scope = reader.scope
    if entity := scope.families.get(lone.name):
        wanted = len(entity.symbol.parameters)
        indices = _indices(reader, lone, wanted)
        if len(indices) == wanted:
            return t.Apply(entity.symbol, indices)
        if len(indices) > wanted:
            return Subscripted(
                t.Apply(entity.symbol, indices[:wanted]), indices[wanted:], _undeclared(reader, lone, indices)
            )
    owner = lone.name if lone.name in reader.bound else None if entity else scope.owner_of_entries(lone)
    whole = None if owner is None or scope.is_function(owner) else value(reader, owner, tree)
    shape = getattr(whole, "domain", None)
    is_matrix = (
        isinstance(shape, t.Shape) and not shape.is_column and (shape != OPEN or customs.is_capital(owner or ""))
    )
    indices = _indices(reader, lone, 2 if is_matrix else 1)
    family = _undeclared(reader, lone, indices)
    has_own_shape = scope.usage.has(Use.TRANSPOSED, lone.name) or (customs.is_bold(lone.name) and len(indices) == 1)
    is_given = scope.is_declared(owner or "") and not customs.is_bold(lone.name)
    if isinstance(whole, t.Symbol | t.Apply) and (is_given or not has_own_shape):
        return entries(reader, lone, whole, indices, family)
    if len(indices) == 2 and (vector := _with_one_index(reader, lone)):
        return Subscripted(_member(reader, vector, tree), indices[1:], family)
    return family


def entries(reader: Reader, lone: Head, whole: t.Term, indices: tuple[t.Term, ...], member: t.Apply) -> t.Term:
    scope = reader.scope
    is_timed = len(indices) == 1 and scope.is_timed(lone.name)
    if len(indices) == 1 and not is_timed and scope.is_from_zero(lone.name):
        indices = (t.Add((indices[0], t.ONE)),)
    return Subscripted(whole, indices, member, is_timed)


def _with_one_index(reader: Reader, lone: Head) -> Head | None:
    """The vector x_i of which x_{ij} would be an entry, if the text has it."""
    scope = reader.scope
    for name in (bold(lone.name), lone.name):
        others = (each for each in scope.usage.heads(Use.INDEXED, name) if each.is_raised == lone.is_raised)
        is_vector = name != lone.name or lone.is_raised or scope.usage.has(Use.TRANSPOSED, name)
        if is_vector and any(len(each.indices) == 1 for each in others):
            return lone._replace(name=name, indices=lone.indices[:1])
    return None


def _undeclared(reader: Reader, lone: Head, indices: tuple[t.Term, ...]) -> t.Apply:
    usage = reader.scope.usage
    members = usage.heads(Use.INDEXED, lone.name)
    counts = any(usage.has(Use.SIZE, each.whole) and len(each.indices) == len(indices) for each in members)
    return t.Apply(t.Symbol(lone.name, t.NATURALS if counts else OPEN, (OPEN,) * len(indices), len(indices)), indices)


def _indices(reader: Reader, lone: Head, wanted: int) -> tuple[t.Term, ...]:
    first = lone.indices[0]
    if len(lone.indices) == 1 and wanted == 2 and first.kind == "number" and len(first.text) == 2:
        return tuple(t.Number(Fraction(digit)) for digit in first.text)
    return tuple(index_value(reader, index) for index in lone.indices)


def index_value(reader: Reader, index: Syntax) -> t.Term:
    return t.ZERO if index.is_a("number", "0") else reader.term(index)


def variable(reader: Reader, tree: Syntax) -> t.Term:
    """What is differentiated or optimised over: a symbol, a member or an entry."""
    lone = head(tree)
    if lone is None or lone.arguments:
        raise unread("only a symbol, a member or an entry can be varied", tree)
    if lone.squared and lone.whole in reader.scope.squares:
        return square(reader, lone.whole)
    return named(reader, lone, tree)


def bindable(reader: Reader, tree: Syntax) -> t.Symbol:
    """A symbol for a binder to run over. One member of a family is taken as a name of its own."""
    lone, scope = head(tree), reader.scope
    if lone and lone.indices and not lone.arguments and not lone.squared and reader.is_free(lone.whole):
        members = scope.usage.heads(Use.RUNNING, lone.name)
        if not any(
            scope.usage.has(Use.SUMMED, name) for each in members for index in each.indices for name in names(index)
        ):
            family = scope.families.get(lone.name)
            return t.Symbol(lone.whole, family.symbol.domain if family else OPEN)
    found = variable(reader, tree)
    if not isinstance(found, t.Symbol) or (lone and lone.squared and lone.whole not in scope.squares):
        raise unread("one member of a family cannot be varied here while all of them are summed over", tree)
    return found


def is_known_name(reader: Reader, tree: Syntax) -> bool:
    name = plain_name(tree)
    return name is not None and (not reader.is_free(name) or reader.scope.is_index(name) or reader.scope.is_size(name))
