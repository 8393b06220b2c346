"""The page for marking by hand: one answer at a time, without its name, beside the rubric."""

import base64
import binascii
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from markupsafe import Markup

from coursepack import files
from coursepack.course.code import read_code
from coursepack.course.folder import Course
from coursepack.course.master import Master
from coursepack.course.questions import Question
from coursepack.course.worked import model_as_markdown
from coursepack.errors import Refusal
from coursepack.gradebook.rubric import Line, answer_code, read_rubric, rubric_lines, student_code
from coursepack.gradebook.standing import Standing
from coursepack.grading.collect import handed_in
from coursepack.grading.upload import PICTURES
from coursepack.grading.verdict import Findings, read_findings
from coursepack.pages.feedback import statement
from coursepack.pages.markup import pages

FILES = "marking-files"
INLINE = re.compile(r'(?<=<img src=")data:image/(png|jpe?g|gif|webp|bmp|avif);base64,([\w+/=]*)')
# A browser runs nothing in these. Any other file is saved as text.
KEPT = {*PICTURES, ".pdf", ".heic", ".tif", ".tiff", ".doc", ".docx", ".odt", ".ipynb"} - {".svg"}


@dataclass
class Pile:
    """One question's answers by their codes: as HTML, and with the codes of those who gave them."""

    master: Master
    question: Question
    lines: list[Line]
    answers: dict[str, Markup] = field(default_factory=dict)
    students: dict[str, list[str]] = field(default_factory=dict)


class Shelf:
    """The folder of photos and PDFs beside the page, named by content so as to name nobody."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.names = folder, set[str]()

    def put(self, content: bytes, suffix: str) -> str:
        name = files.digest(content, 20) + (suffix if suffix in KEPT else ".txt")
        files.write(self.folder / name, content)
        self.names.add(name)
        return f"{FILES}/{name}"

    def take_pictures(self, page: str) -> Markup:
        def shelved(found: re.Match[str]) -> str:
            with suppress(binascii.Error, ValueError):
                return self.put(base64.b64decode(found[2]), f".{found[1]}")
            return found[0]

        return Markup(INLINE.sub(shelved, page))

    def tidy(self) -> None:
        for path in self.folder.glob("*"):
            if path.name not in self.names and re.fullmatch(r"[0-9a-f]{20}", path.stem):
                path.unlink()


def write_marking_page(
    course: Course, assignment: str, standings: list[Standing], path: Path
) -> list[Pile]:
    """It holds every answer that waits for a person."""
    masters = course.masters(assignment)
    piles = {(m.name, q.id): Pile(m, q, rubric_lines(m, q)) for m in masters for q in m.questions}
    shelf, template = Shelf(path.with_name(FILES)), pages.get_template("answer.html")
    for each in standings:
        marked = {notebook for notebook, _ in [*each.scores, *each.mistakes]}
        unscored = [key for key in piles if key[0] in marked and key not in each.scores]
        for notebook in {notebook for notebook, _ in unscored}:
            folder = course.folder("autograded", each.student, assignment)
            findings = read_findings(folder / f"{notebook}.ipynb")
            extras = _extras(course.folder("submitted", each.student, assignment), findings, shelf)
            for pile in (piles[key] for key in unscored if key[0] == notebook):
                verdict = findings.questions[pile.question.id]
                code = answer_code(verdict, pile.lines)
                pile.students.setdefault(code, []).append(student_code(each.student))
                if code not in pile.answers:
                    page = template.render(verdict=verdict, extras=extras)
                    pile.answers[code] = shelf.take_pictures(page)
    waiting = [pile for pile in piles.values() if pile.answers]
    script = (Path(__file__).parent / "templates" / "marking.js").read_text("utf-8")
    page = pages.get_template("marking.html").render(
        title=f"Marking: {assignment}",
        piles=waiting,
        guides=[_guide(pile) for pile in waiting],
        data={
            "store": f"coursepack/{course.directory.course_id}/{assignment}",
            "assignment": assignment,
            "questions": [_facts(pile) for pile in waiting],
        },
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    files.write(path, page.encode(errors="replace"))
    shelf.tidy()
    return waiting


def _extras(folder: Path, findings: Findings, shelf: Shelf) -> list[tuple[str, str]]:
    """Each file handed in beside the notebook: its kind, and where the page finds it."""
    found = []
    for entry in handed_in(folder, []) if findings.extras else ():
        if entry.name in findings.extras:
            suffix = PurePosixPath(entry.name).suffix.lower()
            try:
                content = entry.read()
            except Refusal:
                found.append(("unreadable", ""))
                continue
            suffix = ".pdf" if content.startswith(b"%PDF") else suffix.replace(".pdf", ".txt")
            kind = "picture" if suffix in KEPT and suffix in PICTURES else suffix
            found.append((kind, shelf.put(content, suffix)))
    return found


def _guide(pile: Pile) -> dict[str, str]:
    master, question = pile.master, pile.question
    asked = question
    if question.kind == "assert" and not question.answers:  # a second test of an earlier answer
        uses = read_code(master.cells[question.index].source).uses
        earlier = (q for q in reversed(master.questions) if q.index < question.index)
        asked = next((q for q in earlier if uses & {*q.names}), question)
    return {
        "statement": statement(master, asked),
        "model": model_as_markdown(master, asked),
        "rubric": read_rubric(master, question)[1],
    }


def _facts(pile: Pile) -> dict[str, object]:
    return {
        "notebook": pile.master.name,
        "id": pile.question.id,
        "label": pile.question.label,
        "points": pile.question.points,
        "lines": [line.points for line in pile.lines],
        "answers": [
            {"code": code, "students": pile.students[code]} for code in sorted(pile.answers)
        ],
    }
