"""Nbgrader's gradebook, written one student to a transaction.

nbgrader's own methods commit after every cell, so this works on its tables directly.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from nbgrader import api
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import Connection, Select, func, select

from coursepack.course.folder import Course
from coursepack.course.master import Master
from coursepack.course.settings import QUIET
from coursepack.gradebook.database import ANSWERS, TERMS, open_gradebook, register
from coursepack.gradebook.lateness import UNKNOWN, Terms, lateness
from coursepack.gradebook.rows import row_for, rows_for, update, update_all
from coursepack.lms.origin import Origin
from coursepack.lms.systems import system_of
from coursepack.sandbox.python import PROCESSES

STUDENTS, GRADES, COMMENTS = api.Student.__table__, api.Grade.__table__, api.Comment.__table__
SUBMISSIONS, NOTEBOOKS = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__


@dataclass(frozen=True)
class Automatic:
    """What autograding says of one question.

    `digest` identifies the answer, if there is one. `was` stands in for the digest of the answer
    before it, where the gradebook has none.
    """

    score: float | None
    attempted: bool = True
    digest: str = ""
    was: str = ""


@dataclass(frozen=True)
class Grade:
    """A question's mark as it stands. `score` is None until it has one."""

    score: float | None
    by_hand: bool
    comments: list[str]


@dataclass(frozen=True)
class Marks:
    """A student's grades by notebook and question, and their penalties by notebook."""

    grades: dict[str, dict[str, Grade]]
    penalties: dict[str, float]
    who: str
    due: datetime | None  # with any extension; times are in UTC
    handed_in: datetime | None
    late: str = ""  # in words
    hold: str = ""  # why these marks make no total yet


class Gradebook:
    def __init__(self, course: Course, assignment: str, masters: list[Master]) -> None:
        """Open it, and bring the assignment into line with its masters. Workers can share it."""
        self.book, self.lock = open_gradebook(course), PROCESSES.Lock()
        self.assignment = assignment
        self.masters = [master for master in masters if master.questions]
        plugin = AssignLatePenalties(config=course.config).plugin_class
        self.late = plugin(config=course.config, log=QUIET)
        self.rule = self.late.penalty_method if plugin is LateSubmissionPlugin else ""  # nbgrader's
        with self.book:  # which lets go of the database again
            self.ids = register(self.book, assignment, masters)
            self.due = self.book.find_assignment(assignment).duedate
            self.roster = {
                student.id: " ".join(filter(None, [student.first_name, student.last_name]))
                for student in self.book.students
            }

    def close(self) -> None:
        self.book.close()

    def by_hand(self) -> dict[str, list[tuple]]:
        """For each student, all that people have entered."""
        s, n, g, c = SUBMISSIONS.c, NOTEBOOKS.c, GRADES.c, COMMENTS.c
        marks = g.id, g.manual_score, g.extra_credit, g.needs_manual_grade, n.flagged
        return self._by_student(
            select(s.extension).where(s.extension.is_not(None)),
            select(TERMS.c.terms).where(TERMS.c.id == s.id, TERMS.c.terms != "{}"),
            select(*marks)
            .select_from(SUBMISSIONS.join(NOTEBOOKS).join(GRADES))
            .where(g.manual_score.is_not(None) | g.extra_credit.is_not(None)),
            select(c.id, c.manual_comment)
            .select_from(SUBMISSIONS.join(NOTEBOOKS).join(COMMENTS))
            .where(c.manual_comment.is_not(None)),
        )

    def automatic(self) -> dict[str, list[tuple]]:
        """For each student, enough of what `record` writes to see whether it is still there."""
        s, n, g = SUBMISSIONS.c, NOTEBOOKS.c, GRADES.c
        return self._by_student(
            select(s.timestamp, STUDENTS.c.first_name, STUDENTS.c.last_name).select_from(
                SUBMISSIONS.join(STUDENTS)
            ),
            select(n.late_submission_penalty, func.count(g.auto_score), func.sum(g.auto_score))
            .select_from(SUBMISSIONS.join(NOTEBOOKS).join(GRADES))
            .group_by(s.student_id, n.id),
        )

    def _by_student(self, *queries: Select) -> dict[str, list[tuple]]:
        rows, s = defaultdict(list), SUBMISSIONS.c
        with self.book.engine.connect() as db:
            for query in queries:
                query = query.add_columns(s.student_id).where(
                    s.assignment_id == self.ids.assignment
                )
                for *values, student in db.execute(query):
                    rows[student].append(tuple(values))
        self.book.engine.dispose()  # a forked worker must make its own connection
        return rows

    @contextmanager
    def terms(self, student: str, name: str) -> Iterator[Terms]:
        """A student's terms, to change. They can be set before any work is handed in."""
        with self.lock, self.book.engine.begin() as db:
            row = row_for(db, TERMS, {"id": self._submission(db, student, name)["id"]}, terms="{}")
            yield (terms := Terms(**json.loads(row["terms"])))
            update(db, TERMS, row, terms=json.dumps(asdict(terms)))

    def record(
        self,
        student: str,
        name: str,
        when: datetime | None,
        scores: dict[str, dict[str, Automatic]],
        origin: Origin | None = None,
    ) -> Marks:
        """Store automatic scores beside any manual ones, and return the marks that result."""
        plugin = partial(self.late.late_submission_penalty, student)
        with self.lock, self.book.engine.begin() as db:
            submission = self._submission(db, student, name)
            update(db, SUBMISSIONS, submission, timestamp=when)
            terms = json.loads(row_for(db, TERMS, {"id": submission["id"]}, terms="{}")["terms"])
            extension = submission["extension"] or timedelta()
            late = lateness(origin, when, self.due, extension, Terms(**terms))
            due, hold = self.due and self.due + extension, late.hold
            if origin and system_of(origin).judges_lateness:  # by a date that may be their own
                due = None
            marks = Marks({}, {}, name or student, due, when, late.text)
            if late.text.startswith(UNKNOWN) and self.rule == "none":
                marks = replace(marks, late="")  # with no penalty, it does not matter
            for master in self.masters:
                key = {
                    "notebook_id": self.ids.notebooks[master.name],
                    "assignment_id": submission["id"],
                }
                notebook = row_for(db, NOTEBOOKS, key)
                grades = self._record_notebook(db, master, notebook, scores[master.name])
                penalty = late.penalty(plugin, sum(grade.score or 0 for grade in grades.values()))
                if penalty is None:
                    add = "Failing that, add" if late.text.startswith(UNKNOWN) else "Add"
                    hold = hold or (
                        f"The penalty depends on just how late this is ({late.text}). "
                        f"{add} --hours HOURS or --waive to"
                    )
                update(db, NOTEBOOKS, notebook, late_submission_penalty=penalty or None)
                marks.grades[master.name], marks.penalties[master.name] = grades, penalty or 0
        return replace(
            marks, hold=hold and f"{hold} `coursepack late {self.assignment} {student}`."
        )

    def _submission(self, db: Connection, student: str, name: str) -> dict:
        # Formgrader puts names into its pages unescaped.
        row_for(db, STUDENTS, {"id": student}, last_name=name.replace("<", "‹") or None)
        return row_for(
            db, SUBMISSIONS, {"assignment_id": self.ids.assignment, "student_id": student}
        )

    def _record_notebook(
        self, db: Connection, master: Master, notebook: dict, scores: dict[str, Automatic]
    ) -> dict[str, Grade]:
        graded, commented = self.ids.cells[master.name]
        grades = rows_for(db, GRADES, notebook["id"], graded)
        comments = rows_for(db, COMMENTS, notebook["id"], commented)
        answers = row_for(db, ANSWERS, {"id": notebook["id"]}, digests="{}")
        digests = json.loads(answers["digests"])
        new_grades, new_comments, result = {}, {}, {}
        for question in master.questions:
            row, automatic = grades[question.id], scores[question.id]
            manual, extra = row["manual_score"], row["extra_credit"] or 0
            score = automatic.score if manual is None else manual
            # A manual mark given to another answer, or on another scale, waits to be confirmed.
            marked = digests.get(question.id) or automatic.was or automatic.digest
            digests[question.id] = automatic.digest or marked
            changed = digests[question.id] != marked
            unconfirmed = row["needs_manual_grade"] and notebook["flagged"]
            impossible = manual is not None and not 0 <= manual <= question.points
            if manual is not None and (changed or unconfirmed or impossible):
                update(db, NOTEBOOKS, notebook, flagged=True)
                score = None
            new_grades[question.id] = {
                "auto_score": automatic.score,
                "needs_manual_grade": score is None,
            }
            cells = [master.cells[i].metadata.nbgrader.grade_id for i in question.answers]
            names = [name for name in [*cells, question.id] if name in comments]
            for name in names:
                new_comments[name] = {
                    "auto_comment": None if automatic.attempted else "No response."
                }
            said = dict.fromkeys(filter(None, (comments[name]["manual_comment"] for name in names)))
            if manual is not None and score is None:  # they may be about another answer
                said.clear()
            by_hand = manual is not None or bool(extra)
            result[question.id] = Grade(None if score is None else score + extra, by_hand, [*said])
        update(db, ANSWERS, answers, digests=json.dumps(digests))
        update_all(db, GRADES, grades, new_grades)
        update_all(db, COMMENTS, comments, new_comments)
        return result
