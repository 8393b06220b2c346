"""Work that came through no system: plain folders, notebooks and zips, or nbgrader's folders."""

from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from coursepack.errors import Refusal
from coursepack.gradebook.timestamp import MAX_BYTES, TIMESTAMP, read_timestamp
from coursepack.lms.archive import Entry
from coursepack.lms.interface import System
from coursepack.lms.layouts import Attempt, Download, is_work
from coursepack.lms.origin import ORIGIN, Origin


def _attempts(download: Download) -> list[Attempt]:
    """A folder, notebook or zip for each student, or nbgrader's student/assignment/ folders."""
    assignment, unplaced = download.assignment, download.unplaced
    paths = [(entry.name.split("/"), entry) for entry in download.files]
    while _is_wrapped([parts for parts, _ in paths], assignment, download.zipped):
        paths = [(parts[1:], entry) for parts, entry in paths]
    # A student's folder that cannot be listed, "student/", says nothing about the layout.
    inner = [parts for parts, _ in paths if len(parts) > 1 and parts[1]]
    enrolled = {parts[0] for parts in inner if parts[1] == assignment}
    nbgrader = bool(enrolled) and all(len(parts) > 2 for parts in inner)
    siblings = {p[1] for p in inner if nbgrader and (p[0] in enrolled or p[2] == TIMESTAMP)}
    files, notes = defaultdict(list), defaultdict[str, dict[str, bytes]](dict)
    for (student, *rest), entry in paths:
        if not rest and is_work(student):
            files[PurePosixPath(student).stem].append((student, entry))
        elif not rest:
            unplaced.append((entry.name, "neither a notebook nor in a student's folder"))
        elif rest[0] not in siblings:
            files[student].append(("/".join(rest), entry))
        elif rest[0] != assignment:
            unplaced.append((f"{student}/{rest[0]}/", f"not the folder for {assignment}"))
        elif rest[1:] == [TIMESTAMP] and (stamp := _collected_at(entry)):
            notes[student][TIMESTAMP] = stamp
        elif rest[1:] != [ORIGIN]:
            files[student].append(("/".join(rest[1:]), entry))
    return [Attempt(Origin(FOLDERS.name, key, key, False), files[key], notes[key]) for key in files]


def _is_wrapped(paths: list[list[str]], assignment: str, zipped: bool) -> bool:
    """Whether a lone top folder holds the class, rather than one student's work."""
    if len({parts[0] for parts in paths}) != 1 or any(len(parts) == 1 for parts in paths):
        return False
    if any(parts[1:-1][:1] == [assignment] for parts in paths):
        return False
    if any(assignment in parts[:-1] for parts in paths):
        return True
    work = [parts for parts in paths if is_work(parts[-1])]
    # Zipping a folder wraps it, so there several loose notebooks mean several students.
    return len({parts[1] for parts in work if zipped or len(parts) > 2}) > 1


def _collected_at(entry: Entry) -> bytes | None:
    """nbgrader's own timestamp, if that is what this file is."""
    with suppress(Refusal, ValueError):
        if entry.size <= MAX_BYTES and read_timestamp(content := entry.read()):
            return content
    return None


FOLDERS = System("folder", attempts=_attempts, outside_lms=True)
