"""What a release offers to programs. `python -m tests.promises.surface` prints it, to be kept with that release."""

import inspect
import json
from importlib import import_module

from sympy import Basic

from derivations.catalog import NAMES, derive
from derivations.script.declaration import keywords

MODULES = ("derivations", "derivations.catalog", "derivations.graphs", "derivations.testing", "numeric")
# Calls return these, so their methods are public though their names are not.
RETURNED = ("chains.Chain", "chains.Equation", "chains.Shown", "probability.Distribution", "symbols.Set")


def parameters(value):
    """Each as `name`, `name=default`, `*name` or `**name`, with a bare `*` before those that need their keyword."""
    if not callable(value) or (inspect.isclass(value) and issubclass(value, BaseException | str)):
        return None
    signature = inspect.signature(value)
    plain = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(signature.replace(parameters=plain, return_annotation=signature.empty))[1:-1].split(", ")


def members(name, cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith(("derivations", "numeric"))]
    for base in reversed(own):
        for member in (*vars(base), *getattr(base, "__annotations__", ())):
            is_sympys = member.startswith(("is_", "default_")) and issubclass(cls, Basic)  # it adds these to subclasses
            if not (member.startswith("_") or is_sympys):
                yield f"{name}.{member}", parameters(getattr(cls, member, None))


def names():
    found = {}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = parameters(value)
            if inspect.isclass(value):
                found.update(members(path, value))
    for module, name in (each.split(".") for each in RETURNED):
        found.update(members(name, getattr(import_module(f"derivations.script.{module}"), name)))
    return found


def result_symbols(name):
    """The keywords that `use`, `symbols` and `to_numpy` take for each result."""
    results = derive(name).results.items()
    return {key: sorted(keywords(each.evidence.context).values()) if each.evidence else [] for key, each in results}


if __name__ == "__main__":
    offered = {"names": names(), "results": {name: result_symbols(name) for name in NAMES}}
    tables = (",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in part.items()) for part in offered.values())
    print('{{"names": {{\n{}\n}}, "results": {{\n{}\n}}}}'.format(*tables))
