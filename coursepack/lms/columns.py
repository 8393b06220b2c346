"""The columns and students of a grade sheet, whichever system it is from."""

import math
import re
from dataclasses import dataclass, field

from coursepack.errors import Refusal
from coursepack.lms.sheet import Row

NUMBER = re.compile(r"-?\d+(?:[.,\s']\d{3})*?(?:(?P<point>[.,])\d+)?")


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    title: str
    maximum: float  # 0 where the column does not take points
    point: str  # the decimal sign of the maximum, if it shows one


@dataclass(frozen=True)
class Status:
    """What a sheet says of the latest submission."""

    late: bool | None  # None if it does not say, or knows of no submission
    seconds: float = 0  # 0 if it does not say how late
    draft: bool = False
    extended: bool = False  # so lateness is counted from the end of the system's own extension
    modified: str = field(default="", compare=False)  # a date in any language, so only compared


@dataclass(frozen=True)
class Student:
    row: Row
    key: str  # as in Origin
    label: str
    logins: list[str]
    status: Status | None = None
    locked: bool = False  # the system would skip a mark in this row


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    students: list[Student]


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
    return " ".join(re.findall(r"\d+|[^\W\d_]+", text.casefold()))


def column_of(index: int, header: str, title: str, maximum: str, grouped: bool = True) -> Column:
    """`grouped` says that 1,000 is a thousand, and not 1 padded to three decimals."""
    if not (match := NUMBER.fullmatch(maximum)):
        return Column(index, header, title, 0, "")
    point = match["point"] or ""
    if grouped and re.fullmatch(r"[1-9]\d{0,2}[.,]\d\d0", maximum):
        point = ""
    whole, decimals = maximum.rsplit(point, 1) if point else (maximum, "0")
    value = float(re.sub(r"[^\d-]", "", whole) + f".{decimals}")
    return Column(index, header, title, value if math.isfinite(value) else 0, point)
