"""Unicode characters that stand for several tokens of LaTeX: x², aᵢⱼ, ½, ℝ, 𝐱, ŷ."""

import unicodedata
from functools import lru_cache

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱʲᵏᵐⁿᵗᵀᵈ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₗₘₙₜₓₐₚₛ"
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}
# By a word of the character's name in Unicode; the first that fits counts.
_FONTS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "BOLD": "mathbf"}

# What must be taken together: a run of small characters, or a letter with its accents.
COMPOSED = rf"[{_RAISED}]+|[{_LOWERED}]+|\w[{''.join(_ACCENTS)}]{{1,3}}"


@lru_cache(maxsize=1024)
def as_latex(text: str) -> str | None:
    """Of a match of `COMPOSED`, or of one character. None if it stands for itself."""
    plain = unicodedata.normalize("NFKC", text)
    if text[0] in _RAISED or text[0] in _LOWERED:
        script = "^" if text[0] in _RAISED else "_"
        return script + (plain if len(plain) == 1 else f"{{{plain}}}")
    apart = unicodedata.normalize("NFD", text)
    letter, accents = apart[0], apart[1:]
    if accents and letter.isalpha() and all(accent in _ACCENTS for accent in accents):
        spelled = as_latex(letter) or letter
        for accent in accents:
            spelled = rf"\{_ACCENTS[accent]}{{{spelled}}}"
        return spelled
    kind = unicodedata.decomposition(text[0])
    if kind.startswith("<fraction>"):
        return r"\frac{{{}}}{{{}}}".format(*plain.split("⁄"))
    if kind.startswith("<font>"):
        words = unicodedata.name(text[0]).split()
        base = chr(int(kind.split()[1], 16))
        return next((rf"\{font}{{{base}}}" for word, font in _FONTS.items() if word in words), base)
    return None
