"""A card is true of the notebook as it stands, whatever was run, skipped, broken or stopped."""

import pytest

from coursepack.editions.practice import practice_notebook
from helpers.checks import history, slips
from tests.kernel import kernel
from tools.simulated import NOTEBOOKS, master

SGN = "def sgn(z):\n    return np.where(z >= 0, 1, -1)"
PREDICT = "def predict(X, w, b):\n    return sgn(X @ w + b)"


@pytest.fixture(params=["marked", "practice"])
def notebook(request):
    source = master("02_hyperplanes")
    return source.released if request.param == "marked" else practice_notebook(source)


@pytest.fixture
def lab(notebook):
    """A kernel in which the first two exercises have passed."""
    with kernel(notebook) as lab:
        lab.run("setup")
        lab.run("sgn", SGN)
        lab.run("predict", PREDICT)
        assert "✓" in lab.run("sgn_check") and "✓" in lab.run("predict_check")
        yield lab


def table(lab):
    return lab.run(lab.cell_with("checks.progress"))


def picture(lab):
    return lab.run(lab.cell_with("show_regions"))


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (SGN.replace("):", ")"), "its cell stopped with SyntaxError"),
        (SGN.replace("sgn", "sign"), "no longer does"),
        (f"1 / 0\n{SGN}", "its cell stopped with ZeroDivisionError"),
        ("# " + SGN.replace("\n", "\n# "), "no longer does"),
    ],
)
def test_code_that_has_left_its_cell_passes_nothing(lab, source, says):
    lab.run("sgn", source)
    assert table(lab).count("Changed since its check") == 2
    assert "has changed since" in picture(lab)
    card = lab.run("sgn_check")
    assert says in card and "✓" not in card
    assert lab.run("scratch", "print(sgn(np.array(2)))") == "1\n"  # the kernel is left as it was
    lab.run("sgn", SGN)
    assert "✓" in lab.run("sgn_check")


@pytest.mark.parametrize(
    "source", [SGN, f"{SGN}\n1 / 0", f"%%time\n{SGN}", f"from math import *\n!true\n{SGN}"]
)
def test_code_that_is_still_there_passes(lab, source):
    lab.run("sgn", source)
    assert "✓" in lab.run("sgn_check")


def test_running_an_answer_again_unchanged_keeps_its_pass(lab):
    lab.run_all("setup", "sgn", "predict")
    assert table(lab).count("✓") == 2


def test_a_helper_or_a_value_that_has_left_is_noticed(lab):
    lab.run("sgn", "def f(z): return np.where(z >= 0, 1, -1)\nsgn = lambda z: f(z)")
    lab.run("sgn", "def g(z): return np.where(z >= 0, 1, -1)\nsgn = lambda z: f(z)")
    assert "✓" not in (card := lab.run("sgn_check")) and "f is not defined any more" in card
    lab.run("always_true", "letters = 'BEF'\nalways_true = letters")
    lab.run("always_true", "chosen = 'BEF'\nalways_true = letters")
    assert "uses letters but no longer defines" in lab.run("always_true_check")


def test_a_tidied_scratch_cell_takes_nothing_with_it(lab):
    lab.run("scratch", "import numpy as np\nsgn = abs")
    lab.run("scratch", "")
    assert "✓" in lab.run("sgn_check")


def test_an_answer_from_before_the_record_has_to_be_run_again(notebook):
    with kernel(notebook, first=SGN) as lab:
        lab.run("setup")
        lab.run("sgn", SGN.replace("sgn", "sign"))
        assert "ran before the imports" in lab.run("sgn_check")
        lab.run("sgn", SGN)
        assert "✓" in lab.run("sgn_check")


def test_a_given_cell_that_fails_names_what_was_overwritten(lab):
    given = lab.cell_with("data.fruit")
    assert "more than one cell" not in lab.run(given)
    lab.run("scratch", "data = np.ones(2)")
    assert "This cell uses data, which more than one cell has defined" in lab.run(given)


def test_a_crash_in_another_function_points_back_to_the_caller(lab):
    lab.run("predict", PREDICT.replace("X @ w + b", "None"))
    assert "function that your answer calls" in lab.run("predict_check")
    lab.run("predict", "def predict(X, w, b):\n    return [None + x for x in X]")
    assert "function that your answer calls" not in lab.run("predict_check")


def test_a_value_is_kept_if_only_a_later_line_needs_a_dropped_name():
    with kernel(practice_notebook(master("quizzes"))) as lab:
        lab.run("setup")
        lab.run("products", "inner = 0\nouter = 1")
        lab.run("products", "inner = 0\nouter == 1")
        assert (
            "1 of 2 points" in (card := lab.run("products_check"))
            and "outer == only compares" in card
        )


def test_a_lock_names_the_function_that_a_passing_check_borrowed():
    with kernel(practice_notebook(master("02_hyperplanes"))) as lab:
        lab.run_all("setup", "sgn")
        lab.run("predict", PREDICT)
        assert "2 of 2" in lab.run("predict_check")
        assert "borrowed sgn" in (text := picture(lab)) and "Pass its check" not in text


def test_a_function_that_is_nearly_spelt_is_suggested(lab):
    lab.run("predict", PREDICT.replace("sgn", "Sgn"))
    assert "Did you mean sgn?" in lab.run("predict_check")


def test_data_in_a_formula_is_a_fault_of_form():
    with kernel(master("05_sigmoid").released) as lab:
        lab.run("setup")
        lab.run("fair_raffle", "import sympy as sp\nc = sp.Symbol('c')\nfair_c = 1")
        lab.run("scratch", "all_tickets = ratio = sp.exp(c * np.ones(2))")
        assert "Give a SymPy expression in c, s, label alone" in lab.run("fair_raffle_check")


def test_a_problem_is_not_marked_before_the_id_is_given():
    with kernel(practice_notebook(master("problems"))) as lab:
        first = master("problems").questions[1]
        lab.run_all("setup", master("problems").cells[first.answers[0]].id)
        assert "Not checked. student_id is not defined" in lab.run(first.id)


def test_a_card_with_ticks_and_crosses_says_that_a_slip_is_charged_once():
    with kernel(practice_notebook(master("02_hyperplanes"))) as lab:
        lab.run("setup")
        for source, mixed in [("sgn = np.sign", True), (SGN, False)]:
            lab.run("sgn", source)
            assert ("A tick may allow" in lab.run("sgn_check")) == mixed


def test_two_equal_answers_are_not_taken_for_each_other():
    with kernel(practice_notebook(master("quizzes"))) as lab:
        lab.run("setup")
        lab.run("products", "inner = outer = 0")
        assert "inner is 0" not in lab.run("products_check")


def test_a_stub_is_not_blamed_once_it_is_gone(notebook):
    with kernel(notebook) as lab:
        assert "Not attempted" in lab.run_all("setup", "sgn", "sgn_check")
        lab.run("sgn", SGN.replace("sgn", "sign"))
        assert "Put back the name sgn" in lab.run("sgn_check")


def test_a_broken_cell_is_noticed_without_cell_ids(notebook):
    with kernel(notebook, ids=False) as lab:
        lab.run("setup")
        for source, says in [(SGN, "✓"), (SGN + ")", "SyntaxError"), (SGN, "✓")]:
            lab.run("sgn", source)
            assert says in lab.run("sgn_check")


def test_after_a_restart_every_given_cell_says_what_to_run(notebook):
    answers = {c.id for c in notebook.cells if c.metadata.get("nbgrader", {}).get("solution")}
    with kernel(notebook) as lab:
        lab.run("sgn", SGN)
        for cell in [cell for cell in lab.cells if cell not in {"setup", *answers}]:
            assert "un all the cells" in (text := lab.run(cell)) and "Error" not in text, cell
        assert "imports at the top have not been run" in lab.run("sgn_check")


def test_a_skipped_cell_is_named_by_what_it_defines(lab):
    assert "X is not defined" in (text := picture(lab)) and "Run All Above" in text
    assert "NameError" in lab.run("scratch", "print(X)")  # the student's own cells are untouched


def test_an_interrupt_gives_a_card_and_the_table_agrees(lab):
    lab.run("sgn", "def sgn(z):\n    raise KeyboardInterrupt")
    card = lab.run("sgn_check")
    assert "Interrupted. It had reached the line raise KeyboardInterrupt" in card
    assert "Traceback" not in card and "✗ Interrupted" in table(lab)


def test_an_interrupted_picture_gives_a_card(lab):
    lab.run("scratch", "X, y = data.fruit()\nw_fruit, b_fruit = np.ones(2), 0")
    stops = PREDICT.replace("return", "if len(X) > 999: raise KeyboardInterrupt\n    return")
    lab.run("predict", stops)
    lab.run("predict_check")
    assert picture(lab).startswith("Interrupted.")


def test_advice_is_for_the_error_at_hand(lab):
    lab.run("always_true", "always_true = BEF")
    assert "Letters need quotes" in lab.run("always_true_check")
    card = lab.run("signed_distance_check")
    assert "Not checked" in card and "quotes" not in card


def test_a_misspelt_name_is_not_put_down_to_a_skipped_cell(lab):
    lab.run("sgn", SGN.replace("z >=", "Z >="))
    assert "Did you mean z?" in (card := lab.run("sgn_check")) and "Run all" not in card
    lab.run("sgn", SGN.replace(">= 0", ">= zero"))
    assert "Does a cell above define zero? Run all" in lab.run("sgn_check")


LOOP = "def predict(X, w, b):\n    out = []\n    for x in X:\n        out.append(sgn(x @ w + b))\n"


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (f"{LOOP}        return out", "ends in its first round"),
        (f"{LOOP}        if b: return out\n        else: return out", "ends in its first round"),
        ("w0 = np.ones(2)\n" + PREDICT.replace("@ w", "@ w0"), "never uses its parameter w."),
        (PREDICT.replace(":", ":\n    raise NotImplementedError()"), "Delete the line"),
        (f"{LOOP}        if len(out) == 2: return out", ""),
        (f"{LOOP}        if len(out) < 2: continue\n        return out", ""),
        ("def predict(X, w, b):\n    raise NotImplementedError()", ""),
    ],
)
def test_a_slip_that_shows_in_the_source_is_named(lab, source, says):
    lab.run("predict", source)
    card = lab.run("predict_check")
    named = [text for text in ("first round", "never uses", "Delete the") if text in card]
    assert says in card and len(named) == bool(says)


def test_a_right_answer_gets_no_remark_on_its_source(lab):
    lab.run("sgn", SGN.replace("(z)", "(z, spare=0)"))
    assert "never uses" not in lab.run("sgn_check")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_stub_or_model_answer_shows_a_slip(name):
    for cells in (master(name).cells, master(name).released.cells):
        answers = [cells[i].source for q in master(name).questions for i in q.answers]
        functions = [s for a in answers for s in history.parse(a) if hasattr(s, "args")]
        assert [slip for function in functions for slip in slips._in_function(function)] == []


def test_reusing_a_name_that_the_check_needs_costs_nothing(lab):
    lab.run("sgn", "def sgn(z):\n    return 2 * (z >= 0) - 1")
    lab.run("scratch", "np = len = any = range = 3")
    for card in map(lab.run, ["sgn_check", "predict_check"]):
        assert "✓" in card and "✗" not in card


def test_a_crash_shows_which_parameter_got_which_value(lab):
    lab.run("predict", PREDICT.replace("X, w, b", "w, X, b"))
    assert "X=[2.0, -1.0], b=-3.0) failed" in lab.run("predict_check")


def test_the_table_lists_every_exercise_and_agrees_with_the_cards(lab):
    rows = table(lab).splitlines()
    for question, row in zip(master("02_hyperplanes").questions, rows[1:], strict=False):
        assert row.startswith(question.label)
        assert ("✓" if question.number in ("2.1", "2.2") else "○ Not run") in row
    assert "2 of the 2 checks pass" in lab.run("scratch", "checks.progress()")


def test_a_lock_lists_what_it_waits_for(lab):
    text = lab.run("scratch", "checks.unlocked('2.1', '2.3', '2.4', '2.5');")
    assert "Exercises 2.3, 2.4 and 2.5 unlock" in text


def test_printing_does_not_bury_the_card(lab):
    lab.run("sgn", SGN.replace("return", "for i in range(9999): print(i)\n    return"))
    assert (card := lab.run("sgn_check")).startswith("0\n1\n") and len(card) < 1500


def test_a_cell_that_ran_but_defined_nothing_is_not_said_to_be_skipped(lab):
    lab.run("always_true", "always_true == 'BEF'")
    assert "does it define that name" in lab.run("always_true_check")


def test_an_earlier_stub_is_not_put_down_to_a_finished_answer():
    with kernel(master("02_hyperplanes").released) as lab:
        lab.run_all("setup", "sgn")
        lab.run("predict", PREDICT)
        card = lab.run("predict_check")
        assert "calls another function" in card and "Complete predict" not in card


def test_a_line_of_the_check_is_not_quoted_as_the_students():
    with kernel(master("09_one_vs_all").released) as lab:
        lab.run("setup")
        lab.run("train_one_vs_all", "def train_one_vs_all(X, y, K, train):\n    train(y, X)")
        card = lab.run("train_one_vs_all_check")
        assert "at the line train(y, X). Check the order" in card and "transpose" not in card


def test_assigning_to_the_seed_function_stops_no_check(lab, monkeypatch):
    for module in ("random", "numpy.random"):
        monkeypatch.setattr(f"{module}.seed", 0)
    assert "✓" in lab.run("sgn_check")


def test_a_broken_cell_is_named_for_answers_that_share_a_line(lab):
    lab.run("slope_and_intercept", "w1, w2, b = sp.symbols('w1 w2 b'); slope = 1/0; intercept = 1")
    card = lab.run("slope_and_intercept_check")
    assert "stopped with ZeroDivisionError" in card and "Has its cell been run" not in card


def test_a_function_given_for_a_letter_is_shown_as_a_function(lab):
    lab.run("always_true", "always_true = np.linalg.norm")
    assert "always_true is <function>" in lab.run("always_true_check")
