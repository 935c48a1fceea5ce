"""From terms to normal forms."""

from .context import Context, Engine
from .positions import Position, indices_of
from .scope import Scope

__all__ = ["Context", "Engine", "Position", "Scope", "indices_of"]
