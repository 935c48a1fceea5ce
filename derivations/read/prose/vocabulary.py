"""The words that the reader of prose knows. A sentence with any other word was not fully understood."""

from typing import Literal

from derivations.terms import Property


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


Noun = Literal[
    "matrix",
    "vector",
    "scalar",
    "integer",
    "set",
    "mass function",
    "covariance",
    "variance",
    "sample mean",
    "sample variance",
    "sample covariance",
    "random variable",
]

# Phrases that are read as one word. The longest that fits is taken.
PHRASES = {
    r"positive[- ]semi-?[ ]?definite|non-?negative[- ]definite|psd": "semidefinite",
    r"(?:strictly )?positive[- ]definite|spd": "definite",
    r"skew[- ]symmetric|anti-?symmetric": "skew-symmetric",
    r"orthogonal project(?:ion|or)s?": "projector",
    r"(?<=independent )from": "of",
    r"non-?singular": "invertible",
    r"non-?zero": "nonzero",
    r"non-?negative": "nonnegative",
    r"non-?random|deterministic": "constant",
    r"zero[- ]mean|mean[- ]zero": "zero-mean",
    r"i\.\s?i\.\s?d\b\.?|independent(?:ly)?,? (?:and )?identically[- ]distributed": "iid",
    r"(?:probability )?mass functions?|pmfs?": "pmf",
    r"standard deviations?": "deviation",
    r"expected values?": "expectation",
    r"variance[- ]covariance": "covariance",
    r"i\.\s?e\.": "namely",
    r"e\.\s?g\.|for (?:example|instance)": "example",
    r"s\.\s?t\.|subject to": "subject-to",
    r"w\.\s?r\.\s?t\.?|with respect to": "wrt",
    r"(?:eqs?|eqns?|cf|figs?|sec|resp|vs|al)\.": "see",
    r"let['’]s say|let us say": "suppose",
    r"let us|let['’]s": "we",
    r"(?:by|from|using|with|applying|per) (?:the |its |our )?(?:definitions?|assumptions?|hypothesis)": "recall",
    r"non-?decreasing": "nondecreasing",
    r"non-?increasing": "nonincreasing",
    r"(?:false|true) (?:positive|negative)s?": "outcome",
    r"as well as": "and",
    r"at least one": "some",
    r"if,? and only if": "iff",
}

PROPERTIES: dict[str, Property] = {
    "invertible": "invertible",
    "symmetric": "symmetric",
    "definite": "positive definite",
    "semidefinite": "positive semidefinite",
    "orthogonal": "orthogonal",
    "diagonal": "diagonal",
    "idempotent": "idempotent",
    "skew-symmetric": "skew-symmetric",
}

KINDS: dict[str, tuple[Property, ...]] = {"projector": ("symmetric", "idempotent"), "hessian": ("symmetric",)}

KINDS_OF_MATRIX: dict[str, tuple[Property, ...]] = {
    **dict.fromkeys(("rotation", "permutation", "reflection", "householder"), ("orthogonal",)),
    **dict.fromkeys(("gram", "correlation"), ("symmetric", "positive semidefinite")),
}

SIGNS = {"positive": ">", "nonnegative": r"\ge", "negative": "<", "nonzero": r"\ne"}

NOUNS: dict[str, Noun] = {
    **dict.fromkeys(("matrix", "matrices"), "matrix"),
    **dict.fromkeys(("vector", "vectors", "eigenvector", "eigenvectors"), "vector"),
    **dict.fromkeys(("scalar", "scalars", "number", "numbers", "eigenvalue", "eigenvalues", "reals"), "scalar"),
    **dict.fromkeys(("integer", "integers"), "integer"),
    **dict.fromkeys(("set", "sets"), "set"),
    **dict.fromkeys(("covariance", "covariances", "precision"), "covariance"),
    **dict.fromkeys(("variance", "variances", "deviation"), "variance"),
    **dict.fromkeys(("variable", "variables"), "random variable"),
    "pmf": "mass function",
}

COPULAS = _words("be is are denote denotes represent represents being")
DETERMINERS = _words("a an the any some each every all two three this that these those our its their another")
PREPOSITIONS = _words(
    "of on in with for to from by at as into over under between about across through than via wrt onto within"
)
CLAUSE_OPENERS = _words(
    """let define assume suppose where which whose that while when whenever then so such if iff because since thus
    hence therefore but we it given using namely consider subject-to following specifying"""
)
NEGATIONS = _words(
    "not no non neither nor never necessarily unless longer approximately nearly almost whether asymptotically"
)
# After these, what a phrase says holds only perhaps, or only in part.
RESERVATIONS = _words("or unless except only")
CONDITIONING = _words("given conditional conditioned conditionally")
# These say more than the fact that their clause gives.
SAY_MORE = _words(
    """strictly basis orthonormal positive nonnegative one-hot probability cholesky eigenvector eigenvectors
    centred centered"""
)
# A formula that only these lead up to is plainly asserted.
CONNECTIVES = _words("then thus hence therefore so we have get , :")
# After a display, these open a remark that belongs before it.
AFTERTHOUGHTS = _words("where with using since because here for")

# What may stand in a description without adding a fact.
PLAIN_MODIFIERS = _words(
    """real real-valued arbitrary given known unknown fixed constant column also both mutually joint jointly
    strictly square finite random discrete continuous smooth differentiable function functions"""
)

# Words that may state a hypothesis even in a sentence that names no symbol: "all matrices here are symmetric".
TELLING = _words(
    """symmetric orthogonal orthonormal diagonal idempotent definite semidefinite skew-symmetric independent iid
    independence uncorrelated zero-mean centred centered normalised normalized standardised standardized commute
    unit gaussian stationary convention assume assumed assumption assumptions throughout degrees summed einstein
    layout fair held holding conditional constant posterior dimension elementwise element-wise first-order"""
)
