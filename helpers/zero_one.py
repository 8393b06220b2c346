"""Pictures for 03 The zero-one loss. Where they need the cost of a line, they use your `cost`."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from helpers.data import FRUIT_NAMES
from helpers.explorer import Slider, explore
from helpers.figures import (
    RED,
    arrow,
    direction,
    figure,
    fruit_plane,
    hyperplane,
    legend,
    rings,
    samples,
    show,
)

CENTRE = np.array([7.0, 8.2])  # near the middle of the fruit, in cm


def line_at(angle: float, shift: float) -> tuple[np.ndarray, float]:
    """The line whose normal points at `angle` degrees, `shift` cm from the centre along it."""
    w = direction(angle)
    return w, float(-w @ CENTRE - shift)


def show_rules(X: np.ndarray, y: np.ndarray, by_width: np.ndarray, by_height: np.ndarray) -> None:
    """Two rules of thumb, given as their predictions."""
    fig, axes = figure(2, size=(8, 4.9))
    rules = [
        ("Orange if at least 7 cm wide", (1, 0), -7, by_width),
        ("Orange if at most 8.1 cm tall", (0, -1), 8.1, by_height),
    ]
    for ax, (title, w, b, guesses) in zip(axes, rules, strict=True):
        fruit_plane(ax, X, y)
        hyperplane(ax, w, b)
        wrong = X[guesses != y]
        rings(ax, wrong, label="mistake")
        ax.set_title(f"{title}: {len(wrong)} wrong")
    legend(axes[0], columns=3)
    show(fig, "A vertical line gets eight of the fruit wrong, and a horizontal line four.")


def explore_fit(cost: Callable, X: np.ndarray, y: np.ndarray) -> None:
    """Turn and slide a line by hand."""
    fig, ax = figure(size=(5, 4.1))
    fruit_plane(ax, X, y)
    rings(ax, X[:0], label="mistake")  # no rings yet, but an entry in the legend
    legend(ax, columns=3)

    def draw(angle: float, shift: float) -> str:
        w, b = line_at(angle, shift)
        wrong = _mistakes(cost, X, y, w, b)
        hyperplane(ax, w, b)
        foot = CENTRE + shift * w + 1.3 * np.array([-w[1], w[0]])
        arrow(ax, foot, foot + 0.7 * w, r"$\mathbf{w}$")
        rings(ax, X[wrong])
        return (
            f"w = ({w[0]:z.2f}, {w[1]:z.2f}), b = {b:.2f}. "
            f"{wrong.sum()} of {len(y)} wrong: the cost is {wrong.mean():.3f}."
        )

    explore(
        fig,
        draw,
        "A line that the sliders turn and slide across the fruit. Its mistakes are ringed.",
        angle=Slider.between("angle of w (°)", -180, 180, 20, step=2),
        shift=Slider.between("shift (cm)", -1.5, 1.5, 0.2, step=0.02),
    )


def show_terraces(cost: Callable, X: np.ndarray, y: np.ndarray) -> None:
    """The cost of every line, from far off and close up."""
    fig, (far, near) = figure(2, size=(9.4, 3.8))
    views = [(far, (-180, 180), (-1.5, 1.5)), (near, (-4, 12), (0.3, 0.6))]
    for ax, angle_range, shift_range in views:
        angles, shifts = np.linspace(*angle_range, 80), np.linspace(*shift_range, 60)
        rows = []
        for shift in shifts:
            rows.append([cost(X, y, *line_at(angle, shift)) for angle in angles])
        costs = np.array(rows, dtype=float)
        mesh = ax.pcolormesh(angles, shifts, costs, cmap="cividis")
        fig.colorbar(mesh, label="cost")
        ax.set(xlabel="angle of w (°)", ylabel="shift (cm)")
        if ax is far:
            floor = angles[costs.min(axis=0) == costs.min()]
    far.plot([-4, 12, 12, -4, -4], [0.3, 0.3, 0.6, 0.6, 0.3], "-", color="white", lw=1.2)
    far.set(title="The cost of each line", xticks=range(-180, 181, 90))
    near.set_title("Inside the white box")
    show(fig, "The cost over angle and shift looks like a valley. Close up it is flat terraces.")
    print(f"On the left, the cost is lowest at angles from {floor[0]:.0f}° to {floor[-1]:.0f}°.")


def show_thresholds(widths: np.ndarray, y: np.ndarray, best: float) -> None:
    """The fruit along one feature, above the cost of each threshold."""
    fig, (top, bottom) = figure(1, 2, size=(6.4, 4), sharex=True, height_ratios=[1, 3])
    samples(top, np.c_[widths, y], y)
    top.set(ylim=(-2.2, 2.2), yticks=[-1, 1], yticklabels=FRUIT_NAMES)
    thresholds = np.linspace(5.3, 8.9, 721)
    lemons, oranges = np.sort(widths[y == -1]), np.sort(widths[y == 1])
    narrow_oranges = oranges.searchsorted(thresholds)
    wide_lemons = len(lemons) - lemons.searchsorted(thresholds)
    bottom.plot(thresholds, (narrow_oranges + wide_lemons) / len(y))
    top.axvline(best, color=RED, ls="--")
    bottom.axvline(best, color=RED, ls="--", label="your threshold")
    bottom.set(xlabel="width, and threshold $t$ (cm)", ylabel="cost", ylim=(0, 0.6))
    bottom.legend(loc="lower right")
    show(fig, "The cost steps down at each lemon and up at each orange, making several dips.")


def show_searches(
    cost: Callable, X: np.ndarray, y: np.ndarray, found: Sequence[tuple[int, ArrayLike, float]]
) -> None:
    """A panel for each search in `found`: its number of directions, and its w and b."""
    fig, axes = figure(len(found), size=(10, 4.7), sharey=True)
    for ax, (directions, w, b) in zip(axes, found, strict=True):
        fruit_plane(ax, X, y, (4.4, 10.2), (5.8, 12.3), s=18)
        # A search may put its line through a fruit, which rounding must not push to the -1 side.
        wrong = _mistakes(cost, X, y, np.asarray(w, dtype=float), b + 1e-12)
        hyperplane(ax, w, b)
        rings(ax, X[wrong], 80, label="mistake")
        ax.set_title(f"{directions} directions: {wrong.sum()} wrong")
        ax.label_outer()
    legend(axes[0], columns=3)
    show(fig, "The best lines from three ever finer searches. Each leaves some fruit wrong.")


def _mistakes(cost: Callable, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """The cost of a data set with one fruit in it is that fruit's loss."""
    losses = [cost(X[i : i + 1], y[i : i + 1], w, b) for i in range(len(y))]
    return np.ravel(losses) > 0
