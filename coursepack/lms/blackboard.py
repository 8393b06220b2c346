"""Blackboard: Assignment File Download, and the Grade Centre's sheet. It takes no feedback zip."""

import os
import re
from collections import defaultdict
from datetime import datetime, tzinfo

from coursepack.errors import Refusal
from coursepack.gradebook.timestamp import TIMESTAMP, in_zone, write_timestamp
from coursepack.lms.columns import Student, Table, column_of
from coursepack.lms.interface import System
from coursepack.lms.layouts import NO_FILE, RECEIPT, Attempt, Download, list_strays, named_like
from coursepack.lms.origin import Origin
from coursepack.lms.sheet import Row

FILE_NAME = (  # the word is "attempt", in the site's language
    r"(?P<key>[^/]+?)_(?P<word>[^\d_/]+)_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<path>.+))"
)
ZONE = r"\b(?:GMT|UTC)[+-]\d\d?(?::?\d\d)?|[+-]\d\d:?\d\d|\b(?![AP]M\b)[A-Z]{2,5}\b"
HEADER = re.compile(r"(?P<title>.*)\[(?P<points>[^\[\]]*)\]\s*\|\s*\d+", re.DOTALL)


def _attempts(download: Download) -> list[Attempt] | None:
    """Any number of attempts a student, each with its time and a receipt."""
    matches = named_like(FILE_NAME, download.files)
    if len({match["word"] for _, match in matches}) != 1:
        return None
    list_strays(download, matches, "Blackboard")
    groups = defaultdict(list)
    for entry, match in matches:
        groups[match["key"], match["time"]].append((match["path"], entry))
    title = os.path.commonprefix([head for head, _ in groups]).rpartition("_")[0]
    attempts = []
    for (head, time), group in groups.items():
        files = [(path, entry) for path, entry in group if path]
        try:
            local = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
            notes = {RECEIPT: b"".join(entry.read() for path, entry in group if not path)}
            receipt = notes[RECEIPT][:1000].decode(errors="replace")
            notes[TIMESTAMP] = _timestamp(local, receipt, download.zone)
        except (ValueError, OverflowError, Refusal) as error:
            download.unplaced.extend((entry.name, str(error)) for _, entry in group)
            continue
        if not files:
            download.unplaced.append((group[0][1].name, NO_FILE))
            continue
        name = key = head.removeprefix(f"{title}_")
        # Titles and usernames may both hold underscores; the receipt says where one ends.
        if (said := re.match(r".*?[:：]\s*(.*) \((.+)\)", receipt)) and head.endswith(
            f"_{said[2]}"
        ):
            name, key = said.groups()
        origin = Origin(BLACKBOARD.name, key, name, False, order=int(time.replace("-", "")))
        attempts.append(Attempt(origin, files, notes))
    return attempts


def _timestamp(local: datetime, receipt: str, usual: tzinfo) -> bytes:
    """Empty if the zone is in doubt. Students write the receipt's later lines."""
    heading = "\n".join(receipt.splitlines()[:3])
    said = re.search(rf"\d[:.-]{local:%M}[:.-]{local:%S}.*?({ZONE})", heading)
    when = in_zone(local, said[1], usual) if said else local.replace(tzinfo=usual)
    return write_timestamp(when) if when else b""


def _table(header: Row, rows: list[Row]) -> Table | None:
    """Two names, the username, the student number, and "Title [Total Pts: 100 Score] |id"."""
    columns = []
    for index, cell in enumerate(header.cells):
        if index and (match := HEADER.fullmatch(cell)):
            # A calculated total has words before its number: "up to 100".
            points = re.search(r"[:：]\s*(\d(?:[\d.,\s]*\d)?)", match["points"])
            score = not re.search("percentage|letter|text|complete", match["points"], re.I)
            maximum = points[1] if points and score else ""
            columns.append(column_of(index, cell, match["title"].rstrip(), maximum))
    if not columns:
        return None
    first, words = columns[0].index, [cell.casefold() for cell in header.cells]
    key = words.index("username") if "username" in words else min(2, first - 1)
    logins = slice(key, min(key + 2, first) if key == 2 else key + 1)
    return Table(columns, [Student(r, r[key], r[key], r.cells[logins]) for r in rows if r[key]])


BLACKBOARD = System("blackboard", attempts=_attempts, times_attempts=True, table=_table)
