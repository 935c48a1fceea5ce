"""A file as people really save it gives the verdicts of a clean one."""

import pytest

from tests.cli.samples import notebook

NOTE = r"""Let $\mu, a \in \mathbb{R}$ and let $\Sigma \in \mathbb{R}^{n \times n}$ be a symmetric matrix.

$$\Sigma^T - \Sigma = 0$$

$$
2 \times a \mu \le a^2 + \mu^2
$$

$$(a - \mu)^2 = a^2 + 2 a \mu + \mu^2$$
"""
VERDICTS = ["proved", "proved", "refuted"]
SIGNS = {r"\mu": "μ", r"\Sigma": "Σ", "-": "−", r"\times": "×", r"\le": "≤", r"\in": "∈", r"\mathbb{R}": "ℝ", "^2": "²"}


def in_unicode(text):
    for spelled, character in SIGNS.items():
        text = text.replace(spelled, character)
    return text


CHANGES = {
    "clean": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "unicode": in_unicode,
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(("suffix", "mark"), [("md", ""), ("md", "\ufeff"), ("tex", "\ufeff"), ("ipynb", "\ufeff")])
def test_the_verdicts_and_lines_stay(check, write, change, suffix, mark):
    text = CHANGES[change](NOTE)
    name = write(f"mes études/année 1.{suffix}", mark + (notebook(text) if suffix == "ipynb" else text))
    steps = check("mes études").steps
    assert [step["verdict"] for step in steps] == VERDICTS
    assert [(step["file"], step["line"]) for step in steps] == [(name, 3), (name, 6), (name, 9)]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_as_the_cause(check, write, encoding):
    outcome = check(write("notes.md", f"Café\n\n{NOTE}".encode(encoding)))
    assert outcome.status == 2
    assert "notes.md: is not UTF-8" in outcome.err
