"""Pictures for the quizzes."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from helpers.criteria.crashes import explained  # noqa: F401
from helpers.criteria.quizzes import require_range, require_true_labels  # noqa: F401
from helpers.explorer import Slider, explore
from helpers.figures import (
    BLUE,
    GREY,
    INK,
    RED,
    arrow,
    direction,
    figure,
    hyperplane,
    legend,
    plane,
    show,
)


def explore_angle(angle_between: Callable) -> None:
    """Turn and stretch one vector beside a fixed one."""
    fig, ax = figure(size=(5, 4))
    plane(ax, (-3.5, 3.5), (-2.8, 3.5))
    u = np.array([2.0, 0.0])
    arrow(ax, (0, 0), u, r"$\mathbf{u}$", BLUE)

    def draw(turn: float, length: float) -> str:
        v = length * direction(turn)
        arrow(ax, (0, 0), v, r"$\mathbf{v}$", RED)
        angle = np.degrees(angle_between(u, v))
        return f"Inner product: {u @ v:z.2f}. Your angle: {angle:.0f}°."

    explore(
        fig,
        draw,
        "Two arrows from the origin: u along the first axis, and v, which the sliders move.",
        turn=Slider.between("turn v by (°)", -180, 180, 130, step=5),
        length=Slider.between("length of v", 0.5, 2.5, 2.5),
    )


def explore_boundary(boundary_points: Callable) -> None:
    """The line of `w` and `w0`, with the two points that the student's function finds on it."""
    fig, ax = figure(size=(5, 3.7))
    plane(ax, (-4, 4), (-4, 4))

    def draw(w1: float, w2: float, w0: float) -> str:
        w = np.array([w1, w2])
        if not w.any():
            return "With w = 0 there is no line."
        p, q = np.reshape(np.array(boundary_points(w, w0), dtype=float), (2, 2))
        hyperplane(ax, w, w0)
        ax.scatter([p[0], q[0]], [p[1], q[1]], color=BLUE, zorder=3)
        arrow(ax, (p + q) / 2, (p + q) / 2 + w, r"$\mathbf{w}$", RED)
        return f"Your points: ({p[0]:.2f}, {p[1]:.2f}) and ({q[0]:.2f}, {q[1]:.2f})."

    explore(
        fig,
        draw,
        "A line with your two points on it, and the weight vector leaving it at a right angle.",
        w1=Slider.between("w₁", -2, 2, 1, step=0.25),
        w2=Slider.between("w₂", -2, 2, 1.5, step=0.25),
        w0=Slider.between("w₀", -3, 3, -1, step=0.25),
    )


def show_gap() -> None:
    """The distance that quiz 3 asks for."""
    fig, ax = figure(size=(5, 3.8))
    plane(ax, (-3.5, 2.5), (-1, 3.5), ("$x$", "$y$"))
    ax.axhline(0, color=GREY, lw=0.8)
    ax.axvline(0, color=GREY, lw=0.8)
    hyperplane(ax, (0.75, -1), 2, color=BLUE)
    ax.plot([0, -0.96], [0, 1.28], "o--", color=RED)
    ax.plot(0, 2, "s", color=INK)
    ax.text(0.15, 1.8, "$(0, b)$")
    ax.text(0.1, -0.35, "$(0, 0)$")
    ax.text(-0.85, 0.45, "$d$", size=13)
    ax.text(-3.2, 1.3, "$y = ax + b$")
    show(fig, "A rising line passes above the origin. A dashed segment d joins the origin to it.")


def show_clues() -> None:
    """The three points that quiz 4 gives."""
    fig, ax = figure(size=(5, 3.8))
    plane(ax, (-4, 6), (-4.5, 3))
    ax.scatter([-2, 4], [-3, 1], color=INK, marker="x", s=60, label="on the boundary")
    ax.scatter([2], [-3], color=BLUE, marker="s", s=50, label="class −1")
    ax.set_axisbelow(True)
    ax.grid(alpha=0.4)
    ax.legend(loc="upper left")
    show(fig, "Crosses at (-2, -3) and (4, 1) mark the boundary; a square at (2, -3) is class -1.")


def explore_logistic() -> None:
    """One logistic model against the one with w = 1 and b = 0."""
    from scipy.special import expit

    fig, ax = figure()
    x = np.linspace(-8, 8, 200)
    ax.plot(x, expit(x), "--", color=GREY, label="$w = 1$, $b = 0$")
    ax.plot([], [], "-", color=BLUE, label="the sliders' $w$ and $b$")
    ax.axhline(0.5, color=GREY, lw=0.6, ls="-")
    ax.set(xlim=(-8, 8), xlabel="$x$", ylabel=r"$p(y = +1 \mid x)$")
    legend(ax)

    def draw(w: float, b: float) -> str:
        ax.plot(x, expit(w * x + b), "-", color=BLUE)
        return f"At x = 0 the probability is {expit(b):.2f}."

    explore(
        fig,
        draw,
        "An S-shaped curve that the sliders move and stretch, beside a fixed dashed one.",
        w=Slider.between("w", -3, 3, 0.5),
        b=Slider.between("b", -4, 4, -2),
    )


def show_sigmoid(places: ArrayLike) -> None:
    """The sigmoid, with a dot at each of `places`."""
    from scipy.special import expit

    fig, ax = figure(size=(6.4, 3))
    x = np.linspace(-7, 7, 200)
    ax.plot(x, expit(x))
    ax.scatter(places, expit(places), color=INK, zorder=3)
    ax.set(xlabel="$x$", ylabel=r"$\sigma(x)$", xticks=np.arange(-6, 7))
    ax.grid(alpha=0.4)
    show(fig, "The sigmoid rises in an S from 0 on the left to 1 on the right, through (0, 0.5).")


def show_guess(places: ArrayLike, guess: ArrayLike, derivative: Callable | None = None) -> None:
    """The student's sketch, and later their own derivative over it."""
    fig, ax = figure(size=(6.4, 3))
    ax.axhline(0, color=GREY, lw=0.8)
    ax.plot(places, np.ravel(guess), "o--", color=RED, label="your guess")
    alt = "Your guessed slopes."
    if derivative:
        x = np.linspace(-7, 7, 200)
        ax.plot(x, derivative(x), "-", color=BLUE, label="your derivative")
        alt = "Your guessed slopes, and the curve of your derivative."
    ax.set(xlim=(-7, 7), xlabel="$x$", ylabel="slope")
    ax.legend()
    show(fig, alt)
