"""Where a term may jump or bend, so that its derivative does not tell all about it."""

from derivations import terms as t


def may_jump(tree: t.Node, variable: t.Symbol | None) -> bool:
    if variable not in t.free_symbols(tree):
        return False
    if isinstance(tree, t.Pow) and tree.exponent == t.TWO and isinstance(tree.base, t.Norm):
        return may_jump(tree.base.argument, variable)
    return _is_rough(tree) or any(may_jump(each, variable) for each in t.children(tree))


def _is_rough(part: t.Node) -> bool:
    match part:
        case t.Call("sqrt", argument):
            return not isinstance(argument, t.Symbol)
        case t.Call(function):
            return function in ("abs", "floor", "arctan")
        case t.Pow(base, t.Neg(exponent) | exponent):
            return not isinstance(base, t.Symbol) and exponent not in _WHOLE
    return isinstance(part, t.Cases | t.Notion | t.Norm | t.Extremum | t.ArgExtremum | t.Eigenvalue)


_WHOLE = tuple(map(t.number, range(1, 9)))
