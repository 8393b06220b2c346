"""The command for marking by hand."""

from pathlib import Path
from typing import Annotated

import typer

from coursepack.commands.common import Assignment, Root, Sandbox, Workers, opened, say
from coursepack.commands.marks import bring_up_to_date


def marking(
    assignment: Assignment,
    files: Annotated[
        list[Path] | None, typer.Argument(exists=True, dir_okay=False, help="The markers' files.")
    ] = None,
    overrule: Annotated[
        bool, typer.Option("--overrule", help="Let these files replace other markers' marks.")
    ] = False,
    sandbox: Sandbox = True,
    workers: Workers = None,
    root: Root = Path(),
) -> None:
    """Write the page for marking by hand. Given the markers' files, take their marks in first."""
    with opened(root) as course, course.lock:
        from coursepack.gradebook.manual import take_marks
        from coursepack.gradebook.markers_files import read_entries
        from coursepack.pages.marking import FILES, write_marking_page

        entries = read_entries(files or [], course.masters(assignment))
        standings = bring_up_to_date(course, assignment, sandbox, workers)
        if files:
            taken = take_marks(course, assignment, entries, overrule)
            standings = bring_up_to_date(course, assignment, sandbox, workers)
            say(f"Marks taken: {taken.written}. There already: {taken.same}.")
            for line in taken.left:
                say(f"Not taken: {line}")
            if taken.disputed:
                say("To settle one, give the right mark in a file of its own, with --overrule.")
        path = course.root / "reports" / assignment / "marking.html"
        piles = write_marking_page(course, assignment, standings, path)
        for pile in piles:
            count = sum(map(len, pile.students.values()))
            say(f"{pile.question.label}: {count} to mark, {len(pile.answers)} different.")
        if not piles:
            say("Nothing waits for a marker.")
            return
        say(f"Marking page: {path}")
        beside = f", with {FILES}/ beside it" if any(path.with_name(FILES).glob("*")) else ""
        say(f"It holds the model answers, and no names. Give it to markers alone{beside}.")
