"""From terms to normal forms."""

from .positions import Position, indices_of
from .scope import Scope

__all__ = ["Position", "Scope", "indices_of"]
