"""Equations being solved: which row is posed, and which must follow from those above it."""

from typing import NamedTuple

from derivations.read.forms import ARROWS, Syntax, layout, naming, solutions
from derivations.read.meaning.facts import Holds
from derivations.read.prose import Cue, Says

from ..environment import Kind, Known, Origin
from .links import Link, Role, Setting, Solving

_MOST_ROOTS = 4


class Objective(NamedTuple):
    """The function that was displayed last."""

    name: Syntax | None
    body: Syntax
    origin: Origin


def in_force(setting: Setting, objective: Objective | None) -> Solving | None:
    """The equations from which this chain may follow."""
    statement, solving, previous = setting.statement, setting.solving, setting.previous
    if not statement.displayed or statement.is_aside or statement.chain.signs[0].text in ("~", "perp", "propto"):
        return None
    left, right = statement.chain.sides[:2]
    names = {*naming.variables(left, right), *(name for _, name in solutions.estimates_in(left))}
    if solving and names & solving.names:
        return solving
    if (Says.SETS_TO_ZERO in setting.says or _names_an_optimum(setting)) and (
        root := _stationarity(setting, objective)
    ):
        return Solving((root,), at_a_point=True)
    if previous and names & previous.mentions and _rearranges(setting, previous):
        return Solving(tuple(dict.fromkeys((*setting.cited, previous)))[-_MOST_ROOTS:], at_a_point=previous.at_a_point)
    return None


def _names_an_optimum(setting: Setting) -> bool:
    return Says.OPTIMISES in setting.says and bool(solutions.estimates_in(setting.statement.chain.sides[0]))


def _stationarity(setting: Setting, objective: Objective | None) -> Known | None:
    """The first-order condition that the words speak of, and that no formula shows."""
    sides = setting.statement.chain.sides
    if objective is None or any(map(layout.has_derivative, sides)) or any(map(layout.has_optimum, sides)):
        return None
    name, body, origin = objective
    if name and layout.has_derivative(name):
        equation = layout.relation("=", body, layout.ZERO)
    else:
        named = (*setting.said.heard.unknowns, solutions.unknown_in(sides[0]), name and solutions.sole_argument(name))
        inside = naming.variables(body)
        variable = next((each for each in named if each and set(naming.variables(each)[:1]) & set(inside)), None)
        if variable is None:
            return None
        equation = layout.relation("=", solutions.gradient(body, variable), layout.ZERO)
    origin = origin._replace(words="the first-order condition of line {line}")
    return Known(Kind.RESULT, Holds(equation), origin, setting.stamp, at_a_point=True)


def _rearranges(setting: Setting, previous: Known) -> bool:
    statement = setting.statement
    if statement.chain.connective in ARROWS:
        return True
    if setting.anchor or statement.cue in (Cue.DEFINE, Cue.ASSUME, Cue.CASE):
        return False
    left, right = statement.chain.sides[:2]
    if Says.REARRANGES in setting.says:
        return True
    # A name that was tied up in the equation above is now given in the other names of that equation.
    is_isolated = solutions.unknown_in(left) and not setting.definition and previous.stamp.part == setting.stamp.part
    is_isolated = is_isolated and not layout.is_number(right)
    unknowns = {name for _, name in solutions.estimates_in(left)} if setting.concludes else set[str]()
    written = naming.principals(solutions.as_unknowns(left, unknowns), right)
    return bool(is_isolated) and previous.mentions.issuperset(written)


def role_in_solving(link: Link) -> Role | None:
    statement, setting = link.statement, link.setting
    if link.sign.note.strip() == "!" or _is_set_to_zero(link):
        return Role.EQUATION
    if link.position and link.sign.text == "=" and _is_zero_at_a_point(link):
        return Role.ROW
    if link.position or link.sign.text not in ("=", *layout.ORDERINGS) or statement.cue is Cue.DEFINE:
        return None
    unknown = solutions.unknown_in(link.left)
    if solving := setting.solving:
        if (
            unknown
            and not solving.names.isdisjoint(naming.variables(unknown)[:1])
            and not naming.repeats(link.left, link.right)
        ):
            return Role.SOLUTION if link.sign.text == "=" else Role.ROW
        is_about_another = setting.defined or link.anchor or layout.is_empty(link.left)
        if not is_about_another and statement.chain.connective not in (",", "and"):
            return Role.ROW
    if statement.implies and setting.defined and not setting.definition and naming.repeats(link.left, link.right):
        return Role.EQUATION  # for a fixed point
    if link.anchor or len(statement.chain.signs) > 1 or (setting.defined and not layout.is_number(link.right)):
        is_result = statement.cue is Cue.SOLVE and unknown and solutions.estimates_in(link.left)
        return Role.SOLUTION if is_result and statement.displayed else None
    is_supposed = statement.implies and (statement.is_plain or statement.cue is not Cue.CONCLUDE)
    is_posed = statement.cue is Cue.SOLVE and (link.sign.text == "=" or Says.POSES in setting.says)
    return Role.EQUATION if is_supposed or is_posed or _is_solved_below(link) else None


def _is_solved_below(link: Link) -> bool:
    """An equation in one name and numbers, in a display whose last row gives that name a value."""
    statement, names = link.statement, naming.variables(link.tree)
    *above, last = link.setting.said.heard.formulas[statement.slot]
    is_first = bool(above) and above[0] is statement.chain and statement.cue is Cue.NONE
    is_value = len(last.signs) == 1 and layout.is_name(last.sides[0]) and not naming.variables(last.sides[1])
    is_value = is_value and last.signs[0].text == "=" and naming.variables(last.sides[0]) == names
    return is_first and is_value and len(names) == 1


def _is_zero_at_a_point(link: Link) -> bool:
    solving = link.setting.solving
    return bool(solving and solving.at_a_point) and layout.is_zero(link.statement.chain.sides[0])


def within_chain(first: Link) -> Solving | None:
    """In 0 = 2 a = a, the later sides need only vanish together with the second."""
    if layout.is_zero(first.left) and first.role is Role.EQUATION:
        return Solving(_roots(first), at_a_point=True)
    if _is_zero_at_a_point(first) and first.role is Role.ROW:
        return Solving((_row(first, first.tree, (first,), True),), at_a_point=True)
    return None


def _is_set_to_zero(link: Link) -> bool:
    """The words must say so: a derivative may also be claimed to be zero."""
    setting, statement = link.setting, link.statement
    if not sets_to_zero(link):
        return False
    is_announced = not setting.says.isdisjoint((Says.SETS_TO_ZERO, Says.POSES))
    is_announced |= Says.OPTIMISES in setting.says and not solutions.has_second_derivative(link.tree)
    if any(map(layout.has_derivative, statement.chain.sides)):
        return is_announced or statement.implies or statement.cue is Cue.DEFINE
    return statement.cue is Cue.SOLVE and (not setting.solving or bool(link.position))


def sets_to_zero(link: Link) -> bool:
    has_zero = (layout.is_zero(link.right) and link.is_last) or (layout.is_zero(link.left) and not link.position)
    return link.sign.text == "=" and has_zero


def is_stationary(link: Link) -> bool:
    """Whether it has the form of a first-order condition. An equation of motion holds at all times."""
    sides = link.statement.chain.sides
    return sets_to_zero(link) and any(map(layout.has_derivative, sides)) and not any(map(layout.has_velocity, sides))


def after(links: list[Link], earlier: Solving | None) -> Solving | None:
    """The equations in force after this chain. `earlier` were in force before it, whether or not it used them."""
    first, setting = links[0], links[0].setting
    statement = setting.statement
    posed = next((each for each in links if each.role is Role.EQUATION or is_stationary(each)), None)
    if posed and posed.role is not Role.SKIPPED and not (posed is first and first.role is Role.ROW):
        roots = _roots(posed)
        is_same_system = (
            earlier and not earlier.rows and (statement.chain.connective or Says.OTHER_CASE not in setting.says)
        )
        roots = (*earlier.roots, *roots)[-_MOST_ROOTS:] if earlier and is_same_system else roots
        return Solving(roots, at_a_point=True)
    if first.role in (Role.ROW, Role.SOLUTION) and (solving := setting.solving):
        last = links[-1] if all(each.sign.text == "=" for each in links) else first
        row = _row(last, layout.relation(first.sign.text, first.left, last.right), tuple(links), solving.at_a_point)
        return solving._replace(rows=(*solving.rows, row)[-_MOST_ROOTS:])
    return earlier if not statement.displayed or statement.is_aside else None


def _roots(link: Link) -> tuple[Known, ...]:
    """A derivative that was worked out above is set to zero in that form."""
    if (anchor := link.anchor or _at_an_estimate(link)) and layout.is_zero(link.right):
        worked_out = layout.relation("=", layout.sides(anchor.trees[0])[1], link.right)
        return (_row(link, worked_out, (*anchor.links, link), True),)
    return (_row(link, link.tree, (link,), True),)


def _at_an_estimate(link: Link) -> Known | None:
    """The relation displayed last, if this left side is its own with the names of solutions for the unknowns."""
    previous, unknowns = link.setting.previous, {name for _, name in solutions.estimates_in(link.left)}
    if link.position or previous is None or not unknowns or not layout.has_derivative(link.left):
        return None
    own, earlier = (solutions.as_unknowns(each, unknowns) for each in (link.left, layout.sides(previous.trees[0])[0]))
    return previous if layout.ungrouped(own) == earlier else None


def _row(link: Link, relation: Syntax, links: tuple[Link, ...], at_a_point: bool) -> Known:
    origin = Origin(link.formula, link.sign.start, link.sign.end, "the equation on line {line}")
    return Known(Kind.RESULT, Holds(relation), origin, link.setting.stamp, links=links, at_a_point=at_a_point)
