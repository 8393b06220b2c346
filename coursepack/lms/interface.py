"""What each learning-management system's module provides, and the rest of the package asks for."""

from collections.abc import Callable
from dataclasses import dataclass

from coursepack.lms.columns import Student, Table
from coursepack.lms.layouts import Attempt, Download
from coursepack.lms.names import slug
from coursepack.lms.origin import Origin
from coursepack.lms.sheet import Row


@dataclass(frozen=True)
class System:
    """A system states only where it differs from these defaults."""

    name: str  # as in Origin

    # The attempts in a download, or None if it is not this system's.
    attempts: Callable[[Download], list[Attempt] | None] = lambda download: None
    student_id: Callable[[Origin], str] = lambda origin: slug(origin.key)
    is_anonymous: Callable[[Origin], bool] = lambda origin: False
    renumbers: bool = False  # a student's key differs between assignments
    outside_lms: bool = False  # a key is at best a login, and no sheet goes with it
    flags_late: bool = False  # so work without the flag is on time
    times_attempts: bool = False
    sheet_has_status: bool = False

    # The table that a header and the rows below it make, or None if it is not this system's.
    table: Callable[[Row, list[Row]], Table | None] = lambda header, rows: None
    # Whether the row that has this origin's key is nevertheless another person's.
    is_someone_else: Callable[[Origin, Student], bool] = lambda origin, student: False
    ignores_excess: bool = False  # a mark above the maximum would be dropped on upload
    # How a student's files begin in the feedback zip, given a label; "" leaves them out.
    feedback_prefix: Callable[[str, Origin | None, Student], str] = lambda name, origin, row: ""

    @property
    def judges_lateness(self) -> bool:
        """By its own due date, since its download holds no times."""
        return self.flags_late or self.sheet_has_status
