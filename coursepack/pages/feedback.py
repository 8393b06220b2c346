"""A student's feedback page for one notebook.

It is made from the released statements, the student's own cells and the verdicts. The master's
hidden parts are never handed to the template.
"""

import re
from pathlib import Path

from coursepack import files
from coursepack.course.master import Master
from coursepack.course.questions import HEADING, Question
from coursepack.gradebook.marks import Marks
from coursepack.grading.verdict import Findings
from coursepack.pages.markup import pages

HINTS = re.compile("<details>.*?</details>", re.DOTALL)


def write_feedback(path: Path, master: Master, findings: Findings, marks: Marks) -> None:
    files.write(path, _page(master, findings, marks).encode(errors="replace"))


def statement(master: Master, question: Question) -> str:
    """As students saw it, without its hints."""
    text = "" if question.prompt is None else master.released.cells[question.prompt].source
    return HINTS.sub("", HEADING.sub("", text))


def _page(master: Master, findings: Findings, marks: Marks) -> str:
    title = master.released.cells[0].source.partition("\n")[0]
    facts = {"title": title.lstrip("# ") if title.startswith("#") else master.name, "marks": marks}
    if findings.problem:
        return pages.get_template("unmarked.html").render(facts, problem=findings.problem)
    if not master.questions:
        return pages.get_template("unmarked.html").render(facts, problem=None)
    grades = marks.grades[master.name]
    return pages.get_template("feedback.html").render(
        facts,
        questions=master.questions,
        statements={question.id: statement(master, question) for question in master.questions},
        added=findings.added,
        verdicts=findings.questions,
        repairs=findings.repairs,
        notes=findings.notes,
        grades=grades,
        penalty=marks.penalties[master.name],
        total=sum(grade.score or 0 for grade in grades.values()) - marks.penalties[master.name],
        unmarked=sum(q.points for q in master.questions if grades[q.id].score is None),
    )
