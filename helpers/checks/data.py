"""An answer as a check sees it: plain data, or a function from data to data.

A check never touches a student's own objects. So it gives the same verdict whether the answer
lives in the same kernel or, as when a class is marked, in another process.
"""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.checks.advice import advice
from helpers.checks.result import Paper


class Mistake(Exception):
    """`message` suits any feedback. `detail` holds a test's values, so is for its author."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.message, self.detail = message, detail


class NotAttempted(Mistake):
    """The answer is still as it was handed out."""


@dataclass(frozen=True)
class Missing:
    """A name that is undefined or, if `blank`, still set to `...`."""

    name: str
    blank: bool
    error: str = ""  # the one that its cell raised

    def mistake(self) -> Mistake:
        if self.blank:
            return NotAttempted(f"`{self.name}` has no value yet.")
        return Mistake(
            f"`{self.name}` is not defined. Check its spelling, and that its cell ran without an "
            f"error.{advice(self.error)}"
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise self.mistake()


@dataclass(frozen=True)
class Opaque:
    """An object that is not data. It equals no expected value."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


@dataclass(frozen=True)
class Crash:
    """An exception, placed at the student's own line. A `local` one depends on the machine."""

    kind: str
    text: str
    line: str = ""
    local: bool = False
    indirect: bool = False  # it arose in a function that the answer calls
    in_check: bool = False  # and the check had passed that function in

    def mistake(self, call: str) -> Mistake:
        if self.kind == "NotImplementedError":
            if call and self.indirect:
                return Mistake("This calls another function that is not complete yet.")
            return NotAttempted("Your code reaches `raise NotImplementedError()`.")
        place = f" at the line `{self.line}`" if self.line else ""
        hint = advice(f"{self.kind}: {self.text}")
        if self.indirect and call:
            hint += " That line is in a function that your answer calls, so check what it passes."
        if self.in_check:
            hint = " Check the order and shapes of what you give the function that was passed in."
        message = f"Your code raised `{self.kind}`{place}.{hint}"
        return Mistake(message, f"`{call}` failed: {self.text}")


@dataclass(frozen=True)
class Reply:
    """What one call did."""

    value: Any = None
    changed_inputs: bool = False
    crash: Crash | None = None


@dataclass(frozen=True)
class Function:
    """A student's function. `borrowed` names what it takes from SciPy or scikit-learn."""

    name: str
    invoke: Callable[[tuple, dict], Reply]
    borrowed: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        args = tuple(map(_as_argument, args))
        kwargs = {key: _as_argument(value) for key, value in kwargs.items()}
        call = Call(self.name, args, kwargs, self.invoke(args, kwargs))
        trail.get().calls.append(call)
        if crash := call.reply.crash:
            if len(self.parameters) >= len(args) > 1:  # names show up a `def` in the wrong order
                named = dict(zip(self.parameters, args, strict=False))
                call = Call(self.name, (), named | kwargs, call.reply)
            raise crash.mistake(call.describe())
        return call.reply.value

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Formula:
    """A SymPy expression: its text, its symbols' names, and its values at given points."""

    text: str
    symbols: tuple[str, ...]
    at: Callable[[dict[str, np.ndarray]], np.ndarray]

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple
    kwargs: dict
    reply: Reply

    def describe(self) -> str:
        named = [f"{key}={brief(value)}" for key, value in self.kwargs.items()]
        return f"{self.name}({', '.join([*map(brief, self.args), *named])})"


@dataclass
class Trail:
    """What the running check has looked at, so that a message can say what it is about."""

    answers: Mapping[str, Any]
    calls: list[Call] = field(default_factory=list)
    paper: Paper = field(default_factory=Paper)
    forgiven: bool = False  # in the running block
    unpacked: np.ndarray | None = None  # the latest array whose rows were taken as several results

    @property
    def lone_array(self) -> str:
        """Why a part has the wrong shape, if it is just a row of what the last call gave."""
        if self.unpacked is None or not any(
            c.reply.value is self.unpacked for c in self.calls[-1:]
        ):
            return ""
        return f"That is one array. {several_results(len(self.unpacked))}"

    @property
    def returned_nothing(self) -> bool:
        return bool(self.calls) and self.calls[-1].reply.value is None

    def describe(self, value: Any) -> str:
        if self.calls:
            return f"`{self.calls[-1].describe()}` gave `{brief(self.calls[-1].reply.value)}`"
        # Two answers that are both 0 are one object.
        names = [name for name, answer in self.answers.items() if answer is value]
        shown = "<function>" if isinstance(value, Function) else brief(value)
        return f"`{names[0]}` is `{shown}`" if len(names) == 1 else f"Your answer gives `{shown}`"


trail: ContextVar[Trail] = ContextVar("trail")


def several_results(count: int) -> str:
    return f"The statement asks for {count} results, returned together."


def brief(value: Any) -> str:
    """A value on one line, as a student would type it."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 24 or len(brief(value.tolist())) > 120:
            return f"<array of shape {value.shape}: {_opening(value)}>"
        return brief(value.tolist())
    if isinstance(value, list | tuple):
        items = [*map(brief, value[:3]), "…"] if len(value) > 24 else map(brief, value)
        inside = ", ".join(items)
        if isinstance(value, list):
            return f"[{inside}]"
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    if isinstance(value, float):
        return repr(float(f"{value:.6g}"))
    return getattr(value, "__name__", None) or repr(value)[:200]


def _opening(array: Any) -> str:
    """The first few entries of the first few rows."""
    if not array.ndim:
        return f"{array:.3g}" if array.dtype.kind == "f" else str(array)
    count = 3 if array.ndim == 1 else 2
    items = [_opening(item) for item in array[:count]]
    return f"[{', '.join([*items, '…'] if len(array) > count else items)}]"


def _as_argument(value: Any) -> Any:
    """Examples are written with lists, but statements promise arrays."""
    if isinstance(value, list) and not any(isinstance(item, tuple | dict) for item in value):
        return np.array(value)
    return value
