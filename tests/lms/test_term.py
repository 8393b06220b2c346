"""The wrong download, an earlier attempt and a new year, through the commands."""

import json
import shutil

import pytest

from tests.lms.term import ZERO, Term, work
from tools import lms_samples
from tools.simulated import new_course, solved

OTHER = {"other.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "y = 2"}]}).encode()}


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


@pytest.mark.parametrize("system", lms_samples.SYSTEMS)
def test_another_assignments_download_changes_nothing(term, system):
    term.take(system, [work(), OTHER])
    before = term.files()
    said = term.take(system, [OTHER] * 2, attempt=7, succeeds=False)
    assert "was not imported" in said and "other.ipynb is a different notebook" in said
    assert "Only 1 of its 8" in term.take(system, [work()] + [OTHER] * 7, attempt=7, succeeds=False)
    assert "Only 1 of its 4" in term.take(system, [work()] + [OTHER] * 3, attempt=7, succeeds=False)
    assert term.files() == before
    assert "2 unchanged, 0 files left out" in term.take(system, [work(), OTHER])


def test_a_later_pdf_does_not_hide_the_notebook_of_an_earlier_attempt(term):
    term.take("blackboard", [work(), work()])
    said = term.take("blackboard", [{"notes.pdf": b"%PDF-1.4"}, work()], attempt=1)
    assert "notes.pdf is a PDF, not a notebook. sums.ipynb is only in an earlier attempt" in said


def test_the_courses_own_assignments_are_told_apart(term):
    new_course(term.root, "logistic", "multiclass")
    files = {f"{n}.ipynb": json.dumps(solved(n)) for n in ("09_one_vs_all", "10_softmax")}
    download = lms_samples.download("canvas", [files], term.root / "all.zip")
    assert "Nothing in it" in term("grade", "logistic", download, succeeds=False)
    loose = lms_samples.zipped(files, term.root / "mine.zip")
    assert "notebooks, not students" in term("grade", "multiclass", loose, succeeds=False)
    assert not (term.root / "submitted").exists()


def test_the_chosen_attempt_is_the_one_exported(term):
    term.set(ZERO)
    term("due", "week1", "2026-07-01 12:00")
    both = lms_samples.members("blackboard", [work()])
    both |= lms_samples.members("blackboard", [work("x = 2 - 1")], attempt=1)
    download = lms_samples.zipped(both, term.root / "both.zip")
    term("grade", "week1", download)
    assert term.export("blackboard", 1) == [0]
    assert "only: 1, 2" in term("attempt", "week1", "sim_000", 3, succeeds=False)
    assert "2026-07-01 09:00:00 UTC  (chosen)" in term("attempt", "week1", "sim_000", 1)
    term("grade", "week1", download)
    assert term.export("blackboard", 1) == [10] and term.column("late") == {"sim_000": ""}


def test_a_new_year_keeps_the_old_one_and_takes_nothing_from_it(term):
    term.take("canvas", [work()] * 2)
    next_year = [{}, work("x = 2"), work()]  # the first repeats the year, and hands in nothing
    assert "new-year" in term.take("canvas", next_year, attempt=365, succeeds=False)
    assert "cannot be a folder's name" in term("new-year", "2026/27", succeeds=False)
    term("new-year", "2026")
    term.take("canvas", next_year, attempt=365)
    assert term.export("canvas", 3) == [None, 0, 10]
    assert "already holds a year" in term("new-year", "2026", succeeds=False)
    term.root /= "years/2026"
    assert term.export("canvas", 3) == [10, 10, None]


@pytest.mark.parametrize(("other", "missing"), [("canvas", 1), ("moodle", 0), ("blackboard", 0)])
def test_only_students_of_the_same_system_are_missing(tmp_path, other, missing):
    term = Term(tmp_path)
    shutil.copytree(tmp_path / "solutions/week1", tmp_path / "solutions/week2")
    term("grade", "week2", lms_samples.download(other, [work()] * 2, tmp_path / "other.zip"))
    term.take("canvas", [work()])
    assert [*term.column("status").values()] == ["graded", *["missing"] * missing]


def test_no_extension_is_granted_to_an_id_that_moodle_will_change(term):
    shutil.copytree(term.root / "solutions/week1", term.root / "solutions/week2")
    term.take("moodle", [work()])
    said = term("late", "week2", *term.column("status"), "--extend", 48, succeeds=False)
    assert "Import their work first" in said


def test_an_emailed_notebook_finds_its_student_whatever_the_letter_case(term):
    term.take("canvas", [work("x = 2")])
    (student,) = term.column("total")
    (emailed := term.root / f"{student.upper()}.ipynb").write_bytes(work()["sums.ipynb"])
    term("grade", "week1", emailed)
    assert term.column("total") == {student: "10"}
