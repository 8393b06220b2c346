"""An exercise: visible examples, then hidden criteria that carry the marks."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from helpers.checks import running
from helpers.checks.data import Function, Mistake, NotAttempted, Trail, trail
from helpers.checks.result import Outcome, Result

NOT_A_MARK = (
    "NOT A FAULT: this check passes. This note appears once, to say what Validate cannot do.\n"
    "It tries only the examples, and the form of each value or choice, which may still be wrong.\n"
    "If nothing else is listed here, those all pass. Hidden tests decide the marks."
)

_outcomes: ContextVar[list[Outcome]] = ContextVar("outcomes")
_hidden: ContextVar[bool] = ContextVar("hidden")


class _ExamplesDone(Exception):
    """Ends a check after its visible examples."""


@dataclass(frozen=True)
class Exercise:
    number: str
    points: float
    test: Callable[..., None]
    banned: tuple[str, ...]
    seconds: float

    @property
    def names(self) -> tuple[str, ...]:
        """What the student is asked to define."""
        return tuple(inspect.signature(self.test).parameters)

    def run(self, working: Mapping[str, str] | None = None) -> Result:
        """Check the answers in the notebook. As a cell's last value, the result is its score.

        `working` holds the source of a right version of each earlier function, by its name.
        """
        result = running.run(self, working or {})
        if os.environ.get("NBGRADER_VALIDATING"):
            _tell_validate(result)
        return result

    def mark(self, answers: Mapping[str, Any], hidden: bool = True) -> Result:
        """Run the test on answers that are already data."""
        outcomes: list[Outcome] = []
        _outcomes.set(outcomes)
        _hidden.set(hidden)
        trail.set(Trail(answers))
        try:
            self._require_own_work(answers)
            with np.errstate(all="ignore"):
                self.test(**answers)
        except _ExamplesDone:
            pass
        except Exception as error:  # outside every block, so criteria that never ran score nothing
            failure = _failure("All criteria", 1, error)
            outcomes[:] = [outcomes[0] if outcomes else failure, failure]
        fixed = bool(self.points) and not any(isinstance(a, Function) for a in answers.values())
        result = Result(self.number, self.points, self.names, outcomes[0], (*outcomes[1:],), fixed)
        return replace(result, paper=trail.get().paper)

    def _require_own_work(self, answers: Mapping[str, Any]) -> None:
        for answer in answers.values():
            for name in self.banned:
                if isinstance(answer, Function) and name in answer.borrowed:
                    raise Mistake(
                        f"This uses the library's `{name}`, and the task is to build it from "
                        "NumPy. As it stands it earns no marks."
                    )


def exercise(
    number: str, points: float, banned: tuple[str, ...] = (), seconds: float = 5, reread: str = ""
) -> Callable[[Callable[..., None]], Exercise]:
    """Turn a test into an exercise. The test's parameters name the student's answers.

    Parameters
    ----------
    banned
        The functions and classes of SciPy and scikit-learn that would do the task for the student.
    seconds
        The processor time that the answer gets for all the hidden tests, when a class is marked.
    reread
        The title of the section that teaches it, if that is not the section that holds it.
    """
    return lambda test: Exercise(number, points, test, banned, seconds)


def _tell_validate(result: Result) -> None:
    """Its dialog shows each cell's stderr and no card. Given none, it says that all tests pass."""
    passing = [c.result for c in running.latest.values() if c.result.examples.passed]
    if result.fraction < 1:
        fault = next(each for each in (result.examples, *result.criteria) if not each.passed)
        print(f"Exercise {result.number}:", fault.explanation, file=sys.stderr)
    elif result.points and not result.criteria and passing == [result]:
        print(NOT_A_MARK, file=sys.stderr)


@contextmanager
def examples() -> Iterator[None]:
    """The block that students see and run. It comes first, and carries no marks."""
    with _block("Examples", 0):
        yield
    if not _hidden.get():
        raise _ExamplesDone


def criterion(name: str, share: float = 1) -> AbstractContextManager[None]:
    """A hidden block. It earns its share of the points if it runs to its end."""
    if not _outcomes.get():  # a check without examples
        with examples():
            pass
    return _block(name, share)


@contextmanager
def _block(name: str, share: float) -> Iterator[None]:
    outcomes = _outcomes.get()
    trail.get().calls.clear()
    trail.get().forgiven = False
    try:
        yield
    except Exception as error:
        outcomes.append(_failure(name, share, error))
    else:
        allowance = (
            ", allowing for a slip that is charged elsewhere" if trail.get().forgiven else ""
        )
        outcomes.append(Outcome(name + allowance, share))


def _failure(name: str, share: float, error: Exception) -> Outcome:
    earlier = [outcome for outcome in _outcomes.get() if not outcome.passed]
    if earlier and not isinstance(error, Mistake):  # most likely for the same reason
        return replace(earlier[-1], name=name, share=share)
    if isinstance(error, Mistake):
        attempted = not isinstance(error, NotAttempted)
        return Outcome(name, share, error.message, error.detail, attempted)
    message = (
        "The check could not use this answer. Is it in the form that the statement asks for? Has "
        "a cell given another value to one of a library's names?"
    )
    for called, answer in trail.get().answers.items():
        if str(error).endswith(f"{type(answer).__name__}' object is not callable"):
            message = f"`{called}` is not a function. Has `{called} = ...` given it another value?"
    return Outcome(name, share, message, f"The check stopped with {type(error).__name__}: {error}.")
