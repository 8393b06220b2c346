"""Step 7: a student's feedback page for one notebook.

It is made from the released statements, the student's own cells and the verdicts. The master's
hidden parts are never handed to the template.
"""

import re
from collections import defaultdict

from coursepack.autograded import Json
from coursepack.collect import Problem
from coursepack.gradebook import Marks
from coursepack.markup import pages
from coursepack.master import HEADING, Master

HINTS = re.compile("<details>.*?</details>", re.DOTALL)


def feedback_page(master: Master, notebook: Json | Problem, marks: Marks) -> bytes:
    title = master.released.cells[0].source.partition("\n")[0]
    facts: Json = {"title": title.lstrip("# ") if title.startswith("#") else master.name}
    if isinstance(notebook, Problem):
        return (
            pages.get_template("unmarked.html")
            .render(facts, problem=notebook)
            .encode(errors="replace")
        )
    record, grades = notebook["metadata"]["coursepack"], marks.grades[master.name]
    cells = defaultdict(list)
    for cell in notebook["cells"]:
        if "coursepack" in cell["metadata"]:
            cells[cell["metadata"]["coursepack"]["question"]].append(cell)
    statements = {
        q.id: HINTS.sub("", HEADING.sub("", master.released.cells[q.statement].source))
        for q in master.questions
        if q.statement is not None
    }
    page = pages.get_template("feedback.html").render(
        facts,
        questions=master.questions,
        statements=statements,
        cells=cells,
        verdicts=record["questions"],
        repairs=record["repairs"],
        grades=grades,
        penalty=marks.penalties[master.name],
        total=sum(grade.score or 0 for grade in grades.values()) - marks.penalties[master.name],
        unmarked=sum(q.points for q in master.questions if grades[q.id].score is None),
    )
    return page.encode(errors="replace")
