"""An exercise's worked solution, as its master holds it."""

import ast

from coursepack.course.markers import HIDDEN, model_answer, rubric
from coursepack.course.master import Master
from coursepack.course.questions import Question

NAME, MODEL = "worked_solution", "[model answer]"
OPENING = "<details><summary>Worked solution"  # how its cell starts, in any edition that has one


def split_check(source: str) -> tuple[str, str]:
    """A test cell without its worked solution, and that solution's text."""
    for region in HIDDEN.contents(source):
        if region.startswith(f"{NAME} = "):
            statement = ast.parse(region).body[0]
            if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
                return source.replace(f"{region}\n", ""), str(statement.value.value).strip()
    return source, ""


def worked_solution(master: Master, question: Question) -> str:
    """As Markdown. Where none was written, it is the model answer alone."""
    if "checks.worked(" in master.cells[question.index].source:
        return ""  # the check shows its own, in the student's numbers
    text = split_check(master.cells[question.index].source)[1]
    model = model_as_markdown(master, question)
    text = text.replace(MODEL, model) if MODEL in text else f"{text}\n\n{model}"
    if items := rubric(master.cells[question.index].source):
        text += f"\n\n**Check your own answer against this list.**\n\n{items}"
    return text.strip()


def model_as_markdown(master: Master, question: Question) -> str:
    cells = (master.cells[index] for index in question.answers)
    fences = {"code": "```python\n{}\n```"}
    return "\n\n".join(fences.get(c.cell_type, "{}").format(model_answer(c.source)) for c in cells)
