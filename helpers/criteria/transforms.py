"""The criteria for the feature maps in 08 Feature transforms."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np

from helpers import checks
from helpers.checks.data import Mistake

DEPENDENT = "A sample's features change with the other samples. A map must treat each on its own."


def separable(features: np.ndarray, y: np.ndarray) -> bool:
    """Whether some weights, with no bias, classify every row of `features` rightly."""
    from scipy.optimize import linprog

    # A row of zeros scores 0 whatever the weights, and a score of 0 predicts +1.
    zero_rows = np.all(features == 0, axis=1)
    if np.any(y[zero_rows] < 0):
        return False
    features, y = features[~zero_rows], y[~zero_rows]
    # New axes that span the same columns change nothing, and spare the solver awkward scales.
    sizes = np.abs(features).max(axis=0)
    scaled = features / np.where(sizes == 0, 1, sizes)
    axes, spreads, _ = np.linalg.svd(scaled, full_matrices=False)
    independent = spreads > 1e-10 * spreads[0]
    signed = y[:, None] * axes[:, independent]
    lengths = np.linalg.norm(signed, axis=1, keepdims=True)
    if np.any(lengths == 0):
        return False
    # If class -1 can have positive margins, then scaling the weights makes them all at least 1.
    least = np.where(y < 0, 1, 0)
    found = linprog(np.zeros(signed.shape[1]), -signed / lengths, -least, bounds=(None, None))
    return bool(found.success)


def separates(phi: Callable, X: np.ndarray, y: np.ndarray, bias: bool = True) -> bool:
    """Whether the map `phi` separates the data, if need be with the help of a `bias`."""
    features = _features(phi, X)
    return separable(_with_constant(features) if bias else features, y)


def spans(features: np.ndarray, columns: np.ndarray) -> bool:
    """Whether each of `columns` is a constant plus a weighted sum of `features`."""
    features = _with_constant(features)
    weights = np.linalg.lstsq(features, columns)[0]
    return np.allclose(features @ weights, columns, atol=1e-6 * np.abs(columns).max())


def require_separation(
    phi: Callable,
    X: np.ndarray,
    y: np.ndarray,
    advice: str,
    lenient: bool = False,
    slips: Mapping[str, Callable[[], bool]] | None = None,
    others: np.ndarray | None = None,
) -> int:
    """Require that the map `phi` separates the data, and count its features.

    Parameters
    ----------
    slips
        Maps a message to a test for the mistake that it names. If none fits, `advice` is given.
    lenient
        Supply a bias, and do not mind if rows depend on each other.
    others
        Samples that are mapped in the same call, and then ignored.
    """
    batch = X if others is None else np.r_[X, others]
    features = _features(phi, batch)[: len(X)]
    if not separable(_with_constant(features), y):
        around = np.r_[X, -X]  # where no sign changes, even `abs` is linear
        general = {
            DEPENDENT: lambda: not _row_by_row(phi, X, features),
            "Every sample gets the same features.": lambda: not np.ptp(features, axis=0).any(),
            "Every feature is linear in the measurements, so the boundary is still a line.": (
                lambda: spans(around, _features(phi, around))
            ),
        }
        checks.that(False, _first_to_fit(general | dict(slips or {})) or advice)
    if not lenient:
        checks.that(
            separable(features, y),
            "These features need a bias, and equation 20 adds none. Include a column of ones.",
        )
        checks.that(_row_by_row(phi, X, features), DEPENDENT)
    return features.shape[1]


def _features(phi: Callable, X: np.ndarray) -> np.ndarray:
    result = phi(X)
    shape: tuple[int, ...] = ()
    with suppress(ValueError):  # ragged rows have no shape, which `numbers` reports
        shape = np.shape(result)
    checks.that(
        shape != (len(X),),
        "That is a flat array. Even one feature needs a column, of shape (N, 1).",
    )
    turned = len(shape) == 2 and shape[0] != len(X) == shape[1]
    checks.that(not turned, "The features are in rows. Each needs a column, and each sample a row.")
    features = checks.numbers(result, (len(X), None))
    checks.that(1 <= features.shape[1] <= 30, "The map should make from 1 to 30 features.")
    return features


def _with_constant(features: np.ndarray) -> np.ndarray:
    return np.c_[features, np.ones(len(features))]


def _row_by_row(phi: Callable, X: np.ndarray, features: np.ndarray) -> bool:
    """Whether the first few samples get the same `features` when each comes alone."""
    for x, row in zip(X[:4], features, strict=False):
        alone = checks.numbers(phi(x[None]), (1, None))
        if alone.size != row.size or not np.allclose(alone, row):
            return False
    return True


def _first_to_fit(slips: Mapping[str, Callable[[], bool]]) -> str:
    for message, fits in slips.items():
        with suppress(Mistake, ValueError):  # a test for one mistake need not cope with another
            if fits():
                return message
    return ""
