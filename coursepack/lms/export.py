"""Marks into the instructor's own grade sheet, and feedback into the zip that goes with it."""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from coursepack import files
from coursepack.errors import Refusal
from coursepack.lms.archive import composed
from coursepack.lms.columns import NUMBER, Column, Status, Student, Table, choose
from coursepack.lms.interface import System
from coursepack.lms.origin import Origin
from coursepack.lms.sheet import fill, read_sheet
from coursepack.lms.systems import is_anonymous, recognise, system_of

UNGRADED = ("", "-", "Needs Grading", "Needs Marking")


@dataclass(frozen=True)
class Mark:
    student: str
    origin: Origin | None
    fraction: float | None  # of full marks, after manual marks and penalties; None writes nothing
    status: str
    pages: list[Path]  # feedback HTML files


@dataclass(frozen=True)
class Exported:
    """Each student given is in exactly one of `written`, `left` and `only_in_marks`."""

    column: str
    maximum: float
    written: list[str]
    left: list[tuple[str, str]]  # (student, why no mark was written)
    only_in_sheet: list[str]
    only_in_marks: list[str]
    feedback_zip: Path | None


def statuses(sheet: Path, origins: dict[str, Origin | None]) -> dict[str, Status]:
    """What the sheet says of these students' submissions, which their marks may depend on."""
    system, table, _ = recognise(read_sheet(sheet), sheet.name)
    found = {}
    for (student, origin), rows in zip(
        origins.items(), _match(origins, system, table), strict=True
    ):
        row = table.students[rows[0]] if len(rows) == 1 else None
        if row and row.status and not _is_someone_else(origin, row):
            found[student] = row.status
    return found


def export(
    sheet: Path,
    out: Path,
    assignment: str,
    marks: list[Mark],
    column: str | None = None,
    ungraded: Sequence[str] = (),
) -> Exported:
    """Write to `out` a copy of `sheet` in which only the marks differ.

    They replace numbers, and words that mean `ungraded`. Any other word is somebody's decision.
    """
    original = read_sheet(sheet)
    if out.is_dir() or (out.exists() and out.samefile(sheet)):
        raise Refusal(f"{out} is a folder or the downloaded sheet. Give --out a new file's name.")
    system, table, separator = recognise(original, sheet.name)
    target = choose(table, assignment, column)
    matches = _match({mark.student: mark.origin for mark in marks}, system, table)
    claims = Counter(at for rows in matches for at in rows)
    cells = [student.row[target.index] for student in table.students]
    blanks = {_folded(word) for word in [*UNGRADED, *ungraded]}
    point = _decimal_sign(table, target)

    written, values, left, only_in_marks = [], [], [], []
    for mark, rows in zip(marks, matches, strict=True):
        if not rows and mark.origin and is_anonymous(mark.origin):
            left.append((mark.student, "anonymous: import a download that shows the names"))
        elif not rows:
            only_in_marks.append(mark.student)
        elif len(rows) > 1:
            left.append((mark.student, "matches more than one row of the sheet"))
        elif claims[rows[0]] > 1:
            cause = "another submission matches the same row of the sheet, so remove one"
            left.append((mark.student, cause))
        elif _is_someone_else(mark.origin, table.students[rows[0]]):
            left.append((mark.student, "that number has another name in the sheet; is it a group?"))
        elif table.students[rows[0]].locked:
            left.append((mark.student, "the sheet says that this grade cannot be changed"))
        elif _folded(cell := cells[rows[0]]) not in blanks and not NUMBER.fullmatch(cell):
            left.append((mark.student, f'the sheet says "{cell}", which is kept'))
        elif mark.fraction is None:
            left.append((mark.student, mark.status))
        elif system.ignores_excess and round(mark.fraction, 9) > 1:
            left.append(
                (mark.student, f"above the maximum, which {system.name.title()} would ignore")
            )
        else:
            points = f"{max(0.0, mark.fraction) * target.maximum:.2f}".replace(".", point)
            values.append((table.students[rows[0]].row, points))
            written.append((mark, table.students[rows[0]]))
    if marks and not (written or left):
        raise Refusal(
            f"No row of {sheet.name} matches anyone who handed in {assignment}. Is it the sheet of "
            "another class or, on Moodle, of another assignment?"
        )
    files.write(out, fill(original, separator, target.index, values))
    return Exported(
        target.header,
        target.maximum,
        [mark.student for mark, _ in written],
        left,
        [student.label for at, student in enumerate(table.students) if at not in claims],
        only_in_marks,
        _feedback_zip(out.with_name(f"{out.stem}-feedback.zip"), system, written),
    )


def _match(origins: dict[str, Origin | None], system: System, table: Table) -> list[list[int]]:
    """For each student, the rows of the sheet that could be theirs."""
    by_key, by_login = defaultdict(set), defaultdict(set)
    for at, student in enumerate(table.students):
        by_key[student.key.casefold()].add(at)
        for login in student.logins:
            by_login[login.casefold()].add(at)
            by_login[login.casefold().partition("@")[0]].add(at)

    def rows(student: str, origin: Origin | None) -> set[int]:
        if origin is None:
            return by_login[student.casefold()]
        if origin.system == system.name:
            return by_key[origin.key.casefold()]
        # Another system's numbers mean nothing here.
        return by_login[origin.key.casefold()] if system_of(origin).outside_lms else set()

    return [sorted(rows(*each)) for each in origins.items()]


def _is_someone_else(origin: Origin | None, student: Student) -> bool:
    return origin is not None and system_of(origin).is_someone_else(origin, student)


def _decimal_sign(table: Table, target: Column) -> str:
    # Excel turns a maximum of 100,00 into 100, so the other cells may have to tell.
    first = table.columns[0].index
    cells = (cell for student in table.students for cell in student.row.cells[first:])
    signs = (match["point"] for cell in cells if (match := NUMBER.fullmatch(cell)))
    return target.point or next(filter(None, signs), ".")


def _folded(word: str) -> str:
    return " ".join(composed(word).casefold().split())


def _feedback_zip(path: Path, system: System, written: list[tuple[Mark, Student]]) -> Path | None:
    pages: dict[str, Path] = {}
    for mark, student in written:
        # The systems split a file name at its underscores and look for the numbers.
        name = "for-" + mark.student.replace("_", "-")
        if prefix := system.feedback_prefix(name, mark.origin, student):
            pages |= {f"{prefix}_{page.name}": page for page in mark.pages}
    if not pages:
        path.unlink(missing_ok=True)  # an earlier export's zip would not go with this sheet
        return None
    with (
        files.replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, page in pages.items():
            archive.write(page, name)
    return path
