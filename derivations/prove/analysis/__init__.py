"""Integrals, special functions, inequalities and extrema, on top of the normal form."""
