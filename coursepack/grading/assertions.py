"""Plain nbgrader tests, run as nbgrader runs them: after every cell above, in their place."""

import re
from contextlib import closing, suppress
from pathlib import Path

from coursepack.course.code import read_code
from coursepack.course.questions import Question
from coursepack.grading.marked import Marked, out_of_time
from coursepack.grading.run import CellDied, Job, Printed, Run, copy_files
from coursepack.sandbox.limits import OutOfTime, Stopped
from coursepack.sandbox.session import Session
from helpers.checks.result import Outcome, Result


def mark_assertions(job: Job) -> tuple[dict[str, Marked], dict[str, Printed]]:
    with closing(InOrder(job)) as run, suppress(OutOfTime):
        run.running()
    questions = [question for question in job.master.questions if question.kind == "assert"]
    return {q.id: run.marked.get(q.id) or out_of_time(q) for q in questions}, run.printed


class InOrder(Run):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.marked: dict[str, Marked] = {}
        self.fatal: set[str] = set()

    def at_test(self, session: Session, question: Question) -> None:
        """After a restart the earlier tests run again, for their effects alone."""
        if question.kind != "assert" or question.id in self.fatal:
            return
        source = self.master.cells[question.index].source
        if hidden := source != self.master.released.cells[question.index].source:
            self.exposed = True
            copy_files(self.master.data.hidden, Path(session.child.scratch))
        self.doubts.latest = ""
        try:
            with session.limit(self.seconds_for(source)):
                crash, complained, number = session.test(source)
        except Stopped as stop:
            self.fatal.add(question.id)
            self._record(question, 0, str(stop))
            raise CellDied from stop
        if crash:
            unseen = " at a line that cannot be shown, as part of it is hidden" if hidden else ""
            place = f" at the line `{crash.line}`" if crash.line else unseen
            attempted = crash.kind != "NotImplementedError"
            why = f"The test stopped with `{crash.kind}`{place}."
            # Students run cells out of order, so the name may be given a value further down.
            name = crash.kind == "NameError" and re.match(r"name '(\w+)'", str(crash.text))
            early = name and name[1] in self.program.changers
            self._record(question, 0, why, attempted, f"NameError: {crash.text}" if early else "")
        elif complained:
            self._record(question, 0, "The test reported an error.")
        elif number is not None and 0 <= number < question.points:  # partial credit
            self._record(question, number / question.points, "Part of the test failed.")
        else:
            self._record(question, 1, "")

    def _record(
        self, question: Question, share: float, why: str, attempted: bool = True, broke: str = ""
    ) -> None:
        parts = [Outcome("Passed", share), Outcome("Not passed", 1 - share, why)]
        examples = Outcome("Examples", 0, attempted=attempted)
        criteria = tuple(part for part in parts if part.share)
        result = Result(question.number, question.points, question.names, examples, criteria)
        uses = read_code(self.master.cells[question.index].source).uses
        doubt = (self.doubts.latest or self.doubts.about(uses)) if share < 1 else ""
        self.marked.setdefault(question.id, Marked(result, doubt=doubt, broke=broke))
