"""The terms of probability (`nodes`), and what densities that are named by their variables stand for."""
