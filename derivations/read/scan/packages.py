"""Macros of LaTeX and of common packages that take arguments. They hold unless the document defines the name."""

import re
from collections.abc import Callable

from .macros import NO_VALUE, Macro, Macros, signature

_EQUAL = re.compile(r"\s*\\(?:equal\s*\{([^{}]*)\}\s*\{([^{}]*)\}|isempty\s*\{(.*)\})\s*", re.DOTALL)
_TO_THE_LAST_SLIDE = re.compile(rf".*-\s*|{NO_VALUE}")


def _derivative(sign: str) -> Callable[..., str]:
    def body(star: str, order: str, first: str, second: str, third: str = NO_VALUE) -> str:
        power = "" if order == NO_VALUE else "^{#2}"
        if third != NO_VALUE:
            return rf"\frac{{{sign}^2 #3}}{{{sign} #4 {sign} #5}}"
        above, below = ("", "#3") if second == NO_VALUE else ("#3", "#4")
        return rf"\frac{{{sign}{power} {above}}}{{{sign} {below}{power}}}"

    return body


def _first_given(*bodies: str) -> Callable[..., str]:
    """The body that goes with the first optional argument that is there, or else the last."""
    return lambda *arguments: next((b for b, a in zip(bodies, arguments, strict=False) if a != NO_VALUE), bodies[-1])


def _if_then_else(test: str, *branches: str) -> str:
    if equal := _EQUAL.fullmatch(test):
        return "#2" if (equal[1] == equal[2] and not equal[3]) else "#3"
    return _undecided("ifthenelse")


def _undecided(name: str) -> str:
    return rf"\noexpand\{name}\ifundecided#2\else#3\fi"


def _if_defined(then: str, otherwise: str) -> Callable[..., str]:
    return lambda name, *_: "\\ifdefined\\" + name.strip("\\ ") + rf" {then}\else{otherwise}\fi"


def _only(slides: str, content: str) -> str:
    """What is shown for a while may stand in the place of its neighbour, so the two must not be read together."""
    return "#2" if _TO_THE_LAST_SLIDE.fullmatch(slides) else r"\noexpand\only #2"


def _matrix(kind: str) -> str:
    return rf"\begin{{{kind}matrix}} #1 \end{{{kind}matrix}}"


_TABLE: list[tuple[str, str, str | Callable[..., str]]] = [
    # TeX, LaTeX, ifthen and etoolbox
    ("expandafter makeatletter makeatother", "", ""),
    ("@ifstar", "m m s", lambda starred, plain, star: "#2" if star == NO_VALUE else "#1"),
    ("mathchoice", "m m m m", "#1"),
    ("texorpdfstring", "m m", "#1"),
    ("addtocounter setcounter", "m m", ""),
    ("stepcounter refstepcounter", "m", ""),
    ("IfNoValueTF", "m m m", lambda value, *_: "#2" if value == NO_VALUE else "#3"),
    ("IfValueTF IfBooleanTF", "m m m", lambda value, *_: "#3" if value == NO_VALUE else "#2"),
    ("IfNoValueT IfValueF IfBooleanF", "m m", lambda value, _: "#2" if value == NO_VALUE else ""),
    ("IfNoValueF IfValueT IfBooleanT", "m m", lambda value, _: "" if value == NO_VALUE else "#2"),
    ("ifstrempty ifblank", "m m m", lambda value, *_: "#3" if value.strip() else "#2"),
    ("ifthenelse", "m m m", _if_then_else),
    ("ifdef ifcsdef", "m m m", _if_defined("#2", "#3")),
    ("@ifundefined ifundef ifcsundef", "m m m", _if_defined("#3", "#2")),
    *((name, "m m m", _undecided(name)) for name in "iftoggle ifbool IfFileExists @ifpackageloaded".split()),
    ("DeclareOption", "m m", r"\ifundecided#2\fi"),
    # amsmath, mathtools, cancel and extarrows
    ("displaybreak MoveEqLeft", "o", ""),
    ("Aboxed shoveleft shoveright smashoperator", "o m", "#2"),
    ("splitfrac splitdfrac", "m m", "#1 #2"),
    ("cancelto", "m m", "#2"),
    ("xlongequal", "o m", r"\overset{#2}{=}"),
    ("xrightarrow xleftarrow", "o m", r"\overset{#2}{\to}"),
    ("xRightarrow xLongrightarrow", "o m", r"\Rightarrow"),
    ("xLeftrightarrow xLongleftrightarrow", "o m", r"\Leftrightarrow"),
    # physics
    ("dv odv", "s o m g", _derivative(r"\mathrm{d}")),
    ("pdv", "s o m g g", _derivative(r"\partial")),
    ("qty", "d() o g", _first_given(r"\left(#1\right)", r"\left[#2\right]", r"\left\{#3\right\}", r"\noexpand\qty")),
    ("pqty", "m", r"\left(#1\right)"),
    ("bqty", "m", r"\left[#1\right]"),
    ("Bqty", "m", r"\left\{#1\right\}"),
    ("vqty", "m", r"\left|#1\right|"),
    ("mqty", "d() o", _first_given(r"\pmqty{#1}", r"\bmqty{#2}", r"\noexpand\mqty")),
    ("pmqty", "m", _matrix("p")),
    ("bmqty", "m", _matrix("b")),
    ("vmqty mdet", "m", _matrix("v")),
    ("eval", "g", _first_given(r"\left.#1\right|", r"\noexpand\eval")),
    ("vb", "g", _first_given(r"\mathbf{#1}", r"\noexpand\vb")),
    ("flatfrac", "m m", "{#1}/{#2}"),
    ("qq", "g", _first_given(r"\quad\text{#1}\quad", r"\noexpand\qq")),
    # beamer
    ("pause", "o", ""),
    ("onslide", "s d<> g", lambda star, slides, content: "" if content == NO_VALUE else "#3"),
    ("uncover visible invisible alert structure", "d<> m", "#2"),
    ("only", "d<> m", _only),
    ("alt", "d<> m m", "#2"),
    # MathJax and KaTeX
    ("require", "m", ""),
    ("bbox", "o m", "#2"),
    ("class style cssId htmlClass htmlId htmlStyle", "m m", "#2"),
]
_MACROS = {
    f"\\{name}": Macro(body, signature(parameters) or (), presumed=True)
    for names, parameters, body in _TABLE
    for name in names.split()
}
_MACROS[r"\noexpand"] = Macro("#1", signature("m") or (), final=True, presumed=True)


def presumed_macros() -> Macros:
    return Macros(dict(_MACROS))
