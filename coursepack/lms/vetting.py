"""Downloads that would do harm if imported: another assignment's, or another class's."""

import tempfile
import time
from pathlib import Path

from coursepack.course.master import Master
from coursepack.grading.collect import collect
from coursepack.grading.verdict import MISSING, UNREADABLE, Problem
from coursepack.lms.attempts import Attempts
from coursepack.lms.layouts import Attempt
from coursepack.lms.origin import ORIGIN, read_origin
from coursepack.lms.systems import system_of

TERM_SECONDS = 120 * 86_400
ENOUGH = 10  # a lead of this many right notebooks settles it


def wrong_work(offered: dict[str, list[Attempt]], masters: list[Master]) -> str:
    """Why this is not the students' work on these notebooks, or "" if it is."""
    if len(named := offered.keys() & {master.name for master in masters}) > 1:
        return (
            f"{' and '.join(sorted(named))} are notebooks, not students. Put them in "
            "FOLDER/STUDENT/, and import FOLDER."
        )
    ours, others, causes = 0, 0, []
    for attempt in (attempt for group in offered.values() for attempt in reversed(group)):
        with tempfile.TemporaryDirectory() as folder:
            attempt.write(Path(folder))
            found = list(collect(Path(folder), masters).values())
        lost = [f for f in found if isinstance(f, Problem) and f.status in (MISSING, UNREADABLE)]
        if len(lost) < len(found):
            ours += 1
        else:
            others += all(problem.status == MISSING for problem in lost)
            causes.append(lost[0].cause)
        if ours >= others + ENOUGH:
            break
    # In any download, a few students may have uploaded another assignment's notebook.
    if not causes or (ours and others <= ours + 1):
        return ""
    share = f"Only {ours} of its {ours + len(causes)} submissions" if ours else "Nothing in it"
    return f"{share} is a notebook of this assignment. For example: {causes[0]}"


def wrong_class(offered: dict[str, list[Attempt]], stored: dict[str, Attempts]) -> str:
    """Why this may be another class than the one that is stored, or "" if nothing says so."""
    for student in offered.keys() & stored.keys():
        known = filter(None, map(read_origin, stored[student].numbered.values()))
        if any(attempt.origin.repeats(old) for old in known for attempt in offered[student]):
            return ""
    records = (each.current / ORIGIN for each in stored.values())
    if any(r.is_file() and time.time() - r.stat().st_mtime > TERM_SECONDS for r in records):
        sign = "was imported more than four months ago"
    else:
        # A few latecomers, or one student's email, are no class.
        by_hand = system_of(next(iter(offered.values()))[0].origin).outside_lms
        whole = len(offered) >= max(len(stored) / 2, 2 if by_hand else 1)
        if not (whole and (absent := stored.keys() - offered.keys())):
            return ""
        sign = f"is from students whom it leaves out, such as {min(absent)}"
    return (
        f"It repeats none of the work that is here, and some of that {sign}. For a new class, "
        "first run `coursepack new-year NAME`. For more work from this class, add --same-class."
    )
