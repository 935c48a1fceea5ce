"""A step's verdict, from the prover and the refuter together."""
