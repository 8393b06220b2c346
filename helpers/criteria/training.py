"""The criteria for the plot in 06 Training."""

import re

import numpy as np
from numpy.typing import ArrayLike

from helpers import checks
from helpers.checks.plots import Curve, Plot


def require_curves(plot: Plot, runs: dict[float, list[float]]) -> None:
    """`runs` holds each step size's heights, and each must be drawn."""
    for heights in runs.values():
        if not any(_shows(curve, heights) for curve in plot.curves):
            checks.that(False, _slip(plot, np.array(heights), runs))


def require_labels(plot: Plot, runs: dict[float, list[float]]) -> None:
    """Any wording will do, if the step sizes and the axes are not mixed up."""
    checks.that(plot.has_axis_labels, "Label both axes.")
    swapped = plot.has_swapped_labels(
        "(number of )?(step|iteration|epoch)", r"(log.?)?likelihood|\bl\b"
    )
    checks.that(not swapped, "An axis has the other's label. The steps run across.")

    for size, heights in runs.items():
        named = [curve for curve in plot.curves if size in _numbers_in(curve.label)]
        rounded = any(_rounds(curve.label, size) for curve in plot.curves)
        checks.that(named or not rounded, "The legend rounds a step size. Give it in full.")
        checks.that(named, "Draw each run with its step size in its label, and show the legend.")
        if any(_shows(curve, heights) for curve in plot.curves):
            honest = any(_shows(curve, heights) for curve in named)
            checks.that(honest, "The legend gives a curve the step size of another.")


def _slip(plot: Plot, heights: np.ndarray, runs: dict[float, list[float]]) -> str:
    """Why no curve shows the run with these `heights`."""
    for curve in plot.curves:
        x, y = curve.x, curve.y
        shrunk = y[0] < 0 and heights[0] / y[0] > 1.5
        slips = {
            "The heights are right, but their steps should be numbered from 0.": _near(y, heights),
            "The steps should run across, and L upwards.": _near(x, heights),
            "That is the cost, −L. Plot the log likelihood.": _near(-y, heights),
            "That is the mean over the fruit, and L is their sum.": (
                shrunk and _near(y * round(heights[0] / y[0]), heights)
            ),
            "A curve's first point should come before any step.": (
                _near(y[: len(heights) - 1], heights[1:])
            ),
            "A curve's last point is missing: it comes after the last step.": (
                _near(y, heights[:-1])
            ),
            "A curve runs on for one step too many.": _near(y[:-1], heights),
        }
        for message, fits in slips.items():
            if fits:
                return message
    if len(plot.curves) < len(runs):
        return "Each step size needs a curve of its own."
    from_zero = [curve for curve in plot.curves if _near(curve.y[0], heights[0])]
    if not from_zero:
        return "No curve starts at the value that L has when w and b are zero."
    if len(from_zero) < len(runs):
        return "A later run starts somewhere else. Set w and b back to zero for each step size."
    if all(_near(curve.y, from_zero[0].y) for curve in from_zero):
        return (
            "The curves are all the same. Does each run use its own step size, and keep its steps?"
        )
    return "A curve starts rightly, but its points are not one step of its own size apart."


def _shows(curve: Curve, heights: list[float]) -> bool:
    return np.array_equal(curve.x, range(len(heights))) and _near(curve.y, heights)


def _near(drawn: ArrayLike, wanted: ArrayLike) -> bool:
    return np.shape(drawn) == np.shape(wanted) and np.allclose(drawn, wanted, atol=2e-4)


def _rounds(label: str, size: float) -> bool:
    """A bare 0 is more likely to be the number of a run than a rounded step size."""
    shorter = {round(size, 1), round(size, 2)} - (set() if "0.0" in label else {0.0})
    return not shorter.isdisjoint(_numbers_in(label))


def _numbers_in(label: str) -> list[float]:
    written = re.findall(r"\d*\.?\d+(?:e-?\d+)?", label, flags=re.IGNORECASE)
    return [round(float(number), 6) for number in written]
