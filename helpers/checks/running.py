"""Running a check in the student's own kernel, so that it finds what marking would."""

import builtins
import io
import random
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, replace
from inspect import isfunction, ismodule
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.checks import history
from helpers.checks.accidents import (
    NO_SET_UP,
    RUN_ABOVE,
    interruption,
    set_up_cells,
    set_up_skipped,
    why_undefined,
)
from helpers.checks.reading import read_answer, undisturbed
from helpers.checks.references import names_in
from helpers.checks.result import ID, INTERRUPTED, NOT_CHECKED, Outcome, Result, listed_names
from helpers.checks.slips import meant, slips

if TYPE_CHECKING:
    from helpers.checks.marking import Exercise

MAX_PRINTED = 1000  # characters from one check, which may call an answer thousands of times
SEEDS = random.seed, np.random.seed  # kept here, since `np.random.seed = 0` is a common slip


@dataclass(frozen=True)
class Checked:
    """A check's result, and the cells that it rests on. It `works` if nothing need be lent."""

    result: Result
    works: bool
    cells: dict[str, history.Run]

    @property
    def current(self) -> bool:
        return all(history.runs.get(cell) == run for cell, run in self.cells.items())


latest: dict[str, Checked] = {}  # by exercise number
answered_for: dict[tuple[str, str], str] = {}  # the first id, by exercise number and answer


def run(exercise: "Exercise", working: Mapping[str, str]) -> Result:
    namespace, names = exercise.test.__globals__, exercise.names
    own = result = _halted(exercise, NOT_CHECKED, NO_SET_UP)
    try:
        with as_written(namespace), redirect_stdout(_Abridged(sys.stdout)):
            if set_up_skipped(exercise.test.__code__):
                pass
            elif not any(name in namespace or history.latest_for(name) for name in names):
                own = result = _halted(exercise, NOT_CHECKED, why_undefined(names[0]))
            elif ID in names and not (ID in namespace or history.latest_for(ID)):
                own = result = _halted(exercise, NOT_CHECKED, why_undefined(ID))
            elif unseen := [n for n in names if n in history.before and not history.latest_for(n)]:
                why = f"The cell that defined `{unseen[0]}` ran before the imports. Run it again."
                own = result = _halted(exercise, NOT_CHECKED, why)
            else:
                own = _mark(exercise)
                result = _with_lending(exercise, own, working) or _blame_earlier(exercise, own)
                result = _notice_slips(_notice_new_id(result, namespace))
    except KeyboardInterrupt as error:
        own = result = _halted(exercise, INTERRUPTED, interruption(error))
    latest[exercise.number] = Checked(result, own.examples.passed, history.behind(names))
    return result


@contextmanager
def as_written(namespace: dict[str, Any]) -> Iterator[None]:
    """Set aside what is left over from older versions of cells. Afterwards, put everything back."""
    saved, corrections = dict(namespace), history.corrections()
    absent = {name for name, value in corrections.items() if value is history.ABSENT}
    namespace.update({name: value for name, value in corrections.items() if name in saved})
    for name in absent & saved.keys():
        del namespace[name]
    try:
        yield
    finally:
        namespace.update(saved)
        for name in namespace.keys() - saved.keys():
            del namespace[name]


def _mark(exercise: "Exercise") -> Result:
    """With the seeds that marking sets, so that unseeded random numbers get the same verdict."""
    states = random.getstate(), np.random.get_state()
    for seed in SEEDS:
        seed(0)
    try:
        answers = {name: read_answer(exercise.test.__globals__, name) for name in exercise.names}
        result = replace(exercise, test=_shielded(exercise.test)).mark(answers)
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
    examples, *criteria = (_explained(o, result.names) for o in (result.examples, *result.criteria))
    return replace(result, examples=examples, criteria=tuple(criteria))


def _shielded(test: Any) -> FunctionType:
    """The test with Python's names and the imports intact, even after `max = 3` or `data = X`."""
    names = test.__globals__ | vars(builtins) | {"__name__": test.__module__}
    for cell in set_up_cells():
        names |= {name: v for name, v in cell.defined.items() if ismodule(v) or callable(v)}
    return FunctionType(test.__code__, names, closure=test.__closure__)


def _explained(outcome: Outcome, names: tuple[str, ...]) -> Outcome:
    """Here, unlike in marking, more is known of why a name has no value."""
    if missing := re.match(r"`(\w+)` is not defined", outcome.mistake):
        return replace(outcome, mistake=why_undefined(missing[1]))
    if unknown := re.search(r"name '(\w+)' is not defined", outcome.detail):
        if unknown[1] in history.corrections():
            return replace(outcome, mistake=why_undefined(unknown[1]))
        remedy = f"Does a cell above define `{unknown[1]}`? {RUN_ABOVE}"
        if near := meant(unknown[1], names):
            remedy = f"You wrote `{unknown[1]}`. Did you mean `{near}`?"
        return replace(outcome, mistake=f"{outcome.mistake}\n{remedy}")
    return outcome


def _with_lending(exercise: "Exercise", own: Result, working: Mapping[str, str]) -> Result | None:
    """One mistake costs once: try again with working versions of the earlier functions."""
    namespace = exercise.test.__globals__
    used = {name for run in history.behind(exercise.names).values() for name in run.uses}
    right = [c.result for c in latest.values() if c.current and c.result.fraction == 1]
    names = sorted((used & working.keys()).difference(*(result.names for result in right)))
    if own.fraction == 1 or not names:
        return None
    models = namespace | {"__name__": "working"}
    with redirect_stdout(io.StringIO()), undisturbed():
        for source in working.values():
            exec(source, models)
        namespace.update({name: models[name] for name in names})
        for name in exercise.names:  # a value has to be computed again
            if not callable(namespace.get(name)) and (cell := history.latest_for(name)):
                with suppress(Exception):
                    exec(cell.python, namespace)
        second = _mark(exercise)
    # With equal marks, the second result is the one that speaks of this exercise's own mistake.
    if second.fraction < own.fraction or second == own:
        return None
    note = f"So that no exercise costs twice, this used a working version of {listed_names(names)}."
    return replace(second, note=note, lent=tuple(names))


def _blame_earlier(exercise: "Exercise", result: Result) -> Result:
    """A message about this exercise would mislead if the fault is in one that it calls."""
    answers = map(exercise.test.__globals__.get, exercise.names)
    used = set().union(*(names_in(answer.__code__) for answer in answers if isfunction(answer)))
    for number, earlier in latest.items():
        called = used.intersection(earlier.result.names).difference(exercise.names)
        failing = earlier.current and not (earlier.works or earlier.result.halt)
        if called and failing and not (result.examples.passed or result.criteria):
            text = f"This calls `{min(called)}`, so get Exercise {number} to pass first."
            return replace(result, examples=replace(result.examples, mistake=text, attempted=True))
    return result


def _notice_new_id(result: Result, namespace: dict[str, Any]) -> Result:
    """Answers keep their form when the id changes, so nothing else would warn of their loss."""
    if result.examples.mistake.startswith("The numbers above are those of"):
        return replace(result, criteria=(), halt=NOT_CHECKED)
    if not (result.paper.given and result.attempted):
        return result
    answer = repr([read_answer(namespace, name) for name in result.names if name != ID])
    first = answered_for.setdefault((result.number, answer), result.paper.identity)
    if first == result.paper.identity or (result.criteria and result.fraction == 1):
        return result
    warning = (
        f"You gave these answers for the id `{first}`, but `{result.paper.identity}` has other "
        "numbers. Put the old id back, or work the problem again.\n"
        "If they do come from the numbers above, restart the kernel to clear this."
    )
    return replace(result, examples=Outcome("Examples", 0, warning))


def _notice_slips(result: Result) -> Result:
    """A fixed value may be wrong though its form is right."""
    if result.halt or (result.fraction == 1 and (result.criteria or not result.form_only)):
        return result
    return replace(result, note="\n".join([result.note, *slips(result.names)]).strip())


def _halted(exercise: "Exercise", halt: str, reason: str) -> Result:
    examples = Outcome("Examples", 0, reason)
    return Result(exercise.number, exercise.points, exercise.names, examples, (), halt=halt)


class _Abridged(io.TextIOBase):
    """Passes on the start of what is printed, so that the card is not pushed out of sight."""

    def __init__(self, screen: Any) -> None:
        self.screen, self.room = screen, MAX_PRINTED

    def write(self, text: str) -> int:
        if self.room >= 0:
            cut = "\n… (the rest is not shown)\n" if len(text) > self.room else ""
            self.screen.write(text[: self.room] + cut)
            self.room -= len(text)
        return len(text)
