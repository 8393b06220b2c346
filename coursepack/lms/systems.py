"""The systems that are supported, and which of them a download, a sheet or an origin is from."""

from coursepack.errors import Refusal
from coursepack.lms.blackboard import BLACKBOARD
from coursepack.lms.canvas import CANVAS
from coursepack.lms.columns import Table
from coursepack.lms.folders import FOLDERS
from coursepack.lms.interface import System
from coursepack.lms.layouts import Attempt, Download
from coursepack.lms.moodle import MOODLE
from coursepack.lms.origin import Origin
from coursepack.lms.sheet import Sheet, headers

# Each in the order to try them, with the most distinctive first.
BY_DOWNLOAD = (MOODLE, BLACKBOARD, CANVAS, FOLDERS)
BY_SHEET = (BLACKBOARD, CANVAS, MOODLE)


def system_of(origin: Origin) -> System:
    return next((s for s in BY_DOWNLOAD if s.name == origin.system), System(origin.system))


def is_anonymous(origin: Origin) -> bool:
    return system_of(origin).is_anonymous(origin)


def keeps_their_id(elsewhere: list[Origin | None], here: list[Origin]) -> bool:
    """Whether a student with work `elsewhere` would have the same id among the work `here`.

    Each system has its own ids, and Moodle and anonymous marking give new ones each time.
    """
    imported = [each for each in [*elsewhere, *here] if each and not system_of(each).outside_lms]
    afresh = any(system_of(each).renumbers or is_anonymous(each) for each in imported)
    return not afresh and len({each.system for each in imported}) <= 1


def attempts_in(download: Download) -> list[Attempt]:
    for system in BY_DOWNLOAD:
        if (attempts := system.attempts(download)) is not None:
            return attempts
    return []


def recognise(sheet: Sheet, name: str) -> tuple[System, Table, str]:
    """A sheet's system, table and separator, judged by shape rather than by wording."""
    readings = []
    for separator in ",;\t":
        for header, below in headers(sheet, separator):
            found = [(s, table, separator) for s in BY_SHEET if (table := s.table(header, below))]
            if found:
                readings.append((len(header.cells), found[0]))
                break
    if not readings:
        raise Refusal(
            f"{name} has no students with a column that takes points. It should be Canvas's "
            "gradebook export, Moodle's grading worksheet or Blackboard's Grade Centre download, "
            "with its columns in their own order and its maximum marks unchanged."
        )
    return max(readings, key=lambda reading: reading[0])[1]
