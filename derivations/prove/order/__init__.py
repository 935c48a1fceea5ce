"""Inequalities, definiteness and extrema."""
