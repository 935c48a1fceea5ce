"""A symbolic derivation checker for the mathematics of machine learning and statistics."""
