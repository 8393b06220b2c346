"""Going through a class: each submission, several at a time, and then the reports."""

from collections.abc import Callable, Iterable
from contextlib import closing

from nbgrader.utils import temp_attrs

from coursepack.course.folder import Course
from coursepack.errors import Refusal, refuse
from coursepack.gradebook.database import database_errors
from coursepack.gradebook.marks import Gradebook
from coursepack.gradebook.standing import Standing
from coursepack.grading.grader import Grader
from coursepack.grading.memo import Memo, Seen
from coursepack.grading.submission import Submission
from coursepack.grading.verdict import MISSING
from coursepack.grading.workers import shared_out
from coursepack.lms.systems import keeps_their_id
from coursepack.pages.report import write_reports


def grade(
    course: Course,
    assignment: str,
    sandbox: bool = True,
    workers: int | None = None,
    force: bool = False,
    feedback: bool = True,
    progress: Callable[..., Iterable[Seen]] = lambda results, total: results,
) -> list[Standing]:
    """Bring marks and feedback up to date for the chosen students, and the whole class's reports.

    The caller holds `course.lock`.
    """
    everything = course.masters(assignment)
    masters = [master for master in everything if master.questions]
    if not any(question.points for master in masters for question in master.questions):
        raise Refusal(f"No cell of {assignment} carries points, so there is nothing to mark.")
    refuse(
        f"{name}.ipynb would count towards {assignment}, but was not released with the others. "
        "If you renamed it, restore its name. If not, move it away or run `coursepack release`."
        for name in course.unreleased(assignment)
    )
    folders = dict.fromkeys(course.students(assignment))
    if not folders:
        raise Refusal(
            f"Nothing has been handed in to {course.folder('submitted', 'STUDENT', assignment)}. "
            f"To import a download, name it: coursepack grade {assignment} SUBMISSIONS.zip"
        )
    with (
        database_errors(course),
        closing(Grader(course, masters, sandbox)) as grader,
        closing(Gradebook(course, assignment, everything)) as book,
    ):
        memo = Memo(course, book, grader.version)

        def update(student: str) -> Seen:
            chosen, work = student in folders, memo.work(student)
            submission = Submission(grader, book, assignment, student, chosen)
            pages = feedback and chosen
            return Seen(submission.update(force and chosen, pages), work, pages)

        with temp_attrs(course.directory, student_id="*"):
            whole_class = course.students(assignment)
            absent = sorted(filter(course.includes, book.roster.keys() - {*whole_class, *folders}))
        known = {s: memo.recall(s, feedback and course.includes(s)) for s in whole_class}
        stale = [student for student in folders if force or not known.get(student)]
        with shared_out(update, stale, grader, workers) as results:
            seen = list(progress(results, total=len(stale)))
            seen += [update(s) for s in whole_class if not known[s] and s not in folders]
        memo.keep(seen)
    known |= {each.standing.student: each.standing for each in seen}
    everyone = [standing for _, standing in sorted(known.items()) if standing]
    here = [*{each.origin.system: each.origin for each in everyone if each.origin}.values()]
    for student in absent:
        if keeps_their_id(course.origins_of(student), here):
            notes = ["Nothing was handed in."]
            everyone.append(Standing(student, book.roster[student], MISSING, notes=notes))
    write_reports(course.root / "reports" / assignment, masters, everyone)
    return [each for each in everyone if course.includes(each.student)]
