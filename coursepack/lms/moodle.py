"""Moodle: Download all submissions, the grading worksheet, and multiple feedback files."""

import re

from coursepack.lms.archive import composed
from coursepack.lms.columns import NUMBER, Status, Student, Table, column_of
from coursepack.lms.interface import System
from coursepack.lms.layouts import Attempt, Download, list_strays, named_like, uploads_by_key
from coursepack.lms.names import numbered_id
from coursepack.lms.origin import Origin
from coursepack.lms.sheet import Row

FILE_NAME = (
    r"(?P<name>[^/]*?)_(?P<key>[0-9]+)_assignsubmission_"
    r"(file[_/]+(?P<path>.+)|[a-z]+[_/]+.+)"  # other plugins hold typed text or comments
)
PARTICIPANT = re.compile(r"\D+(\d+)")
WORD = re.compile(r"[^\W\d_]+")
STATUS = {"status", "statut", "estado", "estat", "stato", "stav", "tila", "статус", "状態", "状态"}
NO = {"no", "nein", "non", "nee", "não", "nej", "nei", "ei", "nie", "ne", "нет", "いいえ", "否"}
DAY = 86_400
UNITS = {"year": 365 * DAY, "day": DAY, "hour": 3600, "min": 60, "sec": 1}
UNITS |= {"jahr": 365 * DAY, "tag": DAY, "stunde": 3600, "sek": 1}


def _attempts(download: Download) -> list[Attempt] | None:
    """One attempt a student, with nothing to say when it was made."""
    if not (matches := named_like(FILE_NAME, download.files)):
        return None
    list_strays(download, matches, "Moodle")
    attempts = []
    for key, group in uploads_by_key(matches, download.unplaced).items():
        origin = Origin(MOODLE.name, key, group[0][1]["name"] or key, False)
        attempts.append(Attempt(origin, [(match["path"], entry) for entry, match in group], {}))
    return attempts


def _table(header: Row, rows: list[Row]) -> Table | None:
    """A numbered participant, a name, logins, a status, and the grade before a fixed maximum."""
    people = [(row, match[1]) for row in rows if (match := PARTICIPANT.fullmatch(row[0]))]
    if not people or people[0][0] is not rows[0] or PARTICIPANT.fullmatch(header[0]):
        return None
    width = min(len(header.cells), *(len(row.cells) for row, _ in people))
    # From the right, since a department's number may look the same.
    for index in reversed(range(2, width - 1)):
        maxima = {row[index + 1] for row, _ in people}
        grades = any(NUMBER.fullmatch(row[index] or "0") for row, _ in people)
        column = column_of(index, header[index], header[index], min(maxima), grouped=False)
        if grades and len(maxima) == 1 and column.maximum and column.header:
            at = next((i for i in range(1, index) if header[i].casefold() in STATUS), None)
            # "Last modified (submission)" is the next header that has brackets.
            dated = next((i for i in range(index + 2, width) if re.search("[(（]", header[i])), 0)
            students = [
                Student(
                    row,
                    key,
                    f"{row[1]} ({row[0]})",
                    row.cells[2 : index - 1],
                    _status(row[at] if at else "", row[dated] if dated else ""),
                    # "Grade can be changed" follows the maximum, or the workflow's state.
                    any(row[index + i].casefold() in NO for i in (2, 3)),
                )
                for row, key in people
            ]
            return Table([column], students)
    return None


def _status(cell: str, modified: str) -> Status:
    """Such as "Draft (not submitted) - 2 days 3 hours late - Graded", in any language."""
    state, *remarks = re.split(r"\s+[-–—]\s+", cell.casefold())
    draft = bool(re.search("[(（]|^draft|^entwurf", state))
    if not state or re.match("no submission|keine abgabe", state) or modified == "-":
        return Status(None, draft=draft)
    # The other remarks with a number are an extension's date, and for how long work is overdue.
    dated = [each for each in remarks if re.search(r"\d{4}|\d:\d", each)]
    spans = (each for each in remarks if re.search(r"\d", each) and each not in dated)
    late = next((each for each in spans if not re.search("overdue|überfällig", each)), "")
    parts = [
        next((int(count) * size for unit, size in UNITS.items() if word.startswith(unit)), 0)
        for count, word in re.findall(r"(\d{1,3})\s*([^\d\s]*)", late)
    ]
    return Status(bool(late), sum(parts) if all(parts) else 0, draft, bool(dated), modified)


def _is_someone_else(origin: Origin, student: Student) -> bool:
    """Moodle numbers groups and participants separately, so the same number may mean either."""
    # A file's name has lost the likes of the slash in "Teilnehmer/in".
    label = f"{student.label} {re.sub(r'[/:*]', '', student.label)}"
    ours, theirs = (set(WORD.findall(composed(t).casefold())) for t in (origin.name, label))
    return bool(ours) and not ours & theirs


MOODLE = System(
    "moodle",
    attempts=_attempts,
    student_id=numbered_id,
    renumbers=True,
    sheet_has_status=True,
    table=_table,
    is_someone_else=_is_someone_else,
    ignores_excess=True,
    feedback_prefix=lambda name, origin, student: f"{name}_{student.key}_assignsubmission_file",
)
