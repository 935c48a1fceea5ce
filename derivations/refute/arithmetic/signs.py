"""The sign of any scalar of the tower. It is certain, or else `Unsupported`."""

from flint import acb, fmpq

from derivations.terms import Unsupported

from .duals import primal
from .forms import Atom, Form, Support, as_polynomial, is_positive, support_of, variable_of
from .germs import Germ
from .numbers import ZERO, Imprecise, Scalar, is_zero
from .tails import Tail

_NO_CLOSED_FORM = "an integral or a moment has no closed form that the evaluator knows"


def no_closed_form() -> Unsupported:
    return Unsupported(_NO_CLOSED_FORM)


class Corner(Unsupported):
    """A sign turns within the range of a variable. Whoever integrates or sums over it may split the range."""

    def __init__(self, atom: Atom, root: Scalar) -> None:
        super().__init__(_NO_CLOSED_FORM)
        self.atom, self.root = atom, root


def sign(x: Scalar) -> int:
    """Of a form, the sign that it has everywhere, if its coefficients show it."""
    if type(x) is not fmpq:
        x = primal(x)
        if type(x) is Form:
            return _sign_of_form(x)
        if type(x) is Tail:
            return x.sign()
        if type(x) is Germ:
            return sign(x.leading)
        if type(x) is acb:
            raise no_closed_form()
    if x > 0:
        return 1
    if x < 0:
        return -1
    if is_zero(x):
        return 0
    raise Imprecise


def _sign_of_form(x: Form) -> int:
    if (found := complement(x)) is not None:
        return sign(found[0])
    if (line := _line(x)) is not None:
        atom, slope, root = line
        if (support_of(atom) != Support.REAL and root < 0) or (is_positive(atom) and root == 0):
            return sign(slope)
        if support_of(atom) == Support.UNIT and root >= 1:
            return -sign(slope)
        raise Corner(atom, root)
    terms = [term for factor, _ in x.parts for term in factor.items()]
    signs = {sign(coefficient) for _, coefficient in terms}
    free = [[atom for atom in monomial if not is_positive(atom)] for monomial, _ in terms]
    if len(signs) == 1 and not all(free) and all(atoms[::2] == atoms[1::2] for atoms in free):
        return signs.pop()
    raise no_closed_form()


def complement(x: Form) -> tuple[Scalar, Atom] | None:
    """c and u, if x is c (1 - u) exp(...) with u between 0 and 1."""
    match sorted(x.parts[0][0].items(), key=lambda term: term[0]) if len(x.parts) == 1 else None:
        case [((), constant), ((atom,), slope)] if is_positive(atom) and support_of(atom) == Support.UNIT:
            return (constant, atom) if is_zero(constant + slope) else None
    return None


def _line(x: Form) -> tuple[Atom, Scalar, Scalar] | None:
    """The variable, the slope and the root, if x is exactly affine in one variable."""
    terms = dict(as_polynomial(x) or {})
    constant = terms.pop((), ZERO)
    match list(terms.items()):
        case [((atom,), slope)] if atom == variable_of(atom) and type(slope) is fmpq and type(constant) is fmpq:
            return atom, slope, -constant / slope
    return None
