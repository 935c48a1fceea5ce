"""Rewriting products of matrices by the equations that hold among them: those of inverses, and hypotheses."""

from .rewriting import Rewriter

__all__ = ["Rewriter"]
