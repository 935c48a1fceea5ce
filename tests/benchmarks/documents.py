"""Documents of any length, written as notes are: some steps follow, some lean on what is unsaid, and a few are wrong.

Each step holds its section's number, so that no two are alike and none is answered from the cache of another.
"""

from itertools import cycle, islice

ONE_STEP = r"Let $a, b \in \mathbb{R}$." + "\n\n$$(a + b)^2 = a^2 + 2 a b + b^2$$\n"
STEPS_IN_A_SECTION = 4
SECTIONS = [
    r"""Let $X \in \mathbb{R}^{N \times d}$, $y \in \mathbb{R}^{N}$ and $w \in \mathbb{R}^{d}$. The ridge loss is
\[ L := \|X w - y\|^2 + @ \|w\|^2 \]
Its gradient is
\begin{align}
\nabla_w L &= \nabla_w (w^T X^T X w - 2 y^T X w + @ w^T w) \\
&= 2 X^T (X w - y) + 2 \cdot @ w \\
&= 2 (X^T X + @ I) w - 2 X^T y
\end{align}""",
    r"""Let $x_1, \dots, x_N$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. Scaling their average gives
\begin{align}
\operatorname{Var}\left[\frac{@}{N} \sum_{i=1}^N x_i\right]
&= \frac{@^2}{N^2} \operatorname{Var}\left[\sum_{i=1}^N x_i\right] \\
&= \frac{@^2}{N^2} \sum_{i=1}^N \operatorname{Var}[x_i] \\
&= \frac{@^2 \sigma^2}{N}
\end{align}
while the mean is only scaled once:
\[ \mathbb{E}\left[\frac{@}{N} \sum_{i=1}^N x_i\right] = @ \mu \]""",
    r"""The exponent of the posterior collects the terms of the prior and of the likelihood, so that
\begin{align}
(x - \mu)^T \Lambda (x - \mu) + @ x^T x
&= x^T \Lambda x - x^T \Lambda \mu - \mu^T \Lambda x + \mu^T \Lambda \mu + @ x^T x \\
&= x^T (\Lambda + @ I) x - 2 x^T \Lambda \mu + \mu^T \Lambda \mu \\
&= (x - m)^T (\Lambda + @ I) (x - m) + c
\end{align}
Its trace is then found from
\[ \operatorname{tr}(\Lambda + @ x x^T) = \operatorname{tr}(\Lambda) + @ x^T x \]""",
    r"""We sharpen the logistic function, and define
\[ s(z) := \frac{1}{1 + e^{-@ z}} \]
By the chain rule,
\begin{align}
\frac{d}{dz} s(z) &= \frac{@ e^{-@ z}}{(1 + e^{-@ z})^2} \\
&= @ \frac{1}{1 + e^{-@ z}} \frac{e^{-@ z}}{1 + e^{-@ z}} \\
&= @ s(z) (1 - s(z))
\end{align}""",
    r"""Let $\lambda > 0$, and let $k_1, \dots, k_N$ be the counts over @ days. Then the score is
\begin{align}
\frac{\partial}{\partial \lambda} \sum_{i=1}^N \left( k_i \log (@ \lambda) - @ \lambda \right)
&= \sum_{i=1}^N \frac{\partial}{\partial \lambda} \left( k_i \log (@ \lambda) - @ \lambda \right) \\
&= \sum_{i=1}^N \left( \frac{k_i}{\lambda} - @ \right) \\
&= \frac{1}{\lambda} \sum_{i=1}^N k_i + @ N \\
&= \frac{\sum_{i=1}^N k_i - @ N \lambda}{\lambda}
\end{align}""",
    r"""Using the bound from the lecture and the normal equations, the excess risk satisfies
\begin{align}
@ \left( R(\hat\theta) - R(\theta) \right) &= @ R(\hat\theta) - @ R(\theta) \\
&= @ (\hat\theta - \theta)^T H (\hat\theta - \theta) \\
&\leq @ \beta \|\hat\theta - \theta\|^2 \\
&= @ \beta (\hat\theta^T \hat\theta - 2 \hat\theta^T \theta + \theta^T \theta)
\end{align}""",
]


def sections(count, first=0, heading="## Part @"):
    texts = enumerate(islice(cycle(SECTIONS), first, first + count), first + 2)
    return "".join(f"{heading}\n\n{text}\n\n".replace("@", str(number)) for number, text in texts)


def note(steps):
    return sections(steps // STEPS_IN_A_SECTION)


def write_book(folder, chapters, steps_in_each):
    """A LaTeX book whose main file includes each chapter."""
    folder.mkdir()
    count = steps_in_each // STEPS_IN_A_SECTION
    for number in range(chapters):
        (folder / f"chapter{number}.tex").write_text(sections(count, number * count, r"\section{Part @}"))
    includes = "".join(f"\\include{{chapter{number}}}\n" for number in range(chapters))
    (folder / "main.tex").write_text(f"\\documentclass{{book}}\n\\begin{{document}}\n{includes}\\end{{document}}\n")
    return folder


def square(number):
    return f"Let $a, b > 0$. Then\n\n$$(a + {number} b)^2 = a^2 + {2 * number} a b + {number**2} b^2$$\n"


def edited(text, number, share=1 / 3):
    """With one formula changed, about this far into the text, in a new way for each number."""
    at = text.index(r"&= 2 X^T (X w - y)", int(share * len(text))) + len("&= ")
    return f"{text[:at]}{number} w - {number} w + {text[at:]}"
