"""Putting together what the steps found into a notebook's `Findings`."""

from collections import Counter
from dataclasses import replace

from coursepack.course.master import Master
from coursepack.course.questions import Question
from coursepack.files import digest
from coursepack.grading.basis import Basis
from coursepack.grading.marked import Marked
from coursepack.grading.rebuild import START, Rebuilt
from coursepack.grading.run import Printed
from coursepack.grading.upload import Cell
from coursepack.grading.verdict import HELD, Criterion, Findings, Problem, Shown, Verdict
from coursepack.grading.wording import unusual_wording
from coursepack.pages.sketch import sketch
from helpers.checks.result import ID, listed


def gather(
    master: Master, work: Rebuilt, marked: dict[str, Marked], printed: dict[str, Printed]
) -> Findings:
    added = [_shown(c, i, printed) for i, cells in sorted(work.added.items()) for c in cells]
    own = {
        q.id: [_shown(c, i, printed) for i in q.answers for c in work.answers.get(i, [])]
        for q in master.questions
    }
    # With no answer cell of its own, a question may have been answered anywhere.
    anywhere = [cell for cell, _ in work.cells]
    plain = {question.index for question in master.questions if question.kind == "assert"}
    passed = {index for cell, index in work.cells if (cell.ran if index in plain else cell.passed)}
    verdicts, basis = {}, Basis(master, work)
    for question in master.questions:
        cells = own[question.id]
        answer = _digest(cells if question.answers else anywhere)
        verdict = Verdict(answer + basis.of(cells), cells=cells)
        if question.id in marked:
            verdict = _automatic(verdict, question, marked[question.id], question.index in passed)
            if question.kind == "assert" and question.answers and verdict.score == 0:
                # A plain test's exception cannot tell: a stub may fail as a NameError.
                verdict = replace(verdict, attempted=bool(cells or (added and verdict.attempted)))
            if not question.answers:  # such as the second test of one answer
                shown = [*(cell for cells in own.values() for cell in cells), *added]
                tested = basis.behind(master.cells[question.index].source, shown)
                verdict = replace(verdict, elsewhere=tested)
        else:
            elsewhere = [] if cells else _elsewhere(master, question, work, added, own)
            verdict = _written(replace(verdict, elsewhere=elsewhere), question, work)
        wrong = verdict.score is not None and verdict.score < question.points
        verdicts[question.id] = replace(verdict, wording=unusual_wording(master, cells, wrong))
    tried = [m.result for m in marked.values() if ID in m.result.names and m.result.attempted]
    ids = Counter(result.paper.identity for result in tried if result.paper.identity)
    if not ids and any(own[q.id] for q in master.questions if q.points and ID in q.names):
        cause = f"{master.name}.ipynb has answers but no usable {ID}."
        return Findings(problem=Problem(HELD, f"{cause} Set it there, and grade again."))
    notes = list(work.notes)
    if len(ids) > 1:
        notes.append(f"The answers were marked on more than one {ID}: {listed([*ids])}.")
    identity = max(ids, key=ids.__getitem__, default="")
    return Findings("", verdicts, added, work.repairs, notes, list(work.extras), identity=identity)


def _digest(cells: list[Shown] | list[Cell]) -> str:
    """Stored gradebooks hold these, so what goes into one must not change."""
    return digest(repr([(cell.source, cell.attachments) for cell in cells]), 16)


def _elsewhere(
    master: Master,
    question: Question,
    work: Rebuilt,
    added: list[Shown],
    own: dict[str, list[Shown]],
) -> list[Shown]:
    """The cells that may hold a written answer which is not in its place."""
    if not question.answers:
        return added
    start = question.index if question.prompt is None else question.prompt
    present = {index for _, index in work.cells if index is not None}
    cells = [cell for cell in added if cell.kind != "code"]
    if master.cells[question.index].cell_type == "code":  # what is above it has other purposes
        asked_at = max((index for index in present if index <= start), default=START)
        cells = [cell for cell in added if cell.kind == "code" and cell.place >= asked_at]
    # Without its own cell, or its question's, nothing parts it from the answer before.
    if {question.index, start} - present:
        cells += [c for q in master.questions if q.index < question.index for c in own[q.id]][-1:]
    return cells


def _written(verdict: Verdict, question: Question, work: Rebuilt) -> Verdict:
    """A blank gets its 0 only if the answer cannot be in another cell, or in another file."""
    places = [verdict.digest]
    if question.answers and verdict.elsewhere:
        places.append(_digest(verdict.elsewhere))
    if work.extras:
        places.append(digest(repr(sorted(work.extras.values())), 16))
    if question.answers and not verdict.cells and len(places) == 1:
        return replace(verdict, score=0.0, attempted=False)
    return replace(verdict, digest="+".join(places))


def _automatic(verdict: Verdict, question: Question, marked: Marked, passed: bool) -> Verdict:
    """`passed` says that the check passed when the student last ran it."""
    result, doubt = marked.result, marked.doubt
    if passed and marked.broke and result.fraction < 1:
        error = marked.broke.partition("\n")[0][:200]
        doubt = doubt or f"its check passed for the student, but here: {error}"
    shares = sum(criterion.share for criterion in result.criteria)
    return replace(
        verdict,
        score=None if doubt and question.points else result.score,
        attempted=result.attempted or bool(doubt),
        criteria=[
            Criterion(c.name, round(result.points * c.share / shares, 2), c.mistake)
            for c in result.criteria
        ],
        mistake=result.examples.mistake,
        detail=result.examples.detail,
        note=marked.note,
        plot=sketch(marked.plot) if marked.plot else "",
        card=result.card,
        given=result.paper.given,
        doubt=doubt if question.points else "",
    )


def _shown(cell: Cell, place: int, printed: dict[str, Printed]) -> Shown:
    output = printed.get(cell.source, Printed())
    pictures = [{"image/png": png} for png in output.pictures] or list(cell.pictures)
    return Shown(
        place,
        cell.kind,
        cell.source,
        output.text,
        output.error,
        pictures,
        cell.attachments,
        output.private,
    )
