"""The tower of scalars (rationals and balls, forms, dual numbers), matrices of them, and integrals of forms."""
