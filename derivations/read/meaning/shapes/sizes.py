"""Unifying sizes."""

from derivations import terms as t

from .drafts import Axis, Unknown

Size = tuple[t.Term, t.Term]
SCALAR: Size = t.ONE, t.ONE


def unknowns(size: t.Node) -> list[Unknown]:
    return [each for each in t.free_symbols(size) if isinstance(each, Unknown)]


class Sizes:
    def __init__(self) -> None:
        self.found: dict[t.Term, t.Term] = {}
        self.extents: dict[t.Term, t.Domain] = {}  # unknown ranges that are not 1, ..., n after all

    def __call__(self, size: t.Term) -> t.Term:
        """What is known of the size."""
        while size in self.found:
            size = self.found[size]
        if type(size) not in (t.Add, t.Mul, t.Neg):
            return size
        if isinstance(size, t.Add):
            return t.add(*map(self, size.terms))
        return t.map_children(size, self)

    def is_one(self, size: t.Term) -> bool:
        return size is t.ONE or self(size) is t.ONE

    def is_scalar(self, shape: Size) -> bool:
        return shape is SCALAR or (self.is_one(shape[0]) and self.is_one(shape[1]))

    def length(self, shape: Size) -> t.Term | None:
        return shape[0] if self.is_one(shape[1]) else shape[1] if self.is_one(shape[0]) else None

    def is_vector(self, shape: Size) -> bool:
        return self.is_one(shape[0]) != self.is_one(shape[1])

    def times(self, left: t.Term, right: t.Term) -> t.Term:
        return t.multiply(self(left), self(right))

    def fits(self, left: t.Term, right: t.Term) -> bool:
        """Make the two equal, if they can be."""
        left, right = self(left), self(right)
        if left is right:
            return True
        for one, other in ((right, left), (left, right)) if isinstance(left, Axis) else ((left, right), (right, left)):
            if isinstance(one, Unknown) and one not in t.free_symbols(other):
                if other is t.ONE and isinstance(one, Axis):
                    return False
                self.found[one] = other
                return True
        return self._fit_in_parts(left, right)

    def _fit_in_parts(self, left: t.Term, right: t.Term) -> bool:
        if not unknowns(left) and not unknowns(right):
            try:
                return t.canonical_size(left) == t.canonical_size(right)
            except t.IllFormed:
                return False
        parts, others = (list(t.children(size)) for size in (left, right))
        if type(left) is type(right) and len(parts) == len(others):
            return all(self.fits(*pair) for pair in zip(parts, others, strict=True))  # type: ignore[arg-type]
        for total, other in ((left, right), (right, left)):
            if isinstance(total, t.Add) and len(open_ := unknowns(total)) == 1 and open_[0] in total.terms:
                if not unknowns(other) and other is not t.ONE:
                    rest = [t.Neg(each) for each in total.terms if each is not open_[0]]
                    return self.fits(open_[0], t.canonical_size(t.add(other, *rest)))
        return t.ONE not in (left, right)

    def extent(self, domain: t.Domain) -> t.Domain:
        while isinstance(domain, t.Range) and domain.first == t.ONE and self(domain.last) in self.extents:
            domain = self.extents[self(domain.last)]
        return domain

    def match(self, one: t.Domain, other: t.Domain) -> None:
        """Two ranges are taken to be one, if either is not known."""
        one, other = self.extent(one), self.extent(other)
        for own, theirs in ((one, other), (other, one)):
            if isinstance(own, t.Range) and own.first == t.ONE and isinstance(last := self(own.last), Unknown):
                if any(each.domain != t.NATURALS and not each.parameters for each in t.free_symbols(theirs)):
                    return  # it depends on an outer index
                if isinstance(theirs, t.Range) and theirs.first == t.ONE and theirs.last != t.INFINITY:
                    self.fits(last, theirs.last)
                elif not isinstance(last, Axis) and last not in map(self, t.free_symbols(theirs)):
                    self.extents[last] = theirs
                return
