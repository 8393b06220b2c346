"""Carrying a wrong number forward on the problem sheet."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers import checks
from helpers.checks.by_hand import TOLERANCE


def followed(answer: Any, formula: Callable, own: Any, right: float) -> Any:
    """What `formula` makes of the student's `own` earlier number, to hold `answer` against.

    A wrong number may have been used before it was rounded to three places, so of all that it
    could have led to, this is the value nearest to `answer`.
    """
    if np.abs(own - right) <= TOLERANCE:
        return formula(own)
    ends = formula(own + np.array([-0.0005, 0.0005]))
    return np.clip(checks.numbers(answer), ends.min(), ends.max())
