"""One spelling of a tree, in LaTeX, for a symbol that is named by all of it."""

from ..formula import Syntax
from ..formula.spellings import SIGN_SPELLINGS
from .customs import STARS

_FENCES = {
    "<": (r"\langle ", r"\rangle"),
    "||": (r"\|", r"\|"),
    ".": (r"\left. ", r"\right|"),
    r"\{": (r"\{", r"\}"),
    r"\lfloor": (r"\lfloor ", r"\rfloor"),
    r"\lceil": (r"\lceil ", r"\rceil"),
    "|": "||",
    "(": "()",
    "[": "[]",
}
_UPRIGHT = ("tr", "var", "cov", "diag", "vec", "argmax", "argmin", "digamma")


def spelled(tree: Syntax) -> str:
    tree = tree.bare
    parts = [spelled(part) for part in tree.parts]
    match tree.kind:
        case "sub" | "sup":
            base = f"{{{parts[0]}}}" if tree.parts[0].bare.kind in (tree.kind, "run", "add", "sup") else parts[0]
            return base + ("_" if tree.kind == "sub" else "^") + (parts[1] if len(parts[1]) == 1 else f"{{{parts[1]}}}")
        case "run" | "unread" if parts:
            return "".join(part + " " * (part[-1:].isalpha() and "\\" in part) for part in parts).strip()
        case "add":
            return parts[0] + "".join(part if part.startswith("-") else "+" + part for part in parts[1:])
        case "neg":
            return "-" + parts[0]
        case "prime" | "factorial":
            return parts[0] + ("'" if tree.kind == "prime" else "!")
        case "bracket":
            opening, closing = _FENCES.get(tree.text, tree.text)
            return opening + parts[0] + closing
        case "list":
            return ",".join(parts)
        case "given":
            return {"|": r" \mid ", "||": r" \| "}.get(tree.text, "; ").join(parts)
        case "relation":
            return f" {SIGN_SPELLINGS.get(tree.text, tree.text)} ".join(parts)
        case "infix":
            return rf" \{tree.text} ".join(parts)
        case "matrix" | "cases":
            name = "pmatrix" if tree.kind == "matrix" else "cases"
            return rf"\begin{{{name}}} " + r" \\ ".join(parts) + rf" \end{{{name}}}"
        case "row":
            return " & ".join(parts)
        case "sqrt" if parts[1:]:
            return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
        case "frac" | "binom" | "sqrt" | "macro":
            return (tree.text or "\\" + tree.kind) + "".join(f"{{{part}}}" for part in parts)
    return _leaf(tree)


def _leaf(tree: Syntax) -> str:
    match tree.kind:
        case "dots":
            return r"\dots"
        case "times":
            return {"*": r" \cdot ", "/": "/"}.get(tree.text, rf" \{tree.text} ")
        case "operator":
            return rf"\operatorname{{{tree.text}}}" if tree.text in _UPRIGHT else "\\" + tree.text
        case "words":
            return rf"\text{{{tree.text}}}"
        case "name" if tree.text in STARS:
            return "*"
    return tree.text
