"""The many ways in which authors spell one thing."""

import unicodedata


def _table(**spellings: str) -> dict[str, str]:
    return {spelling: meaning for meaning, listed in spellings.items() for spelling in listed.split()}


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
LETTERS = _commands(
    f"{_GREEK} {_CAPITALS} varepsilon vartheta varphi varrho varsigma varpi varkappa ell hbar infty top ast dagger "
    "emptyset"
)


def _character(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


ALIASES = {_character(name): "\\" + name for name in f"{_GREEK} {_CAPITALS}".split()} | {
    rf"\var{name}": "\\" + name for name in _CAPITALS.split()
}
for _meaning, _spellings in {
    r"\mu": "µ",
    r"\phi": "ϕ",
    r"\epsilon": "ϵ",
    r"\vartheta": "ϑ",
    r"\varrho": "ϱ",
    r"\Delta": "∆",
    r"\ell": "ℓ",
    r"\infty": "∞",
    r"\top": r"⊤ ⊺ \intercal",
    r"\dagger": r"† \dag",
    r"\emptyset": r"∅ \varnothing",
    r"\pm": "±",
    r"\mp": "∓",
    r"\cap": "∩",
    r"\cup": "∪",
    r"\setminus": r"∖ \backslash \smallsetminus",
    r"\land": r"∧ \wedge \&",
    r"\lor": r"∨ \vee",
    r"\neg": r"¬ \lnot",
    r"\lfloor": "⌊",
    r"\rfloor": "⌋",
    r"\lceil": "⌈",
    r"\rceil": "⌉",
    r"\ast": r"\star",
    "-": "− – — ‐ ‑ －",
    "'": r"′ ’ \prime \'",
    "|": r"\vert \lvert \rvert",
    r"\|": r"‖ ∥ \Vert \lVert \rVert \parallel",
    r"\mid": "∣",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "(": "（",
    ")": "）",
    ",": "，",
    "+": "＋",
    "*": "∗ ∙",
    "/": "∕ ⁄ ÷",
    ":": r"\colon \vcentcolon",
    r"\langle": "⟨",
    r"\rangle": "⟩",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\left": r"\mleft",
    r"\right": r"\mright",
    r"\underbrace": r"\underbracket",
    r"\overbrace": r"\overbracket",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\int": "∫",
    r"\partial": "∂",
    r"\nabla": r"∇ \grad \triangledown \bigtriangledown",
    r"\sqrt": "√",
    r"\\": r"\cr \newline",
    r"\quad": r"\qquad",
    r"\dots": r"… ⋯ \ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm \hdots",
    r"\Rightarrow": r"⇒ ⟹ \implies \Longrightarrow \therefore",
    r"\Leftrightarrow": r"⇔ ⟺ \iff \Longleftrightarrow \Leftarrow \Longleftarrow \leftrightarrow",
    r"\forall": "∀",
}.items():
    ALIASES |= dict.fromkeys(_spellings.split(), _meaning)

# Macros that a site's template or a package defines out of our sight, and that everyone means alike.
SHORTHANDS = {
    r"\R": r"\mathbb R",
    r"\E": r"\mathbb E",
    r"\Var": r"\var",
    r"\Cov": r"\cov",
    r"\Tr": r"\tr",
    r"\KL": r"\mathrm{KL}",
    r"\dd": r"\mathrm d",
    r"\diff": r"\mathrm d",
    r"\ud": r"\mathrm d",
    r"\#": r"\mathrm{count}",
    r"\Prob": r"\mathbb P",
    r"\Ind": r"\mathbb 1",
    r"\ind": r"\mathbb 1",
    r"\iint": r"\int\int",
    r"\iiint": r"\int\int\int",
}
TRANSPOSES = _commands("T tran trans transpose")
FENCES = {r"\abs": "|", r"\norm": r"\|"}

SIGNS = _table(
    perp=r"\perp ⊥ \bot \Perp ⫫ \indep",
    propto=r"\propto ∝",
    approx=r"\approx ≈ ≃ ≅ \simeq \cong \doteq",
    to=r"\to → \rightarrow \mapsto \longrightarrow \uparrow \downarrow \searrow \nearrow",
    preceq=r"\preceq ⪯ \preccurlyeq",
    succeq=r"\succeq ⪰ \succcurlyeq",
    prec=r"\prec ≺",
    succ=r"\succ ≻",
    gets=r"\gets \leftarrow ← \longleftarrow",
    notin=r"\notin ∉",
    other=r"\subset \subseteq \supset \supseteq \ll \gg \ni \nsim ⊂ ⊆ ⊃ ⊇ ≪ ≫ \lesssim \gtrsim \asymp \nleq \ngeq"
    r" \subsetneq \lessapprox \gtrapprox \approxeq \nless \ngtr \supsetneq \nsubseteq \leadsto \rightsquigarrow",
    **{
        "=": "= ＝",
        "!=": r"\ne \neq ≠",
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"\le \leq \leqslant \leqq ≤ ⩽ ≦",
        ">=": r"\ge \geq \geqslant \geqq ≥ ⩾ ≧",
        ":=": r"\coloneqq \coloneq \colonequals \eqdef \triangleq \equiv \defeq ≔ ≡ ≜",
        "=:": r"\eqqcolon \eqcolon",
        "~": r"\sim ∼",
        "in": r"\in ∈",
    },
)
SIGN_SPELLINGS = {sign: spelling for spelling, sign in reversed(SIGNS.items())}  # the first of each
CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}"} | {
    rf"\l{word}": rf"\r{word}" for word in ("angle", "floor", "ceil")
}
TIMES = _table(
    times=r"\times ×",
    otimes=r"\otimes ⊗",
    odot=r"\odot ⊙",
    circ=r"\circ ∘",
    **{"*": r"\cdot * · ⋅ \bullet", "/": r"/ \div"},
)

# By the lower-case word, whether that is a command, set upright, or typed bare before a bracket.
OPERATORS = _table(
    tr="tr trace",
    var="var",
    cov="cov",
    argmax="argmax",
    argmin="argmin",
    digamma="digamma",
    **{
        word: word
        for word in "log ln exp sin cos tan sinh cosh tanh arctan det diag vec max min sup inf arg lim".split()
    },
)
LOGARITHMS = ("log", "ln")
# These are operators only as commands: an upright "prod" is some function of the author's.
COMMAND_OPERATORS = _commands(
    "sum prod int partial nabla cot sec csc coth arcsin arccos neg exists limsup liminf oint "
    "bigcup bigcap bigoplus bigotimes bigvee bigwedge dim ker gcd deg"
)
INFIXES = _commands("cup cap setminus oplus ominus oslash sqcup uplus bmod mod diamond triangle boxplus")
# Commands that give a formula its structure. Any other that is not known is a name of the author's.
STRUCTURE = INFIXES | _commands(
    "frac binom sqrt underbrace overbrace substack dots mid over choose langle rangle lfloor rfloor lceil rceil "
    "quad Rightarrow Leftrightarrow forall not pm mp land lor"
)
SIZES = _commands("big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm")
_ONSET = r"(?:[bcfgp][lr]?|[dt]r?|[cst]h|s[cklmnptw]?|str|qu|[hklmnrvw])"
_CODA = r"(?:[bdgmpwx]|c[hkt]?|ft?|gn|ght|l[dlt]?|n[dgkt]?|r[dgkmnrt]?|s[kst]?|th?)"
_SYLLABLES = rf"{_ONSET}?(?:[aeiou]{{1,2}}{_CODA}?{_ONSET}?){{0,5}}(?:[aeiou]{{1,2}}{_CODA}?|y)"
# Four or more letters that can be spoken, such as "loss", are a word. Nobody could say `abcd` or `dudv`.
SPOKEN = rf"(?=[a-zA-Z][a-z]{{3,15}}(?![a-zA-Z]))(?i:{_SYLLABLES})"
BARE_WORDS = frozenset("log ln exp det tr Tr trace var Var cov Cov diag vec KL RSS MSE Pr argmax argmin".split())

BOLD = _commands("mathbf boldsymbol bm pmb symbf bf vec bold textbf mathbfit")
FONTS = {r"\mathcal": "mathcal", r"\mathscr": "mathcal", r"\cal": "mathcal", r"\mathfrak": "mathfrak"} | dict.fromkeys(
    _commands("mathbb mathbbm mathds Bbb"), "mathbb"
)
UPRIGHT = _commands("mathrm operatorname mathsf mathtt mathit rm sf")
TEXT = _commands("text textrm mbox textit textnormal textsf texttt textup hbox textsc intertext shortintertext")
ACCENTS = {rf"\{name}": name for name in ("hat", "bar", "tilde", "check", "dot", "ddot", "breve", "underline")} | {
    r"\widehat": "hat",
    r"\overline": "bar",
    r"\widetilde": "tilde",
}

# Widths in em.
SPACES = {r"\!": -0.17, r"\hfill": 1.0, r"\enspace": 0.5} | {
    space: width
    for width, spaces in (
        (0.17, (r"\,", r"\thinspace")),
        (0.22, (r"\:", r"\>", r"\medspace")),
        (0.28, (r"\;", r"\thickspace")),
        (0.33, ("\\ ", "\\\n", "\\\t", "\\\r", "~", r"\space")),
    )
    for space in spaces
}
UNITS = {"em": 1.0, "ex": 0.43, "pt": 0.1, "mu": 0.056, "mm": 0.28, "cm": 2.8, "in": 7.2}
IGNORED = SIZES | _commands(
    "limits nolimits nonumber notag displaystyle textstyle scriptstyle small tiny large Large normalsize footnotesize "
    "middle qedhere blacksquare square qed "
    "hline allowbreak strut mathstrut relax displaylines eqalign delimsize IEEEnonumber IEEEyesnumber IEEEyessubnumber "
    "scriptscriptstyle scriptsize normalfont boldmath"
)
IGNORED_WITH_ARGUMENT = _commands(
    "phantom vphantom hphantom color hspace mspace vspace label tag textcolor footnote "
    "scaleobj scalebox raisebox colorbox cssId htmlClass"
)
TRANSPARENT = _commands(
    "boxed mathop mathrel mathbin smash ensuremath mathclap mathllap mathrlap rlap llap "
    "lefteqn cancel bcancel xcancel mathord mathinner num"
)

LAYOUTS = frozenset(
    "aligned align alignat alignedat split gather gathered eqnarray equation "
    "multline multlined lgathered rgathered flalign".split()
)
CASES = ("cases", "dcases")
MATRICES = {f"{kind}{size}matrix": "|" * (kind == "v") for kind in ("", *"pbBv") for size in ("", "small")} | {
    "array": ""
}
