"""The plan of a document: a role for each link, and what is known where it stands. It calls no engine."""

from .links import Link, Role
from .walk import plan

__all__ = ["Link", "Role", "plan"]
