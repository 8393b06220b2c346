"""A loss that may be the grader's doing waits for a person, and is never kept."""

import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from coursepack import files
from coursepack.errors import Refusal
from coursepack.grading import grader as grading
from tests.grading.test_fairness import FULL, lost, quizzes
from tests.ordinary import DOUBLING, new_course, submit
from tools import damage, lms_samples
from tools.simulated import autograde, bank, hand_in, mark_by_hand, scores

RIGHT = bank("quizzes")["distance_to_origin"][0].code
BODY = "def distance_to_origin(a, b):\n    {}\n    return abs(b) / np.hypot(a, one)"
HIDING = "    from absent import one\n" + BODY.format("")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("from absent import one\n" + BODY.format(""), "No module named 'absent'"),
        ("from absent import *\n" + BODY.format(""), "No module named 'absent'"),
        ("import absent\nunit = absent.one\none = unit\n" + BODY.format(""), "'absent'"),
        (BODY.format("from absent import one"), "No module named 'absent'"),
        (BODY.format("one = float(open('mine.txt').read())"), "mine.txt"),
        (f"from contextlib import suppress\nwith suppress(Exception):\n{HIDING}", "'absent'"),
        ("one = int(input()) - 1\n" + BODY.format(""), "`input()`"),
        ("lines = !echo 1\none = len(lines)\n" + BODY.format(""), "`echo 1`"),
        ("%run mine.ipynb\n" + BODY.format(""), "mine.ipynb"),
        (f"%%cython\n{RIGHT}", "cython"),
    ],
)
def test_a_loss_for_want_of_something_is_held_with_its_cause(grader, source, cause):
    findings = autograde(grader, "quizzes", quizzes(distance_to_origin=source))
    assert scores(findings) == FULL | {"distance_to_origin_check": None}
    assert cause in findings.questions["distance_to_origin_check"].doubt


def test_newer_syntax_is_marked_or_held(grader):
    source = f'{RIGHT}\nd = {{"a": 1}}\nprint(f"{{d["a"]}}")'
    verdict = autograde(grader, "quizzes", quizzes(distance_to_origin=source)).questions[
        "distance_to_origin_check"
    ]
    if sys.version_info >= (3, 12):
        assert verdict.score == FULL["distance_to_origin_check"]
    else:
        assert verdict.score is None and "newer Python" in verdict.doubt


def test_a_wrong_answer_is_final_though_something_else_was_missing(grader):
    source = "from google.colab import drive\ndrive.mount('x')\n!ls\nrelationship = 'A'"
    assert lost(grader, quizzes(relationship=source)) == {"relationship": 0}


def test_an_error_that_the_student_did_not_get_is_held(grader):
    notebook = quizzes(distance_to_origin=BODY.format("one = np.only_in_another_version(1)"))
    assert lost(grader, notebook) == {"distance_to_origin": 0}
    saved = {"output_type": "execute_result", "data": {"text/plain": ["2.0"]}}
    damage.cell(notebook, "distance_to_origin_check")["outputs"] = [saved]
    assert lost(grader, notebook) == {"distance_to_origin": None}


def test_a_submission_that_uses_up_its_time_is_held(grader, monkeypatch):
    autograde(grader, "quizzes", quizzes())
    monkeypatch.setattr(grader, "limits", replace(grader.limits, left=1.5))
    findings = autograde(grader, "quizzes", quizzes(norms="import time; time.sleep(9)"))
    assert findings.questions["norms_check"].score is None
    assert "submission_seconds" in findings.questions["norms_check"].doubt


def test_held_work_is_not_exported_and_is_tried_again(course, run, monkeypatch, tmp_path):
    notebook = quizzes(
        line_proof="", distance_to_origin="from extra import one\n" + BODY.format("")
    )
    hand_in(course, lms_samples.login(0), "quizzes", {"quizzes.ipynb": notebook})
    sheet = lms_samples.sheet("canvas", 1, course / "sheet.csv", maximum=50)
    export = ["coursepack", "export", "quizzes", sheet, "--out", "marks.csv"]
    assert "held for review" in run(course, *export)
    assert lms_samples.filled("canvas", course / "marks.csv") == [None]
    assert "No module named &#39;extra&#39;" in (course / "reports/quizzes/class.html").read_text()

    files.write(tmp_path / "packages/extra.py", b"one = 1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "packages"), prepend=":")
    run(course, *export)
    assert lms_samples.filled("canvas", course / "marks.csv") == [41]


def test_a_manual_mark_settles_a_doubt(course, grade):
    notebook = quizzes(line_proof="", distance_to_origin="from absent import distance_to_origin")
    hand_in(course, "a", "quizzes", {"quizzes.ipynb": notebook})
    assert grade(course)["a"]["status"] == "held for review"
    mark_by_hand(course, "a", "distance_to_origin_check", FULL["distance_to_origin_check"])
    assert grade(course)["a"]["total"] == "41"


def test_a_changed_answer_is_noticed_without_the_autograded_folder(course, grade):
    hand_in(course, "a", "quizzes", {"quizzes.ipynb": quizzes()})
    grade(course)
    mark_by_hand(course, "a", "line_proof", 3)
    shutil.rmtree(course / "autograded")
    assert grade(course)["a"]["total"] == "44"
    shutil.rmtree(course / "autograded")
    hand_in(course, "a", "quizzes", {"quizzes.ipynb": quizzes(line_proof="No idea.")})
    assert "Confirm the mark for line_proof" in grade(course)["a"]["notes"]


def test_a_fault_of_ours_is_logged_and_holds_one_student(tmp_path, grade, monkeypatch):
    course, rebuild = new_course(tmp_path, *DOUBLING), grading.rebuild
    submit(course, "fine")
    submit(course, "odd", double="double = lambda x: x + x  # odd")

    def faulty(upload, master):
        assert "odd" not in upload.cells[0].source, "a fault of ours"
        return rebuild(upload, master)

    with monkeypatch.context() as patch:
        patch.setattr(grading, "rebuild", faulty)
        rows = grade(course, "hw")
    assert (rows["fine"]["total"], rows["odd"]["status"]) == ("2", "held for review")
    assert "reports/errors.log" in rows["odd"]["notes"]
    assert "AssertionError: a fault of ours" in (course / "reports/errors.log").read_text()
    assert grade(course, "hw")["odd"]["total"] == "2"


def test_a_full_disk_is_refused_and_leaves_no_mark(tmp_path, grade, monkeypatch):
    course = new_course(tmp_path, *DOUBLING)
    submit(course, "s")
    full = shutil.disk_usage(tmp_path)._replace(free=0)
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="disk that holds .* is full"):
        patch.setattr(shutil, "disk_usage", lambda path: full)
        grade(course, "hw")
    assert grade(course, "hw")["s"]["total"] == "2"


def test_a_disk_that_fills_during_the_run_holds_the_answer(grader):
    source = BODY.format("raise OSError(28, 'No space left on device')")
    assert lost(grader, quizzes(distance_to_origin=source)) == {"distance_to_origin": None}


@pytest.mark.parametrize("fault", ["locked", "readonly", "not a database"])
def test_a_gradebook_that_cannot_be_written_is_named(tmp_path, grade, fault):
    path = tmp_path / "gradebook.db"
    option = "mode=ro" if fault == "readonly" else "timeout=0.1"
    url = f"c.CourseDirectory.db_url = 'sqlite:///file:{path}?{option}&uri=true'"
    course = new_course(tmp_path, *DOUBLING, settings=url)
    submit(course, "s")
    path.write_bytes(b"x" * 999 if fault == "not a database" else b"")
    with closing(sqlite3.connect(path)) as other:
        if fault == "locked":
            other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(Refusal, match=f"{path} cannot be used: .*{fault}"):
            grade(course, "hw")
