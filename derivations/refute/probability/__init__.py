"""The evaluator's probability: named laws, claims about laws, and models for arbitrary densities."""
