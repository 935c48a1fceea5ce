"""The table of phrases: the patterns of English. Others are in `chances` and `relations`, words in `vocabulary`.

A pattern is matched against a sentence in lower case, its tokens apart by spaces, with § for an inline formula and ¶
for a display. It starts and ends at whole words.
"""

import re
from enum import Enum, auto

from .patterns import Phrase
from .vocabulary import PROPERTIES, SIGNS


class Cue(Enum):
    """What the words before a formula say that it is for."""

    NONE = auto()
    DEFINE = auto()  # "let", "define", "where"
    ASSUME = auto()  # "assume", "suppose", "subject to"
    CASE = auto()  # "if", "when": a hypothesis for this sentence
    SOLVE = auto()  # "setting this to zero"
    GOAL = auto()  # "show that": to be checked after its proof
    QUOTE = auto()  # "recall", "using"
    CONCLUDE = auto()  # "then", "we get"
    DENY = auto()  # "it is not true that", "a common mistake is"


_CUES = {
    Cue.GOAL: r"(?<!can )(?<!finally )(?<!we )(?:show|prove|verify|check)(?: that)?(?= [§¶:]| that)(?! § :)"
    r"|claim that|to show",
    Cue.DEFINE: r"let|define[sd]?|defining|definitions?|denot\w+|where|introduc\w+|call|set|setting|put"
    r"|(?:fix|initiali[sz]e|initially)(?= §)"
    r"|(?:take|choose|pick|choosing|taking|substituting|(?<!can )writing|with)(?= [§¶])|(?<!can )write(?= §)",
    Cue.ASSUME: r"assum\w+|suppos\w+|subject-to|satisf\w+|obeys?(?! \w+ \w+ rule)|constraints?|conditions?|requir\w+"
    r"|must|impos\w+|hypothes[ie]s|^given|ensures?|consider(?![^§¶]*¶)|(?:want|need)(?= [§¶:]| that)",
    Cue.CASE: r"if|iff|when|whenever|provided|case|unless|example"
    r"|(?<!arrive )(?<!arrives )(?<!look )at(?= §)|for(?= §)",
    Cue.QUOTE: r"recall\w*|know|known|using|(?<=have )(?:used|found|shown|seen)|(?<=we )used?"
    r"|fact|property|identity|relation|according|since|because|states?|note",
    Cue.CONCLUDE: r"then|thus|hence|therefore|so|consequently|have|get|gets|obtain\w*|gives?|giving|yield\w*"
    r"|becomes?|follows|impl(?:y|ies)|find|arrive|reads|finally|equals|rewritten|simplif\w+|reduces|leads|shows"
    r"|(?:also|equivalently) (?:be )?(?:written|expressed)|^equivalently|^the same \w+ (?:is|can)"
    r"|^by (?:[^\s,§¶]+ ){1,4}?(?:rule|theorem|law|lemma|expectations?)|^by linearity",
}
CUE = Phrase("|".join(f"(?P<{cue.name}>{pattern})" for cue, pattern in _CUES.items()))
# "Assume we have ..." and "let x follow ..." are still hypotheses, and "with" adds to what came before.
CARRIES_ON = frozenset(("have", "follows", "with", "for", "known", "equals", "at"))
# These govern a whole clause. After "by the assumption," or "assuming this," a new clause starts.
SUPPOSING_VERBS = frozenset(("assume", "suppose", "subject-to", "require", "impose"))
CONDITIONALS = frozenset(("if", "iff", "when", "whenever", "provided", "unless"))
RELATIVE_PRONOUN = Phrase(r"(?:that|which)(?: \w+ly| also)?(?= $)")
SUCH_THAT = Phrase(
    r"(?:let|exists?|find|choose|chosen|pick|any|all|some|there) [^¶]*(?<!, )(?:such|so) that(?!.* and [a-z]+ the)"
)
# Words that confine the relation beside them. After "for", only a word that means all leaves it whole.
CONFINED_AFTER = Phrase(
    r"(?:, )?(?:except|outside|for all but|for (?!all |every |each |any |some |an? |the |this |both )\w+ §)"
    r"|(?:on|in|for) § (?:, )?and (?:zero|0|§) (?:elsewhere|otherwise)"
    r"|(?:holds )?with (?:high probability|probability (?!one|1(?![.\d])))\S*"
)
CONFINED_BEFORE = Phrase(
    r"(?:on the event|until|till|which (?:holds|is true) for"
    r"|with high probability(?: ,)?(?: we have)?"
    r"|(?:event|probability|chance) that(?: (?!is|equals)[^,;:¶ ]+| § ,){0,6})$"
)
RUNS_ON = Phrase(r"from § (?:up |down )?to §")
ONE_INDEX = Phrase(
    r"§ (?:be|is) (?:fixed|(?:the|an) (?:\w+ )?(?:index|class|coordinate)) (?:with|where|such that|for which)$"
)
# What stands before this belongs to a clause that has ended: "if the model is wrong, we correct it by ...".
MAIN_CLAUSE = Phrase(r"^(?:if|when|although|while|though|since) [^¶]*?, (?:then|we)|because")
DERIVES = Phrase(r"we (?:\w+ )?(?:have|get|obtain|find)|which is not \w+|instead of §|we observe §")
POINTS_AHEAD = Phrase(r"following|holds?|true|identity|equation|equality|inequality")
ANNOUNCED = Phrase(
    r"(?:(?P<whose>its|whose|the) (?:first |probability )?"
    r"(?P<word>derivative|gradient|slope|mean|expectation|variance|density|pdf)(?: function)?"
    r"|differentiat(?:ing|e)(?: it| this| once)?)(?: (?:of )?(?P<of>§))?(?: wrt (?P<by>§))?"
    r"(?(word) (?:is|equals|reads|becomes)(?: then| therefore| thus)?(?: given by| equal to)?"
    r"|(?: ,)?(?: gives| yields| to get| we (?:get|obtain|find|have))?)(?: [,:])?$"
)
TAKES_LOGARITHMS = Phrase(
    r"(?:tak(?:ing|e) (?:the |its )?(?:natural )?(?:logs?|logarithms?)(?: of (?:this|it|both sides))?"
    r"(?: ,)?(?: gives| yields| to get| we (?:get|obtain|find|have))|its (?:logarithm|log) is)"
    r"(?: the [\w-]+)?(?: [,:])?$"
)
# A sentence that opens so gives the letters or the reasons of the display before it.
_A_STEP = r"(?:first|second|third|fourth|last|final|penultimate|next|previous) (?:step|line|(?:in)?equality|identity)"
_USES = r"we (?:have |also |again )*(?:used?|made use|defined?|assumed?|wr[io]te|written|set|introduced?|denoted?)"
EXPLAINS = Phrase(
    rf"where|here(?: ,)? (?:§|the|{_USES})|(?:in|for) the {_A_STEP}(?: ,)? {_USES}|(?:note that )?we (?:have )?used"
    rf"|(?:this|the {_A_STEP}) (?:uses|used|is due to|(?:follows|holds|is true|is) (?:from|because|since|by|as))"
)
# Words that are plain elsewhere, but here tie a symbol to others or give it a property.
_KIND = r"(?P<kind>linear|quadratic|unbiased|biased)"
TIES = (
    Phrase(
        r"§ (?:is|be|are|denotes?|represents?) (?:(?:the|an?) (?:[\w-]+ ){0,2}?(?=\S+ (?:of|between) (?:\w+ ){0,3}§)"
        r"|(?:its|their) )(?P<kind>(?!number|dimension|size|index|set)[a-z-]+)"
    ),
    Phrase(rf"§ (?:is|(?:to )?be|are) (?:an? )?{_KIND}"),
    Phrase(rf"{_KIND}(?= (?:function|map|operator|estimator|estimate)s? §)"),
    Phrase(r"(?P<kind>equals?)(?= (?:to )?(?:§|its|their|one|\d)|$| [,;]| and)"),
    Phrase(r"(?:has|have|having) (?P<kind>trace|determinant|slope|derivative|gradient|sum|product|value)(?= §| \d)"),
    Phrase(r"§ (?:as|to be) (?:the|its) (?P<kind>[a-z]+)(?= of)"),
    Phrase(r"(?P<kind>substitut\w+|plug\w*|insert\w*)(?: in)? § (?:for|in place of) §"),
    Phrase(r"(?:is|are|be)(?: all| both)? (?P<kind>one|\d+)(?=$| [,;]| and| then)"),
    Phrase(r"§ (?:is|are|be) (?P<kind>computed|calculated|obtained|derived|found) (?:from|by|as)(?![^§]*¶)"),
    Phrase(r"(?P<kind>gives|yields) §$"),
)
USUAL_DELTA = Phrase(r"kronecker\S*|delta|indicator|identity|unit|usual")
OTHER_CENTRES = Phrase(r"median|mode|maximum|minimum|midrange|weighted|trimmed|geometric|harmonic|moving|bound")
IN_ONE_CASE = Phrase(r"(?:if|when|under) §")
NEW_CLAUSE = re.compile(r"[,;¶] (?:and |[§,] )*(?!and )[^\W\d_]")


class Says(Enum):
    """What a sentence says of itself, or of the passage in which it stands."""

    DENIAL = (
        r"not (?:true|hold|the case|generally|always|in general)|(?:is|are|be) false|false that|wrong\w*|incorrect\w*"
        r"|mistake\w*|tempting|fallacy|erroneous(?:ly (?:\w+ )?(?:writ|conclud|claim|assum|think)\w*)?"
        r"|cannot (?:write|say|conclude)|disprove"
        r"|(?:event|probability|chance) that(?= ¶| : ¶)"
    )
    QUESTION = r"whether"
    DISCLAIMER = (
        r"(?:not|cannot|don't|doesn't|never|without|nor|no longer) (?:\w+ )?(?:assum|requir|suppos|need|claim)\w*"
        r"|(?:relax|drop)\w* the (?:constraint|assumption|condition)|(?:instead of|we observe)(?= §)"
    )
    QUALIFIES = (  # what the sentence says of its formulas holds only perhaps, in part, or under a condition
        r"(?:not|no) (?:\w+ ){0,3}that|neither|nor|either|unless|whether|iff|sometimes|often|usually|typically|might"
        r"|asymptotically|truncated|with probability (?:§|\d+) (?:\d+ )?,|we do not|§ or §|between § and § is"
    )
    CONDITIONS = r"^(?:given|conditional(?:ly)? on|conditioned on) § ,|^(?:within|once)"
    PUZZLE = r"true or false|which (?:\w+ ){0,2}of (?:the following|these)|(?:find|spot) the (?:error|mistake|flaw)s?"

    # Equations
    SETS_TO_ZERO = (
        r"(?:set(?:s|ting)?|equat(?:e|ing)|put(?:ting)?) (?:\S+ ){0,14}(?:zero|0)"
        r"|let (?:\S+ ){1,8}(?:equals|is) zero|zeroed|first-order cond\w+|stationar(?:ity|y points?)|critical points?"
        r"|(?:maximum|minimum|optimum) (?:occurs|is (?:attained|reached))|optimality conditions?"
        r"|(?:derivative|gradient|slope|score)s? (?:\S+ ){0,8}(?:(?:be|is|are|equals?|to) zero|vanish\w*)"
    )
    POSES = r"(?:(?<!^to )solve|solving)|(?:following|system of|consider the) (?:\w+ )?equations?"
    OPTIMISES = r"(?:max|min|opt)imi[sz]\w+|(?:max|min|opt|extrem)(?:im)?(?:um|a)|optimal|best|mode|mle"
    REARRANGES = (
        r"rearrang\w+|re-arrang\w+|solv\w+ (?:\w+ ){0,3}for|both sides|isolat\w+|equivalent(?:ly)?|eliminat\w+"
        r"|substitute back|splitting|inverting|^solving (?:this |it )?(?:gives|yields|,)"
    )
    RESTS = r"fixed[ -]point|steady[ -]state|equilibrium|bellman equation|at convergence"
    UPDATES = r"updat\w+|iterat\w+|steps?|assign\w*|replac\w+|repeat\w*"
    ANEW = (
        r"another|alternative\w*|instead|different|variants?|new|modified|consider|examples?|choices?|redefin\w+"
        r"|ascent|descent|roots?|solutions|the other|either|others|second case"
        r"|(?<!over the )next"
    )
    OTHER_CUSTOM = r"(?:some|many|most|other) (?:\w+ )?(?:authors|(?:text)?books|texts|papers|sources|libraries|people)"
    REPLACES = r"we (?:\w+ )?replace|is replaced"
    OMITS = (
        r"(?<!add )(?<!adds )(?<!sum )(?<!sums )up to|ignor(?:e|ed|ing)"
        r"|omit\w*|neglect\w*|drop(?:s|ped|ping)?|discard\w*|absorb\w*|held|holding"
        r"|approximat(?:ely|ing|ed?)|approximation(?= [,:¶]| is| gives| yields)"
        r"|without (?:\w+ ){0,2}constants?|(?:treat|regard|keep)\w* [^,¶]{1,40} (?:as (?:an? )?constants?|fixed)"
        r"|local (?:gradient|derivative)s?|semi-gradients?|stop[ -]gradients?"
    )
    FIRST_ORDER = r"to first[- ]order|first[- ]order (?:taylor|approx\w+|expansion)|lineari[sz]\w+"
    SECOND_ORDER = r"to second[- ]order|second[- ]order (?:taylor|approx\w+|expansion)"

    # How long hypotheses last
    CASE = (
        r"^(?:when|example|(?:setting|taking|choosing|putting) §"
        r"|for (?:§|an?|any|all|every))|^(?!.*(?:let|assume|suppose|define|consider) ).*(?:if|when)"
    )
    SUPPOSES = r"^example|if|when"
    SPECIALISES = (
        r"(?:consider|take|assume|suppose|(?:start|begin) with|look at|examine|focus on|restrict\w*|treat|study)"
        r" [^§]*case|^(?:\w+ )?case|in (?:our|this|that|the present) (?:\w+ )?case"
    )
    GOES_ON = r"^(?:then|in (?:this|that) case|here|this (?:gives|yields|expresses|becomes))"
    INTRODUCES = r"^(?:let|suppose|consider)"
    LOOKS_BACK = r"^(?:this|here|that|these|the|indeed|note|recall|in|we)"
    TAKES_BACK = r"no longer (?:assum|requir|suppos)\w*|(?:drop|relax|remove)\w* (?:\w+ ){1,2}assumptions?"
    OTHER_CASE = (
        r"^otherwise|^in general|^case (?:[2-9]|ii|iii|iv|b|c)|conversely|instead ,|the alternative|no longer"
        r"|^after (?:training|fitting|convergence)"
        r"|inducti\w+ step|(?<!for )(?<!by )a contradiction|contradicts|is impossible|is absurd"
        r"|without (?:\w+ ){1,2}assumptions?"
        r"|(?:other|opposite|second|remaining|general) case|(?:now|next) .*the \w+ case"
    )
    GENERALISES = (
        r"a general|an arbitrary|more generally|not necessarily|for (?:arbitrary|\w+ real|negative) §"
        rf"|(?:is|are|be) (?:not (?:{'|'.join((*PROPERTIES, *SIGNS, 'independent', 'iid'))})|correlated|dependent)"
    )
    DEPENDENT = (
        r"(?:they|these) (?:\w+ )?are (?:not independent|dependent|correlated)|without (?:the )?independence"
        r"|^(?:under|in) the posterior|^a posteriori"
    )
    AFRESH = r"^(?:now|next|this time) (?:, )?(?:let|take) §"
    EVERY_VALUE = r"for (?:all|every|any) §"

    # How the members of a family relate
    IID = r"iid"
    INDEPENDENT = r"independent(?:ly)?(?! of)"
    HEDGES = (
        r"(?:not|pairwise|conditionally|linearly|nearly|approximately|asymptotically|possibly|or) (?:\w+ ){0,2}"
        r"(?:iid|independent(?:ly)?)|(?:iid|independent(?:ly)?) or"
    )

    PRODUCT_RULE = r"(?:chain|product) rule"
    STRUCTURE = (
        r"markov(?!'s| inequality)|bayes(?:ian)? net\w*|graphical models?|naive bayes|hmms?|d-separat\w+|mdps?"
        r"|conditional(?:ly)? independen\w+|independen\w+ assumptions?|depends? only|only depends?|mean-field"
        r"|factori[sz]\w+|partition of|mutually exclusive|disjoint|stationary distribution|state-space"
    )

    # Notation
    COMPLEX = r"complex(?:-valued| numbers?| vectors?| matri\w+| variables?)|imaginary|quaternions?|hermitian|modulo"
    BITS = r"(?:in|of) bits|log\w* .{0,200}base (?:2|two)|base[ -](?:2|two) log\w*"
    OTHER_BASE = r"log\w* .{0,200}base (?:10|ten)|base[ -](?:10|ten) log\w*|base-? §(?= log)"
    OTHER_NORM = r"(?:any|arbitrary|general|operator|spectral|induced|nuclear|maximum) (?:norm|inner product)"
    OTHER_PLAIN_NORM = r"all norms are (?!euclid)\S+"  # or the formula is a norm around a dot
    DIFFUSES = r"brownian|wiener process|it[oôō](?:'s)?|stochastic differential|sdes?"
    OF_ONE_INDEX = r"(?<!off )(?:on the diagonal|diagonal (?:entr\w+|elements?|terms?))"
    OTHER_PRODUCT = r"(?:outer|cross|vector) product|by convention|convolv\w+|convolutions?|hadamard"
    SUMS_REPEATED = r"einstein\S*|summation convention"
    IDENTITY = r"identity|unit matrix"
    UNNORMALISED = r"unnormali[sz]ed|not normali[sz]ed"
    CONTINUOUS = r"continuous (?:random|variables?)|differential entrop\w+"
    BINARY = r"binary(?! classifi| search| tree| cross)|indicators?|dummy|one-hot"
    ROW_VECTORS = r"(?:use|all|as|are) row vectors|vectors (?:\w+ ){1,3}rows"
    NUMERATOR_LAYOUT = r"numerator[- ]layout"
    ENTRYWISE = r"element-?wise|component-?wise|entry-?wise|broadcast\w*"
    TIES_VARIABLES = r"implicit(?:ly)? differentiat\w+"

    def __init__(self, pattern: str) -> None:
        self.pattern = Phrase(pattern)


NAMES = r"(?<!of )(?P<names>§(?: (?:(?:, |and ){1,2}§)){0,20})"
_IS = r"(?:is|be|are|denotes?|represents?)"
_IS_THE = rf"(?:{_IS} )?(?:the|its|their) (?:[\w-]+ ){{0,2}}"
_STATISTIC = r"(?:sample (?:mean|variance|covariance|deviation)|average|median|estimator|statistic)s?"
_FITTED = r"(?:residual|prediction|fitted value|loss|objective|normali[sz](?:ing|ation) constant|partition function)s?"
_COMPUTED = (
    r"(?:square|cube|root|sum|product|ratio|difference|logarithm|exponential|sigmoid|softmax|maximum|minimum|norm"
    r"|inverse|transpose|determinant|trace|eigenvalue)s?"
)
_HAS_A_LAW = (
    r"(?:each |both |all )?(?:(?:follows?|obeys?|has|have) (?:[\w§-]+ ){0,4}(?:distribution|law|density)"
    r"|(?:is|be|are) (?:[\w-]+ ){0,2}"
    r"(?:[\w-]*distributed|drawn|sampled|stochastic|correlated|gaussians?|normals?|poisson|bernoulli|uniform|noise))"
    r"(?! cdf| cumulative| distribution function)"
)
_WHICH_LINE = r"the (?:§ ?-? ?(?:th )?|[ijkn]-?th )?(?P<word>column|row)s?(?: vectors?)?"
_MATRIX = r"(?:the (?:\w+ )?matrix )?(?P<other>§)"
_CLAUSE_ENDS = r"(?=$| [,;:¶]| and| where| so)"
_POSITIVE = r"(?:step[ -]?size|learning rate|temperature|bandwidth|length[ -]?scale|(?:lipschitz|smoothness) constant)"
_NOTIONS = "sigmoid|logistic|softmax|softplus|relu|logit"
_FUNCTION_WORDS = (
    r"(?:(?:an?|and|,|both|differentiable|twice|continuous(?:ly)?|strictly|convex"
    r"|§ (?:strongly convex|smooth|lipschitz)) )*"
)
_FUNCTION_IS = rf"(?<!of )(?P<names>§) (?:is|be|to be) {_FUNCTION_WORDS}"
SOME = r"§(?: (?:(?:, |and ){1,2}§)){0,20}"
_UNQUALIFIED = r"(?! (?:or|in|on|wrt|near|over|sets?|hull|combination|cone|only)\b)"


class Tells(Enum):
    """What a clause tells of the formulas in its group `names`. A row may have several patterns."""

    RANDOM = (
        rf"{NAMES} {_HAS_A_LAW}",
        rf"(?:draw|sample|simulate) {NAMES} (?:\w+ly |at random )?from",
        rf"{NAMES} (?:is|be|are) (?:an? |the )?random",
        rf"(?:random|stochastic) [\w-]+ {NAMES}",
        rf"{NAMES} {_IS_THE}{_STATISTIC}",
        rf"{_STATISTIC} {NAMES}",
    )
    DEPENDS_ON_ANYTHING = (
        rf"{NAMES} {_IS_THE}{_FITTED}",
        rf"{_FITTED} (?:vector )?{NAMES}",
        rf"{NAMES} (?:is|are) (?:chosen|selected|picked|set) (?:adaptively|(?:by \S+ )?(?:from|based on) the \w+s §)",
    )
    DEPENDS_ON_NEIGHBOURS = (
        rf"{NAMES} {_IS_THE}{_COMPUTED}",
        rf"(?:its|their|with) (?:[\w-]+ ){{0,2}}{_COMPUTED} {NAMES}",
        rf"let {NAMES} solve",
        rf"{NAMES} {_IS} (?:an? |the )?(?:\w+ )?(?:eigenvector|solution|root)s?",
        rf"{NAMES} (?:(?:is|be|are|as) (?:an? )?(?:\w+ )?functions? of|(?:also |itself )?depends? on) §",
    )
    CHANGES_WITH = (
        r"(?P<names>§) (?:decay|decrease|increase|var|change|grow|shrink)\w* (?:with|over|in) (?P<other>§)",
    )
    DESCRIBED = (r"(?<!of )(?P<names>§) (?:is|be|denotes?) (?:the|an?|its|their) (?P<word>[a-z-]+(?: [a-z-]+){0,3})",)
    NOTION = (
        rf"(?P<names>§) {_IS} the (?P<word>{_NOTIONS})(?: sigmoid)?(?: function| activation)?{_CLAUSE_ENDS}",
        rf"(?P<word>{_NOTIONS}) function (?P<names>§)",
    )
    CURVATURE = (
        rf"{_FUNCTION_IS}(?<!strongly )(?P<word>convex|concave|nondecreasing|nonincreasing){_UNQUALIFIED}",
        r"(?:an?|any) (?:differentiable |smooth )?(?P<word>convex|concave) function (?P<names>§)",
    )
    STRONGLY_CONVEX = (rf"{_FUNCTION_IS}(?P<other>§) strongly convex(?! or| wrt| on)",)
    SMOOTH = (
        rf"{_FUNCTION_IS}(?P<other>§) smooth(?! or| wrt| on)",
        r"(?P<other>§) smooth (?:convex )?function (?P<names>§)",
    )
    LIPSCHITZ = (rf"{_FUNCTION_IS}(?P<other>§) lipschitz(?! or| wrt| on| gradient| smooth)",)
    OPTIMUM = (
        r"(?P<names>§) (?:is|be|denotes?) (?:an?|the|its) (?:global |unique )?(?P<word>min|max)imi[sz]er of"
        rf" (?P<other>§){_CLAUSE_ENDS}",
        rf"(?P<other>§) (?:is|be) [^¶;]*with (?:an? |global )*(?P<word>min|max)imi[sz]er (?P<names>§){_CLAUSE_ENDS}",
    )
    INVERSES = (
        rf"(?P<other>§) (?:is|be|denotes?) (?:the|an?|its) (?P<word>covariance|variance|deviation)(?: matrix)?"
        rf"(?: ,)? and (?:let )?(?P<names>§) (?:{_IS} )?(?:the|its) (?:corresponding )?precision"
        rf"(?: matrix)?{_CLAUSE_ENDS}",
        rf"(?P<names>§) (?:is|be|denotes?) (?:the|an?|its) precision(?: matrix)?(?: ,)? and"
        rf" (?:let )?(?P<other>§) (?:{_IS} )?(?:the|its) (?:corresponding )?(?P<word>covariance|variance|deviation)"
        rf"(?: matrix)?{_CLAUSE_ENDS}",
    )
    BASIS_VECTOR = (
        r"(?P<names>§) (?:is|be|denotes?) the (?:§ ?-? ?(?:th )?|[ijk]-?th )"
        r"(?:(?:standard|canonical) (?:basis|unit)|coordinate) vector",
    )
    FULL_RANK = (rf"{NAMES} (?:has|have|having|of|with|is of|be of) full (?P<word>column|row) rank",)
    LINE = (
        rf"(?P<names>§) (?:(?:is|be|are|denotes?|represents?|for) )?{_WHICH_LINE} of {_MATRIX}",
        rf"{_WHICH_LINE} of {_MATRIX} (?:is|be|are|by|as) (?P<names>§){_CLAUSE_ENDS}",
        rf"(?P<word>column|row)s (?P<names>§) of {_MATRIX}",
        r"(?P<other>§) (?:(?:is|be|being) )?(?:an?|the) (?:[\w§-]+ ){0,2}matrix (?:whose|where the|with) "
        r"(?:§ ?-? ?th )?(?P<word>column|row)s? (?:vectors )?(?:(?:are|is) )?"
        r"(?:[a-z]+ ){0,4}(?P<names>§)(?! ,? ?and §)",
    )
    POSITIVE = (
        rf"(?<!negative ){_POSITIVE} (?P<names>§)",
        rf"(?<!of )(?P<names>§) {_IS} (?:the|an?|our) (?:fixed |constant )?{_POSITIVE}{_CLAUSE_ENDS}",
    )
    OBLONG = (
        r"(?:tall|wide|rectangular|non-square|design|data|observation) matrix (?P<names>§)",
        r"(?P<names>§) (?:is|be|denotes) [^§¶]{0,60}"
        r"(?:tall|wide|rectangular|not square|(?:design|data|observation) matrix)",
    )
    PARAMETER = (
        r"(?<!inverse )(?P<word>deviation|scale|precision|rate|(?<=with )mean)"
        r"(?: parameter|(?<!scale) matrix)? (?P<names>§)",
        r"(?P<names>§) (?:is|be|denotes) (?:the|an?|its) (?P<word>deviation|scale|precision|rate)",
        r"(?P<names>§) (?:, )?(?:which )?(?:is|be|denotes?|count\w*) (?:the )?(?:number of )?(?P<word>failures)",
    )
    PARAMETRISED = (
        r"(?:shape[ -]|mean[ -])?(?P<word>deviation|scale|precision|rate) (?:parametri[sz]ation|parameteri[sz]ation)",
        r"paramete?ri[sz]ed by (?:[\w,]+ ){0,4}?(?P<word>deviation|scale|precision|rate)(?! §)",
    )
    VARIABLE = (r"(?:wrt|solv\w+ (?:\w+ ){0,3}for(?: the \w+)?) (?P<names>§)",)
    RENEWED = (
        r"^(?:now|next|this time) (?:, )?(?:let|take) (?P<names>§) (?:be|to be|denote)"
        rf"(?! (?:{'|'.join((*PROPERTIES, *SIGNS))}|also|iid|independent|random|such)\b)",
    )
    QUANTIFIED = (rf"for (?:all|every|any|each) (?:[a-z]+ )?{NAMES}",)

    def __init__(self, *patterns: str) -> None:
        self.patterns = tuple(map(Phrase, patterns))


# Words inside a display, and over a sign.
SIDE_CONDITIONS = {
    Cue.DEFINE: ("where", "with", "let", "其中"),
    Cue.CASE: ("if", "for", "when", "given", "provided", "otherwise", "s.t", "subject", "such"),
    Cue.QUOTE: ("since", "because", "as", "using", "by"),
}
QUANTIFIERS = ("for", "for all", "for every", "for any", "for each")
OTHER_SENSE = re.compile(r"(?:\\[a-z]+)?[{ +]*(?:[dDcCL?+]|law|const|a\.s)[.} ]*")
HARMLESS_NOTE = re.compile(r"|.*ref\b.*|[^a-zA-Z]*|\(\w+\)|.*(?:def|Delta|triangle).*")
DEFINING_NOTE = re.compile("def|Delta|triangle", re.IGNORECASE)
ESTIMATE_WORDS = ("mle", "ml", "map", "ols", "ls", "gls", "wls", "opt", "ridge", "mmse")

# Headings, and the words that open a paragraph in their place.
THEOREMS = ("theorem", "lemma", "proposition", "corollary", "claim")
PROOFS = ("proof", "solution")
EXERCISES = ("exercise ", "problem ")
