"""Pictures for 06 Training."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from helpers.criteria.training import require_curves, require_labels  # noqa: F401
from helpers.explorer import Slider, explore
from helpers.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    RED,
    figure,
    fruit_plane,
    grid,
    hyperplane,
    legend,
    plane,
    samples,
    show,
)

CENTRED_AXES = ("width − 7.0 (cm)", "height − 8.3 (cm)")
STEP_SIZES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3)
MAP_LIMITS = ((-1, 11), (-10, 2))  # of w1 and w2, with room for the longest stride
STRAYS = {"none": None, "far, own side": (7.0, 4.0), "far, wrong side": (-6.0, 3.5)}


def _fruit(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    fruit_plane(ax, X, y, (-3.2, 3.2), (-2.6, 4), CENTRED_AXES, s=20)


def roll_downhill(cost: Callable, start: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Where a walker is at each of `times`, if their speed is the downhill slope of `cost(w, b)`.

    `start` and each row of the result hold w and then b. SciPy measures the slope by trial.
    """
    from scipy.integrate import solve_ivp
    from scipy.optimize import approx_fprime

    def height(place: np.ndarray) -> np.ndarray:
        return np.squeeze(cost(place[:-1], place[-1]))

    def velocity(time: float, place: np.ndarray) -> np.ndarray:
        return -approx_fprime(place, height, 1e-6)

    walk = solve_ivp(velocity, (0, times[-1]), start, t_eval=times, rtol=1e-6)
    return walk.y.T


def show_race(X: np.ndarray, y: np.ndarray, start: np.ndarray, costs: dict[str, Callable]) -> None:
    """The mistakes made on the way down each of `costs`, all from the same `start`."""
    fig, ax = figure(size=(6.4, 3.3))
    times = np.linspace(0, 4, 201)
    looks = [(RED, "--"), (BLUE, "-")]
    for (name, cost), (colour, dashes) in zip(costs.items(), looks, strict=False):
        path = roll_downhill(cost, start, times)
        weights, biases = path[:, :-1], path[:, -1:]  # a row for each time
        margins = y * (weights @ X.T + biases)
        ax.plot(times, np.sum(margins < 0, axis=1), color=colour, ls=dashes, label=name)
    ax.set(xlabel="time spent walking", ylabel=f"mistakes among {len(y)} fruit", ylim=(0, len(y)))
    ax.legend(loc="upper right")
    alt = "Under squared error the mistakes stay high for a long time before they fall."
    if len(costs) > 1:
        alt += " Under the log likelihood they fall almost at once."
    show(fig, alt)


def show_pulls() -> None:
    """What one fruit adds to each cost, and the steepness of that, against its margin."""
    from scipy.special import expit

    fig, (left, right) = figure(2, size=(8.8, 3.5))
    m = np.linspace(-6, 6, 241)
    for name, loss, colour, dashes in [
        ("squared error", (1 - expit(m)) ** 2, RED, "--"),
        ("minus the log probability", -np.log(expit(m)), BLUE, "-"),
    ]:
        left.plot(m, loss, color=colour, ls=dashes, label=name)
        right.plot(m, -np.gradient(loss, m), color=colour, ls=dashes)
    left.set(ylabel="one fruit's loss", ylim=(-0.1, 4))
    right.set(ylabel="its pull (downhill slope)")
    for ax in (left, right):
        ax.axvline(0, color=GREY, lw=0.8, ls="-")
        ax.set(xlabel="margin $m$ (negative is wrong)")
    legend(left)
    show(
        fig,
        "For very wrong fruit the squared error levels off and its pull fades to zero. Minus the "
        "log probability keeps rising, and its pull tends to one.",
    )


def explore_steps(X: np.ndarray, y: np.ndarray, log_likelihood: Callable, train: Callable) -> None:
    """The student's trainer on a map of their log likelihood, beside its latest boundary."""
    fig, (left, right) = figure(2, size=(9, 4))
    plane(left, *MAP_LIMITS, ("$w_1$", "$w_2$"))
    w1, w2, weights = grid(left, 37)
    heights = np.reshape([log_likelihood(X, y, w, 0.2) for w in weights], w1.shape)
    levels = [-300, -150, -80, -55, -42, -36]
    contours = left.contour(w1, w2, heights, levels, colors=GREY, linewidths=0.8, linestyles="-")
    left.clabel(contours, fontsize=8)
    left.set_title("log likelihood, sliced at $b = 0.2$")
    _fruit(right, X, y)
    right.legend(loc="upper left")

    paths = {size: [(np.zeros(2), 0.0)] for size in STEP_SIZES}
    for size, path in paths.items():
        for _ in range(40):
            w, b = path[-1]
            path.append(train(X, y, np.array(w), b, size, 1))

    def draw(size: float, steps: int) -> str:
        path = paths[size][: steps + 1]
        trail = np.array([w for w, _ in path])
        w = trail[-1].copy()
        _, b = path[-1]
        left.plot(*trail.T, "o-", color=RED, ms=3, lw=1)
        left.plot(*w, "*", color=INK, ms=12)
        hyperplane(right, w, b)
        height = np.squeeze(log_likelihood(X, y, w, b))
        return f"After step {steps}, the log likelihood is {height:.1f}."

    explore(
        fig,
        draw,
        "A trail of steps climbs from the origin along a ridge of the log likelihood. Beside it "
        "are the fruit, with the boundary for the last step.",
        size=Slider("step size η", STEP_SIZES, 0.01),
        steps=Slider.between("steps", 1, 40, 40, step=1),
    )


def show_stages(X: np.ndarray, y: np.ndarray, stages: dict[int, tuple]) -> None:
    """The band of doubt of each `(w, b)` in `stages`, whose keys are numbers of steps."""
    from scipy.special import expit

    fig, axes = figure(len(stages), size=(9, 3.6), sharey=True)
    for ax, (steps, (w, b)) in zip(axes, stages.items(), strict=True):
        _fruit(ax, X, y)
        x1, x2, points = grid(ax, 120)
        p = expit(points @ w + b).reshape(x1.shape)
        ax.contourf(x1, x2, p, [0.05, 0.95], colors=["#dddddd"])
        hyperplane(ax, w, b, linewidth=1)
        ax.set_title(f"{steps:,} steps: length of w is {np.linalg.norm(w):.1f}")
        ax.label_outer()
    axes[0].legend(loc="upper left")
    show(fig, "A line separates the fruit at every stage, and the grey band round it narrows.")


def clouds(
    correlation: float, spread: float, count: int, strays: str
) -> tuple[np.ndarray, np.ndarray]:
    """150 points of class -1, and `count` of class +1 that are `spread` times as scattered."""
    rng = np.random.default_rng(3)
    shape = np.linalg.cholesky([[1, correlation], [correlation, 1]]).T

    def blob(n: int) -> np.ndarray:
        """Exactly round and centred, so that what moves a boundary is a slider and not luck."""
        points = rng.standard_normal((n, 2))
        points -= points.mean(axis=0)
        covariance = points.T @ points / n
        chance_shape = np.linalg.cholesky(covariance)
        return points @ np.linalg.inv(chance_shape).T

    negatives = blob(150) @ shape - (1.2, 0)
    positives = spread * blob(count) @ shape + (1.2, 0)
    X = np.r_[negatives, positives]
    if STRAYS[strays] is not None:
        X = np.r_[X, 0.3 * blob(15) + STRAYS[strays]]
    return X, np.where(np.arange(len(X)) < 150, -1, 1)


def three_boundaries(X: np.ndarray, y: np.ndarray) -> list[tuple[np.ndarray, float]]:
    """`(w, b)` for template matching, Fisher's discriminant and logistic regression."""
    from sklearn import config_context
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression

    found = []
    with config_context(assume_finite=True, skip_parameter_validation=True):  # for quick sliders
        for shrinkage in (1.0, None):  # full shrinkage treats the clouds as round, as templates do
            model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(X, y)
            # scikit-learn favours the larger class. Undo that, to cut midway between the means.
            log_priors = np.log(model.priors_)
            favour = log_priors[1] - log_priors[0]
            found.append((model.coef_[0], model.intercept_[0] - favour))
        model = LogisticRegression(C=1e9).fit(X, y)
        found.append((model.coef_[0], model.intercept_[0]))
    return found


def explore_clouds() -> None:
    """Three ways to place a line between two clouds whose shapes the sliders set."""
    fig, ax = figure(size=(7.6, 3.4))
    plane(ax, (-7.5, 8.5), (-5, 5))
    looks: list[dict] = [
        {"label": "templates", "color": RED, "linestyle": ":", "zorder": 3},
        {"label": "Fisher", "color": GREEN, "linestyle": "--", "linewidth": 3},
        {"label": "logistic", "color": INK, "linestyle": "-", "linewidth": 1.5},
    ]
    samples(ax, np.empty((0, 2)), np.empty(0))
    for look in looks:
        ax.plot([], [], **look)
    legend(ax, columns=1, place="outside right center")

    def draw(correlation: float, spread: float, count: int, strays: str) -> str:
        X, y = clouds(correlation, spread, count, strays)
        samples(ax, X, y, s=14, linewidths=0.3, zorder=1)
        tally = []
        for look, (w, b) in zip(looks, three_boundaries(X, y), strict=True):
            hyperplane(ax, w, b, **look)
            margins = y * (X @ w + b)
            tally.append(f"{look['label']} {np.sum(margins < 0)}")
        return f"Mistakes among {len(y)} points: {', '.join(tally)}."

    explore(
        fig,
        draw,
        "Two slanting clouds. Template matching cuts across them with a vertical line, while "
        "Fisher's line and logistic regression's lean with the clouds.",
        correlation=Slider.between("correlation", 0, 0.8, 0.8, step=0.2),
        spread=Slider("spread of +1", (0.3, 0.5, 1, 1.5), 1),
        count=Slider("size of +1", (10, 30, 75, 150), 150),
        strays=Slider("15 strays of +1", tuple(STRAYS), "none"),
    )
