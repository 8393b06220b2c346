"""The cells of a master that carry points, each with its statement and its answer."""

import ast
import re
from dataclasses import dataclass
from typing import Literal

from nbformat import NotebookNode
from nbgrader import utils

from coursepack.course.code import read_code

HEADING = re.compile(r"^#+ Exercise (\S+): (.+?) \(([\d.]+) points?\)[ \t]*$", re.MULTILINE)
SECTION = re.compile(r"^## (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Question:
    """`index`, `statement` and `answers` are positions in the master.

    A "check" is written with `helpers.checks`, an "assert" is a plain nbgrader test, and a
    "written" question is marked by hand. `section` is the one that teaches it. Of the `names`
    that it asks for, some are `functions` and the rest are values. `prompt` is the text that asks
    it: the `statement` if it has a heading of ours, and otherwise the cell just above.
    """

    id: str
    kind: Literal["check", "assert", "written"]
    points: float
    number: str
    title: str
    section: str
    index: int
    statement: int | None
    prompt: int | None
    answers: tuple[int, ...]
    names: tuple[str, ...]
    functions: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"{self.number} {self.title}".strip()


def find_questions(cells: list[NotebookNode]) -> list[Question]:
    questions: list[Question] = []
    section, number, title, statement = "", "", "", None
    waiting: list[int] = []  # answers that no test has claimed yet
    for index, cell in enumerate(cells):
        if _is_text(cell):
            section = [section, *SECTION.findall(cell.source)][-1]
            if heading := HEADING.search(cell.source):
                number, title, statement = heading[1], heading[2], index
        if not (utils.is_grade(cell) or utils.is_task(cell)):
            waiting += [index] if utils.is_solution(cell) else []
            continue
        kind: Literal["check", "assert", "written"] = "written"
        answers: tuple[int, ...] = (index,) if utils.is_solution(cell) else ()
        names: tuple[str, ...] = ()
        taught = section
        if cell.cell_type == "code" and not (answers or utils.is_task(cell)):
            answers, waiting = tuple(waiting), []
            if declared := declaration(cell.source):
                kind, names = "check", tuple(arg.arg for arg in declared[0].args.args)
                taught = str(arguments(declared[1]).get("reread") or section)
            else:
                bound = frozenset().union(*(read_code(cells[i].source).binds for i in answers))
                kind, names = "assert", tuple(sorted(bound & read_code(cell.source).uses))
        id_, points = cell.metadata.nbgrader.grade_id, float(cell.metadata.nbgrader.points)
        functions = tuple(n for n in names if any(f"def {n}(" in cells[i].source for i in answers))
        above = index if utils.is_task(cell) else min([*answers, index]) - 1
        prompt = above if statement is None and above >= 0 and _is_text(cells[above]) else statement
        place = index, statement, prompt, answers
        questions.append(
            Question(id_, kind, points, number, title or id_, taught, *place, names, functions)
        )
        number, title, statement = "", "", None
    return questions


def _is_text(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and not utils.is_solution(cell)


def declaration(source: str) -> tuple[ast.FunctionDef, ast.Call] | None:
    """The test in a check cell, and the `checks.exercise(...)` above it."""
    if "exercise(" not in source:
        return None
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise ValueError(f"in the cell that starts {source[:40]!r}: {error}") from error
    for node in statements:
        if isinstance(node, ast.FunctionDef):
            for call in node.decorator_list:
                if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("exercise"):
                    return node, call
    return None


def arguments(call: ast.Call) -> dict[str, object]:
    """The arguments of `checks.exercise`, by name. Any but a plain literal is None."""
    given = dict(zip(["number", "points"], call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    return {name: n.value if isinstance(n, ast.Constant) else None for name, n in given.items()}
