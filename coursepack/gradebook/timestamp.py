"""`timestamp.txt`, in which nbgrader keeps the time at which work was handed in."""

import re
from datetime import UTC, datetime, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

TIMESTAMP = "timestamp.txt"
MAX_BYTES = 200  # the date parser takes quadratic time
REGION = re.compile(r" [A-Z][a-z]+(/[A-Za-z][\w+-]*)+$")  # such as Europe/Oslo


def read_timestamp(content: bytes) -> datetime | None:
    """The time in UTC, without a zone as the gradebook wants it.

    ValueError says why it is no date, or could be two. nbgrader's own reader is not used, as it
    takes +0100 for 100 seconds and an unknown zone for UTC.
    """
    text = content[:MAX_BYTES].decode("utf-8-sig", "replace").strip()
    if not text:
        return None
    region = REGION.search(text)
    bare = REGION.sub("", text)
    # "UTC+1" is an hour ahead to people, but an hour behind to POSIX and to this parser.
    bare = re.sub(r"(UTC|GMT)(?=[+-]\d)", "", bare)
    year_first = bool(re.match(r"\d{4}", bare))
    try:
        first, second = (
            parser.parse(bare, default=start, dayfirst=day and not year_first, tzinfos=_zone)
            for start, day in [(datetime(2000, 1, 1), False), (datetime(2001, 2, 2), True)]
        )
        when = first.replace(tzinfo=_zone(region[0].strip(), None)) if region else first
        when = when.astimezone(UTC).replace(tzinfo=None) if when.tzinfo else when
    except LookupError as error:
        raise ValueError(f"names the unknown zone {error}") from error
    except (ValueError, ArithmeticError, OSError) as error:
        raise ValueError("holds no date") from error
    if first != second:
        raise ValueError("holds no date that can be read in just one way")
    return when


def write_timestamp(when: datetime) -> bytes:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC".encode()


def in_zone(local: datetime, name: str, usual: tzinfo) -> datetime | None:
    """A time in the zone called `name`. If several are, as with CST, `usual` decides."""
    if offset := re.search(r"[+-].*", name):
        return parser.parse(f"{local} {offset[0]}")
    for fold in (0, 1):  # when the clocks go back, an hour comes twice
        if (when := local.replace(tzinfo=usual, fold=fold)).tzname() == name:
            return when
    times = (local.replace(tzinfo=zone, fold=fold) for zone in _zones() for fold in (0, 1))
    offsets = {time.utcoffset() for time in times if time.tzname() == name}
    if len(offsets) == 1 and (only := offsets.pop()) is not None:
        return local.replace(tzinfo=timezone(only))
    return None if str(usual) == "UTC" else local.replace(tzinfo=usual)


@cache
def _zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones()]


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name and tz.gettz(name) is None:
        raise LookupError(name)
    return tz.gettz(name) if name else None
