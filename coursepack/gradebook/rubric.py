"""A question's rubric as lines to tick, and the codes under which an answer goes to a marker."""

import re
from dataclasses import dataclass

from coursepack.course.markers import rubric
from coursepack.course.master import Master
from coursepack.course.questions import Question
from coursepack.files import digest
from coursepack.grading.verdict import Verdict

BULLET = r" ?(?:[-*+]|\d+[.)]) +"
WORTH = r"\W{0,3}(\d+(?:\.\d+)?) *(?:points?|marks?|pts?)\b[*)\]]*[:.,]?\**\s*"
ITEM = re.compile(f"{BULLET}{WORTH}(.+)", re.DOTALL)
MAX_LINES = 9  # one for each number key


@dataclass(frozen=True)
class Line:
    points: float
    text: str


def rubric_lines(master: Master, question: Question) -> list[Line]:
    return read_rubric(master, question)[0]


def read_rubric(master: Master, question: Question) -> tuple[list[Line], str]:
    """The items such as "- 1 point: ...", and whatever else the rubric says.

    Unless those items add up to the question's points, there is one line, for full marks.
    """
    text = rubric(master.cells[question.index].source)
    lines, rest = [], []
    for part in re.split(rf"\n(?={BULLET})|\n\n", text):
        if item := ITEM.match(part.strip()):
            lines.append(Line(float(item[1]), " ".join(item[2].split())))
        else:
            rest.append(part)
    if 0 < len(lines) <= MAX_LINES and round(sum(e.points for e in lines), 6) == question.points:
        return lines, "\n\n".join(rest).strip()
    return [Line(question.points, "Full marks.")], text


def student_code(student: str) -> str:
    """Codes start with a letter, so that a spreadsheet leaves them alone."""
    return f"s{digest(student, 12)}"


def answer_code(verdict: Verdict, lines: list[Line]) -> str:
    """It changes with the answer, or with the points on offer."""
    return f"a{digest(repr((verdict.digest, [line.points for line in lines])), 12)}"
