"""Where an imported attempt came from, kept beside its files."""

import json
from dataclasses import dataclass, field
from pathlib import Path

ORIGIN = ".origin.json"


@dataclass(frozen=True)
class Origin:
    system: str  # the name of a System
    key: str  # what that system calls the student: a number, a username or a folder's name
    name: str
    late: bool
    order: int = 0  # greater for a later attempt; 0 where the download does not say
    digest: str = ""  # of the files as imported, to know this attempt when it comes again
    attachment: str = ""  # the system's number for the newest file, if its re-upload asks for one
    replaces: str = ""  # for an emailed copy, the digest of the attempt whose lateness it has
    downloaded: float = field(default=0.0, compare=False)  # when its latest download was saved

    @property
    def timed_as(self) -> str:
        """What a student's terms call this attempt."""
        return self.replaces or self.digest

    def repeats(self, other: "Origin") -> bool:
        return self.digest == other.digest and self.order in (0, other.order)


def read_origin(folder: Path) -> Origin | None:
    """The origin of the attempt in `folder`, or None if it was not imported."""
    try:
        origin = Origin(**json.loads((folder / ORIGIN).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    # Through nbgrader's exchange a student can hand in a file of this name, holding anything.
    blank = Origin("", "", "", False)
    sound = all(type(value) is type(getattr(blank, name)) for name, value in vars(origin).items())
    return origin if sound else None
