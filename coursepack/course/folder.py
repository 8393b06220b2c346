"""A course's folder: its assignments, its students, and where each step's files go."""

import math
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from glob import escape
from itertools import combinations
from pathlib import Path

from filelock import FileLock
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, IncludeHeaderFooter
from traitlets.config import Config

from coursepack.course.data import files_in, is_ignored, sort_data
from coursepack.course.master import Master, read_master
from coursepack.course.questions import Question
from coursepack.course.settings import Coursepack, load_settings, vet_settings
from coursepack.errors import Refusal, for_all, refuse
from coursepack.lms.attempts import Attempts
from coursepack.lms.origin import Origin, read_origin


@dataclass(frozen=True)
class Course:
    directory: CourseDirectory
    config: Config
    _read: dict[str, list[Master]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.directory.groupshared:
            os.umask(os.umask(0o077) & ~0o070)

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @property
    def attempts(self) -> Path:
        return self.root / "attempts"

    @property
    def log(self) -> Path:
        """Where the tracebacks of our own faults go."""
        return self.root / "reports" / "errors.log"

    @property
    def lock(self) -> FileLock:
        """Whoever changes submissions, marks or feedback holds this. A second run waits."""
        return FileLock(self.root / ".coursepack.lock")

    @property
    def cell_seconds(self) -> float:
        timeout = Execute(config=self.config).timeout
        return timeout if timeout and timeout > 0 else math.inf

    @property
    def submission_seconds(self) -> float:
        """Unless it is set, the limit grows with the time that one cell may take."""
        limit = Coursepack(config=self.config).submission_seconds
        if "submission_seconds" in self.config.Coursepack or self.cell_seconds == math.inf:
            return limit
        return max(limit, 3 * self.cell_seconds + 10)

    def folder(self, step: str, student: str = ".", assignment: str = ".") -> Path:
        """`step` is one of nbgrader's: source, release, submitted, autograded or feedback."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def attempts_of(self, student: str, assignment: str) -> Attempts:
        current = self.folder("submitted", student, assignment)
        return Attempts(current, self.attempts / student / assignment)

    def origins_of(self, student: str) -> list[Origin | None]:
        """Where their work on each assignment came from."""
        return [read_origin(folder) for folder in self.folder("submitted", student).glob("*/")]

    def assignments(self) -> list[str]:
        names = sorted({path.parent.name for path in self._notebooks("[!.]*")})
        if not names:
            raise Refusal(
                f"There are no masters in {self.folder('source')}. Run this in the course's "
                "folder, or name that with --course."
            )
        return names

    def masters(self, assignment: str) -> list[Master]:
        if assignment not in (names := self.assignments()):
            raise Refusal(
                f"There is no assignment {assignment!r}. Choose from: {', '.join(names)}."
            )
        if assignment not in self._read:
            with chdir(self.root):  # a header and `autotests.yml` are looked for from here
                paths = self._notebooks(escape(assignment))
                masters = for_all(lambda path: read_master(path, self.config), paths)
            refuse(_copies(masters))
            folder = self.folder("source", ".", assignment)
            beside = files_in(folder, self.directory)
            data = sort_data(beside, [cell for m in masters for cell in m.cells], self.directory)
            own = self.config.Autograde.get("exclude_overwriting", {}).get(assignment, ())
            data = replace(data, editable=frozenset(own), folder=folder)
            self._read[assignment] = [replace(each, data=data) for each in _told_apart(masters)]
        return self._read[assignment]

    def unreleased(self, assignment: str) -> list[str]:
        """The masters that were added after the others had gone out."""
        out = {path.stem for path in self.folder("release", ".", assignment).glob("*.ipynb")}
        names = {master.name for master in self.masters(assignment) if master.questions}
        return sorted(names - out) if names & out else []

    def strays(self) -> list[Path]:
        """Notebooks among the masters that belong to no assignment, and frame none."""
        frame = IncludeHeaderFooter(config=self.config)
        used = {(self.root / name).resolve() for name in (frame.header, frame.footer)}
        usual = ("header", "footer")  # nbgrader's quickstart writes one that it does not use
        return [p for p in self._notebooks(".") if p.resolve() not in used and p.stem not in usual]

    def students(self, assignment: str) -> list[str]:
        """Everyone who has a folder for this assignment in `submitted/`, and is to be marked."""
        names = (each.name for each in self.folder("submitted").glob("[!.]*/"))
        return sorted(
            name
            for name in names
            if self.includes(name) and _may_be_there(self.folder("submitted", name, assignment))
        )

    def includes(self, student: str) -> bool:
        pattern, excluded = self.directory.student_id, self.directory.student_id_exclude
        chosen = student == pattern or fnmatchcase(student, pattern)
        return chosen and student not in map(str.strip, excluded.split(","))

    def _notebooks(self, folder: str) -> list[Path]:
        source = self.folder("source")
        found = source.glob(f"{folder}/[!.]*.ipynb")
        return sorted(p for p in found if not is_ignored(p.relative_to(source), self.directory))


def open_course(folder: Path) -> Course:
    """The course in `folder` or, if it holds no masters, the one that its settings name."""
    root = folder.resolve()
    config = load_settings(root)
    settings = config.CourseDirectory
    if "source_directory" not in settings and not (root / "source").is_dir():
        settings.source_directory = "solutions"
        settings.setdefault("release_directory", "notebooks")
    vet_settings(config)
    named = (root / settings.get("root", ".")).resolve()
    has_masters = (root / settings.get("source_directory", "source")).is_dir()
    if named != root and named.is_dir() and not has_masters:
        return open_course(named)
    settings.root = str(root)
    return Course(CourseDirectory(config=config), config)


def _may_be_there(folder: Path) -> bool:
    try:
        return folder.is_dir()
    except OSError:  # collecting it will say what is wrong
        return True


def _told_apart(masters: list[Master]) -> Iterator[Master]:
    """Questions that would have the same label are given their notebook's name too."""
    labels = Counter(question.label for master in masters for question in master.questions)
    for master in masters:
        questions = [
            replace(q, title=f"{q.title} ({master.name})") if labels[q.label] > 1 else q
            for q in master.questions
        ]
        yield replace(master, questions=questions)


def _copies(masters: list[Master]) -> Iterator[str]:
    """A master that was duplicated would count twice. One that was then rewritten is no copy."""
    for first, second in combinations(masters, 2):
        theirs = {_identity(first, question) for question in first.questions}
        shared = [q for q in second.questions if _identity(second, q) in theirs]
        if any(q.kind == "check" for q in shared) or 2 * len(shared) > len(second.questions):
            yield f"{first.name} and {second.name} both hold {shared[0].label}. Keep one."


def _identity(master: Master, question: Question) -> tuple[str, ...]:
    if question.kind == "check" and question.number:
        return question.id, question.number
    places = {question.prompt, question.index} - {None}
    return question.id, *(cell.source for i, cell in enumerate(master.cells) if i in places)
