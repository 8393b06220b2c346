"""Mistakes that any function can make when it gathers weights and biases for several classes."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.checks.compare import equal, forgive
from helpers.checks.data import Mistake

ONLY_LAST = "Only the last classifier is returned. Keep each one as it is trained."


class ChargedOnce:
    """Like `checks.equal`, but a slip that spoils every call alike fails only the first time."""

    def __init__(self) -> None:
        self.charged, self.passed = "", False

    def equal(self, got: Any, want: Any, slips: dict[str, Any], advice: str) -> None:
        if isinstance(slip := slips.get(self.charged), tuple) and self.charged != ONLY_LAST:
            with suppress(Mistake):
                equal(got, slip)
                want = slip
                forgive()
        try:
            equal(got, want, slips, advice)
        except Mistake as mistake:
            self.charged = self.charged or mistake.message
            raise
        self.passed = True


def stacking_slips(W: ArrayLike, b: ArrayLike) -> dict[str, Any]:
    """For `checks.equal`, when `(W, b)` is expected: the right numbers, wrongly put together."""
    W, b = np.asarray(W), np.asarray(b)
    truncated = "lost their fractions: an array of integers truncates whatever is put in it."
    return {
        "`W` is transposed. Each classifier should have a row.": (W.T, b),
        "Return the weights first, and then the biases.": (b, W),
        "`b` is a column. It should be a flat array.": (W, b[:, None]),
        "The rows of `W` have been joined into one flat array.": (W.ravel(), b),
        "That is a list of pairs. Return all the weights, and then all the biases.": tuple(
            zip(W, b, strict=True)
        ),
        ONLY_LAST: (W[-1], b[-1]),
        "Only the first classifier is trained. Is the `return` inside the loop?": (
            lambda got: np.allclose(np.atleast_2d(got[0])[0], W[0]) and not np.any(got[0][1:])
        ),
        "`b` holds only one bias. Was its name used again inside the loop?": (W, b[-1]),
        "The biases are all 0. Do you store the one that `train` returns?": (W, 0 * b),
        f"The biases have {truncated}": (W, np.trunc(b)),
        f"The weights have {truncated}": (np.trunc(W), b),
        f"The weights and biases have {truncated}": (np.trunc(W), np.trunc(b)),
    }
