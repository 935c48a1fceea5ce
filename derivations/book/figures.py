"""The figures. Each draws a derived result on the axes that it is given, and returns its caption."""

import io
from collections.abc import Callable
from typing import Any, NamedTuple

import matplotlib
import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import integrate, stats

from derivations.graphs import independencies

from .examples import (
    FEATURES,
    LOADED,
    OUTCOMES,
    PLANE,
    PRIOR,
    READINGS,
    SIX,
    as_crf,
    as_memm,
    by_blocks,
    by_eigenvectors,
    casino,
)
from .formulas import formula, parameters

_BLUE, _RED, _GREY = "#1a4f9c", "#b5451b", "#555555"
_STYLE: Any = {
    "font.family": "STIXGeneral",
    "font.size": 10,
    "mathtext.fontset": "stix",
    "axes.spines.top": False,
    "axes.spines.right": False,
    # Curves differ in their dashes too, for print and for those who see no colour.
    "axes.prop_cycle": "cycler(color=['#1a4f9c', '#b5451b', '#555555']) + cycler(linestyle=['-', '--', '-.'])",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "derivations",
}


class Drawing(NamedTuple):
    caption: str
    pdf: bytes
    svg: bytes


def _level_sets(axes: Axes, levels: list[float], colour: str) -> list[Any]:
    """Returns the semi-axes of each, as columns."""
    model, squared = by_eigenvectors(PLANE), formula("gaussian-ellipses", "semi-axes")
    angle = np.linspace(0, 2 * np.pi, 200)
    frames = [model["U"] * np.sqrt([squared(k=k, beta=level, **model) for k in (1, 2)]) for level in levels]
    for frame in frames:
        axes.plot(*(PLANE.mean[:, None] + frame @ [np.cos(angle), np.sin(angle)]), "-", color=colour, linewidth=1)
    axes.set_aspect("equal")
    return frames


def ellipses(axes: Axes) -> str:
    levels = [0.01, 0.05, 0.1]
    for k, arm in enumerate(_level_sets(axes, levels, _BLUE)[0].T, 1):
        end = arm * np.sign(arm[1])
        arrow = {"arrowstyle": "-|>", "color": _RED, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", tuple(PLANE.mean + end), tuple(PLANE.mean), arrowprops=arrow)
        x, y = PLANE.mean + end * (1 + 0.55 / np.linalg.norm(end))
        axes.text(x, y, f"$a_{k} u_{k}$", ha="center", va="center")
    axes.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-3, 5.5))
    return rf"The level sets at $\beta = {', '.join(map(str, levels))}$, and the semi-axes of the outermost."


def bias(axes: Axes) -> str:
    counts, rng, repeats = np.arange(2, 21), np.random.default_rng(0), 20_000
    for name, words in (("bias", "dividing by $N$"), ("bessel", "dividing by $N - 1$")):
        axes.plot(counts, [formula("variance-bias", name)(N=count, sigma=1) for count in counts], label=words)
    simulated = [rng.exponential(size=(repeats, count)).var(axis=1).mean() for count in counts]
    axes.plot(counts, simulated, "o", color=_GREY, markersize=3, label="simulated")
    axes.set(xlabel="$N$", ylabel="mean of the estimator", xticks=counts[::2])
    axes.legend()
    return (
        rf"The bias against the sample size, for $\sigma = 1$. Each point averages {repeats:,} skewed "
        "(exponential) samples."
    )


def conditional(axes: Axes) -> str:
    seen, hidden = 2.5, np.linspace(-2, 3.5, 200)
    mean, covariance = parameters("schur-complement", "conditional")
    blocks = by_blocks(PLANE)
    _level_sets(axes, [0.01, 0.05, 0.1], "#999999")
    density = stats.norm.pdf(hidden, mean(x_a=[seen], **blocks).item(), np.sqrt(covariance(**blocks).item()))
    axes.fill_betweenx(hidden, seen, seen + 3 * density, color=_BLUE, alpha=0.15, linewidth=0)
    axes.plot(seen + 3 * density, hidden, "-", color=_BLUE, label=rf"$p(x_b \mid x_a = {seen})$")
    axes.plot([seen, seen], hidden[[0, -1]], "-", color=_GREY, linewidth=0.7)
    ends = [-2.7, 4.7]
    axes.plot(ends, [mean(x_a=[at], **blocks).item() for at in ends], "--", color=_RED, label="conditional mean")
    axes.set(xlabel="$x_a$", ylabel="$x_b$", ylim=(-2.2, 4.2))
    axes.legend(loc="upper left")
    return (
        "Level sets of a joint Gaussian, and the density of one slice, drawn sideways. Its peak lies on the "
        "line of conditional means."
    )


def posterior(axes: Axes) -> str:
    grid = np.linspace(-3.5, 5.5, 300)
    log_likelihood = formula("gaussian-mle", "log-likelihood")
    likelihood = np.exp([log_likelihood(**PRIOR, mu=at) for at in grid])
    axes.plot(grid, [formula("bayes-map", "gaussian-posterior")(**PRIOR, mu=at) for at in grid], label="posterior")
    axes.plot(grid, likelihood / integrate.trapezoid(likelihood, grid), label="likelihood")
    axes.plot(grid, stats.norm.pdf(grid, PRIOR["mu_0"], PRIOR["tau"]), label="prior")
    axes.plot(READINGS, 0 * READINGS, "k|", markersize=9, label="observations")
    axes.set(xlabel=r"$\mu$", ylabel="density")
    axes.legend(loc="upper left")
    return (
        "The posterior of a Gaussian mean lies between the prior and the likelihood (scaled to unit area), "
        "and is narrower than both."
    )


def moments(axes: Axes) -> str:
    weights, history, rate = np.array([-2.0, 2, 0]), [], 2.0
    for _ in range(41):
        history.append(formula("log-partition", "gradient")(theta=weights, phi=FEATURES))
        weights = weights + rate * formula("moment-matching", "gradient")(
            x=OUTCOMES, phi=[FEATURES], theta=[weights], c=1
        )
    axes.plot(history, label=["first bit", "second bit", "their product"])
    axes.hlines(FEATURES[OUTCOMES].mean(axis=0), 0, len(history) - 1, "k", "dotted", linewidth=0.7, label="in the data")
    axes.set(xlabel="step", ylabel="mean of the feature")
    axes.legend(loc="lower right", ncols=2)
    return "Ascent along the derived gradient brings the model's moments to those of the data."


def graphs(axes: Axes) -> str:
    cycle, collider = nx.cycle_graph("abcd"), nx.DiGraph([("a", "c"), ("b", "c")])
    square = {"a": (0, 1), "b": (1, 1), "c": (1, 0), "d": (0, 0)}
    for graph, places, middle in ((cycle, square, 0.5), (collider, {"a": (2.4, 1), "b": (3.4, 1), "c": (2.9, 0)}, 2.9)):
        labels = {node: f"${node}$" for node in graph}
        nx.draw_networkx(graph, places, ax=axes, labels=labels, node_color="white", edgecolors="black", node_size=600)
        found = sorted("$" + repr(each).replace(" ", r"\ ") + "$" for each in independencies(graph))
        axes.text(middle, -0.35, "\n".join(found), ha="center", va="top")
    axes.set(xlim=(-0.5, 3.9), ylim=(-0.85, 1.3), aspect="equal")
    axes.set_axis_off()
    return "The 4-cycle and the v-structure, each above all its independencies."


def die(axes: Axes) -> str:
    counts, swap = range(1, 9), 0.1
    axes.plot(
        counts, [formula("hmm", "die")(rho=LOADED, k=count) for count in counts], marker="o", label="never swapped"
    )
    filtered = [casino(swap).forward_backward([SIX] * count).marginals[-1, 1] for count in counts]
    axes.plot(counts, filtered, marker="s", markersize=4, label=f"swapped at the rate {swap}")
    axes.set(xlabel="sixes in a row, $k$", ylabel="probability of loaded", ylim=(0, 1.05))
    axes.legend(loc="lower right")
    return (
        rf"The posterior that the die is loaded, for $\rho = {LOADED}$: as derived, and by the forward "
        "recursion if it may be swapped."
    )


def label_bias(axes: Axes) -> str:
    evidence, stay = np.linspace(0, 4, 41), 2.5 * np.eye(2)
    scores = [np.array([[0.5, 0], [0, each]]) for each in evidence]
    seen = {"y_1": 0, "x_1": 0, "x_2": 1, "x_3": 1}
    for page, result, model in (("memm", "label-bias", as_memm), ("crf", "marginal", as_crf)):
        axes.plot(evidence, [formula(page, result)(**model(each, stay), **seen) for each in scores], label=page.upper())
    axes.set(
        xlabel="score of each later observation for the second label", ylabel="belief in the first label", ylim=(0, 1)
    )
    axes.legend()
    return (
        "Label bias. With the same scores, which favour keeping a label, later evidence changes the CRF's "
        "belief about $y_1$ and never the MEMM's."
    )


FIGURES: dict[str, Callable[[Axes], str]] = {
    "variance-bias": bias,
    "schur-complement": conditional,
    "bayes-map": posterior,
    "gaussian-ellipses": ellipses,
    "graph-independence": graphs,
    "moment-matching": moments,
    "hmm": die,
    "memm": label_bias,
}


def drawn(draw: Callable[[Axes], str]) -> Drawing:
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(4.6, 2.7), layout="constrained")
        caption = draw(figure.add_subplot())
        figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    return Drawing(caption, pdf.getvalue(), svg.getvalue())
