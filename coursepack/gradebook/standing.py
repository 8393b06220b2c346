"""Where one student stands after a run: what the reports and the export need, and no more."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from coursepack.gradebook.marks import Marks
from coursepack.grading.verdict import HELD, MISSING, UNREADABLE, Findings, Verdict
from coursepack.lms.origin import Origin
from helpers.checks.compare import NOT_RIGHT

GRADED, AWAITING = "graded", "awaiting manual marks"
Key = tuple[str, str]  # a notebook's name and a question's id


@dataclass
class Standing:
    """`scores` leaves out what has no mark. `mistakes` has an entry for each question attempted."""

    student: str
    name: str
    status: str
    origin: Origin | None = None
    scores: dict[Key, float] = field(default_factory=dict)
    mistakes: dict[Key, set[str]] = field(default_factory=dict)
    wordings: dict[Key, str] = field(default_factory=dict)
    identities: set[str] = field(default_factory=set)
    folder: Path | None = None
    out_of: float = 0
    penalty: float = 0
    late: str = ""
    repairs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pages: list[Path] = field(default_factory=list)

    @property
    def so_far(self) -> float:
        return round(sum(self.scores.values()) - self.penalty, 2)

    @property
    def total(self) -> float | None:
        return self.so_far if self.status == GRADED else None

    @property
    def fraction(self) -> float | None:
        return None if self.total is None else self.total / self.out_of


def standing(
    student: str,
    name: str,
    origin: Origin | None,
    notebooks: dict[str, Findings],
    marks: Marks,
) -> Standing:
    result = Standing(student, name, GRADED, origin, penalty=sum(marks.penalties.values()))
    statuses = set()
    for title, findings in notebooks.items():
        if problem := findings.problem:
            statuses.add(problem.status)
            if problem.cause not in result.notes:
                result.notes.append(problem.cause)
            continue
        statuses.add(GRADED)
        result.repairs += findings.repairs
        result.notes += findings.notes
        result.wordings |= {
            (title, q): v.wording for q, v in findings.questions.items() if v.wording
        }
        result.identities |= {findings.identity} - {""}
        doubts = defaultdict(list)
        for question, grade in marks.grades[title].items():
            if grade.score is None and not grade.by_hand and findings.questions[question].doubt:
                statuses.add(HELD)
                doubts[findings.questions[question].doubt].append(question)
            elif grade.score is None:
                statuses.add(AWAITING)
                if grade.by_hand:
                    result.notes.append(
                        f"Confirm the mark for {question} in {title}.ipynb: its answer, the files "
                        "beside it or its scale changed."
                    )
                elif findings.extras and not findings.questions[question].cells:
                    names = ", ".join(findings.extras[:5])
                    blank = f"A written answer is blank, but may be in what came with it: {names}."
                    result.notes += [] if blank in result.notes else [blank]
            else:
                result.scores[title, question] = grade.score
            if findings.questions[question].attempted:
                result.mistakes[title, question] = _named(findings.questions[question])
        for cause, questions in doubts.items():
            result.notes.append(
                f"{', '.join(questions)} in {title}.ipynb lost marks here, but may have worked for "
                f"the student: {cause.rstrip('.')}. Mend that, or mark it by hand."
            )
    if marks.hold and GRADED in statuses:
        statuses.add(HELD)
        result.notes.append(marks.hold)
    # A notebook left out counts for nothing, as long as the others were handed in.
    result.status = next(s for s in (HELD, UNREADABLE, AWAITING, GRADED, MISSING) if s in statuses)
    result.late = marks.late
    return result


def _named(verdict: Verdict) -> set[str]:
    lost = [criterion.mistake for criterion in verdict.criteria if criterion.mistake]
    messages = [verdict.mistake, *lost] if lost else []
    return {re.sub(" at the line `.*?`", "", message) for message in messages} - {"", NOT_RIGHT}
