"""An ordinary nbgrader course gets nbgrader's marks."""

import json
import shutil
from pathlib import Path

import nbgrader
import pytest

from coursepack.course.folder import open_course
from coursepack.errors import Refusal
from tests.ordinary import (
    DOUBLING,
    answer,
    answered,
    asserts,
    new_course,
    notebook,
    submit,
    totals,
)
from tools.damage import code, text
from tools.simulated import gradebook_scores, hand_in

GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"


def test_nbgraders_own_example_gets_nbgraders_marks(tmp_path, run, grade):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    for course in (ours, theirs):
        shutil.copytree(GUIDE / "source", course / "source", ignore=lambda *_: ["ps1_autotest"])
        shutil.copytree(GUIDE / "submitted", course / "submitted")
        (course / "nbgrader_config.py").write_text(
            'c.IncludeHeaderFooter.header = "source/header.ipynb"'
        )
    run(theirs, "nbgrader", "generate_assignment", "ps1")
    run(theirs, "nbgrader", "autograde", "ps1")
    run(ours, "coursepack", "release")
    rows = grade(ours, "ps1")
    assert gradebook_scores(ours, "ps1") == gradebook_scores(theirs, "ps1")
    assert [(row["status"], row["marks so far"]) for row in rows.values()] == [
        ("awaiting manual marks", "1.5"),
        ("awaiting manual marks", "3"),
    ]

    def released(course):
        cells = json.loads((course / "release/ps1/problem1.ipynb").read_bytes())["cells"]
        return sorted(p.name for p in course.glob("release/*/*")), [c["source"] for c in cells]

    assert released(ours) == released(theirs)


def test_each_test_sees_what_the_cells_above_it_left(tmp_path, grade):
    course = new_course(
        tmp_path,
        answer("make", "xs = [3, 1, 2]"),
        asserts("first", "assert xs[0] == 3\nseen = len(xs)"),
        code("xs.append(9)"),
        answer("low", "low = min(xs)"),
        asserts("second", "assert (low, seen, len(xs)) == (1, 3, 4)"),
    )
    submit(course, "in_place", low="xs.sort()\nlow = xs[0]")
    submit(course, "too_early", make="xs = [3, 1, 2]\nxs.sort()")
    submit(course, "stopped", low="1 / 0\nlow = 1")
    grade(course, "hw")
    assert totals(course) == {"in_place": 2, "too_early": 0, "stopped": 1}


def test_an_answer_may_be_in_an_ordinary_cell(tmp_path, grade):
    course = new_course(tmp_path, code("v = ..."), asserts("t", "assert v == 1"))
    submit(course, "right", c0="v = 1")
    submit(course, "blank")
    hand_in(course, "retyped", "hw", {"n.ipynb": notebook(code("v = 1"), asserts("t", ""))})
    grade(course, "hw")
    assert totals(course) == {"right": 1, "blank": 0, "retyped": 1}


def test_a_last_value_is_partial_credit_whatever_its_type(tmp_path, grade):
    course = new_course(
        tmp_path,
        code("import sys\nimport numpy as np"),
        answer("a", "v = [1, 2]"),
        asserts("python", "sum(1.0 for g, w in zip(v, [1, 2]) if g == w)", points=2),
        asserts("numpy", "np.sum(np.array(v) == [1, 2])", points=2),
        asserts("silenced", "v[0] * 0;"),
        asserts("stderr", "if v != [1, 2]: print('wrong', file=sys.stderr)"),
    )
    submit(course, "wrong", a="v = [0, 0]")
    submit(course, "half", a="v = [1, 0]")
    grade(course, "hw")
    assert totals(course) == {"wrong": 1, "half": 3}


def test_an_error_that_is_swallowed_still_counts(tmp_path, grade):
    tries = "try:\n    score += f() == 1\nexcept Exception:\n    pass"
    foreseen = "try:\n    open('absent')\nexcept OSError:\n    pass"
    test = asserts("t", f"score = 0\n{foreseen}\n{tries}\nscore")
    course = new_course(tmp_path, answer("f", "def f(): return 1"), test)
    submit(course, "lacking", f="def f():\n    import absent\n    return absent.one")
    submit(course, "coping", f="def f():\n    try: import absent\n    except: return 1")
    submit(course, "wrong", f="def f(): return 2")
    submit(course, "blank", f="# YOUR CODE HERE\nraise NotImplementedError()")
    rows = grade(course, "hw")
    assert [rows[s]["total"] for s in ("lacking", "coping", "wrong", "blank")] == [
        "",
        "1",
        "0",
        "0",
    ]
    assert "No module named 'absent'" in rows["lacking"]["notes"]
    assert "Not attempted" in (course / "feedback/blank/hw/n.html").read_text()


def test_a_failure_is_placed_as_far_as_it_may_be(tmp_path, grade):
    course = new_course(tmp_path, *DOUBLING)
    submit(course, "constant", double="def double(x): return 2")
    submit(course, "lacking", double="def double(x):\n    open('absent')")
    assert "at the line `open('absent')`" in grade(course, "hw")["lacking"]["notes"]
    assert "part of it is hidden" in (course / "feedback/constant/hw/n.html").read_text()


def test_a_module_that_one_notebook_uses_is_no_answer_in_another(tmp_path, grade):
    essay = notebook(answer("essay", "pass", grade=True, points=1))
    course = new_course(tmp_path, *DOUBLING, files={"essay.ipynb": essay})
    submit(course, "s", double="from mine import double")
    submit(course, "s", "essay.ipynb", essay="")
    hand_in(course, "s", "hw", {"mine.py": b"double = lambda x: x + x"})
    assert grade(course, "hw")["s"]["total"] == "2"


def test_a_warning_or_a_students_stderr_costs_nothing(tmp_path, grade):
    course = new_course(tmp_path, *DOUBLING)
    noisy = "import sys, warnings\ndef double(x):\n    warnings.warn('!')\n"
    submit(course, "s", double=f"{noisy}    print(x, file=sys.stderr)\n    return x + x")
    assert grade(course, "hw")["s"]["total"] == "2"


@pytest.mark.parametrize("age", ["no cell ids", "nbgrader's first schema"])
def test_an_older_master_is_marked(tmp_path, grade, age):
    master = json.loads(json.dumps(notebook(text("# Doubling"), *DOUBLING)))
    copy = answered(master, double="double = lambda x: x + x")
    for cell in master["cells"] + copy["cells"]:
        if age == "no cell ids":
            del cell["id"]
        elif "nbgrader" in cell["metadata"]:
            cell["metadata"]["nbgrader"].pop("task", None)
            cell["metadata"]["nbgrader"]["schema_version"] = 1
    course = new_course(tmp_path, files={"n.ipynb": master | {"nbformat_minor": 4}})
    hand_in(course, "s", "hw", {"n.ipynb": copy})
    assert grade(course, "hw")["s"]["total"] == "2"


def test_notebooks_that_share_ids_are_told_apart(tmp_path, grade):
    def part(n):
        return notebook(answer("q1", f"v{n} = {n}"), asserts("q1_test", f"assert v{n} == {n}"))

    course = new_course(tmp_path, files={"p1.ipynb": part(1), "p2.ipynb": part(2)})
    hand_in(course, "both", "hw", {"p1.ipynb": part(1), "p2.ipynb": part(2)})
    hand_in(course, "first", "hw", {"p1.ipynb": part(1)})
    hand_in(course, "swapped", "hw", {"p2.ipynb": part(1), "p1.ipynb": part(2)})
    hand_in(course, "unclear", "hw", {"mine.ipynb": part(3)})
    rows = grade(course, "hw")
    assert [rows[name]["total"] for name in ("both", "first", "swapped")] == ["2", "1", "2"]
    assert rows["unclear"]["status"] == "held for review" and "p1 or p2" in rows["unclear"]["notes"]


def test_a_students_own_module_and_data_are_beside_their_notebook(tmp_path, grade):
    course = new_course(tmp_path, *DOUBLING)
    submit(course, "s", double="from mine import double")
    module = b"double = lambda x: x * int(open('sub/factor.txt').read())"
    hand_in(course, "s", "hw", {"mine.py": module, "sub/factor.txt": b"3"})
    assert grade(course, "hw")["s"]["total"] == "0"
    hand_in(course, "s", "hw", {"sub/factor.txt": b"2"})
    assert grade(course, "hw")["s"]["total"] == "2"


def test_a_hidden_test_cannot_be_printed_into_feedback(tmp_path, grade):
    course = new_course(tmp_path, *DOUBLING, answer("late", "v = 1"), asserts("t", "assert v"))
    submit(course, "s", double="print('Before.'.upper())\ndouble = abs", late="print(In)\nv = 1")
    grade(course, "hw")
    page = (course / "feedback/s/hw/n.html").read_text()
    assert "BEFORE." in page and "assert double(1) == 2" in page and "double(21)" not in page


def test_the_marker_sees_the_figure_of_a_cell_that_was_never_run(tmp_path, grade):
    course = new_course(tmp_path, answer("plot", "pass", grade=True, points=2))
    submit(course, "s", plot="import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n6 * 7")
    assert grade(course, "hw")["s"]["status"] == "awaiting manual marks"
    outputs = json.loads((course / "autograded/s/hw/n.ipynb").read_bytes())["cells"][0]["outputs"]
    assert outputs[0]["text"] == "42\n" and outputs[1]["data"]["image/png"].startswith("iVBOR")


@pytest.mark.parametrize(
    ("cells", "language", "says"),
    [
        ([answer("a", "v = 1")], "python", "No cell of hw carries points"),
        ([code("import absent_package"), *DOUBLING], "python", "No module named 'absent_package'"),
        ([answer("a", "v = 1"), asserts("t", "assert v == 2")], "python", "model answer to t"),
        (DOUBLING, "R", "its language is R"),
    ],
)
def test_a_course_that_cannot_be_marked_is_refused_in_one_line(
    tmp_path, grade, cells, language, says
):
    master = notebook(*cells)
    master["metadata"]["kernelspec"]["language"] = language
    course = new_course(tmp_path, files={"n.ipynb": master})
    submit(course, "s")
    with pytest.raises(Refusal, match=says) as refusal:
        grade(course, "hw")
    assert "\n" not in str(refusal.value) and "sandbox" not in str(refusal.value)


def test_feedback_knows_what_was_attempted_and_names_a_later_cells_error(tmp_path, grade):
    total = answer("total", "total = 3"), asserts("total_test", "assert total == 3")
    course = new_course(tmp_path, *DOUBLING, *total)
    stub = "# YOUR CODE HERE\nraise NotImplementedError()"
    kept = "def double(x):\n    raise NotImplementedError()\n    return x + x"
    submit(course, "blank", double=stub, total=stub)
    submit(course, "tried", double=kept, total="total = (3")
    grade(course, "hw")
    blank, tried = ((course / f"feedback/{s}/hw/n.html").read_text() for s in ("blank", "tried"))
    assert blank.count("Not attempted") == 2 and "Not attempted" not in tried
    assert "SyntaxError" in tried


def test_a_test_that_passed_with_a_name_from_further_down_is_held(tmp_path, grade):
    course = new_course(tmp_path, *DOUBLING)
    for student, helper, count in [("ran", "twice", 3), ("unrun", "twice", None), ("typo", "t", 3)]:
        work = answered(notebook(*DOUBLING), double="def double(x):\n    return twice(x)")
        work["cells"][1]["execution_count"] = count
        work["cells"].append(code(f"def {helper}(x):\n    return 2 * x"))
        hand_in(course, student, "hw", {"n.ipynb": work})
    rows = grade(course, "hw")
    assert [row["total"] for row in rows.values()] == ["", "0", "0"]
    assert "passed for the student" in rows["ran"]["notes"] and "twice" in rows["ran"]["notes"]


def test_the_author_is_shown_the_hidden_line_that_fails_the_model_answer(tmp_path, grade):
    course = new_course(tmp_path, DOUBLING[0], asserts("t", "", "assert double(2) == 5"))
    submit(course, "s")
    with pytest.raises(Refusal, match=r"at the line `assert double\(2\) == 5`"):
        grade(course, "hw")


def test_a_rubric_may_follow_a_written_answers_solution_markers(tmp_path):
    why = answer("why", "It is linear.", grade=True, points=1) | {"cell_type": "markdown"}
    why["source"] += "\n=== BEGIN MARK SCHEME ===\n- 1 point: secret\n=== END MARK SCHEME ==="
    del why["outputs"], why["execution_count"]
    (master,) = open_course(new_course(tmp_path, why)).masters("hw")
    assert master.released.cells[0].source == "YOUR ANSWER HERE"


def test_a_stray_master_does_not_halve_the_marks(tmp_path, grade):
    course = new_course(tmp_path, *DOUBLING, files={"n-Copy1.ipynb": notebook(*DOUBLING)})
    submit(course, "s")
    with pytest.raises(Refusal, match="n-Copy1 and n both hold double_test"):
        grade(course, "hw")
    (course / "solutions/hw/n-Copy1.ipynb").unlink()
    shutil.copytree(course / "solutions", course / "notebooks")
    draft = notebook(answer("x", "x = 1"), asserts("x_test", "assert x == 1"))
    new_course(course, files={"next.ipynb": draft})
    with pytest.raises(Refusal, match=r"next\.ipynb would count towards hw"):
        grade(course, "hw")
