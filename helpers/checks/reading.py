"""Turning whatever a student made into the data that checks work with."""

import contextlib
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from inspect import getargs, isfunction
from numbers import Number
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.error import UsageError

from helpers.checks.data import Crash, Formula, Function, Missing, Opaque, Reply
from helpers.checks.plots import figure_of, read_figure
from helpers.checks.references import borrowed

MAX_ELEMENTS = 4_000_000  # in one array of an answer


def read_answer(namespace: Mapping[str, Any], name: str) -> Any:
    """The answer called `name`, as data."""
    if namespace.get(name, ...) is ...:
        return Missing(name, name in namespace)
    try:
        return as_data(namespace[name], name)
    except Exception:  # such as a list that contains itself
        return Opaque(type(namespace[name]).__name__)


def as_data(value: Any, name: str = "<function>") -> Any:
    """A copy of `value` made of built-in types, arrays and the classes in `data`."""
    sympy = sys.modules.get("sympy")  # slow to import, and only there if the student uses it
    if value is None or type(value) in (bool, int, float, str):
        return float(value) if type(value) is int and abs(value) >= 2**63 else value
    if isinstance(value, np.number | np.bool_ | np.str_):
        return as_data(np.asarray(value).tolist())
    if figure := figure_of(value):
        return read_figure(figure)
    if isinstance(value, tuple):
        return tuple(map(as_data, value))
    if isinstance(value, list | set | frozenset | range):
        return [as_data(item) for item in value]
    if isinstance(value, dict):
        return {as_data(key): as_data(item) for key, item in value.items()}
    if sympy and isinstance(value, sympy.MatrixBase):
        return as_data(value.tolist())
    if sympy and isinstance(value, sympy.Expr) and value.free_symbols:
        if value.atoms(sympy.NDimArray):  # as when a name for data is taken for a symbol
            return Opaque("formula that holds an array")
        symbols = tuple(sorted({str(symbol) for symbol in value.free_symbols}))
        return Formula(str(value), symbols, partial(_evaluate, value))
    if isinstance(value, Number) or (sympy and isinstance(value, sympy.Expr)):
        return _real(value)
    if hasattr(value, "__array__"):
        if np.size(value) > MAX_ELEMENTS:
            return Opaque(f"array of shape {np.shape(value)}")
        array = np.array(value)
        if array.dtype.kind in "biuf" and array.ndim:
            return array
        return as_data(array.tolist())
    if callable(value):
        parameters = tuple(getargs(value.__code__).args) if isfunction(value) else ()
        return Function(name, partial(_invoke, value), borrowed(value), parameters)
    return Opaque("..." if value is ... else type(value).__name__)


def crash_of(error: BaseException) -> Crash:
    """Place an exception at the last of the student's lines that it passed through."""
    places = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    lines = [
        linecache.getline(code.co_filename, number).strip()
        for code, number in places
        if not code.co_qualname.startswith("check.<locals>.")
    ]
    kind, text, line = type(error).__name__, str(error)[:300], lines[-1] if lines else ""
    functions = {code for code, _ in places if not code.co_name.startswith("<")}
    return Crash(kind, text, line, is_local(error), len(functions) > 1, len(places) > len(lines))


def is_local(error: BaseException | None) -> bool:
    """Whether this comes of what one machine lacks or forbids: a package, a file, a thread."""
    for _ in range(10):  # through the exceptions that it was raised from
        if isinstance(error, ImportError | OSError | UsageError):
            return True
        if isinstance(error, RuntimeError) and "start new thread" in str(error):
            return True
        error = error and (error.__cause__ or error.__context__)
    return False


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """Keep warnings from reaching nbgrader, which scores them 0, and figures from showing."""
    show, current = plt.show, plt.get_fignums()
    plt.show = lambda *args, **kwargs: None  # type: ignore[assignment]
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            yield
    finally:
        plt.show = show
        for number in set(plt.get_fignums()) - set(current):
            plt.close(number)


def _invoke(function: Callable, args: tuple, kwargs: dict) -> Reply:
    originals = [*args, *kwargs.values()]
    copies = [
        value.copy() if isinstance(value, np.ndarray | list) else value for value in originals
    ]
    named = dict(zip(kwargs, copies[len(args) :], strict=True))
    try:
        with undisturbed():
            value = function(*copies[: len(args)], **named)
            value = as_data(list(value) if isinstance(value, Iterator) else value)
    except (Exception, SystemExit) as error:
        return Reply(crash=crash_of(error))
    changed = any(
        (before.shape, before.tobytes()) != (after.shape, after.tobytes())
        for before, after in zip(originals, copies, strict=True)
        if isinstance(before, np.ndarray) and isinstance(after, np.ndarray)
    )
    return Reply(value, changed)


def _real(number: Any) -> float:
    try:
        value = complex(number)
    except (TypeError, ValueError, OverflowError):
        return np.nan
    return value.real if abs(value.imag) < 1e-12 else np.nan


def _evaluate(expression: Any, points: dict[str, np.ndarray]) -> np.ndarray:
    """Symbols are matched by name, so assumptions such as `real=True` make no difference."""
    expression = expression.doit()
    symbols = list(expression.free_symbols)
    values = []
    for row in zip(*points.values(), strict=True):
        point = dict(zip(points, row, strict=True))
        try:
            values.append(_real(expression.evalf(subs={s: float(point[str(s)]) for s in symbols})))
        except (ArithmeticError, TypeError, ValueError):  # it has no value there
            values.append(np.nan)
    return np.array(values)
