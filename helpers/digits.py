"""Pictures of handwritten digits, and of what a classifier makes of them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from helpers.criteria.crashes import explained  # noqa: F401
from helpers.explorer import Slider, explore
from helpers.figures import BLUE, GREY, INK, RED, digit_page, figure, show

SIDE = 8


def ink(ax: Axes, x: np.ndarray) -> None:
    """Draw 64 pixel values, from 0 for paper to 1 for ink."""
    ax.imshow(np.reshape(x, (SIDE, SIDE)), cmap="gray_r", vmin=0, vmax=1)


def signed(ax: Axes, image: np.ndarray, limit: float) -> AxesImage:
    """Draw an image of signed values. All but the faintest negative pixels carry a minus sign."""
    rows, columns = np.nonzero(image < -0.15 * limit)
    drawn = ax.imshow(image, cmap="RdBu_r", vmin=-1.3 * limit, vmax=1.3 * limit)
    ax.scatter(columns, rows, marker="_", color=INK, s=22, linewidths=1)
    return drawn


def frame(ax: Axes, title: str = "") -> None:
    """Set up Axes for one image."""
    ax.set(xticks=[], yticks=[], xlim=(-0.6, SIDE - 0.4), ylim=(SIDE - 0.4, -0.6))
    ax.set(aspect="equal", title=title)
    ax.spines[:].set(visible=True, color=GREY)


def show_examples(X: np.ndarray, y: np.ndarray, each: int = 4) -> None:
    """A few images of each digit, one digit to a column."""
    fig, ax = figure(size=(7.5, 3.4))
    digit_page(ax, X.reshape(-1, SIDE, SIDE), y, each)
    ax.set(xlabel="label", yticks=[])
    ax.set_xticks(np.arange(10) * (SIDE + 2) + 4.5, list("0123456789"))
    ax.spines[:].set_visible(False)
    show(fig, f"{each} coarse grey images of each digit from 0 to 9, in varied handwriting.")


def show_learning(steps: Sequence[int], losses: ArrayLike, accuracies: ArrayLike) -> None:
    """Loss and accuracy against steps. Each has two columns: training set and test set."""
    fig, axes = figure(2, size=(9, 3.3))
    names = ("mean log loss", "accuracy (%)")
    for ax, values, name in zip(axes, (losses, accuracies), names, strict=True):
        training, test = np.transpose(values)
        ax.plot(steps, training, "s-", label="training set")
        ax.plot(steps, test, "o--", label="test set")
        ax.set(xscale="log", xlabel="steps", ylabel=name)
        ax.set_xticks(steps, [str(step) for step in steps])
        ax.minorticks_off()
    axes[0].legend()
    show(fig, "The loss falls and the accuracy rises, quickly at first, on both sets of images.")


def show_confusion(counts: ArrayLike) -> None:
    """A confusion matrix, with the empty cells left blank."""
    counts = np.asarray(counts)
    fig, ax = figure(size=(4.8, 4.6))
    ax.imshow(np.sqrt(counts), cmap="Blues")  # the root keeps a count of 1 visible
    for (row, column), count in np.ndenumerate(counts):
        if count:
            colour = "white" if count > counts.max() / 2 else INK
            ax.text(column, row, f"{count:g}", ha="center", va="center", color=colour)
    ax.set(xticks=range(10), yticks=range(10), xlabel="predicted digit", ylabel="true digit")
    show(fig, "A ten by ten table with large counts on its diagonal and a few small ones off it.")


def explore_mistakes(X: np.ndarray, y: np.ndarray, P: np.ndarray, order: ArrayLike) -> None:
    """Browse the images that `order` lists, beside their probabilities `P` (N, 10)."""
    indices = np.asarray(order, dtype=int)
    if not indices.size:
        print("There are no mistakes to show.")
        return
    fig, (picture, bars) = figure(2, size=(7.5, 3), width_ratios=[1, 2])
    frame(picture)
    bars.set(xlim=(-0.6, 9.6), ylim=(0, 1.1), xticks=range(10))
    bars.set(xlabel="digit", ylabel="probability")

    def draw(rank: int) -> str:
        i = indices[rank - 1]
        truth, guess = y[i], P[i].argmax()
        ink(picture, X[i])
        colours = [GREY] * 10
        colours[guess] = RED
        colours[truth] = BLUE
        bars.bar(range(10), P[i], color=colours)
        for k, word in ((truth, "label"), (guess, "guess")):
            bars.text(k, P[i, k] + 0.03, word, ha="center")
        return (
            f"Labelled {truth} and read as {guess}, with probability {P[i, guess]:.2f}. "
            f"The label got {P[i, truth]:.2f}."
        )

    explore(
        fig,
        draw,
        "A misread digit, beside a bar chart of the ten probabilities that the model gave it.",
        rank=Slider.between("mistake number", 1, len(indices), 1, step=1),
    )


def show_weights(images: ArrayLike) -> None:
    """Ten weight images (10, 8, 8), on one scale."""
    images = np.asarray(images)
    fig, axes = figure(5, 2, size=(9, 3.9))
    for k, ax in enumerate(axes.flat):
        drawn = signed(ax, images[k], np.abs(images).max())
        frame(ax, str(k))
    fig.colorbar(drawn, ax=axes, label="weight", shrink=0.8)
    show(fig, "Ten maps of weights. That of 0 is a positive ring around a negative centre.")


def show_change(x: np.ndarray, change: np.ndarray, before: int, after: int) -> None:
    """An image, a change to it, and their sum."""
    fig, axes = figure(3, size=(8, 2.7))
    ink(axes[0], x)
    drawn = signed(axes[1], np.reshape(change, (SIDE, SIDE)), np.abs(change).max())
    ink(axes[2], x + change)
    titles = (f"read as {before}", "the change", f"read as {after}")
    for ax, title in zip(axes, titles, strict=True):
        frame(ax, title)
    fig.colorbar(drawn, ax=axes[1], label="ink added", shrink=0.8)
    show(fig, f"A digit read as {before}, a faint change, and a similar digit read as {after}.")
