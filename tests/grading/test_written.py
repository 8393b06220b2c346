"""A written answer reaches a marker wherever it was put, under any kind of heading."""

import copy
import json

import pytest

from coursepack.course.folder import open_course
from tests.lms.term import Term
from tests.ordinary import DOUBLING, answer, answered, new_course, notebook, submit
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
                work = copy.deepcopy(released)
                work["cells"][1]["source"] = "My first answer."
                place(work["cells"], at, new(written[student]))
                if stripped:
                    damage.ids_stripped(work)
                    damage.metadata_stripped(work)
                hand_in(course, student, "hw", {"n.ipynb": work})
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


def test_another_notebook_under_the_right_name_is_not_marked(course, grade):
    other = notebook(text("YOUR ANSWER HERE"), code("shopping = []"))
    hand_in(course, "wrong", "hw", {"n.ipynb": other})
    hand_in(course, "afresh", "hw", {"n.ipynb": notebook(code("def double(x): return x + x"))})
    rows = grade(course, "hw")
    assert (rows["wrong"]["status"], rows["afresh"]["marks so far"]) == ("missing", "2")
    assert "n.ipynb is a different notebook" in rows["wrong"]["notes"]


def test_mending_one_notebook_leaves_the_marks_of_another(tmp_path):
    term, why = Term(tmp_path), answer("why", "model = 1", **MARKED)
    masters = {name: notebook(text(f"On {name}: why?"), why) for name in ("a.ipynb", "b.ipynb")}
    new_course(tmp_path, files=masters)
    work = {name: answered(master, why="mine = 1") for name, master in masters.items()}
    hand_in(tmp_path, "s", "hw", work | {"b.ipynb": b'{"cells": ['})
    marks = tmp_path / "marks.csv"
    marks.write_text("student,notebook,question,mark\ns,a,why,3\nS. Tudent,a,why,3")
    said = term("marking", "hw", marks)
    assert "has the id 'S. Tudent'" in said and "overrule" not in said
    marks.write_bytes("student,notebook,question,mark,comment\ns,a,why,3,Naïve.".encode("cp1252"))
    assert "CSV UTF-8" in term("marking", "hw", marks, succeeds=False)
    hand_in(tmp_path, "s", "hw", work)
    assert "Confirm" not in term("grade", "hw")
    assert "why (a),why (b)" in (tmp_path / "reports/hw/grades.csv").read_text()


def test_the_same_code_on_another_result_is_another_answer(tmp_path):
    term, shown = Term(tmp_path), answer("shown", "print(rain)", **MARKED)
    new_course(tmp_path, *DOUBLING, code("rain = double(2)"), answer("note", "z = 0"), shown)
    wrong = "def double(x):\n    return x"
    submit(tmp_path, "right")
    submit(tmp_path, "alike", note="z = 1")
    submit(tmp_path, "wrong", double=wrong)
    assert "3 to mark, 2 different" in term("marking", "hw")
    (tmp_path / "marks.csv").write_text("student,question,mark\nwrong,shown,0\nalike,shown,4")
    term("marking", "hw", tmp_path / "marks.csv")
    submit(tmp_path, "wrong")
    submit(tmp_path, "alike", note="z = 2")
    assert [line.split()[0] for line in term("grade", "hw").splitlines() if "Confirm" in line] == [
        "wrong"
    ]
