"""The words that carry an argument along, and say nothing about the values of its symbols.

A sentence with any other word left over may have stated a hypothesis. So a word is missing here if it can state a
property ("centred"), tie a symbol to others ("eigenvector"), confine a claim ("small") or cite a result ("earlier").
"""

from functools import lru_cache

from .vocabulary import COPULAS, DETERMINERS, PREPOSITIONS, TELLING

_GRAMMAR = """
and or also then thus hence therefore so consequently finally now next first second last further furthermore moreover
again similarly likewise clearly indeed here there namely if when where which what how why who whose while whereas but
yet however although though since because once after before we us i you your one it they them itself themselves
ourselves can may will would shall should could do does did done was were been has had have having both other several
many much more most less very quite rather really actually simply just well directly immediately easily readily already
still together along back down out up above below left right please etc exactly precisely explicitly formally
specifically concretely essentially basically altogether overall instead let's we'll we've we're we'd it's that's
there's here's you'll qed too off
"""

_ARGUING = """
let define assume suppose get got obtain find found see seen saw give gave given yield become became follow hold read
equal imply show shown prove claim proof theorem lemma corollary proposition result note notice recall remember remind
write wrote written rewrite rewritten express expression equation identity formula definition step side term
bracket parenthesis parentheses numerator denominator fraction exponent coefficient argument notation symbol letter
subscript superscript index indices form shape way line page text word name call say said tell told mean describe
explain explanation illustrate discuss mention introduce present state start begin began continue proceed end finish
complete conclude conclusion arrive reach lead led come came go goes went turn move bring brought put keep kept make
made take took taken use apply applies applied try tries tried want need wish like help look check verify confirm
compare comparison think thought understand understood learn study work consider focus ask answer question exercise
problem task goal aim purpose idea trick approach method technique procedure rule reason reasoning intuition interpret
interpretation view perspective picture detail fact point matter part piece bit thing something anything everything easy
easier simple simpler short shorter long quick brief direct straight straightforward clear obvious familiar useful
helpful handy convenient important interesting nice neat good better popular famous classic basic key main whole entire
full general usual common natural tedious careful little few lot time today later remain available possible able ready
worth interest attention practice practical mathematical mathematics summary summarise summarize denote represent
representation refer depend involve contain consist include appear derivation calculation computation manipulation
expansion simplification
"""

_OPERATING = """
expand expanded computed derived calculated squared simplify simplifies simplified rearrange collect multiply multiplies
multiplied divide factor compute calculate evaluate derive differentiate integrate combine substitute plug insert add
subtract split group regroup pull push distribute cancel swap exchange interchange reorder rename unroll iterate
telescope bound square product sum difference quotient derivative gradient hessian jacobian partial integral trace
determinant inverse transpose logarithm log exponentiate expectation variance covariance bias biased unbiased estimator
estimate sample loss error objective likelihood log-likelihood residual quadratic linear linearity algebra calculus
chain power multiplication addition inequality equality recursion recurrence slope operation element entry entries
component row column value quantity quantities function scalar vector matrix matrices number parameter variable
"""

# What the symbols stand for in the world, or in a model of it.
_SUBJECT_MATTER = """
model data dataset observation measurement input output target label class feature weight network neural layer neuron
encoder decoder code latent hidden observed unobserved train training test predict prediction predictor forecast guess
classifier classification regression learner algorithm machine deep agent environment action reward token prompt image
pixel document language batch user item customer firm profit price cost wage income payoff voter poll candidate patient
treatment outcome response student teacher person people population survey experiment trial signal sensor system process
object particle game player energy temperature score rate count table plot figure forward backward pass move draw
propose proposal accept
"""

# Beside a formula such as p(z | x) or E[Y | X], which shows by itself which density or moment it is.
_OF_DENSITIES = """
density densities distribution probability probabilities prior posterior joint marginal conditional evidence bayes
bayes's entropy cross-entropy divergence kl kullback-leibler reconstruction marginalise marginalize
mutual information nats odds chance event occur happen complement union intersection moment average conditioning tower
total iterated law de morgan chebyshev jensen chapman-kolmogorov hyperparameter log-evidence log-density filtering
smoothing path sequence discrete differential entropies elbo fisher bonferroni markov's predictive previous update
updated regulariser regularizer regularisation regularization log-probability log-derivative message marginally
"""

_ALWAYS = COPULAS | DETERMINERS | PREPOSITIONS | frozenset(_GRAMMAR.split())
_VERBS = frozenset(_ARGUING.split())  # "rewritten" states nothing, but "bounded" and "weighted" may
_INFLECTED = _VERBS | frozenset(f"{_OPERATING} {_SUBJECT_MATTER}".split())
_MATHEMATICAL = frozenset(f"{_OPERATING} {_OF_DENSITIES} data size design weight feature".split()) - {"de", "law"}
_BESIDE_DENSITIES = _INFLECTED | frozenset(_OF_DENSITIES.split())


@lru_cache(maxsize=8192)
def is_plain(word: str, is_beside_densities: bool = False) -> bool:
    known = _BESIDE_DENSITIES if is_beside_densities else _INFLECTED
    if word in _ALWAYS or word in known:
        return True
    is_inflected = not known.isdisjoint(_stems(word, "s", "es", "'s", "’s", "ing"))
    return word not in TELLING and (is_inflected or not _VERBS.isdisjoint(_stems(word, "ed")))


def is_mathematical(word: str) -> bool:
    return not _MATHEMATICAL.isdisjoint((word, *_stems(word, "s", "es", "ed", "ing")))


def _stems(word: str, *endings: str) -> list[str]:
    """ "Writing" has lost a letter, and "plugging" has gained one."""
    stems = (word.removesuffix(ending) for ending in endings if word.endswith(ending))
    return [each for stem in stems for each in (stem, stem + "e", stem[:-1] if stem[-1:] == stem[-2:-1] else "")]
