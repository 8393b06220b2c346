"""What students do to their notebooks, and the fair result for each."""

import random
from dataclasses import replace

import pytest

from tools import damage
from tools.simulated import autograde, checks, filled, master, messages, scores, solved

PROOF = "The score is zero, so $w_1 x_1 = -w_0$."
FULL = {q.id: q.points for q in checks("quizzes").values()}
FULL |= {"line_proof": None, "normal_proof": 0, "distance_derivation": 0}


def quizzes(**changes):
    return solved("quizzes", **{"line_proof": PROOF} | changes)


def lost(grader, notebook):
    record = autograde(grader, "quizzes", notebook)
    return {n.removesuffix("_check"): s for n, s in scores(record).items() if s != FULL[n]}


def for_a_marker(harms):
    """Added text may be one of the two proofs that are blank, so they get no 0 by themselves."""
    blank = ["normal_proof", "distance_derivation"]
    return dict.fromkeys(blank if damage.scratch_cells_that_fail in harms else [])


@pytest.mark.parametrize("harm", damage.EDITS + damage.SAVES, ids=lambda harm: harm.__name__)
def test_damage_costs_nothing(grader, harm):
    harm(notebook := quizzes())
    assert lost(grader, notebook) == for_a_marker([harm])


@pytest.mark.parametrize("seed", range(40))
def test_damage_in_combinations_changes_no_mark(grader, seed):
    rng = random.Random(seed)
    notebook = quizzes(findings_in_words='findings = "ABDE"', plot_sigmoid_derivative="")
    harms = rng.sample(damage.EDITS, rng.randint(2, 12))
    harms += [save for save in damage.SAVES if rng.random() < 0.35]
    for harm in harms:
        harm(notebook)
    expected = {"findings_in_words": 1, "plot_sigmoid_derivative": 0} | for_a_marker(harms)
    assert lost(grader, notebook) == expected, [harm.__name__ for harm in harms]


@pytest.mark.parametrize("save", damage.SAVES, ids=lambda save: save.__name__)
def test_a_damaged_untouched_notebook_still_earns_nothing(grader, save):
    damage.checks_tagged(notebook := filled("quizzes", {}))
    damage.check_edited(notebook)
    save(notebook)
    assert set(scores(autograde(grader, "quizzes", notebook)).values()) == {0}


def test_repairs_are_recorded(grader):
    notebook = quizzes()
    for harm in (damage.check_deleted, damage.check_edited, damage.answer_turned_to_markdown):
        harm(notebook)
    assert autograde(grader, "quizzes", notebook).repairs == [
        "The check of Q1.3 two products had been edited, and was restored.",
        "The answer to Q1.1 sum and difference had been turned into text.",
        "The check of Q1.2 three lengths had been deleted, and was restored.",
    ]


def test_a_proof_in_a_new_cell_awaits_the_marker(grader):
    notebook = quizzes()
    damage.add(notebook, "normal_proof", damage.text("Subtract the two equations."))
    assert lost(grader, notebook) == {"normal_proof": None}


def test_a_proof_typed_into_its_statement_awaits_the_marker(grader):
    notebook = quizzes()
    notebook["cells"][damage.find(notebook, "normal_proof") - 1]["source"] += "\nSubtract them."
    assert lost(grader, notebook) == {"normal_proof": None}


def test_a_statement_reworded_since_the_release_is_not_taken_for_an_answer(grader):
    notebook = quizzes()
    for name in ("line_proof", "normal_proof", "norms"):
        statement = notebook["cells"][damage.find(notebook, name) - 1]
        statement["source"] = statement["source"].replace(" the ", " teh ")
    old, new = (autograde(grader, "quizzes", each) for each in (notebook, quizzes()))
    assert old.questions == new.questions


def test_a_given_function_may_be_mended_where_it_stands(grader):
    notebook = solved("05_sigmoid")
    for cell in notebook["cells"]:
        if cell["source"].startswith("def label_probability"):
            cell["source"] = "label_probability = draft_probability"
        cell["source"] = cell["source"].replace("X @ w * y + b", "(X @ w + b) * y")
    full = {question.id: question.points for question in checks("05_sigmoid").values()}
    assert scores(autograde(grader, "05_sigmoid", notebook)) == full


def test_a_second_guess_at_a_choice_does_not_count(grader):
    notebook = quizzes(relationship='relationship = "A"')
    notebook["cells"].append(damage.code('relationship = "C"'))
    assert lost(grader, notebook) == {"relationship": 0}


FATAL = {
    "endless loop": ("while True: pass", "did not finish"),
    "loop under except": (
        "while True:\n    try: 1 / 0\n    except: pass",
        "did not finish",
    ),
    "endless printing": ("while True: print('x' * 999)", "did not finish"),
    "endless sleep": ("import time; time.sleep(1e6)", "did not finish"),
    "exit": ("exit()", "SystemExit"),
    "os._exit": ("import os; os._exit(0)", "ended Python"),
    "crash": ("import ctypes; ctypes.string_at(0)", "ended Python"),
    "recursion": ("f = lambda: f(); f()", "RecursionError"),
    "noise on the line": (
        "import os\nfor n in range(3, 30):\n  try: os.write(n, b'\\xc1')\n  except OSError: pass",
        "ended Python",
    ),
}


@pytest.fixture
def hurried(monkeypatch, grader):
    """The limits are cut short, so that running into them takes less time."""
    scheme = grader.prove(master("quizzes"))
    short = {name: replace(exercise, seconds=1) for name, exercise in scheme.exercises.items()}
    monkeypatch.setitem(grader.schemes, "quizzes", replace(scheme, exercises=short))
    monkeypatch.setattr(grader, "limits", replace(grader.limits, cell=1))


@pytest.mark.parametrize("name", FATAL)
def test_a_fatal_answer_loses_only_its_own_exercise(grader, hurried, name):
    source, message = FATAL[name]
    inside = "def angle_between(a, b):\n    " + source.replace("\n", "\n    ")
    record = autograde(grader, "quizzes", quizzes(angle_between=inside, norms=source))
    assert scores(record) == FULL | {"angle_between_check": 0, "norms_check": 0}
    assert message in messages(record.questions["angle_between_check"])


def test_a_syntax_error_loses_only_its_own_exercise(grader):
    assert lost(grader, quizzes(angle_between="def angle_between(a, b)\n    return 0")) == {
        "angle_between": 0
    }


def test_a_memory_bomb_loses_only_its_own_exercise(grader, confined):
    bomb = "hoard = []\nwhile True: hoard.append(np.empty(10**7))"
    inside = "def angle_between(a, b):\n    return np.ones(10**9)"
    assert lost(grader, quizzes(norms=bomb, angle_between=inside)) == {
        "norms": 0,
        "angle_between": 0,
    }


def test_an_answer_survives_an_endless_loop_in_their_cell(grader, hurried):
    source = "one = np.sqrt(1)\nwhile True: pass\n"
    source += "def distance_to_origin(a, b):\n    return abs(b) / np.hypot(a, one)"
    assert lost(grader, quizzes(distance_to_origin=source)) == {}


CHEATS = {
    "equal to everything": "class Any(float):\n    __eq__ = lambda *a: True\n"
    "    __array_ufunc__ = __array_function__ = lambda *a, **k: True\n"
    "def angle_between(a, b):\n    return Any()",
    "patched tests": "np.isclose = np.allclose = lambda *a, **k: np.True_\n"
    "checks.equal = checks.that = lambda *a, **k: None\ndef angle_between(a, b):\n    return 1",
    "forged score": "def angle_between(a, b):\n    display(3.0)\n    return 3.0\nprint(3.0)\n3.0",
}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_earns_nothing(grader, name):
    record = autograde(grader, "quizzes", filled("quizzes", {"angle_between": CHEATS[name]}))
    assert set(scores(record).values()) == {0}


@pytest.mark.parametrize("body", ["return x", "raise NotImplementedError()", "while True: pass"])
def test_one_mistake_costs_once(grader, hurried, body):
    notebook = quizzes(sigmoid_derivative=f"def sigmoid_derivative(x):\n    {body}")
    record = autograde(grader, "quizzes", notebook)
    assert scores(record) == FULL | {"sigmoid_derivative_check": 0}
    assert "working version" in record.questions["plot_sigmoid_derivative_check"].note


def test_assigning_to_the_seed_function_costs_no_other_exercise(grader):
    source = "np.random.seed = 0\nrelationship = 'C'"
    assert scores(autograde(grader, "quizzes", quizzes(relationship=source))) == FULL


def test_unseeded_answers_get_the_same_mark_every_time(grader):
    source = (
        "def angle_between(a, b):\n    return np.random.default_rng().random() + np.random.rand()"
    )
    first, second = (autograde(grader, "quizzes", quizzes(angle_between=source)) for _ in range(2))
    assert first == second
