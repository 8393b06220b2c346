"""Pictures for 00 Start here, and the check that everything is installed."""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from helpers import data
from helpers.explorer import Slider, explore
from helpers.figures import (
    GREY,
    INK,
    SKY,
    digit_page,
    direction,
    figure,
    grid,
    hyperplane,
    legend,
    plane,
    samples,
    show,
)

# The name that each library is known by, and the name that it is imported by.
LIBRARIES = {
    "NumPy": "numpy",
    "Matplotlib": "matplotlib",
    "SciPy": "scipy",
    "scikit-learn": "sklearn",
    "SymPy": "sympy",
    "ipywidgets": "ipywidgets",
}


def check_setup() -> None:
    """Say whether the libraries that the course needs are installed."""
    missing = [name for name, module in LIBRARIES.items() if find_spec(module) is None]
    if missing:
        print(f"Not installed: {', '.join(missing)}.")
        print(f"Run `%pip install {' '.join(missing).lower()}` in a cell, then restart the kernel.")
    else:
        print(f"All installed: {', '.join(LIBRARIES)}.")


def explore_line() -> None:
    """One slider, to show that sliders work."""
    X, y = data.fruit()
    fig, ax = figure(size=(4.6, 3.9))
    plane(ax, (4.5, 9.5), (6, 11), data.FRUIT_AXES)
    samples(ax, X, y, ("lemon", "orange"))
    legend(ax)

    def draw(tilt: float) -> str:
        w = direction(tilt - 90)
        hyperplane(ax, w, -w @ [6.8, 8.2])
        return f"The line is tilted by {tilt:g}°."

    alt = "Lemons lie above and to the left of oranges. The slider turns a line drawn among them."
    explore(fig, draw, alt, tilt=Slider.between("tilt (°)", 0, 180, 0, step=5))


def show_road() -> None:
    """One picture for each part of the course."""
    from scipy.special import expit

    fig, (line, belief, many) = figure(3, size=(10, 4.2))
    for ax, (X, y) in [(line, data.fruit()), (belief, data.market_fruit())]:
        plane(ax, (4.5, 10), (5.5, 11.5), data.FRUIT_AXES)
        samples(ax, X, y, ("lemon", "orange"), s=20)
    hyperplane(line, (1, -1), 1.4)
    line.legend(loc="lower right", handletextpad=0)
    line.set_title("Which side of the line?")

    width, height, _ = grid(belief, 30)
    chance = expit(1.8 * (width - height + 1))
    curves = belief.contour(width, height, chance, [0.1, 0.5, 0.9], colors=INK, linewidths=1)
    belief.clabel(curves, fmt="{:.0%}".format, manual=[(8.9, 11.1), (9.5, 10.5), (9.5, 9.3)])
    belief.set_title("How likely is an orange?")

    images, labels = data.digits()
    digit_page(many, images, labels, rows=10)
    many.set_axis_off()
    many.set_title("Which of ten digits?")
    show(
        fig,
        "Three panels: a line between lemons and oranges; overlapping fruit crossed by lines of "
        "10, 50 and 90 per cent; and a page of handwritten digits.",
    )


def show_elongation(elongation: Callable) -> None:
    """The fruit along the one axis that the student's function computes."""
    X, y = data.fruit()
    fig, ax = figure(size=(6.4, 1.9))
    samples(ax, np.c_[elongation(X), y], y)
    ax.set(xlabel="height / width", ylim=(-2, 2), yticks=[-1, 1], yticklabels=["lemon", "orange"])
    show(fig, "Oranges have a ratio of height to width near 1. Every lemon has a larger one.")


def show_broadcasting() -> None:
    """How a row and a column are repeated to fill a table of shape (3, 2)."""
    fig, axes = figure(3, size=(7.5, 2.5))
    _table(axes[0], np.array([[7, 8], [6, 9], [8, 7]]), "X, shape (3, 2)")
    _table(axes[1], np.array([10, 20]), "shape (2,)\none number a feature")
    _table(axes[2], np.array([[1], [2], [3]]), "shape (3, 1)\none number a sample")
    show(
        fig,
        "A table of three rows and two columns. To match it, an array of shape (2,) is repeated "
        "downwards, and an array of shape (3, 1) is repeated sideways.",
    )


def _table(ax: Axes, values: np.ndarray, title: str) -> None:
    """Draw `values` in solid boxes, and the copies that broadcasting makes in dashed ones."""
    rows, columns = np.atleast_2d(values).shape
    for (i, j), value in np.ndenumerate(np.broadcast_to(values, (3, 2))):
        if i < rows and j < columns:
            ink, fill, dashes = INK, f"{SKY}66", "-"
        else:
            ink, fill, dashes = GREY, "white", "--"
        ax.add_patch(Rectangle((j, i), 0.9, 0.9, fc=fill, ec=ink, ls=dashes))
        ax.text(j + 0.45, i + 0.47, str(value), color=ink, size=12, ha="center", va="center")
    ax.set(xlim=(-0.1, 2), ylim=(3, -0.1), aspect="equal", title=title)
    ax.set_axis_off()
