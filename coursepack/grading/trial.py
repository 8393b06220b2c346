"""Trying a master's tests first: a faulty one would mark the whole class wrongly."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from nbgrader.utils import is_locked

from coursepack.course.code import read_code
from coursepack.errors import refuse
from coursepack.grading.mark import Scheme, mark, own_work
from coursepack.sandbox.launcher import Launcher
from coursepack.sandbox.limits import Budget


def proven(scheme: Scheme, launcher: Launcher, budget: Callable[[], Budget]) -> Scheme:
    """The scheme, made thorough if its model answers need that. Refuses if it is faulty anyway."""
    faults = list(_faults(scheme, launcher, budget))
    if faults and scheme.master.has_checks and not scheme.thorough:
        return proven(replace(scheme, thorough=True), launcher, budget)
    refuse(f"In {scheme.master.name}.ipynb, {fault}" for fault in faults)
    return scheme


def _faults(scheme: Scheme, launcher: Launcher, budget: Callable[[], Budget]) -> Iterator[str]:
    master = scheme.master
    solved, printed = mark(own_work(master, master.cells), scheme, launcher, budget(), True)
    for output in printed.values():
        if output.error.startswith("ModuleNotFoundError"):
            missing = output.error.partition("\n")[0].partition(": ")[2]
            yield f"a cell cannot run: {missing}. Install it where you mark."
            return
    # Where students answer in an ordinary cell, the master holds no model answer.
    unlocked = (source for i, source in master.provided.items() if not is_locked(master.cells[i]))
    editable = {name for source in unlocked for name in read_code(source).binds}
    for question in (question for question in master.questions if question.id in solved):
        modelled = (
            question.answers or not editable & read_code(master.cells[question.index].source).uses
        )
        result, doubt = solved[question.id].result, solved[question.id].doubt
        if result.fraction < 1 and (modelled or doubt):
            failed = next(o for o in (*result.criteria, result.examples) if not o.passed)
            why = doubt or f"{failed.name}: {' '.join(failed.explanation.splitlines())}"
            if "FileNotFoundError" in doubt:
                why += ". If no cell names that file in full, list it in c.CourseDirectory.include."
            yield f"the model answer to {question.label} does not earn full marks. {why}"
    if master.has_checks:
        blank, _ = mark(own_work(master, master.released.cells), scheme, launcher, budget())
        for question in (question for question in master.questions if question.kind == "check"):
            if blank[question.id].result.score:
                yield f"{question.label} earns marks as it is handed out."
