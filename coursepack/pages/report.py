"""`grades.csv` and `class.html`."""

import csv
import io
import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coursepack import files
from coursepack.course.master import Master
from coursepack.course.questions import Question
from coursepack.gradebook.standing import AWAITING, GRADED, Standing
from coursepack.grading.verdict import HELD, MISSING, UNREADABLE
from coursepack.pages.markup import pages

MAX_ALIKE = 3  # what more students than this write alike has a common source, such as a tutorial


@dataclass(frozen=True)
class Summary:
    """How the class did on one question. `share` is of the points, among those who tried it."""

    notebook: str
    question: Question
    marked: int
    tried: int
    full: int
    share: float
    mistakes: list[tuple[str, int]]


def write_reports(folder: Path, masters: list[Master], standings: list[Standing]) -> None:
    out_of = sum(question.points for master in masters for question in master.questions)
    files.write(folder / "grades.csv", _table(masters, standings, out_of))
    summaries = [_summary(m, question, standings) for m in masters for question in m.questions]
    totals = [each.so_far for each in standings if each.status in (GRADED, AWAITING)]
    bands = Counter(min(int(10 * total / (out_of or 1)), 9) for total in totals)
    weakest = [each for each in summaries if each.tried > each.full]
    mistakes = [(count, text, each) for each in summaries for text, count in each.mistakes]
    page = pages.get_template("class.html").render(
        title=f"Class report: {folder.name}",
        standings=standings,
        problems=[s for s in standings if s.status in (HELD, UNREADABLE, MISSING) or s.notes],
        awaiting=[each for each in standings if each.status == AWAITING],
        statuses=Counter(each.status for each in standings),
        out_of=out_of,
        median=statistics.median(totals) if totals else None,
        bands=[bands[band] for band in range(10)],
        summaries=summaries,
        alike=_alike(masters, standings),
        shared_ids=_shared((each, name) for each in standings for name in sorted(each.identities)),
        link=lambda path: quote(Path(os.path.relpath(path, folder)).as_posix()),
        assignment=folder.name,
        reteach=sorted(weakest, key=lambda each: -each.tried * (1 - each.share))[:3],
        mistakes=sorted(mistakes, key=lambda item: -item[0])[:12],
    )
    files.write(folder / "class.html", page.encode(errors="replace"))


def _alike(
    masters: list[Master], standings: list[Standing]
) -> list[tuple[list[Standing], list[str]]]:
    """Each small group that shares unusual wording, with the questions in which it does."""
    labels = {(master.name, q.id): q.label for master in masters for q in master.questions}
    groups: dict[tuple[str, ...], tuple[list[Standing], list[str]]] = {}
    wordings = ((each, item) for each in standings for item in each.wordings.items())
    for (key, _), group in _shared(wordings).items():
        if len(group) <= MAX_ALIKE:
            students = tuple(each.student for each in group)
            groups.setdefault(students, (group, []))[1].append(labels[key])
    return sorted(groups.values(), key=lambda group: -len(group[1]))


def _shared(pairs: Iterable[tuple[Standing, Any]]) -> dict[Any, list[Standing]]:
    """Whatever more than one student has, with those who have it."""
    holders = defaultdict(list)
    for each, thing in pairs:
        holders[thing].append(each)
    return {thing: group for thing, group in holders.items() if len(group) > 1}


def _summary(master: Master, question: Question, standings: list[Standing]) -> Summary:
    key = (master.name, question.id)
    marked = [each for each in standings if key in each.scores]
    tried = [each for each in marked if key in each.mistakes]
    shares = [
        min(each.scores[key] / question.points, 1) if question.points else 1 for each in tried
    ]
    losing = (each for each in tried if each.scores[key] < question.points)
    counts = Counter(text for each in losing for text in sorted(each.mistakes[key]))
    mean = statistics.fmean(shares) if shares else 0
    return Summary(
        master.name, question, len(marked), len(tried), shares.count(1), mean, counts.most_common()
    )


def _table(masters: list[Master], standings: list[Standing], out_of: float) -> bytes:
    questions = {(master.name, q.id): q.label for master in masters for q in master.questions}
    header = [
        "student",
        "name",
        "status",
        "total",
        "out of",
        "marks so far",
        "late",
        "late penalty",
    ]
    ids = any(each.identities for each in standings)
    rows: list[list] = [[*header, *questions.values(), "repairs", "notes"]]
    rows[0] += ["id given"] if ids else []
    for each in standings:
        so_far = each.so_far if each.scores else None
        rows.append(
            [each.student, each.name, each.status, each.total, out_of, so_far, each.late]
            + [each.penalty or None, *map(each.scores.get, questions)]
            + [" ".join(each.repairs), " ".join(each.notes)]
            + ([" ".join(sorted(each.identities))] if ids else [])
        )
    text = io.StringIO()
    csv.writer(text).writerows([_inert(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8


def _inert(value: str | float | None) -> str:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return "" if value is None else f"{round(value, 2):g}"
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
