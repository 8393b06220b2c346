"""Holding an answer against what is expected, and naming the mistake when they differ."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.checks.data import Function, Missing, Mistake, brief, several_results, trail

NOT_RIGHT = "The value is not right."
NO_RETURN = "The result is `None`. Is a `return` missing?"
ROUNDED = "This is close, but not close enough. If rounding is why, keep more decimal places."
NOT_FINITE = (
    "The result holds `nan` or `inf`. Look for an overflow, a division by 0, or a function given "
    "a value outside its range, as in log(0)."
)


def equal(
    got: Any,
    want: Any,
    mistakes: Mapping[str, Any] | None = None,
    otherwise: str = "",
    rtol: float = 1e-6,
    atol: float = 1e-9,
) -> None:
    """Require `got` to equal `want`: numbers, strings, arrays, or tuples of them.

    Parameters
    ----------
    mistakes
        Maps a message to the value that the mistake produces, or to a function of `got` that is
        true when the mistake was made. The first that fits is shown.
    otherwise
        The message when the answer has the right form and no listed mistake fits.
    """
    if isinstance(got, Missing):
        raise got.mistake()
    if _same(got, want, rtol, atol):
        return
    detail = _detail(got, want, rtol, atol)
    for message, wrong in (mistakes or {}).items():
        if _fits(got, wrong, rtol, atol):
            raise Mistake(message, detail)
    if malformed := _malformed(got, want):
        raise Mistake(malformed, detail)
    raise Mistake(ROUNDED if _rounded(got, want, rtol, atol) else otherwise or NOT_RIGHT, detail)


def that(condition: Any, message: str) -> None:
    """Require something that is not an equality."""
    if not condition:
        raise Mistake(message, f"{trail.get().describe(None)}." if trail.get().calls else "")


def unchanged() -> None:
    """Require that the calls in this block left their input arrays as they were."""
    if culprits := [call for call in trail.get().calls if call.reply.changed_inputs]:
        raise Mistake(
            "Your function changes an array that it was given. `+=`, `a[...] =` and their like "
            "write into the caller's array, so make a new one.",
            f"The call was `{culprits[0].describe()}`.",
        )


def forgive(follows: Any = True) -> bool:
    """Whether a wrong value `follows` from a slip charged above. If so, its tick says so."""
    trail.get().forgiven |= bool(follows)
    return bool(follows)


def as_floats(value: Any) -> np.ndarray | None:
    """`value` as an array, if it is a number or a rectangular block of numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _detail(got: Any, want: Any, rtol: float, atol: float) -> str:
    """The call that went wrong. A fixed answer has none, and `want` would give it away."""
    if not trail.get().calls:
        return ""
    call = trail.get().calls[-1]
    detail = trail.get().describe(got)
    if call.reply.value is not got:  # the check looked at a part or a consequence
        detail += f". From that the check works out `{brief(got)}`"
    detail += f"; expected `{brief(want)}`."
    theirs, ours = as_floats(got), as_floats(want)
    if theirs is None or ours is None or theirs.shape != ours.shape or ours.size <= 8:
        return detail
    wrong = np.argwhere(~np.isclose(theirs, ours, rtol, atol, equal_nan=True))
    first = tuple(wrong[0].tolist())
    detail += (
        f"\nThey differ in {len(wrong)} of {ours.size} entries: the one at `{list(first)}` is "
        f"`{brief(theirs[first])}`, and should be `{brief(ours[first])}`."
    )
    samples = call.args[0] if call.args else None
    if isinstance(samples, np.ndarray) and samples.shape[:1] == ours.shape[:1]:
        index = first if samples.shape == ours.shape else first[:1]
        detail += f" At `{list(index)}` the first argument holds `{brief(samples[index])}`."
    return detail


def _same(got: Any, want: Any, rtol: float, atol: float) -> bool:
    if isinstance(want, str):
        return isinstance(got, str) and got == want
    if isinstance(want, tuple):
        return (
            isinstance(got, tuple | list | np.ndarray)
            and len(got) == len(want)
            and all(_same(g, w, rtol, atol) for g, w in zip(got, want, strict=True))
        )
    ours, theirs = np.asarray(want, dtype=float), as_floats(got)
    if theirs is None or not _shaped_like(theirs, ours):
        return False
    return bool(np.isclose(theirs, ours, rtol, atol, equal_nan=True).all())


def _shaped_like(array: np.ndarray, want: Any) -> bool:
    """An array that holds one number will do for that number."""
    return array.shape == np.shape(want) or (array.size == 1 and np.ndim(want) == 0)


def _fits(got: Any, wrong: Any, rtol: float, atol: float) -> bool:
    if not callable(wrong):
        return _same(got, wrong, rtol, atol)
    try:
        return bool(wrong(got))
    except Exception:  # a test for one mistake need not cope with every other
        return False


def _malformed(got: Any, want: Any, subject: str = "The result") -> str:
    """The faults of form that any exercise can have."""
    if got is None and trail.get().returned_nothing:
        return NO_RETURN
    if isinstance(want, str):
        return ""
    if isinstance(want, tuple):
        if not isinstance(got, tuple | list | np.ndarray) or len(got) != len(want):
            return several_results(len(want))
        subjects = [f"Result {number}" for number in range(1, len(want) + 1)]
        return next(filter(None, map(_malformed, got, want, subjects)), "")
    if isinstance(got, Function):
        return f"{subject} is a function that has not been called. Is `()` missing after its name?"
    theirs = as_floats(got)
    if theirs is None:
        return f"{subject} is not a number or an array of numbers."
    if not _shaped_like(theirs, want):
        if isinstance(got, tuple) and len(got) == 1:
            return f"{subject} is a tuple of one item. Does a line end in a stray comma?"
        wrong_shape = f"{subject} has the wrong shape. Compare its `.shape` with the statement."
        return trail.get().lone_array or wrong_shape
    if not np.isfinite(theirs).all() and np.isfinite(want).all():
        return NOT_FINITE
    return ""


def _rounded(got: Any, want: Any, rtol: float, atol: float) -> bool:
    """Whether every part of a well-formed answer is right, or is the right value rounded.

    One significant figure is as likely to be a guess, so it does not count.
    """
    if _same(got, want, rtol, atol):
        return True
    if isinstance(want, tuple):
        return all(_rounded(g, w, rtol, atol) for g, w in zip(got, want, strict=True))
    return (
        not isinstance(want, str)
        and np.abs(np.array(got, float) - want).max() < 0.03 * np.abs(want).max()
        and any(
            _same(got, np.round(want, places), 0, 1e-12)
            for places in range(1, 6)
            if np.abs(want).max() * 10**places >= 10
        )
    )
