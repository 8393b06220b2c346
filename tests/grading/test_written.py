"""A written answer reaches a marker wherever it was put, under any kind of heading."""

import copy
import json

import pytest

from coursepack.course.folder import open_course
from tests.ordinary import DOUBLING, answer, new_course
from tools import damage, lms_samples
from tools.damage import code, text
from tools.simulated import hand_in

PROSE, CODE = "Outliers drag the mean.", "tally = [1, 2]"


def _retyped(cells, at, new):
    cells[at] = new


def _typed_into_the_question(cells, at, new):
    cells[at - 1]["source"] += "\n\n" + new["source"]


def _typed_into_the_question_of_a_deleted_cell(cells, at, new):
    _typed_into_the_question(cells, at, new)
    del cells[at]


def _below_the_stub(cells, at, new):
    cells.insert(at + 1, new)


def _above_the_stub(cells, at, new):
    cells.insert(at, new)


def _at_the_end(cells, at, new):
    cells.append(new)


def _in_place(cells, at, new):
    cells[at]["source"] = new["source"]


PLACES = [_in_place, _retyped, _below_the_stub, _above_the_stub, _at_the_end]
PLACES += [_typed_into_the_question, _typed_into_the_question_of_a_deleted_cell]
MARKED = {"grade": True, "points": 4}


@pytest.fixture(params=["## Question {}", "### Exercise {}: means (4 points)"])
def course(request, tmp_path):
    cells = []
    for number, kind in enumerate(["markdown", "markdown", "code"], 1):
        model = answer(f"w{number}", "model = 1", **MARKED)
        if kind == "markdown":
            model = text("A model.") | {"id": model["id"], "metadata": model["metadata"]}
        cells += [text(f"{request.param.format(number)}\n\nWhy, in case {number}?"), model]
    return new_course(tmp_path, *cells, text("Lastly, a function."), *DOUBLING)


def test_only_a_notebook_with_no_trace_of_an_answer_gets_0_by_itself(course, run, grade):
    written, released = {}, open_course(course).masters("hw")[0].released
    for place in PLACES:
        for stripped in (False, True):
            for at, new in [(3, text), (5, code)]:
                student = f"s{place.__name__}_{at}_{stripped}"
                written[student] = f"{PROSE if new is text else CODE} # {student}."
                notebook = copy.deepcopy(released)
                notebook["cells"][1]["source"] = "My first answer."
                place(notebook["cells"], at, new(written[student]))
                if stripped:
                    damage.ids_stripped(notebook)
                    damage.metadata_stripped(notebook)
                hand_in(course, student, "hw", {"n.ipynb": notebook})
    hand_in(course, "blank", "hw", {"n.ipynb": copy.deepcopy(released)})
    rows = grade(course, "hw")
    assert (rows["blank"]["status"], rows["blank"]["total"]) == ("graded", "0")
    for student, words in written.items():
        record = json.loads((course / f"autograded/{student}/hw/n.ipynb").read_bytes())
        verdict = record["metadata"]["coursepack"]["questions"]["w2" if PROSE in words else "w3"]
        shown = "".join(cell["source"] for cell in verdict["cells"] or verdict["elsewhere"])
        assert verdict["score"] is None and words in shown, student
    assert "another cell" not in rows["s_in_place_3_True"]["repairs"]
    run(course, "coursepack", "marking", "hw")
    page = (course / "reports/hw/marking.html").read_text()
    assert "s_at_the_end_3_False" in page and "from elsewhere in the notebook" in page


def test_blackboards_receipt_is_not_taken_for_work(tmp_path, run):
    course = new_course(tmp_path, *DOUBLING)
    right = (course / "solutions/hw/n.ipynb").read_bytes()
    other = json.dumps(json.loads(right) | {"cells": [text("Shopping")]}).encode()
    work = [{"n.ipynb": right}, {"list.ipynb": other}]
    lms_samples.download("blackboard", work, tmp_path / "in.zip")
    run(course, "coursepack", "grade", "hw", "in.zip")
    table = (course / "reports/hw/grades.csv").read_text()
    assert ",missing," in table and "list.ipynb is a different notebook" in table
    assert "receipt" not in table
