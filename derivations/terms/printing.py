"""LaTeX for terms and statements: in the order written, and with the brackets that make it read back the same."""

import re
from collections.abc import Iterable
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import groupby, takewhile

from . import algebra as a
from . import statements as s
from .arrays import tabulated
from .conditions import And, Cases, Condition, Not, Or, Relation, indicated
from .errors import Unsupported
from .functions import FUNCTIONS
from .laws import Law
from .node import Node, Statement, Term
from .prelude import PRELUDE
from .probability import nodes as p
from .substitution import substitute
from .symbols import INFINITY, NATURALS, ONE, Apply, Cardinality, Constant, FiniteSet, Number, Range, Shape, Symbol
from .traversal import free_symbols

SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_OPERATORS = {
    a.Trace: r"\operatorname{tr}",
    a.Det: r"\det",
    a.Diag: r"\operatorname{diag}",
    a.Vec: r"\operatorname{vec}",
}
_HOLE = re.compile(r"#(\d+)")  # in the name of a function that has a notation of its own
_TALL = (r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\binom", r"\left")

# These take in whatever follows them in a product, so anywhere but at its end they need brackets.
_OPEN_ENDED = a.Sum | a.Product | a.Derivative | a.Limit | a.Extremum | a.ArgExtremum | p.OverPaths
_LOOSER_THAN_A_PRODUCT = a.Add | a.Neg | a.Kronecker | a.Hadamard


def latex(tree: Node) -> str:
    match tree:
        case Statement():
            return _statement(tree)
        case Term():
            return _term(tree)
        case Law(_, parameters):
            return tree.spec.latex + _fenced(_listed(parameters))
        case FiniteSet(name):
            return name
        case Range(first, last):
            if tree == NATURALS:
                return r"\mathbb{N}"
            return rf"\{{{_term(first)}, \dots{'' if last == INFINITY else ', ' + _term(last)}\}}"
        case Shape(rows, columns):
            if tree.is_column:
                return r"\mathbb{R}" if tree.is_scalar else rf"\mathbb{{R}}^{{{_term(rows)}}}"
            return rf"\mathbb{{R}}^{{{_operand(rows)} \times {_operand(columns)}}}"
    raise Unsupported(f"LaTeX for {type(tree).__name__}")


def latex_sides(claim: Statement) -> tuple[str, str, str]:
    """The left side, the relation sign and the right side."""
    match claim:
        case Relation(sign, lhs, rhs):
            return _term(lhs), SIGNS[sign], _term(rhs)
        case s.Proportional(lhs, rhs, _, additive):
            return (
                (_term(lhs), "=", _term(rhs) + r" + \text{const}") if additive else (_term(lhs), r"\propto", _term(rhs))
            )
        case s.Distributed(term, law, given) | s.Random(term, Law() as law, given=given):
            return _term(term) + _given(given), r"\sim", latex(law)
        case s.Independent(parts, given):
            return _term(parts[0]), r"\perp", r" \perp ".join(map(_term, parts[1:])) + _given(given)
        case s.Definition(symbol, body, parameters):
            return _term(Apply(symbol, parameters) if parameters else symbol), ":=", _term(body)
        case s.HasProperty(term, name):
            return _term(term), r"\text{ is }", rf"\text{{{name}}}"
        case s.FunctionHas(function, name, constant):
            return (
                function.name,
                r"\text{ is }",
                rf"{_base(constant)}\text{{-{name}}}" if constant else rf"\text{{{name}}}",
            )
        case s.MassFunction(symbol):
            return symbol.name, r"\text{ is }", r"\text{a probability mass function}"
        case s.Random(variable):
            return _term(variable), r"\text{ is }", r"\text{random}"
        case p.Separated(_, left, right, given):
            return ", ".join(left), r"\perp", r" \mid ".join(", ".join(side) for side in (right, given) if side)
        case p.Depends(_, variable, parents):
            listed = ", ".join(f"{{{name}}}_{{t{f' - {lag}' if lag else ''}}}" for name, lag in parents)
            return (
                f"{{{variable}}}_t",
                r"\text{ depends on }",
                listed + r" \text{ alone}" if listed else r"\text{no other member}",
            )
        case s.ForAll(_, statement):
            return latex_sides(statement)
    raise Unsupported(f"LaTeX for {type(claim).__name__}")


def _condition(condition: Condition) -> str:
    match condition:
        case Relation():
            return " ".join(latex_sides(condition))
        case Not(part):
            return r"\text{not }" + _fenced(_condition(part))
        case And(parts) | Or(parts):
            word = r" \text{ and } " if isinstance(condition, And) else r" \text{ or } "
            return word.join(_fenced(_condition(p)) if isinstance(p, And | Or) else _condition(p) for p in parts)


def _cases(cases: Cases) -> str:
    if condition := indicated(cases):
        return r"\mathbb{1}" + _fenced(_condition(condition), "[", "]")
    rows = [f"{_term(value)} & {_condition(condition)}" for condition, value in cases.branches]
    rows += [rf"{_term(cases.otherwise)} & \text{{otherwise}}"] if cases.otherwise else []
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _notion(notion: a.Notion) -> str:
    form, arguments = PRELUDE[notion.name].latex, _listed(notion.arguments)
    return form.replace("#", arguments) if "#" in form else form + _fenced(arguments)


def _by_entries(term: Term) -> Term | None:
    """f(x), for the array whose entries are f of the entries of x."""
    match tabulated(term):
        case indices, a.Call(function, a.Entry(array, at)) if at == indices:
            whole: Term = a.Call(function, array)
        case indices, Apply(symbol, (a.Entry(array, at),)) if at == indices:
            whole = Apply(symbol, (array,))
        case _:
            return None
    return whole if set(indices).isdisjoint(free_symbols(whole)) else None


def _statement(statement: Statement) -> str:
    if isinstance(statement, And | Or | Not):
        return _condition(statement)
    text = " ".join(latex_sides(statement))
    return text + rf" \text{{ for all }} {_listed(statement.variables)}" if isinstance(statement, s.ForAll) else text


def _term(term: Term) -> str:
    match term:
        case Number(value):
            return _number(value)
        case Constant(name):
            return r"\pi" if name == "pi" else r"\infty"
        case Symbol(name):
            return name
        case Apply(symbol, arguments):
            return _application(symbol, arguments)
        case Cardinality(of):
            return _fenced(of.name, "|", "|")
        case a.Add(terms):
            return _addition(terms)
        case a.Neg(argument):
            return "-" + _operand(argument)
        case a.Mul(factors):
            return _multiplication(factors)
        case a.Div(numerator, denominator):
            return rf"\frac{{{_term(numerator)}}}{{{_term(denominator)}}}"
        case a.Pow(base, a.Div(Symbol() | Number() as top, Number() as bottom)):
            return f"{_base(base)}^{{{_term(top)}/{_term(bottom)}}}"
        case a.Pow(base, exponent):
            return _base(base) + _script("^", _term(exponent))
        case a.Call():
            return _call(term, last=True)
        case a.Notion():
            return _notion(term)
        case Cases():
            return _cases(term)
        case a.Limit(variable, body, point, side):
            goal = _term(point) if side == "both" else _base(point) + ("^+" if side == "above" else "^-")
            return rf"\lim_{{{variable.name} \to {goal}}} {_operand(body)}"
        case a.Binomial(top, bottom):
            return rf"\binom{{{_term(top)}}}{{{_term(bottom)}}}"
        case a.Delta(left, right):
            return r"\delta" + _subscript((left, right))
        case a.Sum() | a.Product() | a.Integral() | a.Derivative() | a.At() | a.Extremum() | a.ArgExtremum():
            return _binder(term)
    return _probability(term) if isinstance(term, p.ProbabilityTerm) else _matrix(term)


def _probability(term: p.ProbabilityTerm) -> str:
    match term:
        case p.Density(law, point):
            return law.spec.latex + _fenced(_term(point) + _given(law.parameters))
        case p.Observation(variable, value):
            return f"{_term(variable)} = {_term(value)}"
        case p.Under():
            return _under(term, [])
        case p.Marginal(joint, of, given):
            return joint.name + _fenced(_listed(value for _, value in of) + _given(value for _, value in given))
        case p.Information("divergence", index, mass, other):
            return r"\operatorname{KL}" + _fenced(rf"{_mass(index, mass)} \,\|\, {_mass(index, other)}")
        case p.Information(_, index, mass, other):
            return r"\operatorname{H}" + _fenced(", ".join(_mass(index, each) for each in dict.fromkeys((mass, other))))
        case p.Probability(joint, of, given, parameters):
            name = f"{{{joint}}}_{{{_listed(parameters)}}}" if parameters else joint
            return name + _fenced(r" \mid ".join(", ".join(map(_setting, side)) for side in (of, given) if side))
        case p.OverPaths(kind, family, first, last, body, fixed):
            ends = "".join(f", {_term(Apply(family, (index,)))} = {_term(value)}" for index, value in fixed)
            return rf"\{kind}_{{{_stretch(family.name, first, last)}{ends}}} {_operand(body)}"
    return _moment(term, "")


def _under(term: p.Under, outer: list[str]) -> str:
    """A mean over several variables is one within another, of which only the last has a mass."""
    if term.mass == ONE and isinstance(term.moment, p.Expectation) and isinstance(term.moment.body, p.Under):
        return _under(term.moment.body, [*outer, term.index.name])
    return _moment(term.moment, rf"_{{{', '.join([*outer, term.index.name])} \sim {_mass(term.index, term.mass)}}}")


def _stretch(name: str, first: Term, last: Term) -> str:
    name = f"{{{name}}}" if "_" in name else name
    return f"{name}_{{{_term(first)}{'' if first == last else ':' + _term(last)}}}"


def _setting(setting: p.Setting) -> str:
    if setting.index is not None and setting.last is not None:
        return _stretch(setting.variable, setting.index, setting.last)
    name = setting.variable if setting.index is None else _stretch(setting.variable, setting.index, setting.index)
    symbol = setting.value.symbol if isinstance(setting.value, Apply) else setting.value
    is_own = isinstance(symbol, Symbol) and symbol.name.rstrip("'") == setting.variable
    return _term(setting.value) if is_own else f"{name} = {_term(setting.value)}"


def _matrix(term: Term) -> str:
    if whole := _by_entries(term):
        return _term(whole)
    match term:
        case a.Eigenvalue(of, position):
            return r"\lambda" + _subscript((position,)) + _fenced(_term(of))
        case a.Transpose(argument):
            return _base(argument) + r"^\top"
        case a.Inverse(argument):
            return _base(argument) + "^{-1}"
        case a.Diag(a.Columns() as columns):
            return _OPERATORS[a.Diag] + _term(columns)
        case a.Vec(a.Columns(Symbol(domain=Range(first, last)) as index, body)):
            top, bottom = (_term(substitute(body, {index: end})) for end in (first, last))
            return rf"\begin{{pmatrix}} {top} \\ \vdots \\ {bottom} \end{{pmatrix}}"
        case a.Trace(argument) | a.Det(argument) | a.Diag(argument) | a.Vec(argument):
            return _OPERATORS[type(term)] + (
                _term(argument) if isinstance(argument, a.Block) else _fenced(_term(argument))
            )
        case a.Norm(argument):
            # Shapes are worked out by code that prints its errors, so it cannot be imported above.
            from .shapes import is_matrix

            inner = _term(argument)
            return _fenced(_fenced(inner) if r"\|" in inner else inner, r"\|", r"\|") + (
                "_F" if is_matrix(argument) else ""
            )
        case a.Kronecker(left, right) | a.Hadamard(left, right):
            sign = r" \otimes " if isinstance(term, a.Kronecker) else r" \odot "
            return _factor(left, last=False) + sign + _factor(right, last=False)
        case a.Block(rows):
            grid = r" \\ ".join(" & ".join(map(_term, row)) for row in rows)
            return rf"\begin{{pmatrix}} {grid} \end{{pmatrix}}"
        case a.Identity(size):
            return "I" + _script("_", _term(size))
        case a.Zeros():
            return "0"
        case a.Ones(size):
            return r"\mathbf{1}" + _script("_", _term(size))
        case a.Entry(of, indices):
            return _subscripted(of) + _subscript(indices)
        case a.Column(of, index):
            return f"{_subscripted(of)}_{{:, {_term(index)}}}"
        case a.Columns(Symbol(domain=Range(first, last)) as index, body):
            return _fenced(r", \dots, ".join(_term(substitute(body, {index: end})) for end in (first, last)))
    raise Unsupported(f"LaTeX for {type(term).__name__}")


def _binder(term: Term) -> str:
    match term:
        case a.Sum(Symbol(domain=FiniteSet() as domain) as index, body, ()):
            names = [index.name]
            while isinstance(body, a.Sum) and body.index.domain == domain and not body.skip:
                if body.index.name in names:
                    break
                names, body = [*names, body.index.name], body.body
            return rf"\sum_{{{', '.join(names)} \in {domain.name}}} {_operand(body)}"
        case a.Sum(index, body, skip) | a.Product(index, body, skip):
            return (r"\sum" if isinstance(term, a.Sum) else r"\prod") + _limits(index, skip) + " " + _operand(body)
        case a.Integral(variable, body, lower, upper):
            is_scalar = not isinstance(variable.domain, Shape) or variable.domain.is_scalar
            limits = f"_{{{_term(lower)}}}^{{{_term(upper)}}}" if is_scalar else f"_{{{latex(variable.domain)}}}"
            return rf"\int{limits} {_operand(body)} \, d{variable.name}"
        case a.Derivative(body, variable):
            return _derivative(body, variable)
        case a.At(variable, body, value):
            return rf"\left. {_operand(body)} \right|_{{{variable.name} = {_term(value)}}}"
        case a.Extremum(kind, variables, body) | a.ArgExtremum(kind, variables, body):
            name = "\\" + kind if isinstance(term, a.Extremum) else rf"\arg\{kind}"
            over = ", ".join(
                _listed(run) + ("" if isinstance(domain, Shape) else rf" \in {latex(domain)}")
                for domain, run in groupby(variables, lambda each: each.domain)
            )
            return f"{name}_{{{over}}} {_operand(body)}"
    raise Unsupported(f"LaTeX for {type(term).__name__}")


def _derivative(body: Term, variable: Term) -> str:
    order = ""
    if isinstance(body, a.Derivative) and body.variable == variable:
        body, order = body.body, "^2"
    match variable:
        case Symbol(domain=Shape() as domain) | Apply(Symbol(domain=Shape() as domain)) if not domain.is_scalar:
            return rf"\nabla_{{{_term(variable)}}}{order} {_operand(body)}"
    by = _base(variable) + order if order else _term(variable)
    if isinstance(body, Symbol | Apply):
        return rf"\frac{{\partial{order} {_term(body)}}}{{\partial {by}}}"
    return rf"\frac{{\partial{order}}}{{\partial {by}}} {_operand(body)}"


def _limits(index: Symbol, skip: tuple[Term, ...]) -> str:
    left_out = [rf"{index.name} \ne {_term(value)}" for value in skip]
    if isinstance(index.domain, Range):
        below = ", ".join([f"{index.name}={_term(index.domain.first)}", *left_out])
        return f"_{{{below}}}^{{{_term(index.domain.last)}}}"
    return "_{" + ", ".join([rf"{index.name} \in {latex(index.domain)}", *left_out]) + "}"


def _addition(terms: tuple[Term, ...]) -> str:
    text = ""
    for position, term in enumerate(terms):
        negative = isinstance(term, a.Neg)
        inner = term.argument if isinstance(term, a.Neg) else term
        # An unbracketed sum reaches as far as the last term that uses its index.
        later = {symbol.name for rest in terms[position + 1 :] for symbol in free_symbols(rest)}
        bracket = isinstance(inner, a.Add | a.Neg) or not later.isdisjoint(_open_indices(inner))
        text += (" - " if negative else " + ") if position else ("-" if negative else "")
        text += _fenced(_term(inner)) if bracket else _term(inner)
    return text


def _open_indices(term: Term) -> list[str]:
    """The names bound by binders that run on to the end of the term."""
    match term:
        case a.Sum(index, body) | a.Product(index, body):
            return [index.name, *_open_indices(body)]
        case a.Extremum(_, variables, body) | a.ArgExtremum(_, variables, body):
            return [*(variable.name for variable in variables), *_open_indices(body)]
        case a.Mul((*_, inner)) | a.Derivative(inner):
            return _open_indices(inner)
    return []


def _multiplication(factors: tuple[Term, ...]) -> str:
    text = ""
    for position, factor in enumerate(factors, 1):
        piece = _factor(factor, last=position == len(factors))
        looks_like_one_number = piece[0].isdigit() or (text[-1:].isdigit() and piece.startswith(r"\frac"))
        text += piece if not text else (r" \cdot " if looks_like_one_number else " ") + piece
    return text


def _factor(term: Term, last: bool) -> str:
    if isinstance(term, a.Call):
        return _call(term, last)
    if isinstance(term, _LOOSER_THAN_A_PRODUCT | a.Mul) or (not last and _is_open_ended(term)) or _is_negative(term):
        return _fenced(_term(term))
    return _term(term)


def _is_open_ended(term: Term) -> bool:
    if isinstance(term, a.Trace | a.Det | a.Diag | a.Vec):
        return isinstance(term.argument, a.Block)  # it has no brackets but those of the block
    return isinstance(term, _OPEN_ENDED) and not (
        isinstance(term, a.Derivative) and _term(term).startswith(r"\frac{\partial ")
    )


def _is_negative(term: Term) -> bool:
    return isinstance(term, Number) and term.value < 0


def _operand(term: Term) -> str:
    return _fenced(_term(term)) if isinstance(term, _LOOSER_THAN_A_PRODUCT) or _is_negative(term) else _term(term)


def _base(term: Term) -> str:
    """The term, fit to take a superscript."""
    text = _term(term)
    match term:
        case Symbol(name) | Apply(Symbol(name)) | a.Entry(Symbol(name)):
            bare = "^" not in name and not name.endswith("'")
        case Number():
            bare = text[0].isdigit()
        case _:
            bare = isinstance(term, Constant | a.Norm | a.Block | a.Columns | a.Identity | a.Ones | a.Entry | a.Delta)
    return text if bare or isinstance(term, p.Expectation | p.Variance) else _fenced(text)


def _subscripted(term: Term) -> str:
    text = _term(term)
    return text if isinstance(term, Symbol) and "_" not in text else _fenced(text)


def _call(call: a.Call, last: bool) -> str:
    argument = _term(call.argument)
    match call.function:
        case "sqrt":
            return rf"\sqrt{{{argument}}}"
        case "abs" if isinstance(call.argument, a.Call) and call.argument.function == "abs":
            return rf"\left| {_fenced(argument)} \right|"  # two bars in a row are a norm
        case "abs":
            return rf"\left| {argument} \right|"
        case "floor":
            return _fenced(f" {argument} ", r"\lfloor", r"\rfloor")
        case "factorial":
            return _base(call.argument) + "!"
        case "exp" if call.argument == ONE:
            return "e"
        case "log" if last and isinstance(
            call.argument, Symbol | Apply | p.Density | p.Marginal | p.Probability | a.Det
        ):
            return rf"\log {argument}"
    return f"{FUNCTIONS[call.function].latex}{_fenced(argument)}"


def _application(symbol: Symbol, arguments: tuple[Term, ...]) -> str:
    if (holes := _HOLE.findall(symbol.name)) and all(0 < int(each) <= len(arguments) for each in holes):
        return _HOLE.sub(lambda hole: f"{{{_term(arguments[int(hole[1]) - 1])}}}", symbol.name)
    lowered = symbol.subscripts
    if lowered is None:
        lowered = len(list(takewhile(lambda domain: isinstance(domain, Range), symbol.parameters)))
    text = symbol.name
    if lowered:
        text = (f"{{{text}}}" if "_" in text else text) + _subscript(arguments[:lowered])
    if lowered >= len(arguments):
        return text
    bar = len(arguments) if symbol.bar is None else symbol.bar
    return text + _fenced(_listed(arguments[lowered:bar]) + _given(arguments[bar:]))


def _moment(moment: p.Moment, under: str) -> str:
    if isinstance(moment, p.Covariance):
        return r"\operatorname{Cov}" + under + _fenced(_listed((moment.left, moment.right)) + _given(moment.given))
    if isinstance(moment, p.Entropy):
        return r"\operatorname{H}" + _fenced(_term(moment.body) + _given(moment.given))
    name = r"\mathbb{E}" if isinstance(moment, p.Expectation) else r"\operatorname{Var}"
    return name + under + _fenced(_term(moment.body) + _given(moment.given), "[", "]")


def _mass(index: Symbol, mass: Term) -> str:
    match mass:
        case Apply(symbol, (only,)) if only == index:
            return symbol.name
        case p.Density(law, point) if point == index:
            return latex(law)
    return _term(mass)


def _number(value: Fraction) -> str:
    places = value.denominator.bit_length()
    if value.denominator == 1:
        return str(value.numerator)
    if 10**places % value.denominator:
        return rf"{'-' if value < 0 else ''}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    with localcontext(prec=value.numerator.bit_length() + places):
        return f"{Decimal(value.numerator) / value.denominator:f}"


def _subscript(indices: tuple[Term, ...]) -> str:
    parts = [_term(index) for index in indices]
    return _script("_", ("" if all(len(part) == 1 and part.isalpha() for part in parts) else ", ").join(parts))


def _script(mark: str, text: str) -> str:
    return mark + (text if len(text) == 1 else f"{{{text}}}")


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(_term, terms))


def _given(terms: Iterable[Term]) -> str:
    text = _listed(terms)
    return rf" \mid {text}" if text else ""


def _fenced(text: str, opening: str = "(", closing: str = ")") -> str:
    if any(command in text for command in _TALL):
        return rf"\left{opening} {text} \right{closing}"
    return opening + text + closing
