"""Frozen dataclasses at a third of the cost, both to define and to build.

`dataclass(frozen=True)` compiles six methods for each class, which was a quarter of the time to check a short note. A
record compiles only its constructor, and leaves it to the type checker to see that no field is assigned again.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=Any)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def unique(cls: Class) -> Class:
    """A record that is equal only to itself."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` works out a signature to put there
    dataclass(cls, eq=False, repr=False)
    cls.__repr__ = vars(cls).get("__repr__", _shown)
    return cls


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: Class) -> Class:
    """Equal to another of its class with equal fields."""
    content = attrgetter("__class__", *(each.name for each in fields(unique(cls)) if each.compare))
    cls.__eq__ = lambda self, other: type(other) is type(self) and content(self) == content(other)
    cls.__hash__ = lambda self: hash(content(self))
    return cls


def _shown(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
