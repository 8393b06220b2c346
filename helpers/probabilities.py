"""Pictures for 05 The sigmoid."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from helpers.criteria.crashes import explained  # noqa: F401
from helpers.data import FRUIT_AXES
from helpers.explorer import Slider, explore
from helpers.figures import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    RED,
    SKY,
    figure,
    fruit_plane,
    hyperplane,
    legend,
    rings,
    show,
)

THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)


def _market(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    fruit_plane(ax, X, y, (4, 10.5), (5.7, 12.3), s=22)


def show_market(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, pair: np.ndarray) -> None:
    """The fruit and their boundary, with the two unlabelled fruit in `pair` (2, 2) as stars."""
    fig, ax = figure(size=(5.4, 4.6))
    _market(ax, X, y)
    hyperplane(ax, w, b)
    ax.scatter(*pair.T, marker="*", s=260, color="white", edgecolors=INK, zorder=4)
    for name, point in zip("AB", pair, strict=True):
        ax.annotate(name, point, (10, point[1]), va="center", size=12,
                    arrowprops={"arrowstyle": "-", "color": GREY, "shrinkB": 8})  # fmt: skip
    ax.legend(loc="upper left")
    show(fig, "Oranges and lemons mingle along a line. Fruit A is just beside it; B is far off.")


def show_shares(scores: np.ndarray, shares: np.ndarray, sigmoid: Callable | None = None) -> None:
    """The share of oranges at each score, under two poor models of it or under the sigmoid."""
    fig, ax = figure(size=(6.4, 3.6))
    s = np.linspace(-6, 6, 241)
    ax.scatter(scores, shares, color=INK, zorder=3, label="counted in the lorry")
    ax.plot([-6, 0, 0, 6], [0, 0, 1, 1], "--", color=RED, label="step")
    if sigmoid:
        ax.plot(s, sigmoid(s), "-", color=BLUE, label="your sigmoid")
        alt = "The sigmoid passes through all the counted shares, which the step misses."
    else:
        line = np.polyfit(scores, shares, deg=1)
        ax.plot(s, np.polyval(line, s), ":", color=BLUE, label="line")
        alt = "The share of oranges rises in an S. A step is too sudden, and a line overshoots."
    ax.set(xlabel="score $s$", ylabel="share that are oranges", ylim=(-0.25, 1.25))
    ax.grid(alpha=0.3)
    ax.legend(loc="upper left")
    show(fig, alt)


def explore_surfaces(sigmoid: Callable, w: np.ndarray, b: float, pair: np.ndarray) -> None:
    """The step and the sigmoid of the score over the plane, with `w` and `b` scaled together."""
    fig, axes = figure(2, size=(9, 3.8), subplot_kw={"projection": "3d"})
    for ax, title in zip(axes, ["step: $u(ks)$", r"sigmoid: $\sigma(ks)$"], strict=True):
        ax.set(xlim=(4, 10), ylim=(6, 11), zlim=(0, 1), zticks=[0, 0.5, 1], title=title)
        ax.set(xlabel=FRUIT_AXES[0], ylabel=FRUIT_AXES[1], zlabel="$p$")
        ax.view_init(elev=20, azim=-152)
        ax.set_box_aspect((6, 5, 3), zoom=0.98)
        ax.computed_zorder = False

    def mesh(gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Lines parallel to the boundary, `gaps` cm to either side, so that a cliff stays sharp."""
        gap, height = np.meshgrid(np.r_[-gaps[::-1], gaps], np.linspace(6, 11, 7))
        width = np.clip(gap - (w[1] * height + b) / w[0], 4, 10)
        return width, height, w[0] * width + w[1] * height + b

    tints = LinearSegmentedColormap.from_list("altitude", [SKY, "#cccccc", ORANGE])
    look = {"cmap": tints, "vmin": 0, "vmax": 1, "edgecolor": GREY, "linewidth": 0.3}
    gaps = np.array([1e-6, 0.06, 0.15, 0.3, 0.5, 0.75, 1.1, 1.6, 2.4, 3.5, 6])
    width, height, s = mesh(gaps)
    axes[0].plot_surface(width, height, np.where(s > 0, 1.0, 0.0), **look)
    for ax in axes:
        middle = len(gaps)
        ax.plot(width[:, middle], height[:, middle], 0.5, "-", color=INK, zorder=5)

    def draw(k: float) -> str:
        axes[1].plot_surface(width, height, np.asarray(sigmoid(k * s)), **look)
        first, second = sigmoid(k * (pair @ w + b))
        return f"Probability of an orange: {first:.3f} for fruit A, {second:.3f} for fruit B."

    explore(
        fig,
        draw,
        "Two surfaces over width and height: a cliff for the step, and a ramp for the sigmoid.",
        k=Slider("multiply w, b by k", (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30), 1),
    )


def show_log_odds(scores: np.ndarray, log_odds: np.ndarray) -> None:
    """The counted shares again, on the scale of log odds."""
    fig, ax = figure(size=(5, 3.8))
    ax.plot([-6, 6], [-6, 6], "-", color=BLUE, label="the model")
    ax.scatter(scores, log_odds, color=INK, zorder=3, label="counted in the lorry")
    ax.set(xlabel="score $s$", ylabel="log odds of an orange")
    ax.grid(alpha=0.3)
    ax.legend()
    show(fig, "As log odds, the counted shares lie close to a straight line through the origin.")


def explore_threshold(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, rates: np.ndarray
) -> None:
    """Move the threshold. `rates` holds the two kinds of error, a row for each of `THRESHOLDS`."""
    from scipy.special import expit, logit

    fig, (left, right) = figure(2, size=(9, 4.2))
    _market(left, X, y)
    hyperplane(left, w, b, color=GREY, linestyle=":", linewidth=1.5)
    left.set_title("120 fruit, with the mistakes ringed")
    right.plot(THRESHOLDS, rates[:, 0], "--", color=BLUE, label="lemons accepted")
    right.plot(THRESHOLDS, rates[:, 1], "-.", color=ORANGE, label="oranges rejected")
    right.plot(THRESHOLDS, rates.sum(axis=1), "-", color=INK, label="all mistakes")
    right.set(xlabel="threshold $t$", ylabel="mistakes per 100 fruit", title="the whole lorry")
    right.set(xlim=(0, 1), ylim=(0, None))
    legend(left, right, columns=5, place="outside lower center")

    def draw(t: float) -> str:
        hyperplane(left, w, b - logit(t))
        guesses = np.where(expit(X @ w + b) >= t, 1, -1)
        wrong = guesses != y
        rings(left, X[wrong], 110, zorder=4)
        right.axvline(t, color=GREY, ls="-", lw=1)
        lemons, oranges = rates[THRESHOLDS.index(t)]
        return f"Per 100 fruit: {lemons:.1f} lemons accepted and {oranges:.1f} oranges rejected."

    explore(
        fig,
        draw,
        "The boundary slides as the threshold changes. One kind of mistake rises as the other "
        "falls, and their total is lowest near one half.",
        t=Slider("threshold t", THRESHOLDS, 0.9),
    )
