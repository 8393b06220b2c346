"""Data and pictures for 08 Feature transforms. All the data are simulated."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers import checks
from helpers.explorer import Slider, explore, slider
from helpers.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    figure,
    grid,
    legend,
    plane,
    samples,
    show,
)

Data = tuple[np.ndarray, np.ndarray]  # X (N, 2), and y (N,) of -1 and +1


def circles(centre: Sequence[float] = (0, 0), size: float = 1, n: int = 160, seed: int = 0) -> Data:
    """A ring of class +1 and radius `size`, inside a ring of class -1 that is twice as wide."""
    rng = np.random.default_rng(seed)
    y = rng.choice([-1, 1], n)
    radius = size * (np.where(y == 1, 1, 2) + rng.uniform(-0.2, 0.2, n))
    angle = rng.uniform(0, 2 * np.pi, n)
    return np.add(centre, radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]), y


def xor(n: int = 120, seed: int = 0) -> Data:
    """Four patches round the corners (±1, ±1), with class +1 at top left and bottom right."""
    rng = np.random.default_rng(seed)
    corner = rng.integers(4, size=n)
    X = np.array([[-1, 1], [1, -1], [1, 1], [-1, -1]])[corner] + rng.uniform(-0.5, 0.5, (n, 2))
    return X, np.array([1, 1, -1, -1])[corner]


def frontier(x1: np.ndarray) -> np.ndarray:
    """The height at which the two classes of `wave` are equally likely."""
    return 0.7 * np.sin(3.6 * x1 + 0.8)


def wave(n: int, seed: int) -> Data:
    """Points in a square. Class +1 is likelier above a wavy line; near it, chance plays a part."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n, 2))
    return X, np.where(X[:, 1] + 0.3 * rng.standard_normal(n) > frontier(X[:, 0]), 1, -1)


def fit(features: np.ndarray, y: np.ndarray) -> Any:
    """scikit-learn's logistic regression on `features` (N, M), with no bias of its own.

    A very slight penalty on the weights keeps them finite when the classes can be separated.
    """
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=1e6, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    with warnings.catch_warnings(action="ignore"):  # repeated columns make it try another solver
        return model.fit(features, y)


def separable(features: np.ndarray, y: np.ndarray) -> bool:
    """Whether some weights, with no bias, give every row of `features` a positive margin."""
    from scipy.optimize import linprog

    # New axes that span the same columns change nothing, and spare the solver awkward scales.
    sizes = np.abs(features).max(axis=0)
    axes, lengths, _ = np.linalg.svd(features / np.where(sizes, sizes, 1), full_matrices=False)
    signed = y[:, None] * axes[:, lengths > 1e-10 * lengths[0]]
    lengths = np.linalg.norm(signed, axis=1, keepdims=True)
    if not (lengths.all() and features.any(axis=1).all()):
        return False  # a row of zeros scores 0 whatever the weights
    # If all margins can be positive, then scaling the weights makes them all at least 1.
    found = linprog(
        np.zeros(signed.shape[1]), -signed / lengths, -np.ones(len(y)), bounds=(None, None)
    )
    return bool(found.success)


def require_separation(
    phi: Callable, X: np.ndarray, y: np.ndarray, advice: str, lenient: bool = False
) -> int:
    """For the checks: require that the map `phi` separates the data, and count its features.

    A `lenient` check supplies a bias, and does not mind if rows depend on each other.
    """
    features = checks.numbers(phi(X), (len(X), None))
    checks.that(1 <= features.shape[1] <= 30, "The map should make from 1 to 30 features.")
    if lenient or not separable(features, y):
        checks.that(separable(np.c_[features, np.ones(len(X))], y), advice)
        checks.that(
            lenient,
            "These features need a bias, and equation 20 adds none. Include a column of ones.",
        )
    else:
        alone = checks.numbers(phi(X[:1]), (1, None))
        checks.that(
            alone.size == features.shape[1] and np.allclose(alone, features[0]),
            "A sample's features change with the other samples. A map must treat each on its own.",
        )
    return features.shape[1]


def show_widths(widths: np.ndarray, low: float, high: float) -> None:
    """Oranges along a line, and the same oranges on a parabola."""
    fig, (left, right) = figure(2, size=(9, 3.6))
    y = np.where((low < widths) & (widths < high), 1, -1)
    samples(left, np.c_[widths, 0 * widths], y, ("rejected (−1)", "packed (+1)"))
    left.set(xlabel="$x$ (cm)", yticks=[], title="one feature")
    left.spines["left"].set_visible(False)
    left.legend(loc="upper center", ncols=2)
    x = np.linspace(widths.min() - 0.1, widths.max() + 0.1)
    right.plot(x, x**2, "-", color=GREY, lw=0.8)
    right.axline((low, low**2), (high, high**2), color=INK, lw=1.5)
    samples(right, np.c_[widths, widths**2], y)
    right.set(xlabel="$x$ (cm)", ylabel="$x^2$ (cm²)", title="two features")
    show(
        fig,
        "On a line, packed oranges lie between two groups of rejected ones. "
        "Lifted on to a parabola, the packed ones lie below a straight line and the rest above.",
    )


def show_fits(phi: Callable, *datasets: Data, alt: str) -> None:
    """Train on the features `phi(X)` of each data set, and draw the regions in the plane of X."""
    fig, axes = figure(len(datasets), size=(max(3.3 * len(datasets), 4), 4.2), squeeze=False)
    for ax, (X, y) in zip(axes[0], datasets, strict=True):
        middle, reach = (X.max(axis=0) + X.min(axis=0)) / 2, 0.58 * np.ptp(X, axis=0).max()
        plane(ax, *((value - reach, value + reach) for value in middle))
        samples(ax, X, y, s=18)
        features = phi(X)
        model = fit(features, y)
        x1, x2, points = grid(ax, 70)
        _shade(ax, x1, x2, model.decision_function(phi(points)))
        ax.set_title(f"{np.sum(model.predict(features) != y)} of {len(y)} wrong")
    legend(axes[0, 0], 3)
    show(fig, alt)


def explore_lift(X: np.ndarray, y: np.ndarray) -> None:
    """Raise each point by its distance from the origin, and cut with a level plane."""
    fig, (flat, above) = figure(2, size=(9, 4.2), width_ratios=(1.3, 1))
    flat.remove()
    space = fig.add_subplot(above.get_gridspec()[0], projection="3d", computed_zorder=False)
    space.set(
        xlim=(-2.5, 2.5), ylim=(-2.5, 2.5), zlim=(0, 2.5), xticks=[-2, 0, 2], yticks=[-2, 0, 2]
    )
    space.set(xlabel="$x_1$", ylabel="$x_2$", zlabel="height", zticks=[0, 1, 2])
    space.view_init(elev=11, azim=-55)
    space.set_box_aspect((1, 1, 0.9), zoom=1.08)
    plane(above, (-2.6, 2.6), (-2.6, 2.6))
    above.set_title("seen from above")
    samples(above, X, y, s=18)
    legend(above, 3)
    distance, turn = np.linalg.norm(X, axis=1), np.linspace(0, 2 * np.pi, 80)
    edge = np.array([[-2.5, 2.5], [-2.5, 2.5]])

    def draw(lift: float, cut: float) -> str:
        height = lift * distance
        for label, marker, colour in [(-1, "s", BLUE), (1, "o", ORANGE)]:
            for side, order in [(height <= cut, 1), (height > cut, 3)]:
                chosen = side & (y == label)
                space.plot(*X[chosen].T, height[chosen], marker, color=colour, ms=4, mec=INK,
                           mew=0.4, zorder=order)  # fmt: skip
        space.plot_surface(edge, edge.T, np.full((2, 2), cut), color=GREY, alpha=0.3, zorder=2)
        if lift:
            above.plot(cut / lift * np.cos(turn), cut / lift * np.sin(turn), "-", color=INK)
        wrong = np.sum((height <= cut) != (y == 1))
        return f"With class +1 below the plane, {wrong} of the {len(y)} points are wrong."

    explore(
        fig,
        draw,
        "The two rings in three dimensions, the outer one raised higher, with a level plane "
        "between them. Seen from above, the cut is a circle between the rings.",
        lift=slider("lift", 0, 1, 1, step=0.05),
        cut=slider("height of plane", 0.1, 2.4, 1.5),
    )


def explore_degree(polynomial_features: Callable, train: Data, validation: Data, top: int) -> None:
    """The boundary of each degree from 1 to `top`, beside its error on both sets."""
    fig, (ax, curves) = figure(2, size=(9, 4.2))
    plane(ax, (-1, 1), (-1, 1))
    samples(ax, *train, s=22)
    x1, x2, points = grid(ax, 70)
    ax.plot(x1[0], frontier(x1[0]), ":", color=INK, lw=1.5, label="true boundary")
    legend(ax, 3)
    degrees, scores, errors = range(1, top + 1), {}, {}
    for k in degrees:
        model = fit(polynomial_features(train[0], k), train[1])
        scores[k] = model.decision_function(polynomial_features(points, k))
        errors[k] = [
            100 - 100 * model.score(polynomial_features(X, k), y) for X, y in (train, validation)
        ]
    seen, unseen = np.transpose(list(errors.values()))
    curves.plot(degrees, seen, "v--", color=GREY, label="training set")
    curves.plot(degrees, unseen, "D-", color=GREEN, label="validation set")
    curves.set(xlabel="degree", ylabel="error rate (%)", xticks=degrees, ylim=(-1, 26))
    curves.legend(loc="upper center", ncols=2)

    def draw(degree: int) -> str:
        _shade(ax, x1, x2, scores[degree])
        curves.plot([degree] * 2, errors[degree], "o", ms=14, mfc="none", mec=INK)
        return "Error: {:.0f}% in training, {:.0f}% in validation.".format(*errors[degree])

    explore(
        fig,
        draw,
        "The regions that a polynomial learns, beside error against degree. The training error "
        "falls to zero, while the validation error falls and then rises.",
        degree=Slider("degree", degrees, top),
    )


def _shade(ax: Axes, x1: np.ndarray, x2: np.ndarray, scores: np.ndarray) -> None:
    """Tint the two regions, and draw the curve on which the score is zero."""
    scores, reach = scores.reshape(x1.shape), np.abs(scores).max() + 1
    ax.contourf(x1, x2, scores, [-reach, 0, reach], colors=[BLUE, ORANGE], alpha=0.2, zorder=0)
    if scores.min() < 0 < scores.max():
        ax.contour(x1, x2, scores, [0], colors=INK, linewidths=1.3, linestyles="-")
