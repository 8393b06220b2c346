"""Each system's word on lateness reaches the marks, or the student is held with the cause."""

import os
import zipfile
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from nbgrader.api import Gradebook

from coursepack.gradebook.lateness import in_words
from tests.lms.term import POINT_AN_HOUR, ZERO, Term, work
from tools import lms_samples
from tools.simulated import hand_in

FIRST = "student000_5000"


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def test_canvas_flag_costs_the_penalty_until_it_is_waived(term):
    term.set(ZERO)
    assert "Late: 1, of whom 1 lost marks." in term.take("canvas", [work()] * 2, late=[0])
    assert term.export("canvas", 2) == [0, 10]
    assert f"Did you mean {FIRST}?" in term("late", "week1", "5000", "--waive", succeeds=False)
    term("late", "week1", FIRST, "--waive")
    term.take("canvas", [work()] * 2, late=[0], attempt=1)
    assert term.export("canvas", 2) == [10, 10]
    assert term.column("late")[FIRST] == "marked late in the download, penalty waived"
    term("late", "week1", FIRST, "--clear")
    assert term.export("canvas", 2) == [0, 10]
    term("late", "week1", FIRST, "--extend", 24)  # the flag does not say if that was enough
    assert term.export("canvas", 2) == [None, 10]


def test_a_penalty_by_the_hour_waits_for_the_hours_of_each_attempt(term):
    term.set(POINT_AN_HOUR)
    term.take("canvas", [work()], late=[0])
    assert term.export("canvas", 1) == [None]
    assert f"--hours HOURS or --waive to `coursepack late week1 {FIRST}`" in term.said
    assert "0 lost marks, and 1 held" in term.said
    term("late", "week1", FIRST, "--hours", 3)
    term.take("canvas", [work()], late=[0])
    assert term.export("canvas", 1) == [7]
    term.take("canvas", [work("x = 2 - 1")], late=[0], attempt=1)
    assert term.column("status") == {FIRST: "held for review"}


def test_stated_hours_follow_a_due_date_that_moves(term):
    term.set(POINT_AN_HOUR)
    term.take("canvas", [work()] * 2, late=[0, 1])
    term("due", "week1", "2027-03-01 12:00")
    term("late", "week1", FIRST, "--hours", 3)
    term("late", "week1", max(term.column("status").keys() - {FIRST}), "--hours", 0)
    for time, marks in [("14:00", [9, 10]), ("18:00", [10, 10]), ("11:00", [6, 10])]:
        term("due", "week1", f"2027-03-01 {time}", "--as-in-lms")
        assert term.export("canvas", 2) == marks


@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_a_due_date_that_the_lms_judges_by_cannot_move_here_alone(term, system):
    term("due", "week1", "2027-03-01 12:00")
    term.take(system, [work()])
    term("due", "week1", "2027-03-01 13:00 +0100")
    assert "by its own due date" in term("due", "week1", "2027-03-02 12:00", succeeds=False)


def test_a_new_download_lifts_canvass_flag(term):
    term.set(ZERO)
    term.take("canvas", [work()], late=[0])
    old = (term.root / "all.zip").rename(term.root / "old.zip")
    term.take("canvas", [work()])
    term("grade", "week1", old)
    assert term.export("canvas", 1) == [10]


def test_an_emailed_copy_is_as_late_as_the_attempt_that_it_replaces(term):
    term.set(POINT_AN_HOUR)
    term("due", "week1", "2026-07-01 06:00")
    term.take("blackboard", [work("x = 2")])
    (emailed := term.root / "sim_000.ipynb").write_bytes(work()["sums.ipynb"])
    term("grade", "week1", emailed)
    assert term.export("blackboard", 1) == [7]


def test_an_emailed_copy_keeps_the_hours_that_were_stated(term):
    term.set(ZERO)
    term.take("canvas", [work("x = 2")], late=[0])
    term("late", "week1", FIRST, "--hours", 0)
    (emailed := term.root / f"{FIRST}.ipynb").write_bytes(work()["sums.ipynb"])
    term("grade", "week1", emailed)
    assert term.export("canvas", 1) == [10]


def test_moodles_worksheet_reaches_the_marks_and_the_feedback(term):
    term.set(POINT_AN_HOUR)
    assert "for 4 of the class lateness is unknown" in term.take("moodle", [work()] * 4)
    statuses = ["Submitted - 2 hours 30 mins late", "Draft (not submitted)", "Remis - 2 jours"]
    assert term.export("moodle", 4, statuses=statuses) == [7.5, None, None, 10]
    assert "as a draft" in term.said and "(late, says the sheet)" in term.said
    with zipfile.ZipFile(term.root / "marks-feedback.zip") as archive:
        [page] = [archive.read(name) for name in archive.namelist() if "_70000_" in name]
    assert b"7.5 of 10" in page
    term.take("moodle", [work()] * 4)
    assert term.column("total")["Student-000_70000"] == "7.5"
    assert "Did you mean Étudiante-001" in term("late", "week1", "Etudiante", succeeds=False)
    term("late", "week1", "Étudiante-001_70001", "--count-draft")
    term("late", "week1", "Student-000_70000", "--extend", 2)
    assert term.export("moodle", 4, statuses=statuses) == [9.5, 10, None, 10]


def test_an_extension_given_in_both_places_does_not_count_twice(term):
    term.set(POINT_AN_HOUR)
    term("due", "week1", "2026-07-01 12:00")
    term.take("moodle", [work()])
    statuses = ["Submitted - 3 hours late - Extension granted until: 2 July 2026, 12:00 PM"]
    assert term.export("moodle", 1, statuses=statuses) == [7]
    assert "Due " not in (term.root / "feedback/Student-000_70000/week1/sums.html").read_text()
    term("late", "week1", "Student-000_70000", "--extend", 24)
    assert term.export("moodle", 1, statuses=statuses) == [None] and "--clear" in term.said
    term("late", "week1", "Student-000_70000", "--hours", 27)
    assert term.export("moodle", 1, statuses=statuses) == [7]


def test_moodles_worksheet_does_not_speak_for_an_earlier_attempt(term):
    term.set(ZERO)
    for answer in ("x = 1", "x = 2"):
        term.take("moodle", [work(answer)])
    term("attempt", "week1", "Student-000_70000", 1)
    assert term.export("moodle", 1, statuses=["Submitted - 1 day late"]) == [None]
    term("late", "week1", "Student-000_70000", "--hours", 0)
    assert term.export("moodle", 1, statuses=["Submitted - 1 day late"]) == [10]


@pytest.fixture
def moodle(term):
    """One student's attempt 0 is on time and wrong; 1 is late and right, at 15:00 on 1 July.

    Each file is saved at a given hour after the deadline.
    """
    term.set(POINT_AN_HOUR)
    statuses = ["Submitted", "Submitted - 3 hours late", "No submission"]

    def saved(path, hour):
        os.utime(path, (datetime(2026, 7, 1, 12, tzinfo=UTC).timestamp() + 3600 * hour,) * 2)
        return path

    def take(attempt, hour):
        download = lms_samples.download("moodle", [work(f"x = {attempt}")], term.root / "all.zip")
        term("grade", "week1", saved(download, hour))

    def export(attempt, hour):
        sheet = lms_samples.sheet("moodle", 1, term.root / "s.csv", 10, statuses[attempt:], attempt)
        term.said = term("export", "week1", saved(sheet, hour), "--out", term.root / "marks.csv")
        return lms_samples.filled("moodle", term.root / "marks.csv")[0]

    return SimpleNamespace(take=take, export=export)


@pytest.mark.parametrize("seen_before", [True, False])
def test_an_old_worksheet_lifts_no_penalty(moodle, seen_before):
    moodle.take(0, 1)
    assert not seen_before or moodle.export(0, 1) == 0
    moodle.take(1, 24)
    sheets = [(2, 1), (0, 1), (1, 24), (0, 1), (2, 1)]
    assert [moodle.export(*sheet) for sheet in sheets] == [None, None, 7, 7, 7]


def test_a_worksheet_that_is_newer_than_the_download_asks_for_another(term, moodle):
    moodle.take(0, 1)
    assert [moodle.export(0, 1), moodle.export(1, 24)] == [0, None]
    assert "changed after it was downloaded" in term.said
    moodle.take(0, 1)  # the same download again
    assert moodle.export(1, 24) is None
    moodle.take(1, 25)
    assert [moodle.export(1, 24), moodle.export(0, 26)] == [7, 7]  # the second is an old copy
    term("attempt", "week1", "Student-000_70000", 1)
    assert moodle.export(1, 24) == 0 and term.column("late") == {"Student-000_70000": ""}


def test_of_two_worksheets_the_one_nearer_the_download_counts(moodle):
    moodle.take(1, 24)
    moodle.export(0, 1)
    assert [moodle.export(1, 24), moodle.export(0, 1)] == [7, 7]


def test_work_is_not_penalised_for_what_came_after_its_download(term, moodle):
    term("due", "week1", "2026-07-01 12:00")
    moodle.take(0, 1)
    assert moodle.export(1, 24) is None
    term("late", "week1", "Student-000_70000", "--hours", 0)
    assert moodle.export(1, 24) == 0


def test_work_that_came_only_by_email_is_not_held_for_moodles_empty_row(term, moodle):
    hand_in(term.root, "sim_000", "week1", work())
    assert moodle.export(2, 1) == 10 and "lateness is unknown" in term.said


def test_blackboards_times_are_read_in_the_receipts_zone(term):
    term.set(ZERO)
    assert "08:00:00 UTC" in term("due", "week1", "2026-07-01 09:00 +0100")
    term.take("blackboard", [work()] * 2, zone="IST")  # India, Ireland or Israel
    assert term.export("blackboard", 2) == [None, None] and "c.Exchange.timezone" in term.said
    term.take("blackboard", [work()] * 2, zone="BST")
    assert term.export("blackboard", 2) == [10, 0]
    assert term.column("late") == {"sim_000": "", "sim_001": "1 second"}


def test_an_extension_can_come_before_the_work(term):
    term.set(ZERO)
    term("due", "week1", "2026-03-01 12:00")
    with Gradebook(f"sqlite:///{term.root}/gradebook.db") as book:
        book.add_student("extended")
    term("late", "week1", "extended", "--extend", 48)
    for student, stamp in {
        "extended": b"2026-03-03 12:00:00 UTC",
        "offset": b"2026-03-01 12:30 +0100",
        "just": b"2026-03-01 12:00:10 UTC",
        "old": b"2025-03-01 12:00:00 UTC",
        "untimed": b"",
    }.items():
        hand_in(term.root, student, "week1", work() | {"timestamp.txt": stamp})
    said = term("grade", "week1")
    totals = {"extended": "10", "offset": "10", "just": "0", "old": "", "untimed": "10"}
    assert term.column("total") == totals and term.column("late")["just"] == "10 seconds"
    assert "is it last year's?" in said and "for 1 of the class lateness is unknown" in said
    page = " ".join((term.root / "feedback/extended/week1/sums.html").read_text().split())
    assert "for extended. Due 3 March 2026, 12:00:00 UTC. Handed in 3 March 2026, 12:00:00" in page


@pytest.mark.parametrize(
    ("seconds", "words"), [(0.2, "1 second"), (61, "1 minute"), (3599, "59 minutes")]
)
def test_a_little_late_never_reads_as_nothing(seconds, words):
    assert in_words(seconds) == words
