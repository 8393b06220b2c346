"""The criteria for the plot in 07 Losses."""

import re
from collections.abc import Callable

import numpy as np

from helpers import checks
from helpers.checks.plots import Curve, Plot

WORDS = {  # what clearly names each loss in a legend
    "zero-one": r"zero.{0,3}one|\b0 ?[-–/] ?1\b|\{01\}",
    "log": r"\blog|entropy",
    "hinge": "hinge",
    "squared": "squar|quadratic",
}
SLIPS: dict[str, dict[str, Callable]] = {  # the curves that are drawn by mistake for each loss
    "zero-one": {
        "The zero-one loss is reversed: it charges the margins that are right.": lambda m: m > 0,
        "The zero-one loss steps at 1. Which margins are mistakes?": lambda m: m < 1,
    },
    "log": {
        "The log loss is mirrored. It should fall as the margin grows.": lambda m: _soft(m),
        "That is the log likelihood. The log loss is its negative.": lambda m: -_soft(-m),
        "The log loss is to base 2. Use the natural logarithm.": lambda m: _soft(-m) / np.log(2),
        "The log loss is to base 10. Use the natural logarithm.": lambda m: _soft(-m) / np.log(10),
    },
    "hinge": {
        "The hinge has its corner at 0, as the perceptron's loss has.": lambda m: (-m).clip(0),
        "The hinge is mirrored. It should fall as the margin grows.": lambda m: (1 + m).clip(0),
        "The hinge has no floor, so it goes below zero.": lambda m: 1 - m,
    },
    "squared": {
        "The squared loss is centred on 0. At which margin should it vanish?": lambda m: m**2,
        "The squared loss squares the margin alone. Check its brackets.": lambda m: 1 - m**2,
        "The squared loss is a squared hinge. It should rise again.": lambda m: (
            (1 - m).clip(0) ** 2
        ),
        "That squared error is on the probability. This one is on the score.": (
            lambda m: 1 / (1 + np.exp(m)) ** 2
        ),
    },
}


def curves_near(plot: Plot, table: list[float]) -> list[Curve]:
    """The curves that keep close to `table`, of values at margins -2 to 3."""
    sharpest_bend = np.nanmax(np.abs(np.diff(table, 2)))
    sag = sharpest_bend / 8  # how far a curve hangs below its chords
    slack = 0.02 + 1.1 * sag
    found = []
    for curve in plot.curves:
        chords = np.interp(curve.x, range(-2, 4), table, left=np.nan, right=np.nan)
        strays = np.any(np.abs(curve.y - chords) > slack)
        vertical = np.ptp(curve.x) == 0
        if not strays and not vertical:
            found.append(curve)
    return found


def slip_in(plot: Plot, name: str) -> str:
    """What is wrong, if the plot holds a curve that is often drawn in place of this loss."""
    for message, wrong in SLIPS[name].items():
        for curve in plot.curves:
            if _named(curve) and name not in _named(curve):  # it is meant for another loss
                continue
            away = ~np.isin(curve.x.round(9), (0, 1))  # a step may take either value at its edge
            if np.ptp(curve.y) > 0 and Curve(curve.x[away], curve.y[away], "").follows(wrong):
                return message
    return ""


def require_drop(curves: list[Curve]) -> None:
    """The zero-one loss's points may be right, and the line that joins them wrong."""

    def strays(curve: Curve) -> bool:
        x, y = curve.corners[:: 1 if curve.x[0] < curve.x[-1] else -1].T
        heights = np.interp([-0.9, 0.9], x, y, left=np.nan, right=np.nan)
        return curve.joined and bool(np.any(np.abs(heights - [1, 0]) > 0.25))

    checks.that(
        not all(map(strays, curves)),
        "As drawn, the zero-one loss does not drop at m = 0. Check its threshold, the number of "
        "points, and the `where` of `ax.step`.",
    )


def require_range(plot: Plot, curves: list[Curve]) -> None:
    """Between them, `curves` must run from -2 to 3 or nearly, and be in view."""
    margins = np.concatenate([curve.x for curve in curves])
    wide = margins.min() < -1.7 and margins.max() > 2.7
    checks.that(wide, "The curves do not all cover margins from −2 to 3.")
    in_view = all(min(panel.xlim) < -1.7 and max(panel.xlim) > 2.7 for panel in plot.panels)
    checks.that(in_view, "The horizontal limits hide some of the margins from −2 to 3.")


def require_labels(plot: Plot, found: dict[str, list[Curve]]) -> None:
    """Any wording will do, unless it names another loss or the other axis."""
    checks.that(plot.has_axis_labels, "Label both axes.")
    swapped = plot.has_swapped_labels("margin|^m$", "loss|cost")
    checks.that(not swapped, "An axis has the other's label. The margin runs across.")
    labels = {curve.label for curve in plot.curves if curve.label}
    drawn = [name for name, curves in found.items() if curves]
    checks.that(len(labels) >= len(drawn), "Give each curve its own label, and show the legend.")
    for curve in plot.curves:
        shown = set()
        for name, curves in found.items():
            if any(curve is other for other in curves):
                shown.add(name)
        named = _named(curve)
        if shown and named:
            honest = not shown.isdisjoint(named)
            checks.that(honest, "The legend gives a curve the name of another loss.")


def _named(curve: Curve) -> set[str]:
    return {name for name in WORDS if re.search(WORDS[name], curve.label.lower())}


def _soft(z: np.ndarray) -> np.ndarray:
    return np.log(1 + np.exp(z))
