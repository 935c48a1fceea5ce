"""Derivations written in Python, on SymPy objects. The public names are exported by `derivations` itself."""
