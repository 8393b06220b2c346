"""Marking a value that was worked out on paper: rounded, and perhaps from an earlier slip."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.checks.compare import as_floats, equal, forgive
from helpers.checks.forms import numbers, vector

TOLERANCE = 0.002  # three decimal places, with room for rounding along the way


def near(
    got: Any,
    want: Any,
    mistakes: Mapping[str, Any] | None = None,
    carried: Any = None,
    atol: float = TOLERANCE,
) -> None:
    """Require a number, vector or matrix to be `want`, to three decimal places.

    Parameters
    ----------
    mistakes
        Maps a message to the value that the mistake produces. All that fit are shown.
    carried
        What follows from the student's `own` earlier part, which passes as well.
    """
    shape = np.shape(want)
    value = vector(got, shape[0]) if len(shape) == 1 else numbers(got, shape)

    def fits(other: Any) -> bool:
        return other is not None and bool(np.abs(value - other).max() <= atol)

    if not (fits(want) or forgive(fits(carried))):
        named = " Or else: ".join(text for text, wrong in (mistakes or {}).items() if fits(wrong))
        off = np.flatnonzero(np.abs(value - want) > atol)
        lone = value.ndim == 1 and len(off) == 1
        advice = f"Only entry {off[0] + 1} of {value.size} is wrong." if lone else ""
        equal(value, np.asarray(want), {named: value} if named else {}, advice, rtol=0, atol=atol)


def own(answer: Any, right: Any) -> np.ndarray:
    """The student's answer to an earlier part, to carry forward, or else the `right` one.

    An answer that is blank or malformed is not carried. Nor is one that has put 0 in place of half
    its numbers or more, which would leave nothing to work out.
    """
    value, right = as_floats(answer), np.asarray(right, dtype=float)
    if value is None or np.squeeze(value).shape != np.squeeze(right).shape:
        return right
    value = value.reshape(right.shape)
    zeroed = (np.abs(value) <= TOLERANCE) & (np.abs(right) > TOLERANCE)
    return value if np.isfinite(value).all() and zeroed.mean() < 0.5 else right
