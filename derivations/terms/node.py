"""The base of every term and statement: an inert tree, of which there is only ever one copy."""

from collections.abc import Callable, Iterator
from dataclasses import FrozenInstanceError, dataclass
from threading import Lock
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar, dataclass_transform
from weakref import ReferenceType, ref

# A WeakValueDictionary would do, at several times the cost, and no call is made more often than a node's constructor.
_LIVING: "dict[tuple[type, tuple[Any, ...]], ReferenceType[Node]]" = {}
_BIRTH = Lock()
_LEAST_SWEPT = 5_000
_sweep_at = _LEAST_SWEPT


def _sweep() -> None:
    """Forget the dead, youngest first, since a key keeps the children of its node alive."""
    global _sweep_at
    keys = list(_LIVING)
    while keys:
        if _LIVING[key := keys.pop()]() is None:
            del _LIVING[key]
    _sweep_at = max(_LEAST_SWEPT, 2 * len(_LIVING))


class Node:
    """Immutable data. Building a node does no mathematics, so it keeps what the author wrote.

    Equal nodes are one object. Terms key every cache, and this makes comparing and hashing them free.
    """

    __match_args__: ClassVar[tuple[str, ...]] = ()
    _fields: tuple[Any, ...]

    def fields(self) -> tuple[Any, ...]:
        return self._fields

    if TYPE_CHECKING:  # so that it can follow `term and ...`

        def __bool__(self) -> Literal[True]: ...

    else:

        def __new__(cls, *values, **named):
            names = cls.__match_args__
            if named or len(values) != len(names):
                values += tuple(
                    [named.pop(name) if name in named else getattr(cls, name) for name in names[len(values) :]]
                )
                if named or len(values) != len(names):
                    raise TypeError(f"{cls.__name__} has the fields {names}")
            key = cls, values
            if (known := _LIVING.get(key)) is not None and (found := known()) is not None:
                return found
            new = object.__new__(cls)
            new.__dict__.update(zip(names, values, strict=True), _fields=values)
            with _BIRTH:
                if (known := _LIVING.get(key)) is not None and (found := known()) is not None:
                    return found
                _LIVING[key] = ref(new)
                if len(_LIVING) > _sweep_at:
                    _sweep()
            return new

        # Here, once: `frozen=True` would compile these anew for each class, and slow the start.
        def __setattr__(self, name, value=None):
            raise FrozenInstanceError(f"cannot change the field {name!r}")

        __delattr__ = __setattr__

    def __reduce__(self) -> tuple[type["Node"], tuple[Any, ...]]:
        return type(self), self._fields

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._fields))})"


class Term(Node):
    """Something with a value: a scalar, a column vector or a matrix. A 1 x 1 matrix is a scalar."""


class Statement(Node):
    """Something that is true or false: a claim or a given."""


AnyNode = TypeVar("AnyNode", bound=Node)


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[AnyNode]) -> type[AnyNode]:
    return dataclass(init=False, eq=False, repr=False)(cls)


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
