"""The base of every term and statement: an inert tree that compares by structure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar, dataclass_transform


class Node:
    """Immutable data. Building a node does no mathematics, so it keeps what the author wrote."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def fields(self) -> tuple[Any, ...]:
        known = self.__dict__
        return tuple([known[name] for name in self.__match_args__])

    if TYPE_CHECKING:  # so that it can follow `term and ...`

        def __bool__(self) -> Literal[True]: ...

    def __hash__(self) -> int:
        # Terms key every cache, and unfolding shares subtrees: hashing them anew each time would be exponential.
        value: int | None = self.__dict__.get("_hash")
        if value is None:
            value = self.__dict__["_hash"] = hash((type(self).__name__, self.fields()))
        return value

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        return type(other) is type(self) and hash(self) == hash(other) and self.fields() == other.fields()

    def __reduce__(self) -> tuple[type["Node"], tuple[Any, ...]]:
        # A cached hash must not reach another process, where strings hash differently.
        return type(self), self.fields()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.fields()))})"


class Term(Node):
    """Something with a value: a scalar, a column vector or a matrix. A 1 x 1 matrix is a scalar."""


class Statement(Node):
    """Something that is true or false: a claim or a given."""


AnyNode = TypeVar("AnyNode", bound=Node)


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[AnyNode]) -> type[AnyNode]:
    return dataclass(frozen=True, eq=False, repr=False)(cls)


def nodes_in(values: tuple[Any, ...]) -> Iterator[Node]:
    for value in values:
        if isinstance(value, Node):
            yield value
        elif type(value) is tuple:
            yield from nodes_in(value)


def map_nodes(values: tuple[Any, ...], change: Callable[[Any], Node]) -> tuple[Any, ...]:
    return tuple(
        [
            change(value) if isinstance(value, Node) else map_nodes(value, change) if type(value) is tuple else value
            for value in values
        ]
    )
