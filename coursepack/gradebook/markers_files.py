"""Reading the files that markers return, from the marking page or from a spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from coursepack.course.master import Master
from coursepack.course.questions import Question
from coursepack.errors import Refusal, for_all
from coursepack.gradebook.rubric import rubric_lines
from coursepack.lms.archive import composed
from coursepack.lms.sheet import headers, read_sheet

COLUMNS = ("student", "notebook", "question", "answer", "mark", "ticked", "comment", "marker")
REQUIRED = {"student", "question", "mark"}
MAX_BYTES, MAX_FAULTS = 20_000_000, 10


@dataclass(frozen=True)
class Entry:
    """One row. `student` is an id or its code. `answer` is a code, or empty for the current one."""

    place: str
    student: str
    notebook: str
    question: Question
    answer: str
    mark: float
    ticked: tuple[str, ...]
    comment: str
    marker: str


def read_entries(paths: list[Path], masters: list[Master]) -> list[Entry]:
    """A row that cannot be understood refuses them all, so that a file is never half taken."""
    return [entry for each in for_all(lambda path: _read(path, masters), paths) for entry in each]


def _read(path: Path, masters: list[Master]) -> list[Entry]:
    entries, faults = [], []
    for place, row in _rows(path):
        try:
            if row["mark"] or row["ticked"] or row["comment"]:
                entries.append(_entry(place, row, masters, path.stem))
        except ValueError as error:
            faults.append(f"{place}: {error}.")
    if faults:
        more = [f"And {len(faults) - MAX_FAULTS} more."] if len(faults) > MAX_FAULTS else []
        raise Refusal(*faults[:MAX_FAULTS], *more)
    if not entries:  # as when a marker downloads from another browser than they marked in
        raise Refusal(f"{path.name} holds no marks.")
    return entries


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    sheet = read_sheet(path)
    if not sheet.encoding.startswith(("utf", "ascii")):  # a wrong guess would garble the comments
        raise Refusal(f"{path.name} is in an encoding that cannot be told. Save it as CSV UTF-8.")
    for separator in ",;\t":
        for header, below in headers(sheet, separator):
            names = [cell.casefold() for cell in header.cells]
            if not REQUIRED.issubset(names):
                continue
            if twice := [name for name in COLUMNS if names.count(name) > 1]:
                raise Refusal(f"{path.name} has two columns called {twice[0]}.")
            for number, row in enumerate(below, 1):
                place = f"{path.name}, row {number} under the header"
                if any(row.cells[len(names) :]):  # as when a decimal comma is not in quotes
                    raise Refusal(f"{place} has more cells than there are columns.")
                cells = dict(zip(names, row.cells, strict=False))
                yield place, {name: _unguarded(cells.get(name, "")) for name in COLUMNS}
            return
    raise Refusal(f"{path.name} has no header with the columns student, question and mark.")


def _unguarded(cell: str) -> str:
    """Text that looks like a formula is saved behind an apostrophe."""
    return re.sub(r"^'(?=[=+\-@])", "", cell).replace("\r\n", "\n")


def _entry(place: str, row: dict[str, str], masters: list[Master], file: str) -> Entry:
    wanted, notebook = row["question"].casefold(), row["notebook"].casefold().removesuffix(".ipynb")
    if notebook and all(notebook != master.name.casefold() for master in masters):
        raise ValueError(f"the notebook {row['notebook']!r} is not in this assignment")
    found = [
        (master, question)
        for master in masters
        for question in master.questions
        if wanted in {name.casefold() for name in (question.id, question.number, question.label)}
        and notebook in ("", master.name.casefold())
    ]
    if not wanted or len(found) != 1:
        absent = f"is not in {repr(row['notebook']) if notebook else 'this assignment'}"
        problem = "needs its notebook named" if wanted and found else absent
        raise ValueError(f"the question {row['question']!r} {problem}")
    (master, question), lines = found[0], rubric_lines(*found[0])
    numbers = sorted(set(re.findall(r"[^\s,;+]+", re.sub(r"^(\d)[.,]0+$", r"\1", row["ticked"]))))
    if not set(numbers) <= {str(n + 1) for n in range(len(lines))}:
        raise ValueError(f"{row['ticked']!r} is not a list of rubric lines, 1 to {len(lines)}")
    ticked = [lines[int(number) - 1] for number in numbers]
    if ticked and not row["mark"]:
        mark = sum(line.points for line in ticked)
    elif re.fullmatch(r"\d{1,9}([.,]\d{1,17})?|[.,]\d{1,17}", row["mark"]):
        mark = round(float(row["mark"].replace(",", ".")), 6)
    else:
        raise ValueError(f"the mark {row['mark']!r} is not a number from 0 to {question.points:g}")
    if mark > question.points:
        raise ValueError(f"the mark {row['mark']} is above the {question.points:g} points on offer")
    texts, marker = tuple(line.text for line in ticked), row["marker"].casefold() or file
    student, answer = composed(row["student"]), row["answer"].casefold()
    return Entry(place, student, master.name, question, answer, mark, texts, row["comment"], marker)
