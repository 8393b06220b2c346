"""Pictures for 04 Linear classifiers. The training is done by your own functions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers import data
from helpers.explorer import Slider, explore
from helpers.figures import (
    GREEN,
    GREY,
    INK,
    RED,
    arrow,
    direction,
    figure,
    fruit_plane,
    hyperplane,
    legend,
    picture,
    rings,
    samples,
    show,
    signs,
)

Line = tuple[Any, Any]  # w and b, as arrays or lists
CENTRED_AXES = ("width − 7 (cm)", "height − 8.5 (cm)")


def large_oranges() -> tuple[np.ndarray, np.ndarray]:
    """100 simulated fruit, from a grower whose oranges are as tall as the lemons."""
    rng = np.random.default_rng(4)
    clouds = [data.cloud(rng, 50, (0, 0), (0.7, 1.0), 0.92) for _ in range(2)]
    oranges = clouds[0] - clouds[0].mean(axis=0) + (8.1, 8.9)
    lemons = clouds[1] - clouds[1].mean(axis=0) + (6.5, 8.9)
    return np.r_[oranges, lemons], np.repeat([1, -1], 50)


def show_templates(X: np.ndarray, y: np.ndarray, fruit: Line, images: np.ndarray) -> None:
    """The fruit's templates, beside `images` (3, 8, 8): two digit templates and their weights."""
    fig, axes = figure(4, size=(10, 4.4), width_ratios=[2.3, 1, 1, 1])
    fruit_plane(axes[0], X, y, (4.8, 9.4), (6.3, 10.9))
    _means(axes[0], X, y)
    hyperplane(axes[0], *fruit)
    legend(axes[0], columns=4)
    for ax, image, title in zip(axes[1:3], images, ["mean 3 (−1)", "mean 8 (+1)"], strict=False):
        picture(ax, image, title, vmin=image.min(), vmax=image.max())
    limit = np.abs(images[2]).max()
    picture(axes[3], images[2], "your weights", cmap="PuOr_r", vmin=-limit, vmax=limit)
    signs(axes[3], images[2], 0.35, color="white", weight="bold")
    show(fig, "A line bisects the gap between the mean fruit. Beside it, a mean 3, 8 and weights.")


def explore_projection(X: np.ndarray, y: np.ndarray, line: Line) -> None:
    """Project the fruit on to a direction. The template classifier `line` stays for comparison."""
    fig, (left, right) = figure(2, size=(9, 4.4))
    fruit_plane(left, X, y, (4.3, 10.3), (5.9, 11.9), s=18)
    hyperplane(left, *line, label="template matching")
    legend(left, columns=4)
    right.set(xlim=(-3.6, 3.6), ylim=(-2, 2), xlabel="position along w, from the centre (cm)")
    right.set_yticks([-1, 1], ["lemons", "oranges"])
    centre = X.mean(axis=0)
    rows = y + np.random.default_rng(0).uniform(-0.45, 0.45, len(y))  # or markers would coincide

    def draw(angle: float) -> str:
        w = direction(angle)
        across = np.array([-w[1], w[0]])  # the normal of a line that runs along w
        hyperplane(left, across, -centre @ across, color=GREY, linestyle=":", lw=1)
        arrow(left, centre, centre + 2.3 * w, r"$\mathbf{w}$", RED)
        along = (X - centre) @ w
        samples(right, np.c_[along, rows], y, s=18)
        oranges, lemons = along[y == 1], along[y == -1]
        gap = oranges.mean() - lemons.mean()
        scatter = len(oranges) * oranges.var() + len(lemons) * lemons.var()
        return f"Gap: {gap:.2f} cm. Scatter: {scatter:.1f} cm². J = {gap**2 / scatter:.3f}."

    explore(
        fig,
        draw,
        "Two long, tilted clouds of fruit, and their positions along a direction that you turn.",
        angle=Slider.between("angle of w (°)", -90, 90, 0, step=2),
    )


def show_fisher(X: np.ndarray, y: np.ndarray, lines: Mapping[str, Line]) -> None:
    """Each named line on the large oranges."""
    fig, axes = figure(len(lines), size=(8, 4.9))
    for ax, (name, line) in zip(axes, lines.items(), strict=True):
        fruit_plane(ax, X, y, (4.3, 10.3), (5.9, 11.9), s=18)
        _means(ax, X, y)
        hyperplane(ax, *line)
        ax.set_title(f"{name}: {_wrong(X, y, line).sum()} wrong")
    legend(axes[0], columns=4)
    show(fig, "The templates' line cuts the tips off both clouds. Fisher's runs between them.")


def updates(train: Callable, X: np.ndarray, y: np.ndarray, passes: int) -> list[tuple[int, Line]]:
    """Each update of a perceptron: the row that caused it, and the parameters after it.

    `train` returns only its last parameters, so we stop it after one visit, two visits, and so on.
    """
    order = np.tile(np.arange(len(y)), passes)
    found, bias = [], 0.0
    for visits, row in enumerate(order, start=1):
        w, b = train(X[order[:visits]], y[order[:visits]], 1)
        if b != bias:
            line = (np.asarray(w, dtype=float), b)
            found.append((int(row), line))
        bias = b
    return found


def explore_perceptron(train: Callable, X: np.ndarray, y: np.ndarray) -> None:
    """Step through the updates on the centred fruit."""
    history = updates(train, X, y, 4)
    fig, ax = figure(size=(6.4, 4.4))
    fruit_plane(ax, X, y, (-2.2, 4), (-3.3, 2.4), CENTRED_AXES)
    ax.plot([], [], "--", color=GREY, label="before")
    ax.plot([], [], "-", color=INK, label="after")
    legend(ax, columns=4)

    def draw(update: int) -> str:
        row, (w, b) = history[update - 1]
        if update > 1:
            old_w, old_b = history[update - 2][1]
            hyperplane(ax, old_w, old_b, color=GREY, linestyle="--")
            arrow(ax, (0, 0), old_w, colour=GREY)
        hyperplane(ax, w, b)
        arrow(ax, (0, 0), w, r"$\mathbf{w}$")
        rings(ax, X[[row]], 260, edgecolors=RED, linewidths=2, zorder=5)
        kind = "orange" if y[row] == 1 else "lemon"
        wrong = _wrong(X, y, (w, b)).sum()
        return (
            f"The ringed {kind} was wrong. Now "
            f"w = ({w[0]:.2f}, {w[1]:.2f}) and b = {b:g}, with {wrong} wrong."
        )

    explore(
        fig,
        draw,
        "The perceptron's line and weights before and after an update, with its cause ringed.",
        update=Slider.between("update", 1, len(history), 3, step=1),
    )


def show_restless(train: Callable, X: np.ndarray, y: np.ndarray) -> None:
    """The perceptron's mistakes after each update of three passes."""
    wrong = [_wrong(X, y, line).sum() for _, line in updates(train, X, y, 3)]
    fig, ax = figure(size=(6.4, 3))
    ax.plot(range(1, len(wrong) + 1), wrong, ".-", lw=1)
    ax.set(xlabel="update", ylabel=f"fruit wrong, of {len(y)}", ylim=(0, None))
    show(fig, "The number of mistakes jumps up and down from update to update, and never settles.")


def show_hinge() -> None:
    """The hinge loss over the zero-one loss."""
    fig, ax = figure(size=(6.4, 3.2))
    ax.plot([-2, 1, 3], [3, 0, 0], label="hinge loss", lw=3)
    ax.plot([-2, 0, 0, 3], [1, 1, 0, 0], "--", color=INK, label="zero-one loss", lw=1.5)
    ax.axvspan(0, 1, color=GREY, alpha=0.15, lw=0)
    for place, words in [(-0.5, "wrong"), (0.5, "right, but\ntoo close"), (2, "safe")]:
        ax.text(place, 2.4, words, ha="center", va="center")
    ax.set(xlabel="margin $m$", ylabel="loss", xlim=(-2, 3), yticks=range(4))
    ax.legend(loc=(0.68, 0.25))
    show(fig, "The hinge loss slopes down to zero at margin 1. The zero-one loss steps down at 0.")


def show_streets(X: np.ndarray, y: np.ndarray, lines: Mapping[float, Line]) -> None:
    """The boundary, its two kerbs and the support vectors, for each penalty."""
    fig, axes = figure(len(lines), size=(10, 4.5), sharey=True)
    for ax, (penalty, (w, b)) in zip(axes, lines.items(), strict=True):
        fruit_plane(ax, X, y, (-2.3, 2.3), (-2.3, 2.4), CENTRED_AXES)
        hyperplane(ax, w, b, label="score 0")
        hyperplane(ax, w, b - 1, color=GREY, linestyle="--", lw=1.2, label="score ±1")
        hyperplane(ax, w, b + 1, color=GREY, linestyle="--", lw=1.2)
        margins = y * (X @ np.ravel(w) + b)
        held = X[margins < 1.01]  # descent stops just short of the exact line
        rings(ax, held, 130, label="support vector")
        ax.set_title(f"λ = {penalty:g}: {2 / np.linalg.norm(w):.1f} cm wide")
        ax.label_outer()
    legend(axes[0], columns=5)
    show(
        fig, "As the penalty falls, the street narrows and fewer fruit are ringed as its supports."
    )


def show_network() -> None:
    """A linear classifier drawn as a network."""
    fig, ax = figure(size=(6.4, 2.4))
    ax.set(xlim=(-0.6, 7.4), ylim=(-1.5, 1.5), aspect="equal")
    ax.axis("off")
    node = {"boxstyle": "circle,pad=0.5", "facecolor": "white", "edgecolor": INK}
    words: dict[str, Any] = {"ha": "center", "va": "center", "size": 12, "zorder": 5}
    for height, name, weight in [(1, "$x_1$", "$w_1$"), (0, "$x_2$", "$w_2$"), (-1, " 1 ", "$b$")]:
        ax.text(0, height, name, bbox=node, **words)
        arrow(ax, (0, height), (2.6, 0.15 * height), colour=GREY)
        ax.text(1.2, 0.62 * height + 0.22, weight, **words)
    for place, name, result in [(3, "sum", "score $s$"), (5.2, "$g$", "output")]:
        ax.text(place, 0, name, bbox=node, **words)
        arrow(ax, (place, 0), (place + 1.85, 0), colour=GREY)
        ax.text(place + 1.1, 0.28, result, **words)
    show(fig, "Two inputs and a constant 1 are weighted and summed, and pass through a function g.")


def explore_all(X: np.ndarray, y: np.ndarray, lines: Mapping[str, Line]) -> None:
    """Every line on the centred market fruit, with one picked out."""
    fig, ax = figure(size=(5.6, 4.4))
    fruit_plane(ax, X, y, (-3, 3.3), (-2.7, 3.8), CENTRED_AXES, s=18)
    for line in lines.values():
        hyperplane(ax, *line, color=GREY, lw=0.8)
    rings(ax, X[:0], 90, label="mistake")
    legend(ax, columns=4)

    def draw(name: str) -> str:
        wrong = _wrong(X, y, lines[name])
        hyperplane(ax, *lines[name], lw=2.5)
        rings(ax, X[wrong], 90)
        return f"The thick line is {name}: {wrong.sum()} of {len(y)} wrong."

    explore(
        fig,
        draw,
        "Five boundaries on the market fruit. The slider picks one out and rings its mistakes.",
        name=Slider("classifier", list(lines), "perceptron"),
    )


def _wrong(X: np.ndarray, y: np.ndarray, line: Line) -> np.ndarray:
    """Negative margins. That is enough here, since no fruit lies exactly on these lines."""
    w, b = line
    return y * (X @ np.ravel(w) + b) < 0


def _means(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    means = np.array([X[y == label].mean(axis=0) for label in (-1, 1)])
    ax.plot(*means.T, "*:", color=INK, mfc=GREEN, ms=17, lw=1.2, zorder=4, label="class means")
