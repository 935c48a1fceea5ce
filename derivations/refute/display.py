"""A counterexample in the author's symbols."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from flint import fmpq

from derivations import terms as t

from .arithmetic import matrices as m
from .arithmetic.numbers import ONE, ZERO, Meter, Scalar, Undefined, working
from .evaluate.joint import Source
from .evaluate.moments import centred_bump
from .evaluate.scope import Scope
from .evaluate.sequences import Settled, Unrolled, member
from .evaluate.tables import Function, Key, Table
from .formatting import DIGITS, decimal, function_text, show
from .instances.problem import named_in
from .results import Counterexample
from .trials import Trial

_LONGEST_TABLE = 18  # outcomes of a joint law that are listed


def _digits(lhs: Any, rhs: Any) -> int:
    """As many as it takes to see the difference."""
    if isinstance(lhs, str) or isinstance(rhs, str):
        return DIGITS[0]
    pairs = list(zip(m.entries_of(lhs), m.entries_of(rhs), strict=False))
    return next((n for n in DIGITS if any(decimal(a, n) != decimal(b, n) for a, b in pairs)), DIGITS[0])


def size_name(size: t.Symbol | t.FiniteSet) -> str:
    return f"|{size.name}|" if isinstance(size, t.FiniteSet) else size.name


def counterexample(claim: t.Statement, trial: Trial, with_values: bool = True) -> Counterexample:
    instance, finding = trial.instance, trial.finding
    assert instance is not None and finding is not None
    with working(trial.bits, Meter()):
        scope = finding.scope or instance.scope
        optima = [part for part in t.walk(claim) if isinstance(part, t.Extremum | t.ArgExtremum)]
        unused = {each for part in optima for each in part.variables} - set(named_in(claim))
        values = {size_name(name): str(size) for name, size in instance.sizes.items()}
        for symbol in instance.problem.symbols if with_values else ():
            if symbol in scope.values and symbol not in unused:
                values |= _symbol(symbol, _with_members(scope, scope.values[symbol]))
        values |= _laws(scope) if with_values else {}
        digits = _digits(finding.lhs, finding.rhs)
        for name, value in finding.witnesses.items():
            values |= (
                {name: show(value, digits)} if not isinstance(value, Table) else {name: _listed(value.cells.values())}
            )
        lhs, rhs = show(finding.lhs, digits), show(finding.rhs, digits)
        note = finding.note or ("the sides differ" if getattr(claim, "sign", "=") == "=" else "the inequality fails")
        if lhs == rhs and not isinstance(finding.rhs, str) and not isinstance(finding.lhs, fmpq):
            gap = m.subtract(finding.lhs, finding.rhs)
            values["the difference of the sides"] = show(gap)
    sizes = ", ".join(f"{name} = {values[name]}" for name in list(values)[: len(instance.sizes)])
    return Counterexample(values, lhs, rhs, f"{note} at {sizes}" if sizes else note)


def _listed(values: Iterable[m.Value]) -> str:
    return ", ".join(map(show, values))


def _symbol(symbol: t.Symbol, value: Any) -> dict[str, str]:
    if not isinstance(value, Table):
        return {symbol.name: show(value)}
    shown = {}
    for key, cell in value.cells.items():
        indices = iter(key)
        reals = iter(t.Symbol(name) for name in "tuvw" + "z" * len(symbol.parameters))
        arguments = [
            next(reals) if isinstance(each, t.Shape) else t.number(next(indices)) for each in symbol.parameters
        ]
        text = function_text(value, key) if isinstance(value, Function) else show(cell) + _continued(value, key)
        shown[t.latex(t.Apply(symbol, tuple(arguments)))] = text
    return shown


def _continued(table: Table, key: Key) -> str:
    if type(table) is not Settled or not (ends := {at for at, last in enumerate(table.lasts) if last == key[at]}):
        return ""
    return ", and each later one half the one before" if ends & table.halving else ", and so are all later ones"


def _with_members(scope: Scope, value: Any) -> Any:
    """The first few that a recurrence gives, beside those that it leaves free."""
    if type(value) is not Unrolled:
        return value
    cells = dict(value.cells)
    with suppress(Undefined, t.Unsupported):
        for key in product(*(scope.points(each, True)[: scope.horizon] for each in value.rule.family.parameters)):
            cells[key] = member(scope, value, key)
    return Table(dict(sorted(cells.items())))


def _name(source: Source) -> str:
    return t.latex(
        t.substitute(source.statement.variable, {index: t.number(int(at)) for index, at in source.indices.items()})
    )


def _chances(outcomes: Iterable[tuple[str, Scalar]]) -> str:
    merged: dict[str, Scalar] = {}
    for value, mass in outcomes:
        merged[value] = merged.get(value, ZERO) + mass
    return ", ".join(f"{value} with probability {show(mass)}" for value, mass in merged.items())


def _joint_outcomes(scope: Scope, tilt: tuple[Source, ...]) -> Iterator[tuple[str, Scalar]]:
    for outcome in product(*(source.outcomes(scope) for source in tilt)):
        values, masses = zip(*outcome, strict=True)
        bumps = (centred_bump(source.assign(scope, value), source) for source, value in zip(tilt, values, strict=True))
        yield f"({_listed(values)})", m.product(*masses, ONE + m.product(*bumps))


def _laws(scope: Scope) -> dict[str, str]:
    """What the givens left open about the random variables."""
    shown = {}
    for source in scope.joint.sources:
        shared = source.statement.members == "iid"
        name = t.latex(source.statement.variable) if shared else _name(source)
        try:
            if source.link is not None:
                shown[f"the covariance of {_name(source)} and {_name(source.link.partner)}"] = show(
                    source.linked_covariance(scope)
                )
            if source.recipe is not None and source.name is None:
                shown[f"the law of {name}"] = _chances((show(x), mass) for x, mass in source.outcomes(scope))
            elif source.recipe is not None:
                shown[f"the law of {name}"] = f"N({_listed(source.own_parameters(scope))})"
        except (Undefined, t.Unsupported):
            continue  # it depends on the outcome of another variable, and has no single law to show
    for tilt in scope.joint.tilts:
        name = f"the joint law of {', '.join(map(_name, tilt))}"
        if all(each.is_finite for each in tilt) and len(table := list(_joint_outcomes(scope, tilt))) <= _LONGEST_TABLE:
            shown[name] = _chances(table)
            continue
        factors = " ".join(f"g({_name(each)})" for each in tilt)
        bumps = "; ".join(f"for {_name(each)}, {each.bump}" for each in tilt)
        shown[name] = f"the product of their laws times 1 + {factors}, where g is this function less its mean: {bumps}"
    return shown
