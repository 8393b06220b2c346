"""What is left of a master for students: nbgrader's release, made kinder to a beginner."""

import builtins
import copy

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader import utils
from traitlets.config import Config

from coursepack.course.code import read_code
from coursepack.course.markers import RUBRIC, SOLUTION
from coursepack.course.preprocess import preprocess
from coursepack.course.questions import Question, arguments, declaration
from helpers.checks.accidents import GUARD

PROGRESS = "checks.progress()"
UNMARKED = {"grade": True, "locked": True, "points": 0, "schema_version": 3, "solution": False}


def hand_out(master: NotebookNode, questions: list[Question], config: Config) -> NotebookNode:
    """The result has the master's cells, one for one."""
    notebook = copy.deepcopy(master)
    preprocess(notebook, config, steps.ClearSolutions)
    for question in (question for question in questions if question.kind == "check"):
        for index in question.answers:
            _blank_values(notebook.cells[index], master.cells[index].source, question.names)
    for cell in filter(utils.is_solution, notebook.cells):
        cell.pop("attachments", None)  # a diagram in a model answer
        cell.source = RUBRIC.removed(cell.source)  # nbgrader takes one only from a task
    preprocess(notebook, config, steps.ClearHiddenTests, steps.ClearMarkScheme)
    _look_after(notebook.cells, questions)
    preprocess(notebook, config, steps.ComputeChecksums)
    return notebook


def progress_cell(questions: list[Question], practice: bool = False) -> str:
    """The closing table, told of every exercise so that it can list those not yet tried."""
    rows = "".join(
        f"    {(q.number, q.title, q.points, q.kind, q.section if practice else '')!r},\n"
        for q in questions
    )
    call = f"checks.progress([\n{rows}]{', practice=True' if practice else ''})"
    return f"# Your progress: run this cell for a table of the exercises.\n{GUARD}\n\n{call}"


def _look_after(cells: list[NotebookNode], questions: list[Question]) -> None:
    """Make the cells below the one that imports `checks` cope with being run out of turn."""
    set_up = False
    for cell in (cell for cell in cells if not utils.is_solution(cell)):
        if cell.cell_type != "code":
            if "<details>" in cell.source:  # else a double click would lay every hint bare
                cell.metadata.editable = False
        elif not set_up:
            set_up = "checks" in read_code(cell.source).binds and "helpers" in cell.source
        elif declared := declaration(cell.source):
            number = arguments(declared[1]).get("number")
            cell.source = (
                f"# Check {number}: run this cell after your answer.\n{GUARD}\n\n\n{cell.source}"
            )
            cell.metadata.jupyter = {"source_hidden": True}  # students read the card, not this
            if "nbgrader" not in cell.metadata:  # which Validate would pass over
                cell.metadata.nbgrader = UNMARKED | {"grade_id": cell.id}
        elif cell.source.strip() == PROGRESS:
            cell.source = progress_cell(questions)
            cell.metadata.jupyter = {"source_hidden": True}
        elif _needs_earlier_cells(cell.source) and not utils.is_grade(cell):
            cell.source = f"{GUARD}\n\n{cell.source}"


def _needs_earlier_cells(source: str) -> bool:
    """A cell magic has to stay on the first line."""
    code = read_code(source)
    return bool(code.uses - code.binds - vars(builtins).keys()) and not source.startswith("%%")


def _blank_values(stub: NotebookNode, model: str, names: tuple[str, ...]) -> None:
    """A missing value becomes `...`, which unlike nbgrader's stub does not stop Run All."""
    regions = SOLUTION.contents(model)
    if (
        stub.cell_type != "code"
        or not regions
        or any(r.lstrip("\n")[:1].isspace() for r in regions)
    ):
        return
    lines = []
    for inside, text in SOLUTION.split(model):
        if inside:
            asked = [name for name in names if name in read_code(text).binds]
            lines += [f"{name} = ...  # YOUR ANSWER HERE" for name in asked] or ["# YOUR CODE HERE"]
        else:
            lines.append(text)
    stub.source = "\n".join(lines)
