"""Canvas: Download Submissions, the gradebook's export, and Re-Upload Submissions."""

import re

from coursepack.lms.columns import NUMBER, Student, Table, column_of
from coursepack.lms.interface import System
from coursepack.lms.layouts import Attempt, Download, list_strays, named_like, uploads_by_key
from coursepack.lms.names import numbered_id, slug
from coursepack.lms.origin import Origin
from coursepack.lms.sheet import Row

FILE_NAME = (
    r"((?P<name>[^/A-Z]*?)_)??(?P<late>LATE_|late_)?"
    r"(?P<key>anon_[A-Za-z0-9]{5}|(?<=_)[1-9][0-9]*)_"
    r"((?P<attachment>[1-9]\d*)_(?P<path>.+)|(text|link)\.html)"
)
HEADER = re.compile(r"(?P<title>.+)\(\d+\)", re.DOTALL)
USER = re.compile(r"(\d+)(?:\.0)?")  # pandas adds the .0, and Canvas accepts it


def _attempts(download: Download) -> list[Attempt] | None:
    """One attempt a student, as late and as new as its newest file."""
    matches = named_like(FILE_NAME, download.files)
    # Home-made names such as login_2027_1_quizzes.ipynb fit too, but share their numbers.
    people = {(match["name"], match["key"]) for _, match in matches}
    if not matches or len(people) > len({key for _, key in people}):
        return None
    list_strays(download, matches, "Canvas")
    attempts = []
    for key, group in uploads_by_key(matches, download.unplaced).items():
        newest = max((match for _, match in group), key=lambda match: int(match["attachment"]))
        name, late, number = newest["name"] or key, bool(newest["late"]), newest["attachment"]
        origin = Origin(CANVAS.name, key, name, late, order=int(number), attachment=number)
        attempts.append(Attempt(origin, [(match["path"], entry) for entry, match in group], {}))
    return attempts


def _is_anonymous(origin: Origin) -> bool:
    return origin.key.startswith("anon_")


def _student_id(origin: Origin) -> str:
    return slug(origin.key) if _is_anonymous(origin) else numbered_id(origin)


def _table(header: Row, rows: list[Row]) -> Table | None:
    """Names, the user's number, logins, the section, and "Title (id)" above a row of maxima."""
    titles = {
        i: m["title"].rstrip() for i, c in enumerate(header.cells) if (m := HEADER.fullmatch(c))
    }
    first = min(titles, default=0)
    cells = (pair for row in rows for pair in enumerate(row.cells[:first]))
    numeric = sorted({i for i, cell in cells if i and USER.fullmatch(cell)})
    if not numeric:
        return None
    key = next((i for i in numeric if header[i].upper() == "ID"), numeric[0])
    above = rows[: next(at for at, row in enumerate(rows) if USER.fullmatch(row[key]))]
    marked = ((row, cell) for row in above for i, cell in enumerate(row.cells) if i in titles)
    maxima = next((row for row, cell in marked if NUMBER.fullmatch(cell)), None)
    if maxima is None:
        return None
    columns = [column_of(i, header[i], title, maxima[i]) for i, title in titles.items()]
    logins = slice(key, max(key + 1, min(key + 3, first - 1)))
    students = [
        Student(row, user[1], f"{' '.join(row.cells[:key])} ({user[1]})", row.cells[logins])
        for row in rows
        if (user := USER.fullmatch(row[key]))
    ]
    return Table(columns, students)


def _feedback_prefix(name: str, origin: Origin | None, student: Student) -> str:
    return f"{name}_{student.key}_{origin.attachment}" if origin and origin.attachment else ""


CANVAS = System(
    "canvas",
    attempts=_attempts,
    student_id=_student_id,
    is_anonymous=_is_anonymous,
    flags_late=True,
    table=_table,
    feedback_prefix=_feedback_prefix,
)
