"""Marking one notebook: as the student left it and, where that loses marks, as repaired."""

import ast
import io
import sys
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nbformat import NotebookNode

from coursepack.course.code import read_code
from coursepack.course.master import Master
from coursepack.course.program import Program
from coursepack.course.questions import Question, declaration
from coursepack.errors import Refusal
from coursepack.grading.assertions import mark_assertions
from coursepack.grading.criteria import mark_criteria
from coursepack.grading.marked import Marked
from coursepack.grading.order import Step, readings
from coursepack.grading.rebuild import Rebuilt
from coursepack.grading.run import Job, Printed
from coursepack.grading.upload import Cell
from coursepack.sandbox.launcher import Launcher
from coursepack.sandbox.limits import Budget
from helpers.checks.marking import Exercise


@dataclass(frozen=True)
class Scheme:
    """A master with its checks loaded. With `thorough`, no demonstration is ever left out."""

    master: Master
    exercises: dict[str, Exercise]
    thorough: bool = False

    @cached_property
    def model(self) -> list[Step]:
        return readings(own_work(self.master, self.master.cells), self.master)[0]


def mark(
    work: Rebuilt, scheme: Scheme, launcher: Launcher, budget: Budget, trial: bool = False
) -> tuple[dict[str, Marked], dict[str, Printed]]:
    """How each automatic question went, by its id, and what each cell gave, by its source."""
    master = scheme.master
    model = Job(master, scheme.model, {}, launcher, budget)
    best: dict[str, Marked] = {}
    printed: dict[str, Printed] = {}
    for number, steps in enumerate(readings(work, master)):
        open_ = [q for q in master.questions if q.kind != "written" and _is_open(q, best.get(q.id))]
        kinds, job = (
            {q.kind for q in open_},
            Job(master, steps, work.files, launcher, budget, trial),
        )
        runs = []
        if "check" in kinds:
            runs.append(mark_criteria(job, model, scheme.exercises, scheme.thorough))
        if "assert" in kinds or (steps and not (number or master.has_checks)):
            runs.append(mark_assertions(job))
        for marked, output in runs:
            printed = output | printed
            best |= {q.id: _better(best.get(q.id), marked[q.id]) for q in open_ if q.id in marked}
    return best, printed


def _is_open(question: Question, marked: Marked | None) -> bool:
    """An answer that passes its examples gets no second try, which could be a second guess."""
    if marked is None:
        return True
    settled = question.kind == "check" and marked.result.examples.passed and not marked.note
    return marked.result.fraction < 1 and not settled


def _better(first: Marked | None, second: Marked) -> Marked:
    if first is None:
        return second
    best = max(first, second, key=lambda each: (each.result.fraction, each.result.attempted))
    return best if best.result.fraction == 1 else replace(best, doubt=first.doubt or second.doubt)


def own_work(master: Master, cells: list[NotebookNode]) -> Rebuilt:
    """The master's model answers, or its stubs, as if a student had handed them in."""
    answers = (
        i for i, cell in enumerate(cells) if cell.metadata.get("nbgrader", {}).get("solution")
    )
    return Rebuilt({i: [Cell(cells[i].cell_type, cells[i].source)] for i in answers})


def load_exercises(master: Master) -> dict[str, Exercise]:
    """Run each check cell as far as its declaration, after the given statements that it needs."""
    checks = {q: master.cells[q.index].source for q in master.questions if q.kind == "check"}
    program = Program(master.provided.values())
    used = program.reach(name for source in checks.values() for name in read_code(source).uses)
    given = [s for source in master.provided.values() for s in read_code(source).statements]
    namespace: dict[str, Any] = {}
    exercises = {}
    sys.path.append(str(master.data.folder))
    try:
        with chdir(master.data.folder), redirect_stdout(io.StringIO()):
            for statement in (each for each in given if program.changes(each) & used):
                exec(statement.text, namespace)
            for question, source in checks.items():
                declared = declaration(source)
                assert declared
                body = [s for s in ast.parse(source).body if s.lineno <= declared[0].lineno]
                exec(compile(ast.Module(body, []), question.id, "exec"), namespace)
                exercises[question.id] = replace(
                    namespace[declared[0].name], points=question.points
                )
    except Exception as error:
        raise Refusal(f"The checks of {master.name}.ipynb do not load: {error!r}") from error
    finally:
        sys.path.remove(str(master.data.folder))
    return exercises
