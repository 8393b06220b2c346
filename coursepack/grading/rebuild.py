"""Start from the master, and take from the student only what is their own."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from nbgrader.utils import is_locked, is_solution
from rapidfuzz import fuzz

from coursepack.course.code import read_code
from coursepack.course.master import Master
from coursepack.course.questions import Question
from coursepack.course.worked import OPENING
from coursepack.grading.identify import identify
from coursepack.grading.upload import Cell, Upload

START = -1  # the place of whatever comes before the master's first cell
FENCE = re.compile(r"^```.*$", re.MULTILINE)
MAX_PIECES = 12  # of one split cell


@dataclass(frozen=True)
class Rebuilt:
    """The student's cells, by position in the master: in an answer's place, or added after a cell.

    `cells` has them all as they were handed in, each with the position that it came from.
    `repairs` says what had to be put right, and `notes` what the instructor should know.
    """

    answers: dict[int, list[Cell]]
    added: dict[int, list[Cell]] = field(default_factory=dict)
    cells: list[tuple[Cell, int | None]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    extras: dict[str, str] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def has_metadata(self) -> bool:
        return any(cell.grade_id for cell, _ in self.cells)


def rebuild(upload: Upload, master: Master) -> Rebuilt:
    given = master.released.cells
    cells = [cell for cell in upload.cells if not _is_worked_solution(cell)]
    placed = list(zip(cells, identify(cells, master), strict=True))
    work = Rebuilt(defaultdict(list), defaultdict(list), placed, upload.files, upload.extras)
    if len(cells) < len(upload.cells):
        work.notes.append(f"{upload.name} is of the practice edition, which holds the answers.")
    if upload.name != f"{master.name}.ipynb":
        work.repairs.append(f"{upload.name} was recognised as {master.name}.ipynb.")
    if not work.has_metadata:
        work.repairs.append("The cells had lost their metadata, and were recognised by content.")

    owned = {index for question in master.questions for index in question.answers}
    place, order, typed, edited = START, [], {}, {}
    for cell, index in placed:
        if index is None:
            work.added[place] += [cell] if cell.source.strip() or cell.attachments else []
            continue
        place = index
        order.append(index)
        if is_solution(given[index]):
            (work.answers if index in owned else work.added)[index].append(cell)
        elif not is_as_given(cell, master, index):
            if given[index].cell_type != "code":
                typed[index] = _written_into(cell, given[index].source)
            elif is_locked(given[index]) or master.has_checks:
                work.added[index] += additions(cell, master, index)
            else:
                work.added[index].append(cell)
            if is_locked(given[index]):
                edited[index] = f"{_title(master, index)} had been edited, and was restored."
    work.repairs.extend(edited.values())
    if order != sorted(order):
        work.repairs.append("Cells that had been moved were put back in order.")

    for place, added in work.added.items():
        work.added[place] = _joined(added)
    for question in master.questions:
        for index in question.answers:
            _settle(work, master, question, index)
            if question.kind == "written" and not work.answers[index]:
                start = index if question.prompt is None else question.prompt
                typed_in = [cell for i in range(start, index) for cell in typed.pop(i, [])]
                work.answers[index] = [_merged(typed_in)] if typed_in else []
    _note_losses(work, upload, master, {*order})
    return work


def is_as_given(cell: Cell, master: Master, index: int) -> bool:
    """Whether the student has left a cell alone. A locked one may be of another release."""
    given = master.released.cells[index]
    if cell.source.strip() == given.source.strip() or (cell.pristine and is_locked(given)):
        return True
    versions = (given.source, master.provided.get(index, given.source))
    return cell.kind == "code" and read_code(cell.source) in map(read_code, versions)


def additions(cell: Cell, master: Master, index: int) -> list[Cell]:
    """What the student put into given code, such as an import, or a function mended in place."""
    given = master.released.cells[index]
    if cell.kind != "code" or is_as_given(cell, master, index):
        return []
    original, edited = read_code(given.source), read_code(cell.source)
    new = [
        each.text
        for each in edited.statements
        if not each.binds <= original.binds
        or (
            each.text.startswith("def ")
            and each not in original.statements
            and not is_locked(given)
        )
    ]
    return [Cell("code", "\n".join(new))] if new and edited.parses else []


def _is_worked_solution(cell: Cell) -> bool:
    return cell.source.startswith(OPENING) and cell.source.rstrip().endswith("</details>")


def _note_losses(work: Rebuilt, upload: Upload, master: Master, present: set[int]) -> None:
    given = master.released.cells
    absent = [
        q
        for q in master.questions
        if q.statement is not None
        and not {q.statement, q.index} & present
        and not any(work.answers[index] for index in q.answers)
    ]
    if absent:
        labels = ", ".join(question.label for question in absent)
        work.notes.append(f"{upload.name} has no trace of {labels}. Is it an earlier release?")
    for index in sorted(set(range(len(given))) - present - {q.index for q in absent}):
        if is_locked(given[index]):
            work.repairs.append(f"{_title(master, index)} had been deleted, and was restored.")


def _title(master: Master, index: int) -> str:
    checked = [question.label for question in master.questions if question.index == index]
    return f"The check of {checked[0]}" if checked else "A set-up cell"


def _written_into(cell: Cell, statement: str) -> list[Cell]:
    """Lines typed into a statement, as opposed to lines of it that have since been reworded."""
    given = [line for line in statement.splitlines() if line.strip()]
    new = [
        line
        for line in cell.source.splitlines()
        if line.strip() and not any(fuzz.ratio(line, other, score_cutoff=70) for other in given)
    ]
    return [replace(cell, source="\n".join(new))] if new else []


def _settle(work: Rebuilt, master: Master, question: Question, index: int) -> None:
    """Gather the cells that the student meant as the answer at `index`."""
    stub = master.released.cells[index]
    # Where the answer's own cell has gone, what was put in its place comes after the one above.
    start = index - (not work.answers[index]) if question.statement is None else question.statement
    end = min([i for i in (*question.answers, question.index) if i > index], default=index + 1)
    above = [cell for i in range(start, index) for cell in work.added.pop(i, [])]
    below = [cell for i in range(index, end) for cell in work.added.pop(i, [])]
    own = [cell for cell in work.answers[index] if not _untouched(cell, stub.source)]
    cells = above + own + below
    repairs = {"had been copied or split": len(work.answers[index]) > 1}
    displaced = not own and work.has_metadata

    if stub.cell_type == "code":
        blank = read_code(stub.source)
        names = set(question.names) & (blank.binds or read_code(master.cells[index].source).binds)

        def answered(cell: Cell) -> set[str]:
            code = read_code(_as_code(cell).source)
            if not (code.parses or cell.kind == "code"):
                return set()
            return set[str]().union(
                *(s.binds for s in code.statements if s not in blank.statements)
            )

        def answers(cell: Cell) -> bool:
            return bool(answered(cell) & names)

        if names and not any(map(answers, cells)):
            for place, added in sorted(work.added.items()):
                cells += filter(answers, added)
                work.added[place] = [cell for cell in added if not answers(cell)]
        if not any(cell.kind == "code" and answers(cell) for cell in cells):
            repairs["had been turned into text"] = any(map(answers, cells))
            cells = [_as_code(cell) if answers(cell) else cell for cell in cells]
        repairs["was found in another cell"] = displaced and any(map(answers, cells))
        filled = set[str]().union(*map(answered, cells)) if len(cells) > 1 else set()
        cells = [_without_blanks(cell, filled) for cell in _joined(cells)]
    elif cells:
        repairs["was found in another cell"] = displaced
        cells = [_merged(cells)]
    work.answers[index] = cells
    work.repairs.extend(f"The answer to {question.label} {r}." for r in repairs if repairs[r])


def _merged(cells: list[Cell]) -> Cell:
    """JupyterLab may call the picture in each cell `image.png`, so a clash is renamed."""
    texts, attachments = [], dict[str, dict[str, str]]()
    for number, cell in enumerate(cells):
        text = cell.source
        for name, data in cell.attachments.items():
            if attachments.setdefault(name, data) != data:
                attachments[f"{number}-{name}"] = data
                for spelling in {name, quote(name)}:
                    text = text.replace(f"attachment:{spelling}", f"attachment:{number}-{spelling}")
        attachments |= {f"output-{number}-{n}": saved for n, saved in enumerate(cell.pictures)}
        texts.append(text)
    return Cell("markdown", "\n\n".join(dict.fromkeys(texts)), attachments=attachments)


def _untouched(cell: Cell, stub: str) -> bool:
    if cell.source.strip() in (stub.strip(), ""):
        return not cell.attachments
    return cell.kind == "code" and read_code(cell.source) == read_code(stub)


def _as_code(cell: Cell) -> Cell:
    return cell if cell.kind == "code" else Cell("code", FENCE.sub("", cell.source))


def _joined(cells: list[Cell]) -> list[Cell]:
    """Put the pieces of a split cell together again, where they make valid code."""
    whole: list[Cell] = []
    pieces = 0
    for cell in cells:
        if whole and whole[-1].kind == cell.kind == "code" and pieces < MAX_PIECES:
            lines = (line for line in cell.source.split("\n") if line.strip()[:1] not in ("", "#"))
            indented, unfinished = (
                next(lines, "")[:1].isspace(),
                not read_code(whole[-1].source).parses,
            )
            both = f"{whole[-1].source}\n{cell.source}"
            if (indented and unfinished) or ((indented or unfinished) and read_code(both).parses):
                whole[-1], pieces = replace(whole[-1], source=both), pieces + 1
                continue
        whole.append(cell)
        pieces = 1
    return whole


def _without_blanks(cell: Cell, filled: set[str]) -> Cell:
    """Drop a leftover `name = ...` where another of the cells gives the name a value."""
    lines = [
        line
        for line in cell.source.split("\n")
        if not (blank := re.match(r"(\w+) = \.\.\.\s*(#|$)", line)) or blank[1] not in filled
    ]
    return replace(cell, source="\n".join(lines))
