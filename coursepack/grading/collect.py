"""Find each notebook of the assignment among a student's files, by what it holds."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from coursepack.course.master import Master
from coursepack.errors import Refusal
from coursepack.gradebook.timestamp import TIMESTAMP
from coursepack.grading.beside import with_files
from coursepack.grading.upload import Upload, read_upload
from coursepack.grading.verdict import HELD, MISSING, UNREADABLE, Problem
from coursepack.lms import archive
from coursepack.lms.layouts import RECEIPT
from coursepack.lms.origin import ORIGIN

SECRET = "submission_secret.txt"
RECEIPTS = (TIMESTAMP, SECRET)  # nbgrader's exchange needs them with the feedback
BOOKKEEPING = (*RECEIPTS, ORIGIN, RECEIPT)


def collect(
    folder: Path, masters: list[Master], ignored: Callable[[PurePosixPath], bool] = lambda _: False
) -> dict[str, Upload | Problem]:
    """For each master's name, the student's version or the reason that there is none."""
    candidates: dict[str, list[Upload]] = {master.name: [] for master in masters}
    broken: list[str] = []
    others: list[str] = []  # why each file that does not claim to be a notebook is not one
    strangers: list[str] = []
    rest: list[archive.Entry] = []  # all but the assignment's own notebooks
    damaged: set[str] = set()
    unsure: dict[str, Problem] = {}
    for entry in handed_in(folder, broken):
        if ignored(PurePosixPath(entry.name)):
            continue
        try:
            upload = read_upload(entry)
        except Refusal as error:
            if entry.problem or entry.name.lower().endswith(".ipynb"):
                broken.append(str(error))
                damaged.add(entry.name)
            else:
                others.append(str(error))
            rest.append(entry)
            continue
        likeness = {master.name: _likeness(upload, master) for master in masters}
        best = [name for name in likeness if (0,) < likeness[name] == max(likeness.values())]
        if len(best) == 1:
            candidates[best[0]].append(upload)
        elif best:
            cause = f"{upload.name} might be {' or '.join(best)}. Give it its proper name."
            unsure |= dict.fromkeys(best, Problem(HELD, cause))
        else:
            strangers.append(f" The file {upload.name} is a different notebook.")
            rest.append(entry)

    if not all(candidates.values()):  # a damaged notebook is then reported, and no stray answer
        rest = [entry for entry in rest if entry.name not in damaged]
    found: dict[str, Upload | Problem] = {}
    notebooks = [upload for uploads in candidates.values() for upload in uploads]
    for master in masters:
        nothing = not any(candidates.values())
        instead = [cause for cause in others if nothing or master.name.lower() in cause.lower()]
        if candidates[master.name]:
            chosen = _choose(candidates[master.name], master)
            if isinstance(chosen, Upload):
                chosen = with_files(chosen, notebooks, rest, master)
            found[master.name] = chosen
        elif master.name in unsure:
            found[master.name] = unsure[master.name]
        elif causes := broken or instead:
            found[master.name] = Problem(UNREADABLE, " ".join(causes[:3]) + "".join(strangers[:3]))
        else:
            cause = f"{master.name}.ipynb was not handed in.{''.join(strangers[:3])}"
            found[master.name] = Problem(MISSING, cause)
    return found


def handed_in(folder: Path, broken: list[str]) -> Iterator[archive.Entry]:
    """All of a student's files, with any zips opened. Failures are added to `broken`."""
    try:
        with archive.entries(folder) as listed:
            files = [file for file in listed if file.name not in BOOKKEEPING]
    except Refusal as error:
        broken.append(str(error))
        return
    for file in files:
        try:
            yield from archive.unpacked(file)
        except Refusal as error:
            broken.append(str(error))


def _likeness(upload: Upload, master: Master) -> tuple[float, ...]:
    """Greater for a closer likeness, and (0,) for none. Notebooks may share their cells' ids."""
    text = "\n".join(cell.source for cell in upload.cells)
    numbers = set(re.findall(r'(?:# Exercise |checks\.exercise\(")([\w.]+)', text))
    if numbers and all(q.number and q.number not in numbers for q in master.questions):
        return (0,)  # another notebook of the course, which may well share a few names
    names = set(re.findall(r"^(?:def )?(\w++) *+[(=,]", text, re.MULTILINE))
    ids, sources = {c.grade_id for c in upload.cells}, {c.source.strip() for c in upload.cells}
    given = [cell.source.strip() for cell in master.released.cells]
    traces = [
        bool(q.number in numbers or q.id in ids or names & {*q.names})
        or (q.kind != "written" and given[q.index] in sources)
        for q in master.questions
    ]
    stem = PurePosixPath(upload.name).stem.lower()
    word = rf"(?<![^\W\d_]){re.escape(master.name.lower())}(?![^\W_])"  # not "rain" in "training"
    named = (stem == master.name.lower()) + bool(re.search(word, upload.name.lower()))
    share, kept = sum(traces) / len(traces), sum(source in sources for source in given)
    # The name alone will do only where there is nothing else to go by.
    vouched = named and (share or not any(q.names for q in master.questions))
    recognised = share >= 1 / 3 or 3 * kept > 2 * len(given) or vouched
    return (1, share + kept / len(given), named) if recognised else (0,)


def _choose(uploads: list[Upload], master: Master) -> Upload | Problem:
    """Copies, and the notebook as it was handed out, are no rivals to the student's work."""
    given = {cell.source.strip() for cell in master.released.cells} | {""}
    versions = {
        tuple(cell.source.strip() for cell in each.cells if cell.source.strip() not in given): each
        for each in uploads
    }
    rivals = [upload for work, upload in versions.items() if work] or uploads[:1]
    if len(rivals) == 1:
        return rivals[0]
    names = " and ".join(upload.name for upload in rivals)
    return Problem(HELD, f"{names} are different versions of {master.name}.ipynb. Keep one.")
