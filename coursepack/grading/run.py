"""Running a notebook's cells in a confined process, and outliving whatever they do."""

import builtins
import math
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from coursepack.course.code import read_code
from coursepack.course.master import Master
from coursepack.course.program import Program
from coursepack.course.questions import Question
from coursepack.grading.doubt import Doubts
from coursepack.grading.order import Step
from coursepack.sandbox.guard import ANY
from coursepack.sandbox.launcher import Launcher
from coursepack.sandbox.limits import Budget, Stopped
from coursepack.sandbox.session import Session
from helpers.checks.data import Crash, Missing

RESTART_SECONDS = 0.5  # charged for a process that dies, so that there cannot be many
EXCEPTIONS = {name for name in vars(builtins) if name.endswith("Error")}
EXCEPTIONS |= {"SystemExit", "StopIteration", "LinAlgError", "AxisError", "UFuncTypeError"}


@dataclass(frozen=True)
class Printed:
    """What a cell gave. It is `private` if a hidden test had been in its process before it."""

    text: str = ""
    error: str = ""
    pictures: tuple[str, ...] = ()
    private: bool = False


@dataclass(frozen=True)
class Job:
    """One reading of one notebook, with the student's other `files`, and where to run it.

    In a `trial` of the author's own answers, a message may quote a hidden line.
    """

    master: Master
    steps: list[Step]
    files: Mapping[str, bytes]
    launcher: Launcher
    budget: Budget
    trial: bool = False


class Run:
    """The process starts on first use. If it dies, it starts again without the line to blame.

    Subclasses say what happens at a test, and which cells may be left out.
    """

    def __init__(self, job: Job) -> None:
        self.job, self.master, self.budget = job, job.master, job.budget
        self.program = Program(step.source for step in job.steps if step.role != "test")
        self.doubts = Doubts(self.program)
        self.session: Session | None = None
        self.printed: dict[str, Printed] = {}  # by a cell's source
        self.stops: dict[str, float] = {}  # where each cell that died must stop
        self.crashes: list[Crash] = []
        self.exposed = False  # whether a hidden test has been in any of the processes
        self.tests = {q.index: q for q in self.master.questions if q.kind != "written"}
        self.drawn = {i for q in self.master.questions if q.kind == "written" for i in q.answers}
        shown = [step.source for step in job.steps if step.role == "own"]
        cells = self.master.cells if job.trial else self.master.released.cells
        shown += [cells[i].source for i in self.tests if not self._checks(i)]
        self.lines = {line.strip() for source in shown for line in source.splitlines()}

    def running(self) -> Session:
        """A process that has been through all the cells."""
        while self.session is None or self.session.closed.is_set():
            self.session = Session(self.job.launcher, self.budget, self._vet, self.doubts.note)
            self._lay_out_files(Path(self.session.child.scratch))
            try:
                self.go_through(self.session)
            except CellDied:
                self.budget.left -= RESTART_SECONDS
        return self.session

    def go_through(self, session: Session) -> None:
        for step in self.job.steps:
            if step.role != "test":
                self.at_cell(session, step)
            elif step.index in self.tests:
                self.at_test(session, self.tests[step.index])

    def at_test(self, session: Session, question: Question) -> None:
        raise NotImplementedError

    def at_cell(self, session: Session, step: Step, seconds: float = math.inf) -> None:
        """A cell that has died is run again only up to the statement to blame."""
        source, reached = step.source, [-1]
        stop, own = self.stops.get(source, math.inf), step.role == "own"
        if stop < 0:
            return
        self.doubts.latest = ""
        try:
            with session.limit(min(seconds, self.seconds_for(source))):
                draw = own and step.index in self.drawn
                text, crash, pictures = session.run(source, own, stop, reached.append, draw)
        except Stopped as death:
            self.stops[source] = int(reached[-1]) if stop == math.inf else -1
            self.printed[source] = Printed(error=str(death))
            raise CellDied from death
        whole = source.lstrip().startswith("%%") or not read_code(source).parses
        if crash and self.doubts.latest and whole:  # perhaps none of it has run
            self.doubts.note(self.doubts.latest, read_code(source).binds)
        place = f"\nat the line: {crash.line}" if crash and crash.line else ""
        error = f"{crash.kind}: {crash.text}{place}" if crash else ""
        pictures = tuple(re.sub(r"[^\w+/=]", "", picture) for picture in pictures)
        if stop == math.inf and not (self.exposed and source in self.printed):
            self.printed[source] = Printed(str(text), error, pictures, self.exposed)

    def seconds_for(self, source: str = "", names: tuple[str, ...] = (), asked: float = 0) -> float:
        """For running a cell or calling some names. A test may have `asked` for longer."""
        if self.program.may_never_end(source, names):
            return min(self.budget.endless, self.budget.cell)
        return max(self.budget.cell, asked)

    def leave_out(self, step: Step, cause: str) -> None:
        self.printed[step.source] = Printed(error=f"Not run to its end: {cause}.")
        self.doubts.note(cause, [ANY, *self.program.touches(step.source)])

    def close(self) -> None:
        if self.session:
            self.session.close()

    def _checks(self, index: int) -> bool:
        return self.tests[index].kind == "check"

    def _lay_out_files(self, scratch: Path) -> None:
        data = self.master.data
        for name, content in self.job.files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        theirs = data.editable & self.job.files.keys()
        copy_files({name: p for name, p in data.public.items() if name not in theirs}, scratch)

    def _vet(self, record: Any) -> Any:
        """Words that reach feedback must not be the student's to choose, or could carry a test."""
        if isinstance(record, Crash):
            line = record.line if record.line in self.lines else ""
            if record.local:
                place = f", at the line `{line}`" if line else ""
                self.doubts.note(f"{record.kind}: {record.text}{place}")
            kind = record.kind if record.kind in EXCEPTIONS else "Exception"
            record = replace(record, kind=kind, line=line)
            self.crashes[:] = [record]
        if isinstance(record, Missing) and all(
            record.name not in question.names for question in self.master.questions
        ):
            return replace(record, name="answer")
        return record


class CellDied(Exception):
    """The process has to be started again."""


def copy_files(files: Mapping[str, Path], scratch: Path) -> None:
    for name, path in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, scratch / name)
