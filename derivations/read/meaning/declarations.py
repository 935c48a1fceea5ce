"""The first pass over the facts: which names exist, and of what kind."""

from collections.abc import Sequence

from derivations import terms as t

from ..formula import Syntax, Unread, joined
from . import binders, symbols
from .dots import Pattern, has_dots, listed_members, subjects_in
from .drafts import OPEN, unknown_range
from .expressions import new_reader
from .functions import declare_function, declare_implicit_joints
from .legacy import Fact
from .names import head, is_bold, names, plain_name, scripts, spelled
from .reader import unread
from .scope import Function, Joint, Scope, function_name
from .usage import Usage


def is_quantifier(relation: Syntax) -> bool:
    """i = 1, ..., n."""
    items = relation.parts[1].items()
    return relation.text == "=" and has_dots(items) and items[0].kind == "number"


def is_positive_reals(tree: Syntax) -> bool:
    base, below, above = scripts(tree)
    return base.is_a("name", r"\mathbb{R}") and (below is not None or bool(above and above.text == "+"))


class Declarer:
    """Builds the scope. A fact that it wholly takes in is `absorbed`, and gives no statement later."""

    def __init__(self, facts: Sequence[Fact], usage: Usage) -> None:
        self.scope = Scope(usage)
        self.reader = new_reader(self.scope, "declared")
        self.absorbed: set[Fact] = set()
        self.dropped: dict[Fact, str] = {}
        self.columns: dict[Fact, tuple[Pattern, bool]] = {}  # matrices whose columns or rows are named
        self._facts = facts
        for stage in (self._sizes, self._sets, self._types, self._indices, self._members, self._rest):
            for fact in facts:
                if fact not in self.dropped and fact not in self.absorbed:
                    try:
                        stage(fact, fact.subjects[0].bare)
                    except (Unread, t.IllFormed) as problem:
                        self.dropped[fact] = str(problem)
        declare_implicit_joints(self.scope)

    def _sizes(self, fact: Fact, subject: Syntax) -> None:
        if fact.role not in ("hypothesis", "definition") or not subject.is_a("relation", "=", ":="):
            return
        for lone, other in (subject.parts, subject.parts[::-1]):
            name = plain_name(lone)
            if name and self.scope.is_size(name) and name not in self.scope.sizes and not is_quantifier(subject):
                if all(self.scope.is_size(each) and each != name for each in names(other)):
                    self.scope.sizes[name] = symbols.size(self.reader, other)
                    self.absorbed.add(fact)
                    return

    def _sets(self, fact: Fact, subject: Syntax) -> None:
        if fact.role == "opening":
            self.scope.opening = subject
            self.absorbed.add(fact)
        elif fact.role == "average":
            self.scope.average = subject
            self.absorbed.add(fact)
        elif fact.role == "hypothesis" and subject.is_a("relation", "!="):
            self.scope.distinct.append({plain_name(side) or "" for side in subject.parts})
        elif fact.role == "set":
            for each in filter(None, (head(item) for part in fact.subjects for item in part.items())):
                self.scope.sets[each.whole] = t.FiniteSet(each.whole)
            self.absorbed.add(fact)
        elif fact.role == "definition" and (lone := head(subject.parts[0])):
            listed = subject.parts[1].bare
            if listed.is_a("bracket", r"\{") and listed.parts[0].items()[0].kind == "number":
                self.scope.sets[lone.whole] = binders.domain(self.reader, listed)
                self.absorbed.add(fact)
            self.scope.squares.update(
                each.whole
                for each in (lone, *map(head, lone.arguments))
                if each and each.squared and not each.arguments
            )

    def _types(self, fact: Fact, subject: Syntax) -> None:
        if fact.role == "mass":
            return self._mass_function(fact)
        if fact.role != "hypothesis" or subject.kind != "relation":
            return None
        left, right = (part.bare for part in subject.parts)
        if subject.text == ":":
            return self._mapping(fact, left, right)
        if is_quantifier(subject) or (subject.text == "in" and self._is_quantified(left, right)):
            over = binders.domain(self.reader, right)
            self.scope.ranges.update({name: over for item in left.items() if (name := plain_name(item))})
            self.absorbed.add(fact)
        elif subject.text == "in":
            is_interval = right.kind == "bracket" and right.text[0] in "([" and len(right.parts[0].items()) == 2
            over = t.SCALAR if is_interval else binders.domain(self.reader, right)
            for each in subjects_in(self._named_in(fact, left)):
                self._declare(each, over)
        return None

    def _is_quantified(self, left: Syntax, right: Syntax) -> bool:
        letters = [plain_name(item) or "" for item in left.items()]
        is_listed = right.is_a("bracket", r"\{") and has_dots(right.parts[0].items())
        return is_listed and all(self.scope.usage.has("subscript", letter) for letter in letters)

    def _named_in(self, fact: Fact, left: Syntax) -> Syntax:
        """In U = (u_1, ..., u_d) \\in R^{d x d}, it is U that is declared."""
        if not left.is_a("relation", "=", ":="):
            if listed_members(left) and left.kind != "list":
                raise unread("this list has no name", left)
            return left
        return left.parts[0]

    def _declare(self, subject: Syntax | Pattern, over: t.Domain) -> None:
        scope = self.scope
        tree = subject.body if isinstance(subject, Pattern) else subject.bare
        if tree.kind == "sup" and spelled(tree.parts[1]) in ("T", r"\top", r"\mathrm{T}") and isinstance(over, t.Shape):
            tree, over = tree.parts[0], over.transposed
        lone = head(tree)
        if lone is None or lone.arguments or lone.squared:
            return
        if isinstance(subject, Pattern):
            if len(lone.indices) > 1:
                raise unread("a dotted list with several indices is not read", tree)
            axes: tuple[t.Domain, ...] = (t.Range(t.number(int(subject.first.text)), self.reader.term(subject.last)),)
        elif self.scope.is_member(lone):
            axes = tuple(self._axis(index) for index in lone.indices)
        else:
            scope.values[lone.whole] = t.Symbol(lone.whole, over)
            scope.declared.update([lone.whole] if over != OPEN else [])
            return
        scope.families[lone.name] = t.Symbol(lone.name, over, axes, len(axes) if OPEN in axes else None)
        scope.declared.update([lone.name] if over != OPEN else [])

    def _axis(self, index: Syntax) -> t.Domain:
        return self.scope.ranges.get(plain_name(index) or "", OPEN)

    def _mapping(self, fact: Fact, left: Syntax, right: Syntax) -> None:
        if not right.is_a("relation", "to"):
            raise unread("a colon is read only in f : A -> B", right)
        sources, target = self._domains(right.parts[0]), binders.domain(self.reader, right.parts[1])
        for subject in subjects_in(left):
            lone = head(subject.body if isinstance(subject, Pattern) else subject)
            if lone is None:
                raise unread("the name of this function is not read", left)
            axes: tuple[t.Domain, ...] = tuple(map(self._axis, lone.indices)) if self.scope.is_member(lone) else ()
            if isinstance(subject, Pattern):
                axes = (t.Range(t.number(int(subject.first.text)), self.reader.term(subject.last)),)
            name = lone.name if axes else lone.whole
            self.scope.functions[function_name(name), "*"] = Function(t.Symbol(name, target, axes + sources, len(axes)))
            self.scope.declared.add(name)
        if not is_positive_reals(right.parts[1]):
            self.absorbed.add(fact)

    def _domains(self, tree: Syntax) -> tuple[t.Domain, ...]:
        groups: list[list[Syntax]] = [[]]
        for factor in tree.items("run"):
            if factor.is_a("times", "times"):
                groups.append([])
            else:
                groups[-1].append(factor)
        return tuple(binders.domain(self.reader, joined("run", group)) for group in groups if group)

    def _mass_function(self, fact: Fact) -> None:
        for lone in map(head, fact.subjects[0].items()):
            if lone is None:
                raise unread("the name of this mass function is not read", fact.subjects[0])
            if any(
                each.role == "definition" and (d := head(each.subjects[0].parts[0])) and d.whole == lone.whole
                for each in self._facts
            ):
                self.absorbed.add(fact)  # it is what its definition says
                continue
            variables = tuple(spelled(argument) for argument in lone.arguments)
            over = self._domains(fact.subjects[1]) if fact.subjects[1:] else tuple(map(unknown_range, variables or "x"))
            if len(over) != len(variables or over) or any(isinstance(each, t.Shape) for each in over):
                raise unread("a mass function needs one finite set for each argument", fact.subjects[0])
            symbol = t.Symbol(lone.whole, t.SCALAR, over, 0, lone.bar)
            if len(variables) > 1 and lone.bar is None:
                self.scope.joints[function_name(lone.whole)] = Joint(symbol, variables)
            else:
                self.scope.functions[function_name(lone.whole), "*"] = Function(symbol)
            self.scope.ranges.update(zip(variables, over, strict=False))
            self.scope.declared.add(lone.whole)

    def _indices(self, fact: Fact, subject: Syntax) -> None:
        """ "Let i be in N. Assume i <= m" makes i an index that knows its range."""
        if fact.role != "hypothesis" or not subject.is_a("relation", "<=", ">="):
            return
        lower, upper = subject.parts if subject.text == "<=" else subject.parts[::-1]
        letters = [plain_name(item) or "" for item in lower.items()]
        scope = self.scope
        sizes = {
            size.name for each in (*scope.values.values(), *scope.families.values()) for size in t.symbols_in(each)[1:]
        }
        if sizes.intersection(letters) or not all(scope.is_size(name) for name in names(upper)):
            return
        if all(letter in scope.values and scope.values[letter].domain == t.NATURALS for letter in letters):
            over = t.Range(t.ONE, self.reader.term(upper))
            scope.values.update({letter: t.Symbol(letter, over) for letter in letters})
            self.absorbed.add(fact)
        elif all(letter not in scope.values and scope.is_index(letter) for letter in letters):
            scope.ranges.update(dict.fromkeys(letters, t.Range(t.ONE, self.reader.term(upper))))
            self.absorbed.add(fact)

    def _members(self, fact: Fact, subject: Syntax) -> None:
        """x = (x_1, ..., x_d)^T, U = (u_1, ..., u_d), theta = (mu, sigma)."""
        if fact.role == "hypothesis" and subject.is_a("relation", "in"):
            subject = subject.parts[0].bare
        elif fact.role != "definition":
            return
        if not subject.is_a("relation", "=", ":=") or (lone := head(subject.parts[0])) is None or lone.arguments:
            return
        right = subject.parts[1].bare
        if right.is_a("bracket", "(", r"\{") and len(items := right.parts[0].items()) > 1 and all(map(head, items)):
            self.scope.tuples[lone.whole] = items
        found = listed_members(right)
        if found is None or (member := head(found[0].body)) is None or member.arguments or len(member.indices) != 1:
            return
        running, downwards = found
        scope = self.scope
        if member.name == lone.whole or (
            member.name != scope.owner_of_entries(member.name) == lone.whole and lone.whole.lower() == lone.whole
        ):
            is_random = any(self._makes_random(each, member.name) for each in self._facts)
            if is_random or scope.usage.has("transposed", member.name) or member.name in scope.families:
                if member.name not in scope.families:
                    self._declare(running, OPEN)
                scope.values.pop(lone.whole, None)
            elif lone.whole not in scope.values:
                self._declare(subject.parts[0], t.shape(symbols.size(self.reader, running.last)))
                scope.declared.discard(lone.whole)  # its entries may be vectors
            self.absorbed.add(fact)
        elif self._is_primitive(lone.whole, member.name) and running.first.text == "1":
            self.columns[fact] = running, downwards
            scope.values.setdefault(lone.whole, t.Symbol(lone.whole, OPEN))
            self._declare(running, OPEN)
            scope.declared.add(member.name)
        elif member.name not in scope.families and not scope.stands_alone(member.name):
            self._declare(running, OPEN)

    def _is_primitive(self, whole: str, member: str) -> bool:
        """Whether the matrix comes first, so that its columns are defined by it rather than it by them."""
        described = (each.subjects for each in self._facts if each.role == "property")
        defined = (head(each.subjects[0].parts[0]) for each in self._facts if each.role == "definition")
        return (
            (
                whole in self.scope.declared
                or any(plain_name(each) == whole for subjects in described for each in subjects)
            )
            and member not in self.scope.families
            and not any(self._makes_random(each, member) for each in self._facts)
            and not any(each and each.name == member for each in defined)
        )

    @staticmethod
    def _makes_random(fact: Fact, name: str) -> bool:
        subjects = fact.subjects[0].parts[:1] if fact.subjects[0].is_a("relation", "~") else ()
        subjects = fact.subjects if fact.role == "random" else subjects
        return any(
            part.kind == "sub" and plain_name(part.parts[0]) == name for each in subjects for part in each.walk()
        )

    def _rest(self, fact: Fact, subject: Syntax) -> None:
        if fact.role == "definition" and fact not in self.columns:
            self._definition(subject)
        elif fact.role == "kind":
            for lone in filter(None, (head(item) for part in fact.subjects for item in part.items())):
                self.scope.kinds[lone.name if self.scope.is_member(lone) else lone.whole] = fact.word
                if self.scope.is_member(lone) and lone.name not in self.scope.families:
                    self._declare(subject, OPEN)
        elif fact.role == "random" or (fact.role == "hypothesis" and subject.is_a("relation", "~")):
            for part in fact.subjects if fact.role == "random" else subject.parts[:1]:
                self._random(part.bare.parts[0] if part.bare.kind == "given" else part)
        elif fact.role == "hypothesis" and subject.is_a("relation", "<", "<=", ">", ">=", "in"):
            for side in subject.parts[: 1 if subject.text == "in" else 2]:
                for each in subjects_in(side):
                    self._bounded(each, subject)
        if fact.role == "hypothesis" and subject.text == "in" and subject.parts[0].bare.kind == "relation":
            if fact not in self.columns:
                self._definition(subject.parts[0].bare)

    def _bounded(self, subject: Syntax | Pattern, relation: Syntax) -> None:
        lone = head(subject.body if isinstance(subject, Pattern) else subject)
        if lone is None or lone.arguments or spelled(scripts(relation.parts[1]).base) == r"\mathbb{R}":
            return
        scope = self.scope
        scope.bounded.add(lone.whole)
        is_new = not (scope.is_size(lone.whole) or scope.is_index(lone.whole) or lone.whole in (*scope.values, r"\pi"))
        if is_new and lone.name not in scope.families and lone.whole not in scope.kinds:
            if not (self.scope.is_member(lone) and scope.stands_alone(lone.name)) or isinstance(subject, Pattern):
                self._declare(subject.parts[0] if isinstance(subject, Syntax) and lone.squared else subject, t.SCALAR)

    def _random(self, tree: Syntax) -> None:
        scope = self.scope
        tree = tree.bare
        if (listed := listed_members(tree)) and tree.kind != "list":
            subjects: Sequence[Syntax | Pattern] = [listed[0]]
        elif tree.kind in ("matrix", "row", "bracket") or (tree.kind == "sup" and not head(tree)):
            for part in tree.parts[:1] if tree.kind == "sup" else tree.parts:
                self._random(part)
            return
        else:
            subjects = subjects_in(tree)
        for subject in subjects:
            lone = head(subject.body if isinstance(subject, Pattern) else subject)
            if lone is None or lone.arguments:
                continue
            is_member = isinstance(subject, Pattern) or self.scope.is_member(lone)
            name = lone.name if is_member else lone.whole
            scope.random.add(name)
            if name not in (scope.families if is_member else scope.values):
                self._declare(subject, OPEN)
                self._retire_vector(name if is_member else "")

    def _retire_vector(self, name: str) -> None:
        """Once its entries are random or defined one by one, a vector is the stack of those."""
        whole = None if is_bold(name) else self.scope.values.get(name)
        if whole and isinstance(whole.domain, t.Shape) and whole.domain.is_column and not whole.domain.is_scalar:
            if name not in self.scope.random or not any(self._is_law_of(fact, name) for fact in self._facts):
                del self.scope.values[name]
                self.scope.families[name] = t.Symbol(name, t.SCALAR, (t.Range(t.ONE, whole.domain.rows),))

    @staticmethod
    def _is_law_of(fact: Fact, name: str) -> bool:
        return fact.subjects[0].is_a("relation", "~") and plain_name(fact.subjects[0].parts[0]) == name

    def _definition(self, relation: Syntax) -> None:
        scope = self.scope
        left, body = relation.parts
        lone = head(left)
        if lone is None:
            raise unread("the left side of this definition is no name", left)
        if lone.arguments:
            return declare_function(scope, lone, left, body)
        is_member = self.scope.is_member(lone) or (
            lone.indices and all(self._runs_in(index, body) for index in lone.indices)
        )
        if is_member:
            scope.ranges.update(
                {n: unknown_range(n) for i in lone.indices if (n := plain_name(i)) and n not in scope.ranges}
            )
        name = lone.name if is_member else lone.whole
        if name not in (scope.families if is_member else scope.values) and not lone.squared:
            self._declare(left, OPEN)
            self._retire_vector(name if is_member else "")
        scope.declared.add(name)
        if scope.random.intersection(names(body)):
            scope.random.add(name)
        return None

    def _runs_in(self, index: Syntax, body: Syntax) -> bool:
        """In r_n := y_n - x_n, n is an index: it is no size or value, and it is a free subscript on the right."""
        letter = plain_name(index) or ""
        if letter in self.scope.values or self.scope.is_size(letter) or letter not in names(body):
            return False
        members = (each for part in body.walk() if (each := head(part)) and index in each.indices)
        return any(each.name in self.scope.families for each in members)
