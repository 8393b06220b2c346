"""One look for every figure. Besides colour, classes differ in marker and curves in dashes."""

import base64
import html
import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from contourpy import contour_generator
from cycler import cycler
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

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
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its Axes, laid out so that nothing overlaps. Pass it to `show` when done."""
    size = size or ((6.4, 3.8) if columns == 1 else (min(4.4 * columns, 10), 3.6 * rows))
    fig = Figure(figsize=size, dpi=100, layout="constrained", facecolor="white")
    return fig, fig.subplots(rows, columns, **options)


def show(fig: Figure, alt: str) -> None:
    """Display a figure, with `alt` as its description for those who cannot see it."""
    png = io.BytesIO()
    fig.savefig(
        png, format="png", dpi=100, bbox_inches=None if fig.get_layout_engine() else "tight"
    )
    plt.close(fig)
    display({"text/html": image_tag(png.getvalue(), alt), "text/plain": alt}, raw=True)


def image_tag(png: bytes, alt: str) -> str:
    """JupyterLab gives a plain PNG output no alternative text, so figures travel as HTML."""
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img src="{source}" alt="{html.escape(alt)}" style="max-width: 100%">'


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
    binary = set(y.tolist()) <= {-1, 1}
    for k, label in enumerate((-1, 1) if binary else range(int(y.max()) + 1)):
        name = names[k] if names else f"class {label:+d}" if binary else f"class {label}"
        look: dict[str, Any] = {
            "color": COLOURS[k],
            "marker": MARKERS[k],
            "s": 32,
            "label": name.replace("-1", "−1"),
        }
        look |= {"edgecolors": INK, "linewidths": 0.5, "zorder": 3}
        ax.scatter(X[y == label, 0], X[y == label, 1], **(look | style))


def fruit_plane(ax: Axes, X: ArrayLike, y: ArrayLike) -> None:
    """The 35 fruit, by width and height."""
    plane(ax, (4.5, 9.5), (6, 11), FRUIT_AXES)
    samples(ax, X, y, FRUIT_NAMES)


def legend(ax: Axes, columns: int = 2) -> None:
    """Put the legend of one Axes above the whole figure, where it hides nothing."""
    entries = ax.get_legend_handles_labels()
    ax.figure.legend(*entries, loc="outside upper center", ncols=columns, frameon=False)


def grid(ax: Axes, steps: int = 200) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points that cover the Axes: the two coordinates as (steps, steps), and all as (N, 2)."""
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    return x1, x2, np.c_[x1.ravel(), x2.ravel()]


def regions(
    ax: Axes, classify: Callable[[np.ndarray], ArrayLike], classes: int = 2, steps: int = 200
) -> None:
    """Tint and outline the decision regions of `classify`, which maps (N, 2) points to labels.

    Labels are -1 and +1, or 0 to `classes` - 1 where there are more than two classes.
    """
    x1, x2, points = grid(ax, steps)
    labels = np.reshape(classify(points), x1.shape)
    index = (labels > 0).astype(int) if classes == 2 else labels
    tints = ListedColormap([0.8 + 0.2 * np.array(to_rgb(colour)) for colour in COLOURS[:classes]])
    extent = (*ax.get_xlim(), *ax.get_ylim())
    ax.imshow(index, tints, vmin=0, vmax=classes - 1, extent=extent, origin="lower",
              aspect=ax.get_aspect(), interpolation="nearest")  # fmt: skip
    for k in np.unique(index)[1:]:
        ax.contour(x1, x2, index == k, [0.5], colors=INK, linewidths=1)


def hyperplane(ax: Axes, w: ArrayLike, b: float, **style: Any) -> None:
    """Draw the line where the score of `w` (2,) and `b` is zero, without moving the limits."""
    if np.any(w):
        x1, x2, points = grid(ax, 2)
        scores = (points @ np.asarray(w, dtype=float) + b).reshape(2, 2)
        look: dict[str, Any] = {"color": INK, "linestyle": "-", "zorder": 2} | style
        for ends in contour_generator(x1, x2, scores).lines(0):
            ax.plot(*np.asarray(ends).T, scalex=False, scaley=False, **look)


def arrow(ax: Axes, start: ArrayLike, end: ArrayLike, label: str = "", colour: str = INK) -> None:
    """Draw an arrow, with `label` just past its head."""
    tail, head = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
    look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(head), tuple(tail), arrowprops=look, annotation_clip=False, zorder=4)
    if label:
        offset = 11 * (head - tail) / (np.linalg.norm(head - tail) or 1)
        ax.annotate(label, tuple(head), tuple(offset), textcoords="offset points",
                    ha="center", va="center", zorder=4)  # fmt: skip
