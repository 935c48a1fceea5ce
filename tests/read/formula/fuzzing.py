"""Random notes from a grammar of formulas, some of them damaged, checked from end to end.

    python -m tests.read.formula.fuzzing COUNT [SEED]

A crash is a note that could not be checked, or a step whose place or text is not the source's.
"""

import random
import re
import sys
import time
from collections import defaultdict

from derivations import check_notes

# In a production, <X> is another production and ¦ separates the choices.
GRAMMAR = {
    "display": r"<chain>¦<chain>¦<chain>¦<chain>.¦<name> = <sum>¦<name>(<name>) <sign> <sum>¦<chain>, \quad <range>"
    r"¦\begin{aligned} <sum> &= <sum> \\ &<sign> <sum> \\ & + <term> \end{aligned}¦<chain> \text{ where } <aside>"
    r"¦<chain> \Rightarrow <chain>¦<aside>¦\begin{cases} <chain> \\ <chain> \end{cases}"
    r"¦<chain> \hspace{1cm} <chain>¦<term> = 0 \\ <name> = <sum>",
    "chain": r"<sum> <sign> <sum>¦<term> = <term>¦<factor> = <sum>¦<term> = <sum> <sign> <term>",
    "aside": r"<name> \sim <law>¦<name> \in <set>¦<name> <sign> <atom>¦<range>¦<name> \perp <name> \mid <name>"
    r"¦<name>: <set> \to <set>¦<name>_1, \dots, <name>_n \sim <law>¦<name> = (<atom>, \dots, <atom>)^T",
    "range": r"<index> = 1, \dots, <size>¦1 \le <index> \le <size>¦\forall <name>",
    "sign": r"=¦=¦=¦=¦=¦=¦\le¦≥¦<¦\ne¦:=¦\propto¦\approx¦\sim¦\overset{\text{def}}{=}",
    "sum": r"<term>¦<term>¦<term> + <term>¦<term> - <sum>¦-<term>¦<term> + \dots + <term>¦<term> + \text{const}",
    "term": r"<factor>¦<factor>¦<factor> <factor>¦<factor> <times> <factor>¦<binder> <term>¦<function> <factor>"
    r"¦\int<bounds> <term> \, d<name>",
    "times": r"\cdot¦/¦×¦\otimes¦\odot",
    "binder": r"\sum_{<index>=1}^{<size>}¦\sum_<index>¦\prod_{<index>=<atom>}^{<size>}¦\sum_{<name> \in <set>}¦\sum"
    r"¦\max_<name>¦\arg\min_{<name>}¦\nabla_{<name>}¦\nabla¦\frac{\partial}{\partial <name>}¦\lim_{<name> \to <atom>}",
    "bounds": r"¦_0^\infty¦_{<atom>}^{<atom>}¦_{-\infty}^{\infty}",
    "function": r"\log¦\exp¦\det¦\operatorname{tr}¦\sin¦\log_2¦\mathrm{diag}¦\mathrm{vec}",
    "factor": r"<atom>¦<atom>¦<atom>¦<atom><script>¦<atom><script>¦(<sum>)¦\left[ <sum> \right]<script>"
    r"¦\frac{<sum>}{<term>}¦\sqrt{<term>}¦|<sum>|¦\|<term>\|^2¦<moment>¦<density>¦<call>(<sum>)¦e^{<sum>}¦<rare>",
    "rare": r"\begin{pmatrix} <atom> & <atom> \\ <atom> & <term> \end{pmatrix}¦\binom{<atom>}{<atom>}¦<atom>!"
    r"¦\frac{d <term>}{d <name>}¦\frac{\partial^2 <term>}{\partial <name>^2}¦\underbrace{<sum>}_{<name>}"
    r"¦\langle <term>, <term> \rangle¦\left. <term> \right|_{<name>=<atom>}¦{<term> \over <term>}¦(<term>, <term>)"
    r"¦\begin{cases} <atom> & <aside> \\ 0 \end{cases}¦\delta_{<index><index>}¦\mathbb{1}[<aside>]"
    r"¦\pdv[<number>]{<term>}{<name>}¦\qty(<sum>)¦\ifx<name><name> <term> \else <term> \fi¦<term> \;\;\; <term>"
    r"¦\def\m#1{<term> #1} \m{<sum>}¦\only<2->{<term>}"
    r"¦\sqrt[<atom>]{<atom>}¦\begin{bmatrix} <atom> \\ \vdots \\ <atom> \end{bmatrix}¦\max(<term>, <term>)",
    "moment": r"\mathbb{E}[<sum>]¦E_{<density>}[<term>]¦\mathrm{Var}(<sum>)¦\mathrm{Cov}(<term>, <term>)"
    r"¦E[<term> \mid <name>]¦\mathrm{KL}(<density> \| <density>)",
    "density": r"p(<name>)¦p(<name> | <name>)¦q(<name>, <name>; <name>)¦P(<name> = <atom>)"
    r"¦\mathcal{N}(<name> \mid <term>, <term>)",
    "law": r"\mathcal{N}(<atom>, <term>)¦\mathrm{Bern}(<atom>)¦\mathrm{Gam}(<atom>, <atom>)¦\mathrm{Poiss}(<atom>)¦p",
    "call": r"f¦f'¦g_<index>¦\Gamma¦\sigma¦L",
    "script": r"^2¦^T¦^\top¦^{-1}¦_<index>¦_{<index><index>}¦^{(<index>)}¦^{<sum>}¦_{<sum>}¦'¦^{1/2}¦_{1:<size>}¦²",
    "atom": r"<name>¦<name>¦<name>¦<name>¦<number>¦<size>¦<name>_<index>",
    "name": r"a¦b¦x¦x¦y¦A¦A¦B¦X¦I¦\mu¦Σ¦\sigma¦\theta¦\mathbf{x}¦\hat{\theta}¦\bar{x}¦\pi",
    "number": r"0¦1¦1¦2¦3¦0.5¦10¦\infty",
    "index": r"i¦i¦j¦k¦1",
    "size": r"n¦n¦N¦d¦2¦n-1",
    "set": r"\mathbb{R}¦\mathbb{R}^{<size>}¦\mathbb{R}^{<size> \times <size>}¦\{0, 1\}¦[<atom>, <atom>)¦\mathbb{N}¦S",
    "prose": r"¦¦Then¦Define¦Suppose that¦Setting this to zero,¦Let $<aside>$.¦Let $<name>$ be <kind>.¦# Next"
    r"¦**Theorem:** Let $<aside>$. Then¦**Proof:**¦<!-- given: $<aside>$ -->¦where $<chain>$ and $<name>$ is <kind>.",
    "kind": r"a symmetric matrix¦positive definite¦a random vector with mean $<atom>$¦an $<size> \times <size>$ matrix"
    r"¦independent of $<name>$¦a mass function¦a positive integer",
    "opening": r"¦Let $a, b, x, y, \mu, \theta \in \mathbb{R}$ and $\sigma > 0$."
    r"¦Let $A, B, \Sigma \in \mathbb{R}^{n \times n}$, $x, y, \mu \in \mathbb{R}^n$ and $a, b \in \mathbb{R}$."
    r"¦Let $x_1, \dots, x_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. Let $y \sim \mathcal{N}(0, 1)$.",
}
_CHOICES = {name: productions.split("¦") for name, productions in GRAMMAR.items()}
_SLOT = re.compile(r"<([a-z]+)>")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.")
_DEBRIS = (
    r"{ } ( ) [ | \| ^ _ & \\ ' , ; : . ! = - \left \right \frac \hat \text \sqrt \mathbf \underset \not % é".split()
)
_DEEPEST = 7
PER_NOTE = 5
# Searching for proofs and fixes takes most of the time, and the subject here is reading.
_HURRIED, _UNHURRIED_EVERY = 0.001, 50


def grown(name, rng, depth=0):
    choices = _CHOICES[name]
    production = choices[0] if depth > _DEEPEST else rng.choice(choices)
    return _SLOT.sub(lambda slot: grown(slot[1], rng, depth + 1), production)


def damaged(formula, rng):
    tokens = _TOKEN.findall(formula)
    for _ in range(rng.choice((1, 1, 2, 5))):
        at = rng.randrange(len(tokens) + 1)
        tokens[at : at + rng.choice((0, 1, 1, 3))] = rng.choice(([], [f"{rng.choice(_DEBRIS)} "], tokens[at - 2 : at]))
    return "".join(tokens)


def note(seed):
    rng = random.Random(seed)
    paragraphs = [grown("opening", rng)]
    for _ in range(PER_NOTE):
        formula = grown("display", rng, depth=rng.choice((0, 2, 3, 4)))
        paragraphs += [
            grown("prose", rng, depth=3),
            f"$$ {damaged(formula, rng) if rng.random() < 0.3 else formula} $$",
        ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def crash(text, timeout=None):
    report = check_notes(text, timeout=timeout)
    lines = text.split("\n")
    for step in report.steps:
        line = lines[step.line - 1]
        if step.lhs not in line or step.rhs not in line or not line[step.column - 1 : step.column].strip():
            return "a step is not at its place"
        if step.fix and not lines[step.fix.line - 1].startswith(step.fix.old, step.fix.column - 1):
            return "a fix is not at its place"
        if "internal error" in step.reason:
            return step.reason
        if step.verdict == "refuted" and step.counterexample is None:
            return "a refuted step has no counterexample"
    return next((problem.message for problem in report.problems if not problem.warning), None)


def main(count, first_seed=0):
    crashes, slowest = defaultdict(list), (0.0, 0)
    for seed in range(first_seed, first_seed + count // PER_NOTE):
        start = time.process_time()
        if cause := crash(note(seed), _HURRIED if seed % _UNHURRIED_EVERY else None):
            crashes[cause].append(seed)
            print(f"seed {seed}: {cause}", flush=True)
        slowest = max(slowest, (time.process_time() - start, seed))
    print(f"{count:,} formulas, {sum(map(len, crashes.values()))} crashes, {time.process_time():.0f} s of CPU")
    print(f"The slowest note took {slowest[0]:.1f} s (seed {slowest[1]})")
    return int(bool(crashes))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
