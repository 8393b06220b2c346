"""Where each student stood after the last run, so that a rerun reads only what has changed."""

import os
import pickle
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from coursepack import files
from coursepack.course.folder import Course
from coursepack.gradebook.marks import Gradebook
from coursepack.gradebook.standing import AWAITING, GRADED, Standing

SETTLED = 2e9  # nanoseconds; a younger file could change again and keep its times


@dataclass(frozen=True)
class Seen:
    """A standing, with the student's files as they were before they were read, if `settled`."""

    standing: Standing
    work: list[tuple] | None
    feedback: bool


class Memo:
    """A standing holds while the student's files, pages and gradebook rows are all as they were.

    `version` covers the code and the masters. The file can be deleted at any time.
    """

    def __init__(self, course: Course, book: Gradebook, version: str) -> None:
        self.course, self.book, self.assignment = course, book, book.assignment
        self.path = course.folder("autograded") / f".{self.assignment}.memo"
        settings = course.directory
        self.version = (
            version,
            course.root,
            settings.ignore,
            book.due,
            book.rule,
            book.ids.notebooks,
        )
        self.by_hand, self.automatic = book.by_hand(), book.automatic()
        self.entries: dict[str, tuple[tuple, bool, Standing]] = {}
        with suppress(Exception), self.path.open("rb") as file:  # written by `keep` alone
            if pickle.load(file) == self.version:
                self.entries = pickle.load(file)

    def recall(self, student: str, feedback: bool) -> Standing | None:
        if student not in self.entries:
            return None
        state, had_feedback, standing = self.entries[student]
        holds = had_feedback >= feedback and state == self._state(student, self.work(student))
        return standing if holds else None

    def work(self, student: str) -> list[tuple] | None:
        own = self.course.attempts_of(student, self.assignment)
        listed = _listing(own.current, own.history)
        recent = time.time_ns() - SETTLED
        return None if any(max(each[-2:]) > recent for each in listed) else listed

    def keep(self, seen: list[Seen]) -> None:
        """Markers may be at work, so their rows count as they were before the run."""
        if not seen:
            return
        self.automatic = self.book.automatic()
        for each in seen:
            standing = each.standing
            # What is held is tried again, and a course's own late plugin may consult anything.
            final = standing.status in (GRADED, AWAITING) and (self.book.rule or not standing.late)
            self.entries.pop(standing.student, None)
            if final and each.work:
                state = self._state(standing.student, each.work)
                self.entries[standing.student] = state, each.feedback, standing
        if self.entries or self.path.exists():
            files.write(self.path, pickle.dumps(self.version) + pickle.dumps(self.entries))

    def _state(self, student: str, work: list[tuple] | None) -> tuple:
        steps = ("autograded", "feedback")
        pages = _listing(*(self.course.folder(step, student, self.assignment) for step in steps))
        return work, pages, self.by_hand.get(student), self.automatic.get(student)


def _listing(*folders: Path) -> list[tuple]:
    """Each path, with all that the file system notes when it changes."""
    found = []
    for top in folders:
        for folder, inner, names in os.walk(top):
            for path in (os.path.join(folder, name) for name in sorted([*inner, *names])):
                with suppress(OSError):
                    s = os.lstat(path)
                    found.append((path, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns))
    return found
