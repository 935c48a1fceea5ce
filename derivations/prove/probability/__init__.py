"""Moments, laws, independence and mass functions, on top of the normal form."""
