"""Pictures for 07 Losses, and the best line under each of three losses."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.criteria.losses import (  # noqa: F401
    curves_near,
    require_drop,
    require_labels,
    require_range,
    slip_in,
)
from helpers.data import fruit
from helpers.explorer import Slider, explore
from helpers.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    figure,
    fruit_plane,
    hyperplane,
    legend,
    samples,
    show,
)

LOSSES = ("log", "hinge", "squared")


def crate() -> tuple[np.ndarray, np.ndarray]:
    """40 simulated fruit that no line separates: `X` (40, 2) in cm, and `y` (40,)."""
    return fruit(20, 20, noise=0.35, seed=1)


def best_line(loss: str, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """The `w` (d,) and `b` with the least total "log", "hinge" or "squared" loss."""
    from scipy.optimize import linprog
    from sklearn.linear_model import LogisticRegression

    centre = X.mean(axis=0)  # the optimisers are quicker on centred data
    signed = y[:, None] * np.c_[X - centre, np.ones(len(y))]  # times (w, b), these give the margins
    N, size = signed.shape
    if loss == "log":
        model = LogisticRegression(C=1e10, solver="newton-cholesky", tol=1e-8).fit(X - centre, y)
        theta = np.append(model.coef_, model.intercept_)
    elif loss == "hinge":
        # A linear programme. Each sample buys whatever its margin lacks, and we minimise the bill.
        prices = np.r_[np.zeros(size), np.ones(N)]  # w and b are free, and what is bought costs 1
        limits = [(None, None)] * size + [(0, None)] * N
        topped_up = np.c_[signed, np.eye(N)]  # each margin plus its purchase must reach 1
        cheapest = linprog(prices, A_ub=-topped_up, b_ub=-np.ones(N), bounds=limits)
        theta = cheapest.x[:size]
    elif loss == "squared":
        theta = np.linalg.lstsq(signed, np.ones(N))[0]
    else:
        raise ValueError(f"The loss must be one of {LOSSES}, not {loss!r}.")
    w, b = theta[:-1], theta[-1]
    return w, b - w @ centre


def show_margins(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> None:
    """The fruit in the plane, then along a line by score, then by margin."""
    fig, axes = figure(2, 2, size=(9.4, 3.9), width_ratios=(1, 1.35))
    for ax in axes[:, 0]:
        ax.remove()
    left = fig.add_subplot(axes[0, 1].get_gridspec()[:, 0])
    fruit_plane(left, X, y)
    hyperplane(left, w, b)
    legend(left)
    scores = X @ w + b
    rows = y + np.linspace(-0.5, 0.5, len(y))  # spread out, so that no marker hides another
    reach = 1.1 * np.abs(scores).max()
    for ax, values, name in [
        (axes[0, 1], scores, "score $s$"),
        (axes[1, 1], y * scores, "margin $m$"),
    ]:
        samples(ax, np.c_[values, rows], y)
        ax.axvline(0, color=INK, lw=1)
        ax.set(xlim=(-reach, reach), ylim=(-2, 2), xlabel=name)
        ax.set_yticks([-1, 1], ["lemons", "oranges"])
    axes[1, 1].axvspan(-reach, 0, color=GREY, alpha=0.15, lw=0)
    axes[1, 1].text(-0.95 * reach, 0, "mistakes", va="center")
    show(
        fig,
        "Fruit on both sides of a line. By score, lemons lie mostly left of zero and oranges "
        "right. By margin, both lie to the right, apart from a few mistakes just left of zero.",
    )


def show_shares(margins: np.ndarray, log_loss: Callable) -> None:
    """What each fruit pays, from the smallest margin to the largest."""
    fig, ax = figure(size=(7, 3.2))
    margins = np.sort(margins)
    place = np.arange(1, len(margins) + 1)
    paid = np.asarray(log_loss(margins))
    wrong = margins < 0
    ax.bar(place[wrong], paid[wrong], color=PURPLE, hatch="///", label="classified wrongly")
    ax.bar(place[~wrong], paid[~wrong], color=GREEN, label="classified rightly")
    ax.set(xlabel="fruit, from the smallest margin to the largest", ylabel="log loss")
    ax.legend()
    show(fig, "A bar for each fruit. A few mistakes have tall bars; the rest dwindle to nothing.")


def explore_outlier(X: np.ndarray, y: np.ndarray) -> None:
    """Add one fruit anywhere, and refit the line under each loss."""
    fig, axes = figure(3, size=(9.2, 3.75), sharey=True)
    for ax, loss in zip(axes, LOSSES, strict=True):
        fruit_plane(ax, X, y, (2, 17), (1, 15), s=16)
        ax.set_title(f"{loss} loss")
        ax.label_outer()
        hyperplane(ax, *best_line(loss, X, y), color=GREY, linestyle="--", lw=3)
    axes[0].plot([], [], "--", color=GREY, lw=3, label="line without the star")
    axes[0].plot([], [], "-", color=INK, lw=1.2, label="line with the star")
    legend(axes[0], columns=4)

    def draw(width: float, height: float, label: str) -> str:
        if label == "orange":
            sign, colour = 1, ORANGE
        else:
            sign, colour = -1, BLUE
        counts = []
        for ax, loss in zip(axes, LOSSES, strict=True):
            w, b = best_line(loss, np.r_[X, [[width, height]]], np.r_[y, sign])
            hyperplane(ax, w, b, lw=1.2)
            ax.plot(width, height, "*", color=colour, mec=INK, ms=15, zorder=4)
            margins = y * (X @ w + b)
            counts.append(f"{loss} {np.sum(margins < 0)}")
        return f"The star is labelled {label}. Mistakes on the other fruit: {', '.join(counts)}."

    explore(
        fig,
        draw,
        "Three copies of the fruit, one for each loss, with an extra fruit shown as a star. "
        "Each has the best line without the star and the best line with it.",
        width=Slider.between("width (cm)", 3, 16, 16, step=0.5),
        height=Slider.between("height (cm)", 2, 14, 2, step=0.5),
        label=Slider("label", ["orange", "lemon"], "orange"),
    )


def show_best_scores(squared: Any, log: Any) -> None:
    """The score that each loss prefers. `squared` and `log` are SymPy expressions in p."""
    from sympy import lambdify, sympify

    fig, ax = figure(size=(6.4, 3.8))
    p = np.linspace(0.02, 0.98, 97)
    ax.axhline(0, color=GREY, lw=0.6, ls="-")
    ax.plot([0, 0.5, np.nan, 0.5, 1], [-1, -1, np.nan, 1, 1], ":", color=INK, label="hinge loss")
    for name, answer, style, colour in [
        ("squared", squared, "--", PURPLE),
        ("log", log, "-", GREEN),
    ]:
        formula = sympify(answer)
        symbols = list(formula.free_symbols) or ["p"]  # a constant answer has none
        curve = lambdify(symbols, formula)
        with np.errstate(all="ignore"):
            scores = np.broadcast_to(np.real(curve(p)), p.shape)
        ax.plot(p, scores, style, color=colour, label=f"{name} loss (yours)")
    ax.set(xlabel="share of oranges $p$", ylabel="best score $s^*$", ylim=(-4, 4))
    ax.legend(loc="upper left")
    show(
        fig, "Best score against the share of oranges: a step for the hinge loss, and your curves."
    )
