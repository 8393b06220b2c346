"""The practice edition: each check has all its tests, and a folded worked solution under it."""

import copy

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_solution

from coursepack.course.handout import PROGRESS, progress_cell
from coursepack.course.markers import HIDDEN, SOLUTION, model_answer
from coursepack.course.master import Master
from coursepack.course.questions import Question
from coursepack.course.worked import split_check, worked_solution
from helpers.checks.result import FOLD


def practice_notebook(master: Master, solved: bool = False) -> NotebookNode:
    """With `solved`, the model answers are filled in as well."""
    notebook = copy.deepcopy(master.released)
    for cell, original in zip(notebook.cells, master.cells, strict=True):
        if original.source.strip() == PROGRESS and cell.source != original.source:
            cell.source = progress_cell(master.questions, practice=True)
    for question in reversed(master.questions):  # so that the positions still to come stay true
        cell, original = notebook.cells[question.index], master.cells[question.index].source
        if question.kind != "written":
            # The handout may have put lines of its own above the test.
            before, _, _ = cell.source.rpartition(HIDDEN.removed(original))
            cell.source = before + HIDDEN.unmarked(split_check(original)[0])
            if question.kind == "check" and (working := _working(master, question)):
                cell.source = f"{cell.source.rstrip().removesuffix(')')}working={working!r})"
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
        if text := worked_solution(master, question):
            label = f" to {question.number}" if question.number else ""
            fold = nbformat.v4.new_markdown_cell(FOLD.format(label=label, text=text))
            fold.id, fold.metadata = f"{cell.id[:57]}-worked", {"editable": False}
            if diagrams := master.cells[question.index].get("attachments"):
                fold.attachments = diagrams
            notebook.cells.insert(question.index + 1, fold)
    if solved:
        models = {cell.id: cell for cell in master.cells}
        for cell in filter(is_solution, notebook.cells):
            cell.source = model_answer(models[cell.id].source)
    return notebook


def _working(master: Master, question: Question) -> dict[str, str]:
    """The model of each function asked for earlier, which a check may lend as the grader does."""
    models: dict[str, str] = {}
    for earlier in (q for q in master.questions if q.kind == "check" and q.index < question.index):
        source = "\n".join(SOLUTION.unmarked(master.cells[i].source) for i in earlier.answers)
        models |= dict.fromkeys(earlier.functions, source)
    return models
