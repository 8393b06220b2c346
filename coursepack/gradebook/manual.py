"""Taking markers' marks into the gradebook, as the manual marks that Formgrader would write."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from sqlalchemy import Column, Float, MetaData, String, Table, Text

from coursepack.course.folder import Course
from coursepack.gradebook.database import database_errors, open_gradebook
from coursepack.gradebook.markers_files import Entry
from coursepack.gradebook.rubric import answer_code, rubric_lines, student_code
from coursepack.grading.verdict import read_findings
from coursepack.lms.archive import composed

# Who gave a grade through a file, so that they can correct it without disagreeing with themselves.
GIVEN = Table(
    "coursepack_markers",
    MetaData(),
    Column("id", String(32), primary_key=True),
    Column("marker", Text()),
    Column("mark", Float()),
    Column("comment", Text()),
)
Key = tuple[str, str, str]  # a student, a notebook and a cell's id


@dataclass
class Taken:
    """`left` says why each mark was not taken. One that is `disputed` can be overruled."""

    written: int = 0
    same: int = 0
    left: list[str] = field(default_factory=list)
    disputed: bool = False


def take_marks(course: Course, assignment: str, entries: list[Entry], overrule: bool) -> Taken:
    """With `overrule`, a file's mark replaces another marker's that is already in the gradebook."""
    taken = Taken()
    current = _current(course, assignment, entries, taken.left)
    with database_errors(course), closing(open_gradebook(course)) as book:
        GIVEN.create(book.engine, checkfirst=True)
        given = {row.id: row for row in book.db.execute(GIVEN.select())}
        grades, comments = (_rows(book, assignment, model) for model in (api.Grade, api.Comment))
        for key, rivals in current.items():
            entry, grade = rivals[0], grades[key]
            before, old = given.get(grade.id), grade.manual_score
            whose = before.marker if before and before.mark == old else "Formgrader"
            subject = f"{key[0]}, {entry.question.label}"
            stale = old is not None and grade.needs_manual_grade  # its answer or scale has changed
            if len({each.mark for each in rivals}) > 1:
                views = "; ".join(f"{e.marker} gives {e.mark:g} ({e.place})" for e in rivals)
                settled = "" if old is None or stale else f" {whose}'s {old:g} stands."
                taken.left.append(f"{subject}: the markers disagree: {views}.{settled}")
                taken.disputed |= not settled
            elif stale and not (entry.answer or overrule):
                taken.left.append(
                    f"{subject}: the answer has changed since it was given {old:g}, and "
                    f"{entry.place} does not say which answer it is about."
                )
                taken.disputed = True
            elif not (old in (None, entry.mark) or stale or overrule or whose == entry.marker):
                views = f"{entry.marker} gives {entry.mark:g}, but {whose} gave {old:g}"
                taken.left.append(f"{subject}: the markers disagree: {views}.")
                taken.disputed = True
            else:
                agreeing = old == entry.mark and not stale and whose != entry.marker
                comment = comments.get(_commented(course, assignment, key))
                text = _write_comment(
                    comment, rivals, "" if agreeing or not before else before.comment
                )
                taken.same += old == entry.mark and not stale
                taken.written += old != entry.mark or stale
                grade.manual_score, grade.needs_manual_grade = entry.mark, False
                if not agreeing:
                    record = {"marker": entry.marker, "mark": entry.mark, "comment": text}
                    book.db.execute(GIVEN.delete().filter_by(id=grade.id))
                    book.db.execute(GIVEN.insert(), record | {"id": grade.id})
        book.db.commit()
    return taken


def _current(
    course: Course, assignment: str, entries: list[Entry], left: list[str]
) -> dict[Key, list[Entry]]:
    """The entries that are about an answer as it stands now. The others are added to `left`."""
    students = course.students(assignment)
    ids = {name: s for s in students for name in (composed(s).casefold(), student_code(s))}
    ids |= {student: student for student in students}
    masters = {master.name: master for master in course.masters(assignment)}
    by_notebook, current = defaultdict(list), defaultdict(list)
    for entry in entries:
        if student := ids.get(entry.student) or ids.get(entry.student.casefold()):
            by_notebook[student, entry.notebook].append(entry)
        else:
            cause = f"no work on {assignment} has the id {entry.student!r}"
            left.append(f"{entry.place}: {cause}. Use the id in the class report.")
    for (student, notebook), group in by_notebook.items():
        found = read_findings(
            course.folder("autograded", student, assignment) / f"{notebook}.ipynb"
        )
        for entry in group:
            verdict, subject = (
                found.questions.get(entry.question.id),
                f"{student}, {entry.question.label}",
            )
            lines = rubric_lines(masters[notebook], entry.question)
            if verdict is None:
                left.append(f"{subject}: {notebook}.ipynb has not been marked ({entry.place}).")
            elif entry.answer and entry.answer != answer_code(verdict, lines):
                cause = "the answer, or the rubric's points, have changed since it was marked"
                left.append(f"{subject}: {cause} ({entry.place}).")
            else:
                current[student, notebook, entry.question.id].append(entry)
    return current


def _rows(book: api.Gradebook, assignment: str, model: Any) -> dict[Key, Any]:
    """All the assignment's grades, or comments, in one query."""
    submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    query = (
        book.db.query(submission.student_id, api.Notebook.name, api.BaseCell.name, model)
        .select_from(model)
        .join(api.BaseCell, api.BaseCell.id == model.cell_id)
        .join(notebook, notebook.id == model.notebook_id)
        .join(api.Notebook, api.Notebook.id == notebook.notebook_id)
        .join(submission, submission.id == notebook.assignment_id)
        .filter(submission.assignment_id == book.find_assignment(assignment).id)
    )
    return {(student, name, cell): row for student, name, cell, row in query}


def _commented(course: Course, assignment: str, key: Key) -> Key:
    """nbgrader keeps comments on answer cells, and not on tests."""
    master = next(master for master in course.masters(assignment) if master.name == key[1])
    question = next(question for question in master.questions if question.id == key[2])
    above = [i for each in master.questions for i in each.answers if i <= question.index]
    index = question.index if question.kind == "written" else max(above, default=question.index)
    return key[0], key[1], master.cells[index].metadata.nbgrader.grade_id


def _write_comment(comment: Any, entries: list[Entry], replaced: str) -> str:
    """Add the ticked lines and the remarks to whatever else is there. Returns the addition."""
    ticked = "\n".join(f"✓ {line}" for line in entries[0].ticked)
    text = "\n\n".join(dict.fromkeys(filter(None, [ticked, *(e.comment for e in entries)])))
    if comment is not None:
        kept = (comment.manual_comment or "").replace(replaced, "").strip()
        new = [part for part in text.split("\n\n") if part not in kept.split("\n\n")]
        comment.manual_comment = "\n\n".join(filter(None, [kept, *new])) or None
    return text
