"""One look for every figure. Besides colour, classes differ in marker and curves in dashes."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from contourpy import contour_generator
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from helpers.checks.screen import show  # noqa: F401
from helpers.data import FRUIT_AXES, FRUIT_NAMES

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PURPLE, RED, SKY = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
)
INK, GREY = "#222222", "#777777"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY)
MARKERS = ("s", "o", "^", "D", "v", "P")
DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 3)))

UNDECIDED = -1  # in place of a label 0, 1, 2, ..., where a classifier gives no answer

plt.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS, linestyle=DASHES),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 11,
        "figure.figsize": (6.4, 3.8),
        "legend.framealpha": 0.9,
        "lines.linewidth": 2,
    }
)


def figure(
    columns: int = 1, rows: int = 1, size: tuple[float, float] = (6.4, 3.8), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its Axes, laid out so that nothing overlaps. Pass it to `show` when done."""
    fig = Figure(figsize=size, dpi=100, layout="constrained", facecolor="white")
    return fig, fig.subplots(rows, columns, **options)


def plane(
    ax: Axes,
    xlim: tuple[float, float],
    ylim: tuple[float, float],
    labels: tuple[str, str] = ("$x_1$", "$x_2$"),
) -> None:
    """Set up Axes on which angles and distances are true."""
    ax.set(xlim=xlim, ylim=ylim, xlabel=labels[0], ylabel=labels[1], aspect="equal")


def samples(ax: Axes, X: ArrayLike, y: ArrayLike, names: Sequence[str] = (), **style: Any) -> None:
    """Scatter `X` (N, 2) by class. `names` go with labels -1, +1 or 0, 1, 2, ... in that order."""
    X, y = np.asarray(X), np.asarray(y)
    if set(y.tolist()) <= {-1, 1}:
        labels = [-1, 1]
        names = names or ["class −1", "class +1"]
    else:
        labels = list(range(int(y.max()) + 1))
        names = names or [f"class {label}" for label in labels]
    for k, label in enumerate(labels):
        look: dict[str, Any] = {
            "color": COLOURS[k],
            "marker": MARKERS[k],
            "s": 32,
            "label": names[k],
            "edgecolors": INK,
            "linewidths": 0.5,
            "zorder": 3,
        }
        ax.scatter(X[y == label, 0], X[y == label, 1], **(look | style))


def fruit_plane(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    xlim: tuple[float, float] = (4.5, 9.5),
    ylim: tuple[float, float] = (6, 11),
    labels: tuple[str, str] = FRUIT_AXES,
    **style: Any,
) -> None:
    """Lemons and oranges, by width and height. The default limits suit the 35 fruit."""
    plane(ax, xlim, ylim, labels)
    samples(ax, X, y, FRUIT_NAMES, **style)


def rings(ax: Axes, points: np.ndarray, size: float = 150, **style: Any) -> None:
    """Draw a ring round each of `points` (N, 2). With none, a legend still gets its entry."""
    look: dict[str, Any] = {"facecolors": "none", "edgecolors": INK, "linewidths": 1} | style
    ax.scatter(points[:, 0], points[:, 1], s=size, **look)


def picture(ax: Axes, pixels: np.ndarray, title: str = "", **style: Any) -> None:
    """Draw 64 values as a framed image: by default ink, from 0 for white to 16 for black."""
    look: dict[str, Any] = {"cmap": "gray_r", "vmin": 0, "vmax": 16} | style
    ax.imshow(np.reshape(pixels, (8, 8)), **look)
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set_visible(True)


def digit_page(ax: Axes, images: np.ndarray, labels: np.ndarray, rows: int) -> None:
    """The first few of the `images` (N, 8, 8) of each digit, one digit to a column."""
    tiles = []
    for row in range(rows):
        tiles.append([np.pad(images[labels == digit][row], 1) for digit in range(10)])
    ax.imshow(np.block(tiles), cmap="gray_r")


def signs(ax: Axes, weights: np.ndarray, share: float, **style: Any) -> None:
    """On a `picture` of weights, write the sign of each that is over this share of the largest."""
    for (row, column), weight in np.ndenumerate(weights.reshape(8, 8)):
        if abs(weight) > share * np.abs(weights).max():
            ax.text(column, row, "+" if weight > 0 else "−", ha="center", va="center", **style)


def legend(*axes: Axes, columns: int = 2, place: Any = "outside upper center") -> None:
    """Put one legend for these Axes above the whole figure, or in another `place` on it."""
    handles, labels = [], []
    for ax in axes:
        its_handles, its_labels = ax.get_legend_handles_labels()
        handles += its_handles
        labels += its_labels
    axes[0].figure.legend(handles, labels, loc=place, ncols=columns, frameon=False)


def grid(ax: Axes, steps: int = 200) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points that cover the Axes: the two coordinates as (steps, steps), and all as (N, 2)."""
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    return x1, x2, np.c_[x1.ravel(), x2.ravel()]


def evaluate(ax: Axes, function: Callable, steps: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The two coordinates of a grid over the Axes, and the value of `function` at each point.

    `function` maps (N, 2) points to N values. All three results are (steps, steps).
    """
    x1, x2, points = grid(ax, steps)
    return x1, x2, np.reshape(function(points), x1.shape)


def tint(colour: str) -> np.ndarray:
    """One part of `colour` to four of white: pale enough to lie behind the samples."""
    return 0.8 + 0.2 * np.array(to_rgb(colour))


def regions(ax: Axes, classify: Callable, steps: int = 200) -> None:
    """Tint and outline the two regions of `classify`, which maps (N, 2) points to -1 or +1."""
    x1, x2, labels = evaluate(ax, classify, steps)
    positive = labels > 0
    tints = ListedColormap([tint(BLUE), tint(ORANGE)])
    extent = (*ax.get_xlim(), *ax.get_ylim())
    ax.imshow(positive.astype(int), tints, vmin=0, vmax=1, extent=extent, origin="lower",
              aspect=ax.get_aspect(), interpolation="nearest")  # fmt: skip
    if positive.any() and not positive.all():
        ax.contour(x1, x2, positive, [0.5], colors=INK, linewidths=1)


def score_regions(ax: Axes, x1: np.ndarray, x2: np.ndarray, scores: np.ndarray) -> None:
    """The two regions, given the score at each point of a `grid`. Scores give a smooth border."""
    scores = scores.reshape(x1.shape)
    reach = np.abs(scores).max() + 1
    ax.contourf(x1, x2, scores, [-reach, 0, reach], colors=[BLUE, ORANGE], alpha=0.2, zorder=0)
    if scores.min() < 0 < scores.max():
        ax.contour(x1, x2, scores, [0], colors=INK, linewidths=1.3, linestyles="-")


def class_regions(ax: Axes, classify: Callable, steps: int = 200) -> None:
    """Tint the region of each class 0, 1, 2, ..., and stripe where `classify` is `UNDECIDED`."""
    x1, x2, labels = evaluate(ax, classify, steps)
    labels = labels.astype(int)
    for k in np.unique(labels):
        tracer: Any = contour_generator(x1, x2, labels == k, fill_type="OuterCode")
        outlines, pen_moves = tracer.filled(0.5, 2)
        pieces = [Path(outline, moves) for outline, moves in zip(outlines, pen_moves, strict=True)]
        region = Path.make_compound_path(*pieces)
        if k == UNDECIDED:
            colour, stripes = "white", "////"
        else:
            colour, stripes = COLOURS[k], None
        ax.add_artist(PathPatch(region, fc=tint(colour), ec=GREY, lw=0.8, hatch=stripes, zorder=0))


def hyperplane(ax: Axes, w: ArrayLike, b: float, **style: Any) -> None:
    """Draw the line where the score of `w` (2,) and `b` is zero, without moving the limits."""
    if np.any(w):
        x1, x2, scores = evaluate(ax, lambda points: points @ np.asarray(w, dtype=float) + b, 2)
        look: dict[str, Any] = {"color": INK, "linestyle": "-", "zorder": 2} | style
        for ends in contour_generator(x1, x2, scores).lines(0):
            ax.plot(*np.asarray(ends).T, scalex=False, scaley=False, **look)


def direction(degrees: ArrayLike) -> np.ndarray:
    """The vector of length 1 at this angle, anticlockwise from the first axis."""
    radians = np.radians(degrees)
    return np.array([np.cos(radians), np.sin(radians)])


def arrow(ax: Axes, start: ArrayLike, end: ArrayLike, label: str = "", colour: str = INK) -> None:
    """Draw an arrow, with `label` just past its head."""
    tail, head = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
    look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(head), tuple(tail), arrowprops=look, annotation_clip=False, zorder=4)
    if label:
        length = np.linalg.norm(head - tail)
        offset = 11 * (head - tail) / length if length > 0 else np.zeros(2)
        ax.annotate(label, tuple(head), (offset[0], offset[1]), textcoords="offset points",
                    ha="center", va="center", zorder=4)  # fmt: skip
