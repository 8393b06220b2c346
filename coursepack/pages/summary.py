"""What the terminal says at the end of a run."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from coursepack.course.master import Master
from coursepack.gradebook.lateness import UNKNOWN
from coursepack.gradebook.standing import Standing
from coursepack.grading.verdict import HELD

MAX_ROWS = 30  # of a larger class, only those who need attention are printed


def class_summary(standings: list[Standing], reports: Path, newest: list[str]) -> Iterator[str]:
    """`newest` are the students whose work has just been imported."""
    for each in (s for s in standings if s.notes or len(standings) <= MAX_ROWS):
        marks = f"{each.so_far:g}" if each.scores else "-"
        yield f"{each.student:<28} {marks:>6}  {each.status}. {' '.join(each.notes)}"
    statuses = Counter(each.status for each in standings).most_common()
    counts = ", ".join(f"{count} {status}" for status, count in statuses)
    yield f"In all: {counts}. Marks are out of {max(each.out_of for each in standings):g}."
    yield from lateness_summary(standings)
    yield f"Marks:         {reports / 'grades.csv'}"
    yield f"Class report:  {reports / 'class.html'}"
    for each in sorted(standings, key=lambda each: each.student not in newest):
        for page in each.pages:
            if any(notebook == page.stem for notebook, _ in each.scores):
                yield f"Some feedback: {page}"
                return


def lateness_summary(standings: list[Standing]) -> Iterator[str]:
    unknown = Counter(each.late for each in standings if each.late.startswith(UNKNOWN))
    if late := [each for each in standings if each.late and each.late not in unknown]:
        lost = sum(each.penalty > 0 for each in late)
        held = sum(each.status == HELD and not each.penalty for each in late)
        yield f"Late: {len(late)}, of whom {lost} lost marks{f', and {held} held' if held else ''}."
    for why, count in unknown.items():
        yield f"A late penalty is set, but for {count} of the class lateness is {why}."


def own_summary(standing: Standing, master: Master) -> Iterator[str]:
    """For somebody who marks one notebook of their own."""
    scores = [standing.scores.get((master.name, question.id)) for question in master.questions]
    marked = [q for q, score in zip(master.questions, scores, strict=True) if score is not None]
    left = sum(question.points for question in master.questions if question not in marked)
    line = f"{sum(filter(None, scores)):g} of {sum(q.points for q in marked):g} points"
    yield f"{master.name}: {line}{f', and {left:g} more that need a person' if left else ''}."
    yield from (note for note in standing.notes if master.name in note)
    yield from (f"Some feedback: {page}" for page in standing.pages if page.stem == master.name)
