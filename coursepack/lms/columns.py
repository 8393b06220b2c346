"""Which system a grade sheet is from and what its columns are, by shape rather than by wording."""

import re
from dataclasses import dataclass

from coursepack.errors import Refusal
from coursepack.lms.sheet import Row, Sheet, split

NUMBER = re.compile(r"-?\d+(?:[.,\s']\d{3})*?(?:(?P<point>[.,])\d+)?")
CANVAS = re.compile(r"(?P<title>.+?)\s*\((?P<id>\d+)\)", re.DOTALL)
BLACKBOARD = re.compile(r"(?P<title>.*?)\s*\[(?P<points>[^\[\]]*)\]\s*\|\s*(?P<id>\d+)", re.DOTALL)
USER = re.compile(r"(\d+)(?:\.0)?")  # pandas adds the .0, and Canvas accepts it
PARTICIPANT = re.compile(r"\D+(\d+)")


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    title: str
    maximum: float  # 0 where the column does not take points
    point: str  # the decimal sign of the maximum, if it shows one


@dataclass(frozen=True)
class Student:
    row: Row
    key: str  # as in Origin
    label: str
    logins: list[str]


@dataclass(frozen=True)
class Table:
    system: str
    separator: str
    columns: list[Column]
    students: list[Student]


def recognise(sheet: Sheet, name: str) -> Table:
    readings = []
    for separator in ",;\t":
        rows = split(sheet, separator)
        for at, header in enumerate(rows[:20]):  # there may be titles above the header
            below = [row for row in rows[at + 1 :] if row.cells != header.cells]
            found = [(system, read(header, below)) for system, read in READERS.items()]
            tables = [Table(system, separator, *parts) for system, parts in found if parts]
            if tables:
                readings.append((len(header.cells), tables[0]))
                break
    if not readings:
        raise Refusal(
            f"{name} has no students with a column that takes points. It should be Canvas's "
            "gradebook export, Moodle's grading worksheet or Blackboard's Grade Centre download, "
            "with its columns in their own order and its maximum marks unchanged."
        )
    return max(readings, key=lambda reading: reading[0])[1]


def choose(table: Table, assignment: str, wanted: str | None) -> Column:
    """The column asked for, or the one named like the assignment, or the only one."""
    name = _bare(wanted or assignment)
    usable = [column for column in table.columns if column.maximum > 0]
    named = [column for column in table.columns if name == _bare(column.header)]
    named = named or [column for column in table.columns if name == _bare(column.title)]
    candidates = named or ([] if wanted else usable)
    if len(candidates) != 1:
        listed = "; ".join(f'"{column.header}"' for column in candidates or usable) or "none"
        problem = f'No single column is called "{wanted or assignment}"'
        raise Refusal(f"{problem}. Choose with --column. Columns that take points: {listed}.")
    if candidates[0].maximum <= 0:
        raise Refusal(
            f'"{candidates[0].header}" does not take points. Give it a maximum and show it as a '
            "score in the LMS, then download the sheet again."
        )
    return candidates[0]


def _bare(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _column(index: int, header: str, title: str, maximum: str, grouped: bool = True) -> Column:
    """`grouped` says that 1,000 is a thousand. Only Moodle pads a number to three decimals."""
    if not (match := NUMBER.fullmatch(maximum)):
        return Column(index, header, title, 0, "")
    point = match["point"] or ""
    if grouped and re.fullmatch(r"[1-9]\d{0,2}[.,]\d\d0", maximum):
        point = ""
    whole, decimals = maximum.rsplit(point, 1) if point else (maximum, "0")
    return Column(index, header, title, float(re.sub(r"[^\d-]", "", whole) + f".{decimals}"), point)


Parts = tuple[list[Column], list[Student]] | None


def _canvas(header: Row, rows: list[Row]) -> Parts:
    """Names, the user's number, logins, the section, and "Title (id)" above a row of maxima."""
    titles = {i: m["title"] for i, c in enumerate(header.cells) if (m := CANVAS.fullmatch(c))}
    first = min(titles, default=0)
    numeric = [i for i in range(1, first) if any(USER.fullmatch(row[i]) for row in rows)]
    if not numeric:
        return None
    key = next((i for i in numeric if header[i].upper() == "ID"), numeric[0])
    above = rows[: next(at for at, row in enumerate(rows) if USER.fullmatch(row[key]))]
    maxima = next((row for row in above if any(NUMBER.fullmatch(row[i]) for i in titles)), None)
    if maxima is None:
        return None
    columns = [_column(i, header[i], title, maxima[i]) for i, title in titles.items()]
    logins = slice(key, max(key + 1, min(key + 3, first - 1)))
    return columns, [
        Student(row, user[1], f"{' '.join(row.cells[:key])} ({user[1]})", row.cells[logins])
        for row in rows
        if (user := USER.fullmatch(row[key]))
    ]


def _blackboard(header: Row, rows: list[Row]) -> Parts:
    """Two names, the username, the student number, and "Title [Total Pts: 100 Score] |id"."""
    columns = []
    for index, cell in enumerate(header.cells):
        if index and (match := BLACKBOARD.fullmatch(cell)):
            # A calculated total has words before its number: "up to 100".
            points = re.search(r"[:：]\s*(\d(?:[\d.,\s]*\d)?)", match["points"])
            score = not re.search("percentage|letter|text|complete", match["points"], re.I)
            columns += [_column(index, cell, match["title"], points[1] if points and score else "")]
    if not columns:
        return None
    first, words = columns[0].index, [cell.casefold() for cell in header.cells]
    key = words.index("username") if "username" in words else min(2, first - 1)
    logins = slice(key, min(key + 2, first) if key == 2 else key + 1)
    return columns, [Student(r, r[key], r[key], r.cells[logins]) for r in rows if r[key]]


def _moodle(header: Row, rows: list[Row]) -> Parts:
    """A numbered participant, a name, logins, a status, and the grade before a fixed maximum."""
    people = [(row, match[1]) for row in rows if (match := PARTICIPANT.fullmatch(row[0]))]
    if not people or people[0][0] is not rows[0]:
        return None
    # From the right, since a department's number may look the same.
    for index in reversed(range(2, len(header.cells) - 1)):
        maxima = {row[index + 1] for row, _ in people}
        grades = any(NUMBER.fullmatch(row[index] or "0") for row, _ in people)
        column = _column(index, header[index], header[index], min(maxima), grouped=False)
        if grades and len(maxima) == 1 and column.maximum and column.header:
            return [column], [
                Student(row, key, f"{row[1]} ({row[0]})", row.cells[2 : index - 1])
                for row, key in people
            ]
    return None


READERS = {"blackboard": _blackboard, "canvas": _canvas, "moodle": _moodle}
