"""Pictures for 02 Hyperplanes."""

from collections.abc import Callable

import numpy as np

from helpers import data
from helpers.explorer import Slider, explore
from helpers.figures import (
    BLUE,
    GREY,
    INK,
    RED,
    arrow,
    direction,
    evaluate,
    figure,
    fruit_plane,
    grid,
    hyperplane,
    legend,
    picture,
    plane,
    regions,
    samples,
    show,
    signs,
)

W = r"$\mathbf{w}$"


def show_three_rules(X: np.ndarray, y: np.ndarray) -> None:
    """A cut on width, a cut on height, and a cut on their difference."""
    fig, axes = figure(3, size=(9.5, 4.2), sharey=True)
    rules = {
        "width = 7": ((1, 0), -7),
        "height = 8": ((0, -1), 8),
        "height − width = 1.4": ((1, -1), 1.4),
    }
    for ax, (title, (w, b)) in zip(axes, rules.items(), strict=True):
        fruit_plane(ax, X, y)
        hyperplane(ax, w, b)
        ax.set_title(title)
        ax.label_outer()
    legend(axes[0])
    show(fig, "An upright and a level line each cut through both fruits. A sloping one parts them.")


def show_regions(X: np.ndarray, y: np.ndarray, classify: Callable) -> None:
    """The fruit over the decision regions of `classify`."""
    fig, ax = figure(size=(5, 4.4))
    fruit_plane(ax, X, y)
    regions(ax, classify, steps=400)
    ax.text(4.7, 10.5, r"$\hat{y} = -1$", size=12)
    ax.text(8.4, 6.3, r"$\hat{y} = +1$", size=12)
    legend(ax)
    show(fig, "A diagonal splits the plane: lemons in the upper left region, oranges in the other.")


def show_contours(w: np.ndarray, b: float, start: np.ndarray) -> None:
    """Lines of equal score, and what a step of length 1 from `start` does to the score."""
    fig, (ax, gain) = figure(2, size=(9, 3.9))
    plane(ax, (-3, 4), (-3, 4))
    x1, x2, scores = evaluate(ax, lambda points: points @ w + b, 30)
    levels = [-6, -4, -2, 2, 4, 6]
    ax.contour(x1, x2, scores, levels, colors=GREY, linewidths=1, linestyles="-")
    for level in levels:
        height = 3.2 if level > 0 else -2.2
        place = np.interp(level, w[0] * x1[0] + w[1] * height + b, x1[0])
        label = f"{level:+d}".replace("-", "−")
        ax.text(place, height, label, ha="center", va="center", backgroundcolor="white")
    hyperplane(ax, w, b)
    turn = np.linspace(0, 360, 181)
    steps = direction(turn).T
    ax.plot(*(start + steps).T, "-", color=BLUE, lw=1.5)
    arrow(ax, start, start + w, W, RED)
    ax.set_title("Lines of equal score; the heavy one is 0")

    heading = np.degrees(np.arctan2(w[1], w[0]))
    gain.axhline(0, color=GREY, lw=0.8)
    gain.plot(turn, steps @ w, color=BLUE)
    gain.plot(heading, np.hypot(*w), "^", color=RED, ms=9, label=f"the way {W} points")
    gain.plot(heading + np.array([90, 270]), [0, 0], "o", color=INK, label="along the boundary")
    gain.set(xlabel="direction of the step (° from the $x_1$ axis)", ylabel="score on the circle")
    gain.set(xticks=range(0, 361, 90), title="One step from the boundary, in each direction")
    gain.legend(loc="upper center")
    show(
        fig,
        "Left: evenly spaced parallel lines, crossed squarely by w. Right: the score around a "
        "circle is a wave that peaks in the direction of w and is zero 90 degrees to either side.",
    )


def explore_classifier(predict: Callable) -> None:
    """The line, its normal, and the regions that the student's function gives."""
    fig, ax = figure(size=(5, 3.75))
    plane(ax, (-4, 4), (-4, 4))
    ax.axhline(0, color=GREY, lw=0.6, ls="-")
    ax.axvline(0, color=GREY, lw=0.6, ls="-")
    ax.set_title("Each region is marked with its class")
    _, _, marks = grid(ax, 8)
    marks = marks * 7 / 8  # clear of the edges

    def draw(w1: float, w2: float, b: float) -> str:
        w = np.array([w1, w2])
        regions(ax, lambda points: predict(points, w, b), steps=70)
        positive = np.asarray(predict(marks, w, b)) > 0
        for chosen, sign in [(positive, "+"), (~positive, "_")]:
            ax.scatter(*marks[chosen].T, marker=sign, color=GREY, linewidths=1)
        if not w.any():
            return "With w = 0 every point has the same score, so there is no line."
        hyperplane(ax, w, b, lw=3.5)
        foot = np.linalg.lstsq([w], [-b])[0]  # a point that scores zero
        if np.abs(foot).max() > 4:
            return "The boundary is at or beyond the edge of the picture."
        arrow(ax, foot, foot + w, W, RED)
        return f"The boundary is {w1:g} x₁ + {w2:g} x₂ + {b:g} = 0.".replace("+ -", "− ")

    explore(
        fig,
        draw,
        "A line divides a region of plus signs from one of minus signs. An arrow w leaves the "
        "line at a right angle, towards the plus signs.",
        w1=Slider.between("w₁", -2, 2, 1, step=0.25),
        w2=Slider.between("w₂", -2, 2, 1.5, step=0.25),
        b=Slider.between("b", -3, 3, 1.5, step=0.25),
    )


def show_distances(y: np.ndarray, distances: np.ndarray) -> None:
    """Each fruit's signed distance from the boundary."""
    fig, ax = figure(size=(6.4, 2))
    samples(ax, np.c_[distances, y], y)
    ax.axvline(0, color=INK, ls="-")
    ax.set(xlabel="signed distance from the boundary (cm)", ylim=(-2, 2))
    ax.set(yticks=[-1, 1], yticklabels=["lemon", "orange"])
    show(
        fig, "All the lemons lie left of zero and all the oranges right of it, with a gap between."
    )


def show_conversions(X: np.ndarray, y: np.ndarray, lines: dict[str, tuple], alt: str) -> None:
    """The fruit, with a labelled line for each pair (w, b) in `lines`."""
    fig, ax = figure(size=(5, 4.4))
    fruit_plane(ax, X, y)
    for (name, (w, b)), dashes in zip(lines.items(), ["--", "-"], strict=False):
        hyperplane(ax, np.ravel(w), b, linestyle=dashes, label=name)
    legend(ax)
    show(fig, alt)


def threes_and_eights() -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """`X` (N, 64), `y` (N,) with +1 for an eight and -1 for a three, and a trained `w` and `b`."""
    from sklearn.linear_model import RidgeClassifier

    images, digit = data.digits()
    chosen = np.isin(digit, (3, 8))
    X = images[chosen].reshape(-1, 64)
    y = np.where(digit[chosen] == 8, 1, -1)
    model = RidgeClassifier(alpha=1000).fit(X, y)
    return X, y, model.coef_.ravel(), model.intercept_.item()


def show_crossing(x: np.ndarray, nearest: np.ndarray, w: np.ndarray) -> None:
    """An image `x` (64,), its `nearest` point on the boundary, its mirror image, and `w`."""
    fig, axes = figure(4, size=(9, 2.4))
    stops = {"a three": x, "on the boundary": nearest, "as far again": 2 * nearest - x}
    for ax, (title, point) in zip(axes, stops.items(), strict=False):
        picture(ax, point, title)
    limit = 1.6 * np.abs(w).max()
    picture(axes[3], w, f"{W}, as an image", cmap="PuOr_r", vmin=-limit, vmax=limit)
    signs(axes[3], w, 1 / 3)
    show(fig, "A three gains ink on its open left side, where w has its largest positive weights.")
