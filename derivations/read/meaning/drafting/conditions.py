"""Conditions, and the values that they choose: cases and indicators."""

from typing import cast, get_args

from derivations import terms as t

from ...formula import Syntax, Unread
from .. import customs
from ..names import head
from . import sets
from .reader import Reader, unread


def condition(reader: Reader, tree: Syntax) -> t.Condition:
    """One that is not read is some condition on the names in it."""
    try:
        return _condition(reader, tree.bare)
    except Unread as problem:
        return t.Relation(">", reader.opaque(tree, problem.cause), t.ZERO)


def _condition(reader: Reader, tree: Syntax) -> t.Condition:
    if tree.is_a("bracket", "(", r"\{", "["):
        return condition(reader, tree.parts[0])
    if (tree.kind == "list" and all(map(is_condition, tree.parts))) or tree.is_a("infix", "land", "lor"):
        return (t.Or if tree.text == "lor" else t.And)(tuple(condition(reader, part) for part in tree.parts))
    if tree.kind != "relation":
        raise unread("this condition is not read", tree)
    left, right = (part.bare for part in tree.parts)
    if left.kind == "relation":
        last = Syntax("relation", tree.text, (left.parts[1], right), left.parts[1].start, right.end)
        return t.And((condition(reader, left), condition(reader, last)))
    if tree.text in ("in", "notin"):
        within = _membership(reader, left, right)
        return within if tree.text == "in" else t.Not(within)
    if tree.text not in get_args(t.Sign):
        raise unread("this condition is not read", tree)
    return t.Relation(cast(t.Sign, tree.text), reader.term(left), reader.term(right))


def _membership(reader: Reader, element: Syntax, within: Syntax) -> t.Condition:
    value = reader.term(element)
    if bounds := sets.bounds(within):
        return t.And(tuple(t.Relation(sign, value, sets.limit(reader, end)) for sign, end in bounds))
    items = within.parts[0].items() if within.is_a("bracket", r"\{") else ()
    if items and all(item.kind in ("number", "neg") or head(item) for item in items):
        return t.Or(tuple(t.Relation("=", value, sets.limit(reader, item)) for item in items))
    positive = Syntax("relation", "in", (element, within), element.start, within.end)
    return t.Relation(">", reader.opaque(positive, "this set is not read", [element]), t.ZERO)


def is_condition(tree: Syntax) -> bool:
    tree = tree.bare
    if tree.kind == "list" or tree.is_a("bracket", "(", r"\{"):
        return all(map(is_condition, tree.parts))
    return tree.kind == "relation" or tree.is_a("infix", "land", "lor")


def is_indicator(reader: Reader, name: Syntax, argument: Syntax) -> bool:
    is_mark = name.is_a("number", "1") or (name.is_a("name", *customs.INDICATORS) and reader.is_free(name.text))
    return is_mark and is_condition(argument)


def indicator(reader: Reader, tree: Syntax) -> t.Term:
    return t.indicator(condition(reader, tree))


def cases(reader: Reader, tree: Syntax) -> t.Term:
    rows = [row.parts for row in tree.parts]
    otherwise = reader.term(rows.pop()[0]) if rows[-1][1].kind == "empty" else None
    if not rows or any(when.kind == "empty" for _, when in rows):
        raise unread("these cases are not read", tree)
    return t.Cases(tuple((condition(reader, when), reader.term(value)) for value, when in rows), otherwise)
