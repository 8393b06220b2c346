"""How late a submission is, from whatever is known, and what that costs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from coursepack.lms.columns import Status
from coursepack.lms.origin import Origin
from coursepack.lms.systems import system_of

FOREVER = 1e8  # seconds: three years
LAST_YEAR = timedelta(days=300)
UNKNOWN = "unknown"

Plugin = Callable[[float, float], float | None]  # from a score and the seconds late to a penalty


@dataclass
class Terms:
    """What the instructor and the LMS's sheet have said. Each dict is by the attempt's digest."""

    waived: bool = False
    draft_counts: bool = False
    stated: dict[str, float] = field(default_factory=dict)  # seconds late
    reported: dict[str, list[float]] = field(default_factory=dict)  # the least and the most
    drafts: dict[str, bool] = field(default_factory=dict)
    extended: bool = False  # in the LMS
    stated_after: dict[str, str] = field(default_factory=dict)  # the due date as it then was
    modified: dict[str, list] = field(default_factory=dict)  # a row's date, and its sheet's time
    overtaken: dict[str, float] = field(default_factory=dict)  # a download that a sheet belies

    def hear(
        self, status: Status, saved: float, attempts: list[Origin], due: datetime | None
    ) -> None:
        """Take a sheet's word if it is about the last of `attempts`, which is the latest.

        A Moodle download holds no times, so the sheet that was `saved` nearest to it speaks for it.
        """
        downloads = {each.timed_as: each.downloaded for each in attempts}
        latest, downloaded = attempts[-1].timed_as, attempts[-1].downloaded
        earlier, gap = downloads.keys() - {latest}, abs(saved - downloaded)
        modified, then = self.modified.get(latest, (status.modified, saved))
        differs = modified != status.modified and gap >= abs(then - downloaded)
        dates = {self.modified[each][0] for each in earlier & self.modified.keys()} - {""}
        nearer_another = any(abs(saved - downloads[each]) < gap for each in earlier)
        old = status.modified in dates or (saved < downloaded and (differs or nearer_another))
        if old or status.late is None:
            if system_of(attempts[-1]).sheet_has_status:  # and not work that came only by email
                self.reported.setdefault(latest, [0, FOREVER])
            return
        handed_in = due.replace(tzinfo=UTC).timestamp() + status.seconds if due else 0
        if differs or (status.seconds and 0 < downloaded < handed_in < saved):
            self.overtaken = {latest: downloaded}
            return
        if modified != status.modified or gap <= abs(then - downloaded):
            self.modified[latest] = [status.modified, saved]
        self.overtaken, self.drafts[latest], self.extended = {}, status.draft, status.extended
        most = (status.seconds or FOREVER) if status.late else 0
        self.reported[latest] = [status.seconds or 1 if status.late else 0, most]
        for each in earlier:  # which can be no later
            self.reported[each] = [min(s, most) for s in self.reported.get(each, [0, FOREVER])]

    def state(self, attempt: str, seconds: float, due: datetime | None) -> None:
        self.stated[attempt] = seconds
        self.stated_after[attempt] = str(due) if due and seconds else ""

    def seconds_late(self, attempt: str, due: datetime | None) -> float:
        """As stated, and allowing for a due date that has moved since."""
        then = self.stated_after.get(attempt)
        moved = (due - datetime.fromisoformat(then)).total_seconds() if due and then else 0
        return max(0, self.stated[attempt] - moved)


@dataclass(frozen=True)
class Lateness:
    """Between `least` and `most` seconds. `text` says so, and `hold` why no total can be given."""

    least: float = 0
    most: float = 0
    text: str = ""
    waived: bool = False
    hold: str = ""

    def penalty(self, plugin: Plugin, score: float) -> float | None:
        """None if it depends on just how late the work is, and that is not known."""

        def cost(seconds: float) -> float:
            return min(max(plugin(score, seconds) or 0, 0), score) if seconds else 0

        if self.waived:
            return 0
        if self.least == self.most:
            return cost(self.least)
        with suppress(ArithmeticError, LookupError):  # the plugin may not expect FOREVER
            if (lowest := cost(self.least)) == cost(self.most):
                return lowest
        return None


def lateness(
    origin: Origin | None,
    when: datetime | None,
    due: datetime | None,
    extension: timedelta,
    terms: Terms,
) -> Lateness:
    """The instructor's word comes first, then the time of handing in, then the LMS's word."""
    attempt, system = (origin.timed_as, system_of(origin)) if origin else ("", None)
    hold = vague = ""
    extra = certain = extension.total_seconds()
    if terms.drafts.get(attempt) and not terms.draft_counts:
        hold = "The LMS has this as a draft, never submitted. To mark it, add --count-draft to"
    if origin and terms.overtaken.get(attempt) == origin.downloaded and attempt not in terms.stated:
        hold = (
            "By the sheet, this work changed after it was downloaded. Download the work and the "
            "sheet again. To mark it as it is, add --hours HOURS to"
        )
    if attempt in terms.stated:
        least = most = terms.seconds_late(attempt, due)
    elif when and due:
        least = most = (when - due).total_seconds()
        if min(due, datetime.now(UTC).replace(tzinfo=None)) - when > LAST_YEAR:
            hold = (
                f"Handed in on {when:%Y-%m-%d}: is it last year's? If so, run `coursepack "
                "new-year`. If not, add --hours 0 to"
            )
    elif attempt in terms.reported:
        least, most = terms.reported[attempt]
        vague = (
            "late, says the sheet"
            if least
            else f"{UNKNOWN}: this attempt needs its Status from a fresh sheet"
        )
        if terms.extended and extra:  # which may be the same extension, given twice
            certain, vague = 0, "late after Moodle's extension; --clear withdraws the second"
    elif origin and system and (origin.late or system.flags_late):
        least, most = (1, FOREVER) if origin.late else (0, 0)
        vague = "marked late in the download"
    elif origin and system and system.times_attempts and origin.order and not when:
        least, most = 0, FOREVER
        vague = f"{UNKNOWN}: set c.Exchange.timezone to the receipt's zone, and import again"
    else:
        why = "no due date is set" if when else "no time of handing in"
        why = "export reads it from the sheet" if system and system.sheet_has_status else why
        return Lateness(text="" if terms.waived else f"{UNKNOWN}: {why}", hold=hold)

    least, most = max(0, least - extra), max(0, most - certain)
    text = "" if not most else in_words(most) if least == most else vague
    if text and extra:
        text += f", with an extension of {in_words(extra)}"
    if text and terms.waived:
        text += ", penalty waived"
    return Lateness(least, most, text, terms.waived, hold)


def in_words(seconds: float) -> str:
    if seconds >= 3600:
        return f"{seconds / 3600:.2f} hours"
    count, unit = (seconds // 60, "minute") if seconds >= 60 else (max(seconds // 1, 1), "second")
    return f"{count:.0f} {unit}{'' if count == 1 else 's'}"
