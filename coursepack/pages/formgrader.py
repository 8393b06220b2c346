"""The autograded notebook, which Formgrader shows: the master with the student's cells in it."""

import json
import re
from html import escape
from typing import Any

from jinja2 import pass_context
from markupsafe import Markup
from nbgrader.utils import is_solution

from coursepack.course.markers import model_answer, rubric
from coursepack.course.master import Master
from coursepack.course.worked import split_check
from coursepack.grading.rebuild import START
from coursepack.grading.verdict import KEY, Findings, Shown
from coursepack.pages.markup import as_typed, markdown, pages

Json = dict[str, Any]
TABLES = "table:not([class]) :is(th, td) { padding: .25em .75em }"
STYLE = Markup(f"<style>{TABLES} {pages.get_template('maths.css').render()}</style>")
TYPED = Markup("<details><summary>As it was typed</summary><pre>{}</pre></details>")


def autograded_notebook(master: Master, findings: Findings) -> bytes:
    def own(index: int, cells: list[Shown]) -> list[Json]:
        return [_cell(cell) for cell in cells if cell.place == index]

    owners = {index: question for question in master.questions for index in question.answers}
    tests = {q.index: findings.questions[q.id] for q in master.questions if q.kind != "written"}
    cells = own(START, findings.added)
    for index, (original, given) in enumerate(
        zip(master.cells, master.released.cells, strict=True)
    ):
        if index in owners:
            answer = own(index, findings.questions[owners[index].id].cells)
            fits = answer and answer[0]["cell_type"] == given.cell_type
            first = answer.pop(0) if fits else dict(given)
            metadata = {**given.metadata, **first["metadata"]}
            cells += [first | {"id": given.id, "metadata": metadata}, *answer]
            if owners[index].kind == "written":
                cells += [*_extras(findings), _guide(original.source)]
        elif index in tests:
            doubt = tests[index].doubt and f"<p><b>Held:</b> {escape(tests[index].doubt)}</p>"
            data = {"text/html": doubt + tests[index].card, "text/plain": repr(tests[index].score)}
            output: Json = {"output_type": "execute_result", "execution_count": None, "data": data}
            source = split_check(original.source)[0]
            cells.append({**original, "source": source, "outputs": [output | {"metadata": {}}]})
        elif is_solution(original):  # which no question claims; the student's own follows
            cells.append(dict(given))
        else:
            cells.append(dict(original))
        cells += own(index, findings.added)
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"added-{number}")
    metadata = {**master.released.metadata, KEY: findings}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, default=vars).encode()  # `asdict` would copy it all


@pass_context
def formgrader_markdown(context: Any, source: str) -> str:
    """Formgrader's own renderer fetches MathJax from the web, and runs students' scripts."""
    cell = context.get("cell", {})
    masters = KEY not in cell.get("metadata", {}) and cell.get("cell_type") == "markdown"
    trusted = masters and KEY in context["nb"].metadata
    page = STYLE + markdown(source, cell.get("attachments"), trusted)
    return page if trusted else page + TYPED.format(as_typed(source))


def _cell(cell: Shown) -> Json:
    common = {"source": cell.source, "metadata": {KEY: {}}}  # which says that it is a student's
    if cell.kind != "code":
        return common | {"cell_type": "markdown", "attachments": cell.attachments}
    outputs: list[Json] = [
        {"output_type": "stream", "name": name, "text": text}
        for name, text in [("stdout", cell.printed), ("stderr", cell.error)]
        if text
    ]
    outputs += [{"output_type": "display_data", "data": p, "metadata": {}} for p in cell.pictures]
    return common | {"cell_type": "code", "execution_count": None, "outputs": outputs}


def _extras(findings: Findings) -> list[Json]:
    """Formgrader cannot show them, but must not let them pass unnoticed."""
    names = "\n".join(f"    {' '.join(name.split())}" for name in findings.extras)
    text = f"**Also handed in,** and shown on the page that `coursepack marking` writes:\n\n{names}"
    return [_cell(Shown(0, "markdown", text))] if names else []


def _guide(model: str) -> Json:
    """The rubric and the model answer, right under the answer that is being marked."""
    items = rubric(model) or "None was written."
    source = f"**Rubric**\n\n{items}\n\n**Model answer**\n\n{model_answer(model)}"
    return {"cell_type": "markdown", "metadata": {}, "source": re.sub("(?m)^", "> ", source)}
