"""What letters customarily stand for. No other module names a letter.

A custom counts only for a letter that is neither declared nor bound, so renaming one that is changes no verdict.
"""

import re
from functools import lru_cache

from ..formula import is_macro

INDICES = ("i", "j", "k")  # as a subscript, it runs
COUNTERS = ("l", "m", "n", "t", "s", r"\ell", r"\tau")  # as a subscript, it runs if its base has members anyway
STEPS = ("k", "t")  # above the argument of a function, it counts iterations and is no power
FRESH_INDICES = ("i", "j", "k", "l", "i'", "j'")  # for a pattern that is written with dots
ITEM = r"\iota"  # counts the pairs of a data set
SIZES = ("n", "d", "D", "k", "p", "N", "m")  # may be the length of a vector though nothing says so
SAMPLE_SIZES = ("n", "N", "m", "M")  # of 1/N before a sum without limits
TIMES = ("t", "s", r"\tau", "u")  # as a subscript, an argument if it is differentiated or integrated over
TIME = "t"  # what a dot accent differentiates by
PRIMED_BY = ("x", "t", "z")  # what the prime on an expression differentiates by
SMALL = ("h", r"\epsilon", r"\varepsilon", r"\delta", r"\eta", r"\Delta")  # tends to 0 in O(h^2)
NOISES = (r"\varepsilon", r"\epsilon")  # random under a mean
SQUARE_MATRICES = (r"\Sigma",)  # a matrix even among scalars, whose double bars may be a determinant
MATRICES = tuple("ABCDFGHJMPQRSUVWXY")  # may not commute. The other capitals are mostly counts and constants
FUNCTIONS = ("f", "g", "h", r"\sigma", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\ell")
ACTIVATIONS = (r"\sigma", r"\phi", r"\varphi", "g")  # of an array, it may act on each entry
SPREADS = (r"\sigma",)  # with an index, a standard deviation and no function
ORDERS = ("O", r"\mathcal{O}", r"\mathrm{O}")
LITTLE_ORDERS = ("o",)
GROWTHS = (*ORDERS, *LITTLE_ORDERS, r"\Theta", r"\Omega", r"\tilde{O}", r"\tilde{\mathcal{O}}")
PROBABILITIES = ("p", "P", "q", "Q", r"\mathrm{p}", r"\mathrm{P}", r"\mathrm{q}", r"\mathrm{Pr}", r"\mathbb{P}")
MEANS = (r"\mathbb{E}", r"\mathrm{E}")  # nothing else is written so
EXPECTATIONS = (*MEANS, "E", r"\mathbf{E}")
VARIANCES = (r"\mathbb{V}",)
SAMPLE_SPACES = (r"\Omega",)
OUTPUTS = (r"\mathcal{L}", r"\hat{y}", r"\hat{\mathbf{y}}")  # a loss or a prediction, which varies with everything
ACRONYMS = ("TPR", "FPR", "TP", "FP", "TN", "FN", "SSE", "SSR", "SST", "RSS", "TSS", "ESS", "MSE", "MAE", "ELBO")
SUM_SIGN = r"\Sigma"
ANY_CONSTANTS = ("C", "c")  # at the end of a side
DISPERSIONS, OUTCOMES = ("D",), ("X", "Y", "Z", r"\xi")  # D(X) is a variance in many countries
EMPTY_SETS = (r"\emptyset", r"\varnothing")
COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathrm{C}", r"\complement")
VARIABLES = tuple("XYZUVW")  # random under a mean, if it is a scalar
CONDITIONALS = ("Q", r"\pi")  # a density only with a bar
DENSITIES = ("f",)  # with its variables as a subscript
UNNORMALISED = (r"\tilde", r"\bar")  # on a density
# Of a density, unless it has one itself.
MODEL_PARAMETERS = (
    r"\theta",
    r"\phi",
    r"\psi",
    r"\varphi",
    r"\vartheta",
    r"\omega",
    r"\eta",
    r"\lambda",
    r"\Theta",
    "w",
)
SCALES = (r"\theta", "s")  # may be the scale of a law, where a rate is usual
NORMAL, ONLY_AS_LAWS = "N", ("t", "F")  # these name a law only after a tilde
NORMAL_CDF = r"\Phi"
OF_A_VARIABLE = {"F": "cdf", "M": "mgf"}  # with the variable as a subscript
ENTROPIES = ("H", r"\mathrm{H}", r"\mathbb{H}", r"\mathcal{H}")
DIFFERENTIAL_ENTROPIES = ("h", r"\mathrm{h}")
INFORMATIONS = ("I", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{MI}")
DIVERGENCE, DIVERGENCES = "kl", ("D", r"\mathrm{D}", r"\mathbb{D}", r"\mathcal{D}")
CORRELATIONS, DEVIATIONS = ("corr", "cor"), ("sd", "std")
HIDDEN_STATES, EMISSIONS = tuple("hsqHSQ"), tuple("voyeVOYE")  # of a hidden chain, where x and z may be either
NORMALISERS = ("Z", r"\mathcal{Z}")
CONSTANTS = (r"\mathrm{const}", r"\mathrm{constant}", r"\mathrm{Const}", r"\mathrm{cst}", r"\const")
LOG_LIKELIHOODS = (r"\ell",)
TRANSPOSES = ("T", r"\top", r"\mathrm{T}", r"\mathbf{T}", r"\mathrm{t}")
TRANSPOSE_OR_SIZE = "T"
TRANSPOSE_OR_POWER = "t"
IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{Id}")
ONES = (r"\mathbf{1}", r"\mathbb{1}")
ZEROS = (r"\mathbf{0}",)
INDICATORS = (*ONES, *IDENTITIES)
UNIT_VECTORS = ("e", r"\mathbf{e}")  # with an index
BASES = ("U", "V", "Q")  # the small letter with an index is its column
SPECTRA = (r"\Lambda",)  # diagonal, of the small letter with an index
SAMPLE_SPREADS = ("s",)  # s_x^2 and s_{xy}, which divide by n - 1
BOLD_PROBABILITY = r"\mathbf{P}"  # before an event
KRONECKER = r"\delta"
EULER = ("e", r"\mathrm{e}")
PI = r"\pi"
FROBENIUS = ("F", r"\mathrm{F}", r"\mathrm{Fro}", r"\mathrm{fro}")
DIFFERENTIALS = ("d", r"\mathrm{d}")
DERIVATIVE = "D"  # before a function
GRADIENTS_BY = ("x", "w", r"\theta")  # what a nabla with no subscript is by, where nothing else tells
CHAINS = ("prod",)  # the word for the product in a chain rule, whichever axes it sums over
INTERCEPTS = (r"\theta", r"\beta", "w")  # with the index 0, the first entry of the vector
POSITIVE = (r"\alpha", r"\beta", r"\gamma", r"\epsilon", r"\eta", r"\kappa", r"\lambda", r"\sigma", r"\tau")
BESIDE_D = "c"  # where this is a value, so is d
DIFFERENCES = (r"\Delta", r"\delta")
STARS = ("*", r"\ast")
VERSIONS = ("new", "old")
REALS = (r"\mathbb{R}", r"\mathbf{R}", r"\mathrm{R}", r"\mathcal{R}", r"\mathfrak{R}")
PLAIN_REALS = "R"
NATURALS = (r"\mathbb{N}",)
NOT_NAMES = (r"\infty", r"\top", r"\mathrm{T}", r"\mathrm{d}", *CONSTANTS, r"\mathbb{R}", r"\mathbb{N}", ":", r"\pm")

# What a call of an undefined letter may be, by its number of arguments. It is tried after "any function".
SUPPOSED = {(r"\sigma", 1): "sigmoid", ("B", 2): "beta", (r"\mathrm{B}", 2): "beta", (r"\psi", 1): "digamma"}
# What it is, unless the text says otherwise.
NAMED = {
    (r"\Gamma", 1): "gamma",
    (r"\lambda_{\max}", 1): "largest eigenvalue",
    (r"\lambda_{\min}", 1): "smallest eigenvalue",
    (r"\sigma_{\max}", 1): "spectral norm",
    (r"\sigma_{\min}", 1): "smallest singular value",
}

_DATA_LETTERS = ("X", "Y")
_DECORATION = re.compile(r"\\(?:math\w+|boldsymbol|hat|bar|tilde|check|dot|ddot)(?![a-zA-Z])|[{}]")
_ACCENTED = re.compile(r"\\(hat|tilde|check|bar|dot|ddot)\{(.*)\}")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol)\{")
_IN_BOLD = re.compile(r"\\(?:mathbf|boldsymbol)\{([^{}]*)\}")
_WORD = re.compile(r"\\mathrm\{(\w[\w-]+)\}")


@lru_cache(maxsize=1024)
def letter_of(name: str) -> str:
    """The letter of a name, without its font, accents and scripts."""
    return re.split(r"[_^']", _DECORATION.sub("", name))[0]


def capital_of(name: str) -> str:
    if accent := accent_of(name):
        return rf"\{accent[0]}{{{capital_of(accent[1])}}}"
    return name.upper() if len(name) == 1 else name[:2].upper() + name[2:] if name[1:].isalpha() else name


@lru_cache(maxsize=1024)
def word_of(name: str) -> str | None:
    """The word, in lower case, that an upright name or an unknown command spells."""
    word = _WORD.fullmatch(name)
    return word[1].lower() if word else name[1:].lower() if is_macro(name) else None


@lru_cache(maxsize=1024)
def accent_of(name: str) -> tuple[str, str] | None:
    """The outer accent of a name, and what it stands on."""
    accented = _ACCENTED.fullmatch(name)
    return (accented[1], accented[2]) if accented else None


@lru_cache(maxsize=1024)
def is_word(name: str) -> bool:
    return bool(_WORD.fullmatch(name))


@lru_cache(maxsize=1024)
def is_bold(name: str) -> bool:
    return bool(_BOLD.search(name.partition("_")[0]))


@lru_cache(maxsize=1024)
def is_capital(name: str) -> bool:
    return letter_of(name).lstrip("\\")[:1].isupper() and not _WORD.match(name)


def is_small_greek(name: str) -> bool:
    return letter_of(name).startswith("\\") and not is_capital(name)


def is_set_name(name: str) -> bool:
    return name.startswith(r"\mathcal")


@lru_cache(maxsize=1024)
def is_operator_like(name: str) -> bool:
    """In a font that is seldom that of a factor."""
    return name.startswith((r"\mathcal", r"\mathrm", r"\mathbb")) or is_macro(name)


def is_noisy(name: str) -> bool:
    """An error or an estimate."""
    return letter_of(name) in NOISES or name.startswith(r"\hat")


def stem(name: str) -> str:
    """The variable of which this is an estimate or another value: x for x', x^* and \\hat{x}."""
    name = name.replace("^*", "").rstrip("'")
    accent = accent_of(name)
    return accent[1] if accent and accent[0] in ("hat", "tilde", "check") else name


def probability_name(name: str) -> str:
    """P(...), \\Pr(...) and p(...) are one probability."""
    return "p" if name in PROBABILITIES and "q" not in name.lower() else name


@lru_cache(maxsize=1024)
def without_bold(name: str) -> str:
    return _IN_BOLD.sub(r"\1", name)


def in_blackboard(name: str) -> list[str]:
    """The letter as some books write a vector or a matrix of data, if it has no other meaning so."""
    accent = accent_of(name)
    letter = accent[1] if accent else name
    if letter not in _DATA_LETTERS:
        return []
    return [rf"\{accent[0]}{{\mathbb{{{letter}}}}}" if accent else rf"\mathbb{{{letter}}}"]
