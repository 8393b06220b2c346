"""The commands that say which work counts: due dates, extensions, attempts and the year."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coursepack.commands.common import Assignment, Root, gradebook, opened, say
from coursepack.errors import Refusal

if TYPE_CHECKING:
    from coursepack.course.folder import Course

Student = Annotated[str, typer.Argument(help="The student's id, as in the class report.")]
NEXT = "The marks follow at the next grade or export."


def due(
    assignment: Assignment,
    time: Annotated[str, typer.Argument(help='Such as "2027-03-01 12:00 Europe/Oslo", or +0100.')],
    as_in_lms: Annotated[
        bool, typer.Option("--as-in-lms", help="Canvas or Moodle has this due date too.")
    ] = False,
    root: Root = Path(),
) -> None:
    """Set the due date. A time without a zone is in UTC."""
    with opened(root) as course, course.lock:
        from coursepack.gradebook.timestamp import read_timestamp

        try:
            when = read_timestamp(time.encode(errors="replace"))
        except ValueError as error:
            raise Refusal(f"{time!r} {error}. Write it like 2027-03-01 12:00 +0100.") from error
        with gradebook(course, assignment) as book:
            if book.due not in (None, when) and not as_in_lms:
                _refuse_if_judged_elsewhere(course, assignment)
            book.book.update_or_create_assignment(assignment, duedate=when)
        say(f"{assignment} is due at {when} UTC." if when else f"{assignment} has no due date.")


def late(
    assignment: Assignment,
    student: Student,
    extend: Annotated[
        float | None, typer.Option(metavar="HOURS", help="Give this long after the due date.")
    ] = None,
    waive: Annotated[bool, typer.Option("--waive", help="Take no late penalty.")] = False,
    hours: Annotated[
        float | None, typer.Option(help="How long after the due date this attempt came; 0 if not.")
    ] = None,
    count_draft: Annotated[
        bool, typer.Option("--count-draft", help="Mark work that Moodle has as a draft.")
    ] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Withdraw all of these.")] = False,
    root: Root = Path(),
) -> None:
    """Give a student an extension, waive their penalty, or say how late their work was."""
    if not all(0 <= given <= 10_000 for given in (extend or 0, hours or 0)):
        raise typer.BadParameter("Hours go from 0 to 10000.")
    with opened(root) as course, course.lock, gradebook(course, assignment) as book:
        from coursepack.gradebook.lateness import in_words
        from coursepack.lms.origin import read_origin
        from coursepack.lms.systems import keeps_their_id

        # Terms that were set under an id from another Moodle assignment would never apply.
        lasting = (s for s in book.roster if keeps_their_id(course.origins_of(s), []))
        _check_student(student, assignment, [*course.students(assignment), *lasting])
        origin = read_origin(course.folder("submitted", student, assignment))
        attempt = origin.timed_as if origin else ""
        with book.terms(student, origin.name if origin else "") as terms:
            if clear:
                terms.waived, terms.draft_counts, terms.stated = False, False, {}
            terms.waived |= waive
            terms.draft_counts |= count_draft
            if hours is not None:
                terms.state(attempt, hours * 3600, book.due)
        if clear or extend is not None:
            book.book.grant_extension(assignment, student, hours=extend or 0)
        extension = book.book.find_submission(assignment, student).extension
        granted = [f"an extension of {in_words(extension.total_seconds())}"] if extension else []
        if attempt in terms.stated:
            seconds = terms.seconds_late(attempt, book.due)
            granted.append(f"handed in {seconds / 3600:g} hours after the due date")
        if terms.waived:
            granted.append("no late penalty")
        if terms.draft_counts:
            granted.append("a draft counts")
        say(f"{student}: {'; '.join(granted) or 'the usual terms'}. {NEXT}")


def attempt(
    assignment: Assignment,
    student: Student,
    number: Annotated[int | None, typer.Argument(help="The attempt to mark from now on.")] = None,
    root: Root = Path(),
) -> None:
    """List a student's attempts, or choose the one that counts."""
    with opened(root) as course, course.lock:
        from coursepack.lms.origin import read_origin

        course.masters(assignment)
        earlier = (folder.parent.name for folder in course.attempts.glob(f"[!.]*/{assignment}"))
        _check_student(student, assignment, [*course.students(assignment), *earlier])
        own = course.attempts_of(student, assignment)
        if number is not None:
            own.choose(number)
        for each, folder in own.numbered.items():
            stamp, origin = folder / "timestamp.txt", read_origin(folder)
            facts = [os.path.relpath(folder)]
            if stamp.is_file():
                facts.append(stamp.read_text(errors="replace")[:40].strip())
            if origin and origin.late:
                facts.append("late")
            if folder == own.current:
                facts.append("(chosen)" if own.chosen else "(counts, as the latest)")
            say(f"{each:>2}  {'  '.join(facts)}")
        if number is not None:
            say(NEXT)


def new_year(
    name: Annotated[str, typer.Argument(help="A name for the year that has ended, like 2026-27.")],
    root: Root = Path(),
) -> None:
    """Put this year's work and marks away in years/NAME, and start with none."""
    with opened(root) as course, course.lock:
        from coursepack.gradebook.year import put_away

        say(f"The old year is in {put_away(course, name)}. Commands reach it with --course.")
        say("The new one has no students or due dates yet.")
        say("With nbgrader's exchange, set a new course_id, or Collect brings the old work back.")


def _refuse_if_judged_elsewhere(course: "Course", assignment: str) -> None:
    """Where the LMS says what is late, a date that moved here alone would lift no penalty."""
    from coursepack.lms.origin import read_origin
    from coursepack.lms.systems import system_of

    for student in course.students(assignment):
        origin = read_origin(course.folder("submitted", student, assignment))
        if origin and system_of(origin).judges_lateness:
            raise Refusal(
                f"{origin.system.title()} decides what is late, by its own due date. Move it there "
                "first, download the work and the sheet again, and add --as-in-lms here. For one "
                "student, use `coursepack late`."
            )


def _check_student(student: str, assignment: str, known: list[str]) -> None:
    if student not in known:
        from rapidfuzz import fuzz, process

        alike = [each for each in known if student.casefold() in each.casefold()]
        near = process.extract(
            student,
            sorted({*known}),
            scorer=fuzz.partial_ratio,
            processor=str.casefold,
            limit=3,
            score_cutoff=75,
        )
        alike = sorted(set(alike))[:5] or [name for name, *_ in near]
        advice = "Import their work first."
        if alike:
            advice = f"Did you mean {' or '.join(alike)}? If not, import their work first."
        raise Refusal(f"There is no student {student!r} in {assignment}. {advice}")
