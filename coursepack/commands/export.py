"""The command that hands marks back to the LMS."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coursepack.commands.common import Assignment, Root, Sandbox, Workers, gradebook, opened, say
from coursepack.commands.marks import bring_up_to_date

if TYPE_CHECKING:
    from coursepack.course.folder import Course


def export(
    assignment: Assignment,
    sheet: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="The LMS's grade sheet.")
    ],
    out: Annotated[Path, typer.Option(help="Where to write the filled-in sheet.")],
    column: Annotated[str | None, typer.Option(help="The grade column, if there is doubt.")] = None,
    ungraded: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Let marks replace this word too.")
    ] = None,
    sandbox: Sandbox = True,
    workers: Workers = None,
    root: Root = Path(),
) -> None:
    """Bring marks and feedback up to date, and fill in the sheet downloaded from the LMS."""
    with opened(root) as course, course.lock:
        from coursepack.lms import export as lms
        from coursepack.pages.summary import lateness_summary

        _take_statuses(course, assignment, sheet)
        standings = [s for s in bring_up_to_date(course, assignment, sandbox, workers) if s.pages]
        marks = [lms.Mark(s.student, s.origin, s.fraction, s.status, s.pages) for s in standings]
        done = lms.export(sheet, out, assignment, marks, column, ungraded or [])
        say(f"Wrote {len(done.written)} marks out of {done.maximum:g} in {done.column!r} of {out}.")
        for each in standings:
            if each.notes and each.student in done.written:
                say(f"Written, but note: {each.student}: {' '.join(each.notes)}")
        notes = {each.student: " ".join(each.notes) for each in standings}
        for student, reason in done.left:
            say(f"Left as it was: {student}: {reason}. {notes[student]}")
        if any(reason.endswith("which is kept") for _, reason in done.left):
            say('If a word that was kept only means "not marked yet", name it with --ungraded.')
        for line in lateness_summary(standings):
            say(line)
        for student in done.only_in_sheet:
            say(f"In the sheet, with no submission: {student}")
        for student in done.only_in_marks:
            say(f"Handed in, but matched to no row of the sheet: {student}")
        if done.feedback_zip:
            say(f"Feedback to upload: {done.feedback_zip}")


def _take_statuses(course: "Course", assignment: str, sheet: Path) -> None:
    """Only Moodle's sheet knows what is late or a draft, and the marks must know first."""
    from coursepack.lms.export import statuses
    from coursepack.lms.origin import Origin, read_origin

    attempts = {s: course.attempts_of(s, assignment) for s in course.students(assignment)}
    origins = {student: read_origin(own.current) for student, own in attempts.items()}
    if not (found := statuses(sheet, origins)):
        return
    with gradebook(course, assignment) as book:
        for student, status in found.items():
            own = attempts[student].numbered.values()
            history = [read_origin(folder) or Origin("", "", "", False) for folder in own]
            with book.terms(student, history[-1].name) as terms:
                terms.hear(status, sheet.stat().st_mtime, history, book.due)
