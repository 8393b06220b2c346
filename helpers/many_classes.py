"""Three kinds of fruit, and pictures of classifiers that are built from binary ones."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers.criteria.crashes import explained  # noqa: F401
from helpers.criteria.many_classes import ChargedOnce, stacking_slips  # noqa: F401
from helpers.data import FRUIT_AXES, LEMON, ORANGE, cloud
from helpers.explorer import Slider, explore
from helpers.figures import (
    COLOURS,
    DASHES,
    INK,
    RED,
    UNDECIDED,
    class_regions,
    figure,
    grid,
    hyperplane,
    legend,
    plane,
    samples,
    show,
)

NAMES = ("lemon (0)", "orange (1)", "mandarin (2)")


def three_fruit(mandarin_width: float = 5.0) -> tuple[np.ndarray, np.ndarray]:
    """90 simulated fruit: `X` (N, 2), width and height in cm, and labels `y` (N,) of 0, 1 or 2."""
    rng = np.random.default_rng(3)
    mandarin = ((mandarin_width, 4.5), (0.5, 0.4), 0.3)
    X = np.vstack([cloud(rng, 30, *kind) for kind in (LEMON, ORANGE, mandarin)])
    X += 0.15 * rng.standard_normal(X.shape)
    return X.round(2), np.repeat([0, 1, 2], 30)


def fruit_figure(*titles: str) -> tuple[Figure, np.ndarray]:
    """A row of empty (width, height) planes, one for each title, under a key to the fruit."""
    sizes = {1: (5, 4.6), 2: (7.4, 4), 3: (9.5, 3.7)}
    width, height = sizes[len(titles)]
    margins = {"left": 0.6 / width, "right": 0.99, "bottom": 0.12, "top": 1 - 0.65 / height}
    fig, axes = figure(len(titles), size=(width, height), squeeze=False, gridspec_kw=margins)
    fig.set_layout_engine("none")  # fixed margins are quicker to draw
    for ax, title in zip(axes[0], titles, strict=True):
        plane(ax, (2.5, 11.5), (3, 12), FRUIT_AXES)
        ax.locator_params(nbins=5, integer=True)
        ax.set_title(title, y=1)
    for ax in axes[0, 1:]:
        ax.set_ylabel("")
    samples(axes[0, 0], np.full((3, 2), np.nan), [0, 1, 2], NAMES)  # unseen, for the key
    legend(axes[0, 0], columns=3, place="upper center")
    return fig, axes[0]


def show_fruit(X: np.ndarray, y: np.ndarray) -> None:
    """The data alone."""
    fig, (ax,) = fruit_figure("")
    samples(ax, X, y)
    show(fig, "Three clouds: lemons at upper left, oranges beside them, and mandarins below.")


def show_questions(X: np.ndarray, y: np.ndarray, W: ArrayLike, b: ArrayLike) -> None:
    """Each class against the rest, with the side that says yes shaded."""
    fig, axes = fruit_figure("Is it a lemon?", "Is it an orange?", "Is it a mandarin?")
    for k, (ax, w, bias) in enumerate(zip(axes, np.asarray(W), np.asarray(b), strict=True)):
        x1, x2, points = grid(ax, 2)
        scores = (points @ w + bias).reshape(2, 2)
        ax.contourf(x1, x2, scores, [0, np.inf], colors=COLOURS[k], alpha=0.2)
        hyperplane(ax, w, bias)
        samples(ax, X, y, s=16)
    show(fig, "The fruit three times. In each panel a line cuts one kind off from the other two.")


def show_regions(X: np.ndarray, y: np.ndarray, rules: dict[str, Callable], alt: str) -> None:
    """The regions of each rule, which maps (N, 2) points to labels. The keys are the titles."""
    fig, axes = fruit_figure(*rules)
    for ax, classify in zip(axes, rules.values(), strict=True):
        class_regions(ax, classify)
        samples(ax, X, y, s=20)
    show(fig, alt)


def show_votes(
    X: np.ndarray, y: np.ndarray, classify: Callable, W: ArrayLike, b: ArrayLike
) -> None:
    """The regions that voting gives, and a close view of the place where the lines cross."""
    fig, (whole, close) = fruit_figure("the class with most votes", "a closer look, with the lines")
    close.set(xlim=(4.4, 7), ylim=(4.6, 7.2))
    for ax in (whole, close):
        class_regions(ax, classify)
        samples(ax, X, y, s=20)
    pairs = ("lemon or orange", "lemon or mandarin", "orange or mandarin")
    for w, bias, dashes, pair in zip(np.asarray(W), np.asarray(b), DASHES, pairs, strict=False):
        hyperplane(close, w, bias, linestyle=dashes, lw=1.5, label=pair)
    fig.set_figwidth(9.5)  # room for a key to the lines, beside the fruit and not over them
    whole.set_position((0.06, 0.12, 0.33, 0.72))
    close.set_position((0.44, 0.12, 0.33, 0.72))
    close.legend(close.lines[-3:], pairs, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    show(fig, "Three regions fill the plane, except for a small triangle between the three lines.")


def explore_schemes(one_vs_all: Callable, one_vs_one: Callable) -> None:
    """Move the mandarins under both schemes.

    Each scheme takes `X, y`, trains, and returns two rules: one that may be undecided, and one that
    always answers.
    """
    fig, axes = fruit_figure("one against all", "one against one")

    X, y = three_fruit()
    for ax in axes:
        samples(ax, X, y, s=20)
    mandarins = [ax.collections[-1] for ax in axes]  # the only fruit that move

    @cache
    def trained(width: float) -> list:
        return [scheme(*three_fruit(width)) for scheme in (one_vs_all, one_vs_one)]

    def draw(width: float, doubts: str) -> str:
        X, y = three_fruit(width)
        reports = []
        for ax, markers, (cautious, decisive) in zip(axes, mandarins, trained(width), strict=True):
            classify = cautious if doubts == "shown" else decisive
            class_regions(ax, classify, steps=100)
            markers.set_offsets(X[y == 2])
            labels = np.asarray(classify(X))
            right, undecided = np.sum(labels == y), np.sum(labels == UNDECIDED)
            wrong = len(y) - right - undecided
            reports.append(f"{right} right, {wrong} wrong, {undecided} undecided")
        return f"One against all: {reports[0]}. One against one: {reports[1]}."

    explore(
        fig,
        draw,
        "The regions of both schemes, side by side, with the undecided parts striped.",
        width=Slider.between("mandarin width (cm)", 4, 10, 8, step=0.5),
        doubts=Slider("doubts", ["shown", "settled"], "shown"),
    )


def separable(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether a line has the points `first` (n, 2) on one side and `second` on the other.

    The widest gap lies between two points, or between a point and the edge that joins two more. So
    it is enough to look along each difference of points, and at right angles to it.
    """
    points = np.vstack([first, second])
    along = (points[:, None] - points).reshape(-1, 2)
    across = np.c_[along[:, 1], -along[:, 0]]
    directions = np.vstack([along, across]).T
    gaps = (first @ directions).min(axis=0) - (second @ directions).max(axis=0)
    return bool(gaps.max() > 1e-9 * np.abs(along).max() ** 2)


def show_layout(layout: ArrayLike) -> None:
    """Three classes of two points each, given as (3, 2, 2), and which of them a line cuts off."""
    points = np.asarray(layout, dtype=float)
    fig, ax = figure(size=(5.6, 4.2))
    names = []
    for k, pair in enumerate(points):
        ax.plot(*pair.T, color=COLOURS[k], linestyle=DASHES[k])
        others = np.delete(points, k, axis=0).reshape(4, 2)
        state = "can be cut off" if separable(pair, others) else "hemmed in"
        names.append(f"class {k}: {state}")
    samples(ax, points.reshape(6, 2), [0, 0, 1, 1, 2, 2], names, s=60)
    pairs = [(0, 1), (0, 2), (1, 2)]
    touching = [f"{j} and {k}" for j, k in pairs if not separable(points[j], points[k])]
    if touching:
        verdict = (
            f"These sticks touch: {', '.join(touching)}.\nThe layout earns nothing until none do."
        )
        ax.set_title(verdict, color=RED, weight="bold")
    else:
        verdict = "No sticks touch, so every pair can be separated."
        ax.set_title(verdict, color=INK)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
    legend(ax)
    show(fig, f"Your six points, each pair joined by a segment. {'; '.join(names)}. {verdict}")
