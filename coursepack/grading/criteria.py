"""The course's own checks, run here in the trusted process on stand-ins for the answers."""

from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from coursepack.course.code import read_code
from coursepack.course.questions import Question
from coursepack.grading.answer import Answer
from coursepack.grading.marked import Marked, out_of_time
from coursepack.grading.moments import END, Moments
from coursepack.grading.run import Job, Printed
from coursepack.sandbox.limits import OutOfTime, Stopped
from coursepack.sandbox.session import Session
from coursepack.sandbox.wire import Broken
from helpers.checks.data import Function
from helpers.checks.marking import Exercise
from helpers.checks.result import Outcome


def mark_criteria(
    job: Job, model: Job, exercises: dict[str, Exercise], thorough: bool
) -> tuple[dict[str, Marked], dict[str, Printed]]:
    """`model` runs the model answers, should any have to be lent."""
    marked: dict[str, Marked] = {}
    with closing(Moments(job, thorough)) as student, closing(Moments(model, thorough)) as lender:
        printed = student.printed
        with suppress(OutOfTime):
            # All that feedback shows of the student's making is gathered before any hidden input
            # is sent, so it cannot carry one.
            answers: list[Answer] = []
            for question in student.checks:
                answers.append(_try_examples(student, question, exercises[question.id], answers))
            printed = dict(printed)
            for answer in answers:
                failed = [a for a in answer.relies_on if marked[a.question.id].result.fraction < 1]
                marked[answer.question.id] = _try_criteria(answer, failed, lender)
        return {q.id: marked.get(q.id) or out_of_time(q) for q in student.checks}, printed


def _try_examples(
    student: Moments, question: Question, exercise: Exercise, earlier: list[Answer]
) -> Answer:
    """Take the answer that the check cell sees, unless only a later one passes the examples."""
    relies_on = [a for a in earlier if student.reach[question.id] & {*a.question.functions}]
    waits = [f"It waits on your answer to {a.question.label}." for a in relies_on if a.stopped]
    first = Answer(student, question, exercise, question.id, relies_on, " ".join(waits))
    defining = [step for step in student.own if read_code(step.source).binds & {*question.names}]
    if first.examples.passed or len(defining) < 2:
        return first
    last = Answer(student, question, exercise, END, relies_on, " ".join(waits))
    return last if last.examples.passed else first


def _try_criteria(answer: Answer, failed: list[Answer], lender: Moments) -> Marked:
    """One mistake costs once: where it helps, lend working versions of the `failed` answers."""
    result = replace(answer.mark(hidden=True), examples=answer.examples)
    note = "Your version further down the notebook was marked." if answer.moment == END else ""
    if result.fraction < 1 and failed:
        names = [name for earlier in failed for name in earlier.question.functions]
        # The model answers run in a process of their own, and only their results are passed on.
        seconds = 2 * max(answer.exercise.seconds, lender.budget.cell)
        with suppress(Stopped), lender.at(END, seconds) as session:
            lent = {name: partial(_relay, session, f) for name, f in session.read(names).items()}
            second = answer.mark(hidden=True, lent=lent)
            if session.closed.is_set() and not isinstance(ending := session.ending(), Stopped):
                raise ending
            if second.fraction > result.fraction:
                result = replace(second, examples=Outcome("Examples", 0))
                note = f"Marked with a working version of `{'` and `'.join(names)}`."
    doubt = answer.doubt or answer.notebook.doubts.about(answer.question.names)
    return Marked(result, answer.plot, note, doubt if result.fraction < 1 else "", answer.broke)


def _relay(session: Session, function: Function, /, *args: Any, **kwargs: Any) -> Any:
    try:
        reply = function.invoke(args, kwargs)
    except Broken:
        session.ending()
        raise ValueError(f"{function.name} did not finish") from None
    if reply.crash:
        raise ValueError(f"{function.name} cannot take these arguments")
    return reply.value
