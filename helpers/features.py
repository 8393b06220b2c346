"""Pictures for 01 Data and features, and the simple classifier that it experiments with."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.patches import Rectangle

from helpers import data
from helpers.explorer import Slider, explore
from helpers.figures import (
    GREY,
    INK,
    RED,
    figure,
    fruit_plane,
    legend,
    picture,
    plane,
    regions,
    samples,
    show,
)

PER_CENTIMETRE = {"metres": 0.01, "inches": 1 / 2.54, "centimetres": 1, "millimetres": 10}


def nearest_neighbour(X_train: np.ndarray, y_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """For each row of `X_new` (M, d), the label of the closest row of `X_train` (N, d)."""
    from scipy.spatial.distance import cdist

    distances = cdist(X_new, X_train)  # (M, N)
    return np.asarray(y_train)[distances.argmin(axis=1)]


def show_images(images: Sequence[np.ndarray] | np.ndarray, titles: Sequence[str], alt: str) -> None:
    """A row of digits, each under its title."""
    width = min(2.2 * len(images), 9)
    height = 2.2 if len(images) < 5 else 1.2
    fig, axes = figure(len(images), size=(width, height))
    for ax, image, title in zip(axes, images, titles, strict=True):
        picture(ax, image, title)
    show(fig, alt)


def show_pixels(image: np.ndarray) -> None:
    """One image with its numbers written on it."""
    fig, ax = figure(size=(3.8, 3.8))
    picture(ax, image)
    ax.set(xlabel="column", ylabel="row", xticks=range(8), yticks=range(8))
    for (row, column), ink in np.ndenumerate(image):
        colour = "white" if ink > 8 else "black"
        ax.text(column, row, f"{ink:g}", color=colour, ha="center", va="center")
    show(fig, "A three on a grid of 8 by 8 cells, each holding a number from 0 (white) to 16.")


def explore_vector(images: np.ndarray, flatten: Callable) -> None:
    """An image beside the vector that the student's function makes of it."""
    vectors = np.asarray(flatten(images[:30]))
    fig, (left, right) = figure(2, size=(9, 3), width_ratios=[1, 2.6])
    left.set(xlim=(-0.5, 7.5), ylim=(7.5, -0.5), xlabel="column", ylabel="row", aspect="equal")
    right.set(xlim=(-1, 64), ylim=(-0.7, 17), xticks=range(0, 64, 8), yticks=range(0, 17, 4))
    right.set(xlabel="position in the vector", ylabel="ink")
    right.vlines(np.arange(7.5, 63, 8), -0.7, 17, color=GREY, lw=0.6, ls=":")

    def draw(sample: int, position: int) -> str:
        row, column = divmod(position, 8)
        ink = vectors[sample, position]
        left.imshow(images[sample], cmap="gray_r", vmin=0, vmax=16)
        left.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, ec=RED, lw=3))
        right.vlines(range(64), 0, vectors[sample], color=INK, lw=4)
        right.plot(position, ink, "s", ms=10, mfc="none", mec=RED, mew=2.5)
        return f"Position {position} holds row {row}, column {column}. Its ink is {ink:g}."

    explore(
        fig,
        draw,
        "A digit beside a bar chart of its 64 values. One pixel is boxed in both.",
        sample=Slider.between("image", 0, 29, 3, step=1),
        position=Slider.between("position", 0, 63, 27, step=1),
    )


def show_two_pixels(images: np.ndarray, labels: np.ndarray) -> None:
    """Noughts and ones as points, on two of their 64 axes."""
    pixels = {"A": (4, 4), "B": (3, 6)}
    fig, (*panels, ax) = figure(3, size=(8.5, 3.6), width_ratios=[1, 1, 2.2])
    for digit, panel in enumerate(panels):
        image = images[labels == digit][0]
        picture(panel, image)
        for name, (row, column) in pixels.items():
            panel.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, ec=RED, lw=2))
            colour = "white" if image[row, column] > 8 else "black"
            panel.text(column, row, name, color=colour, ha="center", va="center")
    points = np.column_stack([images[labels < 2, row, column] for row, column in pixels.values()])
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, points.shape)  # or they would coincide
    plane(ax, (-1, 17), (-1, 17), ("ink in pixel A", "ink in pixel B"))
    ax.set(xticks=range(0, 17, 4), yticks=range(0, 17, 4))
    samples(ax, points + jitter, labels[labels < 2], ("digit 0", "digit 1"), s=14)
    ax.legend(loc="upper right")
    show(fig, "On axes of two pixels, noughts gather along the left edge and ones at lower right.")


def show_fruit(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> None:
    """The fruit as points, with a `new` one (2,) whose label is unknown."""
    fig, ax = figure(size=(5, 4.2))
    fruit_plane(ax, X, y)
    ax.scatter(new[0], new[1], marker="*", s=170, color=INK, label="new fruit", zorder=4)
    ax.legend(loc="upper left")
    show(fig, "Lemons form a rising band above a band of oranges. A star lies among the lemons.")


def show_memory(X: np.ndarray, y: np.ndarray) -> None:
    """What the nearest neighbour would answer at every point of the plane."""
    fig, ax = figure(size=(5, 4.6))
    fruit_plane(ax, X, y, (4.2, 10.4), (5.9, 12.3), s=20)
    regions(ax, lambda points: nearest_neighbour(X, y, points), steps=300)
    legend(ax)
    show(fig, "A ragged border winds between overlapping fruit, with pockets around stray ones.")


def explore_units(X: np.ndarray, y: np.ndarray) -> None:
    """The nearest neighbour's answers when only the unit of height changes."""
    X_new, y_new = data.fruit(100, 100, seed=3)
    fig, ax = figure(size=(5, 4.4))
    fruit_plane(ax, X, y)
    legend(ax)

    def draw(unit: str) -> str:
        factors = np.array([1, PER_CENTIMETRE[unit]])

        def classify(points: np.ndarray) -> np.ndarray:
            return nearest_neighbour(X * factors, y, points * factors)

        regions(ax, classify, steps=140)
        right = np.count_nonzero(classify(X_new) == y_new)
        return f"With height in {unit}, it is right on {right} of {len(y_new)} new fruit."

    explore(
        fig,
        draw,
        "The fruit, over regions that turn into stripes when height is in metres or millimetres.",
        unit=Slider("height given in", list(PER_CENTIMETRE), "metres"),
    )
