"""One student's submission, from their files to their standing."""

import os
import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from coursepack import files
from coursepack.course.data import is_ignored
from coursepack.course.master import Master
from coursepack.errors import Refusal, log_traceback
from coursepack.gradebook.marks import Automatic, Gradebook, Marks
from coursepack.gradebook.standing import Standing, standing
from coursepack.gradebook.timestamp import TIMESTAMP, read_timestamp
from coursepack.grading.collect import RECEIPTS, SECRET, Upload, collect
from coursepack.grading.grader import Grader
from coursepack.grading.verdict import (
    HELD,
    MISSING,
    UNREADABLE,
    Findings,
    Problem,
    Verdict,
    read_findings,
)
from coursepack.lms.attempts import Attempts
from coursepack.lms.origin import read_origin
from coursepack.pages.feedback import write_feedback
from coursepack.pages.formgrader import autograded_notebook
from coursepack.sandbox.limits import Cancelled, Disturbed

ByNotebook = dict[str, Findings]


class NotMarked(Exception):
    """The notebook has changed since it was marked."""


@dataclass(frozen=True)
class Submission:
    """Unless it is `chosen` for this run, what was found before is recalled and nothing is run."""

    grader: Grader
    book: Gradebook
    assignment: str
    student: str
    chosen: bool = True

    def update(self, force: bool, feedback: bool) -> Standing:
        origin = read_origin(self._folder("submitted"))
        name = origin.name if origin else self.book.roster.get(self.student, "")
        before = {m.name: read_findings(self._autograded(m.name)) for m in self.grader.masters}
        uploads: dict[str, Upload | Problem] = {}
        when = None
        try:
            uploads, when = self._collect()
            found = self._mark(uploads, {} if force else before)
        except Refusal:
            raise
        except NotMarked:
            note = "Not autograded yet, or not since the work or the tests changed."
            return Standing(self.student, name, HELD, origin, notes=[note])
        except Exception as error:  # one student must not stop the class, nor pass for a 0
            found = dict.fromkeys(before, Findings(problem=self._logged(error)))
        if self.grader.launcher.cancelled:
            raise Cancelled
        # The gradebook comes first: in format 1 only the old notebook knew what had been marked.
        marks = self.book.record(self.student, name, when, self._scores(found, before), origin)
        self._write_autograded(found, before)
        result = standing(self.student, name, origin, found, marks)
        result.folder = self._folder("submitted")
        result.out_of = sum(q.points for master in self.grader.masters for q in master.questions)
        if feedback:
            self._write_feedback(found, marks)
            self._prepare_for_exchange(uploads, marks)
        result.pages = [page for page in map(self._page, found) if page.exists()]
        return result

    def _collect(self) -> tuple[dict[str, Upload | Problem], datetime | None]:
        """The student's notebooks, and when they were handed in."""
        course, masters, folder = self.grader.course, self.grader.masters, self._folder("submitted")
        ignored = partial(is_ignored, settings=course.directory)
        uploads, stamp = collect(folder, masters, ignored), folder / TIMESTAMP
        try:
            when = read_timestamp(stamp.read_bytes()) if os.path.exists(stamp) else None
        except ValueError as error:
            return dict.fromkeys(uploads, Problem(HELD, f"{TIMESTAMP} {error}.")), None
        # A student who hands in again may have sent only the notebook that they changed.
        problems = {name: each for name, each in uploads.items() if isinstance(each, Problem)}
        absent = [name for name in problems if problems[name].status in (MISSING, UNREADABLE)]
        for attempt in (
            self._attempts.others.values() if absent and not self._attempts.chosen else ()
        ):
            earlier = collect(attempt, masters, ignored)
            for name in (name for name in absent if isinstance(earlier[name], Upload)):
                place = attempt.relative_to(course.root).as_posix()
                cause = f"{name}.ipynb is only in an earlier attempt, {place}."
                if problems[name].status == UNREADABLE:
                    cause = f"{problems[name].cause} {cause}"
                advice = "Copy it across, or say which attempt counts with `coursepack attempt`."
                uploads[name] = Problem(HELD, f"{cause} {advice}")
        return uploads, when

    def _mark(self, uploads: dict[str, Upload | Problem], before: ByNotebook) -> ByNotebook:
        found, budget = {}, self.grader.budget()
        for master in self.grader.masters:
            upload, old = uploads[master.name], before.get(master.name)
            if isinstance(upload, Problem):
                found[master.name] = Findings(problem=upload)
            elif old and self._stands(old, master, upload):
                found[master.name] = old
            elif self.chosen:
                found[master.name] = self.grader.autograde(master, upload, budget)
            else:
                raise NotMarked
        return found

    def _stands(self, old: Findings, master: Master, upload: Upload) -> bool:
        """What was left in doubt is tried again, if this run may try anything."""
        if old.in_doubt:
            return not self.chosen
        return bool(old.questions) and old.fingerprint == self.grader.fingerprint(master, upload)

    def _logged(self, error: Exception) -> Problem:
        course = self.grader.course
        log_traceback(course.log, f"{self.assignment}, {self.student}")
        cause = error if isinstance(error, Disturbed | OSError) else type(error).__name__
        log = course.log.relative_to(course.root).as_posix()
        return Problem(HELD, f"Marking failed ({cause}), and will be tried again. See {log}.")

    def _scores(self, found: ByNotebook, before: ByNotebook) -> dict[str, dict[str, Automatic]]:
        handed_in = not all(findings.problem for findings in found.values())
        scores: dict[str, dict[str, Automatic]] = {}
        for master in self.grader.masters:
            problem, scores[master.name] = found[master.name].problem, {}
            left_out = handed_in and problem and problem.status == MISSING
            for question in master.questions:
                unmarked = Verdict("", 0.0 if left_out else None)
                new = found[master.name].questions.get(question.id, unmarked)
                old = before[master.name].questions.get(question.id) if question.answers else None
                was = old.digest if old and not (new.digest and new.repeats(old)) else ""
                scores[master.name][question.id] = Automatic(
                    new.score, new.attempted, new.digest, was
                )
        return scores

    def _write_autograded(self, found: ByNotebook, before: ByNotebook) -> None:
        for master in self.grader.masters:
            findings = found[master.name]
            if not findings.problem and findings is not before[master.name]:
                files.write(self._autograded(master.name), autograded_notebook(master, findings))
        self._copy_receipts("autograded")

    def _write_feedback(self, found: ByNotebook, marks: Marks) -> None:
        for master in self.grader.course.masters(self.assignment):
            findings, own = found.get(master.name, Findings()), marks
            if not master.questions:
                own = replace(marks, grades={master.name: {}}, penalties={master.name: 0})
            write_feedback(self._page(master.name), master, findings, own)

    def _prepare_for_exchange(self, uploads: dict[str, Upload | Problem], marks: Marks) -> None:
        """To release feedback nbgrader needs receipts, and to link it a page for every notebook."""
        self._copy_receipts("feedback")
        folder, masters = self._folder("submitted"), self.grader.course.masters(self.assignment)
        # Emailed work goes back under the student's last receipt, or one that nobody can fetch.
        earlier = [f for f in self._attempts.others.values() if os.path.isfile(f / SECRET)]
        for name, blank in {TIMESTAMP: b"", SECRET: secrets.token_hex().encode()}.items():
            if not (receipt := self._folder("feedback") / name).exists():
                known = earlier and os.path.isfile(earlier[-1] / name)
                files.write(receipt, (earlier[-1] / name).read_bytes() if known else blank)
        renamed = {u.name: name for name, u in uploads.items() if isinstance(u, Upload)}
        for path in folder.glob("[!.]*.ipynb") if os.path.isfile(folder / SECRET) else ():
            if (
                path.stem in (master.name for master in masters)
                or len(os.fsencode(path.name)) > 240
            ):
                continue
            if path.name in renamed:
                files.write(self._page(path.stem), self._page(renamed[path.name]).read_bytes())
            else:
                problem = Problem("an extra file", f"No marks were taken from {path.name}.")
                write_feedback(self._page(path.stem), masters[0], Findings(problem=problem), marks)

    def _copy_receipts(self, step: str) -> None:
        for name in RECEIPTS:
            if (
                os.access(receipt := self._folder("submitted") / name, os.R_OK)
                and receipt.is_file()
            ):
                files.write(self._folder(step) / name, receipt.read_bytes())

    @property
    def _attempts(self) -> Attempts:
        return self.grader.course.attempts_of(self.student, self.assignment)

    def _page(self, notebook: str) -> Path:
        return self._folder("feedback") / f"{notebook}.html"

    def _autograded(self, notebook: str) -> Path:
        return self._folder("autograded") / f"{notebook}.ipynb"

    def _folder(self, step: str) -> Path:
        return self.grader.course.folder(step, self.student, self.assignment)
