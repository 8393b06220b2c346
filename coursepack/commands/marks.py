"""The command that takes work in and marks it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coursepack.commands.common import Assignment, Root, Sandbox, Workers, opened, say

if TYPE_CHECKING:
    from coursepack.course.folder import Course
    from coursepack.gradebook.standing import Standing


def grade(
    assignment: Assignment,
    submissions: Annotated[
        Path | None, typer.Argument(help="An LMS zip, a folder or one notebook, to import first.")
    ] = None,
    sandbox: Sandbox = True,
    workers: Workers = None,
    force: Annotated[bool, typer.Option("--force", help="Mark everything afresh.")] = False,
    same_class: Annotated[
        bool, typer.Option("--same-class", help="Import what looks like another class's work.")
    ] = False,
    root: Root = Path(),
) -> None:
    """Mark what has changed, and write the gradebook, feedback and reports."""
    with opened(root) as course, course.lock:
        from coursepack.pages.summary import class_summary, own_summary

        imported = _import(course, assignment, submissions, same_class) if submissions else []
        standings = bring_up_to_date(course, assignment, sandbox, workers, force)
        lines = class_summary(standings, course.root / "reports" / assignment, imported)
        # A notebook imported under its own name is somebody's who studies alone.
        own = [m for m in course.masters(assignment) if imported == [m.name] and m.questions]
        for each in standings:
            if own and each.student == own[0].name:
                lines = own_summary(each, own[0])
        for line in lines:
            say(line)


def _import(course: "Course", assignment: str, source: Path, same_class: bool) -> list[str]:
    """Returns the students in the download."""
    from coursepack.lms.intake import import_download

    masters = [master for master in course.masters(assignment) if master.questions]
    zone, submitted = course.config.Exchange.get("timezone", "UTC"), course.folder("submitted")
    done = import_download(
        source, assignment, submitted, course.attempts, zone, masters, same_class
    )
    say(
        f"Imported ({done.system}): {len(done.new)} new, {len(done.updated)} updated, "
        f"{len(done.unchanged)} unchanged, {len(done.unplaced)} files left out."
    )
    for name, reason in done.unplaced:
        say(f"Not marked: {name}: {reason}")
    return [*done.new, *done.updated, *done.unchanged]


def bring_up_to_date(
    course: "Course", assignment: str, sandbox: bool, workers: int | None, force: bool = False
) -> list["Standing"]:
    from rich.console import Console
    from rich.progress import track

    from coursepack.grading.pipeline import grade

    console = Console(stderr=True)
    bar = partial(track, description="Marking", console=console, disable=not console.is_terminal)
    return grade(course, assignment, sandbox, workers, force, progress=bar)
