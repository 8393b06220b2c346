"""Each function here requires an answer to have some form, and returns it in a standard one.

None of them looks at whether the answer is right, so they are safe among the visible examples.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.checks.compare import NO_RETURN, NOT_FINITE, as_floats
from helpers.checks.data import Formula, Missing, Mistake, Trail, several_results, trail
from helpers.checks.plots import Plot


def numbers(value: Any, shape: tuple[int | None, ...] = ()) -> np.ndarray:
    """Finite numbers of this shape, by default a single one. `None` stands for any length."""
    array = as_floats(value)
    if array is not None and array.size == 1 and not shape:
        array = array.reshape(())
    if (
        array is None
        or array.ndim != len(shape)
        or any(wanted not in (size, None) for wanted, size in zip(shape, array.shape, strict=True))
    ):
        wanted = f"an array of shape {shape}".replace("None", "any") if shape else "one number"
        raise _wrong_form(value, f"The answer should be {wanted}.")
    if not np.isfinite(array).all():
        raise _wrong_form(value, NOT_FINITE)
    return array


def vector(value: Any, length: int) -> np.ndarray:
    """`length` numbers, written flat, as a row or as a column."""
    array = as_floats(value)
    if array is None or array.size != length or np.squeeze(array).ndim > 1:
        raise _wrong_form(value, f"The answer should be a list or an array of {length} numbers.")
    return numbers(array.ravel(), (length,))


def parts(value: Any, count: int) -> tuple:
    """The `count` results that a function returns together."""
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != count:
        raise _wrong_form(value, several_results(count))
    if isinstance(value, np.ndarray):
        trail.get(Trail({})).unpacked = value
    return tuple(value)


def boundary(value: Any, dimensions: int = 2) -> np.ndarray:
    """A pair `(w, b)` as one array `[*w, b]`, scaled so that `w` has length 1."""
    w, b = parts(value, 2)
    if np.isscalar(w) and isinstance(b, list | np.ndarray) and len(b) == dimensions > 1:
        raise _wrong_form(value, "The results are in the wrong order: `w` comes first.")
    w, b = vector(w, dimensions), numbers(b)
    if not w.any():
        raise _wrong_form(value, "With w = 0 every point has the same score, so there is no line.")
    return np.append(w, b) / np.linalg.norm(w)


def choice(value: Any, options: str, many: bool = False) -> str:
    """One letter from `options`, or with `many` one or more: in capitals, and sorted."""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        letters = "".join(value)
    else:
        letters = value if isinstance(value, str) else ""
    chosen = set(re.sub(r"\band\b|[\W_]", "", letters, flags=re.IGNORECASE).upper())
    if not chosen or not chosen <= set(options) or (len(chosen) > 1 and not many):
        wanted = "every letter that applies, in one string" if many else "one letter, in quotes"
        raise _wrong_form(value, f"Give {wanted}, from {options[0]} to {options[-1]}.")
    return "".join(sorted(chosen))


def formula(value: Any, symbols: str) -> Callable[..., np.ndarray]:
    """A SymPy expression in `symbols` (such as "a b"), as a function of one array for each.

    Two formulas are equivalent when they agree wherever they are evaluated, so compare this
    function with the right one at a few unremarkable points, of both signs.
    """
    names = symbols.split()
    if isinstance(value, int | float):
        return lambda *points: np.full(np.broadcast(*points).size, value)
    if not isinstance(value, Formula) or not set(value.symbols) <= set(names):
        listed = ", ".join(f"`{name}`" for name in names)
        quotes = ", without quotes" if isinstance(value, str) else ""
        raise _wrong_form(value, f"Give a SymPy expression in {listed} alone{quotes}.")

    def at(*points: Any) -> np.ndarray:
        columns = np.broadcast_arrays(*(np.ravel(p).astype(float) for p in points))
        return value.at(dict(zip(names, columns, strict=True)))

    return at


def plot(value: Any) -> Plot:
    """A figure with something drawn on it."""
    if not isinstance(value, Plot):
        raise _wrong_form(value, "Return the figure: `fig, ax = plt.subplots()` … `return fig`.")
    if not value.curves:
        raise _wrong_form(value, "The figure that you return has nothing drawn on it.")
    return value


def _wrong_form(value: Any, message: str) -> Mistake:
    if isinstance(value, Missing):
        return value.mistake()
    returned = [call.reply.value for call in trail.get().calls[-1:]]
    if value is None and trail.get().returned_nothing:
        message = f"{NO_RETURN} {message}"
    elif trail.get().lone_array and message.startswith("The answer should be"):
        message = trail.get().lone_array
    elif returned and isinstance(returned[0], tuple):
        places = [n for n, part in enumerate(returned[0], 1) if part is value]
        message = (
            message.replace("The answer", f"Result {places[0]}") if len(places) == 1 else message
        )
    return Mistake(message, f"{trail.get().describe(value)}.")
