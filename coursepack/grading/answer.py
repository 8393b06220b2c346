"""A student's answer to one exercise, as stand-ins that a test can call."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from coursepack.course.questions import Question
from coursepack.grading.moments import END, Moments
from coursepack.sandbox.limits import Stopped
from helpers.checks.data import Function, Missing, Reply
from helpers.checks.marking import Exercise
from helpers.checks.plots import Plot
from helpers.checks.result import Outcome, Result

BY_DESIGN = ("NotImplementedError", "SyntaxError", "IndentationError")  # the same on any machine


@dataclass
class Answer:
    """Making one runs the visible examples. `stopped` says why it cannot be run again.

    `doubt` is what was refused or missing while it ran, and `broke` how it failed its examples,
    if that was by an exception or a limit.
    """

    notebook: Moments
    question: Question
    exercise: Exercise
    moment: str
    relies_on: list["Answer"]
    stopped: str = ""
    doubt: str = ""
    plot: Plot | None = None
    figures: dict[str, Reply] = field(default_factory=dict)  # slow to make, so made once

    def __post_init__(self) -> None:
        self.examples = self.mark(hidden=False).examples
        errors = [f"{crash.kind}: {crash.text}" for crash in self.notebook.crashes]
        error = "" if self.examples.passed else self.stopped or "".join(errors) or self.error
        self.broke = "" if error.startswith(BY_DESIGN) else error

    @property
    def error(self) -> str:
        """What went wrong when the answer's cells ran."""
        printed = map(self.notebook.printed.get, self.notebook.answer(self.question))
        return " ".join(each.error for each in printed if each and each.error)

    def mark(self, hidden: bool, lent: dict[str, Any] | None = None) -> Result:
        """Run the test, with `lent` in place of the student's functions of the same names."""
        exercise, notebook = self.exercise, self.notebook
        if lent or not self.stopped:
            seconds = notebook.seconds_for(
                "", self.question.names, exercise.seconds if hidden else 0
            )
            if lent:  # each lent call crosses processes
                seconds = 2 * max(seconds, min(exercise.seconds, notebook.budget.cell))
            try:
                with notebook.at(self.moment, seconds, lent) as session:
                    if lent and self.question.functions != self.question.names:
                        # Its values came from the faulty functions.
                        for source in notebook.making(self.question, self.moment == END, {*lent}):
                            session.run(source)
                    answers = session.read(list(self.question.names))
                    stand_ins = {
                        name: self._stand_in(name, answers[name], hidden, bool(lent))
                        for name in self.question.names
                    }
                    return exercise.mark(stand_ins, hidden)
            except Stopped as stop:
                self.stopped = str(stop)
            finally:
                self.doubt = self.doubt or notebook.doubts.latest
        outcomes = Outcome("Examples", 0, self.stopped), (Outcome("All criteria", 1, self.stopped),)
        return Result(exercise.number, exercise.points, exercise.names, *outcomes)

    def _stand_in(self, name: str, answer: Any, hidden: bool, lent: bool) -> Any:
        if isinstance(answer, Missing):
            return Missing(
                name, answer.blank or not self.notebook.answer(self.question), self.error
            )
        if isinstance(answer, Function) and not lent:
            return replace(answer, name=name, invoke=partial(self._invoke, name, answer, hidden))
        return answer

    def _invoke(
        self, name: str, function: Function, hidden: bool, args: tuple, kwargs: dict
    ) -> Reply:
        if name in self.figures and not (args or kwargs):
            return self.figures[name]
        reply = function.invoke(args, kwargs)
        if isinstance(reply.value, Plot) and not hidden:
            self.plot = self.plot or reply.value
            self.figures |= {} if args or kwargs else {name: reply}
        return reply
