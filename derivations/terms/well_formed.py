"""Whether a statement means anything."""

from . import statements as s
from .conditions import And, Not, Or, Relation
from .errors import IllFormed, Unsupported
from .node import Statement
from .printing import latex
from .probability.nodes import Depends, Separated
from .shapes import (
    common_shape,
    describe_shape,
    require_condition,
    require_fits_law,
    require_scalars,
    require_square,
    shape_of,
)
from .symbols import SCALAR, Apply, Shape, Symbol


def require_well_formed(statement: Statement) -> None:
    """Raise `IllFormed` unless every shape in the statement fits."""
    match statement:
        case Relation("=" | "!=", lhs, rhs) | s.Proportional(lhs, rhs):
            left, right = shape_of(lhs), shape_of(rhs)
            if left != right:
                raise IllFormed(
                    f"the left side is {describe_shape(left)}, but the right side is {describe_shape(right)}", statement
                )
        case Relation() | And() | Or() | Not():
            require_condition(statement)
        case s.FunctionHas(function, name, constant):
            if len(function.parameters) != 1 or function.domain != SCALAR:
                raise IllFormed(f"only a scalar function of one argument can be {name}", function)
            require_scalars("a constant", *(() if constant is None else (constant,)))
        case s.HasProperty(term, name):
            require_square(f"a matrix that is {name}", term)
        case s.ForAll(_, inner):
            require_well_formed(inner)
        case s.Distributed(term, law):
            require_fits_law(term, law)
        case s.Independent(parts, given):
            for part in (*parts, *given):
                if not isinstance(part, Symbol):
                    shape_of(part)
        case s.Definition(symbol, body, parameters):
            common_shape((Apply(symbol, parameters) if parameters else symbol, body), "equal")
        case Separated() | Depends():
            pass
        case s.MassFunction(symbol):
            require_scalars("a probability", Symbol(symbol.name, symbol.domain))
        case s.Random(variable, law, mean, covariance):
            if law is not None:
                require_fits_law(variable, law)
            if mean is not None:
                common_shape((variable, mean), "a variable and its mean")
            length = shape_of(variable).rows
            if covariance is not None and shape_of(covariance) != Shape(length, length):
                raise IllFormed(f"`{latex(covariance)}` cannot be the covariance of `{latex(variable)}`", covariance)
        case _:
            raise Unsupported(f"the statement {type(statement).__name__}")
