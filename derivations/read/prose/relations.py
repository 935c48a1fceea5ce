"""Relations that are put in words: "$v$ is an eigenvector of $A$ with eigenvalue $c$". Patterns are as in `phrases`."""

from collections.abc import Iterator
from enum import Enum

from derivations.records import record

from .clauses import accounted_for, slots_within
from .patterns import Phrase
from .phrases import NAMES
from .sentences import Sentence, Slot, masked
from .vocabulary import NEGATIONS, RESERVATIONS

_ONE = r"(?<!of )(?<!§ and )(?<!§ , )(?<!§ , and )(?P<names>§)"
_PAIR = r"(?<!of )(?<!§ , )(?P<names>§) (?:and|,) (?P<b>§)"
_IS = r"(?:is|be|are|denotes?)"
_ENDS = r"(?=$| [,;:¶]| and| where| so| then| we)"
_BOTH = r"(?P<b>§) and (?P<c>§)(?=$| [,;:¶]| so| then| we)"
_VALUE = r"(?:with|and|for|corresponding to|associated with)(?: the| its| corresponding| associated)*"
_ALSO = r"(?:(?:, |that |which |all |must |also |(?:is|are|be) (?:nonnegative|positive) and ){0,3})"
_UNITY = r"(?: up)? to (?:one|1|unity)"
_ORTHONORMAL = r"(?:an? |the )?orthonormal(?: vectors| eigenvectors| basis| set| system)?"
_SVD = r"(?:svd|singular[ -]value decomposition)"
_SPECTRAL = r"(?:eigen(?:value|vector)?[ -]?|spectral )decomposition"
_QR = r"qr (?:decomposition|factori[sz]ation)"
_NEAR = 3  # words before a phrase, in which a negation is about it

# With these, "orthogonal" and "unit" are not meant of the dot product.
_OTHER_SPACE = Phrase(r"functions?|polynomials?|random variables?|wrt|inner product|conjugate|metric|complex|§ norm")


def _factored(name: str) -> tuple[str, str]:
    return (
        rf"{name}(?: of (?:the [a-z]+ )?§)?(?: is| be| as| reads| given by| :)* (?P<names>[§¶])",
        rf"(?P<names>[§¶]) {_IS} (?:an?|the|its) (?:[a-z]+ )?{name}",
    )


class Relates(Enum):
    """A row has what it states, and then its patterns.

    In what it states, `a` is each formula of the group `names`, and `b` and `c` are those of their groups. `s` is the
    sum of the members or entries of `a`, and `u` and `v` are two members of it.
    """

    PERPENDICULAR = (
        r"a^T b = 0",
        rf"{_PAIR} (?:are|be) (?:orthogonal|perpendicular)(?: vectors| to each other)?{_ENDS}",
        rf"{NAMES} {_IS} (?:orthogonal|perpendicular) to (?:the vector )?(?P<b>§){_ENDS}",
    )
    UNIT = (
        r"a^T a = 1",
        rf"{NAMES} (?:{_IS} (?:an? |any )?unit (?:eigen)?vectors?|(?:has|have|of|with) unit (?:norm|length))",
        rf"unit(?:-norm|-length)? (?:eigen)?vectors? {NAMES}",
    )
    ORTHONORMAL_COLUMNS = (
        r"a^T a = I",
        rf"{NAMES} (?:has|have|having|with) orthonormal columns",
        rf"(?<!§ )columns of (?P<names>§) (?:are|be|form) {_ORTHONORMAL}",
    )
    ORTHONORMAL_MATRIX = (
        r"a^T a = I",
        rf"{NAMES} {_IS} (?:an? )?(?:§ )?orthonormal(?: matrix| matrices|{_ENDS})",
        rf"orthonormal matri(?:x|ces) {NAMES}",
    )
    ORTHONORMAL_ROWS = (
        r"a a^T = I",
        rf"{NAMES} (?:has|have|having|with) orthonormal rows",
        rf"(?<!§ )rows of (?P<names>§) (?:are|be|form) {_ORTHONORMAL}",
    )
    ORTHONORMAL_FAMILY = (
        r"u^T v = \delta_{ij}",
        rf"{_ONE} (?:are|be|forms?) {_ORTHONORMAL}",
        r"orthonormal (?:vectors|eigenvectors|basis) (?P<names>§)",
    )
    EIGENVECTOR = (
        r"b a = c a",
        rf"{_ONE} {_IS} (?:an?|the) (?:unit )?eigenvector of (?P<b>§) (?:, )?{_VALUE} eigenvalue (?P<c>§)",
        rf"(?<!of )(?P<c>§) {_IS} (?:an?|the) eigenvalue of (?P<b>§) (?:, )?{_VALUE} (?:unit )?eigenvector {_ONE}",
    )
    MEMBERS_SUM_TO_ONE = (r"s = 1", rf"{_ONE} {_ALSO}(?:sum|add){_UNITY}(?! over| across)")
    ENTRIES_SUM_TO_ONE = (
        r"s = 1",
        rf"{_ONE} {_ALSO}(?:sums|adds){_UNITY}",
        rf"the (?:entries|elements|components) of (?P<names>§) {_ALSO}(?:sum|add){_UNITY}",
        rf"{_ONE} {_IS} an? (?:one-hot|probability) vector",
    )
    CENTRED = (
        r"s = 0",
        rf"(?:data|points) (?P<names>§) (?:is|are|be|has been|have been) cent(?:e?red){_ENDS}",
        rf"{_ONE} {_ALSO}(?:sum|add)(?: up)? to (?:zero|0)(?! over| across)",
    )
    STANDS_FOR = (
        r"a := b",
        rf"{_ONE} (?:stands for|is short(?:hand)? for|is (?:an )?abbreviation for|is defined as) (?P<b>§){_ENDS}",
        rf"writ(?:e|ing) (?P<names>§) for (?P<b>§){_ENDS}",
        rf"let (?P<names>§) (?:be|equal|stand for) (?P<b>§){_ENDS}",
    )
    IDENTITY = (
        r"a := I",
        rf"{_ONE} {_IS} (?:the|an) (?:§ (?:dimensional )?)?identity matrix",
        r"the (?:§ (?:dimensional )?)?identity matrix (?P<names>§)",
    )
    ONES = (r"a := \mathbf{1}", rf"{_ONE} {_IS} (?:the|an?) (?:all-ones vector|(?:column )?vector of (?:all )?ones)")
    ZERO = (r"a := \mathbf{0}", rf"{_ONE} {_IS} the (?:§ )?zero (?:matrix|vector)")
    NORM = (r"a := \|b\|", rf"{_ONE} {_IS} the (?:euclidean )?norm of (?P<b>§){_ENDS}")
    DETERMINANT = (r"a := \det(b)", rf"{_ONE} {_IS} the determinant of (?P<b>§){_ENDS}")
    TRACE = (r"a := \operatorname{tr}(b)", rf"{_ONE} {_IS} the trace of (?P<b>§){_ENDS}")
    MEAN = (
        r"a := \frac{1}{n} s",
        rf"{_ONE} {_IS} the (?:average|centroid|arithmetic mean) of (?:the [a-z]+ )?(?P<b>§){_ENDS}",
        rf"{_ONE} {_IS} the mean of the (?:data|points|numbers|values) (?P<b>§){_ENDS}",
    )
    SUM = (r"a := b + c", rf"{_ONE} {_IS} the sum of {_BOTH}")
    PRODUCT = (r"a := b c", rf"{_ONE} {_IS} the product of {_BOTH}")
    RATIO = (r"a := \frac{b}{c}", rf"{_ONE} {_IS} the ratio of (?P<b>§) to (?P<c>§){_ENDS}")
    INVERSE = (r"a = b^{-1}", rf"{_ONE} {_IS} the inverse of (?:the matrix )?(?P<b>§){_ENDS}")
    TRANSPOSE = (r"a = b^T", rf"{_ONE} {_IS} the transpose of (?P<b>§){_ENDS}")
    CHOLESKY = (r"b = a a^T", rf"{_ONE} {_IS} the lower(?:[ -]triangular)? cholesky factor of (?P<b>§){_ENDS}")
    COMMUTE = (r"a b = b a", rf"{_PAIR} commute{_ENDS}", rf"{_ONE} commutes with (?P<b>§){_ENDS}")
    UNCORRELATED = (
        r"\operatorname{Cov}(a, b) = 0",
        rf"{_PAIR} (?:are|be) uncorrelated(?: random variables)?{_ENDS}",
        rf"{_ONE} is uncorrelated with (?P<b>§){_ENDS}",
    )
    # What these state follows from the factors of the product that they name.
    SINGULAR_VALUES = ("", *_factored(_SVD))
    EIGENVALUES = ("", *_factored(_SPECTRAL))
    QR = ("", *_factored(_QR))

    def __init__(self, states: str, *patterns: str) -> None:
        self.states, self.patterns = states, tuple(map(Phrase, patterns))


@record
class Related:
    """One match of a row of `Relates`."""

    row: Relates
    subjects: tuple[Slot, ...]
    others: tuple[Slot, ...]  # b and c
    is_euclidean: bool  # nothing in its sentence speaks of another space
    places: frozenset[int]  # of the words that its fact accounts for


def relations(sentence: Sentence) -> Iterator[Related]:
    text = masked(sentence)
    matches = ((row, found) for row in Relates for pattern in row.patterns for found in pattern.finditer(text))
    for row, match in matches if "§" in text or "¶" in text else ():
        before, after = text[: match.start()].split()[-_NEAR:], text[match.end() :].lstrip(" ,").split()[:1]
        if NEGATIONS.isdisjoint(before) and RESERVATIONS.isdisjoint((*before[-1:], *after)):
            others = (*slots_within(sentence, match, "b"), *slots_within(sentence, match, "c"))
            places = accounted_for(match) if row.states else frozenset()
            yield Related(row, slots_within(sentence, match, "names"), others, not _OTHER_SPACE.search(text), places)
